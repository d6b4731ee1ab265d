/* SPDX-License-Identifier: MIT */

/* Texture instructions: fetches, queries, and sampling by OpenCL's rules. */

#include "interp/alu/alu.h"
#include "interp/intrinsics/image.h"

#include "util/format/u_format.h"

#include <math.h>

struct sampler {
   enum cl_sampler_addressing_mode addressing;
   bool linear, normalized;
};

const struct nc_value *
nc_tex_src(const struct nc_invocation *inv, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(nir_instr_as_tex(inv->current->instr), type);
   return index < 0 ? NULL : nc_src(inv, index);
}

/* The handle or slot that a deref, a bindless handle, or an index and an offset give. */
static uint32_t
resource(const struct nc_invocation *inv, nir_tex_src_type deref, nir_tex_src_type handle,
         nir_tex_src_type offset, uint32_t index)
{
   if (nc_tex_src(inv, deref))
      return nc_tex_src(inv, deref)->bits;
   if (nc_tex_src(inv, handle))
      return nc_tex_src(inv, handle)->bits;
   return index + (nc_tex_src(inv, offset) ? nc_tex_src(inv, offset)->bits : 0);
}

uint32_t
nc_texture_handle(const struct nc_invocation *inv)
{
   return resource(inv, nir_tex_src_texture_deref, nir_tex_src_texture_handle,
                   nir_tex_src_texture_offset,
                   nir_instr_as_tex(inv->current->instr)->texture_index);
}

static struct sampler
find_sampler(const struct nc_invocation *inv, const struct nc_image *image)
{
   const struct nc_machine *machine = inv->machine;
   const nir_tex_instr *tex = nir_instr_as_tex(inv->current->instr);
   uint32_t handle = resource(inv, nir_tex_src_sampler_deref, nir_tex_src_sampler_handle,
                              nir_tex_src_sampler_offset, tex->sampler_index);
   const struct nc_binding *row = nc_find_location(machine->interface, NC_LOCATION_SAMPLER, handle);
   if (row)
      handle = nc_handle(row);

   /* An image that is combined with its sampler has the state in its own input. */
   uint32_t state = image->input->sampler;
   if ((handle & NC_HANDLE_MASK) == NC_HANDLE_SAMPLER)
      state = handle;
   else if ((handle ^ NC_HANDLE_ARG) < nc_num_args(machine->interface))
      state = machine->launch->inputs[handle ^ NC_HANDLE_ARG].sampler;

   return (struct sampler){state & 0xf, (state >> 4 & 0xf) == SAMPLER_FILTER_MODE_LINEAR,
                           (state >> 8 & 1) && tex->sampler_dim != GLSL_SAMPLER_DIM_RECT};
}

static int64_t
wrap(int64_t i, int64_t size, enum cl_sampler_addressing_mode addressing)
{
   switch (addressing) {
   case SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE:
      return CLAMP(i, 0, size - 1);
   case SAMPLER_ADDRESSING_MODE_REPEAT:
      return (i % size + size) % size;
   case SAMPLER_ADDRESSING_MODE_REPEAT_MIRRORED:
      i = (i % (2 * size) + 2 * size) % (2 * size);
      return i < size ? i : 2 * size - 1 - i;
   default:
      return i;
   }
}

static void
read_or_border(struct nc_invocation *inv, const struct nc_image *image,
               const struct sampler *sampler, const int64_t at[3], struct nc_value texel[4])
{
   if (nc_read_texel(inv, image, at, texel))
      return;

   for (unsigned c = 0; c < 4; c++) {
      texel[c] = sampler->addressing == SAMPLER_ADDRESSING_MODE_CLAMP
                    ? nc_defined(0)
                    : nc_undefined(32, nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op));
   }
   if (!util_format_has_alpha(image->format))
      texel[3].bits = util_format_is_pure_integer(image->format) ? 1 : fui(1);
}

/* The two texels along an axis that a coordinate lies between, and the weight of the second. */
struct span {
   int64_t texels[2];
   double weight;
};

static struct span
span_of(double coord, int64_t size, int64_t offset, const struct sampler *sampler)
{
   const double scaled = (sampler->normalized ? coord * size : coord) - (sampler->linear ? 0.5 : 0);
   const double position = isnan(scaled) ? 0 : CLAMP(scaled, -1e15, 1e15);
   const int64_t first = (int64_t)floor(position) + offset;
   return (struct span){
      {wrap(first, size, sampler->addressing), wrap(first + 1, size, sampler->addressing)},
      sampler->linear ? position - floor(position) : 0};
}

static void
blend(struct nc_invocation *inv, const struct nc_image *image, const struct sampler *sampler,
      const struct span spans[3], struct nc_value result[4])
{
   double sums[4] = {0};
   memset(result, 0, 4 * sizeof(*result));

   for (unsigned corner = 0; corner < 8; corner++) {
      int64_t at[3];
      double weight = 1;
      for (unsigned i = 0; i < 3; i++) {
         at[i] = spans[i].texels[corner >> i & 1];
         weight *= corner >> i & 1 ? spans[i].weight : 1 - spans[i].weight;
      }
      if (weight == 0)
         continue;

      struct nc_value texel[4];
      read_or_border(inv, image, sampler, at, weight == 1 ? result : texel);
      if (weight == 1)
         return;
      for (unsigned c = 0; c < 4; c++) {
         sums[c] += weight * uif(texel[c].bits);
         result[c].bits = fui(sums[c]);
         nc_taint(&result[c], 32, &texel[c]);
      }
   }
}

