/* SPDX-License-Identifier: MIT */

/* brw: Intel's compiler for Gfx9 and later, behind the gallium driver iris. */

#include "ir/instr.h"
#include "ir/shader.h"
#include "passes/frontend/vulkan_features.h"
#include "passes/targets/iris.h"
#include "passes/targets/state_tracker.h"

#include "brw_compiler.h"
#include "dev/intel_debug.h"
#include "iris_context.h"

static void
ignore_log(UNUSED void *data, UNUSED unsigned *id, UNUSED const char *format, ...)
{
}

/* From anv_physical_device.c. */
static const struct nc_vulkan_driver *
describe_anv(void *mem_ctx, const struct intel_device_info *devinfo)
{
   const unsigned all = 16 | 32 | 64, lsc = devinfo->has_lsc ? all : 0;
   const unsigned xe2 = devinfo->ver >= 20 ? all : 0;
   const struct nc_vulkan_driver anv = {
      .capabilities =
         {
            .ComputeDerivativeGroupLinearKHR = true,
            .ComputeDerivativeGroupQuadsKHR = true,
            .Float16 = true,
            .FloatControls2 = true,
            .GroupNonUniformQuad = true,
            .IntegerFunctions2INTEL = true,
            .MinLod = true,
            .QuadControlKHR = true,
            .StorageBuffer16BitAccess = true,
            .StorageBuffer8BitAccess = true,
            .StoragePushConstant16 = true,
            .StoragePushConstant8 = true,
            .SubgroupBallotKHR = true,
            .SubgroupVoteKHR = true,
            .UniformAndStorageBuffer16BitAccess = true,
            .UniformAndStorageBuffer8BitAccess = true,
            .UntypedPointersKHR = true,
            .WorkgroupMemoryExplicitLayoutKHR = true,
         },
      .subgroup_size = {32, devinfo->ver >= 20 ? 16 : 8, 32},
      .float_controls =
         {
            [NC_DENORM_PRESERVE] = all,
            [NC_DENORM_FLUSH_TO_ZERO] = 32 | 64,
            [NC_SIGNED_ZERO_INF_NAN_PRESERVE] = all,
            [NC_ROUNDING_MODE_RTE] = all,
            [NC_ROUNDING_MODE_RTZ] = all,
         },
      .one_rounding_mode = true,
      .atomics =
         {
            [NC_IN_BUFFER] = {.int64 = true,
                              .float_add = (lsc & 32) | (xe2 & 64),
                              .float_min_max = (lsc & 16) | 32 | (lsc & ~xe2 & 64)},
            [NC_IN_SHARED] = {.float_min_max = (lsc & 16) | 32},
            [NC_IN_IMAGE] = {.float_add = xe2 & 32},
         },
   };
   return ralloc_memdup(mem_ctx, &anv, sizeof(anv));
}

static void
init(struct nc_target *target)
{
   process_intel_debug_variable();
   struct intel_device_info *devinfo = rzalloc(target, struct intel_device_info);
   intel_get_device_info_from_pci_id(intel_device_name_to_pci_device_id(target->chip), devinfo);

   struct iris_screen *screen = rzalloc(target, struct iris_screen);
   screen->devinfo = devinfo;
   screen->brw = brw_compiler_create(screen, devinfo);
   screen->brw->shader_debug_log = ignore_log;
   screen->brw->shader_perf_log = ignore_log;
   target->driver = screen;
   target->options = iris_get_compiler_options(&screen->base, MESA_SHADER_COMPUTE);
   for (unsigned i = 0; i <= MESA_SHADER_FRAGMENT; i++)
      target->stage_options[i] = iris_get_compiler_options(&screen->base, i);

   /* From iris_screen.c. */
   target->caps.address_bits = 64;
   target->stages = nc_state_tracker_stages(NC_VERTEX_TO_FRAGMENT);
   target->screen = (struct nc_screen_caps){.position_is_sysval = true, .face_is_sysval = true};
   target->subgroup_size = 32;
   target->caps.fp64 = devinfo->has_64bit_float;
   target->caps.images = target->images_as_deref = true;
   target->caps.subgroups = true;
   target->limits = (struct nc_limits){
      .invocations = MIN2(1024, 32 * devinfo->max_cs_workgroup_threads),
      .shared_bytes = 64 * 1024,
      .ubos = 16,
      .ssbos = IRIS_MAX_ABOS + IRIS_MAX_SSBOS,
      .images = IRIS_MAX_IMAGES,
      .textures = IRIS_MAX_TEXTURES,
      .samplers = IRIS_MAX_SAMPLERS,
   };
   target->vulkan = describe_anv(target, devinfo);
}

