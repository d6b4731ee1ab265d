/* SPDX-License-Identifier: MIT */

/* piglit's headers and our own text forms spell values alike, so that a person can copy an input
 * from one to the other.
 */

#include "ir/interface/values.h"

#include "ir/interface/launch.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>

#define CL_TARGET_OPENCL_VERSION 300
#include "CL/cl.h"

static const struct nc_enum_name scalars[] = {
   NC_NAME("char", nir_type_int8),      NC_NAME("uchar", nir_type_uint8),
   NC_NAME("short", nir_type_int16),    NC_NAME("ushort", nir_type_uint16),
   NC_NAME("int", nir_type_int32),      NC_NAME("uint", nir_type_uint32),
   NC_NAME("long", nir_type_int64),     NC_NAME("ulong", nir_type_uint64),
   NC_NAME("half", nir_type_float16),   NC_NAME("float", nir_type_float32),
   NC_NAME("double", nir_type_float64), {0},
};

/* clang-format off */
#define CL_NAME(name) NC_NAME(#name, CL_##name)

const struct nc_enum_name nc_channel_orders[] = {
   CL_NAME(R), CL_NAME(A), CL_NAME(RG), CL_NAME(RA), CL_NAME(RGB), CL_NAME(RGBA), CL_NAME(BGRA),
   CL_NAME(ARGB), CL_NAME(ABGR), CL_NAME(INTENSITY), CL_NAME(LUMINANCE), CL_NAME(DEPTH),
   CL_NAME(Rx), CL_NAME(RGx), CL_NAME(RGBx), {0},
};

const struct nc_enum_name nc_channel_types[] = {
   CL_NAME(SNORM_INT8), CL_NAME(SNORM_INT16), CL_NAME(UNORM_INT8), CL_NAME(UNORM_INT16),
   CL_NAME(UNORM_SHORT_565), CL_NAME(UNORM_SHORT_555), CL_NAME(UNORM_INT_101010),
   CL_NAME(SIGNED_INT8), CL_NAME(SIGNED_INT16), CL_NAME(SIGNED_INT32),
   CL_NAME(UNSIGNED_INT8), CL_NAME(UNSIGNED_INT16), CL_NAME(UNSIGNED_INT32),
   CL_NAME(HALF_FLOAT), CL_NAME(FLOAT), {0},
};
/* clang-format on */

static const struct nc_enum_name addressing_modes[] = {
   NC_NAME("NONE", SAMPLER_ADDRESSING_MODE_NONE),
   NC_NAME("CLAMP_TO_EDGE", SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE),
   NC_NAME("CLAMP", SAMPLER_ADDRESSING_MODE_CLAMP),
   NC_NAME("REPEAT", SAMPLER_ADDRESSING_MODE_REPEAT),
   NC_NAME("MIRRORED_REPEAT", SAMPLER_ADDRESSING_MODE_REPEAT_MIRRORED),
   {0},
};

static const struct nc_enum_name compare_functions[] = {
   NC_NAME("NEVER", COMPARE_FUNC_NEVER),
   NC_NAME("LESS", COMPARE_FUNC_LESS),
   NC_NAME("EQUAL", COMPARE_FUNC_EQUAL),
   NC_NAME("LEQUAL", COMPARE_FUNC_LEQUAL),
   NC_NAME("GREATER", COMPARE_FUNC_GREATER),
   NC_NAME("NOTEQUAL", COMPARE_FUNC_NOTEQUAL),
   NC_NAME("GEQUAL", COMPARE_FUNC_GEQUAL),
   NC_NAME("ALWAYS", COMPARE_FUNC_ALWAYS),
   {0},
};

static const struct nc_enum_name filter_modes[] = {
   NC_NAME("NEAREST", SAMPLER_FILTER_MODE_NEAREST),
   NC_NAME("LINEAR", SAMPLER_FILTER_MODE_LINEAR),
   {0},
};

const char *
nc_parse_type(const char *word, struct nc_value_type *type)
{
   for (const struct nc_enum_name *row = scalars; row->name; row++) {
      if (strncmp(word, row->name, strlen(row->name)) != 0)
         continue;

      char *end = (char *)word + strlen(row->name);
      const unsigned long components = isdigit((unsigned char)*end) ? strtoul(end, &end, 10) : 1;
      if (components > NIR_MAX_VEC_COMPONENTS || !nir_num_components_valid(components))
         return NULL;
      *type = (struct nc_value_type){row->value, components};
      return end;
   }
   return NULL;
}

struct nc_value_type
nc_scan_type(struct nc_scanner *s)
{
   struct nc_value_type type = {nir_type_uint8, 1};
   const char *word = nc_scan_word(s, "a type");
   const char *end = nc_parse_type(word, &type);
   if (!end || *end)
      nc_scan_fail(s, "unknown type '%.40s'", word);
   return type;
}

char *
nc_type_name(void *mem_ctx, struct nc_value_type type)
{
   const char *scalar = nc_name_of(scalars, type.scalar);
   if (!scalar)
      return NULL;
   return type.components > 1 ? ralloc_asprintf(mem_ctx, "%s%u", scalar, type.components)
                              : ralloc_strdup(mem_ctx, scalar);
}

static bool
parse_integer(const char *word, uint64_t *bits)
{
   char *end;
   errno = 0;
   *bits = strtoull(word, &end, 0);
   return end != word && !*end && !errno;
}

static bool
parse_float(const char *word, unsigned bit_size, uint64_t *bits)
{
   if (!strncmp(word, "bits:", 5))
      return parse_integer(word + 5, bits);

   char *end;
   const nir_const_value value = nir_const_value_for_float(strtod(word, &end), bit_size);
   *bits = nir_const_value_as_uint(value, bit_size);
   return end != word && !*end;
}

