/* SPDX-License-Identifier: MIT */

#include <signal.h>

#include "cli/options.h"
#include "support/process.h"

static const struct nc_command *const commands[] = {
   &nc_command_run,  &nc_command_reduce,  &nc_command_replay, &nc_command_opt,
   &nc_command_test, &nc_command_compare, &nc_command_exec,   &nc_command_bisect,
   &nc_command_fuzz, &nc_command_prove,   &nc_command_merge,  &nc_command_baseline,
   &nc_command_list,
};

char *const *nc_command_arguments;

static void
print_usage(FILE *stream)
{
   fputs("nircheck runs kernels and shaders through Mesa's passes, checks the IR after each, and\n"
         "reduces what fails.\n\nUsage: nircheck COMMAND [OPTION...] [ARGUMENT...]\n\n",
         stream);
   for (unsigned i = 0; i < ARRAY_SIZE(commands); i++)
      fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
   fputs("\n`nircheck COMMAND --help` gives a command's options and an example.\n", stream);
}

static int
run_command(const struct nc_command *command, int argc, char **argv)
{
   nc_command_arguments = argv + 1;
   nc_steps_init();
   /* Left over from dumping an application's shaders, these would crash or replace ours. */
   unsetenv("MESA_SPIRV_DUMP_PATH");
   unsetenv("MESA_SPIRV_READ_PATH");
   glsl_type_singleton_init_or_ref();
   struct nc_options *options = nc_parse_options(command, argc, argv);

   /* A limit on file size is then an error that can be reported, like a full disk. */
   signal(SIGXFSZ, SIG_IGN);
   nc_catch_interrupts();
   const int status = command->run(options);
   ralloc_free(options);
   if (fflush(stdout) || ferror(stdout))
      return nc_error("cannot write to standard output");
   return nc_interrupted() ? NC_EXIT_INTERRUPTED : status;
}

int
main(int argc, char **argv)
{
   if (argc < 2) {
      print_usage(stderr);
      return NC_EXIT_ERROR;
   }
   if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
      print_usage(stdout);
      return NC_EXIT_OK;
   }
   if (!strcmp(argv[1], "--version")) {
      puts("nircheck " NC_VERSION " (Mesa " NC_MESA_VERSION ")");
      return NC_EXIT_OK;
   }

   for (unsigned i = 0; i < ARRAY_SIZE(commands); i++) {
      if (!strcmp(argv[1], commands[i]->name))
         return run_command(commands[i], argc - 1, argv + 1);
   }
   return nc_error("unknown command '%s'; see nircheck --help", argv[1]);
}
