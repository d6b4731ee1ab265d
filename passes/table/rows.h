/* SPDX-License-Identifier: MIT */

/* Between table.c and the rows that gen/ writes. */
#pragma once

#include "ir/shader.h"
#include "passes/table/follow.h"
#include "passes/table/specifications/specifications.h"

#include "nir_range_analysis.h"
#include "nir_xfb_info.h"

extern const struct nc_pass nc_generated_passes[];
extern const unsigned nc_num_generated_passes;

/* The precondition of any pass that walks blocks with nir_foreach_block(). */
extern const struct nc_precondition nc_structured_control_flow;

/* Runs a pass that returns nothing, and tells progress by whether the shader changed. */
bool nc_run_void_pass(nir_shader *shader, void (*pass)(nir_shader *));
