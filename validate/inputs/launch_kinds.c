/* SPDX-License-Identifier: MIT */

#include "validate/inputs/launch_kinds.h"

#include "validate/inputs/memory_launches.h"

static nc_launch_kind *const kinds[] = {
   nc_add_overlapping_launches,
   nc_add_scheduled_launches,
};

void
nc_add_launch_kinds(struct nc_launch_request *request)
{
   for (unsigned i = 0; i < ARRAY_SIZE(kinds); i++)
      kinds[i](request);
}
