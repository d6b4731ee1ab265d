/* SPDX-License-Identifier: MIT */

#include "passes/table/follow.h"

#include "ir/instr.h"
#include "ir/opcodes.h"
#include "ir/shader.h"

static const char *
intrinsic_name(const nir_instr *instr)
{
   return nc_as_intrinsic(instr) ? nir_intrinsic_infos[nc_intrinsic_of(instr)].name : "";
}

bool
nc_sees_subgroups(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (instr->type == nir_instr_type_tex || strstr(intrinsic_name(instr), "cmat_") ||
          (intr && nc_depends_on_subgroup(intr)) ||
          (intr && intr->intrinsic == nir_intrinsic_barrier &&
           nir_intrinsic_execution_scope(intr) == SCOPE_SUBGROUP))
         return true;
   }
   return false;
}

/* Subgroups stay as they are only if both sizes hold whole ones. The pass also takes the grid's
 * offset for zero.
 */
bool
nc_follow_nir_lower_workgroup_size(const struct nc_call *call, nir_shader *shader,
                                   struct nc_interface *interface)
{
   const uint16_t *size = shader->info.workgroup_size;
   if (!interface->quirks.api_workgroup_size[0])
      memcpy(interface->quirks.api_workgroup_size, size, sizeof(shader->info.workgroup_size));

   const unsigned all = size[0] * size[1] * size[2], divisor = call->args[0];
   const bool whole = divisor == 1 || all % (divisor * MAX2(interface->subgroup_size, 1)) == 0;
   return !nc_is_graphics(shader) && shader->info.derivative_group != DERIVATIVE_GROUP_QUADS &&
          (whole || !nc_sees_subgroups(shader)) &&
          !nc_has_intrinsic(shader, nir_intrinsic_load_base_global_invocation_id);
}

/* The pass adds one to a plain slot of load_ubo, and to nothing else. */
static bool
reaches_ubo_otherwise(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_deref)
      return nir_instr_as_deref(instr)->modes & nir_var_mem_ubo;
   if (nc_intrinsic_of(instr) == nir_intrinsic_load_ubo)
      return nc_as_intrinsic(instr)->src[0].ssa->num_components > 1;
   return strstr(intrinsic_name(instr), "_ubo") || strstr(intrinsic_name(instr), "vulkan_");
}

bool
nc_follow_nir_lower_uniforms_to_ubo(const struct nc_call *call, nir_shader *shader,
                                    struct nc_interface *interface)
{
   const bool loads = nc_has_intrinsic(shader, nir_intrinsic_load_uniform);
   if (shader->info.first_ubo_is_default_ubo)
      return false;
   if (!loads && !nc_has_intrinsic(shader, nir_intrinsic_load_ubo))
      return true;

   util_dynarray_foreach(&interface->rows, struct nc_binding, row)
      row->slot += row->location == NC_LOCATION_UBO || row->location == NC_LOCATION_UBO_BYTES;
   nc_bind(interface, (struct nc_binding){NC_RESOURCE_INPUT_BLOCK, .location = NC_LOCATION_UBO});

   nc_foreach_instr(instr, shader) {
      if (reaches_ubo_otherwise(instr))
         return false;
   }
   const unsigned unit = call->args[0] && !call->args[1] ? 4 : 16,
                  own = interface->quirks.uniform_unit;
   return !interface->neighbours && (!loads || !own || own == unit);
}

/* The pass takes a read-only image to have become a texture, and all to be single variables. */
bool
nc_follow_nir_lower_cl_images(UNUSED const struct nc_call *call, nir_shader *shader,
                              struct nc_interface *interface)
{
   bool suits = true;
   unsigned textures = 0, images = 0, samplers = 0;
   nir_foreach_variable_with_modes(var, shader, nir_var_image | nir_var_uniform) {
      const struct glsl_type *type = glsl_without_array(var->type);
      const bool is_image = glsl_type_is_image(type), is_texture = glsl_type_is_texture(type);
      if (!is_image && !is_texture && !glsl_type_is_sampler(type))
         continue;
      const struct nc_binding *old =
         nc_find_location(interface, NC_LOCATION_VARIABLE, var->data.location);
      suits &= old && type == var->type && !(is_image && (var->data.access & ACCESS_NON_WRITEABLE));
      if (!suits)
         break;

      struct nc_binding row = *old;
      row.location = is_image     ? NC_LOCATION_IMAGE
                     : is_texture ? NC_LOCATION_TEXTURE
                                  : NC_LOCATION_SAMPLER;
      row.slot = is_image ? images++ : is_texture ? textures++ : samplers++;
      nc_bind(interface, row);
   }

   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (instr->type == nir_instr_type_tex)
         suits &= nir_tex_instr_src_index(nir_instr_as_tex(instr), nir_tex_src_texture_deref) >= 0;
      else if (intr && nir_intrinsic_has_image_dim(intr))
         suits &= nir_src_as_deref(intr->src[0]) != NULL;
   }
   return suits;
}

bool
nc_call_and_follow(const struct nc_call *call, nir_shader *shader, struct nc_interface *interface)
{
   const struct nc_pass *pass = call->pass;
   const bool applies_state = nc_call_applies_state(call, shader);
   if (pass->follow)
      interface->state_applied += !pass->follow(call, shader, interface);

   const bool progress = pass->plain ? pass->plain(shader) : pass->adapter(shader, call->args);
   interface->state_applied += progress && applies_state;
   return progress;
}
