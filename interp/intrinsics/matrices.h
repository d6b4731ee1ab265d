/* SPDX-License-Identifier: MIT */

/* A cooperative matrix in an invocation's private memory. */
#pragma once

#include "interp/intrinsics/intrinsics.h"

struct nc_matrix {
   struct nc_resolved_address start;
   unsigned rows, columns, bit_size;
   nir_alu_type base; /* nir_type_float or nir_type_uint */
};

/* The one that source `index` points to. It has no elements if the run has been given up. */
struct nc_matrix nc_matrix_at(struct nc_invocation *inv, nir_src src, unsigned index);

/* Elements are numbered row after row. */
struct nc_value nc_matrix_get(struct nc_invocation *inv, const struct nc_matrix *m, uint64_t index);
void nc_matrix_set(struct nc_invocation *inv, const struct nc_matrix *m, uint64_t index,
                   struct nc_value value);

/* matrix_calls.c: runs a `cmat_call`. */
void nc_run_matrix_call(struct nc_invocation *inv);
