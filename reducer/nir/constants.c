/* SPDX-License-Identifier: MIT */

/* Deltas that make constants plainer, and fewer. */

#include "reducer/nir/deltas.h"

#include "ir/shader.h"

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

/* Whether `use` is the offset of an access whose align_offset follows from `offset`, its constant
 * part. With `clear`, the access gets the claims of an offset of zero.
 */
static bool
follow_offset(nir_src *use, uint64_t offset, bool clear)
{
   if (nir_src_parent_instr(use)->type != nir_instr_type_intrinsic)
      return false;
   nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(nir_src_parent_instr(use));
   if (!nir_intrinsic_has_align_offset(intrin) || nir_get_io_offset_src(intrin) != use ||
       !nir_intrinsic_align_offset(intrin) || !nir_intrinsic_align_mul(intrin) ||
       nir_intrinsic_align_offset(intrin) != offset % nir_intrinsic_align_mul(intrin))
      return false;

   if (clear)
      nir_intrinsic_set_align_offset(intrin, 0);
   if (clear && nir_intrinsic_has_range_base(intrin))
      nir_intrinsic_set_range_base(intrin, 0);
   return true;
}

/* The same for all accesses at a constant, or at a sum with it. Returns whether there are any. */
static bool
follow_constant(nir_load_const_instr *load, bool clear)
{
   const uint64_t offset = nir_const_value_as_uint(load->value[0], load->def.bit_size);
   bool any = false;
   nir_foreach_use(use, &load->def) {
      nir_instr *user = nir_src_parent_instr(use);
      any |= follow_offset(use, offset, clear);
      if (user->type != nir_instr_type_alu || nir_instr_as_alu(user)->op != nir_op_iadd)
         continue;
      nir_foreach_use(use_of_sum, nir_instr_def(user))
         any |= follow_offset(use_of_sum, offset, clear);
   }
   return any;
}

/* An offset cannot change alone where an access claims its remainder. */
void
nc_delta_aligned_offsets(struct nc_edit *edit)
{
   nc_foreach_instr(instr, edit->shader) {
      if (instr->type != nir_instr_type_load_const)
         continue;
      nir_load_const_instr *load = nir_instr_as_load_const(instr);
      if (load->def.num_components == 1 && follow_constant(load, false) && nc_picks(edit->oracle)) {
         follow_constant(load, true);
         load->value[0] = nir_const_value_for_raw_uint(0, load->def.bit_size);
      }
   }
}

static bool
is_buffer_index(nir_def *def)
{
   nir_foreach_use(use, def) {
      if (nir_src_parent_instr(use)->type != nir_instr_type_intrinsic)
         continue;
      nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(nir_src_parent_instr(use));
      const char *name = nir_intrinsic_infos[intrin->intrinsic].name;
      if ((strstr(name, "ubo") || strstr(name, "ssbo")) && use + 1 == nir_get_io_offset_src(intrin))
         return true;
   }
   return false;
}

/* To save a constant is not worth a load from buffer 32. */
static bool
may_replace(nir_def *def, nir_def *survivor)
{
   return !is_buffer_index(def) || nir_scalar_as_uint(nir_get_scalar(survivor, 0)) <=
                                      nir_scalar_as_uint(nir_get_scalar(def, 0));
}

static void
merge_in_impl(struct nc_edit *edit, nir_function_impl *impl, void *mem_ctx)
{
   struct util_dynarray constants = nc_array(mem_ctx);
   nc_foreach_block(block, impl) {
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
      if (survivor && may_replace(def, survivor) && nc_picks(edit->oracle)) {
         nir_instr_move(nir_before_impl(impl), nir_def_instr(survivor));
         nir_def_replace(def, survivor);
      } else if (!survivor || edit->mode == NC_INTO_PREVIOUS) {
         _mesa_hash_table_u64_insert(survivors, shape, def);
      }
   }
}

/* Another constant of the same shape takes a constant's place, mostly whatever its value. */
void
nc_delta_merge_constants(struct nc_edit *edit)
{
   void *mem_ctx = ralloc_context(NULL);
   nir_foreach_function_impl(impl, edit->shader)
      merge_in_impl(edit, impl, mem_ctx);
   ralloc_free(mem_ctx);
}
