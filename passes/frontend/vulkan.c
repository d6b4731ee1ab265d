/* SPDX-License-Identifier: MIT */

/* The targets are gallium drivers, so a Vulkan shader is taken to where a GL shader would be. It
 * starts as in the Vulkan runtime's vk_spirv_to_nir(), and goes on as in gl_nir_linker.c and
 * st_glsl_to_nir.cpp. None of these can be called without a device or a GL context.
 */

#include "passes/frontend/vulkan.h"

#include "corpus/spirv/spirv.h"
#include "ir/shader.h"
#include "passes/chain/chain.h"
#include "passes/frontend/remove_functions.h"
#include "passes/frontend/spirv_step.h"
#include "passes/frontend/vulkan_features.h"
#include "passes/frontend/vulkan_resources.h"

#include "nir_xfb_info.h"

/* As in glspirv.c and radv_shader.c, so that linking sees it. */
#define PRIMITIVE_ID_TO_INPUT                                                                      \
   "nir_lower_sysvals_to_varyings(frag_coord=false,front_face=false,point_coord=false,"            \
   "layer_id=false,view_index=false)"

#define BUFFER_FORMAT nir_address_format_32bit_index_offset

/* A test can only be held against the descriptors once they are known. */
static void
check_tests(struct nc_pipeline *pipeline, const struct nc_interface *interface)
{
   util_dynarray_foreach(&pipeline->entry->launches, const struct nc_launch *, launch) {
      const char *why = nc_launch_mismatch(pipeline->mem_ctx, *launch, interface);
      if (why && !pipeline->error) {
         pipeline->error = ralloc_asprintf(pipeline->mem_ctx, "%s: test '%s': %s",
                                           pipeline->module->source->path, (*launch)->name, why);
      }
   }
}

void
nc_vulkan_read_spirv(struct nc_pipeline *pipeline, const struct spirv_to_nir_options *options)
{
   const struct nc_stage *first = pipeline->stages;
   for (unsigned i = 0; i < MAX2(pipeline->module->num_stages, 1) && !pipeline->skip; i++)
      pipeline->skip = nc_vulkan_refusal(pipeline, nc_stage_source(pipeline, first + i));
   if (pipeline->skip)
      return;

   nc_spirv_step(pipeline, *options);
   if (pipeline->error)
      return;

   nc_foreach_stage(stage, pipeline) {
      if (!pipeline->skip)
         pipeline->skip = nc_vulkan_shader_refusal(pipeline, stage->shader);
      if (!pipeline->skip)
         pipeline->skip = nc_vulkan_slots_refusal(pipeline, stage);
   }
   if (!pipeline->skip)
      check_tests(pipeline, first->interface);
}

static void
read_spirv(struct nc_pipeline *pipeline, UNUSED struct nc_stage *first)
{
   const struct spirv_to_nir_options options = {
      .environment = NIR_SPIRV_VULKAN,
      .ubo_addr_format = BUFFER_FORMAT,
      .ssbo_addr_format = BUFFER_FORMAT,
      .phys_ssbo_addr_format = nir_address_format_64bit_global,
      .push_const_addr_format = nir_address_format_logical,
      .shared_addr_format = nir_address_format_32bit_offset,
      .task_payload_addr_format = nir_address_format_32bit_offset,
      .min_ubo_alignment = NC_BLOCK_ALIGNMENT,
      .min_ssbo_alignment = NC_BLOCK_ALIGNMENT,
   };
   nc_vulkan_read_spirv(pipeline, &options);
}

/* As nir_vk_is_not_xfb_output(): an output that is captured stays, even if nothing writes it. */
static bool
is_not_captured(nir_variable *var, UNUSED void *data)
{
   if (var->data.mode != nir_var_shader_out || !var->data.explicit_xfb_buffer)
      return true;
   if (!glsl_type_is_array(var->type) || glsl_without_array(var->type) != var->interface_type)
      return !var->data.explicit_offset;

   for (unsigned i = 0; i < glsl_get_length(var->interface_type); i++) {
      if (glsl_get_struct_field_offset(var->interface_type, i) >= 0)
         return false;
   }
   return true;
}

