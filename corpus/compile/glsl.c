/* SPDX-License-Identifier: MIT */

/* GLSL compute shaders through glslang, for Vulkan. */

#include "corpus/compile/cache.h"
#include "corpus/compile/glsl_include.h"
#include "corpus/compile/glslang.h"
#include "support/tool.h"

/* Vulkan 1.2 has subgroups and buffer addresses. Resources without a binding are given one. */
static struct util_dynarray
arguments(void *mem_ctx, const char *glslang, const struct nc_source_text *program)
{
   struct util_dynarray argv = nc_array(mem_ctx);
   nc_add_words(&argv, glslang, "-S", "comp", "-V", "--auto-map-bindings", "--quiet", "-o",
                NC_TOOL_OUTPUT, NULL);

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
                          error, nc_glslang_version(mem_ctx, glslang), (int)strcspn(name, " \n"),
                          name);
}

struct nc_compiled
nc_compile_glsl(void *mem_ctx, const struct nc_source_text *program)
{
   const char *error, *glslang = nc_find_glslang(mem_ctx, &error);
   if (!glslang)
      return (struct nc_compiled){.error = error};

   const struct nc_glsl_files files = nc_gather_glsl_files(mem_ctx, program);
   struct util_dynarray argv = arguments(mem_ctx, glslang, program);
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
