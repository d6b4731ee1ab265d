/* SPDX-License-Identifier: MIT */

/* The later run must refine the earlier: every bit that was defined is still defined, and the same.
 */

#include "validate/refinement/compare.h"

#define MAX_DIFFERENCES 65536

static unsigned
num_pages(const struct nc_region *region)
{
   return region->is_output && region->pages ? DIV_ROUND_UP(region->size, NC_PAGE_SIZE) : 0;
}

bool
nc_run_has_results(const struct nc_run *run)
{
   for (unsigned i = 0; i < run->num_buffers; i++) {
      const struct nc_region *region = &run->buffers[i];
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
is_stored_output(const struct nc_run *run, unsigned buffer_slot)
{
   return buffer_slot < run->num_buffers && num_pages(&run->buffers[buffer_slot]);
}

bool
nc_outputs_match_in_size(const struct nc_run *a, const struct nc_run *b)
{
   for (unsigned i = 0; i < MAX2(a->num_buffers, b->num_buffers); i++) {
      if ((is_stored_output(a, i) || is_stored_output(b, i)) &&
          (i >= MIN2(a->num_buffers, b->num_buffers) || a->buffers[i].size != b->buffers[i].size))
         return false;
   }
   return true;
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
   difference.size = MIN2(difference.size, MIN2(before->size, after->size) - difference.offset);
   difference.before = nc_region_read(before, difference.offset, difference.size);
   difference.after = nc_region_read(after, difference.offset, difference.size);
   return difference;
}

/* Returns false if `differences` fills up first. */
static bool
compare_regions(struct nc_region *before, struct nc_region *after, struct nc_output_cursor *cursor,
                struct util_dynarray *differences)
{
   const uint32_t size = MIN2(before->size, after->size);
   for (uint32_t start = ROUND_DOWN_TO(cursor->offset, NC_PAGE_SIZE); start < size;
        start += NC_PAGE_SIZE) {
      if (!(before->pages && before->pages[start / NC_PAGE_SIZE]) &&
          !(after->pages && after->pages[start / NC_PAGE_SIZE]))
         continue;

      const struct nc_page *a = nc_region_page(before, start), *b = nc_region_page(after, start);
      if (!memcmp(a->data, b->data, NC_PAGE_SIZE) &&
          !memcmp(a->undefined, b->undefined, NC_PAGE_SIZE))
         continue;

      for (unsigned at = 0; at < MIN2(NC_PAGE_SIZE, size - start); at++) {
         if (start + at < cursor->offset ||
             !(((a->data[at] ^ b->data[at]) | b->undefined[at]) & ~a->undefined[at]))
            continue;
         if (util_dynarray_num_elements(differences, struct nc_difference) == MAX_DIFFERENCES)
            return false;

         struct nc_difference difference = difference_at(before, after, start + at);
         difference.buffer_slot = cursor->buffer_slot;
         nc_append(differences, struct nc_difference, difference);
         cursor->offset = difference.offset + difference.size;
      }
   }
   return true;
}

bool
nc_find_differences(struct nc_run *before, struct nc_run *after, struct nc_output_cursor *cursor,
                    struct util_dynarray *differences)
{
   for (; cursor->buffer_slot < MIN2(before->num_buffers, after->num_buffers);
        cursor->buffer_slot++) {
      struct nc_region *a = &before->buffers[cursor->buffer_slot],
                       *b = &after->buffers[cursor->buffer_slot];
      if (a->is_output && (a->pages || b->pages) && !compare_regions(a, b, cursor, differences))
         return true;
      cursor->offset = 0;
   }
   return false;
}
