/* SPDX-License-Identifier: MIT */

/* Calls that reduce a cooperative matrix, or map its elements. The callee is evaluated here as one
 * expression, so it must be a single block of scalar arithmetic that stores through its first
 * parameter. The order of a reduction is open, so only one of integers is run.
 */

#include "interp/intrinsics/matrices.h"

#if !NC_LACKS_cmat_call

#define MAX_ARGUMENTS 8
#define MAX_DEPTH 16

/* The first stands for the pointer to the result, and is not used. */
struct arguments {
   struct nc_value values[MAX_ARGUMENTS];
   unsigned count;
};

static struct nc_value
give_up(struct nc_invocation *inv)
{
   nc_abandon_run(inv, "a call on a cooperative matrix that is not one expression of integers");
   return (struct nc_value){0};
}

static struct nc_value
evaluate(struct nc_invocation *inv, nir_scalar s, const struct arguments *args, unsigned depth)
{
   if (nir_scalar_is_const(s))
      return nc_defined(nir_scalar_as_uint(s));
   if (nir_scalar_is_intrinsic(s) && nir_scalar_intrinsic_op(s) == nir_intrinsic_load_param) {
      const unsigned index = nir_intrinsic_param_idx(nir_def_as_intrinsic(s.def));
      return index && index < args->count && !s.comp ? args->values[index] : give_up(inv);
   }

   const nir_op_info *info = nir_scalar_is_alu(s) ? &nir_op_infos[nir_scalar_alu_op(s)] : NULL;
   if (!info || info->num_inputs > 2 || info->output_size || depth == MAX_DEPTH ||
       !nc_spend(inv, 1))
      return give_up(inv);
   const nir_scalar left = nir_scalar_chase_alu_src(s, 0);
   const struct nc_value x = evaluate(inv, left, args, depth + 1);
   const struct nc_value y =
      info->num_inputs > 1 ? evaluate(inv, nir_scalar_chase_alu_src(s, 1), args, depth + 1) : x;
   return nc_compute(inv, nir_scalar_alu_op(s), left.def->bit_size, x, y);
}

/* What the callee stores, if that is all that it does; or NULL. */
static nir_def *
returned_value(const nir_function *callee)
{
   if (!callee->impl || !exec_list_is_singular(&callee->impl->body))
      return NULL;
   nir_def *value = NULL;
   nir_foreach_instr(instr, nir_start_block(callee->impl)) {
      if (nir_instr_def(instr) || instr->type == nir_instr_type_jump)
         continue;
      const nir_intrinsic_instr *store =
         instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) : NULL;
      if (value || !store || store->intrinsic != nir_intrinsic_store_deref ||
          nir_src_as_deref(store->src[0])->deref_type != nir_deref_type_cast)
         return NULL;
      value = store->src[1].ssa;
   }
   return value;
}

static struct nc_value
combine(struct nc_invocation *inv, nir_scalar result, struct nc_value x, struct nc_value y)
{
   return evaluate(inv, result, &(struct arguments){{{0}, x, y}, 3}, 0);
}

/* The source is `tiles` matrices wide and high. */
struct tiled {
   struct nc_matrix parts[4];
   unsigned tiles;
};

/* Of the rectangle of `rows` by `columns` whose corner is at `top` and `left`. */
static struct nc_value
reduce_rectangle(struct nc_invocation *inv, nir_scalar result, const struct tiled *from,
                 unsigned top, unsigned left, unsigned rows, unsigned columns)
{
   const unsigned height = from->parts->rows, width = from->parts->columns;
   if (top + rows > from->tiles * height || left + columns > from->tiles * width) {
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "the result of a reduction is too large for its source");
      return (struct nc_value){0};
   }

   struct nc_value sum = {0};
   for (unsigned i = 0; i < rows * columns; i++) {
      const unsigned row = top + i / columns, column = left + i % columns;
      const struct nc_value x = nc_matrix_get(inv, &from->parts[row / height * 2 + column / width],
                                              row % height * width + column % width);
      sum = i ? combine(inv, result, sum, x) : x;
   }
   return sum;
}

