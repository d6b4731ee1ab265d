/* SPDX-License-Identifier: MIT */

/* Lines and words, for small text formats.
 *
 * The first error sticks: after it there are no more lines or words, and numbers read as zero. So
 * a parser checks for failure once, at its end.
 */
#pragma once

#include "support/enum_name.h"

struct nc_scanner {
   void *mem_ctx;
   char *error;   /* "LINE: cause" */
   unsigned line; /* where the current line starts */
   unsigned next_line;
   char *rest; /* of the current line */
   char *text; /* after the current line */
};

/* Works on a copy of `text`, which the words point into. */
struct nc_scanner nc_scanner(void *mem_ctx, const char *text, unsigned first_line);

void nc_scan_fail(struct nc_scanner *s, const char *format, ...) PRINTFLIKE(2, 3);

/* Moves to the next line that is not blank, having checked that this one is used up. "#" starts a
 * comment, and a backslash before the comment or the line's end joins the next line on.
 */
bool nc_scan_line(struct nc_scanner *s);

bool nc_scan_at_end(struct nc_scanner *s);

/* The next word, which ends at a space or at "=". If there is none, fails for want of `what` and
 * returns "".
 */
const char *nc_scan_word(struct nc_scanner *s, const char *what);

/* Takes the next word if it is this one. */
bool nc_scan_accept(struct nc_scanner *s, const char *word);

/* The rest of the line, without spaces around it. */
const char *nc_scan_rest(struct nc_scanner *s);

uint32_t nc_scan_number(struct nc_scanner *s, const char *what, uint32_t min, uint32_t max);

unsigned nc_scan_name(struct nc_scanner *s, const char *what, const struct nc_enum_name *names);
