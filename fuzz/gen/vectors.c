/* SPDX-License-Identifier: MIT */

/* Vectors with lanes that are unused, repeated or undefined, and instructions that are nearly the
 * same as an earlier one.
 */

#include "fuzz/gen/gen.h"

/* Keeps only some lanes of the last value: a run of them, or any, in any order. */
static void
narrow(struct nc_gen *g)
{
   struct nc_operand last = g->values[g->num_values - 1];
   const unsigned width = last.def->num_components;
   const unsigned count = nir_round_down_components(1 + nc_choose(g->stream, width));
   const bool scattered = nc_one_in(g->stream, 2);
   const unsigned first = nc_one_in(g->stream, 2) ? nc_choose(g->stream, width - count + 1) : 0;
   unsigned lanes[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < count; i++)
      lanes[i] = scattered ? nc_choose(g->stream, width) : first + i;
   last.def = nir_swizzle(&g->b, last.def, lanes, count);
   nc_gen_keep(g, last);
}

static struct nc_operand
gather(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width, unsigned undefined)
{
   struct nc_operand vector = {.kind = kind};
   nir_scalar lanes[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < width; i++) {
      if (undefined & BITFIELD_BIT(i)) {
         lanes[i] = nir_get_scalar(nir_undef(&g->b, 1, bit_size), 0);
         continue;
      }
      /* An earlier lane again, another lane of its vector, or one of a new value. */
      const unsigned how = i && !undefined ? nc_choose(g->stream, 4) : 0;
      if (how < 2) {
         const struct nc_operand from = nc_gen_value(g, kind, bit_size, how ? nc_gen_width(g) : 1);
         lanes[i].def = from.def;
         vector.rounded |= from.rounded;
      } else {
         lanes[i] = lanes[nc_choose(g->stream, i)];
      }
      if (how != 3)
         lanes[i].comp = nc_choose(g->stream, lanes[i].def->num_components);
   }
   vector.def = nir_vec_scalars(&g->b, lanes, width);
   return vector;
}

void
nc_gen_shuffle(struct nc_gen *g)
{
   static const unsigned widths[] = {2, 2, 3, 4, 4, 8};
   if (!g->num_values || nc_one_in(g->stream, 2)) {
      const nir_alu_type kind = nc_one_in(g->stream, 3) ? nir_type_float : nir_type_int;
      const unsigned bit_size = nc_gen_bit_size(g, kind);
      nc_gen_keep(g, gather(g, kind, bit_size, nc_pick(g->stream, widths), 0));
      if (!nc_one_in(g->stream, 3))
         return;
   }
   narrow(g);
}

/* An undefined value is stored, which leaves the result open, or else is never chosen. */
void
nc_gen_undefined_lanes(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const nir_alu_type kind = nc_one_in(g->stream, 3) ? nir_type_float : nir_type_int;
   const unsigned bit_size = nc_gen_bit_size(g, kind), width = 2 + nc_choose(g->stream, 3);
   const unsigned undefined = 1 + nc_choose(g->stream, BITFIELD_MASK(width));
   struct nc_operand value = gather(g, kind, bit_size, width, undefined);
   switch (nc_choose(g->stream, 4)) {
   case 0:
      nc_gen_store_result(g, value.def);
      break;
   case 1:
      nc_gen_store_result(g, nir_undef(b, width, bit_size));
      nc_gen_store_result(g, (kind == nir_type_float ? nir_fadd : nir_iadd)(
                                b, nir_undef(b, 1, bit_size), value.def));
      break;
   case 2: {
      nir_def *defined = nc_gen_value(g, kind, bit_size, width).def;
      nir_def *never = nir_ine_imm(b, g->zero, 0), *undef = nir_undef(b, width, bit_size);
      value.def = nc_one_in(g->stream, 2) ? nir_bcsel(b, never, undef, defined)
                                          : nir_bcsel(b, nir_inot(b, never), defined, undef);
      nc_gen_store_result(g, value.def);
      break;
   }
   default:
      if (undefined == BITFIELD_MASK(width))
         break;
      value.def = nir_channels(b, nir_inot(b, value.def), ~undefined & BITFIELD_MASK(width));
      nc_gen_store_result(g, value.def);
      break;
   }
}

