/* SPDX-License-Identifier: MIT */

/* Telling which entry points make a module fail, so that the others can be checked. */
#pragma once

#include "ir/compat/compat.h"

struct nc_bad_entry {
   const char *name;
   const char *error;
};

/* Builds the module with only the entry points that are chosen. Returns NULL, or why that fails. */
typedef const char *nc_try_entries(void *data, const bool *chosen);

/* For a module that fails as a whole. `names` holds const char *. Appends a struct nc_bad_entry to
 * `bad` for each entry point that fails. The last try that succeeds has all the others.
 *
 * Returns false, and leaves `bad` empty, unless some are good and some are bad.
 */
bool nc_find_bad_entries(const struct util_dynarray *names, nc_try_entries *try_entries, void *data,
                         struct util_dynarray *bad);
