/* SPDX-License-Identifier: MIT */

/* The inside of a solver, and short names for SMT-LIB's operators. The macros take the solver from
 * a variable named `s`. Only prove/ includes this.
 */
#pragma once

#include "prove/solver.h"
#include "support/macros.h"

#include <z3.h>

/* How much a definition costs the solver. It is left out for as long as that will do. */
enum nc_cost {
   NC_COST_NONE,
   NC_COST_LOW,
   NC_COST_HIGH,
};

/* A ralloc context. */
struct nc_solver {
   Z3_context z3;
   struct nc_solver_limits limits;
   enum nc_cost most_costly; /* a check that needs more is undecided */
   nc_term yes, no;
   unsigned num_variables;
   struct util_dynarray choices;   /* nc_term */
   struct hash_table *definitions; /* from a Z3_func_decl to its struct nc_definition */
   struct hash_table *results;     /* from an application to the variable that stands for it */
   Z3_model model;                 /* of the last satisfiable check, or NULL */
   const char *reason;
   uint64_t resources_used, resources_end;
};

/* A function that the solver first takes as uninterpreted, but for its lemma. */
struct nc_definition {
   const char *name;
   enum nc_cost cost; /* one that commutes is cheap if one of those operands is constant */
   /* `variant` is the caller's, such as a rounding mode. */
   nc_term (*define)(struct nc_solver *s, const nc_term *args, unsigned bit_size, unsigned variant);
   nc_term (*lemma)(struct nc_solver *s, const nc_term *args, nc_term result);
   bool commutes; /* in its first two operands */
   unsigned variant;
};

nc_term nc_term_defined(struct nc_solver *s, const struct nc_definition *definition,
                        unsigned variant, unsigned bit_size, unsigned count, const nc_term *args);

/* abstraction.c: `condition` without functions, and without the operations that cost more than
 * `limit`. Each has become a variable, so the result is satisfiable if `condition` is. `exact`
 * tells whether only uninterpreted functions went that way.
 */
nc_term nc_abstract(struct nc_solver *s, nc_term condition, enum nc_cost limit, bool *exact);
/* The same for a term to evaluate, with nothing left out. */
nc_term nc_expand(struct nc_solver *s, nc_term term);

/* ordering.c: a smaller condition that is satisfiable if this one is, or NULL. */
nc_term nc_keep_only_order(struct nc_solver *s, nc_term condition);

/* Sums of products are multiplied out, which settles the identities of a ring. */
nc_term nc_simplify(struct nc_solver *s, nc_term term);

/* Drops the model, and grants the resources of one check. */
void nc_solver_begin_check(struct nc_solver *s);
/* Runs Z3's tactics of these names, up to a NULL, in what is left of those. Keeps their model. */
enum nc_answer nc_run_tactics(struct nc_solver *s, const char *const *tactics, nc_term condition);

/* Truncates or extends. */
nc_term nc_term_resize(struct nc_solver *s, nc_term a, unsigned bit_size, bool is_signed);

#define NOT(a) nc_term_not(s, a)
#define AND(a, b) nc_term_and(s, a, b)
#define OR(a, b) nc_term_or(s, a, b)
#define XOR(a, b) NOT(EQ(a, b))
#define IMPLIES(a, b) OR(NOT(a), b)
#define IF(condition, a, b) nc_term_select(s, condition, a, b)

#define SIZE(a) nc_term_bit_size(s, a)
#define BV(value, bit_size) nc_term_constant(s, value, bit_size)
#define LIKE(a, value) BV(value, SIZE(a))
#define BITS(a, first, count) nc_term_extract(s, a, first, count)
#define CONCAT(high, low) nc_term_concat(s, high, low)
#define ZEXT(a, bit_size) nc_term_resize(s, a, bit_size, false)
#define SEXT(a, bit_size) nc_term_resize(s, a, bit_size, true)
#define TO_BIT(condition) IF(condition, BV(1, 1), BV(0, 1))

#define EQ(a, b) nc_term_equal(s, a, b)
#define IS(a, value) EQ(a, LIKE(a, value))
#define NONZERO(a) nc_term_nonzero(s, a)
#define BIT_SET(a, bit) NONZERO(BITS(a, bit, 1))
#define NEGATIVE(a) BIT_SET(a, SIZE(a) - 1)
#define ULT(a, b) Z3_mk_bvult(s->z3, a, b)
#define ULE(a, b) Z3_mk_bvule(s->z3, a, b)
#define SLT(a, b) Z3_mk_bvslt(s->z3, a, b)

#define ADD(a, b) Z3_mk_bvadd(s->z3, a, b)
#define SUB(a, b) Z3_mk_bvsub(s->z3, a, b)
#define MUL(a, b) Z3_mk_bvmul(s->z3, a, b)
#define NEG(a) Z3_mk_bvneg(s->z3, a)
#define BVNOT(a) Z3_mk_bvnot(s->z3, a)
#define BVAND(a, b) Z3_mk_bvand(s->z3, a, b)
#define BVOR(a, b) Z3_mk_bvor(s->z3, a, b)
#define BVXOR(a, b) Z3_mk_bvxor(s->z3, a, b)
#define SHL(a, b) Z3_mk_bvshl(s->z3, a, b)
#define LSHR(a, b) Z3_mk_bvlshr(s->z3, a, b)
#define ASHR(a, b) Z3_mk_bvashr(s->z3, a, b)
