/* SPDX-License-Identifier: MIT */

/* The locations of inputs and outputs. At an open end of the pipeline the interpreter follows the
 * linker wherever it puts them, so there only this can show that they are wrong.
 */

#include "ir/interface/io.h"
#include "passes/targets/gl/contracts/contracts.h"

#include "compiler/glsl/string_to_uint_map.h"

/* A mask of components for each slot. */
struct places {
   uint8_t slots[NC_NUM_IO_SLOTS];
};

/* An attribute has one location for each vector, however wide. */
static struct places
places_of(const nir_shader *shader, const nir_variable *var)
{
   const bool is_attribute =
      shader->info.stage == MESA_SHADER_VERTEX && var->data.mode == nir_var_shader_in;
   const glsl_type *type = nir_is_arrayed_io(var, shader->info.stage)
                              ? glsl_get_array_element(var->type)
                              : var->type,
                   *bare = glsl_without_array(type);
   const unsigned words = glsl_type_is_struct_or_ifc(bare)
                             ? 4
                             : glsl_get_vector_elements(bare) * (glsl_type_is_64bit(bare) ? 2 : 1);
   const unsigned mask = BITFIELD_RANGE(var->data.location_frac, words);

   struct places places = {0};
   for (unsigned i = 0; i < glsl_count_attribute_slots(type, is_attribute); i++) {
      if (var->data.location + i < NC_NUM_IO_SLOTS)
         places.slots[var->data.location + i] =
            (words > 4 && i % 2 && !is_attribute ? mask >> 4 : mask) & 0xf;
   }
   return places;
}

static bool
overlap(const nir_shader *shader, const nir_variable *a, const nir_variable *b, bool by_component)
{
   const struct places first = places_of(shader, a), second = places_of(shader, b);
   for (unsigned slot = 0; slot < NC_NUM_IO_SLOTS; slot++) {
      if (by_component ? first.slots[slot] & second.slots[slot]
                       : first.slots[slot] && second.slots[slot])
         return true;
   }
   return false;
}

static void
check_alone(const struct nc_gl_linked *stage, const nir_variable *var, int first_generic,
            bool by_component)
{
   nir_foreach_variable_with_modes(other, stage->shader, var->data.mode) {
      if (other != var && other->data.location >= first_generic &&
          other->data.index == var->data.index &&
          overlap(stage->shader, var, other, by_component)) {
         nc_break_contract(stage->session->pipeline, "overlap", "%s and %s share a location",
                           var->name, other->name);
      }
   }
}

/* Where the application has bound it; else -1. An array may be named by its first element. */
static int
bound_location(const struct gl_shader_program *program, const nir_variable *var, unsigned *index)
{
   unsigned location;
   if (var->data.mode == nir_var_shader_in)
      return string_to_uint_map_get(program->AttributeBindings, &location, var->name)
                ? (int)location
                : -1;

   char *name = ralloc_strdup(NULL, var->name);
   bool found = string_to_uint_map_get(program->FragDataBindings, &location, name);
   for (const glsl_type *type = var->type; !found && glsl_type_is_array(type);
        type = glsl_get_array_element(type)) {
      ralloc_strcat(&name, "[0]");
      found = string_to_uint_map_get(program->FragDataBindings, &location, name);
   }
   if (found)
      string_to_uint_map_get(program->FragDataIndexBindings, index, name);
   ralloc_free(name);
   return found ? (int)location : -1;
}

/* Only desktop GL and GLSL ES 1.00 let attributes alias. Outputs may share a location if they have
 * the same type and different components.
 */
