/* SPDX-License-Identifier: MIT */

/* The text forms of launches and binding maps, and maps inferred from NIR. */

#include "tests/unit/input_support.h"

#include "ir/interface/launch.h"
#include "ir/text.h"
#include "util/rand_xor.h"

static const char launch_text[] =
   "name pos+neg, twice\n"
   "entry add\n"
   "invented\n"
   "robust\n"
   "schedule 3\n"
   "seed 7\n"
   "grid dimensions=2 global=8 2 1 local=4 1 1 offset=1 0 0\n"
   "input 0 size=32\n"
   "  expect float3 size=32 tolerance=2 ulp\n"
   "    1.5 -0 -inf 0*4 bits:0x7fc00001\n"
   "input 1 size=4096 skew=4\n"
   "  holds short\n"
   "    1 -2 3\n"
   "input 2 null\n"
   "input 3 size=4 image=1 1 1 format=R FLOAT sampler normalized_coords=1 addressing_mode=REPEAT "
   "filter_mode=LINEAR\n"
   "input 4 size=16 overlaps=1 at=8\n";

static const char map_text[] =
   "map address_bits=32 subgroup_size=64 ssbo_size_shift=2 ubo_base_is_slot generic_pointers\n"
   "arg 0 global name=out size=16 align=16 type=uint4\n"
   "arg 1 value size=16 align=8 address_at=0 address_at=8\n"
   "arg 2 image type=float4 dim=3d array format=RG UNORM_INT8 raw_bits=8\n"
   "bind arg 0 to variable slot=0\n"
   "bind arg 2 to descriptor set=1 slot=2 offset=3\n"
   "bind system_value NUM_WORKGROUPS to input offset=32 bits=32 components=3\n"
   "bind inline_sampler normalized_coords=0 addressing_mode=CLAMP filter_mode=NEAREST to sampler "
   "slot=1\n"
   "bind input_block to ubo slot=0\n"
   "bind ubo_range 1 to driver_bytes offset=64 start=16 size=32\n";

static void
a_launch_reads_and_writes_back(void **state)
{
   char *error;
   const struct nc_launch *launch = nc_launch_read(*state, launch_text, 1, &error);
   assert_non_null(launch);
   assert_string_equal(launch->name, "pos+neg, twice");
   assert_int_equal(launch->num_inputs, 5);
   assert_int_equal(((const uint32_t *)launch->inputs[0].expected.bytes)[7], 0x7fc00001);
   assert_int_equal(((const int16_t *)launch->inputs[1].bytes)[2047], -2);
   assert_string_equal(nc_launch_write(*state, nc_launch_clone(*state, launch)), launch_text);
}

static void
only_what_can_overlap_does(void **state)
{
   static const char *const cases[][2] = {
      {"input 1 size=8 overlaps=0 at=8\ninput 2 size=4", NULL},
      {"input 1 size=8 overlaps=0 at=12\ninput 2 size=4", "reaches past the end"},
      {"input 1 size=8 overlaps=1\ninput 2 size=4", "has no memory of its own"},
      {"input 1 size=8 overlaps=7\ninput 2 size=4", "not both global buffers"},
      {"input 1 size=8\ninput 2 size=4 overlaps=0", "not both global buffers"},
      {"input 1 size=8 overlaps=0\n holds int 1\ninput 2 size=4", "no values of its own"},
   };
   char *error;
   const struct nc_interface *map = nc_interface_read(
      *state, "map address_bits=64\narg 0 global\narg 1 global\narg 2 constant\n", 1, &error);
   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      const char *text = ralloc_asprintf(*state, "entry k\ninput 0 size=16\n%s", cases[i][0]);
      const char *why = nc_launch_mismatch(*state, nc_launch_read(*state, text, 1, &error), map);
      if (cases[i][1])
         assert_contains(why, cases[i][1]);
      else
         assert_null(why);
   }
}

static void
any_bytes_survive_as_any_type(void **state)
{
   static const nir_alu_type types[] = {
      nir_type_invalid, nir_type_int8,    nir_type_uint16,  nir_type_int32,   nir_type_int64,
      nir_type_uint64,  nir_type_float16, nir_type_float32, nir_type_float64, nir_type_bool1,
   };
   uint64_t random[2] = {1, 2};
   uint8_t bytes[1024];
   for (unsigned round = 0; round < 200; round++) {
      for (unsigned i = 0; i < sizeof(bytes); i++)
         bytes[i] = rand_xorshift128plus(random) >> 8 | (round % 3 ? 0 : 0xf8);

      struct nc_input input = {.size = sizeof(bytes) - round % 7,
                               .bytes = bytes,
                               .type = types[round % ARRAY_SIZE(types)]};
      const struct nc_launch launch = {.num_inputs = 1, .inputs = &input};
      char *error;
      const struct nc_launch *again =
         nc_launch_read(*state, nc_launch_write(*state, &launch), 1, &error);
      assert_non_null(again);
      assert_int_equal(again->inputs->size, input.size);
      assert_memory_equal(again->inputs->bytes, bytes, input.size);
   }
}

static void
a_map_reads_and_writes_back(void **state)
{
   char *error;
   const struct nc_interface *map = nc_interface_read(*state, map_text, 1, &error);
   assert_non_null(map);
   assert_int_equal(nc_find_binding(map, NC_LOCATION_INPUT, 0, 0, 32)->index,
                    SYSTEM_VALUE_NUM_WORKGROUPS);
   assert_string_equal(nc_interface_write(*state, nc_interface_clone(*state, map)), map_text);
}

