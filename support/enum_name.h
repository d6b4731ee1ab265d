/* SPDX-License-Identifier: MIT */

/* Names for the values of an enum or the bits of a mask. A table of them ends with a NULL name. */
#pragma once

#include "support/macros.h"

struct nc_enum_name {
   const char *name;
   const char *c_name; /* NULL if the name is only read */
   uint32_t value;
};

/* clang-format off */
#define NC_NAME(name, value) {name, #value, value}
/* clang-format on */

#define nc_foreach_name(entry, names)                                                              \
   for (const struct nc_enum_name *entry = (names); entry && entry->name; entry++) // NOLINT

/* The first entry with this name, or for this value. NULL if there is none. */
const struct nc_enum_name *nc_find_name(const struct nc_enum_name *names, const char *name);
const struct nc_enum_name *nc_find_value(const struct nc_enum_name *names, uint32_t value);

/* NULL if the table lacks the value. */
const char *nc_name_of(const struct nc_enum_name *names, uint32_t value);

/* The names, or the C names, of the flags in `mask`. What has no name is given as a number. */
char *nc_flags_text(void *mem_ctx, const struct nc_enum_name *names, uint32_t mask,
                    const char *separator, bool in_c);
