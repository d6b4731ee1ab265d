/* SPDX-License-Identifier: MIT */

/* Shader arguments, packed as ac_shader_args.h says.
 *
 * A group of the interpreter's is one hardware workgroup: all of a draw's vertices, one patch, or
 * what geometry.c and the mesh stage make it.
 */

#include "interp/drivers/amd/amd.h"

static uint32_t
system_value(struct nc_invocation *inv, gl_system_value value)
{
   return nc_system_value(inv, value, 0);
}

static uint32_t
primitive_vertices(const struct nc_invocation *inv)
{
   return CLAMP(nc_amd_get(inv, NC_AMD_PRIMITIVE_VERTICES), 1, 3);
}

/* Primitives are lists within an instance or a patch, as in nc_assemble(). */
static uint32_t
vertices_per_instance(const struct nc_invocation *inv)
{
   return inv->machine->graphics->outputs->group_rows;
}

static uint32_t
primitives_per_instance(const struct nc_invocation *inv)
{
   return MAX2(vertices_per_instance(inv) / primitive_vertices(inv), 1);
}

uint32_t
nc_amd_count_primitives(const struct nc_invocation *inv)
{
   if (nc_amd_stage(inv) == MESA_SHADER_GEOMETRY)
      return nc_amd_geometry_threads(inv);
   if (nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL || nc_amd_stage(inv) == MESA_SHADER_MESH)
      return inv->machine->group_size;
   return inv->machine->group_size / vertices_per_instance(inv) * primitives_per_instance(inv);
}

/* A geometry shader has a thread for each vertex that it may emit. */
static uint32_t
count_vertices(const struct nc_invocation *inv)
{
   return nc_amd_stage(inv) == MESA_SHADER_GEOMETRY
             ? nc_amd_geometry_threads(inv) * inv->machine->program->shader->info.gs.vertices_out
             : inv->machine->group_size;
}

bool
nc_amd_is_in_primitive(const struct nc_invocation *inv)
{
   return inv->index % vertices_per_instance(inv) <
          primitives_per_instance(inv) * primitive_vertices(inv);
}

uint32_t
nc_amd_vertex_of_primitive(const struct nc_invocation *inv, unsigned vertex)
{
   if (vertex >= primitive_vertices(inv) || inv->index >= nc_amd_count_primitives(inv))
      return 0;
   const uint32_t size = vertices_per_instance(inv), count = primitives_per_instance(inv);
   return inv->index / count * size +
          (inv->index % count * primitive_vertices(inv) + vertex) % size;
}

static uint32_t
vertex_offsets(const struct nc_invocation *inv, unsigned index)
{
   const bool gfx12 = nc_amd_get(inv, NC_AMD_GFX_LEVEL) >= 120;
   const unsigned bits = gfx12 ? 9 : nc_amd_get(inv, NC_AMD_NGG_PASSTHROUGH) ? 10 : 16;
   const unsigned count = 32 / bits;
   uint32_t packed = 0;
   for (unsigned i = 0; i < count && index < 3; i++)
      packed |= nc_amd_vertex_of_primitive(inv, index * count + i) << i * bits;
   return packed;
}

/* GFX12 has a flag for an edge after each, and the invocation's ID after the first three. */
static uint32_t
geometry_input_threads(struct nc_invocation *inv, unsigned index)
{
   const unsigned gfx_level = nc_amd_get(inv, NC_AMD_GFX_LEVEL);
   const unsigned bits = gfx_level >= 120 ? 9 : gfx_level >= 90 ? 16 : 32, count = 32 / bits;
   uint32_t packed = 0;
   for (unsigned i = 0; i < count && index < 6 / count; i++)
      packed |= (nc_amd_input_thread(index * count + i) | (gfx_level >= 120) << 8) << i * bits;
   if (gfx_level >= 120 && index == 0)
      packed |= system_value(inv, SYSTEM_VALUE_INVOCATION_ID) << 27;
   return packed;
}

