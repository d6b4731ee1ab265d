/* SPDX-License-Identifier: MIT */

/* Tells the interpreter what RADV has decided for a shader. See ir/interface/amd.h. */
#pragma once

#include "hooks/steps.h"
#include "ir/interface/amd.h"

struct radv_device;
struct radv_graphics_state_key;
struct radv_shader_stage;

/* Replaces AMD's rows of the interface, as radv_postprocess_nir() begins. `state` is NULL for a
 * compute shader.
 */
void nc_radv_describe_abi(struct nc_interface *interface, const struct radv_device *device,
                          const struct radv_graphics_state_key *state,
                          const struct radv_shader_stage *stage);

/* Just before ac_nir_lower_ngg_nogs(). */
void nc_radv_describe_culling(struct nc_interface *interface,
                              const struct radv_shader_stage *stage);

/* After each step. */
void nc_radv_follow_abi(struct nc_stage *stage, const struct nc_step *step);

/* Steps that apply state for some shaders, so that their two sides cannot be compared. */
enum nc_radv_conversion {
   NC_RADV_FS_INTRINSICS,
   NC_RADV_VS_INPUTS,
   NC_RADV_EXPORTS,
   NC_RADV_ARGUMENTS,
   NC_RADV_NOT_FOLLOWED, /* the one that makes exports, and then no later step can be run */
};

static inline void
nc_radv_converts(struct nc_interface *interface, enum nc_radv_conversion step)
{
   nc_amd_set(interface, NC_AMD_CONVERTING_STEPS,
              nc_amd_setting(interface, NC_AMD_CONVERTING_STEPS) | BITFIELD_BIT(step));
}

/* abi_io.c: the rows of a graphics stage's inputs and outputs. */
void nc_radv_describe_io(struct nc_interface *interface, const struct radv_device *device,
                         const struct radv_graphics_state_key *state,
                         const struct radv_shader_stage *stage);

/* Adds those of a geometry shader's outputs without NGG, just before they are lowered. */
void nc_radv_describe_gsvs_ring(struct nc_interface *interface, const nir_shader *shader);
