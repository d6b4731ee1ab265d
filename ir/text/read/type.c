/* SPDX-License-Identifier: MIT */

/* Reading types, and the declarations of structs. */
#include "ir/text/builtin_types.h"
#include "ir/text/defaults.h"
#include "ir/text/read/reader.h"

#include <ctype.h>

#define TYPE_NAME_STOPS "[]()*,;{}"

/* Mesa names a vector or matrix with a layout "NAMEx<stride>a<alignment>B", then "RM" if it is
 * row-major.
 */
static const glsl_type *
explicit_type(struct nc_reader *r, const char *name)
{
   const char *layout = strrchr(name, 'x');
   if (!layout)
      return NULL;

   char *end;
   const unsigned long stride = strtoul(layout + 1, &end, 10);
   if (*end != 'a')
      return NULL;
   const unsigned long alignment = strtoul(end + 1, &end, 10);
   const bool row_major = !strcmp(end, "BRM");
   if (!row_major && strcmp(end, "B") != 0)
      return NULL;

   const glsl_type *bare = nc_builtin_type(ralloc_strndup(r, name, layout - name));
   if (!bare || !(glsl_type_is_vector(bare) || glsl_type_is_matrix(bare)) ||
       (row_major && !glsl_type_is_matrix(bare)) || (!stride && !alignment) || stride > INT32_MAX ||
       alignment > INT32_MAX || !util_is_power_of_two_or_zero(alignment) ||
       (alignment && stride % alignment))
      return NULL;
   return glsl_simple_explicit_type(bare->base_type, bare->vector_elements, bare->matrix_columns,
                                    stride, row_major, alignment);
}

/* coopmat<float16_t, SCOPE_SUBGROUP, 16, 16, A> */
static const glsl_type *
read_cmat_type(struct nc_reader *r)
{
   const struct nc_token name = nc_scan(r, "");
   const glsl_type *element = nc_builtin_type(name.text);
   if (!element || !glsl_type_is_scalar(element))
      nc_fail_at(r, name.where, "expected a scalar type");

   struct glsl_cmat_description description = {.element_type = element->base_type};
   nc_expect(r, ",");
   if (nc_peek(r) && nc_starts_with(r->at, "SCOPE_"))
      r->at += 6;
   description.scope = nc_read_enum(r, &nc_scope_names);
   nc_expect(r, ",");
   description.rows = nc_read_integer(r, 8);
   nc_expect(r, ",");
   description.cols = nc_read_integer(r, 8);
   nc_expect(r, ",");
   description.use = nc_read_enum(r, &nc_cmat_use_names);
   nc_expect(r, ">");
   return glsl_cmat_type(&description);
}

struct struct_size {
   unsigned members, depth;
};

static struct struct_size
size_of(struct nc_reader *r, const glsl_type *type)
{
   unsigned dimensions = 0;
   for (; glsl_type_is_array(type); type = glsl_get_array_element(type))
      dimensions++;

   const struct struct_size *known = nc_look_up(r->members, type);
   return known ? (struct struct_size){known->members, known->depth + dimensions}
                : (struct struct_size){0, dimensions};
}

static void
check_depth(struct nc_reader *r, unsigned depth)
{
   nc_count(r, &depth, 0, NC_TEXT_MAX_TYPE_DEPTH, "levels of arrays and structs");
}

/* "[4]", "[]" or "[4, stride=16]", any number of times. The first is the outermost. */
static const glsl_type *
read_dimensions(struct nc_reader *r, const glsl_type *element, unsigned depth)
{
   if (*r->at != '[')
      return element;
   check_depth(r, depth + 1);
   r->at++;

   const unsigned length = isdigit((unsigned char)nc_peek(r)) ? nc_read_integer(r, 32) : 0;
   unsigned stride = 0;
   if (nc_accept(r, ",") || nc_looking_at(r, "stride")) {
      nc_expect(r, "stride");
      nc_expect(r, "=");
      stride = nc_read_integer(r, 32);
   }
   nc_expect(r, "]");
   return glsl_array_type(read_dimensions(r, element, depth + 1), length, stride);
}

static const glsl_type *
find_type(struct nc_reader *r, const struct nc_text_name *name)
{
   const glsl_type *type = nc_look_up(r->structs, name->key);
   if (type || !name->name || name->key[0] == '"')
      return type;
   type = nc_builtin_type(name->name);
   return type ? type : explicit_type(r, name->name);
}

