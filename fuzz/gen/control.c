/* SPDX-License-Identifier: MIT */

/* Branches, loops, jumps and calls. What a loop carries is kept in a variable, so that
 * nir_lower_vars_to_ssa places the phis whatever jumps the body has.
 */

#include "fuzz/gen/gen.h"

#define MAX_DEPTH 3
#define MAX_LOOP_DEPTH 2

struct carried {
   nir_variable *var;
   nir_alu_type kind;
   unsigned bit_size, width;
};

static struct carried
pick_shape(struct nc_gen *g)
{
   static const nir_alu_type kinds[] = {nir_type_int, nir_type_int, nir_type_float, nir_type_bool};
   struct carried shape = {.kind = nc_pick(g->stream, kinds)};
   shape.bit_size = nc_gen_bit_size(g, shape.kind);
   shape.width = nc_gen_width(g);
   return shape;
}

/* One side of an `if`, and its part in the phi after it. */
static struct nc_operand
branch(struct nc_gen *g, const struct carried *shape)
{
   const unsigned scope = g->num_values;
   for (unsigned count = nc_choose(g->stream, 3); count; count--)
      nc_gen_statement(g);
   const struct nc_operand result = nc_gen_value(g, shape->kind, shape->bit_size, shape->width);
   if (g->num_values > scope && g->values[g->num_values - 1].def == result.def)
      g->num_values--;
   nc_gen_end_scope(g, scope);
   return result;
}

void
nc_gen_if(struct nc_gen *g)
{
   if (g->depth >= MAX_DEPTH)
      return;
   const struct carried shape = pick_shape(g);
   nir_def *condition = nc_gen_exact(g, 1, 1);
   nc_gen_keep(g, (struct nc_operand){condition, nir_type_bool, false});

   g->depth++;
   nir_push_if(&g->b, condition);
   const struct nc_operand then = branch(g, &shape);
   nir_push_else(&g->b, NULL);
   const struct nc_operand otherwise = branch(g, &shape);
   nir_pop_if(&g->b, NULL);
   g->depth--;
   nc_gen_keep(g, (struct nc_operand){nir_if_phi(&g->b, then.def, otherwise.def), shape.kind,
                                      then.rounded || otherwise.rounded});
}

static nir_variable *
new_variable(struct nc_gen *g, nir_def *initial, const char *name)
{
   const struct glsl_type *lane =
      initial->bit_size == 1 ? glsl_bool_type() : glsl_uintN_t_type(initial->bit_size);
   nir_variable *var = nir_local_variable_create(
      g->b.impl, glsl_vector_type(glsl_get_base_type(lane), initial->num_components), name);
   nir_store_var(&g->b, var, initial, ~0u);
   return var;
}

/* A counter that meets its limit in a few steps, in one of the ways that loop analysis knows. */
struct counter {
   nir_variable *var;
   nir_op advance, keep_going;
   nir_def *step, *limit;
   bool limit_first;
};

static struct counter
start_counter(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const unsigned bit_size = nc_one_in(g->stream, 3) ? nc_gen_bit_size(g, nir_type_int) : 32;
   const unsigned trips = 1 + nc_choose(g->stream, 4), form = nc_choose(g->stream, 8);
   int64_t start = nc_one_in(g->stream, 2) ? nc_choose(g->stream, 8) : 0;
   int64_t step = nc_one_in(g->stream, 2) ? 1 + nc_choose(g->stream, 3) : 1;
   int64_t limit = start + trips * step;
   struct counter counter = {.advance = nir_op_iadd, .keep_going = nir_op_ilt};
   switch (form) {
   case 1:
      counter.keep_going = nir_op_ult;
      limit -= nc_choose(g->stream, step);
      break;
   case 2: /* may wrap on its way */
      counter.keep_going = nir_op_ine;
      start = nc_edge_integer(nc_choose_bytes(g->stream, 2), bit_size);
      limit = (int64_t)((uint64_t)start + trips * step);
      break;
   case 3:
   case 4:
      counter.keep_going = form == 3 ? nir_op_ige : nir_op_ilt;
      counter.limit_first = form == 4;
      step = -step;
      limit = start + trips * step;
      break;
   case 5:
      counter.advance = nc_one_in(g->stream, 2) ? nir_op_imul : nir_op_ishl;
      start = 1 + start % 3;
      step = counter.advance == nir_op_imul ? 2 : 1;
      limit = start << trips;
      break;
   default:
      break;
   }

   const uint64_t mask = BITFIELD64_MASK(bit_size);
   counter.var = new_variable(g, nir_imm_intN_t(b, start & mask, bit_size), "counter");
   counter.step = nir_imm_intN_t(b, step & mask, counter.advance == nir_op_ishl ? 32 : bit_size);
   counter.limit =
      form == 6 ? nc_gen_index(g, 5, bit_size) : nir_imm_intN_t(b, limit & mask, bit_size);
   return counter;
}

