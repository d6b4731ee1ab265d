/* SPDX-License-Identifier: MIT */

/* The `contract` check: what every pass promises to the code around it. Metadata is checked along
 * with the IR, in invalid_ir.c, and output that varies is found by a second run.
 */

#include "ir/shader.h"
#include "ir/shortcuts.h"
#include "ir/text.h"
#include "ir/trap.h"
#include "validate/check.h"

#include "nir_serialize.h"

#define MAX_SERIALIZED_OBJECTS (1 << 20) /* nir_serialize.c asserts this */

static void
report(struct nc_verdict *verdict, const char *kind, const char *message, const char *detail)
{
   nc_verdict_report(verdict,
                     (struct nc_diagnostic){NC_CHECK_CONTRACT, kind, message, .detail = detail});
}

static void
report_silent_change(const struct nc_snapshot *before, const nir_shader *after,
                     struct nc_verdict *verdict)
{
   /* What the pipeline has noted in shader_info since the snapshot is no part of this step. */
   nir_shader *earlier = nir_shader_clone(verdict, before->shader);
   earlier->info = after->info;
   if (nc_is_graphics(after) && nc_shader_hash(earlier) == nc_shader_hash(after))
      return;
   report(verdict, "silent-change", "it changes the shader but reports no progress",
          nc_nir_diff(verdict, earlier, after, 0));
}

/* In a clone, whose values are numbered without gaps. The interpreter wants its blocks numbered
 * too. */
static size_t
count_objects(const nir_shader *shader)
{
   size_t count = exec_list_length(&shader->variables) + exec_list_length(&shader->functions);
   nir_foreach_function_impl(impl, shader) {
      nc_require_block_indices(impl);
      count += exec_list_length(&impl->locals) + impl->ssa_alloc + impl->num_blocks;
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

/* Returns false if Mesa aborts on the way. */
static bool
make_round_trip(struct round_trip *trip, struct nc_assertion *failure)
{
   blob_init(&trip->blob);
   nc_begin_shortcuts();
   const bool survived = nc_trap(serialize_and_read, trip, failure);
   nc_end_shortcuts();
   blob_finish(&trip->blob);
   return survived;
}

/* A snapshot that was taken as an inner step began has not been checked, and so has no mark. */
static bool
failed_already(const struct nc_snapshot *before, void *mem_ctx)
{
   if (!before)
      return false;
   if (before->cache[NC_CHECK_CONTRACT])
      return true;
   if (count_objects(before->shader) > MAX_SERIALIZED_OBJECTS)
      return false;

   struct round_trip trip = {.shader = before->shader, .mem_ctx = mem_ctx};
   struct nc_assertion failure;
   return !make_round_trip(&trip, &failure) ||
          nc_shader_hash(trip.copy) != nc_shader_hash(before->shader);
}

/* A shader must survive cloning and serialization. One that does not is marked in the snapshot's
 * cache, so that only the first such step is blamed.
 */
static void
check_round_trips(struct nc_check_context *ctx, const nir_shader *shader, uint64_t hash,
                  const struct nc_snapshot *before, struct nc_snapshot *after,
                  struct nc_verdict *verdict)
{
   struct round_trip trip = {.shader = after->shader, .mem_ctx = verdict};
   struct nc_assertion failure;
   /* Each copy is dealt with while it is in the processor's cache. */
   const bool clone_differs = nc_shader_hash(after->shader) != hash;
   /* No pass has made the first shader, so a crash on that is the serializer's own. */
   *ctx->analysis = before ? NULL : "nir_shader_serialize_deserialize";
   const bool survived = make_round_trip(&trip, &failure);
   *ctx->analysis = NULL;

   if (!clone_differs && survived && nc_shader_hash(trip.copy) == hash) {
      ralloc_free(trip.copy);
      return;
   }
   after->cache[NC_CHECK_CONTRACT] = after;
   if (failed_already(before, verdict))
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

void
nc_check_contract(struct nc_check_context *ctx, const struct nc_transition *t,
                  struct nc_verdict *verdict)
{
   struct nc_snapshot *before = t->before[t->stage], *after = t->after[t->stage];
   if (before && t->step && !t->step->progress)
      report_silent_change(before, t->live, verdict);
   if (count_objects(after->shader) > MAX_SERIALIZED_OBJECTS) {
      verdict->checks[NC_CHECK_CONTRACT].reason = NC_REASON_SERIALIZER_LIMIT;
      return;
   }

   *ctx->phase = NC_IN_COPY;
   check_round_trips(ctx, t->live, t->survey->hash, before, after, verdict);
   *ctx->phase = NC_IN_OUR_CODE;
   nc_verdict_accept(verdict, NC_CHECK_CONTRACT);
}
