/* SPDX-License-Identifier: MIT */

/* Cooperative matrices of integers. As spirv_to_nir has it, each result is a new variable. Which
 * invocation holds which element is left open, so elements are only ever treated all alike.
 */

#include "fuzz/gen/arguments.h"

#define MAX_TILES 3

static struct glsl_cmat_description
description_of(const nir_deref_instr *matrix)
{
   return *glsl_get_cmat_description(matrix->type);
}

static unsigned
element_bits(struct glsl_cmat_description shape)
{
   return glsl_base_type_get_bit_size(shape.element_type);
}

static nir_deref_instr *
new_variable(struct nc_gen *g, const struct glsl_type *type)
{
   nir_builder *b = &g->b;
   nir_variable *var = nc_one_in(g->stream, 6)
                          ? nir_variable_create(b->shader, nir_var_shader_temp, type, "matrix")
                          : nir_local_variable_create(b->impl, type, "matrix");
   return nir_build_deref_var(b, var);
}

/* It may be an element of an array. Mesa's pass asserts if such a one is loaded, stored or
 * indexed, which would hide every other fault: see `cooperative-matrix-array` in docs/findings.md.
 */
static nir_deref_instr *
new_matrix(struct nc_gen *g, struct glsl_cmat_description shape)
{
   const struct glsl_type *type = glsl_cmat_type(&shape);
   if (!nc_one_in(g->stream, 3))
      return new_variable(g, type);
   nir_deref_instr *array = new_variable(g, glsl_array_type(type, 3, 0));
   return nir_build_deref_array_imm(&g->b, array, nc_choose(g->stream, 3));
}

/* By name, as older versions of Mesa lack some. NULL ends `srcs`. */
static nir_intrinsic_instr *
operate(struct nc_gen *g, const char *name, nir_def *const *srcs)
{
   nir_intrinsic_instr *intr = nc_gen_named_intrinsic(g, name);
   for (unsigned i = 0; srcs[i]; i++)
      intr->src[i] = nir_src_for_ssa(srcs[i]);
   nir_builder_instr_insert(&g->b, &intr->instr);
   return intr;
}

#define OPERATE(g, name, ...) operate(g, "cmat_" name, (nir_def *const[]){__VA_ARGS__, NULL})

static nir_deref_instr *
copy_to_variable(struct nc_gen *g, nir_deref_instr *matrix)
{
   nir_deref_instr *copy = new_variable(g, matrix->type);
   OPERATE(g, "copy", &copy->def, &matrix->def);
   return copy;
}

/* How a matrix lies in memory. */
struct layout {
   enum glsl_matrix_layout order;
   const struct glsl_type *unit; /* what the pointer points to */
   unsigned stride, bytes;       /* the first in units */
};

static struct layout
choose_layout(struct nc_gen *g, struct glsl_cmat_description shape)
{
   const bool by_rows = nc_one_in(g->stream, 2);
   struct layout layout = {
      .order = by_rows ? GLSL_MATRIX_LAYOUT_ROW_MAJOR : GLSL_MATRIX_LAYOUT_COLUMN_MAJOR,
      .unit = glsl_vector_type(shape.element_type, 1 + nc_one_in(g->stream, 3)),
   };
   const unsigned lanes = glsl_get_vector_elements(layout.unit);
   layout.stride = (by_rows ? shape.cols : shape.rows) / lanes + nc_one_in(g->stream, 3);
   layout.bytes =
      (by_rows ? shape.rows : shape.cols) * layout.stride * lanes * element_bits(shape) / 8;
   return layout;
}

static nir_def *
pointer_to(struct nc_gen *g, nir_def *address, const struct layout *layout)
{
   return &nir_build_deref_cast(&g->b, address, nir_var_mem_global, layout->unit,
                                glsl_get_cl_size(layout->unit))
              ->def;
}

