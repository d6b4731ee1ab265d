/* SPDX-License-Identifier: MIT */

/* An argument is one of:
 *
 *    INDEX TYPE VALUES
 *    INDEX buffer TYPE[LENGTH] VALUES
 *    INDEX image TYPE VALUES image_type 2d image_width ...
 *    INDEX sampler normalized_coords ...
 *
 * VALUES is NULL, random, a list, or "repeat" and a list. A list has three values for a 3-vector,
 * which takes the room of four. An output may end with "tolerance NUMBER [ulp]".
 */

#include "corpus/piglit/header.h"

#include <inttypes.h>

#include "ir/interface/values.h"
#include "util/rand_xor.h"

struct values {
   struct nc_value_type type;
   uint64_t length; /* in vectors */
   bool null, random, repeat;
   struct util_dynarray list; /* of bytes: scalars, without padding */
};

static bool
list_goes_on(struct nc_scanner *s)
{
   return !nc_scan_at_end(s) && !nc_starts_with(s->rest, "tolerance") &&
          !nc_starts_with(s->rest, "image_");
}

static void
read_values(struct nc_scanner *s, struct values *values)
{
   values->null = nc_scan_accept(s, "NULL") || nc_scan_accept(s, "null");
   values->random = !values->null && (nc_scan_accept(s, "random") || nc_scan_accept(s, "RANDOM"));
   if (values->null || values->random)
      return;

   values->repeat = nc_scan_accept(s, "repeat") || nc_scan_accept(s, "REPEAT");
   const unsigned size = nc_scalar_size(values->type.scalar);
   while (list_goes_on(s)) {
      nc_parse_scalar(s, nc_scan_word(s, "a value"), values->type.scalar,
                      util_dynarray_grow(&values->list, uint8_t, size));
   }
   if (!values->list.size)
      nc_scan_fail(s, "the values are missing");
}

static void
read_array_type(struct nc_scanner *s, struct values *values)
{
   const char *word = nc_scan_word(s, "the buffer's type");
   const char *rest = nc_parse_type(word, &values->type);
   char *end = NULL;
   if (rest && rest[0] == '[' && rest[1] >= '0' && rest[1] <= '9')
      values->length = strtoull(rest + 1, &end, 10);
   values->length = MIN2(values->length, UINT32_MAX);
   if (!values->length || strcmp(end, "]") != 0)
      nc_scan_fail(s, "expected a type and length such as int4[8], not '%.40s'", word);
}

static void
read_image_settings(struct nc_scanner *s, struct nc_input *image)
{
   static const struct nc_enum_name types[] = {
      NC_NAME("1d", 0),
      NC_NAME("2d", 0),
      NC_NAME("3d", 0),
      NC_NAME("1d_array", 0),
      NC_NAME("2d_array", 0),
      NC_NAME("1d_buffer", 0),
      {0},
   };

   image->image.height = image->image.depth = 1;
   for (;;) {
      if (nc_scan_accept(s, "image_type"))
         nc_scan_name(s, "image_type", types); /* the kernel's own type decides */
      else if (nc_scan_accept(s, "image_width"))
         image->image.width = nc_scan_number(s, "image_width", 1, UINT16_MAX);
      else if (nc_scan_accept(s, "image_height"))
         image->image.height = nc_scan_number(s, "image_height", 1, UINT16_MAX);
      else if (nc_scan_accept(s, "image_depth") || nc_scan_accept(s, "image_array_size"))
         image->image.depth = nc_scan_number(s, "the depth", 1, UINT16_MAX);
      else if (nc_scan_accept(s, "image_channel_order"))
         image->image.order = nc_scan_name(s, "image_channel_order", nc_channel_orders);
      else if (nc_scan_accept(s, "image_channel_data_type"))
         image->image.channel_type = nc_scan_name(s, "image_channel_data_type", nc_channel_types);
      else
         break;
   }

   if (!image->image.width || !image->image.order || !image->image.channel_type)
      nc_scan_fail(s,
                   "an image needs image_width, image_channel_order and image_channel_data_type");
}

static uint64_t
size_of(const struct values *values)
{
   return values->length * util_next_power_of_two(values->type.components) *
          nc_scalar_size(values->type.scalar);
}