/* How many of `count` threads are in this invocation's wave. */
static uint32_t
threads_in_wave(const struct nc_invocation *inv, uint32_t count)
{
   const uint32_t first = inv->index - nc_own_lane(inv);
   return count > first ? MIN2(count - first, nc_subgroup_size(inv)) : 0;
}

static uint32_t
merged_wave_info(struct nc_invocation *inv)
{
   return threads_in_wave(inv, count_vertices(inv)) |
          threads_in_wave(inv, nc_amd_count_primitives(inv)) << 8 | nc_amd_wave_id(inv) << 16 |
          system_value(inv, SYSTEM_VALUE_SUBGROUP_ID) << 24 |
          system_value(inv, SYSTEM_VALUE_NUM_SUBGROUPS) << 28;
}

static uint32_t
patch_vertices(struct nc_invocation *inv)
{
   return nc_amd_stage(inv) == MESA_SHADER_VERTEX
             ? MAX2(inv->machine->graphics->draw->patch_vertices, 1)
             : system_value(inv, SYSTEM_VALUE_VERTICES_IN);
}

static uint32_t
geometry_engine_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index)
{
   switch (value) {
   case NC_AMD_MERGED_WAVE_INFO:
      return merged_wave_info(inv);
   case NC_AMD_GS_TG_INFO:
      return nc_amd_get(inv, NC_AMD_ORDERED_ID) | count_vertices(inv) << 12 |
             nc_amd_count_primitives(inv) << 22;
   case NC_AMD_GS_VTX_OFFSET:
      return nc_amd_stage(inv) == MESA_SHADER_GEOMETRY ? geometry_input_threads(inv, index)
                                                       : vertex_offsets(inv, index);
   case NC_AMD_STREAMOUT_CONFIG:
      return threads_in_wave(inv, inv->machine->group_size) << 16;
   case NC_AMD_STREAMOUT_WRITE_INDEX:
      return inv->index - nc_own_lane(inv);
   case NC_AMD_STREAMOUT_OFFSET:
      return nc_amd_streamout_start(index) / 4;
   case NC_AMD_TCS_REL_IDS:
      return inv->index << 8 | nc_amd_rel_patch_id(inv);
   default:
      return index | (patch_vertices(inv) - 1) << 7;
   }
}

static uint32_t
pack_local_ids(struct nc_invocation *inv)
{
   uint32_t packed = 0;
   for (unsigned c = 0; c < 3; c++)
      packed |= nc_system_value(inv, SYSTEM_VALUE_LOCAL_INVOCATION_ID, c) << 10 * c;
   return packed;
}