void
nc_parse_scalar(struct nc_scanner *s, const char *word, nir_alu_type type, uint8_t *bytes)
{
   const unsigned bit_size = nir_alu_type_get_type_size(type);
   const bool is_float = nir_alu_type_get_base_type(type) == nir_type_float;
   uint64_t bits;
   if (!(is_float ? parse_float(word, bit_size, &bits) : parse_integer(word, &bits)))
      nc_scan_fail(s, "'%.40s' is not a value of type %s", word, nc_name_of(scalars, type));

   const nir_const_value value = nir_const_value_for_raw_uint(bits, bit_size);
   memcpy(bytes, &value, bit_size / 8);
}

static void
format_float(char text[NC_SCALAR_TEXT_SIZE], nir_const_value value, unsigned bit_size)
{
   const uint64_t bits = nir_const_value_as_uint(value, bit_size);
   const double number = nir_const_value_as_float(value, bit_size);
   for (int digits = 6; digits <= 17; digits++) {
      uint64_t again;
      snprintf(text, NC_SCALAR_TEXT_SIZE, "%.*g", digits, number);
      if (parse_float(text, bit_size, &again) && again == bits)
         return;
   }
   snprintf(text, NC_SCALAR_TEXT_SIZE, "bits:0x%" PRIx64, bits);
}

void
nc_format_scalar(char text[NC_SCALAR_TEXT_SIZE], nir_alu_type type, const uint8_t *bytes)
{
   const unsigned bit_size = nir_alu_type_get_type_size(type);
   nir_const_value value = {.u64 = 0};
   memcpy(&value, bytes, bit_size / 8);
   const uint64_t bits = nir_const_value_as_uint(value, bit_size);

   if (nir_alu_type_get_base_type(type) == nir_type_float)
      format_float(text, value, bit_size);
   else if (nir_alu_type_get_base_type(type) == nir_type_int)
      snprintf(text, NC_SCALAR_TEXT_SIZE, "%" PRId64, nir_const_value_as_int(value, bit_size));
   else
      snprintf(text, NC_SCALAR_TEXT_SIZE, bits <= UINT16_MAX ? "%" PRIu64 : "0x%" PRIx64, bits);
}

double
nc_scan_tolerance(struct nc_scanner *s, bool *in_ulps)
{
   const char *word = nc_scan_word(s, "the tolerance");
   char *end;
   const double tolerance = strtod(word, &end);
   if (end == word || *end || isnan(tolerance) || tolerance < 0)
      nc_scan_fail(s, "the tolerance must be a number of at least 0, not '%.40s'", word);
   *in_ulps = nc_scan_accept(s, "ulp");
   return tolerance;
}

void
nc_scan_image_format(struct nc_scanner *s, uint32_t *order, uint32_t *channel_type)
{
   *order = nc_scan_name(s, "the channel order", nc_channel_orders);
   *channel_type = nc_scan_name(s, "the channel type", nc_channel_types);
}

const char *
nc_format_image_format(void *mem_ctx, uint32_t order, uint32_t channel_type)
{
   const char *first = nc_name_of(nc_channel_orders, order);
   const char *second = nc_name_of(nc_channel_types, channel_type);
   return first && second ? ralloc_asprintf(mem_ctx, " format=%s %s", first, second) : "";
}

uint32_t
nc_scan_sampler(struct nc_scanner *s)
{
   unsigned addressing = 0, filter = 0, normalized = 0, extra = 0;
   for (;;) {
      if (nc_scan_accept(s, "normalized_coords"))
         normalized = nc_scan_number(s, "normalized_coords", 0, 1);
      else if (nc_scan_accept(s, "addressing_mode"))
         addressing = nc_scan_name(s, "addressing_mode", addressing_modes);
      else if (nc_scan_accept(s, "filter_mode"))
         filter = nc_scan_name(s, "filter_mode", filter_modes);
      else if (nc_scan_accept(s, "mip_linear"))
         extra |= NC_SAMPLER_MIP_LINEAR;
      else if (nc_scan_accept(s, "compare"))
         extra |= nc_scan_name(s, "compare", compare_functions) << NC_SAMPLER_COMPARE_SHIFT;
      else if (nc_scan_accept(s, "key"))
         extra |= nc_scan_number(s, "key", 0, UINT16_MAX) << NC_SAMPLER_KEY_SHIFT;
      else
         return addressing | filter << 4 | normalized << 8 | extra;
   }
}

char *
nc_format_sampler(void *mem_ctx, uint32_t sampler)
{
   const char *addressing = nc_name_of(addressing_modes, sampler & 0xf);
   const unsigned compare = sampler >> NC_SAMPLER_COMPARE_SHIFT & 7;
   char *text = ralloc_asprintf(mem_ctx, "normalized_coords=%u addressing_mode=%s filter_mode=%s",
                                sampler >> 8 & 1, addressing ? addressing : "NONE",
                                nc_name_of(filter_modes, sampler >> 4 & 1));
   if (sampler & NC_SAMPLER_MIP_LINEAR)
      ralloc_strcat(&text, " mip_linear");
   if (compare)
      ralloc_asprintf_append(&text, " compare=%s", nc_name_of(compare_functions, compare));
   if (sampler >> NC_SAMPLER_KEY_SHIFT)
      ralloc_asprintf_append(&text, " key=%u", sampler >> NC_SAMPLER_KEY_SHIFT);
   return text;
}
