/* SPDX-License-Identifier: MIT */

/* Paged memory that remembers which bits are undefined. */

#include "interp/memory/region.h"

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

static inline uint64_t
get(const uint8_t *bytes, uint64_t mask)
{
   uint64_t word;
   memcpy(&word, bytes, sizeof(word));
   return word & mask;
}

static inline void
put(uint8_t *bytes, uint64_t mask, uint64_t bits)
{
   const uint64_t word = get(bytes, ~mask) | (bits & mask);
   memcpy(bytes, &word, sizeof(word));
}

static inline struct nc_value
read_in_page(struct nc_region *region, uint32_t offset, unsigned size)
{
   const struct nc_page *page = nc_region_page(region, offset);
   const unsigned at = offset % NC_PAGE_SIZE;
   const uint64_t mask = nc_mask(size * 8);
   struct nc_value value = {get(page->data + at, mask), get(page->undefined + at, mask), 0, 0};
   for (unsigned i = 0; unlikely(page->provenance) && i < size; i++)
      value.provenance = nc_provenance_join(value.provenance, page->provenance[at + i]);
   return value;
}

struct nc_value
nc_region_read(struct nc_region *region, uint32_t offset, unsigned size)
{
   const unsigned room = NC_PAGE_SIZE - offset % NC_PAGE_SIZE;
   if (likely(size <= room))
      return read_in_page(region, offset, size);

   const struct nc_value low = read_in_page(region, offset, room);
   const struct nc_value high = read_in_page(region, offset + room, size - room);
   return (struct nc_value){low.bits | high.bits << room * 8,
                            low.undefined | high.undefined << room * 8,
                            nc_provenance_join(low.provenance, high.provenance), 0};
}

/* Writes `count` bytes of a scalar of `size`, from its byte `first` on. */
static inline void
write_in_page(struct nc_region *region, uint32_t offset, unsigned size, unsigned first,
              unsigned count, const struct nc_value *value)
{
   struct nc_page *page = nc_region_page(region, offset + first);
   const unsigned at = (offset + first) % NC_PAGE_SIZE, shift = first * 8;
   const uint64_t mask = nc_mask(count * 8);
   put(page->data + at, mask, value->bits >> shift);
   put(page->undefined + at, mask, value->undefined >> shift);
   put(page->element + at, mask, (0x7060504030201000ull + size * 0x0101010101010101ull) >> shift);

   if (unlikely(value->provenance) && !page->provenance)
      page->provenance = linear_zalloc_array(region->pool->arena, uint32_t, NC_PAGE_SIZE);
   for (unsigned i = 0; unlikely(page->provenance) && i < count; i++)
      page->provenance[at + i] =
         value->provenance & (page->undefined[at + i] ? UINT32_MAX : NC_INEXACT);
}

void
nc_region_write(struct nc_region *region, uint32_t offset, unsigned size,
                const struct nc_value *value)
{
   const unsigned room = NC_PAGE_SIZE - offset % NC_PAGE_SIZE;
   if (likely(size <= room)) {
      write_in_page(region, offset, size, 0, size, value);
   } else {
      write_in_page(region, offset, size, 0, room, value);
      write_in_page(region, offset, size, room, size - room, value);
   }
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
