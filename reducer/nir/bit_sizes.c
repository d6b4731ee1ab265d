/* SPDX-License-Identifier: MIT */

/* The delta that turns 64-bit values into 32-bit ones. It goes no narrower, as a driver may well
 * have lowered 8 and 16 bits away before the step.
 */

#include "reducer/nir/deltas.h"
#include "reducer/nir/web.h"

/* The 32-bit twin of a conversion to 64 bits, or nir_num_opcodes. */
static nir_op
narrow_conversion(nir_op op)
{
   const nir_op_info *info = &nir_op_infos[op];
   const size_t stem = strlen(info->name) - 2;
   for (unsigned twin = 0; info->is_conversion && twin < nir_num_opcodes; twin++) {
      const char *name = nir_op_infos[twin].name;
      if (!strncmp(name, info->name, stem) && !strcmp(name + stem, "32"))
         return twin;
   }
   return nir_num_opcodes;
}

static bool
is_sized(nir_alu_type type)
{
   return nir_alu_type_get_type_size(type);
}

/* The operands and the result whose type gives no size all have the same. */
static bool
tie_alu(struct nc_web *web, nir_alu_instr *alu, nir_src *member)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (!member && is_sized(info->output_type))
      return narrow_conversion(alu->op) != nir_num_opcodes;
   if (member && is_sized(info->input_types[container_of(member, nir_alu_src, src) - alu->src]))
      return false;

   if (!is_sized(info->output_type))
      nc_web_add(web, &alu->def);
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!is_sized(info->input_types[i]))
         nc_web_add(web, alu->src[i].src.ssa);
   }
   return true;
}

static bool
tie_intrinsic(struct nc_web *web, nir_intrinsic_instr *intrin, nir_src *member)
{
   const unsigned sizes = nir_intrinsic_infos[intrin->intrinsic].dest_bit_sizes;
   if (nir_intrinsic_has_src_type(intrin) || nir_intrinsic_has_dest_type(intrin) ||
       (sizes && !(sizes & 32)))
      return false;
   /* A system value that comes in either size. */
   return (!member && sizes && !nir_intrinsic_infos[intrin->intrinsic].num_srcs) ||
          nc_web_tie_data(web, intrin, member);
}

static bool
tie_sizes(struct nc_web *web, nir_instr *instr, nir_src *member)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      return tie_alu(web, nir_instr_as_alu(instr), member);
   case nir_instr_type_intrinsic:
      return tie_intrinsic(web, nir_instr_as_intrinsic(instr), member);
   default:
      return instr->type == nir_instr_type_load_const || instr->type == nir_instr_type_undef;
   }
}

static void
narrow_def(nir_def *def)
{
   nir_instr *instr = nir_def_instr(def);
   if (instr->type == nir_instr_type_load_const) {
      nir_const_value *values = nir_instr_as_load_const(instr)->value;
      const bool is_float = nc_is_used_as_float(def);
      for (unsigned i = 0; i < def->num_components; i++) {
         values[i] = is_float ? nir_const_value_for_float(values[i].f64, 32)
                              : nir_const_value_for_raw_uint(values[i].u64, 32);
      }
   } else if (instr->type == nir_instr_type_alu) {
      nir_alu_instr *alu = nir_instr_as_alu(instr);
      if (is_sized(nir_op_infos[alu->op].output_type))
         alu->op = narrow_conversion(alu->op);
   }
   def->bit_size = 32;
}

bool
nc_can_narrow_bit_size(UNUSED const struct nc_edit *edit, nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   return def && def->bit_size == 64 && !nc_web_is_fixed(def, tie_sizes);
}

void
nc_narrow_bit_size(struct nc_edit *edit, nir_instr *instr)
{
   if (!nc_can_narrow_bit_size(edit, instr))
      return;

   struct nc_web *web = nc_web_grow(nir_instr_def(instr), tie_sizes);
   util_dynarray_foreach(&web->defs, nir_def *, def)
      narrow_def(*def);
   ralloc_free(web);
}
