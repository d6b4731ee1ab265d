/* SPDX-License-Identifier: MIT */

/* The intrinsics that RADV and AMD's common lowering bring into a shader. Those that NIR's own
 * passes can make, such as mbcnt_amd and load_shared2_amd, are with the common ones.
 */

#include "interp/drivers/amd/amd.h"

#define ROW_SIZE 16

static bool
is_amd(UNUSED const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return nc_is_amd(program->interface);
}

static bool
has_descriptor(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return is_amd(intr, program) &&
          intr->src[intr->intrinsic == nir_intrinsic_store_ssbo].ssa->num_components == 4;
}

/* The hardware runs these stages in workgroups, with LDS. */
static bool
is_geometry_stage(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return is_amd(intr, program) && program->shader->info.stage <= MESA_SHADER_GEOMETRY;
}

static bool
is_fragment_stage(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return is_amd(intr, program) && program->shader->info.stage == MESA_SHADER_FRAGMENT;
}

static bool
corrects_depth(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return is_fragment_stage(intr, program) &&
          nc_amd_setting(program->interface, NC_AMD_CORRECTS_DEPTH);
}

static void
load_local_index(struct nc_invocation *inv)
{
   nc_give(inv, 0, inv->index);
}

static void
input_attachment_coord(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 2; c++)
      nc_give(inv, c, nc_system_value(inv, SYSTEM_VALUE_PIXEL_COORD, c));
   nc_give(inv, 2, nc_system_value(inv, SYSTEM_VALUE_LAYER_ID, 0));
}

static void
copy_source(struct nc_invocation *inv)
{
   memcpy(nc_dest(inv), nc_src(inv, 0), inv->current->components * sizeof(struct nc_value));
}

static void
image_descriptor(struct nc_invocation *inv)
{
   nc_amd_give_image_descriptor(inv, nc_src(inv, 0));
}

static void
is_lane_below(struct nc_invocation *inv)
{
   const struct nc_value *count = nc_src(inv, 0);
   inv->machine->run->used_subgroups = true;
   nc_give(inv, 0, nc_own_lane(inv) < (count->bits >> inv->current->base % 32 & 0xff));
   nc_taint(nc_dest(inv), 1, count);
}

static void
take_from_lane(struct nc_invocation *inv, unsigned lane)
{
   const struct nc_invocation *other = nc_lane(inv, lane);
   if (other)
      memcpy(nc_dest(inv), nc_src(other, 0), inv->current->components * sizeof(struct nc_value));
   else
      nc_give_undefined(inv, nc_provenance(NC_CAUSE_POISON, inv->current->op));
}

static void
quad_swizzle(struct nc_invocation *inv)
{
   const unsigned lane = nc_own_lane(inv);
   take_from_lane(inv, (lane & ~3u) |
                          (nir_intrinsic_swizzle_mask(inv->current->intr) >> lane % 4 * 2 & 3));
}

/* Past either end of its row, a lane gets zero. */
static void
shift_in_row(struct nc_invocation *inv)
{
   const unsigned lane = nc_own_lane(inv) + inv->current->base;
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, 0);
   if (lane / ROW_SIZE == nc_own_lane(inv) / ROW_SIZE)
      take_from_lane(inv, lane);
}

/* The two last sources have four bits for each lane of a row. */
static void
permute_in_row(struct nc_invocation *inv)
{
   const unsigned lane = nc_own_lane(inv);
   const struct nc_value *select = nc_src(inv, 1 + lane % ROW_SIZE / 8);
   take_from_lane(inv, lane - lane % ROW_SIZE + (select->bits >> lane % 8 * 4 & 0xf));
   nc_taint(nc_dest(inv), inv->current->bit_size, select);
}

static void
write_invocation(struct nc_invocation *inv)
{
   const struct nc_value *lane = nc_src(inv, 2);
   inv->machine->run->used_subgroups = true;
   for (unsigned c = 0; c < inv->current->components; c++) {
      nc_dest(inv)[c] = nc_src(inv, lane->bits % nc_subgroup_size(inv) == nc_own_lane(inv))[c];
      nc_taint(&nc_dest(inv)[c], inv->current->bit_size, lane);
   }
}

