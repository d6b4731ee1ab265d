/* SPDX-License-Identifier: MIT */

#include "report/known/known_bugs.h"

#include "corpus/bundled.h"
#include "report/summary.h"
#include "runner/signature.h"

/* A case's name has as much of its path as the command's operands make it, and may have a chip. */
static bool
is_same_case(const char *listed, const char *name)
{
   const size_t target = strcspn(name, ":/");
   const char *tail = strchr(name, '/');
   if (!tail || strncmp(listed, name, target) != 0 || listed[target] != '/')
      return false;
   const char *listed_tail = listed + target;
   const size_t common = MIN2(strlen(tail), strlen(listed_tail));
   return !strcmp(tail + strlen(tail) - common, listed_tail + strlen(listed_tail) - common);
}

static const struct nc_known_bug *
find_by_case(const char *signature, const char *name)
{
   for (const struct nc_known_bug *known = nc_known_bugs; known->signature; known++) {
      for (const char *const *listed = known->cases; *listed; listed++) {
         if (nc_signature_covers(known->signature, signature) && is_same_case(*listed, name))
            return known;
      }
   }
   return NULL;
}

static const struct nc_known_bug *
find_by_signature(const char *signature)
{
   const struct nc_known_bug *known = nc_known_bugs;
   while (known->signature && !nc_signature_covers(known->signature, signature))
      known++;
   return known->signature ? known : NULL;
}

const struct nc_known_bug *
nc_find_known_bug(const struct nc_summary *summary, const struct nc_bug *bug)
{
   if (strcmp(summary->info.mesa, NC_MESA_VERSION) != 0)
      return NULL;
   if (nc_summary_is_of_rules(summary))
      return strstr(bug->signature, "-rule_") ? find_by_signature(bug->signature) : NULL;

   /* These give a case of the same name another pipeline, or another shader. */
   static const char *const options[] = {"--passes", "-D ", "--cl-options", "--spec"};
   for (unsigned i = 0; i < ARRAY_SIZE(options); i++) {
      if (strstr(summary->info.settings, options[i]))
         return NULL;
   }

   util_dynarray_foreach(&bug->cases, const char *, name) {
      if (!find_by_case(bug->signature, *name))
         return NULL;
   }
   util_dynarray_foreach(&bug->examples, struct nc_example *, example) {
      if (!nc_is_bundled((*example)->path))
         return NULL;
   }
   return find_by_case(bug->signature, nc_bug_best(bug)->name);
}

bool
nc_signature_is_listed(const char *signature)
{
   return find_by_signature(signature);
}

bool
nc_list_known_bugs(FILE *stream, const char *text)
{
   const char *last = NULL;
   for (const struct nc_known_bug *known = nc_known_bugs; known->signature; known++) {
      if (!strstr(known->signature, text) && !strstr(known->name, text) &&
          !nc_signature_covers(known->signature, text))
         continue;
      if (!last || strcmp(last, known->signature) != 0)
         fprintf(stream, "%s\n", known->signature);
      fprintf(stream, "    %s%s%s\n", known->name, *known->name ? ": " : "", known->cause);
      last = known->signature;
   }
   if (last && !*text) {
      fprintf(stream, "\n%u bugs with a reproducer, not counting %u that Mesa knows or intends\n",
              nc_num_bugs_found, nc_num_bugs_mesa_knows);
   }
   return last;
}
