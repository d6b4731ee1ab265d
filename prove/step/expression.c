/* SPDX-License-Identifier: MIT */

#include "prove/step/expression.h"

#include "interp/random.h"
#include "interp/alu/alu.h"

static void
destroy_solver(void *data)
{
   const struct nc_expressions *all = data;
   if (all->solver)
      nc_solver_destroy(all->solver);
}

struct nc_expressions *
nc_expressions_create(void *mem_ctx, struct nc_solver_limits limits)
{
   struct nc_expressions *all = ralloc(mem_ctx, struct nc_expressions);
   *all = (struct nc_expressions){NC_BUILT_EARLIER, limits, .arena = linear_context(all),
                                  .by_hash = _mesa_hash_table_u64_create(all)};
   ralloc_set_destructor(all, destroy_solver);
   return all;
}

uint64_t
nc_name_join(uint64_t a, uint64_t b)
{
   return XXH64(&b, sizeof(b), a);
}

static struct nc_expr *
build(struct nc_expressions *all, const struct nc_expr *head, unsigned count,
      struct nc_expr *const *operands)
{
   uint64_t hash = nc_name_join(head->name, head->kind | head->bit_size << 8);
   for (unsigned i = 0; i < count; i++)
      hash = nc_name_join(hash, operands[i]->hash);

   struct nc_expr *expr = _mesa_hash_table_u64_search(all->by_hash, hash);
   if (!expr) {
      expr = linear_alloc_child(all->arena, sizeof(*expr) + count * sizeof(struct nc_expr *));
      *expr = *head;
      expr->hash = hash;
      expr->num_operands = count;
      for (unsigned i = 0; i < count; i++)
         expr->operands[i] = operands[i];
      _mesa_hash_table_u64_insert(all->by_hash, hash, expr);
   }
   expr->sides |= all->side;
   return expr;
}

struct nc_expr *
nc_expr_constant(struct nc_expressions *all, uint64_t value, unsigned bit_size)
{
   return build(all,
                &(struct nc_expr){NC_EXPR_CONSTANT, bit_size, .name = value & nc_mask(bit_size)}, 0,
                NULL);
}

struct nc_expr *
nc_expr_variable(struct nc_expressions *all, uint64_t name, unsigned bit_size)
{
   return build(all, &(struct nc_expr){NC_EXPR_VARIABLE, bit_size, .name = name}, 0, NULL);
}

struct nc_expr *
nc_expr_function(struct nc_expressions *all, uint64_t name, unsigned bit_size, unsigned count,
                 struct nc_expr *const *operands)
{
   if (!count)
      return nc_expr_variable(all, name, bit_size);
   return build(all, &(struct nc_expr){NC_EXPR_FUNCTION, bit_size, .name = name}, count, operands);
}

struct nc_expr *
nc_expr_concat(struct nc_expressions *all, struct nc_expr *low, struct nc_expr *high)
{
   return build(all, &(struct nc_expr){NC_EXPR_CONCAT, .bit_size = low->bit_size + high->bit_size},
                2, (struct nc_expr *[]){low, high});
}

struct nc_expr *
nc_expr_instr(struct nc_expressions *all, const nir_shader *shader, const nir_alu_instr *instr,
              unsigned component, unsigned count, struct nc_expr *const *operands)
{
   if (instr->op == nir_op_bcsel)
      return nc_expr_select(all, operands[0], operands[1], operands[2]);
   if (instr->op == nir_op_inot && instr->def.bit_size == 1)
      return nc_expr_not(all, operands[0]);

   const uint64_t name = instr->op | component << 16 | instr->no_signed_wrap << 24 |
                         instr->no_unsigned_wrap << 25 | (uint64_t)nc_alu_float_flags(instr) << 32 |
                         (uint64_t)operands[0]->bit_size << 56;
   return build(all,
                &(struct nc_expr){NC_EXPR_ALU, instr->def.bit_size, name, .op = instr->op,
                                  .component = component, .instr = instr, .shader = shader},
                count, operands);
}

static struct nc_expr *
build_op(struct nc_expressions *all, nir_op op, unsigned bit_size, struct nc_expr *const *operands)
{
   const uint64_t name = op | (uint64_t)operands[0]->bit_size << 56;
   return build(all, &(struct nc_expr){NC_EXPR_ALU, bit_size, name, .op = op},
                nir_op_infos[op].num_inputs, operands);
}

