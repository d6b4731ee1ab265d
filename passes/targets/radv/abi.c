/* SPDX-License-Identifier: MIT */

/* A shader's arguments and descriptor sets, from the structures by which RADV later fills them. So
 * a pass that lowers to the wrong argument or offset reads something else.
 */

#include "passes/targets/radv/abi.h"

#include "ir/instr.h"
#include "ir/interface/io.h"
#include "ir/opcodes.h"
#include "ir/shader.h"

#include "radv_descriptor_set.h"
#include "radv_descriptors.h"
#include "radv_device.h"
#include "radv_physical_device.h"
#include "radv_shader.h"

#define WHOLE_LDS (NC_AMD_GS_OUT_BASE + (64u << 10))
#define RING_SPACING (1u << 16)
/* These have the lowest and the highest bit of their fields set. */
#define ATTRIBUTE_START (0x4001u << 9)
#define ORDERED_ID 0x8a5

static unsigned
gfx_level_number(enum amd_gfx_level level)
{
   switch (level) {
   case GFX10_3:
      return 103;
   case GFX11_5:
      return 115;
   default:
      return level >= GFX12 ? 120 : level >= GFX11 ? 110 : 60 + 10 * (level - GFX6);
   }
}

static void
add_arg(struct nc_interface *interface, struct ac_arg arg, enum nc_amd_value holds, uint32_t index)
{
   if (arg.used)
      nc_amd_add(interface,
                 (struct nc_amd_row){NC_AMD_ROW_ARG, .arg = {arg.arg_index, holds, index}});
}

static void
add_args(struct nc_interface *interface, const struct ac_arg *args, unsigned count,
         enum nc_amd_value holds)
{
   for (unsigned i = 0; i < count; i++)
      add_arg(interface, args[i], holds, i);
}

static void
describe_resource_args(struct nc_interface *interface, const struct radv_shader_stage *stage)
{
   const struct radv_shader_args *args = &stage->args;
   const struct ac_shader_args *ac = &args->ac;
   if (args->user_sgprs_locs.shader_data[AC_UD_INDIRECT_DESCRIPTORS].sgpr_idx != -1)
      add_arg(interface, args->descriptors[0], NC_AMD_DESCRIPTOR_SETS, 0);
   else if (!stage->info.descriptor_heap)
      add_args(interface, args->descriptors, MAX_SETS, NC_AMD_DESCRIPTOR_SET);

   add_arg(interface, ac->dynamic_descriptors, NC_AMD_DYNAMIC_DESCRIPTORS, 0);
   add_arg(interface, ac->dynamic_descriptors_offset_addr, NC_AMD_DYNAMIC_OFFSETS, 0);
   add_arg(interface, ac->push_constants, NC_AMD_PUSH_CONSTANTS, 0);
   add_arg(interface, ac->ring_offsets, NC_AMD_RING_OFFSETS, 0);
   add_arg(interface, ac->view_index, NC_AMD_VIEW_INDEX, 0);
   add_arg(interface, ac->draw_id, NC_AMD_DRAW_ID, 0);

   unsigned count = 0;
   u_foreach_bit64(word, ac->inline_push_const_mask)
      add_arg(interface, ac->inline_push_consts[count++], NC_AMD_INLINE_PUSH_CONSTANT, word);
}

static void
describe_compute_args(struct nc_interface *interface, const struct radv_device *device,
                      const struct ac_shader_args *ac)
{
   add_arg(interface, ac->num_work_groups,
           device->load_grid_size_from_user_sgpr ? NC_AMD_NUM_WORKGROUPS : NC_AMD_GRID_SIZE, 0);
   /* GFX12 has them in trap registers, and only marks them as used. */
   if (radv_device_physical(device)->info.gfx_level < GFX12)
      add_args(interface, ac->workgroup_ids, 3, NC_AMD_WORKGROUP_ID);
   add_arg(interface, ac->tg_size, NC_AMD_TG_SIZE, 0);
   add_arg(interface, ac->local_invocation_ids_packed, NC_AMD_LOCAL_IDS_PACKED, 0);
   add_arg(interface, ac->local_invocation_id_x, NC_AMD_LOCAL_ID, 0);
   add_arg(interface, ac->local_invocation_id_y, NC_AMD_LOCAL_ID, 1);
   add_arg(interface, ac->local_invocation_id_z, NC_AMD_LOCAL_ID, 2);
}

