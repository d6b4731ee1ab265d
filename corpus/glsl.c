/* SPDX-License-Identifier: MIT */

/* GLSL compute shaders through glslang, for Vulkan. */

#include "corpus/cache.h"
#include "corpus/file.h"
#include "corpus/glslang.h"
#include "corpus/tool.h"

/* Vulkan 1.2 has subgroups and buffer addresses. Resources without a binding are given one. */
static const char *const glslang_flags[] = {
   "-V", "--auto-map-bindings", "--quiet", "-o", NC_TOOL_OUTPUT, "--depfile", NC_TOOL_DEPENDENCIES,
};

static struct nc_compiled
run_glslang(void *mem_ctx, const char *glslang, const struct nc_source_text *program)
{
   struct util_dynarray argv;
   util_dynarray_init(&argv, mem_ctx);
   nc_add_words(&argv, glslang, "--stdin", "-S", "comp", NULL);
   for (unsigned i = 0; i < ARRAY_SIZE(glslang_flags); i++)
      nc_add_words(&argv, glslang_flags[i], NULL);

   const char *environment = "vulkan1.2";
   util_dynarray_foreach(&program->flags, const char *, flag) {
      if (!strncmp(*flag, "--target-env=", 13))
         environment = *flag + 13;
      else if ((*flag)[0] == '-' && (*flag)[1] && strchr("DUI", (*flag)[1]))
         nc_add_words(&argv, *flag, NULL);
   }
   /* glslang searches the last folder first. */
   nc_add_words(&argv, "--target-env", environment,
                ralloc_asprintf(mem_ctx, "-I%s", nc_path_folder(mem_ctx, program->path)), NULL);

   const struct nc_tool_run run = nc_run_tool(mem_ctx, &argv, program->text, strlen(program->text));
   struct nc_compiled compiled = {.error = run.error, .dependencies = run.dependencies};
   if (!compiled.error)
      compiled.error = nc_spirv_from_bytes(mem_ctx, run.output, run.output_size, &compiled.spirv);
   if (!compiled.error)
      compiled.error = nc_spirv_validate(mem_ctx, compiled.spirv.words, compiled.spirv.num_words);

   for (unsigned i = 0; i < 2 && compiled.error; i++) {
      const char *prefix = i ? "ERROR: 0:" : "ERROR: stdin:";
      if (!strncmp(compiled.error, prefix, strlen(prefix)))
         compiled.error =
            ralloc_asprintf(mem_ctx, "%s:%s", program->path, compiled.error + strlen(prefix));
   }
   return compiled;
}

struct nc_compiled
nc_compile_glsl(void *mem_ctx, const struct nc_source_text *program)
{
   struct nc_compiled compiled = {0};
   const char *glslang = nc_find_glslang(mem_ctx, &compiled.error);
   if (!glslang)
      return compiled;

   struct util_dynarray recipe;
   util_dynarray_init(&recipe, mem_ctx);
   nc_add_words(&recipe, nc_tool_identity(mem_ctx, glslang), NULL);
   for (unsigned i = 0; i < ARRAY_SIZE(glslang_flags); i++)
      nc_add_words(&recipe, glslang_flags[i], NULL);

   const char *cached = nc_cache_path(mem_ctx, program, &recipe);
   if (!nc_cache_get(mem_ctx, cached, &compiled)) {
      compiled = run_glslang(mem_ctx, glslang, program);
      nc_cache_put(cached, program, &compiled);
   }
   return compiled;
}
