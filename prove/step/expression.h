/* SPDX-License-Identifier: MIT */

/* The scalar expressions of the two sides of a step. Those that are built alike are one, so most
 * of two shaders is seen to be the same without a solver, and only the rest is encoded for it.
 */
#pragma once

#include "prove/encode.h"

enum nc_expr_kind {
   NC_EXPR_CONSTANT,
   NC_EXPR_VARIABLE,
   NC_EXPR_FUNCTION, /* uninterpreted */
   NC_EXPR_ALU,
   NC_EXPR_CONCAT, /* the low bits first */
};

#define NC_BUILT_EARLIER 1
#define NC_BUILT_LATER 2
#define NC_BUILT_BY_BOTH 3

struct nc_expr {
   enum nc_expr_kind kind;
   unsigned bit_size;
   uint64_t name;  /* a constant's value, a variable's or function's name, or what an opcode does */
   uint64_t hash;  /* of all that it is */
   unsigned sides; /* that have built it */

   nir_op op;
   unsigned component;
   const nir_alu_instr *instr; /* for its flags and shape; NULL for one of our own */
   const nir_shader *shader;

   struct nc_symbolic encoded; /* `bits` is NULL until it has been */
   unsigned visit;             /* for a caller's walks */
   unsigned num_operands;
   struct nc_expr *operands[];
};

/* A ralloc context. */
struct nc_expressions {
   unsigned side; /* that is building: NC_BUILT_EARLIER or NC_BUILT_LATER */
   struct nc_solver_limits limits;

   /* Private. */
   linear_ctx *arena;
   struct hash_table_u64 *by_hash, *surplus;
   struct nc_solver *solver;
};

/* Two expressions of which the later is to stand for the earlier. */
struct nc_expr_pair {
   struct nc_expr *earlier, *later;
};

struct nc_expressions *nc_expressions_create(void *mem_ctx, struct nc_solver_limits limits);

uint64_t nc_name_join(uint64_t a, uint64_t b);

struct nc_expr *nc_expr_constant(struct nc_expressions *all, uint64_t value, unsigned bit_size);
struct nc_expr *nc_expr_variable(struct nc_expressions *all, uint64_t name, unsigned bit_size);
struct nc_expr *nc_expr_function(struct nc_expressions *all, uint64_t name, unsigned bit_size,
                                 unsigned count, struct nc_expr *const *operands);
struct nc_expr *nc_expr_concat(struct nc_expressions *all, struct nc_expr *low,
                               struct nc_expr *high);

/* One component of an instruction. If its components are independent, `operands` has one for each
 * source and `component` is 0. If not, it has all components of each source in turn.
 */
struct nc_expr *nc_expr_instr(struct nc_expressions *all, const nir_shader *shader,
                              const nir_alu_instr *instr, unsigned component, unsigned count,
                              struct nc_expr *const *operands);

/* An integer opcode or a comparison of two operands. */
struct nc_expr *nc_expr_op(struct nc_expressions *all, nir_op op, struct nc_expr *a,
                           struct nc_expr *b);
struct nc_expr *nc_expr_select(struct nc_expressions *all, struct nc_expr *condition,
                               struct nc_expr *a, struct nc_expr *b);
/* Truncates or extends. */
struct nc_expr *nc_expr_resize(struct nc_expressions *all, struct nc_expr *a, unsigned bit_size,
                               bool is_signed);

/* Conditions are one bit. Where `a` decides, poison in `b` does not matter. */
struct nc_expr *nc_expr_and(struct nc_expressions *all, struct nc_expr *a, struct nc_expr *b);
struct nc_expr *nc_expr_or(struct nc_expressions *all, struct nc_expr *a, struct nc_expr *b);
struct nc_expr *nc_expr_not(struct nc_expressions *all, struct nc_expr *a);

/* `value` where `condition` holds, and else zero. */
struct nc_expr *nc_expr_guarded(struct nc_expressions *all, struct nc_expr *condition,
                                struct nc_expr *value);

static inline bool
nc_expr_is(const struct nc_expr *expr, uint64_t value)
{
   return expr->kind == NC_EXPR_CONSTANT && expr->name == value;
}

/* These are for when both sides have been built. The solver is made when it is first needed. */
struct nc_solver *nc_expressions_solver(struct nc_expressions *all);
struct nc_symbolic nc_expr_encode(struct nc_expressions *all, struct nc_expr *expr);
/* The condition that the later of a pair may not stand for the earlier. */
nc_term nc_expr_differs(struct nc_expressions *all, struct nc_expr_pair pair);
