/* SPDX-License-Identifier: MIT */

/* Every random choice is read from a string of bytes, so that a coverage-guided engine can steer.
 * Past the end come zeros, and zero is always the plainest choice: any string makes a valid case.
 */
#pragma once

#include "ir/compat/compat.h"

struct nc_byte_stream {
   const uint8_t *next;
   size_t left;
   int step; /* 1, or -1 to read from the end */
};

static inline uint8_t
nc_choose_byte(struct nc_byte_stream *stream)
{
   if (!stream->left)
      return 0;
   const uint8_t byte = *stream->next;
   if (--stream->left)
      stream->next += stream->step;
   return byte;
}

static inline uint64_t
nc_choose_bytes(struct nc_byte_stream *stream, unsigned count)
{
   uint64_t value = 0;
   for (unsigned i = 0; i < count; i++)
      value |= (uint64_t)nc_choose_byte(stream) << (8 * i);
   return value;
}

/* Skips bytes until a multiple of `size` is left. */
static inline void
nc_skip_to_multiple(struct nc_byte_stream *stream, unsigned size)
{
   while (stream->left % size)
      nc_choose_byte(stream);
}

/* From 0 to n - 1. */
static inline unsigned
nc_choose(struct nc_byte_stream *stream, unsigned n)
{
   return n > 1 ? nc_choose_bytes(stream, n > 4096 ? 4 : n > 64 ? 2 : 1) % n : 0;
}

static inline bool
nc_one_in(struct nc_byte_stream *stream, unsigned n)
{
   return nc_choose(stream, n) == n - 1;
}

#define nc_pick(stream, array) ((array)[nc_choose(stream, ARRAY_SIZE(array))])

/* SplitMix64: expands a seed into bytes or data. */
static inline uint64_t
nc_splitmix64(uint64_t *state)
{
   uint64_t z = *state += 0x9e3779b97f4a7c15;
   z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
   z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
   return z ^ (z >> 31);
}
