/* SPDX-License-Identifier: MIT */

/* From clang's bitcode to valid SPIR-V, through llvm-spirv. */
#pragma once

#include "corpus/compile/compile.h"
#include "corpus/compile/llvm_tools.h"
#include "support/tool.h"

/* A kernel that cannot be translated is left out, if there are others that can. */
struct nc_compiled nc_translate(void *mem_ctx, const struct nc_toolchain *tools, const char *triple,
                                const struct nc_tool_run *bitcode);

/* Appends what the result depends on besides the bitcode, for the cache. */
void nc_add_translator_recipe(struct util_dynarray *recipe, const struct nc_toolchain *tools);