static void
check_aliases(const struct nc_gl_linked *stage, const nir_variable *var, int first_generic)
{
   const struct gl_shader_program *program = stage->session->program;
   const bool is_attribute = var->data.mode == nir_var_shader_in;
   if (is_attribute && !(program->IsES && program->GLSL_Version >= 300))
      return;

   nir_foreach_variable_with_modes(other, stage->shader, var->data.mode) {
      const bool by_component = !is_attribute && glsl_without_array(var->type)->base_type ==
                                                    glsl_without_array(other->type)->base_type;
      if (other != var && other->data.location >= first_generic && !other->data.fb_fetch_output &&
          other->data.index == var->data.index &&
          overlap(stage->shader, var, other, by_component && !program->IsES)) {
         nc_gl_must_refuse(stage, var->data.location == other->data.location ? "alias" : "overlap",
                           "%s and %s share a location", var->name, other->name);
      }
   }
}

static void
check_assigned(const struct nc_gl_linked *stage, const nir_variable *var,
               const nir_variable *declared)
{
   const struct gl_constants *constants = &stage->session->ctx->Const;
   const bool is_attribute = var->data.mode == nir_var_shader_in;
   const int first = is_attribute ? VERT_ATTRIB_GENERIC0 : FRAG_RESULT_DATA0;
   const int highest = first - (int)glsl_count_attribute_slots(var->type, is_attribute) +
                       (int)(is_attribute ? constants->Program[MESA_SHADER_VERTEX].MaxAttribs
                                          : constants->MaxDrawBuffers);
   unsigned index = declared->data.index;
   const int chosen = declared->data.location >= 0
                         ? declared->data.location
                         : bound_location(stage->session->program, var, &index);
   nc_gl_expect(stage, var->name, "data.index", var->data.index, index);
   if (chosen >= 0) {
      nc_gl_expect(stage, var->name, "data.location", var->data.location, chosen);
      if (chosen < first || var->data.fb_fetch_output)
         return;
      if (chosen > highest || (index && chosen >= first + (int)constants->MaxDualSourceDrawBuffers))
         nc_gl_must_refuse(stage, "location", "%s lies past the last location", var->name);
      check_aliases(stage, var, first);
      return;
   }

   /* gl_Vertex is the first generic attribute too. */
   const int lowest =
      first + (is_attribute &&
               nir_find_variable_with_location(stage->shader, nir_var_shader_in, VERT_ATTRIB_POS));
   nc_gl_expect(stage, var->name, "data.location", var->data.location,
                CLAMP(var->data.location, lowest, highest));
   if (var->data.location >= lowest)
      check_alone(stage, var, first, false);
}

/* A vector of more than two doubles has one location, but takes two of the driver's inputs. */
static void
check_room_for_attributes(const struct nc_gl_linked *stage)
{
   uint64_t used = 0, wide = 0;
   nir_foreach_variable_with_modes(var, stage->shader, nir_var_shader_in) {
      const struct places places = places_of(stage->shader, var);
      for (unsigned slot = VERT_ATTRIB_GENERIC0; slot < VERT_ATTRIB_MAX; slot++) {
         const uint64_t bit = places.slots[slot] ? BITFIELD64_BIT(slot) : 0;
         used |= bit;
         wide |= glsl_type_is_dual_slot(glsl_without_array(var->type)) ? bit : 0;
      }
   }
   nc_gl_expect_at_most(stage, "attributes", util_bitcount64(used) + util_bitcount64(wide),
                        stage->session->ctx->Const.Program[MESA_SHADER_VERTEX].MaxAttribs);
}

void
nc_gl_check_attributes_and_colours(const struct nc_gl_linked *stage)
{
   const mesa_shader_stage which = stage->shader->info.stage;
   foreach_two_lists(node, &stage->shader->variables, declared_node, &stage->declared->variables)
   {
      const nir_variable *var = exec_node_data(nir_variable, node, node);
      if ((which == MESA_SHADER_VERTEX && var->data.mode == nir_var_shader_in) ||
          (which == MESA_SHADER_FRAGMENT && var->data.mode == nir_var_shader_out))
         check_assigned(stage, var, exec_node_data(nir_variable, declared_node, node));
   }
   if (which == MESA_SHADER_VERTEX)
      check_room_for_attributes(stage);
}

