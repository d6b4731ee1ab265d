/* SPDX-License-Identifier: MIT */

/* Making a valid module of an invalid one, without a change to what its entry points do. */
#pragma once

#include "corpus/spirv/bad_entries.h"
#include "corpus/spirv/spirv.h"

/* A copy of a well-formed module in which each entry point lists every global variable. */
struct nc_spirv nc_spirv_list_all_globals(void *mem_ctx, struct nc_spirv spirv);

/* The module with each block after those that dominate it. */
struct nc_spirv nc_spirv_sort_blocks(void *mem_ctx, struct nc_spirv spirv);

/* Replaces an invalid module by its valid entry points, as nc_find_bad_entries() describes. */
bool nc_spirv_drop_bad_entries(void *mem_ctx, struct nc_spirv *spirv, struct util_dynarray *bad);