static void
gather_outputs(struct nc_pipeline *pipeline, nir_shader *nir)
{
   const mesa_shader_stage stage = nir->info.stage;
   nir_gather_clip_cull_distance_sizes_from_vars(nir);
   if (nir->info.clip_distance_array_size + nir->info.cull_distance_array_size > 8) {
      pipeline->skip = "it has more than 8 clip and cull distances, which no driver allows";
      return;
   }
   /* As in prelink_lowering(), which has no copies left by then. */
   if (!nir->options->compact_arrays) {
      NIR_PASS(_, nir, nir_lower_var_copies);
      NIR_PASS(_, nir, nir_lower_clip_cull_distance_to_vec4s);
   }
   NIR_PASS(_, nir, nir_merge_clip_cull_distance_vars);
   if (stage == MESA_SHADER_VERTEX || stage == MESA_SHADER_TESS_EVAL ||
       stage == MESA_SHADER_GEOMETRY)
      nir_shader_gather_xfb_info(nir);
}

struct subgroup_sizes {
   unsigned api, min, max;
};

static bool
store_subgroup_sizes(nir_shader *nir, void *data)
{
   UNUSED const struct subgroup_sizes *sizes = data;
   NC_IF_MESA_HAS(min_subgroup_size, nir->info.api_subgroup_size = sizes->api, (void)0);
   NC_IF_MESA_HAS(min_subgroup_size, nir->info.min_subgroup_size = sizes->min, (void)0);
   NC_IF_MESA_HAS(max_subgroup_size, nir->info.max_subgroup_size = sizes->max, (void)0);
   nir_shader_preserve_all_metadata(nir);
   return true;
}

/* As vk_set_subgroup_size(). From SPIR-V 1.6 on, the size may vary. If the target's is not the
 * device's usual one, a shader that has subgroup operations requires it.
 */
static void
set_subgroup_size(const struct nc_target *target, const struct nc_module *module, nir_shader *nir)
{
   const unsigned usual = target->vulkan->subgroup_size.usual, own = target->subgroup_size;
   struct subgroup_sizes sizes = {0, target->vulkan->subgroup_size.min,
                                  target->vulkan->subgroup_size.max};
   if (own != usual && (nc_module_declares(module, SpvCapabilityGroupNonUniform) ||
                        nc_module_declares(module, SpvCapabilitySubgroupBallotKHR) ||
                        nc_module_declares(module, SpvCapabilitySubgroupVoteKHR)))
      sizes = (struct subgroup_sizes){own, own, own};
   else if (module->words[1] < 0x10600)
      sizes.api = sizes.max = usual;
   nc_run_step("vk_set_subgroup_size", NULL, nir, store_subgroup_sizes, &sizes);
}

/* As radv_link_mesh() and GL's linker do for a fragment shader that follows a mesh shader. */
static void
mark_per_primitive_builtins(nir_shader *nir)
{
   nir_foreach_variable_with_modes(var, nir, nir_var_shader_in) {
      var->data.per_primitive |= var->data.location == VARYING_SLOT_PRIMITIVE_ID ||
                                 var->data.location == VARYING_SLOT_LAYER ||
                                 var->data.location == VARYING_SLOT_VIEWPORT;
   }
}

static void
inline_functions(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   NIR_PASS(_, nir, nir_lower_variable_initializers, nir_var_function_temp);
   NIR_PASS(_, nir, nir_lower_returns);
   NIR_PASS(_, nir, nir_inline_functions);
   NIR_PASS(_, nir, nir_opt_copy_prop);
   NIR_PASS(_, nir, nir_opt_constant_folding);
   NIR_PASS(_, nir, nir_opt_deref);
   nc_remove_functions("nir_remove_non_entrypoints", nir, nir_remove_non_entrypoints);

   NIR_PASS(_, nir, nir_lower_variable_initializers, ~0);
   NIR_PASS(_, nir, nir_split_var_copies);
   NIR_PASS(_, nir, nir_split_per_member_structs);
   NIR_PASS(_, nir, nir_remove_dead_variables,
            nir_var_shader_in | nir_var_shader_out | nir_var_system_value,
            &(nir_remove_dead_variables_options){.can_remove_var = is_not_captured});
   if (nir->info.stage == MESA_SHADER_FRAGMENT) {
      nc_chain_run(nc_chain_parse_known(pipeline->mem_ctx, PRIMITIVE_ID_TO_INPUT), pipeline, stage);
      if (stage > pipeline->stages && stage[-1].shader->info.stage == MESA_SHADER_MESH)
         mark_per_primitive_builtins(nir);
   }
   if (nc_is_graphics(nir))
      gather_outputs(pipeline, nir);
   NIR_PASS(_, nir, nir_propagate_invariant, false);
   if (pipeline->target->vulkan && pipeline->module &&
       pipeline->module->environment == NC_ENV_VULKAN)
      set_subgroup_size(pipeline->target, nc_stage_source(pipeline, stage).module, nir);
   NIR_PASS(_, nir, nir_lower_frexp);
}

