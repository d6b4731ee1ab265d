/* SPDX-License-Identifier: MIT */

/* Loops: counted ones with up to three exits, those of a single trip, and endless ones. */

#include "fuzz/gen/counter.h"

#define MAX_LOOP_DEPTH 2

static nir_def *
small_input(struct nc_gen *g, unsigned bit_size, bool uniform)
{
   nir_def *x = uniform || nc_one_in(g->stream, 3) ? nc_gen_uniform(g, nir_type_int, bit_size, 1)
                                                   : nc_gen_exact(g, bit_size, 1);
   return nir_iand_imm(&g->b, x, NC_INPUT_SPREAD - 1);
}

static void
start_counter(struct nc_gen *g, struct nc_counter *c)
{
   nir_def *start = nir_build_imm(&g->b, 1, c->bit_size, &c->start);
   if (c->start_varies)
      start = nir_iadd(&g->b, small_input(g, c->bit_size, false), start);
   c->var = nc_gen_variable(g, start, "counter");
}

static void
build_limit(struct nc_gen *g, struct nc_exit *e, bool uniform)
{
   nir_builder *b = &g->b;
   e->limit_def = nir_build_imm(b, 1, e->counter->bit_size, &e->limit);
   if (e->limit_op == nir_op_mov)
      return;
   nir_def *x = small_input(g, e->counter->bit_size, uniform);
   e->limit_def = e->limit_op == nir_op_bcsel
                     ? nir_bcsel(b, nir_ult(b, x, e->limit_def), x, e->limit_def)
                     : nir_build_alu2(b, e->limit_op, x, e->limit_def);
}

static nir_def *
step(struct nc_gen *g, const struct nc_counter *c, nir_def *value)
{
   nir_def *by = nir_build_imm(&g->b, 1, nc_is_shift(c->advance) ? 32 : c->bit_size, &c->step);
   return nir_build_alu2(&g->b, c->advance, value, by);
}

/* A counter's value in this trip, and in the next once that has been computed. */
struct count {
   nir_def *now, *next;
};

static void
advance(struct nc_gen *g, const struct nc_counter *c, struct count *count)
{
   count->next = count->next ? count->next : step(g, c, count->now);
   nir_store_var(&g->b, c->var, count->next, 1);
}

static void
build_exit(struct nc_gen *g, const struct nc_exit *e, struct count *count)
{
   nir_builder *b = &g->b;
   if (e->tests_next && !count->next)
      count->next = step(g, e->counter, count->now);
   nir_def *value = e->tests_next ? count->next : count->now;
   nir_def *condition = e->limit_first ? nir_build_alu2(b, e->compare, e->limit_def, value)
                                       : nir_build_alu2(b, e->compare, value, e->limit_def);
   bool leaves_if = e->leaves_if;
   if (nc_one_in(g->stream, 6)) { /* or for another reason */
      bool uniform = g->loop->uniform;
      condition = (leaves_if ? nir_ior : nir_iand)(b, condition, nc_gen_condition(g, &uniform));
   }
   if (nc_one_in(g->stream, leaves_if ? 6 : 2)) {
      condition =
         nc_one_in(g->stream, 6) ? nir_ieq(b, condition, nir_imm_false(b)) : nir_inot(b, condition);
      leaves_if = !leaves_if;
   }

   nir_if *nif = nir_push_if(b, condition);
   for (unsigned side = 0; side < 2; side++) {
      const unsigned scope = g->num_values;
      if (nc_one_in(g->stream, 5))
         nc_gen_assignment(g);
      nc_gen_end_scope(g, scope);
      if (leaves_if == !side)
         nir_jump(b, nir_jump_break);
      if (!side)
         nir_push_else(b, nif);
   }
   nir_pop_if(b, nif);
}

