/* SPDX-License-Identifier: MIT */

/* Two stores that race with different values are wrong as they are. A load that races needs a
 * witness: the shader is run again with other bits for the bytes in question, and must then leave
 * another result, fault or fail to end.
 */

#include "validate/refinement/memory/new_races.h"

#include "validate/refinement/memory/orders.h"

#include "ir/shader.h"
#include "ir/shortcuts.h"

#define ORDERS_TRIED 24

static struct nc_run_options
options_to_repeat(const struct nc_run *run, uint32_t perturbation)
{
   return (struct nc_run_options){.max_steps = 8 * run->steps + 10000,
                                  .subgroup_size = run->subgroup_size,
                                  .monitors = nc_race_log_monitors,
                                  .perturbation = perturbation,
                                  .unfenced = run->unfenced};
}

static bool
is_defined_in(struct nc_run *run, const struct nc_difference *difference)
{
   if (difference->buffer_slot >= run->num_buffers ||
       difference->offset + difference->size > run->buffers[difference->buffer_slot].size)
      return false;

   const struct nc_value value =
      nc_region_read(&run->buffers[difference->buffer_slot], difference->offset, difference->size);
   const uint64_t changed =
      (difference->before.bits ^ difference->after.bits) | difference->after.undefined;
   return changed & ~difference->before.undefined & ~value.undefined;
}

static bool
has_witness(struct nc_run *before, struct nc_run *after, uint32_t perturbation,
            struct nc_racy_loads loads)
{
   struct nc_run_options options = options_to_repeat(after, perturbation);
   options.racy_loads = &loads;
   struct nc_run *again = nc_run(NULL, after->program, after->launch, &options);
   bool seen = again->ending != NC_FINISHED || (again->faults & NC_FATAL_FAULTS);

   struct util_dynarray differences = nc_array(again), wrong = nc_array(again);
   if (!seen)
      nc_find_differences(after, again, &(struct nc_output_cursor){0}, &differences);
   /* Another first guess for a compare-and-swap is harmless, but moves the atomics that follow. */
   if (after->launch->schedule && differences.size)
      nc_bound_orders(after, &differences, &wrong);
   util_dynarray_foreach(&differences, struct nc_difference, difference)
      seen |= is_defined_in(before, difference);

   seen |= wrong.size != 0;
   ralloc_free(again);
   return seen;
}

static const struct nc_race *
find_race_of_stores(const struct nc_race_log *log)
{
   for (unsigned i = 0; log && i < log->count; i++) {
      if (log->races[i].of_stores)
         return &log->races[i];
   }
   return NULL;
}

static const struct nc_race *
find_harmful_race(struct nc_run *before, struct nc_run *after, uint32_t perturbation)
{
   const struct nc_race_log *log = after->race_log;
   const struct nc_race *of_stores = find_race_of_stores(log);
   if (!log || of_stores)
      return of_stores;

   for (unsigned zeros = 0; zeros < 2; zeros++) {
      struct nc_racy_loads loads = {log, UINT32_MAX, zeros};
      if (!has_witness(before, after, perturbation, loads))
         continue;

      /* The one to name is the first without which the rest are harmless. */
      for (unsigned i = 0; i + 1 < log->count; i++) {
         loads.races &= ~BITFIELD_BIT(i);
         if (!has_witness(before, after, perturbation, loads))
            return &log->races[i];
      }
      return &log->races[log->count - 1];
   }
   return NULL;
}

const struct nc_race *
nc_find_harmful_race(struct nc_run *before, struct nc_run *after)
{
   return find_harmful_race(before, after, 0);
}

static bool
is_atomic_load(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return nir_intrinsic_has_access(intr) && !nir_intrinsic_has_atomic_op(intr) &&
          (nir_intrinsic_access(intr) & NC_ACCESS_ATOMIC) &&
          nir_intrinsic_infos[intr->intrinsic].has_dest;
}

/* Returns whether there was one. */
static bool
remove_unused_atomic_loads(nir_shader *shader)
{
   bool removed = false;
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block_reverse(block, impl) {
         nir_foreach_instr_reverse_safe(instr, block) {
            const bool is_load = is_atomic_load(instr);
            if ((is_load || instr->type == nir_instr_type_alu) &&
                nir_def_is_unused(nir_instr_def(instr))) {
               nir_instr_remove(instr);
               removed |= is_load;
            }
         }
      }
   }
   return removed;
}

/* An atomic load whose value goes unused may as well have come before the store that it read. No
 * schedule shows that between workgroups, which run one after another.
 */
static bool
races_without_unused_loads(const struct nc_run *before, unsigned subgroup_size)
{
   const struct nc_program *program = before->program;
   nir_shader *shader = nc_shader_clone(NULL, program->shader);
   bool raced = false;
   if (remove_unused_atomic_loads(shader)) {
      struct nc_run_options options = options_to_repeat(before, 0);
      options.subgroup_size = subgroup_size;
      program = nc_decode(shader, shader, program->interface, program->library, program->shuffle);
      struct nc_run *run = nc_run(shader, program, before->launch, &options);
      raced = run->ending == NC_FINISHED && find_harmful_race(run, run, 0);
   }
   ralloc_free(shader);
   return raced;
}

/* Atomics that release and acquire may order two accesses in one schedule and not in the next. And
 * two stores may have the same value only for one of the results that floats are allowed.
 */
bool
nc_raced_already(const struct nc_run *before, const struct nc_run *after)
{
   const bool ordered = before->program->has_atomics;
   const bool varies =
      ordered || (before->program->has_floats && find_race_of_stores(after->race_log));
   bool raced = false;
   for (unsigned i = 0; i <= (varies ? ORDERS_TRIED : 0) && !raced; i++) {
      struct nc_run_options options = options_to_repeat(before, i);
      options.subgroup_size = after->subgroup_size;
      struct nc_run *run = nc_run(NULL, before->program, before->launch, &options);
      raced = run->ending == NC_FINISHED &&
              (ordered || !i ? find_harmful_race(run, run, i) : find_race_of_stores(run->race_log));
      ralloc_free(run);
   }
   return raced || (ordered && races_without_unused_loads(before, after->subgroup_size));
}
