/* SPDX-License-Identifier: MIT */

/* What the conditions of nir_search_helpers.h say of a value, or of how it is used. */
#pragma once

#include "prove/rules/instance.h"
#include "prove/solver.h"

/* Where a variable must come from for its condition to hold. Later ones take precedence. */
enum nc_origin {
   NC_FROM_ANYWHERE,
   NC_FROM_FLOAT_OPCODE,
   NC_FROM_ANALYSIS, /* something that Mesa's analyses can see through */
   NC_FROM_CONSTANT,
   NC_FROM_UNDEF,
};

enum nc_float_class {
   NC_CLASS_NEGATIVE_INF = 1 << 0,
   NC_CLASS_NEGATIVE = 1 << 1,
   NC_CLASS_ZERO = 1 << 2,
   NC_CLASS_BELOW_ONE = 1 << 3,
   NC_CLASS_ONE = 1 << 4,
   NC_CLASS_ABOVE_ONE = 1 << 5,
   NC_CLASS_POSITIVE_INF = 1 << 6,
   NC_CLASS_NAN = 1 << 7,
   NC_CLASS_FRACTION = 1 << 8, /* besides one of the others */
};

/* What is seen of a search pattern's result. */
enum nc_use {
   NC_USE_ALL,
   NC_USE_LOW_8,
   NC_USE_LOW_16,
   NC_USE_AS_FLOAT,
   NC_USE_AS_FLOAT_NSZ,
   NC_USE_IN_FADD,
   NC_USE_IN_IF,
};

enum nc_use nc_use_of(const struct nc_pattern *root);

enum nc_origin nc_origin_of(const struct nc_rule_variable *variable);

/* The nc_float_class bits that one use of a variable rules out. */
unsigned nc_excluded_classes(const struct nc_pattern *use);

/* The components that one use of a variable needs to be a float zero. */
unsigned nc_zero_components(const struct nc_pattern *use);

/* All conditions of the variable, on these components. One that is not modelled holds. */
nc_term nc_variable_condition(struct nc_solver *s, const struct nc_rule_variable *variable,
                              const nc_term *components, unsigned float_mode);

/* The name of a condition in the pattern that is not modelled, or NULL. */
const char *nc_unmodelled_condition(const struct nc_pattern *pattern);
