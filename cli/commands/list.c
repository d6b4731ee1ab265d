/* SPDX-License-Identifier: MIT */

#include "cli/options.h"
#include "passes/table/table.h"
#include "report/known/known_bugs.h"

static void
list_targets(FILE *stream)
{
   for (unsigned i = 0; i < nc_num_targets; i++) {
      const struct nc_target_type *type = nc_targets[i].type;
      fprintf(stream, "%-10s %s", nc_targets[i].name, type ? type->description : "(not built)");
      for (const char *const *chip = type ? type->chips : NULL; chip && *chip; chip++)
         fprintf(stream, chip == type->chips ? "\n           chips: %s (default)" : ", %s", *chip);
      fputc('\n', stream);
   }
}

static void
list_checks(FILE *stream)
{
   for (unsigned i = 0; i < NC_NUM_CHECKS; i++)
      fprintf(stream, "%-11s %s\n", nc_checks[i].name, nc_checks[i].description);
}

static int
list_bugs(const char *text)
{
   if (nc_list_known_bugs(stdout, text))
      return NC_EXIT_OK;
   return nc_error("no bug%s%s is listed for Mesa " NC_MESA_VERSION, *text ? " with " : "", text);
}

static int
list(struct nc_options *options)
{
   const char *const *words = options->paths.data;
   const unsigned count = util_dynarray_num_elements(&options->paths, const char *);
   if (count && count <= 2 && !strcmp(words[0], "known-bugs"))
      return list_bugs(count == 2 ? words[1] : "");

   static const struct {
      const char *name;
      void (*print)(FILE *);
   } lists[] = {{"targets", list_targets}, {"passes", nc_list_passes}, {"checks", list_checks}};

   for (unsigned i = 0; i < ARRAY_SIZE(lists) && count == 1; i++) {
      if (!strcmp(words[0], lists[i].name)) {
         lists[i].print(stdout);
         return NC_EXIT_OK;
      }
   }
   return nc_error("list takes one of targets, passes, checks and known-bugs");
}

const struct nc_command nc_command_list = {
   .name = "list",
   .arguments = "targets|passes|checks|known-bugs [TEXT]",
   .summary = "Show what this build can run, or the known bugs of its Mesa with their causes",
   .example = "nircheck list passes",
   .runs_cases = true,
   .only = " load ",
   .run = list,
};
