/* SPDX-License-Identifier: MIT */

/* What iris does to a shader, up to and including brw's compile call. */
#pragma once

#include "passes/targets/gallium.h"

nc_stage_func nc_iris_finalize;
nc_back_end nc_iris_compile_cs, nc_iris_compile_graphics;
