/* SPDX-License-Identifier: MIT */

/* ir3: the compiler for Qualcomm's Adreno, behind the gallium driver freedreno.
 *
 * freedreno's screen needs a device, so the few calls that its ir3_gallium.c makes are modelled:
 * ir3_screen_init(), ir3_screen_finalize_nir(), ir3_shader_compute_state_create(),
 * ir3_shader_state_create() and create_initial_variants().
 */

#include "passes/frontend/vulkan_features.h"
#include "passes/targets/gallium.h"
#include "passes/targets/state_tracker.h"

#include "ir3/ir3_context.h"
#include "ir3/ir3_descriptor.h"

struct adreno {
   struct fd_dev_id id;
   struct fd_dev_info info;
   struct ir3_compiler *opencl, *vulkan;
};

/* The compiler makes a variant and its copy of the shader for itself, and frees the copy. */
static struct {
   const struct ir3_shader_variant *variant;
   nir_shader *lowered;
   const char *phase; /* the last that began, to name a failure by */
} current;

int __real_ir3_sched(struct ir3 *);
int __wrap_ir3_sched(struct ir3 *);
int __real_ir3_ra(struct ir3_shader_variant *);
int __wrap_ir3_ra(struct ir3_shader_variant *);

int
__wrap_ir3_sched(struct ir3 *ir)
{
   current.phase = "scheduling";
   return __real_ir3_sched(ir);
}

int
__wrap_ir3_ra(struct ir3_shader_variant *variant)
{
   const int error = __real_ir3_ra(variant);
   current.phase = error ? "register allocation" : "assembly";
   return error;
}

struct ir3_context *__real_ir3_context_init(struct ir3_compiler *, struct ir3_shader *,
                                            struct ir3_shader_variant *);
struct ir3_context *__wrap_ir3_context_init(struct ir3_compiler *, struct ir3_shader *,
                                            struct ir3_shader_variant *);

struct ir3_context *
__wrap_ir3_context_init(struct ir3_compiler *compiler, struct ir3_shader *shader,
                        struct ir3_shader_variant *variant)
{
   current.variant = variant;
   current.phase = "instruction selection";
   struct ir3_context *context = __real_ir3_context_init(compiler, shader, variant);
   current.variant = NULL;
   current.lowered = variant->binning_pass ? current.lowered : context->s;
   ralloc_steal(shader, context->s);
   return context;
}

/* For Vulkan's shaders the compiler is told what turnip tells it in tu_device.cc. */
static struct ir3_compiler *
create_compiler(struct adreno *gpu, bool turnip)
{
   const struct ir3_compiler_options options = {
      .disable_cache = true,
      .push_ubo_with_preamble = turnip,
      .storage_16bit = turnip && gpu->info.props.storage_16bit,
      .storage_8bit = turnip && gpu->info.props.storage_8bit,
   };
   struct ir3_compiler *compiler = ir3_compiler_create(NULL, &gpu->id, &gpu->info, &options);
   ralloc_steal(gpu, compiler);
   return compiler;
}

/* From tu_device.cc. */
static const struct nc_vulkan_driver *
describe_turnip(void *mem_ctx, const struct fd_dev_info *info)
{
   const unsigned widest = info->threadsize_base * (info->props.supports_double_threadsize ? 2 : 1);
   const struct nc_vulkan_driver turnip = {
      .capabilities =
         {
            .ComputeDerivativeGroupLinearKHR = true,
            .Float16 = true,
            .FloatControls2 = info->props.has_hw_multiview, /* as is Vulkan 1.1 */
            .GroupNonUniformQuad = info->props.has_getfiberid,
            .MinLod = true,
            .StorageBuffer16BitAccess = info->props.storage_16bit,
            .StorageBuffer8BitAccess = info->props.storage_8bit,
            .WorkgroupMemoryExplicitLayoutKHR = true,
         },
      .float_controls =
         {
            [NC_DENORM_FLUSH_TO_ZERO] = 16 | 32,
            [NC_SIGNED_ZERO_INF_NAN_PRESERVE] = 16 | 32,
            [NC_ROUNDING_MODE_RTE] = 16 | 32,
         },
      .atomics[NC_IN_BUFFER].int64 = info->props.has_64b_ssbo_atomics,
      .device_clock = true,
      .subgroup_size = {widest, info->threadsize_base, widest},
   };
   return ralloc_memdup(mem_ctx, &turnip, sizeof(turnip));
}

