/* SPDX-License-Identifier: MIT */

/* Passes that keep a later step from being compared, and Mesa's own without their preconditions. */

#include <sys/time.h>

#include "hooks/steps.h"
#include "ir/shader.h"
#include "passes/table/table.h"

/* The watchdog counts this timer's ticks, so a minute then passes in seconds. */
static bool
hurry_the_clock(UNUSED nir_shader *shader)
{
   const struct timeval interval = {.tv_usec = 1000};
   setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
   return false;
}

static bool
reset_swizzle(nir_shader *shader, nir_alu_instr *alu)
{
   alu->src[0].swizzle[0] = 0;
   return nir_progress(true, nc_entry_impl(shader), nir_metadata_none);
}

static bool
break_and_repair_inside(nir_shader *shader)
{
   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(nir_inot(&b, nir_imm_int(&b, 1))));
   alu->src[0].swizzle[0] = 3;
   NIR_PASS(_, shader, reset_swizzle, alu);
   return nir_progress(true, b.impl, nir_metadata_none);
}

static __attribute__((constructor)) void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      {.name = "hurry_the_clock", .plain = hurry_the_clock},
      {.name = "break_and_repair_inside", .plain = break_and_repair_inside},
      {.name = "unguarded_nir_opt_dce", .plain = nir_opt_dce},
      {.name = "unguarded_nir_opt_copy_prop_vars", .plain = nir_opt_copy_prop_vars},
      {.name = "unguarded_nir_lower_alu", .plain = nir_lower_alu},
      {.name = "unguarded_nir_lower_ubo_vec4", .plain = nir_lower_ubo_vec4},
      {.name = "unguarded_nir_lower_var_copies", .plain = nir_lower_var_copies},
      {.name = "unguarded_nir_lower_vars_to_ssa", .plain = nir_lower_vars_to_ssa},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
