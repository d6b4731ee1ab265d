/* SPDX-License-Identifier: MIT */

/* Models the handling of arguments in rusticl's core/kernel.rs, around its own rusticl_nir.c. */

#include "passes/frontend/opencl_args.h"

#include "gallium/frontends/rusticl/rusticl_nir.h"

static void
bind_variable(struct nc_interface *interface, enum nc_resource resource, unsigned index,
              unsigned location)
{
   nc_bind(interface, (struct nc_binding){.resource = resource,
                                          .index = index,
                                          .location = NC_LOCATION_VARIABLE,
                                          .slot = location});
}

static unsigned
next_location(const struct nc_interface *interface)
{
   unsigned next = 0;
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_VARIABLE)
         next = MAX2(next, row->slot + 1);
   }
   return next;
}

/* Ends a step that touched no instruction. */
static bool
only_variables_changed(nir_shader *shader, bool progress)
{
   nir_shader_preserve_all_metadata(shader);
   return progress;
}

void
nc_opencl_bind_variables(struct nc_interface *interface)
{
   for (unsigned i = 0; i < nc_num_args(interface); i++)
      bind_variable(interface, NC_RESOURCE_ARG, i, i);
}

static bool
rusticl_place_inline_samplers(nir_shader *shader, struct nc_interface *interface)
{
   bool progress = false;
   nir_foreach_uniform_variable(var, shader) {
      if (!glsl_type_is_sampler(var->type) || !var->data.sampler.is_inline_sampler)
         continue;

      const unsigned state = nc_inline_sampler_state(var);
      var->data.location = next_location(interface);
      bind_variable(interface, NC_RESOURCE_INLINE_SAMPLER, state, var->data.location);
      progress = true;
   }
   return only_variables_changed(shader, progress);
}

void
nc_opencl_place_inline_samplers(struct nc_stage *stage)
{
   NIR_PASS(_, stage->shader, rusticl_place_inline_samplers, stage->interface);
}

/* Gives the resource in `var` a second location. */
static void
rebind(struct nc_interface *interface, const nir_variable *var, enum nc_location location,
       unsigned slot, unsigned offset)
{
   const struct nc_binding *old =
      nc_find_location(interface, NC_LOCATION_VARIABLE, var->data.location);
   if (!old)
      return;

   struct nc_binding row = *old;
   row.location = location;
   row.slot = slot;
   row.offset = offset;
   nc_bind(interface, row);
}

struct numbering {
   struct nc_interface *interface;
   bool as_deref;
};

static bool
number_images(nir_shader *shader, void *data)
{
   const struct numbering *state = data;
   const bool progress = nir_lower_cl_images(shader, !state->as_deref, true);

   nir_foreach_variable_with_modes(var, shader, nir_var_uniform | nir_var_image) {
      if (glsl_type_is_image(var->type) || glsl_type_is_texture(var->type)) {
         const bool read_only = var->data.access & ACCESS_NON_WRITEABLE;
         rebind(state->interface, var, read_only ? NC_LOCATION_TEXTURE : NC_LOCATION_IMAGE,
                var->data.binding, 0);
      } else if (glsl_type_is_sampler(var->type)) {
         rebind(state->interface, var, NC_LOCATION_SAMPLER, var->data.binding, 0);
      }
   }
   return progress;
}

void
nc_opencl_number_images(struct nc_stage *stage, bool as_deref)
{
   nc_run_step("nir_lower_cl_images", NULL, stage->shader, number_images,
               &(struct numbering){stage->interface, as_deref});
}

static void
add_hidden(nir_shader *shader, struct nc_interface *interface, enum nc_resource resource,
           unsigned index, const struct glsl_type *type, const char *name)
{
   nir_variable *var = nir_variable_create(shader, nir_var_uniform, type, name);
   var->data.location = next_location(interface);

   const struct glsl_type *element = glsl_without_array(type);
   nc_bind(interface, (struct nc_binding){.resource = resource,
                                          .index = index,
                                          .location = NC_LOCATION_VARIABLE,
                                          .slot = var->data.location,
                                          .bit_size = glsl_get_bit_size(element),
                                          .components = glsl_get_components(element)});
}

static void
add_system_value(nir_shader *shader, struct nc_interface *interface, gl_system_value value,
                 const struct glsl_type *type, const char *name)
{
   if (BITSET_TEST(shader->info.system_values_read, value))
      add_hidden(shader, interface, NC_RESOURCE_SYSTEM_VALUE, value, type, name);
}

