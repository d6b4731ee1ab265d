/* SPDX-License-Identifier: MIT */

/* Two stores that race with different values are wrong as they are. A load that races needs a
 * witness: the shader is run again with other bits for the bytes in question, and must then leave
 * another result, fault or fail to end.
 */

#include "validate/refinement/memory/new_races.h"

#include "validate/refinement/memory/orders.h"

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
   return raced;
}
