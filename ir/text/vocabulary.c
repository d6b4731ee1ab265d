/* SPDX-License-Identifier: MIT */

/* Looking names up in a vocabulary. The vocabularies are in vocabularies.c. */
#include "ir/text/vocabulary.h"

#include "util/format/u_format.h"

#define foreach_symbol(symbol, vocabulary) \
   for (const struct nc_symbol *symbol = (vocabulary)->symbols; (symbol) && (symbol)->name; (symbol)++)

static const struct nc_symbol *
find_symbol(const struct nc_vocabulary *vocabulary, uint32_t value)
{
   foreach_symbol(symbol, vocabulary) {
      if (symbol->value == value)
         return symbol;
   }
   return NULL;
}

static const char *
mesa_name(const struct nc_vocabulary *vocabulary, uint32_t value)
{
   return value < vocabulary->count ? vocabulary->name_of(value) : NULL;
}

bool
nc_symbol_value(const struct nc_vocabulary *vocabulary, const char *name, uint32_t *value)
{
   foreach_symbol(symbol, vocabulary) {
      if (!strcmp(symbol->name, name)) {
         *value = symbol->value;
         return true;
      }
   }
   for (unsigned i = 0; i < vocabulary->count; i++) {
      const char *candidate = mesa_name(vocabulary, i);
      if (candidate && !strcmp(candidate, name)) {
         *value = i;
         return true;
      }
   }
   return false;
}

bool
nc_value_is_known(const struct nc_vocabulary *vocabulary, uint32_t value)
{
   if (!vocabulary->is_mask)
      return find_symbol(vocabulary, value) || mesa_name(vocabulary, value);

   foreach_symbol(symbol, vocabulary)
      value &= ~symbol->value;
   return value == 0;
}

static const char *
spell_mask(void *mem_ctx, const struct nc_vocabulary *vocabulary, uint32_t mask, bool in_c)
{
   const char *separator = in_c ? " | " : "|";
   char *text = ralloc_strdup(mem_ctx, "");
   foreach_symbol(symbol, vocabulary) {
      if (symbol->value && (mask & symbol->value) == symbol->value) {
         ralloc_asprintf_append(&text, "%s%s", *text ? separator : "",
                                in_c ? symbol->c_name : symbol->name);
         mask &= ~symbol->value;
      }
   }
   if (mask || !*text)
      ralloc_asprintf_append(&text, "%s%#x", *text ? separator : "", mask);
   return text;
}

const char *
nc_value_text(void *mem_ctx, const struct nc_vocabulary *vocabulary, uint32_t value)
{
   const struct nc_symbol *symbol = find_symbol(vocabulary, value);
   if (symbol)
      return symbol->name;
   if (vocabulary->is_mask)
      return spell_mask(mem_ctx, vocabulary, value, false);

   const char *name = mesa_name(vocabulary, value);
   return name ? name : ralloc_asprintf(mem_ctx, "%u", value);
}

const char *
nc_value_c(void *mem_ctx, const struct nc_vocabulary *vocabulary, uint32_t value)
{
   const struct nc_symbol *symbol = find_symbol(vocabulary, value);
   if (symbol)
      return symbol->c_name;

   const char *name = mesa_name(vocabulary, value);
   if (name && vocabulary == &nc_format_names)
      return util_format_name(value);
   if (name)
      return ralloc_asprintf(mem_ctx, "%s%s", vocabulary->c_prefix, name);

   return ralloc_asprintf(mem_ctx, "(%s)(%s)", vocabulary->c_type,
                          vocabulary->is_mask ? spell_mask(mem_ctx, vocabulary, value, true)
                                              : nc_value_text(mem_ctx, vocabulary, value));
}
