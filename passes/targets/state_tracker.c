/* SPDX-License-Identifier: MIT */

/* All of this needs a GL context, so it is modelled. No GL state is put into a shader, and a stage
 * that comes alone is a separate shader.
 */

#include "passes/targets/state_tracker.h"

#include "ir/instr.h"
#include "ir/interface/io.h"
#include "ir/shader.h"
#include "passes/chain/chain.h"
#include "passes/frontend/vulkan.h"
#include "passes/table/properties.h"
#include "passes/table/table.h"

/* The least that GL allows. */
#define MAX_UNIFORM_COMPONENTS 1024

#define IO "modes=shader_in+shader_out"

static bool PRINTFLIKE(3, 4)
   run(struct nc_pipeline *pipeline, struct nc_stage *stage, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   const char *passes = ralloc_vasprintf(pipeline->mem_ctx, format, args);
   va_end(args);
   const char *text = ralloc_asprintf(pipeline->mem_ctx, "try(%s)", passes);
   return nc_chain_run(nc_chain_parse_known(pipeline->mem_ctx, text), pipeline, stage);
}

uint32_t
nc_state_tracker_stages(uint32_t stages)
{
   return nc_pass_find("nir_unlower_io_to_vars") ? stages : 0;
}

/* From _mesa_spirv_to_nir() in glspirv.c. */
void
nc_state_tracker_on_variables(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct nc_screen_caps *caps = &pipeline->target->screen;
   if (stage->shader->info.stage != MESA_SHADER_FRAGMENT)
      return;
   run(pipeline, stage,
       "nir_lower_sysvals_to_varyings(frag_coord=%s,front_face=%s,point_coord=%s,"
       "layer_id=false,view_index=false)",
       caps->position_is_sysval ? "false" : "true", caps->face_is_sysval ? "false" : "true",
       caps->point_is_sysval ? "false" : "true");
}

/* What a variable or an instruction needs beyond GL 3.3, or NULL. */
static const char *
variable_beyond_gl3(const nir_shader *nir, const nir_variable *var)
{
   const bool is_varying =
      nir->info.stage !=
      (var->data.mode == nir_var_shader_in ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT);
   if (glsl_type_contains_64bit(var->type))
      return "64-bit inputs and outputs";
   if (is_varying &&
       (var->data.location == VARYING_SLOT_LAYER || var->data.location == VARYING_SLOT_VIEWPORT))
      return "layers and viewports";
   return nir->info.cull_distance_array_size ? "cull distances" : NULL;
}

static const char *
instr_beyond_gl3(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_tex) {
      const nir_texop op = nir_instr_as_tex(instr)->op;
      return op == nir_texop_texture_samples ? "texture_query_samples"
             : op == nir_texop_lod           ? "texture_query_lod"
                                             : NULL;
   }
   switch (nc_intrinsic_of(instr)) {
   case nir_intrinsic_image_samples:
      return "texture_query_samples";
   case nir_intrinsic_load_first_vertex:
   case nir_intrinsic_load_draw_id:
      return "draw_parameters";
   case nir_intrinsic_load_layer_id:
      return "layers and viewports";
   default:
      return NULL;
   }
}

static bool
contains_16bit(const glsl_type *type)
{
   type = glsl_without_array(type);
   for (unsigned i = 0; glsl_type_is_struct_or_ifc(type) && i < glsl_get_length(type); i++) {
      if (contains_16bit(glsl_get_struct_field(type, i)))
         return true;
   }
   return glsl_type_is_16bit(type);
}

static const char *
variable_beyond_gl(const nir_shader *nir, const nir_variable *var)
{
   if (var->data.per_primitive)
      return "mesh shaders, which its per-primitive inputs come from";
   if (contains_16bit(var->type))
      return "16-bit inputs and outputs";
   if (nir->info.stage == MESA_SHADER_VERTEX && var->data.mode == nir_var_shader_in &&
       var->data.location + glsl_count_attribute_slots(var->type, false) > VERT_ATTRIB_GENERIC(16))
      return "more than 16 attributes";
   return NULL;
}

