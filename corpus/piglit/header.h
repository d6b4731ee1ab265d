/* SPDX-License-Identifier: MIT */

/* piglit's description of a program and its tests: a comment in the source that starts with "!",
 * or a whole .program_test file. docs/inputs.md has the syntax.
 */
#pragma once

#include "corpus/module.h"
#include "support/scanner.h"

struct nc_test {
   struct nc_launch *launch;
   unsigned line;
};

struct nc_header {
   const char *error; /* "LINE: cause" */

   struct util_dynarray flags; /* const char *: its build options */
   bool expect_build_failure;
   bool needs_images;
   unsigned min_version, max_version; /* of OpenCL C: 12 for 1.2; 0 if not given */
   struct util_dynarray extensions;   /* const char *: those that it requires */
   const char *other_device;          /* a device or platform pattern that is not for us */

   /* A .program_test has one of these. */
   const char *source_file; /* relative to its folder */
   const char *source;
   unsigned source_line;
   bool is_binary;

   struct util_dynarray tests; /* struct nc_test, with names unique in the file */
};

/* Never NULL: a source without a header gives an empty one. Paths start from `folder`. */
struct nc_header *nc_header_read(void *mem_ctx, const char *text, enum nc_format format,
                                 const char *folder);

/* Why a device with these features would not run the tests, or NULL. */
const char *nc_header_refusal(struct nc_header *header, const struct nc_caps *caps);

/* Reads what follows arg_in or arg_out into one of launch->inputs. `total` counts the bytes that
 * the file has asked for.
 */
void nc_header_read_arg(struct nc_scanner *s, struct nc_launch *launch, bool is_output,
                        uint64_t *total);
