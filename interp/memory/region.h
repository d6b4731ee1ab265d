/* SPDX-License-Identifier: MIT */

/* A region is one piece of memory: a buffer, a workgroup's, an invocation's own. Its pages come
 * into being when they are first touched, so a run costs what it uses and not what it declares.
 */
#pragma once

#include "interp/value.h"

#define NC_PAGE_SIZE 128

/* Through what a byte has been used, and how. See monitors/aliasing.c. */
struct nc_uses {
   const void *resource;
   const struct nc_region *block;
   unsigned flags;
};

/* The arrays are padded, so that eight bytes can be moved from any offset. */
struct nc_page {
   uint8_t data[NC_PAGE_SIZE + 8];
   uint8_t undefined[NC_PAGE_SIZE + 8];
   /* 0 until the byte is stored to. Then the size of that scalar, plus 16 times its index in it. */
   uint8_t element[NC_PAGE_SIZE + 8];
   uint32_t *provenance;     /* NULL while they are all 0 */
   struct nc_shadow *shadow; /* NULL unless races are looked for: see monitors/races.c */
   struct nc_uses *uses;     /* NULL unless aliasing is */
};

/* What a region is for. An alignment claim keeps its kind while IO is lowered. */
enum nc_region_kind {
   NC_REGION_BUFFER,
   NC_REGION_PRIVATE,
   NC_REGION_SHARED,
   NC_REGION_CONSTANT,
   NC_REGION_INPUT,
   NC_REGION_OUTPUT,       /* of a stage in which each invocation has its own */
   NC_REGION_GROUP_OUTPUT, /* of a patch or a workgroup */
};

/* What a barrier can order apart from the rest. */
enum nc_memory_class {
   NC_MEMORY_SHARED,
   NC_MEMORY_BUFFER,
   NC_MEMORY_IMAGE,
   NC_MEMORY_OUTPUT,
   NC_NUM_MEMORY_CLASSES,
};

/* Where pages come from. */
struct nc_page_pool {
   linear_ctx *arena;
   size_t pages;
};

struct nc_region {
   const char *name;
   enum nc_region_kind kind;
   uint32_t size;
   uint64_t address; /* of its first byte */
   bool read_only;
   bool is_output;
   int arg; /* or -1 */
   /* If not NULL, the region has no bytes of its own, but is a part of that one. */
   struct nc_region *whole;
   const struct nc_outputs *outputs; /* see stages/outputs.h; NULL for any other region */

   /* Its first contents: `initial`, repeated if it is shorter than the region; else made from
    * `seed`; or undefined.
    */
   const uint8_t *initial;
   uint32_t initial_size;
   uint32_t seed;
   bool starts_undefined;

   uint32_t used; /* the end of the furthest access */
   struct nc_page **pages;
   struct nc_page_pool *pool;
};

struct nc_page *nc_region_new_page(struct nc_region *region, uint32_t offset);

static inline struct nc_page *
nc_region_page(struct nc_region *region, uint32_t offset)
{
   struct nc_page *page = region->pages ? region->pages[offset / NC_PAGE_SIZE] : NULL;
   return likely(page) ? page : nc_region_new_page(region, offset);
}

/* A scalar of `size` bytes, which must lie inside the region. Bytes that were never written come
 * back undefined, but without provenance.
 */
struct nc_value nc_region_read(struct nc_region *region, uint32_t offset, unsigned size);
void nc_region_write(struct nc_region *region, uint32_t offset, unsigned size,
                     const struct nc_value *value);

void nc_region_set(struct nc_region *region, uint32_t offset, const uint8_t *bytes, uint32_t size);
/* Makes bytes as they were before anything wrote them, in a region that starts undefined. */
void nc_region_forget(struct nc_region *region, uint32_t offset, uint32_t size);
