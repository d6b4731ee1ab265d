/* SPDX-License-Identifier: MIT */

/* Paged memory that remembers which bits are undefined. */

#include "interp/memory/region.h"

#include "interp/memory/page_access.h"
#include "interp/random.h"

#define GARBAGE 0xa5

static void
fill_page(const struct nc_region *region, struct nc_page *page, uint32_t start)
{
   if (region->starts_undefined) {
      memset(page->data, GARBAGE, NC_PAGE_SIZE);
      memset(page->undefined, 0xff, NC_PAGE_SIZE);
   } else if (region->initial && region->initial_size) {
      const uint32_t size = MIN2(NC_PAGE_SIZE, region->size - start);
      for (uint32_t done = 0; done < size;) {
         const uint32_t from = (start + done) % region->initial_size;
         const uint32_t count = MIN2(size - done, region->initial_size - from);
         memcpy(page->data + done, region->initial + from, count);
         done += count;
      }
   } else if (region->seed) {
      uint64_t state = (uint64_t)region->seed << 32 | start;
      for (unsigned i = 0; i < NC_PAGE_SIZE; i += 8) {
         const uint64_t word = nc_random(&state);
         memcpy(page->data + i, &word, 8);
      }
   }
}

struct nc_page *
nc_region_new_page(struct nc_region *region, uint32_t offset)
{
   linear_ctx *arena = region->pool->arena;
   if (!region->pages)
      region->pages = linear_zalloc_array(arena, struct nc_page *, region->size / NC_PAGE_SIZE + 1);

   struct nc_page *page = linear_zalloc(arena, struct nc_page);
   fill_page(region, page, offset - offset % NC_PAGE_SIZE);
   region->pages[offset / NC_PAGE_SIZE] = page;
   region->pool->pages++;
   return page;
}

struct nc_value
nc_region_read(struct nc_region *region, uint32_t offset, unsigned size)
{
   if (likely(nc_is_in_one_page(offset, size)))
      return nc_read_in_page(region, offset, size);

   const unsigned room = NC_PAGE_SIZE - offset % NC_PAGE_SIZE;
   const struct nc_value low = nc_read_in_page(region, offset, room);
   const struct nc_value high = nc_read_in_page(region, offset + room, size - room);
   return (struct nc_value){low.bits | high.bits << room * 8,
                            low.undefined | high.undefined << room * 8,
                            nc_provenance_join(low.provenance, high.provenance), 0};
}

void
nc_region_write(struct nc_region *region, uint32_t offset, unsigned size,
                const struct nc_value *value)
{
   const unsigned room = MIN2(size, NC_PAGE_SIZE - offset % NC_PAGE_SIZE);
   nc_write_in_page(region, offset, size, 0, room, value);
   if (unlikely(room < size))
      nc_write_in_page(region, offset, size, room, size - room, value);
}

void
nc_region_set(struct nc_region *region, uint32_t offset, const uint8_t *bytes, uint32_t size)
{
   for (uint32_t done = 0; done < size;) {
      struct nc_page *page = nc_region_page(region, offset + done);
      const unsigned at = (offset + done) % NC_PAGE_SIZE;
      const unsigned count = MIN2(size - done, NC_PAGE_SIZE - at);
      memcpy(page->data + at, bytes + done, count);
      memset(page->undefined + at, 0, count);
      if (page->provenance)
         memset(page->provenance + at, 0, count * sizeof(*page->provenance));
      done += count;
   }
}

void
nc_region_forget(struct nc_region *region, uint32_t offset, uint32_t size)
{
   for (uint32_t done = 0; done < size && region->pages;) {
      struct nc_page *page = region->pages[(offset + done) / NC_PAGE_SIZE];
      const unsigned at = (offset + done) % NC_PAGE_SIZE;
      const unsigned count = MIN2(size - done, NC_PAGE_SIZE - at);
      done += count;
      if (!page)
         continue;

      memset(page->data + at, GARBAGE, count);
      memset(page->undefined + at, 0xff, count);
      if (page->provenance)
         memset(page->provenance + at, 0, count * sizeof(*page->provenance));
   }
}
