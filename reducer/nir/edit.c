/* SPDX-License-Identifier: MIT */

#include "reducer/nir/edit.h"

#include "ir/shortcuts.h"

#include "util/set.h"

void
nc_edit_instrs(struct nc_edit *edit, nc_instr_test *applies, nc_instr_change *change)
{
   struct util_dynarray picked = nc_array(NULL);
   nir_foreach_function_impl(impl, edit->shader) {
      nc_require_dominance(impl);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (applies(edit, instr) && nc_picks(edit->oracle))
               nc_append(&picked, nir_instr *, instr);
         }
      }
   }

   util_dynarray_foreach_reverse(&picked, nir_instr *, instr)
      change(edit, *instr);
   util_dynarray_fini(&picked);
}

static nir_function_impl *
impl_of(nir_def *def)
{
   return nir_cf_node_get_function(&nir_def_instr(def)->block->cf_node);
}

nir_def *
nc_edit_constant(struct nc_edit *edit, nir_def *like, uint64_t value)
{
   nir_function_impl *impl = impl_of(like);
   const uint64_t key = value << 16 | like->bit_size << 8 | like->num_components;
   nir_def *known = _mesa_hash_table_u64_search(edit->constants, key);
   if (known && impl_of(known) == impl)
      return known;

   nir_const_value values[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < like->num_components; i++)
      values[i] = nir_const_value_for_raw_uint(value, like->bit_size);
   nir_builder b = nir_builder_at(nir_before_impl(impl));
   nir_def *constant = nir_build_imm(&b, like->num_components, like->bit_size, values);
   _mesa_hash_table_u64_insert(edit->constants, key, constant);
   return constant;
}

void
nc_edit_remove(struct nc_edit *edit, nir_instr *instr, uint64_t value)
{
   nir_def *def = nir_instr_def(instr);
   if (def && !nir_def_is_unused(def))
      nir_def_rewrite_uses(def, nc_edit_constant(edit, def, value));
   nir_instr_remove(instr);
}

bool
nc_is_pure(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return nir_instr_def(instr);
   const nir_intrinsic_op op = nir_instr_as_intrinsic(instr)->intrinsic;
   return nir_intrinsic_infos[op].has_dest &&
          (nir_intrinsic_infos[op].flags & NIR_INTRINSIC_CAN_ELIMINATE);
}

bool
nc_is_plain_value(nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic &&
       nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_decl_reg)
      return false;
   return instr->type != nir_instr_type_deref && nir_instr_def(instr);
}

bool
nc_is_used_as_float(nir_def *def)
{
   nir_foreach_use(use, def) {
      if (def->bit_size < 16 || nir_src_parent_instr(use)->type != nir_instr_type_alu)
         continue;
      const nir_alu_instr *alu = nir_instr_as_alu(nir_src_parent_instr(use));
      const unsigned src = container_of(use, nir_alu_src, src) - alu->src;
      if (nir_alu_type_get_base_type(nir_op_infos[alu->op].input_types[src]) == nir_type_float)
         return true;
   }
   return false;
}

void
nc_edit_begin(struct nc_edit *edit)
{
   edit->mem_ctx = ralloc_context(edit->test_case);
   edit->constants = _mesa_hash_table_u64_create(edit->mem_ctx);
   edit->unused = _mesa_pointer_set_create(edit->mem_ctx);
   edit->undefs = _mesa_pointer_set_create(edit->mem_ctx);
   nc_foreach_instr(instr, edit->shader) {
      nir_def *def = nir_instr_def(instr);
      if (def && nir_def_is_unused(def))
         _mesa_set_add(edit->unused, instr);
      if (instr->type == nir_instr_type_undef)
         _mesa_set_add(edit->undefs, instr);
   }
}

/* Mesa's helpers put an undef where a value goes missing, which would be undefined behaviour. */
static void
define_new_undefs(struct nc_edit *edit, nir_function_impl *impl)
{
   nc_foreach_block(block, impl) {
      nir_foreach_instr_safe(instr, block) {
         if (instr->type == nir_instr_type_undef && !_mesa_set_search(edit->undefs, instr))
            nc_edit_remove(edit, instr, 0);
      }
   }
}

static void
mark(nir_instr *instr, struct util_dynarray *pending)
{
   if (!instr->pass_flags)
      nc_append(pending, nir_instr *, instr);
   instr->pass_flags = true;
}

bool
nc_mark_src(nir_src *src, void *pending)
{
   mark(nir_def_instr(src->ssa), pending);
   return true;
}

static void
sweep_impl(struct nc_edit *edit, nir_function_impl *impl)
{
   struct util_dynarray pending = nc_array(edit->mem_ctx);
   nc_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         if (!nc_is_pure(instr) || _mesa_set_search(edit->unused, instr))
            mark(instr, &pending);
      }
      nir_if *branch = nir_block_get_following_if(block);
      if (branch)
         nc_mark_src(&branch->condition, &pending);
   }
   while (pending.size)
      nir_foreach_src(util_dynarray_pop(&pending, nir_instr *), nc_mark_src, &pending);

   nc_foreach_block(block, impl) {
      nir_foreach_instr_safe(instr, block) {
         if (!instr->pass_flags)
            nir_instr_remove(instr);
      }
   }
}

void
nc_edit_end(struct nc_edit *edit, bool sweep)
{
   nir_foreach_function_impl(impl, edit->shader)
      define_new_undefs(edit, impl);
   nc_foreach_instr(instr, edit->shader)
      instr->pass_flags = 0;
   nir_foreach_function_impl(impl, edit->shader) {
      if (sweep)
         sweep_impl(edit, impl);
      impl->valid_metadata = nir_metadata_none;
   }
   ralloc_free(edit->mem_ctx);
}
