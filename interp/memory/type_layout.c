/* SPDX-License-Identifier: MIT */

#include "interp/memory/type_layout.h"

unsigned
nc_component_size(const struct glsl_type *type)
{
   return glsl_type_is_boolean(type) ? 4 : glsl_get_bit_size(type) / 8;
}

unsigned
nc_type_align(const struct glsl_type *type)
{
   if (glsl_type_is_array(type))
      return nc_type_align(glsl_get_array_element(type));
   if (glsl_type_is_vector_or_scalar(type) || glsl_type_is_matrix(type))
      return nc_component_size(type) * util_next_power_of_two(glsl_get_vector_elements(type));
   if (!glsl_type_is_struct_or_ifc(type))
      return 8;

   unsigned alignment = 1;
   for (unsigned i = 0; i < glsl_get_length(type) && !type->packed; i++)
      alignment = MAX2(alignment, nc_type_align(glsl_get_struct_field(type, i)));
   return alignment;
}

static bool
is_row_major(const struct glsl_type *type)
{
   return glsl_type_is_matrix(type) && glsl_get_explicit_stride(type) &&
          glsl_matrix_type_is_row_major(type);
}

/* A struct without a layout has offsets of -1, or all of 0. */
static bool
has_offsets(const struct glsl_type *type)
{
   for (unsigned i = glsl_get_length(type); i-- > 0;) {
      if (glsl_get_struct_field_offset(type, i) > 0)
         return true;
   }
   return false;
}

/* Where `field` starts; for the field after the last, where the struct's data ends. */
uint64_t
nc_field_offset(const struct glsl_type *type, unsigned field)
{
   const unsigned length = glsl_get_length(type);
   const bool explicit = has_offsets(type);
   if (explicit && field < length)
      return glsl_get_struct_field_offset(type, field);

   uint64_t end = 0;
   for (unsigned i = 0; i < length; i++) {
      const struct glsl_type *member = glsl_get_struct_field(type, i);
      const uint64_t start = explicit ? (uint64_t)glsl_get_struct_field_offset(type, i)
                                      : align64(end, type->packed ? 1 : nc_type_align(member));
      if (i == field)
         return start;
      end = MAX2(end, start + nc_type_size(member));
   }
   return end;
}

uint64_t
nc_element_stride(const struct glsl_type *type)
{
   if (is_row_major(type))
      return nc_component_size(type);
   /* nir_lower_scratch_to_var gives its array of words a stride of 1, which nothing goes by. */
   const struct glsl_type *element = glsl_type_is_array(type) ? glsl_get_array_element(type) : NULL;
   const unsigned least = element && glsl_type_is_scalar(element) ? nc_component_size(element) : 1;
   if (glsl_get_explicit_stride(type) >= least)
      return glsl_get_explicit_stride(type);
   if (glsl_type_is_vector_or_scalar(type))
      return nc_component_size(type);
   return nc_type_size(glsl_get_array_element(type));
}

uint64_t
nc_type_size(const struct glsl_type *type)
{
   if (is_row_major(type))
      return (uint64_t)glsl_get_explicit_stride(type) * glsl_get_vector_elements(type);
   if (glsl_type_is_array_or_matrix(type))
      return MIN2(nc_element_stride(type), UINT32_MAX) * glsl_get_length(type);
   if (glsl_type_is_struct_or_ifc(type))
      return align64(nc_field_offset(type, glsl_get_length(type)), nc_type_align(type));
   if (glsl_type_is_cmat(type)) {
      const struct glsl_cmat_description *shape = glsl_get_cmat_description(type);
      return (uint64_t)shape->rows * shape->cols * nc_component_size(glsl_get_cmat_element(type));
   }
   return nc_type_align(type);
}

uint64_t
nc_type_extent(const struct glsl_type *type)
{
   if (glsl_type_is_vector_or_scalar(type))
      return nc_element_stride(type) * (type->vector_elements - 1) + nc_component_size(type);
   if (glsl_type_is_array_or_matrix(type) && glsl_get_length(type)) {
      return nc_element_stride(type) * (glsl_get_length(type) - 1) +
             nc_type_extent(glsl_get_array_element(type));
   }
   if (!glsl_type_is_struct_or_ifc(type))
      return nc_type_size(type);

   uint64_t end = 0;
   for (unsigned i = 0; i < glsl_get_length(type); i++) {
      const uint64_t extent = nc_type_extent(glsl_get_struct_field(type, i));
      end = MAX2(end, nc_field_offset(type, i) + extent);
   }
   return end;
}
