/* SPDX-License-Identifier: MIT */

/* Reducing a shader test as text: by sections, by what stands in braces, and by lines. */
#pragma once

#include "reducer/search.h"

struct nc_text_variant {
   struct nc_variant variant;
   char *text;
};

extern const struct nc_domain nc_lines_domain;

struct nc_text_variant *nc_text_variant_create(const char *text);

static inline struct nc_text_variant *
nc_as_text_variant(struct nc_variant *variant)
{
   return (struct nc_text_variant *)variant;
}
