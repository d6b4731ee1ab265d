/* SPDX-License-Identifier: MIT */

/* A file's name can hold any byte. JSON takes only UTF-8, XML not even all of that, and a terminal
 * obeys control characters. What a format cannot hold is spelled \xNN.
 */
#pragma once

enum nc_escape_level {
   NC_ESCAPE_INVALID,  /* only bytes that are not UTF-8 */
   NC_ESCAPE_CONTROLS, /* also control characters, but for tab and line feed */
   NC_ESCAPE_LINE,     /* those two as well */
};

char *nc_escape(void *mem_ctx, const char *text, enum nc_escape_level level);
