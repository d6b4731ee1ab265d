/* SPDX-License-Identifier: MIT */

#include "validate/search/goals.h"

#include "interp/coverage.h"
#include "interp/random.h"
#include "validate/inputs/generate_inputs.h"
#include "validate/search/mutate_launch.h"

/* Of the times that one operation ran. */
#define MAX_INSTANCES 16
/* Mostly they fail because they share an input that has been set. */
#define MAX_FAILURES 2

/* Adds to `wanted` what uses a wanted value and reached no result, and marks the registers that
 * carry such values.
 */
static void
follow_values(const struct nc_program *program, const uint8_t *coverage, bool *wanted,
              bool *carries)
{
   /* The second round is for what goes round a loop or into a call. */
   for (unsigned round = 0; round < 2; round++) {
      for (uint32_t at = 0; at < program->num_ops; at++) {
         if (coverage[at] == NC_REACHED)
            continue;

         uint32_t sources[NC_MAX_OP_SOURCES], dest;
         for (unsigned i = nc_op_sources(&program->ops[at], sources); i--;)
            wanted[at] |= carries[sources[i]];
         for (unsigned c = nc_op_results(&program->ops[at], &dest); wanted[at] && c--;)
            carries[dest + c] = true;
      }
   }
}

/* Leaves in `leads` the operations that did not run, and from which a wanted one can be come to
 * without passing any that did.
 */
static void
follow_edges(const struct nc_program *program, const uint8_t *coverage, bool *leads)
{
   for (uint32_t at = 0; at < program->num_ops; at++)
      leads[at] &= coverage[at] == NC_NOT_RUN;

   for (bool again = true; again;) {
      again = false;
      for (uint32_t at = program->num_ops; at--;) {
         const struct nc_op *op = &program->ops[at];
         if (leads[at] || coverage[at] != NC_NOT_RUN || op->code >= NC_OP_RETURN)
            continue;
         leads[at] = (op->code >= NC_OP_JUMP && leads[op->dest]) ||
                     (op->code == NC_OP_BRANCH && leads[op->src[1]]) ||
                     ((op->code < NC_OP_JUMP || op->code == NC_OP_CALL) && leads[at + 1]);
         again |= leads[at];
      }
   }
}

unsigned
nc_find_goals(const struct nc_program *program, const uint8_t *decisions, const uint8_t *possible,
              const struct util_dynarray *wanted, struct util_dynarray *goals)
{
   uint8_t *coverage = nc_find_coverage(NULL, program, decisions);
   bool *leads = rzalloc_array(coverage, bool, program->num_ops);
   bool *carries = rzalloc_array(coverage, bool, program->num_registers);
   util_dynarray_foreach(wanted, uint32_t, at)
      leads[*at] = true;
   follow_values(program, coverage, leads, carries);
   follow_edges(program, coverage, leads);

   unsigned useful = 0;
   for (uint32_t at = 0; at < program->num_ops; at++) {
      const struct nc_op *op = &program->ops[at];
      const unsigned ways = coverage[at] == NC_NOT_RUN ? 0 : possible[at] & ~decisions[at];
      for (unsigned way = NC_FIRST_WAY; way <= ways; way++) {
         if (way == NC_BOTH_WAYS || !(ways & way))
            continue;
         nc_append(goals, struct nc_goal_way, ((struct nc_goal_way){at, way}));
         if (op->code == NC_OP_BRANCH ? leads[way == NC_FIRST_WAY ? op->dest : op->src[1]]
                                      : carries[op->src[nc_way_passes(op, way)]]) {
            struct nc_goal_way *all = goals->data;
            *util_dynarray_top_ptr(goals, struct nc_goal_way) = all[useful];
            all[useful++] = (struct nc_goal_way){at, way};
         }
      }
   }
   ralloc_free(coverage);
   return useful;
}

/* A random choice of the operation's nodes. Returns their number. */
static unsigned
pick_instances(struct nc_solver *solver, uint32_t op, const struct nc_flow_node **nodes)
{
   unsigned count = 0;
   for (uint32_t at = solver->flow->last[op]; at; count++) {
      const struct nc_flow_node *node = nc_flow_node(solver->flow, at);
      const unsigned place = nc_random_below(solver->random, count + 1);
      if (place < count && count < MAX_INSTANCES)
         nodes[count] = nodes[place];
      if (place < MAX_INSTANCES)
         nodes[place] = node;
      at = node->previous;
   }
   return MIN2(count, MAX_INSTANCES);
}

