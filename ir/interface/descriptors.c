/* SPDX-License-Identifier: MIT */

/* What kind of descriptor a variable or an argument is, and which row stands for it. */

#include "ir/interface/descriptors.h"

bool
nc_is_descriptor(const nir_variable *var)
{
   const glsl_type *type = glsl_without_array(var->type);
   return (var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo)) || glsl_type_is_image(type) ||
          glsl_type_is_texture(type) || glsl_type_is_sampler(type);
}

uint64_t
nc_num_descriptors(const nir_variable *var)
{
   uint64_t count = 1;
   for (const glsl_type *type = var->type; glsl_type_is_array(type);
        type = glsl_get_array_element(type)) {
      const unsigned length = glsl_get_length(type);
      count = MIN2(count * (length ? length : NC_UNSIZED_DESCRIPTORS), UINT32_MAX);
   }
   return count;
}

enum nc_location
nc_descriptor_location(const nir_variable *var)
{
   const glsl_type *type = glsl_without_array(var->type);
   if (var->data.mode == nir_var_mem_ubo)
      return NC_LOCATION_UBO;
   if (var->data.mode == nir_var_mem_ssbo)
      return NC_LOCATION_SSBO;
   if (glsl_type_is_image(type))
      return NC_LOCATION_IMAGE;
   return glsl_type_is_bare_sampler(type) ? NC_LOCATION_SAMPLER : NC_LOCATION_TEXTURE;
}

bool
nc_descriptor_samples(const nir_variable *var)
{
   return glsl_type_is_sampler(glsl_without_array(var->type));
}

struct nc_descriptor_type
nc_variable_descriptor_type(const nir_variable *var)
{
   struct nc_descriptor_type type = {.location = nc_descriptor_location(var)};
   if (type.location == NC_LOCATION_IMAGE || type.location == NC_LOCATION_TEXTURE) {
      type.dim = glsl_get_sampler_dim(glsl_without_array(var->type));
      type.array = glsl_sampler_type_is_array(glsl_without_array(var->type));
   }
   return type;
}

struct nc_descriptor_type
nc_arg_descriptor_type(const struct nc_interface *interface, unsigned index)
{
   const struct nc_arg *arg = util_dynarray_element(&interface->args, struct nc_arg, index);
   if (arg->kind != NC_ARG_IMAGE) {
      return (struct nc_descriptor_type){.location =
                                            arg->kind == NC_ARG_SAMPLER    ? NC_LOCATION_SAMPLER
                                            : arg->kind == NC_ARG_CONSTANT ? NC_LOCATION_UBO
                                                                           : NC_LOCATION_SSBO};
   }

   struct nc_descriptor_type type = {NC_LOCATION_TEXTURE, arg->image_dim, arg->image_array};
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->resource == NC_RESOURCE_ARG && row->index == index &&
          row->location == NC_LOCATION_IMAGE)
         type.location = NC_LOCATION_IMAGE;
   }
   return type;
}

struct nc_descriptor_type
nc_index_descriptor_type(const nir_intrinsic_instr *intrin)
{
   const bool uniform = nir_intrinsic_desc_type(intrin) == nir_descriptor_type_uniform_buffer;
   return (struct nc_descriptor_type){.location = uniform ? NC_LOCATION_UBO : NC_LOCATION_SSBO};
}

int
nc_compare_descriptor_types(struct nc_descriptor_type a, struct nc_descriptor_type b)
{
   return a.location != b.location ? (int)a.location - (int)b.location
          : a.dim != b.dim         ? (int)a.dim - (int)b.dim
                                   : a.array - b.array;
}

const struct nc_binding *
nc_find_descriptor(const struct nc_interface *interface, uint32_t set, uint32_t binding,
                   uint32_t element, struct nc_descriptor_type type)
{
   const struct nc_binding *found = NULL;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location != NC_LOCATION_DESCRIPTOR || row->resource != NC_RESOURCE_ARG ||
          row->set != set || row->slot != binding ||
          row->offset != (row->size ? element % row->size : element))
         continue;
      if (!found ||
          !nc_compare_descriptor_types(nc_arg_descriptor_type(interface, row->index), type))
         found = row;
   }
   return found;
}
