/* SPDX-License-Identifier: MIT */

/* The common opcodes on plain values, which the interpreter's loop computes in line.
 *
 * A row has a name for its NC_OP_, the opcodes that it serves, what must be 0 for it to be taken,
 * and the result, which is then cut to size. A, B and C are the operands; SA and SB, as signed.
 */
#pragma once

/* clang-format off */
#define NC_FAST_PATHS(X) \
   X(IADD, OP(iadd), BINARY, A + B) \
   X(IADD_NO_WRAP, , BINARY | MAY_WRAP, A + B) \
   X(ISUB, OP(isub), BINARY, A - B) \
   X(IMUL, OP(imul) OP(amul), BINARY, A * B) \
   X(INEG, OP(ineg), UNARY, -A) \
   X(IAND, OP(iand), BINARY, A & B) \
   X(IOR, OP(ior), BINARY, A | B) \
   X(AND_BOOL, , BINARY, A & B) \
   X(OR_BOOL, , BINARY, A | B) \
   X(IXOR, OP(ixor), BINARY, A ^ B) \
   X(INOT, OP(inot), UNARY, ~A) \
   X(ISHL, OP(ishl), BINARY, A << COUNT) \
   X(ISHR, OP(ishr), BINARY, SA >> COUNT) \
   X(USHR, OP(ushr), BINARY, A >> COUNT) \
   X(IEQ, EACH_BOOL(ieq), BINARY, TRUTH(A == B)) \
   X(INE, EACH_BOOL(ine), BINARY, TRUTH(A != B)) \
   X(ILT, EACH_BOOL(ilt), BINARY, TRUTH(SA < SB)) \
   X(IGE, EACH_BOOL(ige), BINARY, TRUTH(SA >= SB)) \
   X(ULT, EACH_BOOL(ult), BINARY, TRUTH(A < B)) \
   X(UGE, EACH_BOOL(uge), BINARY, TRUTH(A >= B)) \
   X(BCSEL, OP(bcsel) OP(b32csel), TERNARY, A ? B : C) \
   X(B2I, EACH_SIZE(b2i), UNARY, A != 0) \
   X(I2I, EACH_SIZE(i2i), UNARY, SA) \
   X(U2U, EACH_SIZE(u2u) OP(unpack_64_2x32_split_x), UNARY, A) \
   X(PACK_64, OP(pack_64_2x32_split), BINARY, A | B << 32) \
   X(HIGH_32, OP(unpack_64_2x32_split_y), UNARY, A >> 32) \
   /* From here on, 32-bit floats that round to even. */ \
   X(FADD, OP(fadd), FLOAT_BINARY, FLOAT(uif(A) + uif(B))) \
   X(FMUL, OP(fmul), FLOAT_BINARY, FLOAT(uif(A) * uif(B))) \
   X(FFMA, OP(ffma), FLOAT_TERNARY, FLOAT(fmaf(uif(A), uif(B), uif(C)))) \
   X(FNEG, OP(fneg), FLOAT_UNARY, FLOAT(-uif(A))) \
   X(FLT, EACH_BOOL(flt), FLOAT_BINARY, TRUTH(uif(A) < uif(B))) \
   X(FGE, EACH_BOOL(fge), FLOAT_BINARY, TRUTH(uif(A) >= uif(B))) \
   X(FEQ, EACH_BOOL(feq), FLOAT_BINARY, TRUTH(uif(A) == uif(B))) \
   X(FNEU, EACH_BOOL(fneu), FLOAT_BINARY, TRUTH(uif(A) != uif(B)))
/* clang-format on */
