/* SPDX-License-Identifier: MIT */

/* AMD's rows of an interface, and their text. A number that is zero is left out:
 *
 *    amd setting name=gfx_level value=103
 *    amd arg base=1 holds=descriptor_set
 *    amd binding binding=1 type=resource offset=16 stride=16 count=1
 */

#include "ir/interface/amd.h"

#include "ir/interface/hardware.h"

#define MAX_ROWS 4096

static const struct nc_enum_name settings[] = {
   NC_NAME("gfx_level", NC_AMD_GFX_LEVEL),
   NC_NAME("address32_hi", NC_AMD_ADDRESS32_HI),
   NC_NAME("wave_size", NC_AMD_WAVE_SIZE),
   NC_NAME("lds_size", NC_AMD_LDS_SIZE),
   NC_NAME("max_invocations", NC_AMD_MAX_INVOCATIONS),
   NC_NAME("lowered_cubes", NC_AMD_LOWERED_CUBES),
   NC_NAME("outputs_in_rings", NC_AMD_OUTPUTS_IN_RINGS),
   NC_NAME("converting_steps", NC_AMD_CONVERTING_STEPS),
   NC_NAME("ngg_passthrough", NC_AMD_NGG_PASSTHROUGH),
   NC_NAME("primitive_vertices", NC_AMD_PRIMITIVE_VERTICES),
   NC_NAME("provoking_vertex", NC_AMD_PROVOKING_VERTEX),
   NC_NAME("samples", NC_AMD_SAMPLES),
   NC_NAME("patch_vertices", NC_AMD_PATCH_VERTICES),
   NC_NAME("tcs_num_patches", NC_AMD_TCS_NUM_PATCHES),
   NC_NAME("tcs_mem_attrib_stride", NC_AMD_TCS_MEM_ATTRIB_STRIDE),
   NC_NAME("tcs_tess_levels_to_tes", NC_AMD_TCS_TESS_LEVELS_TO_TES),
   NC_NAME("tcs_primitive_mode", NC_AMD_TCS_PRIMITIVE_MODE),
   NC_NAME("hs_out_patch_data_offset", NC_AMD_HS_OUT_PATCH_DATA_OFFSET),
   NC_NAME("lshs_vertex_stride", NC_AMD_LSHS_VERTEX_STRIDE),
   NC_NAME("esgs_vertex_stride", NC_AMD_ESGS_VERTEX_STRIDE),
   NC_NAME("ngg", NC_AMD_NGG),
   NC_NAME("exports", NC_AMD_EXPORTS),
   NC_NAME("gs_invocations", NC_AMD_GS_INVOCATIONS),
   NC_NAME("gsvs_components", NC_AMD_GSVS_COMPONENTS),
   NC_NAME("color_formats", NC_AMD_COLOR_FORMATS),
   NC_NAME("group_patches", NC_AMD_GROUP_PATCHES),
   NC_NAME("ring_spacing", NC_AMD_RING_SPACING),
   NC_NAME("attribute_start", NC_AMD_ATTRIBUTE_START),
   NC_NAME("attribute_stride", NC_AMD_ATTRIBUTE_STRIDE),
   NC_NAME("ordered_id", NC_AMD_ORDERED_ID),
   NC_NAME("corrects_depth", NC_AMD_CORRECTS_DEPTH),
   NC_NAME("culled_distances", NC_AMD_CULLED_DISTANCES),
   {0},
};

