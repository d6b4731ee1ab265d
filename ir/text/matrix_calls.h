/* SPDX-License-Identifier: MIT */

/* How a `cmat_call` is spelled. */
#pragma once

/* By nir_cmat_call_op, after "cmat_call_". */
#define NC_MATRIX_CALL_NAMES "reduce", "reduce_finish", "reduce_2x2", "per_element"