static void
describe_geometry_args(struct nc_interface *interface, const struct radv_graphics_state_key *state,
                       const struct radv_shader_stage *stage)
{
   const struct radv_shader_args *args = &stage->args;
   const struct ac_shader_args *ac = &args->ac;
   const shader_info *info = &stage->nir->info;
   const unsigned vertices =
      stage->stage == MESA_SHADER_VERTEX     ? radv_get_num_vertices_per_prim(state)
      : stage->stage == MESA_SHADER_GEOMETRY ? mesa_vertices_per_prim(info->gs.output_primitive)
      : info->tess.point_mode                ? 1
      : info->tess._primitive_mode == TESS_PRIMITIVE_ISOLINES ? 2
                                                              : 3;
   nc_amd_set(interface, NC_AMD_LDS_SIZE, WHOLE_LDS);
   nc_amd_set(interface, NC_AMD_NGG_PASSTHROUGH, stage->info.is_ngg_passthrough);
   nc_amd_set(interface, NC_AMD_PRIMITIVE_VERTICES, vertices);
   if (state->rs.provoking_vtx_last && !state->dynamic_provoking_vtx_mode)
      nc_amd_set(interface, NC_AMD_PROVOKING_VERTEX, vertices - 1);
   if (stage->info.is_ngg || stage->info.vs.as_ls || stage->stage == MESA_SHADER_TESS_CTRL)
      nc_amd_set(interface, NC_AMD_MAX_INVOCATIONS,
                 align(MAX2(stage->info.workgroup_size, 1), stage->info.wave_size));

   add_arg(interface, ac->base_vertex, NC_AMD_BASE_VERTEX, 0);
   add_arg(interface, ac->start_instance, NC_AMD_START_INSTANCE, 0);
   add_arg(interface, ac->vertex_buffers, NC_AMD_VERTEX_BUFFERS, 0);
   add_arg(interface, ac->vertex_id, NC_AMD_VERTEX_ID, 0);
   add_arg(interface, ac->instance_id, NC_AMD_INSTANCE_ID, 0);
   add_arg(interface, ac->vs_rel_patch_id, NC_AMD_LOCAL_INDEX, 0);
   add_args(interface, args->vs_inputs, MAX_VERTEX_ATTRIBS, NC_AMD_VS_INPUT);
   add_arg(interface, ac->merged_wave_info, NC_AMD_MERGED_WAVE_INFO, 0);
   add_arg(interface, ac->gs_tg_info, NC_AMD_GS_TG_INFO, 0);
   add_args(interface, ac->gs_vtx_offset, ARRAY_SIZE(ac->gs_vtx_offset), NC_AMD_GS_VTX_OFFSET);
   add_arg(interface, ac->gs_invocation_id, NC_AMD_GS_INVOCATION_ID, 0);
   add_arg(interface, args->ngg_lds_layout, NC_AMD_NUMBER,
           NC_AMD_GS_OUT_BASE << NGG_LDS_LAYOUT_GS_OUT_VERTEX_BASE__SHIFT);
   add_arg(interface, args->streamout_buffers, NC_AMD_STREAMOUT_BUFFERS, 0);
   add_arg(interface, ac->streamout_config, NC_AMD_STREAMOUT_CONFIG, 0);
   add_arg(interface, ac->streamout_write_index, NC_AMD_STREAMOUT_WRITE_INDEX, 0);
   add_args(interface, ac->streamout_offset, ARRAY_SIZE(ac->streamout_offset),
            NC_AMD_STREAMOUT_OFFSET);
   add_arg(interface, ac->tcs_rel_ids, NC_AMD_TCS_REL_IDS, 0);
   add_arg(interface, ac->tcs_wave_id, NC_AMD_WAVE_ID, 0);
   add_arg(interface, ac->tes_u, NC_AMD_TESS_COORD, 0);
   add_arg(interface, ac->tes_v, NC_AMD_TESS_COORD, 1);
   add_arg(interface, args->ngg_state, NC_AMD_NUMBER,
           vertices << NGG_STATE_NUM_VERTS_PER_PRIM__SHIFT);

   const struct ac_arg ids[] = {ac->vs_prim_id, ac->gs_prim_id, ac->tcs_patch_id, ac->tes_patch_id};
   for (unsigned i = 0; i < ARRAY_SIZE(ids); i++)
      add_arg(interface, ids[i], NC_AMD_PRIMITIVE_ID, 0);
   nc_amd_set(interface, NC_AMD_RING_SPACING, RING_SPACING);
   add_arg(interface, ac->es2gs_offset, NC_AMD_RING_START, NC_AMD_RING_ES_OUTPUTS);
   add_arg(interface, ac->gs2vs_offset, NC_AMD_RING_START, NC_AMD_RING_GSVS);
   add_arg(interface, ac->tcs_factor_offset, NC_AMD_RING_START, NC_AMD_RING_FACTORS);
   add_arg(interface, ac->tess_offchip_offset, NC_AMD_RING_START, NC_AMD_RING_OFFCHIP);
   add_arg(interface, ac->tes_rel_patch_id, NC_AMD_REL_PATCH_ID, 0);
   add_arg(interface, ac->gs_attr_offset, NC_AMD_NUMBER, ATTRIBUTE_START >> 9);
   add_arg(interface, ac->gs_wave_id, NC_AMD_NUMBER, ORDERED_ID & 0xff);
   add_arg(interface, ac->force_vrs_rates, NC_AMD_NUMBER, 0);
   add_arg(interface, args->nggc_settings, NC_AMD_NUMBER, 0);
   nc_amd_set(interface, NC_AMD_ORDERED_ID, ORDERED_ID);
   for (unsigned i = 0; i < 2; i++) {
      add_arg(interface, args->nggc_viewport_scale[i], NC_AMD_NUMBER, fui(1));
      add_arg(interface, args->nggc_viewport_translate[i], NC_AMD_NUMBER, fui(1));
   }
}