static const struct nc_enum_name values[] = {
   NC_NAME("number", NC_AMD_NUMBER),
   NC_NAME("descriptor_set", NC_AMD_DESCRIPTOR_SET),
   NC_NAME("descriptor_sets", NC_AMD_DESCRIPTOR_SETS),
   NC_NAME("push_constants", NC_AMD_PUSH_CONSTANTS),
   NC_NAME("dynamic_descriptors", NC_AMD_DYNAMIC_DESCRIPTORS),
   NC_NAME("dynamic_offsets", NC_AMD_DYNAMIC_OFFSETS),
   NC_NAME("vertex_buffers", NC_AMD_VERTEX_BUFFERS),
   NC_NAME("ring_offsets", NC_AMD_RING_OFFSETS),
   NC_NAME("grid_size", NC_AMD_GRID_SIZE),
   NC_NAME("streamout_buffers", NC_AMD_STREAMOUT_BUFFERS),
   NC_NAME("inline_push_constant", NC_AMD_INLINE_PUSH_CONSTANT),
   NC_NAME("num_workgroups", NC_AMD_NUM_WORKGROUPS),
   NC_NAME("workgroup_id", NC_AMD_WORKGROUP_ID),
   NC_NAME("workgroup_index", NC_AMD_WORKGROUP_INDEX),
   NC_NAME("mesh_workgroup_id", NC_AMD_MESH_WORKGROUP_ID),
   NC_NAME("task_ring_entry", NC_AMD_TASK_RING_ENTRY),
   NC_NAME("local_id", NC_AMD_LOCAL_ID),
   NC_NAME("local_ids_packed", NC_AMD_LOCAL_IDS_PACKED),
   NC_NAME("local_index", NC_AMD_LOCAL_INDEX),
   NC_NAME("tg_size", NC_AMD_TG_SIZE),
   NC_NAME("wave_id", NC_AMD_WAVE_ID),
   NC_NAME("base_vertex", NC_AMD_BASE_VERTEX),
   NC_NAME("start_instance", NC_AMD_START_INSTANCE),
   NC_NAME("draw_id", NC_AMD_DRAW_ID),
   NC_NAME("view_index", NC_AMD_VIEW_INDEX),
   NC_NAME("vertex_id", NC_AMD_VERTEX_ID),
   NC_NAME("instance_id", NC_AMD_INSTANCE_ID),
   NC_NAME("primitive_id", NC_AMD_PRIMITIVE_ID),
   NC_NAME("vs_input", NC_AMD_VS_INPUT),
   NC_NAME("merged_wave_info", NC_AMD_MERGED_WAVE_INFO),
   NC_NAME("gs_tg_info", NC_AMD_GS_TG_INFO),
   NC_NAME("gs_vtx_offset", NC_AMD_GS_VTX_OFFSET),
   NC_NAME("gs_invocation_id", NC_AMD_GS_INVOCATION_ID),
   NC_NAME("streamout_config", NC_AMD_STREAMOUT_CONFIG),
   NC_NAME("streamout_write_index", NC_AMD_STREAMOUT_WRITE_INDEX),
   NC_NAME("streamout_offset", NC_AMD_STREAMOUT_OFFSET),
   NC_NAME("tcs_rel_ids", NC_AMD_TCS_REL_IDS),
   NC_NAME("tcs_offchip_layout", NC_AMD_TCS_OFFCHIP_LAYOUT),
   NC_NAME("tess_coord", NC_AMD_TESS_COORD),
   NC_NAME("frag_pos", NC_AMD_FRAG_POS),
   NC_NAME("pos_fixed_pt", NC_AMD_POS_FIXED_PT),
   NC_NAME("front_face", NC_AMD_FRONT_FACE),
   NC_NAME("ancillary", NC_AMD_ANCILLARY),
   NC_NAME("sample_coverage", NC_AMD_SAMPLE_COVERAGE),
   NC_NAME("fully_covered", NC_AMD_FULLY_COVERED),
   NC_NAME("ps_state", NC_AMD_PS_STATE),
   NC_NAME("persp", NC_AMD_PERSP),
   NC_NAME("linear", NC_AMD_LINEAR),
   NC_NAME("pull_model", NC_AMD_PULL_MODEL),
   NC_NAME("rel_patch_id", NC_AMD_REL_PATCH_ID),
   NC_NAME("ring_start", NC_AMD_RING_START),
   {0},
};

static const struct nc_enum_name descriptors[] = {
   NC_NAME("resource", NC_AMD_RESOURCE),
   NC_NAME("inline_block", NC_AMD_INLINE_BLOCK),
   NC_NAME("sampler", NC_AMD_SAMPLER),
   NC_NAME("combined", NC_AMD_COMBINED),
   {0},
};

static const struct nc_enum_name spaces[] = {
   NC_NAME("export", NC_AMD_EXPORT),
   NC_NAME("lds", NC_AMD_LDS),
   NC_NAME("offchip_ring", NC_AMD_OFFCHIP_RING),
   NC_NAME("factor_ring", NC_AMD_FACTOR_RING),
   NC_NAME("gsvs_ring", NC_AMD_GSVS_RING),
   NC_NAME("constant", NC_AMD_CONSTANT),
   {0},
};

static const struct nc_enum_name kinds[] = {
   NC_NAME("setting", NC_AMD_ROW_SETTING), NC_NAME("arg", NC_AMD_ROW_ARG),
   NC_NAME("binding", NC_AMD_ROW_BINDING), NC_NAME("attribute", NC_AMD_ROW_ATTRIBUTE),
   NC_NAME("io", NC_AMD_ROW_IO),           {0},
};

#define ANY UINT32_MAX

