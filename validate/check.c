/* SPDX-License-Identifier: MIT */

#include "validate/check.h"

const struct nc_check nc_checks[NC_NUM_CHECKS] = {
   [NC_CHECK_INVALID_IR] = {"invalid-ir", "what nir_validate_shader rejects"},
   [NC_CHECK_ALIGNMENT] = {"alignment", "an alignment claim that is malformed or false"},
   [NC_CHECK_CONTRACT] = {"contract", "a change without progress, stale metadata, a clone or "
                                      "serialization that differs, output that varies"},
   [NC_CHECK_MISCOMPILE] = {"miscompile", "different defined results after a step"},
   [NC_CHECK_MEMORY] = {"memory", "a new out-of-bounds access or use of an uninitialised value"},
   [NC_CHECK_CRASH] = {"crash", "an assertion, signal or sanitizer report (always on)"},
   [NC_CHECK_HANG] = {"hang", "a step, or a loop of steps, that does not end (always on)"},
};

struct nc_snapshot *
nc_snapshot_take(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface)
{
   nir_shader *live = (nir_shader *)shader;
   struct nc_snapshot *snapshot = rzalloc(mem_ctx, struct nc_snapshot);

   /* Constants that have been laid out but not yet gathered would crash the clone. */
   const unsigned constant_size = shader->constant_data_size;
   if (!shader->constant_data)
      live->constant_data_size = 0;
   snapshot->shader = nir_shader_clone(snapshot, shader);
   live->constant_data_size = constant_size;

   snapshot->interface = nc_interface_clone(snapshot, interface);
   return snapshot;
}

struct nc_verdict *
nc_verdict_create(void *mem_ctx)
{
   struct nc_verdict *verdict = rzalloc(mem_ctx, struct nc_verdict);
   util_dynarray_init(&verdict->diagnostics, verdict);
   util_dynarray_init(&verdict->faults, verdict);
   return verdict;
}

void
nc_judge_step(struct nc_check_context *ctx, struct nc_snapshot *before, struct nc_snapshot *after,
              struct nc_verdict *verdict)
{
   if (ctx->checks & BITFIELD_BIT(NC_CHECK_ALIGNMENT))
      nc_check_alignment(before, after, verdict);

   if (ctx->checks & NC_RUNNING_CHECKS)
      nc_check_by_running(ctx, before, after, verdict);

   if (after->too_large) {
      verdict->compared = false;
      verdict->not_compared = "the shader is too large for Mesa's serializer";
   }
}
