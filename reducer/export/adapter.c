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
 */
#include "reducer/export/parts.h"

#include <ctype.h>

#define ADAPTER "static inline bool\nadapt_"
#define WITH_OPTIONS "run_with_options"

static bool
is_word_char(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

/* The next use of a variable or a function, which a member of the same name is not. */
static const char *
find_name(const char *text, const char *name)
{
   for (const char *at = text; (at = strstr(at, name)); at++) {
      const bool is_member = at > text && (at[-1] == '.' || (at[-1] == '>' && at[-2] == '-'));
      if (!is_member && (at == text || !is_word_char(at[-1])) && !is_word_char(at[strlen(name)]))
         return at;
   }
   return NULL;
}

static char *
replace_name(void *mem_ctx, const char *text, const char *name, const char *value)
{
   char *out = ralloc_strdup(mem_ctx, "");
   for (const char *at; (at = find_name(text, name)); text = at + strlen(name))
      ralloc_asprintf_append(&out, "%.*s%s", (int)(at - text), text, value);
   ralloc_strcat(&out, text);
   return out;
}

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
      while (name > parameter && is_word_char(name[-1]))
         name--;
      if (strstr(parameter, "nir_shader *")) {
         if (strcmp(name, "producer") != 0)
            body = replace_name(mem_ctx, body, name, "b->shader");
         continue;
      }

      const char *value = values ? strtok_r(values, ",", &values) : NULL;
      if (!value)
         return NULL;
      if (strstr(body, ralloc_asprintf(mem_ctx, "&%s", name)) || is_assigned(mem_ctx, body, name))
         body = ralloc_asprintf(mem_ctx, "   %s =%s;\n%s", parameter + strspn(parameter, " \n"),
                                value, body);
      else
         body = replace_name(mem_ctx, body, name, value + 1);
   }
   return body;
}

/* The text before the function whose definition begins at `start`, less its comment. */
static char *
text_before(void *mem_ctx, const char *text, const char *start)
{
   while (start > text && !(start - text >= 3 && !strncmp(start - 3, "}\n\n", 3)) &&
          !(start - text >= 4 && !strncmp(start - 4, "};\n\n", 4)))
      start--;
   return ralloc_strndup(mem_ctx, text, start - text);
}

/* The test's fixture has options of its own, which may simply be changed. */
static void
pass_options_by_fixture(void *mem_ctx, struct nc_direct_call *call)
{
   const char *pass = call->arguments + strlen(", ");
   call->callee = ralloc_strndup(mem_ctx, pass, strcspn(pass, ","));
   call->statements = ralloc_asprintf(mem_ctx, "%s   this->options = options;\n", call->statements);
   call->arguments = "";

   const char *start = strstr(call->definitions, "static inline bool\n" WITH_OPTIONS);
   if (start)
      call->definitions =
         ralloc_asprintf(mem_ctx, "%s%s", text_before(mem_ctx, call->definitions, start),
                         strstr(start, "\n}\n\n") + strlen("\n}\n\n"));
}

struct nc_direct_call
nc_inline_adapter(void *mem_ctx, const struct nc_call_source *source)
{
   const struct nc_direct_call as_it_is = {source->definitions, "", source->callee,
                                           source->arguments};
   const char *start = strstr(source->definitions, ADAPTER);
   const char *open = start ? strchr(start, '(') : NULL;
   const char *close = open ? strstr(open, ")\n{\n") : NULL;
   const char *end = close ? strstr(close, "\n}\n") : NULL;
   if (!end || strstr(end, ADAPTER) || memchr(open + 1, '(', close - open - 1))
      return as_it_is;

   char *body = ralloc_strndup(mem_ctx, close + 4, end - close - 4);
   if (find_name(body, "b") || find_name(body, "progress"))
      return as_it_is;
   body = bind_parameters(mem_ctx, body, ralloc_strndup(mem_ctx, open + 1, close - open - 1),
                          ralloc_strdup(mem_ctx, source->arguments));
   const char *last = body ? find_name(body, "return") : NULL;
   if (!last || last - body < 3 || (last - body > 3 && last[-4] != '\n'))
      return as_it_is;

   struct nc_direct_call call = {
      .definitions = text_before(mem_ctx, source->definitions, start),
      .statements = ralloc_strndup(mem_ctx, body, last - 3 - body),
   };
   const char *value = last + strlen("return ");
   if (!strcmp(value, "false;"))
      return call;

   const char *shaders = source->links ? "(producer, b->shader" : "(b->shader";
   const char *after = value + strcspn(value, "(");
   if (!nc_starts_with(after, shaders) || !strchr(",)", after[strlen(shaders)]) ||
       memchr(value, ' ', after - value))
      return as_it_is;

   /* The call's own parenthesis must be the last, so that nothing else is done with its result. */
   const char *at = after;
   for (int depth = 0; *at && (depth += (*at == '(') - (*at == ')'));)
      at++;
   if (strcmp(at, ");") != 0)
      return as_it_is;

   call.callee = ralloc_strndup(mem_ctx, value, after - value);
   call.arguments = ralloc_strndup(mem_ctx, after + strlen(shaders), at - after - strlen(shaders));
   if (!strcmp(call.callee, WITH_OPTIONS))
      pass_options_by_fixture(mem_ctx, &call);
   return call;
}
