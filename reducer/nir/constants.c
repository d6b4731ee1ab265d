/* SPDX-License-Identifier: MIT */

/* Deltas that make constants plainer, and fewer. */

#include "reducer/nir/deltas.h"

static uint64_t
float_fraction(uint64_t value, unsigned bit_size)
{
   return value & BITFIELD64_MASK(bit_size == 16 ? 10 : bit_size == 32 ? 23 : 52);
}

static uint64_t
plainer(unsigned mode, uint64_t value, unsigned bit_size, bool is_float)
{
   switch (mode) {
   case NC_TO_ZERO:
      return 0;
   case NC_TO_ONE:
      return is_float ? nir_const_value_as_uint(nir_const_value_for_float(1, bit_size), bit_size)
                      : 1;
   case NC_HALVE:
      return is_float ? value : value / 2;
   default:
      return is_float && !float_fraction(value, bit_size) ? value : value & (value - 1);
   }
}

static void
simplify_lanes(struct nc_edit *edit, nir_load_const_instr *load)
{
   const unsigned bit_size = load->def.bit_size;
   const bool is_float = nc_is_used_as_float(&load->def);
   for (unsigned i = 0; i < load->def.num_components; i++) {
      const uint64_t value = nir_const_value_as_uint(load->value[i], bit_size);
      const uint64_t simple = plainer(edit->mode, value, bit_size, is_float);
      if (nc_constant_cost(simple) < nc_constant_cost(value) && nc_picks(edit->oracle))
         load->value[i] = nir_const_value_for_raw_uint(simple, bit_size);
   }
}

/* Each component is an item. */
void
nc_delta_constants(struct nc_edit *edit)
{
   nc_foreach_instr(instr, edit->shader) {
      if (instr->type == nir_instr_type_load_const)
         simplify_lanes(edit, nir_instr_as_load_const(instr));
   }
}

static void
merge_in_impl(struct nc_edit *edit, nir_function_impl *impl, void *mem_ctx)
{
   struct util_dynarray constants = nc_array(mem_ctx);
   nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_load_const)
            nc_append(&constants, nir_def *, nir_instr_def(instr));
      }
   }

   struct hash_table_u64 *survivors = _mesa_hash_table_u64_create(mem_ctx); /* by shape */
   const unsigned count = util_dynarray_num_elements(&constants, nir_def *);
   for (unsigned i = 0; i < count; i++) {
      const unsigned place = edit->mode == NC_INTO_LAST ? count - 1 - i : i;
      nir_def *def = *util_dynarray_element(&constants, nir_def *, place);
      const uint64_t shape = def->bit_size << 8 | def->num_components;
      nir_def *survivor = _mesa_hash_table_u64_search(survivors, shape);
      if (survivor && nc_picks(edit->oracle)) {
         nir_instr_move(nir_before_impl(impl), nir_def_instr(survivor));
         nir_def_replace(def, survivor);
      } else if (!survivor || edit->mode == NC_INTO_PREVIOUS) {
         _mesa_hash_table_u64_insert(survivors, shape, def);
      }
   }
}

/* Another constant of the same shape takes a constant's place, whatever its value. */
void
nc_delta_merge_constants(struct nc_edit *edit)
{
   void *mem_ctx = ralloc_context(NULL);
   nir_foreach_function_impl(impl, edit->shader)
      merge_in_impl(edit, impl, mem_ctx);
   ralloc_free(mem_ctx);
}
