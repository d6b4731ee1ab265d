/* SPDX-License-Identifier: MIT */

/* Types and variables as C++. */
#include "ir/text/defaults.h"
#include "reducer/export/builder.h"

static const char *
code_struct(struct nc_coder *c, const glsl_type *type)
{
   if (_mesa_hash_table_search(c->names, type))
      return nc_code_name(c, type, "type");

   char *members = ralloc_strdup(c, "");
   for (unsigned i = 0; i < type->length; i++) {
      ralloc_asprintf_append(&members, "%s{%s, %s}", i ? ", " : "",
                             nc_code_type(c, glsl_get_struct_field(type, i)),
                             nc_code_string(c, glsl_get_struct_elem_name(type, i)));
   }

   const char *name = nc_code_name(c, type, "type");
   nc_code(c, "std::vector<glsl_struct_field> %s_fields = {%s};", name, members);

   /* What the C++ constructor leaves. */
   glsl_struct_field defaults = nc_default_member();
   defaults.component = -1;
   for (unsigned i = 0; i < type->length; i++)
      nc_code_fields(c, ralloc_asprintf(c, "%s_fields[%u].", name, i), nc_member_fields,
                     &type->fields.structure[i], &defaults);

   const char *title = nc_code_string(c, glsl_get_type_name(type));
   if (glsl_type_is_interface(type)) {
      nc_code(c, "const glsl_type *%s = glsl_interface_type(%s_fields.data(), %u, %s, %s, %s);",
              name, name, type->length, nc_enum_c(c, &nc_packing_names, type->interface_packing),
              type->interface_row_major ? "true" : "false", title);
   } else {
      nc_code(c,
              "const glsl_type *%s = glsl_struct_type_with_explicit_alignment(%s_fields.data(), "
              "%u, %s, %s, %u);",
              name, name, type->length, title, type->packed ? "true" : "false",
              type->explicit_alignment);
   }
   return name;
}

const char *
nc_code_type(struct nc_coder *c, const glsl_type *type)
{
   if (glsl_type_is_struct_or_ifc(type))
      return code_struct(c, type);
   if (glsl_type_is_array(type))
      return ralloc_asprintf(c, "glsl_array_type(%s, %u, %u)",
                             nc_code_type(c, glsl_get_array_element(type)), type->length,
                             type->explicit_stride);

   if (glsl_type_is_cmat(type)) {
      const struct glsl_cmat_description *matrix = &type->cmat_desc;
      const char *name = nc_code_name(c, ralloc(c, char), "matrix");
      nc_code(c, "const glsl_cmat_description %s = {%s, %s, %u, %u, %s};", name,
              nc_enum_c(c, &nc_base_type_names, matrix->element_type),
              nc_enum_c(c, &nc_scope_names, matrix->scope), matrix->rows, matrix->cols,
              nc_enum_c(c, &nc_cmat_use_names, matrix->use));
      return ralloc_asprintf(c, "glsl_cmat_type(&%s)", name);
   }

   if (!type->explicit_stride && !type->explicit_alignment)
      return ralloc_asprintf(c, "&glsl_type_builtin_%s", glsl_get_type_name(type));
   return ralloc_asprintf(c, "glsl_simple_explicit_type(%s, %u, %u, %u, %s, %u)",
                          nc_enum_c(c, &nc_base_type_names, type->base_type), type->vector_elements,
                          type->matrix_columns, type->explicit_stride,
                          type->interface_row_major ? "true" : "false", type->explicit_alignment);
}