/* The same on every run. Floats are kept finite. */
static void
make_random(nir_alu_type type, uint64_t state[2], uint8_t *bytes)
{
   const unsigned bit_size = nir_alu_type_get_type_size(type);
   const uint64_t bits = rand_xorshift128plus(state);
   const nir_const_value value = nir_alu_type_get_base_type(type) == nir_type_float
                                    ? nir_const_value_for_float((int16_t)bits / 64.0, bit_size)
                                    : nir_const_value_for_raw_uint(bits, bit_size);
   memcpy(bytes, &value, bit_size / 8);
}

static uint8_t *
lay_out(struct nc_scanner *s, void *mem_ctx, const struct values *values)
{
   const unsigned size = nc_scalar_size(values->type.scalar);
   const unsigned components = values->type.components;
   const uint64_t count = values->length * components, listed = values->list.size / size;
   if (!values->random && (values->repeat ? listed > count : listed != count))
      nc_scan_fail(s, "expected %" PRIu64 " values, not %" PRIu64, count, listed);
   if (s->error)
      return NULL;

   uint8_t *bytes = rzalloc_size(mem_ctx, size_of(values));
   uint64_t state[2];
   s_rand_xorshift128plus(state, false);
   state[0] += size_of(values);
   for (uint64_t i = 0; i < count; i++) {
      uint8_t *scalar = bytes + (components == 3 ? i + i / 3 : i) * size;
      if (values->random)
         make_random(values->type.scalar, state, scalar);
      else
         memcpy(scalar, (const uint8_t *)values->list.data + i % listed * size, size);
   }
   return bytes;
}

static struct nc_input *
read_index(struct nc_scanner *s, struct nc_launch *launch)
{
   const unsigned index = nc_scan_number(s, "the argument's index", 0, NC_MAX_ARGS - 1);
   if (index >= launch->num_inputs) {
      launch->inputs =
         rerzalloc(launch, launch->inputs, struct nc_input, launch->num_inputs, index + 1);
      launch->num_inputs = index + 1;
   }
   return &launch->inputs[index];
}

static void
set_expectation(struct nc_scanner *s, struct nc_launch *launch, struct nc_input *input,
                const struct values *values)
{
   struct nc_expectation *expected = &input->expected;
   if (expected->bytes)
      nc_scan_fail(s, "this argument already has an arg_out");
   if (values->null || values->random)
      nc_scan_fail(s, "an arg_out needs values");

   expected->bytes = lay_out(s, launch, values);
   expected->size = input->size;
   expected->type = values->type.scalar;
   expected->components = values->type.components;
   if (nc_scan_accept(s, "tolerance"))
      expected->tolerance = nc_scan_tolerance(s, &expected->in_ulps);
}

static void
set_contents(struct nc_scanner *s, struct nc_launch *launch, struct nc_input *input,
             const struct values *values)
{
   if (input->bytes || input->is_null)
      nc_scan_fail(s, "this argument already has an arg_in");

   input->is_null = values->null;
   input->type = values->type.scalar;
   if (!values->null)
      input->bytes = lay_out(s, launch, values);
}

void
nc_header_read_arg(struct nc_scanner *s, struct nc_launch *launch, bool is_output, uint64_t *total)
{
   struct nc_input *input = read_index(s, launch);
   if (!is_output && nc_scan_accept(s, "sampler")) {
      input->sampler = nc_scan_sampler(s);
      return;
   }

   struct values values = {.type = {nir_type_uint8, 1}};
   if (nc_scan_accept(s, "buffer")) {
      read_array_type(s, &values);
      read_values(s, &values);
   } else if (nc_scan_accept(s, "image")) {
      values.type = nc_scan_type(s);
      read_values(s, &values);
      read_image_settings(s, input);
      values.length = (uint64_t)input->image.width * input->image.height * input->image.depth;
   } else {
      if (is_output)
         nc_scan_fail(s, "an arg_out must be a buffer or an image");
      values.type = nc_scan_type(s);
      values.length = 1;
      read_values(s, &values);
   }

   const uint64_t size = size_of(&values);
   *total += size;
   if (size > NC_MAX_INPUT_SIZE)
      nc_scan_fail(s, "the argument exceeds the limit of %u MiB", NC_MAX_INPUT_SIZE >> 20);
   if (*total > NC_MAX_INPUT_TOTAL)
      nc_scan_fail(s, "the file's arguments exceed the limit of %u MiB", NC_MAX_INPUT_TOTAL >> 20);
   if (input->size && input->size != size)
      nc_scan_fail(s, "this argument had %u bytes, and here has %" PRIu64, input->size, size);

   input->size = size;
   (is_output ? set_expectation : set_contents)(s, launch, input, &values);
   util_dynarray_fini(&values.list);
}
