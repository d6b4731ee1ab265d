/* SPDX-License-Identifier: MIT */

/* Where a stage's inputs and outputs lie: in vertex buffers, exports, LDS and rings. It follows the
 * state that RADV gives the hardware, and the layouts that ac_nir_lower_tess_io_to_mem.c describes.
 */

#include "passes/targets/radv/abi.h"

#include "ir/interface/io.h"

#include "nir/radv_nir.h"
#include "radv_device.h"
#include "radv_physical_device.h"
#include "radv_shader.h"

#define TESS_LEVELS (VARYING_BIT_TESS_LEVEL_OUTER | VARYING_BIT_TESS_LEVEL_INNER)
/* What a draw would tell a stage that is compiled without the others: room for every slot, and for
 * a patch of 32 vertices.
 */
#define UNLINKED_SLOTS 36
#define UNLINKED_ATTRIB_STRIDE 512

/* How the shader accesses each component of its inputs, or of its outputs. */
struct usage {
   struct component {
      uint8_t bit_size; /* 0 if it does not */
      bool is_float;
   } slots[NC_NUM_IO_SLOTS][4];
};

struct describer {
   struct nc_interface *interface;
   const struct radv_physical_device *physical;
   const struct radv_graphics_state_key *state;
   const struct radv_shader_stage *stage;
   const struct radv_shader_info *info;
   struct usage inputs, outputs;
};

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

static bool
is_used(const struct usage *usage, unsigned slot)
{
   const struct component *components = usage->slots[slot];
   return components[0].bit_size | components[1].bit_size | components[2].bit_size |
          components[3].bit_size;
}

