/* SPDX-License-Identifier: MIT */

/* A step's call as C, for a test that needs nothing of ours. The definitions are the very text
 * that the table was compiled from, so the test cannot drift from what nircheck ran.
 */

#include "passes/chain/items.h"

const char *
nc_value_source(void *mem_ctx, const struct nc_param *param, uint32_t value, const char *separator)
{
   if (param->type == NC_PARAM_FLAGS) {
      return ralloc_asprintf(mem_ctx, "(%s)(%s)", param->c_type,
                             nc_flags_text(mem_ctx, param->symbols, value, separator, true));
   }
   const struct nc_enum_name *symbol = nc_find_value(param->symbols, value);
   return symbol ? symbol->c_name : nc_value_text(mem_ctx, param, value);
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
                                nc_value_source(mem_ctx, item->option, item->value, " | "));
      }
   }
   if (!call || !call->pass->callee)
      return false;

   char *arguments = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      const struct nc_param *param = &call->pass->params[i];
      ralloc_asprintf_append(&arguments, ", %s",
                             nc_value_source(mem_ctx, param, call->args[i], " | "));
      if (param->definitions && param->definitions[call->args[i]])
         ralloc_strcat(&definitions, param->definitions[call->args[i]]);
   }
   ralloc_strcat(&definitions, call->pass->definitions ? call->pass->definitions : "");
   *source = (struct nc_call_source){definitions, options, call->pass->callee, arguments,
                                     call->pass->link};
   return true;
}
