/* SPDX-License-Identifier: MIT */

/* A pass with its arguments: how it is spelled and listed, and what it refuses. */

#include "passes/table.h"

struct nc_call
nc_call_default(const struct nc_pass *pass)
{
   struct nc_call call = {.pass = pass};
   for (unsigned i = 0; i < pass->num_params; i++)
      call.args[i] = pass->params[i].initial;
   return call;
}

static char *
symbols_text(void *mem_ctx, const struct nc_param *param, uint32_t value)
{
   char *text = ralloc_strdup(mem_ctx, "");
   unsigned count = 0;
   for (unsigned i = 0; i < param->num_symbols; i++) {
      const struct nc_symbol *symbol = &param->symbols[i];
      if (param->type == NC_PARAM_FLAGS ? value & symbol->value : value == symbol->value)
         ralloc_asprintf_append(&text, "%s%s", count++ ? "+" : "", symbol->name);
   }
   if (count && (count == 1 || count < param->num_symbols))
      return text;
   ralloc_free(text);
   return ralloc_strdup(mem_ctx, count ? "all" : "none");
}

char *
nc_value_text(void *mem_ctx, const struct nc_param *param, uint32_t value)
{
   if (param->type == NC_PARAM_BOOL)
      return ralloc_strdup(mem_ctx, value ? "true" : "false");
   if (param->type == NC_PARAM_NUMBER)
      return ralloc_asprintf(mem_ctx, "%u", value);
   return symbols_text(mem_ctx, param, value);
}

char *
nc_call_text(void *mem_ctx, const struct nc_call *call)
{
   char *text = ralloc_strdup(mem_ctx, call->pass->name);
   unsigned count = 0;
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      const struct nc_param *param = &call->pass->params[i];
      if (call->args[i] != param->initial) {
         ralloc_asprintf_append(&text, "%c%s=%s", count++ ? ',' : '(', param->name,
                                nc_value_text(text, param, call->args[i]));
      }
   }
   ralloc_strcat(&text, count ? ")" : "");
   return text;
}

const char *
nc_call_refusal(const struct nc_call *call, nir_shader *shader)
{
   const struct nc_pass *pass = call->pass;
   struct nc_trait_scope scope = {.modes = nir_var_all, .format = nir_address_format_logical};
   for (unsigned i = 0; i < pass->num_params; i++) {
      if (!strcmp(pass->params[i].name, "modes"))
         scope.modes = call->args[i];
      else if (!strcmp(pass->params[i].name, "format"))
         scope.format = call->args[i];
   }
   const nc_traits missed = nc_shader_traits(shader, pass->refuses, scope);
   return missed ? nc_trait_remedy(missed & -missed) : NULL;
}

static void
list_param(FILE *out, const struct nc_param *param)
{
   char *initial = nc_value_text(NULL, param, param->initial);
   fprintf(out, "    %s=%s", param->name, initial);
   ralloc_free(initial);
   if (param->type == NC_PARAM_NUMBER)
      fprintf(out, "  (up to %u)", param->max);
   for (unsigned i = 0; i < param->num_symbols; i++) {
      const char *opening = param->type == NC_PARAM_FLAGS ? "  (any of: " : "  (one of: ";
      fprintf(out, "%s%s", i ? " " : opening, param->symbols[i].name);
   }
   fputs(param->num_symbols ? ")\n" : "\n", out);
}

void
nc_list_passes(FILE *out)
{
   unsigned num_rows;
   const struct nc_pass *const *rows = nc_passes(&num_rows);
   for (unsigned i = 0; i < num_rows; i++) {
      fprintf(out, "%s\n", rows[i]->name);
      for (unsigned j = 0; j < rows[i]->num_params; j++)
         list_param(out, &rows[i]->params[j]);
      /* Nearly every pass needs plain control flow, which docs/chains.md says once. */
      u_foreach_bit64(bit, rows[i]->refuses & ~NC_CONTROL_FLOW_TRAITS)
         fprintf(out, "    needs %s\n", nc_trait_remedy(BITFIELD64_BIT(bit)));
   }
}
