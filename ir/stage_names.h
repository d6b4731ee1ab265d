/* SPDX-License-Identifier: MIT */

/* What shader stages are called in messages, and in the names of files. */
#pragma once

#include "ir/compat/compat.h"

/* "vertex", "tessellation control" and so on. */
const char *nc_stage_name(mesa_shader_stage stage);

/* As glslang has it: "vert", "tesc" and so on. NULL for a stage that we do not check. */
const char *nc_stage_extension(mesa_shader_stage stage);

/* The stage with the first `length` bytes of `text` as its extension, or MESA_SHADER_NONE. */
mesa_shader_stage nc_stage_with_extension(const char *text, size_t length);

/* For a bit for each stage: "vertex shader", "vertex and fragment shaders". */
char *nc_stages_text(void *mem_ctx, unsigned stages);
