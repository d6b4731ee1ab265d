/* SPDX-License-Identifier: MIT */

/* Naming the functions of this process, static ones too. */
#pragma once

#include <stdbool.h>

/* The function that holds `address`, or NULL. Shared libraries count only if `in_libraries`. */
char *nc_function_at(void *mem_ctx, const void *address, bool in_libraries);

/* The bare name in a C++ declaration such as "virtual bool r600::Lower::filter(int) const". */
char *nc_function_name(void *mem_ctx, const char *declaration);
