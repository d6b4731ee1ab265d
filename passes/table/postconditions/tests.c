/* SPDX-License-Identifier: MIT */

#include "passes/table/postconditions/tests.h"
#include "ir/instr.h"

#define MAX_EXPRESSION_DEPTH 6

bool
nc_is_wider_than(const nir_alu_instr *alu, unsigned width)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (info->output_size)
      return false;

   for (unsigned i = 0; i < info->num_inputs; i++) {
      for (unsigned c = 1; !info->input_sizes[i] && c < alu->def.num_components; c++) {
         if (alu->src[i].swizzle[c] / width != alu->src[i].swizzle[0] / width)
            return true;
      }
   }
   return alu->def.num_components > width;
}

bool
nc_reads_vec8(const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   for (unsigned i = 0; alu->def.num_components < 8 && i < info->num_inputs; i++) {
      if (!info->input_sizes[i] && alu->src[i].src.ssa->num_components >= 8)
         return true;
   }
   return false;
}

static bool
is_int64(nir_alu_type type, const nir_def *def)
{
   return def->bit_size == 64 && nir_alu_type_get_base_type(type) != nir_type_float;
}

bool
nc_has_int64(const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   return is_int64(info->output_type, &alu->def) ||
          is_int64(info->input_types[0], alu->src[0].src.ssa);
}

bool
nc_converts_past_32_bits(const nir_alu_instr *alu)
{
   const unsigned from = alu->src[0].src.ssa->bit_size, to = alu->def.bit_size;
   return nir_op_infos[alu->op].is_conversion && MAX2(from, to) == 64 && MIN2(from, to) < 32 &&
          MIN2(from, to) > 1;
}

bool
nc_is_64bit_vec3_or_vec4(const nir_def *def)
{
   return def->bit_size == 64 && (def->num_components == 3 || def->num_components == 4);
}

unsigned
nc_int64_options(const struct nc_postcondition_query *q, unsigned argument)
{
   const unsigned own = q->options->lower_int64_options;
   return argument ? argument : own ? own : ~0u;
}

bool
nc_asks_for_alu_lowering(const nir_shader_compiler_options *options)
{
   return options->lower_bitfield_reverse || options->lower_bit_count || options->lower_mul_high ||
          options->lower_fminmax_signed_zero;
}

unsigned
nc_operand_size(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_phi)
      return nir_instr_as_phi(instr)->def.bit_size;
   if (instr->type == nir_instr_type_intrinsic) {
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      return nir_intrinsic_has_reduction_op(intr) || intr->intrinsic == nir_intrinsic_shuffle
                ? intr->def.bit_size
                : 0;
   }
   if (instr->type != nir_instr_type_alu)
      return 0;

   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   const nir_op_info *info = &nir_op_infos[alu->op];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!nir_alu_type_get_type_size(info->input_types[i]))
         return info->is_conversion || nir_op_is_vec_or_mov(alu->op)
                   ? 0
                   : alu->src[i].src.ssa->bit_size;
   }
   return 0;
}

static bool
has_inexact_part(nir_def *def, unsigned depth)
{
   if (nir_def_instr(def)->type != nir_instr_type_alu || !depth)
      return false;

   const nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(def));
   if (~nc_float_controls(alu) & ~nc_unused_float_controls(alu->op) & nir_fp_exact)
      return true;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (has_inexact_part(alu->src[i].src.ssa, depth - 1))
         return true;
   }
   return false;
}

bool
nc_stores_inexact_invariant(nir_intrinsic_instr *store)
{
   const nir_variable *var = nir_intrinsic_get_var(store, 0);
   return var && var->data.invariant && has_inexact_part(store->src[1].ssa, MAX_EXPRESSION_DEPTH);
}

static bool
is_inside(const nir_cf_node *node, const nir_cf_node *outer)
{
   while (node && node != outer)
      node = node->parent;
   return node;
}

