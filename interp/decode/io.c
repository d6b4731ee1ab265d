/* SPDX-License-Identifier: MIT */

/* What a graphics shader needs besides its instructions: its IO variables and layouts. */

#include "interp/decode/decoder.h"
#include "interp/stages/io.h"
#include "ir/compat/graphics.h"
#include "ir/interface/amd.h"

/* Whether a type's explicit layout puts everything where it would lie without one. */
static bool
has_usual_layout(const glsl_type *type)
{
   const glsl_type *bare = glsl_get_bare_type(type);
   if (glsl_type_is_array_or_matrix(type)) {
      return nc_element_stride(type) == nc_element_stride(bare) &&
             has_usual_layout(glsl_get_array_element(type));
   }
   for (unsigned i = 0; glsl_type_is_struct_or_ifc(type) && i < glsl_get_length(type); i++) {
      if (nc_field_offset(type, i) != nc_field_offset(bare, i) ||
          !has_usual_layout(glsl_get_struct_field(type, i)))
         return false;
   }
   return true;
}

static unsigned
count_distances(const nir_shader *shader, nir_variable_mode mode)
{
   unsigned count = 0;
   nir_foreach_variable_with_modes(var, shader, mode) {
      const bool arrayed = nir_is_arrayed_io(var, shader->info.stage);
      if (var->data.compact && var->data.location >= VARYING_SLOT_CLIP_DIST0 &&
          var->data.location <= VARYING_SLOT_CULL_DIST1)
         count += glsl_get_length(arrayed ? glsl_get_array_element(var->type) : var->type);
   }
   return count;
}

void
nc_decode_io(struct nc_program *program)
{
   const nir_shader *shader = program->shader;
   program->io = rzalloc(program, struct nc_io_variables);
   program->io->variables = nc_array(program);
   for (unsigned is_output = 0; is_output < 2; is_output++)
      program->io->layouts[is_output] = nc_io_layout(shader, program->interface, is_output);
   program->io->interpolates = shader->info.io_lowered;
   /* Interpolation rounds, and so may a mediump store. */
   program->has_floats = true;

   /* Packed together, they would run on into other slots. */
   if (count_distances(shader, nir_var_shader_in) > 8 ||
       count_distances(shader, nir_var_shader_out) > 8 ||
       shader->info.clip_distance_array_size + shader->info.cull_distance_array_size > 8)
      program->error = "it has more than eight clip and cull distances";

   if (nc_amd_setting(program->interface, NC_AMD_OUTPUTS_IN_RINGS))
      program->error =
         "GFX12's transform feedback, or an NGG geometry shader that captures or culls";

   nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
      if (var->constant_initializer || var->pointer_initializer)
         program->error = "an output has an initializer";
      if (shader->info.stage == MESA_SHADER_MESH &&
          var->data.location == VARYING_SLOT_PRIMITIVE_INDICES && !var->data.per_primitive)
         program->error = "the flat primitive indices of NV_mesh_shader";
   }
}

uint64_t
nc_decode_io_variable(struct nc_decoder *decoder, const nir_variable *var)
{
   struct nc_program *program = decoder->program;
   struct util_dynarray *variables = &program->io->variables;
   uint64_t number = 1;
   util_dynarray_foreach(variables, const nir_variable *, known) {
      if (*known == var)
         return number * NC_IO_VARIABLE_SPACING;
      number++;
   }
   if (number >= UINT32_MAX / NC_IO_VARIABLE_SPACING ||
       nc_type_size(nc_addressed_type(var->type, var->data.mode)) >= NC_IO_VARIABLE_SPACING)
      program->error = "its variables are too large to run";
   /* Its bytes are compared, and the other stage may have been laid out or not. */
   if (var->data.mode == nir_var_mem_task_payload && !has_usual_layout(var->type))
      program->error = "a task payload that is not laid out as in OpenCL";
   nc_append(variables, const nir_variable *, var);
   return number * NC_IO_VARIABLE_SPACING;
}

/* As a branch, it counts for coverage and can be searched for. */
static void
decode_termination(struct nc_decoder *decoder, nir_intrinsic_instr *intr)
{
   const uint32_t branch = nc_next_op(decoder);
   if (intr->intrinsic == nir_intrinsic_terminate_if) {
      nc_emit(decoder, (struct nc_op){NC_OP_BRANCH, .dest = branch + 1,
                                      .src = {nc_register(decoder, intr->src[0].ssa), branch + 2},
                                      .instr = nir_def_instr(intr->src[0].ssa)});
   }
   nc_emit(decoder, (struct nc_op){.code = NC_OP_HALT});
}

void
nc_decode_graphics_intrinsic(struct nc_decoder *decoder, nir_intrinsic_instr *intr)
{
   struct nc_io_variables *io = decoder->program->io;
   io->interpolates |= intr->intrinsic == nir_intrinsic_load_interpolated_input;
   if (intr->intrinsic == nir_intrinsic_store_output) {
      io->stores_outputs = true;
      io->stores_depth |= nir_intrinsic_io_semantics(intr).location == FRAG_RESULT_DEPTH;
   }
   for (unsigned c = 0; c < 4; c++)
      io->stores_give_xfb |= nc_intrinsic_xfb(intr, c).components != 0;
   if (intr->intrinsic == nir_intrinsic_terminate ||
       intr->intrinsic == nir_intrinsic_terminate_if ||
       intr->intrinsic == nir_intrinsic_launch_mesh_workgroups ||
       intr->intrinsic == nir_intrinsic_launch_mesh_workgroups_with_payload_deref)
      decode_termination(decoder, intr);
}
