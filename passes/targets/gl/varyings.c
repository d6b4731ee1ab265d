/* SPDX-License-Identifier: MIT */

/* GLSL matches inputs and outputs by name, and the linker gives them locations only after it has
 * optimised the shaders. Until then each has a location of ours, by which the stages can be run
 * together. What is seen from outside the pipeline cannot be followed when the linker moves it, so
 * such a step is not compared.
 */

#include "ir/interface/io.h"
#include "ir/interface/names.h"
#include "passes/targets/gl/gl.h"

struct varying {
   const char *name;
   unsigned slots;
};

/* What lies between two stages, or before the first or after the last. */
struct boundary {
   void *mem_ctx;
   struct util_dynarray varyings; /* struct varying */
   BITSET_DECLARE(taken, NC_NUM_IO_SLOTS);
};

static enum nc_name_kind
kind_of(nir_variable_mode mode)
{
   return mode == nir_var_shader_in ? NC_NAME_OF_INPUT : NC_NAME_OF_OUTPUT;
}

static unsigned
first_generic_slot(mesa_shader_stage stage, nir_variable_mode mode)
{
   if (mode == nir_var_shader_in)
      return stage == MESA_SHADER_VERTEX ? VERT_ATTRIB_GENERIC0 : VARYING_SLOT_VAR0;
   return stage == MESA_SHADER_FRAGMENT ? FRAG_RESULT_DATA0 : VARYING_SLOT_VAR0;
}

static void
note_varying(struct boundary *boundary, const char *name, int location, unsigned slots)
{
   for (unsigned i = 0; location >= 0 && i < slots && location + i < NC_NUM_IO_SLOTS; i++)
      BITSET_SET(boundary->taken, location + i);
   if (location >= 0)
      return;

   util_dynarray_foreach(&boundary->varyings, struct varying, varying) {
      if (!strcmp(varying->name, name)) {
         varying->slots = MAX2(varying->slots, slots);
         return;
      }
   }
   nc_append(&boundary->varyings, struct varying, ((struct varying){name, slots}));
}

static void
note_variables(struct boundary *boundary, const nir_shader *shader, nir_variable_mode mode)
{
   const bool attributes = shader->info.stage == MESA_SHADER_VERTEX && mode == nir_var_shader_in;
   nir_foreach_variable_with_modes(var, shader, mode) {
      const glsl_type *type =
         nir_is_arrayed_io(var, shader->info.stage) ? glsl_get_array_element(var->type) : var->type;
      const glsl_type *block = glsl_without_array(type);
      const bool fixed = var->data.explicit_location ||
                         var->data.location < (int)first_generic_slot(shader->info.stage, mode);
      if (!nc_is_block_instance(var)) {
         note_varying(boundary, nc_varying_name(boundary->mem_ctx, var, 0),
                      fixed ? var->data.location : -1,
                      glsl_count_attribute_slots(type, attributes));
      }
      for (unsigned i = 0; nc_is_block_instance(var) && i < glsl_get_length(block); i++) {
         const glsl_struct_field *field = glsl_get_struct_field_data(block, i);
         note_varying(boundary, nc_varying_name(boundary->mem_ctx, var, i), field->location,
                      MAX2(glsl_get_aoa_size(type), 1) *
                         glsl_count_attribute_slots(field->type, false));
      }
   }
}

static void
forget_names(struct nc_interface *interface, enum nc_name_kind kind)
{
   struct nc_binding *kept = interface->rows.data;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location != NC_LOCATION_NAME || row->set != kind)
         *kept++ = *row;
   }
   interface->rows.size = (char *)kept - (char *)interface->rows.data;
}

/* NC_NUM_IO_SLOTS if there are not so many in a row, and then the shader cannot be run. */
static unsigned
take_slots(struct boundary *boundary, unsigned first, unsigned count)
{
   unsigned found = 0, slot = first;
   for (; slot < NC_NUM_IO_SLOTS && found < count; slot++)
      found = BITSET_TEST(boundary->taken, slot) ? 0 : found + 1;
   if (found < count)
      return NC_NUM_IO_SLOTS;
   note_varying(boundary, NULL, slot - count, count);
   return slot - count;
}

/* Either stage may be NULL. */
static void
place_between(const struct nc_stage *producer, const struct nc_stage *consumer)
{
   const struct nc_stage *sides[] = {producer, consumer};
   const nir_variable_mode modes[] = {nir_var_shader_out, nir_var_shader_in};
   struct boundary boundary = {ralloc_context(NULL), .varyings = nc_array(NULL)};
   for (unsigned i = 0; i < 2; i++) {
      if (sides[i]) {
         note_variables(&boundary, sides[i]->shader, modes[i]);
         forget_names(sides[i]->interface, kind_of(modes[i]));
      }
   }

   const unsigned first =
      first_generic_slot(sides[!producer]->shader->info.stage, modes[!producer]);
   util_dynarray_foreach(&boundary.varyings, struct varying, varying) {
      const struct nc_binding row = {NC_RESOURCE_NUMBER,
                                     .index = take_slots(&boundary, first, varying->slots)};
      for (unsigned i = 0; i < 2; i++) {
         if (sides[i])
            nc_bind(sides[i]->interface, nc_named_row(kind_of(modes[i]), varying->name, row));
      }
   }
   util_dynarray_fini(&boundary.varyings);
   ralloc_free(boundary.mem_ctx);
}

