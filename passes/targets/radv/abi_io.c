/* SPDX-License-Identifier: MIT */

/* Where a stage's inputs and outputs lie: in exports, LDS and rings. It follows the
 * state that RADV gives the hardware, and the layouts that ac_nir_lower_tess_io_to_mem.c describes.
 */

#include "passes/targets/radv/abi_io.h"

#include "ir/instr.h"

#include "ac_nir_helpers.h"
#include "nir/radv_nir.h"
#include "radv_device.h"
#include "radv_physical_device.h"

#define TESS_LEVELS (VARYING_BIT_TESS_LEVEL_OUTER | VARYING_BIT_TESS_LEVEL_INNER)
/* What a draw would tell a stage that is compiled without the others: room for every slot, and for
 * two patches of 32 vertices.
 */
#define UNLINKED_SLOTS 36
#define UNLINKED_PATCHES 2
#define UNLINKED_ATTRIB_STRIDE (UNLINKED_PATCHES * 32 * NC_SLOT_SIZE)
/* With more, a shader that has clip distances would cull. */
#define MAX_GS_INVOCATIONS 15

static void
note_access(struct describer *d, nir_intrinsic_instr *intr)
{
   if (!nir_intrinsic_has_io_semantics(intr) || !nir_intrinsic_has_component(intr))
      return;

   const bool stores = nir_intrinsic_has_src_type(intr);
   if (!stores && nir_is_output_load(intr))
      return;

   const nir_alu_type type = stores ? nir_intrinsic_src_type(intr) : nir_intrinsic_dest_type(intr);
   const nir_def *def = stores ? intr->src[0].ssa : &intr->def;
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   const nir_src *offset = nir_get_io_offset_src(intr);
   const bool direct = nir_src_is_const(*offset);
   const unsigned first = semantics.location + (direct ? nir_src_as_uint(*offset) : 0);
   const unsigned mask = (stores ? nir_intrinsic_write_mask(intr) : nir_def_components_read(def))
                         << nir_intrinsic_component(intr);
   struct usage *usage = stores ? &d->outputs : &d->inputs;
   for (unsigned slot = first;
        slot < MIN2(first + (direct ? 1 : semantics.num_slots), NC_NUM_IO_SLOTS); slot++) {
      u_foreach_bit(c, mask & 0xf)
         usage->slots[slot][c] =
            (struct component){def->bit_size, nir_alu_type_get_base_type(type) == nir_type_float};
   }
}

/* Adds one component, to the last row if it continues that. */
static void
add_io(struct describer *d, struct nc_amd_io io, struct component how)
{
   io.count = 1;
   io.is_float = how.is_float;
   io.halves = how.bit_size == 16;
   io.per_primitive = io.space == NC_AMD_EXPORT && d->stage->stage == MESA_SHADER_MESH &&
                      (d->stage->nir->info.per_primitive_outputs >> io.slot % 64 & 1);

   struct nc_amd_row *last = util_dynarray_top_ptr(&d->interface->amd, struct nc_amd_row);
   struct nc_amd_io next = last->io;
   next.offset += 4 * next.count;
   next.component += next.count;
   next.count = 1;
   if (last->kind == NC_AMD_ROW_IO && !memcmp(&next, &io, sizeof(io)))
      last->io.count++;
   else
      nc_amd_add(d->interface, (struct nc_amd_row){NC_AMD_ROW_IO, .io = io});
}

static void
add_slot(struct describer *d, const struct usage *usage, enum nc_amd_space space, uint32_t offset,
         uint32_t stride, unsigned slot)
{
   for (unsigned c = 0; c < 4; c++) {
      if (usage->slots[slot][c].bit_size)
         add_io(d, (struct nc_amd_io){space, offset + 4 * c, stride, slot, .component = c},
                usage->slots[slot][c]);
   }
}

static void
add_export(struct describer *d, unsigned target, unsigned channel, unsigned slot,
           unsigned component, struct component how)
{
   add_io(d,
          (struct nc_amd_io){NC_AMD_EXPORT, target * NC_SLOT_SIZE + 4 * channel, .slot = slot,
                             .component = component},
          how);
}

