/* SPDX-License-Identifier: MIT */

#include "corpus/compile/llvm_tools.h"

#include "support/tool.h"

#define OLDEST_LLVM 14
#define NEWEST_LLVM 30

static char *
find_versioned(void *mem_ctx, const char *name, unsigned version)
{
   char versioned[32];
   snprintf(versioned, sizeof(versioned), "%s-%u", name, version);
   return nc_find_tool(mem_ctx, versioned);
}

/* The translator only reads bitcode up to its own version, so prefer a pair that matches. The
 * oldest pair wins: installing a newer LLVM for something else should change no result.
 */
char *
nc_find_toolchain(void *mem_ctx, struct nc_toolchain *tools)
{
   const char *clang = getenv("NIRCHECK_CLANG"), *translator = getenv("NIRCHECK_LLVM_SPIRV");
   clang = clang && clang[0] ? clang : NULL;
   tools->clang = clang ? nc_find_tool(mem_ctx, clang) : NULL;
   if (translator && translator[0]) {
      tools->translator = nc_find_tool(mem_ctx, translator);
      if (!tools->translator)
         return ralloc_asprintf(mem_ctx, "NIRCHECK_LLVM_SPIRV: no program '%s'", translator);
   }
   if (clang && !tools->clang)
      return ralloc_asprintf(mem_ctx, "NIRCHECK_CLANG: no program '%s'", clang);

   const char *unpaired = NULL;
   for (unsigned version = OLDEST_LLVM; version <= NEWEST_LLVM && !tools->translator; version++) {
      const char *found = find_versioned(mem_ctx, "llvm-spirv", version);
      const char *partner = found && !clang ? find_versioned(mem_ctx, "clang", version) : NULL;
      if (partner)
         *tools = (struct nc_toolchain){partner, found, version};
      else if (found)
         unpaired = found;
   }

   if (!tools->translator)
      tools->translator = nc_find_tool(mem_ctx, "llvm-spirv");
   if (!tools->translator)
      tools->translator = unpaired;
   if (!tools->clang)
      tools->clang = nc_find_tool(mem_ctx, "clang");
   for (unsigned version = OLDEST_LLVM; version <= NEWEST_LLVM && !tools->clang; version++)
      tools->clang = find_versioned(mem_ctx, "clang", version);

   if (!tools->clang)
      return "OpenCL C needs clang, which is not on PATH (or set NIRCHECK_CLANG)";
   if (!tools->translator)
      return "OpenCL C needs llvm-spirv, which is not on PATH (or set NIRCHECK_LLVM_SPIRV)";
   return NULL;
}

unsigned
nc_clang_version(void *mem_ctx, const char *clang)
{
   const char *const argv[] = {clang, "-dumpversion", NULL};
   const struct nc_tool_run run = nc_run_tool(mem_ctx, argv, NC_NO_INPUT);
   return run.error ? 0 : strtoul(run.output, NULL, 10);
}

const char *
nc_typed_pointers_flag(const struct nc_toolchain *tools)
{
   return tools->version == 15 || tools->version == 16 ? "-no-opaque-pointers" : NULL;
}
