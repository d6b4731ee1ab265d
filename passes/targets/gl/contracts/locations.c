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

static void
check_assigned(const struct nc_gl_linked *stage, const nir_variable *var,
               const nir_variable *declared)
{
   const struct gl_constants *constants = &stage->session->ctx->Const;
   const bool is_attribute = var->data.mode == nir_var_shader_in;
   const int first = is_attribute ? VERT_ATTRIB_GENERIC0 : FRAG_RESULT_DATA0;
   unsigned chosen = declared->data.location;
   if (declared->data.location >= 0 ||
       (is_attribute &&
        string_to_uint_map_get(stage->session->program->AttributeBindings, &chosen, var->name))) {
      nc_gl_expect(stage, var->name, "data.location", var->data.location, chosen);
      nc_gl_expect(stage, var->name, "data.index", var->data.index, declared->data.index);
      return;
   }

   /* gl_Vertex is the first generic attribute too. */
   const int lowest =
      first + (is_attribute &&
               nir_find_variable_with_location(stage->shader, nir_var_shader_in, VERT_ATTRIB_POS));
   const int highest = first - (int)glsl_count_attribute_slots(var->type, is_attribute) +
                       (int)(is_attribute ? constants->Program[MESA_SHADER_VERTEX].MaxAttribs
                                          : constants->MaxDrawBuffers);
   nc_gl_expect(stage, var->name, "data.location", var->data.location,
                CLAMP(var->data.location, lowest, highest));
   if (var->data.location >= lowest)
      check_alone(stage, var, first, false);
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
}

void
nc_gl_check_varyings(const struct nc_gl_linked *stage)
{
   const mesa_shader_stage which = stage->shader->info.stage;
   const nir_variable_mode modes = (which == MESA_SHADER_VERTEX ? 0 : nir_var_shader_in) |
                                   (which == MESA_SHADER_FRAGMENT ? 0 : nir_var_shader_out);
   nir_foreach_variable_with_modes(var, stage->shader, modes) {
      if (var->data.location >= VARYING_SLOT_VAR0)
         check_alone(stage, var, VARYING_SLOT_VAR0, true);
   }
}
