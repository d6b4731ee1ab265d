/* SPDX-License-Identifier: MIT */

/* Reading and writing NIR text. tests/text/round_trip.c does the same with real pipelines. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/shader.h"
#include "ir/text.h"
#include "ir/text/defaults.h"
#include "support/file.h"

#include "util/rand_xor.h"
#include "util/string_buffer.h"
#include "util/u_printf.h"

#include "nir_xfb_info.h"

static void *mem_ctx;
static const nir_shader_compiler_options options;

static char *
sample(const char *name)
{
   char *error = NULL;
   char *text = nc_read_text(mem_ctx, ralloc_asprintf(mem_ctx, "tests/data/text/%s", name), &error);
   if (!text)
      fail_msg("%s", error);
   return text;
}

static nir_shader *
parse(const char *text)
{
   char *error = NULL;
   nir_shader *shader = nc_nir_read(mem_ctx, text, &options, &error);
   if (!shader)
      fail_msg("%s", error);
   return shader;
}

static const char *
rewrite(const char *text)
{
   return nc_nir_write(mem_ctx, parse(text));
}

static const char *
refusal(const char *text)
{
   char *error = NULL;
   if (nc_nir_read(mem_ctx, text, &options, &error))
      fail_msg("accepted: %.200s", text);
   return error;
}

static void
assert_contains(const char *text, const char *part)
{
   if (!strstr(text, part))
      fail_msg("no '%s' in: %s", part, text);
}

static nir_variable *
variable(nir_shader *shader, const char *name)
{
   nir_foreach_variable_in_shader(var, shader) {
      if (var->name && !strcmp(var->name, name))
         return var;
   }
   fail_msg("no variable %s", name);
   return NULL;
}

static nir_instr *
last_instr(nir_shader *shader)
{
   return nir_block_last_instr(nir_impl_last_block(nc_entry_impl(shader)));
}

static void
test_stored_format_is_written_as_it_was(UNUSED void **state)
{
   const char *text = sample("format-1.nir");
   assert_string_equal(rewrite(text), text);
}

static void
test_graphics_is_read_and_written_as_it_was(UNUSED void **state)
{
   const char *text = sample("graphics.nir");
   assert_string_equal(rewrite(text), text);

   nir_shader *shader = parse(text);
   assert_int_equal(shader->info.outputs_written, 0x700020001);
   assert_int_equal(shader->info.gs.output_primitive, MESA_PRIM_LINE_STRIP);
   assert_int_equal(shader->xfb_info->buffers[1].stride, 16);
   assert_int_equal(shader->xfb_info->outputs->location, VARYING_SLOT_VAR1);
   assert_int_equal(variable(shader, "packed")->data.xfb.stride, 16);
   assert_int_equal(variable(shader, "block")->members[1].location, VARYING_SLOT_CLIP_DIST0);
   assert_contains(nir_shader_as_str(shader, shader), "components=1..2 buffer=1 offset=8");
   assert_contains(nir_shader_as_str(shader, shader), "gs_streams(x=1 y=1 z=0 w=0)");
}

static void
test_the_hash_sees_what_a_stage_computes(UNUSED void **state)
{
   static const char *const edits[][2] = {
      {"array_size: 3", "array_size: 4"},
      {"vertices_out: 2", "vertices_out: 3"},
      {"stride1=16", "stride1=32"},
      {"(buffer=1, offset=8", "(buffer=1, offset=4"},
      {"INTERP_MODE_FLAT", "INTERP_MODE_NONE"},
      {"location_frac=1", "location_frac=2"},
      {"CLIP_DIST0", "CULL_DIST0"},
      {"slots=2", "slots=3"},
      {"buffer=1 offset=8", "buffer=2 offset=8"},
   };
   const char *text = sample("graphics.nir");
   for (unsigned i = 0; i < ARRAY_SIZE(edits); i++) {
      char *edited = ralloc_strdup(mem_ctx, text);
      memcpy(strstr(edited, edits[i][0]), edits[i][1], strlen(edits[i][0]));
      assert_int_not_equal(nc_shader_hash(parse(edited)), nc_shader_hash(parse(text)));
   }
}

static void
test_the_hash_sees_later_values_and_every_lane(UNUSED void **state)
{
   static const char *const edits[][2] = {
      {"back: %a", "back: %b"},
      {"%v.ponmlkjihgfedcba", "%v.ponmlkjihgfedcbb"},
      {"%v.ponmlkjihgfedcba", "%v.ponmlkjhhgfedcba"},
      {"%v.cba", "%v.cbb"},
   };
   /* There are more blocks than the table of places starts with. */
   char *text = ralloc_strdup(
      mem_ctx, "shader: MESA_SHADER_KERNEL\nimpl main {\nblock entry:\n"
               "32 %x = @load_local_invocation_index\n32x16 %v = undefined\n%c = ieq %x, %x\n"
               "32x16 %w = mov %v.ponmlkjihgfedcba\n32x3 %u = mov %v.cba\n"
               "loop {\n%i = phi entry: %x, back: %a\nif %c {\nbreak\n}\n");
   for (unsigned i = 0; i < 200; i++)
      ralloc_strcat(&text, "if %c {\n}\n");
   ralloc_strcat(&text, "block back:\n%a = iadd %i, %x\n%b = imul %i, %x\n}\n}\n");

   nir_shader *shader = parse(text);
   const uint64_t hash = nc_shader_hash(shader);
   assert_int_equal(nc_shader_hash(nir_shader_clone(mem_ctx, shader)), hash);
   for (unsigned i = 0; i < ARRAY_SIZE(edits); i++) {
      char *edited = ralloc_strdup(mem_ctx, text);
      memcpy(strstr(edited, edits[i][0]), edits[i][1], strlen(edits[i][0]));
      assert_int_not_equal(nc_shader_hash(parse(edited)), hash);
   }
}