/* A branch or a select on whether this is the first trip. */
static void
first_trip(struct nc_gen *g, nir_variable *flag, bool initial)
{
   nir_builder *b = &g->b;
   nir_def *first = nir_load_var(b, flag);
   nir_store_var(b, flag, nir_imm_bool(b, nc_one_in(g->stream, 6) ? initial : !initial), 1);
   if (g->num_locals && nc_one_in(g->stream, 3)) {
      const struct nc_local *last = &g->locals[g->num_locals - 1];
      const struct nc_local *other =
         g->num_locals > 1 && last[-1].var->type == last->var->type && last[-1].kind == last->kind
            ? last - 1
            : last;
      nir_def *x = nir_load_var(b, last->var), *y = nir_load_var(b, other->var);
      nc_gen_keep(g, (struct nc_operand){nir_bcsel(b, first, x, y), last->kind,
                                         last->kind == nir_type_float});
      return;
   }

   nir_push_if(b, first);
   for (unsigned side = 0; side < 2; side++) {
      const unsigned scope = g->num_values;
      if (!nc_one_in(g->stream, 3))
         nc_gen_assignment(g);
      nc_gen_end_scope(g, scope);
      if (!side)
         nir_push_else(b, NULL);
   }
   nir_pop_if(b, NULL);
}

/* An array for the counter to index, from whose length a pass may guess the number of trips. */
static nir_variable *
new_array(struct nc_gen *g, unsigned length)
{
   nir_builder *b = &g->b;
   nir_variable *var =
      nir_local_variable_create(b->impl, glsl_array_type(glsl_uint_type(), length, 0), "walked");
   for (unsigned i = 0; i < length; i++)
      nir_store_array_var_imm(b, var, i, nir_iadd_imm(b, g->invocation, 7ull * i), 1);
   return var;
}

static void
walk_array(struct nc_gen *g, nir_variable *var, nir_def *counter)
{
   nir_builder *b = &g->b;
   nir_def *index = nir_u2uN(b, counter, nir_get_ptr_bitsize(b->shader));
   nir_deref_instr *element = nir_build_deref_array(b, nir_build_deref_var(b, var), index);
   nir_def *old = nir_load_deref(b, element);
   nir_store_deref(b, element, nir_imul(b, old, nc_gen_exact(g, 32, 1)), 1);
   nc_gen_keep_exact(g, old);
}

/* What a loop changes in the generator, to be set back after it. */
struct enclosing {
   struct nc_gen_loop *loop;
   bool divergent;
   unsigned scope;
};

static struct enclosing
enter(struct nc_gen *g, struct nc_gen_loop *loop)
{
   const struct enclosing outer = {g->loop, g->divergent, g->num_values};
   loop->loop = nir_push_loop(&g->b);
   if (nc_one_in(g->stream, 12))
      loop->loop->control =
         nc_one_in(g->stream, 2) ? nir_loop_control_unroll : nir_loop_control_dont_unroll;
   g->loop = loop;
   g->divergent |= !loop->uniform;
   g->divergent_loops += !loop->uniform;
   g->depth++;
   g->loop_depth++;
   return outer;
}

static void
leave(struct nc_gen *g, const struct enclosing *outer)
{
   nir_pop_loop(&g->b, g->loop->loop);
   g->depth--;
   g->loop_depth--;
   g->divergent_loops -= !g->loop->uniform;
   g->divergent = outer->divergent;
   g->loop = outer->loop;
}

static void
body(struct nc_gen *g, unsigned most)
{
   for (unsigned left = nc_choose(g->stream, most + 1); left; left--)
      (nc_one_in(g->stream, 4) ? nc_gen_assignment : nc_gen_statement)(g);
}

/* Where the step is made. A `continue` must pass over neither that nor the exit. */
enum layout {
   STEP_FIRST,
   STEP_LAST,
   STEP_IN_CONTINUE,
   EXIT_LAST,
   NUM_LAYOUTS
};

