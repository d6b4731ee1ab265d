/* SPDX-License-Identifier: MIT */

/* SPIR-V as the search engine sees it. A delta's result may be invalid, which SPIRV-Tools tells
 * cheaply; only a valid one may be searched from.
 */
#pragma once

#include "reducer/search.h"
#include "reducer/spirv/listing.h"

/* It is a ralloc context. */
struct nc_spirv_variant {
   struct nc_variant variant;
   struct nc_spirv spirv;
   const char *entry; /* the entry point that matters */
};

/* Copies the words. */
struct nc_spirv_variant *nc_spirv_variant_create(const uint32_t *words, size_t num_words,
                                                 const char *entry);

extern const struct nc_domain nc_spirv_domain;

static inline struct nc_spirv_variant *
nc_as_spirv_variant(struct nc_variant *variant)
{
   return (struct nc_spirv_variant *)variant;
}
