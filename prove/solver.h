/* SPDX-License-Identifier: MIT */

/* An SMT solver, and terms of bit-vectors for it. Use one only in a child process: Z3 may end the
 * process when its memory runs out.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct nc_solver;

/* A vector of bits, or a condition. It lives as long as its solver. Terms that are built alike are
 * the same pointer.
 */
typedef struct _Z3_ast *nc_term; /* NOLINT(bugprone-reserved-identifier) */

struct nc_solver_limits {
   unsigned resources; /* for each check, in Z3's own count, so that results repeat */
   unsigned megabytes;
};

struct nc_solver *nc_solver_create(struct nc_solver_limits limits);
void nc_solver_destroy(struct nc_solver *solver);

enum nc_answer {
   NC_UNDECIDED,
   NC_UNSATISFIABLE,
   NC_SATISFIABLE,
};

/* Looks for values of the variables that make `condition` true, whatever the choices are. Nothing
 * is kept from one check to the next. The model may give an uninterpreted function any results.
 */
enum nc_answer nc_solver_check(struct nc_solver *solver, nc_term condition);

/* Why the last check was undecided. The text is static. */
const char *nc_solver_reason(const struct nc_solver *solver);

/* After a satisfiable check, a term's value in the model, with all choices 0. A condition gives 0
 * or 1.
 */
uint64_t nc_solver_value(struct nc_solver *solver, nc_term term);

/* The resources that all checks have used. */
uint64_t nc_solver_resources_used(const struct nc_solver *solver);

/* Each call makes a new variable. */
nc_term nc_term_variable(struct nc_solver *solver, unsigned bit_size);
/* Bits that NIR lets the earlier shader have as it likes, such as the sign of a zero. Each value
 * that matters costs the solver a round, so these are for a bit or two.
 */
nc_term nc_term_choice(struct nc_solver *solver, unsigned bit_size);
nc_term nc_term_constant(struct nc_solver *solver, uint64_t value, unsigned bit_size);
/* An uninterpreted function: one name gives equal results for equal arguments. */
nc_term nc_term_function(struct nc_solver *solver, const char *name, unsigned bit_size,
                         unsigned count, const nc_term *arguments);
unsigned nc_term_bit_size(struct nc_solver *solver, nc_term term);

/* Conditions. */
nc_term nc_term_bool(struct nc_solver *solver, bool value);
nc_term nc_term_not(struct nc_solver *solver, nc_term a);
nc_term nc_term_and(struct nc_solver *solver, nc_term a, nc_term b);
nc_term nc_term_or(struct nc_solver *solver, nc_term a, nc_term b);
nc_term nc_term_equal(struct nc_solver *solver, nc_term a, nc_term b);
nc_term nc_term_unsigned_less(struct nc_solver *solver, nc_term a, nc_term b);
nc_term nc_term_nonzero(struct nc_solver *solver, nc_term bits);

/* `a` and `b` are both conditions, or both bits. */
nc_term nc_term_select(struct nc_solver *solver, nc_term condition, nc_term a, nc_term b);
nc_term nc_term_extract(struct nc_solver *solver, nc_term bits, unsigned first, unsigned count);
nc_term nc_term_concat(struct nc_solver *solver, nc_term high, nc_term low);