static void
describe_position_exports(struct describer *d)
{
   const struct radv_vs_output_info *out = &d->info->outinfo;
   const shader_info *info = &d->stage->nir->info;
   const struct component number = {32, false}, real = {32, true};
   unsigned target = NC_AMD_EXP_POS;
   for (unsigned c = 0; c < 4; c++)
      add_export(d, target, c, VARYING_SLOT_POS, c, real);

   if (out->writes_pointsize || out->writes_primitive_shading_rate || out->writes_layer ||
       out->writes_viewport_index || d->info->force_vrs_per_vertex) {
      target++;
      if (out->writes_pointsize)
         add_export(d, target, 0, VARYING_SLOT_PSIZ, 0, real);
      if (out->writes_primitive_shading_rate)
         add_export(d, target, 1, VARYING_SLOT_PRIMITIVE_SHADING_RATE, 0, number);
      if (out->writes_layer || out->writes_viewport_index)
         add_export(d, target, 2, VARYING_SLOT_LAYER, 0, number);
      if (out->writes_viewport_index && d->physical->info.gfx_level < GFX9)
         add_export(d, target, 3, VARYING_SLOT_VIEWPORT, 0, number);
   }

   /* A shader that culls has used up its cull distances. */
   unsigned count = 0;
   u_foreach_bit(i, out->clip_dist_mask | (d->info->has_ngg_culling ? 0 : out->cull_dist_mask)) {
      add_export(d, target + 1 + count / 4, count % 4, VARYING_SLOT_CLIP_DIST0 + i / 4, i % 4,
                 real);
      count++;
   }
   /* The viewport shares a channel with the layer, and a primitive's with its shading rate. */
   if (out->writes_viewport_index || out->writes_layer_per_primitive ||
       out->writes_viewport_index_per_primitive ||
       out->writes_primitive_shading_rate_per_primitive ||
       (d->info->has_ngg_culling && info->cull_distance_array_size && d->stage->nir->xfb_info))
      nc_radv_converts(d->interface, NC_RADV_EXPORTS);
}

static void
describe_vertex_exports(struct describer *d)
{
   nc_amd_set(d->interface, NC_AMD_NGG, d->info->is_ngg);
   if (d->stage->nir->xfb_info && d->physical->info.gfx_level >= GFX12)
      nc_radv_converts(d->interface, NC_RADV_NOT_FOLLOWED);
   describe_position_exports(d);
   for (unsigned slot = 0; slot < VARYING_SLOT_MAX; slot++) {
      const unsigned param = d->info->outinfo.vs_output_param_offset[slot];
      if (param <= AC_EXP_PARAM_OFFSET_31)
         add_slot(d, &d->outputs, NC_AMD_EXPORT, (NC_AMD_EXP_PARAM + param) * NC_SLOT_SIZE, 0,
                  slot);
   }
}

/* Linked stages leave out the slots that are not in `mask`. Returns -1 for a slot that has no
 * place. */
static int
packed_index(unsigned slot, uint64_t mask, bool linked)
{
   if (!(mask & BITFIELD64_BIT(slot)))
      return -1;
   if (linked)
      return util_bitcount64(mask & BITFIELD64_MASK(slot));
   const bool has_place =
      slot >= VARYING_SLOT_VAR0 ||
      (BITFIELD64_BIT(slot) & (VARYING_BIT_POS | VARYING_BIT_PSIZ | VARYING_BIT_CLIP_DIST0 |
                               VARYING_BIT_CLIP_DIST1 | TESS_LEVELS));
   return has_place ? (int)radv_map_io_driver_location(slot) : -1;
}

static void
describe_lds(struct describer *d, const struct usage *usage, uint64_t mask, bool linked,
             uint32_t start, uint32_t stride)
{
   for (unsigned slot = 0; slot < 64; slot++) {
      const int index = packed_index(slot, mask, linked);
      if (index >= 0)
         add_slot(d, usage, NC_AMD_LDS, start + index * NC_SLOT_SIZE, stride, slot);
   }
}

