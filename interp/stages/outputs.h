/* SPDX-License-Identifier: MIT */

/* What a graphics run leaves in nc_run::buffers, after the buffers of its arguments.
 *
 * Each stage has a region with a row of slots for each vertex, primitive or fragment. It starts
 * undefined. When the run ends, all that nothing outside the pipeline can see is made undefined
 * again, and so two runs compare as they do for buffers.
 */
#pragma once

#include "interp/run.h"
#include "ir/interface/io.h"

/* A region's number among these is a mesa_shader_stage, or one of the following. */
enum {
   NC_XFB_REGION = MESA_SHADER_MESH + 1,
   NC_PAYLOAD_REGION,
   NC_NUM_GRAPHICS_REGIONS,
};

/* What a stage decides other than by storing outputs has slots too. */
enum {
   /* Of a geometry shader's vertex: its place in its strip, and that among all vertices. */
   NC_SLOT_EMITTED = NC_NUM_IO_SLOTS,
   /* Vertices, primitives and decomposed primitives; workgroups; or whether it is discarded. */
   NC_SLOT_COUNTS,
};

#define NC_ROW_SIZE 2048
static_assert(NC_SLOT_COUNTS * NC_SLOT_SIZE < NC_ROW_SIZE, "a row holds every slot");

/* A row of transform feedback has so many bytes for each buffer. The last four hold its stride. */
#define NC_XFB_STRIDE 1028
#define NC_XFB_ROW_SIZE (4 * NC_XFB_STRIDE)
#define NC_PAYLOAD_SIZE (32u << 10)

static inline unsigned
nc_xfb_place(unsigned buffer, unsigned offset)
{
   return buffer * NC_XFB_STRIDE + offset;
}

/* What the stores to one slot have said. Masks have a bit for each half of a component. */
struct nc_output_slot {
   uint8_t varying, sysval, per_primitive, mediump;
   nir_alu_type types[4];
   const struct nc_decoded_instr *stores[4];
   uint16_t xfb[8]; /* as in nc_io */
};

struct nc_outputs {
   unsigned number; /* of its region */
   struct nc_region *region;
   uint32_t num_rows;
   /* Rows come in groups: an instance's, a patch's, a stream's, a workgroup's or a primitive's. */
   uint32_t group_rows;
   struct nc_output_slot *slots[NC_NUM_IO_SLOTS]; /* NULL until it is stored to */
   struct util_dynarray primitives; /* struct nc_primitive, of a geometry or mesh shader */
   const struct nc_outputs *source; /* of transform feedback: the stage that it captures */
};

/* "output VAR0.y of vertex 2", for an offset in a region that has nc_region::outputs. */
char *nc_describe_output(void *mem_ctx, const struct nc_region *region, uint32_t offset);
/* The type that was stored there, or nir_type_invalid. */
nir_alu_type nc_output_type(const struct nc_region *region, uint32_t offset);
