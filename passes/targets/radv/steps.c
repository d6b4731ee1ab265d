/* SPDX-License-Identifier: MIT */

/* The layout comes from the shaders, and no stage can be run until all share an interface. So they
 * are translated before the driver is called, with its options, and handed over when it asks
 * spirv_to_nir for them. From there on, every pass is the driver's own choice.
 */

#include "passes/targets/radv/steps.h"

#include <unistd.h>

#include "hooks/stack.h"
#include "passes/targets/drivers/metadata.h"
#include "passes/targets/radv/abi.h"
#include "passes/targets/radv/aco_errors.h"
#include "passes/targets/radv/contracts/contracts.h"
#include "passes/targets/radv/recorded.h"
#include "support/process.h"
#include "support/wrap.h"

#include "ac_nir.h"
#include "aco_interface.h"
#include "nir/radv_nir.h"
#include "radv_pipeline.h"
#include "radv_pipeline_graphics.h"
#include "radv_shader.h"
#include "spirv.h"
#include "vk_pipeline.h"

DECLARE_WRAPPED(ac_nir_flag_smem_for_loads);
DECLARE_WRAPPED(ac_nir_lower_global_access);
DECLARE_WRAPPED(ac_nir_lower_legacy_gs);
DECLARE_WRAPPED(ac_nir_lower_mesh_inputs_to_mem);
DECLARE_WRAPPED(ac_nir_lower_task_outputs_to_mem);
DECLARE_WRAPPED(aco_compile_shader);
DECLARE_WRAPPED(nir_lower_bit_size);
DECLARE_WRAPPED(radv_graphics_shaders_compile);
DECLARE_WRAPPED(radv_nir_lower_intrinsics_early);
DECLARE_WRAPPED(radv_nir_trim_fs_color_exports);
DECLARE_WRAPPED(radv_pipeline_stage_finish);
DECLARE_WRAPPED(radv_postprocess_nir);
DECLARE_WRAPPED(radv_recompute_fs_input_bases);
DECLARE_WRAPPED(spirv_to_nir);
DECLARE_WRAPPED(vk_set_subgroup_size);

static struct nc_pipeline *watched;
static const struct radv_shader_stage *postprocessed;        /* while radv_postprocess_nir() runs */
static const struct radv_graphics_state_key *graphics_state; /* likewise */
static const struct radv_device *compiling_device;           /* likewise */
static bool has_one_view, drops_channels;
static struct spirv_to_nir_options *wanted_options;

/* NULL for a shader that the driver has made up. */
static struct nc_stage *
stage_of(const nir_shader *shader)
{
   if (!watched)
      return NULL;
   nc_foreach_stage(stage, watched) {
      if (stage->shader == shader)
         return stage;
   }
   return NULL;
}

nir_shader *
__wrap_spirv_to_nir(const uint32_t *words, size_t count, struct nir_spirv_specialization *constants,
                    unsigned num_constants, mesa_shader_stage which, const char *entry,
                    const struct spirv_to_nir_options *options,
                    const nir_shader_compiler_options *nir_options)
{
   if (wanted_options) {
      *wanted_options = *options;
      _exit(0);
   }
   if (watched) {
      nc_foreach_stage(stage, watched) {
         if (stage->shader->info.stage == which)
            return stage->shader;
      }
   }
   return __real_spirv_to_nir(words, count, constants, num_constants, which, entry, options,
                              nir_options);
}

/* From here on, the shader may be told of wider subgroups than it runs in. */
void
__wrap_vk_set_subgroup_size(nir_shader *shader, uint32_t usual, uint32_t min, uint32_t max,
                            uint32_t version, const void *next, bool may_vary, bool must_be_full)
{
   __real_vk_set_subgroup_size(shader, usual, min, max, version, next, may_vary, must_be_full);
   if (stage_of(shader) &&
       nir_find_variable_with_location(shader, nir_var_system_value, SYSTEM_VALUE_SUBGROUP_SIZE))
      stage_of(shader)->interface->state_applied++;
}

void
__wrap_radv_postprocess_nir(struct radv_device *device, const struct radv_graphics_state_key *state,
                            struct radv_shader_stage *stage)
{
   const struct nc_stage *own = stage_of(stage->nir);
   if (own)
      nc_radv_describe_abi(own->interface, device, state, stage);
   postprocessed = own ? stage : NULL;
   graphics_state = state;
   compiling_device = device;
   __real_radv_postprocess_nir(device, state, stage);
   graphics_state = NULL;
   postprocessed = NULL;
}

