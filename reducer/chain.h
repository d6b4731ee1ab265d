/* SPDX-License-Identifier: MIT */

/* A chain as the search engine sees it. Its one delta leaves passes and options out. */
#pragma once

#include "passes/chain/chain.h"
#include "reducer/search.h"

/* A ralloc context. */
struct nc_chain_variant {
   struct nc_variant variant;
   const struct nc_chain *chain;
   const char *text;
};

/* What `chain` points to must outlive the search. */
struct nc_chain_variant *nc_chain_variant_create(const struct nc_chain *chain);

extern const struct nc_domain nc_chain_domain;

static inline struct nc_chain_variant *
nc_as_chain_variant(struct nc_variant *variant)
{
   return (struct nc_chain_variant *)variant;
}
