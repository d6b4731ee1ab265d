/* SPDX-License-Identifier: MIT */

/* Mesa's report of a failed validation, as someone pasted it from a terminal or a bug report. */
#pragma once

#include "ir/compat/compat.h"

struct nc_failure_log {
   const char *pass;      /* without any C++ namespace; NULL if the log names none */
   const char *when;      /* "after PASS in FILE:LINE", or whatever else Mesa said; or "" */
   const char *condition; /* the first thing that nir_validate asked for; NULL if it is cut off */
   const char *source;    /* "nir_validate.c:123", or NULL */
   const char
      *subject;   /* the instruction or variable that the error is about, on one line; or NULL */
   unsigned line; /* of that in the text, else of the heading */
   unsigned num_errors; /* that the log announces; 0 if it is cut off */
   const char *shader;  /* without the notes, and on the same lines as in the text; or NULL */
};

/* NULL if `text` is no such report. */
struct nc_failure_log *nc_failure_log_parse(void *mem_ctx, const char *text);

/* NULL if `text` is no such report. Otherwise "LINE:COLUMN: ...", as for an error of nc_nir_read():
 * what the log says, and how to get the input that reducing needs.
 */
char *nc_failure_log_explain(void *mem_ctx, const char *text);