bool
__wrap_ac_nir_lower_legacy_gs(nir_shader *shader, ac_nir_lower_legacy_gs_options *options,
                              nir_shader **copy_shader, ac_nir_legacy_gs_info *info)
{
   const struct nc_stage *own = stage_of(shader);
   if (own)
      nc_radv_describe_gsvs_ring(own->interface, shader);
   const bool progress = __real_ac_nir_lower_legacy_gs(shader, options, copy_shader, info);

   uint32_t components = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(info->num_components_per_stream); i++)
      components |= (uint32_t)info->num_components_per_stream[i] << 8 * i;
   if (own)
      nc_amd_set(own->interface, NC_AMD_GSVS_COMPONENTS, components);
   return progress;
}

bool
__wrap_radv_nir_lower_intrinsics_early(nir_shader *shader, bool lower_view_index_to_zero)
{
   has_one_view = lower_view_index_to_zero;
   const bool progress = __real_radv_nir_lower_intrinsics_early(shader, lower_view_index_to_zero);
   if (has_one_view && stage_of(shader) && nc_steps_observed())
      nc_radv_check_none_left(watched, shader, " load_view_index ");
   return progress;
}

bool
__wrap_radv_nir_trim_fs_color_exports(nir_shader *shader, const struct radv_ps_epilog_key *key)
{
   const uint32_t stored = nc_radv_stored_channels(shader);
   const bool progress = __real_radv_nir_trim_fs_color_exports(shader, key);
   drops_channels = stored & ~key->colors_needed;
   if (stage_of(shader) && nc_steps_observed()) {
      nc_radv_check_signed_zeros(watched, shader, key->no_signed_zero);
      if (stored & key->colors_needed & ~nc_radv_stored_channels(shader))
         nc_break_contract(watched, "channel", "it drops a channel that an attachment needs");
   }
   return progress;
}

bool
__wrap_ac_nir_flag_smem_for_loads(nir_shader *shader, enum amd_gfx_level gfx_level, bool use_llvm)
{
   const bool observed = stage_of(shader) && nc_steps_observed();
   const unsigned before = observed ? nc_radv_count_guarded_speculation(shader) : 0;
   const bool progress = __real_ac_nir_flag_smem_for_loads(shader, gfx_level, use_llvm);
   if (observed && nc_radv_count_guarded_speculation(shader) > before) {
      nc_break_contract(
         watched, "speculation",
         "a load may be speculated, but its descriptor is only made under a condition");
   }
   return progress;
}

bool
__wrap_ac_nir_lower_global_access(nir_shader *shader)
{
   if (!stage_of(shader) || !nc_steps_observed())
      return __real_ac_nir_lower_global_access(shader);

   struct util_dynarray before = nc_radv_list_global_accesses(shader);
   const bool progress = __real_ac_nir_lower_global_access(shader);
   nc_radv_check_global_accesses(watched, shader, &before);
   util_dynarray_fini(&before);
   return progress;
}