static void
test_what_the_print_loses_is_read(UNUSED void **state)
{
   nir_shader *shader = parse(sample("format-1.nir"));

   assert_int_equal(shader->constant_data_size, 70);
   assert_memory_equal(shader->constant_data, "\1\2\3\4\xff\0", 6);
   assert_int_equal(((uint8_t *)shader->constant_data)[69], 0xbb);
   assert_memory_equal(shader->printf_info[0].strings, "%d %s\n\0text", 12);
   assert_int_equal(shader->printf_info[0].arg_sizes[1], 8);
   assert_true(BITSET_TEST(shader->info.system_values_read, SYSTEM_VALUE_WORKGROUP_ID));
   assert_true(BITSET_TEST(shader->info.textures_used, 100));
   assert_int_equal(shader->info.workgroup_size[1], 4);

   const nir_variable *buffer = variable(shader, "buffer");
   assert_int_equal(buffer->data.descriptor_set, 1);
   assert_int_equal(buffer->data.access, ACCESS_COHERENT | ACCESS_RESTRICT);
   assert_int_equal(glsl_get_struct_field_offset(buffer->type, 1), 48);
   assert_int_equal(glsl_get_explicit_stride(glsl_get_struct_field(buffer->type, 1)), 16);
   assert_true(glsl_matrix_type_is_row_major(glsl_get_struct_field(buffer->type, 0)));

   const nir_constant *matrix = variable(shader, "table")->constant_initializer->elements[1];
   assert_int_equal(matrix->elements[0]->values[0].u32, 0x3dcccccd);
   assert_int_equal(matrix->elements[0]->values[1].u32, 0x7fc00001);
   assert_int_equal(matrix->elements[1]->values[0].u32, 0x80000000);
}

static void
test_defaults_of_typed_text(UNUSED void **state)
{
   nir_shader *shader = parse("%value = load_const (1.5, -2)\n"
                              "64 %address = load_const (0x1000)\n"
                              "@store_global (%value, %address)");
   assert_int_equal(shader->info.stage, MESA_SHADER_COMPUTE);
   assert_int_equal(shader->info.workgroup_size[2], 1);

   nir_intrinsic_instr *store = nir_instr_as_intrinsic(last_instr(shader));
   assert_int_equal(nir_intrinsic_write_mask(store), 0x3);
   assert_int_equal(nir_intrinsic_align_mul(store), 4);
   assert_int_equal(nir_src_comp_as_uint(store->src[0], 0), 0x3fc00000);
   assert_int_equal(nir_src_comp_as_int(store->src[0], 1), -2);

   shader = parse(sample("typed.nir"));
   assert_int_equal(shader->info.cs.ptr_size, 64);
   assert_int_equal(variable(shader, "bound")->data.location, 1);
   assert_contains(nc_nir_write(mem_ctx, shader), "@store_global");
}