static nir_deref_instr *
any_matrix(struct nc_gen *g, struct glsl_cmat_description shape)
{
   nir_builder *b = &g->b;
   nir_deref_instr *matrix = new_variable(g, glsl_cmat_type(&shape));
   if (nc_one_in(g->stream, 6)) {
      OPERATE(g, "construct", &matrix->def,
              nc_gen_uniform(g, nir_type_int, element_bits(shape), 1));
      return matrix;
   }
   const struct layout layout = choose_layout(g, shape);
   nir_def *address = nir_iadd_imm(b, g->uniform_input, 8ull * nc_choose(g->stream, 8));
   nir_intrinsic_set_matrix_layout(OPERATE(g, "load", &matrix->def, pointer_to(g, address, &layout),
                                           nir_imm_int(b, (int)layout.stride)),
                                   layout.order);
   return matrix;
}

static void
store_matrix(struct nc_gen *g, nir_deref_instr *matrix)
{
   nir_builder *b = &g->b;
   const struct layout layout = choose_layout(g, description_of(matrix));
   if (g->common_used + layout.bytes > NC_GEN_COMMON_BYTES)
      return;
   nir_def *offset = nir_iadd_imm(b, nc_gen_common_offset(g), g->common_used);
   nir_def *address = nc_gen_memory_address(g, false);
   address = nir_iadd(b, address, nir_u2uN(b, offset, address->bit_size));
   g->common_used += align(layout.bytes, 16);
   nir_intrinsic_set_matrix_layout(OPERATE(g, "store", pointer_to(g, address, &layout),
                                           &matrix->def, nir_imm_int(b, (int)layout.stride)),
                                   layout.order);
}

static unsigned
any_length(struct nc_gen *g)
{
   return NC_GEN_TILE * (1 + nc_choose(g->stream, MAX_TILES));
}

/* `for (i = 0; i < m.length(); i++) m[i] = 3 * m[i] + 1` */
static void
map_elements(struct nc_gen *g, nir_deref_instr *matrix)
{
   nir_builder *b = &g->b;
   const struct glsl_cmat_description shape = description_of(matrix);
   nir_variable *counter = nc_gen_variable(g, nir_imm_int(b, 0), "element");
   nir_push_loop(b);
   nir_def *i = nir_load_var(b, counter);
   nir_break_if(b, nir_uge(b, i, nir_cmat_length(b, .cmat_desc = shape)));
   nir_def *old = nir_cmat_extract(b, element_bits(shape), &matrix->def, i);
   nir_deref_instr *changed = new_variable(g, matrix->type);
   OPERATE(g, "insert", &changed->def, nir_iadd_imm(b, nir_imul_imm(b, old, 3), 1), &matrix->def,
           i);
   OPERATE(g, "copy", &matrix->def, &changed->def);
   nir_store_var(b, counter, nir_iadd_imm(b, i, 1), 1);
   nir_pop_loop(b, NULL);
}

/* The addend is not used again. Mesa's pass overwrites it, which would hide every other fault under
 * the same signatures: see `cooperative-matrix-addend` in docs/findings.md.
 */
static nir_deref_instr *
multiply_and_add(struct nc_gen *g, nir_deref_instr *addend)
{
   struct glsl_cmat_description left = description_of(addend), right = left;
   left.use = GLSL_CMAT_USE_A;
   right.use = GLSL_CMAT_USE_B;
   left.cols = right.rows = any_length(g);
   if (nc_one_in(g->stream, 2))
      left.element_type = right.element_type = GLSL_TYPE_UINT8;
   nir_deref_instr *x = any_matrix(g, left), *y = any_matrix(g, right);
   nir_deref_instr *result = new_matrix(g, description_of(addend));
   nir_intrinsic_set_cmat_signed_mask(
      OPERATE(g, "muladd", &result->def, &x->def, &y->def, &addend->def), nc_choose(g->stream, 4));
   return result;
}

