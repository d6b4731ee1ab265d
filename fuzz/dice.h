/* SPDX-License-Identifier: MIT */

/* Every random choice is read from a string of bytes, so that a coverage-guided engine can steer.
 * Past the end come zeros, and zero is always the plainest choice: any string makes a valid case.
 */
#pragma once

#include "ir/compat.h"

struct nc_dice {
   const uint8_t *next;
   size_t left;
   int step; /* 1, or -1 to read from the end */
};

static inline uint8_t
nc_roll_byte(struct nc_dice *dice)
{
   if (!dice->left)
      return 0;
   const uint8_t byte = *dice->next;
   if (--dice->left)
      dice->next += dice->step;
   return byte;
}

static inline uint64_t
nc_roll_bytes(struct nc_dice *dice, unsigned count)
{
   uint64_t value = 0;
   for (unsigned i = 0; i < count; i++)
      value |= (uint64_t)nc_roll_byte(dice) << (8 * i);
   return value;
}

/* From 0 to sides - 1. */
static inline unsigned
nc_roll(struct nc_dice *dice, unsigned sides)
{
   return sides > 1 ? nc_roll_bytes(dice, sides > 4096 ? 4 : sides > 64 ? 2 : 1) % sides : 0;
}

static inline bool
nc_one_in(struct nc_dice *dice, unsigned n)
{
   return nc_roll(dice, n) == n - 1;
}

#define nc_pick(dice, array) ((array)[nc_roll(dice, ARRAY_SIZE(array))])

/* SplitMix64: stretches a seed into bytes or data. */
static inline uint64_t
nc_stretch(uint64_t *state)
{
   uint64_t z = *state += 0x9e3779b97f4a7c15;
   z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
   z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
   return z ^ (z >> 31);
}