static const struct nc_intrinsic intrinsics[] = {
   {nir_intrinsic_load_global, .run = nc_amd_load_global, .applies = is_amd},
   {nir_intrinsic_load_global_constant, .run = nc_amd_load_global, .applies = is_amd},
   {nir_intrinsic_load_ubo, .run = nc_amd_load_block, .applies = has_descriptor},
   {nir_intrinsic_load_ssbo, .run = nc_amd_load_block, .applies = has_descriptor},
   {nir_intrinsic_store_ssbo, .run = nc_amd_store_ssbo, .applies = has_descriptor},
   {nir_intrinsic_ssbo_atomic, .run = nc_amd_ssbo_atomic, .applies = has_descriptor},
   {nir_intrinsic_ssbo_atomic_swap, .run = nc_amd_ssbo_atomic, .applies = has_descriptor},
   {nir_intrinsic_load_shared, .run = nc_amd_load_lds, .applies = is_geometry_stage},
   {nir_intrinsic_load_shared2_amd, .run = nc_amd_load_lds, .applies = is_geometry_stage},
   {nir_intrinsic_store_shared, .run = nc_amd_store_lds, .applies = is_geometry_stage},
   {nir_intrinsic_store_shared2_amd, .run = nc_amd_store_lds, .applies = is_geometry_stage},
   {nir_intrinsic_load_local_invocation_index, .run = load_local_index,
    .applies = is_geometry_stage},
   {nir_intrinsic_load_frag_shading_rate, .run = nc_amd_load_shading_rate,
    .applies = is_fragment_stage},
   {nir_intrinsic_load_frag_coord, .run = nc_amd_load_corrected_coord, .applies = corrects_depth},
   {.name = "load_scalar_arg_amd", .run = nc_amd_load_arg},
   {.name = "load_vector_arg_amd", .run = nc_amd_load_arg},
   {.name = "load_ttmp_register_amd", .run = nc_amd_load_ttmp},
   {.name = "load_input_attachment_coord", .run = input_attachment_coord},
   {.name = "ssbo_descriptor_amd", .run = nc_amd_ssbo_descriptor},
   {.name = "image_deref_descriptor_amd", .run = image_descriptor},
   {.name = "bindless_image_descriptor_amd", .run = image_descriptor},
   {.name = "load_global_amd", .run = nc_amd_load_global},
   {.name = "store_global_amd", .run = nc_amd_store_global},
   {.name = "global_atomic_amd", .run = nc_amd_global_atomic},
   {.name = "global_atomic_swap_amd", .run = nc_amd_global_atomic},
   {.name = "load_buffer_amd", .run = nc_amd_load_buffer},
   {.name = "load_typed_buffer_amd", .run = nc_amd_load_buffer},
   {.name = "store_buffer_amd", .run = nc_amd_store_buffer},
   {.name = "shared_append_amd", .run = nc_amd_shared_append, .convergent = true},
   {.name = "shared_consume_amd", .run = nc_amd_shared_append, .convergent = true},
   {.name = "export_amd", .run = nc_amd_export},
   {.name = "export_row_amd", .run = nc_amd_export},
   {.name = "ordered_xfb_counter_add_gfx11_amd", .run = nc_amd_add_to_counters},
   {.name = "export_dual_src_blend_amd", .run = nc_amd_export_dual_source},
   {.name = "sendmsg_amd", .run = nc_amd_send_message},
   {.name = "strict_wqm_coord_amd", .run = copy_source},
   {.name = "optimization_barrier_vgpr_amd", .run = copy_source},
   {.name = "optimization_barrier_sgpr_amd", .run = copy_source},
   {.name = "is_subgroup_invocation_lt_amd", .run = is_lane_below},
   {.name = "write_invocation_amd", .run = write_invocation},
   {.name = "quad_swizzle_amd", .run = quad_swizzle, .convergent = true},
   {.name = "dpp16_shift_amd", .run = shift_in_row, .convergent = true},
   {.name = "lane_permute_16_amd", .run = permute_in_row, .convergent = true},
   {0},
};

static bool
has_ngg_workgroups(const struct nc_interface *interface)
{
   return nc_amd_setting(interface, NC_AMD_NGG) && nc_amd_setting(interface, NC_AMD_EXPORTS);
}

static bool
awaits_ngg_lowering(const struct nc_interface *interface)
{
   return nc_amd_setting(interface, NC_AMD_NGG) && !nc_amd_setting(interface, NC_AMD_EXPORTS);
}

static unsigned
mesh_group_size(const struct nc_interface *interface)
{
   return MAX2(nc_amd_setting(interface, NC_AMD_MAX_INVOCATIONS), 1);
}

static void
finish_patch(struct nc_machine *machine)
{
   if (nc_amd_setting(machine->interface, NC_AMD_TCS_PRIMITIVE_MODE))
      nc_amd_end_patch(machine);
}

static const struct nc_stage_hooks stage_hooks = {
   .applies = nc_is_amd,
   .has_own_workgroups = has_ngg_workgroups,
   .mesh_group_size = mesh_group_size,
   .run_geometry = nc_amd_run_geometry,
   .changes_wrong_meshes = awaits_ngg_lowering,
   .drops_other_streams = awaits_ngg_lowering,
   .fit_attribute = nc_amd_fit_attribute,
   .finish_vertex = nc_amd_finish_vertex,
   .finish_vertices = nc_amd_cull_primitives,
   .finish_patch = finish_patch,
   .finish_fragment = nc_amd_finish_fragment,
};

const struct nc_dialect nc_amd_dialect = {intrinsics, nc_amd_decode_tex, &stage_hooks};
