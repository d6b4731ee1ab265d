/* SPDX-License-Identifier: MIT */

/* Files, SPIR-V modules and manifests. */

#include "tests/unit/input_support.h"

#include <unistd.h>

#include "corpus/manifest.h"
#include "corpus/module.h"
#include "corpus/spirv/spirv.h"
#include "support/file.h"
#include "util/rand_xor.h"

static const struct nc_source in_memory = {.path = "sample"};

static struct nc_spirv
assemble(void *mem_ctx, const char *name)
{
   struct nc_spirv spirv;
   assert_null(nc_spirv_assemble(mem_ctx, input_sample(mem_ctx, name), &spirv));
   return spirv;
}

static const struct nc_entry *
entries_of(void *mem_ctx, const char *name, unsigned count)
{
   const struct nc_spirv spirv = assemble(mem_ctx, name);
   const struct nc_module *module =
      nc_module_from_spirv(mem_ctx, &in_memory, spirv.words, spirv.num_words);
   if (module->error)
      fail_msg("%s", module->error);
   assert_int_equal(util_dynarray_num_elements(&module->entries, struct nc_entry), count);
   return module->entries.data;
}

static void
text_loses_its_mark_and_carriage_returns(void **state)
{
   char *error, *path = nc_path_join(*state, input_folder(*state), "a/b/file");
   assert_false(nc_write_text(*state, path, "", &error));
   assert_contains(error, "a/b/file: No such file");
   assert_true(nc_make_folders(*state, nc_path_folder(*state, path), &error));

   assert_true(nc_write_text(*state, path, "\xef\xbb\xbfone\r\n\r\ntwo\r", &error));
   assert_string_equal(nc_read_text(*state, path, &error), "one\n\ntwo\n");
   assert_true(nc_write_file(*state, path, "o\0n\0e", 5, &error));
   assert_null(nc_read_text(*state, path, &error));
   assert_contains(error, "not UTF-8 text");
   assert_false(nc_make_folders(*state, path, &error));
}

static void
a_file_past_the_limit_is_not_read(void **state)
{
   char *error, *path = nc_path_join(*state, input_folder(*state), "large");
   assert_true(nc_write_text(*state, path, "", &error));
   assert_int_equal(truncate(path, NC_MAX_FILE_SIZE + 1), 0);
   assert_null(nc_read_text(*state, path, &error));
   assert_contains(error, "large: larger than the limit of 256 MiB");
}

static void
arguments_follow_opencl_layout(void **state)
{
   const struct nc_entry *entries = entries_of(*state, "signatures.spvasm", 2);
   assert_string_equal(nc_interface_write(*state, entries[0].interface),
                       "map address_bits=64\n"
                       "arg 0 global name=vectors size=16 align=16 type=float3\n"
                       "arg 1 constant size=15 align=1\n"
                       "arg 2 local size=2 align=2 type=ushort\n"
                       "arg 3 value size=24 align=8\n"
                       "arg 4 global size=4 align=64 type=uint\n"
                       "arg 5 image dim=2d array\n"
                       "arg 6 sampler\n"
                       "arg 7 value size=8 align=8 type=ulong\n");
   assert_contains(nc_interface_write(*state, entries[1].interface), "type=int\n");
}

static void
compute_keeps_its_name_among_other_stages(void **state)
{
   const struct nc_entry *entries = entries_of(*state, "stages.spvasm", 2);
   assert_string_equal(entries[0].name, "main");
   assert_null(entries[0].skip);
   assert_string_not_equal(entries[1].name, "main");
   assert_null(entries[1].skip);
   assert_int_equal(entries[1].stage, MESA_SHADER_VERTEX);
   assert_string_equal(entries[1].spirv_name, "main");
}

/* A reproducer carries its module as assembly. */
static void
a_module_with_a_new_instruction_survives_disassembly(void **state)
{
   struct nc_spirv spirv = assemble(*state, "stages.spvasm"), again;
   spirv.words = reralloc(*state, spirv.words, uint32_t, spirv.num_words + 1);
   spirv.words[spirv.num_words++] = 1 << SpvWordCountShift | 60000;
   assert_null(nc_spirv_assemble(*state, nc_spirv_disassemble(*state, &spirv), &again));
   assert_int_equal(again.num_words, spirv.num_words);
   assert_memory_equal(again.words, spirv.words, spirv.num_words * 4);
}

static void
corrupt_words(struct nc_spirv *spirv, uint64_t random[2])
{
   for (unsigned edits = 1 + (rand_xorshift128plus(random) >> 8) % 2; edits; edits--) {
      uint32_t *word = &spirv->words[(rand_xorshift128plus(random) >> 8) % spirv->num_words];
      const uint32_t bits = rand_xorshift128plus(random) >> 16;
      const uint32_t choices[] = {
         *word ^ 1u << bits / 8 % 32, bits / 8 % 48, *word + 1, 0, bits, UINT32_MAX};
      if (bits % 8 < ARRAY_SIZE(choices))
         *word = choices[bits % 8];
      else if (bits % 64 == 7)
         spirv->num_words = word - spirv->words + 1;
   }
}

