/* SPDX-License-Identifier: MIT */

/* The chain parser, by recursive descent:
 *
 *    chain    = [item {("," | line end) item}]
 *    item     = ("loop" | "try") "(" chain ")" | ("options" | PASS) ["(" [argument {"," ...}] ")"]
 *    argument = NAME ["=" WORD {("|" | "+") WORD}]
 *
 * Each function returns false once it has set the error.
 */

#include "passes/chain/items.h"

#include <ctype.h>

#define MAX_WORD 96

struct parser {
   void *mem_ctx;
   const char *text, *at;
   const char *word_start; /* where an error points */
   char word[MAX_WORD + 1];
   unsigned items;
   bool skip_unknown;
   char *error;
};

static bool PRINTFLIKE(2, 3) fail(struct parser *p, const char *format, ...)
{
   unsigned line = 1, column = 1;
   for (const char *c = p->text; c < p->word_start; c++) {
      line += *c == '\n';
      column = *c == '\n' ? 1 : column + 1;
   }
   p->error = strchr(p->text, '\n')
                 ? ralloc_asprintf(p->mem_ctx, "line %u, column %u: ", line, column)
                 : ralloc_asprintf(p->mem_ctx, "column %u: ", column);
   va_list args;
   va_start(args, format);
   ralloc_vasprintf_append(&p->error, format, args);
   va_end(args);
   return false;
}

/* Skips blanks and comments. Returns whether a line ended among them. */
static bool
skip_space(struct parser *p)
{
   bool line_end = false;
   while (isspace((unsigned char)*p->at) || *p->at == '#') {
      line_end |= *p->at == '\n';
      p->at += *p->at == '#' ? strcspn(p->at, "\n") : 1;
   }
   return line_end;
}

static bool
take(struct parser *p, char c)
{
   const char *before = p->at;
   skip_space(p);
   const bool found = *p->at == c;
   p->at = found ? p->at + 1 : before;
   return found;
}

static bool
expected(struct parser *p, const char *what)
{
   skip_space(p);
   p->word_start = p->at;
   if (!*p->at)
      return fail(p, "expected %s, but the chain ends", what);
   if (!isprint((unsigned char)*p->at))
      return fail(p, "expected %s, not the byte 0x%02x", what, (unsigned char)*p->at);
   return fail(p, "expected %s, not '%c'", what, *p->at);
}

static bool
read_word(struct parser *p, const char *what)
{
   skip_space(p);
   size_t length = 0;
   while (isalnum((unsigned char)p->at[length]) || p->at[length] == '_' || p->at[length] == ':')
      length++;
   if (!length)
      return expected(p, what);

   p->word_start = p->at;
   if (length > MAX_WORD)
      return fail(p, "a name has at most %u characters", MAX_WORD);
   memcpy(p->word, p->at, length);
   p->word[length] = '\0';
   p->at += length;
   return true;
}

static bool
read_symbol(struct parser *p, const struct nc_param *param, uint32_t *value)
{
   if (!read_word(p, "a value"))
      return false;

   const bool flags = param->type == NC_PARAM_FLAGS;
   char *names = ralloc_strdup(p->mem_ctx, flags ? "none, all" : "");
   nc_foreach_name(symbol, param->symbols) {
      if (!strcmp(p->word, symbol->name) || !strcmp(p->word, symbol->c_name) ||
          (flags && !strcmp(p->word, "all"))) {
         *value |= symbol->value;
         names = NULL;
      } else if (names) {
         ralloc_asprintf_append(&names, "%s%s", *names ? ", " : "", symbol->name);
      }
   }
   if (!names || (flags && !strcmp(p->word, "none")))
      return true;
   return fail(p, "%s cannot be '%s'; it takes %s", param->name, p->word, names);
}

static bool
read_number(struct parser *p, const struct nc_param *param, uint32_t *value)
{
   if (!read_word(p, "a number"))
      return false;
   char *end;
   const unsigned long long number = strtoull(p->word, &end, p->word[1] == 'x' ? 16 : 10);
   if (*end || number > param->max)
      return fail(p, "%s takes a number from 0 to %u, not '%s'", param->name, param->max, p->word);
   *value = number;
   return true;
}

static bool
read_bool(struct parser *p, const struct nc_param *param, uint32_t *value)
{
   if (!read_word(p, "true or false"))
      return false;
   *value = !strcmp(p->word, "true") || !strcmp(p->word, "1");
   if (*value || !strcmp(p->word, "false") || !strcmp(p->word, "0"))
      return true;
   return fail(p, "%s is true or false, not '%s'", param->name, p->word);
}

/* Reads what follows a parameter's name. A switch on its own is true. */
static bool
read_value(struct parser *p, const struct nc_param *param, uint32_t *value)
{
   *value = param->type == NC_PARAM_BOOL;
   if (!take(p, '='))
      return param->type == NC_PARAM_BOOL || expected(p, "'='");
   if (param->type == NC_PARAM_BOOL)
      return read_bool(p, param, value);
   if (param->type == NC_PARAM_NUMBER)
      return read_number(p, param, value);

   do {
      if (!read_symbol(p, param, value))
         return false;
   } while (param->type == NC_PARAM_FLAGS && (take(p, '|') || take(p, '+')));
   return true;
}

static const struct nc_param *
find_param(const struct nc_param *params, unsigned count, const char *name)
{
   for (unsigned i = 0; i < count; i++) {
      if (!strcmp(params[i].name, name))
         return &params[i];
   }
   return NULL;
}

static bool
add_item(struct parser *p, struct nc_chain *chain, struct nc_item item)
{
   if (++p->items > NC_CHAIN_MAX_ITEMS)
      return fail(p, "a chain has at most %u items", NC_CHAIN_MAX_ITEMS);
   nc_append(&chain->items, struct nc_item, item);
   return true;
}

