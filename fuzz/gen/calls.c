/* SPDX-License-Identifier: MIT */

/* Functions, of which some have unstructured control flow. Each is given the kernel's addresses, a
 * value, and a pointer for what it returns.
 */

#include "fuzz/gen/gen.h"

#define MAX_BLOCKS 12
#define MAX_STEPS 12

enum parameter {
   INPUT,
   UNIFORM_INPUT,
   OUTPUT,
   INVOCATION,
   ZERO,
   VALUE,
   RESULT,
   NUM_PARAMETERS
};

struct call {
   nir_function *function;
   nir_def *args[NUM_PARAMETERS];
   nir_variable *result;
};

nir_function *
nc_gen_function(struct nc_gen *g, nir_def *const *args, unsigned count)
{
   nir_function *function = nir_function_create(g->b.shader, NULL);
   function->name =
      ralloc_asprintf(function, "helper%u", exec_list_length(&g->b.shader->functions));
   function->should_inline = nc_one_in(g->stream, 4);
   function->num_params = count;
   function->params = rzalloc_array(g->b.shader, nir_parameter, count);
   for (unsigned i = 0; i < count; i++) {
      function->params[i].num_components = args[i]->num_components;
      function->params[i].bit_size = args[i]->bit_size;
   }
   return function;
}

static struct call
declare(struct nc_gen *g)
{
   nir_def *value = nc_gen_exact(g, 32, 1);
   struct call call = {
      .args = {g->input, g->uniform_input, g->output, g->invocation, g->zero, value},
      .result = nc_gen_variable(g, value, "returned"),
   };
   call.args[RESULT] = &nir_build_deref_var(&g->b, call.result)->def;

   call.function = nc_gen_function(g, call.args, NUM_PARAMETERS);
   return call;
}

/* Makes `g` build the function's body. Returns what leave_function() needs. */
static struct nc_gen
enter_function(struct nc_gen *g, const struct call *call)
{
   const struct nc_gen caller = *g;
   g->b = nir_builder_at(nir_before_impl(nir_function_impl_create(call->function)));
   nc_copy_float_controls(&g->b, &caller.b);
   g->in_helper = g->divergent = true;
   g->depth++;
   g->loop = NULL;
   g->num_values = g->num_objects = g->num_locals = 0;
   g->input = nir_load_param(&g->b, INPUT);
   g->uniform_input = nir_load_param(&g->b, UNIFORM_INPUT);
   g->output = nir_load_param(&g->b, OUTPUT);
   g->invocation = nir_load_param(&g->b, INVOCATION);
   g->zero = nir_load_param(&g->b, ZERO);
   g->position = NULL;
   return caller;
}

static void
leave_function(struct nc_gen *g, struct nc_gen *caller)
{
   caller->budget = g->budget;
   caller->output_used = g->output_used;
   caller->num_arguments = g->num_arguments;
   caller->wishes = g->wishes;
   *g = *caller;
}

static void
give_back(struct nc_gen *g, nir_def *value)
{
   nir_builder *b = &g->b;
   nir_def *pointer = nir_load_param(b, RESULT);
   nir_store_deref(b, nir_build_deref_cast(b, pointer, nir_var_function_temp, glsl_uint_type(), 0),
                   value, 1);
}

static void
make_calls(struct nc_gen *g, struct call *call)
{
   for (unsigned count = 1 + nc_one_in(g->stream, 4); count; count--) {
      nir_build_call(&g->b, call->function, NUM_PARAMETERS, call->args);
      call->args[VALUE] = nir_load_var(&g->b, call->result);
   }
   nc_gen_keep_exact(g, call->args[VALUE]);
}

void
nc_gen_call(struct nc_gen *g)
{
   if (g->depth >= NC_GEN_MAX_DEPTH - 1)
      return;
   struct call call = declare(g);
   nir_variable *global = NULL;
   if (!g->portable && nc_one_in(g->stream, 3)) {
      global = nir_variable_create(g->b.shader, nir_var_shader_temp, glsl_uint_type(), "global");
      nir_store_var(&g->b, global, call.args[VALUE], 1);
   }

   struct nc_gen caller = enter_function(g, &call);
   nc_gen_keep_exact(g, nir_load_param(&g->b, VALUE));
   if (global)
      nir_store_var(&g->b, global, nir_iadd_imm(&g->b, nir_load_var(&g->b, global), 3), 1);
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      (nc_one_in(g->stream, 3) ? nc_gen_loop : nc_gen_jump)(g);
      nc_gen_statement(g);
      give_back(g, nc_gen_exact(g, 32, 1));
   }
   nc_gen_end_scope(g, 0);
   if (nc_one_in(g->stream, 4))
      nir_jump(&g->b, nir_jump_return);
   leave_function(g, &caller);
   make_calls(g, &call);
   if (global)
      nc_gen_keep_exact(g, nir_load_var(&g->b, global));
}

/* A graph of blocks, in which a hash records the path that is taken. Each block can go on to the
 * next, and goes back only while there are steps left. The graph is reducible: on others, whether
 * nir_lower_goto_ifs asserts depends on addresses, so a seed would not give the same cases.
 */
static void
build_graph(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_function_impl *impl = b->impl;
   nir_variable *path = nc_gen_variable(g, nir_load_param(b, VALUE), "path");
   nir_variable *steps = nc_gen_variable(g, nir_imm_int(b, 0), "steps");
   impl->structured = false;

   nir_block *blocks[MAX_BLOCKS + 1];
   const unsigned last = 2 + nc_choose(g->stream, MAX_BLOCKS - 1);
   for (unsigned i = 0; i <= last; i++) {
      blocks[i] = nir_block_create(b->shader);
      blocks[i]->cf_node.parent = &impl->cf_node;
      exec_list_push_tail(&impl->body, &blocks[i]->cf_node.node);
   }
   nir_goto(b, blocks[0]);

   unsigned bypassed = 0;
   for (unsigned i = 0; i < last; i++) {
      b->cursor = nir_after_block(blocks[i]);
      nir_def *hash = nir_iadd_imm(b, nir_imul_imm(b, nir_load_var(b, path), 0x9e3779b1), i + 1);
      nir_def *count = nir_iadd_imm(b, nir_load_var(b, steps), 1);
      nir_store_var(b, path, hash, 1);
      nir_store_var(b, steps, count, 1);

      unsigned target = nc_choose(g->stream, last + 1);
      if (target <= i && (bypassed & BITFIELD_BIT(target)))
         target = i + 1;
      if (target > i)
         bypassed |= BITFIELD_RANGE(i + 1, target - i - 1);
      nir_def *taken = nir_test_mask(b, hash, BITFIELD_BIT(16 + nc_choose(g->stream, 8)));
      if (target <= i)
         taken = nir_iand(b, taken, nir_ult_imm(b, count, MAX_STEPS));
      if (target == i + 1)
         nir_goto(b, blocks[target]);
      else if (nc_one_in(g->stream, 2))
         nir_goto_if(b, blocks[i + 1], nir_inot(b, taken), blocks[target]);
      else
         nir_goto_if(b, blocks[target], taken, blocks[i + 1]);
   }
   b->cursor = nir_after_block(blocks[last]);
   give_back(g, nir_load_var(b, path));
   nir_goto(b, impl->end_block);
   nir_sort_unstructured_blocks(impl);
}

void
nc_gen_gotos(struct nc_gen *g)
{
   if (g->portable || g->loop_depth)
      return;
   struct call call = declare(g);
   struct nc_gen caller = enter_function(g, &call);
   build_graph(g);
   leave_function(g, &caller);
   make_calls(g, &call);
}
