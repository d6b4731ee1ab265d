/* SPDX-License-Identifier: MIT */

/* Prefetching for the walks that Mesa makes as it copies a shader for us. */
#pragma once

#include "ir/compat/compat.h"

/* Between these, all instructions that are inserted must be those of a copy, in its order. */
void nc_begin_prefetched_copy(void);
void nc_end_prefetched_copy(void);

/* Whether that is so, and the shader is large. */
extern bool nc_copy_is_prefetched;

/* Call after each insertion. */
void nc_note_copied_instr(nir_function_impl *impl, nir_instr *instr);
