/* SPDX-License-Identifier: MIT */

/* A launch as text:
 *
 *    name pos+neg
 *    entry add
 *    grid dimensions=1 global=8 1 1 local=4 1 1
 *    input 0 size=32
 *      expect float4 size=32 tolerance=2 ulp
 *        1.5 0*7
 *    input 1 size=4096 skew=4
 *      holds int
 *        1 -2 3
 *    input 2 size=16 overlaps=1 at=8
 *
 * A draw has these in place of the grid:
 *
 *    draw vertices=3 instances=2 first_vertex=4
 *    raster origin=8 4 quads=2 1 samples=4 uncovered=0xf0
 *    window 0 0 0.5 1  32 0 0.25 2  0 32 0.75 4
 *
 * VALUE*N stands for N of a value, and a list that ends early starts again from its beginning.
 */

#include "ir/interface/launch.h"

#include "ir/interface/draw_text.h"
#include "ir/interface/values.h"

#define VALUES_WIDTH 80
#define MAX_PERIOD 64

/* The shortest start of the list whose repetition gives all of it. */
static unsigned
period(const uint8_t *bytes, unsigned count, unsigned size)
{
   for (unsigned length = 1; length <= MIN2(count / 3, MAX_PERIOD); length++) {
      if (!memcmp(bytes, bytes + length * size, (count - length) * size))
         return length;
   }
   return count;
}

static void
write_values(FILE *out, nir_alu_type type, const uint8_t *bytes, uint32_t total)
{
   const unsigned size = nc_scalar_size(type);
   const unsigned count = period(bytes, total / size, size);
   int column = VALUES_WIDTH;

   for (unsigned i = 0, run; i < count; i += run) {
      const uint8_t *value = bytes + i * size;
      for (run = 1; i + run < count && !memcmp(value, value + run * size, size);)
         run++;

      if (column >= VALUES_WIDTH)
         column = fprintf(out, "\n   ");
      char word[NC_SCALAR_TEXT_SIZE];
      nc_format_scalar(word, type, value);
      column += run > 1 ? fprintf(out, " %s*%u", word, run) : fprintf(out, " %s", word);
   }
   fputc('\n', out);
}

/* `type` if it has a name and fills `size` bytes, else a type that does. */
static nir_alu_type
type_to_show(void *scratch, nir_alu_type type, uint32_t size)
{
   if (nc_type_name(scratch, (struct nc_value_type){type, 1}) && size % nc_scalar_size(type) == 0)
      return type;
   return size % 4 ? nir_type_uint8 : nir_type_uint32;
}

static void
write_expectation(FILE *out, void *scratch, const struct nc_expectation *expected)
{
   const struct nc_value_type type = {type_to_show(scratch, expected->type, expected->size),
                                      expected->components};
   fprintf(out, "  expect %s size=%u", nc_type_name(scratch, type), expected->size);
   if (expected->tolerance || expected->in_ulps) {
      char word[NC_SCALAR_TEXT_SIZE];
      nc_format_scalar(word, nir_type_float64, (const uint8_t *)&expected->tolerance);
      fprintf(out, " tolerance=%s%s", word, expected->in_ulps ? " ulp" : "");
   }
   write_values(out, type.scalar, expected->bytes, expected->size);
}

static void
write_input(FILE *out, void *scratch, unsigned index, const struct nc_input *input)
{
   fprintf(out, "input %u%s", index, input->is_null ? " null" : "");
   if (input->size)
      fprintf(out, " size=%u", input->size);
   if (input->skew)
      fprintf(out, " skew=%u", input->skew);
   if (input->overlap.is_set)
      fprintf(out, " overlaps=%u", input->overlap.input);
   if (input->overlap.is_set && input->overlap.offset)
      fprintf(out, " at=%u", input->overlap.offset);
   if (input->image.width)
      fprintf(out, " image=%u %u %u", input->image.width, input->image.height, input->image.depth);
   if (input->image.levels)
      fprintf(out, " levels=%u", input->image.levels);
   if (input->image.samples)
      fprintf(out, " samples=%u", input->image.samples);
   if (input->image.scatter)
      fprintf(out, " scatter=%u", input->image.scatter);
   fputs(nc_format_image_format(scratch, input->image.order, input->image.channel_type), out);
   if (input->sampler)
      fprintf(out, " sampler %s", nc_format_sampler(scratch, input->sampler));
   fputc('\n', out);

   if (input->bytes) {
      const nir_alu_type type = type_to_show(scratch, input->type, input->size);
      fprintf(out, "  holds %s", nc_type_name(scratch, (struct nc_value_type){type, 1}));
      write_values(out, type, input->bytes, input->size);
   }
   if (input->expected.bytes)
      write_expectation(out, scratch, &input->expected);
}

/* A name must stay one line, whatever is in it. */
static void
write_name(FILE *out, const char *key, const char *name)
{
   if (!name)
      return;
   fprintf(out, "%s ", key);
   for (const char *c = name; *c; c++)
      fputc((unsigned char)*c < ' ' || *c == '#' || (*c == '\\' && !c[1]) ? '_' : *c, out);
   fputc('\n', out);
}

