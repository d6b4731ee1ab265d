/* SPDX-License-Identifier: MIT */

/* Where variables lie while they are still reached through derefs.
 *
 * Each address space has a block at offset 0, which is what lowered IO addresses. Beyond it every
 * variable gets an address range of its own, far from its neighbours, so that a pointer that leaves
 * one variable does not land in the next. The ranges are packed together for storage.
 */
#pragma once

#include "interp/memory/type_layout.h"
#include "ir/interface/interface.h"

enum nc_var_space {
   NC_VARS_PRIVATE,
   NC_VARS_SHARED,
   NC_VARS_CONSTANT,
   NC_VARS_GLOBAL,
   NC_VARS_UNIFORM,
   NC_NUM_VAR_SPACES,
};

struct nc_var_range {
   const nir_variable *var; /* NULL for the block */
   enum nc_var_space var_space;
   uint32_t offset; /* as pointers see it */
   uint32_t storage;
   uint32_t size;
};

struct nc_layout {
   struct nc_var_range *ranges; /* by offset; the first is the block */
   unsigned num_ranges;
   uint32_t gap;
   uint32_t size;    /* of storage */
   uint8_t *initial; /* what initialisers put in storage, or NULL */
};

struct nc_variables {
   struct nc_layout spaces[NC_NUM_VAR_SPACES];
   struct hash_table *ranges; /* by variable */
};

/* Global memory is cut into slots, one for each buffer. */
enum nc_buffer_slot {
   NC_BUFFER_CONSTANT,
   NC_BUFFER_GLOBALS,
   NC_BUFFER_PRINTF,
   NC_BUFFER_FIRST_ARG, /* after the arguments come the buffers that they hold addresses of */
};

/* Workgroup memory that a launch sizes lies between the block and this offset. */
#define NC_FIRST_SHARED_VARIABLE (1u << 28)

unsigned nc_num_buffer_slots(const struct nc_interface *interface);
/* An address shifted right by this is its slot. */
unsigned nc_buffer_slot_shift(const struct nc_interface *interface);
uint64_t nc_buffer_slot_base(const struct nc_interface *interface, unsigned buffer_slot);

/* Lays out the shader's variables and those of the `impls` (nir_function_impl *). A `shuffle` other
 * than 0 moves them about. Returns NULL if they are too large.
 */
struct nc_variables *nc_place_variables(void *mem_ctx, const nir_shader *shader,
                                        const struct nc_interface *interface,
                                        const struct util_dynarray *impls, uint32_t shuffle);

/* NULL for a variable that is not in one of the spaces. */
const struct nc_var_range *nc_variable_range(const struct nc_variables *variables,
                                             const nir_variable *var);
/* The value of a pointer to it. */
uint64_t nc_var_range_address(const struct nc_var_range *range,
                              const struct nc_interface *interface);
/* The range that holds `offset`, or else the nearest. */
const struct nc_var_range *nc_var_range_at(const struct nc_layout *layout, uint64_t offset);
