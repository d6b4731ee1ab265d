/* SPDX-License-Identifier: MIT */

/* A step's call as C, for a test that needs nothing of ours. The definitions are the very text
 * that the table was compiled from, so the test cannot drift from what nircheck ran.
 */

#include "passes/chain/items.h"

static char *
flags_source(void *mem_ctx, const struct nc_param *param, uint32_t value)
{
   char *text = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < param->num_symbols; i++) {
      if (value & param->symbols[i].value)
         ralloc_asprintf_append(&text, "%s%s", *text ? " | " : "", param->symbols[i].source);
   }
   return ralloc_asprintf(mem_ctx, "(%s)(%s)", param->c_type, *text ? text : "0");
}

static const char *
value_source(void *mem_ctx, const struct nc_param *param, uint32_t value, char **definitions)
{
   if (param->type == NC_PARAM_FLAGS)
      return flags_source(mem_ctx, param, value);

   for (unsigned i = 0; i < param->num_symbols; i++) {
      const struct nc_symbol *symbol = &param->symbols[i];
      if (symbol->value == value) {
         ralloc_strcat(definitions, symbol->definitions ? symbol->definitions : "");
         return symbol->source;
      }
   }
   return nc_value_text(mem_ctx, param, value);
}

bool
nc_chain_source(void *mem_ctx, const struct nc_chain *chain, struct nc_call_source *source)
{
   char *definitions = ralloc_strdup(mem_ctx, "");
   char *options = ralloc_strdup(mem_ctx, "");
   const struct nc_call *call = NULL;
   util_dynarray_foreach(&chain->items, struct nc_item, item) {
      if (call || item->body)
         return false;
      if (item->type == NC_ITEM_CALL) {
         call = &item->call;
      } else {
         ralloc_asprintf_append(&options, "options.%s = %s;\n", item->option->name,
                                value_source(mem_ctx, item->option, item->value, &definitions));
      }
   }
   if (!call || !call->pass->callee)
      return false;

   char *arguments = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      ralloc_asprintf_append(
         &arguments, ", %s",
         value_source(mem_ctx, &call->pass->params[i], call->args[i], &definitions));
   }
   ralloc_strcat(&definitions, call->pass->definitions ? call->pass->definitions : "");
   *source = (struct nc_call_source){definitions, options, call->pass->callee, arguments};
   return true;
}