static void
test_counter(struct nc_gen *g, const struct counter *counter, nir_def *value)
{
   nir_builder *b = &g->b;
   nir_def *go_on = counter->limit_first
                       ? nir_build_alu2(b, counter->keep_going, counter->limit, value)
                       : nir_build_alu2(b, counter->keep_going, value, counter->limit);
   if (nc_one_in(g->stream, 2)) {
      nir_break_if(b, nir_inot(b, go_on));
      return;
   }
   nir_push_if(b, go_on);
   nir_push_else(b, NULL);
   nir_jump(b, nir_jump_break);
   nir_pop_if(b, NULL);
}

static struct nc_operand
load_carried(struct nc_gen *g, const struct carried *carried)
{
   return (struct nc_operand){nir_load_var(&g->b, carried->var), carried->kind,
                              carried->kind == nir_type_float};
}

static void
update_carried(struct nc_gen *g, const struct carried *carried, struct nc_operand old)
{
   static const nir_op of_int[] = {nir_op_iadd, nir_op_ixor, nir_op_imul, nir_op_umax, nir_op_mov};
   nir_def *other = carried->kind == nir_type_float
                       ? nc_gen_value(g, carried->kind, carried->bit_size, carried->width).def
                       : nc_gen_exact(g, carried->bit_size, carried->width);
   const nir_op op = carried->kind == nir_type_int     ? nc_pick(g->stream, of_int)
                     : carried->kind == nir_type_float ? nir_op_fadd
                     : nc_one_in(g->stream, 2)         ? nir_op_ior
                                                       : nir_op_mov;
   nir_store_var(&g->b, carried->var,
                 op == nir_op_mov ? other : nir_build_alu2(&g->b, op, old.def, other), ~0u);
}

/* Without `ends`, the loop has no test. */
static void
counted_loop(struct nc_gen *g, bool ends)
{
   nir_builder *b = &g->b;
   struct carried carried = pick_shape(g);
   carried.var =
      new_variable(g, nc_gen_constant(g, carried.kind, carried.bit_size, carried.width), "carried");
   const struct counter counter = start_counter(g);
   /* A `continue` must not pass over the test, so it is allowed only below one at the top. */
   const bool test_last = nc_one_in(g->stream, 3);
   nir_loop *outer = g->continuable;
   const unsigned scope = g->num_values;

   g->depth++;
   g->loop_depth++;
   nir_loop *loop = nir_push_loop(b);
   g->continuable = test_last ? NULL : loop;
   nir_def *count = nir_load_var(b, counter.var);
   if (ends && !test_last)
      test_counter(g, &counter, count);
   nir_def *next = nir_build_alu2(b, counter.advance, count, counter.step);
   nir_store_var(b, counter.var, next, 1);

   const struct nc_operand old = load_carried(g, &carried);
   nc_gen_keep(g, old);
   nc_gen_keep(g, (struct nc_operand){count, nir_type_int, false});
   for (unsigned left = nc_choose(g->stream, 4); left; left--)
      nc_gen_statement(g);
   update_carried(g, &carried, old);
   nc_gen_end_scope(g, scope);
   if (ends && test_last)
      test_counter(g, &counter, nc_one_in(g->stream, 2) ? count : next);
   nir_pop_loop(b, NULL);
   g->continuable = outer;
   g->loop_depth--;
   g->depth--;

   if (ends)
      nc_gen_keep(g, load_carried(g, &carried));
   if (ends && nc_one_in(g->stream, 3))
      nc_gen_keep(g, (struct nc_operand){nir_load_var(b, counter.var), nir_type_int, false});
}

