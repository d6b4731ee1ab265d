/* SPDX-License-Identifier: MIT */

/* Local structs, matrices and arrays that are filled or copied as a whole. */

#include "fuzz/gen/gen.h"

#define MAX_COPIED_BYTES 64

static nir_deref_instr *
part_of(struct nc_gen *g, nir_deref_instr *deref, unsigned index)
{
   return glsl_type_is_struct(deref->type) ? nir_build_deref_struct(&g->b, deref, index)
                                           : nir_build_deref_array_imm(&g->b, deref, index);
}

/* A vector may be stored in two parts, of which the second has other values in the other lanes. */
static void
store_constants(struct nc_gen *g, nir_deref_instr *deref, uint64_t *state)
{
   if (!glsl_type_is_vector_or_scalar(deref->type)) {
      for (unsigned i = 0; i < glsl_get_length(deref->type); i++)
         store_constants(g, part_of(g, deref, i), state);
      return;
   }

   const unsigned width = deref->type->vector_elements, bit_size = glsl_get_bit_size(deref->type);
   const unsigned all = nir_component_mask(width);
   const unsigned first = nc_splitmix64(state) % 4 ? all : 1 + nc_splitmix64(state) % all;
   for (unsigned mask = first; mask; mask = mask == first ? all & ~first : 0) {
      nir_const_value lanes[NIR_MAX_VEC_COMPONENTS];
      for (unsigned c = 0; c < width; c++)
         lanes[c] = nir_const_value_for_uint(nc_splitmix64(state) % 251, bit_size);
      nir_store_deref(&g->b, deref, nir_build_imm(&g->b, width, bit_size, lanes), mask);
   }
}

static nir_deref_instr *
any_leaf(struct nc_gen *g, nir_deref_instr *deref)
{
   while (!glsl_type_is_vector_or_scalar(deref->type)) {
      const unsigned length = glsl_get_length(deref->type);
      deref =
         glsl_type_is_struct(deref->type) || length == 1 || nc_one_in(g->stream, 3)
            ? part_of(g, deref, nc_choose(g->stream, length))
            : nir_build_deref_array(&g->b, deref, nc_gen_index(g, length, deref->def.bit_size));
   }
   return deref;
}

/* An array of constant structs or matrices. One store may not always be made, or may follow a load.
 */
void
nc_gen_aggregate_table(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->portable)
      return;
   const struct glsl_type *entry = g->vulkan && nc_one_in(g->stream, 2)
                                      ? glsl_matrix_type(GLSL_TYPE_FLOAT, 3, 2)
                                      : nc_gen_type(g, 32);
   const unsigned length = 2 + nc_choose(g->stream, 3);
   nir_variable *var =
      nir_local_variable_create(b->impl, glsl_array_type(entry, length, 0), "table");
   nir_deref_instr *table = nir_build_deref_var(b, var);
   uint64_t state = nc_choose_byte(g->stream);

   /* If all of them are in a branch, its reader is on another with the same condition. */
   const unsigned how = nc_choose(g->stream, 8);
   nir_def *odd = nir_test_mask(b, g->invocation, 1);
   nir_if *guard = how == 0 ? nir_push_if(b, odd) : NULL;
   store_constants(g, table, &state);
   if (guard)
      nir_pop_if(b, guard);
   if (how == 1)
      nc_gen_store_result(g, nir_load_deref(b, any_leaf(g, table)));

   const unsigned scope = g->num_values;
   guard = how == 0 || how == 2 ? nir_push_if(b, odd) : NULL;
   if (how >= 1 && how <= 3)
      store_constants(g, part_of(g, table, nc_choose(g->stream, length)), &state);
   if (how == 2)
      nir_pop_if(b, guard);
   for (unsigned count = 2 + nc_choose(g->stream, 3); count; count--)
      nc_gen_store_result(g, nir_load_deref(b, any_leaf(g, table)));
   nc_gen_end_scope(g, scope);
   if (how == 0)
      nir_pop_if(b, guard);
}

