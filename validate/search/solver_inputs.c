/* SPDX-License-Identifier: MIT */

/* Runs the launches that the SMT solver proposes. As any other, one counts only if the earlier
 * shader is free of faults on it, and the interpreter sees a difference.
 */

#include "validate/search/searcher.h"

#include "validate/search/mutate_launch.h"

struct proposal {
   struct nc_searcher *s;
   const struct nc_search_seed *seed;
};

static bool
try_bytes(void *data, const struct util_dynarray *bytes)
{
   const struct proposal *p = data;
   struct nc_launch *launch =
      nc_launch_variant(p->s, p->seed->launch.launch, p->s->sides[NC_BEFORE]->program);
   util_dynarray_foreach(bytes, struct nc_input_byte, byte) {
      const struct nc_input *input = &launch->inputs[byte->input];
      if (input->bytes && byte->offset < input->size)
         input->bytes[byte->offset] = byte->value;
   }
   nc_search_try(p->s, launch, p->seed, NC_TRY_REFIT | NC_TRY_KEEP);
   return nc_search_may_go_on(p->s);
}

static const struct nc_dataflow *
record_flow(struct nc_searcher *s, void *mem_ctx, const struct nc_run *run)
{
   struct nc_dataflow *flow = nc_dataflow_create(mem_ctx, run->program);
   flow->keeps_events = true;
   const struct nc_run_options options = {2 * run->steps, .dataflow = flow};
   ralloc_free(nc_run(NULL, run->program, run->launch, &options));
   *s->credit -= 3 * nc_run_cost(run);
   return flow;
}

/* Whether the seed runs a change that none before it has. */
static bool
runs_new_change(struct nc_searcher *s, struct nc_search_seed *seed, bool *const seen[NC_NUM_SIDES])
{
   bool is_new = false;
   for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
      const uint8_t *coverage = nc_seed_coverage(s, seed, side);
      util_dynarray_foreach(&s->changed[side], uint32_t, at) {
         is_new |= coverage[*at] != NC_NOT_RUN && !seen[side][*at];
         seen[side][*at] |= coverage[*at] != NC_NOT_RUN;
      }
   }
   return is_new;
}

/* Marks the decisions that stand between the seed and a change that no seed has reached. Returns
 * whether there is one.
 */
static bool
find_obstacles(struct nc_searcher *s, const struct nc_search_seed *seed, enum nc_side side,
               bool *obstacles)
{
   if (!s->unreached[side].size)
      return false;

   const struct nc_numbering *numbering = s->sides[side]->numbering;
   struct util_dynarray goals = nc_array(obstacles);
   const unsigned useful = nc_find_goals(numbering->program, seed->runs[side]->decisions,
                                         numbering->ways, &s->unreached[side], &goals);
   for (unsigned i = 0; i < useful; i++)
      obstacles[util_dynarray_element(&goals, struct nc_goal_way, i)->op] = true;
   return useful;
}

void
nc_search_with_solver(struct nc_searcher *s, const struct nc_solver_effort *effort)
{
   struct proposal proposal = {.s = s};
   struct nc_input_finder finder = {*effort, _mesa_hash_table_u64_create(s), &s->random, try_bytes,
                                    &proposal};
   bool *seen[NC_NUM_SIDES];
   for (unsigned side = 0; side < NC_NUM_SIDES; side++)
      seen[side] = rzalloc_array(s, bool, s->sides[side]->program->num_ops);

   bool go_on = true;
   for (unsigned i = 0; i < nc_num_seeds(s) && go_on && nc_search_may_go_on(s); i++) {
      struct nc_search_seed *seed = nc_seed_at(s, i);
      void *mem_ctx = ralloc_context(NULL);
      struct nc_run_pair runs;
      bool is_of_use = runs_new_change(s, seed, seen) || !i;
      for (unsigned side = 0; side < NC_NUM_SIDES; side++) {
         runs.programs[side] = seed->runs[side]->program;
         bool *obstacles = rzalloc_array(mem_ctx, bool, runs.programs[side]->num_ops);
         is_of_use |= find_obstacles(s, seed, side, obstacles);
         runs.obstacles[side] = obstacles;
      }

      if (is_of_use) {
         for (unsigned side = 0; side < NC_NUM_SIDES; side++)
            runs.flows[side] = record_flow(s, mem_ctx, seed->runs[side]);
         proposal.seed = seed;
         go_on = nc_find_differing_inputs(&finder, &runs);
      }
      ralloc_free(mem_ctx);
   }
}
