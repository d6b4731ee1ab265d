/* SPDX-License-Identifier: MIT */

/* Where a fragment lies in its primitive, and the inputs there. See "Basic Polygon Rasterization"
 * in the Vulkan specification.
 */

#include "interp/alu/alu.h"
#include "interp/monitors/trace.h"
#include "interp/random.h"
#include "interp/stages/graphics.h"

#include <math.h>

void
nc_pixel(const struct nc_invocation *inv, uint32_t pixel[2])
{
   const struct nc_raster *raster = &inv->machine->graphics->draw->raster;
   const unsigned quad = inv->index / 4, across = MAX2(raster->quads[0], 1);
   pixel[0] = raster->origin[0] + quad % across * 2 + inv->index % 2;
   pixel[1] = raster->origin[1] + quad / across * 2 + inv->index / 2 % 2;
}

unsigned
nc_pixel_coverage(const struct nc_invocation *inv)
{
   const struct nc_raster *raster = &inv->machine->graphics->draw->raster;
   const unsigned samples = MAX2(raster->samples, 1);
   return ~(raster->uncovered >> inv->index * samples % 64) & BITFIELD_MASK(samples);
}

double
nc_sample_position(const struct nc_raster *raster, unsigned sample, unsigned axis)
{
   /* In sixteenths, for 1, 2, 4 and 8 samples in turn. */
   static const uint8_t positions[][2] = {
      {8, 8},  {12, 12}, {4, 4}, {6, 2},  {14, 6}, {2, 10},  {10, 14}, {9, 5},
      {7, 11}, {13, 9},  {5, 3}, {3, 13}, {1, 7},  {11, 15}, {15, 1},
   };
   const unsigned samples = MAX2(raster->samples, 1);
   return positions[samples - 1 + sample % samples][axis] / 16.0;
}

static const float (*window_of(const struct nc_invocation *inv))[4]
{
   static const float usual[3][4] = {{-8, -4, 0.25f, 1}, {56, 0, 0.5f, 2}, {0, 60, 0.75f, 4}};
   const struct nc_raster *raster = &inv->machine->graphics->draw->raster;
   return raster->window[0][3] ? raster->window : usual;
}

/* The weights of the vertices in the window, at a point in the invocation's pixel. */
static void
linear_weights(const struct nc_invocation *inv, const double at[2], double weights[3])
{
   const float(*v)[4] = window_of(inv);
   uint32_t pixel[2];
   nc_pixel(inv, pixel);
   const double x = pixel[0] + at[0] - v[0][0], y = pixel[1] + at[1] - v[0][1];
   const double x1 = v[1][0] - v[0][0], y1 = v[1][1] - v[0][1], x2 = v[2][0] - v[0][0],
                y2 = v[2][1] - v[0][1];
   const double area = x1 * y2 - x2 * y1;
   weights[1] = (x * y2 - x2 * y) / area;
   weights[2] = (x1 * y - x * y1) / area;
   weights[0] = 1 - weights[1] - weights[2];
}

/* Divides each by its vertex's w, and returns their sum. */
static double
divide_by_w(const struct nc_invocation *inv, double weights[3])
{
   for (unsigned i = 0; i < 3; i++)
      weights[i] /= window_of(inv)[i][3];
   return weights[0] + weights[1] + weights[2];
}

double
nc_pull_model(const struct nc_invocation *inv, unsigned component)
{
   double weights[3];
   linear_weights(inv, (double[]){0.5, 0.5}, weights);
   const double sum = divide_by_w(inv, weights);
   return component ? weights[MIN2(component, 2)] : sum;
}

double
nc_frag_coord(const struct nc_invocation *inv, unsigned component)
{
   if (component < 2) {
      uint32_t pixel[2];
      nc_pixel(inv, pixel);
      return pixel[component] +
             (inv->machine->program->shader->info.fs.pixel_center_integer ? 0 : 0.5);
   }
   if (component > 2)
      return nc_pull_model(inv, 0);

   const float(*v)[4] = window_of(inv);
   double weights[3];
   linear_weights(inv, (double[]){0.5, 0.5}, weights);
   return weights[0] * v[0][2] + weights[1] * v[1][2] + weights[2] * v[2][2];
}

