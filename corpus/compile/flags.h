/* SPDX-License-Identifier: MIT */

/* Compiler flags, from the command line, a manifest or a header. */
#pragma once

#include "ir/compat/compat.h"

/* Appends the words of `text` to an array of const char *. Quotes keep spaces in a word. */
void nc_split_flags(void *mem_ctx, const char *text, struct util_dynarray *words);

/* Appends `words` to `flags`, with -D, -U, -I and -include joined to their values. Returns NULL, or
 * what is wrong.
 *
 * `folder` is NULL for the user's own flags. Otherwise they come from a file there: their paths
 * are relative to it, and they may not make the compiler load or write anything.
 */
char *nc_add_flags(void *mem_ctx, const struct util_dynarray *words, const char *folder,
                   struct util_dynarray *flags);

/* Whether this is an option of clBuildProgram() that names no macro and no file, or like one. */
bool nc_flag_is_harmless(const char *flag);

/* `text` as one word of a shell command. */
char *nc_shell_word(void *mem_ctx, const char *text);
