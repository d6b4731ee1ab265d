/* SPDX-License-Identifier: MIT */

/* What some of the linker's passes are for, and no comparison of runs shows: they give a value to
 * an output that had none, leave no derefs of a kind, or tell the state tracker what to bind.
 */

#include "ir/instr.h"
#include "ir/shader.h"
#include "passes/targets/drivers/metadata.h"
#include "passes/targets/gl/contracts/contracts.h"

/* The deref of the output in that slot which the instruction stores to, or NULL. */
static nir_deref_instr *
stored_output(const nir_instr *instr, int slot)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (!intr || (intr->intrinsic != nir_intrinsic_store_deref &&
                 intr->intrinsic != nir_intrinsic_copy_deref))
      return NULL;
   const nir_variable *var = nir_intrinsic_get_var(intr, 0);
   return var && var->data.mode == nir_var_shader_out && var->data.location == slot
             ? nir_src_as_deref(intr->src[0])
             : NULL;
}

static bool
stores_constant(const nir_instr *instr, float value)
{
   const nir_intrinsic_instr *store = nir_instr_as_intrinsic(instr);
   const nir_scalar stored = nir_scalar_resolved(store->src[1].ssa, 0);
   return store->intrinsic == nir_intrinsic_store_deref && (nir_intrinsic_write_mask(store) & 1) &&
          stored.def->bit_size == 32 && nir_scalar_is_const(stored) &&
          nir_scalar_as_float(stored) == value;
}

static void
check_clip_distances(struct nc_pipeline *pipeline, nir_shader *shader)
{
   const nir_variable *var =
      nir_find_variable_with_location(shader, nir_var_shader_out, VARYING_SLOT_CLIP_DIST0);
   unsigned unset = var ? BITFIELD_MASK(glsl_get_length(var->type)) : 0;
   nir_foreach_instr(instr, nir_start_block(nir_shader_get_entrypoint(shader))) {
      const nir_deref_instr *deref = stored_output(instr, VARYING_SLOT_CLIP_DIST0);
      if (!deref)
         continue;
      if (deref->deref_type != nir_deref_type_array || !nir_src_is_const(deref->arr.index) ||
          !stores_constant(instr, 0))
         break;
      if (nir_src_as_uint(deref->arr.index) >= glsl_get_length(var->type))
         nc_break_contract(pipeline, "clip-distance", "a distance past the last is set to 0");
      unset &= ~BITFIELD_BIT(nir_src_as_uint(deref->arr.index) % 32);
   }
   if (unset) {
      nc_break_contract(pipeline, "clip-distance", "gl_ClipDistance[%d] does not start as 0",
                        ffs(unset) - 1);
   }
}

static void
check_no_derefs(struct nc_pipeline *pipeline, const nir_shader *shader, nir_variable_mode modes)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_deref_instr *deref = intr && nir_intrinsic_infos[intr->intrinsic].num_srcs
                                        ? nir_src_as_deref(intr->src[0])
                                        : NULL;
      if (deref && (deref->modes & modes))
         nc_break_contract(pipeline, "left", "it leaves a %s",
                           nir_intrinsic_infos[intr->intrinsic].name);
   }
}

/* The most that a block's index can be, as the pass builds it; or UINT32_MAX. */
static uint32_t
highest_index(nir_scalar index)
{
   index = nir_scalar_chase_movs(index);
   if (nir_scalar_is_const(index))
      return nir_scalar_as_uint(index);
   const nir_op op = nir_scalar_is_alu(index) ? nir_scalar_alu_op(index) : nir_op_mov;
   if (op == nir_op_umin && nir_scalar_is_const(nir_scalar_chase_alu_src(index, 1)))
      return nir_scalar_as_uint(nir_scalar_chase_alu_src(index, 1));
   if (op != nir_op_iadd && op != nir_op_amul && op != nir_op_imul && op != nir_op_ishl)
      return UINT32_MAX;

   const uint64_t a = highest_index(nir_scalar_chase_alu_src(index, 0)),
                  b = highest_index(nir_scalar_chase_alu_src(index, 1));
   return MIN2(op == nir_op_iadd ? a + b : op == nir_op_ishl ? a << b % 32 : a * b, UINT32_MAX);
}

