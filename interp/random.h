/* SPDX-License-Identifier: MIT */

/* Seeded numbers for inputs and noise, from Mesa's hash function. */
#pragma once

#include "ir/compat/compat.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

static inline uint64_t
nc_random(uint64_t *state)
{
   ++*state;
   return XXH64(state, sizeof(*state), 0);
}

static inline uint32_t
nc_random_below(uint64_t *state, uint32_t bound)
{
   return nc_random(state) % bound;
}