static void
describe_offchip_ring(struct describer *d, const struct usage *usage, uint64_t mask,
                      uint32_t patch_mask, bool linked)
{
   const uint32_t stride = nc_amd_setting(d->interface, NC_AMD_TCS_MEM_ATTRIB_STRIDE),
                  patch_start = nc_amd_setting(d->interface, NC_AMD_HS_OUT_PATCH_DATA_OFFSET),
                  patch_stride = align(
                     nc_amd_setting(d->interface, NC_AMD_TCS_NUM_PATCHES) * NC_SLOT_SIZE, 256);
   for (unsigned slot = 0; slot < 64; slot++) {
      const bool is_level = BITFIELD64_BIT(slot) & TESS_LEVELS;
      const int index = packed_index(slot, mask & (is_level ? TESS_LEVELS : ~TESS_LEVELS), linked);
      if (index >= 0 && is_level)
         add_slot(d, usage, NC_AMD_OFFCHIP_RING, patch_start + index * patch_stride, 0, slot);
      else if (index >= 0)
         add_slot(d, usage, NC_AMD_OFFCHIP_RING, index * stride, NC_SLOT_SIZE, slot);
   }
   u_foreach_bit(i, patch_mask) {
      const unsigned index =
         linked ? util_bitcount64(mask & TESS_LEVELS) + util_bitcount(patch_mask & BITFIELD_MASK(i))
                : 2 + i;
      add_slot(d, usage, NC_AMD_OFFCHIP_RING, patch_start + index * patch_stride, 0,
               VARYING_SLOT_PATCH0 + i);
   }
}

static void
describe_factor_ring(struct describer *d, enum tess_primitive_mode mode)
{
   unsigned outer, inner;
   mesa_count_tess_level_components(mode, &outer, &inner);
   for (unsigned i = 0; i < outer + inner; i++) {
      const struct nc_amd_io io = {
         NC_AMD_FACTOR_RING, 4 * i + (d->physical->info.gfx_level <= GFX8 ? 4 : 0),
         .slot = i < outer ? VARYING_SLOT_TESS_LEVEL_OUTER : VARYING_SLOT_TESS_LEVEL_INNER,
         .component = mode == TESS_PRIMITIVE_ISOLINES ? 1 - i
                      : i < outer                     ? i
                                                      : i - outer};
      add_io(d, io, (struct component){32, true});
   }
}

/* Without its evaluation shader, a control shader gets a domain that it has written the levels of.
 */
static enum tess_primitive_mode
domain_of_control_shader(const struct describer *d)
{
   const struct component *inner = d->outputs.slots[VARYING_SLOT_TESS_LEVEL_INNER];
   if (d->stage->nir->info.tess._primitive_mode)
      return d->stage->nir->info.tess._primitive_mode;
   return inner[1].bit_size   ? TESS_PRIMITIVE_QUADS
          : inner[0].bit_size ? TESS_PRIMITIVE_TRIANGLES
                              : TESS_PRIMITIVE_ISOLINES;
}

/* The settings that each of the three stages needs, and the argument that has them when they are
 * not known to the compiler.
 */
