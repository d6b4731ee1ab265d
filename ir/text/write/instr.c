/* SPDX-License-Identifier: MIT */

/* Writing one instruction, in Mesa's syntax but without what is at its default. */
#include "ir/shader.h"
#include "ir/text.h"
#include "ir/text/defaults.h"
#include "ir/text/write/writer.h"
#include "ir/text/matrix_calls.h"

static void
write_values(struct nc_writer *w, const nir_def *def, const nir_const_value *values, bool is_float)
{
   for (unsigned i = 0; i < def->num_components; i++)
      nc_put(w, "%s%s", i ? ", " : "", nc_literal_text(w, values[i], def->bit_size, is_float));
}

void
nc_write_src(struct nc_writer *w, const nir_def *def, nir_alu_type type)
{
   nc_put(w, "%%%u", nc_number_of(w, def));
   const nir_const_value *values = nir_src_as_const_value(nir_src_for_ssa((nir_def *)def));
   if (values) {
      nc_put(w, " (");
      write_values(w, def, values, nir_alu_type_get_base_type(type) == nir_type_float);
      nc_put(w, ")");
   }
}

static void
write_untyped_src(struct nc_writer *w, nir_src src)
{
   nc_write_src(w, src.ssa, nir_type_invalid);
}

/* By value alone, so that a constant's line stays the same when its uses change. */
static bool
looks_like_floats(const nir_load_const_instr *constant)
{
   if (constant->def.bit_size < 32)
      return false;

   bool any = false;
   for (unsigned i = 0; i < constant->def.num_components; i++) {
      const double size =
         fabs(nir_const_value_as_float(constant->value[i], constant->def.bit_size));
      if (size != 0 && !(size > 0x1p-24 && size < 0x1p40))
         return false;
      any |= size != 0;
   }
   return any;
}

static void
write_load_const(struct nc_writer *w, const nir_load_const_instr *constant)
{
   nc_put(w, "load_const (");
   write_values(w, &constant->def, constant->value, false);
   nc_put(w, ")");
   if (looks_like_floats(constant)) {
      nc_put(w, "  // ");
      write_values(w, &constant->def, constant->value, true);
   }
}

static char
component_letter(unsigned component, unsigned num_components)
{
   return num_components <= 4 && component < 4 ? "xyzw"[component] : (char)('a' + component);
}

bool
nc_needs_swizzle(const nir_alu_instr *alu, unsigned index)
{
   const nir_alu_src *src = &alu->src[index];
   const unsigned used = nir_ssa_alu_instr_src_components(alu, index);
   bool needed = used != src->src.ssa->num_components;
   for (unsigned i = 0; i < used; i++)
      needed |= src->swizzle[i] != i;
   return needed;
}

static void
write_swizzle(struct nc_writer *w, const nir_alu_instr *alu, unsigned index)
{
   const nir_alu_src *src = &alu->src[index];
   nc_put(w, ".");
   for (unsigned i = 0; i < nir_ssa_alu_instr_src_components(alu, index); i++)
      nc_put(w, "%c", component_letter(src->swizzle[i], src->src.ssa->num_components));
}

/* " // exact, preserve:sz,nan" */
static void
write_fp_math(struct nc_writer *w, unsigned flags)
{
   const char *separator = flags & NC_FP_EXACTNESS ? ", preserve:" : " // preserve:";
   for (const struct nc_enum_name *entry = nc_fp_math_names.entries; flags && entry->name;
        entry++) {
      if (!entry->value || (flags & entry->value) != entry->value)
         continue;
      const bool is_exactness = entry->value & NC_FP_EXACTNESS;
      nc_put(w, "%s%s", is_exactness ? " // " : separator, entry->name);
      separator = is_exactness ? separator : ",";
      flags &= ~entry->value;
   }
}

static void
write_alu(struct nc_writer *w, const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   nc_put(w, "%s%s%s", info->name, alu->no_signed_wrap ? ".nsw" : "",
          alu->no_unsigned_wrap ? ".nuw" : "");
   for (unsigned i = 0; i < info->num_inputs; i++) {
      nc_put(w, i ? ", " : " ");
      nc_write_src(w, alu->src[i].src.ssa, info->input_types[i]);
      if (nc_needs_swizzle(alu, i))
         write_swizzle(w, alu, i);
   }
   write_fp_math(w, nc_alu_float_flags(alu));
}

