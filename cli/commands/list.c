/* SPDX-License-Identifier: MIT */

#include "cli/options.h"
#include "passes/table/table.h"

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
list(struct nc_options *options)
{
   static const struct {
      const char *name;
      void (*print)(FILE *);
   } lists[] = {{"targets", list_targets}, {"passes", nc_list_passes}, {"checks", list_checks}};

   for (unsigned i = 0; i < ARRAY_SIZE(lists) && options->paths.size == sizeof(char *); i++) {
      if (!strcmp(*(const char **)options->paths.data, lists[i].name)) {
         lists[i].print(stdout);
         return NC_EXIT_OK;
      }
   }
   return nc_error("list takes one of targets, passes and checks");
}

const struct nc_command nc_command_list = {
   .name = "list",
   .arguments = "targets|passes|checks",
   .summary = "Show what this build can run",
   .example = "nircheck list passes",
   .run = list,
};
