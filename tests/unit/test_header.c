/* SPDX-License-Identifier: MIT */

/* piglit's headers. */

#include "tests/unit/input_support.h"

#include <math.h>

#include "corpus/piglit/header.h"

static struct nc_header *
read_sample(void *mem_ctx)
{
   struct nc_header *header =
      nc_header_read(mem_ctx, input_sample(mem_ctx, "header.cl"), NC_FORMAT_OPENCL_C, "here");
   assert_null(header->error);
   assert_int_equal(util_dynarray_num_elements(&header->tests, struct nc_test), 2);
   return header;
}

static const struct nc_launch *
launch_of(const struct nc_header *header, unsigned index)
{
   return util_dynarray_element(&header->tests, struct nc_test, index)->launch;
}

static void
config_gives_flags_and_defaults(void **state)
{
   const struct nc_header *header = read_sample(*state);
   const char *const *flags = header->flags.data;
   assert_int_equal(header->flags.size, 2 * sizeof(*flags));
   assert_string_equal(flags[0], "-DSCALE=2");
   assert_string_equal(flags[1], "-Ihere/some folder");

   const struct nc_launch *first = launch_of(header, 0), *second = launch_of(header, 1);
   assert_string_equal(first->entry, "first");
   assert_memory_equal(first->compute.global_size, ((uint32_t[]){4, 2, 1}), 12);
   assert_memory_equal(first->compute.local_size, ((uint32_t[]){2, 1, 1}), 12);
   assert_false(first->expect_failure);

   assert_string_equal(second->entry, "second");
   assert_memory_equal(second->compute.global_size, ((uint32_t[]){3, 1, 1}), 12);
   assert_memory_equal(second->compute.local_size, ((uint32_t[]){0, 0, 0}), 12);
   assert_int_equal(second->compute.global_offset[0], 7);
   assert_true(second->expect_failure);
}

static void
values_are_laid_out_as_opencl_does(void **state)
{
   const struct nc_input *inputs = launch_of(read_sample(*state), 0)->inputs;
   assert_null(inputs[0].bytes);
   assert_int_equal(inputs[0].size, 32);
   assert_memory_equal(inputs[0].expected.bytes, ((float[]){1, 2, 3, 0, 4, INFINITY, NAN, 0}), 32);
   assert_true(inputs[0].expected.in_ulps && inputs[0].expected.tolerance == 2);

   assert_memory_equal(inputs[1].bytes, ((int16_t[]){-1, 16, -1, 16, -1}), 10);
   assert_true(inputs[2].is_null && inputs[2].size == 32);
   assert_memory_equal(inputs[3].bytes, ((uint16_t[]){0x3e00, 0x0400}), 4);
}

static void
images_samplers_and_random_data(void **state)
{
   const struct nc_input *inputs = launch_of(read_sample(*state), 1)->inputs;
   assert_true(inputs[0].image.width == 2 && inputs[0].image.height == 1 && inputs[0].size == 8);
   assert_int_equal(inputs[1].sampler, SAMPLER_ADDRESSING_MODE_CLAMP | 1 << 4 | 1 << 8);
   assert_memory_equal(inputs[2].bytes, launch_of(read_sample(*state), 1)->inputs[2].bytes, 4);
   assert_memory_not_equal(inputs[2].bytes, "\0\0\0", 4);
   assert_true(inputs[2].expected.tolerance == 1 && !inputs[2].expected.in_ulps);
}

static void
names_come_out_unique(void **state)
{
   const struct nc_header *header = nc_header_read(
      *state,
      "/*!\n[config]\nkernel_name: k\n[test]\nname: k (2)\n[test]\n[test]\nname: k\n[test]\n!*/",
      NC_FORMAT_OPENCL_C, ".");
   const char *const names[] = {"k (2)", "k", "k (3)", "k (4)"};
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++)
      assert_string_equal(launch_of(header, i)->name, names[i]);
}