/* The sample that a point is at, or -1 for the centre. */
static int
sample_at(const struct nc_invocation *inv, enum nc_sample_point point,
          const struct nc_value *operand)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   const unsigned coverage = nc_pixel_coverage(inv);
   switch (point) {
   case NC_AT_CENTROID:
      return coverage == BITFIELD_MASK(MAX2(graphics->draw->raster.samples, 1)) ? -1
                                                                                : ffs(coverage) - 1;
   case NC_AT_OWN_SAMPLE:
      return graphics->fragment.sample;
   case NC_AT_SAMPLE:
      return operand->bits % 8;
   default:
      return -1;
   }
}

void
nc_barycentrics(struct nc_invocation *inv, enum glsl_interp_mode mode, enum nc_sample_point point,
                const struct nc_value *operand, unsigned operand_bits, struct nc_value result[2])
{
   const int sample = sample_at(inv, point, operand);
   double at[2] = {0.5, 0.5}, weights[3];
   for (unsigned i = 0; i < 2; i++) {
      if (sample >= 0)
         at[i] = nc_sample_position(&inv->machine->graphics->draw->raster, sample, i);
      if (point == NC_AT_OFFSET)
         at[i] += nc_float(operand[i].bits, operand_bits);
   }
   linear_weights(inv, at, weights);
   const double sum = mode == INTERP_MODE_NOPERSPECTIVE ? 1 : divide_by_w(inv, weights);

   /* With one sample, any number names the centre. With more, one past the last names no point. */
   const unsigned samples = inv->machine->graphics->draw->raster.samples;
   const bool is_missing = point == NC_AT_SAMPLE && samples > 1 && operand->bits >= samples;
   for (unsigned i = 0; i < 2; i++) {
      result[i] = nc_defined(nc_float_bits(weights[1 + i] / sum, 32));
      nc_add_noise(inv->machine, &result[i], 32, fabs(weights[1 + i] / sum));
      /* Nor does an offset that is no number, or is huge. */
      if (is_missing || !isfinite((float)(weights[1 + i] / sum)))
         result[i] = nc_undefined(32, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
      for (unsigned c = 0; operand && c < (point == NC_AT_OFFSET ? 2 : 1); c++)
         nc_taint(&result[i], 32, &operand[c]);
   }
}

/* Interpolation keeps neither denormals nor the bits of a NaN, and makes a NaN of an infinity. */
static double
flushed(double number, unsigned bit_size)
{
   return bit_size == 32 && fabs(number) < FLT_MIN ? copysign(0, number) : number;
}

static void
perturb(struct nc_invocation *inv, const double *numbers, unsigned bit_size, double scale,
        struct nc_value *result)
{
   struct nc_machine *machine = inv->machine;
   nc_add_noise(machine, result, bit_size, scale);
   if (!(result->bits & nc_mask(bit_size - 1)))
      result->bits = (uint64_t)nc_random_below(&machine->random, 2) << (bit_size - 1);

   for (unsigned i = 0; i < 4; i++) {
      enum nc_cause cause = nc_fp_nondeterminism(machine, numbers[i], bit_size, 0);
      /* A lowering takes differences, which may overflow. */
      if (!cause && scale && fabs(numbers[i]) > (bit_size == 16 ? 0x1p13 : 0x1p120))
         cause = NC_CAUSE_UNBOUNDED;
      const struct nc_value taint = nc_undefined(bit_size, nc_provenance(cause, inv->current->op));
      if (cause)
         nc_taint(result, bit_size, &taint);
   }
}

static struct nc_value
interpolate_halves(struct nc_invocation *inv, struct nc_io io, const struct nc_value weights[2])
{
   io.bit_size = 32;
   struct nc_value value = nc_interpolate(inv, io, weights);
   io.place.byte += 4;
   const struct nc_value high = nc_interpolate(inv, io, weights);
   value.bits |= high.bits << 32;
   value.undefined |= high.undefined << 32;
   value.provenance = nc_provenance_join(value.provenance, high.provenance);
   return value;
}

struct nc_value
nc_interpolate(struct nc_invocation *inv, struct nc_io io, const struct nc_value weights[2])
{
   if (nc_is_rasterizer_input(io.place.slot))
      return nc_load_input(inv, io);
   if (io.bit_size == 64)
      return interpolate_halves(inv, io, weights);

   struct nc_value values[4], result = {0};
   double numbers[4], v[3];
   io.has_vertex = true;
   for (io.vertex = 0; io.vertex < 3; io.vertex++) {
      values[io.vertex] = nc_load_input(inv, io);
      numbers[io.vertex] = nc_float(values[io.vertex].bits, io.bit_size);
      v[io.vertex] = flushed(numbers[io.vertex], io.bit_size);
   }
   values[3] = weights[0];

   /* A value that is the same at each vertex comes out exactly, as it does once it is flat. */
   const double i = nc_float(weights[0].bits, 32), j = nc_float(weights[1].bits, 32);
   const bool varies = !(v[1] - v[0] == 0 && v[2] - v[0] == 0);
   numbers[3] = varies ? v[0] + i * (v[1] - v[0]) + j * (v[2] - v[0]) : v[0];
   result.bits =
      nc_float_bits(isnan(numbers[3]) ? NAN : flushed(numbers[3], io.bit_size), io.bit_size);

   for (unsigned k = 0; k < 3; k++) {
      nc_taint(&result, io.bit_size, &values[k]);
      result.provenance |= values[k].provenance & NC_INEXACT;
      if (k < 2)
         nc_taint(&result, io.bit_size, &weights[k]);
   }
   if (inv->machine->options.perturbation) {
      const double largest = MAX3(fabs(v[0]), fabs(v[1]), fabs(v[2]));
      perturb(inv, numbers, io.bit_size, varies ? largest * MAX2(fabs(i) + fabs(j), 1) : 0,
              &result);
   }
   if (inv->machine->options.dataflow && !varies)
      result.event = values[0].event;
   nc_trace_value(inv, &result, values, 4);
   return result;
}

enum nc_sample_point
nc_point_of_intrinsic(nir_intrinsic_op op)
{
   switch (op) {
   case nir_intrinsic_load_barycentric_centroid:
   case nir_intrinsic_load_barycentric_coord_centroid:
   case nir_intrinsic_interp_deref_at_centroid:
      return NC_AT_CENTROID;
   case nir_intrinsic_load_barycentric_sample:
   case nir_intrinsic_load_barycentric_coord_sample:
      return NC_AT_OWN_SAMPLE;
   case nir_intrinsic_load_barycentric_at_sample:
   case nir_intrinsic_load_barycentric_coord_at_sample:
   case nir_intrinsic_interp_deref_at_sample:
      return NC_AT_SAMPLE;
   case nir_intrinsic_load_barycentric_at_offset:
   case nir_intrinsic_load_barycentric_coord_at_offset:
   case nir_intrinsic_interp_deref_at_offset:
      return NC_AT_OFFSET;
   default:
      return NC_AT_CENTRE;
   }
}

void
nc_give_barycentrics(struct nc_invocation *inv, enum glsl_interp_mode mode,
                     enum nc_sample_point point, bool of_all_vertices, unsigned first)
{
   const unsigned src = inv->current->num_srcs - 1;
   const bool has_operand = point >= NC_AT_SAMPLE;
   struct nc_value weights[3];
   nc_barycentrics(inv, mode, point, has_operand ? nc_src(inv, src) : NULL,
                   has_operand ? nc_src_def(inv, src)->bit_size : 0, &weights[1]);
   if (of_all_vertices) {
      weights[0] = nc_compute(inv, nir_op_fsub, 32, nc_defined(fui(1)),
                              nc_compute(inv, nir_op_fadd, 32, weights[1], weights[2]));
   }
   for (unsigned c = 0; c < inv->current->components; c++) {
      const struct nc_value weight = weights[MIN2(!of_all_vertices + first + c, 2)];
      nc_dest(inv)[c] =
         inv->current->bit_size == 16 ? nc_change_precision(weight, nir_type_float, 16) : weight;
   }
}

static void
load_barycentric(struct nc_invocation *inv)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   nc_give_barycentrics(inv, nir_intrinsic_interp_mode(intr),
                        nc_point_of_intrinsic(intr->intrinsic), inv->current->components == 3, 0);
}

static void
load_sample_position(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < 2; c++) {
      const double position =
         nc_sample_position(&inv->machine->graphics->draw->raster, nc_src(inv, 0)->bits % 8, c);
      nc_give(inv, c, nc_float_bits(position, inv->current->bit_size));
      nc_taint(&nc_dest(inv)[c], inv->current->bit_size, nc_src(inv, 0));
   }
}

const struct nc_intrinsic nc_interpolation_intrinsics[] = {
   {nir_intrinsic_load_barycentric_pixel, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_centroid, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_sample, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_at_sample, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_at_offset, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_coord_pixel, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_coord_centroid, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_coord_sample, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_coord_at_sample, .run = load_barycentric},
   {nir_intrinsic_load_barycentric_coord_at_offset, .run = load_barycentric},
   {nir_intrinsic_load_sample_pos_from_id, .run = load_sample_position},
   {0},
};
