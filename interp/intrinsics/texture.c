/* SPDX-License-Identifier: MIT */

/* The operations of a texture instruction: samples, gathers, fetches and queries. */

#include "interp/intrinsics/texture.h"

#include "interp/alu/alu.h"
#include "ir/compat/opcodes.h"

#include <math.h>

/* Hardware keeps eight bits of a level's fraction, and some lowerings no more. So a level is as
 * inexact as a float of this size.
 */
#define LOD_NOISE_SCALE 8192

static const nir_tex_instr *
tex_of(const struct nc_lookup *lookup)
{
   return nir_instr_as_tex(lookup->inv->current->instr);
}

static bool
has_src(const nir_tex_instr *tex, nir_tex_src_type type)
{
   return nir_tex_instr_src_index(tex, type) >= 0;
}

bool
nc_tex_reads_quad(const nir_shader *shader, const nir_tex_instr *tex)
{
   const bool may_be_implicit = nir_tex_instr_has_implicit_derivative(tex) ||
                                tex->op == nir_texop_tex_prefetch ||
                                tex->op == nir_texop_sparse_residency_intel;
   return may_be_implicit && !has_src(tex, nir_tex_src_lod) && !has_src(tex, nir_tex_src_ddx) &&
          nir_shader_supports_implicit_lod((nir_shader *)shader);
}

/* Lowerings look at a line as a plane, and at a cube as an array of planes. */
static bool
suits_dimension(const struct nc_lookup *lookup)
{
   const enum glsl_sampler_dim own = lookup->image.arg->image_dim, used = lookup->operands.dim;
   switch (glsl_get_sampler_dim_coordinate_components(used)) {
   case 1:
      return glsl_get_sampler_dim_coordinate_components(own) == 1;
   case 2:
      return own != GLSL_SAMPLER_DIM_3D;
   default:
      return own == used;
   }
}

/* A subpass input may keep the slot that it had as an image. */
static bool
find_texture(struct nc_lookup *lookup)
{
   const uint32_t handle = lookup->operands.texture;
   return (nc_is_subpass(lookup->operands.dim) &&
           nc_find_image(lookup->inv, handle, NC_LOCATION_IMAGE, &lookup->image) &&
           nc_is_subpass(lookup->image.arg->image_dim)) ||
          nc_find_image(lookup->inv, handle, NC_LOCATION_TEXTURE, &lookup->image);
}

/* An image that is combined with its sampler has the state in its own input. */
static bool
find_sampler_state(const struct nc_lookup *lookup, uint32_t *state)
{
   const struct nc_machine *machine = lookup->inv->machine;
   const nir_tex_instr *tex = tex_of(lookup);
   const bool scattered = lookup->image.input->image.scatter;
   const bool named =
      has_src(tex, nir_tex_src_sampler_deref) || has_src(tex, nir_tex_src_sampler_handle) ||
      has_src(tex, nir_tex_src_sampler_offset) ||
      !(has_src(tex, nir_tex_src_texture_deref) || has_src(tex, nir_tex_src_texture_handle));
   *state = lookup->image.input->sampler;
   if (scattered && !named)
      return true;

   const struct nc_binding *row =
      nc_find_location(machine->interface, NC_LOCATION_SAMPLER, lookup->operands.sampler);
   const uint32_t handle = row ? nc_handle(row) : lookup->operands.sampler;
   if ((handle & NC_HANDLE_MASK) == NC_HANDLE_SAMPLER)
      *state = handle & ~NC_HANDLE_MASK;
   else if ((handle ^ NC_HANDLE_ARG) < nc_num_args(machine->interface))
      *state = machine->launch->inputs[handle ^ NC_HANDLE_ARG].sampler;
   else if (scattered)
      return false;
   return true;
}

