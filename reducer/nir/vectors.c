/* SPDX-License-Identifier: MIT */

/* The delta that drops components from a vector. It changes instructions in place and adds none: an
 * ALU instruction's swizzle takes up the difference, while a phi or a store narrows with its
 * source.
 */

#include "reducer/nir/deltas.h"
#include "reducer/nir/web.h"

struct comp_range {
   unsigned first, count;
};

static struct comp_range
comps_to_keep(unsigned mode, unsigned width)
{
   unsigned count = mode == NC_FIRST_COMPONENT                    ? 1
                    : mode == NC_LOW_HALF || mode == NC_HIGH_HALF ? DIV_ROUND_UP(width, 2)
                                                                  : width - 1;
   /* Few passes or drivers ever meet a vec5. */
   while (count == 5 || !nir_num_components_valid(count))
      count--;
   return (struct comp_range){mode == NC_HIGH_HALF || mode == NC_ALL_BUT_FIRST ? width - count : 0,
                              count};
}

static bool
tie_widths(struct nc_web *web, nir_instr *instr, nir_src *member)
{
   switch (instr->type) {
   case nir_instr_type_alu: {
      const nir_op op = nir_instr_as_alu(instr)->op;
      return member || !nir_op_infos[op].output_size || nir_op_is_vec(op);
   }
   case nir_instr_type_intrinsic:
      return nc_web_tie_data(web, nir_instr_as_intrinsic(instr), member);
   default:
      return instr->type == nir_instr_type_load_const || instr->type == nir_instr_type_undef;
   }
}

static void
narrow_alu(nir_alu_instr *alu, struct comp_range kept)
{
   const unsigned num_srcs = nir_op_infos[alu->op].num_inputs;
   if (!nir_op_is_vec(alu->op)) {
      for (unsigned i = 0; i < num_srcs; i++)
         memmove(alu->src[i].swizzle, alu->src[i].swizzle + kept.first, kept.count);
      return;
   }

   for (unsigned i = 0; i < kept.count; i++) {
      nir_src_rewrite(&alu->src[i].src, alu->src[kept.first + i].src.ssa);
      alu->src[i].swizzle[0] = alu->src[kept.first + i].swizzle[0];
   }
   for (unsigned i = kept.count; i < num_srcs; i++)
      nir_instr_clear_src(&alu->instr, &alu->src[i].src);
   alu->op = nir_op_vec(kept.count);
}

static void
narrow_intrinsic(nir_intrinsic_instr *intrin, struct comp_range kept)
{
   if (intrin->num_components == kept.count)
      return;

   intrin->num_components = kept.count;
   if (nir_intrinsic_has_write_mask(intrin)) {
      const unsigned mask =
         (nir_intrinsic_write_mask(intrin) >> kept.first) & BITFIELD_MASK(kept.count);
      nir_intrinsic_set_write_mask(intrin, mask ? mask : 1);
   }
}

static void
narrow_use(nir_src *use, struct comp_range kept)
{
   nir_instr *user = nir_src_parent_instr(use);
   if (user->type == nir_instr_type_intrinsic)
      narrow_intrinsic(nir_instr_as_intrinsic(user), kept);
   if (user->type != nir_instr_type_alu)
      return;

   uint8_t *swizzle = container_of(use, nir_alu_src, src)->swizzle;
   for (unsigned i = 0; i < NIR_MAX_VEC_COMPONENTS; i++)
      swizzle[i] = swizzle[i] < kept.first ? 0 : MIN2(swizzle[i] - kept.first, kept.count - 1);
}

static void
narrow_def(nir_def *def, struct comp_range kept)
{
   nir_instr *instr = nir_def_instr(def);
   if (instr->type == nir_instr_type_alu) {
      narrow_alu(nir_instr_as_alu(instr), kept);
   } else if (instr->type == nir_instr_type_intrinsic) {
      narrow_intrinsic(nir_instr_as_intrinsic(instr), kept);
   } else if (instr->type == nir_instr_type_load_const) {
      nir_const_value *values = nir_instr_as_load_const(instr)->value;
      memmove(values, values + kept.first, kept.count * sizeof(*values));
   }

   def->num_components = kept.count;
   nir_foreach_use(use, def)
      narrow_use(use, kept);
}

bool
nc_can_narrow_vector(UNUSED const struct nc_edit *edit, nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   return def && def->num_components != 1 && !nc_web_is_fixed(def, tie_widths);
}

void
nc_narrow_vector(struct nc_edit *edit, nir_instr *instr)
{
   if (!nc_can_narrow_vector(edit, instr))
      return;

   const struct comp_range kept = comps_to_keep(edit->mode, nir_instr_def(instr)->num_components);
   struct nc_web *web = nc_web_grow(nir_instr_def(instr), tie_widths);
   util_dynarray_foreach(&web->defs, nir_def *, def)
      narrow_def(*def, kept);
   ralloc_free(web);
}