static void
describe_task_args(struct nc_interface *interface, const struct radv_shader_args *args)
{
   add_arg(interface, args->task_ring_offsets, NC_AMD_RING_OFFSETS, 0);
   add_arg(interface, args->ac.task_ring_entry, NC_AMD_TASK_RING_ENTRY, 0);
   add_arg(interface, args->task_state, NC_AMD_NUMBER, 0);
}

/* They are in the registers that other stages of NGG have for other things. The attribute ring's
 * offset shares one with the workgroup's ID.
 */
static void
describe_mesh_args(struct nc_interface *interface, const struct radv_shader_stage *stage)
{
   const struct ac_shader_args *ac = &stage->args.ac;
   nc_amd_set(interface, NC_AMD_MAX_INVOCATIONS,
              align(stage->info.workgroup_size, stage->info.wave_size));
   add_arg(interface, ac->num_work_groups, NC_AMD_NUM_WORKGROUPS, 0);
   add_arg(interface, ac->task_ring_entry, NC_AMD_TASK_RING_ENTRY, 0);
   add_arg(interface, ac->local_invocation_ids_packed, NC_AMD_LOCAL_IDS_PACKED, 0);
   add_arg(interface, ac->vertex_id, NC_AMD_WORKGROUP_INDEX, 0);
   add_arg(interface, ac->tess_offchip_offset, NC_AMD_MESH_WORKGROUP_ID, 0);
   add_arg(interface, ac->gs_attr_offset, NC_AMD_MESH_WORKGROUP_ID, 1);
   add_arg(interface, ac->merged_wave_info, NC_AMD_MERGED_WAVE_INFO, 0);
   add_arg(interface, ac->gs_tg_info, NC_AMD_GS_TG_INFO, 0);
   add_arg(interface, stage->args.ngg_state, NC_AMD_NUMBER, 0);
}

/* An offset is applied through derivatives. Those are not exact in perspective, and need the whole
 * quad.
 */
static bool
has_inexact_offset(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      if ((op == nir_intrinsic_load_barycentric_at_sample ||
           op == nir_intrinsic_load_barycentric_at_offset) &&
          (nir_intrinsic_interp_mode(nc_as_intrinsic(instr)) != INTERP_MODE_NOPERSPECTIVE ||
           instr->block->cf_node.parent->type != nir_cf_node_function ||
           shader->info.fs.uses_discard))
         return true;
   }
   return false;
}

