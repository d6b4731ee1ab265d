/* SPDX-License-Identifier: MIT */

/* Pairing the lines of two texts, in time close to linear. */
#pragma once

#include "ir/compat/compat.h"

#define NC_NUM_LINE_KEYS 3
#define NC_NO_LINE UINT_MAX

/* Hashes of a line, from the most telling to the least. Two lines can be paired if their last
 * keys agree; the more keys agree, the better the pair.
 */
struct nc_line_keys {
   uint64_t key[NC_NUM_LINE_KEYS];
};

/* Returns, for each line of `a`, its partner in `b` or NC_NO_LINE. Partners are in rising order. */
unsigned *nc_align_lines(void *mem_ctx, const struct nc_line_keys *a, unsigned a_count,
                         const struct nc_line_keys *b, unsigned b_count);
