/* SPDX-License-Identifier: MIT */

/* What all opcodes share: components, poison, and the float controls. */

#include "prove/ieee.h"
#include "prove/opcodes.h"

#include "interp/alu/alu.h"

#include <ctype.h>

struct nc_symbolic
nc_symbolic_of(struct nc_solver *s, nc_term bits)
{
   return (struct nc_symbolic){bits, s->no, s->no};
}

struct nc_symbolic
nc_symbolic_select(struct nc_solver *s, nc_term condition, struct nc_symbolic a,
                   struct nc_symbolic b)
{
   return (struct nc_symbolic){IF(condition, a.bits, b.bits), IF(condition, a.poison, b.poison),
                               IF(condition, a.any_nan, b.any_nan)};
}

nc_term
nc_refines(struct nc_solver *s, struct nc_symbolic earlier, struct nc_symbolic later)
{
   nc_term same = EQ(earlier.bits, later.bits);
   if (earlier.any_nan != s->no)
      same = OR(same, AND(earlier.any_nan, nc_fp_is_nan(s, later.bits)));
   return OR(earlier.poison, AND(NOT(later.poison), same));
}

void
nc_operation_init(struct nc_operation *operation, const nir_shader *shader,
                  const nir_alu_instr *instr, enum nc_reading reading)
{
   operation->op = instr->op;
   operation->reading = reading;
   operation->bit_size = instr->def.bit_size;
   operation->components = instr->def.num_components;
   operation->float_mode = shader->info.float_controls_execution_mode;
   operation->fp_math_ctrl = nc_float_controls(instr);
   operation->no_signed_wrap = instr->no_signed_wrap;
   operation->no_unsigned_wrap = instr->no_unsigned_wrap;
   operation->unfused = instr->op == nir_op_ffma && nc_ffma_is_unfused(shader, instr->def.bit_size);
}

static bool
has_base_type(nir_alu_type type, nir_alu_type base)
{
   return nir_alu_type_get_base_type(type) == base;
}

void
nc_opcode_family(nir_op op, char *name, size_t size)
{
   const nir_op_info *info = &nir_op_infos[op];
   const char *full = info->name;
   const bool is_reduction = info->input_sizes[0] > 1 && info->output_size <= 1 &&
                             !strstr(full, "pack") && !strstr(full, "add");
   const bool drops_digits =
      is_reduction || has_base_type(info->output_type, nir_type_bool) || nir_op_is_selection(op);
   size_t length = 0;
   for (; *full && length + 1 < size; full++) {
      if (!drops_digits || !isdigit(*full))
         name[length++] = *full;
   }
   name[length] = '\0';
}

/* Whether the sign of a zero operand can decide more than the sign of a zero result. */
static bool
sees_sign_of_zero(const struct nc_encoding *e)
{
   return IS_OP("frcp") || IS_OP("frsq") || IS_OP("fdiv") || IS_OP("fpow") ||
          IS_OP("fcopysign_pco") || nc_starts_with(e->name, "pack_half");
}

/* The choice 0 keeps the sign, so that the first round sees the same terms on both sides. */
static nc_term
choose_sign_of_zero(struct nc_solver *s, nc_term a)
{
   nc_term choice = nc_term_choice(s, 2);
   return nc_fp_with_sign(
      s, a, IF(AND(NONZERO(choice), nc_fp_is_zero(s, a)), BIT_SET(choice, 1), NEGATIVE(a)));
}

struct floats {
   unsigned mode, controls;
   nc_term undefined;
};

static nc_term
apply_controls(struct nc_solver *s, struct floats *floats, nc_term a, bool zero_matters)
{
   if (nir_is_denorm_flush_to_zero(floats->mode, SIZE(a)))
      a = nc_fp_flush(s, a);
   if (!(floats->controls & nir_fp_preserve_nan))
      floats->undefined = OR(floats->undefined, nc_fp_is_nan(s, a));
   if (!(floats->controls & nir_fp_preserve_inf))
      floats->undefined = OR(floats->undefined, nc_fp_is_inf(s, a));
   if (zero_matters && !(floats->controls & nir_fp_preserve_signed_zero))
      a = choose_sign_of_zero(s, a);
   return a;
}

static nc_term
uninterpreted(struct nc_encoding *e)
{
   const nir_op_info *info = &nir_op_infos[e->operation->op];
   nc_term args[NIR_ALU_MAX_INPUTS * NIR_MAX_VEC_COMPONENTS];
   unsigned count = 0;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      for (unsigned c = 0; c < MAX2(info->input_sizes[i], 1u); c++)
         args[count++] = e->src[i][c];
   }
   char name[96];
   snprintf(name, sizeof(name), "%s.%u.%x", info->name, info->output_size ? e->component : 0,
            e->operation->float_mode);
   e->uninterpreted = true;
   return nc_term_function(e->s, name, e->bit_size, count, args);
}

