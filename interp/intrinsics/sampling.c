/* SPDX-License-Identifier: MIT */

/* Chooses levels and filters texels, by the formulas of Vulkan's chapter "Image Operations". With
 * one level they are OpenCL's too.
 */

#include "interp/alu/alu.h"
#include "interp/intrinsics/texture.h"

#include "util/format/u_format.h"

#include <math.h>

/* Of a texture that has no last level: more than any real one has. */
#define MAX_LEVEL 20

/* For each face of a cube, the axes of a direction that give s, t and the face, and their signs. */
static const struct {
   uint8_t axis[3];
   int8_t sign[3];
} faces[6] = {
   {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
   {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

static unsigned
face_of(const double direction[3])
{
   const double x = fabs(direction[0]), y = fabs(direction[1]), z = fabs(direction[2]);
   const unsigned axis = z >= x && z >= y ? 2 : y >= x;
   return 2 * axis + (direction[axis] < 0);
}

static double
along_face(unsigned face, const double vector[3], unsigned i)
{
   return faces[face].sign[i] * vector[faces[face].axis[i]];
}

/* s or t, from 0 to 1. */
static double
face_coord(unsigned face, const double direction[3], unsigned i)
{
   return 0.5 * along_face(face, direction, i) / fabs(along_face(face, direction, 2)) + 0.5;
}

void
nc_cube_direction(unsigned face, double s, double t, double direction[3])
{
   const double on_face[3] = {2 * s - 1, 2 * t - 1, 1};
   for (unsigned i = 0; i < 3; i++)
      direction[faces[face].axis[i]] = faces[face].sign[i] * on_face[i];
}

static bool
is_cube(const struct nc_lookup *lookup)
{
   return lookup->operands.dim == GLSL_SAMPLER_DIM_CUBE;
}

/* With lower_1d, the driver maps "1D textures to 2D textures with height=1" (nir.h). */
static unsigned
filtered_axes(const struct nc_lookup *lookup)
{
   return is_cube(lookup)
             ? 2
             : MIN2(glsl_get_sampler_dim_coordinate_components(lookup->operands.dim),
                    glsl_get_sampler_dim_coordinate_components(lookup->image.arg->image_dim));
}

static double
lod_of(const struct nc_lookup *lookup, const double ddx[3], const double ddy[3])
{
   double x = 0, y = 0;
   for (unsigned i = 0; i < filtered_axes(lookup); i++) {
      const double size = nc_image_extent(lookup->image.arg, lookup->image.input, 0, i);
      x += ddx[i] * size * ddx[i] * size;
      y += ddy[i] * size * ddy[i] * size;
   }
   return fmax(0.5 * log2(fmax(x, y)), -FLT_MAX);
}

static double
lod_of_derivatives(const struct nc_lookup *lookup, const double ddx[3], const double ddy[3])
{
   if (!is_cube(lookup))
      return lod_of(lookup, ddx, ddy);

   const double *direction = lookup->operands.coord, *given[2] = {ddx, ddy};
   const unsigned face = face_of(direction);
   const double major = along_face(face, direction, 2);
   double on_face[2][3] = {0};
   for (unsigned d = 0; d < 2; d++) {
      for (unsigned i = 0; i < 2; i++) {
         on_face[d][i] = 0.5 *
                         (major * along_face(face, given[d], i) -
                          along_face(face, direction, i) * along_face(face, given[d], 2)) /
                         (major * major);
      }
   }
   return lod_of(lookup, on_face[0], on_face[1]);
}

double
nc_lod_of_gradients(const struct nc_lookup *lookup)
{
   return lod_of_derivatives(lookup, lookup->operands.ddx, lookup->operands.ddy);
}

/* For a cube, some hardware takes differences on the face and some of the direction. Lowerings
 * count on either, so every other perturbed run takes the second way.
 */
double
nc_lod_of_quad(const struct nc_lookup *lookup, const struct nc_tex_operands quad[3])
{
   const bool on_face = is_cube(lookup) && lookup->inv->machine->options.perturbation % 2 == 0;
   const unsigned face = face_of(lookup->operands.coord);
   double steps[2][3] = {0};
   for (unsigned d = 0; d < 2; d++) {
      const double *from = quad[0].coord, *to = quad[1 + d].coord;
      for (unsigned i = 0; i < (on_face ? 2 : 3); i++)
         steps[d][i] =
            on_face ? face_coord(face, to, i) - face_coord(face, from, i) : to[i] - from[i];
   }
   return (on_face ? lod_of : lod_of_derivatives)(lookup, steps[0], steps[1]);
}

static unsigned
last_level(const struct nc_lookup *lookup)
{
   const unsigned levels = nc_image_levels(lookup->image.input);
   return lookup->image.endless && levels > 1 ? MAX_LEVEL : levels - 1;
}

bool
nc_has_levels(const struct nc_lookup *lookup)
{
   return lookup->sampler.normalized && last_level(lookup);
}

static bool
passes(enum compare_func compare, double reference, double depth)
{
   if (isunordered(reference, depth))
      return compare == COMPARE_FUNC_NOTEQUAL || compare == COMPARE_FUNC_ALWAYS;
   /* The enum has a bit for each of less, equal and greater. */
   return compare & (reference < depth    ? COMPARE_FUNC_LESS
                     : reference == depth ? COMPARE_FUNC_EQUAL
                                          : COMPARE_FUNC_GREATER);
}

void
nc_fetch(struct nc_lookup *lookup, const int64_t at[3], struct nc_value texel[4])
{
   const enum pipe_format format = lookup->image.format;
   if (!nc_read_texel(lookup->inv, &lookup->image, at, texel)) {
      for (unsigned c = 0; c < 4; c++) {
         texel[c] =
            lookup->sampler.addressing == SAMPLER_ADDRESSING_MODE_CLAMP
               ? nc_defined(0)
               : nc_undefined(32, nc_provenance(NC_CAUSE_OUTSIDE, lookup->inv->current->op));
      }
      if (!util_format_has_alpha(format))
         texel[3].bits = util_format_is_pure_integer(format) ? 1 : fui(1);
   }

   if (lookup->shadow) {
      texel[0].bits =
         fui(passes(lookup->sampler.compare, lookup->operands.comparator, uif(texel[0].bits)));
      texel[1] = texel[2] = texel[0];
      texel[3] = nc_defined(fui(1));
   }
}

/* A weighted sum of texels. One that has all the weight keeps its bits. */
struct blend {
   double sums[4];
   struct nc_value result[4];
};

static void
add_texel(struct blend *blend, const struct nc_value texel[4], double weight)
{
   for (unsigned c = 0; c < 4; c++) {
      if (weight == 1) {
         blend->result[c] = texel[c];
         continue;
      }
      blend->sums[c] += weight * uif(texel[c].bits);
      blend->result[c].bits = fui(blend->sums[c]);
      nc_taint(&blend->result[c], 32, &texel[c]);
   }
}

/* Past the edge of a face is the next face, and past a corner the mean of the three that meet. */
static void
fetch_from_cube(struct nc_lookup *lookup, const int64_t at[3], struct nc_value texel[4])
{
   const struct nc_image *image = &lookup->image;
   const int64_t size = nc_image_extent(image->arg, image->input, image->level, 0);
   const int64_t i = CLAMP(at[0], 0, size - 1), j = CLAMP(at[1], 0, size - 1);
   const bool corner = i != at[0] && j != at[1];

   if (corner && !util_format_is_pure_integer(image->format)) {
      const int64_t three[3][3] = {{i, j, at[2]}, {at[0], j, at[2]}, {i, at[1], at[2]}};
      struct blend mean = {0};
      for (unsigned k = 0; k < 3; k++) {
         fetch_from_cube(lookup, three[k], texel);
         add_texel(&mean, texel, 1.0 / 3);
      }
      memcpy(texel, mean.result, sizeof(mean.result));
      return;
   }

   int64_t inside[3] = {i, j, at[2]};
   if (!corner && (i != at[0] || j != at[1])) {
      double direction[3];
      nc_cube_direction(at[2] % 6, (at[0] + 0.5) / size, (at[1] + 0.5) / size, direction);
      const unsigned face = face_of(direction);
      for (unsigned k = 0; k < 2; k++)
         inside[k] = CLAMP((int64_t)(face_coord(face, direction, k) * size), 0, size - 1);
      inside[2] += face - at[2] % 6;
   }
   nc_fetch(lookup, inside, texel);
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

/* The two texels along an axis that a coordinate lies between, and the weight of the second. */
struct span {
   int64_t texels[2];
   double weight;
};

static struct span
span_of(const struct nc_lookup *lookup, double coord, unsigned axis, bool linear)
{
   const struct nc_image *image = &lookup->image;
   const int64_t size = nc_image_extent(image->arg, image->input, image->level, axis);
   const double scaled = (lookup->sampler.normalized ? coord * size : coord) - (linear ? 0.5 : 0);
   const double position = isnan(scaled) ? 0 : CLAMP(scaled, -1e15, 1e15);
   const int64_t first = (int64_t)floor(position) + (int64_t)lookup->operands.offset[axis];

   enum cl_sampler_addressing_mode addressing = lookup->sampler.addressing;
   if (is_cube(lookup))
      addressing = linear ? SAMPLER_ADDRESSING_MODE_NONE : SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE;
   return (struct span){{wrap(first, size, addressing), wrap(first + 1, size, addressing)},
                        linear ? position - floor(position) : 0};
}

static void
find_footprint(const struct nc_lookup *lookup, bool linear, struct span spans[3])
{
   const struct nc_tex_operands *operands = &lookup->operands;
   const unsigned face = is_cube(lookup) ? face_of(operands->coord) : 0;
   memset(spans, 0, 3 * sizeof(*spans));
   for (unsigned i = 0; i < filtered_axes(lookup); i++) {
      const double coord =
         is_cube(lookup) ? face_coord(face, operands->coord, i) : operands->coord[i];
      spans[i] = span_of(lookup, coord, i, linear);
   }

   if (filtered_axes(lookup) < 3) {
      const unsigned per_layer = is_cube(lookup) ? 6 : 1;
      const unsigned layers = MAX2(lookup->image.input->image.depth / per_layer, 1);
      const int64_t layer = operands->layer > 0 ? fmin(nearbyint(operands->layer), layers - 1) : 0;
      spans[2].texels[0] = layer * per_layer + face;
   }
}

/* Bit i of `corner` chooses the second texel along axis i. */
static void
fetch_corner(struct nc_lookup *lookup, const struct span spans[3], unsigned corner,
             struct nc_value texel[4])
{
   int64_t at[3];
   for (unsigned i = 0; i < 3; i++)
      at[i] = spans[i].texels[corner >> i & 1];
   (is_cube(lookup) ? fetch_from_cube : nc_fetch)(lookup, at, texel);
}

/* Only the nearest texel counts, so that a gather and a sample agree, as brw takes them to. */
static void
check_residency(struct nc_lookup *lookup)
{
   if (!nir_instr_as_tex(lookup->inv->current->instr)->is_sparse)
      return;

   struct span spans[3];
   find_footprint(lookup, false, spans);
   const int64_t at[3] = {spans[0].texels[0], spans[1].texels[0], spans[2].texels[0]};
   lookup->nonresident |= !nc_is_resident(&lookup->image, at);
}

static void
add_level(struct nc_lookup *lookup, unsigned level, double share, struct blend *blend)
{
   struct span spans[3];
   lookup->image.level = level;
   find_footprint(lookup, lookup->sampler.linear, spans);
   check_residency(lookup);

   for (unsigned corner = 0; corner < 8; corner++) {
      double weight = share;
      for (unsigned i = 0; i < 3; i++)
         weight *= corner >> i & 1 ? spans[i].weight : 1 - spans[i].weight;
      if (weight == 0)
         continue;

      struct nc_value texel[4];
      fetch_corner(lookup, spans, corner, texel);
      add_texel(blend, texel, weight);
   }
}

static double
level_of(const struct nc_lookup *lookup, double lod, bool linear)
{
   const double level = nc_has_levels(lookup) && lod > 0 ? fmin(lod, last_level(lookup)) : 0;
   return linear ? level : ceil(level + 0.5) - 1;
}

void
nc_sample(struct nc_lookup *lookup, double lod, struct nc_value result[4])
{
   const double level = level_of(lookup, lod, lookup->sampler.mip_linear);
   const double share = level - floor(level);
   struct blend blend = {0};
   add_level(lookup, level, 1 - share, &blend);
   if (share > 0)
      add_level(lookup, level + 1, share, &blend);

   for (unsigned c = 0; c < 4; c++) {
      result[c] = blend.result[c];
      nc_add_noise(lookup->inv->machine, &result[c], 32, fabs(blend.sums[c]));
   }
}

void
nc_gather(struct nc_lookup *lookup, double lod, unsigned channel, struct nc_value result[4])
{
   static const unsigned corners[4] = {2, 3, 1, 0};
   struct span spans[3];
   lookup->image.level = level_of(lookup, lod, false);
   find_footprint(lookup, true, spans);
   check_residency(lookup);

   for (unsigned i = 0; i < 4; i++) {
      struct nc_value texel[4];
      fetch_corner(lookup, spans, corners[i], texel);
      result[i] = texel[lookup->shadow ? 0 : channel];
   }
}
