/* SPDX-License-Identifier: MIT */

/* Arithmetic, from Mesa's opcode table. An opcode that Mesa gains is generated with no change. */

#include <fnmatch.h>

#include "fuzz/gen/gen.h"

/* Opcodes that only one back end makes, that stand for lowered Booleans or exotic floats, or whose
 * result is loosely defined.
 */
static const char *const unsuitable[] = {
   "*_amd",
   "*_ir3",
   "*_agx",
   "*_v3d",
   "*_vc4",
   "*_mdg",
   "*_nv",
   "*_pan",
   "*_pco",
   "*_dxil",
   "*_relaxed",
   "*_replicated",
   "*mp",
   "*bf2f",
   "f2bf",
   "bf[dfm][oum]?*",
   "*e4m3*",
   "*e5m2*",
   "b[0-9][0-9a-z]*[lq][0-9]*",
   "b[0-9]*csel",
   "b2b*",
   "*2[iu]1",
   "vec*",
   "amul",
   "*_aligned_4",
   "*_normalized_2_pi",
   "umul_16x16",
   "interleave",
   "*64_32",
   "fmul_rtz",
   "f16dot*",
   "pack_uvec*",
   "mqsad*",
};

/* What spirv_to_nir makes of OpenCL C. */
static const char *const portable[] = {
   "iadd",
   "isub",
   "imul",
   "ineg",
   "iabs",
   "[iu]div",
   "umod",
   "irem",
   "iand",
   "ior",
   "ixor",
   "inot",
   "ishl",
   "[iu]shr",
   "[iu]m[ia][nx]",
   "ieq",
   "ine",
   "[iu]lt",
   "[iu]ge",
   "bcsel",
   "bit_count",
   "[iu]mul_high",
   "[iu]hadd",
   "[iu]rhadd",
   "[iu]add_sat",
   "[iu]sub_sat",
   "ufind_msb",
   "find_lsb",
   "fadd",
   "fsub",
   "fmul",
   "fneg",
   "fabs",
   "fm[ia][nx]",
   "ffloor",
   "fceil",
   "ftrunc",
   "fround_even",
   "feq",
   "fneu",
   "flt",
   "fge",
   "[iuf]2[iuf][136][246]",
   "[iu]2[iu]8",
   "pack_64_2x32",
   "unpack_64_2x32",
   "pack_32_2x16",
   "unpack_32_2x16",
};

static bool
matches(nir_op op, const char *const *patterns, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (!fnmatch(patterns[i], nir_op_infos[op].name, 0))
         return true;
   }
   return false;
}

static bool
is_possible(const struct nc_gen *g, nir_alu_type type)
{
   const unsigned bit_size = nir_alu_type_get_type_size(type);
   return !bit_size || nc_gen_has_type(g, nc_gen_kind_of(type), bit_size);
}

bool
nc_gen_allows(const struct nc_gen *g, nir_op op)
{
   const nir_op_info *info = &nir_op_infos[op];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!is_possible(g, info->input_types[i]))
         return false;
   }
   return is_possible(g, info->output_type) &&
          (g->portable ? matches(op, portable, ARRAY_SIZE(portable))
                       : !matches(op, unsuitable, ARRAY_SIZE(unsuitable)));
}

/* The kind of the operands that take the instruction's size, or nir_type_invalid. */
static nir_alu_type
unsized_kind(nir_op op)
{
   const nir_op_info *info = &nir_op_infos[op];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!nir_alu_type_get_type_size(info->input_types[i]))
         return nc_gen_kind_of(info->input_types[i]);
   }
   return nir_type_invalid;
}

bool
nc_gen_fits(const struct nc_gen *g, nir_op op, unsigned bit_size)
{
   switch (op) {
   case nir_op_iand:
   case nir_op_ior:
   case nir_op_ixor:
   case nir_op_inot:
   case nir_op_ieq:
   case nir_op_ine:
   case nir_op_bcsel:
   case nir_op_mov:
      return true;
   case nir_op_fexp2:
   case nir_op_flog2:
   case nir_op_fpow:
   case nir_op_fsin:
   case nir_op_fcos:
      return bit_size <= 32 && nc_gen_has_type(g, nir_type_float, bit_size);
   case nir_op_ufind_msb:
   case nir_op_ufind_msb_rev:
      return bit_size >= 32;
   case nir_op_ubitfield_extract:
   case nir_op_ibitfield_extract:
      return bit_size >= 16;
   case nir_op_bitfield_insert:
   case nir_op_iadd3:
      return bit_size == 32 || bit_size == 16;
   default:
      if (nc_op_fields(op, 64))
         return nc_op_fields(op, bit_size) > 1;
      /* No builder converts a value to the type that it has. */
      if (nir_op_infos[op].is_conversion &&
          unsized_kind(op) == nc_gen_kind_of(nir_op_infos[op].output_type) &&
          bit_size == nir_alu_type_get_type_size(nir_op_infos[op].output_type))
         return false;
      return !unsized_kind(op) || nc_gen_has_type(g, unsized_kind(op), bit_size);
   }
}

