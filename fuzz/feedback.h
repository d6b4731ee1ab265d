/* SPDX-License-Identifier: MIT */

/* Which bytes each run gets. Runs that reach something new are kept, and later runs vary them.
 *
 * That must not depend on how many workers there are, or on how a campaign is split. So run N
 * belongs to partition N % NC_PARTITIONS, which learns from its own runs only, and a shard is a
 * set of those. Run N + NC_WINDOW is planned when run N is taken in, and runs are taken in in
 * order.
 */
#pragma once

#include "validate/check.h"

#include "util/bitset.h"

#define NC_PARTITIONS 32
#define NC_WINDOW 256
#define NC_INPUT_BYTES 4096

#define NC_MAX_EDITS 7
#define NC_KEPT_PER_PARTITION 64
#define NC_FEATURES 65536

/* A run's bytes, in short: those generated from `seed`, after each edit in turn. */
struct nc_recipe {
   uint64_t seed;
   uint32_t num_edits, edits[NC_MAX_EDITS];
};

void nc_recipe_expand(const struct nc_recipe *recipe, uint8_t bytes[NC_INPUT_BYTES]);

/* A bit for each pair of a pass and a kind of change that it has made. */
struct nc_coverage {
   BITSET_DECLARE(features, NC_FEATURES);
};

/* For nc_case::on_step, with an nc_coverage as its data. */
void nc_cover_step(void *coverage, const char *step, const struct nc_snapshot *before,
                   const struct nc_snapshot *after);

struct nc_partition {
   struct nc_coverage seen;
   uint64_t num_kept; /* ever; the newest replace the oldest */
   struct {
      struct nc_recipe recipe;
      uint64_t score; /* how much of what it reached was new */
   } kept[NC_KEPT_PER_PARTITION];
};

/* Has no pointers, so it can be saved as it is. */
struct nc_feedback {
   uint64_t seed;
   struct nc_recipe planned[NC_WINDOW]; /* run N's is at N % NC_WINDOW */
   struct nc_partition partitions[NC_PARTITIONS];
};

void nc_feedback_init(struct nc_feedback *feedback, uint64_t seed);

/* Learns from a run. `coverage` is NULL for one that is not worth keeping. */
void nc_feedback_take(struct nc_feedback *feedback, uint64_t run,
                      const struct nc_coverage *coverage);

uint64_t nc_feedback_num_kept(const struct nc_feedback *feedback);
