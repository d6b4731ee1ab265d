/* SPDX-License-Identifier: MIT */

/* What abi_io.c and abi_attributes.c share. */
#pragma once

#include "ir/interface/io.h"
#include "passes/targets/radv/abi.h"

#include "radv_shader.h"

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

static inline bool
is_used(const struct usage *usage, unsigned slot)
{
   const struct component *components = usage->slots[slot];
   return components[0].bit_size | components[1].bit_size | components[2].bit_size |
          components[3].bit_size;
}

void nc_radv_describe_attributes(struct describer *d);
