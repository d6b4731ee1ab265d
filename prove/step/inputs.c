/* SPDX-License-Identifier: MIT */

/* Concolic search for inputs on which a step's two sides differ.
 *
 * One question covers many suspects, and for a right step its answer is no. An answer with a model
 * is tried as it is, and then again with the condition that the run takes its old way to the
 * suspect. Only the inputs of that suspect change.
 */

#include "prove/step/run_pairs.h"

#include "interp/random.h"

/* Of the times that one operation ran. */
#define MAX_INSTANCES 2
/* A larger expression comes of a long loop, and is beyond the solver. */
#define MAX_SIZE 1500
#define MAX_ASSUMPTIONS 32

struct search {
   struct nc_input_finder *finder;
   struct nc_symbolic_runs *r;
   unsigned visit;
   bool go_on;
};

/* Appends the variables under `root` that this visit has not yet met. Returns false if it has too
 * many nodes.
 */
static bool
find_variables(struct search *s, struct nc_expr *root, struct util_dynarray *variables)
{
   struct util_dynarray stack = nc_array(NULL);
   unsigned size = 0;
   nc_append(&stack, struct nc_expr *, root);
   while (stack.size && size < MAX_SIZE) {
      struct nc_expr *expr = util_dynarray_pop(&stack, struct nc_expr *);
      if (expr->visit == s->visit)
         continue;
      expr->visit = s->visit;
      size++;
      if (expr->kind == NC_EXPR_VARIABLE)
         nc_append(variables, struct nc_expr *, expr);
      for (unsigned i = 0; i < expr->num_operands; i++)
         nc_append(&stack, struct nc_expr *, expr->operands[i]);
   }
   util_dynarray_fini(&stack);
   return size < MAX_SIZE;
}

static bool
find_inputs(struct search *s, const struct nc_suspect *suspect, struct util_dynarray *variables)
{
   s->visit++;
   util_dynarray_clear(variables);
   return find_variables(s, suspect->pair.earlier, variables) &&
          find_variables(s, suspect->pair.later, variables);
}

static enum nc_answer
ask(struct search *s, nc_term condition)
{
   if (!s->go_on || !s->finder->left.questions)
      return NC_UNDECIDED;
   s->finder->left.questions--;
   return nc_solver_check(nc_expressions_solver(s->r->all), condition);
}

static const struct nc_input_byte *
byte_of(const struct search *s, const struct nc_expr *variable)
{
   return _mesa_hash_table_u64_search(s->r->bytes, variable->name);
}

static void
propose_model(struct search *s, const struct util_dynarray *variables)
{
   struct nc_solver *solver = nc_expressions_solver(s->r->all);
   struct util_dynarray bytes = nc_array(s->r);
   util_dynarray_foreach(variables, struct nc_expr *, variable) {
      struct nc_input_byte byte = *byte_of(s, *variable);
      byte.value = nc_solver_value(solver, (*variable)->encoded.bits);
      nc_append(&bytes, struct nc_input_byte, byte);
   }
   s->go_on = s->finder->propose(s->finder->data, &bytes);
}

/* That the invocation's last events before the suspect go as they did, and that its accesses after
 * it stay in bounds. Inputs that the current visit has not met keep their values.
 */
static nc_term
assume_same_way(struct search *s, const struct nc_flow_event *suspect)
{
   struct nc_expressions *all = s->r->all;
   struct nc_solver *solver = nc_expressions_solver(all);
   const struct util_dynarray *events = &s->r->runs->flows[0]->events;
   struct util_dynarray others = nc_array(s->r);
   nc_term assumed = nc_term_bool(solver, true);
   unsigned counts[2] = {0};

   util_dynarray_foreach_reverse(events, struct nc_flow_event, event) {
      const bool is_before = event < suspect;
      if (event->invocation != suspect->invocation || (!event->size && !is_before) ||
          counts[is_before] == MAX_ASSUMPTIONS)
         continue;
      struct nc_expr *recurs = nc_event_recurs(s->r, event);
      if (recurs->kind != NC_EXPR_CONSTANT && find_variables(s, recurs, &others)) {
         assumed =
            nc_term_and(solver, assumed, nc_term_nonzero(solver, nc_expr_encode(all, recurs).bits));
         counts[is_before]++;
      }
   }

   util_dynarray_foreach(&others, struct nc_expr *, variable) {
      const nc_term value = nc_term_constant(solver, byte_of(s, *variable)->value, 8);
      assumed = nc_term_and(solver, assumed,
                            nc_term_equal(solver, nc_expr_encode(all, *variable).bits, value));
   }
   return assumed;
}

