/* SPDX-License-Identifier: MIT */

/* Statements for the passes that go by how a variable is declared. */

#include "fuzz/gen/arguments.h"

#define MAX_BLOCKS 3

static const struct glsl_type *
block_type(const struct glsl_type *member, unsigned offset)
{
   const glsl_struct_field field = {
      .type = member, .name = "words", .location = -1, .offset = (int)offset};
   return glsl_interface_type(&field, 1, GLSL_INTERFACE_PACKING_STD430, false, "Block");
}

static void
wait_for_shared_memory(struct nc_gen *g)
{
   nir_barrier(&g->b, .execution_scope = SCOPE_WORKGROUP, .memory_scope = SCOPE_WORKGROUP,
               .memory_semantics = NIR_MEMORY_ACQ_REL, .memory_modes = nir_var_mem_shared);
}

/* Shared blocks with an explicit layout. Some are aliased, so each is used while no other is. */
void
nc_gen_shared_blocks(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (!b->shader->info.shared_memory_explicit_layout || !nc_gen_is_uniform(g))
      return;
   for (unsigned count = 1 + nc_choose(g->stream, MAX_BLOCKS); count; count--) {
      const unsigned bit_size = 8u << nc_choose(g->stream, 4), bytes = bit_size / 8;
      const struct glsl_type *array = glsl_array_type(
         glsl_uintN_t_type(bit_size), g->invocations + nc_choose(g->stream, 4), bytes);
      const struct glsl_type *type = block_type(array, bytes * nc_choose(g->stream, 3));
      nir_variable *var = nir_variable_create(b->shader, nir_var_mem_shared, type, "block");
      var->interface_type = type;
      NC_IF_MESA_HAS(aliased_shared_memory,
                     var->data.aliased_shared_memory = nc_one_in(g->stream, 2), );

      nir_deref_instr *words = nir_build_deref_struct(b, nir_build_deref_var(b, var), 0);
      nir_store_deref(b, nir_build_deref_array(b, words, g->invocation),
                      nc_gen_exact(g, bit_size, 1), 1);
      wait_for_shared_memory(g);
      nir_def *partner = nir_ixor(b, g->invocation, nir_imm_int(b, 1));
      nc_gen_keep_exact(g, nir_load_deref(b, nir_build_deref_array(b, words, partner)));
      wait_for_shared_memory(g);
   }
}

static void
declare_slot(struct nc_gen *g, nir_variable_mode mode, unsigned slot, unsigned words)
{
   nir_foreach_variable_with_modes(var, g->b.shader, mode) {
      if (var->data.driver_location == slot)
         return;
   }
   const struct glsl_type *type = block_type(glsl_array_type(glsl_uint_type(), words, 4), 0);
   nir_variable *var = nir_variable_create(g->b.shader, mode, type, "block");
   var->interface_type = type;
   var->data.binding = var->data.driver_location = slot;
}

/* Loads from GL's default uniform block, for which the push constants stand. */
void
nc_gen_default_uniforms(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->portable || g->vulkan || g->in_helper || g->buffer_format != NC_GEN_INDEX_AND_OFFSET ||
       !nc_source_mentions(g->favoured, "nir_intrinsic_load_uniform "))
      return;
   if (!g->uniform_unit) {
      g->uniform_unit = nc_one_in(g->stream, 3) ? 4 : 16;
      b->shader->num_uniforms =
         (nc_gen_push_constants(g) + NC_GEN_CONSTANT_BYTES) / g->uniform_unit;
      nc_gen_block_index(g, nir_var_mem_ubo, 0);
      declare_slot(g, nir_var_mem_ubo, 0, NC_GEN_MEMORY_BYTES / 4);
   }

   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const unsigned skipped = nc_choose(g->stream, 2), added = nc_choose(g->stream, 2);
      nir_def *offset = nc_one_in(g->stream, 2) ? nir_imm_int(b, 0) : nc_gen_index(g, 2, 32);
      nc_gen_keep_exact(
         g, nir_load_uniform(b, 1 + nc_choose(g->stream, 4), 32, nir_iadd_imm(b, offset, added),
                             .base = (int)(nc_gen_push_constants(g) / g->uniform_unit + skipped),
                             .range = NC_GEN_CONSTANT_BYTES / g->uniform_unit - skipped,
                             .dest_type = nir_type_uint32));
   }
}

