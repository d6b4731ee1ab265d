/* SPDX-License-Identifier: MIT */

/* Small edits to the C of passes/table/adapters/, which rely on how clang-format lays that out. */
#pragma once

/* The next use of a variable or a function, which a member of the same name is not; or NULL. */
const char *nc_find_use(const char *text, const char *name);

char *nc_replace_uses(void *mem_ctx, const char *text, const char *name, const char *value);

/* The text without the first `part`, if it has one. */
char *nc_without(void *mem_ctx, const char *text, const char *part);

/* A function's body, in which constants stand for the parameters, without the statements that they
 * make pointless. An early `return false` goes too, as the pass is known to have run.
 */
char *nc_simplify_body(void *mem_ctx, const char *body);

/* Those of the functions and structs that `code` needs. */
char *nc_needed_definitions(void *mem_ctx, const char *definitions, const char *code);