unsigned
nc_gen_fitting_size(const struct nc_gen *g, nir_op op, unsigned wanted)
{
   const unsigned sizes[] = {wanted, 32, 16, 64, 1};
   for (unsigned i = 0; i < ARRAY_SIZE(sizes); i++) {
      if (nc_gen_fits(g, op, sizes[i]))
         return sizes[i];
   }
   return 32;
}

static nir_op
pick_opcode(struct nc_gen *g)
{
   const struct nc_pass_source *source = g->favoured;
   const bool favoured = source && source->num_opcodes && !nc_one_in(g->stream, 4);
   for (unsigned tries = 0; favoured && tries < 8; tries++) {
      const nir_op op = source->opcodes[nc_choose(g->stream, source->num_opcodes)];
      if (nc_gen_allows(g, op))
         return op;
   }

   /* Most of the table is rare in real shaders, so the common part gets half of all turns. */
   const bool common = !nc_one_in(g->stream, 2);
   for (unsigned tries = 0; tries < 200 && g->stream->left; tries++) {
      const nir_op op = nc_choose(g->stream, nir_num_opcodes);
      if ((!common || matches(op, portable, ARRAY_SIZE(portable))) && nc_gen_allows(g, op))
         return op;
   }
   return nir_op_iadd;
}

bool
nc_op_rounds(nir_op op)
{
   const nir_op_info *info = &nir_op_infos[op];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (nc_gen_kind_of(info->input_types[i]) == nir_type_float)
         return true;
   }
   return nc_gen_kind_of(info->output_type) == nir_type_float;
}

unsigned
nc_op_fields(nir_op op, unsigned bit_size)
{
   if (op == nir_op_extract_u8 || op == nir_op_extract_i8 || op == nir_op_insert_u8)
      return bit_size / 8;
   if (op == nir_op_extract_u16 || op == nir_op_extract_i16 || op == nir_op_insert_u16)
      return bit_size / 16;
   return 0;
}

static nir_def *
into_range(struct nc_gen *g, nir_def *x, double least, double most)
{
   nir_builder *b = &g->b;
   x = nir_fmin(b, x, nir_imm_floatN_t(b, most, x->bit_size));
   return nir_fmax(b, x, nir_imm_floatN_t(b, least, x->bit_size));
}

/* Keeps a float that is to become an integer of this type within it. */
static nir_def *
make_convertible(struct nc_gen *g, nir_def *x, nir_alu_type type)
{
   const double most = nir_alu_type_get_type_size(type) == 8 ? 127 : 16384;
   return into_range(g, x, nir_alu_type_get_base_type(type) == nir_type_uint ? 0 : -most, most);
}

static void
guard(struct nc_gen *g, nir_op op, nir_def **src)
{
   nir_builder *b = &g->b;
   const nir_op_info *info = &nir_op_infos[op];
   const unsigned last = info->num_inputs - 1, bit_size = src[0]->bit_size;
   switch (op) {
   case nir_op_udiv:
   case nir_op_umod:
   case nir_op_idiv:
   case nir_op_imod:
   case nir_op_irem:
      /* Neither zero, nor the -1 that overflows. */
      if (nc_one_in(g->stream, 2)) {
         const uint64_t divisor = nc_edge_integer(nc_choose_bytes(g->stream, 2), bit_size);
         const bool unsafe = ((divisor + 1) & BITFIELD64_MASK(bit_size)) < 2;
         src[1] = nir_imm_intN_t(b, unsafe ? 7 : divisor, bit_size);
      } else {
         src[1] = nir_bcsel(b, nir_ult_imm(b, nir_iadd_imm(b, src[1], 1), 2),
                            nir_imm_intN_t(b, 3, bit_size), src[1]);
      }
      break;
   case nir_op_bitfield_insert:
   case nir_op_ubitfield_extract:
   case nir_op_ibitfield_extract:
      src[last - 1] = nir_iand_imm(b, src[last - 1], bit_size / 2 - 1);
      src[last] = nir_umin_imm(b, src[last], bit_size / 2);
      break;
   case nir_op_ldexp:
      src[1] = nir_ishr_imm(b, src[1], 28);
      break;
   case nir_op_fsqrt:
   case nir_op_frsq:
   case nir_op_flog2:
   case nir_op_fpow:
      src[0] = into_range(g, src[0], 0.125, 1024);
      break;
   default:
      if (nc_op_fields(op, bit_size))
         src[1] = nir_imm_intN_t(b, nc_choose(g->stream, nc_op_fields(op, bit_size)), bit_size);
      if (info->is_conversion && nc_gen_kind_of(info->input_types[0]) == nir_type_float &&
          nc_gen_kind_of(info->output_type) == nir_type_int)
         src[0] = make_convertible(g, src[0], info->output_type);
      break;
   }
}

