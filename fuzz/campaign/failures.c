/* SPDX-License-Identifier: MIT */

#include "fuzz/campaign/failures.h"

#include "corpus/reproducer.h"
#include "ir/stage_names.h"
#include "passes/chain/chain.h"
#include "passes/target.h"
#include "reducer/calls.h"
#include "support/file.h"

static char *
whole_case_text(void *mem_ctx, const struct nc_case *c, const struct nc_finding *finding)
{
   const struct nc_pipeline *pipeline = &c->pipeline;
   struct nc_reproducer reproducer = {
      .signature = finding->signature,
      .check = nc_checks[finding->check].name,
      .message = finding->message,
      .mesa = NC_MESA_VERSION,
      .origin = c->name,
      .target = pipeline->target->name,
      .address_bits = pipeline->target->caps.address_bits,
      .natural_arg_align = pipeline->target->natural_arg_align,
      .seed = c->seed,
      .timeout = c->timeout,
      .step = finding->step,
      .carrier = {.nir = nc_stages_write(mem_ctx, pipeline->stages),
                  .passes = pipeline->chain ? nc_chain_text(mem_ctx, pipeline->chain) : NULL,
                  .no_front_end = pipeline->no_front_end},
   };
   nc_foreach_stage(stage, pipeline)
      reproducer.carrier.interfaces[stage - pipeline->stages] = stage->interface;

   char *error;
   if (*finding->launch)
      reproducer.launch = nc_launch_read(mem_ctx, finding->launch, 1, &error);
   else if (c->launches.size)
      reproducer.launch = *(const struct nc_launch **)c->launches.data;
   return nc_reproducer_write(mem_ctx, &reproducer);
}

void
nc_save_failures(const char *folder, const char *stem, const struct nc_case *c,
                 struct nc_result *result)
{
   unsigned count = 0;
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      char *error, *path = ralloc_asprintf(result, "%s/%s-%u.nir", folder, stem, ++count);
      if (!nc_write_text(result, path, whole_case_text(result, c, finding), &error)) {
         result->own_failure = true;
         result->status = NC_CRASH;
         result->reason = error;
      }
   }
}