static void
corrupt_spirv_is_read_or_refused(void **state)
{
   const struct nc_spirv samples[] = {assemble(*state, "signatures.spvasm"),
                                      assemble(*state, "stages.spvasm")};
   uint64_t random[2] = {3, 5};
   unsigned refused = 0;
   for (unsigned i = 0; i < 10000; i++) {
      struct nc_spirv spirv = samples[i % 2];
      spirv.words = ralloc_memdup(NULL, spirv.words, spirv.num_words * 4);
      corrupt_words(&spirv, random);
      const struct nc_module *module =
         nc_module_from_spirv(spirv.words, &in_memory, spirv.words, spirv.num_words);
      if (module->error)
         assert_contains(module->error, "sample: invalid SPIR-V: ");
      else
         assert_true(module->entries.size || module->skip);
      refused += !module->words;
      ralloc_free(spirv.words);
   }
   assert_in_range(refused, 5000, 9900);
}

static void
corrupt_assembly_is_read_or_refused(void **state)
{
   const char *text = input_sample(*state, "signatures.spvasm");
   for (unsigned seed = 0; seed < 2000; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      struct nc_spirv spirv;
      const char *error = nc_spirv_assemble(mem_ctx, input_corrupt(mem_ctx, text, seed), &spirv);
      if (error)
         assert_in_range(strtoul(error, NULL, 10), 1, 70);
      ralloc_free(mem_ctx);
   }
}

static struct nc_manifest *
read_manifest(void *mem_ctx, const char *folder, const char *text)
{
   char *error;
   assert_true(
      nc_write_text(mem_ctx, nc_path_join(mem_ctx, folder, NC_MANIFEST_NAME), text, &error));
   return nc_manifest_read(mem_ctx, folder);
}

static void
a_manifest_gives_flags_by_pattern(void **state)
{
   const char *folder = input_folder(*state);
   const struct nc_manifest *manifest =
      read_manifest(*state, folder, input_sample(*state, "manifest.xml"));
   assert_null(manifest->error);
   assert_true(nc_manifest_ignores(manifest, "drafts/old/a.cl"));
   assert_false(nc_manifest_ignores(manifest, "drafts.cl"));

   struct util_dynarray flags = nc_array(*state), specs = nc_array(*state);
   nc_manifest_apply(manifest, "a.comp", &flags, &specs);
   assert_int_equal(flags.size, 0);

   const char *const expected[] = {
      "-DWIDTH=4 + 4",
      ralloc_asprintf(*state, "-I%s/include", folder),
      "-DFAST",
      ralloc_asprintf(*state, "-include%s/prelude.h", folder),
      "-cl-fast-relaxed-math",
      "-UWIDTH",
   };
   nc_manifest_apply(manifest, "fast/a.cl", &flags, &specs);
   assert_int_equal(flags.size, sizeof(expected));
   for (unsigned i = 0; i < ARRAY_SIZE(expected); i++)
      assert_string_equal(*util_dynarray_element(&flags, const char *, i), expected[i]);
}

static void
a_bad_manifest_gets_its_line_and_cause(void **state)
{
   static const char *const cases[][2] = {
      {"", "corpus.xml:1: "},
      {"<corpus version='1'>\n<files match='*'>\n</corpus>", "corpus.xml:3: "},
      {"<corpus version='1'>\n\n<file match='*'/></corpus>", "corpus.xml:3: "},
      {"<corpus version='2'/>", "corpus.xml:1: this nircheck reads <corpus version=\"1\"> only"},
      {"\n<!DOCTYPE corpus [<!ENTITY e 'x'>]><corpus version='1'/>", "corpus.xml:2: a DOCTYPE"},
      {"<corpus version='1'><files match='*'>\n<options>-load x</options></files></corpus>",
       "corpus.xml:2: a file may not set the option '-load'"},
   };
   const char *folder = input_folder(*state);
   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++)
      assert_contains(read_manifest(*state, folder, cases[i][0])->error, cases[i][1]);

   char *deep = ralloc_strdup(*state, "<corpus version='1'>");
   for (unsigned i = 0; i < 1000; i++)
      ralloc_strcat(&deep, "<files>");
   assert_contains(read_manifest(*state, folder, deep)->error, "corpus.xml:1: ");
}

static void
corrupt_manifests_are_read_or_refused(void **state)
{
   const char *text = input_sample(*state, "manifest.xml"), *folder = input_folder(*state);
   for (unsigned seed = 0; seed < 10000; seed++) {
      void *mem_ctx = ralloc_context(NULL);
      const struct nc_manifest *manifest =
         read_manifest(mem_ctx, folder, input_corrupt(mem_ctx, text, seed));
      if (manifest->error)
         assert_contains(manifest->error, "corpus.xml:");
      ralloc_free(mem_ctx);
   }
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      input_test(text_loses_its_mark_and_carriage_returns),
      input_test(a_file_past_the_limit_is_not_read),
      input_test(arguments_follow_opencl_layout),
      input_test(compute_keeps_its_name_among_other_stages),
      input_test(a_module_with_a_new_instruction_survives_disassembly),
      input_test(corrupt_spirv_is_read_or_refused),
      input_test(corrupt_assembly_is_read_or_refused),
      input_test(a_manifest_gives_flags_by_pattern),
      input_test(a_bad_manifest_gets_its_line_and_cause),
      input_test(corrupt_manifests_are_read_or_refused),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
