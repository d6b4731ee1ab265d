/* SPDX-License-Identifier: MIT */

/* Prefetching for the walks that Mesa makes as it copies a shader for us. */
#pragma once

#include "ir/compat/compat.h"

/* Between these, the instructions that are inserted are taken for those of a copy, and a table of
 * pointers that gets its first entry also gets another hash function.
 */
void nc_begin_prefetched_copy(void);
void nc_end_prefetched_copy(void);

/* Whether we are between them, and the shader is large. */
extern bool nc_copy_is_prefetched;

/* Call after each insertion. */
void nc_note_copied_instr(nir_function_impl *impl, nir_instr *instr);