/* Drivers index their tables of buffers without a check. */
static void
check_buffers(const struct nc_gl_linked *stage)
{
   const shader_info *info = &stage->linked->Program->info;
   check_no_derefs(stage->session->pipeline, stage->shader, nir_var_mem_ubo | nir_var_mem_ssbo);
   nc_foreach_instr(instr, stage->shader) {
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      if ((op == nir_intrinsic_load_ubo || op == nir_intrinsic_load_ssbo) &&
          highest_index(nir_get_scalar(nc_as_intrinsic(instr)->src[0].ssa, 0)) >=
             (op == nir_intrinsic_load_ubo ? info->num_ubos : info->num_ssbos)) {
         nc_break_contract(stage->session->pipeline, "index",
                           "the index of a %s may be past the last block",
                           nir_intrinsic_infos[op].name);
      }
   }

   nir_foreach_variable_with_modes(var, stage->shader, nir_var_mem_ubo | nir_var_mem_ssbo) {
      if (var->data.driver_location != -1u &&
          glsl_get_ifc_packing(var->interface_type) != GLSL_INTERFACE_PACKING_PACKED) {
         nc_gl_expect(stage, var->name, "data.driver_location", var->data.driver_location,
                      nc_gl_find_block(stage, var, 0));
      }
   }
}

void
nc_gl_check_pass(const struct nc_gl_session *session, const struct nc_step *step)
{
   const struct nc_gl_linked stage = {
      session, session->program->_LinkedShaders[step->shader->info.stage], step->shader, NULL};
   const bool has_uniforms = session->program->data->UniformStorage;
   nc_check_kept_metadata(session->pipeline, step);
   if (!strcmp(step->id.pass, "gl_nir_zero_initialize_clip_distance"))
      check_clip_distances(session->pipeline, step->shader);
   else if (!strcmp(step->id.pass, "gl_nir_lower_buffers"))
      check_buffers(&stage);
   else if (!strcmp(step->id.pass, "gl_nir_lower_images") && has_uniforms)
      check_no_derefs(session->pipeline, step->shader, nir_var_image);
}

/* Each set of bits that shader_info has for textures and images. */
#define RESOURCE_SETS(SET)                                                                         \
   SET(textures_used)                                                                              \
   SET(textures_used_by_txf)                                                                       \
   SET(texture_buffers) SET(samplers_used) SET(images_used) SET(image_buffers) SET(msaa_images)

static void
mark(BITSET_WORD *set, unsigned words, const nir_variable *var, bool applies)
{
   for (unsigned i = 0; applies && i < MAX2(glsl_get_aoa_size(var->type), 1); i++) {
      if (var->data.binding + i < words * BITSET_WORDBITS)
         BITSET_SET(set, var->data.binding + i);
   }
}

#define MARK(set, var, applies) mark(info->set, ARRAY_SIZE(info->set), var, applies)

static void
mark_texture(shader_info *info, nir_tex_instr *tex)
{
   const nir_deref_instr *texture = nir_get_tex_deref(tex, nir_tex_src_texture_deref),
                         *sampler = nir_get_tex_deref(tex, nir_tex_src_sampler_deref);
   if (sampler)
      MARK(samplers_used, nir_deref_instr_get_variable(sampler), true);
   if (!texture)
      return;

   const nir_variable *var = nir_deref_instr_get_variable(texture);
   MARK(textures_used, var, true);
   MARK(textures_used_by_txf, var, tex->op == nir_texop_txf || tex->op == nir_texop_txf_ms);
   MARK(texture_buffers, var, tex->sampler_dim == GLSL_SAMPLER_DIM_BUF);
}

static void
mark_image(shader_info *info, const nir_intrinsic_instr *intr)
{
   if (!nir_intrinsic_has_image_dim(intr) || !nir_src_as_deref(intr->src[0]))
      return;

   const nir_variable *var = nir_intrinsic_get_var(intr, 0);
   MARK(images_used, var, true);
   MARK(image_buffers, var, nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_BUF);
   MARK(msaa_images, var, nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_MS);
}

void
nc_gl_check_resources_used(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   shader_info wanted = {0};
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_tex)
         mark_texture(&wanted, nir_instr_as_tex(instr));
      else if (instr->type == nir_instr_type_intrinsic)
         mark_image(&wanted, nir_instr_as_intrinsic(instr));
   }

#define CHECK(set)                                                                                 \
   if (!BITSET_EQUAL(shader->info.set, wanted.set))                                                \
      nc_break_contract(pipeline, #set, "shader_info::" #set " is not what the shader uses");
   RESOURCE_SETS(CHECK)
}
