/* SPDX-License-Identifier: MIT */

/* llvm-spirv turns a memset, as in `int a[8] = {0}`, into a copy from a constant of its own. It
 * claims the destination's alignment for both sides, and declares none for the constant. The claim
 * is false through no fault of the kernel's or of any pass.
 */
#pragma once

#include "ir/compat/compat.h"

/* Gives such constants the alignment that is claimed. Returns whether there were any. */
bool nc_align_memset_constants(nir_shader *shader);
