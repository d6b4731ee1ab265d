/* SPDX-License-Identifier: MIT */

/* Turning a problem into a finding, whose signature is the same wherever that bug shows. */
#pragma once

#include "runner/journal.h"

struct nc_finding nc_finding_create(void *mem_ctx, const struct nc_blame *blame,
                                    const struct nc_problem *problem);