static void
test_line_ends_and_marks_make_no_difference(UNUSED void **state)
{
   const char *text = sample("format-1.nir");
   char *windows = ralloc_strdup(mem_ctx, "\xef\xbb\xbf# a comment\r\n");
   for (const char *at = text; *at; at++)
      ralloc_asprintf_append(&windows, *at == '\n' ? " \t\r%c\r\n" : "%c", *at);
   assert_string_equal(rewrite(windows), text);
}

static void
test_print_of_this_mesa(UNUSED void **state)
{
   nir_shader *shader = parse("shader: MESA_SHADER_KERNEL\n"
                              "struct S { uint field0; vec2 field1; float[3] field2; }\n"
                              "decl_var shared S[2] \"(an array)\"\n"
                              "%s = deref_var &\"(an array)\"\n"
                              "%1 = deref_array &(*%s)[1]\n"
                              "%2 = deref_struct &%1->field2\n"
                              "%3 = deref_array &(*%2)[1]\n"
                              "%4 = @load_deref (%3) (access=volatile)\n"
                              "%5 = fadd %4, %4 // exact\n");
   const char *print = nir_shader_as_str(shader, mem_ctx);
   nir_shader *read = parse(ralloc_asprintf(mem_ctx, "nir_opt_dce\n%s", print));

   /* Only the member that no deref shows is lost. */
   assert_string_equal(nc_nir_diff(mem_ctx, shader, read, 0),
                       "-     vec2 field1;\n+     uint field1;\n");
}

static void
test_print_gets_a_layout_in_buffers(UNUSED void **state)
{
   nir_shader *shader =
      parse("shader: MESA_SHADER_COMPUTE\n"
            "decl_var ssbo INTERP_MODE_NONE restrict vec3[] data (~0, 0, 2)\n"
            "decl_var ssbo INTERP_MODE_NONE none mat2x16a0B[2] matrices (~0, 0, 3)\n"
            "impl main {\n block b0: // preds:\n block b1:\n}\n");
   assert_int_equal(glsl_get_explicit_stride(variable(shader, "data")->type), 16);
   assert_int_equal(variable(shader, "data")->data.binding, 2);
}

static void
test_text_from_mesa_25(UNUSED void **state)
{
   static const char *const names[] = {"printed-by-25.0.nir", "written-on-25.0.nir"};
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
      const nir_shader *shader = parse(sample(names[i]));
      assert_true(nir_is_denorm_flush_to_zero(shader->info.float_controls_execution_mode, 32));
      assert_false(nir_is_rounding_mode_rtz(shader->info.float_controls_execution_mode, 32));
      assert_contains(nc_nir_write(mem_ctx, shader), "// exact");
      assert_contains(nc_nir_write(mem_ctx, shader), "desc_type=SSBO");
   }
}

static void
test_every_name_reads_back_as_its_value(UNUSED void **state)
{
   for (unsigned flag = 1; flag < NIR_INTRINSIC_NUM_INDEX_FLAGS; flag++) {
      const struct nc_enum_table *names =
         nir_intrinsic_index_names[flag] ? nc_index_info(flag)->enum_table : NULL;
      for (uint32_t value = 0, read; names && !names->is_mask && value < 1024; value++) {
         if (!nc_enum_is_known(names, value))
            continue;
         assert_true(nc_enum_value(names, nc_enum_text(mem_ctx, names, value), &read));
         assert_int_equal(read, value);
      }
   }
}

