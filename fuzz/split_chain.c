/* SPDX-License-Identifier: MIT */

#include "fuzz/split_chain.h"

/* The calls of options() in `text`, which a later chain must repeat. */
static char *
options_in(void *mem_ctx, const char *text, size_t length)
{
   char *options = ralloc_strdup(mem_ctx, "");
   for (const char *at = text; (at = strstr(at, "options(")) && at < text + length; at++)
      ralloc_strncat(&options, at, strcspn(at, ")") + 2);
   return options;
}

struct nc_split_chain
nc_split_chain(void *mem_ctx, const char *items, size_t length)
{
   return (struct nc_split_chain){
      length ? ralloc_asprintf(mem_ctx, "try(%.*s)", (int)length, items) : "",
      ralloc_asprintf(mem_ctx, "try(%s%s)", options_in(mem_ctx, items, length), items + length),
   };
}

/* A loop may never end, which only a checked one shows at once. */
static bool
must_be_checked(const char *item, const char *pass)
{
   const char *const names[] = {pass, "loop", "nir_divergence_analysis",
                                "nir_metadata_require_most"};
   const size_t length = strcspn(item, "(,");
   for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
      if (length == strlen(names[i]) && !strncmp(item, names[i], length))
         return true;
   }
   return false;
}

struct nc_split_chain
nc_split_chain_before(void *mem_ctx, const char *text, const char *pass)
{
   const char *items =
      ralloc_strndup(mem_ctx, text + strlen("try("), strlen(text) - strlen("try()"));
   const char *item = items;
   while (*item && !must_be_checked(item, pass)) {
      item += strcspn(item, "(,");
      item += *item == '(' ? strcspn(item, ")") + 2 : 1;
   }
   return nc_split_chain(mem_ctx, items, item - items);
}
