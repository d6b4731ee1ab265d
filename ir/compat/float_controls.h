/* SPDX-License-Identifier: MIT */

/* The nir_fp_math_control flags of instructions and builders, which Mesa 25.0 keeps otherwise. */
#pragma once

#if NC_LACKS_FP_MATH_CTRL
enum {
   nir_fp_fast_math = 0,
   nir_fp_preserve_signed_zero = 1,
   nir_fp_preserve_inf = 2,
   nir_fp_preserve_nan = 4,
   nir_fp_preserve_sz_inf_nan = 7,
   nir_fp_exact = 8,
   nir_fp_no_fast_math = 15,
};

static inline unsigned
nc_float_controls(const nir_alu_instr *alu)
{
   const unsigned size = nir_src_bit_size(alu->src[0].src), bits = alu->fp_fast_math;
   return (alu->exact ? nir_fp_exact : 0) |
          (nir_is_float_control_signed_zero_preserve(bits, size) ? nir_fp_preserve_signed_zero
                                                                 : 0) |
          (nir_is_float_control_inf_preserve(bits, size) ? nir_fp_preserve_inf : 0) |
          (nir_is_float_control_nan_preserve(bits, size) ? nir_fp_preserve_nan : 0);
}

static inline void
nc_set_float_controls(nir_builder *b, unsigned controls)
{
   /* Each flag has a bit for each of three sizes. */
   b->exact = controls & nir_fp_exact;
   b->fp_fast_math = (controls & nir_fp_preserve_signed_zero ? 0007 : 0) |
                     (controls & nir_fp_preserve_inf ? 0070 : 0) |
                     (controls & nir_fp_preserve_nan ? 0700 : 0);
}

static inline void
nc_alu_set_float_flags(nir_alu_instr *alu, unsigned flags)
{
   alu->exact = flags & 1;
   alu->fp_fast_math = flags >> 1;
}

#define nc_copy_float_controls(to, from)                                                           \
   ((to)->exact = (from)->exact, (to)->fp_fast_math = (from)->fp_fast_math)
#define nc_unused_float_controls(op) 0u
#define nc_alu_float_flags(alu) ((alu)->exact | (alu)->fp_fast_math << 1)
#define nir_intrinsic_fp_math_ctrl(intr) nir_fp_fast_math
#define NC_FP_EXACTNESS 1u
#define NC_FP_OLD_EXACT NC_FP_EXACTNESS

#define NC_FLOAT_FLAGS_CODE(object, alu, names)                                                    \
   object "->exact = %s; " object "->fp_fast_math = 0x%x;", (alu)->exact ? "true" : "false",       \
      (alu)->fp_fast_math

/* clang-format off */
#define NC_EXACTNESS_NAME(name, value) {name, "1", NC_FP_EXACTNESS}
#define NC_KEPT(control, size)         (FLOAT_CONTROLS_##control##_FP##size << 1)
#define NC_PRESERVE_NAMES(name, control, now) \
   {name, "", NC_KEPT(control, 16) | NC_KEPT(control, 32) | NC_KEPT(control, 64)}, \
   {name "16", "", NC_KEPT(control, 16)}, {name "32", "", NC_KEPT(control, 32)}, \
   {name "64", "", NC_KEPT(control, 64)}
/* clang-format on */
#else
#define nc_float_controls(alu) ((alu)->fp_math_ctrl)
#define nc_set_float_controls(b, controls) ((b)->fp_math_ctrl = (controls))
#define nc_copy_float_controls(to, from) ((to)->fp_math_ctrl = (from)->fp_math_ctrl)
#define nc_unused_float_controls(op) (~nir_op_infos[op].valid_fp_math_ctrl)

/* The raw bits. Setting them leaves out the flags that the opcode cannot have. */
#define nc_alu_float_flags(alu) ((alu)->fp_math_ctrl)
#define nc_alu_set_float_flags(alu, flags)                                                         \
   ((alu)->fp_math_ctrl = (flags)&nir_op_infos[(alu)->op].valid_fp_math_ctrl)
#define NC_FP_EXACTNESS nir_fp_exact
#define NC_FP_OLD_EXACT nir_fp_no_fast_math /* it also kept special values */

/* A format and its arguments, for C that gives `object` the flags of `alu`. */
#define NC_FLOAT_FLAGS_CODE(object, alu, names) object "->fp_math_ctrl = %s;", names

/* Entries of nc_fp_math_names. */
#define NC_EXACTNESS_NAME NC_NAME
#define NC_PRESERVE_NAMES(name, control, now)                                                      \
   NC_NAME(name, now), NC_NAME(name "16", now), NC_NAME(name "32", now), NC_NAME(name "64", now)
#endif