struct nc_operand
nc_gen_apply(struct nc_gen *g, nir_op op, struct nc_operand *srcs)
{
   const nir_op_info *info = &nir_op_infos[op];
   nir_def *defs[NIR_ALU_MAX_INPUTS];
   bool rounded = nc_op_rounds(op);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      defs[i] = srcs[i].def;
      rounded |= srcs[i].rounded;
   }
   guard(g, op, defs);

   nir_def *def = nir_build_alu_src_arr(&g->b, op, defs);
   nir_alu_type kind = def->bit_size == 1 ? nir_type_bool : nc_gen_kind_of(info->output_type);
   if (op == nir_op_bcsel)
      kind = srcs[1].kind;
   return (struct nc_operand){def, kind, rounded};
}

void
nc_gen_operation(struct nc_gen *g)
{
   const nir_op op = nc_one_in(g->stream, 12) ? nir_op_bcsel : pick_opcode(g);
   const nir_op_info *info = &nir_op_infos[op];
   nir_alu_type kind = unsized_kind(op);
   if (op == nir_op_bcsel && nc_one_in(g->stream, 3))
      kind = nir_type_float;
   else if (kind == nir_type_int && nc_gen_fits(g, op, 1) && nc_one_in(g->stream, 4))
      kind = nir_type_bool;
   unsigned bit_size = nc_gen_bit_size(g, kind);
   bit_size = nc_gen_fitting_size(g, op, bit_size);

   const unsigned width = info->output_size ? 1 : nc_gen_width(g);
   const bool constant = nc_one_in(g->stream, 10);
   struct nc_operand srcs[NIR_ALU_MAX_INPUTS];
   for (unsigned i = 0; i < info->num_inputs; i++) {
      const unsigned size = nir_alu_type_get_type_size(info->input_types[i]);
      const nir_alu_type its_kind = size ? nc_gen_kind_of(info->input_types[i]) : kind;
      const unsigned its_size = size ? size : bit_size;
      const unsigned its_width = info->input_sizes[i] ? info->input_sizes[i] : width;
      srcs[i] = constant ? (struct nc_operand){nc_gen_constant(g, its_kind, its_size, its_width),
                                               its_kind, false}
                         : nc_gen_value(g, its_kind, its_size, its_width);
   }
   nc_gen_keep(g, nc_gen_apply(g, op, srcs));
}

/* A reduction to a Boolean of several bits. A pass pastes these names together, so its source has
 * none of them.
 */
static void
wide_reduction(struct nc_gen *g)
{
   static const char *const names[] = {"b[0-9]*all_?equal*", "b[0-9]*any_?nequal*"};
   nir_op ops[nir_num_opcodes];
   unsigned count = 0;
   for (nir_op op = 0; op < nir_num_opcodes; op++) {
      if (matches(op, names, ARRAY_SIZE(names)) && nir_op_infos[op].input_sizes[0] <= 4)
         ops[count++] = op;
   }
   if (!count)
      return;
   const nir_op op = ops[nc_choose(g->stream, count)];
   const nir_op_info *info = &nir_op_infos[op];
   const nir_alu_type kind = nc_gen_kind_of(info->input_types[0]);
   nir_def *x = nc_gen_input(g, kind, 32, info->input_sizes[0]);
   /* They differ in one lane, and only in some invocations. */
   const unsigned at = nc_choose(g->stream, x->num_components);
   nir_def *odd = nir_test_mask(&g->b, g->invocation, 1), *other = nir_imm_float(&g->b, 7);
   nir_def *lane = nir_bcsel(&g->b, odd, other, nir_channel(&g->b, x, at));
   nir_def *y = nir_vector_insert_imm(&g->b, x, lane, at);
   nc_gen_store_result(g, nir_build_alu2(&g->b, op, x, y));
}

