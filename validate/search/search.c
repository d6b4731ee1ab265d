/* SPDX-License-Identifier: MIT */

/* A step's changes are held against the coverage of the usual launches, then of those that earlier
 * steps have kept. For what is left, decisions in the way are turned by solving for the inputs that
 * fed them, or else at random. Then changed arithmetic is given edge values.
 *
 * Without --focus, the search lives on a share of what the usual launches cost.
 */

#include "validate/search/searcher.h"

#include "interp/random.h"
#include "validate/search/mutate_launch.h"

/* The credit that a case starts with, and the part of each step's usual work that is added. */
#define FIRST_REACH_CREDIT 24000
#define FIRST_EDGE_CREDIT 12000
#define REACH_SHARE 6
#define EDGE_SHARE 8

#define SEEDS_PER_TRY 6
#define GOALS_PER_LAUNCH 4
#define STEPS_FOR_KEPT (2u << 20)

static const struct nc_effort usual_effort = {16, 4, 3, 0, .kept = 6, .more_steps = 4000};
static const struct nc_effort focused_effort = {256, 48, 128, 32, 32, 60000, .work = 2000000};
/* A fuzzer gains more from another shader than from another launch. */
static const struct nc_effort fuzzing_effort = {48, 12, 24, 6, 16, 20000, .work = 200000};

static bool
is_covered(const struct nc_searcher *s)
{
   return !s->unreached[NC_BEFORE].size && !s->unreached[NC_AFTER].size &&
          (s->outcome.kind != NC_UNKNOWN || s->outcome.conflict);
}

static void
find_changes(struct nc_searcher *s)
{
   struct nc_numbering *numberings[NC_NUM_SIDES];
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      struct nc_runs *runs = s->sides[side];
      if (!runs->numbering)
         runs->numbering = nc_number_values(runs, runs->program);
      numberings[side] = runs->numbering;
      s->changed[side] = nc_array(s);
   }
   nc_find_changes(numberings, s->changed);
   for (unsigned side = 0; side < NC_NUM_SIDES; side++)
      util_dynarray_clone(&s->unreached[side], s, &s->changed[side]);
}

/* The newest first, as it was found for the shader most like this one. */
static void
try_kept_launches(struct nc_searcher *s)
{
   struct nc_check_context *ctx = s->comparison->ctx;
   for (unsigned i = nc_num_launches(s->launches); i-- && s->outcome.kind != NC_DIFFERS;) {
      const struct nc_case_launch *launch = nc_case_launch(ctx, i);
      if (!launch->on_demand || launch->retired || (is_covered(s) && !ctx->focused))
         continue;

      nc_ensure_run(ctx, s->sides[NC_BEFORE], i, STEPS_FOR_KEPT);
      const struct nc_outcome outcome =
         nc_judge_launch(s->comparison, s->sides[NC_BEFORE], s->sides[NC_AFTER], i);
      if (outcome.conflict)
         s->undecided = outcome;
      else if (outcome.kind != NC_UNKNOWN)
         s->outcome = nc_outcome_join(s->outcome, outcome);
      nc_search_add_seed(s, i);
   }
}

/* A seed with the ways that it could be made to go. */
struct start {
   struct nc_search_seed *seed;
   struct util_dynarray goals; /* struct nc_goal_way */
   uint32_t obstacle;          /* a decision that is in the way, or 0 */
   unsigned promise;
};

/* The best goals are in the way of a change, and untaken by every seed. A way that leads nowhere
 * wanted may still set a flag or end a loop, so those come next.
 */
static struct start
plan_from(struct nc_searcher *s, struct nc_search_seed *seed, enum nc_side side, void *mem_ctx)
{
   const struct nc_numbering *numbering = s->sides[side]->numbering;
   struct start start = {seed, .goals = nc_array(mem_ctx)};
   struct util_dynarray goals = nc_array(mem_ctx);
   const unsigned useful = nc_find_goals(numbering->program, seed->runs[side]->decisions,
                                         numbering->ways, &s->unreached[side], &goals);
   *s->credit -= 2 * numbering->program->num_ops;

   const struct nc_goal_way *all = goals.data;
   const uint8_t *taken = nc_search_ways(s, side);
   const bool any_way = !nc_random_below(&s->random, 8);
   start.obstacle = useful ? all[nc_random_below(&s->random, useful)].op : 0;
   util_dynarray_foreach(&goals, struct nc_goal_way, goal) {
      const bool is_fed = seed->flows[side] ? seed->flows[side]->last[goal->op] != 0
                                            : numbering->items[goal->op].loaded;
      const bool is_useful = goal < all + useful && !any_way;
      const unsigned promise = is_fed ? 2 * !(taken[goal->op] & goal->way) + is_useful : 0;
      if (promise > start.promise)
         util_dynarray_clear(&start.goals);
      if (promise && promise >= start.promise) {
         nc_append(&start.goals, struct nc_goal_way, *goal);
         start.promise = promise;
      }
   }
   return start;
}