static bool
find_sampler(struct nc_lookup *lookup)
{
   uint32_t state;
   if (!find_sampler_state(lookup, &state))
      return false;

   const bool filters = nir_alu_type_get_base_type(tex_of(lookup)->dest_type) == nir_type_float;
   lookup->sampler = (struct nc_sampler){
      .addressing = state & 0xf,
      .compare = state >> NC_SAMPLER_COMPARE_SHIFT & 7,
      .linear = filters && (state >> 4 & 0xf) == SAMPLER_FILTER_MODE_LINEAR,
      .mip_linear = filters && (state & NC_SAMPLER_MIP_LINEAR),
      .normalized = (state >> 8 & 1) && lookup->operands.dim != GLSL_SAMPLER_DIM_RECT,
   };
   lookup->image.key = (state >> NC_SAMPLER_KEY_SHIFT) + ((uint32_t)lookup->operands.plane << 16);
   lookup->image.endless = lookup->image.input->image.scatter &&
                           lookup->sampler.addressing == SAMPLER_ADDRESSING_MODE_NONE;
   return true;
}

static double
with_noise(const struct nc_lookup *lookup, double number, unsigned bit_size, double scale)
{
   if (!lookup->inv->machine->options.perturbation)
      return number;
   struct nc_value value = nc_defined(nc_float_bits(number, bit_size));
   nc_add_noise(lookup->inv->machine, &value, bit_size, scale);
   return nc_float(value.bits, bit_size);
}

static void
perturb_position(struct nc_lookup *lookup)
{
   struct nc_tex_operands *operands = &lookup->operands;
   const double *at = operands->coord;
   const double major_axis = operands->dim == GLSL_SAMPLER_DIM_CUBE
                                ? fmax(fabs(at[0]), fmax(fabs(at[1]), fabs(at[2])))
                                : 0;
   for (unsigned i = 0; i < 3; i++) {
      /* A lowering may add an offset to the coordinate, or move it to the corner of its face. */
      const double scale = fmax(fmax(fabs(at[i]), major_axis), operands->offset[i] != 0);
      operands->coord[i] = with_noise(lookup, operands->coord[i], operands->coord_bits, scale);
   }
   operands->comparator = with_noise(lookup, operands->comparator, 32, fabs(operands->comparator));
}

/* A direction must be finite, and not zero. A denormal may be flushed. */
static bool
has_no_face(const struct nc_tex_operands *operands)
{
   const double *direction = operands->coord;
   const double sum = fabs(direction[0]) + fabs(direction[1]) + fabs(direction[2]);
   return operands->dim == GLSL_SAMPLER_DIM_CUBE &&
          (!isfinite(sum) || (fabs(direction[0]) < FLT_MIN && fabs(direction[1]) < FLT_MIN &&
                              fabs(direction[2]) < FLT_MIN));
}

/* A driver has computed these where the whole quad was active, and lanes that have left keep them.
 */
static void
read_kept_coordinates(const struct nc_invocation *inv, unsigned corner, nc_tex_unpacker unpack,
                      struct nc_tex_operands *operands)
{
   struct nc_invocation lane = *(inv - nc_own_lane(inv) % 4 + corner);
   lane.current = inv->current;
   nc_read_tex_operands(inv, unpack, operands);
   const uint32_t sampler = operands->sampler;
   unpack(&lane, operands);
   operands->sampler = sampler;
}

