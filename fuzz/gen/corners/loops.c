/* SPDX-License-Identifier: MIT */

/* Loops that are there for loop analysis. */

#include "fuzz/gen/gen.h"

/* What the analysis knows of a loop, such as its cost, goes stale with any change in it. So a pass
 * that keeps too much metadata shows here, whatever it works on.
 */
nir_variable *
nc_gen_begin_frame(struct nc_gen *g)
{
   nir_variable *counter = nc_gen_variable(g, nir_imm_int(&g->b, 0), "once");
   nir_push_loop(&g->b);
   return counter;
}

void
nc_gen_end_frame(struct nc_gen *g, nir_variable *counter)
{
   nir_builder *b = &g->b;
   nir_def *trips = nir_iadd_imm(b, nir_load_var(b, counter), 1);
   nir_store_var(b, counter, trips, 1);
   nir_break_if(b, nir_uge_imm(b, trips, 1));
   nir_pop_loop(b, NULL);
}

static nir_variable *
filled_array(struct nc_gen *g, unsigned length)
{
   nir_builder *b = &g->b;
   const bool is_vector = length <= 4 && nc_one_in(g->stream, 4);
   const struct glsl_type *type =
      is_vector ? glsl_uvec_type(length) : glsl_array_type(glsl_uint_type(), length, 0);
   nir_variable *var = nir_local_variable_create(b->impl, type, "walked");
   nir_def *first = nc_gen_exact(g, 32, 1);
   for (unsigned i = 0; i < length; i++)
      nir_store_array_var_imm(b, var, i, nir_iadd_imm(b, first, 7ull * i), 1);
   return var;
}

static nir_deref_instr *
element(struct nc_gen *g, nir_variable *array, nir_def *index)
{
   return nir_build_deref_array(&g->b, nir_build_deref_var(&g->b, array), index);
}

/* `for (i = 0; i < n; i++)` over two arrays, where only a run knows that `n` is within both. The
 * number of trips is then guessed from a length, and the loop is unrolled in part.
 */
void
nc_gen_array_walk(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->loop_depth)
      return;
   const unsigned bit_size = nir_get_ptr_bitsize(b->shader), length = 2 + nc_choose(g->stream, 3);
   nir_variable *arrays[2];
   for (unsigned i = 0; i < 2; i++)
      arrays[i] = filled_array(g, length + nc_choose(g->stream, 2));

   /* It is at most `length`, by a way that range analysis does not follow. */
   nir_def *limit = nir_isub_imm(b, length, nc_gen_index(g, length, bit_size));
   nir_def *sought = nc_gen_exact(g, 32, 1);
   nir_variable *counter = nc_gen_variable(g, nir_imm_intN_t(b, 0, bit_size), "counter");
   nir_variable *sum = nc_gen_variable(g, sought, "sum");

   nir_push_loop(b);
   nir_def *i = nir_load_var(b, counter);
   nir_def *done = (nc_one_in(g->stream, 2) ? nir_ige : nir_uge)(b, i, limit);
   if (nc_one_in(g->stream, 4)) {
      nir_variable *longer = filled_array(g, length + 1);
      nir_def *found = nir_ieq(b, nir_load_deref(b, element(g, longer, i)), sought);
      done = nc_one_in(g->stream, 2) ? nir_ior(b, found, done) : nir_ior(b, done, found);
   }
   nir_break_if(b, done);

   nir_def *value = nir_load_deref(b, element(g, arrays[0], i));
   nir_store_var(b, sum, nir_iadd(b, nir_imul_imm(b, nir_load_var(b, sum), 3), value), 1);
   if (nc_one_in(g->stream, 3) && glsl_type_is_array(arrays[0]->type) &&
       glsl_type_is_array(arrays[1]->type))
      nir_copy_deref(b, element(g, arrays[1], i), element(g, arrays[0], i));
   else
      nir_store_deref(b, element(g, arrays[1], i), nir_inot(b, value), 1);
   nir_store_var(b, counter, nir_iadd_imm(b, i, 1), 1);
   nir_pop_loop(b, NULL);

   nc_gen_keep_exact(g, nir_load_var(b, sum));
   nc_gen_keep_exact(g, nir_load_array_var_imm(b, arrays[1], length - 1));
}

static void
maybe_store(struct nc_gen *g, nir_def *value)
{
   if (nc_one_in(g->stream, 6))
      nc_gen_store_result(g, value);
}

/* Exits that follow each other, with little or nothing between or in them. */
void
nc_gen_adjacent_exits(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->loop_depth)
      return;
   nir_def *limit = nir_iand_imm(b, nc_gen_exact(g, 32, 1), 3);
   nir_variable *counter = nc_gen_variable(g, nir_imm_int(b, 0), "counter");
   bool in_else = nc_one_in(g->stream, 2);

   nir_push_loop(b);
   nir_def *i = nir_load_var(b, counter);
   for (unsigned count = 2 + nc_one_in(g->stream, 4); count; count--) {
      nir_def *leaves = count == 1 ? nir_uge_imm(b, i, 2 + nc_choose(g->stream, 3))
                                   : nir_ieq(b, i, nir_iadd_imm(b, limit, count - 2));
      in_else ^= nc_one_in(g->stream, 6);
      nir_push_if(b, in_else ? nir_inot(b, leaves) : leaves);
      for (unsigned side = 0; side < 2; side++) {
         maybe_store(g, i);
         if (side == in_else)
            nir_jump(b, nir_jump_break);
         if (!side)
            nir_push_else(b, NULL);
      }
      nir_pop_if(b, NULL);
      maybe_store(g, i);
   }
   nc_gen_store_result(g, i);
   nir_store_var(b, counter, nir_iadd_imm(b, i, 1), 1);
   nir_pop_loop(b, NULL);
}
