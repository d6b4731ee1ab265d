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

static nir_def *
access_through(nir_builder *b, nir_deref_instr *deref, nir_intrinsic_instr *old)
{
   const enum gl_access_qualifier access =
      nir_intrinsic_has_access(old) ? nir_intrinsic_access(old) : 0;
   switch (old->intrinsic) {
   case nir_intrinsic_load_global:
      return nir_load_deref_with_access(b, deref, access);
   case nir_intrinsic_store_global:
      nir_store_deref_with_access(b, deref, old->src[0].ssa, nir_intrinsic_write_mask(old), access);
      return NULL;
   case nir_intrinsic_global_atomic:
      return nir_deref_atomic(b, old->def.bit_size, &deref->def, old->src[1].ssa, .access = access,
                              .atomic_op = nir_intrinsic_atomic_op(old));
   default:
      return nir_deref_atomic_swap(b, old->def.bit_size, &deref->def, old->src[1].ssa,
                                   old->src[2].ssa, .access = access,
                                   .atomic_op = nir_intrinsic_atomic_op(old));
   }
}

/* nir_opt_access, for one, knows global memory only by derefs. */
static bool
raise_global_access(nir_builder *b, nir_intrinsic_instr *old, UNUSED void *data)
{
   const bool stores = old->intrinsic == nir_intrinsic_store_global;
   if (!stores && old->intrinsic != nir_intrinsic_load_global &&
       old->intrinsic != nir_intrinsic_global_atomic &&
       old->intrinsic != nir_intrinsic_global_atomic_swap)
      return false;

   b->cursor = nir_before_instr(&old->instr);
   const nir_def *value = stores ? old->src[0].ssa : &old->def;
   const glsl_type *type = glsl_vector_type(glsl_get_base_type(glsl_uintN_t_type(value->bit_size)),
                                            value->num_components);
   const bool aligned = nir_intrinsic_has_align_mul(old);
   nir_deref_instr *deref = nir_build_deref_cast_with_alignment(
      b, old->src[stores].ssa, nir_var_mem_global, type, 0,
      aligned ? nir_intrinsic_align_mul(old) : 0, aligned ? nir_intrinsic_align_offset(old) : 0);
   nir_def *result = access_through(b, deref, old);
   if (result)
      nir_def_rewrite_uses(&old->def, result);
   nir_instr_remove(&old->instr);
   return true;
}

static bool
nc_raise_global_access(nir_shader *shader)
{
   return nir_shader_intrinsics_pass(shader, raise_global_access, nir_metadata_control_flow, NULL);
}

void
nc_radv_take_nir(struct nc_pipeline *pipeline)
{
   nc_foreach_stage(stage, pipeline) {
      if (!pipeline->skip)
         pipeline->skip = refusal(stage->shader);
   }
   nc_foreach_stage(stage, pipeline) {
      if (pipeline->skip)
         return;
      NIR_PASS(_, stage->shader, nc_widen_buffer_pointers);
      NIR_PASS(_, stage->shader, nc_raise_global_access);
   }
}