/* Offsets from `amul`, in buffers that are declared small, large or without a size. */
void
nc_gen_address_products(struct nc_gen *g)
{
   static const nir_variable_mode modes[] = {nir_var_mem_ssbo, nir_var_mem_ubo, nir_var_mem_global};
   static const unsigned lengths[] = {64, 0, 1 << 21, (1 << 21) - 1};
   nir_builder *b = &g->b;
   if (g->portable || g->vulkan || g->in_helper ||
       !nc_source_mentions(g->favoured, "nir_lower_amul "))
      return;

   const unsigned scope = g->num_values;
   nir_if *never = nir_push_if(b, nir_ine_imm(b, g->zero, 0));
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      struct nc_place place = {.mode = nc_pick(g->stream, modes), .align_mul = 4, .range = ~0u};
      place.offset = nir_amul(b, nc_gen_input(g, nir_type_int, 32, 1), nir_imm_int(b, 12));
      if (nc_one_in(g->stream, 2))
         place.offset = nir_iadd(b, nir_amul(b, g->invocation, nir_imm_int(b, 20)), place.offset);
      if (place.mode == nir_var_mem_global) {
         place.offset = nir_iadd(b, nir_u2uN(b, place.offset, g->output->bit_size), g->output);
      } else {
         const unsigned slot = place.mode == nir_var_mem_ssbo ? nc_choose(g->stream, 2) : 0;
         place.block = nc_gen_block_index(g, place.mode, slot);
         declare_slot(g, place.mode, slot, nc_pick(g->stream, lengths));
         if (nc_one_in(g->stream, 4))
            place.block = nir_iadd(b, place.block, g->zero);
      }

      const unsigned what = place.mode == nir_var_mem_ubo ? 0 : nc_choose(g->stream, 3);
      if (what == 0)
         nc_gen_store_result(g, nc_gen_load(g, &place, 1, 32));
      else if (what == 1)
         nc_gen_store(g, &place, g->invocation, 1);
      else
         nc_gen_atomic(g, &place, nir_atomic_op_iadd, g->invocation, NULL);
   }
   nc_gen_end_scope(g, scope);
   nir_pop_if(b, never);
}

static nir_def *
inexact_product(struct nc_gen *g, nir_def *x)
{
   return nir_fmul(&g->b, x, nc_gen_input(g, nir_type_float, 32, 1));
}

static nir_def *
through_variables(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   nir_variable *var = nc_gen_variable(g, x, "first");
   if (nc_one_in(g->stream, 2))
      return nir_load_var(b, var);
   nir_variable *copy = nir_local_variable_create(b->impl, var->type, "second");
   nir_copy_var(b, copy, var);
   return nir_load_var(b, copy);
}

static nir_def *
through_buffer(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   nir_def *address = nir_iadd_imm(b, g->output, NC_GEN_OUTPUT_BYTES - 4);
   nir_deref_instr *word = nir_build_deref_cast_with_alignment(b, address, nir_var_mem_global,
                                                               glsl_float_type(), 0, 4, 0);
   nir_store_deref(b, word, x, 1);
   return nir_load_deref(b, word);
}

static nir_def *
through_branch(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   nir_def *other = nc_gen_input(g, nir_type_float, 32, 1);
   const bool decides = nc_one_in(g->stream, 2);
   nir_push_if(b, decides ? nir_flt(b, x, other) : nir_test_mask(b, g->invocation, 1));
   nir_def *taken = inexact_product(g, decides ? other : x);
   nir_pop_if(b, NULL);
   return nir_if_phi(b, taken, other);
}

/* Arithmetic that reaches an invariant variable by way of memory and branches. */
void
nc_gen_invariant(struct nc_gen *g)
{
   static nir_def *(*const ways[])(struct nc_gen *, nir_def *) = {
      inexact_product, through_variables, through_buffer, through_branch};
   nir_builder *b = &g->b;
   if (g->portable || !nc_source_mentions(g->favoured, "nir_propagate_invariant "))
      return;
   nir_def *x = inexact_product(g, nc_gen_input(g, nir_type_float, 32, 1));
   for (unsigned count = nc_choose(g->stream, 4); count; count--)
      x = nc_pick(g->stream, ways)(g, x);

   nir_variable *var =
      nc_one_in(g->stream, 2)
         ? nir_local_variable_create(b->impl, glsl_float_type(), "result")
         : nir_variable_create(b->shader, nir_var_shader_temp, glsl_float_type(), "result");
   var->data.invariant = true;
   nir_store_var(b, var, x, 1);
   nc_gen_store_result(g, nir_load_var(b, var));
}
