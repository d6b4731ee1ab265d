/* SPDX-License-Identifier: MIT */

/* The options that commands share, and a way for each to add its own. */
#pragma once

#include "corpus/compile/flags.h"
#include "runner/suite.h"
#include "support/patterns.h"

#define NC_USUAL_TIMEOUT 60

enum nc_exit {
   NC_EXIT_OK = 0,
   NC_EXIT_FINDING = 1,
   NC_EXIT_ERROR = 2,
   NC_EXIT_INTERRUPTED = 130,
};

enum nc_option_type {
   NC_OPTION_FLAG,    /* bool */
   NC_OPTION_STRING,  /* const char * */
   NC_OPTION_LIST,    /* struct util_dynarray of const char *: may repeat */
   NC_OPTION_COUNT,   /* unsigned */
   NC_OPTION_SECONDS, /* double, above zero */
};

struct nc_option {
   const char *name; /* without dashes, or NULL if it only has a letter */
   char letter;      /* or 0 */
   enum nc_option_type type;
   void *value;
   const char *argument; /* its name in --help */
   const char *help;
};

struct nc_options;

struct nc_command {
   const char *name;
   const char *arguments; /* "[PATH...]" */
   const char *summary;
   const char *example;
   bool runs_cases;  /* takes the options that choose and run cases */
   const char *only; /* if set, the few of those that it takes, as " target checks " */
   bool invents;     /* takes those that choose the invented launches */
   bool reports;     /* takes those for the output folder and baselines */
   double timeout;   /* its default for --timeout, if that is not the usual one */
   const struct nc_option *options; /* its own, ending in a zeroed row; or NULL */
   int (*run)(struct nc_options *options);
};

/* A ralloc context. */
struct nc_options {
   /* Everything but `sources` and the callbacks is filled in. */
   struct nc_suite suite;
   struct util_dynarray paths;   /* const char *: the operands */
   struct util_dynarray program; /* const char *: what follows "--" */
   struct util_dynarray specs;   /* struct nc_spec */
   bool target_given, checks_given, timeout_given, memory_given;
   const char *passes; /* the chain's text, with @FILE read; or NULL */
   const char *root, *filter, *focus, *output, *baseline;
   struct nc_patterns *chosen;         /* by --filter, or else every name */
   unsigned address_bits;              /* 0 unless overridden */
   struct util_dynarray skips, flakes; /* const char *: files */
   unsigned fraction, fraction_start;
   bool tap;
   /* The arguments that choose how a case runs, but for its target, quoted for a shell. */
   const char *case_arguments;
};

/* Exits for --help and for wrong usage. */
struct nc_options *nc_parse_options(const struct nc_command *command, int argc, char **argv);

/* Prints "nircheck: ..." and returns NC_EXIT_ERROR. */
int nc_error(const char *format, ...) PRINTFLIKE(1, 2);

/* Fills suite.sources from the operands or, with none, from our own corpus. Exits if --spec names a
 * constant that none of them has.
 */
void nc_options_find_sources(struct nc_options *options);

/* For a command that takes one FILE: a struct nc_case for each of its entry points that --entry
 * and --filter choose, on each target. Prints why and returns false if there is none.
 */
bool nc_options_cases(struct nc_options *options, struct util_dynarray *cases);

/* The same for a command that needs exactly one. `need` begins the error, as in "opt prints". */
bool nc_options_one_case(struct nc_options *options, const char *need, struct nc_case *c);

/* The commands, one file each. */
extern const struct nc_command nc_command_run, nc_command_reduce, nc_command_replay, nc_command_opt,
   nc_command_test, nc_command_compare, nc_command_exec, nc_command_bisect, nc_command_fuzz,
   nc_command_prove, nc_command_merge, nc_command_baseline, nc_command_list;

/* The words after the command's name, up to a NULL. */
extern char *const *nc_command_arguments;
