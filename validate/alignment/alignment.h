/* SPDX-License-Identifier: MIT */

/* `alignment` by analysis. The check itself is nc_check_alignment() in check.h. */
#pragma once

#include "validate/check.h"

/* How many of the shader's alignment claims are malformed or provably false. */
unsigned nc_count_false_claims(struct nc_snapshot *snapshot);