static void
init(struct nc_target *target)
{
   struct adreno *gpu = rzalloc(target, struct adreno);
   gpu->id.gpu_id = strtoul(target->chip + strlen("a"), NULL, 10);
   const struct fd_dev_info info = fd_dev_info(&gpu->id);
   memcpy(&gpu->info, &info, sizeof(info));
   gpu->opencl = create_compiler(gpu, false);
   gpu->vulkan = create_compiler(gpu, true);
   target->driver = gpu;
   target->options = ir3_get_compiler_options(gpu->opencl);

   /* From freedreno_screen.c. Its doubles are the GL front end's software. */
   target->caps = (struct nc_caps){.address_bits = 64, .fp16 = true, .images = true};
   target->stages = nc_state_tracker_stages(NC_VERTEX_TO_FRAGMENT);
   target->screen = (struct nc_screen_caps){.position_is_sysval = true, .face_is_sysval = true};
   target->subgroup_size = gpu->info.threadsize_base;
   target->limits = (struct nc_limits){
      .invocations = target->options->max_workgroup_invocations,
      .shared_bytes = gpu->info.cs_shared_mem_size,
      .ubos = 16,
      .ssbos = IR3_BINDLESS_SSBO_COUNT,
      .images = IR3_BINDLESS_IMAGE_COUNT,
      .textures = 16,
      .samplers = 16,
   };
   target->vulkan = describe_turnip(target, &gpu->info);
}

static struct ir3_compiler *
compiler_for(const struct nc_target *target, const nir_shader *shader)
{
   const struct adreno *gpu = target->driver;
   return shader->info.stage == MESA_SHADER_KERNEL ? gpu->opencl : gpu->vulkan;
}

/* The key with which freedreno compiles a shader before any draw. */
static struct ir3_shader_key
initial_key(const nir_shader *nir)
{
   const shader_info *info = &nir->info;
   struct ir3_shader_key key = {0};
   if (!nc_is_graphics(nir))
      return key;

   key.ucp_enables = BITFIELD_MASK(info->clip_distance_array_size);
   key.msaa = true;
   key.has_gs = info->stage == MESA_SHADER_GEOMETRY;
   if (info->stage == MESA_SHADER_TESS_EVAL) {
      key.tessellation = ir3_tess_mode(info->tess._primitive_mode);
   } else if (info->stage == MESA_SHADER_TESS_CTRL) {
      const bool has_inner = info->outputs_written & VARYING_BIT_TESS_LEVEL_INNER;
      key.tessellation = has_inner ? IR3_TESS_TRIANGLES : IR3_TESS_ISOLINES;
   }
   return key;
}

static nir_shader *
compile_variant(struct nc_pipeline *pipeline, nir_shader *nir,
                UNUSED struct nc_interface *interface)
{
   /* The compiler may choose double waves late, in which a shader that looks at its subgroup
    * computes something else. Such a shader asks for single ones, as Vulkan lets it.
    */
   struct ir3_compiler *compiler = compiler_for(pipeline->target, nir);
   const bool single =
      !compiler->info->props.supports_double_threadsize || nc_gallium_uses_subgroups(nir);
   const enum ir3_wavesize_option waves = single ? IR3_SINGLE_ONLY : IR3_SINGLE_OR_DOUBLE;
   const struct ir3_shader_options options = {.api_wavesize = waves, .real_wavesize = waves};

   /* Vulkan does not let it ask for more of them than maxComputeWorkgroupSubgroups. */
   const unsigned most = compiler->info->threadsize_base * compiler->info->max_waves;
   if (single && !nc_is_graphics(nir) && !nir->info.workgroup_size_variable &&
       nir_static_workgroup_size(nir) > most) {
      pipeline->skip =
         ralloc_asprintf(pipeline->mem_ctx, "%s allows at most %u invocations in single waves",
                         pipeline->target->name, most);
      return NULL;
   }

   struct ir3_shader *shader = ir3_shader_from_nir(compiler, nir, &options);
   ralloc_steal(pipeline->mem_ctx, shader);
   if (!nc_is_graphics(nir))
      shader->cs.req_local_mem = nir->info.shared_size;
   const struct ir3_shader_key key = initial_key(nir);
   struct ir3_shader_variant *variant = ir3_shader_create_variant(shader, &key, false);
   ralloc_steal(pipeline->mem_ctx, variant);
   if (variant)
      return current.lowered;

   pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "ir3 gives up: %s fails", current.phase);
   nc_step_refuses(current.phase, pipeline->skip);
   return NULL;
}

