/* SPDX-License-Identifier: MIT */

/* Making a listing whole again after a delta. */
#pragma once

#include "reducer/spirv/listing.h"

/* Removes blocks that nothing reaches and annotations of what is gone, and fits phis to their
 * blocks' predecessors. With `sweep`, what the delta left without a use goes too.
 */
void nc_listing_repair(struct nc_listing *listing, bool sweep);