static void
test_errors_give_line_column_and_cause(UNUSED void **state)
{
   static const struct {
      const char *text, *error;
   } rows[] = {
      {"", "1:1: there is no function with a body"},
      {"shader: MESA_SHADER_RAYGEN", "1:9: 'MESA_SHADER_RAYGEN' is not a stage"},
      {"shader: MESA_SHADER_VERTEX\nshader: MESA_SHADER_MESH", "2:9: the stage is already given"},
      {"shader: MESA_SHADER_VERTEX\nvertices_out: 3",
       "2:1: 'vertices_out' is not a property of a vertex"},
      {"patch_inputs_read: 3,30-32", "1:22: patch_inputs_read has the bits 0 to 31"},
      {"xfb_output: 0", "1:12: 'xfb_info:' must come before"},
      {"xfb_info:\nxfb_output: 0 (buffer=4)", "2:12: there is no such buffer"},
      {"%0 = load_const (0)\n%1 = @load_input (%0) (io location=FRAG_RESULT_DATA0)",
       "2:36: expected a location of this stage"},
      {"decl_var shader_out float x\ndecl_member shader_out", "2:1: there must be one decl_member"},
      {"return\rreturn", "1:7: lines end in a carriage return alone"},
      {"text_format: 2", "1:14: this is text format 2"},
      {"workgroup_sise: 1, 1, 1", "1:1: 'workgroup_sise' is not a property"},
      {"num_ubos: 256", "1:11: 256 does not fit in 8 bits"},
      {"constants: 1\nconstant_data[0]: 0102", "2:21: this byte is past the 1"},
      {"decl_var uniform flaot x", "1:18: 'flaot' is neither"},
      {"decl_var constant uint[3] x = { 1, 2 }", "1:38: expected 3 elements"},
      {"%0 = load_const (1)\n  %1 = iaad %0, %0",
       "2:8: Mesa " NC_MESA_VERSION " has no opcode 'iaad'"},
      {"%0 = iadd %0, %0", "1:11: %0 is not defined before this use"},
      {"%0 = undefined\n%0 = undefined", "2:1: %0 is already defined"},
      {"%0 = undefined\n%1 = iadd %0", "2:13: expected 2 sources for iadd"},
      {"%0 = undefined\n32x2 %1 = ineg %0", "2:16: ineg needs 2 components"},
      {"32x6 %0 = undefined", "1:1: a value has 1 to 5, 8 or 16 components"},
      {"8 %0 = load_const (256)", "1:20: 256 does not fit in 8 bits"},
      {"%0 = undefined\n%1 = @load_shared (%0) (bass=4)", "2:25: load_shared has no index 'bass'"},
      {"%0 = undefined\n@copy_deref (%0, %0)", "2:1: source 0 of copy_deref must be a deref"},
      {"%0 = @load_param", "1:6: this function has 0 parameters"},
      {"decl_var shared uint x\n%0 = deref_var &x (shared float)", "2:19: the type here is uint"},
      {"break", "1:1: this jump is in no loop"},
      {"return\nreturn", "2:1: nothing can follow a jump"},
      {"loop {\n", "2:1: expected '}', but the text ends"},
      {"%0 = phi b9: %0", "1:10: there is no block 'b9'"},
      {"%0 = undefined\n\n %1 = @load_shared (%0) (align_mul=4, align_offset=4)",
       "3:2: " NC_TEXT_INVALID "nir_intrinsic_align_offset"},
      {"1 %0 = undefined\nif %0 {\n%1 = undefined\n}\n%2 = mov %1",
       "5:1: " NC_TEXT_INVALID "nir_block_dominates"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++) {
      const char *error = refusal(rows[i].text);
      if (strncmp(error, rows[i].error, strlen(rows[i].error)) != 0)
         fail_msg("'%s' gives '%s'", rows[i].text, error);
   }
}

static const char *
repeat(const char *before, const char *first, const char *second, const char *after, unsigned count)
{
   struct _mesa_string_buffer *text = _mesa_string_buffer_create(mem_ctx, 64);
   _mesa_string_buffer_append(text, before);
   for (unsigned i = 0; i < 2 * count; i++)
      _mesa_string_buffer_append(text, i < count ? first : second);
   _mesa_string_buffer_append(text, after);
   return text->buf;
}

static void
test_limits(UNUSED void **state)
{
   static const char condition[] = "1 %0 = undefined\n";
   parse(repeat(condition, "if %0 {\n", "}\n", "", NC_TEXT_MAX_NESTING));
   assert_contains(refusal(repeat(condition, "if %0 {\n", "}\n", "", NC_TEXT_MAX_NESTING + 1)),
                   "more than 256 levels");

   parse(repeat("decl_var shared uint", "[1]", "", " x\nreturn", NC_TEXT_MAX_TYPE_DEPTH));
   assert_contains(refusal(repeat("decl_var shared uint", "[1]", "", " x\nreturn", 100000)),
                   "more than 32 levels");

   assert_contains(refusal("decl_var shared uint[4000000000] x = null"),
                   "elements in initialisers");
   assert_contains(refusal("constants: 4000000000"), "bytes of constant data");
   assert_contains(
      refusal(repeat(condition, "if %0 {\nreturn\n}\n", "", "", NC_TEXT_MAX_JUMPS + 1)),
      "jumps out of one function");

   /* Each struct doubles the one before. */
   char *doubling = ralloc_strdup(mem_ctx, "struct S0 { uint a; }\n");
   for (unsigned i = 1; i < 30; i++)
      ralloc_asprintf_append(&doubling, "struct S%u { S%u a; S%u b; }\n", i, i - 1, i - 1);
   assert_contains(refusal(doubling), "members in a struct");

   assert_contains(
      refusal(
         "decl_var shared S x\n%0 = deref_var &x (shared S)\n%1 = deref_struct &%0->s (shared S)"),
      "levels of arrays and structs");
}

/* Overwrites a stretch with another from the same text, with one byte, or with nothing. */
static char *
corrupt(void *ctx, const char *text, uint64_t seed[2])
{
   const size_t length = strlen(text);
   const size_t at = rand_xorshift128plus(seed) % length,
                from = rand_xorshift128plus(seed) % length;
   const size_t end = at + strnlen(text + at, rand_xorshift128plus(seed) % 4);
   const char byte[] = {(char)(rand_xorshift128plus(seed) % 255 + 1), '\0'};
   const bool copies = rand_xorshift128plus(seed) % 4;
   const char *piece = copies ? text + from : byte;
   const int size = strnlen(piece, rand_xorshift128plus(seed) % 6);
   return ralloc_asprintf(ctx, "%.*s%.*s%s", (int)at, text, size, piece, text + end);
}

static void
test_corrupted_text_is_read_or_refused(UNUSED void **state)
{
   const char *const texts[] = {sample("format-1.nir"), sample("typed.nir"),
                                sample("printed-by-25.0.nir"), sample("graphics.nir")};
   uint64_t seed[2] = {1, 2};
   unsigned accepted = 0;

   for (unsigned i = 0; i < 6000; i++) {
      void *ctx = ralloc_context(NULL);
      char *error = NULL;
      const nir_shader *shader =
         nc_nir_read(ctx, corrupt(ctx, texts[i % ARRAY_SIZE(texts)], seed), &options, &error);
      if (shader) {
         const char *text = nc_nir_write(ctx, shader);
         shader = nc_nir_read(ctx, text, &options, &error);
         if (!shader)
            fail_msg("%s in\n%s", error, text);
         assert_string_equal(nc_nir_write(ctx, shader), text);
         accepted++;
      } else {
         assert_true(strtoul(error, &error, 10) > 0 && *error == ':');
      }
      ralloc_free(ctx);
   }
   assert_in_range(accepted, 100, 3000);
}

static const char *
diff(const char *before, const char *after, unsigned context)
{
   return nc_nir_diff(mem_ctx, parse(before), parse(after), context);
}

static void
test_diff_ignores_renumbering(UNUSED void **state)
{
   static const char chain[] = "%a = undefined\n%b = ineg %a\n%c = iabs %b\n%d = iadd %b, %c\n";
   assert_string_equal(diff(chain, chain, 2), "");
   assert_string_equal(
      diff(chain, ralloc_asprintf(mem_ctx, "%%new = load_const (7)\n%s", chain), 1),
      "  impl main {\n"
      "+     32    %4 = load_const (0x7)\n"
      "      32    %0 = undefined\n");

   /* A value that is computed in a new way keeps its name. */
   assert_string_equal(
      diff(chain, "%a = undefined\n%n = inot %a\n%b = isub %n, %a\n%c = iabs %b\n%d = iadd %b, %c",
           0),
      "-     32    %1 = ineg %0\n"
      "+     32    %4 = inot %0\n"
      "+     32    %1 = isub %4, %0\n");
}

static void
test_diff_shows_changed_operands(UNUSED void **state)
{
   assert_string_equal(diff("%a = undefined\n%b = ineg %a\n%c = isub %a, %b",
                            "%a = undefined\n%b = ineg %a\n%c = isub %b, %a", 0),
                       "-     32    %2 = isub %0, %1\n"
                       "+     32    %2 = isub %1, %0\n");
   assert_contains(
      diff("printfs: 1\nprintf[0]: \"%5d\"\nreturn", "printfs: 1\nprintf[0]: \"%6d\"\nreturn", 0),
      "+ printf[0]: \"%6d");
}

static char *
long_chain(unsigned length, unsigned every)
{
   struct _mesa_string_buffer *text = _mesa_string_buffer_create(mem_ctx, 64);
   _mesa_string_buffer_append(text, "%0 = undefined\n");
   for (unsigned i = 1; i <= length; i++) {
      if (i % every == 0)
         _mesa_string_buffer_printf(text, "%%extra%u = inot %%%u\n", i, i - 1);
      _mesa_string_buffer_printf(text, "%%%u = ineg %%%u\n", i, i - 1);
   }
   return text->buf;
}

static void
test_diff_of_a_large_shader_is_only_the_changes(UNUSED void **state)
{
   unsigned lines = 0;
   for (const char *at = diff(long_chain(30000, UINT_MAX), long_chain(30000, 100), 0); *at; at++)
      lines += *at == '\n';
   assert_int_equal(lines, 300);
}

static void
test_instruction_on_one_line(UNUSED void **state)
{
   assert_string_equal(
      nc_instr_text(mem_ctx, last_instr(parse("%a = load_const (2)\n%b = ineg %a"))),
      "32 %1 = ineg %0 (0x2)");

   nir_shader *shader =
      parse("1 %c = undefined\nif %c {\nblock a:\n} else {\nblock b:\n}\n%p = undefined");
   nir_phi_instr *phi = nir_phi_instr_create(shader);
   nir_def_init(&phi->instr, &phi->def, 1, 32);
   nir_instr_insert_before(last_instr(shader), &phi->instr);
   assert_contains(nc_instr_text(mem_ctx, &phi->instr), "32 %2 = phi");
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_stored_format_is_written_as_it_was),
      cmocka_unit_test(test_graphics_is_read_and_written_as_it_was),
      cmocka_unit_test(test_the_hash_sees_what_a_stage_computes),
      cmocka_unit_test(test_the_hash_sees_later_values_and_every_lane),
      cmocka_unit_test(test_what_the_print_loses_is_read),
      cmocka_unit_test(test_defaults_of_typed_text),
      cmocka_unit_test(test_line_ends_and_marks_make_no_difference),
      cmocka_unit_test(test_print_of_this_mesa),
      cmocka_unit_test(test_print_gets_a_layout_in_buffers),
      cmocka_unit_test(test_text_from_mesa_25),
      cmocka_unit_test(test_every_name_reads_back_as_its_value),
      cmocka_unit_test(test_errors_give_line_column_and_cause),
      cmocka_unit_test(test_limits),
      cmocka_unit_test(test_corrupted_text_is_read_or_refused),
      cmocka_unit_test(test_diff_ignores_renumbering),
      cmocka_unit_test(test_diff_shows_changed_operands),
      cmocka_unit_test(test_diff_of_a_large_shader_is_only_the_changes),
      cmocka_unit_test(test_instruction_on_one_line),
   };
   glsl_type_singleton_init_or_ref();
   mem_ctx = ralloc_context(NULL);
   const int failures = cmocka_run_group_tests(tests, NULL, NULL);
   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return failures;
}