struct nc_expr *
nc_expr_op(struct nc_expressions *all, nir_op op, struct nc_expr *a, struct nc_expr *b)
{
   const unsigned size = nir_alu_type_get_type_size(nir_op_infos[op].output_type);
   return build_op(all, op, size ? size : a->bit_size, (struct nc_expr *[]){a, b});
}

struct nc_expr *
nc_expr_select(struct nc_expressions *all, struct nc_expr *condition, struct nc_expr *a,
               struct nc_expr *b)
{
   if (condition->kind == NC_EXPR_CONSTANT)
      return condition->name ? a : b;
   if (a->bit_size == 1 && nc_expr_is(a, 1) && nc_expr_is(b, 0))
      return condition;
   return build_op(all, nir_op_bcsel, a->bit_size, (struct nc_expr *[]){condition, a, b});
}

struct nc_expr *
nc_expr_resize(struct nc_expressions *all, struct nc_expr *a, unsigned bit_size, bool is_signed)
{
   if (a->bit_size == bit_size)
      return a;
   if (bit_size == 1)
      return nc_expr_op(all, nir_op_ine, a, nc_expr_constant(all, 0, a->bit_size));
   if (a->bit_size == 1) {
      return nc_expr_select(all, a, nc_expr_constant(all, is_signed ? UINT64_MAX : 1, bit_size),
                            nc_expr_constant(all, 0, bit_size));
   }

   const nir_alu_type type = is_signed ? nir_type_int : nir_type_uint;
   const nir_op op =
      nir_type_conversion_op(type | a->bit_size, type | bit_size, nir_rounding_mode_undef);
   return build_op(all, op, bit_size, &a);
}

struct nc_expr *
nc_expr_and(struct nc_expressions *all, struct nc_expr *a, struct nc_expr *b)
{
   return nc_expr_select(all, a, b, nc_expr_constant(all, 0, 1));
}

struct nc_expr *
nc_expr_or(struct nc_expressions *all, struct nc_expr *a, struct nc_expr *b)
{
   return nc_expr_select(all, a, nc_expr_constant(all, 1, 1), b);
}

struct nc_expr *
nc_expr_not(struct nc_expressions *all, struct nc_expr *a)
{
   if (a->kind == NC_EXPR_CONSTANT)
      return nc_expr_constant(all, !a->name, 1);
   return build_op(all, nir_op_inot, 1, &a);
}

struct nc_expr *
nc_expr_guarded(struct nc_expressions *all, struct nc_expr *condition, struct nc_expr *value)
{
   return nc_expr_select(all, condition, value, nc_expr_constant(all, 0, value->bit_size));
}

/* For each opcode with its flags, how many more times only the earlier side has it than only the
 * later.
 */
static void
count_surplus(struct nc_expressions *all)
{
   all->surplus = _mesa_hash_table_u64_create(all);
   hash_table_u64_foreach(all->by_hash, entry) {
      const struct nc_expr *expr = entry.data;
      if (expr->kind != NC_EXPR_ALU || expr->sides == NC_BUILT_BY_BOTH)
         continue;
      int *count = _mesa_hash_table_u64_search(all->surplus, expr->name);
      if (!count) {
         count = linear_zalloc(all->arena, int);
         _mesa_hash_table_u64_insert(all->surplus, expr->name, count);
      }
      *count += expr->sides == NC_BUILT_EARLIER ? 1 : -1;
   }
}

struct nc_solver *
nc_expressions_solver(struct nc_expressions *all)
{
   if (!all->solver) {
      count_surplus(all);
      all->solver = nc_solver_create(all->limits);
   }
   return all->solver;
}

/* Float arithmetic is dear. Where the step has left it alone, all that matters is that it gives
 * equal results for equal operands.
 */
static bool
is_opaque(const struct nc_expressions *all, const struct nc_expr *expr)
{
   if (nir_alu_type_get_base_type(nir_op_infos[expr->op].output_type) != nir_type_float)
      return false;
   const int *surplus = _mesa_hash_table_u64_search(all->surplus, expr->name);
   return expr->sides == NC_BUILT_BY_BOTH || !surplus || !*surplus;
}

