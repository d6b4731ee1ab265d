/* SPDX-License-Identifier: MIT */

/* brw: Intel's compiler for Gfx9 and later, behind the gallium driver iris.
 *
 * iris cannot be linked, as it needs LLVM to build. But what it does to a shader is all in one
 * file, in static functions that need no device, so that file is compiled as part of this one and
 * the linker drops the rest of it. Only the order of calls is modelled, after
 * iris_create_compute_state() and iris_compile_cs().
 */

#include "iris_program.c" // NOLINT(bugprone-suspicious-include)

#include "ir/shader.h"
#include "passes/frontend/vulkan_features.h"
#include "passes/targets/gallium.h"

#include "brw_private.h"

/* Where iris_compile_cs() has the subgroup's ID pushed, on chips that do not supply it. */
#define SUBGROUP_ID_OFFSET 0

/* What one of iris's phases leaves for the next. */
struct iris_compilation {
   void *mem_ctx;
   struct nc_interface *interface;
   const struct intel_device_info *devinfo;
   unsigned num_system_values, num_cbufs;
};

/* The copy of the shader for the last SIMD width that was tried. */
static nir_shader *last_variant;

void __real_brw_postprocess_nir_out_of_ssa(brw_pass_tracker *, bool);
void __wrap_brw_postprocess_nir_out_of_ssa(brw_pass_tracker *, bool);

void
__wrap_brw_postprocess_nir_out_of_ssa(brw_pass_tracker *tracker, bool debug)
{
   __real_brw_postprocess_nir_out_of_ssa(tracker, debug);
   last_variant = tracker->nir;
}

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

   /* From iris_screen.c. */
   target->caps.address_bits = 64;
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

/* Ends a phase of iris's that is no pass, and so says nothing of progress or metadata. */
static bool
changed_since(nir_shader *nir, uint64_t fingerprint)
{
   return nir_progress(nc_shader_fingerprint(nir) != fingerprint, nir_shader_get_entrypoint(nir),
                       nir_metadata_none);
}

static bool
setup_uniforms(nir_shader *nir, void *data)
{
   struct iris_compilation *state = data;
   struct nc_interface *interface = state->interface;
   const uint64_t before = nc_shader_fingerprint(nir);
   uint32_t *values;
   iris_setup_uniforms(state->devinfo, state->mem_ctx, nir, &values, &state->num_system_values,
                       &state->num_cbufs);

   for (unsigned i = 0; i < state->num_system_values; i++) {
      if (values[i] == IRIS_SYSVAL_WORK_GROUP_SIZE_X) {
         nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_WORKGROUP_SIZE, 3,
                                state->num_cbufs - 1, i * sizeof(*values));
      } else if (values[i] == IRIS_SYSVAL_WORK_DIM) {
         nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_WORK_DIM, 1,
                                state->num_cbufs - 1, i * sizeof(*values));
      }
   }
   return changed_since(nir, before);
}

/* The binding table's index for what a row describes, or its old slot if that is no surface. */
static uint32_t
table_slot(const struct iris_binding_table *table, const struct nc_binding *row)
{
   enum iris_surface_group group;
   uint32_t index = row->slot;
   switch (row->location) {
   case NC_LOCATION_UBO:
   case NC_LOCATION_UBO_BYTES:
      group = IRIS_SURFACE_GROUP_UBO;
      break;
   case NC_LOCATION_SSBO:
      group = IRIS_SURFACE_GROUP_SSBO;
      break;
   case NC_LOCATION_IMAGE:
      group = IRIS_SURFACE_GROUP_IMAGE;
      break;
   case NC_LOCATION_TEXTURE:
      group = IRIS_SURFACE_GROUP_TEXTURE_LOW64 + index / SURFACE_GROUP_MAX_ELEMENTS;
      index %= SURFACE_GROUP_MAX_ELEMENTS;
      break;
   default:
      return row->slot;
   }

   /* What the shader does not use keeps a slot of its own, out of the way. */
   const bool used = index < table->surf_count[group] && (table->used_mask[group] >> index & 1);
   return used ? iris_group_index_to_bti(table, group, index) : IRIS_SURFACE_NOT_USED + row->slot;
}

