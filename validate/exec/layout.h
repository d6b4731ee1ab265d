/* SPDX-License-Identifier: MIT */

/* Where variables lie while they are still reached through derefs.
 *
 * Each address space has a block at offset 0, which is what lowered IO addresses. Beyond it every
 * variable gets a window of its own, far from its neighbours, so that a pointer that leaves one
 * variable does not land in the next. The windows are packed together for storage.
 */
#pragma once

#include "corpus/bindings.h"
#include "validate/exec/type_layout.h"

enum nc_area {
   NC_AREA_PRIVATE,
   NC_AREA_SHARED,
   NC_AREA_CONSTANT,
   NC_AREA_GLOBAL,
   NC_AREA_UNIFORM,
   NC_NUM_AREAS,
};

struct nc_extent {
   const nir_variable *var; /* NULL for the block */
   enum nc_area area;
   uint32_t offset; /* as pointers see it */
   uint32_t storage;
   uint32_t size;
};

struct nc_layout {
   struct nc_extent *extents; /* by offset; the first is the block */
   unsigned num_extents;
   uint32_t gap;
   uint32_t size;    /* of storage */
   uint8_t *initial; /* what initialisers put in storage, or NULL */
};

struct nc_variables {
   struct nc_layout areas[NC_NUM_AREAS];
   struct hash_table *extents; /* by variable */
};

/* Global memory is cut into windows, one for each buffer. */
enum nc_window {
   NC_WINDOW_CONSTANT,
   NC_WINDOW_GLOBALS,
   NC_WINDOW_PRINTF,
   NC_WINDOW_FIRST_ARG, /* after the arguments come the buffers that they hold addresses of */
};

/* Workgroup memory that a launch sizes lies between the block and this offset. */
#define NC_FIRST_SHARED_VARIABLE (1u << 28)

unsigned nc_num_windows(const struct nc_bindings *bindings);
/* An address shifted right by this is its window. */
unsigned nc_window_shift(const struct nc_bindings *bindings);
uint64_t nc_window_base(const struct nc_bindings *bindings, unsigned window);

/* Lays out the shader's variables and those of the `impls` (nir_function_impl *). A `shuffle` other
 * than 0 moves them about. Returns NULL if they are too large.
 */
struct nc_variables *nc_place_variables(void *mem_ctx, const nir_shader *shader,
                                        const struct nc_bindings *bindings,
                                        const struct util_dynarray *impls, uint32_t shuffle);

/* NULL for a variable that is not in one of the areas. */
const struct nc_extent *nc_variable_extent(const struct nc_variables *variables,
                                           const nir_variable *var);
/* The value of a pointer to it. */
uint64_t nc_extent_address(const struct nc_extent *extent, const struct nc_bindings *bindings);
/* The extent that holds `offset`, or else the nearest. */
const struct nc_extent *nc_extent_at(const struct nc_layout *layout, uint64_t offset);