/* Values that are no more than a system value, or the address of a table. */
static const struct {
   enum nc_amd_value value;
   gl_system_value system_value;
   enum nc_amd_table table;
} plain_values[] = {
   {NC_AMD_DESCRIPTOR_SET, .table = NC_AMD_TABLE_SET},
   {NC_AMD_DESCRIPTOR_SETS, .table = NC_AMD_TABLE_SETS},
   {NC_AMD_PUSH_CONSTANTS, .table = NC_AMD_TABLE_PUSH_CONSTANTS},
   {NC_AMD_DYNAMIC_DESCRIPTORS, .table = NC_AMD_TABLE_DYNAMIC},
   {NC_AMD_DYNAMIC_OFFSETS, .table = NC_AMD_TABLE_DYNAMIC_OFFSETS},
   {NC_AMD_VERTEX_BUFFERS, .table = NC_AMD_TABLE_VERTEX_BUFFERS},
   {NC_AMD_RING_OFFSETS, .table = NC_AMD_TABLE_RINGS},
   {NC_AMD_GRID_SIZE, .table = NC_AMD_TABLE_GRID_SIZE},
   {NC_AMD_STREAMOUT_BUFFERS, .table = NC_AMD_TABLE_STREAMOUT_BUFFERS},
   {NC_AMD_WORKGROUP_INDEX, .system_value = SYSTEM_VALUE_WORKGROUP_INDEX},
   {NC_AMD_NUM_WORKGROUPS, .system_value = SYSTEM_VALUE_NUM_WORKGROUPS},
   {NC_AMD_WORKGROUP_ID, .system_value = SYSTEM_VALUE_WORKGROUP_ID},
   {NC_AMD_LOCAL_ID, .system_value = SYSTEM_VALUE_LOCAL_INVOCATION_ID},
   {NC_AMD_WAVE_ID, .system_value = SYSTEM_VALUE_SUBGROUP_ID},
   {NC_AMD_BASE_VERTEX, .system_value = SYSTEM_VALUE_FIRST_VERTEX},
   {NC_AMD_START_INSTANCE, .system_value = SYSTEM_VALUE_BASE_INSTANCE},
   {NC_AMD_DRAW_ID, .system_value = SYSTEM_VALUE_DRAW_ID},
   {NC_AMD_VIEW_INDEX, .system_value = SYSTEM_VALUE_VIEW_INDEX},
   {NC_AMD_VERTEX_ID, .system_value = SYSTEM_VALUE_VERTEX_ID_ZERO_BASE},
   {NC_AMD_INSTANCE_ID, .system_value = SYSTEM_VALUE_INSTANCE_ID},
   {NC_AMD_PRIMITIVE_ID, .system_value = SYSTEM_VALUE_PRIMITIVE_ID},
   {NC_AMD_TESS_COORD, .system_value = SYSTEM_VALUE_TESS_COORD},
   {NC_AMD_FRAG_POS, .system_value = SYSTEM_VALUE_FRAG_COORD},
   {NC_AMD_FRONT_FACE, .system_value = SYSTEM_VALUE_FRONT_FACE_FSIGN},
   {NC_AMD_FULLY_COVERED, .system_value = SYSTEM_VALUE_FULLY_COVERED},
   {NC_AMD_PULL_MODEL, .system_value = SYSTEM_VALUE_BARYCENTRIC_PULL_MODEL},
};

static struct nc_value
give_up(struct nc_invocation *inv)
{
   nc_abandon_run(inv, "a shader argument that the executor does not know");
   return nc_defined(0);
}

struct nc_value
nc_amd_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index, unsigned component)
{
   const mesa_shader_stage stage = nc_amd_stage(inv);
   for (unsigned i = 0; i < ARRAY_SIZE(plain_values); i++) {
      if (plain_values[i].value != value)
         continue;
      if (!plain_values[i].table)
         return nc_defined(
            (uint32_t)nc_system_value(inv, plain_values[i].system_value, (index + component) % 4));
      return nc_defined(component ? nc_amd_get(inv, NC_AMD_ADDRESS32_HI)
                                  : (plain_values[i].table + index) << NC_AMD_TABLE_SHIFT);
   }

   switch (value) {
   case NC_AMD_NUMBER:
      return nc_defined(index);
   case NC_AMD_INLINE_PUSH_CONSTANT:
      return nc_load_scalar(
         inv, (struct nc_address){NC_SPACE_INPUT, .offset = 4ull * (index + component)}, 32);
   case NC_AMD_REL_PATCH_ID:
      return nc_defined(nc_amd_rel_patch_id(inv));
   case NC_AMD_RING_START:
      return nc_defined(nc_amd_ring_start(inv, index));
   case NC_AMD_GS_INVOCATION_ID:
      /* From GFX10 on, the flags of three edges follow. */
      return nc_defined(system_value(inv, SYSTEM_VALUE_INVOCATION_ID) |
                        (nc_amd_get(inv, NC_AMD_GFX_LEVEL) >= 100 ? 0x700 : 0));
   case NC_AMD_LOCAL_INDEX:
      return nc_defined(inv->index);
   case NC_AMD_LOCAL_IDS_PACKED:
      return nc_defined(pack_local_ids(inv));
   case NC_AMD_TG_SIZE:
      /* The wave's number is there twice: as the ordered ID, and from GFX10.3 on as itself. */
      return nc_defined(system_value(inv, SYSTEM_VALUE_NUM_SUBGROUPS) |
                        system_value(inv, SYSTEM_VALUE_SUBGROUP_ID) *
                           (1u << 6 | (nc_amd_get(inv, NC_AMD_GFX_LEVEL) >= 103) << 20));
   case NC_AMD_VS_INPUT:
      if (stage != MESA_SHADER_VERTEX)
         return give_up(inv);
      return nc_load_input(
         inv, (struct nc_io){{VERT_ATTRIB_GENERIC0 + index % 32, 4 * component}, .bit_size = 32});
   case NC_AMD_MESH_WORKGROUP_ID:
      return nc_defined((index ? nc_amd_get(inv, NC_AMD_ATTRIBUTE_START) >> 9
                               : system_value(inv, SYSTEM_VALUE_WORKGROUP_ID)) |
                        (uint32_t)nc_system_value(inv, SYSTEM_VALUE_WORKGROUP_ID, index ? 2 : 1)
                           << 16);
   case NC_AMD_TASK_RING_ENTRY:
      return inv->machine->graphics ? nc_defined(nc_amd_task_ring_entry(inv)) : give_up(inv);
   case NC_AMD_STREAMOUT_CONFIG:
   case NC_AMD_STREAMOUT_WRITE_INDEX:
   case NC_AMD_STREAMOUT_OFFSET:
   case NC_AMD_MERGED_WAVE_INFO:
   case NC_AMD_GS_TG_INFO:
   case NC_AMD_GS_VTX_OFFSET:
   case NC_AMD_TCS_REL_IDS:
   case NC_AMD_TCS_OFFCHIP_LAYOUT:
      return stage <= MESA_SHADER_GEOMETRY || stage == MESA_SHADER_MESH
                ? nc_defined(geometry_engine_value(inv, value, index))
                : give_up(inv);
   default:
      return stage == MESA_SHADER_FRAGMENT ? nc_amd_fragment_value(inv, value, index, component)
                                           : give_up(inv);
   }
}