static bool
optimize_once(nir_shader *nir)
{
   const nir_opt_peephole_select_options select = {
      .limit = 8,
      .indirect_load_ok = true,
      .expensive_alu_ok = true,
   };
   const nir_opt_peephole_select_options discards = {.discard_ok = true};

   bool progress = false;
   NIR_PASS(_, nir, nir_lower_vars_to_ssa);
   NIR_PASS(progress, nir, nir_remove_dead_variables,
            nir_var_function_temp | nir_var_shader_temp | nir_var_mem_shared, NULL);
   NIR_PASS(progress, nir, nir_opt_find_array_copies);
   NIR_PASS(progress, nir, nir_opt_copy_prop_vars);
   NIR_PASS(progress, nir, nir_opt_dead_write_vars);
   if (nir->options->lower_to_scalar) {
      NIR_PASS(_, nir, nir_lower_alu_to_scalar, nir->options->lower_to_scalar_filter, NULL);
      NIR_PASS(_, nir, nir_lower_phis_to_scalar, NULL, NULL);
   }
   NIR_PASS(_, nir, nir_lower_alu);
   NIR_PASS(_, nir, nir_lower_pack);
   NIR_PASS(progress, nir, nir_opt_copy_prop);
   NIR_PASS(progress, nir, nir_opt_remove_phis);
   NIR_PASS(progress, nir, nir_opt_dce);

   bool loops_changed = false;
   NIR_PASS(loops_changed, nir, nir_opt_loop);
   if (loops_changed) {
      NIR_PASS(_, nir, nir_opt_copy_prop);
      NIR_PASS(_, nir, nir_opt_dce);
   }

   NIR_PASS(progress, nir, nir_opt_if, 0);
   NIR_PASS(progress, nir, nir_opt_dead_cf);
   NIR_PASS(progress, nir, nir_opt_cse);
   NIR_PASS(progress, nir, nir_opt_peephole_select, &select);
   NIR_PASS(progress, nir, nir_opt_phi_precision);
   NIR_PASS(progress, nir, nir_opt_algebraic);
   NIR_PASS(progress, nir, nir_opt_constant_folding);
   NIR_PASS(progress, nir, nir_opt_undef);
   if (nir->info.stage == MESA_SHADER_FRAGMENT)
      NIR_PASS(progress, nir, nir_opt_peephole_select, &discards);
   if (nir->options->max_unroll_iterations)
      NIR_PASS(progress, nir, nir_opt_loop_unroll);
   return progress || loops_changed;
}

void
nc_vulkan_optimize(nir_shader *nir)
{
   while (optimize_once(nir))
      continue;

   const nir_shader_compiler_options *options = nir->options;
   const unsigned flrp_sizes =
      options->lower_flrp16 * 16 | options->lower_flrp32 * 32 | options->lower_flrp64 * 64;
   if (flrp_sizes)
      NIR_PASS(_, nir, nir_lower_flrp, flrp_sizes, false);
   NIR_PASS(_, nir, nir_lower_var_copies);
}

/* A 3-vector is aligned like a 4-vector, and a boolean is 32 bits. */
static void
shared_layout(const glsl_type *type, unsigned *size, unsigned *align)
{
   const unsigned scalar = glsl_type_is_boolean(type) ? 4 : glsl_get_bit_size(type) / 8;
   *size = scalar * glsl_get_vector_elements(type);
   *align = util_next_power_of_two(*size);
}

static void
lower_shared_memory(nir_shader *nir)
{
   const unsigned chunk = 16;
   const nir_variable_mode modes = nir_var_mem_shared | nir_var_mem_task_payload;
   NIR_PASS(_, nir, nir_lower_vars_to_explicit_types, modes, shared_layout);
   NIR_PASS(_, nir, nir_lower_explicit_io, modes, nir_address_format_32bit_offset);
   if (nir->info.zero_initialize_shared_memory && nir->info.shared_size) {
      nir->info.shared_size = align(nir->info.shared_size, chunk);
      NIR_PASS(_, nir, nir_zero_initialize_shared_memory, nir->info.shared_size, chunk);
   }
}

