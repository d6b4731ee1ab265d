/* SPDX-License-Identifier: MIT */

#include "passes/table/specifications/specifications.h"

#include "ir/shader.h"
#include "passes/table/follow.h"

#include "nir_builder.h"

/* A shuffle of IDs puts other invocations together in a subgroup. And once the pass has been told
 * the size of the grid, a launch on another has undefined behaviour.
 */
enum nc_specified
nc_specify_nir_lower_compute_system_values(nir_shader *shader,
                                           const nir_lower_compute_system_values_options *options)
{
   if (!options || !mesa_shader_stage_uses_workgroup(shader->info.stage))
      return NC_SPECIFIED_SAME;
   if (options->shuffle_local_ids_for_quad_derivatives &&
       shader->info.derivative_group == DERIVATIVE_GROUP_QUADS && nc_sees_subgroups(shader))
      return NC_SPECIFIED_OPEN;

   const uint32_t *known = options->num_workgroups;
   if (!known[0] && !known[1] && !known[2])
      return NC_SPECIFIED_SAME;

   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_def *grid = nir_u2u32(&b, nir_load_num_workgroups(&b)), *differs = nir_imm_false(&b);
   for (unsigned i = 0; i < 3; i++) {
      if (known[i])
         differs = nir_ior(&b, differs, nir_ine_imm(&b, nir_channel(&b, grid, i), known[i]));
   }
   nir_push_if(&b, differs);
   nir_store_global(&b, grid, nir_undef(&b, 1, 64));
   nir_pop_if(&b, NULL);
   nir_progress(true, b.impl, nir_metadata_none);
   return NC_SPECIFIED_REWRITTEN;
}
