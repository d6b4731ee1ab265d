/* SPDX-License-Identifier: MIT */

#include "validate/contract.h"

#include "ir/shader.h"
#include "ir/text.h"
#include "ir/trap.h"

#include "nir_serialize.h"

#define MAX_SERIALIZED_OBJECTS (1 << 20) /* nir_serialize.c asserts this */

static void
report(struct nc_verdict *verdict, const char *kind, const char *message, const char *detail)
{
   const struct nc_diagnostic diagnostic = {NC_CHECK_CONTRACT, kind, message, detail, NULL};
   nc_append(&verdict->diagnostics, struct nc_diagnostic, diagnostic);
}

void
nc_check_metadata_reset(nir_shader *shader, struct nc_verdict *verdict)
{
   bool forgotten = false;
   nir_foreach_function_impl(impl, shader) {
      if (impl->valid_metadata & nir_metadata_not_properly_reset) {
         impl->valid_metadata = nir_metadata_none;
         forgotten = true;
      }
   }
   if (forgotten)
      report(verdict, "metadata-not-reset",
             "it reports progress without saying which metadata each function keeps", NULL);
}

void
nc_report_silent_change(const struct nc_snapshot *before, const nir_shader *after,
                        struct nc_verdict *verdict)
{
   /* What the pipeline has noted in shader_info since the snapshot is no part of this step. */
   nir_shader *earlier = nir_shader_clone(verdict, before->shader);
   earlier->info = after->info;
   report(verdict, "silent-change", "it changes the shader but reports no progress",
          nc_nir_diff(verdict, earlier, after, 0));
}

/* In a clone, whose values are numbered without gaps. */
static size_t
count_objects(const nir_shader *shader)
{
   size_t count = exec_list_length(&shader->variables) + exec_list_length(&shader->functions);
   nir_foreach_function_impl(impl, shader) {
      count += exec_list_length(&impl->locals) + impl->ssa_alloc;
      nir_foreach_block_unstructured(block, impl)
         count++;
   }
   return count;
}

struct round_trip {
   const nir_shader *shader;
   struct blob blob;
   nir_shader *copy;
   void *mem_ctx;
};

static void
serialize_and_read(void *data)
{
   struct round_trip *trip = data;
   struct blob_reader reader;
   nir_serialize(&trip->blob, trip->shader, false);
   blob_reader_init(&reader, trip->blob.data, trip->blob.size);
   trip->copy = nir_deserialize(trip->mem_ctx, trip->shader->options, &reader);
}

void
nc_check_round_trips(const nir_shader *shader, uint64_t hash, const struct nc_snapshot *before,
                     struct nc_snapshot *after, struct nc_verdict *verdict)
{
   after->too_large = count_objects(after->shader) > MAX_SERIALIZED_OBJECTS;
   if (after->too_large)
      return;

   struct round_trip trip = {.shader = after->shader, .mem_ctx = verdict};
   struct nc_assertion failure;
   blob_init(&trip.blob);
   const bool survived = nc_trap(serialize_and_read, &trip, &failure);
   blob_finish(&trip.blob);

   const bool clone_differs = nc_shader_hash(after->shader) != hash;
   after->round_trip_broken = clone_differs || !survived || nc_shader_hash(trip.copy) != hash;
   if (!after->round_trip_broken || (before && before->round_trip_broken))
      return;

   if (clone_differs) {
      report(verdict, "clone", "it leaves a shader that nir_shader_clone changes",
             nc_nir_diff(verdict, shader, after->shader, 0));
   } else if (survived) {
      report(verdict, "serialize", "it leaves a shader that serialization changes",
             nc_nir_diff(verdict, shader, trip.copy, 0));
   } else {
      report(verdict, "serialize-abort",
             ralloc_asprintf(verdict,
                             "it leaves a shader that cannot be serialized and read back: %s",
                             failure.condition ? failure.condition : "abort()"),
             NULL);
   }
}
