/* SPDX-License-Identifier: MIT */

#include "cli/load.h"

#include <errno.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "passes/table/loaded.h"
#include "support/file.h"
#include "support/tool.h"

/* Where Meson puts it in a build folder. */
#define SCRIPT "fuzz/load_passes.py"

static const char *
real_path(void *mem_ctx, const char *path)
{
   char real[PATH_MAX];
   if (!realpath(path, real))
      nc_usage_error("--load: %s: %s", path, strerror(errno));
   return ralloc_strdup(mem_ctx, real);
}

static bool
is_loaded(const char *path)
{
   const char *const *file = nc_loaded.files;
   while (*file && strcmp(*file, path) != 0)
      file++;
   return *file;
}

void
nc_load_files(void *mem_ctx, const struct util_dynarray *files, const char *covered,
              char *const *argv)
{
   struct util_dynarray missing = nc_array(mem_ctx);
   util_dynarray_foreach(files, const char *, file) {
      if (!is_loaded(real_path(mem_ctx, *file)))
         nc_add_words(&missing, real_path(mem_ctx, *file), NULL);
   }
   if (!missing.size)
      return;

   const char *program =
      nc_loaded.program ? nc_loaded.program : real_path(mem_ctx, "/proc/self/exe");
   const char *build = nc_path_folder(mem_ctx, program);
   while (!nc_is_regular_file(nc_path_join(mem_ctx, build, SCRIPT))) {
      if (strlen(build) == 1)
         nc_usage_error("--load takes a nircheck that is in its build directory, which has Mesa's "
                        "headers and libraries, and not an installed one");
      build = nc_path_folder(mem_ctx, build);
   }

   struct util_dynarray words = nc_array(mem_ctx);
   nc_add_words(&words, "python3", "-B", nc_path_join(mem_ctx, build, SCRIPT), build, program,
                covered ? covered : "", NULL);
   for (const char *const *file = nc_loaded.files; *file; file++)
      nc_add_words(&words, *file, NULL);
   util_dynarray_append_dynarray(&words, &missing);
   nc_add_words(&words, "--", NULL);
   for (; *argv; argv++)
      nc_add_words(&words, *argv, NULL);
   nc_append(&words, const char *, NULL);
   execvp("python3", words.data);
   nc_usage_error("--load: python3: %s", strerror(errno));
}