static void
describe_tessellation(struct describer *d)
{
   const struct radv_shader_info *info = d->info;
   const shader_info *shader = &d->stage->nir->info;
   const bool is_control = shader->stage == MESA_SHADER_TESS_CTRL;
   const unsigned vertices =
      is_control ? shader->tess.tcs_vertices_out : info->tes.tcs_vertices_out;
   const unsigned stride = info->num_tess_patches
                              ? align(info->num_tess_patches * vertices * NC_SLOT_SIZE, 256)
                              : UNLINKED_ATTRIB_STRIDE;
   const unsigned patches = info->num_tess_patches ? info->num_tess_patches : UNLINKED_PATCHES;
   const unsigned outputs = is_control            ? info->tcs.io_info.highest_remapped_vram_output
                            : info->inputs_linked ? info->tes.num_linked_inputs
                                                  : UNLINKED_SLOTS;
   const unsigned inputs = !is_control           ? info->vs.num_linked_outputs
                           : info->inputs_linked ? info->tcs.num_linked_inputs
                                                 : UNLINKED_SLOTS;
   const enum tess_primitive_mode mode = info->outputs_linked ? info->tes._primitive_mode
                                         : is_control         ? domain_of_control_shader(d)
                                                              : TESS_PRIMITIVE_QUADS;
   struct nc_interface *interface = d->interface;
   nc_amd_set(interface, NC_AMD_PATCH_VERTICES, d->state->ts.patch_control_points);
   nc_amd_set(interface, NC_AMD_LSHS_VERTEX_STRIDE, get_tcs_input_vertex_stride(inputs));
   nc_amd_set(interface, NC_AMD_TCS_NUM_PATCHES, patches);
   /* A control shader is run as the first wave, and before GFX11 tells its wave from its patch. */
   nc_amd_set(interface, NC_AMD_GROUP_PATCHES,
              is_control ? MIN2(patches, info->wave_size / MAX2(vertices, 1)) : patches);
   nc_amd_set(interface, NC_AMD_TCS_MEM_ATTRIB_STRIDE, stride);
   nc_amd_set(interface, NC_AMD_HS_OUT_PATCH_DATA_OFFSET, stride * outputs);
   nc_amd_set(interface, NC_AMD_TCS_PRIMITIVE_MODE, mode);
   nc_amd_set(interface, NC_AMD_TCS_TESS_LEVELS_TO_TES,
              !info->outputs_linked || info->tcs.tes_reads_tess_factors);

   const struct ac_arg arg = d->stage->args.ac.tcs_offchip_layout;
   const uint32_t layout = UNLINKED_PATCHES << TCS_OFFCHIP_LAYOUT_NUM_PATCHES__SHIFT |
                           UNLINKED_ATTRIB_STRIDE / 256
                              << TCS_OFFCHIP_LAYOUT_TCS_MEM_ATTRIB_STRIDE__SHIFT |
                           UNLINKED_SLOTS << TCS_OFFCHIP_LAYOUT_NUM_LS_OUTPUTS__SHIFT |
                           UNLINKED_SLOTS << TCS_OFFCHIP_LAYOUT_NUM_HS_OUTPUTS__SHIFT |
                           mode << TCS_OFFCHIP_LAYOUT_PRIMITIVE_MODE__SHIFT |
                           1u << TCS_OFFCHIP_LAYOUT_TES_READS_TF__SHIFT;
   if (arg.used)
      nc_amd_add(interface,
                 (struct nc_amd_row){NC_AMD_ROW_ARG,
                                     .arg = {arg.arg_index, NC_AMD_TCS_OFFCHIP_LAYOUT, layout}});
}

static void
describe_control_io(struct describer *d)
{
   const ac_nir_tess_io_info *io = &d->info->tcs.io_info;
   const bool linked = d->info->inputs_linked;
   /* Only a merged shader is told what its vertex shader stores. */
   const uint64_t stored = d->physical->info.gfx_level >= GFX9 ? d->info->vs.tcs_inputs_via_lds
                                                               : d->stage->nir->info.inputs_read;
   describe_lds(d, &d->inputs, linked ? stored : UINT64_MAX, linked, AC_TESS_LEVEL_VOTE_LDS_BYTES,
                nc_amd_setting(d->interface, NC_AMD_LSHS_VERTEX_STRIDE));
   describe_offchip_ring(d, &d->outputs, io->vram_output_mask, io->vram_patch_output_mask,
                         d->info->outputs_linked);
   describe_factor_ring(d, nc_amd_setting(d->interface, NC_AMD_TCS_PRIMITIVE_MODE));
}

