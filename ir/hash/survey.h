/* SPDX-License-Identifier: MIT */

/* All that the static checks want to know after each change, from the walk that hashes the shader.
 * A walk of their own would cost each of them more than its work does.
 */
#pragma once

#include "ir/compat/compat.h"

struct nc_survey {
   uint64_t hash; /* as nc_shader_hash() */
   unsigned instructions, blocks;
   bool breaks_own_rule; /* see nc_broken_rule() */
   /* nir_instr *: the casts and intrinsics that state an alignment, function by function. NULL ends
    * those of each function that has a body.
    */
   struct util_dynarray aligned;
};

/* Replaces what `survey` holds. Its array must have been initialised. */
void nc_shader_survey(const nir_shader *shader, struct nc_survey *survey);
