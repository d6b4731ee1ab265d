/* SPDX-License-Identifier: MIT */

/* A call that reads and writes a vector, between its caller's accesses to that vector. No pass may
 * forward, merge or delete those across the call.
 */

#include "fuzz/gen/arguments.h"

#define VECTOR_BYTES 16

enum parameter {
   POINTER,
   INDEX,
   CONDITION,
   NUM_PARAMETERS
};

/* `element` is of `global`, if the callee names that itself. */
struct vector {
   nir_deref_instr *element;
   nir_variable *global;
};

static nir_deref_instr *
vector_in_buffer(struct nc_gen *g, nir_variable_mode mode)
{
   nir_builder *b = &g->b;
   nir_def *pointer = nir_iadd_imm(b, nc_gen_own_offset(g), NC_GEN_MEMORY_BYTES - VECTOR_BYTES);
   if (mode == nir_var_mem_ssbo) {
      pointer = nc_gen_buffer_pointer(g, mode, NC_GEN_SLOT_SSBO, pointer);
   } else {
      nir_def *address = nc_gen_memory_address(g, false);
      pointer = nir_iadd(b, address, nir_u2uN(b, pointer, address->bit_size));
   }
   return nir_build_deref_cast_with_alignment(b, pointer, mode, glsl_uvec4_type(), 0, VECTOR_BYTES,
                                              0);
}

static struct vector
new_vector(struct nc_gen *g)
{
   static const nir_variable_mode modes[] = {nir_var_function_temp, nir_var_shader_temp,
                                             nir_var_mem_shared, nir_var_mem_ssbo,
                                             nir_var_mem_global};
   nir_builder *b = &g->b;
   const unsigned count = g->lowered ? 2 : ARRAY_SIZE(modes) - g->vulkan;
   const nir_variable_mode mode = modes[nc_choose(g->stream, count)];
   if (mode & (nir_var_mem_ssbo | nir_var_mem_global))
      return (struct vector){vector_in_buffer(g, mode), NULL};

   const bool shared = mode == nir_var_mem_shared;
   const struct glsl_type *type =
      glsl_array_type(glsl_uvec4_type(), shared ? g->invocations : 2, 0);
   nir_variable *var = mode == nir_var_function_temp
                          ? nir_local_variable_create(b->impl, type, "passed")
                          : nir_variable_create(b->shader, mode, type, "passed");
   nir_deref_instr *array = nir_build_deref_var(b, var);
   nir_def *index = shared ? g->invocation : nir_imm_int(b, 1);
   return (struct vector){nir_build_deref_array(b, array, nir_u2uN(b, index, array->def.bit_size)),
                          mode == nir_var_function_temp ? NULL : var};
}

/* What it has read goes into the third lane, which the caller writes only once. */
static void
build_callee(struct nc_gen *g, nir_function *function, const struct vector *v, bool halts)
{
   nir_builder own = nir_builder_at(nir_before_impl(nir_function_impl_create(function)));
   nir_builder *b = &own;
   nir_deref_instr *element =
      v->global
         ? nir_build_deref_array(b, nir_build_deref_var(b, v->global), nir_load_param(b, INDEX))
         : nir_build_deref_cast(b, nir_load_param(b, POINTER), v->element->modes, v->element->type,
                                0);
   nir_def *old = nir_load_deref(b, element);
   nir_def *sum = nir_iadd(b, nir_imul_imm(b, nir_channel(b, old, 0), 3), nir_channel(b, old, 1));
   sum = nir_iadd(b, sum, nir_channel(b, old, 2));

   /* A callee with branches, or with a barrier, is inlined by other rules. */
   nir_if *guard = nc_one_in(g->stream, 3) ? nir_push_if(b, nir_load_param(b, CONDITION)) : NULL;
   nir_store_deref(b, element, nir_replicate(b, sum, 4), 4 | nc_choose(g->stream, 4));
   if (guard)
      nir_pop_if(b, guard);
   if (nc_one_in(g->stream, 6)) {
      nir_barrier(b, .memory_scope = SCOPE_WORKGROUP, .memory_semantics = NIR_MEMORY_ACQ_REL,
                  .memory_modes = nir_var_mem_global);
   }
   if (halts)
      nir_jump(b, nir_jump_halt);
}

static void
call(struct nc_gen *g, const struct vector *v, nir_def *condition, bool halts)
{
   nir_builder *b = &g->b;
   nir_def *args[NUM_PARAMETERS] = {
      [POINTER] = v->global ? g->invocation : &v->element->def,
      [INDEX] = v->global ? v->element->arr.index.ssa : g->invocation,
      [CONDITION] = condition,
   };
   nir_function *function = nc_gen_function(g, args, NUM_PARAMETERS);
   build_callee(g, function, v, halts);
   nir_build_call(b, function, NUM_PARAMETERS, args);
}

static void
touch(struct nc_gen *g, const struct vector *v)
{
   for (unsigned count = nc_choose(g->stream, 3); count; count--) {
      if (nc_one_in(g->stream, 3))
         nc_gen_store_result(g, nir_load_deref(&g->b, v->element));
      else
         nir_store_deref(&g->b, v->element, nc_gen_input(g, nir_type_int, 32, 4),
                         1 + nc_choose(g->stream, 3));
   }
}

void
nc_gen_call_between_accesses(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->portable || g->in_helper)
      return;

   const struct vector v = new_vector(g);
   nir_def *condition = nir_test_mask(b, g->invocation, 2);
   nir_store_deref(b, v.element, nc_gen_input(g, nir_type_int, 32, 4), 0xf);
   touch(g, &v);

   const unsigned where = nc_choose(g->stream, 6);
   if (where == 0 && !g->loop_depth) {
      nir_variable *counter = nc_gen_begin_frame(g);
      call(g, &v, condition, false);
      nc_gen_end_frame(g, counter);
   } else if (where <= 2) {
      /* Where a callee halts, no other statement expects invocations to have ended. */
      const bool halts = where == 2 && !g->loop_depth && nc_one_in(g->stream, 4);
      nir_push_if(b, halts ? nir_ine_imm(b, g->zero, 0) : nir_test_mask(b, g->invocation, 1));
      call(g, &v, condition, halts);
      nir_pop_if(b, NULL);
   } else {
      call(g, &v, condition, false);
   }

   touch(g, &v);
   nc_gen_store_result(g, nir_load_deref(b, v.element));
}