static void
check_capture(const struct nc_gl_linked *stage, const struct nc_gl_capture *capture)
{
   if (!capture->var) {
      nc_gl_must_refuse(stage, "capture", "%s is no output", capture->name);
      return;
   }
   if (stage->session->test->captures_separately) {
      nc_gl_expect_at_most(stage, "components in a varying that is captured separately",
                           capture->size,
                           stage->session->ctx->Const.MaxTransformFeedbackSeparateComponents);
   }

   const struct gl_transform_feedback_varying_info *info =
      &stage->linked->Program->sh.LinkedTransformFeedback->Varyings[capture->index];
   nc_gl_expect(stage, capture->name, "Size", info->Size, capture->length);
   nc_gl_expect(stage, capture->name, "BufferIndex", info->BufferIndex, capture->buffer);
   nc_gl_expect(stage, capture->name, "Offset", info->Offset, 4ll * capture->offset);
}

static void
check_varying(const struct nc_gl_linked *stage, const nir_variable *var)
{
   const glsl_type *type = nir_is_arrayed_io(var, stage->shader->info.stage)
                              ? glsl_get_array_element(var->type)
                              : var->type;
   const int first = var->data.patch ? VARYING_SLOT_PATCH0 : VARYING_SLOT_VAR0;
   const int highest = first + MAX_VARYING - (int)glsl_count_attribute_slots(type, false);
   if (!var->data.patch && var->data.location > highest)
      nc_gl_must_refuse(stage, "location", "%s lies past the last location", var->name);
   nc_gl_expect(stage, var->name, "data.location", var->data.location,
                MAX2(var->data.location, first));
   check_alone(stage, var, VARYING_SLOT_VAR0, true);
}

static bool
is_open_end(const struct nc_gl_linked *stage, nir_variable_mode mode)
{
   const struct nc_pipeline *pipeline = stage->session->pipeline;
   const unsigned end = mode == nir_var_shader_in ? 0 : nc_num_stages(pipeline) - 1;
   return stage->session->program->SeparateShader && pipeline->stages[end].shader == stage->shader;
}

/* Another program, which is linked by itself, must find it. */
static void
check_not_packed(const struct nc_gl_linked *stage, const nir_variable *declared)
{
   const glsl_type *type = nir_is_arrayed_io(declared, stage->shader->info.stage)
                              ? glsl_get_array_element(declared->type)
                              : declared->type;
   if (declared->data.location < VARYING_SLOT_VAR0 || declared->data.explicit_location ||
       declared->data.is_xfb_only || !glsl_type_is_vector_or_scalar(type))
      return;

   bool is_alone = false;
   nir_foreach_variable_with_modes(var, stage->shader, declared->data.mode)
      is_alone |= !strcmp(var->name, declared->name) && !var->data.location_frac;
   if (!is_alone) {
      nc_break_contract(stage->session->pipeline, "packed",
                        "%s is packed at an open end of a separable program", declared->name);
   }
}

void
nc_gl_check_varyings(const struct nc_gl_linked *stage)
{
   const mesa_shader_stage which = stage->shader->info.stage;
   const nir_variable_mode modes = (which == MESA_SHADER_VERTEX ? 0 : nir_var_shader_in) |
                                   (which == MESA_SHADER_FRAGMENT ? 0 : nir_var_shader_out);
   nir_foreach_variable_with_modes(var, stage->shader, modes) {
      if (var->data.location >= VARYING_SLOT_VAR0)
         check_varying(stage, var);
   }
   nir_foreach_variable_with_modes(declared, stage->declared, modes) {
      if (is_open_end(stage, declared->data.mode))
         check_not_packed(stage, declared);
   }

   const struct util_dynarray captures =
      nc_gl_list_captures(stage->declared, stage->session, stage->declared);
   util_dynarray_foreach(&captures, struct nc_gl_capture, capture)
      check_capture(stage, capture);
}
