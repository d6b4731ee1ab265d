/* SPDX-License-Identifier: MIT */

/* Reads the sources of a texture instruction as numbers. */

#include "interp/intrinsics/texture.h"

#include <math.h>

const struct nc_value *
nc_tex_src(const struct nc_invocation *inv, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(nir_instr_as_tex(inv->current->instr), type);
   return index < 0 ? NULL : nc_src(inv, index);
}

uint32_t
nc_texture_handle(const struct nc_invocation *inv)
{
   struct nc_tex_operands operands;
   nc_read_tex_operands(inv, NULL, &operands);
   return operands.texture;
}

double
nc_tex_number(const struct nc_value *value, nir_alu_type type, struct nc_value *taint)
{
   const unsigned bit_size = nir_alu_type_get_type_size(type);
   nc_taint(taint, 32, value);
   return nir_alu_type_get_base_type(type) == nir_type_float
             ? nc_float(value->bits, bit_size)
             : (double)nc_signed(value->bits, bit_size);
}

static void
read_numbers(const struct nc_invocation *lane, unsigned src, double *numbers, unsigned room,
             struct nc_value *taint)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   const nir_def *def = tex->src[src].src.ssa;
   const nir_alu_type type = nir_tex_instr_src_type(tex, src) | def->bit_size;
   for (unsigned c = 0; c < MIN2(def->num_components, room); c++)
      numbers[c] = nc_tex_number(&nc_src(lane, src)[c], type, taint);
}

static void
read_coord(const struct nc_invocation *lane, unsigned src, struct nc_tex_operands *operands)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(tex->sampler_dim);
   const bool layered = tex->is_array && (tex->op != nir_texop_lod || tex->array_is_lowered_cube);
   double given[4] = {0};
   read_numbers(lane, src, given, axes + layered, &operands->position_taint);
   memcpy(operands->coord, given, axes * sizeof(*given));
   operands->layer = given[axes];
   operands->coord_bits = tex->src[src].src.ssa->bit_size;
}

static uint32_t
read_handle(const struct nc_value *value, struct nc_tex_operands *operands)
{
   nc_taint(&operands->position_taint, 32, value);
   return value->bits;
}

static bool
read_source(const struct nc_invocation *lane, unsigned src, struct nc_tex_operands *operands)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   const bool samples = nir_tex_instr_need_sampler(tex);
   struct nc_value *taint = &operands->taint;

   switch (tex->src[src].src_type) {
   case nir_tex_src_texture_deref:
   case nir_tex_src_texture_deref_intrinsic:
   case nir_tex_src_texture_handle:
      operands->texture += read_handle(nc_src(lane, src), operands) - tex->texture_index;
      return true;
   case nir_tex_src_texture_offset:
      operands->texture += read_handle(nc_src(lane, src), operands);
      return true;
   case nir_tex_src_sampler_deref:
   case nir_tex_src_sampler_deref_intrinsic:
   case nir_tex_src_sampler_handle:
      operands->sampler +=
         samples ? read_handle(nc_src(lane, src), operands) - tex->sampler_index : 0;
      return true;
   case nir_tex_src_sampler_offset:
      operands->sampler += samples ? read_handle(nc_src(lane, src), operands) : 0;
      return true;
   case nir_tex_src_coord:
      read_coord(lane, src, operands);
      return true;
   case nir_tex_src_comparator:
      read_numbers(lane, src, &operands->comparator, 1, taint);
      return true;
   case nir_tex_src_offset:
      read_numbers(lane, src, operands->offset, 3, taint);
      return true;
   case nir_tex_src_bias:
      read_numbers(lane, src, &operands->bias, 1, taint);
      return true;
   case nir_tex_src_lod:
      read_numbers(lane, src, &operands->lod, 1, taint);
      operands->has_lod = true;
      return true;
   case nir_tex_src_min_lod:
      read_numbers(lane, src, &operands->min_lod, 1, taint);
      return true;
   case nir_tex_src_ms_index:
      read_numbers(lane, src, &operands->sample, 1, taint);
      return true;
   case nir_tex_src_ddx:
      read_numbers(lane, src, operands->ddx, 3, taint);
      operands->has_gradients = true;
      return true;
   case nir_tex_src_ddy:
      read_numbers(lane, src, operands->ddy, 3, taint);
      return true;
   case nir_tex_src_plane:
      read_numbers(lane, src, &operands->plane, 1, taint);
      return true;
   case nir_tex_src_projector:
   case nir_tex_src_ms_mcs_intel:
      return true;
      /* clang-format off */
   NC_IF_MESA_HAS(nir_tex_src_max_lod_kk,
   case nir_tex_src_max_lod_kk:
      read_numbers(lane, src, &operands->max_lod, 1, taint);
      return true;, )
   default:
      /* clang-format on */
      return false;
   }
}

static void
project(const struct nc_invocation *lane, struct nc_tex_operands *operands)
{
   const int src =
      nir_tex_instr_src_index(nir_instr_as_tex(lane->current->instr), nir_tex_src_projector);
   if (src < 0)
      return;

   double projector = 1;
   read_numbers(lane, src, &projector, 1, &operands->position_taint);
   for (int i = 0; i < glsl_get_sampler_dim_coordinate_components(operands->dim); i++)
      operands->coord[i] /= projector;
   operands->comparator /= projector;
}

/* As r600 and AMD's later chips take a cube: coordinates from 1 to 2 on a face, and a layer that is
 * the face plus eight times the cube. Gradients are along the face.
 */
void
nc_restore_cube(struct nc_tex_operands *operands)
{
   const double layer = operands->layer > 0 ? nearbyint(fmin(operands->layer, 1e9)) : 0;
   const unsigned face = MIN2((unsigned)layer % 8, 5);
   const double s = operands->coord[0] - 1, t = operands->coord[1] - 1;
   nc_cube_direction(face, s, t, operands->coord);

   double *gradients[] = {operands->ddx, operands->ddy};
   for (unsigned i = 0; i < 2; i++) {
      nc_cube_direction(face, s + gradients[i][0], t + gradients[i][1], gradients[i]);
      for (unsigned c = 0; c < 3; c++)
         gradients[i][c] -= operands->coord[c];
   }
   operands->layer = floor(layer / 8);
   operands->dim = GLSL_SAMPLER_DIM_CUBE;
}

bool
nc_read_tex_operands(const struct nc_invocation *lane, nc_tex_unpacker unpack,
                     struct nc_tex_operands *operands)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   *operands = (struct nc_tex_operands){
      .op = tex->op,
      .dim = tex->sampler_dim,
      .texture = tex->texture_index,
      .sampler = tex->sampler_index,
      .coord_bits = 32,
      .min_lod = -INFINITY,
      .max_lod = INFINITY,
   };

   bool known = true;
   for (unsigned i = 0; i < tex->num_srcs; i++) {
      const nir_tex_src_type type = tex->src[i].src_type;
      if (type == nir_tex_src_backend1 || type == nir_tex_src_backend2)
         known &= unpack != NULL;
      else
         known &= read_source(lane, i, operands);
   }
   if (unpack)
      unpack(lane, operands);
   project(lane, operands);
   if (tex->array_is_lowered_cube)
      nc_restore_cube(operands);
   return known;
}
