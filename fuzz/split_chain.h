/* SPDX-License-Identifier: MIT */

/* A chain whose first passes only make work for the pass in focus. Checking them would take most of
 * a case's time.
 */
#pragma once

#include "ir/compat/compat.h"

struct nc_split_chain {
   const char *unchecked, *checked; /* one runs after the other */
};

/* `items` has a comma after each, and `length` is that of the unchecked ones. */
struct nc_split_chain nc_split_chain(void *mem_ctx, const char *items, size_t length);

/* Splits a "try(...)" before the first item that has the pass, or that makes metadata for it. */
struct nc_split_chain nc_split_chain_before(void *mem_ctx, const char *text, const char *pass);
