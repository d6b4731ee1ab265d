/* SPDX-License-Identifier: MIT */

#include "support/enum_name.h"

const struct nc_enum_name *
nc_find_name(const struct nc_enum_name *names, const char *name)
{
   nc_foreach_name(entry, names) {
      if (*name && !strcmp(entry->name, name))
         return entry;
   }
   return NULL;
}

const struct nc_enum_name *
nc_find_value(const struct nc_enum_name *names, uint32_t value)
{
   nc_foreach_name(entry, names) {
      if (entry->value == value && entry->c_name)
         return entry;
   }
   return NULL;
}

const char *
nc_name_of(const struct nc_enum_name *names, uint32_t value)
{
   const struct nc_enum_name *entry = nc_find_value(names, value);
   return entry ? entry->name : NULL;
}

char *
nc_flags_text(void *mem_ctx, const struct nc_enum_name *names, uint32_t mask, const char *separator,
              bool in_c)
{
   char *text = ralloc_strdup(mem_ctx, "");
   nc_foreach_name(entry, names) {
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
