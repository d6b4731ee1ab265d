/* SPDX-License-Identifier: MIT */

/* A pass with its arguments: how it is spelled and listed, and what it requires. */

#include "passes/table/table.h"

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
   nc_foreach_name(symbol, param->symbols) {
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

static uint32_t
argument_or(const struct nc_call *call, const char *name, uint32_t absent)
{
   for (unsigned i = 0; i < call->pass->num_params; i++) {
      if (!strcmp(call->pass->params[i].name, name))
         return call->args[i];
   }
   return absent;
}

static bool
misses(const struct nc_call *call, const struct nc_precondition *precondition, nir_shader *shader)
{
   if (precondition->argument &&
       (~argument_or(call, precondition->argument, 0) & precondition->bits))
      return false;

   const struct nc_property_scope scope = {
      .modes = precondition->modes ? precondition->modes : argument_or(call, "modes", nir_var_all),
      .format = argument_or(call, "format", nir_address_format_logical),
   };
   return nc_shader_has(shader, precondition->property, scope);
}

const struct nc_precondition *
nc_missed_precondition(const struct nc_call *call, nir_shader *shader)
{
   for (unsigned i = 0; i < call->pass->num_preconditions; i++) {
      if (misses(call, &call->pass->preconditions[i], shader))
         return &call->pass->preconditions[i];
   }
   return NULL;
}

char *
nc_precondition_text(void *mem_ctx, const struct nc_precondition *precondition)
{
   const char *hint = nc_property_hint(precondition->property);
   if (!precondition->source)
      return ralloc_strdup(mem_ctx, hint);
   return ralloc_asprintf(mem_ctx, "%s; %s: \"%s\"", hint, precondition->source,
                          precondition->quote);
}

bool
nc_pass_refuses(const struct nc_pass *pass, enum nc_property property)
{
   for (unsigned i = 0; i < pass->num_preconditions; i++) {
      if (pass->preconditions[i].property == property)
         return true;
   }
   return false;
}

static void
list_precondition(FILE *out, const struct nc_precondition *precondition)
{
   char *text = nc_precondition_text(NULL, precondition);
   fprintf(out, "    %s %s", precondition->source ? "needs" : "our own stage, which takes", text);
   ralloc_free(text);
   if (precondition->argument)
      fprintf(out, " (depending on %s)", precondition->argument);
   fputc('\n', out);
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
      for (unsigned j = 0; j < rows[i]->num_preconditions; j++)
         list_precondition(out, &rows[i]->preconditions[j]);
   }
}