/* Takes the most promising of a few seeds. It looks first at the newest that was searched for, or
 * at the first, whose small numbers pass the usual guards; but sometimes takes any.
 */
static struct start
choose_start(struct nc_searcher *s, enum nc_side side, void *mem_ctx)
{
   const unsigned count = nc_num_seeds(s);
   const bool any = !nc_random_below(&s->random, 4);
   const unsigned first = any ? nc_random_below(&s->random, count)
                              : nc_seed_at(s, count - 1)->launch.on_demand * (count - 1);
   struct start best = plan_from(s, nc_seed_at(s, first), side, mem_ctx);
   for (unsigned i = 1; i < MIN2(count, SEEDS_PER_TRY) && best.promise < (any ? 1 : 3); i++) {
      const struct start start = plan_from(s, nc_seed_at(s, (first + i) % count), side, mem_ctx);
      best = start.promise > best.promise ? start : best;
   }
   return best;
}

/* Returns whether it found a new seed. */
static bool
try_to_reach(struct nc_searcher *s, bool may_guess)
{
   const enum nc_side side = s->unreached[NC_AFTER].size &&
                             (!s->unreached[NC_BEFORE].size || nc_random_below(&s->random, 2));
   void *mem_ctx = ralloc_context(NULL);
   const struct start start = choose_start(s, side, mem_ctx);
   struct nc_solver solver = nc_search_solver(s, start.seed, side);

   const unsigned count = util_dynarray_num_elements(&start.goals, struct nc_goal_way);
   const unsigned most = nc_random_below(&s->random, 2) ? 1 : GOALS_PER_LAUNCH;
   const unsigned first = count ? nc_random_below(&s->random, count) : 0;
   unsigned aimed = 0;
   for (unsigned i = 0; i < MIN2(count, 4 * GOALS_PER_LAUNCH) && aimed < most; i++) {
      aimed += nc_aim_at_way(
         &solver, *util_dynarray_element(&start.goals, struct nc_goal_way, (first + i) % count));
   }
   if (!aimed && start.obstacle && start.seed->runs[side]->loops && nc_random_below(&s->random, 2))
      aimed = nc_aim_at_bound(&solver, start.obstacle);
   if (!aimed || (may_guess && !nc_random_below(&s->random, 3)))
      nc_mutate_launch(solver.launch, solver.program, start.obstacle, &s->random);
   ralloc_free(mem_ctx);
   return nc_search_try(s, solver.launch, start.seed, NC_TRY_REFIT | NC_TRY_KEEP);
}

/* What could not be reached in one step mostly cannot be in the next, so failures slow it down. */
static void
search_for_changes(struct nc_searcher *s)
{
   struct nc_search_state *state = s->state;
   if (is_covered(s) || !nc_search_may_go_on(s))
      return;
   if (!s->effort->work && state->pause) {
      state->pause--;
      return;
   }

   const unsigned seeds = nc_num_seeds(s);
   const unsigned patience = s->effort->fruitless_tries >> MIN2(state->failures / 2, 1);
   for (unsigned tries = 0, fruitless = 0; tries < s->effort->reach_tries && fruitless < patience &&
                                           !is_covered(s) && nc_search_may_go_on(s);
        tries++)
      fruitless = try_to_reach(s, fruitless > 1) ? 0 : fruitless + 1;

   state->failures = nc_num_seeds(s) == seeds ? state->failures + 1 : 0;
   state->pause = BITFIELD_MASK(MIN2(state->failures, 4));
}

