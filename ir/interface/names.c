/* SPDX-License-Identifier: MIT */

#include "ir/interface/names.h"

#include "ir/interface/io.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

uint32_t
nc_name_hash(const char *name)
{
   return XXH32(name, strlen(name), 0);
}

const struct nc_binding *
nc_find_named(const struct nc_interface *interface, enum nc_name_kind kind, const char *name)
{
   if (!name || !interface->quirks.uniform_unit)
      return NULL;

   const uint32_t hash = nc_name_hash(name);
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_NAME && row->set == kind && row->slot == hash)
         return row;
   }
   return NULL;
}

struct nc_binding
nc_named_row(enum nc_name_kind kind, const char *name, struct nc_binding row)
{
   row.location = NC_LOCATION_NAME;
   row.set = kind;
   row.slot = nc_name_hash(name);
   return row;
}

bool
nc_row_is_of_variable(const struct nc_binding *row, const nir_variable *var)
{
   if (row->location == NC_LOCATION_VARIABLE)
      return (int)row->slot == var->data.location;
   return row->location == NC_LOCATION_NAME && row->set == NC_NAME_OF_UNIFORM && var->name &&
          row->slot == nc_name_hash(var->name);
}

const char *
nc_block_name(const nir_variable *var)
{
   return var->interface_type ? glsl_get_type_name(glsl_without_array(var->interface_type)) : NULL;
}

bool
nc_is_block_instance(const nir_variable *var)
{
   return glsl_type_is_interface(glsl_without_array(var->type));
}

static unsigned
vec4_size(const glsl_type *type)
{
   return NC_SLOT_SIZE * glsl_count_vec4_slots(type, false, false);
}

const glsl_type *
nc_vec4_layout(const glsl_type *type)
{
   if (glsl_type_is_array(type)) {
      const glsl_type *element = glsl_get_array_element(type);
      return glsl_array_type(nc_vec4_layout(element), glsl_get_length(type), vec4_size(element));
   }
   if (glsl_type_is_matrix(type))
      return glsl_explicit_matrix_type(type, vec4_size(glsl_get_column_type(type)), false);
   if (!glsl_type_is_struct(type))
      return type;

   glsl_struct_field *fields =
      ralloc_memdup(NULL, type->fields.structure, type->length * sizeof(*fields));
   for (unsigned i = 0, offset = 0; i < type->length; i++) {
      fields[i].offset = offset;
      offset += vec4_size(fields[i].type);
      fields[i].type = nc_vec4_layout(fields[i].type);
   }
   type = glsl_struct_type(fields, type->length, glsl_get_type_name(type), false);
   ralloc_free(fields);
   return type;
}

const glsl_type *
nc_block_layout(const struct nc_interface *interface, const nir_variable *var)
{
   const unsigned layout = interface->quirks.implicit_layout;
   return layout ? glsl_get_explicit_interface_type(var->interface_type, layout == 430)
                 : var->interface_type;
}

/* NULL unless the variable is one member of a block. */
static const glsl_struct_field *
member_of_block(const struct nc_interface *interface, const nir_variable *var)
{
   const glsl_type *block = nc_block_layout(interface, var);
   const int index =
      nc_is_block_instance(var) || !var->name ? -1 : glsl_get_field_index(block, var->name);
   return index < 0 ? NULL : glsl_get_struct_field_data(block, index);
}

uint32_t
nc_offset_in_block(const struct nc_interface *interface, const nir_variable *var)
{
   const glsl_struct_field *member = member_of_block(interface, var);
   return member ? MAX2(member->offset, 0) : 0;
}

const glsl_type *
nc_variable_layout(const struct nc_interface *interface, const nir_variable *var)
{
   if (var->data.mode == nir_var_uniform && nc_find_named(interface, NC_NAME_OF_UNIFORM, var->name))
      return nc_vec4_layout(var->type);
   if (!(var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo)) || !var->interface_type ||
       !interface->quirks.implicit_layout)
      return var->type;

   const glsl_struct_field *member = member_of_block(interface, var);
   return member ? member->type
                 : glsl_type_wrap_in_arrays(nc_block_layout(interface, var), var->type);
}

static size_t
name_length(const char *path)
{
   return strcspn(path, ".[");
}

static bool
starts_with_name(const char *path, const char *name)
{
   return name && strlen(name) == name_length(path) && nc_starts_with(path, name);
}

/* `name` gets the members on the way, and `element` counts through all of the arrays. A subscript
 * that is left out is 0.
 */
