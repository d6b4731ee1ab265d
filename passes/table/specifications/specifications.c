/* SPDX-License-Identifier: MIT */

#include "passes/table/specifications/specifications.h"

#include "ir/shortcuts.h"
#include "passes/chain/items.h"

bool
nc_specify_step(void *mem_ctx, const struct nc_step *step, bool applies_state, nir_shader *sides[2])
{
   const struct nc_pass *pass = step->chain ? nc_pass_find(step->id.pass) : NULL;
   if (!pass || !pass->specify || pass->specifies_state != applies_state)
      return false;

   const struct nc_chain *chain = nc_chain_parse_known(mem_ctx, step->chain);
   const uint32_t *args = util_dynarray_top_ptr(&chain->items, struct nc_item)->call.args;
   sides[0] = nc_shader_clone(mem_ctx, sides[0]);
   if (pass->specify(sides[0], args) != NC_SPECIFIED_REWRITTEN)
      return false;

   if (pass->observe) {
      sides[1] = nc_shader_clone(mem_ctx, sides[1]);
      pass->observe(sides[1]);
   }
   return true;
}
