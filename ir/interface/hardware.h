/* SPDX-License-Identifier: MIT */

/* The part of an interface that a whole driver fills in, whichever driver that is. */
#pragma once

#include "ir/interface/interface.h"

/* If the driver has decided on the hardware's state for `from` and not yet for `to`, gives `to` the
 * same rows, without copying them, and returns true.
 */
bool nc_take_hardware_state(struct nc_interface *to, const struct nc_interface *from);
