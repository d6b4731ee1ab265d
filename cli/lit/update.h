/* SPDX-License-Identifier: MIT */

/* Writing a test's CHECK lines from what FileCheck is given, as update_test_checks.py does. */
#pragma once

#include "support/macros.h"

/* One call of FileCheck on the test. */
struct nc_check_call {
   struct util_dynarray prefixes; /* const char * */
   const char *input;
};

/* `arguments` has `size` bytes: words, each ended by a zero. Returns false if the call takes its
 * CHECK lines from another file than `path`.
 */
bool nc_check_call_read(void *mem_ctx, const char *arguments, size_t size, const char *path,
                        struct nc_check_call *call);

/* The bytes of the test with new lines for the prefixes of all calls whose input is NIR. Its other
 * lines, its line ends and its byte-order mark stay. NULL, with `error` set, if there can be none.
 */
char *nc_update_checks(void *mem_ctx, const char *bytes, const struct util_dynarray *calls,
                       char **error);
