/* SPDX-License-Identifier: MIT */

/* Describes a variable as an argument: its kind and size, and hints for inventing its contents. */

#include "ir/interface/descriptors.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

static uint32_t
channel_type(const struct util_format_channel_description *channel)
{
   const bool is_signed = channel->type == UTIL_FORMAT_TYPE_SIGNED;
   const unsigned size = channel->size;
   if (channel->type == UTIL_FORMAT_TYPE_FLOAT)
      return size == 16 ? CL_HALF_FLOAT : size == 32 ? CL_FLOAT : 0;
   if (channel->normalized && is_signed)
      return size == 8 ? CL_SNORM_INT8 : size == 16 ? CL_SNORM_INT16 : 0;
   if (channel->normalized)
      return size == 8 ? CL_UNORM_INT8 : size == 16 ? CL_UNORM_INT16 : 0;
   if (size > 32)
      return 0;
   return (is_signed ? CL_SIGNED_INT8 : CL_UNSIGNED_INT8) + util_logbase2(size / 8);
}

/* A packed format has no OpenCL name, and is left unspecified. */
static void
describe_format(struct nc_arg *arg, enum pipe_format format)
{
   static const uint32_t orders[] = {0, CL_R, CL_RG, CL_RGB, CL_RGBA};
   const struct util_format_description *description = util_format_description(format);
   if (format == PIPE_FORMAT_NONE || !description || !description->is_array)
      return;
   arg->image_channel_type = channel_type(&description->channel[0]);
   arg->image_order = arg->image_channel_type ? orders[description->nr_channels] : 0;
}

static void
describe_image(struct nc_arg *arg, const nir_variable *var, const glsl_type *type)
{
   arg->kind = NC_ARG_IMAGE;
   arg->image_dim = glsl_get_sampler_dim(type);
   arg->image_array = glsl_sampler_type_is_array(type);
   if (glsl_get_sampler_result_type(type) != GLSL_TYPE_VOID) {
      arg->type = nir_get_nir_type_for_glsl_base_type(glsl_get_sampler_result_type(type));
      arg->components = 4;
   }
   if (glsl_type_is_image(type))
      describe_format(arg, var->data.image.format);
}

/* Leaves in `arg` the scalar type that all of `type` is made of, if there is one. */
static void
describe_scalars(struct nc_arg *arg, const glsl_type *type, bool *first)
{
   type = glsl_without_array_or_matrix(type);
   if (glsl_type_is_struct_or_ifc(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++)
         describe_scalars(arg, glsl_get_struct_field(type, i), first);
   } else if (glsl_type_is_vector_or_scalar(type)) {
      const nir_alu_type scalar =
         glsl_type_is_boolean(type) ? nir_type_uint32 : nir_get_nir_type_for_glsl_type(type);
      arg->type = *first || arg->type == scalar ? scalar : nir_type_invalid;
      arg->components = arg->type != nir_type_invalid;
      *first = false;
   }
}

/* NIR's types do not tell an address from any other 64-bit integer, so list them all. */
static void
list_addresses(struct nc_arg *arg, const glsl_type *type, unsigned offset)
{
   const unsigned room = ARRAY_SIZE(arg->address_offsets);
   if (glsl_type_is_struct_or_ifc(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++)
         list_addresses(arg, glsl_get_struct_field(type, i),
                        offset + glsl_get_struct_field_offset(type, i));
   } else if (glsl_type_is_array(type)) {
      for (unsigned i = 0; i < CLAMP(glsl_get_length(type), 1, room); i++) {
         const unsigned before = arg->num_addresses;
         list_addresses(arg, glsl_get_array_element(type),
                        offset + i * glsl_get_explicit_stride(type));
         if (arg->num_addresses == before)
            break;
      }
   } else if (type == glsl_uint64_t_type() && arg->num_addresses < room) {
      arg->address_offsets[arg->num_addresses++] = offset;
   }
}

static bool
has_layout(const glsl_type *type)
{
   type = glsl_without_array(type);
   if (!glsl_type_is_struct_or_ifc(type))
      return !glsl_type_is_matrix(type) || glsl_get_explicit_stride(type);
   for (unsigned i = 0; i < glsl_get_length(type); i++) {
      if (glsl_get_struct_field_offset(type, i) < 0 || !has_layout(glsl_get_struct_field(type, i)))
         return false;
   }
   return true;
}

struct nc_arg
nc_arg_for_variable(const nir_variable *var)
{
   const glsl_type *type = nc_is_descriptor(var) ? glsl_without_array(var->type) : var->type;
   const bool unnamed = !var->name || !var->name[0];
   struct nc_arg arg = {.kind = NC_ARG_VALUE};
   snprintf(arg.name, sizeof(arg.name), "%s",
            !unnamed                           ? var->name
            : glsl_type_is_struct_or_ifc(type) ? glsl_get_type_name(type)
                                               : "");

   if (glsl_type_is_bare_sampler(type)) {
      arg.kind = NC_ARG_SAMPLER;
   } else if (glsl_type_is_image(type) || glsl_type_is_texture(type) ||
              glsl_type_is_sampler(type)) {
      describe_image(&arg, var, type);
   } else if (var->data.mode == nir_var_uniform) {
      describe_scalars(&arg, type, &(bool){true});
      arg.size = glsl_get_cl_size(type);
      arg.align = glsl_get_cl_alignment(type);
   } else {
      describe_scalars(&arg, type, &(bool){true});
      /* GLSL's blocks have no layout until they are linked. */
      arg.size = has_layout(type) ? glsl_get_explicit_size(type, false) : glsl_get_cl_size(type);
      arg.align = NC_BLOCK_ALIGNMENT;
      if (var->data.mode != nir_var_mem_push_const)
         arg.kind = var->data.mode == nir_var_mem_ubo ? NC_ARG_CONSTANT : NC_ARG_GLOBAL;
   }
   return arg;
}

static void
list_integers(struct nc_arg *arg, const glsl_type *type, unsigned offset)
{
   if (glsl_type_is_struct_or_ifc(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++)
         list_integers(arg, glsl_get_struct_field(type, i),
                       offset + glsl_get_struct_field_offset(type, i));
   } else if (glsl_type_is_array(type)) {
      const unsigned stride = MAX2(glsl_get_explicit_stride(type), 4);
      const unsigned length = glsl_get_length(type) ? glsl_get_length(type) : UINT_MAX;
      for (unsigned i = 0; i < MIN2(length, DIV_ROUND_UP(NC_INPUT_PERIOD, stride)); i++)
         list_integers(arg, glsl_get_array_element(type), offset + i * stride);
   } else if (glsl_type_is_vector_or_scalar(type) && !glsl_type_is_float_16_32_64(type)) {
      for (unsigned at = 0; at < glsl_get_explicit_size(type, false); at += 4)
         BITSET_SET(arg->integer_words, (offset + at) % NC_INPUT_PERIOD / 4);
   }
}

void
nc_describe_contents(struct nc_arg *arg, const glsl_type *type)
{
   describe_scalars(arg, type, &(bool){true});
   arg->is_mixed = !arg->type;
   if (arg->is_mixed)
      list_integers(arg, type, 0);
}

struct nc_arg
nc_arg_for_descriptor(const nir_variable *var, bool addresses, bool graphics)
{
   struct nc_arg arg = nc_arg_for_variable(var);
   arg.is_mixed = graphics && !arg.type && arg.size;
   if (arg.is_mixed)
      list_integers(&arg, glsl_without_array(var->type), 0);
   if (addresses)
      list_addresses(&arg, glsl_without_array(var->type), 0);
   return arg;
}
