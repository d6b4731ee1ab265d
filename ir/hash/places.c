/* SPDX-License-Identifier: MIT */

#include "ir/hash/places.h"

#define FEWEST_SLOTS 256

void
nc_places_reset(struct nc_places *places, size_t expected)
{
   const size_t size = util_next_power_of_two64(MAX2(3 * expected, FEWEST_SLOTS));
   if (size != places->mask + 1) {
      free(places->slots);
      places->slots = malloc(size * sizeof(*places->slots));
   }
   memset(places->slots, 0, size * sizeof(*places->slots));
   places->mask = size - 1;
   places->count = 0;
}

void
nc_places_grow(struct nc_places *places)
{
   struct nc_places larger = {0};
   nc_places_reset(&larger, 2 * places->count);
   for (size_t i = 0; i <= places->mask; i++) {
      if (places->slots[i].object)
         *nc_place_of(&larger, places->slots[i].object) = places->slots[i];
   }
   larger.count = places->count;
   free(places->slots);
   *places = larger;
}
