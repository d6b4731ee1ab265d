/* SPDX-License-Identifier: MIT */

/* Holds a run against the values that its test expects, with piglit's rules for tolerance. */

#include "validate/refinement/compare.h"

#include "ir/interface/values.h"

#include <math.h>

char *
nc_scalar_text(void *mem_ctx, nir_alu_type type, uint64_t bits)
{
   char text[NC_SCALAR_TEXT_SIZE];
   nc_format_scalar(text, type, (const uint8_t *)&bits);
   return ralloc_strdup(mem_ctx, text);
}

/* How many floats lie between two, with the zeros counted as one. */
static double
ulps_apart(uint64_t a, uint64_t b, unsigned bit_size)
{
   const uint64_t magnitude_a = a & nc_mask(bit_size - 1), magnitude_b = b & nc_mask(bit_size - 1);
   if ((a ^ b) >> (bit_size - 1))
      return (double)magnitude_a + (double)magnitude_b;
   return MAX2(magnitude_a, magnitude_b) - MIN2(magnitude_a, magnitude_b);
}

static bool
matches(const struct nc_expectation *expected, uint64_t want, uint64_t got, unsigned bit_size)
{
   const nir_alu_type base = nir_alu_type_get_base_type(expected->type);
   if (want == got)
      return true;

   if (base == nir_type_float) {
      const double a = nc_float(want, bit_size), b = nc_float(got, bit_size);
      if (!isfinite(a) || !isfinite(b))
         return isnan(a) && isnan(b);
      return (expected->in_ulps ? ulps_apart(want, got, bit_size) : fabs(a - b)) <=
             expected->tolerance;
   }

   const bool below =
      base == nir_type_int ? nc_signed(got, bit_size) < nc_signed(want, bit_size) : got < want;
   return (double)((below ? want - got : got - want) & nc_mask(bit_size)) <= expected->tolerance;
}

static char *
check_buffer(void *mem_ctx, struct nc_region *region, const struct nc_expectation *expected)
{
   const nir_alu_type type =
      nir_alu_type_get_type_size(expected->type) >= 8 ? expected->type : nir_type_uint8;
   const unsigned bit_size = nir_alu_type_get_type_size(type), size = bit_size / 8;
   if (expected->size > region->size)
      return ralloc_asprintf(mem_ctx, "%s is smaller than what is expected in it", region->name);

   for (uint32_t i = 0; i < expected->size / size; i++) {
      uint64_t want = 0;
      memcpy(&want, expected->bytes + i * size, size);
      const struct nc_value got = nc_region_read(region, i * size, size);
      if ((expected->components == 3 && i % 4 == 3) ||
          (!got.undefined && matches(expected, want, got.bits, bit_size)))
         continue;

      return ralloc_asprintf(mem_ctx, "scalar %u of %s is %s%s, but %s is expected", i,
                             region->name, nc_scalar_text(mem_ctx, type, got.bits),
                             got.undefined ? " (undefined)" : "",
                             nc_scalar_text(mem_ctx, type, want));
   }
   return NULL;
}

char *
nc_check_expected(void *mem_ctx, struct nc_run *run)
{
   for (unsigned i = 0; i < nc_num_args(run->program->interface); i++) {
      const struct nc_expectation *expected = &run->launch->inputs[i].expected;
      char *cause = expected->bytes
                       ? check_buffer(mem_ctx, &run->buffers[NC_BUFFER_FIRST_ARG + i], expected)
                       : NULL;
      if (cause)
         return cause;
   }
   return NULL;
}
