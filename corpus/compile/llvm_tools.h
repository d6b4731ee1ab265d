/* SPDX-License-Identifier: MIT */

/* Finding a clang and an llvm-spirv that go together. */
#pragma once

struct nc_toolchain {
   const char *clang, *translator;
   unsigned version; /* LLVM's major version, or 0 until it is needed */
};

/* Returns NULL, or what is missing. */
char *nc_find_toolchain(void *mem_ctx, struct nc_toolchain *tools);

/* The major version, or 0. */
unsigned nc_clang_version(void *mem_ctx, const char *clang);

/* The option that makes this clang write pointers as its llvm-spirv reads them, or NULL. */
const char *nc_typed_pointers_flag(const struct nc_toolchain *tools);
