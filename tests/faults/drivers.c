/* SPDX-License-Identifier: MIT */

/* A fault inside each driver's back end. These take the place of four passes that a compute
 * shader can do without, each alone in its file in Mesa, and harm only an XOR with a marked
 * constant.
 */

#include "ir/compat/compat.h"

#define MARK_WRONG_RESULT 0x5eed0001
#define MARK_UNKNOWN_OPCODE 0x5eed0002
/* These need the XOR's first operand to be a load from a buffer. */
#define MARK_INVALID 0x5eed0013
#define MARK_MISALIGNED 0x5eed0014
#define MARK_SILENT 0x5eed0015
#define MARK_UNDEFINED 0x5eed0016
#define MARK_READ_ONLY 0x5eed0017
#define MARK_ABORT 0x5eed0018
#define MARK_ENDLESS 0x5eed0019

bool ac_nir_opt_flip_if_for_mem_loads(nir_shader *shader);
bool intel_nir_opt_peephole_imul32x16(nir_shader *shader);
bool ir3_nir_opt_branch_and_or_not(nir_shader *shader);
bool pan_nir_lower_var_special_pan(nir_shader *shader);

static bool
has_operand(nir_alu_instr *alu, uint32_t value)
{
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      const nir_scalar operand = nir_scalar_chase_alu_src(nir_get_scalar(&alu->def, 0), i);
      if (nir_scalar_is_const(operand) && nir_scalar_as_uint(operand) == value)
         return true;
   }
   return false;
}

static bool
harm_loaded_operand(nir_builder *b, nir_alu_instr *alu, nir_intrinsic_instr *load)
{
   b->cursor = nir_before_instr(&alu->instr);
   if (has_operand(alu, MARK_ABORT))
      abort();
   for (volatile bool endless = has_operand(alu, MARK_ENDLESS); endless;)
      continue;
   if (has_operand(alu, MARK_SILENT))
      nir_imm_int(b, 1);

   if (has_operand(alu, MARK_INVALID))
      alu->src[0].swizzle[0] = load->def.num_components;
   else if (has_operand(alu, MARK_MISALIGNED))
      nir_intrinsic_set_align(load, 256, 128);
   else if (has_operand(alu, MARK_UNDEFINED))
      nir_src_rewrite(&alu->src[0].src, nir_undef(b, load->def.num_components, 32));
   else if (has_operand(alu, MARK_READ_ONLY))
      nir_intrinsic_set_access(load, nir_intrinsic_access(load) | ACCESS_NON_WRITEABLE);
   else
      return false;
   return true;
}

static bool
harm_marked_xor(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_ixor)
      return false;

   nir_intrinsic_instr *load = nir_src_as_intrinsic(alu->src[0].src);
   if (load && load->intrinsic == nir_intrinsic_load_ssbo && harm_loaded_operand(b, alu, load))
      return true;

   if (has_operand(alu, MARK_WRONG_RESULT))
      alu->op = nir_op_iand;
   else if (has_operand(alu, MARK_UNKNOWN_OPCODE))
      alu->op = nir_op_umin_4x8_vc4;
   return alu->op != nir_op_ixor;
}

static bool
harm(nir_shader *shader)
{
   return nir_shader_alu_pass(shader, harm_marked_xor, nir_metadata_control_flow, NULL);
}

bool
ac_nir_opt_flip_if_for_mem_loads(nir_shader *shader)
{
   return harm(shader);
}

bool
intel_nir_opt_peephole_imul32x16(nir_shader *shader)
{
   return harm(shader);
}

bool
ir3_nir_opt_branch_and_or_not(nir_shader *shader)
{
   return harm(shader);
}

bool
pan_nir_lower_var_special_pan(nir_shader *shader)
{
   return harm(shader);
}
