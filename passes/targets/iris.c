/* SPDX-License-Identifier: MIT */

/* iris cannot be linked, as it needs LLVM to build. But what it does to a shader is all in one
 * file, in static functions that need no device, so that file is compiled as part of this one and
 * the linker drops the rest of it. Only the order of calls is modelled, after iris_compile_cs() and
 * its kin, with the keys of iris_create_shader_state().
 */

#include "iris_program.c" // NOLINT(bugprone-suspicious-include)

#include "ir/shader.h"
#include "passes/targets/iris.h"

#include "brw_private.h"

/* Where iris_compile_cs() has the subgroup's ID pushed, on chips that do not supply it. */
#define SUBGROUP_ID_OFFSET 0

/* What one of iris's phases leaves for the next. */
struct iris_compilation {
   void *mem_ctx;
   struct nc_interface *interface;
   const struct intel_device_info *devinfo;
   unsigned num_system_values, num_cbufs, render_targets;
   bool null_target;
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

void
nc_iris_finalize(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   struct iris_screen *screen = pipeline->target->driver;
   iris_finalize_nir(&screen->base, stage->shader, true);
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
      } else if (values[i] == IRIS_SYSVAL_PATCH_VERTICES_IN) {
         nc_gallium_bind_in_ubo(interface, NC_RESOURCE_SYSTEM_VALUE, SYSTEM_VALUE_VERTICES_IN, 1,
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
   iris_setup_binding_table(state->devinfo, nir, &table, state->render_targets + state->null_target,
                            state->num_system_values, state->num_cbufs, state->null_target);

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

nir_shader *
nc_iris_compile_cs(struct nc_pipeline *pipeline, nir_shader *nir, struct nc_interface *interface)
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

/* iris has these ranges of UBOs pushed one after another. */
static void
bind_pushed_ranges(struct nc_interface *interface, const struct iris_ubo_range ranges[4])
{
   uint32_t offset = 0;
   for (unsigned i = 0; i < 4; i++) {
      const struct nc_binding row = {
         .resource = NC_RESOURCE_UBO_RANGE,
         .index = ranges[i].block,
         .start = ranges[i].start * REG_SIZE,
         .size = ranges[i].length * REG_SIZE,
         .location = NC_LOCATION_DRIVER_BYTES,
         .offset = offset,
      };
      if (row.size)
         nc_bind(interface, row);
      offset += row.size;
   }
}

static struct iris_fs_prog_key
fragment_key(const shader_info *info)
{
   return (struct iris_fs_prog_key){
      .vue_layout = vue_layout(info->separate_shader),
      .nr_color_regions = util_last_bit64(info->outputs_written >> FRAG_RESULT_DATA0),
      .multisample_fbo = true,
   };
}

static bool
compile_fragment(const struct iris_screen *screen, struct brw_compile_params *base,
                 union brw_any_prog_data *data)
{
   const shader_info *info = &base->nir->info;
   const struct iris_fs_prog_key iris_key = fragment_key(info);
   const struct brw_fs_prog_key key = iris_to_brw_fs_key(screen, &iris_key);
   struct intel_vue_map map;
   brw_compute_vue_map(screen->devinfo, &map, info->inputs_read | VARYING_BIT_POS,
                       iris_key.vue_layout, 1);
   struct brw_compile_fs_params params = {
      .base = *base,
      .key = &key,
      .prog_data = &data->fs,
      .allow_spilling = true,
      .max_polygons = UCHAR_MAX,
      .vue_map = &map,
   };
   const bool compiled = brw_compile_fs(screen->brw, &params);
   *base = params.base;
   return compiled;
}

/* Calls brw_compile_STAGE with these members of iris's key. */
#define COMPILE(stage, ...)                                                                        \
   do {                                                                                            \
      const struct brw_##stage##_prog_key key = iris_to_brw_##stage##_key(                         \
         screen, &(struct iris_##stage##_prog_key){.vue.layout = layout, __VA_ARGS__});            \
      struct brw_compile_##stage##_params params = {                                               \
         .base = *base, .key = &key, .prog_data = &data->stage};                                   \
      const bool compiled = brw_compile_##stage(screen->brw, &params);                             \
      *base = params.base;                                                                         \
      return compiled;                                                                             \
   } while (0)

static bool
compile_evaluation(const struct iris_screen *screen, struct brw_compile_params *base,
                   union brw_any_prog_data *data)
{
   const shader_info *info = &base->nir->info;
   const struct iris_tes_prog_key iris_key = {
      .vue.layout = vue_layout(info->separate_shader),
      .inputs_read = info->inputs_read,
      .patch_inputs_read = info->patch_inputs_read,
   };
   const struct brw_tes_prog_key key = iris_to_brw_tes_key(screen, &iris_key);
   struct intel_vue_map map;
   brw_compute_tess_vue_map(&map, info->inputs_read, info->patch_inputs_read, false);
   struct brw_compile_tes_params params = {
      .base = *base, .key = &key, .prog_data = &data->tes, .input_vue_map = &map};
   const bool compiled = brw_compile_tes(screen->brw, &params);
   *base = params.base;
   return compiled;
}

static bool
compile_stage(const struct iris_screen *screen, struct brw_compile_params *base,
              union brw_any_prog_data *data)
{
   const shader_info *info = &base->nir->info;
   const enum intel_vue_layout layout = vue_layout(info->separate_shader);
   switch (info->stage) {
   case MESA_SHADER_VERTEX:
      COMPILE(vs);
   case MESA_SHADER_TESS_CTRL:
      COMPILE(tcs, .outputs_written = info->outputs_written,
              .patch_outputs_written = info->patch_outputs_written,
              ._tes_primitive_mode =
                 info->tess._primitive_mode ? info->tess._primitive_mode : TESS_PRIMITIVE_TRIANGLES,
              .input_vertices =
                 intel_use_tcs_multi_patch(screen->devinfo) ? info->tess.tcs_vertices_out : 0);
   case MESA_SHADER_TESS_EVAL:
      return compile_evaluation(screen, base, data);
   case MESA_SHADER_GEOMETRY:
      brw_compute_vue_map(screen->devinfo, &data->vue.vue_map, info->outputs_written, layout, 1);
      COMPILE(gs);
   default:
      return compile_fragment(screen, base, data);
   }
}

nir_shader *
nc_iris_compile_graphics(struct nc_pipeline *pipeline, nir_shader *nir,
                         struct nc_interface *interface)
{
   const struct iris_screen *screen = pipeline->target->driver;
   struct iris_compilation state = {pipeline->mem_ctx, interface, .devinfo = screen->devinfo};
   nc_run_step("iris_setup_uniforms", NULL, nir, setup_uniforms, &state);
   if (nir->info.stage == MESA_SHADER_FRAGMENT) {
      brw_nir_lower_fs_outputs(nir);
      state.render_targets = fragment_key(&nir->info).nr_color_regions;
      state.null_target =
         !state.render_targets && brw_nir_fs_needs_null_rt(screen->devinfo, nir, false);
   }
   nc_run_step("iris_setup_binding_table", NULL, nir, setup_binding_table, &state);

   /* brw_apply_ubo_ranges() finds the same ranges, and then lowers the loads from them. */
   struct iris_ubo_range ranges[4] = {0};
   iris_nir_analyze_ubo_ranges(screen->devinfo, nir, ranges);
   bind_pushed_ranges(interface, ranges);
   union brw_any_prog_data *data = rzalloc(pipeline->mem_ctx, union brw_any_prog_data);
   brw_apply_ubo_ranges(screen, nir, ranges, &data->base);

   struct brw_compile_params params = {.mem_ctx = pipeline->mem_ctx, .nir = nir};
   if (compile_stage(screen, &params, data))
      return nir;

   give_up(pipeline, nir, params.error_str);
   return NULL;
}