static void
a_row_replaces_the_one_with_its_location(void **state)
{
   struct nc_interface *map = nc_interface_create(*state, 64);
   nc_bind(map, (struct nc_binding){.index = 1, .location = NC_LOCATION_SSBO, .slot = 3});
   nc_bind(map, (struct nc_binding){.index = 1, .location = NC_LOCATION_UBO, .slot = 3});
   nc_bind(map, (struct nc_binding){.index = 2, .location = NC_LOCATION_SSBO, .slot = 3});
   assert_int_equal(util_dynarray_num_elements(&map->rows, struct nc_binding), 2);
   assert_int_equal(nc_find_binding(map, NC_LOCATION_SSBO, 0, 3, 0)->index, 2);
}

static void
errors_count_from_the_first_line(void **state)
{
   static const char *const launches[][2] = {
      {"input 1", "11: input 0 must come next"},
      {"input 0 size=4\n holds int 1 2", "12: more values than fit in 4 bytes"},
      {"input 0 size=6\n holds int 1", "12: values of this type do not fill 6 bytes"},
      {"input 0 size=4000000000", "11: size must be a number from 0 to 67108864"},
      {"\r\n# note\r\nhello", "13: unexpected 'hello'"},
   };
   static const char *const maps[][2] = {
      {"bind arg 0 to ubo", "11: there is no argument 0"},
      {"map\nbind system_value LUCK to input", "12: unknown system value 'LUCK'"},
      {"map address_bits=48", "11: address_bits must be a power of two"},
      {"arg 0 buffer", "11: the argument's kind must be value, global,"},
   };
   char *error;
   for (unsigned i = 0; i < ARRAY_SIZE(launches); i++) {
      assert_null(nc_launch_read(*state, launches[i][0], 11, &error));
      assert_contains(error, launches[i][1]);
   }
   for (unsigned i = 0; i < ARRAY_SIZE(maps); i++) {
      assert_null(nc_interface_read(*state, maps[i][0], 11, &error));
      assert_contains(error, maps[i][1]);
   }
}

static void
corrupt_text_is_refused_or_can_be_written_and_read(UNUSED void **state)
{
   for (unsigned seed = 0; seed < 10000; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      char *error;
      const struct nc_launch *launch =
         nc_launch_read(mem_ctx, input_corrupt(mem_ctx, launch_text, seed), 1, &error);
      if (launch)
         assert_non_null(nc_launch_read(mem_ctx, nc_launch_write(mem_ctx, launch), 1, &error));

      const struct nc_interface *map =
         nc_interface_read(mem_ctx, input_corrupt(mem_ctx, map_text, seed), 1, &error);
      if (map)
         assert_non_null(nc_interface_read(mem_ctx, nc_interface_write(mem_ctx, map), 1, &error));
      ralloc_free(mem_ctx);
   }
}

static const char *
infer(void *mem_ctx, const char *text)
{
   static const nir_shader_compiler_options options;
   char *error = NULL;
   const nir_shader *shader = nc_nir_read(mem_ctx, text, &options, &error);
   if (!shader)
      fail_msg("%s", error);
   return nc_interface_write(mem_ctx, nc_interface_infer(mem_ctx, shader, 64));
}

static void
a_pointer_is_told_from_an_index(void **state)
{
   assert_string_equal(infer(*state, "%zero = load_const (0)\n"
                                     "%two = load_const (2)\n"
                                     "64 %index = @load_kernel_input (%zero) (base=0)\n"
                                     "64 %base = @load_kernel_input (%zero) (base=8)\n"
                                     "32 %value = @load_kernel_input (%zero) (base=16)\n"
                                     "%offset = ishl %index, %two\n"
                                     "%address = iadd %base, %offset\n"
                                     "@store_global (%value, %address)\n"),
                       "map address_bits=64\n"
                       "arg 0 value size=8 align=4\n"
                       "arg 1 global align=256\n"
                       "arg 2 value size=4 align=4\n"
                       "bind arg 0 to input\n"
                       "bind arg 1 to input offset=8\n"
                       "bind arg 2 to input offset=16\n");
}

static void
each_slot_in_use_gets_a_buffer(void **state)
{
   assert_string_equal(infer(*state, "%three = load_const (3)\n"
                                     "%offset = load_const (32)\n"
                                     "32x4 %value = @load_ubo (%three, %offset)\n"
                                     "@store_ssbo (%value, %three, %offset)\n"),
                       "map address_bits=64\n"
                       "arg 0 global align=256\n"
                       "arg 1 constant size=48 align=256\n"
                       "bind arg 0 to ssbo slot=3\n"
                       "bind arg 1 to ubo slot=3\n");
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      input_test(a_launch_reads_and_writes_back),
      input_test(only_what_can_overlap_does),
      input_test(any_bytes_survive_as_any_type),
      input_test(a_map_reads_and_writes_back),
      input_test(a_row_replaces_the_one_with_its_location),
      input_test(errors_count_from_the_first_line),
      input_test(corrupt_text_is_refused_or_can_be_written_and_read),
      input_test(a_pointer_is_told_from_an_index),
      input_test(each_slot_in_use_gets_a_buffer),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
