/* SPDX-License-Identifier: MIT */

/* The delta that runs Mesa's own clean-up passes. They keep what the shader computes, so they get
 * further than deleting can where each value is needed: through variables, calls and copies.
 */

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/shader.h"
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

struct tidying {
   struct nc_edit *edit;
   unsigned picked; /* a bit for each clean-up */
};

/* A pass that this Mesa lacks, or that refuses the shader, is left out. */
static void
run_clean_ups(void *data)
{
   const struct tidying *tidying = data;
   struct nc_edit *edit = tidying->edit;
   u_foreach_bit(i, tidying->picked) {
      struct nc_pipeline pipeline = {
         .target = edit->test_case->target,
         .mem_ctx = edit->mem_ctx,
         .stages = {{edit->shader, edit->test_case->interface}},
      };
      char *error;
      const struct nc_chain *chain = nc_chain_parse(edit->mem_ctx, clean_ups[i], &error);
      if (chain)
         nc_chain_run(chain, &pipeline);
   }
}

/* These passes may have bugs too, so a child goes first. */
static bool
rehearse(struct tidying *tidying)
{
   const nir_shader *shader = tidying->edit->shader;
   const pid_t pid = nc_fork();
   if (pid != 0)
      return nc_wait(pid) == 0;

   const rlim_t seconds = 1 + nc_count_instrs(shader) / INSTRS_A_SECOND;
   setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
   setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
   dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
   const uint64_t before = nc_shader_hash(shader);
   struct nc_assertion failure;
   _exit(!nc_trap(run_clean_ups, tidying, &failure) || nc_shader_hash(shader) == before);
}

void
nc_delta_cleanup(struct nc_edit *edit)
{
   struct tidying tidying = {.edit = edit};
   for (unsigned i = 0; i < ARRAY_SIZE(clean_ups); i++) {
      if (!strstr(clean_ups[i], edit->test_case->guilty_pass) && nc_picks(edit->oracle))
         tidying.picked |= BITFIELD_BIT(i);
   }
   if (tidying.picked && rehearse(&tidying))
      run_clean_ups(&tidying);
}
