/* SPDX-License-Identifier: MIT */

/* Keeps every worker busy with runs and reductions, and records their answers in the state. */
#pragma once

#include "fuzz/campaign/campaign_state.h"

struct nc_campaign {
   struct nc_fuzz_plan plan;
   struct nc_campaign_state *state;
   uint64_t runs;                     /* of all shards together, or 0 for no limit */
   double seconds;                    /* those before it was resumed included, or 0 */
   unsigned fraction, fraction_start; /* the shard, from 1 */
   bool reduce;
   struct nc_reduce_options reduce_options; /* its time is the most for one reduction */

   /* Called about ten times a second. Returning false ends the campaign. */
   bool (*tick)(void *data);
   void *data;
};

/* Returns whether it reached its end, and was not interrupted or stopped. */
bool nc_campaign_run(const struct nc_campaign *campaign);

/* How many of this shard's runs have not been made. */
uint64_t nc_campaign_undone(const struct nc_campaign *campaign);
