/* SPDX-License-Identifier: MIT */

/* Opcodes that an older Mesa lacks get numbers that no instruction has. A switch that names one
 * must be on an integer.
 */
#pragma once

#include "ir/compat/compat.h"

#if NC_LACKS_FCANONICALIZE
#define nir_op_fcanonicalize (nir_num_opcodes + 1)
#endif
#if NC_LACKS_UMUL_16X16
#define nir_op_umul_16x16 (nir_num_opcodes + 2)
#endif
#if NC_LACKS_nir_texop_resinfo_intel
#define nir_texop_resinfo_intel ((nir_texop)-1)
#endif
#if NC_LACKS_nir_texop_sparse_residency_intel
#define nir_texop_sparse_residency_intel ((nir_texop)-2)
#define nir_texop_sparse_residency_txf_intel ((nir_texop)-3)
#endif
#if NC_LACKS_nir_texop_image_min_lod_agx
#define nir_texop_image_min_lod_agx ((nir_texop)-4)
#endif
#if NC_LACKS_nir_texop_lod_bias
#define nir_texop_lod_bias nir_texop_lod_bias_agx
#endif
