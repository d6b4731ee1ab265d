/* SPDX-License-Identifier: MIT */

/* Exports and messages, which each stage has its own use for. */

#include "interp/drivers/amd/amd.h"

#include "ir/compat/amd.h"

#define EXPORT_COMPRESSED 1u
#define MESSAGE_HS_TESSFACTOR 2
#define MESSAGE_GS 2
#define MESSAGE_GS_DONE 3
#define MESSAGE_GS_ALLOC_REQ 9

/* The components of NC_SLOT_EMITTED that hold what only the hardware reads. */
#define EXPORTED_PRIMITIVE 2
#define SENT_MESSAGE 3

static uint32_t
record_offset(const struct nc_invocation *inv, uint32_t row, unsigned component)
{
   return nc_row_offset(inv->machine->graphics->first_row + row, NC_SLOT_EMITTED, component);
}

/* GFX12 has a flag for an edge after each index of 8 bits, and earlier chips after one of 9. */
static unsigned
index_bits(const struct nc_invocation *inv)
{
   return nc_amd_get(inv, NC_AMD_GFX_LEVEL) >= 120 ? 8 : 9;
}

void
nc_amd_unpack_primitive(const struct nc_invocation *inv, uint32_t packed, uint32_t indices[3])
{
   for (unsigned i = 0; i < 3; i++)
      indices[i] = packed >> i * (index_bits(inv) + 1) & BITFIELD_MASK(index_bits(inv));
}

uint32_t
nc_amd_own_primitive(const struct nc_invocation *inv)
{
   uint32_t packed = 0;
   for (unsigned i = 0; i < 3; i++)
      packed |= nc_amd_vertex_of_primitive(inv, i) << i * (index_bits(inv) + 1);
   return packed;
}

void
nc_amd_record_primitive(const struct nc_invocation *inv, uint32_t packed)
{
   nc_set_count(inv->machine->graphics->outputs->region,
                record_offset(inv, inv->index, EXPORTED_PRIMITIVE), packed, false);
}

/* What NGG's lowering will have to export, so that it is compared at that step too. */
static void
record_exports(struct nc_invocation *inv)
{
   struct nc_region *region = inv->machine->graphics->outputs->region;
   const uint32_t primitives = nc_amd_count_primitives(inv);
   if (inv->index < primitives)
      nc_amd_record_primitive(inv, nc_amd_own_primitive(inv));
   if (inv->index == 0 && !nc_amd_get(inv, NC_AMD_NGG_PASSTHROUGH))
      nc_set_count(region, record_offset(inv, 0, SENT_MESSAGE),
                   inv->machine->group_size | primitives << 12, false);
}

bool
nc_amd_finish_vertex(struct nc_invocation *inv)
{
   if (nc_amd_get(inv, NC_AMD_EXPORTS))
      return false;
   if (!nc_amd_get(inv, NC_AMD_NGG))
      return true;

   if (!nc_amd_culls(inv))
      record_exports(inv);
   return nc_amd_is_in_primitive(inv);
}

static bool
may_export(struct nc_invocation *inv)
{
   if (!inv->machine->graphics || !nc_is_amd(inv->machine->interface) ||
       (inv->current->num_srcs && nc_src_def(inv, 0)->bit_size != 32))
      nc_abandon_run(inv, "an export or a message that the executor does not know");
   return !nc_stopped(inv->machine);
}

static void
export_source(struct nc_invocation *inv, unsigned src, unsigned target, unsigned channels,
              uint32_t row)
{
   u_foreach_bit(c, channels & BITFIELD_MASK(MIN2(nc_src_def(inv, src)->num_components, 4)))
      nc_amd_store_io(inv, NC_AMD_EXPORT, target * NC_SLOT_SIZE + 4 * c, row, nc_src(inv, src)[c]);
}

static void
export_primitive(struct nc_invocation *inv, uint32_t row, unsigned channels)
{
   const struct nc_value *packed = nc_src(inv, 0);
   if (nc_amd_stage(inv) == MESA_SHADER_GEOMETRY) {
      nc_amd_keep_export(inv, NC_AMD_EXPORT_PRIMITIVE, (struct nc_io){0}, *packed);
   } else if (nc_amd_stage(inv) != MESA_SHADER_MESH) {
      nc_store_count(inv, record_offset(inv, row, EXPORTED_PRIMITIVE), *packed);
   } else {
      nc_amd_export_mesh_primitive(inv, row, *packed);
      /* The layer, the viewport and the shading rate. */
      if ((channels & 2) && row < inv->machine->graphics->outputs->group_rows)
         nc_store_count(inv, record_offset(inv, row, EXPORTED_PRIMITIVE), packed[1]);
   }
}

/* A mesh shader may name a row, which has a vertex or a primitive for each lane of a wave. */
void
nc_amd_export(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   unsigned channels = nc_export_channels(intr);
   if (!may_export(inv))
      return;

   const uint32_t row = inv->current->num_srcs > 1
                           ? nc_src(inv, 1)->bits * nc_subgroup_size(inv) + nc_own_lane(inv)
                           : inv->index;
   /* Before GFX11, such a mask has a bit for each half. */
   if (nir_intrinsic_flags(intr) & EXPORT_COMPRESSED)
      channels = (channels & 0x3 ? 0x1 : 0) | (channels & 0xc ? 0x2 : 0);
   if (nc_export_target(intr) == NC_AMD_EXP_PRIM)
      export_primitive(inv, row, channels);
   else
      export_source(inv, 0, nc_export_target(intr), channels, row);
}

void
nc_amd_export_dual_source(struct nc_invocation *inv)
{
   for (unsigned src = 0; src < 2 && may_export(inv); src++)
      export_source(inv, src, src, nc_export_channels(inv->current->intr), inv->index);
}

/* A message is the wave's, and only the first wave may ask for room. */
static void
allocate(struct nc_invocation *inv)
{
   const struct nc_value message = *nc_src(inv, 0);
   if (inv->index >= nc_subgroup_size(inv))
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0, "a second wave allocates exports");
   else if (inv->index)
      return;
   else if (nc_amd_stage(inv) == MESA_SHADER_GEOMETRY)
      nc_amd_keep_export(inv, NC_AMD_EXPORT_ALLOCATION, (struct nc_io){0}, message);
   else if (nc_amd_stage(inv) == MESA_SHADER_MESH)
      nc_amd_allocate_mesh(inv, message);
   else
      nc_store_count(inv, record_offset(inv, 0, SENT_MESSAGE), message);
}

void
nc_amd_send_message(struct nc_invocation *inv)
{
   const mesa_shader_stage stage = nc_amd_stage(inv);
   const unsigned message = inv->current->base & 0xf;
   if (!may_export(inv))
      return;

   if (stage == MESA_SHADER_TESS_CTRL && message == MESSAGE_HS_TESSFACTOR)
      nc_amd_levels_message(inv);
   else if (stage == MESA_SHADER_GEOMETRY && !nc_amd_get(inv, NC_AMD_NGG) &&
            (message == MESSAGE_GS || message == MESSAGE_GS_DONE))
      nc_amd_geometry_message(inv, message == MESSAGE_GS_DONE);
   else if (message == MESSAGE_GS_ALLOC_REQ)
      allocate(inv);
   else
      nc_abandon_run(inv, "an export or a message that the executor does not know");
}