static bool
read_options(struct parser *p, struct nc_chain *chain)
{
   if (!take(p, '('))
      return expected(p, "'('");
   do {
      if (!read_word(p, "a compiler option"))
         return false;
      struct nc_item item = {.type = NC_ITEM_OPTION};
      item.option = find_param(nc_compiler_options, nc_num_compiler_options, p->word);
      if (!item.option)
         return fail(p, "nir_shader_compiler_options has no switch or number '%s'", p->word);
      if (!read_value(p, item.option, &item.value) || !add_item(p, chain, item))
         return false;
   } while (take(p, ','));
   return take(p, ')') || expected(p, "',' or ')'");
}

static bool
unknown_argument(struct parser *p, const struct nc_pass *pass)
{
   char *names = ralloc_strdup(p->mem_ctx, pass->num_params ? "" : "none");
   for (unsigned i = 0; i < pass->num_params; i++)
      ralloc_asprintf_append(&names, "%s%s", i ? ", " : "", pass->params[i].name);
   return fail(p, "%s has no argument '%s'; it takes %s", pass->name, p->word, names);
}

static bool
read_arguments(struct parser *p, struct nc_call *call)
{
   if (!take(p, '(') || take(p, ')'))
      return true;

   const struct nc_pass *pass = call->pass;
   unsigned given = 0;
   do {
      if (!read_word(p, "an argument's name"))
         return false;
      const struct nc_param *param = find_param(pass->params, pass->num_params, p->word);
      if (!param)
         return unknown_argument(p, pass);
      const unsigned index = param - pass->params;
      if (given & BITFIELD_BIT(index))
         return fail(p, "%s is given twice", param->name);
      given |= BITFIELD_BIT(index);
      if (!read_value(p, param, &call->args[index]))
         return false;
   } while (take(p, ','));
   return take(p, ')') || expected(p, "',' or ')'");
}

static bool
read_call(struct parser *p, struct nc_chain *chain)
{
   /* Mesa's logs give a C++ pass with its namespace. */
   const char *colon = strrchr(p->word, ':');
   const char *name = colon ? colon + 1 : p->word;
   const struct nc_pass *pass = nc_pass_find(name);
   if (!pass && p->skip_unknown) {
      if (take(p, '('))
         p->at = strchr(p->at, ')') + 1;
      return true;
   }
   if (!pass) {
      const struct nc_pass *nearest = nc_pass_nearest(name);
      if (nearest)
         return fail(p, "unknown pass '%s'; did you mean %s?", p->word, nearest->name);
      return fail(p, "unknown pass '%s'; see `nircheck list passes`, or give its file with --load",
                  p->word);
   }

   struct nc_item item = {.type = NC_ITEM_CALL, .call = nc_call_default(pass)};
   return read_arguments(p, &item.call) && add_item(p, chain, item);
}

static bool read_chain(struct parser *p, struct nc_chain *chain, unsigned depth);

static bool
read_item(struct parser *p, struct nc_chain *chain, unsigned depth)
{
   if (!read_word(p, "a pass's name"))
      return false;
   if (!strcmp(p->word, "options"))
      return read_options(p, chain);
   const bool loop = !strcmp(p->word, "loop");
   if (!loop && strcmp(p->word, "try") != 0)
      return read_call(p, chain);

   if (depth == NC_CHAIN_MAX_DEPTH)
      return fail(p, "loop and try nest at most %u deep", NC_CHAIN_MAX_DEPTH);
   if (!take(p, '('))
      return expected(p, "'('");
   struct nc_item item = {.type = loop ? NC_ITEM_LOOP : NC_ITEM_TRY};
   item.body = nc_chain_create(chain);
   return read_chain(p, item.body, depth + 1) && (take(p, ')') || expected(p, "',' or ')'")) &&
          add_item(p, chain, item);
}

/* Stops before the first thing that cannot go on the chain. A last comma is allowed. */
static bool
read_chain(struct parser *p, struct nc_chain *chain, unsigned depth)
{
   do {
      skip_space(p);
      if (!*p->at || *p->at == ')')
         return true;
      if (!read_item(p, chain, depth))
         return false;
   } while (take(p, ',') || skip_space(p));
   return true;
}

static struct nc_chain *
parse(void *mem_ctx, const char *text, bool skip_unknown, char **error)
{
   if (strnlen(text, NC_CHAIN_MAX_BYTES + 1) > NC_CHAIN_MAX_BYTES) {
      *error = ralloc_asprintf(mem_ctx, "a chain has at most %u bytes", NC_CHAIN_MAX_BYTES);
      return NULL;
   }
   if (nc_starts_with(text, "\xef\xbb\xbf"))
      text += 3;

   struct parser p = {
      .mem_ctx = ralloc_context(NULL), .text = text, .at = text, .skip_unknown = skip_unknown};
   struct nc_chain *chain = nc_chain_create(mem_ctx);
   if (!read_chain(&p, chain, 0) || (*p.at && !expected(&p, "','"))) {
      *error = ralloc_strdup(mem_ctx, p.error);
      ralloc_free(chain);
      chain = NULL;
   }
   ralloc_free(p.mem_ctx);
   return chain;
}

struct nc_chain *
nc_chain_parse(void *mem_ctx, const char *text, char **error)
{
   return parse(mem_ctx, text, false, error);
}

struct nc_chain *
nc_chain_parse_known(void *mem_ctx, const char *text)
{
   char *error;
   struct nc_chain *chain = parse(mem_ctx, text, true, &error);
   assert(chain);
   return chain;
}
