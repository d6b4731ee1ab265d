/* SPDX-License-Identifier: MIT */

/* Scalars that lie within one page, as nearly all do. These are in line for loads and stores. */
#pragma once

#include "interp/memory/region.h"

static inline bool
nc_is_in_one_page(uint32_t offset, unsigned size)
{
   return offset % NC_PAGE_SIZE + size <= NC_PAGE_SIZE;
}

static inline uint64_t
nc_get_bytes(const uint8_t *bytes, uint64_t mask)
{
   uint64_t word;
   memcpy(&word, bytes, sizeof(word));
   return word & mask;
}

static inline void
nc_put_bytes(uint8_t *bytes, uint64_t mask, uint64_t bits)
{
   const uint64_t word = nc_get_bytes(bytes, ~mask) | (bits & mask);
   memcpy(bytes, &word, sizeof(word));
}

static inline struct nc_value
nc_read_in_page(struct nc_region *region, uint32_t offset, unsigned size)
{
   const struct nc_page *page = nc_region_page(region, offset);
   const unsigned at = offset % NC_PAGE_SIZE;
   const uint64_t mask = nc_mask(size * 8);
   struct nc_value value = {nc_get_bytes(page->data + at, mask),
                            nc_get_bytes(page->undefined + at, mask), 0, 0};
   for (unsigned i = 0; unlikely(page->provenance) && i < size; i++)
      value.provenance = nc_provenance_join(value.provenance, page->provenance[at + i]);
   return value;
}

/* Writes `count` bytes of a scalar of `size`, from its byte `first` on. */
static inline void
nc_write_in_page(struct nc_region *region, uint32_t offset, unsigned size, unsigned first,
                 unsigned count, const struct nc_value *value)
{
   struct nc_page *page = nc_region_page(region, offset + first);
   const unsigned at = (offset + first) % NC_PAGE_SIZE, shift = first * 8;
   const uint64_t mask = nc_mask(count * 8);
   nc_put_bytes(page->data + at, mask, value->bits >> shift);
   nc_put_bytes(page->undefined + at, mask, value->undefined >> shift);
   nc_put_bytes(page->element + at, mask,
                (0x7060504030201000ull + size * 0x0101010101010101ull) >> shift);

   if (unlikely(value->provenance) && !page->provenance)
      page->provenance = linear_zalloc_array(region->pool->arena, uint32_t, NC_PAGE_SIZE);
   for (unsigned i = 0; unlikely(page->provenance) && i < count; i++)
      page->provenance[at + i] =
         value->provenance & (page->undefined[at + i] ? UINT32_MAX : NC_INEXACT);
}