static void
describe_fragment_args(struct nc_interface *interface, const struct radv_graphics_state_key *state,
                       const struct radv_shader_stage *stage)
{
   const struct ac_shader_args *ac = &stage->args.ac;
   const struct ac_arg persp[] = {ac->persp_center, ac->persp_centroid, ac->persp_sample},
                       linear[] = {ac->linear_center, ac->linear_centroid, ac->linear_sample};
   add_args(interface, persp, 3, NC_AMD_PERSP);
   add_args(interface, linear, 3, NC_AMD_LINEAR);
   add_args(interface, ac->frag_pos, 4, NC_AMD_FRAG_POS);
   add_arg(interface, ac->pull_model, NC_AMD_PULL_MODEL, 0);
   add_arg(interface, ac->pos_fixed_pt, NC_AMD_POS_FIXED_PT, 0);
   add_arg(interface, ac->front_face, NC_AMD_FRONT_FACE, 0);
   add_arg(interface, ac->ancillary, NC_AMD_ANCILLARY, stage->info.ps.reads_layer);
   if (stage->info.ps.reads_fully_covered)
      add_arg(interface, ac->sample_coverage, NC_AMD_FULLY_COVERED, 0);
   else
      add_arg(interface, ac->sample_coverage, NC_AMD_SAMPLE_COVERAGE,
              stage->info.ps.uses_sample_shading);
   add_arg(interface, ac->prim_mask, NC_AMD_NUMBER, 0);
   add_arg(interface, ac->load_provoking_vtx, NC_AMD_NUMBER, 0);
   add_arg(interface, stage->args.ps_state, NC_AMD_PS_STATE,
           PS_STATE_PS_ITER_MASK__MASK << PS_STATE_PS_ITER_MASK__SHIFT |
              V_028A6C_TRISTRIP << PS_STATE_RAST_PRIM__SHIFT);
   if (!state->dynamic_rasterization_samples)
      nc_amd_set(interface, NC_AMD_SAMPLES, MAX2(state->ms.rasterization_samples, 1));
   nc_amd_set(interface, NC_AMD_CORRECTS_DEPTH, state->adjust_frag_coord_z);

   /* A launch has its own count of samples, and a position at the centre of its pixel. */
   if ((nc_amd_setting(interface, NC_AMD_SAMPLES) == 1 &&
        nc_has_intrinsic(stage->nir, nir_intrinsic_load_barycentric_at_sample)) ||
       (stage->info.ps.reads_fully_covered && stage->info.ps.reads_sample_mask_in))
      nc_radv_converts(interface, NC_RADV_FS_INTRINSICS);
   if (has_inexact_offset(stage->nir) ||
       nc_has_intrinsic(stage->nir, nir_intrinsic_load_sample_pos))
      nc_radv_converts(interface, NC_RADV_ARGUMENTS);
}

static enum nc_amd_descriptor
descriptor_type(VkDescriptorType type)
{
   switch (type) {
   case VK_DESCRIPTOR_TYPE_SAMPLER:
      return NC_AMD_SAMPLER;
   case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return NC_AMD_COMBINED;
   case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return NC_AMD_INLINE_BLOCK;
   default:
      return NC_AMD_RESOURCE;
   }
}

/* A set may have thousands of bindings that the shader does not name. */
static void
describe_bindings(struct nc_interface *interface, const struct radv_physical_device *physical,
                  const struct radv_shader_layout *layout)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      const struct radv_descriptor_set_layout *set =
         row->location == NC_LOCATION_DESCRIPTOR && row->set < MAX_SETS
            ? layout->set[row->set].layout
            : NULL;
      if (!set || row->slot >= set->binding_count ||
          nc_amd_find_binding(interface, row->set, row->slot))
         continue;

      const struct radv_descriptor_set_binding_layout *binding = &set->binding[row->slot];
      struct nc_amd_binding described = {row->set,
                                         row->slot,
                                         descriptor_type(binding->type),
                                         .offset = binding->offset,
                                         .stride = binding->size,
                                         .count = binding->array_size};
      if (described.type == NC_AMD_COMBINED)
         described.sampler_offset = radv_get_combined_image_sampler_offset(physical);
      if (described.type == NC_AMD_INLINE_BLOCK) {
         described.count = binding->size;
         described.stride = 1;
      }
      if (vk_descriptor_type_is_dynamic(binding->type)) {
         const unsigned first = layout->independent_sets
                                   ? row->set * NC_AMD_DYNAMIC_PER_SET
                                   : layout->set[row->set].dynamic_offset_start;
         described.is_dynamic = true;
         described.stride = RADV_BUFFER_DESC_SIZE;
         described.offset = (first + binding->dynamic_offset_offset) * RADV_BUFFER_DESC_SIZE;
      }
      nc_amd_add(interface, (struct nc_amd_row){NC_AMD_ROW_BINDING, .binding = described});
   }
}

