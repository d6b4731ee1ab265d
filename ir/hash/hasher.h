/* SPDX-License-Identifier: MIT */

/* What the files of this folder share. */
#pragma once

#include "ir/hash/places.h"
#include "ir/hash/survey.h"

/* mix() keeps a state of zero at zero, so no small first value may cancel this. */
#define SEED 0x243f6a8885a308d3ull

#define NUM_KEPT_TYPES 64

struct type_hash {
   const struct glsl_type *type;
   uint64_t hash;
};

/* What the hash needs, and a fingerprint does not. Its memory is kept from one walk to the next. */
struct numbering {
   struct nc_places places;   /* of blocks, variables and functions */
   struct util_dynarray defs; /* uint32_t: their places, by SSA index */
   /* nir_instr *: those that name a later value or block, and so are hashed again at the end. */
   struct util_dynarray early;
   struct type_hash types[NUM_KEPT_TYPES]; /* recent ones */
};
extern struct numbering nc_numbering;

struct hasher {
   uint64_t hash;
   struct nc_survey *survey; /* NULL unless objects are named by their places */
   uint32_t *def_places;
   unsigned num_defs;
   uint32_t place; /* of the instruction, or 0 if it has had its turn */
   bool is_early;
   bool with_indices;
   bool notes_order; /* for prefetching */
   bool shape_only;  /* values and objects count for nothing */
};

static inline uint64_t
mix(uint64_t hash, uint64_t value)
{
   hash = (hash ^ value) * 0x9e3779b97f4a7c15ull;
   return hash ^ (hash >> 29);
}

static inline void
add(struct hasher *h, uint64_t value)
{
   h->hash = mix(h->hash, value);
}

static ALWAYS_INLINE void
add_bytes(struct hasher *h, const void *bytes, size_t size)
{
   uint64_t word;
   for (; size >= sizeof(word); size -= sizeof(word), bytes = (const char *)bytes + sizeof(word)) {
      memcpy(&word, bytes, sizeof(word));
      add(h, word);
   }
   if (size) {
      word = 0;
      memcpy(&word, bytes, size);
      add(h, word ^ (uint64_t)size << 56);
   }
}

/* In declarations.c. */
uint64_t nc_hash_type(const struct glsl_type *type);
void nc_hash_variables(struct hasher *h, const struct exec_list *list);
void nc_hash_stage(struct hasher *h, const nir_shader *shader);

static inline uint64_t
hash_type(const struct glsl_type *type)
{
   struct type_hash *slot = &nc_numbering.types[mix(0, (uintptr_t)type) % NUM_KEPT_TYPES];
   if (slot->type != type)
      *slot = (struct type_hash){type, nc_hash_type(type)};
   return slot->hash;
}

static ALWAYS_INLINE void
add_type(struct hasher *h, const struct glsl_type *type)
{
   add(h, h->survey ? hash_type(type) : (uintptr_t)type);
}

static inline void
give_place(const struct hasher *h, const void *object)
{
   if (h->survey)
      nc_give_place(&nc_numbering.places, object);
}