static struct nc_symbolic
encode_function(struct nc_solver *solver, const struct nc_expr *expr)
{
   nc_term *arguments = ralloc_array(NULL, nc_term, expr->num_operands);
   nc_term poison = nc_term_bool(solver, false);
   for (unsigned i = 0; i < expr->num_operands; i++) {
      arguments[i] = expr->operands[i]->encoded.bits;
      poison = nc_term_or(solver, poison, expr->operands[i]->encoded.poison);
   }

   const char *name = ralloc_asprintf(arguments, "f%d.%" PRIx64, expr->kind, expr->name);
   struct nc_symbolic result = nc_symbolic_of(
      solver, nc_term_function(solver, name, expr->bit_size, expr->num_operands, arguments));
   result.poison = poison;
   ralloc_free(arguments);
   return result;
}

static struct nc_symbolic
encode_alu(struct nc_solver *solver, const struct nc_expr *expr)
{
   const nir_op_info *info = &nir_op_infos[expr->op];
   /* What NIR leaves open in floats is the earlier side's to choose only if it alone has them. */
   const bool is_later = expr->sides == NC_BUILT_LATER ||
                         (expr->sides == NC_BUILT_BY_BOTH && nc_is_float_op(expr->op));
   const enum nc_reading reading = is_later ? NC_LATER : NC_EARLIER;
   struct nc_operation operation = {expr->op, reading, .bit_size = expr->bit_size};
   if (expr->instr)
      nc_operation_init(&operation, expr->shader, expr->instr, reading);
   if (!info->output_size)
      operation.components = 1;

   struct nc_expr *const *operand = expr->operands;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      for (unsigned c = 0; c < MAX2(info->input_sizes[i], 1); c++)
         operation.src[i][c] = (*operand++)->encoded;
   }

   struct nc_symbolic results[NIR_MAX_VEC_COMPONENTS];
   nc_encode(solver, &operation, results);
   return results[expr->component];
}

/* Its operands have been encoded. */
static struct nc_symbolic
encode(struct nc_expressions *all, const struct nc_expr *expr)
{
   struct nc_solver *solver = nc_expressions_solver(all);
   switch (expr->kind) {
   case NC_EXPR_CONSTANT:
      return nc_symbolic_of(solver, nc_term_constant(solver, expr->name, expr->bit_size));
   case NC_EXPR_VARIABLE:
      return nc_symbolic_of(solver, nc_term_variable(solver, expr->bit_size));
   case NC_EXPR_CONCAT:
      return nc_symbolic_of(solver, nc_term_concat(solver, expr->operands[1]->encoded.bits,
                                                   expr->operands[0]->encoded.bits));
   case NC_EXPR_ALU:
      if (!is_opaque(all, expr))
         return encode_alu(solver, expr);
      FALLTHROUGH;
   default:
      return encode_function(solver, expr);
   }
}

/* An expression may be as deep as a run is long, so this keeps its own stack. */
struct nc_symbolic
nc_expr_encode(struct nc_expressions *all, struct nc_expr *expr)
{
   struct util_dynarray stack = nc_array(NULL);
   nc_append(&stack, struct nc_expr *, expr);
   while (stack.size) {
      struct nc_expr *top = util_dynarray_top(&stack, struct nc_expr *);
      const unsigned size = stack.size;
      for (unsigned i = 0; i < top->num_operands; i++) {
         if (!top->operands[i]->encoded.bits)
            nc_append(&stack, struct nc_expr *, top->operands[i]);
      }
      if (stack.size != size)
         continue;

      if (!top->encoded.bits)
         top->encoded = encode(all, top);
      (void)util_dynarray_pop(&stack, struct nc_expr *);
   }
   util_dynarray_fini(&stack);
   return expr->encoded;
}

nc_term
nc_expr_differs(struct nc_expressions *all, struct nc_expr_pair pair)
{
   struct nc_solver *solver = nc_expressions_solver(all);
   const struct nc_symbolic earlier = nc_expr_encode(all, pair.earlier);
   return nc_term_not(solver, nc_refines(solver, earlier, nc_expr_encode(all, pair.later)));
}
