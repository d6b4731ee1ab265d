/* SPDX-License-Identifier: MIT */

#include "fuzz/coverage/recipe.h"

#include "fuzz/byte_stream.h"

#define PIPELINE_BYTES 256
#define SHADER_BYTES (NC_INPUT_BYTES - PIPELINE_BYTES)

/* An edit is one of these in its lowest bits, then a place, and then random bits. */
enum {
   NEW_PIPELINE,
   PIPELINE_CHOICE,
   NEW_ENDING,
   NEW_STRETCH,
   SHADER_CHOICE,
   NEARBY_CHOICES,
   SCATTERED_CHOICES,
   NEXT_CHOICE,
   NUM_EDIT_KINDS,
};

static void
fill(uint8_t *bytes, size_t size, uint64_t *state)
{
   for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
      const uint64_t word = nc_splitmix64(state);
      memcpy(bytes + at, &word, MIN2(sizeof(word), size - at));
   }
}

static void
apply(uint8_t bytes[NC_INPUT_BYTES], uint32_t edit, uint64_t *state)
{
   const unsigned place = edit / NUM_EDIT_KINDS % NC_INPUT_BYTES;
   switch (edit % NUM_EDIT_KINDS) {
   case NEW_PIPELINE:
      fill(bytes + SHADER_BYTES, PIPELINE_BYTES, state);
      break;
   case PIPELINE_CHOICE:
      fill(bytes + NC_INPUT_BYTES - 1 - place, 1, state);
      break;
   case NEW_ENDING:
      fill(bytes + place, SHADER_BYTES - place, state);
      break;
   case NEW_STRETCH:
      fill(bytes + place, 16, state);
      break;
   case SHADER_CHOICE:
      fill(bytes + place, 1, state);
      break;
   case NEARBY_CHOICES:
      for (unsigned i = 0; i < 3; i++)
         fill(bytes + place + nc_splitmix64(state) % 16, 1, state);
      break;
   case SCATTERED_CHOICES:
      for (unsigned i = 0; i < 3; i++)
         fill(bytes + nc_splitmix64(state) % (place + 1), 1, state);
      break;
   default:
      bytes[place] += nc_splitmix64(state) % 2 ? 1 : -1;
      break;
   }
}

void
nc_recipe_expand(const struct nc_recipe *recipe, uint8_t bytes[NC_INPUT_BYTES])
{
   uint64_t state = recipe->seed;
   fill(bytes, NC_INPUT_BYTES, &state);
   for (unsigned i = 0; i < recipe->num_edits; i++) {
      state ^= recipe->edits[i];
      apply(bytes, recipe->edits[i], &state);
   }
}

struct nc_recipe
nc_recipe_vary(struct nc_recipe recipe, struct nc_bytes_read read, uint64_t random)
{
   const unsigned kind = nc_splitmix64(&random) % NUM_EDIT_KINDS;
   const unsigned limit = kind == PIPELINE_CHOICE ? read.pipeline : read.shader;
   const unsigned place = nc_splitmix64(&random) % CLAMP(limit, 1, SHADER_BYTES);
   recipe.num_edits = MIN2(recipe.num_edits + 1, NC_MAX_EDITS);
   recipe.edits[recipe.num_edits - 1] =
      (nc_splitmix64(&random) * NC_INPUT_BYTES + place) * NUM_EDIT_KINDS + kind;
   return recipe;
}