#if !NC_LACKS_cmat_call
/* A reduction's callee adds. Any other weighs its parameters, so that their order shows. */
static nir_function *
element_function(struct nc_gen *g, nir_def *const *args, unsigned count, unsigned bit_size)
{
   nir_function *function = nc_gen_function(g, args, count);
   function->cmat_call = true;
   nir_builder b = nir_builder_at(nir_before_impl(nir_function_impl_create(function)));
   nir_def *sum = nir_u2uN(&b, nir_load_param(&b, 1), bit_size);
   for (unsigned i = 2; i < count; i++) {
      sum = nir_imul_imm(&b, sum, count > 3 ? 7 : 1);
      sum = nir_iadd(&b, sum, nir_u2uN(&b, nir_load_param(&b, i), bit_size));
   }
   nir_store_deref(&b,
                   nir_build_deref_cast(&b, nir_load_param(&b, 0), nir_var_function_temp,
                                        glsl_uintN_t_type(bit_size), 0),
                   sum, 1);
   return function;
}

static nir_deref_instr *
call_for_each_element(struct nc_gen *g, nir_deref_instr *matrix)
{
   nir_builder *b = &g->b;
   const struct glsl_cmat_description shape = description_of(matrix);
   nir_def *zero = nir_imm_int(b, 0),
           *element = nc_gen_uniform(g, nir_type_int, element_bits(shape), 1);
   nir_deref_instr *result = new_matrix(g, shape);
   nir_def *const kinds[] = {&result->def, zero, zero, element, element, element};
   nir_function *callee =
      element_function(g, kinds, 4 + nc_choose(g->stream, 3), element_bits(shape));

   nir_cmat_call_instr *call =
      nir_cmat_call_instr_create(b->shader, nir_cmat_call_op_per_element_op, callee);
   for (unsigned i = 0; i < call->num_params; i++) {
      const bool is_matrix = i > 3 && nc_one_in(g->stream, 2);
      call->params[i] = nir_src_for_ssa(i == 3      ? &matrix->def
                                        : is_matrix ? &any_matrix(g, shape)->def
                                                    : kinds[i]);
   }
   nir_builder_instr_insert(b, &call->instr);
   return result;
}

/* Mesa's pass goes wrong on rows or columns if there are several tiles both ways, which would hide
 * every other fault: see `cooperative-matrix-reduce` in docs/findings.md. So it gets its own
 * source.
 */
static nir_deref_instr *
reduction(struct nc_gen *g, struct glsl_cmat_description shape)
{
   static const nir_cmat_reduce ways[] = {NIR_CMAT_REDUCE_ROW, NIR_CMAT_REDUCE_COLUMN,
                                          NIR_CMAT_REDUCE_ROW | NIR_CMAT_REDUCE_COLUMN,
                                          NIR_CMAT_REDUCE_2X2};
   const nir_cmat_reduce way = nc_pick(g->stream, ways);
   struct glsl_cmat_description from = shape;
   if (way == NIR_CMAT_REDUCE_2X2) {
      from.rows *= 2;
      from.cols *= 2;
   } else {
      from.rows = way & NIR_CMAT_REDUCE_COLUMN ? any_length(g) : shape.rows;
      from.cols = way & NIR_CMAT_REDUCE_ROW ? any_length(g) : shape.cols;
   }
   if (way == NIR_CMAT_REDUCE_ROW && shape.rows > NC_GEN_TILE)
      from.cols = NC_GEN_TILE;
   if (way == NIR_CMAT_REDUCE_COLUMN && shape.cols > NC_GEN_TILE)
      from.rows = NC_GEN_TILE;

   nir_deref_instr *source = any_matrix(g, from), *result = new_matrix(g, shape);
   nir_def *element = nir_imm_intN_t(&g->b, 0, element_bits(shape));
   nir_cmat_call_instr *call = nir_cmat_call_instr_create(
      g->b.shader, nir_cmat_call_op_reduce,
      element_function(g, (nir_def *[]){&result->def, element, element}, 3, element_bits(shape)));
   call->params[0] = nir_src_for_ssa(&result->def);
   call->params[1] = nir_src_for_ssa(&source->def);
   call->const_index[0] = way;
   nir_builder_instr_insert(&g->b, &call->instr);
   return result;
}
#endif

