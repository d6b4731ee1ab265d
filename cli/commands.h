/* SPDX-License-Identifier: MIT */

/* The commands, one file each. */
#pragma once

#include "cli/options.h"

extern const struct nc_command nc_command_run, nc_command_reduce, nc_command_replay, nc_command_opt,
   nc_command_compare, nc_command_exec, nc_command_bisect, nc_command_fuzz, nc_command_prove,
   nc_command_merge, nc_command_baseline, nc_command_list;

/* The words after the command's name, up to a NULL. */
extern char *const *nc_command_arguments;
