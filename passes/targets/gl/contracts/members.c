/* SPDX-License-Identifier: MIT */

/* The variables that gl_nir_lower_named_interface_blocks() makes of a block's members. Only later
 * steps read most of what they say, and those would be blamed for it.
 */

#include "ir/instr.h"
#include "ir/interface/names.h"
#include "ir/shader.h"
#include "passes/targets/gl/contracts/contracts.h"

#define EXPECT(member, wanted)                                                                     \
   nc_gl_expect(stage, var->name, "data." #member, var->data.member, wanted)

static void
check_member(const struct nc_gl_linked *stage, const nir_variable *block,
             const glsl_struct_field *field, const nir_variable *var)
{
   EXPECT(from_named_ifc_block, true);
   EXPECT(location, field->location);
   EXPECT(explicit_location, field->location >= 0);
   EXPECT(location_frac, MAX2(field->component, 0));
   EXPECT(explicit_offset, field->offset >= 0);
   EXPECT(stream, block->data.stream);
   if (field->offset >= 0) {
      EXPECT(offset, field->offset);
      EXPECT(xfb.buffer, field->xfb_buffer);
   }
}

static void
check_block(const struct nc_gl_linked *stage, const nir_variable *block)
{
   nir_foreach_variable_with_modes(var, stage->shader, block->data.mode) {
      const int index = var->interface_type == block->type
                           ? glsl_get_field_index(glsl_without_array(block->type), var->name)
                           : -1;
      if (index >= 0)
         check_member(stage, block,
                      glsl_get_struct_field_data(glsl_without_array(block->type), index), var);
   }
}

/* Transform feedback leaves out what is never assigned, and what is interpolated is not packed. */
static void
check_use(const struct nc_gl_linked *stage, const nir_intrinsic_instr *intr)
{
   const nir_deref_instr *deref =
      nir_intrinsic_infos[intr->intrinsic].num_srcs ? nir_src_as_deref(intr->src[0]) : NULL;
   const nir_variable *var = deref ? nir_deref_instr_get_variable(deref) : NULL;
   if (!var || !var->data.from_named_ifc_block)
      return;

   if (intr->intrinsic == nir_intrinsic_store_deref || intr->intrinsic == nir_intrinsic_copy_deref)
      EXPECT(assigned, true);
   else if (intr->intrinsic == nir_intrinsic_interp_deref_at_centroid ||
            intr->intrinsic == nir_intrinsic_interp_deref_at_sample ||
            intr->intrinsic == nir_intrinsic_interp_deref_at_offset)
      EXPECT(must_be_shader_input, true);
}

/* From this step on, distances and tessellation levels count components. */
static void
check_compact(const struct nc_gl_linked *stage, const nir_variable *var)
{
   const mesa_shader_stage outer_end =
      var->data.mode == nir_var_shader_in ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT;
   const int slot = var->data.location;
   if (stage->shader->info.stage != outer_end &&
       ((slot >= VARYING_SLOT_CLIP_DIST0 && slot <= VARYING_SLOT_CULL_DIST1) ||
        slot == VARYING_SLOT_TESS_LEVEL_OUTER || slot == VARYING_SLOT_TESS_LEVEL_INNER))
      EXPECT(compact, glsl_type_is_scalar(glsl_without_array(var->type)));
}

void
nc_gl_check_members(const struct nc_gl_linked *stage)
{
   nir_foreach_variable_with_modes(block, stage->declared, nir_var_shader_in | nir_var_shader_out) {
      if (nc_is_block_instance(block))
         check_block(stage, block);
   }
   nir_foreach_variable_with_modes(var, stage->shader, nir_var_shader_in | nir_var_shader_out)
      check_compact(stage, var);
   nc_foreach_instr(instr, stage->shader) {
      if (nc_as_intrinsic(instr))
         check_use(stage, nc_as_intrinsic(instr));
   }
}
