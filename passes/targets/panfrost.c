/* SPDX-License-Identifier: MIT */

/* panfrost: the compiler for Arm's Mali from Valhall on, behind the gallium driver.
 *
 * The driver needs LLVM to build, so only its two NIR passes are compiled from its sources. The
 * order of calls is modelled after panfrost_create_shader_state() and panfrost_shader_compile() in
 * its pan_shader.c, with the default key.
 */

#include "ir/shader.h"
#include "passes/frontend/vulkan_features.h"
#include "passes/targets/gallium.h"
#include "passes/targets/state_tracker.h"

#include "pan_context.h"
#include "pan_nir.h"

/* Each chip's GPU_ID register, from the product IDs in pan_model.c. */
static const struct mali {
   const char *chip;
   uint32_t gpu_id, variant;
} gpus[] = {
   {"g610", 0xa8670000, 0},
   {"g57", 0x90910000, 0},
   {"g720", 0xc8700000, 4},
};

struct sysval_lowering {
   struct nc_interface *interface;
   unsigned arch;
   struct panfrost_sysvals sysvals;
};

/* From panvk_vX_physical_device.c. */
static const struct nc_vulkan_driver *
describe_panvk(void *mem_ctx, unsigned arch)
{
   const struct nc_vulkan_driver panvk = {
      .capabilities =
         {
            .Float16 = arch >= 10,
            .FloatControls2 = arch >= 10,
            .GroupNonUniformQuad = true,
            .QuadControlKHR = arch >= 10,
            .StorageBuffer16BitAccess = true,
            .StorageBuffer8BitAccess = true,
            .StoragePushConstant16 = true,
            .StoragePushConstant8 = true,
            .SubgroupBallotKHR = true,
            .SubgroupVoteKHR = true,
            .UniformAndStorageBuffer16BitAccess = true,
            .UniformAndStorageBuffer8BitAccess = true,
            .UntypedPointersKHR = true,
         },
      .subgroup_size = {pan_subgroup_size(arch), pan_subgroup_size(arch), pan_subgroup_size(arch)},
      .float_controls =
         {
            [NC_DENORM_PRESERVE] = 16 | 32 | 64,
            [NC_DENORM_FLUSH_TO_ZERO] = 16 | 32 | 64,
            [NC_SIGNED_ZERO_INF_NAN_PRESERVE] = 16 | 32,
            [NC_ROUNDING_MODE_RTE] = 16 | 32,
            [NC_ROUNDING_MODE_RTZ] = 16 | 32,
         },
      .one_denorm_mode = true,
      .atomics = {[NC_IN_BUFFER].int64 = true, [NC_IN_SHARED].int64 = true},
      .device_clock = true,
   };
   return ralloc_memdup(mem_ctx, &panvk, sizeof(panvk));
}

static void
init(struct nc_target *target)
{
   const struct mali *gpu = gpus;
   while (strcmp(gpu->chip, target->chip) != 0)
      gpu++;
   const unsigned arch = pan_arch(gpu->gpu_id);
   target->driver = ralloc_memdup(target, gpu, sizeof(*gpu));
   target->options = pan_get_nir_shader_compiler_options(arch, false);

   /* From pan_screen.c. */
   target->caps = (struct nc_caps){.address_bits = 64, .fp16 = true, .images = true};
   target->stages = nc_state_tracker_stages(NC_VERTEX_AND_FRAGMENT);
   target->screen = (struct nc_screen_caps){
      .position_is_sysval = true,
      .face_is_sysval = true,
      .point_is_sysval = true,
      .only_gl3 = true,
   };
   target->subgroup_size = pan_subgroup_size(arch);
   target->limits = (struct nc_limits){
      .invocations = 256,
      .shared_bytes = 32 * 1024,
      .ubos = PAN_MAX_CONST_BUFFERS,
      .ssbos = 16,
      .images = PIPE_MAX_SHADER_IMAGES,
      .textures = PIPE_MAX_SHADER_SAMPLER_VIEWS,
      .samplers = PIPE_MAX_SAMPLERS,
   };
   target->vulkan = describe_panvk(target, arch);
}

/* Most accesses now name a resource by its table and index. Size queries still use the index. */
static void
bind_handles(struct nc_interface *interface)
{
   static_assert(PAN_TABLE_UBO == 0, "a UBO's handle is its slot");
   nc_gallium_alias_slots(interface, NC_LOCATION_SSBO, pan_res_handle(PAN_TABLE_SSBO, 0));
   nc_gallium_alias_slots(interface, NC_LOCATION_IMAGE, pan_res_handle(PAN_TABLE_IMAGE, 0));
   nc_gallium_alias_slots(interface, NC_LOCATION_TEXTURE, pan_res_handle(PAN_TABLE_TEXTURE, 0));
   nc_gallium_alias_slots(interface, NC_LOCATION_SAMPLER, pan_res_handle(PAN_TABLE_SAMPLER, 0));
}