/* It is undefined unless the whole quad is active, and uses one texture and one sampler. */
static double
implicit_lod(struct nc_lookup *lookup, nc_tex_unpacker unpack)
{
   const struct nc_invocation *inv = lookup->inv;
   struct nc_tex_operands quad[4], *own = &lookup->operands;
   for (unsigned i = 0; i < 4; i++) {
      const struct nc_invocation *lane = nc_lane(inv, (nc_own_lane(inv) & ~3u) + i);
      const bool is_kept = !lane && unpack && nc_tex_src(inv, nir_tex_src_backend1);
      if (lane)
         nc_read_tex_operands(lane, unpack, &quad[i]);
      else if (is_kept)
         read_kept_coordinates(inv, i, unpack, &quad[i]);
      if ((!lane && !is_kept) || quad[i].texture != own->texture ||
          quad[i].sampler != own->sampler || has_no_face(&quad[i])) {
         own->taint = nc_undefined(32, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
         return 0;
      }
      nc_taint(&own->taint, 32, &quad[i].position_taint);
   }
   return nc_lod_of_quad(lookup, quad);
}

static double
find_lod(struct nc_lookup *lookup, nc_tex_unpacker unpack)
{
   const struct nc_tex_operands *operands = &lookup->operands;
   if (!nc_has_levels(lookup) && operands->op != nir_texop_lod)
      return 0;

   double lod = operands->lod;
   if (operands->has_gradients)
      lod = nc_lod_of_gradients(lookup);
   else if (!operands->has_lod &&
            nc_tex_reads_quad(lookup->inv->machine->program->shader, tex_of(lookup)))
      lod = implicit_lod(lookup, unpack);
   lod = fmin(fmax(lod + operands->bias, operands->min_lod), operands->max_lod);
   return with_noise(lookup, lod, 32, lod == floor(lod) ? 0 : LOD_NOISE_SCALE);
}

/* Each of four offsets gives the last texel of a gather of its own. */
static void
gather(struct nc_lookup *lookup, double lod, struct nc_value result[4])
{
   const nir_tex_instr *tex = tex_of(lookup);
   if (!nir_tex_instr_has_explicit_tg4_offsets((nir_tex_instr *)tex)) {
      nc_gather(lookup, lod, tex->component, result);
      return;
   }

   for (unsigned i = 0; i < 4; i++) {
      struct nc_value texels[4];
      lookup->operands.offset[0] = tex->tg4_offsets[i][0];
      lookup->operands.offset[1] = tex->tg4_offsets[i][1];
      nc_gather(lookup, lod, tex->component, texels);
      result[i] = texels[3];
   }
}

static void
query_lod(const struct nc_lookup *lookup, double lod, struct nc_value result[4])
{
   const double level = fmin(fmax(lod, 0), nc_image_levels(lookup->image.input) - 1);
   result[0] = nc_defined(fui(lookup->sampler.mip_linear ? level : ceil(level + 0.5) - 1));
   result[1] = nc_defined(fui(lod));
}

static void
give_result(struct nc_lookup *lookup, const struct nc_value result[4])
{
   nc_give_texel(lookup->inv, tex_of(lookup)->dest_type, result);
   if (tex_of(lookup)->is_sparse)
      nc_give(lookup->inv, lookup->inv->current->components - 1, lookup->nonresident);
}

static void
sample(struct nc_lookup *lookup, nc_tex_unpacker unpack)
{
   if (has_no_face(&lookup->operands) || !find_sampler(lookup)) {
      nc_give_undefined(lookup->inv, 0);
      return;
   }

   const double lod = find_lod(lookup, unpack);
   struct nc_value result[4] = {0};
   lookup->shadow = tex_of(lookup)->is_shadow;
   perturb_position(lookup);
   if (lookup->operands.op == nir_texop_lod)
      query_lod(lookup, lod, result);
   else if (lookup->operands.op == nir_texop_tg4)
      gather(lookup, lod, result);
   else
      nc_sample(lookup, lod, result);
   give_result(lookup, result);
}

static void
fetch_position(const struct nc_lookup *lookup, int64_t at[3])
{
   const struct nc_tex_operands *operands = &lookup->operands;
   for (unsigned i = 0; i < 3; i++)
      at[i] = (int32_t)((int64_t)operands->coord[i] + (int64_t)operands->offset[i]);
   if (lookup->image.arg->image_array || lookup->image.arg->image_dim == GLSL_SAMPLER_DIM_CUBE)
      at[2] += (int64_t)operands->layer;

   /* A subpass input's fragments are read relative to the pixel, until
    * nir_lower_input_attachments() adds that, and with it a layer.
    */
   const nir_tex_instr *tex = tex_of(lookup);
   if (nc_is_subpass(tex->sampler_dim) && tex->coord_components == 2 &&
       (tex->op == nir_texop_fragment_fetch_amd || tex->op == nir_texop_fragment_mask_fetch_amd)) {
      for (unsigned i = 0; i < 2; i++)
         at[i] += (int64_t)uif(nc_system_value(lookup->inv, SYSTEM_VALUE_FRAG_COORD, i));
   }
}

static void
fetch(struct nc_lookup *lookup)
{
   struct nc_image *image = &lookup->image;
   struct nc_value texel[4];
   int64_t at[3];
   fetch_position(lookup, at);
   image->level = (int64_t)lookup->operands.lod;
   image->sample = (int64_t)lookup->operands.sample;
   if (lookup->operands.op == nir_texop_fragment_fetch_amd)
      image->sample = nc_sample_in_fragment(image, at, image->sample);
   nc_fetch(lookup, at, texel);
   lookup->nonresident = !nc_is_resident(image, at);
   give_result(lookup, texel);
}

static void
give_all(struct nc_invocation *inv, uint64_t bits)
{
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, bits);
}

