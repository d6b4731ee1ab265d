/* SPDX-License-Identifier: MIT */

/* The inside of a chain, for the files that parse, print and run one. */
#pragma once

#include "passes/chain/chain.h"
#include "passes/table/table.h"

enum nc_item_type {
   NC_ITEM_CALL,
   NC_ITEM_OPTION, /* sets one compiler option for the passes that follow */
   NC_ITEM_LOOP,   /* repeats its body until that makes no progress */
   NC_ITEM_TRY,    /* leaves out each pass of its body whose precondition is missed */
};

struct nc_item {
   enum nc_item_type type;
   struct nc_call call;
   const struct nc_param *option;
   uint32_t value;
   struct nc_chain *body;
};

struct nc_chain {
   struct util_dynarray items; /* struct nc_item */
};

struct nc_chain *nc_chain_create(void *mem_ctx);
