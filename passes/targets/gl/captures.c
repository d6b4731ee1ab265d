/* SPDX-License-Identifier: MIT */

/* What glTransformFeedbackVaryings() asks for, worked out from the names and the declarations. The
 * interpreter captures that until the linker has made its own table.
 */

#include "ir/interface/names.h"
#include "passes/targets/gl/gl.h"

#include "main/mtypes.h"

#define SKIP_COMPONENTS "gl_SkipComponents"

/* Takes `name` from the start of the path, if a whole identifier there is that. */
static bool
accept_name(const char **path, const char *name)
{
   const size_t length = strcspn(*path, ".[");
   if (!name || length != strlen(name) || !nc_starts_with(*path, name))
      return false;
   *path += length;
   return true;
}

/* Takes a subscript or a member from the path. Returns its type, or NULL. */
static const glsl_type *
select_part(const glsl_type *type, const char **path, unsigned *first)
{
   const char kind = *(*path)++;
   if (kind == '[' && glsl_type_is_array(type)) {
      char *end;
      const unsigned long index = strtoul(*path, &end, 10);
      if (*end != ']' || index >= glsl_get_length(type))
         return NULL;
      *path = end + 1;
      *first += index * glsl_get_component_slots(glsl_get_array_element(type));
      return glsl_get_array_element(type);
   }
   for (unsigned i = 0; kind == '.' && glsl_type_is_struct(type) && i < glsl_get_length(type);
        i++) {
      if (accept_name(path, glsl_get_struct_elem_name(type, i)))
         return glsl_get_struct_field(type, i);
      *first += glsl_get_component_slots(glsl_get_struct_field(type, i));
   }
   return NULL;
}

/* A member of an array of blocks has the blocks' dimensions first, as its name has. */
static bool
find_part(struct nc_gl_capture *capture, const shader_info *info, const nir_variable *var)
{
   const char *path = capture->name;
   const glsl_type *type =
      nir_is_arrayed_io(var, info->stage) ? glsl_get_array_element(var->type) : var->type;
   unsigned first = 0;
   if (var->data.from_named_ifc_block) {
      if (!accept_name(&path, nc_block_name(var)))
         return false;
      while (type && *path == '[')
         type = select_part(type, &path, &first);
      if (*path++ != '.')
         return false;
   }
   /* For some drivers, both kinds of distances are in one array of vectors by now. */
   const bool has_distances = !strcmp(var->name, "gl_ClipDistanceMESA");
   if (has_distances && accept_name(&path, "gl_ClipDistance")) {
      type = glsl_array_type(glsl_float_type(), info->clip_distance_array_size, 0);
   } else if (has_distances && accept_name(&path, "gl_CullDistance")) {
      type = glsl_array_type(glsl_float_type(), info->cull_distance_array_size, 0);
      first = info->clip_distance_array_size;
   } else if (!accept_name(&path, var->name)) {
      return false;
   }
   while (type && *path)
      type = select_part(type, &path, &first);
   if (!type)
      return false;

   capture->var = var;
   capture->length = glsl_type_is_array(type) ? glsl_get_length(type) : 1;
   capture->first = first;
   capture->size = glsl_get_component_slots(type);
   return true;
}

/* A shader's own qualifiers take the place of the application's names. */
static bool
is_captured_by_name(const struct nc_gl_session *session, const nir_shader *shader)
{
   const struct gl_shader_program *program = session->program;
   if (!program->last_vert_prog || program->last_vert_prog->info.stage != shader->info.stage)
      return false;

   bool has_qualifiers = false;
   for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++)
      has_qualifiers |= program->TransformFeedback.BufferStride[i] != 0;
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
      has_qualifiers |= var->data.explicit_offset || var->data.explicit_xfb_buffer ||
                        var->data.explicit_xfb_stride;
   }
   return !has_qualifiers;
}

struct util_dynarray
nc_gl_list_captures(void *mem_ctx, const struct nc_gl_session *session, const nir_shader *shader)
{
   const struct nc_shader_test *test = session->test;
   struct util_dynarray captures = nc_array(mem_ctx);
   if (!is_captured_by_name(session, shader))
      return captures;

   unsigned index = 0, buffer = 0, offset = 0;
   util_dynarray_foreach(&test->captured, const char *, name) {
      struct nc_gl_capture capture = {*name, index++, .buffer = buffer, .offset = offset};
      const bool separates = !strcmp(*name, "gl_NextBuffer");
      if (nc_starts_with(*name, SKIP_COMPONENTS)) {
         capture.size = strtoul(*name + strlen(SKIP_COMPONENTS), NULL, 10);
      } else if (!separates) {
         nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
            if (find_part(&capture, &shader->info, var))
               break;
         }
         nc_append(&captures, struct nc_gl_capture, capture);
      }
      offset = separates || test->captures_separately ? 0 : offset + capture.size;
      buffer += separates || test->captures_separately;
   }
   return captures;
}

void
nc_gl_bind_captures(const struct nc_gl_session *session, struct nc_stage *stage)
{
   void *scratch = ralloc_context(NULL);
   const struct util_dynarray captures = nc_gl_list_captures(scratch, session, stage->shader);
   util_dynarray_foreach(&captures, struct nc_gl_capture, capture) {
      for (unsigned i = 0; capture->var && i < capture->size; i++) {
         const struct nc_binding row = {NC_RESOURCE_NUMBER,
                                        capture->buffer << 16 | 4 * (capture->offset + i),
                                        .offset = 4 * (capture->first + i)};
         nc_bind(stage->interface,
                 nc_named_row(NC_NAME_OF_CAPTURE, nc_varying_name(scratch, capture->var, 0), row));
      }
   }
   ralloc_free(scratch);
}