void
nc_radv_describe_abi(struct nc_interface *interface, const struct radv_device *device,
                     const struct radv_graphics_state_key *state,
                     const struct radv_shader_stage *stage)
{
   const struct radv_physical_device *physical = radv_device_physical(device);
   const uint32_t cleared_bytes = nc_amd_setting(interface, NC_AMD_LDS_SIZE);
   util_dynarray_clear(&interface->amd);
   if (cleared_bytes)
      nc_amd_set(interface, NC_AMD_LDS_SIZE, cleared_bytes);
   nc_amd_set(interface, NC_AMD_GFX_LEVEL, gfx_level_number(physical->info.gfx_level));
   nc_amd_set(interface, NC_AMD_ADDRESS32_HI, physical->info.address32_hi);
   nc_amd_set(interface, NC_AMD_WAVE_SIZE, stage->info.wave_size);
   describe_resource_args(interface, stage);
   describe_bindings(interface, physical, &stage->layout);

   if (stage->info.is_ngg && physical->info.gfx_level >= GFX11) {
      const struct radv_vs_output_info *out = &stage->info.outinfo;
      nc_amd_set(interface, NC_AMD_ATTRIBUTE_START, ATTRIBUTE_START);
      nc_amd_set(interface, NC_AMD_ATTRIBUTE_STRIDE,
                 NC_SLOT_SIZE * (MAX2(out->param_exports, 1) + out->prim_param_exports));
   }
   if (stage->stage == MESA_SHADER_FRAGMENT)
      describe_fragment_args(interface, state, stage);
   else if (stage->stage <= MESA_SHADER_GEOMETRY)
      describe_geometry_args(interface, state, stage);
   else if (stage->stage == MESA_SHADER_MESH)
      describe_mesh_args(interface, stage);
   else
      describe_compute_args(interface, device, &stage->args.ac);
   if (stage->stage == MESA_SHADER_TASK)
      describe_task_args(interface, &stage->args);
   else if (state && nc_is_graphics(stage->nir))
      nc_radv_describe_io(interface, device, state, stage);
}

static const struct {
   const char *pass;
   enum nc_radv_conversion conversion;
} converting_steps[] = {
   {"radv_nir_lower_fs_intrinsics", NC_RADV_FS_INTRINSICS},
   {"radv_nir_lower_vs_inputs", NC_RADV_VS_INPUTS},
   {"ac_nir_lower_legacy_vs", NC_RADV_EXPORTS},
   {"ac_nir_lower_ngg_gs", NC_RADV_EXPORTS},
   {"ac_nir_lower_ngg_mesh", NC_RADV_EXPORTS},
   {"ac_nir_lower_ngg_nogs", NC_RADV_EXPORTS},
   {"ac_nir_lower_ps_late", NC_RADV_EXPORTS},
   {"ac_nir_lower_intrinsics_to_args", NC_RADV_ARGUMENTS},
};

static bool
lowers_to_exports(const char *pass)
{
   return !strcmp(pass, "ac_nir_lower_legacy_vs") || !strcmp(pass, "ac_nir_lower_ps_late") ||
          nc_starts_with(pass, "ac_nir_lower_ngg_");
}

void
nc_radv_follow_abi(struct nc_stage *stage, const struct nc_step *step)
{
   struct nc_interface *interface = stage->interface;
   /* RADV clears whole chunks of 16 bytes, for which the hardware's larger granules have room. */
   if (step->progress && !strcmp(step->id.pass, "nir_zero_initialize_shared_memory"))
      nc_amd_set(interface, NC_AMD_LDS_SIZE, align(step->shader->info.shared_size, 16));
   if (!nc_is_amd(interface) || !step->progress)
      return;

   const uint32_t conversions = nc_amd_setting(interface, NC_AMD_CONVERTING_STEPS);
   for (unsigned i = 0; i < ARRAY_SIZE(converting_steps); i++) {
      if ((conversions & BITFIELD_BIT(converting_steps[i].conversion)) &&
          !strcmp(step->id.pass, converting_steps[i].pass))
         interface->state_applied++;
   }
   if (!strcmp(step->id.pass, "radv_nir_lower_fs_intrinsics"))
      nc_amd_set(interface, NC_AMD_CORRECTS_DEPTH, false);
   if (!strcmp(step->id.pass, "ac_nir_lower_image_tex"))
      nc_amd_set(interface, NC_AMD_LOWERED_CUBES, true);
   if (lowers_to_exports(step->id.pass))
      nc_amd_set(interface, NC_AMD_EXPORTS, true);
   if (lowers_to_exports(step->id.pass) && (conversions & BITFIELD_BIT(NC_RADV_NOT_FOLLOWED)))
      nc_amd_set(interface, NC_AMD_OUTPUTS_IN_RINGS, true);
}

void
nc_radv_describe_culling(struct nc_interface *interface, const struct radv_shader_stage *stage)
{
   const struct radv_vs_output_info *out = &stage->info.outinfo;
   if (stage->info.has_ngg_culling)
      nc_amd_set(interface, NC_AMD_CULLED_DISTANCES,
                 out->clip_dist_mask | out->cull_dist_mask << 8 | 1u << 16);
}
