/* SPDX-License-Identifier: MIT */

/* The delta that runs Mesa's own clean-up passes. They keep what the shader computes, so they get
 * further than deleting can where each value is needed: through variables, calls and copies.
 */

#include "ir/trap.h"
#include "passes/chain/chain.h"
#include "reducer/nir/deltas.h"
#include "support/process.h"

#define INSTRS_A_SECOND 20000

static const char *const clean_ups[] = {
   "nir_lower_returns,nir_inline_functions,nir_remove_non_entrypoints",
   "nir_opt_deref",
   "nir_lower_vars_to_ssa",
   "nir_opt_copy_prop_vars",
   "nir_opt_copy_prop",
   "nir_opt_remove_phis",
   "nir_opt_constant_folding",
   "nir_opt_cse",
};

struct cleanup {
   struct nc_edit *edit;
   unsigned picked; /* a bit for each clean-up */
};

/* A pass that this Mesa lacks, or whose preconditions do not hold, is left out. */
static void
run_clean_ups(void *data)
{
   const struct cleanup *cleanup = data;
   struct nc_edit *edit = cleanup->edit;
   u_foreach_bit(i, cleanup->picked) {
      struct nc_pipeline pipeline = {
         .target = edit->test_case->target,
         .mem_ctx = edit->mem_ctx,
         .stages = {*edit->stage},
      };
      char *error;
      const struct nc_chain *chain = nc_chain_parse(edit->mem_ctx, clean_ups[i], &error);
      if (chain)
         nc_chain_run(chain, &pipeline, nc_compute_stage(&pipeline));
   }
}

/* Returns 0 if the clean-ups end and change the shader. */
static int
try_clean_ups(void *data, UNUSED struct blob *answer)
{
   const nir_shader *shader = ((struct cleanup *)data)->edit->shader;
   const uint64_t before = nc_shader_hash(shader);
   struct nc_assertion failure;
   return !nc_trap(run_clean_ups, data, &failure) || nc_shader_hash(shader) == before;
}

void
nc_delta_cleanup(struct nc_edit *edit)
{
   struct cleanup cleanup = {.edit = edit};
   for (unsigned i = 0; i < ARRAY_SIZE(clean_ups); i++) {
      if (!strstr(clean_ups[i], edit->test_case->guilty_pass) && nc_picks(edit->oracle))
         cleanup.picked |= BITFIELD_BIT(i);
   }

   /* These passes may have bugs too, so a child goes first. */
   const struct nc_child_limits limits = {
      .cpu_seconds = 1 + nc_count_instrs(edit->shader) / INSTRS_A_SECOND,
      .quiet = true,
   };
   if (cleanup.picked && nc_call_in_child(try_clean_ups, &cleanup, limits, NULL, NULL) == 0)
      run_clean_ups(&cleanup);
}
