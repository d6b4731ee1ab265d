/* SPDX-License-Identifier: MIT */

/* Naming the functions of our own executable, static ones too. */
#pragma once

/* The function that holds `address`, or NULL if it lies outside the executable. */
char *nc_function_at(void *mem_ctx, const void *address);

/* The bare name in a C++ declaration such as "virtual bool r600::Lower::filter(int) const". */
char *nc_function_name(void *mem_ctx, const char *declaration);
