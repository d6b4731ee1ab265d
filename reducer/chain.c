/* SPDX-License-Identifier: MIT */

#include "reducer/chain.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

static struct nc_chain_variant *
cut(const struct nc_chain *chain, struct nc_oracle *oracle)
{
   struct nc_chain_variant *shorter = rzalloc(NULL, struct nc_chain_variant);
   const unsigned length = nc_chain_length(chain);
   bool *drop = ralloc_array(shorter, bool, length + 1);
   for (unsigned i = 0; i < length; i++)
      drop[i] = nc_picks(oracle);

   shorter->chain = nc_chain_without(shorter, chain, drop);
   shorter->text = nc_chain_text(shorter, shorter->chain);
   shorter->variant.hash = XXH64(shorter->text, strlen(shorter->text), 0);
   shorter->variant.cost[0] = shorter->variant.size = nc_chain_length(shorter->chain);
   return shorter;
}

struct nc_chain_variant *
nc_chain_variant_create(const struct nc_chain *chain)
{
   return cut(chain, &(struct nc_oracle){0});
}

static const char *
delta_name(UNUSED unsigned delta)
{
   return "passes";
}

static struct nc_variant *
apply(struct nc_variant *variant, UNUSED unsigned delta, struct nc_oracle *oracle)
{
   return &cut(nc_as_chain_variant(variant)->chain, oracle)->variant;
}

const struct nc_domain nc_chain_domain = {
   .name = "chain",
   .unit = "passes",
   .num_deltas = 1,
   .delta_name = delta_name,
   .apply = apply,
};
