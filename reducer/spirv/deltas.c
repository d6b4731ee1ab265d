/* SPDX-License-Identifier: MIT */

/* Applying the deltas of deltas.inc to a module. */

#include "reducer/spirv/deltas.h"

#include "reducer/spirv/variant.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

static const struct delta {
   const char *name;
   nc_op_test *applies;
   nc_op_change *change;
   unsigned mode;
   bool keeps_operands; /* of what it removes, even if nothing else uses them */
} deltas[] = {
#define DELTA(...) {__VA_ARGS__},
#include "reducer/spirv/deltas.inc"
};

struct nc_spirv_variant *
nc_spirv_variant_create(const uint32_t *words, size_t num_words, const char *entry)
{
   struct nc_spirv_variant *program = rzalloc(NULL, struct nc_spirv_variant);
   program->spirv.words = ralloc_memdup(program, words, num_words * sizeof(*words));
   program->spirv.num_words = num_words;
   program->entry = entry;

   struct nc_variant *variant = &program->variant;
   unsigned in_functions = 0;
   nc_foreach_spirv_instr(instr, words, num_words) {
      variant->size++;
      in_functions += in_functions || nc_spirv_opcode(instr) == SpvOpFunction;
   }

   variant->cost[0] = variant->size;
   variant->cost[1] = in_functions;
   variant->cost[2] = num_words;
   variant->hash = XXH64(words + NC_SPIRV_HEADER_WORDS,
                         (num_words - NC_SPIRV_HEADER_WORDS) * sizeof(uint32_t), 0);
   return program;
}

static const char *
delta_name(unsigned delta)
{
   return deltas[delta].name;
}

static struct nc_variant *
apply(struct nc_variant *variant, unsigned index, struct nc_oracle *oracle)
{
   const struct delta *delta = &deltas[index];
   const struct nc_spirv_variant *from = nc_as_spirv_variant(variant);
   struct nc_listing *listing = nc_listing_parse(NULL, &from->spirv);
   struct nc_rewrite rewrite = {listing, from->entry, delta->mode,
                                _mesa_hash_table_u64_create(listing)};

   struct util_dynarray picked = nc_array(listing);
   nc_foreach_op(op, listing) {
      if (delta->applies(&rewrite, op) && nc_picks(oracle))
         nc_append(&picked, struct nc_spirv_op *, op);
   }
   util_dynarray_foreach_reverse(&picked, struct nc_spirv_op *, op)
      delta->change(&rewrite, *op);
   nc_listing_repair(listing, !delta->keeps_operands);

   const struct nc_spirv spirv = nc_listing_encode(listing, listing);
   struct nc_spirv_variant *program =
      nc_spirv_variant_create(spirv.words, spirv.num_words, from->entry);
   ralloc_free(listing);
   return &program->variant;
}

const struct nc_domain nc_spirv_domain = {
   .name = "SPIR-V",
   .unit = "instructions",
   .num_deltas = ARRAY_SIZE(deltas),
   .last_coarse = "values-to-zero",
   .delta_name = delta_name,
   .apply = apply,
};