static void
reduce(struct nc_invocation *inv, nir_cmat_call_instr *call, nir_scalar result,
       const struct nc_matrix *to)
{
   struct tiled from = {.tiles = call->op == nir_cmat_call_op_reduce_2x2 ? 2 : 1};
   for (unsigned i = 1; i < call->num_params; i++)
      from.parts[i - 1] = nc_matrix_at(inv, call->params[i], i);
   const nir_cmat_reduce flags =
      from.tiles == 2 ? NIR_CMAT_REDUCE_2X2 : nir_cmat_call_reduce_flags(call);
   const bool squares = flags & NIR_CMAT_REDUCE_2X2;
   const bool along_rows = flags & NIR_CMAT_REDUCE_ROW, down = flags & NIR_CMAT_REDUCE_COLUMN;

   for (unsigned i = 0; i < to->rows * to->columns && !nc_stopped(inv->machine); i++) {
      const unsigned row = i / to->columns, column = i % to->columns;
      nc_matrix_set(inv, to, i,
                    squares ? reduce_rectangle(inv, result, &from, 2 * row, 2 * column, 2, 2)
                            : reduce_rectangle(inv, result, &from, down ? 0 : row,
                                               along_rows ? 0 : column, down ? from.parts->rows : 1,
                                               along_rows ? from.parts->columns : 1));
   }
}

static void
finish_reduction(struct nc_invocation *inv, const nir_cmat_call_instr *call, nir_scalar result,
                 const struct nc_matrix *to)
{
   const struct nc_matrix left = nc_matrix_at(inv, call->params[1], 1);
   const struct nc_matrix right = nc_matrix_at(inv, call->params[2], 2);
   for (unsigned i = 0; i < to->rows * to->columns && !nc_stopped(inv->machine); i++) {
      const struct nc_value x = nc_matrix_get(inv, &left, i);
      nc_matrix_set(inv, to, i, combine(inv, result, x, nc_matrix_get(inv, &right, i)));
   }
}

/* The callee is given the row, the column, and of each further source its element or its value. */
static void
map(struct nc_invocation *inv, const nir_cmat_call_instr *call, nir_scalar result,
    const struct nc_matrix *to)
{
   struct nc_matrix matrices[MAX_ARGUMENTS] = {0};
   struct arguments args = {.count = MIN2(call->num_params, MAX_ARGUMENTS)};
   for (unsigned p = 3; p < args.count; p++) {
      if (nir_src_as_deref(call->params[p]))
         matrices[p] = nc_matrix_at(inv, call->params[p], p);
   }

   for (unsigned i = 0; i < to->rows * to->columns && !nc_stopped(inv->machine); i++) {
      const unsigned place[] = {0, i / to->columns, i % to->columns};
      for (unsigned p = 1; p < args.count; p++) {
         args.values[p] =
            p < 3 ? nc_compute(inv, nir_op_iadd, 32, *nc_src(inv, p), nc_defined(place[p]))
            : matrices[p].rows ? nc_matrix_get(inv, &matrices[p], i)
                               : *nc_src(inv, p);
      }
      nc_matrix_set(inv, to, i, evaluate(inv, result, &args, 0));
   }
}

void
nc_run_matrix_call(struct nc_invocation *inv)
{
   nir_cmat_call_instr *call = nir_instr_as_cmat_call(inv->current->instr);
   nir_def *value = call->num_params ? returned_value(call->callee) : NULL;
   const struct nc_matrix to =
      value ? nc_matrix_at(inv, call->params[0], 0) : (struct nc_matrix){0};
   if (to.base != nir_type_uint)
      give_up(inv);
   else if (call->op == nir_cmat_call_op_per_element_op)
      map(inv, call, nir_get_scalar(value, 0), &to);
   else if (call->op == nir_cmat_call_op_reduce_finish)
      finish_reduction(inv, call, nir_get_scalar(value, 0), &to);
   else
      reduce(inv, call, nir_get_scalar(value, 0), &to);
}

#endif