static void
write_member(struct nc_writer *w, const nir_deref_instr *deref)
{
   const nir_deref_instr *parent = nir_deref_instr_parent(deref);
   const int index = deref->strct.index;
   const bool exists =
      parent && glsl_type_is_struct_or_ifc(parent->type) && index < (int)parent->type->length;
   const char *name = exists ? glsl_get_struct_elem_name(parent->type, index) : NULL;

   /* Members need not have different names. */
   if (name && glsl_get_field_index(parent->type, name) == index)
      nc_put(w, "->%s", nc_name_text(w, name));
   else
      nc_put(w, "->#%d", index);
}

static void
write_deref_link(struct nc_writer *w, const nir_deref_instr *deref)
{
   switch (deref->deref_type) {
   case nir_deref_type_var:
      nc_put(w, "&%s", nc_unique_name(w, NC_NAMES_OF_VARIABLES, deref->var, deref->var->name));
      break;
   case nir_deref_type_cast:
      nc_put(w, "(%s *)", nc_type_text(w, deref->type));
      write_untyped_src(w, deref->parent);
      break;
   case nir_deref_type_struct:
      nc_put(w, "&%%%u", nc_number_of(w, deref->parent.ssa));
      write_member(w, deref);
      break;
   case nir_deref_type_array_wildcard:
      nc_put(w, "&(*%%%u)[*]", nc_number_of(w, deref->parent.ssa));
      break;
   default:
      nc_put(w, "&(*%%%u)[", nc_number_of(w, deref->parent.ssa));
      write_untyped_src(w, deref->arr.index);
      nc_put(w, "]");
   }
}

static void
write_deref(struct nc_writer *w, const nir_deref_instr *deref)
{
   const bool is_wildcard = deref->deref_type == nir_deref_type_array_wildcard;
   nc_put(w, "%s ", is_wildcard ? "deref_array" : nc_instr_name(&deref->instr));
   write_deref_link(w, deref);
   nc_put(w, " (%s %s)", nc_enum_text(w, &nc_mode_names, deref->modes),
          nc_type_text(w, deref->type));

   if (deref->deref_type == nir_deref_type_cast)
      nc_write_attributes(w, nc_cast_fields, deref, &(nir_deref_instr){0}, NULL);
   else if ((deref->deref_type == nir_deref_type_array ||
             deref->deref_type == nir_deref_type_ptr_as_array) &&
            deref->arr.in_bounds)
      nc_put(w, " (in bounds)");
}

static void
write_index(struct nc_writer *w, const nir_intrinsic_instr *intrin, unsigned flag)
{
   const struct nc_index *index = nc_index_info(flag);
   const int value = intrin->const_index[nc_index_slot(intrin, flag)];

   nc_put(w, "%s=", index->spelling);
   if (flag == NIR_INTRINSIC_WRITE_MASK && value) {
      u_foreach_bit(component, value)
         nc_put(w, "%c",
                component_letter(component, MAX2(intrin->num_components, util_last_bit(value))));
   } else if (index->is_cmat_type) {
      struct glsl_cmat_description description;
      memcpy(&description, &value, sizeof(description));
      nc_put(w, "%s", glsl_get_type_name(glsl_cmat_type(&description)));
   } else if (index->enum_table) {
      nc_put(w, "%s", nc_enum_text(w, index->enum_table, value));
   } else {
      nc_put(w, "%d", value);
   }
}

static void
write_intrinsic(struct nc_writer *w, const nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   nc_put(w, "@%s", info->name);
   for (unsigned i = 0; i < info->num_srcs; i++) {
      nc_put(w, i ? ", " : " (");
      write_untyped_src(w, intrin->src[i]);
   }
   if (info->num_srcs)
      nc_put(w, ")");

   unsigned written = 0;
   for (unsigned i = 0; i < info->num_indices; i++) {
      const unsigned flag = info->indices[i];
      if (flag == NIR_INTRINSIC_IO_SEMANTICS) {
         nc_put(w, written++ ? ", " : " (");
         nc_write_io_semantics(w, intrin);
      } else if (flag == NIR_INTRINSIC_IO_XFB) {
         nc_write_xfb_ranges(w, intrin, ", "); /* It comes after the semantics. */
      } else if (!nc_index_info(flag)->is_struct && nc_index_matters(intrin, flag)) {
         nc_put(w, written++ ? ", " : " (");
         write_index(w, intrin, flag);
      }
   }
   if (written)
      nc_put(w, ")");
}