bool
nc_escapes_loop(nir_instr *instr, bool only_phis)
{
   nir_def *def = nir_instr_def(instr);
   nir_cf_node *loop = &instr->block->cf_node;
   while (loop && loop->type != nir_cf_node_loop)
      loop = loop->parent;
   if (!def || !loop)
      return false;

   /* Nothing else is sure to differ between trips. */
   if (only_phis && (instr->type != nir_instr_type_phi ||
                     instr->block != nir_loop_first_block(nir_cf_node_as_loop(loop))))
      return false;

   nir_foreach_use_including_if(use, def) {
      const nir_instr *user = nir_src_is_if(use) ? NULL : nir_src_parent_instr(use);
      const nir_cf_node *where = user ? &user->block->cf_node : &nir_src_parent_if(use)->cf_node;
      if (!is_inside(where, loop) &&
          !(user && user->type == nir_instr_type_phi && where == nir_cf_node_next(loop)))
         return true;
   }
   return false;
}

/* The components of the register that the instruction writes. */
static unsigned
written_mask(nir_instr *instr, const nir_def *reg)
{
   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   return intr && nir_is_store_reg(intr) && intr->src[1].ssa == reg ? nir_intrinsic_write_mask(intr)
                                                                    : 0;
}

bool
nc_is_trivial_load(nir_intrinsic_instr *load)
{
   nir_foreach_use_including_if(use, &load->def) {
      const nir_instr *user = nir_src_is_if(use) ? NULL : nir_src_parent_instr(use);
      if (!user && nir_src_parent_if(use) != nir_block_get_following_if(load->instr.block))
         return false;
      for (nir_instr *instr = &load->instr; instr != user; instr = nir_instr_next(instr)) {
         if (!instr || written_mask(instr, load->src[0].ssa))
            return false;
      }
   }
   return true;
}

static bool
is_not_load_of(nir_src *src, void *reg)
{
   const nir_intrinsic_instr *load = nir_load_reg_for_def(src->ssa);
   return !load || load->src[0].ssa != reg;
}

bool
nc_is_trivial_store(nir_intrinsic_instr *store)
{
   nir_def *value = store->src[0].ssa, *reg = store->src[1].ssa;
   nir_instr *producer = nir_def_instr(value);
   if (!list_is_singular(&value->uses) || producer->block != store->instr.block ||
       producer->type == nir_instr_type_load_const || producer->type == nir_instr_type_undef ||
       nir_load_reg_for_def(value))
      return false;

   for (nir_instr *instr = nir_instr_next(producer); instr != &store->instr;
        instr = nir_instr_next(instr)) {
      if ((written_mask(instr, reg) & nir_intrinsic_write_mask(store)) ||
          !nir_foreach_src(instr, is_not_load_of, reg) ||
          (store->intrinsic == nir_intrinsic_store_reg_indirect &&
           instr == nir_def_instr(store->src[2].ssa)))
         return false;
   }
   return true;
}

bool
nc_is_in_entry_point(const nir_instr *instr)
{
   return nir_cf_node_get_function(&instr->block->cf_node)->function->is_entrypoint;
}

bool
nc_has_entry_point(const nir_shader *shader)
{
   nir_foreach_function(function, shader) {
      if (function->is_entrypoint)
         return true;
   }
   return false;
}

bool
nc_has_plain_function(const nir_shader *shader)
{
   nir_foreach_function(function, shader) {
      if (!function->is_entrypoint && !NC_IF_MESA_HAS(cmat_call, function->cmat_call, false))
         return true;
   }
   return false;
}

bool
nc_must_be_inlined(nir_shader *before, const nir_call_instr *call)
{
   const nir_function *old =
      call->callee->name ? nir_shader_get_function_for_name(before, call->callee->name) : NULL;
   if (call->callee->should_inline || !old || !old->impl)
      return call->callee->should_inline;
   nc_foreach_block(block, old->impl) {
      nir_foreach_instr(instr, block) {
         if (nc_intrinsic_of(instr) == nir_intrinsic_barrier)
            return true;
      }
   }
   return false;
}