/* In the order of each struct's members. A field has names, or a largest value. */
static const struct field {
   const char *key;
   uint32_t max;
   const struct nc_enum_name *names;
} fields[NC_AMD_NUM_ROW_KINDS][NC_AMD_MAX_FIELDS] = {
   [NC_AMD_ROW_SETTING] = {{"name", .names = settings}, {"value", ANY}},
   [NC_AMD_ROW_ARG] = {{"base", ANY}, {"holds", .names = values}, {"index", ANY}},
   [NC_AMD_ROW_BINDING] = {{"set", 31},
                           {"binding", ANY},
                           {"type", .names = descriptors},
                           {"dynamic", 1},
                           {"offset", ANY},
                           {"stride", ANY},
                           {"count", ANY},
                           {"sampler_offset", ANY}},
   [NC_AMD_ROW_ATTRIBUTE] = {{"slot", UINT8_MAX},
                             {"buffer", ANY},
                             {"offset", ANY},
                             {"stride", ANY},
                             {"per_instance", 1},
                             {"divisor", ANY},
                             {"channels", 4},
                             {"channel_size", 4},
                             {"swaps_red_blue", 1},
                             {"format", PIPE_FORMAT_COUNT - 1}},
   [NC_AMD_ROW_IO] = {{"space", .names = spaces},
                      {"offset", ANY},
                      {"stride", ANY},
                      {"slot", UINT8_MAX},
                      {"component", 3},
                      {"count", 4},
                      {"float", 1},
                      {"halves", 1},
                      {"stream", 3},
                      {"per_primitive", 1}},
};

uint32_t
nc_amd_setting(const struct nc_interface *interface, enum nc_amd_setting name)
{
   nc_foreach_amd_row(row, interface, NC_AMD_ROW_SETTING) {
      if (row->setting.name == name)
         return row->setting.value;
   }
   return 0;
}

static bool
is_new(const struct nc_interface *to, const struct nc_interface *from, enum nc_amd_setting name)
{
   return nc_amd_setting(from, name) && !nc_amd_setting(to, name);
}

bool
nc_take_hardware_state(struct nc_interface *to, const struct nc_interface *from)
{
   if (!is_new(to, from, NC_AMD_GFX_LEVEL) && !is_new(to, from, NC_AMD_CULLED_DISTANCES))
      return false;
   to->amd = from->amd;
   return true;
}

void
nc_amd_add(struct nc_interface *interface, struct nc_amd_row row)
{
   nc_append(&interface->amd, struct nc_amd_row, row);
}

void
nc_amd_set(struct nc_interface *interface, enum nc_amd_setting name, uint32_t value)
{
   nc_foreach_amd_row(row, interface, NC_AMD_ROW_SETTING) {
      if (row->setting.name == name) {
         row->setting.value = value;
         return;
      }
   }
   if (value)
      nc_amd_add(interface, (struct nc_amd_row){NC_AMD_ROW_SETTING, .setting = {name, value}});
}

const struct nc_amd_binding *
nc_amd_find_binding(const struct nc_interface *interface, uint32_t set, uint32_t binding)
{
   nc_foreach_amd_row(row, interface, NC_AMD_ROW_BINDING) {
      if (row->binding.set == set && row->binding.binding == binding)
         return &row->binding;
   }
   return NULL;
}

void
nc_amd_write(char **text, const struct nc_interface *interface)
{
   util_dynarray_foreach(&interface->amd, struct nc_amd_row, row) {
      ralloc_asprintf_append(text, "amd %s", nc_name_of(kinds, row->kind));
      for (unsigned i = 0; i < NC_AMD_MAX_FIELDS && fields[row->kind][i].key; i++) {
         const struct field *field = &fields[row->kind][i];
         if (field->names)
            ralloc_asprintf_append(text, " %s=%s", field->key,
                                   nc_name_of(field->names, row->fields[i]));
         else if (row->fields[i])
            ralloc_asprintf_append(text, " %s=%u", field->key, row->fields[i]);
      }
      ralloc_strcat(text, "\n");
   }
}

static bool
read_field(struct nc_scanner *s, struct nc_amd_row *row)
{
   for (unsigned i = 0; i < NC_AMD_MAX_FIELDS && fields[row->kind][i].key; i++) {
      const struct field *field = &fields[row->kind][i];
      if (nc_scan_accept(s, field->key)) {
         row->fields[i] = field->names ? nc_scan_name(s, field->key, field->names)
                                       : nc_scan_number(s, field->key, 0, field->max);
         return true;
      }
   }
   return false;
}

void
nc_amd_read(struct nc_scanner *s, struct nc_interface *interface)
{
   struct nc_amd_row row = {.kind = nc_scan_name(s, "the kind of row", kinds)};
   while (read_field(s, &row))
      continue;
   if (util_dynarray_num_elements(&interface->amd, struct nc_amd_row) == MAX_ROWS)
      nc_scan_fail(s, "more than %u rows", MAX_ROWS);
   nc_amd_add(interface, row);
}