/* The solver has a model in which the suspect differs. */
static void
pursue(struct search *s, const struct nc_suspect *suspect)
{
   struct nc_solver *solver = nc_expressions_solver(s->r->all);
   struct util_dynarray variables = nc_array(s->r);
   find_inputs(s, suspect, &variables);
   propose_model(s, &variables);
   if (!suspect->event || !s->go_on)
      return;

   const nc_term same_way = assume_same_way(s, suspect->event);
   if (same_way != nc_term_bool(solver, true) &&
       ask(s, nc_term_and(solver, same_way, nc_expr_differs(s->r->all, suspect->pair))) ==
          NC_SATISFIABLE)
      propose_model(s, &variables);
}

static void
examine(struct search *s, struct nc_suspect *suspects, unsigned count)
{
   if (!count || !s->go_on || !s->finder->left.questions)
      return;

   struct nc_solver *solver = nc_expressions_solver(s->r->all);
   nc_term *differs = ralloc_array(s->r, nc_term, count), any = nc_term_bool(solver, false);
   for (unsigned i = 0; i < count; i++)
      any = nc_term_or(solver, any, differs[i] = nc_expr_differs(s->r->all, suspects[i].pair));

   const enum nc_answer answer = ask(s, any);
   if (answer == NC_UNDECIDED && count > 1) {
      examine(s, suspects, count / 2);
      examine(s, suspects + count / 2, count - count / 2);
   } else if (answer == NC_SATISFIABLE) {
      unsigned found = 0;
      while (found < count - 1 && !nc_solver_value(solver, differs[found]))
         found++;
      const struct nc_suspect suspect = suspects[found];
      pursue(s, &suspect);

      unsigned kept = 0;
      for (unsigned i = 0; i < count; i++) {
         if (suspects[i].place != suspect.place)
            suspects[kept++] = suspects[i];
      }
      examine(s, suspects, kept);
   }
}

/* A few instances of each operation, from a random start. */
static struct util_dynarray
choose_suspects(struct search *s)
{
   const unsigned count = util_dynarray_num_elements(&s->r->suspects, struct nc_suspect);
   const unsigned start = count ? nc_random_below(s->finder->random, count) : 0;
   struct util_dynarray chosen = nc_array(s->r), variables = nc_array(s->r);
   for (unsigned i = 0; i < count; i++) {
      const struct nc_suspect *suspect =
         util_dynarray_element(&s->r->suspects, struct nc_suspect, (start + i) % count);
      const uintptr_t asked =
         (uintptr_t)_mesa_hash_table_u64_search(s->finder->asked, suspect->place);
      if (asked == MAX_INSTANCES)
         continue;
      _mesa_hash_table_u64_insert(s->finder->asked, suspect->place, (void *)(asked + 1));
      if (find_inputs(s, suspect, &variables) && variables.size)
         nc_append(&chosen, struct nc_suspect, *suspect);
   }
   return chosen;
}

bool
nc_find_differing_inputs(struct nc_input_finder *finder, const struct nc_run_pair *runs)
{
   struct nc_expressions *all = nc_expressions_create(
      NULL, (struct nc_solver_limits){finder->left.resources, NC_STEP_SOLVER_MEGABYTES});
   struct search s = {finder, nc_pair_runs(all, runs), .go_on = true};
   const struct util_dynarray suspects = choose_suspects(&s);
   examine(&s, suspects.data, util_dynarray_num_elements(&suspects, struct nc_suspect));
   ralloc_free(all);
   return s.go_on && finder->left.questions;
}
