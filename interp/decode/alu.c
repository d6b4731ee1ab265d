/* SPDX-License-Identifier: MIT */

/* Decodes an ALU instruction into one operation a component, and picks its fast path. */

#include "interp/alu/alu.h"
#include "interp/decode/decoder.h"

#define OP(name) case nir_op_##name:
#define EACH_BOOL(name) OP(name) OP(name##32)
#define EACH_SIZE(name) OP(name##8) OP(name##16) OP(name##32) OP(name##64)
#define CASE(name, opcodes, ...) opcodes return NC_OP_##name;

static enum nc_code
fast_path(nir_op op)
{
   switch (op) {
      NC_FAST_PATHS(CASE)
   default:
      return NC_OP_ALU;
   }
}

static enum nc_code
choose_code(const nir_alu_instr *alu, const nir_shader *shader)
{
   const enum nc_code code = fast_path(alu->op);
   if (alu->no_signed_wrap || alu->no_unsigned_wrap)
      return code == NC_OP_IADD ? NC_OP_IADD_NO_WRAP : NC_OP_ALU;
   if (alu->def.bit_size == 1 && (code == NC_OP_IAND || code == NC_OP_IOR))
      return code == NC_OP_IAND ? NC_OP_AND_BOOL : NC_OP_OR_BOOL;
   if (code == NC_OP_FFMA && nc_ffma_is_unfused(shader, 32))
      return NC_OP_ALU;
   if (code >= NC_OP_FADD &&
       (alu->src[0].src.ssa->bit_size != 32 ||
        nir_is_rounding_mode_rtz(shader->info.float_controls_execution_mode, 32)))
      return NC_OP_ALU;
   return code;
}

static uint32_t
operand(const struct nc_decoder *decoder, const nir_alu_instr *alu, unsigned src,
        unsigned component)
{
   return nc_register(decoder, alu->src[src].src.ssa) + alu->src[src].swizzle[component];
}

void
nc_decode_alu(struct nc_decoder *decoder, nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const uint32_t dest = nc_register(decoder, &alu->def);

   if (nir_op_is_vec_or_mov(alu->op)) {
      for (unsigned i = 0; i < alu->def.num_components; i++) {
         const uint32_t src =
            alu->op == nir_op_mov ? operand(decoder, alu, 0, i) : operand(decoder, alu, i, 0);
         nc_emit_moves(decoder, &alu->instr, dest + i, src, 1);
      }
      return;
   }

   decoder->program->has_floats |= nc_is_float_op(alu->op);

   if (info->output_size || info->input_sizes[0] || info->num_inputs > 4) {
      struct nc_decoded_instr *decoded =
         nc_emit_instr(decoder, NC_OP_ALU_VECTOR, &alu->instr, NULL, info->num_inputs);
      for (unsigned i = 0; i < info->num_inputs; i++)
         decoded->srcs[i] = nc_register(decoder, alu->src[i].src.ssa);
      return;
   }

   struct nc_op op = {choose_code(alu, decoder->program->shader), alu->src[0].src.ssa->bit_size,
                      .mask = nc_mask(alu->def.bit_size), .instr = &alu->instr};
   for (unsigned component = 0; component < alu->def.num_components; component++) {
      op.dest = dest + component;
      for (unsigned i = 0; i < info->num_inputs; i++)
         op.src[i] = operand(decoder, alu, i, component);
      nc_emit(decoder, op);
   }
}
