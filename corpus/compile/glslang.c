/* SPDX-License-Identifier: MIT */

#include "corpus/compile/glslang.h"

#include "corpus/tool_paths.h"
#include "support/file.h"
#include "support/tool.h"

const char *
nc_glslang_version(void *mem_ctx, const char *glslang)
{
   const char *const argv[] = {glslang, "--version", NULL};
   const struct nc_tool_run run = nc_run_tool(mem_ctx, argv, NC_NO_INPUT);

   char version[32] = "";
   if (!run.error)
      sscanf(run.output, "Glslang Version: %*[0-9]:%31[0-9.]", version);
   return ralloc_strdup(mem_ctx, version);
}

/* The one that scripts/setup built, if it had to. */
static const char *
own_glslang(void *mem_ctx)
{
   char *program = realpath("/proc/self/exe", NULL);
   const char *folder = nc_path_folder(mem_ctx, program ? program : "");
   free(program);
   const char *installed =
      nc_find_tool(mem_ctx, nc_path_join(mem_ctx, folder, NC_INSTALLED_GLSLANG));
   return installed ? installed : nc_find_tool(mem_ctx, NC_BUILT_GLSLANG);
}

static const char *
newest_glslang(void *mem_ctx)
{
   const char *own = own_glslang(mem_ctx), *on_path = nc_find_tool(mem_ctx, "glslang");
   if (!on_path)
      on_path = nc_find_tool(mem_ctx, "glslangValidator");
   if (!own || !on_path)
      return own ? own : on_path;

   const char *version = nc_glslang_version(mem_ctx, on_path);
   return strverscmp(version, nc_glslang_version(mem_ctx, own)) > 0 ? on_path : own;
}

const char *
nc_find_glslang(void *mem_ctx, const char **error)
{
   const char *name = getenv("NIRCHECK_GLSLANG");
   if (name && name[0]) {
      *error = ralloc_asprintf(mem_ctx, "NIRCHECK_GLSLANG: no program '%s'", name);
      return nc_find_tool(mem_ctx, name);
   }

   static char newest[PATH_MAX];
   const char *found = newest[0] ? NULL : newest_glslang(mem_ctx);
   if (found)
      snprintf(newest, sizeof(newest), "%s", found);
   *error = "GLSL needs glslang, which is not on PATH (or set NIRCHECK_GLSLANG)";
   return newest[0] ? newest : NULL;
}
