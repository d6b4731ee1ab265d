/* SPDX-License-Identifier: MIT */

/* SPIR-V as the search engine sees it. A delta's result may be invalid, which SPIRV-Tools tells
 * cheaply; only a valid one may be searched from.
 */
#pragma once

#include "reducer/search.h"
#include "reducer/spirv/listing.h"

/* A program is a ralloc context. */
struct nc_program {
   struct nc_variant variant;
   struct nc_spirv spirv;
   const char *entry;          /* the entry point that matters */
   struct nc_listing *listing; /* once its items have been counted */
};

/* Copies the words. */
struct nc_program *nc_program_create(const uint32_t *words, size_t num_words, const char *entry);

extern const struct nc_domain nc_spirv_domain;

static inline struct nc_program *
nc_as_program(struct nc_variant *variant)
{
   return (struct nc_program *)variant;
}
