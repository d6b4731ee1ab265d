/* SPDX-License-Identifier: MIT */

/* Which bytes each run gets. Runs that reach something new are kept, and later runs vary them.
 *
 * That must not depend on how many workers there are, or on how a campaign is split. So run N
 * belongs to partition N % NC_PARTITIONS, which learns from its own runs only, and a shard is a
 * set of those. Run N + NC_WINDOW is planned when run N is taken in, and runs are taken in in
 * order.
 *
 * A campaign with a pass in focus is too short to learn everything once in each partition. There
 * all the runs of a shard learn from one another, and only what that pass does counts.
 */
#pragma once

#include "fuzz/coverage/edges.h"
#include "fuzz/coverage/recipe.h"
#include "validate/check.h"

#define NC_PARTITIONS 32
#define NC_WINDOW 256

#define NC_KEPT_PER_PARTITION 64
#define NC_FEATURES 65536

/* What one run has reached. */
struct nc_coverage {
   const char *focus_pass; /* or NULL */
   struct nc_bytes_read read;
   /* A bit for each pair of a pass and a kind of change that it has made. */
   BITSET_DECLARE(features, NC_FEATURES);
   struct nc_focus_coverage focus;
};

/* For nc_case::on_start and on_step, with an nc_coverage as their data. */
void nc_cover_start(void *coverage);
void nc_cover_step(void *coverage, const char *step, const struct nc_snapshot *before,
                   const struct nc_snapshot *after);

struct nc_kept_run {
   struct nc_recipe recipe;
   struct nc_bytes_read read;
   uint64_t score;
};

struct nc_partition {
   BITSET_DECLARE(seen, NC_FEATURES);
   uint64_t num_kept;                              /* ever; the newest replace the oldest */
   struct nc_kept_run kept[NC_KEPT_PER_PARTITION]; /* by how much of what it reached was new */
};

/* A run for each feature of the pass in focus. Its score is how many runs have reached that
 * feature, or have been planned to.
 */
struct nc_focus_corpus {
   uint64_t num_kept; /* for reaching a new feature */
   uint32_t num_seen;
   uint16_t seen[NC_FOCUS_FEATURES];
   struct nc_kept_run by_feature[NC_FOCUS_FEATURES];
};

/* Has no pointers, so it can be saved as it is. */
struct nc_feedback {
   uint64_t seed;
   bool has_focus;
   BITSET_DECLARE(blocks, NC_MAX_BLOCKS); /* that any run has reached */
   struct nc_recipe planned[NC_WINDOW];   /* run N's is at N % NC_WINDOW */
   union {
      struct nc_partition partitions[NC_PARTITIONS];
      struct nc_focus_corpus focus;
   };
};

void nc_feedback_init(struct nc_feedback *feedback, uint64_t seed, bool has_focus);

/* Learns from a run. One that failed or had a fault of its own is not `worth_keeping`. */
void nc_feedback_take(struct nc_feedback *feedback, uint64_t run,
                      const struct nc_coverage *coverage, bool worth_keeping);

uint64_t nc_feedback_num_kept(const struct nc_feedback *feedback);