static void
describe_geometry_io(struct describer *d)
{
   const struct radv_shader_info *info = d->info;
   const shader_info *shader = &d->stage->nir->info;
   const struct ac_arg arg = d->stage->args.vgt_esgs_ring_itemsize;
   const unsigned stride = arg.used || d->physical->info.gfx_level < GFX9 ? 4 * UNLINKED_SLOTS + 1
                           : info->is_ngg ? info->ngg_info.vgt_esgs_ring_itemsize
                                          : info->legacy_gs_info.esgs_itemsize / 4;
   nc_amd_set(d->interface, NC_AMD_ESGS_VERTEX_STRIDE, stride);
   if (arg.used)
      nc_amd_add(d->interface, (struct nc_amd_row){NC_AMD_ROW_ARG,
                                                   .arg = {arg.arg_index, NC_AMD_NUMBER, stride}});
   describe_lds(d, &d->inputs, shader->inputs_read, info->inputs_linked, 0, 4 * stride);
   if (!info->is_ngg)
      return;

   describe_vertex_exports(d);
   nc_amd_set(d->interface, NC_AMD_GS_INVOCATIONS,
              MIN3(info->ngg_info.max_gsprims * MAX2(shader->gs.invocations, 1),
                   info->workgroup_size / MAX2(shader->gs.vertices_out, 1), MAX_GS_INVOCATIONS));
   /* Until then, each invocation has a subgroup to itself. */
   if (shader->uses_wide_subgroup_intrinsics ||
       BITSET_TEST(shader->system_values_read, SYSTEM_VALUE_SUBGROUP_INVOCATION))
      nc_radv_converts(d->interface, NC_RADV_EXPORTS);
   if (d->stage->nir->xfb_info || (info->has_ngg_culling && shader->cull_distance_array_size))
      nc_radv_converts(d->interface, NC_RADV_NOT_FOLLOWED);
}

/* The layout is the one that ac_nir_create_gs_copy_shader() reads. */
void
nc_radv_describe_gsvs_ring(struct nc_interface *interface, const nir_shader *shader)
{
   nir_shader *copy = nir_shader_clone(NULL, shader);
   ac_nir_prerast_out *out = rzalloc(copy, ac_nir_prerast_out);
   struct describer *d = rzalloc(copy, struct describer);
   nir_builder b = nir_builder_create(nir_shader_get_entrypoint(copy));
   nir_foreach_block(block, b.impl) {
      nir_foreach_instr(instr, block) {
         if (nc_intrinsic_of(instr) == nir_intrinsic_store_output) {
            note_access(d, nir_instr_as_intrinsic(instr));
            ac_nir_gather_prerast_store_output_info(&b, nir_instr_as_intrinsic(instr), out, false);
         }
      }
   }

   unsigned counts[4] = {0};
   for (unsigned slot = 0; slot < MIN2(NUM_TOTAL_VARYING_SLOTS, NC_NUM_IO_SLOTS); slot++) {
      u_foreach_bit(c, out->infos[slot].components_mask) {
         const unsigned stream = out->infos[slot].stream >> 2 * c & 3;
         const bool is_constant = ac_nir_is_const_output(out, slot, c);
         const struct nc_amd_io io = {
            is_constant ? NC_AMD_CONSTANT : NC_AMD_GSVS_RING,
            is_constant ? out->const_values[slot][c]
                        : stream * NC_AMD_STREAM_SPACING + 4 * counts[stream]++,
            .slot = slot,
            .component = c,
            .count = 1,
            .is_float = d->outputs.slots[slot][c].is_float,
            .halves = d->outputs.slots[slot][c].bit_size == 16,
            .stream = stream,
         };
         nc_amd_add(interface, (struct nc_amd_row){NC_AMD_ROW_IO, .io = io});
      }
   }
   ralloc_free(copy);
}

static void
describe_depth_export(struct describer *d)
{
   const unsigned slots[] = {FRAG_RESULT_DEPTH, FRAG_RESULT_STENCIL, FRAG_RESULT_SAMPLE_MASK};
   const bool has_depth = is_used(&d->outputs, FRAG_RESULT_DEPTH) || d->info->ps.writes_mrt0_alpha;
   for (unsigned i = 0; i < ARRAY_SIZE(slots); i++) {
      if (is_used(&d->outputs, slots[i]))
         add_export(d, NC_AMD_EXP_MRTZ, i - !has_depth, slots[i], 0, d->outputs.slots[slots[i]][0]);
   }
   /* It is then shifted into a half of its channel. */
   if (!has_depth && is_used(&d->outputs, FRAG_RESULT_STENCIL))
      nc_radv_converts(d->interface, NC_RADV_EXPORTS);
}

/* The channel of an export of 32 bits that holds a component, or -1. */
static int
color_channel(const struct describer *d, unsigned format, unsigned component)
{
   switch (format) {
   case V_028714_SPI_SHADER_32_R:
      return component < 1 ? (int)component : -1;
   case V_028714_SPI_SHADER_32_GR:
      return component < 2 ? (int)component : -1;
   case V_028714_SPI_SHADER_32_AR:
      return component == 3 ? (d->physical->info.gfx_level >= GFX10 ? 1 : 3) : component ? -1 : 0;
   case V_028714_SPI_SHADER_32_ABGR:
      return component;
   default:
      return -1;
   }
}

