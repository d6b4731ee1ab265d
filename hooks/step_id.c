/* SPDX-License-Identifier: MIT */

#include "hooks/step_id.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const prefixes[] = {
   [NC_AT_STEP] = "",
   [NC_BEFORE_STEP] = "before:",
   [NC_AFTER_STEP] = "after:",
};

struct nc_step_id
nc_step_id_parse(const char *name)
{
   struct nc_step_id id = {.position = NC_AFTER_STEP};
   while (strncmp(name, prefixes[id.position], strlen(prefixes[id.position])) != 0)
      id.position--;
   name += strlen(prefixes[id.position]);

   const char *mark = strchrnul(name, '#');
   char *end = NULL;
   const unsigned long n = *mark ? strtoul(mark + 1, &end, 10) : 0;
   snprintf(id.pass, sizeof(id.pass), "%.*s", (int)(mark - name), name);
   id.n = end && !*end && n == (unsigned)n ? n : 0;
   return id;
}

char *
nc_step_id_name(const struct nc_step_id *id, bool numbered, char name[NC_STEP_NAME_SIZE])
{
   char *end = stpcpy(stpcpy(name, prefixes[id->position]), id->pass);
   if (numbered)
      sprintf(end, "#%u", id->n);
   return name;
}

bool
nc_same_call(const struct nc_step_id *a, const struct nc_step_id *b)
{
   return a->n == b->n && !strcmp(a->pass, b->pass);
}
