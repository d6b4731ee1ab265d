/* SPDX-License-Identifier: MIT */

/* What each of AMD's lowering passes must leave none of. The interpreter would still run it, and
 * only ACO would fail.
 */

#include "ir/instr.h"
#include "ir/shader.h"
#include "passes/targets/radv/contracts/contracts.h"

#include "radv_shader.h"

static const struct {
   const char *pass, *intrinsics;
} lowered[] = {
   {"ac_nir_lower_es_outputs_to_mem", " store_output "},
   {"ac_nir_lower_global_access",
    " load_global load_global_constant store_global global_atomic global_atomic_swap "},
   {"ac_nir_lower_gs_inputs_to_mem", " load_per_vertex_input "},
   {"ac_nir_lower_hs_outputs_to_mem",
    " store_output store_per_vertex_output load_output load_per_vertex_output "},
   {"ac_nir_lower_legacy_gs", " store_output emit_vertex_with_counter end_primitive_with_counter"
                              " set_vertex_and_primitive_count "},
   {"ac_nir_lower_legacy_vs", " store_output "},
   {"ac_nir_lower_mesh_inputs_to_mem", " load_task_payload "},
   {"ac_nir_lower_ngg_gs", " store_output emit_vertex_with_counter end_primitive_with_counter"
                           " set_vertex_and_primitive_count "},
   {"ac_nir_lower_ngg_mesh", " store_per_vertex_output store_per_primitive_output"
                             " set_vertex_and_primitive_count "},
   {"ac_nir_lower_ngg_nogs", " store_output "},
   {"ac_nir_lower_resinfo", " image_deref_size image_deref_samples "},
   {"ac_nir_lower_task_outputs_to_mem",
    " load_task_payload store_task_payload launch_mesh_workgroups "},
   {"ac_nir_lower_tes_inputs_to_mem", " load_input load_per_vertex_input "},
   {"radv_nir_lower_descriptors",
    " vulkan_resource_index vulkan_resource_reindex load_vulkan_descriptor load_push_constant"
    " image_deref_load image_deref_sparse_load image_deref_store image_deref_atomic"
    " image_deref_atomic_swap image_deref_descriptor_amd "},
   {"radv_nir_lower_fs_intrinsics", " load_sample_mask_in load_barycentric_at_sample "},
   {"radv_nir_lower_intrinsics_early", " is_sparse_texels_resident sparse_residency_code_and "},
   {"radv_nir_lower_view_index", " load_view_index "},
   {"radv_nir_lower_vs_inputs", " load_input "},
};

static bool
is_among(const char *names, const char *name)
{
   const size_t length = strlen(name);
   for (const char *at = strstr(names, name); at; at = strstr(at + 1, name)) {
      if (at[-1] == ' ' && at[length] == ' ')
         return true;
   }
   return false;
}

void
nc_radv_check_none_left(struct nc_pipeline *pipeline, const nir_shader *shader, const char *names)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const char *name = intr ? nir_intrinsic_infos[intr->intrinsic].name : NULL;
      if (name && is_among(names, name))
         nc_break_contract(pipeline, "left", "it leaves a %s", name);
   }
}

/* Then each invocation of a control shader may be the one that ran its vertex, and may have kept
 * the outputs of that in registers.
 */
static bool
keeps_patch_size(const struct nc_pipeline *pipeline, const struct radv_graphics_state_key *state)
{
   nc_foreach_stage(stage, pipeline) {
      if (stage->shader->info.stage == MESA_SHADER_TESS_CTRL)
         return state->ts.patch_control_points == stage->shader->info.tess.tcs_vertices_out;
   }
   return false;
}

static void
check_own_inputs_left(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (nc_intrinsic_of(instr) == nir_intrinsic_load_per_vertex_input &&
          (!nir_src_is_const(intr->src[1]) ||
           nc_intrinsic_of(nir_def_instr(intr->src[0].ssa)) != nir_intrinsic_load_invocation_id))
         nc_break_contract(pipeline, "left", "it leaves a load of an input that is in no register");
   }
}

static void
check_no_texel_buffer_loads(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      const nir_tex_instr *tex = instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;
      if (tex ? tex->op == nir_texop_txf && tex->sampler_dim == GLSL_SAMPLER_DIM_BUF
              : (op == nir_intrinsic_image_deref_load ||
                 op == nir_intrinsic_image_deref_sparse_load) &&
                   nir_intrinsic_image_dim(nc_as_intrinsic(instr)) == GLSL_SAMPLER_DIM_BUF)
         nc_break_contract(pipeline, "left", "it leaves a load from a texel buffer");
   }
}

void
nc_radv_check_lowered(struct nc_pipeline *pipeline, const struct nc_step *step,
                      const struct radv_graphics_state_key *state)
{
   const char *pass = step->id.pass;
   for (unsigned i = 0; i < ARRAY_SIZE(lowered); i++) {
      if (!strcmp(lowered[i].pass, pass))
         nc_radv_check_none_left(pipeline, step->shader, lowered[i].intrinsics);
   }
   if (!strcmp(pass, "ac_nir_lower_image_tex"))
      check_no_texel_buffer_loads(pipeline, step->shader);
   if (!state)
      return;

   if (!strcmp(pass, "ac_nir_lower_ls_outputs_to_mem") && !keeps_patch_size(pipeline, state))
      nc_radv_check_none_left(pipeline, step->shader, " store_output ");
   else if (!strcmp(pass, "ac_nir_lower_hs_inputs_to_mem") && !keeps_patch_size(pipeline, state))
      nc_radv_check_none_left(pipeline, step->shader, " load_per_vertex_input ");
   else if (!strcmp(pass, "ac_nir_lower_hs_inputs_to_mem"))
      check_own_inputs_left(pipeline, step->shader);
}
