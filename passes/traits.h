/* SPDX-License-Identifier: MIT */

/* Traits of a shader that some passes are not written for. A pass's preconditions are a set of
 * these. Mesa mostly leaves them unsaid, and a pass that meets one fails through no bug of its own.
 */
#pragma once

#include "ir/compat.h"

enum nc_trait {
   NC_TRAIT_COMPUTE = 1 << 0,
   NC_TRAIT_NOT_KERNEL = 1 << 1,
   NC_TRAIT_UNSTRUCTURED = 1 << 2,
   NC_TRAIT_CONTINUE_CONSTRUCTS = 1 << 3,
   NC_TRAIT_CALLS = 1 << 4,
   NC_TRAIT_RETURNS = 1 << 5,
   NC_TRAIT_INITIALIZERS = 1 << 6,
   NC_TRAIT_SYSTEM_VARIABLES = 1 << 7,
   NC_TRAIT_COPIES = 1 << 8,
   NC_TRAIT_MEMCPY = 1 << 9,
   NC_TRAIT_POINTER_STEPS = 1 << 10,
   NC_TRAIT_PRIVATE_CASTS = 1 << 11,
   NC_TRAIT_AGGREGATE_COPIES = 1 << 12,
   NC_TRAIT_VECTOR_INDEXING = 1 << 13,
   NC_TRAIT_NO_LAYOUT = 1 << 14,
   NC_TRAIT_OTHER_FORMAT = 1 << 15,
   NC_TRAIT_SPLIT_GENERIC = 1 << 16,
   NC_TRAIT_DEREFS = 1 << 17,
   NC_TRAIT_LOWERED_IO = 1 << 18,
   NC_TRAIT_WIDE_VECTORS = 1 << 19,
   NC_TRAIT_WIDE_BOOLS = 1 << 20,
   NC_TRAIT_REGISTERS = 1 << 21,
   NC_TRAIT_PHIS = 1 << 22,
   NC_TRAIT_NOT_32_BIT = 1 << 23,
   NC_TRAIT_ODD_UBO_LOADS = 1 << 24,
   NC_TRAIT_WIDE_ALU = 1 << 25,
   NC_TRAIT_CALL_INSTRS = 1 << 26,
   NC_TRAIT_GENERIC_POINTERS = 1 << 27,
   NC_TRAIT_ANY_COPIES = 1 << 28, /* whatever their modes */
   NC_TRAIT_CONVERSIONS = 1 << 29,
   NC_TRAIT_RARE_COMPARISONS = 1 << 30,
};

#define NC_CONTROL_FLOW_TRAITS (NC_TRAIT_UNSTRUCTURED | NC_TRAIT_CONTINUE_CONSTRUCTS)

/* What a call is about to work on. */
struct nc_trait_scope {
   nir_variable_mode modes;
   nir_address_format format; /* "logical" if any will do */
};

/* Which of the `wanted` traits the shader has. */
unsigned nc_shader_traits(nir_shader *shader, unsigned wanted, struct nc_trait_scope scope);

/* A shader without this trait and how to get one, in words that follow "needs". */
const char *nc_trait_remedy(enum nc_trait trait);
