/* SPDX-License-Identifier: MIT */

/* The lines of a launch's text that describe a draw. */
#pragma once

#include "ir/interface/launch.h"
#include "support/scanner.h"

void nc_write_draw(FILE *out, const struct nc_draw *draw);
/* Returns false, having read nothing, if the line is none of those. */
bool nc_scan_draw(struct nc_scanner *s, struct nc_draw *draw);
