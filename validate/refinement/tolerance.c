/* SPDX-License-Identifier: MIT */

/* A result that moves with rounding errors fills a small interval. One that hangs on a comparison
 * or a conversion jumps between a few such intervals, and what lies between them is no more allowed
 * than what lies outside. One that is hashed goes everywhere, and says nothing.
 */

#include "validate/refinement/tolerance.h"

#include "interp/alu/alu.h"

#include <math.h>

/* Floats this near each other belong to one interval, however few the samples. */
#define NEAR_ULPS 64
/* An integer carries a rounding error only if that is below this power of two of its size. */
#define INTEGER_PRECISION (-14)

#define MOST_OUTCOMES 8
#define LEAST_REPEATS 4

static unsigned
num_samples(const struct nc_samples *samples)
{
   return util_dynarray_num_elements(&samples->values, uint64_t);
}

static uint64_t
sample(const struct nc_samples *samples, unsigned index)
{
   return *util_dynarray_element(&samples->values, uint64_t, index);
}

static unsigned
times_seen(const struct nc_samples *samples, uint64_t bits)
{
   unsigned count = 0;
   util_dynarray_foreach(&samples->values, uint64_t, value)
      count += *value == bits;
   return count;
}

bool
nc_samples_vary(const struct nc_samples *samples)
{
   return times_seen(samples, sample(samples, 0)) < num_samples(samples);
}

bool
nc_samples_are_exhaustive(const struct nc_samples *samples)
{
   unsigned outcomes = 0;
   for (unsigned i = 0; i < num_samples(samples); i++) {
      const uint64_t *first = samples->values.data;
      while (*first != sample(samples, i))
         first++;
      outcomes += first == util_dynarray_element(&samples->values, uint64_t, i);
      if (times_seen(samples, *first) < LEAST_REPEATS)
         return false;
   }
   return outcomes <= MOST_OUTCOMES;
}

static double
as_number(const struct nc_samples *samples, uint64_t bits)
{
   return samples->is_float ? nc_float(bits, samples->bit_size)
                            : (double)nc_signed(bits, samples->bit_size);
}

static int
compare_numbers(const void *a, const void *b)
{
   return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Splits sorted numbers wherever they jump, and looks for `x` around each part. */
static bool
is_in_interval(const struct nc_samples *samples, const double *sorted, unsigned count, double x)
{
   const double low = sorted[0], high = sorted[count - 1], width = high - low;
   const double size = MAX2(fabs(low), fabs(high));
   const double near = samples->is_float
                          ? NEAR_ULPS * ldexp(size, -(int)nc_mantissa_bits(samples->bit_size))
                          : ldexp(size, INTEGER_PRECISION);

   unsigned widest = 1;
   for (unsigned i = 2; i < count; i++) {
      if (sorted[i] - sorted[i - 1] > sorted[widest] - sorted[widest - 1])
         widest = i;
   }
   if (width > near && (!samples->is_float || sorted[widest] - sorted[widest - 1] >= width / 2)) {
      return is_in_interval(samples, sorted, widest, x) ||
             is_in_interval(samples, sorted + widest, count - widest, x);
   }
   const double slack = (NC_TOLERANCE_MARGIN - 1) * width;
   return width > 0 && x >= low - slack && x <= high + slack;
}

/* Real numbers tell neither one NaN from another, nor which infinity a NaN stands for. */
static bool
is_like_a_sample(const struct nc_samples *samples, double x)
{
   bool any_nan = false, any_infinite = false;
   util_dynarray_foreach(&samples->values, uint64_t, value) {
      any_nan |= isnan(as_number(samples, *value));
      any_infinite |= isinf(as_number(samples, *value)) != 0;
   }
   return any_nan && (isnan(x) || any_infinite);
}

bool
nc_within_tolerance(const struct nc_samples *samples, uint64_t bits)
{
   const double x = as_number(samples, bits);
   if (times_seen(samples, bits))
      return true;
   if (!isfinite(x))
      return is_like_a_sample(samples, x);

   double sorted[NC_MAX_SAMPLES];
   unsigned count = 0;
   for (unsigned i = 0; i < num_samples(samples) - samples->amplified; i++) {
      sorted[count] = as_number(samples, sample(samples, i));
      count += isfinite(sorted[count]) != 0;
   }
   if (count < 2 || nc_beyond_tolerance(samples, bits))
      return false;
   qsort(sorted, count, sizeof(*sorted), compare_numbers);
   return is_in_interval(samples, sorted, count, x);
}

static bool
is_beyond_floats(const struct nc_samples *samples, double x)
{
   const double plain = as_number(samples, sample(samples, 0));
   const unsigned first_amplified = num_samples(samples) - samples->amplified;
   double reach = 0;
   for (unsigned i = 1; i < num_samples(samples); i++) {
      const double moved = as_number(samples, sample(samples, i));
      /* On the edge of overflow there is no telling. */
      if (!isfinite(moved) != !isfinite(plain))
         return false;
      if (isfinite(moved))
         reach = MAX2(reach, fabs(moved - plain) * (i < first_amplified ? NC_TOLERANCE_MARGIN : 1));
   }
   return !nc_samples_vary(samples) || !(fabs(x - plain) <= reach);
}

static uint64_t
distance(uint64_t a, uint64_t b, unsigned bit_size)
{
   return MIN2((a - b) & nc_mask(bit_size), (b - a) & nc_mask(bit_size));
}

/* An error only carries upward, so the low bytes are bounded by themselves too. That keeps a field
 * that moves from excusing those that are packed below it.
 */
static bool
is_beyond_integers(const struct nc_samples *samples, uint64_t bits)
{
   const uint64_t plain = sample(samples, 0);
   for (unsigned low_bits = 8; low_bits <= samples->bit_size; low_bits += 8) {
      uint64_t reach = 0;
      util_dynarray_foreach(&samples->values, uint64_t, value)
         reach = MAX2(reach, distance(*value, plain, low_bits));
      if (DIV_ROUND_UP(distance(bits, plain, low_bits), NC_TOLERANCE_MARGIN) > reach)
         return true;
   }
   return false;
}

bool
nc_beyond_tolerance(const struct nc_samples *samples, uint64_t bits)
{
   return samples->is_float ? is_beyond_floats(samples, as_number(samples, bits))
                            : is_beyond_integers(samples, bits);
}
