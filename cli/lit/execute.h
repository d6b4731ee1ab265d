/* SPDX-License-Identifier: MIT */

/* Running one test's RUN lines. */
#pragma once

#include "support/macros.h"

/* Set while a RUN line runs. `opt` then has every check on, and appends to this file a line for
 * each reason why steps were not compared.
 */
#define NC_TEST_NOTES "NIRCHECK_TEST_NOTES"

enum nc_test_status {
   NC_TEST_PASS,
   NC_TEST_XFAIL,
   NC_TEST_UNSUPPORTED,
   NC_TEST_UNRESOLVED,
   NC_TEST_FAIL,
   NC_TEST_XPASS,
   NC_TEST_TIMEOUT,
   NC_NUM_TEST_STATUSES,
};

struct nc_test_outcome {
   enum nc_test_status status;
   const char *detail; /* or "" */
};

/* Makes `folder`, with links to this program and to LLVM's FileCheck, not and count, and puts it
 * first on PATH. Returns why it cannot, or NULL.
 */
const char *nc_provide_test_tools(void *mem_ctx, const char *folder);

/* Makes `scratch` for the test's files, and changes this process's environment. With `update`, the
 * test's CHECK lines are first written anew.
 */
struct nc_test_outcome nc_execute_test(void *mem_ctx, const char *path, const char *scratch,
                                       bool update);
