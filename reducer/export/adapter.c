/* SPDX-License-Identifier: MIT */

/* Putting the body of a pass's adapter in the place of its call, so that a test calls Mesa as its
 * own tests do. This relies on how passes/table/adapters/ is written:
 *
 *    static inline bool
 *    adapt_PASS(nir_shader *shader, TYPE NAME, ...)
 *    {
 *       STATEMENTS
 *       return PASS(shader, ARGUMENTS);
 *    }
 *
 * In place of the last statement there may be "const bool progress = PASS(...);", more statements,
 * and "return progress;".
 */
#include "reducer/export/parts.h"
#include "reducer/export/source_text.h"

#include <ctype.h>

#define ADAPTER "static inline bool\nadapt_"
#define KEEPS_RESULT "   const bool progress = "
#define RETURNS "   return "

static bool
is_assigned(void *mem_ctx, const char *body, const char *name)
{
   return strstr(body, ralloc_asprintf(mem_ctx, " %s = ", name));
}

/* Gives each parameter after the shaders its value. NULL if they do not pair up. */
static char *
bind_parameters(void *mem_ctx, char *body, char *parameters, char *values)
{
   for (char *parameter; body && (parameter = strsep(&parameters, ","));) {
      const char *name = strchr(parameter, '\0');
      while (name > parameter && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
         name--;
      if (strstr(parameter, "nir_shader *")) {
         if (strcmp(name, "producer") != 0)
            body = nc_replace_uses(mem_ctx, body, name, "b->shader");
         continue;
      }

      const char *value = values ? strtok_r(values, ",", &values) : NULL;
      if (!value)
         return NULL;
      if (strstr(body, ralloc_asprintf(mem_ctx, "&%s", name)) || is_assigned(mem_ctx, body, name))
         body = ralloc_asprintf(mem_ctx, "   %s =%s;\n%s", parameter + strspn(parameter, " \n"),
                                value, body);
      else
         body = nc_replace_uses(mem_ctx, body, name, value + 1);
   }
   return body;
}

/* An adapter changes a copy of the compiler's options. A test may simply change its fixture's. */
static char *
use_fixture_options(void *mem_ctx, char *body)
{
   static const char *const copying[] = {
      "   const nir_shader_compiler_options *own = b->shader->options;\n",
      "   nir_shader_compiler_options options = *own;\n",
      "   nir_shader_compiler_options options = *b->shader->options;\n",
      "   b->shader->options = &options;\n",
      "   b->shader->options = own;\n",
   };
   if (!strstr(body, "nir_shader_compiler_options options = *"))
      return body;
   for (unsigned i = 0; i < ARRAY_SIZE(copying); i++)
      body = nc_without(mem_ctx, body, copying[i]);
   return body;
}

/* The statement of the body's own level that begins so, or NULL. */
static const char *
find_statement(const char *body, const char *start)
{
   const char *at = body;
   while ((at = strstr(at, start)) && at > body && at[-1] != '\n')
      at++;
   return at;
}

/* Takes the callee and its arguments from the expression that gives the adapter's result. */
static bool
split_call(void *mem_ctx, const char *value, bool links, struct nc_direct_call *call)
{
   if (nc_starts_with(value, "false;"))
      return true;
   if (nc_starts_with(value, "assume_progress(")) {
      call->afterwards = "   nir_progress(true, nir_shader_get_entrypoint(b->shader), "
                         "nir_metadata_none);\n";
      return true;
   }

   const char *shaders = links ? "(producer, b->shader" : "(b->shader";
   const char *end = strchr(value, ';'), *open = NULL, *close = NULL;
   int depth = 0;
   for (const char *at = value; at < end; at++) {
      if (*at == '(' && !depth++)
         open = at;
      else if (*at == ')' && !--depth)
         close = at;
      else if (!depth && strchr("?|", *at))
         return false;
   }
   if (!close || (close + 1 != end && !nc_starts_with(close, ") != 0;")) ||
       !nc_starts_with(open, shaders) || !strchr(",)", open[strlen(shaders)]))
      return false;

   const char *name = open, *arguments = open + strlen(shaders);
   while (name > value && name[-1] != ' ')
      name--;
   /* Of "CONDITION && PASS()", the condition has held, but a call in it may be what fails. */
   const char *last_and = memrchr(value, '&', name - value);
   if (last_and && memchr(value, '(', name - value)) {
      call->statements = ralloc_asprintf(mem_ctx, "%s   if (!(%.*s))\n      return;\n",
                                         call->statements, (int)(last_and - 2 - value), value);
   }
   call->callee = ralloc_strndup(mem_ctx, name, open - name);
   call->arguments = ralloc_strndup(mem_ctx, arguments, close - arguments);
   if (!strcmp(call->callee, "run_with_options")) {
      arguments += strlen(", ");
      call->callee = ralloc_strndup(mem_ctx, arguments, strcspn(arguments, ","));
      call->arguments = call->afterwards = "";
   }
   return true;
}

static bool
split_body(void *mem_ctx, const char *body, bool links, struct nc_direct_call *call)
{
   const char *last = find_statement(body, RETURNS), *kept = find_statement(body, KEEPS_RESULT);
   if (!last || nc_find_use(body, "return") != last + strlen("   "))
      return false;

   call->statements = ralloc_strndup(mem_ctx, body, (kept ? kept : last) - body);
   if (kept) {
      const char *next = strstr(kept, ";\n") + strlen(";\n");
      call->afterwards = ralloc_strndup(mem_ctx, next, last - next);
   }
   return !nc_find_use(call->statements, "progress") &&
          !nc_find_use(call->afterwards, "progress") &&
          split_call(mem_ctx, kept ? kept + strlen(KEEPS_RESULT) : last + strlen(RETURNS), links,
                     call);
}

struct nc_direct_call
nc_inline_adapter(void *mem_ctx, const struct nc_call_source *source)
{
   const struct nc_direct_call as_it_is = {source->definitions, "", source->callee,
                                           source->arguments, ""};
   const char *start = strstr(source->definitions, ADAPTER);
   const char *open = start ? strchr(start, '(') : NULL;
   const char *close = open ? strstr(open, ")\n{\n") : NULL;
   const char *end = close ? strstr(close, "\n}\n") : NULL;
   if (!end || strstr(end, ADAPTER) || memchr(open + 1, '(', close - open - 1))
      return as_it_is;

   char *body = ralloc_strndup(mem_ctx, close + 4, end + 1 - (close + 4));
   if (nc_find_use(body, "b"))
      return as_it_is;
   body = bind_parameters(mem_ctx, body, ralloc_strndup(mem_ctx, open + 1, close - open - 1),
                          ralloc_strdup(mem_ctx, source->arguments));

   struct nc_direct_call call = {.arguments = "", .afterwards = ""};
   if (!body || !split_body(mem_ctx, use_fixture_options(mem_ctx, nc_simplify_body(mem_ctx, body)),
                            source->links, &call))
      return as_it_is;
   call.definitions = nc_needed_definitions(mem_ctx, source->definitions,
                                            ralloc_asprintf(mem_ctx, "%s %s %s %s", call.statements,
                                                            call.callee ? call.callee : "",
                                                            call.arguments, call.afterwards));
   return call;
}
