/* SPDX-License-Identifier: MIT */

/* What Mesa's algebraic passes look for. rules_gen.py writes the table at build time. */
#pragma once

#include "ir/compat/compat.h"

enum nc_node_type {
   NC_NODE_OPERATION, /* its sources follow it */
   NC_NODE_VARIABLE,
   NC_NODE_CONSTANT_VARIABLE,
   NC_NODE_NUMBER,
};

struct nc_node {
   uint8_t type;
   uint8_t bit_size; /* 0 if any */
   uint16_t index;   /* an opcode, or the number of a variable */
   bool is_float;
   union {
      double real;
      uint64_t integer;
   };
};

#define NC_MAX_RULE_VARIABLES 24

struct nc_rule {
   const char *pass;
   const char *options; /* the switches that its condition names, with commas between; or NULL */
   unsigned first_node;
};

/* The rules of one pass stand together. */
extern const struct nc_rule nc_rules[];
extern const unsigned nc_num_rules;
extern const struct nc_node nc_rule_nodes[];
