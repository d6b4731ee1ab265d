/* SPDX-License-Identifier: MIT */

/* Properties of a shader that some passes are not written for. gen/preconditions.py says which
 * pass, and where Mesa states it.
 */
#pragma once

#include "ir/compat/compat.h"

/* Each is a row of the table in property_tests.c or, for graphics, in io_property_tests.c. */
enum nc_property {
   NC_PROPERTY_NOT_KERNEL,
   NC_PROPERTY_UNSTRUCTURED,
   NC_PROPERTY_CONTINUE_CONSTRUCTS,
   NC_PROPERTY_FUNCTIONS,
   NC_PROPERTY_CALLS,
   NC_PROPERTY_CALLS_TO_INLINE,
   NC_PROPERTY_RETURNS,
   NC_PROPERTY_CODE_AFTER_RETURN,
   NC_PROPERTY_EXITS,
   NC_PROPERTY_VARIABLE_WORKGROUP,
   NC_PROPERTY_INITIALIZERS,
   NC_PROPERTY_NONZERO_INITIALIZERS,
   NC_PROPERTY_CALLEE_INITIALIZERS,
   NC_PROPERTY_SYSTEM_VARIABLES,
   NC_PROPERTY_COMBINED_SAMPLERS,
   NC_PROPERTY_UNORDERED_IMAGES,
   NC_PROPERTY_NUMBERED_MULTISAMPLE_FETCH,
   NC_PROPERTY_AGGREGATE_COPIES,
   NC_PROPERTY_COPIES,
   NC_PROPERTY_COPIES_ACROSS_MODES,
   NC_PROPERTY_WILDCARDS,
   NC_PROPERTY_IMPLICIT_TYPES,
   NC_PROPERTY_UNPLACED_VARIABLES,
   NC_PROPERTY_MEMCPY,
   NC_PROPERTY_OTHER_FORMAT,
   NC_PROPERTY_GENERIC_ACCESS,
   NC_PROPERTY_SPLIT_GENERIC,
   NC_PROPERTY_ACCESS_WITHOUT_VARIABLE,
   NC_PROPERTY_DEREFS,
   NC_PROPERTY_LOWERED_IO,
   NC_PROPERTY_ORDERED_LOWERED_IO,
   NC_PROPERTY_MISALIGNED_UBO_LOADS,
   NC_PROPERTY_NARROW_SHIFTED_ACCESS,
   NC_PROPERTY_GUARDED_LOADS,
   NC_PROPERTY_ODD_BITFIELD_REVERSE,
   NC_PROPERTY_PHIS,

   NC_PROPERTY_OTHER_STAGE,
   NC_PROPERTY_IO_VARIABLES,
   NC_PROPERTY_DECLARED_IO_VARIABLES,
   NC_PROPERTY_NO_COMPACT_ARRAYS,
   NC_PROPERTY_FLEXIBLE_INTERPOLATION,
   NC_PROPERTY_NO_SAMPLE_SHADING,
   NC_PROPERTY_MERGED_CLIP_CULL,
   NC_PROPERTY_INDIRECT_COMPACT_ARRAYS,
   NC_PROPERTY_INDIRECT_IO_VARIABLES,
   NC_PROPERTY_INDEXED_IO_VECTORS,
   NC_PROPERTY_MISCOUNTED_IO,
   NC_PROPERTY_POSITION_LOADS,
   NC_PROPERTY_PARTIAL_COLOURS,
   NC_PROPERTY_PARTIAL_POSITION,
   NC_PROPERTY_VECTOR_IO,
   NC_PROPERTY_64BIT_IO,
   NC_PROPERTY_HIGH_16BIT_IO,
   NC_PROPERTY_INDIRECT_IO,
   NC_PROPERTY_CONSTANT_IO_OFFSETS,
   NC_PROPERTY_CAPTURED_OUTPUT_OFFSETS,
   NC_PROPERTY_UNMARKED_CAPTURES,
   NC_PROPERTY_STALE_XFB_INFO,
   NC_PROPERTY_UNDEF_OUTPUT_STORES,
   NC_PROPERTY_NESTED_OUTPUT_STORES,
   NC_PROPERTY_REPEATED_POSITION_STORES,
   NC_PROPERTY_VECTOR_DISTANCES,
   NC_PROPERTY_SEPARATE_CULL_DISTANCES,
   NC_NUM_PROPERTIES,
};

/* What a call is about to work on. */
struct nc_property_scope {
   nir_variable_mode modes;
   nir_address_format format; /* "logical" if any will do */
   uint32_t stages;           /* a bit for each that will do */
};

#define NC_WHOLE_SHADER                                                                            \
   ((struct nc_property_scope){nir_var_all, nir_address_format_logical, UINT32_MAX})

bool nc_shader_has(nir_shader *shader, enum nc_property property, struct nc_property_scope scope);

/* A shader without this property and how to get one, in words that follow "needs". */
const char *nc_property_hint(enum nc_property property);

/* A chain that takes the property away, or NULL. */
const char *nc_property_lowering(enum nc_property property);