/* Binds `resource`, of the argument that is in `slot` of `location`. */
static void
bind_property(struct nc_interface *interface, enum nc_resource resource, enum nc_location location,
              unsigned slot, unsigned components, unsigned offset)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->resource == NC_RESOURCE_ARG && row->location == location && row->slot == slot) {
         nc_gallium_bind_in_ubo(interface, resource, row->index, components, PAN_UBO_SYSVALS,
                                offset);
         return;
      }
   }
}

static void
bind_image_size(struct nc_interface *interface, enum nc_location location, unsigned id,
                unsigned offset)
{
   bind_property(interface, NC_RESOURCE_IMAGE_SIZE, location, PAN_SYSVAL_ID_TO_TXS_TEX_IDX(id),
                 PAN_SYSVAL_ID_TO_TXS_DIM(id) + PAN_SYSVAL_ID_TO_TXS_IS_ARRAY(id), offset);
}

/* What panfrost_upload_sysvals() in pan_cmdstream.c would put at `offset`. */
static void
bind_sysval(struct nc_interface *interface, unsigned sysval, unsigned offset)
{
   const unsigned id = PAN_SYSVAL_ID(sysval);
   switch (PAN_SYSVAL_TYPE(sysval)) {
   case PAN_SYSVAL_NUM_WORK_GROUPS:
      nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_NUM_WORKGROUPS, 3,
                             PAN_UBO_SYSVALS, offset);
      break;
   case PAN_SYSVAL_LOCAL_GROUP_SIZE:
      nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_WORKGROUP_SIZE, 3,
                             PAN_UBO_SYSVALS, offset);
      break;
   case PAN_SYSVAL_WORK_DIM:
      nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_WORK_DIM, 1,
                             PAN_UBO_SYSVALS, offset);
      break;
   case PAN_SYSVAL_VERTEX_INSTANCE_OFFSETS:
      nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_BASE_INSTANCE, 1,
                             PAN_UBO_SYSVALS, offset + 2 * sizeof(uint32_t));
      break;
   case PAN_SYSVAL_VIEWPORT_SCALE:
   case PAN_SYSVAL_VIEWPORT_OFFSET:
      for (unsigned c = 0; c < 3; c++) {
         const float number =
            sysval == PAN_SYSVAL_VIEWPORT_SCALE ? NC_VIEWPORT_SCALE(c) : NC_VIEWPORT_OFFSET(c);
         nc_gallium_bind_in_ubo(interface, NC_RESOURCE_NUMBER, fui(number), 1, PAN_UBO_SYSVALS,
                                offset + c * sizeof(number));
      }
      break;
   case PAN_SYSVAL_SSBO:
      bind_property(interface, NC_RESOURCE_ARG_SIZE, NC_LOCATION_SSBO, id, 1,
                    offset + sizeof(uint64_t));
      break;
   case PAN_SYSVAL_IMAGE_SIZE:
      bind_image_size(interface, NC_LOCATION_IMAGE, id, offset);
      break;
   case PAN_SYSVAL_TEXTURE_SIZE:
      bind_image_size(interface, NC_LOCATION_TEXTURE, id, offset);
      break;
   default:
      break;
   }
}

static bool
lower_sysvals(nir_shader *nir, void *data)
{
   struct sysval_lowering *state = data;
   const bool progress = panfrost_nir_lower_sysvals(nir, state->arch, &state->sysvals);
   if (!state->sysvals.sysval_count)
      return progress;

   util_dynarray_foreach(&state->interface->rows, struct nc_binding, row) {
      if ((row->location == NC_LOCATION_UBO || row->location == NC_LOCATION_UBO_BYTES) &&
          row->slot >= PAN_UBO_SYSVALS)
         row->slot++;
   }
   for (unsigned i = 0; i < state->sysvals.sysval_count; i++)
      bind_sysval(state->interface, state->sysvals.sysvals[i], i * 4 * sizeof(uint32_t));
   return progress;
}