static nir_deref_instr *
change(struct nc_gen *g, nir_deref_instr *matrix)
{
   struct glsl_cmat_description shape = description_of(matrix);
#if !NC_LACKS_cmat_call
   if (nc_one_in(g->stream, 8))
      return call_for_each_element(g, copy_to_variable(g, matrix));
#endif
   const unsigned what = nc_choose(g->stream, 8);
   if (what == 0 && shape.use == GLSL_CMAT_USE_ACCUMULATOR)
      return multiply_and_add(g, matrix);
   if (what <= 1) {
      matrix = copy_to_variable(g, matrix);
      map_elements(g, matrix);
      return matrix;
   }

   const bool transposes = what == 2 && shape.use == GLSL_CMAT_USE_ACCUMULATOR;
   if (transposes) {
      shape = (struct glsl_cmat_description){shape.element_type, shape.scope, shape.cols,
                                             shape.rows, GLSL_CMAT_USE_B};
   } else if (what == 3) {
      shape.element_type = element_bits(shape) == 32 ? GLSL_TYPE_UINT16 : GLSL_TYPE_UINT;
   } else if (what == 4) {
      shape.element_type = glsl_signed_base_type_of(shape.element_type);
   }
   nir_deref_instr *result = new_matrix(g, shape);
   nir_def *to = &result->def, *from = &matrix->def;
   if (transposes) {
      OPERATE(g, "transpose", to, from);
   } else if (what == 3) {
      nir_intrinsic_set_cmat_signed_mask(
         OPERATE(g, "convert", to, from),
         nc_one_in(g->stream, 2) ? NIR_CMAT_A_SIGNED | NIR_CMAT_RESULT_SIGNED : 0);
   } else if (what == 4) {
      OPERATE(g, "bitcast", to, from);
   } else if (what == 5) {
      nir_intrinsic_set_alu_op(OPERATE(g, "unary_op", to, from), nir_op_ineg);
   } else if (what == 6) {
      nir_def *factor = nc_gen_uniform(g, nir_type_int, element_bits(shape), 1);
      nir_intrinsic_set_alu_op(OPERATE(g, "scalar_op", to, from, factor), nir_op_imul);
   } else {
      nir_deref_instr *other = any_matrix(g, shape);
      nir_intrinsic_set_alu_op(OPERATE(g, "binary_op", to, from, &other->def), nir_op_isub);
   }
   return result;
}

void
nc_gen_matrices(struct nc_gen *g)
{
   static const enum glsl_cmat_use uses[] = {GLSL_CMAT_USE_ACCUMULATOR, GLSL_CMAT_USE_ACCUMULATOR,
                                             GLSL_CMAT_USE_A, GLSL_CMAT_USE_B};
   /* Drivers lower them before any other pass runs. */
   if (!g->vulkan || g->depth || !nc_gen_is_uniform(g) ||
       !nc_source_mentions(g->favoured, "nir_lower_cooperative_matrix"))
      return;
   g->b.shader->info.cs.has_cooperative_matrix = true;

   struct glsl_cmat_description shape = {.scope = SCOPE_SUBGROUP};
   shape.element_type = nc_one_in(g->stream, 3) ? GLSL_TYPE_UINT16 : GLSL_TYPE_UINT;
   shape.rows = any_length(g);
   shape.cols = any_length(g);
   shape.use = nc_pick(g->stream, uses);
   const bool reduces = shape.use == GLSL_CMAT_USE_ACCUMULATOR && nc_one_in(g->stream, 2);
   nir_deref_instr *matrix =
      (reduces ? NC_IF_MESA_HAS(cmat_call, reduction, any_matrix) : any_matrix)(g, shape);
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--)
      matrix = change(g, matrix);
   store_matrix(g, copy_to_variable(g, matrix));
}
