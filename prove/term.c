/* SPDX-License-Identifier: MIT */

/* Z3 shares equal terms. These functions also fold the conditions that are plainly true or false,
 * as most poison flags are.
 */

#include "prove/smt.h"

static Z3_sort
bits_sort(struct nc_solver *s, unsigned bit_size)
{
   return Z3_mk_bv_sort(s->z3, bit_size);
}

nc_term
nc_term_variable(struct nc_solver *s, unsigned bit_size)
{
   return Z3_mk_const(s->z3, Z3_mk_int_symbol(s->z3, (int)s->num_variables++),
                      bits_sort(s, bit_size));
}

nc_term
nc_term_choice(struct nc_solver *s, unsigned bit_size)
{
   nc_term choice = nc_term_variable(s, bit_size);
   nc_append(&s->choices, nc_term, choice);
   return choice;
}

nc_term
nc_term_constant(struct nc_solver *s, uint64_t value, unsigned bit_size)
{
   return Z3_mk_unsigned_int64(s->z3, value & BITFIELD64_MASK(MIN2(bit_size, 64)),
                               bits_sort(s, bit_size));
}

nc_term
nc_term_function(struct nc_solver *s, const char *name, unsigned bit_size, unsigned count,
                 const nc_term *arguments)
{
   Z3_sort *sorts = ralloc_array(s, Z3_sort, count + 1);
   for (unsigned i = 0; i < count; i++)
      sorts[i] = Z3_get_sort(s->z3, arguments[i]);
   Z3_func_decl function = Z3_mk_func_decl(s->z3, Z3_mk_string_symbol(s->z3, name), count, sorts,
                                           bits_sort(s, bit_size));
   ralloc_free(sorts);
   return Z3_mk_app(s->z3, function, count, arguments);
}

nc_term
nc_term_defined(struct nc_solver *s, const struct nc_definition *definition, unsigned variant,
                unsigned bit_size, unsigned count, const nc_term *args)
{
   char name[64];
   snprintf(name, sizeof(name), "%s.%u", definition->name, variant);
   nc_term term = nc_term_function(s, name, bit_size, count, args);

   Z3_func_decl function = Z3_get_app_decl(s->z3, Z3_to_app(s->z3, term));
   if (!_mesa_hash_table_search(s->definitions, function)) {
      struct nc_definition *copy = ralloc_memdup(s, definition, sizeof(*copy));
      copy->variant = variant;
      _mesa_hash_table_insert(s->definitions, function, copy);
   }
   return term;
}

unsigned
nc_term_bit_size(struct nc_solver *s, nc_term term)
{
   return Z3_get_bv_sort_size(s->z3, Z3_get_sort(s->z3, term));
}

nc_term
nc_term_bool(struct nc_solver *s, bool value)
{
   return value ? s->yes : s->no;
}

nc_term
nc_term_not(struct nc_solver *s, nc_term a)
{
   return a == s->yes ? s->no : a == s->no ? s->yes : Z3_mk_not(s->z3, a);
}

nc_term
nc_term_and(struct nc_solver *s, nc_term a, nc_term b)
{
   if (a == s->no || b == s->yes || a == b)
      return a;
   return b == s->no || a == s->yes ? b : Z3_mk_and(s->z3, 2, (nc_term[]){a, b});
}

nc_term
nc_term_or(struct nc_solver *s, nc_term a, nc_term b)
{
   if (a == s->yes || b == s->no || a == b)
      return a;
   return b == s->yes || a == s->no ? b : Z3_mk_or(s->z3, 2, (nc_term[]){a, b});
}

nc_term
nc_term_equal(struct nc_solver *s, nc_term a, nc_term b)
{
   if (a == b)
      return s->yes;
   return Z3_is_numeral_ast(s->z3, a) && Z3_is_numeral_ast(s->z3, b) ? s->no
                                                                     : Z3_mk_eq(s->z3, a, b);
}

nc_term
nc_term_unsigned_less(struct nc_solver *s, nc_term a, nc_term b)
{
   return ULT(a, b);
}

nc_term
nc_term_nonzero(struct nc_solver *s, nc_term bits)
{
   if (SIZE(bits) > 1)
      return NOT(IS(bits, 0));

   Z3_app app = Z3_to_app(s->z3, bits);
   if (Z3_get_decl_kind(s->z3, Z3_get_app_decl(s->z3, app)) == Z3_OP_ITE &&
       Z3_get_app_arg(s->z3, app, 1) == BV(1, 1) && Z3_get_app_arg(s->z3, app, 2) == BV(0, 1))
      return Z3_get_app_arg(s->z3, app, 0);
   return IS(bits, 1);
}

nc_term
nc_term_select(struct nc_solver *s, nc_term condition, nc_term a, nc_term b)
{
   if (condition == s->yes || a == b)
      return a;
   return condition == s->no ? b : Z3_mk_ite(s->z3, condition, a, b);
}

nc_term
nc_term_extract(struct nc_solver *s, nc_term bits, unsigned first, unsigned count)
{
   uint64_t value;
   if (count == SIZE(bits))
      return bits;
   if (first < 64 && Z3_is_numeral_ast(s->z3, bits) && Z3_get_numeral_uint64(s->z3, bits, &value))
      return BV(value >> first, count);

   /* A float is taken apart as often as it is put together. */
   Z3_app app = Z3_to_app(s->z3, bits);
   if (Z3_get_decl_kind(s->z3, Z3_get_app_decl(s->z3, app)) == Z3_OP_CONCAT &&
       Z3_get_app_num_args(s->z3, app) == 2) {
      nc_term high = Z3_get_app_arg(s->z3, app, 0), low = Z3_get_app_arg(s->z3, app, 1);
      if (first + count <= SIZE(low))
         return BITS(low, first, count);
      if (first >= SIZE(low))
         return BITS(high, first - SIZE(low), count);
   }
   return Z3_mk_extract(s->z3, first + count - 1, first, bits);
}

nc_term
nc_term_concat(struct nc_solver *s, nc_term high, nc_term low)
{
   return Z3_mk_concat(s->z3, high, low);
}

nc_term
nc_term_resize(struct nc_solver *s, nc_term a, unsigned bit_size, bool is_signed)
{
   if (bit_size <= SIZE(a))
      return BITS(a, 0, bit_size);
   const unsigned more = bit_size - SIZE(a);
   return is_signed ? Z3_mk_sign_ext(s->z3, more, a) : CONCAT(BV(0, more), a);
}
