/* SPDX-License-Identifier: MIT */

#pragma once

#include "ir/compat/compat.h"

/* spirv_to_nir gives a kernel an empty function for each one of its module that it does not call.
 * This removes all but a few, or a module would cost the square of its number of kernels.
 */
void nc_limit_unused_functions(nir_shader *shader);
