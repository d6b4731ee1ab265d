/* SPDX-License-Identifier: MIT */

/* What Mesa prints under NIR_DEBUG=print: the name of each pass and, if it made progress, the
 * shader. Whatever the application prints may stand between them.
 */
#pragma once

#include "support/macros.h"

struct nc_printed_shader {
   const char *text;
   unsigned line;    /* of the log, counted from 1, on which it begins */
   const char *pass; /* that left it, or NULL if the log does not say */
};

/* Each struct nc_printed_shader that nir_print_shader() wrote in `text`, up to the report of a
 * failed validation. Empty for any other NIR text.
 */
struct util_dynarray nc_print_log_split(void *mem_ctx, const char *text);
