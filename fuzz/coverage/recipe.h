/* SPDX-License-Identifier: MIT */

/* A run's bytes, in short: those generated from a seed, after each of a few edits in turn. */
#pragma once

#include <stdint.h>

#define NC_INPUT_BYTES 4096
#define NC_MAX_EDITS 7

struct nc_recipe {
   uint64_t seed;
   uint32_t num_edits, edits[NC_MAX_EDITS];
};

/* How many bytes a case has read from the front, and from the back. */
struct nc_bytes_read {
   uint32_t shader, pipeline;
};

void nc_recipe_expand(const struct nc_recipe *recipe, uint8_t bytes[NC_INPUT_BYTES]);

/* With one more edit, among the bytes that were read. If there is no room, it replaces the last. */
struct nc_recipe nc_recipe_vary(struct nc_recipe recipe, struct nc_bytes_read read,
                                uint64_t random);
