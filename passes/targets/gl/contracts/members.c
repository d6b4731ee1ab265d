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
   if (var->type != glsl_type_wrap_in_arrays(field->type, block->type)) {
      nc_break_contract(stage->session->pipeline, "type", "%s does not have its member's type",
                        var->name);
   }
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
check_uses(const struct nc_gl_linked *stage, const nir_variable *var)
{
   bool assigned = false, interpolated = false;
   nc_foreach_instr(instr, stage->shader) {
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      const bool assigns = op == nir_intrinsic_store_deref || op == nir_intrinsic_copy_deref;
      const bool interpolates = op == nir_intrinsic_interp_deref_at_centroid ||
                                op == nir_intrinsic_interp_deref_at_sample ||
                                op == nir_intrinsic_interp_deref_at_offset;
      if ((assigns || interpolates) && nir_intrinsic_get_var(nc_as_intrinsic(instr), 0) == var) {
         assigned |= assigns;
         interpolated |= interpolates;
      }
   }
   EXPECT(assigned, assigned);
   EXPECT(must_be_shader_input, interpolated);
}

/* The blocks are temporaries now, which nothing may use. */
static void
check_access(const struct nc_gl_linked *stage, const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   for (unsigned i = 0; intr && i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
      const nir_variable *var =
         nir_src_as_deref(intr->src[i]) ? nir_intrinsic_get_var(intr, i) : NULL;
      if (var && var->data.mode == nir_var_shader_temp && nc_is_block_instance(var)) {
         nc_break_contract(stage->session->pipeline, "left", "%s still uses the block %s",
                           nir_intrinsic_infos[intr->intrinsic].name, var->name);
      }
   }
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
   else
      EXPECT(compact, false);
}

void
nc_gl_check_members(const struct nc_gl_linked *stage)
{
   nir_foreach_variable_with_modes(block, stage->declared, nir_var_shader_in | nir_var_shader_out) {
      if (nc_is_block_instance(block))
         check_block(stage, block);
   }
   nir_foreach_variable_with_modes(var, stage->shader, nir_var_shader_in | nir_var_shader_out) {
      if (nc_is_block_instance(var))
         nc_break_contract(stage->session->pipeline, "left", "the block %s is left", var->name);
      if (var->data.from_named_ifc_block)
         check_uses(stage, var);
      check_compact(stage, var);
   }
   nc_foreach_instr(instr, stage->shader)
      check_access(stage, instr);
}