/* RADV calls these without NIR_PASS. */
#define RETURN_AS_STEP(name, shader, ...)                                                          \
   if (!stage_of(shader) || !nc_steps_observed() || nc_in_step_on(shader))                         \
      return __real_##name(shader, ##__VA_ARGS__);                                                 \
   return nc_pass_begin(#name, NULL, shader) &&                                                    \
          nc_pass_end(shader, __real_##name(shader, ##__VA_ARGS__), NULL)

bool
__wrap_ac_nir_lower_mesh_inputs_to_mem(nir_shader *shader, bool has_task_shader)
{
   RETURN_AS_STEP(ac_nir_lower_mesh_inputs_to_mem, shader, has_task_shader);
}

bool
__wrap_ac_nir_lower_task_outputs_to_mem(nir_shader *shader, bool has_query)
{
   RETURN_AS_STEP(ac_nir_lower_task_outputs_to_mem, shader, has_query);
}

bool
__wrap_nir_lower_bit_size(nir_shader *shader, nir_lower_bit_size_callback callback, void *data)
{
   RETURN_AS_STEP(nir_lower_bit_size, shader, callback, data);
}

bool
__wrap_radv_recompute_fs_input_bases(nir_shader *shader)
{
   RETURN_AS_STEP(radv_recompute_fs_input_bases, shader);
}

struct aco_call {
   const struct aco_compiler_options *options;
   const struct aco_shader_info *info;
   unsigned count;
   nir_shader *shaders[3];
   const struct ac_shader_args *args;
   aco_callback *build_binary;
   void **binary;
   bool has_run;
};

/* ACO prepares the NIR for its own use, so it gets copies. */
static void
compile_copies(void *data)
{
   const struct aco_call *call = data;
   void *mem_ctx = ralloc_context(NULL);
   nir_shader *copies[ARRAY_SIZE(call->shaders)];
   for (unsigned i = 0; i < call->count; i++)
      copies[i] = nir_shader_clone(mem_ctx, call->shaders[i]);
   __real_aco_compile_shader(call->options, call->info, call->count, copies, call->args,
                             call->build_binary, call->binary);
   ralloc_free(mem_ctx);
}

static bool
run_aco(void *data)
{
   struct aco_call *call = data;
   nc_radv_catch_aco_errors(compile_copies, call);
   call->has_run = true;
   return false;
}

/* ACO is one step, on one shader or on the two that the hardware merges. After a geometry shader
 * without NGG, the driver lowers and compiles a copy shader, which is no stage of ours.
 */
void
__wrap_aco_compile_shader(const struct aco_compiler_options *options,
                          const struct aco_shader_info *info, unsigned count,
                          nir_shader *const *shaders, const struct ac_shader_args *args,
                          aco_callback *build_binary, void **binary)
{
   static bool paused_for_copy_shader;
   struct aco_call call = {options, info, count, {0}, args, build_binary, binary, false};
   memcpy(call.shaders, shaders, count * sizeof(nir_shader *));
   if (stage_of(shaders[0]))
      nc_run_joint_step("aco_compile_shader", NULL, call.shaders, run_aco, &call);
   /* The driver needs a binary even if the step is left out. */
   if (!call.has_run)
      run_aco(&call);

   if (paused_for_copy_shader)
      paused_for_copy_shader = !nc_pause_observers(false);
   else if (watched && info->hw_stage == AC_HW_LEGACY_GEOMETRY_SHADER)
      paused_for_copy_shader = !nc_pause_observers(true);
}

/* The shaders stay the pipeline's. Shader objects free theirs after this first function, and
 * pipelines in the second.
 */
void
__wrap_radv_graphics_shaders_compile(
   struct radv_device *device, struct vk_pipeline_cache *cache, struct radv_shader_stage *stages,
   const struct radv_graphics_state_key *state, bool keep_executable, bool keep_statistics,
   bool is_internal, struct radv_retained_shaders *retained, bool noop_fs,
   struct radv_shader_debug_info *debug, struct radv_shader_binary **binaries,
   struct radv_shader_debug_info *copy_debug, struct radv_shader_binary **copy_binary)
{
   __real_radv_graphics_shaders_compile(device, cache, stages, state, keep_executable,
                                        keep_statistics, is_internal, retained, noop_fs, debug,
                                        binaries, copy_debug, copy_binary);
   for (unsigned i = 0; i < MESA_VULKAN_SHADER_STAGES; i++) {
      if (stage_of(stages[i].nir))
         stages[i].nir = nir_shader_clone(NULL, stages[i].nir);
   }
}

void
__wrap_radv_pipeline_stage_finish(struct radv_shader_stage *stage)
{
   if (stage_of(stage->nir))
      stage->nir = NULL;
   __real_radv_pipeline_stage_finish(stage);
}

/* Both sides of the step must have this, and the steps before it must not: there a float that is
 * rounded otherwise could change what is culled.
 */
static bool
note_culling(UNUSED void *data, const struct nc_step *step)
{
   if (postprocessed && !strcmp(step->id.pass, "ac_nir_lower_ngg_nogs"))
      nc_radv_describe_culling(stage_of(postprocessed->nir)->interface, postprocessed);
   return false;
}

VkResult
nc_radv_watch(struct nc_pipeline *pipeline, const struct nc_radv_device *device,
              const struct nc_radv_description *description, const struct nc_radv_code *code)
{
   static const struct nc_observer culling = {.skip = note_culling};
   static bool watches_culling;
   if (!watches_culling && nc_steps_observed()) {
      nc_add_observer(&culling);
      watches_culling = true;
   }
   nc_watch_kept_metadata();

   watched = pipeline;
   const VkResult result = nc_radv_create(device, description, code, nc_num_stages(pipeline));
   watched = NULL;
   return result;
}

#define OP(name, ...)                                                                              \
   SpvOp##name | (sizeof((uint32_t[]){0, ##__VA_ARGS__}) / 4) << 16, ##__VA_ARGS__

struct nc_radv_code
nc_radv_empty_code(void)
{
   enum {
      MAIN = 1,
      VOID,
      SIGNATURE,
      LABEL,
      BOUND
   };
   static const uint32_t words[] = {
      SpvMagicNumber,
      0x10000,
      0,
      BOUND,
      0,
      OP(Capability, SpvCapabilityShader),
      OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
      OP(EntryPoint, SpvExecutionModelGLCompute, MAIN, 'm'),
      OP(ExecutionMode, MAIN, SpvExecutionModeLocalSize, 1, 1, 1),
      OP(TypeVoid, VOID),
      OP(TypeFunction, SIGNATURE, VOID),
      OP(Function, VOID, MAIN, SpvFunctionControlMaskNone, SIGNATURE),
      OP(Label, LABEL),
      OP(Return),
      OP(FunctionEnd),
   };
   return (struct nc_radv_code){VK_SHADER_STAGE_COMPUTE_BIT, words, ARRAY_SIZE(words), "m"};
}

/* A child goes only as far as spirv_to_nir, so that no pass runs in this process, where its crash
 * would end the whole run.
 */
struct spirv_to_nir_options
nc_radv_spirv_options(const struct nc_radv_device *device)
{
   const struct nc_radv_code code = nc_radv_empty_code();
   struct spirv_to_nir_options *shared = nc_shared_alloc(sizeof(*shared));
   const pid_t child = nc_fork();
   if (child == 0) {
      wanted_options = shared;
      nc_radv_create(device, &(struct nc_radv_description){0}, &code, 1);
      _exit(1);
   }

   if (nc_wait(child))
      nc_give_up("ask RADV how it reads SPIR-V");
   struct spirv_to_nir_options options = *shared;
   nc_shared_free(shared, sizeof(*shared));

   options.capabilities = NULL;
   options.debug.func = NULL;
   options.debug.private_data = NULL;
   return options;
}

static bool
applies_state(const struct nc_step *step)
{
   static const char *const passes[] = {
      "nir_lower_view_index_to_device_index",
      "nir_remove_outputs",
      "nir_vk_lower_ycbcr_tex",
      "radv_nir_export_multiview",
      "radv_nir_lower_immediate_samplers",
      "radv_nir_lower_primitive_shading_rate",
      "radv_nir_lower_view_index",
      "radv_nir_opt_fs_builtins",
      "radv_nir_optimize_vs_inputs_to_const",
      "radv_nir_remap_color_attachment",
   };
   for (unsigned i = 0; i < ARRAY_SIZE(passes); i++) {
      if (!strcmp(step->id.pass, passes[i]))
         return true;
   }
   if (!strcmp(step->id.pass, "radv_nir_trim_fs_color_exports"))
      return !watched || drops_channels;
   /* Without multiview, the view is 0. */
   return !strcmp(step->id.pass, "radv_nir_lower_intrinsics_early") && has_one_view &&
          BITSET_TEST(step->shader->info.system_values_read, SYSTEM_VALUE_VIEW_INDEX);
}

void
nc_radv_follow(UNUSED const struct nc_target *target, struct nc_stage *stage,
               const struct nc_step *step)
{
   if (step->progress && applies_state(step))
      stage->interface->state_applied++;
   nc_radv_follow_abi(stage, step);
   if (!watched)
      return;

   nc_radv_check_step(watched, step, graphics_state, postprocessed);
   if (postprocessed && !strcmp(step->id.pass, "radv_nir_lower_descriptors"))
      nc_radv_check_descriptors(watched, step->shader, compiling_device);
   nc_check_kept_metadata(watched, step);
}
