/* SPDX-License-Identifier: MIT */

/* Edge coverage of the pass in focus, in a copy of the program that relink.py has made. A copy
 * by scripts/check-patch has that of the patch's files instead, whatever the pass.
 */
#pragma once

#include "report/line_coverage.h"

#include "util/bitset.h"

#define NC_MAX_BLOCKS 16384
#define NC_FOCUS_FEATURES 16384

/* What a run has reached of the pass in focus. */
struct nc_focus_coverage {
   BITSET_DECLARE(blocks, NC_MAX_BLOCKS);       /* by their number in relink.py's table */
   BITSET_DECLARE(features, NC_FOCUS_FEATURES); /* edges, comparisons and changes, hashed */
};

/* In the program that ninja built, starts the command anew in a copy for `pass`, and does not
 * return; without a pass it does nothing. In a copy, reads its table. Returns NULL, or why there is
 * no coverage.
 */
const char *nc_edges_start(void *mem_ctx, const char *pass, const char *command,
                           char *const *arguments);

bool nc_edges_have_table(void);

/* From now on, this process marks what it runs in `coverage`, which others may share. */
void nc_edges_record(struct nc_focus_coverage *coverage);

/* Adds each line of the pass to the summary's. It has run if any of its blocks is in `blocks`. */
void nc_edges_list_lines(const BITSET_WORD *blocks, struct nc_summary *summary);
