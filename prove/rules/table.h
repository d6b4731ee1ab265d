/* SPDX-License-Identifier: MIT */

/* The algebraic rules of the Mesa tree, drivers included. gen/ writes them at build time. */
#pragma once

#include "ir/compat/compat.h"

#include "nir_search.h"

enum nc_rule_node_type {
   NC_RULE_EXPRESSION, /* its sources follow it */
   NC_RULE_VARIABLE,
   NC_RULE_FLOAT,
   NC_RULE_INTEGER,
};

enum nc_rule_flag {
   NC_RULE_CONSTANT = 1 << 0, /* #a */
   NC_RULE_INEXACT = 1 << 1,  /* ~ or contract */
   NC_RULE_NSZ = 1 << 2,
   NC_RULE_NNAN = 1 << 3,
   NC_RULE_NINF = 1 << 4,
};

struct nc_rule_node {
   uint8_t type;
   int8_t bit_size; /* -1 for the first of the rule's open sizes, -2 for the second, and so on */
   uint8_t components;
   uint8_t flags;
   uint16_t index;    /* a nir_op or a nir_search_op, or the number of a variable */
   int16_t condition; /* an index for the arrays below, or -1 */
   /* A double's or an integer's bits; a variable's swizzle, four bits for each component; or one
    * more than the component that is taken of an expression.
    */
   uint64_t data;
};

/* One way to make a rule's condition true. */
struct nc_rule_variant {
   unsigned tested_modes, set_modes; /* of float_controls_execution_mode */
   const char *options;              /* as a chain's options() takes them; NULL ends a list */
};

struct nc_algebraic_rule {
   uint32_t id; /* a hash of the pass and the text */
   const char *pass;
   const char *text;      /* SEARCH => REPLACE [if CONDITION] */
   const char *variables; /* their names in order, with spaces between */
   const char *file;
   unsigned line;
   /* NULL if this stands for a script that cannot be run, and `text` says why. */
   const struct nc_rule_variant *variants;
   unsigned first_node; /* the search pattern in prefix order, and then the replacement */
   unsigned first_size, num_open_sizes, num_instances;
   uint16_t search, replace; /* in nc_search_values */
};

extern const struct nc_algebraic_rule nc_algebraic_rules[];
extern const unsigned nc_num_algebraic_rules;
extern const struct nc_rule_node nc_algebraic_nodes[];
extern const uint8_t nc_algebraic_sizes[]; /* for each instance of a rule, its open sizes */

/* The same patterns for Mesa's matcher. A condition that only a driver defines is NULL. */
extern const nir_search_value_union nc_search_values[];
extern const nir_search_expression_cond nc_expression_conditions[];
extern const nir_search_variable_cond nc_variable_conditions[];
extern const char *const nc_expression_condition_names[], *const nc_variable_condition_names[];

/* A hash of all source that a verdict depends on, but for the rule itself. */
extern const char nc_prover_version[];
