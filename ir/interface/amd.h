/* SPDX-License-Identifier: MIT */

/* What AMD's hardware and driver have agreed on for one shader: its arguments, the layout of its
 * descriptor sets, and where its inputs and outputs lie. The lowered shader does not say so itself.
 *
 * These are rows of nc_interface::amd. They hold only numbers, so a shader can be run without the
 * driver.
 */
#pragma once

#include "ir/interface/interface.h"
#include "support/scanner.h"

/* One that has no row is 0. */
enum nc_amd_setting {
   NC_AMD_GFX_LEVEL, /* times ten: 103 for GFX10.3 */
   NC_AMD_ADDRESS32_HI,
   NC_AMD_WAVE_SIZE,
   NC_AMD_LDS_SIZE,         /* where shader_info does not have it */
   NC_AMD_MAX_INVOCATIONS,  /* in a hardware workgroup of a graphics stage */
   NC_AMD_LOWERED_CUBES,    /* cube coordinates are a face and a place on it */
   NC_AMD_OUTPUTS_IN_RINGS, /* outputs are lowered in a way that is not followed */
   NC_AMD_CONVERTING_STEPS, /* the target's own: a bit for each step that applies state */
   NC_AMD_NGG_PASSTHROUGH,
   NC_AMD_PRIMITIVE_VERTICES,
   NC_AMD_PROVOKING_VERTEX,
   NC_AMD_SAMPLES,        /* 0 if they are dynamic state */
   NC_AMD_PATCH_VERTICES, /* likewise */
   /* What the intrinsics of these names give. */
   NC_AMD_TCS_NUM_PATCHES,
   NC_AMD_TCS_MEM_ATTRIB_STRIDE,
   NC_AMD_TCS_TESS_LEVELS_TO_TES,
   NC_AMD_TCS_PRIMITIVE_MODE,
   NC_AMD_HS_OUT_PATCH_DATA_OFFSET,
   NC_AMD_LSHS_VERTEX_STRIDE,
   NC_AMD_ESGS_VERTEX_STRIDE, /* in words */
   NC_AMD_NGG,                /* it is the last stage before the rasterizer, with NGG */
   NC_AMD_EXPORTS,            /* its outputs are lowered to exports */
   NC_AMD_GS_INVOCATIONS,     /* of a geometry shader, in one of NGG's workgroups */
   NC_AMD_GSVS_COMPONENTS,    /* without NGG: a byte for each stream */
   NC_AMD_COLOR_FORMATS,      /* SPI_SHADER_COL_FORMAT, but by attachment */
   NC_AMD_GROUP_PATCHES,      /* so many patches in a row are run as those of one workgroup */
   NC_AMD_RING_SPACING,       /* the workgroup's part of a ring starts at this times the ring */
   NC_AMD_ATTRIBUTE_START,    /* its part of the attribute ring, in bytes */
   NC_AMD_ATTRIBUTE_STRIDE,
   NC_AMD_ORDERED_ID,     /* of the workgroup; its low byte is a geometry shader's wave ID */
   NC_AMD_CORRECTS_DEPTH, /* a coarse pixel's depth is yet to be corrected by its slope */
   /* Only for the step that brings in NGG's culling: a byte each for the masks of the clip and of
    * the cull distances, and a 1 above those.
    */
   NC_AMD_CULLED_DISTANCES,
};

/* What a shader argument holds. Most have the name that they have in struct ac_shader_args. */
enum nc_amd_value {
   NC_AMD_NUMBER, /* its index */
   /* Addresses. */
   NC_AMD_DESCRIPTOR_SET, /* the index is the set */
   NC_AMD_DESCRIPTOR_SETS,
   NC_AMD_PUSH_CONSTANTS,
   NC_AMD_DYNAMIC_DESCRIPTORS,
   NC_AMD_DYNAMIC_OFFSETS,
   NC_AMD_VERTEX_BUFFERS,
   NC_AMD_RING_OFFSETS,
   NC_AMD_GRID_SIZE,
   NC_AMD_STREAMOUT_BUFFERS,
   /* Where a value has components, the index is its first. */
   NC_AMD_INLINE_PUSH_CONSTANT,
   NC_AMD_NUM_WORKGROUPS,
   NC_AMD_WORKGROUP_ID,
   NC_AMD_WORKGROUP_INDEX,
   NC_AMD_MESH_WORKGROUP_ID, /* x and y in halves; or with an index of 1, z in the high half */
   NC_AMD_TASK_RING_ENTRY,
   NC_AMD_LOCAL_ID,
   NC_AMD_LOCAL_IDS_PACKED,
   NC_AMD_LOCAL_INDEX,
   NC_AMD_TG_SIZE,
   NC_AMD_WAVE_ID,
   NC_AMD_BASE_VERTEX,
   NC_AMD_START_INSTANCE,
   NC_AMD_DRAW_ID,
   NC_AMD_VIEW_INDEX,
   NC_AMD_VERTEX_ID,
   NC_AMD_INSTANCE_ID,
   NC_AMD_PRIMITIVE_ID,
   NC_AMD_VS_INPUT, /* the index is the location */
   NC_AMD_MERGED_WAVE_INFO,
   NC_AMD_GS_TG_INFO,
   NC_AMD_GS_VTX_OFFSET,
   NC_AMD_GS_INVOCATION_ID,
   NC_AMD_STREAMOUT_CONFIG,
   NC_AMD_STREAMOUT_WRITE_INDEX,
   NC_AMD_STREAMOUT_OFFSET, /* the index is the buffer */
   NC_AMD_TCS_REL_IDS,
   NC_AMD_TCS_OFFCHIP_LAYOUT, /* the index has all but the size of a patch */
   NC_AMD_TESS_COORD,
   NC_AMD_FRAG_POS,
   NC_AMD_POS_FIXED_PT,
   NC_AMD_FRONT_FACE,
   NC_AMD_ANCILLARY,       /* the index is 1 if the layer is read */
   NC_AMD_SAMPLE_COVERAGE, /* the index is 1 if it has those of the other samples too */
   NC_AMD_FULLY_COVERED,
   NC_AMD_PS_STATE, /* the index has all but the samples */
   NC_AMD_PERSP,    /* the index is 0 for the centre, 1 for the centroid and 2 for the sample */
   NC_AMD_LINEAR,
   NC_AMD_PULL_MODEL,
   NC_AMD_REL_PATCH_ID,
   NC_AMD_RING_START, /* the index is an nc_amd_ring */
};

