/* SPDX-License-Identifier: MIT */

/* Reading the deref instructions:
 *
 *    64 %1 = deref_var &table (constant Pair[4])
 *    64 %2 = deref_array &(*%1)[%0] (constant Pair)
 *    64 %3 = deref_struct &%2->first (constant float)
 *    64 %4 = deref_cast (uint *)%3 (constant uint) (ptr_stride=4, align_mul=4)
 *
 * Except on a cast, the mode and type follow from the parent, and are checked if they are given.
 */
#include "ir/text/read/reader.h"

static nir_deref_instr *
read_parent(struct nc_reader *r)
{
   nc_peek(r);
   const char *const where = r->at;
   nir_deref_instr *parent = nir_src_as_deref(nir_src_for_ssa(nc_read_src(r)));
   if (!parent)
      nc_fail_at(r, where, "the parent of this deref must be a deref");
   return parent;
}

static nir_deref_instr *
create_child(struct nc_reader *r, nir_deref_type kind, nir_deref_instr *parent,
             const glsl_type *type)
{
   nir_deref_instr *deref = nir_deref_instr_create(r->shader, kind);
   deref->parent = nir_src_for_ssa(&parent->def);
   deref->modes = parent->modes;
   deref->type = type;
   return deref;
}

static nir_deref_instr *
read_var(struct nc_reader *r)
{
   nc_expect(r, "&");
   nir_deref_instr *deref = nir_deref_instr_create(r->shader, nir_deref_type_var);
   deref->var = nc_read_variable_name(r);
   deref->modes = deref->var->data.mode;
   deref->type = deref->var->type;
   return deref;
}

static nir_deref_instr *
read_struct(struct nc_reader *r)
{
   nc_expect(r, "&");
   nir_deref_instr *parent = read_parent(r);
   nc_expect(r, "->");

   const struct nc_text_name name = nc_read_name(r, "(", "a member");
   unsigned long index = ULONG_MAX;
   if (glsl_type_is_struct_or_ifc(parent->type))
      index = name.name ? (unsigned long)glsl_get_field_index(parent->type, name.name)
                        : strtoul(name.key + 1, NULL, 10);
   if (index >= parent->type->length)
      nc_fail_at(r, name.where, "%s has no member '%s'", glsl_get_type_name(parent->type),
                 name.key);

   nir_deref_instr *deref =
      create_child(r, nir_deref_type_struct, parent, glsl_get_struct_field(parent->type, index));
   deref->strct.index = index;
   return deref;
}

/* Mesa prints a constant index as its value. */
static nir_def *
read_index(struct nc_reader *r, unsigned bit_size)
{
   if (nc_peek(r) == '%')
      return nc_read_src(r);

   const char *const where = r->at;
   const uint64_t value = nc_read_integer(r, bit_size);
   return nc_scalar_constant(r, value, bit_size, where);
}

static nir_deref_instr *
read_array(struct nc_reader *r, nir_deref_type kind)
{
   nc_expect(r, "&");
   nc_expect(r, "(");
   nc_expect(r, "*");
   nir_deref_instr *parent = read_parent(r);
   nc_expect(r, ")");

   const glsl_type *type = parent->type;
   if (kind == nir_deref_type_array) {
      if (!glsl_type_is_array_or_matrix(type) && !glsl_type_is_vector(type))
         nc_fail_at(r, r->at, "%s has no elements", glsl_get_type_name(type));
      type = glsl_get_array_element(type);
   }

   nc_expect(r, "[");
   const bool is_wildcard = kind == nir_deref_type_array && nc_accept(r, "*");
   nir_deref_instr *deref =
      create_child(r, is_wildcard ? nir_deref_type_array_wildcard : kind, parent, type);
   if (!is_wildcard)
      deref->arr.index = nir_src_for_ssa(read_index(r, parent->def.bit_size));
   nc_expect(r, "]");
   return deref;
}

