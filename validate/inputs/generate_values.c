/* SPDX-License-Identifier: MIT */

/* Numbers for generated inputs. */

#include "validate/inputs/generate_inputs.h"

#include "interp/random.h"

#include <math.h>

static uint64_t
edge_integer(unsigned bit_size, uint64_t *random)
{
   /* The limits of this width and of the narrower ones, and shift counts around each width. */
   const unsigned width = 8u << nc_random_below(random, util_logbase2(bit_size / 8) + 1);
   const uint64_t near = nc_random_below(random, 3) - 1ull;
   switch (nc_random_below(random, 8)) {
   case 0:
      return near;
   case 1:
      return BITFIELD64_BIT(bit_size - 1) + near;
   case 2:
      return BITFIELD64_BIT(width - 1) + near;
   case 3:
      return nc_mask(width) + near;
   case 4:
      return -BITFIELD64_BIT(width - 1) + near;
   case 5:
      return bit_size + near;
   case 6:
      return BITFIELD64_BIT(nc_random_below(random, bit_size)) + near;
   default:
      return nc_random_below(random, 256);
   }
}

static uint64_t
edge_float(unsigned bit_size, uint64_t *random)
{
   static const double numbers[] = {
      0,
      0,
      1,
      0.5,
      1.5,
      2,
      2.5,
      127.5,
      255,
      256,
      32768,
      65504,
      16777216,
      2147483648.0,
      4294967296.0,
      1e-3,
      1e10,
      9223372036854775808.0,
      INFINITY,
      NAN,
   };
   const uint64_t sign = (nc_random(random) & 1) << (bit_size - 1);
   const uint64_t infinity = nc_float_bits(INFINITY, bit_size);
   const uint64_t limits[] = {1, infinity & -infinity, infinity - 1, nc_float_bits(1, bit_size) - 1,
                              nc_float_bits(0.5, bit_size) - 1};

   const unsigned choice = nc_random_below(random, ARRAY_SIZE(numbers) + ARRAY_SIZE(limits));
   return sign | (choice < ARRAY_SIZE(numbers) ? nc_float_bits(numbers[choice], bit_size)
                                               : limits[choice - ARRAY_SIZE(numbers)]);
}

static uint64_t
generate_float(unsigned bit_size, enum nc_style style, uint64_t *random)
{
   switch (style) {
   case NC_STYLE_TINY:
      return nc_float_bits(0.5 + 0.25 * nc_random_below(random, 3), bit_size);
   case NC_STYLE_SMALL:
   case NC_STYLE_BOUNDS:
      return nc_float_bits(0.125 * (1 + nc_random_below(random, 20)), bit_size);
   case NC_STYLE_RANDOM: {
      const double fraction = ldexp((double)(nc_random(random) >> 11), -53);
      const double number =
         ldexp(fraction, nc_random_below(random, 2) ? 0 : nc_random_below(random, 7));
      return nc_float_bits(nc_random_below(random, 3) ? number : -number, bit_size);
   }
   default:
      return edge_float(bit_size, random);
   }
}

static uint64_t
generate_integer(unsigned bit_size, enum nc_style style, uint64_t *random)
{
   switch (style) {
   case NC_STYLE_TINY:
      return 1 + nc_random_below(random, 2);
   case NC_STYLE_SMALL:
      return nc_random_below(random, 8) ? 1 + nc_random_below(random, 7) : 0;
   case NC_STYLE_BOUNDS:
      return 8 + nc_random_below(random, 6);
   case NC_STYLE_RANDOM:
      return nc_random(random) >>
             (nc_random_below(random, 4) ? 0 : 64 - 1 - nc_random_below(random, bit_size));
   default:
      return edge_integer(bit_size, random);
   }
}

void
nc_generate_values(uint8_t *bytes, uint32_t size, nir_alu_type type, enum nc_style style,
                   uint64_t *random)
{
   const bool known = nir_alu_type_get_type_size(type) >= 8;
   const unsigned bit_size = known ? nir_alu_type_get_type_size(type) : 32;

   for (uint32_t at = 0; at < size; at += bit_size / 8) {
      /* Where the fields are unknown, small numbers are all integers, for they may be indices. */
      const bool is_float =
         known ? nir_alu_type_get_base_type(type) == nir_type_float
               : style == NC_STYLE_RANDOM || (style == NC_STYLE_EDGES && nc_random(random) & 1);
      const uint64_t bits = is_float ? generate_float(bit_size, style, random)
                                     : generate_integer(bit_size, style, random);
      memcpy(bytes + at, &bits, MIN2(bit_size / 8, size - at));
   }
}

static uint64_t
listed_integer(unsigned bit_size, unsigned index, uint64_t other, uint64_t *random)
{
   const uint64_t max = nc_mask(bit_size), sign = max ^ max >> 1;
   const uint64_t step = MAX2(other & sign ? -other & max : other, 1);
   /* A division goes wrong first at the largest multiples of its divisor. */
   const uint64_t multiple = max / MAX2(other, 1) * other,
                  signed_multiple = (sign - 1) / step * step;
   const uint64_t list[] = {
      other,
      other - 1,
      other + 1,
      max,
      sign,
      0,
      sign - 1,
      1,
      multiple - 1,
      multiple,
      other,
      other - 1,
      other + 1,
      -other,
      max - 1,
      sign + 1,
      signed_multiple,
      signed_multiple - 1,
      -signed_multiple,
      1 - signed_multiple,
      ~other,
      sign - other,
      bit_size - 1,
      bit_size,
   };
   if (index < ARRAY_SIZE(list))
      return list[index];
   if (nc_random_below(random, 3))
      return edge_integer(bit_size, random);
   return other * generate_integer(bit_size / 2, NC_STYLE_RANDOM, random) -
          nc_random_below(random, 2);
}

static uint64_t
listed_float(unsigned bit_size, unsigned index, uint64_t other, uint64_t *random)
{
   const uint64_t sign = BITFIELD64_BIT(bit_size - 1), one = nc_float_bits(1, bit_size);
   const uint64_t infinity = nc_float_bits(INFINITY, bit_size), least_normal = infinity & -infinity;
   const uint64_t list[] = {
      other,
      other - 1,
      other + 1,
      0,
      sign,
      sign | one,
      nc_float_bits(NAN, bit_size),
      1,
      infinity,
      one,
      infinity - 1,
      other,
      other ^ sign,
      sign | infinity,
      sign | (least_normal - 1),
      least_normal,
   };
   return index < ARRAY_SIZE(list) ? list[index] : edge_float(bit_size, random);
}

uint64_t
nc_edge_value(nir_alu_type type, unsigned index, uint64_t other, uint64_t *random)
{
   const unsigned bit_size = MAX2(nir_alu_type_get_type_size(type), 8);
   const uint64_t mask = nc_mask(bit_size);
   return mask & (nir_alu_type_get_base_type(type) == nir_type_float && bit_size > 8
                     ? listed_float(bit_size, index, other & mask, random)
                     : listed_integer(bit_size, index, other & mask, random));
}
