/* SPDX-License-Identifier: MIT */

/* A pass with its arguments: how it is spelled and listed, and what it requires. */

#include "passes/table/table.h"

#include "ir/shortcuts.h"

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
holds_for(const struct nc_call *call, const struct nc_precondition *precondition)
{
   if (!precondition->argument)
      return true;
   const uint32_t value = argument_or(call, precondition->argument, 0);
   return precondition->bits ? !(~value & precondition->bits) : !value;
}

static const struct nc_precondition *
first_missed(const struct nc_call *call, nir_shader *shader, nir_variable_mode modes)
{
   for (unsigned i = 0; i < call->pass->num_preconditions; i++) {
      const struct nc_precondition *precondition = &call->pass->preconditions[i];
      const struct nc_property_scope scope = {
         .modes = precondition->modes ? precondition->modes : modes,
         .format = argument_or(call, "format", nir_address_format_logical),
         .stages = precondition->stages,
      };
      if (holds_for(call, precondition) && nc_shader_has(shader, precondition->property, scope))
         return precondition;
   }
   return NULL;
}

const struct nc_precondition *
nc_missed_precondition(const struct nc_call *call, nir_shader *shader)
{
   /* Which side of a link the shader is on is not known. */
   if (call->pass->link)
      return first_missed(call, shader, 0);
   if (argument_or(call, "outputs_only", false))
      return first_missed(call, shader, nir_var_shader_out);
   return first_missed(call, shader, argument_or(call, "modes", nir_var_all));
}

const struct nc_precondition *
nc_missed_link_precondition(const struct nc_call *call, nir_shader *producer, nir_shader *consumer)
{
   const struct nc_precondition *missed = first_missed(call, producer, nir_var_shader_out);
   return missed ? missed : first_missed(call, consumer, nir_var_shader_in);
}

bool
nc_call_applies_state(const struct nc_call *call, nir_shader *shader)
{
   if (!call->pass->specifies_state)
      return call->pass->applies_state;

   nir_shader *copy = nc_shader_clone(NULL, shader);
   const bool applies = call->pass->specify(copy, call->args) != NC_SPECIFIED_SAME;
   ralloc_free(copy);
   return applies;
}

/* As in "vertex or geometry". */
static char *
stages_text(void *mem_ctx, uint32_t stages)
{
   char *text = ralloc_strdup(mem_ctx, "");
   u_foreach_bit(stage, stages) {
      const char *separator = !*text ? "" : stages >> stage == 1 ? " or " : ", ";
      ralloc_asprintf_append(&text, "%s%s", separator, _mesa_shader_stage_to_string(stage));
   }
   return text;
}

char *
nc_precondition_text(void *mem_ctx, const struct nc_precondition *precondition)
{
   char *text = ralloc_strdup(mem_ctx, nc_property_hint(precondition->property));
   if (precondition->stages)
      ralloc_asprintf_append(&text, " %s", stages_text(text, precondition->stages));
   if (precondition->source)
      ralloc_asprintf_append(&text, "; %s: \"%s\"", precondition->source, precondition->quote);
   return text;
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
list_use(FILE *out, const struct nc_pass *pass)
{
   char *stages = stages_text(NULL, pass->stages);
   if (pass->link)
      fputs("    is run on each stage and the next\n", out);
   else if (pass->stages)
      fprintf(out, "    is run on a %s shader\n", stages);
   if (pass->specifies_state)
      fputs("    is compared with its specification where it changes results on purpose\n", out);
   else if (pass->applies_state)
      fputs("    is not compared: it changes results on purpose\n", out);
   ralloc_free(stages);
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
      list_use(out, rows[i]);
      for (unsigned j = 0; j < rows[i]->num_preconditions; j++)
         list_precondition(out, &rows[i]->preconditions[j]);
   }
}
