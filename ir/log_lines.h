/* SPDX-License-Identifier: MIT */

/* The lines of a log, as a terminal, a CI runner or a quoted mail leaves them. */
#pragma once

#include "support/macros.h"

struct nc_log_lines {
   char **text;
   unsigned count;
};

/* Each line loses its colours and its trailing white space. */
struct nc_log_lines nc_log_lines(void *mem_ctx, const char *text);

/* `line` without the prefix that another line has, whose digits may differ. */
const char *nc_skip_log_prefix(const char *line, const char *prefix, size_t length);
