/* SPDX-License-Identifier: MIT */

/* Taking kernels out of a module of LLVM IR, as clang prints it. */
#pragma once

#include "ir/compat/compat.h"

struct nc_llvm_ir {
   struct util_dynarray kernels; /* const char *: their names */
   struct util_dynarray items;
   struct hash_table *globals;
};

/* The result points into `text`. */
struct nc_llvm_ir *nc_llvm_ir_read(void *mem_ctx, const char *text);

/* The text with only the chosen kernels, and the functions and variables that they use. */
char *nc_llvm_ir_extract(void *mem_ctx, struct nc_llvm_ir *ir, const bool *chosen);
