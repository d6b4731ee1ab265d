/* SPDX-License-Identifier: MIT */

/* Numbers objects from 1 in the order in which they are met. With Mesa's hash table, that took a
 * third of the time for hashing a shader.
 */
#pragma once

#include "ir/compat/compat.h"

struct nc_place {
   const void *object;
   uint64_t number;
};

struct nc_places {
   struct nc_place *slots; /* at most half are in use */
   size_t mask, count;
};

/* Forgets all objects, and makes room for about `expected`. */
void nc_places_reset(struct nc_places *places, size_t expected);

void nc_places_grow(struct nc_places *places);

/* If the object has not been met, its number is 0. */
static inline struct nc_place *
nc_place_of(const struct nc_places *places, const void *object)
{
   size_t i = (uintptr_t)object * 0x9e3779b97f4a7c15ull >> 32 & places->mask;
   while (places->slots[i].object && places->slots[i].object != object)
      i = (i + 1) & places->mask;
   return &places->slots[i];
}

static inline void
nc_give_place(struct nc_places *places, const void *object)
{
   if (unlikely(2 * places->count >= places->mask))
      nc_places_grow(places);
   *nc_place_of(places, object) = (struct nc_place){object, ++places->count};
}
