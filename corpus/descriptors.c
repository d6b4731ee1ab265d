/* SPDX-License-Identifier: MIT */

/* A descriptor gets its flat slot as soon as it is known, so one map holds for the shader before,
 * during and after the lowering of its resources.
 */

#include "corpus/descriptors.h"

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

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

enum nc_home
nc_descriptor_home(const nir_variable *var)
{
   const glsl_type *type = glsl_without_array(var->type);
   if (var->data.mode == nir_var_mem_ubo)
      return NC_HOME_UBO;
   if (var->data.mode == nir_var_mem_ssbo)
      return NC_HOME_SSBO;
   if (glsl_type_is_image(type))
      return NC_HOME_IMAGE;
   return glsl_type_is_bare_sampler(type) ? NC_HOME_SAMPLER : NC_HOME_TEXTURE;
}

bool
nc_descriptor_samples(const nir_variable *var)
{
   return glsl_type_is_sampler(glsl_without_array(var->type));
}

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

/* A packed format has no OpenCL name, and is left open. */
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
      arg.size = glsl_get_explicit_size(type, false);
      arg.align = NC_BLOCK_ALIGNMENT;
      if (var->data.mode != nir_var_mem_push_const)
         arg.kind = var->data.mode == nir_var_mem_ubo ? NC_ARG_CONSTANT : NC_ARG_GLOBAL;
   }
   return arg;
}

static bool
uses_buffer_addresses(const nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_deref &&
                nir_deref_mode_may_be(nir_instr_as_deref(instr), nir_var_mem_global))
               return true;
         }
      }
   }
   return false;
}

static struct nc_arg
arg_with_addresses(const nir_variable *var, bool addresses)
{
   struct nc_arg arg = nc_arg_for_variable(var);
   if (addresses)
      list_addresses(&arg, glsl_without_array(var->type), 0);
   return arg;
}

/* Where variables share a binding, the one with the most elements comes first. */
static int
compare_bindings(const void *a, const void *b)
{
   const nir_variable *x = *(nir_variable *const *)a, *y = *(nir_variable *const *)b;
   if (x->data.descriptor_set != y->data.descriptor_set)
      return x->data.descriptor_set < y->data.descriptor_set ? -1 : 1;
   if (x->data.binding != y->data.binding)
      return x->data.binding < y->data.binding ? -1 : 1;
   if (nc_descriptor_home(x) != nc_descriptor_home(y))
      return (int)nc_descriptor_home(x) - (int)nc_descriptor_home(y);
   if (nc_num_descriptors(x) != nc_num_descriptors(y))
      return nc_num_descriptors(x) > nc_num_descriptors(y) ? -1 : 1;
   return strcmp(glsl_get_type_name(x->type), glsl_get_type_name(y->type));
}

struct numbering {
   struct nc_bindings *bindings;
   bool addresses;
   unsigned next[NC_HOME_SAMPLER + 1]; /* by kind of slot */
   unsigned next_combined;             /* these come first, as textures and as samplers */
};

static void
add_elements(struct numbering *n, const nir_variable *var)
{
   const enum nc_home home = nc_descriptor_home(var);
   const bool combined = home == NC_HOME_TEXTURE && nc_descriptor_samples(var);
   const struct nc_arg arg = arg_with_addresses(var, n->addresses);

   for (unsigned i = 0; i < nc_num_descriptors(var) && nc_num_args(n->bindings) < NC_MAX_ARGS;
        i++) {
      const struct nc_binding descriptor = {.home = NC_HOME_DESCRIPTOR,
                                            .set = var->data.descriptor_set,
                                            .slot = var->data.binding,
                                            .offset = i};
      struct nc_binding flat = {.thing = NC_THING_ARG,
                                .index = nc_add_arg(n->bindings, arg, descriptor),
                                .home = home,
                                .slot = combined ? n->next_combined++ : n->next[home]++};
      nc_bind(n->bindings, flat);
      flat.home = NC_HOME_SAMPLER;
      if (combined)
         nc_bind(n->bindings, flat);
   }
}

/* Another view of the buffer or image that was just added. */
static void
add_alias(struct numbering *n, const nir_variable *var)
{
   const struct nc_arg alias = nc_arg_for_variable(var);
   for (unsigned i = 0; i < MIN2(nc_num_descriptors(var), NC_MAX_ARGS); i++) {
      const struct nc_binding *row = nc_find_binding(
         n->bindings, NC_HOME_DESCRIPTOR, var->data.descriptor_set, var->data.binding, i);
      if (row) {
         struct nc_arg *arg = util_dynarray_element(&n->bindings->args, struct nc_arg, row->index);
         arg->size = MAX2(arg->size, alias.size);
      }
   }
}

static bool
same_descriptor(const nir_variable *a, const nir_variable *b)
{
   return a->data.descriptor_set == b->data.descriptor_set && a->data.binding == b->data.binding &&
          nc_descriptor_home(a) == nc_descriptor_home(b);
}

void
nc_bind_descriptors(struct nc_bindings *bindings, const nir_shader *shader)
{
   struct numbering n = {bindings, uses_buffer_addresses(shader), .next[NC_HOME_UBO] = 1};
   struct util_dynarray list;
   util_dynarray_init(&list, NULL);
   nir_foreach_variable_in_shader(var, shader) {
      if (nc_is_descriptor(var) && !(var->data.mode & nir_var_shader_temp))
         nc_append(&list, nir_variable *, var);
   }

   nir_variable **vars = list.data;
   const unsigned count = util_dynarray_num_elements(&list, nir_variable *);
   if (count)
      qsort(vars, count, sizeof(*vars), compare_bindings);
   for (unsigned i = 0; i < count; i++) {
      if (nc_descriptor_home(vars[i]) == NC_HOME_TEXTURE && nc_descriptor_samples(vars[i]) &&
          !(i && same_descriptor(vars[i - 1], vars[i])))
         n.next[NC_HOME_SAMPLER] = n.next[NC_HOME_TEXTURE] += nc_num_descriptors(vars[i]);
   }
   for (unsigned i = 0; i < count; i++)
      (i && same_descriptor(vars[i - 1], vars[i]) ? add_alias : add_elements)(&n, vars[i]);
   util_dynarray_fini(&list);

   nir_foreach_variable_with_modes(var, shader, nir_var_mem_push_const) {
      nc_add_arg(bindings, arg_with_addresses(var, n.addresses),
                 (struct nc_binding){.home = NC_HOME_INPUT});
      nc_bind(bindings, (struct nc_binding){.thing = NC_THING_INPUT_BLOCK, .home = NC_HOME_UBO});
      break;
   }
}
