/* SPDX-License-Identifier: MIT */

/* Whether a step could really be given a shader. Valid NIR is not enough: a pass may rely on what
 * earlier ones have lowered, and a failure on anything else is no bug of its own.
 */
#pragma once

#include "ir/compat/compat.h"

/* A ralloc context. */
struct nc_reference_input;

/* Takes one shader of the step's real input as the reference. `call` is the step as a chain, if it
 * parses; or NULL for a neighbour of the step's shaders.
 */
struct nc_reference_input *nc_reference_input_create(void *mem_ctx, nir_shader *input,
                                                     const char *call);

/* Whether the shader is valid, meets the step's preconditions, and has no kind of instruction that
 * the real input lacked.
 */
bool nc_is_plausible(const struct nc_reference_input *reference, nir_shader *shader);
