/* SPDX-License-Identifier: MIT */

/* Failing cases as they are, for another build of nircheck to replay. */
#pragma once

#include "runner/case/case.h"

/* Writes a reproducer of the whole case for each finding of `result`, as FOLDER/STEM-N.nir. A file
 * that cannot be written makes the result a failure of our own.
 */
void nc_save_failures(const char *folder, const char *stem, const struct nc_case *c,
                      struct nc_result *result);
