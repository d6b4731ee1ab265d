/* SPDX-License-Identifier: MIT */

#include "validate/inputs/launch_kinds.h"

static nc_launch_kind *const kinds[] = {
   NULL,
};

void
nc_add_launch_kinds(struct nc_launch_request *request)
{
   for (nc_launch_kind *const *kind = kinds; *kind; kind++)
      (*kind)(request);
}
