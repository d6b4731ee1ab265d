/* SPDX-License-Identifier: MIT */

/* The inputs and outputs of graphics stages: one place for each, however a shader packs them. */
#pragma once

#include "ir/interface/interface.h"

/* A slot has four components of 32 bits. A 16-bit value takes one half of a component. */
#define NC_SLOT_SIZE 16
#define NC_NUM_IO_SLOTS NUM_TOTAL_VARYING_SLOTS

/* The gl_frag_result of the second source of blending. */
#define NC_RESULT_DUAL_SOURCE (FRAG_RESULT_DATA7 + 1)

/* nc_binding::offset in NC_LOCATION_ATTRIBUTE. The halves are those of a dvec3 or dvec4 that has
 * one location: see nc_quirks::dual_slot_attributes.
 */
enum nc_attribute_part {
   NC_WHOLE_SLOT,
   NC_HIGH_DVEC2,
   NC_LOW_DVEC2,
   NC_NUM_ATTRIBUTE_PARTS,
};

struct nc_io_place {
   uint32_t slot, byte;
};

/* How a shader numbers its inputs, or its outputs. */
struct nc_io_layout {
   mesa_shader_stage stage;
   bool is_output;
   bool dual_slots;    /* an attribute's slot has room for two */
   bool compact;       /* an indirect offset into distances or levels counts components */
   uint8_t first_cull; /* the element of CLIP_DIST0 that cull distances are packed from, or 8 */
};

struct nc_io_layout nc_io_layout(const nir_shader *shader, const struct nc_interface *interface,
                                 bool is_output);

/* nc_io_layout::first_cull of its inputs, after this producer, which may be NULL. */
unsigned nc_first_cull_input(const nir_shader *shader, const struct nc_interface *interface,
                             const nir_shader *producer);

static inline bool
nc_io_is_varying(const struct nc_io_layout *layout)
{
   return layout->stage != (layout->is_output ? MESA_SHADER_FRAGMENT : MESA_SHADER_VERTEX);
}

/* Carries bytes over into later slots, and unpacks cull distances. */
struct nc_io_place nc_canonical_place(const struct nc_io_layout *layout, struct nc_io_place place);

/* The slots that a variable's type takes. */
unsigned nc_io_slots(const struct nc_io_layout *layout, const glsl_type *type);

/* Where the first component of an IO intrinsic lies, with that `offset`. It is not canonical. */
struct nc_io_place nc_intrinsic_place(const struct nc_io_layout *layout,
                                      const nir_intrinsic_instr *intr, uint32_t offset);
/* The offsets that it may be given are below this, unless they are constant. */
uint32_t nc_intrinsic_extent(const struct nc_io_layout *layout, const nir_intrinsic_instr *intr);

/* Whether a fragment shader's input is a system value by another name. */
bool nc_is_rasterizer_input(gl_varying_slot slot);

/* "VAR0", "GENERIC2", "DATA1". NULL if Mesa has no name for it. */
const char *nc_slot_name(mesa_shader_stage stage, bool is_output, unsigned slot);

/* Sets nc_quirks::dual_slot_attributes if the shader shows that lowering has renumbered them. */
void nc_note_attribute_lowering(struct nc_interface *interface, const nir_shader *shader);

/* Adds an argument for each slot that the first stage of a pipeline reads, and that has none. */
void nc_bind_stage_inputs(struct nc_interface *interface, const nir_shader *shader);
