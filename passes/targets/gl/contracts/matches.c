/* SPDX-License-Identifier: MIT */

/* The varyings after assign_initial_varying_locations(). The interpreter still matches them by
 * name, but the linker goes by the locations and flags that this step leaves, and removes a varying
 * that has no location.
 */

#include "ir/interface/names.h"
#include "passes/targets/gl/contracts/contracts.h"

#define EXPECT(var, member, wanted)                                                                \
   nc_gl_expect(stage, (var)->name, "data." #member, (var)->data.member, wanted)

/* The stage on the other side of these variables, or NULL. */
static const nir_shader *
neighbour(const struct nc_gl_linked *stage, nir_variable_mode mode)
{
   const nir_shader *previous = NULL;
   nc_foreach_stage(other, stage->session->pipeline) {
      if (mode == nir_var_shader_in ? other->shader == stage->shader : previous == stage->shader)
         return mode == nir_var_shader_in ? previous : other->shader;
      previous = other->shader;
   }
   return NULL;
}

static const nir_variable *
find_namesake(const struct nc_gl_linked *stage, const nir_shader *shader, nir_variable_mode mode,
              const nir_variable *var)
{
   const char *name = nc_varying_name(stage->declared, var, 0);
   nir_foreach_variable_with_modes(other, shader, mode) {
      if (other->data.explicit_location == var->data.explicit_location &&
          !strcmp(nc_varying_name(stage->declared, other, 0), name))
         return other;
   }
   return NULL;
}

/* The input that reads an output, or NULL. */
static const nir_variable *
find_reader(const struct nc_gl_linked *stage, const nir_variable *output)
{
   const nir_shader *next = neighbour(stage, nir_var_shader_out);
   if (!next)
      return NULL;
   return output->data.explicit_location
             ? nir_find_variable_with_location((nir_shader *)next, nir_var_shader_in,
                                               output->data.location)
             : find_namesake(stage, next, nir_var_shader_in, output);
}

static bool
is_captured(const struct nc_gl_linked *stage, const nir_variable *declared)
{
   const nir_shader *next = neighbour(stage, nir_var_shader_out);
   if (stage->linked->Program != stage->session->program->last_vert_prog ||
       (next && next->info.stage != MESA_SHADER_FRAGMENT))
      return false;

   bool captured = declared->data.explicit_offset;
   const struct util_dynarray captures =
      nc_gl_list_captures(stage->declared, stage->session, stage->declared);
   util_dynarray_foreach(&captures, struct nc_gl_capture, capture)
      captured |= capture->var == declared;
   return captured;
}

/* Until it is packed, a varying takes one location, whatever its size. */
static void
check_not_taken(const struct nc_gl_linked *stage, const nir_variable *var, const nir_shader *shader,
                nir_variable_mode mode)
{
   nir_foreach_variable_with_modes(other, shader, mode) {
      const glsl_type *type = nir_is_arrayed_io(other, shader->info.stage)
                                 ? glsl_get_array_element(other->type)
                                 : other->type;
      const unsigned slots = other->data.explicit_location && !other->data.compact
                                ? glsl_count_attribute_slots(type, false)
                                : other != var && shader == stage->shader;
      if (other->data.location >= VARYING_SLOT_VAR0 &&
          (unsigned)(var->data.location - other->data.location) < slots) {
         nc_break_contract(stage->session->pipeline, "overlap", "%s and %s share a location",
                           var->name, other->name);
      }
   }
}

/* `var` is NULL if the step has removed it. */
static void
check_has_location(const struct nc_gl_linked *stage, const nir_variable *declared,
                   const nir_variable *var)
{
   if (!var || var->data.location < VARYING_SLOT_VAR0) {
      nc_break_contract(stage->session->pipeline, "unmatched", "%s is used, and has no location",
                        declared->name);
      return;
   }
   const nir_shader *other = neighbour(stage, var->data.mode);
   check_not_taken(stage, var, stage->shader, var->data.mode);
   if (other)
      check_not_taken(stage, var, other, var->data.mode ^ (nir_var_shader_in | nir_var_shader_out));
}

/* Nothing is packed around a control shader, or at an open end of a separable program. */
static bool
may_be_packed(const struct nc_gl_linked *stage, nir_variable_mode mode)
{
   const nir_shader *other = neighbour(stage, mode);
   const nir_shader *consumer = mode == nir_var_shader_in ? stage->shader : other;
   if (!other && stage->session->program->SeparateShader)
      return false;
   return stage->shader->info.stage != MESA_SHADER_TESS_CTRL &&
          !(consumer && (consumer->info.stage == MESA_SHADER_TESS_CTRL ||
                         consumer->info.stage == MESA_SHADER_TESS_EVAL));
}

/* What the rasterizer does not see may become flat, so that it packs better. */
static void
check_qualifiers(const struct nc_gl_linked *stage, const nir_variable *declared,
                 const nir_variable *var, bool may_be_flat)
{
   const bool flattened = may_be_flat && may_be_packed(stage, var->data.mode) &&
                          var->data.interpolation == INTERP_MODE_FLAT && !var->data.centroid &&
                          !var->data.sample;
   if (!flattened) {
      EXPECT(var, interpolation, declared->data.interpolation);
      EXPECT(var, centroid, declared->data.centroid);
      EXPECT(var, sample, declared->data.sample);
   }
}

static void
check_input(const struct nc_gl_linked *stage, const nir_variable *declared, const nir_variable *var)
{
   if (var)
      check_qualifiers(stage, declared, var, stage->shader->info.stage != MESA_SHADER_FRAGMENT);
   if (declared->data.location < 0 && stage->session->program->SeparateShader &&
       !neighbour(stage, nir_var_shader_in))
      check_has_location(stage, declared, var);
}

static void
check_captured(const struct nc_gl_linked *stage, const nir_variable *var)
{
   EXPECT(var, is_xfb, true);
   EXPECT(var, always_active_io, true);
}

static void
check_output(const struct nc_gl_linked *stage, const nir_variable *declared,
             const nir_variable *var)
{
   const nir_shader *next = neighbour(stage, nir_var_shader_out);
   const nir_variable *reader = find_reader(stage, declared);
   const bool captured = is_captured(stage, declared);
   const bool is_used = reader || (!next && stage->session->program->SeparateShader) ||
                        stage->shader->info.stage == MESA_SHADER_TESS_CTRL;
   if (declared->data.location < 0 && (is_used || captured))
      check_has_location(stage, declared, var);
   if (!var)
      return;

   check_qualifiers(stage, declared, var,
                    next ? !reader || next->info.stage != MESA_SHADER_FRAGMENT : !is_used);
   if (captured || is_used)
      EXPECT(var, is_xfb_only, !is_used);
   if (captured)
      check_captured(stage, var);
   if (!reader)
      return;

   if (captured)
      check_captured(stage, reader);
   if (var->data.stream)
      nc_gl_must_refuse(stage, "stream", "%s is read, and is not in stream 0", var->name);
   if (declared->data.location < 0) {
      EXPECT(var, location, reader->data.location);
      EXPECT(var, must_be_shader_input, reader->data.must_be_shader_input);
   }
}

/* A subscript at the end of a name is left to the step that places the captures. */
static void
check_captures_exist(const struct nc_gl_linked *stage)
{
   const struct util_dynarray captures =
      nc_gl_list_captures(stage->declared, stage->session, stage->declared);
   util_dynarray_foreach(&captures, struct nc_gl_capture, capture) {
      if (!capture->var && capture->name[strlen(capture->name) - 1] != ']')
         nc_gl_must_refuse(stage, "capture", "%s is no output", capture->name);
   }
}

void
nc_gl_check_matches(const struct nc_gl_linked *stage)
{
   check_captures_exist(stage);
   const mesa_shader_stage which = stage->shader->info.stage;
   nir_foreach_variable_with_modes(declared, stage->declared,
                                   nir_var_shader_in | nir_var_shader_out) {
      const nir_variable *var = find_namesake(stage, stage->shader, declared->data.mode, declared);
      if (declared->data.mode == nir_var_shader_in && which != MESA_SHADER_VERTEX)
         check_input(stage, declared, var);
      else if (declared->data.mode == nir_var_shader_out && which != MESA_SHADER_FRAGMENT)
         check_output(stage, declared, var);
   }
}
