/* SPDX-License-Identifier: MIT */

/* The table of SPIR-V deltas. A new one is a test, a change and a row here. */

#include "reducer/spirv/deltas.h"

#include "reducer/spirv/repair.h"
#include "reducer/spirv/variant.h"

#include "util/hash_table.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

static const struct delta {
   const char *name;
   nc_op_test *applies;
   nc_op_change *change;
   unsigned mode;
   bool keeps_operands; /* of what it removes, even if nothing else uses them */
} deltas[] = {
   {"entry-points", nc_is_other_entry_point, nc_remove_op, 0, false},
   {"debug-info", nc_is_debug_info, nc_remove_op, 0, false},
   {"unused-globals", nc_is_unused_global, nc_remove_op, 0, false},
   {"stored-values", nc_loads_stored_value, nc_use_stored_value, 0, false},
   {"vain-stores", nc_stores_in_vain, nc_remove_op, 0, false},
   {"first-ways", nc_is_fork, nc_take_one_way, 0, false},
   {"second-ways", nc_is_fork, nc_take_one_way, 1, false},
   {"join-blocks", nc_is_only_way_in, nc_join_blocks, 0, false},
   {"inline", nc_is_only_call, nc_inline_call, 0, false},
   {"sinks", nc_is_sink, nc_remove_op, 0, false},
   {"values-to-zero", nc_is_computed, nc_use_constant, 0, false},
#define NUM_COARSE 11

   {"one-round-while", nc_is_back_edge, nc_leave_after_one_round, 0, false},
   {"one-round-until", nc_is_back_edge, nc_leave_after_one_round, 1, false},
   {"returns", nc_could_return, nc_return_here, 0, false},
   {"merges", nc_is_merge, nc_remove_op, 0, false},
   {"bypass-first", nc_has_fitting_operand, nc_use_operand, 0, false},
   {"bypass-second", nc_has_fitting_operand, nc_use_operand, 1, false},
   {"reuse", nc_has_earlier_value, nc_use_earlier_value, 0, false},
   {"values-to-one", nc_is_computed, nc_use_constant, 1, false},
   {"values-alone", nc_is_computed, nc_use_constant, 0, true},
   {"sinks-alone", nc_is_sink, nc_remove_op, 0, true},
   {"parameters", nc_is_unused_parameter, nc_drop_parameter, 0, false},
   {"constants", nc_has_plainer_constant, nc_use_plainer_constant, 0, false},
   {"decorations", nc_is_decoration, nc_remove_op, 0, false},
   {"capabilities", nc_is_capability, nc_remove_op, 0, false},
};

static struct nc_spirv_variant *
measure(struct nc_spirv_variant *program)
{
   const struct nc_spirv *spirv = &program->spirv;
   struct nc_variant *variant = &program->variant;
   unsigned in_functions = 0;
   nc_foreach_spirv_instr(instr, spirv->words, spirv->num_words) {
      variant->size++;
      in_functions += in_functions || nc_spirv_opcode(instr) == SpvOpFunction;
   }

   variant->cost[0] = variant->size;
   variant->cost[1] = in_functions;
   variant->cost[2] = spirv->num_words;
   variant->hash = XXH64(spirv->words + NC_SPIRV_HEADER_WORDS,
                         (spirv->num_words - NC_SPIRV_HEADER_WORDS) * sizeof(uint32_t), 0);
   return program;
}

struct nc_spirv_variant *
nc_spirv_variant_create(const uint32_t *words, size_t num_words, const char *entry)
{
   struct nc_spirv_variant *program = rzalloc(NULL, struct nc_spirv_variant);
   program->spirv.words = ralloc_memdup(program, words, num_words * sizeof(*words));
   program->spirv.num_words = num_words;
   program->entry = entry;
   return measure(program);
}

static const char *
delta_name(unsigned delta)
{
   return deltas[delta].name;
}

static unsigned
count(struct nc_variant *variant, unsigned delta)
{
   struct nc_spirv_variant *program = nc_as_spirv_variant(variant);
   if (!program->listing)
      program->listing = nc_listing_parse(program, &program->spirv);

   const struct nc_rewrite rewrite = {program->listing, program->entry, deltas[delta].mode, NULL};
   unsigned items = 0;
   nc_foreach_op(op, program->listing)
      items += deltas[delta].applies(&rewrite, op);
   return items;
}

static struct nc_variant *
apply(struct nc_variant *variant, unsigned index, struct nc_oracle *oracle)
{
   const struct delta *delta = &deltas[index];
   const struct nc_spirv_variant *from = nc_as_spirv_variant(variant);
   struct nc_listing *listing = nc_listing_parse(NULL, &from->spirv);
   struct nc_rewrite rewrite = {listing, from->entry, delta->mode,
                                _mesa_hash_table_u64_create(listing)};

   struct util_dynarray picked;
   util_dynarray_init(&picked, listing);
   nc_foreach_op(op, listing) {
      if (delta->applies(&rewrite, op) && nc_picks(oracle))
         nc_append(&picked, struct nc_spirv_op *, op);
   }
   util_dynarray_foreach_reverse(&picked, struct nc_spirv_op *, op)
      delta->change(&rewrite, *op);
   nc_listing_repair(listing, !delta->keeps_operands);

   struct nc_spirv_variant *program = rzalloc(NULL, struct nc_spirv_variant);
   program->spirv = nc_listing_encode(program, listing);
   program->entry = from->entry;
   ralloc_free(listing);
   return &measure(program)->variant;
}

const struct nc_domain nc_spirv_domain = {
   .name = "SPIR-V",
   .unit = "instructions",
   .num_deltas = ARRAY_SIZE(deltas),
   .num_coarse = NUM_COARSE,
   .delta_name = delta_name,
   .count = count,
   .apply = apply,
};
