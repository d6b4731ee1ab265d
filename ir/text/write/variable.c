/* SPDX-License-Identifier: MIT */

/* Writing types with their layouts, and variables with their exact initialisers. */
#include "ir/text/defaults.h"
#include "ir/text/io.h"
#include "ir/text/write/writer.h"

#define ELEMENTS_PER_LINE 8

static const char *
struct_name(struct nc_writer *w, const glsl_type *type)
{
   const struct hash_entry *declared = _mesa_hash_table_search(w->names, type);
   if (declared)
      return declared->data;

   /* This declares the structs inside it first. */
   const char **member_types = ralloc_array(w, const char *, type->length);
   for (unsigned i = 0; i < type->length; i++)
      member_types[i] = nc_type_text(w, glsl_get_struct_field(type, i));

   struct _mesa_string_buffer *const out = w->out;
   w->out = w->structs;

   const char *name = nc_unique_name(w, NC_NAMES_OF_TYPES, type, glsl_get_type_name(type));
   nc_put(w, "%s %s", glsl_type_is_interface(type) ? "interface" : "struct", name);
   nc_write_attributes(w, nc_struct_fields, type, &(glsl_type){0}, NULL);
   nc_put(w, " {\n");

   const glsl_struct_field defaults = nc_default_member();
   for (unsigned i = 0; i < type->length; i++) {
      nc_put(w, "    %s %s", member_types[i], nc_name_text(w, glsl_get_struct_elem_name(type, i)));
      nc_write_attributes(w, nc_member_fields, &type->fields.structure[i], &defaults, NULL);
      nc_put(w, ";\n");
   }
   nc_put(w, "}\n");

   w->out = out;
   return name;
}

const char *
nc_type_text(struct nc_writer *w, const glsl_type *type)
{
   const glsl_type *element = glsl_without_array(type);
   const char *name =
      glsl_type_is_struct_or_ifc(element) ? struct_name(w, element) : glsl_get_type_name(element);
   if (type == element)
      return name;

   char *text = ralloc_strdup(w, name);
   for (; type != element; type = glsl_get_array_element(type)) {
      ralloc_strcat(&text, "[");
      if (type->length)
         ralloc_asprintf_append(&text, "%u%s", type->length, type->explicit_stride ? ", " : "");
      if (type->explicit_stride)
         ralloc_asprintf_append(&text, "stride=%u", type->explicit_stride);
      ralloc_strcat(&text, "]");
   }
   return text;
}

static void
write_vector(struct nc_writer *w, const nir_constant *constant, const glsl_type *type)
{
   const unsigned count = glsl_get_vector_elements(type);
   const bool is_float = glsl_type_is_float_16_32_64(type);
   for (unsigned i = 0; i < count; i++) {
      nc_put(w, "%s%s",
             i           ? ", "
             : count > 1 ? "{ "
                         : "",
             nc_literal_text(w, constant->values[i], glsl_get_bit_size(type), is_float));
   }
   if (count > 1)
      nc_put(w, " }");
}

static void
write_constant(struct nc_writer *w, const nir_constant *constant, const glsl_type *type)
{
   if (constant->is_null_constant) {
      nc_put(w, "null");
      return;
   }
   if (glsl_type_is_vector_or_scalar(type)) {
      write_vector(w, constant, type);
      return;
   }

   nc_put(w, "{");
   for (unsigned i = 0; i < constant->num_elements; i++) {
      const bool wraps = constant->num_elements > ELEMENTS_PER_LINE && i % ELEMENTS_PER_LINE == 0;
      nc_put(w, "%s%s", i ? "," : "", wraps ? "\n        " : " ");
      write_constant(w, constant->elements[i],
                     glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, i)
                                                      : glsl_get_array_element(type));
   }
   nc_put(w, " }");
}

/* The location of an input or an output stands apart, by its name. */
static void
write_data(struct nc_writer *w, const nir_variable *var, const char *extra)
{
   nir_variable defaults = nc_default_variable(var->data.mode);
   const char *location = nc_location_name(w->stage, var->data.mode, var->data.location);
   if (location) {
      nc_put(w, " (%s)", location);
      defaults.data.location = var->data.location;
   }
   nc_write_attributes(w, nc_variable_fields, var, &defaults, extra);
}

void
nc_write_variable(struct nc_writer *w, const nir_variable *var)
{
   const char *type = nc_type_text(w, var->type);
   nc_put(w, "decl_var %s %s %s", nc_enum_text(w, &nc_mode_names, var->data.mode), type,
          nc_unique_name(w, NC_NAMES_OF_VARIABLES, var, var->name));

   write_data(w, var,
              var->interface_type
                 ? ralloc_asprintf(w, "interface_type=%s", nc_type_text(w, var->interface_type))
                 : NULL);

   if (var->constant_initializer) {
      nc_put(w, " = ");
      write_constant(w, var->constant_initializer, var->type);
   }
   const nir_variable *pointee = var->pointer_initializer;
   if (pointee)
      nc_put(w, " = &%s", nc_unique_name(w, NC_NAMES_OF_VARIABLES, pointee, pointee->name));
   nc_put(w, "\n");

   for (unsigned i = 0; i < var->num_state_slots; i++) {
      nc_put(w, "    decl_state");
      for (unsigned t = 0; t < STATE_LENGTH; t++)
         nc_put(w, " %u", (uint16_t)var->state_slots[i].tokens[t]);
      nc_put(w, "\n");
   }
   for (unsigned i = 0; i < var->num_members; i++) {
      const nir_variable member = {.type = var->type, .data = var->members[i]};
      nc_put(w, "    decl_member %s", nc_enum_text(w, &nc_mode_names, member.data.mode));
      write_data(w, &member, NULL);
      nc_put(w, "\n");
   }
}
