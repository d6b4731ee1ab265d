/* SPDX-License-Identifier: MIT */

/* Loads and stores of a stage's inputs and outputs, described alike whether they go through a
 * variable or are lowered. Slots are as the IR numbers them, which is what its claims are about.
 */
#pragma once

#include "ir/interface/io.h"
#include "validate/claims/family.h"

#define NC_MAX_IO_INDICES 4

struct nc_io_access {
   nir_intrinsic_instr *intr;
   const nir_variable *var; /* NULL if it is lowered */
   bool is_output, is_store;
   /* Where it starts if all its indices are 0, in 32-bit components from the start of slot 0. */
   unsigned start;
   unsigned slots;  /* that it covers from there */
   nir_def *vertex; /* the index of its vertex or primitive, or NULL */
   /* The indices that are not constant. */
   struct nc_io_index {
      nir_def *def;
      unsigned stride, length; /* the first in components */
   } indices[NC_MAX_IO_INDICES];
   unsigned num_indices;
};

/* Each struct nc_io_access of a shader, in the order of its instructions. */
struct util_dynarray nc_list_io_accesses(void *mem_ctx, const nir_shader *shader);

/* Whether this is one of NIR's own intrinsics for lowered IO. */
bool nc_is_lowered_io(const nir_instr *instr);

/* Whether such an intrinsic is of a compact array, whose `num_slots` counts elements. So does its
 * offset, unless that has been a constant from the start.
 */
bool nc_is_compact_io(const nir_shader *shader, const nir_intrinsic_instr *intr);

static inline unsigned
nc_first_slot(const struct nc_io_access *access)
{
   return access->start / 4;
}

/* One past the last slot that it may reach. */
unsigned nc_end_slot(const struct nc_io_access *access);