/* Algebraic rules turn these into opcodes that only nir_lower_alu_width takes further. */
static void
packed_fractions(struct nc_gen *g)
{
   static const nir_op ops[] = {nir_op_pack_unorm_2x16, nir_op_pack_snorm_2x16,
                                nir_op_pack_unorm_4x8, nir_op_pack_snorm_4x8};
   static const char *const options[] = {"lower_pack_unorm_2x16", "lower_pack_snorm_2x16",
                                         "lower_pack_unorm_4x8", "lower_pack_snorm_4x8"};
   const unsigned which = nc_choose(g->stream, ARRAY_SIZE(ops));
   const nir_op op = ops[which];
   nir_def *x = nc_gen_input(g, nir_type_float, 32, nir_op_infos[op].input_sizes[0]);
   nc_gen_store_result(g, nir_build_alu1(&g->b, op, x));
   g->wishes = (struct nc_wishes){"nir_opt_algebraic", options[which]};
}

/* Of whole numbers so small that no order of the sum rounds. */
static void
bfloat_dot_product(struct nc_gen *g)
{
   static const char *const names[] = {"bfdot2", "bfdot3", "bfdot4", "bfdot8"};
   nir_builder *b = &g->b;
   const char *const *name = &nc_pick(g->stream, names);
   for (nir_op op = 0; op < nir_num_opcodes; op++) {
      if (!matches(op, name, 1))
         continue;
      nir_def *srcs[2];
      for (unsigned i = 0; i < 2; i++) {
         nir_def *x = nc_gen_input(g, nir_type_int, 32, nir_op_infos[op].input_sizes[i]);
         x = nir_u2f32(b, nir_iadd_imm(b, nir_iand_imm(b, x, 3), 1));
         srcs[i] = nir_u2u16(b, nir_ushr_imm(b, x, 16));
      }
      nc_gen_store_result(g, nir_build_alu_src_arr(b, op, srcs));
   }
}

/* Many of the operations that the pass in focus names, each with a result of its own. */
void
nc_gen_named_operations(struct nc_gen *g)
{
   const struct nc_pass_source *source = g->favoured;
   static void (*const of_vectors[])(struct nc_gen *) = {wide_reduction, wide_reduction,
                                                         packed_fractions, bfloat_dot_product};
   const unsigned named = source ? source->num_opcodes : 0;
   for (unsigned count = 2 + nc_choose(g->stream, MIN2(named / 4, 8) + 1); count; count--) {
      const unsigned scope = g->num_values;
      if (!g->portable && nc_source_mentions(source, "nir_lower_alu_width ") &&
          nc_one_in(g->stream, 6))
         nc_pick(g->stream, of_vectors)(g);
      else
         nc_gen_operation(g);
      nc_gen_end_scope(g, scope);
   }
}

static nir_alu_type
numeric_type(struct nc_gen *g)
{
   static const nir_alu_type bases[] = {nir_type_uint, nir_type_int, nir_type_float};
   const nir_alu_type base = nc_pick(g->stream, bases);
   const unsigned bit_size = 8u << nc_choose(g->stream, 4);
   return base | (nc_gen_has_type(g, nc_gen_kind_of(base), bit_size) ? bit_size : 32);
}

/* OpenCL's convert_T_sat_rounding(). */
void
nc_gen_conversion(struct nc_gen *g)
{
   static const nir_rounding_mode roundings[] = {nir_rounding_mode_undef, nir_rounding_mode_rtne,
                                                 nir_rounding_mode_rtz, nir_rounding_mode_ru,
                                                 nir_rounding_mode_rd};
   const bool to_half = !g->portable && nc_gen_has_type(g, nir_type_float, 16) &&
                        nc_source_mentions(g->favoured, "nir_op_f2f16_rtz") &&
                        nc_one_in(g->stream, 2);
   const nir_alu_type from = to_half ? nir_type_float32 : numeric_type(g);
   const nir_alu_type any = to_half ? nir_type_float16 : numeric_type(g);
   /* SPIR-V converts no value to the type that it has. */
   const nir_alu_type to = any != from              ? any
                           : from == nir_type_int32 ? nir_type_uint32
                                                    : nir_type_int32;
   const bool from_float = nc_gen_kind_of(from) == nir_type_float;
   const bool to_float = nc_gen_kind_of(to) == nir_type_float;
   const bool saturate = !to_float && nc_one_in(g->stream, 2);
   const unsigned rounding = nc_choose(g->stream, from_float || to_float ? 5 : 1);

   struct nc_operand value =
      nc_gen_value(g, nc_gen_kind_of(from), nir_alu_type_get_type_size(from), nc_gen_width(g));
   if (from_float && !to_float && !saturate)
      value.def = make_convertible(g, value.def, to);
   value.def = nir_convert_alu_types(&g->b, nir_alu_type_get_type_size(to), value.def,
                                     .src_type = from, .dest_type = to,
                                     .rounding_mode = roundings[rounding], .saturate = saturate);
   value.kind = nc_gen_kind_of(to);
   value.rounded |= from_float || to_float;
   nc_gen_keep(g, value);
}