static void
explore(struct nc_searcher *s)
{
   for (unsigned tries = 0; tries < s->effort->random_tries && nc_search_may_go_on(s); tries++) {
      /* Ways that no launch has taken may put a changed value to other uses. */
      const struct nc_numbering *earlier = s->sides[NC_BEFORE]->numbering;
      if (tries % 2 &&
          memcmp(nc_search_ways(s, NC_BEFORE), earlier->ways, earlier->program->num_ops) != 0) {
         try_to_reach(s, false);
         continue;
      }

      const enum nc_side side = nc_random_below(&s->random, NC_NUM_SIDES);
      const struct nc_program *program = s->sides[side]->program;
      const struct nc_search_seed *seed =
         nc_seed_at(s, nc_random_below(&s->random, nc_num_seeds(s)));
      const unsigned count = util_dynarray_num_elements(&s->changed[side], uint32_t);
      const uint32_t near = count ? *util_dynarray_element(&s->changed[side], uint32_t,
                                                           nc_random_below(&s->random, count))
                                  : 0;
      struct nc_launch *launch = nc_launch_variant(s, seed->launch.launch, program);
      nc_mutate_launch(launch, program, near, &s->random);
      nc_search_try(s, launch, seed, NC_TRY_REFIT | NC_TRY_KEEP);
   }
}

static void
search(struct nc_searcher *s, const struct nc_solver_effort *solver)
{
   struct nc_search_state *state = s->state;
   int64_t work[] = {s->effort->work, s->effort->work, s->effort->work};

   s->credit = s->effort->work ? &work[0] : &state->reach_credit;
   search_for_changes(s);
   s->credit = s->effort->work ? &work[1] : &state->edge_credit;
   nc_search_edges(s);
   s->credit = &work[2];
   explore(s);

   int64_t solver_work = s->effort->work ? s->effort->work : fuzzing_effort.work;
   s->credit = &solver_work;
   if (solver && !s->comparison->verdict->diagnostics.size)
      nc_search_with_solver(s, solver);
   s->credit = NULL;
}

static struct nc_outcome
conclude(const struct nc_searcher *s)
{
   const bool missed_any = s->unreached[NC_BEFORE].size || s->unreached[NC_AFTER].size;
   struct nc_outcome outcome = s->outcome;
   if (outcome.kind == NC_UNKNOWN && !outcome.conflict && s->undecided.reason)
      return s->undecided;
   if (outcome.kind != NC_EQUAL)
      return outcome;
   if (missed_any && !s->reached_any)
      return s->undecided.reason ? s->undecided : nc_unknown(NC_REASON_NOT_REACHED);
   outcome.partial = missed_any || s->undecided.reason;
   return outcome;
}

static struct nc_search_state *
state_of(struct nc_case_launches *launches)
{
   if (!launches->search) {
      launches->search = ralloc(launches, struct nc_search_state);
      *launches->search = (struct nc_search_state){FIRST_REACH_CREDIT, FIRST_EDGE_CREDIT,
                                                   .kinds = _mesa_hash_table_u64_create(launches)};
   }
   return launches->search;
}

struct nc_outcome
nc_reach_changes(struct nc_comparison *comparison, struct nc_runs *earlier, struct nc_runs *later,
                 struct nc_outcome so_far, const struct nc_solver_effort *solver)
{
   if (earlier->program->error || later->program->error)
      return so_far;

   const struct nc_check_context *ctx = comparison->ctx;
   struct nc_case_launches *launches = ctx->state[NC_CHECK_MISCOMPILE];
   struct nc_search_state *state = state_of(launches);
   struct nc_searcher *s = ralloc(NULL, struct nc_searcher);
   *s = (struct nc_searcher){
      comparison,
      launches,
      state,
      !ctx->focused ? &usual_effort
      : ctx->invent ? &focused_effort
                    : &fuzzing_effort,
      .sides = {earlier, later},
      .seeds = nc_array(s),
      .outcome = so_far,
      .random = (uint64_t)ctx->seed << 32 ^ (uint64_t)++state->steps << 20,
   };
   find_changes(s);

   int64_t usual_work = 0;
   for (unsigned i = 0; i < nc_num_launches(launches); i++) {
      if (!nc_case_launch(ctx, i)->on_demand)
         nc_search_add_seed(s, i);
   }
   util_dynarray_foreach(&s->seeds, struct nc_search_seed *, seed)
      usual_work += nc_run_cost((*seed)->runs[NC_AFTER]);
   /* A debt from when the shader was much slower would take too long to pay off. */
   state->reach_credit = MAX2(state->reach_credit, -usual_work) + usual_work / REACH_SHARE;
   state->edge_credit = MAX2(state->edge_credit, -usual_work) + usual_work / EDGE_SHARE;

   try_kept_launches(s);
   for (unsigned side = 0; side < NC_NUM_SIDES; side++)
      nc_drop_dead_ops(s->sides[side]->numbering, &s->unreached[side]);
   if ((ctx->invent || ctx->focused) && s->seeds.size)
      search(s, solver);

   const struct nc_outcome outcome = conclude(s);
   ralloc_free(s);
   return outcome;
}
