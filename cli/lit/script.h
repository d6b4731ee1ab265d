/* SPDX-License-Identifier: MIT */

/* The directives in a test's comments, as lit reads them: RUN, XFAIL, REQUIRES, UNSUPPORTED, END.
 */
#pragma once

#include "support/macros.h"

struct nc_run_line {
   unsigned line;
   const char *command; /* with its continuation lines */
};

struct nc_script {
   const char *error;       /* "LINE: cause", or NULL */
   const char *unsupported; /* the directive that rules this build out, or NULL */
   bool expects_failure;
   struct util_dynarray runs; /* struct nc_run_line */
};

struct nc_script nc_script_read(void *mem_ctx, const char *text);

/* What follows the keyword, if the line is a comment that begins with it; or NULL. */
const char *nc_directive(const char *line, const char *keyword);

/* What "%NAME" stands for in a RUN line. A list of these ends at a NULL name. */
struct nc_substitution {
   const char *name;
   const char *variable; /* of the environment, which must hold `value` when the line is run */
   const char *value;
};

/* The command to run. It has only the variables' names, so no shell ever parses a path. */
char *nc_command_to_run(void *mem_ctx, const char *command, const struct nc_substitution *list);

/* The same for a person to read and copy, with the values. */
char *nc_command_to_show(void *mem_ctx, const char *command, const struct nc_substitution *list);
