/* SPDX-License-Identifier: MIT */

/* The arg_in and arg_out lines of a header. */
#pragma once

#include "ir/interface/launch.h"
#include "support/scanner.h"

/* Reads what follows the key into one of launch->inputs. `total` counts the bytes that the file
 * has asked for.
 */
void nc_header_read_arg(struct nc_scanner *s, struct nc_launch *launch, bool is_output,
                        uint64_t *total);