/* What the shader needs that the screen does not advertise, or NULL. */
static const char *
lacking_feature(const struct nc_screen_caps *caps, nir_shader *nir)
{
   const char *lack = NULL;
   nir_foreach_variable_with_modes(var, nir, nir_var_shader_in | nir_var_shader_out) {
      lack = lack ? lack : variable_beyond_gl(nir, var);
      lack = lack || !caps->only_gl3 ? lack : variable_beyond_gl3(nir, var);
   }
   nc_foreach_instr(instr, nir)
      lack = lack || !caps->only_gl3 ? lack : instr_beyond_gl3(instr);
   return lack;
}

/* NIR that no front end has made may still have compact distances where the driver takes none.
 * With constant indices they lower to the same slots. A run-time index would count components where
 * the driver counts slots, so then all stages get the vec4s of prelink_lowering().
 */
static void
lower_indexed_distances(struct nc_pipeline *pipeline)
{
   bool indexed = false, merged = false;
   nc_foreach_stage(stage, pipeline) {
      indexed |= !stage->shader->options->compact_arrays &&
                 nc_shader_has(stage->shader, NC_PROPERTY_INDIRECT_COMPACT_ARRAYS, NC_WHOLE_SHADER);
      merged |= nc_shader_has(stage->shader, NC_PROPERTY_MERGED_CLIP_CULL, NC_WHOLE_SHADER);
   }
   if (indexed && merged)
      pipeline->skip = "it indexes merged compact distances, which GL never gives this driver";
   else if (indexed)
      run(pipeline, NULL, "nir_lower_var_copies,nir_lower_clip_cull_distance_to_vec4s");
}

/* From prelink_lowering() and gl_nir_lower_optimize_varyings() in gl_nir_linker.c. GLSL's compiler
 * leaves no index into a vector, and spirv_to_nir does.
 */
static void
lower_io(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   run(pipeline, stage, "nir_lower_array_deref_of_vec(" IO ")");
   /* NIR that no front end has made may still have compact distances. */
   if (!stage->shader->options->compact_arrays) {
      run(pipeline, stage,
          "nir_lower_tess_level_array_vars_to_vec,"
          "nir_lower_indirect_derefs_to_if_else_trees(modes=none,max_array_length=1024)");
   }
   run(pipeline, stage, "nir_lower_io_passes");
}

static void
optimize(nir_shader *nir, UNUSED void *data)
{
   nc_vulkan_optimize(nir);
}

/* From st_link_glsl_to_nir() in st_glsl_to_nir.cpp. */
static void
share_info(nir_shader *producer, nir_shader *consumer)
{
   shader_info *first = &producer->info, *next = &consumer->info;
   if (consumer->options->unify_interfaces) {
      const uint64_t levels = VARYING_BIT_TESS_LEVEL_INNER | VARYING_BIT_TESS_LEVEL_OUTER;
      first->outputs_written |= next->inputs_read & ~levels;
      next->inputs_read |= first->outputs_written & ~levels;
      first->patch_outputs_written |= next->patch_inputs_read;
      next->patch_inputs_read |= first->patch_outputs_written;
   }
   if (first->stage == MESA_SHADER_TESS_CTRL && next->stage == MESA_SHADER_TESS_EVAL) {
      first->tess._primitive_mode = next->tess._primitive_mode;
      first->tess.spacing = next->tess.spacing;
   }
}

/* In `old`, half of a dvec4 has a row of its own, or is a whole slot. */
static void
move_attribute(struct nc_interface *interface, const struct nc_interface *old, unsigned slot,
               enum nc_attribute_part part, unsigned old_slot, enum nc_attribute_part old_part)
{
   const struct nc_binding *found =
      nc_find_binding(old, NC_LOCATION_ATTRIBUTE, 0, old_slot, old_part);
   if (!found)
      found = nc_find_location(old, NC_LOCATION_ATTRIBUTE, old_slot + (old_part == NC_HIGH_DVEC2));
   if (found) {
      struct nc_binding row = *found;
      row.slot = slot;
      row.offset = part;
      nc_bind(interface, row);
   }
}