/* Whether any operands will do, as they do not for a division or a conversion to an integer. */
static bool
is_total(const struct nc_gen *g, const nir_alu_instr *alu)
{
   static const nir_op partial[] = {
      nir_op_udiv,
      nir_op_umod,
      nir_op_idiv,
      nir_op_imod,
      nir_op_irem,
      nir_op_bitfield_insert,
      nir_op_ldexp,
      nir_op_fsqrt,
      nir_op_frsq,
      nir_op_flog2,
      nir_op_fpow,
      nir_op_ubitfield_extract,
      nir_op_ibitfield_extract,
   };
   for (unsigned i = 0; i < ARRAY_SIZE(partial); i++) {
      if (alu->op == partial[i])
         return false;
   }
   const nir_op_info *info = &nir_op_infos[alu->op];
   return alu->op != nir_op_mov && nc_gen_allows(g, alu->op) && !nc_op_fields(alu->op, 64) &&
          !(info->is_conversion && nc_gen_kind_of(info->input_types[0]) == nir_type_float);
}

static void
change_source(struct nc_gen *g, nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const unsigned i = nc_choose(g->stream, info->num_inputs);
   nir_alu_src *src = &alu->src[i];
   const nir_def *old = src->src.ssa;
   const nir_alu_type kind =
      old->bit_size == 1 ? nir_type_bool : nc_gen_kind_of(info->input_types[i]);
   if (nir_src_is_const(src->src)) {
      src->src = nir_src_for_ssa(nc_gen_constant(g, kind, old->bit_size, old->num_components));
   } else if (old->num_components > 1) {
      for (unsigned c = 0; c < nir_ssa_alu_instr_src_components(alu, i); c++)
         src->swizzle[c] = nc_choose(g->stream, old->num_components);
   } else {
      src->src = nir_src_for_ssa(nc_gen_value(g, kind, old->bit_size, 1).def);
   }
}

static void
change_alu(struct nc_gen *g, nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const unsigned how = nc_choose(g->stream, 6);
   alu->no_signed_wrap = alu->no_unsigned_wrap = false;
   /* A select may be what keeps an undefined value out. */
   if (how == 0 || !is_total(g, alu) || alu->op == nir_op_bcsel)
      return;

   const unsigned i = info->num_inputs > 2 ? nc_choose(g->stream, info->num_inputs - 1) : 0;
   if (how == 1) {
      nc_alu_set_float_flags(alu, nc_alu_float_flags(alu) ^ NC_FP_EXACTNESS);
   } else if (how == 2 && info->num_inputs > 1 &&
              info->input_types[i] == info->input_types[i + 1] &&
              info->input_sizes[i] == info->input_sizes[i + 1]) {
      const nir_alu_src first = alu->src[i];
      alu->src[i] = alu->src[i + 1];
      alu->src[i + 1] = first;
   } else {
      change_source(g, alu);
   }
}

/* An earlier operation or load again: as it was, or with one difference that must keep them apart
 * or may let them be joined.
 */
void
nc_gen_similar(struct nc_gen *g)
{
   if (!g->num_values || nc_one_in(g->stream, 2))
      nc_gen_operation(g);
   const struct nc_operand model =
      g->values[g->num_values - 1 -
                (nc_one_in(g->stream, 3) ? nc_choose(g->stream, g->num_values) : 0)];
   nir_instr *instr = nir_def_instr(model.def);
   const bool is_alu = instr->type == nir_instr_type_alu;
   if (!is_alu && (instr->type != nir_instr_type_intrinsic ||
                   !nir_intrinsic_can_reorder(nir_instr_as_intrinsic(instr))))
      return;

   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      nir_instr *copy = nir_instr_clone(g->b.shader, instr);
      if (is_alu)
         change_alu(g, nir_instr_as_alu(copy));
      nir_builder_instr_insert(&g->b, copy);
      nc_gen_store_result(g, nir_instr_def(copy));
   }
}
