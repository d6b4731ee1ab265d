/* SPDX-License-Identifier: MIT */

/* Texture instructions and texel buffers, as ac_nir_lower_image_tex() leaves them. */

#include "interp/drivers/amd/amd.h"

#include "interp/intrinsics/texture.h"
#include "ir/compat/amd.h"

#include <math.h>

/* From here on a float has no room for the face beside the layer. */
#define MAX_CUBE_LAYER 0x1p20
/* Normalised coordinates, a linear filter and repetition. */
#define IMMUTABLE_SAMPLER                                                                          \
   (1u << 8 | SAMPLER_FILTER_MODE_LINEAR << 4 | SAMPLER_ADDRESSING_MODE_REPEAT)

static const nir_def *
source(const nir_tex_instr *tex, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(tex, type);
   return index < 0 ? NULL : tex->src[index].src.ssa;
}

/* Coordinates that have been moved out of divergent control flow. Only then is the offset moved. */
static void
unpack_moved_sources(const struct nc_invocation *lane, struct nc_tex_operands *operands)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   const nir_def *coord = source(tex, nir_tex_src_backend1),
                 *offset = source(tex, nir_tex_src_backend2);
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(tex->sampler_dim);
   for (unsigned c = 0; coord && c < MIN2(coord->num_components, axes + 1); c++) {
      *(c < axes ? &operands->coord[c] : &operands->layer) = nc_tex_number(
         &nc_tex_src(lane, nir_tex_src_backend1)[c], nir_type_float32, &operands->position_taint);
   }
   for (unsigned c = 0; offset && c < MIN2(offset->num_components, 3); c++) {
      operands->offset[c] = nc_tex_number(&nc_tex_src(lane, nir_tex_src_backend2)[c],
                                          nir_type_int | offset->bit_size, &operands->taint);
   }
}

/* The third coordinate is the face plus eight times the layer, which may be negative. */
static void
unpack_cube(const struct nc_invocation *lane, struct nc_tex_operands *operands)
{
   const double layer = floor(operands->coord[2] / 8);
   if (!(fabs(layer) < MAX_CUBE_LAYER) && !operands->position_taint.undefined)
      nc_abandon_run((struct nc_invocation *)lane,
                     "a cube's layer that leaves no room for its face");
   operands->layer = operands->coord[2] - 8 * layer;
   nc_restore_cube(operands);
   operands->layer = layer;
}

static void
unpack(const struct nc_invocation *lane, struct nc_tex_operands *operands)
{
   const nir_tex_instr *tex = nir_instr_as_tex(lane->current->instr);
   unpack_moved_sources(lane, operands);
   if (tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE && nc_amd_get(lane, NC_AMD_LOWERED_CUBES) &&
       (source(tex, nir_tex_src_coord) || source(tex, nir_tex_src_backend1)))
      unpack_cube(lane, operands);

   /* The words of an immutable sampler are constants, and any one state serves for those. */
   const nir_def *sampler = source(tex, nir_tex_src_sampler_handle);
   if (sampler && sampler->num_components == 4 &&
       nc_tex_src(lane, nir_tex_src_sampler_handle)[1].bits != NC_AMD_LOADED_SAMPLER)
      operands->sampler = NC_HANDLE_SAMPLER | IMMUTABLE_SAMPLER;
}

static void
run_tex(struct nc_invocation *inv)
{
   nc_run_tex(inv, unpack);
}

static void
load_descriptor(struct nc_invocation *inv)
{
   const struct nc_value *handle = nc_tex_src(inv, nir_tex_src_texture_deref);
   handle = handle ? handle : nc_tex_src(inv, nir_tex_src_texture_handle);
   if (handle)
      nc_amd_give_image_descriptor(inv, handle);
   else
      nc_abandon_run(inv, "the descriptor of a texture in a slot");
}

nc_handler
nc_amd_decode_tex(const nir_tex_instr *tex)
{
   if (tex->op == nir_texop_descriptor_amd)
      return load_descriptor;

   const nir_def *sampler = source(tex, nir_tex_src_sampler_handle);
   const int coord = nir_tex_instr_src_index(tex, nir_tex_src_backend1);
   const nir_intrinsic_instr *mover = coord < 0 ? NULL : nir_src_as_intrinsic(tex->src[coord].src);
   const bool is_moved = mover && mover->intrinsic == nir_intrinsic_strict_wqm_coord_amd;
   const bool may_be_lowered_cube = tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE && tex->is_array &&
                                    tex->coord_components == 3 && coord < 0 &&
                                    !source(tex, nir_tex_src_backend2);
   return is_moved || may_be_lowered_cube || (sampler && sampler->num_components == 4) ? run_tex
                                                                                       : NULL;
}

void
nc_amd_load_texel_buffer(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const struct nc_value *handle = nc_src(inv, 0), *index = nc_src(inv, 3);
   const int64_t at[3] = {(int32_t)index->bits};
   struct nc_image image;
   struct nc_value texel[4];
   if (handle->undefined || index->undefined) {
      nc_give_undefined(inv, nc_provenance_join(handle->provenance, index->provenance));
   } else if (!nc_find_image(inv, handle->bits, NC_LOCATION_TEXTURE, &image)) {
      nc_give_undefined(inv, 0);
   } else {
      struct nc_lookup lookup = {.inv = inv, .image = image};
      if (nir_intrinsic_memory_modes(intr) == nir_var_image && !image.arg->image_order)
         nc_abandon_run(inv, "a storage texel buffer whose format only its variable gave");
      nc_fetch(&lookup, at, texel);
      nc_give_texel(
         inv, nir_intrinsic_has_dest_type(intr) ? nir_intrinsic_dest_type(intr) : nir_type_invalid,
         texel);
      if (nir_intrinsic_access(intr) & NC_ACCESS_SPARSE)
         nc_give(inv, inv->current->components - 1, !nc_is_resident(&image, at));
   }
}
