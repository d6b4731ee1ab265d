/* SPDX-License-Identifier: MIT */

/* Looking names up in a vocabulary. The vocabularies are in vocabularies.c. */
#include "ir/text/vocabulary.h"

#include "util/format/u_format.h"

#define foreach_term(vocabulary)                                                                   \
   for (const struct nc_term *term = (vocabulary)->terms; term && term->name; term++)

static const struct nc_term *
find_term(const struct nc_vocabulary *vocabulary, uint32_t value)
{
   foreach_term(vocabulary)
   {
      if (term->value == value && term->c_name)
         return term;
   }
   return NULL;
}

static const char *
mesa_name(const struct nc_vocabulary *vocabulary, uint32_t value)
{
   return value < vocabulary->count ? vocabulary->name_of(value) : NULL;
}

bool
nc_term_value(const struct nc_vocabulary *vocabulary, const char *name, uint32_t *value)
{
   foreach_term(vocabulary)
   {
      if (*name && !strcmp(term->name, name)) {
         *value = term->value;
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
nc_term_is_known(const struct nc_vocabulary *vocabulary, uint32_t value)
{
   if (!vocabulary->is_mask)
      return find_term(vocabulary, value) || mesa_name(vocabulary, value);

   foreach_term(vocabulary) value &= ~term->value;
   return value == 0;
}

static const char *
spell_mask(void *mem_ctx, const struct nc_vocabulary *vocabulary, uint32_t mask, bool in_c)
{
   const char *separator = in_c ? " | " : "|";
   char *text = ralloc_strdup(mem_ctx, "");
   foreach_term(vocabulary)
   {
      if (term->value && (mask & term->value) == term->value) {
         ralloc_asprintf_append(&text, "%s%s", *text ? separator : "",
                                in_c ? term->c_name : term->name);
         mask &= ~term->value;
      }
   }
   if (mask || !*text)
      ralloc_asprintf_append(&text, "%s%#x", *text ? separator : "", mask);
   return text;
}

const char *
nc_term_text(void *mem_ctx, const struct nc_vocabulary *vocabulary, uint32_t value)
{
   const struct nc_term *term = find_term(vocabulary, value);
   if (term)
      return term->name;
   if (vocabulary->is_mask)
      return spell_mask(mem_ctx, vocabulary, value, false);

   const char *name = mesa_name(vocabulary, value);
   return name ? name : ralloc_asprintf(mem_ctx, "%u", value);
}

const char *
nc_term_c(void *mem_ctx, const struct nc_vocabulary *vocabulary, uint32_t value)
{
   const struct nc_term *term = find_term(vocabulary, value);
   if (term)
      return term->c_name;

   const char *name = mesa_name(vocabulary, value);
   if (name && vocabulary == &nc_format_names)
      return util_format_name(value);
   if (name)
      return ralloc_asprintf(mem_ctx, "%s%s", vocabulary->c_prefix, name);

   return ralloc_asprintf(mem_ctx, "(%s)(%s)", vocabulary->c_type,
                          vocabulary->is_mask ? spell_mask(mem_ctx, vocabulary, value, true)
                                              : nc_term_text(mem_ctx, vocabulary, value));
}
