/* SPDX-License-Identifier: MIT */

/* Decodes an ALU instruction into one operation a component, and picks its fast path. */

#include "interp/alu/alu.h"
#include "interp/decode/decoder.h"

#define EACH_BOOL(name, code) [nir_op_##name] = (code), [nir_op_##name##32] = (code)
#define EACH_SIZE(name, code)                                                                      \
   [nir_op_##name##8] = (code), [nir_op_##name##16] = (code), [nir_op_##name##32] = (code),        \
   [nir_op_##name##64] = (code)

static const uint8_t fast_paths[nir_num_opcodes] = {
   [nir_op_iadd] = NC_OP_IADD,
   [nir_op_isub] = NC_OP_ISUB,
   [nir_op_imul] = NC_OP_IMUL,
   [nir_op_amul] = NC_OP_IMUL,
   [nir_op_ineg] = NC_OP_INEG,
   [nir_op_iand] = NC_OP_IAND,
   [nir_op_ior] = NC_OP_IOR,
   [nir_op_ixor] = NC_OP_IXOR,
   [nir_op_inot] = NC_OP_INOT,
   [nir_op_ishl] = NC_OP_ISHL,
   [nir_op_ishr] = NC_OP_ISHR,
   [nir_op_ushr] = NC_OP_USHR,
   EACH_BOOL(ieq, NC_OP_IEQ),
   EACH_BOOL(ine, NC_OP_INE),
   EACH_BOOL(ilt, NC_OP_ILT),
   EACH_BOOL(ige, NC_OP_IGE),
   EACH_BOOL(ult, NC_OP_ULT),
   EACH_BOOL(uge, NC_OP_UGE),
   [nir_op_bcsel] = NC_OP_BCSEL,
   [nir_op_b32csel] = NC_OP_BCSEL,
   EACH_SIZE(b2i, NC_OP_B2I),
   EACH_SIZE(i2i, NC_OP_I2I),
   EACH_SIZE(u2u, NC_OP_U2U),
   [nir_op_unpack_64_2x32_split_x] = NC_OP_U2U,
   [nir_op_unpack_64_2x32_split_y] = NC_OP_HIGH_32,
   [nir_op_pack_64_2x32_split] = NC_OP_PACK_64,
   [nir_op_fadd] = NC_OP_FADD,
   [nir_op_fmul] = NC_OP_FMUL,
   [nir_op_ffma] = NC_OP_FFMA,
   [nir_op_fneg] = NC_OP_FNEG,
   EACH_BOOL(flt, NC_OP_FLT),
   EACH_BOOL(fge, NC_OP_FGE),
   EACH_BOOL(feq, NC_OP_FEQ),
   EACH_BOOL(fneu, NC_OP_FNEU),
};

bool
nc_ffma_is_unfused(const nir_shader *shader, unsigned bit_size)
{
   const nir_shader_compiler_options *options = shader->options;
   return bit_size == 16   ? options->lower_ffma16 && options->fuse_ffma16
          : bit_size == 32 ? options->lower_ffma32 && options->fuse_ffma32
                           : options->lower_ffma64 && options->fuse_ffma64;
}

static enum nc_code
choose_code(const nir_alu_instr *alu, const nir_shader *shader)
{
   const enum nc_code code = fast_paths[alu->op];
   if (alu->no_signed_wrap || alu->no_unsigned_wrap)
      return code == NC_OP_IADD ? NC_OP_IADD_NO_WRAP : NC_OP_ALU;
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
         nc_new_decoded_instr(decoder, &alu->instr, &alu->def, info->num_inputs);
      for (unsigned i = 0; i < info->num_inputs; i++)
         decoded->srcs[i] = nc_register(decoder, alu->src[i].src.ssa);
      nc_emit(decoder, (struct nc_op){NC_OP_ALU_VECTOR, .decoded = decoded});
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