/* Adds one component, to the last row if it continues that. */
static void
add_io(struct describer *d, struct nc_amd_io io, struct component how)
{
   io.count = 1;
   io.is_float = how.is_float;
   io.halves = how.bit_size == 16;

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

/* Whether a load gives just what the launch has for the attribute. */
static bool
is_fetched_as_is(const struct util_format_description *format, unsigned component,
                 unsigned bit_size)
{
   const struct util_format_channel_description *channel = &format->channel[component];
   return component < format->nr_channels && (channel->type == UTIL_FORMAT_TYPE_FLOAT ||
                                              (channel->pure_integer && channel->size >= bit_size));
}

static bool
overlaps_another(const struct nc_interface *interface, const struct nc_amd_attribute *attribute)
{
   nc_foreach_amd_row(row, interface, NC_AMD_ROW_ATTRIBUTE) {
      const struct nc_amd_attribute *other = &row->attribute;
      if (other->buffer != attribute->buffer)
         continue;
      const uint32_t period = attribute->stride ? attribute->stride : UINT32_MAX;
      const uint32_t own = attribute->offset % period, start = other->offset % period;
      if (own < start + MAX2(other->channels * other->channel_size, 4 * !other->channel_size) &&
          start < own + MAX2(attribute->channels * attribute->channel_size,
                             4 * !attribute->channel_size))
         return true;
   }
   return false;
}

/* Returns false if the shader then reads something other than the launch's values. */
static bool
describe_attribute(struct describer *d, unsigned slot)
{
   const __typeof__(d->state->vi) *input = &d->state->vi;
   unsigned location = slot - VERT_ATTRIB_GENERIC0;
   const bool is_high =
      location && (input->attributes_valid & BITFIELD_BIT(location - 1)) &&
      util_format_get_max_channel_size(input->vertex_attribute_formats[location - 1]) == 64;
   location -= is_high;
   if (!(input->attributes_valid & BITFIELD_BIT(location)))
      return false;

   const struct util_format_description *format =
      util_format_description(input->vertex_attribute_formats[location]);
   const bool is_wide = format->channel[0].size == 64;
   const unsigned binding = d->info->vs.use_per_attribute_vb_descs
                               ? location
                               : input->vertex_attribute_bindings[location];
   const struct nc_amd_attribute attribute = {
      .slot = slot,
      .buffer = util_bitcount(d->info->vs.vb_desc_usage_mask & BITFIELD_MASK(binding)),
      .offset = input->vertex_attribute_offsets[location] + is_high * NC_SLOT_SIZE,
      .stride = input->vertex_attribute_strides[location],
      .per_instance = input->instance_rate_inputs >> location & 1,
      .divisor = input->instance_rate_divisors[location],
      .channels =
         is_wide ? CLAMP(2 * (int)format->nr_channels - 4 * is_high, 0, 4) : format->nr_channels,
      .channel_size = is_wide            ? 4
                      : format->is_array ? format->channel[0].size / 8
                                         : 0,
      .swaps_red_blue = format->swizzle[0] == PIPE_SWIZZLE_Z,
   };

   bool as_is =
      !overlaps_another(d->interface, &attribute) && (!attribute.per_instance || attribute.divisor);
   for (unsigned c = 0; c < 4; c++) {
      const unsigned bit_size = d->inputs.slots[slot][c].bit_size;
      as_is &=
         !bit_size || (is_wide ? c < attribute.channels : is_fetched_as_is(format, c, bit_size));
   }
   nc_amd_add(d->interface, (struct nc_amd_row){NC_AMD_ROW_ATTRIBUTE, .attribute = attribute});
   return as_is;
}

static void
describe_attributes(struct describer *d)
{
   for (unsigned slot = VERT_ATTRIB_GENERIC0; slot < VERT_ATTRIB_GENERIC0 + MAX_VERTEX_ATTRIBS;
        slot++) {
      /* A prolog leaves 32 bits for each component. */
      bool as_is = true;
      for (unsigned c = 0; c < 4 && d->info->vs.dynamic_inputs; c++)
         as_is &= d->inputs.slots[slot][c].bit_size != 16;
      if (!d->info->vs.dynamic_inputs && is_used(&d->inputs, slot))
         as_is = describe_attribute(d, slot);
      if (!as_is)
         nc_radv_converts(d->interface, NC_RADV_VS_INPUTS);
   }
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
   /* The viewport shares a channel with the layer. */
   if (out->writes_viewport_index || (d->info->has_ngg_culling && info->cull_distance_array_size))
      nc_radv_converts(d->interface, NC_RADV_EXPORTS);
}

static void
describe_vertex_exports(struct describer *d)
{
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
   nc_amd_set(interface, NC_AMD_TCS_NUM_PATCHES, MAX2(info->num_tess_patches, 1));
   nc_amd_set(interface, NC_AMD_TCS_MEM_ATTRIB_STRIDE, stride);
   nc_amd_set(interface, NC_AMD_HS_OUT_PATCH_DATA_OFFSET, stride * outputs);
   nc_amd_set(interface, NC_AMD_TCS_PRIMITIVE_MODE, mode);
   nc_amd_set(interface, NC_AMD_TCS_TESS_LEVELS_TO_TES,
              !info->outputs_linked || info->tcs.tes_reads_tess_factors);

   const struct ac_arg arg = d->stage->args.ac.tcs_offchip_layout;
   const uint32_t layout = 1 << TCS_OFFCHIP_LAYOUT_NUM_PATCHES__SHIFT |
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
   /* A patch that its levels discard is not stored, and nor is a level that its domain lacks. */
   nc_radv_converts(d->interface, NC_RADV_EXPORTS);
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
   const bool is_dual = key->mrt0_is_dual_src || is_used(&d->outputs, FRAG_RESULT_DUAL_SRC_BLEND);
   bool converts = key->alpha_to_one || key->enable_mrt_output_nan_fixup;
   for (unsigned i = 0, target = 0; i < MAX_RTS; i++) {
      const unsigned slot = is_dual && i == 1 ? FRAG_RESULT_DUAL_SRC_BLEND : FRAG_RESULT_DATA0 + i;
      const unsigned format = formats >> 4 * i & 0xf;
      const bool is_packed = format && color_channel(d, format, 0) < 0;
      for (unsigned c = 0; c < 4; c++) {
         const struct component how = d->outputs.slots[slot][c];
         const int channel = color_channel(d, format, c);
         converts |= how.bit_size && channel < 0;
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
      describe_attributes(&d);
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
      describe_lds(&d, &d.outputs, info->gs_inputs_read, info->outputs_linked, 0,
                   info->esgs_itemsize);
   } else if (is_vertex || evaluates) {
      describe_vertex_exports(&d);
   }
}
