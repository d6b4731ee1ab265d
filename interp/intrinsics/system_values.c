/* SPDX-License-Identifier: MIT */

/* Loads of system values, as variables and as intrinsics, and those that every stage has. */

#include "interp/stages/io.h"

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

uint64_t
nc_common_system_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
                       unsigned bit_size)
{
   const struct nc_machine *machine = inv->machine;
   const unsigned width = machine->run->subgroup_size;
   if (value == SYSTEM_VALUE_DEVICE_INDEX)
      return 0;

   machine->run->used_subgroups = true;
   switch (value) {
   case SYSTEM_VALUE_SUBGROUP_SIZE:
      /* A driver may run narrower subgroups than the API has promised, as if lanes were inactive.
       */
      return NC_IF_MESA_HAS(min_subgroup_size,
                            MAX2(width, machine->program->shader->info.api_subgroup_size), width);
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

void
nc_load_system_variable(struct nc_invocation *inv, uint64_t address)
{
   const gl_system_value value = address / NC_SYSTEM_VALUE_SIZE;
   const unsigned first = address % NC_SYSTEM_VALUE_SIZE * 8 / inv->current->bit_size;
   if (inv->machine->graphics && nc_load_graphics_variable(inv, value, first))
      return;

   for (unsigned c = 0; c < inv->current->components; c++) {
      uint64_t bits =
         inv->machine->stage->system_value(inv, value, first + c, inv->current->bit_size);
      /* The variable includes the global offset, which the intrinsic leaves out. */
      if (value == SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
         bits += nc_system_value(inv, SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID, first + c);
      nc_give(inv, c, bits);
   }
}

static void
load_system_value(struct nc_invocation *inv)
{
   const gl_system_value value = nir_system_value_from_intrinsic(inv->current->intr->intrinsic);
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, inv->machine->stage->system_value(inv, value, c, inv->current->bit_size));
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