void
nc_amd_give_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index)
{
   const uint32_t limit = nc_amd_get(inv, NC_AMD_MAX_INVOCATIONS);
   if (limit && inv->machine->group_size > limit)
      nc_abandon_run(inv, "the draw does not fit in one of the hardware's workgroups");
   const uint32_t patch_size = nc_amd_get(inv, NC_AMD_PATCH_VERTICES);
   if (patch_size && nc_amd_stage(inv) == MESA_SHADER_TESS_CTRL &&
       patch_size != patch_vertices(inv))
      nc_abandon_run(inv, "the pipeline is compiled for patches of another size");
   const uint32_t *groups = inv->machine->compute.num_groups;
   if (nc_amd_stage(inv) == MESA_SHADER_MESH && (groups[0] | groups[1] | groups[2]) >> 16)
      nc_abandon_run(inv, "the draw is too large to run");

   for (unsigned c = 0; c < inv->current->components; c++) {
      nc_dest(inv)[c] = nc_amd_value(inv, value, index, c);
      nc_dest(inv)[c].bits &= nc_mask(inv->current->bit_size);
   }
}

void
nc_amd_load_arg(struct nc_invocation *inv)
{
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_ARG) {
      if (row->arg.base == (uint32_t)inv->current->base) {
         nc_amd_give_value(inv, row->arg.holds, row->arg.index);
         return;
      }
   }
   give_up(inv);
}

/* On GFX12. A load that states a bound is of a shader that has not asked for the third ID. */
void
nc_amd_load_ttmp(struct nc_invocation *inv)
{
   const bool has_z = !nir_intrinsic_arg_upper_bound_u32_amd(inv->current->intr);
   if (inv->current->base == 9) {
      nc_amd_give_value(inv, NC_AMD_WORKGROUP_ID, 0);
   } else if (inv->current->base == 8) {
      nc_give(inv, 0, system_value(inv, SYSTEM_VALUE_SUBGROUP_ID) << 25);
   } else if (inv->current->base == 7) {
      nc_give(inv, 0,
              nc_system_value(inv, SYSTEM_VALUE_WORKGROUP_ID, 1) |
                 (has_z ? nc_system_value(inv, SYSTEM_VALUE_WORKGROUP_ID, 2) << 16 : 0));
   } else {
      give_up(inv);
   }
}
