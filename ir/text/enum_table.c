/* SPDX-License-Identifier: MIT */

/* Looking names up in a vocabulary. The vocabularies are in enum_tables.c. */
#include "ir/text/enum_table.h"

#include "util/format/u_format.h"

#define foreach_name(enum_table)                                                                   \
   for (const struct nc_enum_name *entry = (enum_table)->entries; entry && entry->name; entry++)

static const struct nc_enum_name *
find_name(const struct nc_enum_table *enum_table, uint32_t value)
{
   foreach_name(enum_table)
   {
      if (entry->value == value && entry->c_name)
         return entry;
   }
   return NULL;
}

static const char *
mesa_name(const struct nc_enum_table *enum_table, uint32_t value)
{
   return value < enum_table->count ? enum_table->name_of(value) : NULL;
}

bool
nc_enum_value(const struct nc_enum_table *enum_table, const char *name, uint32_t *value)
{
   foreach_name(enum_table)
   {
      if (*name && !strcmp(entry->name, name)) {
         *value = entry->value;
         return true;
      }
   }
   for (unsigned i = 0; i < enum_table->count; i++) {
      const char *candidate = mesa_name(enum_table, i);
      if (candidate && !strcmp(candidate, name)) {
         *value = i;
         return true;
      }
   }
   return false;
}

bool
nc_enum_is_known(const struct nc_enum_table *enum_table, uint32_t value)
{
   if (!enum_table->is_mask)
      return find_name(enum_table, value) || mesa_name(enum_table, value);

   foreach_name(enum_table) value &= ~entry->value;
   return value == 0;
}

static const char *
spell_mask(void *mem_ctx, const struct nc_enum_table *enum_table, uint32_t mask, bool in_c)
{
   const char *separator = in_c ? " | " : "|";
   char *text = ralloc_strdup(mem_ctx, "");
   foreach_name(enum_table)
   {
      if (entry->value && (mask & entry->value) == entry->value) {
         ralloc_asprintf_append(&text, "%s%s", *text ? separator : "",
                                in_c ? entry->c_name : entry->name);
         mask &= ~entry->value;
      }
   }
   if (mask || !*text)
      ralloc_asprintf_append(&text, "%s%#x", *text ? separator : "", mask);
   return text;
}

const char *
nc_enum_text(void *mem_ctx, const struct nc_enum_table *enum_table, uint32_t value)
{
   const struct nc_enum_name *entry = find_name(enum_table, value);
   if (entry)
      return entry->name;
   if (enum_table->is_mask)
      return spell_mask(mem_ctx, enum_table, value, false);

   const char *name = mesa_name(enum_table, value);
   return name ? name : ralloc_asprintf(mem_ctx, "%u", value);
}

const char *
nc_enum_c(void *mem_ctx, const struct nc_enum_table *enum_table, uint32_t value)
{
   const struct nc_enum_name *entry = find_name(enum_table, value);
   if (entry)
      return entry->c_name;

   const char *name = mesa_name(enum_table, value);
   if (name && enum_table == &nc_format_names)
      return util_format_name(value);
   if (name)
      return ralloc_asprintf(mem_ctx, "%s%s", enum_table->c_prefix, name);

   return ralloc_asprintf(mem_ctx, "(%s)(%s)", enum_table->c_type,
                          enum_table->is_mask ? spell_mask(mem_ctx, enum_table, value, true)
                                              : nc_enum_text(mem_ctx, enum_table, value));
}
