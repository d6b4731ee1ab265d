/* SPDX-License-Identifier: MIT */

/* What GL's linker and state tracker do to graphics stages before a gallium driver gets them. */
#pragma once

#include "passes/target.h"

#define NC_VERTEX_AND_FRAGMENT                                                                     \
   (BITFIELD_BIT(MESA_SHADER_VERTEX) | BITFIELD_BIT(MESA_SHADER_FRAGMENT))
#define NC_VERTEX_TO_FRAGMENT BITFIELD_MASK(MESA_SHADER_FRAGMENT + 1)

/* Those of `stages` that this Mesa has the passes to prepare. */
uint32_t nc_state_tracker_stages(uint32_t stages);

/* A target's `on_variables`: makes varyings of what its screen has no system value for. */
void nc_state_tracker_on_variables(struct nc_pipeline *pipeline, struct nc_stage *stage);

/* nir_unlower_io_to_vars() has given each dvec4 attribute a second location, and moved the rest. */
void nc_follow_unlowered_attributes(struct nc_interface *interface, const nir_shader *shader);

/* Lowers and links the stages' IO, and gives each to the screen's finalize_nir, which may be NULL.
 * Then `create` is called for each, as the context's create_vs_state or its kin would be.
 */
void nc_state_tracker_compile(struct nc_pipeline *pipeline, nc_stage_func *finalize,
                              nc_stage_func *create);
