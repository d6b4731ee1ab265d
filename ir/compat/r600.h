/* SPDX-License-Identifier: MIT */

/* NC_R600_FP64(X) is X if r600_nir_64_to_vec2() has its argument `support_fp64`, else nothing. */
#pragma once

#include "nc_config.h"

#if NC_LACKS_R600_FP64_ARGUMENT
#define NC_R600_FP64(...)
#else
#define NC_R600_FP64(...) __VA_ARGS__
#endif
