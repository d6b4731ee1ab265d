/* SPDX-License-Identifier: MIT */

/* The search engine, which knows nothing of what it reduces.
 *
 * A delta walks over the items that it could change and asks an oracle, for each in turn, whether
 * to do so. The engine decides which items the oracle picks, and keeps each variant that is simpler
 * than the best so far and still shows the finding.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "report/reduction.h"

/* Picks the items from `begin` up to `end`. With none picked, a delta only counts its items. */
struct nc_oracle {
   unsigned next, begin, end;
};

static inline bool
nc_picks(struct nc_oracle *oracle)
{
   const unsigned item = oracle->next++;
   return item >= oracle->begin && item < oracle->end;
}

#define NC_COST_TERMS 6

/* The first member of whatever is reduced, which is a ralloc context. */
struct nc_variant {
   uint64_t hash;
   uint64_t cost[NC_COST_TERMS]; /* compared in order; every accepted change lowers it */
   unsigned size;                /* as the user would count it */
};

/* One kind of input to reduce, and its deltas. */
struct nc_domain {
   const char *name, *unit;
   unsigned num_deltas;
   /* The deltas up to this one remove the most, and get a round of their own. Or NULL. */
   const char *last_coarse;
   const char *(*delta_name)(unsigned delta);
   /* Runs a delta on a copy. Returns NULL if that came to nothing. */
   struct nc_variant *(*apply)(struct nc_variant *variant, unsigned delta,
                               struct nc_oracle *oracle);
};

/* How many items the delta asks its oracle about. */
unsigned nc_count_items(const struct nc_domain *domain, struct nc_variant *variant, unsigned delta);

/* A phrase such as "no single change keeps the finding". */
const char *nc_stop_text(enum nc_stop stop);

struct nc_search {
   const struct nc_domain *domain;
   struct nc_variant *best; /* freed when a better one takes its place */

   /* Whether a variant is valid and shows the finding. Asked once for each. */
   bool (*keeps)(void *data, struct nc_variant *variant);
   /* Optional. Called when there is a new best, though not so often that the search crawls. */
   void (*save)(void *data, struct nc_variant *best);
   void *data;

   double deadline; /* by nc_now(), or 0 */
   bool progress;   /* show it on standard error */
   unsigned tries;  /* counts calls of `keeps` */
};

/* The same start and the same answers from `keeps` always give the same result. */
enum nc_stop nc_search_run(struct nc_search *search);