static nir_shader *
compile_shader(struct nc_pipeline *pipeline, nir_shader *nir, struct nc_interface *interface)
{
   const struct mali *gpu = pipeline->target->driver;
   struct pan_compile_inputs inputs = {
      .gpu_id = gpu->gpu_id,
      .gpu_variant = gpu->variant,
      .pushable_ubos = BITFIELD_BIT(0),
      .robust_descriptors = true,
   };

   if (!nc_is_graphics(nir))
      pan_preprocess_nir(nir, gpu->gpu_id);

   struct pan_varying_layout layout;
   if (nir->info.stage == MESA_SHADER_VERTEX) {
      pan_varying_collect_formats(&layout, nir, gpu->gpu_id, false, false);
      pan_build_varying_layout_compact(&layout, nir, gpu->gpu_id);
      inputs.varying_layout = &layout;
   }

   bind_handles(interface);
   NIR_PASS(_, nir, panfrost_nir_lower_res_indices, &inputs);
   pan_postprocess_nir(nir, gpu->gpu_id);
   if (nir->info.stage == MESA_SHADER_VERTEX) {
      nir_shader *fragment = pipeline->stages[1].shader;
      NIR_PASS(_, nir, nir_inline_sysval, nir_intrinsic_load_noperspective_varyings_pan,
               fragment ? pan_nir_collect_noperspective_varyings_fs(fragment) : 0);
   }

   struct sysval_lowering state = {.interface = interface, .arch = pan_arch(gpu->gpu_id)};
   nc_run_step("panfrost_nir_lower_sysvals", NULL, nir, lower_sysvals, &state);
   if (state.sysvals.sysval_count)
      inputs.pushable_ubos |= BITFIELD_BIT(PAN_UBO_SYSVALS);

   struct util_dynarray binary = nc_array(pipeline->mem_ctx);
   struct pan_shader_info info;
   pan_shader_compile(nir, &inputs, &binary, &info);
   return nir;
}

static int
size_in_slots(const struct glsl_type *type, UNUSED bool bindless)
{
   return (int)glsl_count_attribute_slots(type, false);
}

static void
create_graphics_state(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct mali *gpu = pipeline->target->driver;
   const nir_variable_mode io = nir_var_shader_in | nir_var_shader_out;
   nir_shader *nir = stage->shader;
   pan_preprocess_nir(nir, gpu->gpu_id);
   NIR_PASS(_, nir, nir_lower_indirect_derefs_to_if_else_trees, io, UINT32_MAX);
   NIR_PASS(_, nir, nir_lower_io, io, size_in_slots,
            nir_lower_io_use_interpolated_input_intrinsics);

   /* Outputs are captured by a variant of their own, which is not compiled here. */
   nir->info.has_transform_feedback_varyings = false;
   nc_gallium_run_back_end(pipeline, stage, "panfrost_shader_compile", compile_shader);
}

static void
compile(struct nc_pipeline *pipeline)
{
   struct nc_stage *stage = pipeline->stages;
   if (nc_is_graphics(stage->shader)) {
      nc_state_tracker_compile(pipeline, NULL, create_graphics_state);
      return;
   }
   nc_gallium_after_finalize(stage->shader);
   nc_gallium_run_back_end(pipeline, stage, "panfrost_shader_compile", compile_shader);
}

static bool
has_gather(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_tex && nir_instr_as_tex(instr)->op == nir_texop_tg4)
         return true;
   }
   return false;
}

/* Whether the step makes up for something that the hardware does and the interpreter does not. */
static bool
suits_hardware(const struct nc_step *step)
{
   const shader_info *info = &step->shader->info;
   const char *pass = step->id.pass;
   /* Mali gathers texels in another order. */
   if (!strcmp(pass, "nir_lower_tex"))
      return !step->chain && has_gather(step->shader);
   /* It interpolates only with perspective. */
   if (!strcmp(pass, "nir_inline_sysval"))
      return info->stage == MESA_SHADER_VERTEX && info->next_stage == MESA_SHADER_FRAGMENT;
   /* Its point size is a half float. */
   if (!strcmp(pass, "pan_nir_resize_varying_io"))
      return info->outputs_written & VARYING_BIT_PSIZ;
   /* It takes only the samples that are covered, and no depth after an early test. */
   if (!strcmp(pass, "pan_nir_lower_fs_outputs"))
      return info->fs.early_fragment_tests ||
             (info->outputs_written & BITFIELD64_BIT(FRAG_RESULT_SAMPLE_MASK));
   return !strcmp(pass, "pan_nir_lower_noperspective_fs");
}

static void
follow(UNUSED const struct nc_target *target, struct nc_stage *stage, const struct nc_step *step)
{
   if (step->progress && suits_hardware(step))
      stage->interface->state_applied++;
}

const struct nc_target_type nc_target_panfrost = {
   .name = "panfrost",
   .description = "Arm's Mali from Valhall on, as the gallium driver drives it",
   .chips = (const char *const[]){"g610", "g57", "g720", NULL},
   .init = init,
   .on_variables = nc_state_tracker_on_variables,
   .compile = compile,
   .follow = follow,
};
