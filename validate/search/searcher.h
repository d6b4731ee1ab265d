/* SPDX-License-Identifier: MIT */

/* What the files of the search share. */
#pragma once

#include "validate/search/changes.h"
#include "validate/search/goals.h"
#include "validate/search/search.h"

/* How much one step may be given. Work is counted in interpreter steps, and never in time, so that
 * a search can be repeated.
 */
struct nc_effort {
   unsigned reach_tries, fruitless_tries; /* in all, and in a row */
   unsigned edge_tries, random_tries;
   unsigned kept;       /* launches for later steps */
   uint64_t more_steps; /* that a new launch may take, beyond a few times those of the usual ones */
   int64_t work;        /* for each of the three kinds of try; 0 to draw on the case's credit */
};

/* What a case's steps share. */
struct nc_search_state {
   int64_t reach_credit, edge_credit;
   unsigned failures, pause;     /* searches in a row that found nothing, and steps to wait now */
   unsigned steps;               /* so far */
   struct hash_table_u64 *kinds; /* of arithmetic that has met edge values */
};

/* A launch on which both sides have run without a difference. */
struct nc_search_seed {
   struct nc_case_launch launch;
   int index; /* among the case's launches, or -1 */
   struct nc_run *runs[NC_NUM_SIDES];
   /* Each made when it is first needed. */
   const uint8_t *coverage[NC_NUM_SIDES];
   struct nc_dataflow *flows[NC_NUM_SIDES];
};

/* A ralloc context, for one step. */
struct nc_searcher {
   struct nc_comparison *comparison;
   struct nc_case_launches *launches;
   struct nc_search_state *state;
   const struct nc_effort *effort;
   struct nc_runs *sides[NC_NUM_SIDES];
   struct util_dynarray changed[NC_NUM_SIDES], unreached[NC_NUM_SIDES]; /* uint32_t */
   bool reached_any;

   struct util_dynarray seeds;  /* struct nc_search_seed * */
   uint8_t *ways[NC_NUM_SIDES]; /* the decisions of all seeds together, once they are needed */
   uint64_t usual_steps;        /* of the longest seed that was not searched for */
   struct nc_outcome outcome;   /* of the launches that were decided */
   struct nc_outcome undecided; /* of one that the search added; it has no reason if none was */
   uint64_t random;
   int64_t *credit; /* that work is charged to */
};

static inline unsigned
nc_num_seeds(const struct nc_searcher *s)
{
   return util_dynarray_num_elements(&s->seeds, struct nc_search_seed *);
}

static inline struct nc_search_seed *
nc_seed_at(const struct nc_searcher *s, unsigned index)
{
   return *util_dynarray_element(&s->seeds, struct nc_search_seed *, index);
}

static inline bool
nc_search_may_go_on(const struct nc_searcher *s)
{
   return *s->credit > 0 && s->outcome.kind != NC_DIFFERS;
}

/* seeds.c */
uint64_t nc_run_cost(const struct nc_run *run);
/* Takes in one of the case's launches, on which the step has been judged. */
void nc_search_add_seed(struct nc_searcher *s, unsigned index);
const uint8_t *nc_seed_coverage(struct nc_searcher *s, struct nc_search_seed *seed,
                                enum nc_side side);
/* The decisions of all seeds together. */
const uint8_t *nc_search_ways(struct nc_searcher *s, enum nc_side side);
/* One for a new copy of the seed's launch. */
struct nc_solver nc_search_solver(struct nc_searcher *s, struct nc_search_seed *seed,
                                  enum nc_side side);

enum nc_try_flags {
   NC_TRY_REFIT = 1, /* its buffers may grow, and its grid may shrink */
   NC_TRY_KEEP = 2,  /* if it takes a new way or reaches a change, it is a seed from now on */
};

/* Compares the two sides on a changed copy of `parent`'s launch, and takes that over. Returns
 * whether it has become a seed.
 */
bool nc_search_try(struct nc_searcher *s, struct nc_launch *launch,
                   const struct nc_search_seed *parent, unsigned flags);

/* edge_values.c */
void nc_search_edges(struct nc_searcher *s);

/* solver_inputs.c */
void nc_search_with_solver(struct nc_searcher *s, const struct nc_solver_effort *effort);
