/* SPDX-License-Identifier: MIT */

/* GLSL shaders through glslang, for Vulkan. */

#include "corpus/compile/cache.h"
#include "corpus/compile/glsl_include.h"
#include "corpus/tool_paths.h"
#include "ir/stage_names.h"
#include "support/file.h"
#include "support/tool.h"

/* Such as "15.1.0"; or "" if it does not say. */
static const char *
glslang_version(void *mem_ctx, const char *glslang)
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

   const char *version = glslang_version(mem_ctx, on_path);
   return strverscmp(version, glslang_version(mem_ctx, own)) > 0 ? on_path : own;
}

/* Its path; or NULL, and `error` says what is missing. */
static const char *
find_glslang(void *mem_ctx, const char **error)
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

/* Vulkan 1.2 has subgroups and buffer addresses. What lacks a binding or a location is given one.
 */
static struct util_dynarray
arguments(void *mem_ctx, const char *glslang, const struct nc_source_text *program,
          mesa_shader_stage stage)
{
   struct util_dynarray argv = nc_array(mem_ctx);
   nc_add_words(&argv, glslang, "-S", nc_stage_extension(stage), "-V", "--auto-map-bindings",
                "--auto-map-locations", "--quiet", "-o", NC_TOOL_OUTPUT, NULL);

   const char *environment = "vulkan1.2";
   util_dynarray_foreach(&program->flags, const char *, flag) {
      if (nc_starts_with(*flag, "--target-env="))
         environment = *flag + 13;
      else if (nc_starts_with(*flag, "-D") || nc_starts_with(*flag, "-U"))
         nc_add_words(&argv, *flag, NULL);
   }
   nc_add_words(&argv, "--target-env", environment,
                ralloc_asprintf(mem_ctx, NC_TOOL_FOLDER "%d", NC_TOOL_FIRST_FILE), NULL);
   return argv;
}

/* An extension that is only enabled gets a warning, and the error comes where it is used. */
static const char *
blame_age(void *mem_ctx, const char *glslang, const struct nc_tool_run *run, const char *error)
{
   static const char unknown[] = "extension not supported: ";
   const char *name = strstr(run->output, unknown);
   if (!name)
      return error;
   name += strlen(unknown);
   return ralloc_asprintf(mem_ctx,
                          "%s (glslang %s is too old to know %.*s, if that is spelt right; name a "
                          "newer one in NIRCHECK_GLSLANG)",
                          error, glslang_version(mem_ctx, glslang), (int)strcspn(name, " \n"),
                          name);
}

struct nc_compiled
nc_compile_glsl(void *mem_ctx, const struct nc_source_text *program, mesa_shader_stage stage)
{
   /* glslang would take it for GLSL ES 1.00, and object to that. */
   if (!program->text[strspn(program->text, " \t\n")])
      return (struct nc_compiled){.error = "the file is empty"};

   const char *error, *glslang = find_glslang(mem_ctx, &error);
   if (!glslang)
      return (struct nc_compiled){.error = error};

   const struct nc_glsl_files files = nc_gather_glsl_files(mem_ctx, program);
   struct util_dynarray argv = arguments(mem_ctx, glslang, program, stage);
   struct util_dynarray recipe;
   util_dynarray_clone(&recipe, mem_ctx, &argv);
   nc_add_words(&recipe, nc_tool_identity(mem_ctx, glslang), NULL);
   nc_add_loader_settings(&recipe);
   util_dynarray_append_dynarray(&recipe, &files.texts);

   struct nc_compiled compiled = {0};
   const char *cached =
      nc_tool_is_wrapper(glslang, "glslang") ? NULL : nc_cache_path(mem_ctx, program, &recipe);
   if (nc_cache_get(mem_ctx, cached, &compiled))
      return compiled;

   nc_append(&argv, const char *, NULL);
   const struct nc_tool_run run =
      nc_run_tool(mem_ctx, argv.data, (struct nc_tool_input){.files = files.texts});
   compiled.error =
      run.error ? blame_age(mem_ctx, glslang, &run, nc_glsl_error(mem_ctx, &files, run.error))
                : nc_spirv_from_bytes(mem_ctx, run.output, run.output_size, &compiled.spirv);
   if (cached) {
      struct util_dynarray libraries = nc_array(mem_ctx);
      nc_add_tool_libraries(&libraries, glslang);
      nc_cache_put(cached, &compiled, &libraries);
   }
   return compiled;
}