static void
counted_loop(struct nc_gen *g, bool uniform)
{
   nir_builder *b = &g->b;
   uint64_t largest;
   struct nc_counter counter = nc_plan_counter(g, uniform), second = nc_plan_counter(g, uniform);
   struct nc_exit exits[3] = {nc_plan_sure_exit(g, &counter, &largest)};
   const unsigned num_exits = 1 + (nc_one_in(g->stream, 3) ? 1 + nc_one_in(g->stream, 4) : 0);
   const bool two_counters = num_exits > 1 && nc_one_in(g->stream, 2);
   for (unsigned i = 1; i < num_exits; i++)
      exits[i] = nc_plan_exit(g, two_counters ? &second : &counter, 1 + nc_choose(g->stream, 5));
   start_counter(g, &counter);
   if (two_counters)
      start_counter(g, &second);
   for (unsigned i = 0; i < num_exits; i++)
      build_limit(g, &exits[i], uniform);
   const bool initial = nc_one_in(g->stream, 2);
   nir_variable *flag =
      nc_one_in(g->stream, 5) ? nc_gen_variable(g, nir_imm_bool(b, initial), "first") : NULL;

   const enum layout layout = nc_choose(g->stream, NUM_LAYOUTS);
   const bool indexes = layout != EXIT_LAST && !counter.is_float && largest < 8;
   nir_variable *array = indexes && nc_one_in(g->stream, exits[0].limit_op == nir_op_bcsel ? 1 : 4)
                            ? new_array(g, largest + 1 + nc_choose(g->stream, 2))
                            : NULL;
   struct nc_gen_loop loop = {.uniform = uniform};
   const struct enclosing outer = enter(g, &loop);
   struct count count = {.now = nir_load_var(b, counter.var)};
   struct count other = {.now = two_counters ? nir_load_var(b, second.var) : NULL};
   struct count *tested = two_counters ? &other : &count;
   const struct nc_operand value = {count.now, counter.is_float ? nir_type_float : nir_type_int,
                                    false};
   if (flag)
      first_trip(g, flag, initial);
   nc_gen_keep(g, value);
   if (nc_one_in(g->stream, 5))
      body(g, 2);
   if (num_exits > 2)
      build_exit(g, &exits[2], tested);

   if (layout != EXIT_LAST) {
      build_exit(g, &exits[0], &count);
      loop.counter = count.now;
      loop.bound = counter.is_float || largest > NC_MAX_TRIPS ? 0 : largest + 1;
   }
   if (array)
      walk_array(g, array, count.now);
   if (layout == STEP_FIRST)
      advance(g, &counter, &count);
   loop.may_continue = layout == STEP_FIRST || layout == STEP_IN_CONTINUE;
   body(g, 3);
   if (num_exits > 1) {
      build_exit(g, &exits[1], tested);
      body(g, 1);
   }
   if (two_counters)
      advance(g, &second, &other);
   nc_gen_assignment(g);
   nc_gen_end_scope(g, outer.scope);

   if (layout == STEP_IN_CONTINUE) {
      if (!nir_loop_has_continue_construct(loop.loop))
         nir_loop_add_continue_construct(loop.loop);
      b->cursor = nir_before_cf_list(&loop.loop->continue_list);
      count = (struct count){.now = nir_load_var(b, counter.var)};
   }
   if (layout != STEP_FIRST)
      advance(g, &counter, &count);
   if (layout == EXIT_LAST)
      build_exit(g, &exits[0], &count);
   nc_gen_end_scope(g, outer.scope);
   leave(g, &outer);

   if (array)
      nc_gen_keep_exact(g, nir_load_array_var_imm(b, array, (int64_t)largest));

   /* The header's values live on after the loop, where they may diverge though they did not in it.
    */
   if (nc_one_in(g->stream, 2))
      nc_gen_keep(g, value);
}

/* A loop that is there only to be left, as front ends make for a `switch` or an early return. */
static void
single_trip(struct nc_gen *g, bool uniform)
{
   struct nc_gen_loop loop = {.uniform = uniform};
   const struct enclosing outer = enter(g, &loop);
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      nc_gen_jump(g);
      body(g, 1);
   }
   nc_gen_end_scope(g, outer.scope);
   nir_jump(&g->b, nir_jump_break);
   leave(g, &outer);
}

void
nc_gen_loop(struct nc_gen *g)
{
   if (g->depth >= NC_GEN_MAX_DEPTH || g->loop_depth >= MAX_LOOP_DEPTH)
      return;
   const unsigned locals = g->num_locals;
   for (unsigned count = 1 + nc_one_in(g->stream, 3); count; count--)
      nc_gen_add_local(g);
   const bool uniform = nc_gen_is_uniform(g) && nc_one_in(g->stream, g->uniform_one_in);
   (nc_one_in(g->stream, 8) ? single_trip : counted_loop)(g, uniform);
   nc_gen_end_locals(g, locals);
}

void
nc_gen_endless_loop(struct nc_gen *g)
{
   struct nc_gen_loop loop = {.may_continue = true};
   const struct enclosing outer = enter(g, &loop);
   body(g, 3);
   nc_gen_end_scope(g, outer.scope);
   leave(g, &outer);
}