static int64_t
texel_offset(const struct nc_invocation *inv, unsigned axis)
{
   const nir_tex_instr *tex = nir_instr_as_tex(inv->current->instr);
   const int index = nir_tex_instr_src_index(tex, nir_tex_src_offset);
   const nir_def *def = index < 0 ? NULL : tex->src[index].src.ssa;
   return def && axis < def->num_components
             ? nc_signed(nc_src(inv, index)[axis].bits, def->bit_size)
             : 0;
}

static void
sample(struct nc_invocation *inv, const struct nc_image *image, struct nc_value coords[3],
       unsigned bit_size, struct nc_value texel[4])
{
   struct sampler sampler = find_sampler(inv, image);
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(image->arg->image_dim);
   sampler.linear &= nir_alu_type_get_base_type(nir_instr_as_tex(inv->current->instr)->dest_type) ==
                     nir_type_float;

   struct span spans[3] = {0};
   for (unsigned i = 0; i < axes; i++) {
      nc_add_noise(inv->machine, &coords[i], bit_size, fabs(nc_float(coords[i].bits, bit_size)));
      spans[i] = span_of(nc_float(coords[i].bits, bit_size),
                         MAX2(nc_image_size(image->arg, image->input, i), 1), texel_offset(inv, i),
                         &sampler);
   }
   if (image->arg->image_array) {
      const double layer = nearbyint(nc_float(coords[2].bits, bit_size));
      spans[2].texels[0] = layer > 0 ? MIN2(layer, MAX2(image->input->image.depth, 1) - 1) : 0;
   }
   blend(inv, image, &sampler, spans, texel);
}

static void
fetch(struct nc_invocation *inv, const struct nc_image *image, const struct nc_value coords[3],
      unsigned bit_size, struct nc_value texel[4])
{
   int64_t at[3];
   for (unsigned i = 0; i < 3; i++)
      at[i] = nc_signed(coords[i].bits, bit_size) + texel_offset(inv, i);
   read_or_border(inv, image, &(struct sampler){SAMPLER_ADDRESSING_MODE_NONE, false, false}, at,
                  texel);
}

static void
read_texture(struct nc_invocation *inv, const struct nc_image *image,
             const struct nc_value *unpacked)
{
   const nir_tex_instr *tex = nir_instr_as_tex(inv->current->instr);
   const int coord = nir_tex_instr_src_index(tex, nir_tex_src_coord);
   const unsigned bit_size = coord < 0 ? 32 : tex->src[coord].src.ssa->bit_size;
   struct nc_value coords[3], texel[4];

   if (coord >= 0) {
      nc_image_coords(image, nc_src(inv, coord), tex->coord_components, coords);
   } else if (unpacked) {
      memcpy(coords, unpacked, sizeof(coords));
   } else {
      nc_abandon_run(inv, "a texture instruction in a driver's own form");
      return;
   }

   if (tex->op == nir_texop_txf)
      fetch(inv, image, coords, bit_size, texel);
   else
      sample(inv, image, coords, bit_size, texel);
   for (unsigned c = 0; c < 4; c++) {
      for (unsigned i = 0; i < 3; i++)
         nc_taint(&texel[c], 32, &coords[i]);
   }
   nc_give_texel(inv, tex->dest_type, texel);
}

static bool
is_supported(const struct nc_invocation *inv)
{
   const nir_tex_instr *tex = nir_instr_as_tex(inv->current->instr);
   const bool reads = tex->op == nir_texop_tex || tex->op == nir_texop_txb ||
                      tex->op == nir_texop_txl || tex->op == nir_texop_txd ||
                      tex->op == nir_texop_txf;
   const bool packed =
      nc_tex_src(inv, nir_tex_src_backend1) || nc_tex_src(inv, nir_tex_src_backend2);
   return reads && !tex->is_shadow && !tex->is_sparse &&
          tex->sampler_dim != GLSL_SAMPLER_DIM_CUBE && !nc_tex_src(inv, nir_tex_src_projector) &&
          !(packed && nc_tex_src(inv, nir_tex_src_coord));
}

void
nc_run_tex(struct nc_invocation *inv, const struct nc_value *unpacked)
{
   const nir_tex_instr *tex = nir_instr_as_tex(inv->current->instr);
   struct nc_image image;
   const bool found = nc_find_image(inv, nc_texture_handle(inv), NC_LOCATION_TEXTURE, &image);

   /* With lower_1d, the driver maps "1D textures to 2D textures with height=1" (nir.h). */
   struct nc_arg mapped;
   if (found && image.arg->image_dim == GLSL_SAMPLER_DIM_1D &&
       tex->sampler_dim == GLSL_SAMPLER_DIM_2D) {
      mapped = *image.arg;
      mapped.image_dim = GLSL_SAMPLER_DIM_2D;
      image.arg = &mapped;
   }

   if (!found) {
      nc_give_undefined(inv, 0);
   } else if (tex->op == nir_texop_txs) {
      nc_give_image_size(inv, &image);
   } else if (tex->op == nir_texop_query_levels || tex->op == nir_texop_texture_samples) {
      nc_give(inv, 0, 1);
   } else if (is_supported(inv)) {
      read_texture(inv, &image, unpacked);
   } else {
      nc_abandon_run(inv, "a kind of texture instruction that the executor does not know");
      return;
   }

   /* There is one level. Sampling clamps to it; a fetch or a query of another is undefined. */
   const struct nc_value *lod = nc_tex_src(inv, nir_tex_src_lod);
   if (lod && lod->bits && (tex->op == nir_texop_txf || tex->op == nir_texop_txs))
      nc_give_undefined(inv, 0);
}