bool
nc_aim_at_way(struct nc_solver *solver, struct nc_goal_way goal)
{
   const struct nc_op *op = &solver->program->ops[goal.op];
   const unsigned src = nc_way_source(op, goal.way);
   const struct nc_flow_node *nodes[MAX_INSTANCES];
   unsigned count = pick_instances(solver, goal.op, nodes);

   /* Mostly all but one are turned, so that the code beyond can meet many values. */
   count = count > 1 ? (nc_random_below(solver->random, 4) ? count - 1 : 1) : count;
   unsigned solved = 0;
   for (unsigned i = 0; i < count && i - solved < MAX_FAILURES; i++) {
      /* A Boolean in memory is not all ones, but any value other than 0 is true. */
      const bool is_input = !nc_flow_node(solver->flow, nodes[i]->srcs[src])->op;
      const uint64_t truth = is_input && op->bit_size <= 1 ? 1 : UINT64_MAX;
      solved += nc_solve(solver, nodes[i]->srcs[src], nc_way_needs_truth(op, goal.way) ? truth : 0);
   }
   return solved;
}

bool
nc_aim_at_bound(struct nc_solver *solver, uint32_t op)
{
   const unsigned count = util_dynarray_num_elements(&solver->flow->nodes, struct nc_flow_node);
   for (unsigned tries = 0; tries < MAX_INSTANCES; tries++) {
      const struct nc_flow_node *node =
         nc_flow_node(solver->flow, nc_random_below(solver->random, count));
      if (!node->op || !nc_is_comparison(&solver->program->ops[node->op]))
         continue;

      const unsigned src =
         node->srcs[0] && node->srcs[1] ? nc_random_below(solver->random, 2) : !node->srcs[0];
      uint64_t bound;
      if (!nc_pick_constant(solver->program, op, solver->random, &bound))
         bound = 2 * node->src_bits[src];
      return nc_solve(solver, node->srcs[src], bound + 1);
   }
   return false;
}

static bool
aim_at_edge(struct nc_solver *solver, const struct nc_flow_node *node, unsigned src, unsigned index)
{
   const struct nc_op *op = &solver->program->ops[node->op];
   const nir_alu_type type = nc_op_source_type(op, src);
   const uint64_t other = node->src_bits[!src];
   /* A comparison is tried first and most where its result turns, which many inputs may lead to. */
   if (!nc_is_comparison(op))
      index += NC_EDGES_AROUND_OTHER;
   else if (index >= NC_EDGES_AROUND_OTHER)
      index = index % 2 ? (index / 2 + 2) : index / 2 % NC_EDGES_AROUND_OTHER;
   return nir_alu_type_get_type_size(type) >= 8 &&
          nc_solve(solver, node->srcs[src], nc_edge_value(type, index, other, solver->random));
}

bool
nc_aim_at_edges(struct nc_solver *solver, uint32_t op, unsigned *next)
{
   const struct nc_flow_node *nodes[MAX_INSTANCES];
   const unsigned count = pick_instances(solver, op, nodes), start = *next;
   for (unsigned i = 0; i < count && i - (*next - start) < MAX_FAILURES; i++) {
      unsigned srcs[NC_FLOW_SRCS], num_srcs = 0;
      for (unsigned src = 0; src < NC_FLOW_SRCS; src++) {
         if (nodes[i]->srcs[src])
            srcs[num_srcs++] = src;
      }

      /* The operands take turns, each through the list. Half the time a second one joins in. */
      const unsigned turn = *next / NC_EDGES_EXTREME, index = *next % NC_EDGES_EXTREME;
      const unsigned src = srcs[turn % num_srcs], second = srcs[(turn + 1) % num_srcs];
      if (!aim_at_edge(solver, nodes[i], src, turn / num_srcs * NC_EDGES_EXTREME + index))
         continue;
      ++*next;
      if (second != src && !nc_is_comparison(&solver->program->ops[op]) &&
          nc_random_below(solver->random, 2))
         aim_at_edge(solver, nodes[i], second, nc_random_below(solver->random, NC_EDGES_EXTREME));
   }
   return *next != start;
}
