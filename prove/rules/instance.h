/* SPDX-License-Identifier: MIT */

/* One rule at one set of bit sizes. */
#pragma once

#include "prove/rules/table.h"

struct nc_pattern {
   const struct nc_rule_node *node;
   unsigned bit_size, components;
   const char *condition; /* its name, or "" */
   const struct nc_pattern *parent;
   nir_alu_type use; /* the base type that its parent takes it as */
   uint64_t bits;    /* of a constant */

   /* Of an expression. In the search pattern it has all flags with which the rule still matches. */
   nir_op op;
   unsigned fp_math_ctrl;
   unsigned num_srcs;
   const struct nc_pattern *srcs[4];
};

struct nc_rule_variable {
   unsigned bit_size, components;
   bool is_float;             /* something takes it as one */
   bool is_constant;          /* #a */
   struct util_dynarray uses; /* const struct nc_pattern *: in the search pattern */
};

/* A ralloc context. */
struct nc_rule_instance {
   const struct nc_algebraic_rule *rule;
   const struct nc_pattern *search, *replace;
   unsigned num_variables;
   struct nc_rule_variable variables[NIR_SEARCH_MAX_VARIABLES];

   unsigned float_sizes; /* the sum of those that occur */
   bool is_inexact;      /* the rule says so, or is about medium precision */
   bool is_approximate;  /* the search pattern has an opcode whose precision NIR leaves open */
   bool has_ffma;        /* there too */
   bool rounds;          /* the rounding mode may matter */
   bool is_ill_typed;    /* the replacement has an opcode at a size that it lacks */
};

/* A value for each variable, and the shader's float controls. */
struct nc_rule_input {
   unsigned float_mode;
   bool fast_math; /* no instruction has a float flag */
   uint64_t values[NIR_SEARCH_MAX_VARIABLES][NIR_MAX_VEC_COMPONENTS];
};

struct nc_rule_instance *
nc_rule_instance_create(void *mem_ctx, const struct nc_algebraic_rule *rule, unsigned index);

/* PASS/TEXT, and the open sizes in brackets. */
char *nc_rule_instance_name(void *mem_ctx, const struct nc_algebraic_rule *rule, unsigned index);

/* Which of a pattern's components its parent reads as this one. */
unsigned nc_pattern_component(const struct nc_rule_instance *instance,
                              const struct nc_pattern *pattern, unsigned component);

/* The options with which the rule fires in this mode, or NULL if it does not. */
const char *nc_rule_options(const struct nc_algebraic_rule *rule, unsigned float_mode);

/* The modes in which the rule may fire and may mean something else. In the first, if it can, every
 * size keeps its denormals and rounds to nearest even.
 */
#define NC_MAX_FLOAT_MODES 16
unsigned nc_rule_float_modes(const struct nc_rule_instance *instance, unsigned *modes);

/* Whether the opcode takes the same operand as its result, as a select or a vector does. */
bool nc_passes_through(nir_op op, unsigned src);

bool nc_gives_float(const struct nc_pattern *pattern);

/* Whether the name of some opcode in the pattern starts so. */
bool nc_has_opcode(const struct nc_pattern *pattern, const char *prefix);

/* Whether the opcode's result need only be right if it fits. See amul and i2imp in nir_opcodes.py.
 */
static inline bool
nc_assumes_small_values(const struct nc_pattern *pattern)
{
   return pattern->op == nir_op_amul || pattern->op == nir_op_i2imp;
}