const glsl_type *
nc_read_type(struct nc_reader *r)
{
   const glsl_type *type;
   if (nc_accept(r, "coopmat<")) {
      type = read_cmat_type(r);
   } else {
      const struct nc_text_name name = nc_read_name(r, TYPE_NAME_STOPS, "a type");
      type = find_type(r, &name);
      if (!type && r->form != NC_EXACT) {
         r->at += strspn(r->at, "[]#0123456789");
         type = nc_guess_type(r, name.where, r->at);
         check_depth(r, type ? size_of(r, type).depth : 0);
      }
      if (!type)
         nc_fail_at(r, name.where, "'%s' is neither a built-in type nor a declared struct",
                    name.key);
   }

   type = read_dimensions(r, type, size_of(r, type).depth);

   /* Mesa prints "#N" after a type whose name it has already used. */
   if (*r->at == '#')
      r->at += 1 + strspn(r->at + 1, "0123456789");
   return type;
}

const glsl_type *
nc_make_struct(struct nc_reader *r, const glsl_type *shape, const char *name,
               const glsl_struct_field *members, unsigned count)
{
   struct struct_size *size = rzalloc(r, struct struct_size);
   for (unsigned i = 0; i < count; i++) {
      const struct struct_size inner = size_of(r, members[i].type);
      nc_count(r, &size->members, inner.members + 1, NC_TEXT_MAX_MEMBERS, "members in a struct");
      size->depth = MAX2(size->depth, inner.depth);
   }
   check_depth(r, ++size->depth);

   const glsl_type *type = glsl_type_is_interface(shape)
                              ? glsl_interface_type(members, count, shape->interface_packing,
                                                    shape->interface_row_major, name)
                              : glsl_struct_type_with_explicit_alignment(
                                   members, count, name, shape->packed, shape->explicit_alignment);
   _mesa_hash_table_insert(r->members, type, size);
   return type;
}

static glsl_struct_field
read_member(struct nc_reader *r)
{
   glsl_struct_field member = nc_default_member();
   member.type = nc_read_type(r);

   const struct nc_text_name name = nc_read_name(r, "(;", "the member's name");
   member.name = name.name ? name.name : "";
   nc_read_attributes(r, nc_member_fields, &member, NULL, NULL);
   nc_expect(r, ";");
   return member;
}

void
nc_read_struct(struct nc_reader *r, bool is_interface)
{
   const struct nc_text_name name = nc_read_name(r, TYPE_NAME_STOPS, "the struct's name");
   if (nc_look_up(r->structs, name.key))
      nc_fail_at(r, name.where, "'%s' is already declared", name.key);

   glsl_type shape = {.base_type = is_interface ? GLSL_TYPE_INTERFACE : GLSL_TYPE_STRUCT};
   nc_read_attributes(r, nc_struct_fields, &shape, NULL, NULL);
   if (!util_is_power_of_two_or_zero(shape.explicit_alignment))
      nc_fail_at(r, name.where, "the alignment of '%s' is not a power of two", name.key);
   nc_expect(r, "{");

   struct util_dynarray members = nc_array(r);
   unsigned count = 0;
   while (!nc_next_statement(r) || !nc_accept(r, "}")) {
      nc_count(r, &count, 1, NC_TEXT_MAX_MEMBERS, "members in a struct");
      const glsl_struct_field member = read_member(r);
      nc_append(&members, glsl_struct_field, member);
   }

   const glsl_type *type =
      nc_make_struct(r, &shape, name.name ? name.name : "", members.data, count);
   _mesa_hash_table_insert(r->structs, name.key, (void *)type);
   nc_accept(r, ";");
   nc_end_line(r);
}

static bool
lacks_layout(const glsl_type *type)
{
   if (glsl_type_is_struct_or_ifc(type))
      return type->length && glsl_get_struct_field_offset(type, 0) < 0;
   return glsl_type_is_array_or_matrix(type) && !type->explicit_stride;
}

/* Of a scalar or a vector. */
static void
std430_size_align(const glsl_type *type, unsigned *size, unsigned *alignment)
{
   const unsigned bytes = glsl_type_is_boolean(type) ? 4 : glsl_get_bit_size(type) / 8;
   *size = bytes * type->vector_elements;
   *alignment = bytes * util_next_power_of_two(type->vector_elements);
}

const glsl_type *
nc_lay_out(struct nc_reader *r, const glsl_type *type, nir_variable_mode modes)
{
   const nir_variable_mode buffers =
      nir_var_mem_ubo | nir_var_mem_ssbo | nir_var_mem_push_const | nir_var_mem_global;
   if (r->form == NC_EXACT || (modes & ~buffers) || !lacks_layout(type))
      return type;

   const bool is_kernel = r->shader->info.stage == MESA_SHADER_KERNEL;
   unsigned size, alignment;
   return glsl_get_explicit_type_for_size_align(
      type, is_kernel ? glsl_get_cl_type_size_align : std430_size_align, &size, &alignment);
}
