/* SPDX-License-Identifier: MIT */

/* The three ways to look for an input on which a rule's two sides differ. */
#pragma once

#include "prove/rules/instance.h"
#include "prove/solver.h"

struct nc_assumptions {
   unsigned float_mode;
   bool unfused;                      /* each ffma of the search pattern rounds twice */
   const struct nc_rule_input *input; /* optional: all variables have these values */
   /* So many low bits of each variable's first component have these values. */
   uint8_t known_bits[NIR_SEARCH_MAX_VARIABLES];
   uint64_t values[NIR_SEARCH_MAX_VARIABLES];
};

/* bits.c */
struct nc_bit_query {
   const struct nc_rule_instance *instance;
   struct nc_assumptions assumed;
   nc_term variables[NIR_SEARCH_MAX_VARIABLES][NIR_MAX_VEC_COMPONENTS];
   nc_term matches; /* the variables' conditions hold */
   nc_term differs; /* that, and the replacement does not refine the search pattern */
   bool has_uninterpreted;
};

void nc_bit_query_init(struct nc_solver *s, struct nc_bit_query *query,
                       const struct nc_rule_instance *instance,
                       const struct nc_assumptions *assumed);

/* Fills in `input` if the condition is satisfiable. */
enum nc_answer nc_bit_query_ask(struct nc_solver *s, const struct nc_bit_query *query,
                                nc_term condition, struct nc_rule_input *input);

/* cases.c: asks for `differs`, case by case where that is quicker. */
enum nc_answer nc_bit_query_solve(struct nc_solver *s, const struct nc_bit_query *query,
                                  struct nc_rule_input *input);

/* reals.c: the same with real numbers for floats. Undecided if the rule looks at a float's bits. */
enum nc_answer nc_real_query_ask(struct nc_solver *s, const struct nc_rule_instance *instance,
                                 struct nc_rule_input *input);

/* samples.c: seeded edge values that meet the variables' conditions. */
struct nc_sampler *nc_sampler_create(void *mem_ctx, struct nc_solver *s,
                                     const struct nc_bit_query *query);

/* False if some variable has no such value. */
bool nc_sampler_next(struct nc_sampler *sampler, struct nc_rule_input *input);

enum nc_difference {
   NC_NO_DIFFERENCE, /* or one that NIR seems to allow */
   NC_IN_SIGN_OF_ZERO,
   NC_IN_VALUE,
};

/* What Mesa's evaluator makes of the two sides. This only chooses what to run. */
enum nc_difference nc_sample_difference(const struct nc_rule_instance *instance,
                                        const struct nc_rule_input *input);
