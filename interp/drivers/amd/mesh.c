/* SPDX-License-Identifier: MIT */

/* Task and mesh shaders: the two rings between them, and a mesh shader's primitives. */

#include "interp/drivers/amd/amd.h"

/* The draw starts just before the rings wrap around, for the second time. */
#define FIRST_ENTRY (2 * NC_AMD_TASK_ENTRIES - 1)
#define READY_OFFSET 12

uint32_t
nc_amd_task_ring_entry(const struct nc_invocation *inv)
{
   return FIRST_ENTRY +
          (nc_amd_stage(inv) == MESA_SHADER_MESH ? inv->machine->graphics->payload_row : 0);
}

static uint32_t
own_entry(const struct nc_invocation *inv)
{
   return FIRST_ENTRY + inv->machine->graphics->payload_row;
}

static struct nc_resolved_address
payload_at(struct nc_invocation *inv, struct nc_address addr)
{
   return nc_locate_payload(inv,
                            addr.offset - own_entry(inv) % NC_AMD_TASK_ENTRIES * NC_PAYLOAD_SIZE,
                            inv->machine->options.pick ? 0 : addr.provenance);
}

void
nc_amd_load_payload(struct nc_invocation *inv, struct nc_address addr)
{
   const struct nc_resolved_address resolved = payload_at(inv, addr);
   nc_read(inv, &resolved, inv->current->bit_size, inv->current->components,
           inv->current->bit_size / 8, nc_dest(inv));
}

void
nc_amd_store_payload(struct nc_invocation *inv, struct nc_address addr)
{
   const nir_def *data = nc_src_def(inv, 0);
   const struct nc_resolved_address resolved = payload_at(inv, addr);
   nc_write(inv, &resolved, data->bit_size,
            inv->current->write_mask & BITFIELD_MASK(data->num_components), data->bit_size / 8,
            nc_src(inv, 0));
}

/* An entry has the size of the grid, and then a bit that changes each time that the ring wraps. */
void
nc_amd_store_draw(struct nc_invocation *inv, struct nc_address addr)
{
   const nir_def *data = nc_src_def(inv, 0);
   const uint32_t start = own_entry(inv) % NC_AMD_TASK_ENTRIES * NC_AMD_DRAW_ENTRY_SIZE;
   u_foreach_bit(c, inv->current->write_mask & BITFIELD_MASK(data->num_components)) {
      const uint32_t byte = addr.offset - start + c * data->bit_size / 8;
      const struct nc_value value = nc_src(inv, 0)[c];
      if (byte < READY_OFFSET && byte % 4 == 0 && data->bit_size == 32) {
         nc_store_count(
            inv, nc_row_offset(inv->machine->graphics->first_row, NC_SLOT_COUNTS, byte / 4), value);
      } else if (byte != READY_OFFSET) {
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
                  "a store is not to the workgroup's entry of the draw ring");
      } else if (value.bits != own_entry(inv) / NC_AMD_TASK_ENTRIES % 2) {
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
                  "the workgroup's entry of the draw ring is not marked as ready");
      }
   }
}

void
nc_amd_export_mesh_primitive(struct nc_invocation *inv, uint32_t row, struct nc_value packed)
{
   const shader_info *info = &inv->machine->program->shader->info;
   struct nc_io io = {{VARYING_SLOT_PRIMITIVE_INDICES, 0},
                      .bit_size = 32,
                      .type = nir_type_uint,
                      .has_vertex = true,
                      .vertex = row,
                      .per_primitive = true,
                      .no_varying = true};
   uint32_t indices[3], undefined[3];
   nc_amd_unpack_primitive(inv, packed.bits, indices);
   nc_amd_unpack_primitive(inv, packed.undefined, undefined);
   for (unsigned i = 0; i < mesa_vertices_per_prim(info->mesh.primitive_type); i++) {
      io.place.byte = 4 * i;
      nc_store_output(inv, io,
                      (struct nc_value){indices[i], undefined[i],
                                        undefined[i] ? packed.provenance : 0, packed.event});
   }

   struct nc_value is_culled = nc_defined(packed.bits >> 31 ? UINT32_MAX : 0);
   if (packed.undefined >> 31)
      nc_taint(&is_culled, 32, &packed);
   io.place = (struct nc_io_place){VARYING_SLOT_CULL_PRIMITIVE, 0};
   if (info->outputs_written & BITFIELD64_BIT(VARYING_SLOT_CULL_PRIMITIVE))
      nc_store_output(inv, io, is_culled);
   else if (is_culled.bits)
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0, "a primitive is exported as null");
}

void
nc_amd_allocate_mesh(struct nc_invocation *inv, struct nc_value message)
{
   for (unsigned i = 0; i < 2; i++) {
      struct nc_value count = nc_defined(message.bits >> 12 * i & 0xfff);
      nc_taint(&count, 32, &message);
      nc_store_count(inv, nc_row_offset(inv->machine->graphics->first_row, NC_SLOT_COUNTS, i),
                     count);
   }
}