static bool
rusticl_add_arguments(nir_shader *shader, struct nc_interface *interface)
{
   const unsigned before = next_location(interface);
   const struct glsl_type *address = glsl_uintN_t_type(interface->address_bits);
   const struct glsl_type *size3 = glsl_vector_type(glsl_get_base_type(address), 3);

   add_system_value(shader, interface, SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID, size3,
                    "base_global_invocation_id");
   add_system_value(shader, interface, SYSTEM_VALUE_GLOBAL_GROUP_SIZE, size3, "global_size");
   add_system_value(shader, interface, SYSTEM_VALUE_BASE_WORKGROUP_ID, size3, "base_workgroup_id");
   add_system_value(shader, interface, SYSTEM_VALUE_NUM_WORKGROUPS, glsl_uvec_type(3),
                    "num_workgroups");
   if (shader->constant_data && shader->constant_data_size)
      add_hidden(shader, interface, NC_RESOURCE_CONSTANT_DATA, 0, address, "constant_buffer_addr");
   if (shader->printf_info_count)
      add_hidden(shader, interface, NC_RESOURCE_PRINTF_BUFFER, 0, address, "printf_buffer_addr");

   const unsigned images = shader->info.num_images + shader->info.num_textures;
   if (images) {
      const struct glsl_type *list = glsl_array_type(glsl_int16_t_type(), images, 2);
      add_hidden(shader, interface, NC_RESOURCE_IMAGE_FORMATS, 0, list, "image_formats");
      add_hidden(shader, interface, NC_RESOURCE_IMAGE_ORDERS, 0, list, "image_orders");
   }
   add_system_value(shader, interface, SYSTEM_VALUE_WORK_DIM, glsl_uint8_t_type(), "work_dim");
   return only_variables_changed(shader, next_location(interface) != before);
}

void
nc_opencl_add_hidden_args(struct nc_stage *stage)
{
   NIR_PASS(_, stage->shader, rusticl_add_arguments, stage->interface);
}

static size_t
location_of(const struct nc_interface *interface, enum nc_resource resource, unsigned index)
{
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (row->location == NC_LOCATION_VARIABLE && row->resource == resource && row->index == index)
         return row->slot;
   }
   return 0;
}

void
nc_opencl_use_hidden_args(struct nc_stage *stage)
{
   const struct nc_interface *interface = stage->interface;
   const enum nc_resource value = NC_RESOURCE_SYSTEM_VALUE;
   struct rusticl_lower_state state = {
      .base_global_invoc_id_loc =
         location_of(interface, value, SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID),
      .base_workgroup_id_loc = location_of(interface, value, SYSTEM_VALUE_BASE_WORKGROUP_ID),
      .global_size_loc = location_of(interface, value, SYSTEM_VALUE_GLOBAL_GROUP_SIZE),
      .work_dim_loc = location_of(interface, value, SYSTEM_VALUE_WORK_DIM),
      .num_workgroups_loc = location_of(interface, value, SYSTEM_VALUE_NUM_WORKGROUPS),
      .const_buf_loc = location_of(interface, NC_RESOURCE_CONSTANT_DATA, 0),
      .printf_buf_loc = location_of(interface, NC_RESOURCE_PRINTF_BUFFER, 0),
      .format_arr_loc = location_of(interface, NC_RESOURCE_IMAGE_FORMATS, 0),
      .order_arr_loc = location_of(interface, NC_RESOURCE_IMAGE_ORDERS, 0),
   };
   NIR_PASS(_, stage->shader, rusticl_lower_intrinsics, &state);
}

void
nc_opencl_bind_input(struct nc_stage *stage)
{
   nir_foreach_uniform_variable(var, stage->shader) {
      if (!glsl_contains_opaque(var->type) && !glsl_type_is_texture(var->type))
         rebind(stage->interface, var, NC_LOCATION_INPUT, 0, var->data.driver_location);
   }
}

static bool
align_naturally(UNUSED nir_builder *b, nir_intrinsic_instr *load, UNUSED void *data)
{
   if (load->intrinsic != nir_intrinsic_load_kernel_input)
      return false;
   nir_intrinsic_set_align(load, MIN2(nir_intrinsic_align(load), load->def.bit_size / 8u), 0);
   return true;
}

static bool
nc_align_args_naturally(nir_shader *shader)
{
   return nir_shader_intrinsics_pass(shader, align_naturally, nir_metadata_all, NULL);
}

void
nc_opencl_align_args_naturally(struct nc_stage *stage)
{
   NIR_PASS(_, stage->shader, nc_align_args_naturally);
}

void
nc_opencl_args_to_ubo(struct nc_stage *stage)
{
   nc_bind(stage->interface, (struct nc_binding){.resource = NC_RESOURCE_INPUT_BLOCK,
                                                 .location = NC_LOCATION_UBO,
                                                 .slot = 0});
   NIR_PASS(_, stage->shader, rusticl_lower_inputs);
}