/* Whether two types differ in no more than their layouts. */
static bool
types_agree(const glsl_type *a, const glsl_type *b)
{
   if (a == b)
      return true;
   if (glsl_type_is_array(a) && glsl_type_is_array(b))
      return a->length == b->length && types_agree(a->fields.array, b->fields.array);
   if (glsl_type_is_struct_or_ifc(a) && glsl_type_is_struct_or_ifc(b))
      return !strcmp(glsl_get_type_name(a), glsl_get_type_name(b));
   return a->base_type <= GLSL_TYPE_BOOL && a->base_type == b->base_type &&
          a->vector_elements == b->vector_elements && a->matrix_columns == b->matrix_columns;
}

/* "(mode type)". For a cast this sets the modes, and the type may be left out. */
static void
read_mode_and_type(struct nc_reader *r, nir_deref_instr *deref)
{
   const char *const where = r->at;
   nc_expect(r, "(");
   const nir_variable_mode modes = nc_read_enum(r, &nc_mode_names);
   if (deref->deref_type == nir_deref_type_cast)
      deref->modes = modes;
   if (modes != deref->modes)
      nc_fail_at(r, where, "the mode here is %s", nc_enum_text(r, &nc_mode_names, deref->modes));

   if (r->form != NC_EXACT && !nc_accept(r, "highp") && !nc_accept(r, "mediump"))
      nc_accept(r, "lowp");
   const glsl_type *type = nc_looking_at(r, ")") ? deref->type : nc_read_type(r);

   /* nir_validate lets this kind have a type of its own. */
   if (deref->deref_type == nir_deref_type_ptr_as_array && r->form == NC_EXACT)
      deref->type = type;
   if (!types_agree(type, deref->type))
      nc_fail_at(r, where, "the type here is %s, not %s", glsl_get_type_name(deref->type),
                 glsl_get_type_name(type));
   nc_expect(r, ")");
}

static nir_deref_instr *
read_cast(struct nc_reader *r)
{
   nir_deref_instr *deref = nir_deref_instr_create(r->shader, nir_deref_type_cast);
   nc_expect(r, "(");
   deref->type = nc_read_type(r);
   nc_expect(r, "*");
   nc_expect(r, ")");
   deref->parent = nir_src_for_ssa(
      nc_read_operand(r, (struct nc_wanted){.size = {nir_get_ptr_bitsize(r->shader), 1}}));
   read_mode_and_type(r, deref);
   deref->type = nc_lay_out(r, deref->type, deref->modes);

   deref->cast.ptr_stride = deref->cast.align_mul = deref->cast.align_offset = 0;
   if (!nc_read_attributes(r, nc_cast_fields, deref, NULL, NULL) && r->form == NC_TYPED)
      deref->cast.ptr_stride = glsl_get_cl_size(deref->type);
   return deref;
}

static nir_deref_instr *
read_link(struct nc_reader *r, struct nc_token kind)
{
   if (!strcmp(kind.text, "deref_var"))
      return read_var(r);
   if (!strcmp(kind.text, "deref_struct"))
      return read_struct(r);
   if (!strcmp(kind.text, "deref_array"))
      return read_array(r, nir_deref_type_array);
   if (!strcmp(kind.text, "deref_ptr_as_array"))
      return read_array(r, nir_deref_type_ptr_as_array);
   if (!strcmp(kind.text, "deref_cast"))
      return read_cast(r);
   nc_fail_at(r, kind.where, "there is no '%s'", kind.text);
}

nir_instr *
nc_read_deref(struct nc_reader *r, struct nc_token kind, struct nc_size size)
{
   nir_deref_instr *deref = read_link(r, kind);
   if (deref->deref_type != nir_deref_type_cast && nc_peek(r) == '(' &&
       !nc_looking_at(r, "(in bounds)"))
      read_mode_and_type(r, deref);
   if (deref->deref_type == nir_deref_type_array ||
       deref->deref_type == nir_deref_type_ptr_as_array)
      deref->arr.in_bounds = nc_accept(r, "(in bounds)");

   if (!size.bit_size && deref->deref_type == nir_deref_type_var)
      size = (struct nc_size){nir_get_ptr_bitsize(r->shader), 1};
   else if (!size.bit_size)
      size = (struct nc_size){deref->parent.ssa->bit_size, deref->parent.ssa->num_components};
   nir_def_init(&deref->instr, &deref->def, size.num_components, size.bit_size);
   return &deref->instr;
}