/* The condition on which a select takes its second source, or NULL. */
static nc_term
selects_first(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   nc_term a = e->src[0][0];
   OP("bcsel", NONZERO(a));
   OP("bfcsel_mdg", NONZERO(a));
   OP("icsel_eqz", IS(a, 0));
   OP("icsel_gt", SLT(LIKE(a, 0), a));
   OP("icsel_ge", NOT(NEGATIVE(a)));
   OP("fcsel", NOT(nc_fp_is_zero(s, a)));
   OP("fcsel_gt", nc_fp_less(s, FP(a, 0), a));
   OP("fcsel_ge", nc_fp_less_or_equal(s, FP(a, 0), a));
   return NULL;
}

/* Fills in the encoding's sources, and returns the condition that one is poison. */
static nc_term
take_sources(struct nc_encoding *e, struct floats *floats)
{
   struct nc_solver *s = e->s;
   const nir_op_info *info = &nir_op_infos[e->operation->op];
   nc_term poison = s->no;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      for (unsigned c = 0; c < MAX2(info->input_sizes[i], 1u); c++) {
         const struct nc_symbolic *src =
            &e->operation->src[i][info->input_sizes[i] ? c : e->component];
         poison = OR(poison, src->poison);
         e->src[i][c] = has_base_type(info->input_types[i], nir_type_float)
                           ? apply_controls(s, floats, src->bits, sees_sign_of_zero(e))
                           : src->bits;
      }
   }
   return poison;
}

static struct nc_symbolic
compute(struct nc_encoding *e, struct floats *floats)
{
   struct nc_solver *s = e->s;
   const struct nc_operation *operation = e->operation;
   nc_term poison = take_sources(e, floats);
   nc_term first = nir_op_is_selection(operation->op) ? selects_first(e) : NULL;
   if (first) {
      struct nc_symbolic result = nc_symbolic_select(s, first, operation->src[1][e->component],
                                                     operation->src[2][e->component]);
      result.bits = IF(first, e->src[1][0], e->src[2][0]);
      result.poison = OR(operation->src[0][e->component].poison, result.poison);
      return result;
   }

   nc_term result = nc_is_float_op(operation->op) ? nc_encode_float(e) : nc_encode_integer(e);
   if (!result)
      result = uninterpreted(e);
   else if (Z3_get_sort_kind(s->z3, Z3_get_sort(s->z3, result)) == Z3_BOOL_SORT)
      result = IF(result, BV(UINT64_MAX, e->bit_size), BV(0, e->bit_size));
   if (operation->no_signed_wrap)
      e->outside_domain = OR(e->outside_domain, nc_encode_wrap(e, true));
   if (operation->no_unsigned_wrap)
      e->outside_domain = OR(e->outside_domain, nc_encode_wrap(e, false));
   return (struct nc_symbolic){result, poison, s->no};
}

static struct nc_symbolic
encode_component(struct nc_encoding *e)
{
   struct nc_solver *s = e->s;
   const struct nc_operation *operation = e->operation;
   const bool is_earlier = operation->reading == NC_EARLIER;
   struct floats floats = {
      operation->float_mode,
      is_earlier ? operation->fp_math_ctrl | nc_unused_float_controls(operation->op) : UINT_MAX,
      s->no,
   };
   e->outside_domain = s->no;
   struct nc_symbolic result = compute(e, &floats);

   if (has_base_type(nir_op_infos[operation->op].output_type, nir_type_float)) {
      result.bits = apply_controls(s, &floats, result.bits, true);
      result.any_nan = nc_fp_is_nan(s, result.bits);
   }

   /* An undefined Boolean does not spread as poison would: `false and it` is false. */
   if (e->bit_size == 1 && floats.undefined != s->no)
      result.bits = IF(floats.undefined, BVXOR(result.bits, nc_term_choice(s, 1)), result.bits);
   else
      result.poison = OR(result.poison, floats.undefined);

   if (is_earlier)
      result.poison = OR(result.poison, e->outside_domain);
   else if (e->outside_domain != s->no)
      result.bits = IF(e->outside_domain, nc_term_variable(s, e->bit_size), result.bits);
   return result;
}

bool
nc_encode(struct nc_solver *s, const struct nc_operation *operation, struct nc_symbolic *dest)
{
   if (nir_op_is_vec_or_mov(operation->op)) {
      for (unsigned c = 0; c < operation->components; c++)
         dest[c] = operation->op == nir_op_mov ? operation->src[0][c] : operation->src[c][0];
      return true;
   }

   struct nc_encoding e = {
      .s = s,
      .operation = operation,
      .bit_size = operation->bit_size,
      .width = MAX2(nir_op_infos[operation->op].input_sizes[0], 1),
   };
   nc_opcode_family(operation->op, e.name, sizeof(e.name));
   for (; e.component < operation->components; e.component++)
      dest[e.component] = encode_component(&e);
   return !e.uninterpreted;
}
