/* SPDX-License-Identifier: MIT */

/* Most passes may take it that no access is out of bounds. Three may not:
 *
 * - nir_opt_load_store_vectorize, with robust_modes, keeps what robustBufferAccess2 defines.
 * - nir_lower_explicit_io spells out the same for a pointer that has a bound.
 * - nir_lower_robust_access gives robustBufferAccess, under which an access that is out of bounds
 *   may go anywhere in its buffer. So no value is defined, but no access may be left outside.
 */

#include "validate/refinement/memory/robustness.h"

#include "interp/monitors/monitor.h"

static bool
is_pass(const struct nc_step *step, const char *pass)
{
   return step && !strcmp(step->id.pass, pass);
}

static bool
has_bounded_pointer(const struct nc_program *program)
{
   for (unsigned i = 0; i < program->num_ops; i++) {
      const struct nc_op *op = &program->ops[i];
      if (op->code == NC_OP_INSTR && op->decoded->pointers[0] &&
          op->decoded->pointers[0]->deref->def.num_components == 4)
         return true;
   }
   return false;
}

/* Only of a call from a chain do we know the arguments, and so which accesses it is to check. */
static bool
lowers_robust_access(const struct nc_step *step)
{
   return is_pass(step, "nir_lower_robust_access") && step->chain;
}

/* A pointer of four components has a bound in one address format, and none in another. */
static bool
keeps_bounds(const struct nc_step *step)
{
   return !step->chain || (!strstr(step->chain, "bounds_checks=false") &&
                           !strstr(step->chain, "64bit_global_32bit_offset"));
}

bool
nc_asks_for_robustness(const struct nc_step *step, const struct nc_program *earlier)
{
   return lowers_robust_access(step) ||
          (is_pass(step, "nir_opt_load_store_vectorize") && step->chain &&
           strstr(step->chain, "robust=true")) ||
          (is_pass(step, "nir_lower_explicit_io") && keeps_bounds(step) &&
           has_bounded_pointer(earlier));
}

bool
nc_adds_bounds_checks(const struct nc_step *step, const struct nc_program *earlier,
                      const struct nc_program *later)
{
   return lowers_robust_access(step) || (later->reads_buffer_size && !earlier->reads_buffer_size);
}

/* What the chain's nir_lower_robust_access is asked to lower. */
static bool
is_checked(const nir_intrinsic_instr *intr)
{
   switch (intr ? intr->intrinsic : nir_num_intrinsics) {
   case nir_intrinsic_load_ubo:
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_store_ssbo:
   case nir_intrinsic_ssbo_atomic:
   case nir_intrinsic_ssbo_atomic_swap:
      return true;
   default:
      return false;
   }
}

/* An access at offset 0 that does not fit has nowhere better to go. */
static void
check_access(struct nc_invocation *inv, const struct nc_access *access)
{
   const struct nc_resolved_address *resolved = access->resolved;
   struct nc_fault *fault = inv->machine->options.monitor_data;
   uint32_t first;
   if (fault->what || !resolved->robustness || resolved->offset == resolved->low ||
       nc_accessed_bytes(access, &first) == access->size || !is_checked(inv->current->intr))
      return;

   fault->instr = inv->current->instr;
   fault->what = ralloc_asprintf(
      fault, "%s of %u bytes at %s is out of bounds, although the step adds bounds checks",
      inv->current->atomic ? "an atomic"
      : access->is_store   ? "a store"
                           : "a load",
      access->size, nc_describe_address(inv, resolved, access->skip));
   nc_invocation_id(inv, fault->invocation);
}

const struct nc_fault *
nc_find_unchecked_access(void *mem_ctx, const struct nc_run *run)
{
   static const struct nc_monitor monitor = {.on_access = check_access};
   static const struct nc_monitor *const monitors[] = {&monitor, NULL};
   struct nc_fault *fault = rzalloc(mem_ctx, struct nc_fault);
   const struct nc_run_options options = {.max_steps = run->steps + 1,
                                          .subgroup_size = run->subgroup_size,
                                          .monitors = monitors,
                                          .monitor_data = fault};
   ralloc_free(nc_run(NULL, run->program, run->launch, &options));
   return fault->what ? fault : NULL;
}

static void
note_load_outside(struct nc_invocation *inv, const struct nc_access *access)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   uint32_t first;
   if (!intr || access->is_store || access->resolved->robustness || inv->current->speculative ||
       nc_accessed_bytes(access, &first))
      return;

   const nir_deref_instr *deref =
      intr->intrinsic == nir_intrinsic_load_deref ? nir_src_as_deref(intr->src[0]) : NULL;
   if (deref ? nir_deref_mode_must_be(deref, nir_var_mem_ubo | nir_var_mem_ssbo) : is_checked(intr))
      *(bool *)inv->machine->options.monitor_data = true;
}

bool
nc_loads_outside_a_block(const struct nc_run *run)
{
   static const struct nc_monitor monitor = {.on_access = note_load_outside};
   static const struct nc_monitor *const monitors[] = {&monitor, NULL};
   bool found = false;
   const struct nc_run_options options = {.max_steps = run->steps + 1,
                                          .subgroup_size = run->subgroup_size,
                                          .monitors = monitors,
                                          .monitor_data = &found};
   if (run->oob_load)
      ralloc_free(nc_run(NULL, run->program, run->launch, &options));
   return found;
}
