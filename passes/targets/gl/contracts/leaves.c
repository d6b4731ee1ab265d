/* SPDX-License-Identifier: MIT */

/* The names of a program's resources, by the rules for enumerating them in OpenGL's "Program
 * Interfaces".
 */

#include "ir/interface/names.h"
#include "passes/targets/gl/contracts/contracts.h"

#include <inttypes.h>

void
nc_gl_expect(const struct nc_gl_linked *stage, const char *what, const char *property,
             int64_t found, int64_t wanted)
{
   if (found != wanted) {
      nc_break_contract(stage->session->pipeline, property,
                        "in the %s shader, %s of %s is %" PRId64 " and should be %" PRId64,
                        _mesa_shader_stage_to_string(stage->shader->info.stage), property, what,
                        found, wanted);
   }
}

void
nc_gl_must_refuse(const struct nc_gl_linked *stage, const char *rule, const char *format, ...)
{
   struct nc_pipeline *pipeline = stage->session->pipeline;
   va_list args;
   va_start(args, format);
   nc_break_contract(pipeline, ralloc_asprintf(pipeline->mem_ctx, "accepts-%s", rule),
                     "it must refuse the program, as in the %s shader %s",
                     _mesa_shader_stage_to_string(stage->shader->info.stage),
                     ralloc_vasprintf(pipeline->mem_ctx, format, args));
   va_end(args);
}

void
nc_gl_expect_at_most(const struct nc_gl_linked *stage, const char *what, uint64_t found,
                     uint64_t limit)
{
   if (found > limit) {
      nc_gl_must_refuse(stage, "too-many", "there are %" PRIu64 " %s, and the limit is %" PRIu64,
                        found, what, limit);
   }
}

void
nc_gl_list_leaves(struct util_dynarray *leaves, struct nc_gl_leaf whole)
{
   const glsl_type *type = whole.type;
   if (glsl_type_is_leaf(type)) {
      nc_append(leaves, struct nc_gl_leaf, whole);
      return;
   }

   for (unsigned i = 0; i < MAX2(glsl_get_length(type), 1); i++) {
      struct nc_gl_leaf part = whole;
      if (glsl_type_is_array(type)) {
         part.name = ralloc_asprintf(leaves->mem_ctx, "%s[%u]", whole.name, i);
         part.type = glsl_get_array_element(type);
         part.offset += i * glsl_get_explicit_stride(type);
      } else {
         part.name = ralloc_asprintf(leaves->mem_ctx, "%s%s%s", whole.name, *whole.name ? "." : "",
                                     glsl_get_struct_elem_name(type, i));
         part.type = glsl_get_struct_field(type, i);
         part.offset += MAX2(glsl_get_struct_field_offset(type, i), 0);
      }
      part.member = glsl_type_is_interface(type) ? part.type : whole.member;
      part.initializer = whole.initializer ? whole.initializer->elements[i] : NULL;
      nc_gl_list_leaves(leaves, part);
   }
}

struct util_dynarray
nc_gl_leaves_of(const struct nc_gl_linked *stage, const nir_variable *var)
{
   struct util_dynarray leaves = nc_array(stage->declared);
   struct nc_gl_leaf whole = {var->name, var->type, var->type,
                              .initializer = var->constant_initializer};
   if (nc_is_block_instance(var)) {
      whole.name = nc_block_name(var);
      whole.type = var->interface_type;
   } else if (nir_variable_is_in_block(var)) {
      whole.offset = glsl_get_struct_field_offset(
         var->interface_type, glsl_get_field_index(var->interface_type, var->name));
   }
   nc_gl_list_leaves(&leaves, whole);
   return leaves;
}

const struct gl_uniform_storage *
nc_gl_find_storage(const struct nc_gl_linked *stage, const char *name)
{
   const struct gl_shader_program_data *data = stage->session->program->data;
   for (unsigned i = 0; i < data->NumUniformStorage; i++) {
      if (data->UniformStorage[i].name.string && !strcmp(data->UniformStorage[i].name.string, name))
         return &data->UniformStorage[i];
   }
   return NULL;
}

int
nc_gl_find_block(const struct nc_gl_linked *stage, const nir_variable *var, unsigned element)
{
   char *name = ralloc_strdup(NULL, nc_block_name(var));
   for (const glsl_type *type = var->type; nc_is_block_instance(var) && glsl_type_is_array(type);
        type = glsl_get_array_element(type)) {
      const unsigned inner = MAX2(glsl_get_aoa_size(glsl_get_array_element(type)), 1);
      ralloc_asprintf_append(&name, "[%u]", element / inner);
      element %= inner;
   }

   const shader_info *info = &stage->linked->Program->info;
   const int count = var->data.mode == nir_var_mem_ubo ? info->num_ubos : info->num_ssbos;
   int found = -1;
   for (int i = 0; i < count && found < 0; i++) {
      const char *other = nc_gl_block_at(stage, var, i)->name.string;
      if (other && !strcmp(other, name))
         found = i;
   }
   ralloc_free(name);
   return found;
}