void
nc_gen_loop(struct nc_gen *g)
{
   if (g->depth < MAX_DEPTH && g->loop_depth < MAX_LOOP_DEPTH)
      counted_loop(g, true);
}

void
nc_gen_jump(struct nc_gen *g)
{
   if (!g->loop_depth && !g->in_helper)
      return;
   nir_jump_type type =
      g->continuable && nc_one_in(g->stream, 2) ? nir_jump_continue : nir_jump_break;
   if (g->in_helper && (!g->loop_depth || nc_one_in(g->stream, 3)))
      type = nir_jump_return;
   if (type == nir_jump_continue && !nir_loop_has_continue_construct(g->continuable))
      nir_loop_add_continue_construct(g->continuable);

   nir_push_if(&g->b, nc_gen_exact(g, 1, 1));
   if (nc_one_in(g->stream, 3))
      nir_push_else(&g->b, NULL);
   g->depth++;
   nc_gen_block(g, g->depth < MAX_DEPTH ? nc_choose(g->stream, 2) : 0);
   g->depth--;
   nir_jump(&g->b, type);
   nir_pop_if(&g->b, NULL);
}

/* Code that these inputs never reach may hold what a run could not: it is still compiled. */
void
nc_gen_dead_code(struct nc_gen *g)
{
   if (g->depth >= MAX_DEPTH || g->in_helper)
      return;
   nir_builder *b = &g->b;
   const unsigned scope = g->num_values;
   nir_push_if(b, nir_ine_imm(b, g->zero, 0));
   g->depth++;
   if (nc_one_in(g->stream, 2)) {
      counted_loop(g, false);
   } else {
      const struct carried shape = pick_shape(g);
      nc_gen_keep(
         g, (struct nc_operand){nir_undef(b, shape.width, shape.bit_size), shape.kind, false});
      nc_gen_block(g, 1 + nc_choose(g->stream, 3));
   }
   nc_gen_end_scope(g, scope);
   g->depth--;
   nir_pop_if(b, NULL);
}

/* A function that is given the input and output addresses and one value. */
void
nc_gen_call(struct nc_gen *g)
{
   if (g->in_helper || g->depth >= MAX_DEPTH)
      return;
   nir_def *args[] = {g->input, g->output, nc_gen_exact(g, 32, 1)};
   nir_function *function = nir_function_create(g->b.shader, NULL);
   function->name =
      ralloc_asprintf(function, "helper%u", exec_list_length(&g->b.shader->functions));
   function->num_params = ARRAY_SIZE(args);
   function->params = rzalloc_array(g->b.shader, nir_parameter, ARRAY_SIZE(args));
   for (unsigned i = 0; i < ARRAY_SIZE(args); i++) {
      function->params[i].num_components = 1;
      function->params[i].bit_size = args[i]->bit_size;
   }

   struct nc_gen helper = *g;
   helper.b = nir_builder_at(nir_before_impl(nir_function_impl_create(function)));
   nc_copy_float_controls(&helper.b, &g->b);
   helper.in_helper = true;
   helper.continuable = NULL;
   helper.num_values = helper.num_objects = helper.loop_depth = 0;
   helper.input = nir_load_param(&helper.b, 0);
   helper.output = nir_load_param(&helper.b, 1);
   nc_gen_keep(&helper, (struct nc_operand){nir_load_param(&helper.b, 2), nir_type_int, false});
   nc_gen_jump(&helper);
   nc_gen_block(&helper, 1 + nc_choose(g->stream, 3));

   g->budget = helper.budget;
   g->output_used = helper.output_used;
   nir_build_call(&g->b, function, ARRAY_SIZE(args), args);
}