static bool
follow_path(const char *path, struct nc_uniform *uniform, char **name, unsigned *element)
{
   while (glsl_type_is_array(uniform->type) || glsl_type_is_struct_or_ifc(uniform->type)) {
      const glsl_type *type = uniform->type;
      if (glsl_type_is_array(type)) {
         char *end = (char *)path;
         const unsigned long index = *path == '[' ? strtoul(path + 1, &end, 0) : 0;
         if ((*path == '[' && *end++ != ']') || index >= MAX2(glsl_get_length(type), 1))
            return false;
         path = end;
         *element = *element * glsl_get_length(type) + index;
         uniform->stride = glsl_get_explicit_stride(type);
         uniform->offset += index * uniform->stride;
         uniform->type = glsl_get_array_element(type);
         continue;
      }

      unsigned field = 0;
      while (*path == '.' && field < glsl_get_length(type) &&
             !starts_with_name(path + 1, glsl_get_struct_elem_name(type, field)))
         field++;
      if (*path != '.' || field == glsl_get_length(type))
         return false;
      path += 1 + name_length(path + 1);
      ralloc_asprintf_append(name, ".%s", glsl_get_struct_elem_name(type, field));
      uniform->offset += MAX2(glsl_get_struct_field_offset(type, field), 0);
      uniform->type = glsl_get_struct_field(type, field);
   }
   return !*path;
}

static bool
find_in_variable(const struct nc_interface *interface, const nir_variable *var, const char *path,
                 struct nc_uniform *uniform)
{
   const bool in_block = var->data.mode == nir_var_mem_ubo;
   if (!starts_with_name(path, nc_is_block_instance(var) ? nc_block_name(var) : var->name))
      return false;

   *uniform = (struct nc_uniform){var, nc_variable_layout(interface, var),
                                  .offset = in_block ? nc_offset_in_block(interface, var) : 0};
   char *name = ralloc_strdup(NULL, var->name);
   unsigned element = 0;
   const bool found = follow_path(path + name_length(path), uniform, &name, &element);
   const bool opaque = glsl_contains_opaque(uniform->type);
   const struct nc_binding *row =
      in_block ? nc_find_named(interface, NC_NAME_OF_BLOCK, nc_block_name(var))
               : nc_find_named(interface, NC_NAME_OF_UNIFORM, opaque ? name : var->name);
   ralloc_free(name);
   uniform->arg = row ? row->index + (opaque ? element : 0) : 0;
   return found && row && row->resource == NC_RESOURCE_ARG && uniform->arg < nc_num_args(interface);
}

bool
nc_find_uniform(const struct nc_interface *interface, const nir_shader *shader, const char *path,
                struct nc_uniform *uniform)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform | nir_var_image | nir_var_mem_ubo) {
      if (find_in_variable(interface, var, path, uniform))
         return true;
   }
   return false;
}

char *
nc_varying_name(void *mem_ctx, const nir_variable *var, unsigned member)
{
   const char *name = nc_is_block_instance(var)
                         ? glsl_get_struct_elem_name(glsl_without_array(var->type), member)
                         : var->name;
   if (!var->interface_type || !name)
      return ralloc_strdup(mem_ctx, name);
   return ralloc_asprintf(mem_ctx, "%s.%s", nc_block_name(var), name);
}

/* gl_nir_lower_named_interface_blocks() is what makes these arrays compact. */
static bool
is_compact_builtin(const char *name, const glsl_type *type)
{
   return name && glsl_type_is_array(type) && glsl_type_is_scalar(glsl_without_array(type)) &&
          (!strcmp(name, "gl_ClipDistance") || !strcmp(name, "gl_CullDistance") ||
           !strncmp(name, "gl_TessLevel", strlen("gl_TessLevel")));
}

static void
place(const struct nc_interface *interface, const nir_variable *var, unsigned member,
      struct nir_variable_data *data)
{
   char *name = nc_varying_name(NULL, var, member);
   const struct nc_binding *row = nc_find_named(
      interface, var->data.mode == nir_var_shader_in ? NC_NAME_OF_INPUT : NC_NAME_OF_OUTPUT, name);
   if (row && !data->explicit_location) {
      data->location = MIN2(row->index, NC_NUM_IO_SLOTS);
      data->location_frac = 0;
   }
   ralloc_free(name);
}

static struct nir_variable_data
member_data(const nir_variable *var, const glsl_struct_field *field)
{
   struct nir_variable_data data = var->data;
   data.location = field->location;
   data.explicit_location = field->location >= 0;
   data.location_frac = MAX2(field->component, 0);
   data.interpolation = field->interpolation;
   data.centroid = field->centroid;
   data.sample = field->sample;
   data.patch = field->patch;
   data.compact = is_compact_builtin(field->name, field->type);
   return data;
}

const nir_variable *
nc_placed_variable(void *mem_ctx, const struct nc_interface *interface, const nir_variable *var)
{
   if (!interface->quirks.implicit_layout || var->num_members)
      return var;

   nir_variable *placed = ralloc_memdup(mem_ctx, var, sizeof(*var));
   if (!nc_is_block_instance(var)) {
      placed->data.compact |= is_compact_builtin(var->name, var->type);
      place(interface, var, 0, &placed->data);
      return placed;
   }

   const glsl_type *block = glsl_without_array(var->type);
   placed->num_members = glsl_get_length(block);
   placed->members = ralloc_array(placed, struct nir_variable_data, placed->num_members);
   for (unsigned i = 0; i < placed->num_members; i++) {
      placed->members[i] = member_data(var, glsl_get_struct_field_data(block, i));
      place(interface, var, i, &placed->members[i]);
   }
   return placed;
}
