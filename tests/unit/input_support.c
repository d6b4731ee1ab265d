/* SPDX-License-Identifier: MIT */

#include "tests/unit/input_support.h"

#include <ftw.h>

#include "support/file.h"
#include "util/rand_xor.h"

int
input_setup(void **state)
{
   glsl_type_singleton_init_or_ref();
   *state = ralloc_context(NULL);
   return 0;
}

int
input_teardown(void **state)
{
   ralloc_free(*state);
   glsl_type_singleton_decref();
   return 0;
}

char *
input_sample(void *mem_ctx, const char *name)
{
   char *error;
   char *text = nc_read_text(mem_ctx, nc_path_join(mem_ctx, "tests/data/input", name), &error);
   assert_non_null(text);
   return text;
}

static int
remove_one(const char *path, UNUSED const struct stat *status, UNUSED int type,
           UNUSED struct FTW *position)
{
   return remove(path);
}

static void
remove_folder(void *path)
{
   nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

const char *
input_folder(void *mem_ctx)
{
   char *path =
      nc_path_join(mem_ctx, getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", "nircheck-test-XXXXXX");
   assert_non_null(mkdtemp(path));
   ralloc_set_destructor(path, remove_folder);
   return path;
}

char *
input_corrupt(void *mem_ctx, const char *text, uint64_t seed)
{
   static const char *const oob_load[] = {
      "0",     "-1",   "4294967295", "18446744073709551616",
      "65536", "\n",   "\\\n",       "#",
      "=",     "*",    ":",          "[",
      "]",     "<",    "&",          "\"",
      " ",     "\xff", "%s",         "*99999999",
   };
   uint64_t state[2] = {seed * 0x9e3779b97f4a7c15 + 1, 0x2545f4914f6cdd1d};
   for (unsigned edits = 1 + rand_xorshift128plus(state) % 3; edits && text[0]; edits--) {
      const int length = strlen(text), at = (rand_xorshift128plus(state) >> 8) % length;
      const uint64_t choice = rand_xorshift128plus(state) >> 8;
      const int span = MIN2((int)(choice / 4 % 24), length - at);
      const char *stray = oob_load[choice / 96 % ARRAY_SIZE(oob_load)];

      if (choice % 4 == 0)
         text = ralloc_asprintf(mem_ctx, "%.*s%s", at, text, span ? text + at + span : "");
      else if (choice % 4 == 1)
         text = ralloc_asprintf(mem_ctx, "%.*s%s", at + span, text, text + at);
      else
         text = ralloc_asprintf(mem_ctx, "%.*s%s%s", at, text, stray, text + at + choice % 2);
   }
   return (char *)text;
}