static void
write_sizes(FILE *out, const char *key, const uint32_t sizes[3])
{
   if (sizes[0] || sizes[1] || sizes[2])
      fprintf(out, " %s=%u %u %u", key, sizes[0], sizes[1], sizes[2]);
}

static void
write_grid(FILE *out, const struct nc_grid *grid)
{
   fprintf(out, "grid dimensions=%u", grid->dimensions);
   write_sizes(out, "global", grid->global_size);
   write_sizes(out, "local", grid->local_size);
   write_sizes(out, "offset", grid->global_offset);
   fputc('\n', out);
}

char *
nc_launch_write(void *mem_ctx, const struct nc_launch *launch)
{
   void *scratch = ralloc_context(NULL);
   char *buffer;
   size_t size;
   FILE *out = open_memstream(&buffer, &size);

   write_name(out, "name", launch->name);
   write_name(out, "entry", launch->entry);
   if (launch->invented)
      fputs("invented\n", out);
   if (launch->expect_failure)
      fputs("expect_failure\n", out);
   if (launch->robust)
      fputs("robust\n", out);
   if (launch->schedule)
      fprintf(out, "schedule %u\n", launch->schedule);
   if (launch->seed)
      fprintf(out, "seed %u\n", launch->seed);
   if (nc_launch_draws(launch))
      nc_write_draw(out, &launch->draw);
   else
      write_grid(out, &launch->compute);
   for (unsigned i = 0; i < launch->num_inputs; i++)
      write_input(out, scratch, i, &launch->inputs[i]);

   fclose(out);
   char *text = ralloc_strdup(mem_ctx, buffer);
   free(buffer);
   ralloc_free(scratch);
   return text;
}

struct reader {
   struct nc_scanner s;
   struct nc_launch *launch;
   uint64_t total; /* of the bytes that lists have asked for */

   /* The list of values being read. */
   nir_alu_type type;
   uint8_t *bytes;
   uint32_t size, filled;
};

static uint8_t *
begin_values(struct reader *r, nir_alu_type type, uint32_t size)
{
   r->total += size;
   if (r->total > NC_MAX_INPUT_TOTAL)
      nc_scan_fail(&r->s, "the inputs exceed the limit of %u MiB", NC_MAX_INPUT_TOTAL >> 20);
   if (size % nc_scalar_size(type))
      nc_scan_fail(&r->s, "values of this type do not fill %u bytes", size);

   r->type = type;
   r->size = r->s.error ? 0 : size;
   r->filled = 0;
   r->bytes = rzalloc_size(r->launch, r->size);
   return r->bytes;
}

static void
read_values(struct reader *r)
{
   const unsigned size = nc_scalar_size(r->type);
   while (!nc_scan_at_end(&r->s)) {
      char *word = (char *)nc_scan_word(&r->s, "a value");
      char *times = strchr(word, '*'), *end = NULL;
      const unsigned long long run = times ? strtoull(times + 1, &end, 10) : 1;
      if (times && !*end && run)
         *times = '\0';

      uint8_t value[8];
      nc_parse_scalar(&r->s, word, r->type, value);
      if (run > (r->size - r->filled) / size)
         nc_scan_fail(&r->s, "more values than fit in %u bytes", r->size);
      for (unsigned i = 0; i < run && !r->s.error; i++, r->filled += size)
         memcpy(r->bytes + r->filled, value, size);
   }
}

static void
end_values(struct reader *r)
{
   if (r->bytes && r->filled) {
      for (uint32_t i = r->filled; i < r->size; i++)
         r->bytes[i] = r->bytes[i - r->filled];
   }
   r->bytes = NULL;
}

static void
read_sizes(struct nc_scanner *s, const char *what, uint32_t sizes[3])
{
   for (unsigned i = 0; i < 3; i++)
      sizes[i] = nc_scan_number(s, what, 0, UINT32_MAX);
}

static void
read_grid(struct nc_scanner *s, struct nc_launch *launch)
{
   for (;;) {
      if (nc_scan_accept(s, "dimensions"))
         launch->compute.dimensions = nc_scan_number(s, "dimensions", 0, 3);
      else if (nc_scan_accept(s, "global"))
         read_sizes(s, "a global size", launch->compute.global_size);
      else if (nc_scan_accept(s, "local"))
         read_sizes(s, "a local size", launch->compute.local_size);
      else if (nc_scan_accept(s, "offset"))
         read_sizes(s, "a global offset", launch->compute.global_offset);
      else
         return;
   }
}