static nir_deref_instr *
as_bytes(struct nc_gen *g, nir_deref_instr *deref)
{
   return nir_build_deref_cast(&g->b, &deref->def, deref->modes, glsl_uint8_t_type(), 1);
}

/* Every byte of it comes from the input. */
static nir_deref_instr *
filled_local(struct nc_gen *g, const struct glsl_type *type, unsigned offset)
{
   nir_builder *b = &g->b;
   nir_deref_instr *local = nir_build_deref_var(b, nir_local_variable_create(b->impl, type, "own"));
   nir_deref_instr *input = nir_build_deref_cast_with_alignment(
      b, nir_iadd_imm(b, g->input, offset), nir_var_mem_global, glsl_uint8_t_type(), 1, 8, 0);
   nir_memcpy_deref(b, local, input, nir_imm_intN_t(b, glsl_get_cl_size(type), g->input->bit_size));
   return local;
}

/* As it is, as bytes, or as a type that may be shorter than the copy. */
static nir_deref_instr *
any_view(struct nc_gen *g, nir_deref_instr *deref)
{
   const unsigned how = nc_choose(g->stream, 5);
   if (how < 4)
      return how < 2 ? deref : as_bytes(g, deref);
   const struct glsl_type *type = nc_gen_vector_type(g, glsl_get_cl_alignment(deref->type));
   return nir_build_deref_cast(&g->b, &deref->def, deref->modes, type, 0);
}

static void
store_leaves(struct nc_gen *g, nir_deref_instr *deref)
{
   if (glsl_type_is_vector_or_scalar(deref->type)) {
      nc_gen_store_result(g, nir_load_deref(&g->b, deref));
      return;
   }
   for (unsigned i = 0; i < glsl_get_length(deref->type); i++)
      store_leaves(g, part_of(g, deref, i));
}

/* Its size has 8 or 16 bits, and is about where 8 become negative. */
static void
copy_of_narrow_size(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const struct glsl_type *type = glsl_array_type(glsl_uint64_t_type(), 17, 8);
   nir_deref_instr *to = filled_local(g, type, 0), *from = filled_local(g, type, 8);
   nir_def *size = nc_one_in(g->stream, 3)
                      ? nir_imm_int(b, 129)
                      : nir_iadd_imm(b, nir_iand_imm(b, g->invocation, 3), 126);
   nir_memcpy_deref(b, to, from, nir_u2uN(b, size, nc_one_in(g->stream, 4) ? 16 : 8));
   for (unsigned i = 15; i < 17; i++)
      store_leaves(g, part_of(g, to, i));
}

/* memcpy between two locals with a layout, of all or nearly all of the smaller. */
void
nc_gen_whole_copy(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->portable || g->vulkan)
      return;
   if (nc_one_in(g->stream, 16)) {
      copy_of_narrow_size(g);
      return;
   }
   const struct glsl_type *types[2] = {nc_gen_laid_out(nc_gen_type(g, MAX_COPIED_BYTES))};
   const unsigned bytes = glsl_get_cl_size(types[0]), how = nc_choose(g->stream, 4);
   types[1] = how == 0   ? types[0]
              : how == 1 ? nc_gen_laid_out(nc_gen_type(g, MAX_COPIED_BYTES))
                         : glsl_array_type(glsl_uint8_t_type(), bytes + 4 * (how - 2), 1);
   const unsigned target = nc_choose(g->stream, 2);
   nir_deref_instr *to = filled_local(g, types[target], 0);
   nir_deref_instr *from = filled_local(g, types[!target], MAX_COPIED_BYTES);

   const unsigned size = MIN2(bytes, glsl_get_cl_size(types[1])) - nc_one_in(g->stream, 6);
   nir_deref_instr *view = any_view(g, to);
   nir_memcpy_deref(b, view, any_view(g, from), nir_imm_intN_t(b, size, g->input->bit_size));
   store_leaves(g, to);
}
