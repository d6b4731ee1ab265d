/* SPDX-License-Identifier: MIT */

/* System values, as variables and as intrinsics. */

#include "interp/intrinsics/system_values.h"

#include "interp/intrinsics/intrinsics.h"
#include "interp/machine.h"

static uint64_t
local_id(const struct nc_invocation *inv, unsigned axis)
{
   const uint32_t *size = inv->machine->local_size;
   if (inv->index < size[0])
      return axis ? 0 : inv->index;
   return inv->index / (axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1]) % size[axis];
}

static uint64_t
global_id(const struct nc_invocation *inv, unsigned axis)
{
   const struct nc_machine *machine = inv->machine;
   return (uint64_t)machine->group_id[axis] * machine->local_size[axis] + local_id(inv, axis);
}

static uint64_t
global_size(const struct nc_machine *machine, unsigned axis)
{
   return (uint64_t)machine->num_groups[axis] * machine->local_size[axis];
}

static bool
is_in_mask(gl_system_value mask, unsigned lane, unsigned own_lane)
{
   switch (mask) {
   case SYSTEM_VALUE_SUBGROUP_EQ_MASK:
      return lane == own_lane;
   case SYSTEM_VALUE_SUBGROUP_GE_MASK:
      return lane >= own_lane;
   case SYSTEM_VALUE_SUBGROUP_GT_MASK:
      return lane > own_lane;
   case SYSTEM_VALUE_SUBGROUP_LE_MASK:
      return lane <= own_lane;
   default:
      return lane < own_lane;
   }
}

static uint64_t
mask_bits(const struct nc_invocation *inv, gl_system_value mask, unsigned first, unsigned count)
{
   const unsigned width = inv->machine->run->subgroup_size;
   uint64_t bits = 0;
   for (unsigned i = 0; i < count && first + i < width; i++)
      bits |= (uint64_t)is_in_mask(mask, first + i, inv->index % width) << i;
   return bits;
}

/* `component` has `bit_size` bits, which matters only to the masks of lanes. */
static uint64_t
value_of(struct nc_invocation *inv, gl_system_value value, unsigned component, unsigned bit_size)
{
   const struct nc_machine *machine = inv->machine;
   const unsigned axis = MIN2(component, 2), width = machine->run->subgroup_size;

   switch (value) {
   case SYSTEM_VALUE_LOCAL_INVOCATION_ID:
      return local_id(inv, axis);
   case SYSTEM_VALUE_LOCAL_INVOCATION_INDEX:
      return inv->index;
   case SYSTEM_VALUE_GLOBAL_INVOCATION_ID:
      return global_id(inv, axis);
   case SYSTEM_VALUE_GLOBAL_INVOCATION_INDEX:
      return global_id(inv, 0) +
             global_size(machine, 0) *
                (global_id(inv, 1) + global_size(machine, 1) * global_id(inv, 2));
   case SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID:
      return machine->launch->compute.global_offset[axis];
   case SYSTEM_VALUE_WORKGROUP_ID:
      return machine->group_id[axis];
   case SYSTEM_VALUE_WORKGROUP_INDEX:
      return machine->group_number;
   case SYSTEM_VALUE_BASE_WORKGROUP_ID:
      return 0;
   case SYSTEM_VALUE_NUM_WORKGROUPS:
      return machine->num_groups[axis];
   case SYSTEM_VALUE_WORKGROUP_SIZE:
      return machine->local_size[axis];
   case SYSTEM_VALUE_GLOBAL_GROUP_SIZE:
      return global_size(machine, axis);
   case SYSTEM_VALUE_WORK_DIM:
      return MAX2(machine->launch->compute.dimensions, 1);
   case SYSTEM_VALUE_DEVICE_INDEX:
      return 0;
   default:
      break;
   }

   machine->run->used_subgroups = true;
   switch (value) {
   case SYSTEM_VALUE_SUBGROUP_SIZE:
      return width;
   case SYSTEM_VALUE_SUBGROUP_INVOCATION:
      return inv->index % width;
   case SYSTEM_VALUE_SUBGROUP_ID:
      return inv->index / width;
   case SYSTEM_VALUE_NUM_SUBGROUPS:
      return DIV_ROUND_UP(machine->group_size, width);
   case SYSTEM_VALUE_SUBGROUP_EQ_MASK:
   case SYSTEM_VALUE_SUBGROUP_GE_MASK:
   case SYSTEM_VALUE_SUBGROUP_GT_MASK:
   case SYSTEM_VALUE_SUBGROUP_LE_MASK:
   case SYSTEM_VALUE_SUBGROUP_LT_MASK:
      return mask_bits(inv, value, component * bit_size, bit_size);
   default:
      nc_abandon_run(inv, "a system value that the executor does not know");
      return 0;
   }
}

uint64_t
nc_system_value(struct nc_invocation *inv, gl_system_value value, unsigned component)
{
   return value_of(inv, value, component, 32);
}

void
nc_load_system_variable(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
                        uint64_t address)
{
   const gl_system_value value = address / NC_SYSTEM_VALUE_SIZE;
   const unsigned first = address % NC_SYSTEM_VALUE_SIZE * 8 / decoded->bit_size;

   for (unsigned c = 0; c < decoded->components; c++) {
      uint64_t bits = value_of(inv, value, first + c, decoded->bit_size);
      /* The variable includes the global offset, which the intrinsic leaves out. */
      if (value == SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
         bits +=
            value_of(inv, SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID, first + c, decoded->bit_size);
      nc_give(inv, decoded, c, bits);
   }
}

static void
load_system_value(struct nc_invocation *inv, const struct nc_decoded_instr *decoded)
{
   const gl_system_value value = nir_system_value_from_intrinsic(decoded->intr->intrinsic);
   for (unsigned c = 0; c < decoded->components; c++)
      nc_give(inv, decoded, c, value_of(inv, value, c, decoded->bit_size));
}

#define ROW(name)                                                                                  \
   {                                                                                               \
      nir_intrinsic_load_##name, .run = load_system_value                                          \
   }

const struct nc_intrinsic nc_system_intrinsics[] = {
   ROW(local_invocation_id),
   ROW(local_invocation_index),
   ROW(global_invocation_id),
   ROW(global_invocation_index),
   ROW(base_global_invocation_id),
   ROW(workgroup_id),
   ROW(workgroup_index),
   ROW(base_workgroup_id),
   ROW(num_workgroups),
   ROW(workgroup_size),
   ROW(global_size),
   ROW(work_dim),
   ROW(subgroup_size),
   ROW(subgroup_invocation),
   ROW(subgroup_id),
   ROW(num_subgroups),
   ROW(subgroup_eq_mask),
   ROW(subgroup_ge_mask),
   ROW(subgroup_gt_mask),
   ROW(subgroup_le_mask),
   ROW(subgroup_lt_mask),
   {0},
};