static void
lower_variables(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   NIR_PASS(_, nir, nir_lower_global_vars_to_local);
   NIR_PASS(_, nir, nir_lower_var_copies);
   if (pipeline->module &&
       nc_module_declares(nc_stage_source(pipeline, stage).module, SpvCapabilityVulkanMemoryModel))
      NIR_PASS(_, nir, nir_lower_memory_model);
   NIR_PASS(_, nir, nir_opt_barrier_modes);

   /* A pointer into shared memory must be out of its variable before it becomes an offset. */
   NIR_PASS(_, nir, nir_lower_vars_to_ssa);
   NIR_PASS(_, nir, nir_opt_deref);
   NIR_PASS(_, nir, nir_remove_dead_variables, nir_var_function_temp | nir_var_mem_shared, NULL);
   if (!nc_is_graphics(nir) || nc_stage_order(nir->info.stage) < 0)
      lower_shared_memory(nir);
   nc_vulkan_optimize(nir);
   NIR_PASS(_, nir, nir_opt_access, &(nir_opt_access_options){.is_vulkan = true});
}

static void
lower_resources(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   NIR_PASS(_, nir, nc_lower_descriptors, stage->interface);
   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_mem_ubo | nir_var_mem_ssbo, BUFFER_FORMAT);
   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_mem_global, nir_address_format_64bit_global);
   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_mem_push_const, nir_address_format_32bit_offset);
   if (nir->options->lower_uniforms_to_ubo)
      NIR_PASS(_, nir, nc_lower_push_constants);
   NIR_PASS(_, nir, nc_lower_texture_derefs);
   if (!pipeline->target->images_as_deref)
      NIR_PASS(_, nir, nc_lower_image_derefs);
   NIR_PASS(_, nir, nir_opt_copy_prop);
   NIR_PASS(_, nir, nir_opt_constant_folding);

   /* Gallium drivers expect the index of a resource to be uniform. */
   const nir_lower_non_uniform_access_options non_uniform = {
      .types = nir_lower_non_uniform_ubo_access | nir_lower_non_uniform_ssbo_access |
               nir_lower_non_uniform_texture_access | nir_lower_non_uniform_image_access |
               nir_lower_non_uniform_get_ssbo_size | nir_lower_non_uniform_texture_offset_access,
   };
   if (nc_has_vulkan(pipeline->target) && nir_has_non_uniform_access(nir, non_uniform.types))
      NIR_PASS(_, nir, nir_lower_non_uniform_access, &non_uniform);
}

static bool
is_64bit(const nir_instr *instr, UNUSED const void *data)
{
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   bool wide = alu->def.bit_size == 64;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      wide |= alu->src[i].src.ssa->bit_size == 64;
   return wide;
}

/* nir_lower_doubles takes only scalars. A chip that needs software doubles is given none. */
static void
lower_64bit(nir_shader *nir)
{
   const nir_shader_compiler_options *options = nir->options;
   bool scalarized = false;
   if (options->lower_doubles_options && !options->lower_to_scalar) {
      NIR_PASS(scalarized, nir, nir_lower_alu_to_scalar, is_64bit, NULL);
      NIR_PASS(scalarized, nir, nir_lower_phis_to_scalar, NULL, NULL);
   }
   if (options->lower_doubles_options) {
      NIR_PASS(_, nir, nir_lower_doubles, NULL,
               options->lower_doubles_options & ~nir_lower_fp64_full_software);
   }
   if (options->lower_int64_options)
      NIR_PASS(_, nir, nir_lower_int64);
   if (scalarized && !options->vectorize_vec2_16bit)
      NIR_PASS(_, nir, nir_opt_vectorize, NULL, NULL);
}

/* Gathering counts textures and images by variable, which is wrong for aliases and for arrays of no
 * stated length.
 */
void
nc_vulkan_gather_info(nir_shader *nir)
{
   const shader_info counted = nir->info;
   nir_shader_gather_info(nir, nc_entry_impl(nir));
   nir->info.num_images = counted.num_images;
   nir->info.num_textures = counted.num_textures;
}

static void
finish(UNUSED struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   NIR_PASS(_, nir, nir_lower_system_values);
   NIR_PASS(_, nir, nir_lower_compute_system_values, &(nir_lower_compute_system_values_options){0});
   lower_64bit(nir);
   nc_vulkan_optimize(nir);
   NIR_PASS(_, nir, nir_opt_intrinsics);
   nc_vulkan_gather_info(nir);
}

/* It ends at what a gallium driver gets from GL: buffers, images and samplers in numbered
 * slots, memory by offset, and private variables still variables. So are inputs and outputs, which
 * are the target's to lower and link. The interface that goes with
 * spirv_to_nir's shader holds all the way.
 */
const struct nc_front_end nc_vulkan_front_end = {
   .read_spirv = read_spirv,
   .inline_functions = inline_functions,
   .lower = {lower_variables, lower_resources, finish},
};
