/* SPDX-License-Identifier: MIT */

/* Traits of a shader that some passes are not written for. table_gen/preconditions.py says which
 * pass, and where Mesa states it.
 */
#pragma once

#include "ir/compat.h"

/* Each is a row of the table in traits.c. */
enum nc_trait {
   NC_TRAIT_COMPUTE,
   NC_TRAIT_NOT_KERNEL,
   NC_TRAIT_IO_VARIABLES,
   NC_TRAIT_NO_COMPACT_ARRAYS,
   NC_TRAIT_UNSTRUCTURED,
   NC_TRAIT_CONTINUE_CONSTRUCTS,
   NC_TRAIT_FUNCTIONS,
   NC_TRAIT_CALLS,
   NC_TRAIT_RETURNS,
   NC_TRAIT_INITIALIZERS,
   NC_TRAIT_NONZERO_INITIALIZERS,
   NC_TRAIT_CALLEE_INITIALIZERS,
   NC_TRAIT_SYSTEM_VARIABLES,
   NC_TRAIT_AGGREGATE_COPIES,
   NC_TRAIT_COPIES,
   NC_TRAIT_COPIES_ACROSS_MODES,
   NC_TRAIT_WILDCARDS,
   NC_TRAIT_IMPLICIT_TYPES,
   NC_TRAIT_UNPLACED_VARIABLES,
   NC_TRAIT_MEMCPY,
   NC_TRAIT_OTHER_FORMAT,
   NC_TRAIT_GENERIC_ACCESS,
   NC_TRAIT_SPLIT_GENERIC,
   NC_TRAIT_ACCESS_WITHOUT_VARIABLE,
   NC_TRAIT_DEREFS,
   NC_TRAIT_LOWERED_IO,
   NC_TRAIT_MISALIGNED_UBO_LOADS,
   NC_TRAIT_ODD_BITFIELD_REVERSE,
   NC_TRAIT_PHIS,
   NC_NUM_TRAITS,
};

/* What a call is about to work on. */
struct nc_trait_scope {
   nir_variable_mode modes;
   nir_address_format format; /* "logical" if any will do */
};

#define NC_WHOLE_SHADER ((struct nc_trait_scope){nir_var_all, nir_address_format_logical})

bool nc_shader_has(nir_shader *shader, enum nc_trait trait, struct nc_trait_scope scope);

/* A shader without this trait and how to get one, in words that follow "needs". */
const char *nc_trait_hint(enum nc_trait trait);

/* A chain that takes the trait away, or NULL. */
const char *nc_trait_lowering(enum nc_trait trait);
