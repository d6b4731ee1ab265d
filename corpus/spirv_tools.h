/* SPDX-License-Identifier: MIT */

/* SPIRV-Tools' header: the system's, or the one that scripts/setup has put in .deps. */
#pragma once
#pragma GCC system_header

#include "corpus/tool_paths.h"

/* In C the header defines this constant, once for each file that includes it. */
#define kDefaultMaxIdBound __attribute__((weak)) nc_spirv_max_id_bound
#include NC_SPIRV_TOOLS_HEADER
