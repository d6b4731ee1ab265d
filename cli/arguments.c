/* SPDX-License-Identifier: MIT */

#include "cli/arguments.h"

#include <errno.h>
#include <getopt.h>

/* getopt's value for row N, clear of all letters. */
#define FIRST_ROW 256

int
nc_error(const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   fflush(stdout);
   fputs("nircheck: ", stderr);
   vfprintf(stderr, format, arguments);
   fputc('\n', stderr);
   va_end(arguments);
   return NC_EXIT_ERROR;
}

static char *
spelling(void *mem_ctx, const struct nc_option *row)
{
   if (row->name && row->letter)
      return ralloc_asprintf(mem_ctx, "-%c, --%s", row->letter, row->name);
   return row->name ? ralloc_asprintf(mem_ctx, "--%s", row->name)
                    : ralloc_asprintf(mem_ctx, "-%c", row->letter);
}

static NORETURN void
print_help(void *mem_ctx, const struct nc_command *command, const struct util_dynarray *rows)
{
   printf("Usage: nircheck %s %s%s\n%s\n\n", command->name, rows->size ? "[OPTION...] " : "",
          command->arguments, command->summary);
   util_dynarray_foreach(rows, struct nc_option, row) {
      const char *usage = ralloc_asprintf(mem_ctx, "%s %s", spelling(mem_ctx, row),
                                          row->argument ? row->argument : "");
      printf("  %-28s %s\n", usage, row->help);
   }
   printf("%sExample:\n  %s\n", rows->size ? "\n" : "", command->example);
   exit(NC_EXIT_OK);
}

static void
store(void *mem_ctx, const struct nc_option *row, const char *text)
{
   char *end;
   errno = 0;
   switch (row->type) {
   case NC_OPTION_FLAG:
      *(bool *)row->value = true;
      break;
   case NC_OPTION_STRING:
      *(const char **)row->value = text;
      break;
   case NC_OPTION_LIST:
      nc_append((struct util_dynarray *)row->value, const char *, text);
      break;
   case NC_OPTION_COUNT: {
      const unsigned long long count = strtoull(text, &end, 10);
      if (*text < '0' || *text > '9' || *end || errno || count > UINT32_MAX)
         nc_usage_error("%s takes a whole number, not '%s'", spelling(mem_ctx, row), text);
      *(unsigned *)row->value = count;
      break;
   }
   case NC_OPTION_SECONDS: {
      const double seconds = strtod(text, &end);
      if (*end || !(seconds > 0 && seconds < 1e9))
         nc_usage_error("%s takes seconds above zero, not '%s'", spelling(mem_ctx, row), text);
      *(double *)row->value = seconds;
      break;
   }
   }
}

static const struct nc_option *
find_row(const struct util_dynarray *rows, int value)
{
   if (value >= FIRST_ROW)
      return util_dynarray_element(rows, struct nc_option, value - FIRST_ROW);
   util_dynarray_foreach(rows, struct nc_option, row) {
      if (row->letter == value)
         return row;
   }
   return NULL;
}

void
nc_read_arguments(const struct nc_command *command, const struct util_dynarray *rows, int argc,
                  char **argv, struct nc_options *options,
                  void (*seen)(struct nc_options *, const struct nc_option *, const char *))
{
   /* "-": operands come back in order. ":": so does a missing value. */
   char *letters = ralloc_strdup(options, "-:h");
   const unsigned num_rows = util_dynarray_num_elements(rows, struct nc_option);
   struct option *names = rzalloc_array(options, struct option, num_rows + 2);
   unsigned num_names = 0;
   names[num_names++] = (struct option){"help", no_argument, NULL, 'h'};
   for (unsigned i = 0; i < num_rows; i++) {
      const struct nc_option *row = util_dynarray_element(rows, struct nc_option, i);
      const bool has_value = row->type != NC_OPTION_FLAG;
      if (row->letter)
         ralloc_asprintf_append(&letters, "%c%s", row->letter, has_value ? ":" : "");
      if (row->name)
         names[num_names++] = (struct option){row->name, has_value, NULL, FIRST_ROW + i};
   }

   for (int value; (value = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
      if (value == 'h')
         print_help(options, command, rows);
      if (value == ':')
         nc_usage_error("%s needs a value", argv[optind - 1]);
      if (value == 1) {
         nc_append(&options->paths, const char *, optarg);
         continue;
      }

      const struct nc_option *row = find_row(rows, value);
      if (!row) {
         nc_usage_error("%s has no option '%s'; see nircheck %s --help", command->name,
                        optopt > 0 && optopt < FIRST_ROW ? ralloc_asprintf(options, "-%c", optopt)
                                                         : argv[optind - 1],
                        command->name);
      }
      store(options, row, optarg);
      seen(options, row, optarg);
   }

   const bool takes_program = strstr(command->arguments, "--");
   for (int i = optind; i < argc; i++)
      nc_append(takes_program ? &options->program : &options->paths, const char *, argv[i]);
}
