/* SPDX-License-Identifier: MIT */

/* A shader that comes as NIR, from a file or from the fuzzer, enters the driver where
 * spirv_to_nir's would. So it must still have its descriptors.
 */

#include "ir/shader.h"
#include "passes/targets/radv/description.h"

#define BUFFER_MODES (nir_var_mem_ubo | nir_var_mem_ssbo)

/* Our own front end has a buffer's index and an offset in a pointer. RADV has two indices. */
static bool
is_narrow_pointer(nir_instr *instr)
{
   const nir_def *def = nir_instr_def(instr);
   if (!def || def->num_components != 2)
      return false;
   if (instr->type == nir_instr_type_deref)
      return nir_instr_as_deref(instr)->modes & BUFFER_MODES;
   return instr->type == nir_instr_type_intrinsic &&
          nir_intrinsic_has_desc_type(nir_instr_as_intrinsic(instr));
}

static bool
is_used_as_number(nir_instr *pointer)
{
   nir_foreach_use(use, nir_instr_def(pointer)) {
      const nir_instr_type user = nir_src_parent_instr(use)->type;
      if (user != nir_instr_type_deref && user != nir_instr_type_intrinsic)
         return true;
   }
   const nir_deref_instr *deref =
      pointer->type == nir_instr_type_deref ? nir_instr_as_deref(pointer) : NULL;
   return deref && deref->deref_type == nir_deref_type_cast &&
          !is_narrow_pointer(nir_def_instr(deref->parent.ssa));
}

static bool
uses_slot(nir_instr *instr)
{
   if (instr->type == nir_instr_type_tex)
      return nir_tex_instr_src_index(nir_instr_as_tex(instr), nir_tex_src_texture_deref) < 0;
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
   const char *name = nir_intrinsic_infos[intrin->intrinsic].name;
   if (nir_intrinsic_has_image_dim(intrin))
      return !nir_src_as_deref(intrin->src[0]);
   return (strstr(name, "ssbo") || strstr(name, "_ubo")) &&
          intrin->src[intrin->intrinsic == nir_intrinsic_store_ssbo].ssa->num_components == 1;
}

static const char *
refusal(nir_shader *shader)
{
   if (shader->info.stage == MESA_SHADER_KERNEL)
      return NC_RADV_NO_KERNELS;
   if (shader->info.workgroup_size_variable)
      return "Vulkan has no variable workgroup size";
   if (shader->info.io_lowered)
      return "radv takes inputs and outputs as variables, and these are lowered";
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in | nir_var_shader_out) {
      if (var->data.compact && var->data.how_declared == nir_var_hidden)
         return "radv merges clip and cull distances itself, and these are merged";
   }
   nc_foreach_instr(instr, shader) {
      if (uses_slot(instr))
         return "radv takes resources as descriptors, and these are in slots";
      if (is_narrow_pointer(instr) && is_used_as_number(instr))
         return "it computes with pointers to buffers, which have another format on radv";
   }
   return NULL;
}

static bool
nc_widen_buffer_pointers(nir_shader *shader)
{
   bool progress = false;
   nc_foreach_instr(instr, shader) {
      if (!is_narrow_pointer(instr))
         continue;
      nir_instr_def(instr)->num_components = 3;
      if (instr->type == nir_instr_type_intrinsic)
         nir_instr_as_intrinsic(instr)->num_components = 3;
      progress = true;
   }
   nir_foreach_function_impl(impl, shader)
      nir_progress(progress, impl, nir_metadata_control_flow);
   return progress;
}

void
nc_radv_take_nir(struct nc_pipeline *pipeline)
{
   nc_foreach_stage(stage, pipeline) {
      if (!pipeline->skip)
         pipeline->skip = refusal(stage->shader);
   }
   nc_foreach_stage(stage, pipeline) {
      if (!pipeline->skip)
         NIR_PASS(_, stage->shader, nc_widen_buffer_pointers);
   }
}
