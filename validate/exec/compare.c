/* SPDX-License-Identifier: MIT */

/* The later run must refine the earlier: every bit that was defined is still defined, and the same.
 */

#include "validate/exec/compare.h"

#include <math.h>

#define MAX_DIFFERENCES 65536
/* How many times further than any varied run a float may move. */
#define MARGIN 4

#define VARIED_RUNS 24
#define SHUFFLED_RUNS 4

static unsigned
num_pages(const struct nc_region *region)
{
   return region->is_output && region->pages ? DIV_ROUND_UP(region->size, NC_PAGE_SIZE) : 0;
}

bool
nc_run_has_results(const struct nc_run *run)
{
   for (unsigned i = 0; i < run->num_windows; i++) {
      const struct nc_region *region = &run->windows[i];
      for (unsigned p = 0; p < num_pages(region); p++) {
         const struct nc_page *page = region->pages[p];
         for (unsigned at = 0; page && at < NC_PAGE_SIZE; at++) {
            if (page->element[at] && page->undefined[at] != 0xff)
               return true;
         }
      }
   }
   return false;
}

static bool
is_refined(uint64_t before, uint64_t before_undefined, uint64_t after, uint64_t after_undefined)
{
   return !(((before ^ after) | after_undefined) & ~before_undefined);
}

/* The scalar that a byte was stored as part of. */
static struct nc_difference
difference_at(struct nc_region *before, struct nc_region *after, uint32_t offset)
{
   uint8_t element = nc_region_page(before, offset)->element[offset % NC_PAGE_SIZE];
   if (!element)
      element = nc_region_page(after, offset)->element[offset % NC_PAGE_SIZE];

   struct nc_difference difference = {.offset = offset - element / 16,
                                      .size = MAX2(element % 16, 1)};
   difference.before = nc_region_read(before, difference.offset, difference.size);
   difference.after = nc_region_read(after, difference.offset, difference.size);
   return difference;
}

static bool
is_poisoned(const struct nc_value *value)
{
   return value->undefined && nc_marks_cause(value->marks) == NC_CAUSE_POISON;
}

static void
compare_regions(struct nc_region *before, struct nc_region *after, unsigned window,
                struct util_dynarray *differences)
{
   uint32_t reported = 0;
   for (uint32_t start = 0; start < before->size; start += NC_PAGE_SIZE) {
      if (!(before->pages && before->pages[start / NC_PAGE_SIZE]) &&
          !(after->pages && after->pages[start / NC_PAGE_SIZE]))
         continue;

      const struct nc_page *a = nc_region_page(before, start), *b = nc_region_page(after, start);
      if (!memcmp(a->data, b->data, NC_PAGE_SIZE) &&
          !memcmp(a->undefined, b->undefined, NC_PAGE_SIZE))
         continue;

      for (unsigned at = 0; at < MIN2(NC_PAGE_SIZE, before->size - start); at++) {
         if (start + at < reported ||
             is_refined(a->data[at], a->undefined[at], b->data[at], b->undefined[at]))
            continue;
         if (util_dynarray_num_elements(differences, struct nc_difference) == MAX_DIFFERENCES)
            return;

         struct nc_difference difference = difference_at(before, after, start + at);
         difference.window = window;
         /* Mesa's rules take poison to spoil all that is made from it, and not only some bits. */
         if (!is_poisoned(&difference.before))
            nc_append(differences, struct nc_difference, difference);
         reported = difference.offset + difference.size;
      }
   }
}

void
nc_find_differences(struct nc_run *before, struct nc_run *after, struct util_dynarray *differences)
{
   for (unsigned i = 0; i < MIN2(before->num_windows, after->num_windows); i++) {
      struct nc_region *a = &before->windows[i], *b = &after->windows[i];
      if (a->is_output && (a->pages || b->pages) && a->size == b->size)
         compare_regions(a, b, i, differences);
   }
}

static bool
is_within_noise(const struct nc_difference *difference, const struct nc_value *varied)
{
   const unsigned bit_size = difference->size * 8;
   const double before = nc_float(difference->before.bits, bit_size);
   const double after = nc_float(difference->after.bits, bit_size);
   const double moved = nc_float(varied->bits, bit_size);

   if (isnan(before) && isnan(after))
      return true;
   if (varied->bits == difference->before.bits)
      return false;
   if (isfinite(before) != isfinite(moved))
      return true;
   if (!isfinite(before))
      return !isfinite(after) && !(isnan(before) && isnan(moved));
   return fabs(after - before) <= MARGIN * fabs(moved - before);
}

static bool
is_open(struct nc_run *varied, const struct nc_difference *difference)
{
   struct nc_region *region = &varied->windows[difference->window];
   const struct nc_value value = nc_region_read(region, difference->offset, difference->size);
   const bool stored =
      nc_region_page(region, difference->offset)->element[difference->offset % NC_PAGE_SIZE];

   if (is_refined(difference->before.bits, difference->before.undefined | value.undefined,
                  difference->after.bits, difference->after.undefined) ||
       (varied->adrift && !stored))
      return true;
   /* A float has a margin. Anything else that moves at all hangs on a choice that was open. */
   if ((value.marks & NC_INEXACT) && difference->size > 1 && !difference->after.undefined)
      return is_within_noise(difference, &value);
   return (value.bits ^ difference->before.bits) & ~difference->before.undefined;
}

static void
drop_open_differences(struct nc_run *varied, struct util_dynarray *differences)
{
   struct nc_difference *kept = differences->data;
   util_dynarray_foreach(differences, struct nc_difference, difference) {
      if (!is_open(varied, difference))
         *kept++ = *difference;
   }
   differences->size = (char *)kept - (char *)differences->data;
}

bool
nc_explore_freedom(const struct nc_run *before, struct util_dynarray *differences,
                   bool until_adrift)
{
   const struct nc_program *program = before->program;
   const unsigned varied = program->has_floats || program->has_atomics ? VARIED_RUNS : 0;
   bool adrift = false;

   for (unsigned i = 0; i < varied + SHUFFLED_RUNS && (until_adrift ? !adrift : differences->size);
        i++) {
      void *mem_ctx = ralloc_context(NULL);
      /* Where variables lie is open too, which matters to a kernel that looks at addresses. */
      const struct nc_program *variant = i < varied
                                            ? program
                                            : nc_decode(mem_ctx, program->shader, program->bindings,
                                                        program->library, 0x9e3779b1u * (i + 1));
      const struct nc_run_options options = {.max_steps = 8 * before->steps + 10000,
                                             .subgroup_size = before->subgroup_size,
                                             .variation = i + 1};
      struct nc_run *run = nc_run(mem_ctx, variant, before->launch, &options);

      const unsigned new_faults =
         run->faults & ~before->faults & (NC_FATAL_FAULTS | BITFIELD_BIT(NC_FAULT_BAD_LOAD));
      if (i < varied && (run->ending != NC_FINISHED || new_faults)) {
         util_dynarray_clear(differences);
         adrift = true;
      } else if (run->ending == NC_FINISHED) {
         drop_open_differences(run, differences);
         adrift |= run->adrift;
      }
      ralloc_free(mem_ctx);
   }
   return adrift;
}