/* Targets count only the attachments that are written. */
static void
describe_color_exports(struct describer *d)
{
   const struct radv_ps_epilog_key *key = &d->state->ps.epilog;
   const uint32_t formats = key->spi_shader_col_format & d->info->ps.colors_written;
   nc_amd_set(d->interface, NC_AMD_COLOR_FORMATS, formats);
   const bool is_dual = key->mrt0_is_dual_src || is_used(&d->outputs, FRAG_RESULT_DUAL_SRC_BLEND);
   bool converts = key->alpha_to_one || key->enable_mrt_output_nan_fixup;
   for (unsigned i = 0, target = 0; i < MAX_RTS; i++) {
      const unsigned slot = is_dual && i == 1 ? FRAG_RESULT_DUAL_SRC_BLEND : FRAG_RESULT_DATA0 + i;
      const unsigned format = formats >> 4 * i & 0xf;
      const bool is_packed = format && color_channel(d, format, 0) < 0;
      for (unsigned c = 0; c < 4; c++) {
         const struct component how = d->outputs.slots[slot][c];
         const int channel = color_channel(d, format, c);
         converts |= how.bit_size && channel < 0 && !(is_packed && how.bit_size == 32);
         if (how.bit_size && channel >= 0)
            add_export(d, target, channel, slot, c, (struct component){32, how.is_float});
         else if (is_packed && c < 2)
            add_export(d, target, c, slot, c,
                       (struct component){16, format == V_028714_SPI_SHADER_FP16_ABGR});
      }
      target += format || (is_dual && i < 2);
   }
   if (converts)
      nc_radv_converts(d->interface, NC_RADV_EXPORTS);
}

void
nc_radv_describe_io(struct nc_interface *interface, const struct radv_device *device,
                    const struct radv_graphics_state_key *state,
                    const struct radv_shader_stage *stage)
{
   const struct radv_shader_info *info = &stage->info;
   const shader_info *shader = &stage->nir->info;
   struct describer d = {interface, radv_device_physical(device), state, stage, .info = info};
   nir_foreach_block(block, nir_shader_get_entrypoint(stage->nir)) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_intrinsic)
            note_access(&d, nir_instr_as_intrinsic(instr));
      }
   }

   const bool is_vertex = shader->stage == MESA_SHADER_VERTEX,
              evaluates = shader->stage == MESA_SHADER_TESS_EVAL;
   if (is_vertex)
      nc_radv_describe_attributes(&d);
   if ((is_vertex && info->vs.as_ls) || evaluates || shader->stage == MESA_SHADER_TESS_CTRL)
      describe_tessellation(&d);
   if (evaluates)
      describe_offchip_ring(&d, &d.inputs, shader->inputs_read, shader->patch_inputs_read,
                            info->inputs_linked);

   if (shader->stage == MESA_SHADER_FRAGMENT) {
      describe_depth_export(&d);
      if (!info->ps.has_epilog)
         describe_color_exports(&d);
   } else if (shader->stage == MESA_SHADER_TESS_CTRL) {
      describe_control_io(&d);
   } else if (is_vertex && info->vs.as_ls) {
      describe_lds(&d, &d.outputs, info->vs.tcs_inputs_via_lds, info->outputs_linked,
                   AC_TESS_LEVEL_VOTE_LDS_BYTES,
                   nc_amd_setting(interface, NC_AMD_LSHS_VERTEX_STRIDE));
   } else if (is_vertex ? info->vs.as_es : evaluates && info->tes.as_es) {
      nc_amd_set(interface, NC_AMD_ESGS_VERTEX_STRIDE, info->esgs_itemsize / 4);
      describe_lds(&d, &d.outputs, info->gs_inputs_read, info->outputs_linked, 0,
                   info->esgs_itemsize);
   } else if (shader->stage == MESA_SHADER_GEOMETRY) {
      describe_geometry_io(&d);
   } else {
      describe_vertex_exports(&d);
   }
}
