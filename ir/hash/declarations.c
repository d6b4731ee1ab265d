/* SPDX-License-Identifier: MIT */

/* The part of a shader's hash that is not code: its types, variables and stage. */

#include "ir/hash/hasher.h"
#include "ir/shader.h"

#include "nir_xfb_info.h"

uint64_t
nc_hash_type(const struct glsl_type *type)
{
   uint64_t hash = mix(SEED, type->base_type | type->vector_elements << 8 |
                                type->matrix_columns << 16 | (uint64_t)type->length << 32);
   hash = mix(hash, type->explicit_stride | (uint64_t)type->explicit_alignment << 32);
   if (glsl_type_is_array(type))
      hash = mix(hash, hash_type(glsl_get_array_element(type)));
   for (unsigned i = 0; glsl_type_is_struct_or_ifc(type) && i < type->length; i++) {
      hash = mix(hash, glsl_get_struct_field_offset(type, i));
      hash = mix(hash, hash_type(glsl_get_struct_field(type, i)));
   }
   return hash;
}

static void
add_constant(struct hasher *h, const nir_constant *constant, const struct glsl_type *type)
{
   if ((!h->survey && !h->shape_only) || !constant) {
      add(h, (uintptr_t)constant);
      return;
   }
   for (unsigned i = 0; glsl_type_is_vector_or_scalar(type) && i < type->vector_elements; i++)
      add(h, nir_const_value_as_uint(constant->values[i], glsl_get_bit_size(type)));
   for (unsigned i = 0; i < MIN2(constant->num_elements, glsl_get_length(type)); i++) {
      add_constant(h, constant->elements[i],
                   glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, i)
                                                    : glsl_get_array_element(type));
   }
}

static void
add_io_data(struct hasher *h, const struct nir_variable_data *data)
{
   add(h, data->location_frac | data->interpolation << 2 | data->centroid << 5 | data->sample << 6 |
             data->patch << 7 | data->compact << 8 | data->per_view << 9 |
             data->per_primitive << 10 | data->per_vertex << 11 | data->fb_fetch_output << 12 |
             data->invariant << 13 | data->always_active_io << 14 | data->precision << 15 |
             data->explicit_xfb_buffer << 17 | data->explicit_offset << 18 | data->stream << 19 |
             (uint64_t)data->index << 32);
   add(h, data->xfb.buffer | data->xfb.stride << 2 | (uint64_t)data->offset << 32);
   add(h, (uint32_t)data->location);
}

/* As an instruction's, it starts afresh. */
static uint64_t
hash_variable(const struct hasher *outer, const nir_variable *var)
{
   struct hasher h = {SEED, .survey = outer->survey};
   add_type(&h, var->type);
   add(&h, var->data.mode | (uint64_t)var->data.driver_location << 32);
   add(&h, (uint32_t)var->data.location | (uint64_t)var->data.binding << 32);
   add(&h, var->data.access | (uint64_t)var->data.alignment << 32);
   add(&h, (var->pointer_initializer != NULL) | (uint64_t)var->data.descriptor_set << 32);
   if (var->data.mode == nir_var_image)
      add(&h, var->data.image.format);
   if (var->data.mode & (nir_var_shader_in | nir_var_shader_out))
      add_io_data(&h, &var->data);
   for (unsigned i = 0; i < var->num_members; i++)
      add_io_data(&h, &var->members[i]);
   if (var->constant_initializer)
      add_constant(&h, var->constant_initializer, var->type);
   return h.hash;
}

void
nc_hash_variables(struct hasher *h, const struct exec_list *list)
{
   nir_foreach_variable_in_list(var, list) {
      give_place(h, var);
      add(h, hash_variable(h, var));
   }
}

uint64_t
nc_variable_shape(const nir_variable *var)
{
   struct hasher h = {.hash = SEED, .shape_only = true};
   add_type(&h, var->type);
   add_bytes(&h, &var->data, sizeof(var->data));
   add_bytes(&h, var->members, var->num_members * sizeof(*var->members));
   add_constant(&h, var->constant_initializer, var->type);
   return h.hash;
}

static void
add_xfb_info(struct hasher *h, const nir_xfb_info *xfb)
{
   for (unsigned i = 0; i < NIR_MAX_XFB_BUFFERS; i++)
      add(h, xfb->buffers[i].stride | xfb->buffer_to_stream[i] << 16 | xfb->buffers_written << 20);
   for (unsigned i = 0; i < xfb->output_count; i++) {
      const nir_xfb_output_info *output = xfb->outputs + i;
      add(h, output->location | output->component_mask << 8 | output->component_offset << 16 |
                output->high_16bits << 24 | (uint64_t)output->offset << 32 |
                (uint64_t)output->buffer << 48);
   }
}

void
nc_hash_stage(struct hasher *h, const nir_shader *shader)
{
   const shader_info *info = &shader->info;
   if (info->stage == MESA_SHADER_COMPUTE || info->stage == MESA_SHADER_KERNEL)
      return;

   add(h, info->stage | info->clip_distance_array_size << 8 | info->cull_distance_array_size << 12);
   if (info->stage == MESA_SHADER_TESS_CTRL || info->stage == MESA_SHADER_TESS_EVAL) {
      add(h, info->tess._primitive_mode | info->tess.tcs_vertices_out << 8 |
                info->tess.spacing << 16 | info->tess.ccw << 18 | info->tess.point_mode << 19);
   } else if (info->stage == MESA_SHADER_GEOMETRY) {
      add(h, info->gs.output_primitive | info->gs.vertices_in << 8 | info->gs.invocations << 16 |
                (uint64_t)info->gs.vertices_out << 32);
   } else if (info->stage == MESA_SHADER_MESH) {
      add(h, info->mesh.primitive_type | info->mesh.max_vertices_out << 8 |
                (uint64_t)info->mesh.max_primitives_out << 32);
   }
   if (shader->xfb_info)
      add_xfb_info(h, shader->xfb_info);
}
