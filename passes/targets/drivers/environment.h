/* SPDX-License-Identifier: MIT */

/* What a whole driver finds around it. Any drirc option can be set by a variable of its name, so no
 * list of variables to clear would be complete: the driver sees none of the user's.
 */
#pragma once

/* Until the call below, the environment holds only `settings`: "NAME=VALUE", ended by NULL. The
 * first call says on standard error which of Mesa's variables the user has set in vain.
 */
void nc_enter_driver_environment(const char *const *settings);

/* Gives up if the driver has started a thread: the hooks would not see its steps, and it would not
 * survive a fork.
 */
void nc_leave_driver_environment(void);