enum nc_amd_descriptor {
   NC_AMD_RESOURCE,     /* a buffer or an image, as its argument says */
   NC_AMD_INLINE_BLOCK, /* `count` bytes */
   NC_AMD_SAMPLER,
   NC_AMD_COMBINED,
};

/* In a layout with independent sets, the dynamic buffers of a set start at this times the set. */
#define NC_AMD_DYNAMIC_PER_SET 64

/* What inputs and outputs are passed through. */
enum nc_amd_space {
   NC_AMD_EXPORT, /* 16 bytes for each target */
   NC_AMD_LDS,
   NC_AMD_OFFCHIP_RING,
   NC_AMD_FACTOR_RING,
   NC_AMD_GSVS_RING, /* 4 bytes for each component, from NC_AMD_STREAM_SPACING times the stream */
   NC_AMD_CONSTANT,  /* an output that the copy shader knows: its `offset` is its value */
};

/* RING_* of radv_constants.h. The sample positions follow the last descriptor. */
enum nc_amd_ring {
   NC_AMD_RING_ES_OUTPUTS = 1,
   NC_AMD_RING_GS_INPUTS = 2,
   NC_AMD_RING_GSVS = 4,
   NC_AMD_RING_FACTORS = 5,
   NC_AMD_RING_OFFCHIP = 6,
   NC_AMD_RING_DRAWS = 7,
   NC_AMD_RING_PAYLOADS = 8,
   NC_AMD_RING_ATTRIBUTES = 10,
   NC_AMD_NUM_RINGS,
};

#define NC_AMD_STREAM_SPACING 1024
/* With NGG, LDS has a geometry shader's inputs below this, and its outputs from here on. */
#define NC_AMD_GS_OUT_BASE 8192

/* Export targets. */
#define NC_AMD_EXP_MRTZ 8
#define NC_AMD_EXP_POS 12
#define NC_AMD_EXP_PRIM 20
#define NC_AMD_EXP_PARAM 32

enum nc_amd_row_kind {
   NC_AMD_ROW_SETTING,
   NC_AMD_ROW_ARG,
   NC_AMD_ROW_BINDING,
   NC_AMD_ROW_ATTRIBUTE,
   NC_AMD_ROW_IO,
   NC_AMD_NUM_ROW_KINDS,
};

#define NC_AMD_MAX_FIELDS 10

struct nc_amd_row {
   enum nc_amd_row_kind kind;
   union {
      uint32_t fields[NC_AMD_MAX_FIELDS];
      struct {
         uint32_t name, value;
      } setting;
      struct nc_amd_arg {
         uint32_t base, holds, index;
      } arg;
      /* A dynamic buffer's offset is among the dynamic descriptors, and not in its set. */
      struct nc_amd_binding {
         uint32_t set, binding, type, is_dynamic, offset, stride, count, sampler_offset;
      } binding;
      /* A gl_vert_attrib in a vertex buffer. A packed format's channels have no size. A stride of 0
       * is dynamic state.
       */
      struct nc_amd_attribute {
         uint32_t slot, buffer, offset, stride, per_instance, divisor;
         uint32_t channels, channel_size, swaps_red_blue;
         uint32_t format; /* the pipe_format whose values alone it can have, or 0 */
      } attribute;
      /* `count` components of a slot. Each vertex has them `stride` bytes further on; without a
       * stride they are the invocation's own, or the patch's. `halves` are of 16 bits each.
       */
      struct nc_amd_io {
         uint32_t space, offset, stride, slot, component, count, is_float, halves;
         uint32_t stream, per_primitive;
      } io;
   };
};

#define nc_foreach_amd_row(row, interface, wanted)                                                 \
   util_dynarray_foreach(&(interface)->amd, struct nc_amd_row, row)                                \
      if ((row)->kind == (wanted))

static inline bool
nc_is_amd(const struct nc_interface *interface)
{
   return interface->amd.size;
}

uint32_t nc_amd_setting(const struct nc_interface *interface, enum nc_amd_setting name);
void nc_amd_set(struct nc_interface *interface, enum nc_amd_setting name, uint32_t value);
void nc_amd_add(struct nc_interface *interface, struct nc_amd_row row);

/* NULL if the layout has no such binding. */
const struct nc_amd_binding *nc_amd_find_binding(const struct nc_interface *interface, uint32_t set,
                                                 uint32_t binding);

/* For interface_text.c: appends a line for each row, and reads what follows the "amd" of one. */
void nc_amd_write(char **text, const struct nc_interface *interface);
void nc_amd_read(struct nc_scanner *s, struct nc_interface *interface);