static bool
read_input_setting(struct nc_scanner *s, struct nc_input *input)
{
   if (nc_scan_accept(s, "null")) {
      input->is_null = true;
   } else if (nc_scan_accept(s, "size")) {
      input->size = nc_scan_number(s, "size", 0, NC_MAX_INPUT_SIZE);
   } else if (nc_scan_accept(s, "skew")) {
      input->skew = nc_scan_number(s, "skew", 0, UINT32_MAX);
   } else if (nc_scan_accept(s, "overlaps")) {
      input->overlap.is_set = true;
      input->overlap.input = nc_scan_number(s, "the input that it overlaps", 0, NC_MAX_ARGS - 1);
      if (nc_scan_accept(s, "at"))
         input->overlap.offset = nc_scan_number(s, "the offset", 0, NC_MAX_INPUT_SIZE);
   } else if (nc_scan_accept(s, "image")) {
      input->image.width = nc_scan_number(s, "the width", 1, UINT16_MAX);
      input->image.height = nc_scan_number(s, "the height", 0, UINT16_MAX);
      input->image.depth = nc_scan_number(s, "the depth", 0, UINT16_MAX);
   } else if (nc_scan_accept(s, "levels")) {
      input->image.levels = nc_scan_number(s, "levels", 1, 16);
   } else if (nc_scan_accept(s, "samples")) {
      input->image.samples = nc_scan_number(s, "samples", 1, 16);
   } else if (nc_scan_accept(s, "scatter")) {
      input->image.scatter = nc_scan_number(s, "scatter", 1, UINT32_MAX);
   } else if (nc_scan_accept(s, "format")) {
      nc_scan_image_format(s, &input->image.order, &input->image.channel_type);
   } else if (nc_scan_accept(s, "sampler")) {
      input->sampler = nc_scan_sampler(s);
   } else {
      return false;
   }
   return true;
}

static void
read_input(struct nc_scanner *s, struct nc_launch *launch)
{
   if (nc_scan_number(s, "the input's index", 0, NC_MAX_ARGS - 1) != launch->num_inputs)
      nc_scan_fail(s, "input %u must come next", launch->num_inputs);

   struct nc_input input = {0};
   while (read_input_setting(s, &input))
      continue;
   launch->inputs = reralloc(launch, launch->inputs, struct nc_input, launch->num_inputs + 1);
   launch->inputs[launch->num_inputs++] = input;
}

static void
read_expectation(struct reader *r, struct nc_input *input)
{
   struct nc_expectation *expected = &input->expected;
   const struct nc_value_type type = nc_scan_type(&r->s);
   expected->type = type.scalar;
   expected->components = type.components;
   expected->size = input->size;
   if (nc_scan_accept(&r->s, "size"))
      expected->size = nc_scan_number(&r->s, "size", 0, input->size);
   if (nc_scan_accept(&r->s, "tolerance"))
      expected->tolerance = nc_scan_tolerance(&r->s, &expected->in_ulps);
   expected->bytes = begin_values(r, type.scalar, expected->size);
}

/* Returns false, having read nothing, if the line is no statement. */
static bool
read_statement(struct reader *r)
{
   struct nc_scanner *s = &r->s;
   struct nc_launch *launch = r->launch;
   struct nc_input *input = launch->num_inputs ? &launch->inputs[launch->num_inputs - 1] : NULL;

   if (nc_scan_accept(s, "name")) {
      launch->name = ralloc_strdup(launch, nc_scan_rest(s));
   } else if (nc_scan_accept(s, "entry")) {
      launch->entry = ralloc_strdup(launch, nc_scan_rest(s));
   } else if (nc_scan_accept(s, "invented")) {
      launch->invented = true;
   } else if (nc_scan_accept(s, "expect_failure")) {
      launch->expect_failure = true;
   } else if (nc_scan_accept(s, "robust")) {
      launch->robust = true;
   } else if (nc_scan_accept(s, "schedule")) {
      launch->schedule = nc_scan_number(s, "the schedule", 0, UINT32_MAX);
   } else if (nc_scan_accept(s, "seed")) {
      launch->seed = nc_scan_number(s, "the seed", 0, UINT32_MAX);
   } else if (nc_scan_accept(s, "grid")) {
      read_grid(s, launch);
   } else if (nc_scan_draw(s, &launch->draw)) {
      return true;
   } else if (nc_scan_accept(s, "input")) {
      end_values(r);
      read_input(s, launch);
   } else if (input && nc_scan_accept(s, "holds")) {
      end_values(r);
      input->type = nc_scan_type(s).scalar;
      input->bytes = begin_values(r, input->type, input->size);
      read_values(r);
   } else if (input && nc_scan_accept(s, "expect")) {
      end_values(r);
      read_expectation(r, input);
      read_values(r);
   } else {
      return false;
   }
   return true;
}

struct nc_launch *
nc_launch_read(void *mem_ctx, const char *text, unsigned first_line, char **error)
{
   struct reader r = {
      .s = nc_scanner(ralloc_context(NULL), text, first_line),
      .launch = rzalloc(mem_ctx, struct nc_launch),
   };
   while (nc_scan_line(&r.s)) {
      if (!read_statement(&r) && r.bytes)
         read_values(&r);
   }
   end_values(&r);

   if (r.s.error) {
      *error = ralloc_strdup(mem_ctx, r.s.error);
      ralloc_free(r.launch);
      r.launch = NULL;
   }
   ralloc_free(r.s.mem_ctx);
   return r.launch;
}