static void
errors_have_their_line_and_cause(void **state)
{
   static const char *const cases[][2] = {
      {"arg_in: 0 buffer int[3] 1 2", "5: expected 3 values, not 2"},
      {"arg_in: 0 buffer int[1] \\\n 1.5", "5: '1.5' is not a value of type int"},
      {"arg_in: 0 float 1,5", "5: '1,5' is not a value of type float"},
      {"arg_in: 0 buffer int 1", "5: expected a type and length"},
      {"arg_in: 0 int7 1", "5: unknown type 'int7'"},
      {"arg_in: 0 buffer int[99999999] repeat 0", "5: the argument exceeds the limit of 64 MiB"},
      {"arg_in: 5000 int 0", "5: the argument's index must be a number from 0 to 1023"},
      {"arg_in: 0 int 1\n\narg_in: 0 int 2", "7: this argument already has an arg_in"},
      {"arg_in: 0 buffer int[1] 1\narg_out: 0 buffer char[1] 1", "6: this argument had 4 bytes"},
      {"arg_out: 0 int 1", "5: an arg_out must be a buffer or an image"},
      {"arg_in: 0 image int4 0 0 0 0", "5: an image needs image_width"},
      {"arg_in: 0 sampler filter_mode CUBIC", "5: filter_mode must be NEAREST or LINEAR"},
      {"dimensions: 4", "5: dimensions must be a number from 1 to 3"},
      {"global_size: 1 1 1 1", "5: unexpected '1'"},
      {"global_size: 5\nlocal_size: 2", "3: global_size 5 is not a multiple of local_size 2"},
      {"colour: red", "5: unknown key 'colour' in [test]"},
      {"no colon", "5: expected 'key: value'"},
      {"[tset]", "5: unknown section '[tset]'"},
      {"[config]", "5: [config] must come first"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      const char *text =
         ralloc_asprintf(*state, "\n/*!\n[test]\nkernel_name: k\n%s\n!*/", cases[i][0]);
      assert_contains(nc_header_read(*state, text, NC_FORMAT_OPENCL_C, ".")->error, cases[i][1]);
   }
}

static void
a_file_cannot_make_clang_load_or_write(void **state)
{
   const char *text = "/*!\n[config]\nbuild_options: -cl-mad-enable -o out\n!*/";
   assert_contains(nc_header_read(*state, text, NC_FORMAT_OPENCL_C, ".")->error,
                   "3: a file may not set the option '-o'");
}

static void
a_program_test_holds_or_names_its_source(void **state)
{
   const struct nc_header *header =
      nc_header_read(*state, "[config]\n[program source]\n#define A \\\n 1\n[test]\nkernel_name: k",
                     NC_FORMAT_PROGRAM_TEST, ".");
   assert_null(header->error);
   assert_string_equal(header->source, "#define A \\\n 1\n");
   assert_int_equal(header->source_line, 3);
   assert_int_equal(util_dynarray_top_ptr(&header->tests, struct nc_test)->line, 5);

   assert_contains(nc_header_read(*state, "[config]\n", NC_FORMAT_PROGRAM_TEST, ".")->error,
                   "program_source_file");
}

static void
requirements_are_held_against_the_target(void **state)
{
   static const char *const cases[][2] = {
      {"require_device_extensions: cl_khr_icd cl_khr_fp64", "no cl_khr_fp64"},
      {"need_image_support: true", "no images"},
      {"clc_version_min: 20", "no generic pointers"},
   };
   const struct nc_caps poor = {0};
   const struct nc_caps rich = {.fp64 = true, .images = true, .generic_pointers = true};
   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      const char *text = ralloc_asprintf(*state, "/*!\n[config]\n%s\n!*/", cases[i][0]);
      struct nc_header *header = nc_header_read(*state, text, NC_FORMAT_OPENCL_C, ".");
      assert_contains(nc_header_refusal(header, &poor), cases[i][1]);
      assert_null(nc_header_refusal(header, &rich));
   }
}

static void
corrupt_headers_are_read_or_refused(void **state)
{
   const char *text = input_sample(*state, "header.cl");
   unsigned refused = 0;
   for (unsigned seed = 0; seed < 10000; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      const struct nc_header *header =
         nc_header_read(mem_ctx, input_corrupt(mem_ctx, text, seed), NC_FORMAT_OPENCL_C, ".");
      if (header->error)
         assert_in_range(strtoul(header->error, NULL, 10), 1, 45);
      refused += header->error != NULL;
      ralloc_free(mem_ctx);
   }
   assert_in_range(refused, 5000, 9900);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      input_test(config_gives_flags_and_defaults),
      input_test(values_are_laid_out_as_opencl_does),
      input_test(images_samplers_and_random_data),
      input_test(names_come_out_unique),
      input_test(errors_have_their_line_and_cause),
      input_test(a_file_cannot_make_clang_load_or_write),
      input_test(a_program_test_holds_or_names_its_source),
      input_test(requirements_are_held_against_the_target),
      input_test(corrupt_headers_are_read_or_refused),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
