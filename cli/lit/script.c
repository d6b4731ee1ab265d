/* SPDX-License-Identifier: MIT */

#include "cli/lit/script.h"

#include <ctype.h>

#include "corpus/compile/flags.h"
#include "passes/table/table.h"
#include "passes/target.h"

#define BLANKS " \t"
#define MAX_NESTING 100

const char *
nc_directive(const char *line, const char *keyword)
{
   line += strspn(line, BLANKS "/#;*");
   return nc_starts_with(line, keyword) ? line + strlen(keyword) : NULL;
}

/* A target that is built, a pass, or a version such as "mesa-26.1". */
static bool
has_feature(const char *name)
{
   const char *version = "mesa-" NC_MESA_VERSION;
   if (nc_starts_with(version, name) && strchr(".-", version[strlen(name)]))
      return true;
   for (unsigned i = 0; i < nc_num_targets; i++) {
      if (!strcmp(name, nc_targets[i].name))
         return nc_targets[i].type;
   }
   return !strcmp(name, "*") || !strcmp(name, "true") || nc_pass_find(name);
}

/* Of features, with !, &&, || and parentheses. */
struct expression {
   const char *at;
   unsigned depth;
   bool is_wrong;
};

static bool
take(struct expression *e, const char *token)
{
   e->at += strspn(e->at, BLANKS);
   if (!nc_starts_with(e->at, token))
      return false;
   e->at += strlen(token);
   return true;
}

static bool read_any_of(struct expression *e);

static bool
read_term(struct expression *e)
{
   bool negated = false;
   while (take(e, "!"))
      negated = !negated;

   if (e->depth < MAX_NESTING && take(e, "(")) {
      e->depth++;
      const bool value = read_any_of(e);
      e->depth--;
      e->is_wrong |= !take(e, ")");
      return value != negated;
   }

   char *name = ralloc_strndup(NULL, e->at, strcspn(e->at, BLANKS "!&|(),"));
   const bool value = *name && has_feature(name);
   e->is_wrong |= !*name;
   e->at += strlen(name);
   ralloc_free(name);
   return value != negated;
}

static bool
read_any_of(struct expression *e)
{
   bool any = false;
   do {
      bool all = read_term(e);
      while (take(e, "&&"))
         all &= read_term(e);
      any |= all;
   } while (take(e, "||"));
   return any;
}

/* Of a list with commas, all must hold for REQUIRES, and one for the other directives. */
static bool
list_holds(struct expression *e, bool needs_all)
{
   bool holds = needs_all;
   do {
      const bool value = read_any_of(e);
      holds = needs_all ? holds && value : holds || value;
   } while (take(e, ","));
   e->is_wrong |= *e->at != '\0';
   return holds;
}

/* Returns false if its expression cannot be read. */
static bool
read_condition(struct nc_script *script, const char *line)
{
   struct expression e = {0};
   if ((e.at = nc_directive(line, "XFAIL:")))
      script->expects_failure |= list_holds(&e, false);
   else if (((e.at = nc_directive(line, "REQUIRES:")) && !list_holds(&e, true)) ||
            (!e.at && (e.at = nc_directive(line, "UNSUPPORTED:")) && list_holds(&e, false)))
      script->unsupported = nc_directive(line, "");
   return !e.is_wrong;
}

static char *
trim_end(char *line)
{
   for (char *end = strchr(line, '\0'); end > line && isspace((unsigned char)end[-1]);)
      *--end = '\0';
   return line;
}

struct nc_script
nc_script_read(void *mem_ctx, const char *text)
{
   struct nc_script script = {.runs = nc_array(mem_ctx)};
   struct nc_run_line run = {0};
   char *rest = ralloc_strdup(mem_ctx, text), *line;
   for (unsigned number = 1; (line = strsep(&rest, "\n")); number++) {
      const char *end = nc_directive(trim_end(line), "END."), *words = nc_directive(line, "RUN:");
      if (end && !*end)
         break;
      if (!read_condition(&script, line) && !script.error)
         script.error = ralloc_asprintf(
            mem_ctx, "%u: expected features, joined by commas, !, &&, || or parentheses", number);
      if (!words)
         continue;

      words += strspn(words, BLANKS);
      const bool continues = *words && strchr(words, '\0')[-1] == '\\';
      run.line = run.line ? run.line : number;
      run.command = ralloc_asprintf(mem_ctx, "%s%.*s", run.command ? run.command : "",
                                    (int)strlen(words) - continues, words);
      if (continues)
         continue;
      if (*run.command)
         nc_append(&script.runs, struct nc_run_line, run);
      run = (struct nc_run_line){0};
   }

   if (run.line && !script.error)
      script.error = ralloc_asprintf(
         mem_ctx, "%u: this RUN line ends in a backslash, and no other follows", run.line);
   else if (!script.runs.size && !script.error)
      script.error = "1: the test has no RUN line";
   return script;
}

static char *
substitute(void *mem_ctx, const char *at, const struct nc_substitution *list, bool with_values)
{
   char *out = ralloc_strdup(mem_ctx, "");
   char quote[2] = ""; /* the one that is open */
   while (*at) {
      const struct nc_substitution *found = list;
      while (found->name && (*at != '%' || !nc_starts_with(at + 1, found->name)))
         found++;

      if (found->name) {
         const char *word = with_values ? nc_shell_word(out, found->value)
                                        : ralloc_asprintf(mem_ctx, "\"${%s}\"", found->variable);
         ralloc_asprintf_append(&out, "%s%s%s", quote, word, quote);
         at += 1 + strlen(found->name);
      } else if (at[0] == '%' && at[1] == '%') {
         ralloc_strcat(&out, "%");
         at += 2;
      } else {
         const bool escapes = *at == '\\' && *quote != '\'' && at[1] && at[1] != '%';
         if ((*at == '\'' || *at == '"') && (!*quote || *quote == *at))
            *quote = *quote ? '\0' : *at;
         ralloc_strncat(&out, at, 1 + escapes);
         at += 1 + escapes;
      }
   }
   return out;
}

char *
nc_command_to_run(void *mem_ctx, const char *command, const struct nc_substitution *list)
{
   return substitute(mem_ctx, command, list, false);
}

char *
nc_command_to_show(void *mem_ctx, const char *command, const struct nc_substitution *list)
{
   return substitute(mem_ctx, command, list, true);
}
