/* SPDX-License-Identifier: MIT */

/* This NIR_PASS says nothing after a pass without progress. So its step begins with the test of
 * NIR_SKIP, and lasts until it is validated or the next one begins.
 */

#include "hooks/stack.h"

bool
nc_pass_announced(const char *name)
{
   nc_steps_end();
   /* Where its end cannot be seen, a step inside another would be blamed for the rest of that. */
   if (nc_current_step() || nc_is_linking_pass(name))
      return false;
   if (!nc_name_step(name, NULL))
      return true;
   nc_begin_open_step();
   return false;
}
