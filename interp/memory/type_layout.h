/* SPDX-License-Identifier: MIT */

/* Sizes and offsets in bytes: explicit where the type says, and otherwise OpenCL's. */
#pragma once

#include "ir/compat/compat.h"

uint64_t nc_type_size(const struct glsl_type *type);
/* Where the last component ends. That is past the size if a stride is too small for its element. */
uint64_t nc_type_extent(const struct glsl_type *type);
uint64_t nc_field_offset(const struct glsl_type *type, unsigned field);
/* Between the elements of an array, the columns of a matrix or the components of a vector. */
uint64_t nc_element_stride(const struct glsl_type *type);
unsigned nc_type_align(const struct glsl_type *type);
/* Of one component. */
unsigned nc_component_size(const struct glsl_type *type);
