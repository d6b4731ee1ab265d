/* SPDX-License-Identifier: MIT */

/* Value numbering of a decoded program. It serves the steps on both sides of a snapshot. */
#pragma once

#include "interp/coverage.h"

#define NC_CONSTANT_VALUE UINT32_MAX

/* How often each number occurs. Mesa's tables would cost as much as all the rest of this file. */
struct nc_multiset {
   struct nc_multiset_entry {
      uint64_t number;
      uint32_t count;
   } * entries;
   uint32_t mask;
};

struct nc_numbered_value {
   uint64_t number;
   uint32_t op; /* that made it; 0 for a phi or a parameter, or NC_CONSTANT_VALUE */
   bool loaded; /* it is computed from something that was loaded */
};

struct nc_numbered_op {
   uint64_t number; /* 0 for an operation that is not matched at all */
   uint64_t local;  /* what it does and where it stands, without its operands */
   bool pure, matched, loaded;
};

struct nc_numbering {
   const struct nc_program *program;
   uint8_t *ways;     /* that each decision may go, for all that is known so far */
   uint8_t *coverage; /* if all of those are taken; the rest is dead code */
   bool has_known_bits;
   struct nc_numbered_value *values; /* by register */
   struct nc_numbered_op *items;     /* by operation */
   struct nc_multiset numbers;
};

static inline uint64_t
nc_mix(uint64_t hash, uint64_t value)
{
   hash = (hash ^ value) * 0x9e3779b97f4a7c15ull + 1;
   return hash ^ (hash >> 29);
}

static inline struct nc_multiset
nc_multiset_create(void *mem_ctx, unsigned most)
{
   const uint32_t size = util_next_power_of_two(most + most / 2 + 1);
   return (struct nc_multiset){rzalloc_array(mem_ctx, struct nc_multiset_entry, size), size - 1};
}

/* The entry for `number`, or else the free one where it belongs. */
static inline struct nc_multiset_entry *
nc_multiset_find(const struct nc_multiset *set, uint64_t number)
{
   uint32_t at = number & set->mask;
   while (set->entries[at].number && set->entries[at].number != number)
      at = (at + 1) & set->mask;
   return &set->entries[at];
}

static inline void
nc_multiset_insert(struct nc_multiset *set, uint64_t number)
{
   struct nc_multiset_entry *entry = nc_multiset_find(set, number);
   entry->number = number;
   entry->count++;
}

struct nc_numbering *nc_number_values(void *mem_ctx, const struct nc_program *program);

/* Drops from `ops` (uint32_t) those that known bits show to be dead. */
void nc_drop_dead_ops(struct nc_numbering *numbering, struct util_dynarray *ops);
