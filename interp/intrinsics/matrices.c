/* SPDX-License-Identifier: MIT */

/* Cooperative matrices. Each invocation holds a whole matrix, row after row, as it would in a
 * subgroup of one. That gives every implementation's result for a shader that treats all of a
 * matrix's elements alike.
 */

#include "interp/intrinsics/matrices.h"

#define MAX_ELEMENTS 1024

struct nc_matrix
nc_matrix_at(struct nc_invocation *inv, nir_src src, unsigned index)
{
   const nir_deref_instr *deref = nir_src_as_deref(src);
   const struct glsl_cmat_description *shape =
      deref && glsl_type_is_cmat(deref->type) ? glsl_get_cmat_description(deref->type) : NULL;
   if (!shape || shape->rows * shape->cols > MAX_ELEMENTS) {
      nc_abandon_run(inv, "a cooperative matrix that is too large, or is not a variable");
      return (struct nc_matrix){0};
   }
   const struct glsl_type *element = glsl_get_cmat_element(deref->type);
   if (!glsl_type_is_integer(element) && !glsl_type_is_float_16_32_64(element)) {
      nc_abandon_run(inv, "a cooperative matrix of floats of another encoding");
      return (struct nc_matrix){0};
   }
   nc_spend(inv, (uint64_t)shape->rows * shape->cols);
   return (struct nc_matrix){
      nc_locate(inv, nc_address(NC_SPACE_SCRATCH, nc_src(inv, index), 1, 0), NULL),
      shape->rows,
      shape->cols,
      glsl_get_bit_size(element),
      glsl_type_is_integer(element) ? nir_type_uint : nir_type_float,
   };
}

static struct nc_matrix
matrix_at(struct nc_invocation *inv, unsigned src)
{
   return nc_matrix_at(inv, inv->current->intr->src[src], src);
}

static unsigned
length_of(const struct nc_matrix *m)
{
   return m->rows * m->columns;
}

static struct nc_resolved_address
element_of(const struct nc_matrix *m, uint64_t index)
{
   struct nc_resolved_address resolved = m->start;
   resolved.offset += (int64_t)(index * m->bit_size / 8);
   resolved.address += index * m->bit_size / 8;
   return resolved;
}

struct nc_value
nc_matrix_get(struct nc_invocation *inv, const struct nc_matrix *m, uint64_t index)
{
   const struct nc_resolved_address resolved = element_of(m, index);
   struct nc_value value = {0};
   if (m->bit_size)
      nc_read(inv, &resolved, m->bit_size, 1, 0, &value);
   return value;
}

void
nc_matrix_set(struct nc_invocation *inv, const struct nc_matrix *m, uint64_t index,
              struct nc_value value)
{
   const struct nc_resolved_address resolved = element_of(m, index);
   if (m->bit_size)
      nc_write(inv, &resolved, m->bit_size, 1, 0, &value);
}

static void
construct(struct nc_invocation *inv)
{
   const struct nc_matrix to = matrix_at(inv, 0);
   for (unsigned i = 0; i < length_of(&to); i++)
      nc_matrix_set(inv, &to, i, *nc_src(inv, 1));
}

/* The stride counts what the pointer points to. */
static void
transfer(struct nc_invocation *inv, bool loads)
{
   const struct nc_matrix own = matrix_at(inv, !loads);
   struct nc_matrix memory = own;
   nc_follow_deref(inv, loads, &memory.start);
   if (nc_stopped(inv->machine))
      return;
   const struct nc_value *stride = nc_src(inv, 2);
   if (stride->undefined)
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, stride->provenance);

   const uint64_t unit = glsl_get_explicit_size(inv->current->pointers[loads]->deref->type, false);
   const uint64_t line = stride->bits * unit * 8 / own.bit_size;
   const bool by_rows =
      nir_intrinsic_matrix_layout(inv->current->intr) == GLSL_MATRIX_LAYOUT_ROW_MAJOR;
   for (unsigned i = 0; i < length_of(&own); i++) {
      const unsigned row = i / own.columns, column = i % own.columns;
      const uint64_t index = by_rows ? row * line + column : column * line + row;
      if (loads)
         nc_matrix_set(inv, &own, i, nc_matrix_get(inv, &memory, index));
      else
         nc_matrix_set(inv, &memory, index, nc_matrix_get(inv, &own, i));
   }
}

static void
load(struct nc_invocation *inv)
{
   transfer(inv, true);
}

static void
store(struct nc_invocation *inv)
{
   transfer(inv, false);
}

static void
length(struct nc_invocation *inv)
{
   const struct glsl_cmat_description shape = nir_intrinsic_cmat_desc(inv->current->intr);
   nc_give(inv, 0, (uint64_t)shape.rows * shape.cols);
}

static void
copy_from(struct nc_invocation *inv, const struct nc_matrix *to, unsigned src)
{
   const struct nc_matrix from = matrix_at(inv, src);
   for (unsigned i = 0; i < length_of(to); i++)
      nc_matrix_set(inv, to, i, nc_matrix_get(inv, &from, i));
}

static void
copy(struct nc_invocation *inv)
{
   const struct nc_matrix to = matrix_at(inv, 0);
   copy_from(inv, &to, 1);
}

static void
transpose(struct nc_invocation *inv)
{
   const struct nc_matrix to = matrix_at(inv, 0), from = matrix_at(inv, 1);
   for (unsigned i = 0; i < length_of(&to); i++)
      nc_matrix_set(inv, &to, i,
                    nc_matrix_get(inv, &from, i % to.columns * from.columns + i / to.columns));
}