static void
add_inputs(struct nc_interface *interface, const nir_shader *first)
{
   nir_shader *copy = nir_shader_clone(NULL, first);
   nir_foreach_shader_in_variable(var, copy)
   {
      const nir_variable *placed = nc_placed_variable(copy, interface, var);
      var->data = placed->data;
      var->members = placed->members;
      var->num_members = placed->num_members;
   }
   nc_bind_stage_inputs(interface, copy);
   ralloc_free(copy);
}

void
nc_gl_place_variables(struct nc_pipeline *pipeline, struct nc_interface *interface)
{
   struct nc_stage *first = pipeline->stages;
   first->interface = interface;
   if (!nc_is_graphics(first->shader))
      return;

   interface->quirks.dual_slot_attributes = first->shader->info.stage == MESA_SHADER_VERTEX;
   place_between(NULL, first);
   add_inputs(interface, first->shader);
   nc_foreach_stage(stage, pipeline) {
      if (stage > first) {
         stage->interface = nc_interface_clone(pipeline->mem_ctx, interface);
         stage->interface->quirks.dual_slot_attributes = false;
      }
   }
   nc_foreach_stage(stage, pipeline)
      place_between(stage, nc_next_shader(pipeline, stage) ? stage + 1 : NULL);
}

void
nc_gl_excuse_step(struct nc_pipeline *pipeline)
{
   nc_foreach_stage(stage, pipeline)
      stage->interface->state_applied++;
}

/* Where the linker has put the attribute that has this slot of ours; or -1 if it has gone. */
static int
assigned_slot(const struct nc_stage *stage, unsigned slot)
{
   nir_foreach_shader_in_variable(var, stage->shader)
   {
      const unsigned element =
         slot - nc_placed_variable(stage->interface, stage->interface, var)->data.location;
      if (element < glsl_count_attribute_slots(var->type, true) && var->data.location >= 0)
         return var->data.location + element;
   }
   return -1;
}

/* Returns true if the application has given two of them one location. */
static bool
move_attributes(struct nc_stage *stage)
{
   bool aliased = false;
   struct nc_interface *old = nc_interface_clone(NULL, stage->interface);
   util_dynarray_clear(&stage->interface->rows);
   util_dynarray_foreach(&old->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_ATTRIBUTE)
         row->slot = assigned_slot(&(struct nc_stage){stage->shader, old}, row->slot);
      aliased |= row->location == NC_LOCATION_ATTRIBUTE &&
                 nc_find_binding(stage->interface, row->location, row->set, row->slot, row->offset);
      if (row->location != NC_LOCATION_ATTRIBUTE || (int)row->slot >= 0)
         nc_bind(stage->interface, *row);
   }
   forget_names(stage->interface, NC_NAME_OF_INPUT);
   ralloc_free(old);
   return aliased;
}

static bool
has_moved_results(const struct nc_stage *stage)
{
   bool moved = false;
   void *scratch = ralloc_context(NULL);
   nir_foreach_shader_out_variable(var, stage->shader) moved |=
      nc_placed_variable(scratch, stage->interface, var)->data.location != var->data.location;
   ralloc_free(scratch);
   return moved;
}

void
nc_gl_follow_attributes(struct nc_pipeline *pipeline)
{
   nc_foreach_stage(stage, pipeline) {
      if (stage->shader->info.stage == MESA_SHADER_VERTEX && move_attributes(stage))
         nc_gl_excuse_step(pipeline);
      if (stage->shader->info.stage != MESA_SHADER_FRAGMENT)
         continue;
      if (has_moved_results(stage))
         nc_gl_excuse_step(pipeline);
      forget_names(stage->interface, NC_NAME_OF_OUTPUT);
   }
}

/* Whether varyings that have names come from outside the pipeline, or go there. */
static bool
has_open_end(const struct nc_pipeline *pipeline)
{
   const struct nc_stage *ends[] = {&pipeline->stages[0],
                                    &pipeline->stages[nc_num_stages(pipeline) - 1]};
   for (unsigned i = 0; i < 2; i++) {
      util_dynarray_foreach(&ends[i]->interface->rows, struct nc_binding, row) {
         if (row->location == NC_LOCATION_NAME &&
             row->set == (i ? NC_NAME_OF_OUTPUT : NC_NAME_OF_INPUT))
            return true;
      }
   }
   return false;
}

/* Transform feedback may have added varyings. */
void
nc_gl_follow_matching(struct nc_pipeline *pipeline)
{
   const bool was_open = has_open_end(pipeline);
   nc_foreach_stage(stage, pipeline) {
      if (stage->shader->info.stage != MESA_SHADER_FRAGMENT)
         place_between(stage, nc_next_shader(pipeline, stage) ? stage + 1 : NULL);
      nc_gl_bind_captures(nc_gl_session, stage);
   }
   if (was_open)
      nc_gl_excuse_step(pipeline);
}

void
nc_gl_follow_packing(struct nc_pipeline *pipeline)
{
   if (has_open_end(pipeline))
      nc_gl_excuse_step(pipeline);
   nc_foreach_stage(stage, pipeline) {
      forget_names(stage->interface, NC_NAME_OF_INPUT);
      forget_names(stage->interface, NC_NAME_OF_OUTPUT);
      forget_names(stage->interface, NC_NAME_OF_CAPTURE);
   }
}