static bool
setup_binding_table(nir_shader *nir, void *data)
{
   const struct iris_compilation *state = data;
   struct nc_interface *interface = state->interface;
   const uint64_t before = nc_shader_fingerprint(nir);
   struct iris_binding_table table;
   iris_setup_binding_table(state->devinfo, nir, &table, 0, state->num_system_values,
                            state->num_cbufs, false);

   util_dynarray_foreach(&interface->rows, struct nc_binding, row)
      row->slot = table_slot(&table, row);
   if (table.used_mask[IRIS_SURFACE_GROUP_CS_WORK_GROUPS]) {
      nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_NUM_WORKGROUPS, 3,
                             table.offsets[IRIS_SURFACE_GROUP_CS_WORK_GROUPS], 0);
   }
   return changed_since(nir, before);
}

static struct brw_cs_prog_data *
push_subgroup_id(const struct iris_compilation *state, nir_shader *nir)
{
   const struct intel_device_info *devinfo = state->devinfo;
   nc_bind(state->interface, (struct nc_binding){
                                .resource = NC_RESOURCE_SYSTEM_VALUE,
                                .index = SYSTEM_VALUE_SUBGROUP_ID,
                                .location = NC_LOCATION_DRIVER_BYTES,
                                .offset = SUBGROUP_ID_OFFSET,
                                .bit_size = 32,
                                .components = 1,
                             });
   bool pushed = false;
   NIR_PASS(pushed, nir, brw_nir_lower_cs_subgroup_id, devinfo, SUBGROUP_ID_OFFSET);

   struct brw_cs_prog_data *prog_data = rzalloc(state->mem_ctx, struct brw_cs_prog_data);
   prog_data->base.push_sizes[0] = pushed ? sizeof(uint32_t) : 0;
   brw_cs_fill_push_const_info(devinfo, prog_data, pushed ? SUBGROUP_ID_OFFSET : -1);
   prog_data->base.push_sizes[0] = align(prog_data->base.push_sizes[0], REG_SIZE);
   return prog_data;
}

/* brw's error gives a reason for each SIMD width. The cause is that of the first that it tried. */
static void
give_up(struct nc_pipeline *pipeline, const nir_shader *nir, const char *error)
{
   static const char failed[] = "compile failed: ";
   const char *cause = strstr(error, failed);
   const bool tried = cause;
   cause = tried ? cause + strlen(failed) : error;
   cause = ralloc_strndup(pipeline->mem_ctx, cause, strcspn(cause, "\n"));
   pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "brw gives up: %s", cause);

   /* No API lets a shader require a subgroup size that the chip or the workgroup rules out. */
   if (tried || nir->info.min_subgroup_size != nir->info.max_subgroup_size) {
      nc_step_refuses(tried ? ralloc_strndup(pipeline->mem_ctx, cause, strcspn(cause, ".:("))
                            : "no-SIMD-width",
                      pipeline->skip);
   }
}

static nir_shader *
compile_variants(struct nc_pipeline *pipeline, nir_shader *nir, struct nc_interface *interface)
{
   const struct iris_screen *screen = pipeline->target->driver;
   struct iris_compilation state = {pipeline->mem_ctx, interface, .devinfo = screen->devinfo};
   NIR_PASS(_, nir, brw_nir_lower_cs_intrinsics, screen->devinfo, NULL);
   nc_run_step("iris_setup_uniforms", NULL, nir, setup_uniforms, &state);
   nc_run_step("iris_setup_binding_table", NULL, nir, setup_binding_table, &state);

   const struct brw_cs_prog_key key = iris_to_brw_cs_key(screen, &(struct iris_cs_prog_key){0});
   struct brw_compile_cs_params params = {
      .base = {.mem_ctx = pipeline->mem_ctx, .nir = nir},
      .key = &key,
      .prog_data = push_subgroup_id(&state, nir),
   };
   if (brw_compile_cs(screen->brw, &params))
      return last_variant;

   give_up(pipeline, nir, params.base.error_str);
   return NULL;
}

static void
compile(struct nc_pipeline *pipeline)
{
   struct nc_stage *stage = nc_compute_stage(pipeline);
   struct iris_screen *screen = pipeline->target->driver;
   nir_shader *nir = stage->shader;
   NIR_PASS(_, nir, nc_require_subgroup_size, pipeline->target->subgroup_size);
   iris_finalize_nir(&screen->base, nir, true);
   nc_gallium_after_finalize(nir);
   nc_run_step("iris_create_compute_state", NULL, nir, become_compute_shader, NULL);
   nc_gallium_run_back_end(pipeline, stage, "iris_compile_cs", compile_variants);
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

static void
follow(const struct nc_target *target, struct nc_stage *stage, const struct nc_step *step)
{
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
   .compile = compile,
   .follow = follow,
};