static void
extract(struct nc_invocation *inv)
{
   const struct nc_matrix from = matrix_at(inv, 0);
   const struct nc_value *index = nc_src(inv, 1);
   if (index->undefined || index->bits >= length_of(&from))
      nc_give_undefined(inv, index->provenance);
   else
      *nc_dest(inv) = nc_matrix_get(inv, &from, index->bits);
}

static void
insert(struct nc_invocation *inv)
{
   const struct nc_matrix to = matrix_at(inv, 0);
   const struct nc_value *index = nc_src(inv, 3);
   copy_from(inv, &to, 2);
   if (index->undefined)
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, index->provenance);
   else if (index->bits < length_of(&to))
      nc_matrix_set(inv, &to, index->bits, *nc_src(inv, 1));
}

/* The third source, if there is one, is a matrix or a scalar. */
static void
operate(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const struct nc_matrix to = matrix_at(inv, 0), left = matrix_at(inv, 1);
   const unsigned last = inv->current->num_srcs - 1;
   const bool scalar = intr->intrinsic == nir_intrinsic_cmat_scalar_op;
   const struct nc_matrix right = scalar ? left : matrix_at(inv, last);
   for (unsigned i = 0; i < length_of(&to) && !nc_stopped(inv->machine); i++) {
      const struct nc_value y = scalar ? *nc_src(inv, last) : nc_matrix_get(inv, &right, i);
      nc_matrix_set(inv, &to, i,
                    nc_compute(inv, nir_intrinsic_alu_op(intr), left.bit_size,
                               nc_matrix_get(inv, &left, i), y));
   }
}

static nir_alu_type
type_of(const struct nc_invocation *inv, const struct nc_matrix *m, nir_cmat_signed operand)
{
   const bool is_signed = nir_intrinsic_cmat_signed_mask(inv->current->intr) & operand;
   return (m->base == nir_type_uint && is_signed ? nir_type_int : m->base) | m->bit_size;
}

static struct nc_value
get_as(struct nc_invocation *inv, const struct nc_matrix *m, nir_cmat_signed operand,
       uint64_t index, nir_alu_type type)
{
   const nir_op op =
      nir_type_conversion_op(type_of(inv, m, operand), type, nir_rounding_mode_undef);
   const struct nc_value value = nc_matrix_get(inv, m, index);
   return nc_compute(inv, op, m->bit_size, value, value);
}

static bool
can_convert(struct nc_invocation *inv)
{
   if (nir_intrinsic_saturate(inv->current->intr))
      nc_abandon_run(inv, "a cooperative matrix that saturates");
   return !nc_stopped(inv->machine);
}

static void
convert(struct nc_invocation *inv)
{
   const struct nc_matrix to = matrix_at(inv, 0), from = matrix_at(inv, 1);
   const nir_alu_type type = type_of(inv, &to, NIR_CMAT_RESULT_SIGNED);
   for (unsigned i = 0; i < length_of(&to) && can_convert(inv); i++)
      nc_matrix_set(inv, &to, i, get_as(inv, &from, NIR_CMAT_A_SIGNED, i, type));
}

static void
multiply_and_add(struct nc_invocation *inv)
{
   const struct nc_matrix to = matrix_at(inv, 0), a = matrix_at(inv, 1), b = matrix_at(inv, 2),
                          c = matrix_at(inv, 3);
   const nir_alu_type type = type_of(inv, &to, NIR_CMAT_RESULT_SIGNED);
   const bool floats = to.base == nir_type_float;
   for (unsigned i = 0; i < length_of(&to) && can_convert(inv) && nc_spend(inv, a.columns); i++) {
      struct nc_value sum = get_as(inv, &c, NIR_CMAT_C_SIGNED, i, type);
      for (unsigned k = 0; k < a.columns; k++) {
         const struct nc_value x =
            get_as(inv, &a, NIR_CMAT_A_SIGNED, i / to.columns * a.columns + k, type);
         const struct nc_value y =
            get_as(inv, &b, NIR_CMAT_B_SIGNED, k * b.columns + i % to.columns, type);
         const struct nc_value product =
            nc_compute(inv, floats ? nir_op_fmul : nir_op_imul, to.bit_size, x, y);
         sum = nc_compute(inv, floats ? nir_op_fadd : nir_op_iadd, to.bit_size, sum, product);
      }
      nc_matrix_set(inv, &to, i, sum);
   }
}

const struct nc_intrinsic nc_matrix_intrinsics[] = {
   {nir_intrinsic_cmat_construct, .run = construct},
   {nir_intrinsic_cmat_load, .run = load},
   {nir_intrinsic_cmat_store, .run = store},
   {nir_intrinsic_cmat_length, .run = length},
   {nir_intrinsic_cmat_copy, .run = copy},
   {nir_intrinsic_cmat_bitcast, .run = copy},
   {nir_intrinsic_cmat_extract, .run = extract},
   {nir_intrinsic_cmat_insert, .run = insert},
   {nir_intrinsic_cmat_unary_op, .run = operate},
   {nir_intrinsic_cmat_binary_op, .run = operate},
   {nir_intrinsic_cmat_scalar_op, .run = operate},
   {nir_intrinsic_cmat_muladd, .run = multiply_and_add},
   {.name = "cmat_convert", .run = convert},
   {.name = "cmat_transpose", .run = transpose},
   {0},
};