/* brw compiles for up to three widths, and a shader that looks at its subgroup computes something
 * else in each. Such a shader asks for one, as both APIs let it.
 */
static bool
nc_require_subgroup_size(nir_shader *nir, unsigned size)
{
   nir_shader_preserve_all_metadata(nir);
   if (nir->info.min_subgroup_size == nir->info.max_subgroup_size ||
       !nc_gallium_uses_subgroups(nir))
      return false;

   nir->info.api_subgroup_size = nir->info.min_subgroup_size = nir->info.max_subgroup_size = size;
   return true;
}

static bool
become_compute_shader(nir_shader *nir, UNUSED void *data)
{
   const bool was_kernel = nir->info.stage == MESA_SHADER_KERNEL;
   nir->info.stage = MESA_SHADER_COMPUTE;
   nir_shader_preserve_all_metadata(nir);
   return was_kernel;
}

static void
create_graphics_state(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   static const char *const names[] = {
      [MESA_SHADER_VERTEX] = "iris_compile_vs",     [MESA_SHADER_TESS_CTRL] = "iris_compile_tcs",
      [MESA_SHADER_TESS_EVAL] = "iris_compile_tes", [MESA_SHADER_GEOMETRY] = "iris_compile_gs",
      [MESA_SHADER_FRAGMENT] = "iris_compile_fs",
   };
   nc_gallium_run_back_end(pipeline, stage, names[stage->shader->info.stage],
                           nc_iris_compile_graphics);
}

static void
compile(struct nc_pipeline *pipeline)
{
   struct nc_stage *stage = pipeline->stages;
   nir_shader *nir = stage->shader;
   if (nc_is_graphics(nir)) {
      nc_state_tracker_compile(pipeline, nc_iris_finalize, create_graphics_state);
      return;
   }

   NIR_PASS(_, nir, nc_require_subgroup_size, pipeline->target->subgroup_size);
   nc_iris_finalize(pipeline, stage);
   nc_gallium_after_finalize(nir);
   nc_run_step("iris_create_compute_state", NULL, nir, become_compute_shader, NULL);
   nc_gallium_run_back_end(pipeline, stage, "iris_compile_cs", nc_iris_compile_cs);
}

/* From iris_image_view_get_format(). */
static void
bind_image_view(struct nc_interface *interface, const struct intel_device_info *devinfo,
                const nir_variable *var)
{
   const enum isl_format format = isl_format_for_pipe_format(var->data.image.format);
   const enum isl_format view = isl_lower_storage_image_format(devinfo, format);
   const unsigned slots = MAX2(glsl_get_aoa_size(var->type), 1);
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (view != format && row->location == NC_LOCATION_IMAGE &&
          row->slot - var->data.driver_location < slots) {
         util_dynarray_element(&interface->args, struct nc_arg, row->index)->raw_channel_bits =
            isl_format_get_layout(view)->channels.r.bits;
      }
   }
}

/* lower_barycentric_at_offset() rounds an offset to sixteenths, and leaves it an integer. */
static bool
has_fixed_point_offset(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_alu_instr *alu = intr && intr->intrinsic == nir_intrinsic_load_barycentric_at_offset
                                    ? nir_src_as_alu(intr->src[0])
                                    : NULL;
      if (alu && alu->op == nir_op_imin)
         return true;
   }
   return false;
}

static void
follow(const struct nc_target *target, struct nc_stage *stage, const struct nc_step *step)
{
   if (step->progress && !strcmp(step->id.pass, "nir_shader_intrinsics_pass") &&
       has_fixed_point_offset(step->shader))
      stage->interface->state_applied++;
   if (strcmp(step->id.pass, "brw_nir_lower_storage_image") != 0 || !step->progress)
      return;

   const struct iris_screen *screen = target->driver;
   nir_foreach_image_variable(var, step->shader) {
      if (var->data.image.format != PIPE_FORMAT_NONE && !(var->data.access & ACCESS_NON_READABLE))
         bind_image_view(stage->interface, screen->devinfo, var);
   }
}

const struct nc_target_type nc_target_brw = {
   .name = "brw",
   .description = "Intel's Gfx9 and later, as iris drives them",
   .chips = (const char *const[]){"tgl", "skl", "icl", "dg2", "mtl", "lnl", "ptl", NULL},
   .init = init,
   .on_variables = nc_state_tracker_on_variables,
   .compile = compile,
   .follow = follow,
};
