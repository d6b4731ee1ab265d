/* SPDX-License-Identifier: MIT */

#include "interp/stages/hooks.h"

#include "interp/intrinsics/intrinsics.h"

const struct nc_stage_hooks *
nc_stage_hooks(const struct nc_machine *machine)
{
   static const struct nc_stage_hooks none;
   for (const struct nc_dialect *const *dialect = nc_dialects; *dialect; dialect++) {
      if ((*dialect)->stage_hooks && (*dialect)->stage_hooks->applies(machine->interface))
         return (*dialect)->stage_hooks;
   }
   return &none;
}
