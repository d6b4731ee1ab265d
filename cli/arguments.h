/* SPDX-License-Identifier: MIT */

/* Reading a command line by a table of options. */
#pragma once

#include "cli/options.h"

/* Stores each option's value, and the operands in options->paths and options->program. Calls
 * seen(options, row, value) for each option. Exits for --help and for wrong usage.
 */
void nc_read_arguments(const struct nc_command *command, const struct util_dynarray *rows, int argc,
                       char **argv, struct nc_options *options,
                       void (*seen)(struct nc_options *, const struct nc_option *, const char *));

/* Prints "nircheck: ..." and exits with NC_EXIT_ERROR. */
#define nc_usage_error(...) exit(nc_error(__VA_ARGS__))