/* Returns its name. What is zero needs no statement. */
static const char *
code_constant(struct nc_coder *c, const nir_constant *constant, const glsl_type *type)
{
   const char *name = nc_code_name(c, ralloc(c, char), "value");
   nc_code(c, "nir_constant *%s = rzalloc(b->shader, nir_constant);", name);
   if (constant->is_null_constant)
      nc_code(c, "%s->is_null_constant = true;", name);
   for (unsigned i = 0; glsl_type_is_vector_or_scalar(type) && i < type->vector_elements; i++) {
      if (constant->values[i].u64)
         nc_code(c, "%s->values[%u].u64 = 0x%" PRIx64 ";", name, i, constant->values[i].u64);
   }
   if (!constant->num_elements)
      return name;

   nc_code(c, "%s->num_elements = %u;", name, constant->num_elements);
   nc_code(c, "%s->elements = ralloc_array(b->shader, nir_constant *, %u);", name,
           constant->num_elements);
   for (unsigned i = 0; i < constant->num_elements; i++) {
      const char *element =
         code_constant(c, constant->elements[i],
                       glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, i)
                                                        : glsl_get_array_element(type));
      nc_code(c, "%s->elements[%u] = %s;", name, i, element);
   }
   return name;
}

/* What nir_variable_create() leaves. */
static nir_variable
created(const struct nc_coder *c, nir_variable_mode mode)
{
   nir_variable var = nc_default_variable(mode);
   var.data.read_only |= mode == nir_var_shader_in;
   if ((mode == nir_var_shader_in && c->stage != MESA_SHADER_VERTEX &&
        c->stage != MESA_SHADER_KERNEL) ||
       (mode == nir_var_shader_out && c->stage != MESA_SHADER_FRAGMENT))
      var.data.interpolation = INTERP_MODE_SMOOTH;
   return var;
}

static void
code_data(struct nc_coder *c, const char *through, const nir_variable *var, nir_variable defaults)
{
   if (var->data.mode & (nir_var_shader_in | nir_var_shader_out)) {
      nc_code(c, "%sdata.location = %s;", through,
              nc_code_location(c, var->data.mode, var->data.location));
      defaults.data.location = var->data.location;
   }
   nc_code_fields(c, through, nc_variable_fields, var, &defaults);
}

static void
code_members(struct nc_coder *c, const char *name, const nir_variable *var)
{
   nc_code(c, "%s->num_members = %u;", name, var->num_members);
   nc_code(c,
           "%s->members = (decltype(%s->members))rzalloc_size(b->shader, %u * sizeof(%s->data));",
           name, name, var->num_members, name);
   for (unsigned i = 0; i < var->num_members; i++) {
      const nir_variable member = {.type = var->type, .data = var->members[i]};
      const char *holder = nc_code_name(c, &var->members[i], "member");
      nc_code(c, "nir_variable %s = {};", holder);
      nc_code(c, "%s.data.mode = %s;", holder, nc_enum_c(c, &nc_mode_names, member.data.mode));
      code_data(c, ralloc_asprintf(c, "%s.", holder), &member, nc_default_variable(0));
      nc_code(c, "%s->members[%u] = %s.data;", name, i, holder);
   }
}

void
nc_code_variable(struct nc_coder *c, const nir_variable *var)
{
   const char *type = nc_code_type(c, var->type), *title = nc_code_string(c, var->name);
   const char *name = nc_code_name(c, var, "var");
   if (var->data.mode == nir_var_function_temp) {
      nc_code(c, "UNUSED nir_variable *%s = nir_local_variable_create(b->impl, %s, %s);", name,
              type, title);
   } else {
      nc_code(c, "UNUSED nir_variable *%s = nir_variable_create(b->shader, %s, %s, %s);", name,
              nc_enum_c(c, &nc_mode_names, var->data.mode), type, title);
   }

   code_data(c, ralloc_asprintf(c, "%s->", name), var, created(c, var->data.mode));
   if (var->num_members)
      code_members(c, name, var);
   if (var->interface_type)
      nc_code(c, "%s->interface_type = %s;", name, nc_code_type(c, var->interface_type));
   if (var->pointer_initializer)
      nc_code(c, "%s->pointer_initializer = %s;", name,
              nc_code_name(c, var->pointer_initializer, "var"));

   if (var->constant_initializer)
      nc_code(c, "%s->constant_initializer = %s;", name,
              code_constant(c, var->constant_initializer, var->type));
}