static void
write_tex(struct nc_writer *w, const nir_tex_instr *tex)
{
   nc_put(w, "(%s)%s ", nc_enum_text(w, &nc_alu_type_names, tex->dest_type),
          nc_enum_text(w, &nc_tex_op_names, tex->op));
   for (unsigned i = 0; i < tex->num_srcs; i++) {
      nc_write_src(w, tex->src[i].src.ssa, nir_tex_instr_src_type(tex, i));
      nc_put(w, " (%s), ", nc_enum_text(w, &nc_tex_src_names, tex->src[i].src_type));
   }
   nc_put(w, "%s", nc_enum_text(w, &nc_dim_names, tex->sampler_dim));

   const nir_tex_instr defaults = nc_default_tex(tex);
   nc_write_attributes(w, nc_tex_fields, tex, &defaults, NULL);
}

static void
write_phi(struct nc_writer *w, const nir_phi_instr *phi)
{
   const char *separator = " ";
   nc_put(w, "phi");
   nir_foreach_phi_src(src, phi) {
      nc_put(w, "%sb%u: ", separator, nc_number_of(w, src->pred));
      write_untyped_src(w, src->src);
      separator = ", ";
   }
}

static void
write_call(struct nc_writer *w, const nir_call_instr *call)
{
   nc_put(w, "call %s", nc_unique_name(w, NC_NAMES_OF_FUNCTIONS, call->callee, call->callee->name));
   if (call->indirect_callee.ssa) {
      nc_put(w, " (indirect ");
      write_untyped_src(w, call->indirect_callee);
      nc_put(w, ")");
   }
   for (unsigned i = 0; i < call->num_params; i++) {
      nc_put(w, i ? ", " : " ");
      write_untyped_src(w, call->params[i]);
   }
}

#if !NC_LACKS_cmat_call
static void
write_matrix_call(struct nc_writer *w, const nir_cmat_call_instr *call)
{
   static const char *const names[] = {NC_MATRIX_CALL_NAMES};
   nc_put(w, "cmat_call_%s %s", names[call->op],
          nc_unique_name(w, NC_NAMES_OF_FUNCTIONS, call->callee, call->callee->name));
   if (call->op == nir_cmat_call_op_reduce || call->op == nir_cmat_call_op_reduce_finish)
      nc_put(w, " (reduce=%d)", call->const_index[0]);
   for (unsigned i = 0; i < call->num_params; i++) {
      nc_put(w, i ? ", " : " ");
      write_untyped_src(w, call->params[i]);
   }
}
#endif

void
nc_write_instr(struct nc_writer *w, const nir_instr *instr)
{
   const nir_def *def = nir_instr_def((nir_instr *)instr);
   char size[16] = "";
   if (def)
      snprintf(size, sizeof(size), def->num_components == 1 ? "%u" : "%ux%u", def->bit_size,
               def->num_components);
   nc_put(w, "%-5s ", size);
   if (def)
      nc_put(w, "%%%u = ", nc_number_of(w, def));

   switch (instr->type) {
   case nir_instr_type_alu:
      write_alu(w, nir_instr_as_alu(instr));
      break;
   case nir_instr_type_deref:
      write_deref(w, nir_instr_as_deref(instr));
      break;
   case nir_instr_type_intrinsic:
      write_intrinsic(w, nir_instr_as_intrinsic(instr));
      break;
   case nir_instr_type_load_const:
      write_load_const(w, nir_instr_as_load_const(instr));
      break;
   case nir_instr_type_tex:
      write_tex(w, nir_instr_as_tex(instr));
      break;
   case nir_instr_type_phi:
      write_phi(w, nir_instr_as_phi(instr));
      break;
   case nir_instr_type_call:
      write_call(w, nir_instr_as_call(instr));
      break;
#if !NC_LACKS_cmat_call
   case nir_instr_type_cmat_call:
      write_matrix_call(w, nir_instr_as_cmat_call(instr));
      break;
#endif
   case nir_instr_type_undef:
      nc_put(w, "undefined");
      break;
   default:
      nc_put(w, "%s", nc_instr_text(w, instr));
   }
}