static void
fetch_fragment_mask(struct nc_lookup *lookup)
{
   int64_t at[3];
   fetch_position(lookup, at);
   give_all(lookup->inv, nc_fragment_mask(&lookup->image, at));
}

static void
query_size(struct nc_lookup *lookup)
{
   lookup->image.level = (int64_t)lookup->operands.lod;
   nc_give_image_size(lookup->inv, &lookup->image, tex_of(lookup)->sampler_dim);
}

/* Returns false for an operation that is not known. */
static bool
run_operation(struct nc_lookup *lookup, nc_tex_unpacker unpack)
{
   switch ((int)lookup->operands.op) {
   case nir_texop_tex:
   case nir_texop_tex_prefetch:
   case nir_texop_txb:
   case nir_texop_txl:
   case nir_texop_txd:
   case nir_texop_tg4:
   case nir_texop_lod:
   case nir_texop_sparse_residency_intel:
      sample(lookup, unpack);
      return true;
   case nir_texop_txf:
   case nir_texop_txf_ms:
   case nir_texop_fragment_fetch_amd:
   case nir_texop_sparse_residency_txf_intel:
      fetch(lookup);
      return true;
   case nir_texop_fragment_mask_fetch_amd:
   case nir_texop_txf_ms_mcs_intel:
      fetch_fragment_mask(lookup);
      return true;
   case nir_texop_txs:
      query_size(lookup);
      return true;
   case nir_texop_query_levels:
      give_all(lookup->inv, nc_image_levels(lookup->image.input));
      return true;
   case nir_texop_texture_samples:
      give_all(lookup->inv, nc_image_samples(lookup->image.input));
      return true;
   case nir_texop_samples_identical:
      give_all(lookup->inv, nc_image_samples(lookup->image.input) == 1 ? UINT64_MAX : 0);
      return true;
   /* No sampler has a bias or a border colour of its own, and no view a least level. */
   case nir_texop_lod_bias:
   case nir_texop_image_min_lod_agx:
   case nir_texop_has_custom_border_color_agx:
   case nir_texop_custom_border_color_agx:
      give_all(lookup->inv, 0);
      return true;
   default:
      return false;
   }
}

void
nc_run_tex(struct nc_invocation *inv, nc_tex_unpacker unpack)
{
   struct nc_lookup lookup = {.inv = inv};
   if (!nc_read_tex_operands(inv, unpack, &lookup.operands))
      nc_abandon_run(inv, "a texture instruction in a driver's own form");
   else if (!find_texture(&lookup) ||
            (lookup.image.input->image.scatter && !suits_dimension(&lookup)))
      nc_give_undefined(inv, 0);
   else if (!run_operation(&lookup, unpack))
      nc_abandon_run(inv, "a kind of texture instruction that the executor does not know");

   for (unsigned c = 0; c < inv->current->components; c++) {
      nc_taint(&nc_dest(inv)[c], inv->current->bit_size, &lookup.operands.position_taint);
      nc_taint(&nc_dest(inv)[c], inv->current->bit_size, &lookup.operands.taint);
   }
}