static void
finalize(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   struct ir3_compiler *compiler = compiler_for(pipeline->target, stage->shader);
   nir_shader *nir = stage->shader;
   if (!nir->info.io_lowered) {
      ir3_nir_lower_io_vars_to_temporaries(nir);
      ir3_nir_lower_io(nir);
   }
   ir3_finalize_nir(compiler, &(struct ir3_shader_nir_options){0}, nir);
}

static void
create_state(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   nc_gallium_alias_slots(stage->interface, NC_LOCATION_IMAGE, IR3_BINDLESS_IMAGE_OFFSET);
   NIR_PASS(_, nir, ir3_nir_lower_io_to_bindless);
   nc_gallium_run_back_end(pipeline, stage, "ir3_shader_create_variant", compile_variant);
}

/* From subgroupSupportedStages in tu_device.cc. */
static const char *
subgroup_refusal(struct nc_pipeline *pipeline)
{
   const struct adreno *gpu = pipeline->target->driver;
   nc_foreach_stage(stage, pipeline) {
      if (!gpu->info.props.has_getfiberid && nc_gallium_uses_subgroups(stage->shader))
         return ralloc_asprintf(pipeline->mem_ctx, "%s has subgroups only in compute shaders",
                                pipeline->target->name);
   }
   return NULL;
}

static void
compile(struct nc_pipeline *pipeline)
{
   struct nc_stage *stage = pipeline->stages;
   if (nc_is_graphics(stage->shader)) {
      pipeline->skip = subgroup_refusal(pipeline);
      if (!pipeline->skip)
         nc_state_tracker_compile(pipeline, finalize, create_state);
      return;
   }
   finalize(pipeline, stage);
   nc_gallium_after_finalize(stage->shader);
   create_state(pipeline, stage);
}

/* freedreno copies these ranges into the constant file before a launch, in ir3_const.h. */
static void
bind_pushed_ranges(struct nc_interface *interface, const struct ir3_ubo_analysis_state *pushed)
{
   for (unsigned i = 0; i < pushed->num_enabled; i++) {
      const struct ir3_ubo_range *range = &pushed->range[i];
      nc_bind(interface, (struct nc_binding){
                            .resource = NC_RESOURCE_UBO_RANGE,
                            .index = range->ubo.block,
                            .start = range->start,
                            .size = range->end - range->start,
                            .location = NC_LOCATION_DRIVER_BYTES,
                            .offset = range->offset,
                         });
   }
}

/* The variant for the binning pass keeps only what decides where a primitive lies. The hardware
 * rounds a layer down, and counts a sample's position from the centre of its pixel.
 */
static bool
suits_hardware(const char *pass)
{
   return !strcmp(pass, "lower_binning") || !strcmp(pass, "ir3_nir_lower_array_sampler") ||
          !strcmp(pass, "ir3_nir_lower_load_sample_pos");
}

static void
follow(const struct nc_target *target, struct nc_stage *stage, const struct nc_step *step)
{
   if (!step->progress)
      return;

   const struct ir3_compiler_options *options = &compiler_for(target, stage->shader)->options;
   if (suits_hardware(step->id.pass)) {
      stage->interface->state_applied++;
   } else if (!strcmp(step->id.pass, "ir3_nir_lower_ssbo_size")) {
      /* The size of the elements in a storage buffer's descriptor. */
      stage->interface->quirks.ssbo_size_shift = options->storage_16bit ? 1 : 2;
   } else if (!strcmp(step->id.pass, "ir3_nir_lower_load_constant")) {
      nc_bind(stage->interface, (struct nc_binding){
                                   .resource = NC_RESOURCE_CONSTANT_DATA,
                                   .location = NC_LOCATION_UBO,
                                   .slot = ir3_const_state(current.variant)->consts_ubo.idx,
                                });
   } else if (!strcmp(step->id.pass, "ir3_nir_lower_ubo_loads") &&
              !options->push_ubo_with_preamble) {
      bind_pushed_ranges(stage->interface, &ir3_const_state(current.variant)->ubo_state);
   }
}

const struct nc_target_type nc_target_ir3 = {
   .name = "ir3",
   .description = "Qualcomm's Adreno 6xx, as freedreno drives it",
   .chips = (const char *const[]){"a630", "a610", "a618", "a650", "a660", "a690", NULL},
   .init = init,
   .on_variables = nc_state_tracker_on_variables,
   .compile = compile,
   .follow = follow,
};
