/* SPDX-License-Identifier: MIT */

/* Looking names up in an nc_enum_table. The tables are in enum_tables.c. */
#include "ir/text/enum_table.h"

#include "util/format/u_format.h"

static const char *
mesa_name(const struct nc_enum_table *table, uint32_t value)
{
   return value < table->count ? table->name_of(value) : NULL;
}

bool
nc_enum_value(const struct nc_enum_table *table, const char *name, uint32_t *value)
{
   const struct nc_enum_name *entry = nc_find_name(table->entries, name);
   if (entry) {
      *value = entry->value;
      return true;
   }
   for (unsigned i = 0; i < table->count; i++) {
      const char *candidate = mesa_name(table, i);
      if (candidate && !strcmp(candidate, name)) {
         *value = i;
         return true;
      }
   }
   return false;
}

bool
nc_enum_is_known(const struct nc_enum_table *table, uint32_t value)
{
   if (!table->is_mask)
      return nc_find_value(table->entries, value) || mesa_name(table, value);

   nc_foreach_name(entry, table->entries)
      value &= ~entry->value;
   return value == 0;
}

const char *
nc_enum_text(void *mem_ctx, const struct nc_enum_table *table, uint32_t value)
{
   const struct nc_enum_name *entry = nc_find_value(table->entries, value);
   if (entry)
      return entry->name;
   if (table->is_mask)
      return nc_flags_text(mem_ctx, table->entries, value, "|", false);

   const char *name = mesa_name(table, value);
   return name ? name : ralloc_asprintf(mem_ctx, "%u", value);
}

const char *
nc_enum_c(void *mem_ctx, const struct nc_enum_table *table, uint32_t value)
{
   const struct nc_enum_name *entry = nc_find_value(table->entries, value);
   if (entry)
      return entry->c_name;

   const char *name = mesa_name(table, value);
   if (name && table == &nc_format_names)
      return util_format_name(value);
   if (name)
      return ralloc_asprintf(mem_ctx, "%s%s", table->c_prefix, name);

   return ralloc_asprintf(mem_ctx, "(%s)(%s)", table->c_type,
                          table->is_mask
                             ? nc_flags_text(mem_ctx, table->entries, value, " | ", true)
                             : nc_enum_text(mem_ctx, table, value));
}
