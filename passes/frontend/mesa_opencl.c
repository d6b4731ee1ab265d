/* SPDX-License-Identifier: MIT */

/* Mesa only builds these two files with LLVM at hand, but they are plain C. */

#include "nc_config.h"

#define DYNAMIC_LIBCLC_PATH NC_LIBCLC_DIR "/"
#define CL_TARGET_OPENCL_VERSION 300

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "compiler/clc/nir_load_libclc.c"
#include "gallium/frontends/rusticl/rusticl_nir.c"
/* NOLINTEND(bugprone-suspicious-include) */
