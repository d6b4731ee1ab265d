/* SPDX-License-Identifier: MIT */

/* Passes that leave valid IR which runs wrongly, and some that change results only as NIR allows.
 */

#include "passes/table/table.h"

/* Each callback changes what it matches. Only the first match in the shader is taken. */
struct edit {
   bool (*alu)(nir_builder *b, nir_alu_instr *alu);
   bool (*intrinsic)(nir_builder *b, nir_intrinsic_instr *intr);
   bool done;
};

static bool
try_edit(nir_builder *b, nir_instr *instr, void *data)
{
   struct edit *edit = data;
   if (edit->done)
      return false;

   b->cursor = nir_before_instr(instr);
   if (instr->type == nir_instr_type_alu && edit->alu)
      edit->done = edit->alu(b, nir_instr_as_alu(instr));
   else if (instr->type == nir_instr_type_intrinsic && edit->intrinsic)
      edit->done = edit->intrinsic(b, nir_instr_as_intrinsic(instr));
   return edit->done;
}

#define PASS(kind, callback)                                                                       \
   static bool run_##callback(nir_shader *shader)                                                  \
   {                                                                                               \
      return nir_shader_instructions_pass(shader, try_edit, nir_metadata_control_flow,             \
                                          &(struct edit){.kind = (callback)});                     \
   }                                                                                               \
   __attribute__((constructor)) static void register_##callback(void)                              \
   {                                                                                               \
      static const struct nc_pass row = {                                                          \
         .name = "exec_" #callback, .plain = run_##callback, .phase = NC_PHASE_NONE};              \
      nc_pass_register(&row);                                                                      \
   }

static bool
replace_op(nir_alu_instr *alu, nir_op from, nir_op to)
{
   if (alu->op != from)
      return false;
   alu->op = to;
   return true;
}

static bool
wrong_integer(UNUSED nir_builder *b, nir_alu_instr *alu)
{
   return replace_op(alu, nir_op_ixor, nir_op_ior);
}
PASS(alu, wrong_integer)

static bool
wrong_sign(UNUSED nir_builder *b, nir_alu_instr *alu)
{
   return replace_op(alu, nir_op_fadd, nir_op_fsub);
}
PASS(alu, wrong_sign)

/* Wrong only for negative numbers. */
static bool
wrong_shift(UNUSED nir_builder *b, nir_alu_instr *alu)
{
   return replace_op(alu, nir_op_ishr, nir_op_ushr);
}
PASS(alu, wrong_shift)

static bool
wrong_constant(nir_builder *b, nir_alu_instr *alu)
{
   if (alu->op != nir_op_fdiv)
      return false;
   nir_def *quotient = nir_fdiv(b, nir_ssa_for_alu_src(b, alu, 0), nir_ssa_for_alu_src(b, alu, 1));
   nir_def_replace(&alu->def, nir_fmul_imm(b, quotient, 1.001));
   return true;
}
PASS(alu, wrong_constant)

static bool
false_flag(UNUSED nir_builder *b, nir_alu_instr *alu)
{
   alu->no_unsigned_wrap = alu->op == nir_op_imul && nir_src_is_const(alu->src[1].src);
   return alu->no_unsigned_wrap;
}
PASS(alu, false_flag)

static bool
endless_loop(nir_builder *b, nir_alu_instr *alu)
{
   if (alu->op != nir_op_iadd || alu->instr.block->cf_node.parent->type != nir_cf_node_loop)
      return false;
   nir_def_replace(&alu->def, nir_imm_zero(b, alu->def.num_components, alu->def.bit_size));
   return true;
}
PASS(alu, endless_loop)

/* This one is allowed. */
static bool
use_reciprocal(nir_builder *b, nir_alu_instr *alu)
{
   if (alu->op != nir_op_fdiv)
      return false;
   nc_copy_float_controls(b, alu);
   nir_def *reciprocal = nir_frcp(b, nir_ssa_for_alu_src(b, alu, 1));
   nir_def_replace(&alu->def, nir_fmul(b, nir_ssa_for_alu_src(b, alu, 0), reciprocal));
   return true;
}
PASS(alu, use_reciprocal)

static bool
remove_if(nir_intrinsic_instr *intr, nir_intrinsic_op op)
{
   if (intr->intrinsic != op)
      return false;
   nir_instr_remove(&intr->instr);
   return true;
}

static bool
drop_store(UNUSED nir_builder *b, nir_intrinsic_instr *intr)
{
   return remove_if(intr, nir_intrinsic_store_global);
}
PASS(intrinsic, drop_store)

static bool
drop_private_store(UNUSED nir_builder *b, nir_intrinsic_instr *intr)
{
   return remove_if(intr, nir_intrinsic_store_scratch);
}
PASS(intrinsic, drop_private_store)

static bool
drop_barrier(UNUSED nir_builder *b, nir_intrinsic_instr *intr)
{
   return remove_if(intr, nir_intrinsic_barrier);
}
PASS(intrinsic, drop_barrier)

static bool
overclaim_scratch(UNUSED nir_builder *b, nir_intrinsic_instr *intr)
{
   if (intr->intrinsic != nir_intrinsic_load_scratch || nir_src_is_const(intr->src[0]))
      return false;
   nir_intrinsic_set_align(intr, 16, 0);
   return true;
}
PASS(intrinsic, overclaim_scratch)

static bool
store_past_end(nir_builder *b, nir_intrinsic_instr *intr)
{
   if (intr->intrinsic != nir_intrinsic_store_global)
      return false;
   nir_src_rewrite(&intr->src[1], nir_iadd_imm(b, intr->src[1].ssa, 4));
   return true;
}
PASS(intrinsic, store_past_end)

/* Allowed: the extra lane is not used. */
static bool
widen_load(nir_builder *b, nir_intrinsic_instr *intr)
{
   if (intr->intrinsic != nir_intrinsic_load_global || intr->def.num_components != 1)
      return false;
   nir_intrinsic_instr *wide = nir_instr_as_intrinsic(nir_instr_clone(b->shader, &intr->instr));
   wide->num_components = wide->def.num_components = 2;
   b->cursor = nir_before_instr(&intr->instr);
   nir_builder_instr_insert(b, &wide->instr);
   nir_def_replace(&intr->def, nir_channel(b, &wide->def, 0));
   return true;
}
PASS(intrinsic, widen_load)