void
nc_follow_unlowered_attributes(struct nc_interface *interface, const nir_shader *shader)
{
   if (!interface->quirks.dual_slot_attributes || shader->info.io_lowered)
      return;

   struct nc_interface *old = nc_interface_clone(NULL, interface);
   interface->quirks.dual_slot_attributes = false;
   util_dynarray_clear(&interface->rows);
   util_dynarray_foreach(&old->rows, struct nc_binding, row) {
      if (row->location != NC_LOCATION_ATTRIBUTE)
         nc_bind(interface, *row);
   }

   unsigned moved = 0;
   nir_foreach_shader_in_variable(var, shader)
   {
      const unsigned first = var->data.location;
      for (unsigned slot = first; slot < first + MAX2(glsl_get_aoa_size(var->type), 1); slot++)
         move_attribute(interface, old, slot, NC_WHOLE_SLOT, slot - moved, NC_LOW_DVEC2);
      if (glsl_type_is_dual_slot(var->type)) {
         move_attribute(interface, old, first, NC_HIGH_DVEC2, first - moved, NC_HIGH_DVEC2);
         move_attribute(interface, old, first + 1, NC_WHOLE_SLOT, first - moved, NC_HIGH_DVEC2);
         moved++;
      }
   }
   ralloc_free(old);
}

/* From st_create_common_variant() in st_program.c. */
static void
make_variant(struct nc_pipeline *pipeline, struct nc_stage *stage, nc_stage_func *finalize)
{
   nir_shader *nir = stage->shader;
   if (!(nir->options->io_options & nir_io_has_intrinsics)) {
      run(pipeline, stage, "nir_opt_dce,nir_unlower_io_to_vars");
      if (nir->info.stage == MESA_SHADER_TESS_CTRL && nir->options->compact_arrays &&
          nir->options->vectorize_tess_levels)
         run(pipeline, stage, "nir_lower_tess_level_array_vars_to_vec");
      nc_vulkan_optimize(nir);
   }
   if (finalize)
      finalize(pipeline, stage);
   if (!nir->options->unify_interfaces)
      nc_vulkan_gather_info(nir);
}

void
nc_state_tracker_compile(struct nc_pipeline *pipeline, nc_stage_func *finalize,
                         nc_stage_func *create)
{
   struct nc_stage *stages = pipeline->stages;
   const unsigned count = nc_num_stages(pipeline);
   nir_shader *shaders[NC_MAX_STAGES] = {0};
   nc_foreach_stage(stage, pipeline) {
      const char *lack = lacking_feature(&pipeline->target->screen, stage->shader);
      if (lack) {
         pipeline->skip =
            ralloc_asprintf(pipeline->mem_ctx, "%s lacks %s", pipeline->target->name, lack);
         return;
      }
   }

   lower_indexed_distances(pipeline);
   if (pipeline->skip)
      return;

   for (unsigned i = 0; i < count; i++) {
      shaders[i] = stages[i].shader;
      shaders[i]->info.separate_shader = count == 1;
      lower_io(pipeline, &stages[i]);
   }
   nir_opt_varyings_bulk(shaders, count, true, MAX_UNIFORM_COMPONENTS,
                         pipeline->target->limits.ubos, optimize, NULL);

   /* No screen here has texture_gather_offsets, for want of which st_finalize_nir() lowers them. */
   run(pipeline, NULL,
       "nir_remove_dead_variables(" IO "),nir_lower_tex(gathers,txp=false,offsets=false,rect=false,"
       "txd=false,txs_lod=false,txs_cube_array=false,implicit_lod=false,index_to_offset=false)");
   for (unsigned i = 1; i < count; i++)
      share_info(shaders[i - 1], shaders[i]);

   for (unsigned i = 0; i < count && !pipeline->skip; i++) {
      make_variant(pipeline, &stages[i], finalize);
      create(pipeline, &stages[i]);
   }
}
