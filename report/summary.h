/* SPDX-License-Identifier: MIT */

/* All that a command has learned, with findings merged by signature. Every report is written from
 * this. Nothing in a sorted summary depends on the order in which results came.
 */
#pragma once

#include "report/record.h"
#include "report/reduction.h"

/* Of the cases that show a finding, this many keep their history for a chart. */
#define NC_MAX_EXAMPLES 50

/* One case that shows a finding. An example is a ralloc context. */
struct nc_example {
   const char *name, *target, *path, *entry;
   enum nc_baseline_status baseline_status;
   struct nc_finding finding;    /* only the best example keeps its detail and launch */
   struct util_dynarray history; /* struct nc_step_mark */
};

/* A finding, with all the cases that show it. A ralloc context. */
struct nc_bug {
   const char *signature;
   struct util_dynarray examples; /* struct nc_example *: new before known, then smallest first */
   struct nc_reduction reduction;
   const char *output;  /* the folder that has its reproducer */
   const char *command; /* one that would reduce it, or NULL */

   /* Set by nc_summary_sort(). */
   enum nc_baseline_status baseline_status;
   struct util_dynarray cases; /* const char * */
   bool in_no_record;          /* `reduce` added it to the report of a run that does not show it */
};

struct nc_fault_record {
   const char *name; /* the case's */
   struct nc_input_ub fault;
};

/* What was asked for, and how far it got. */
struct nc_run_info {
   const char *command; /* "run", "exec", "fuzz", "prove" or "reduce" */
   const char *mesa;
   const char *settings;         /* the arguments that all shards of one run share */
   struct util_dynarray targets; /* const char * */
   const char *focus;            /* or NULL */
   unsigned fraction, fraction_start;
   /* In a shard, hashes of what the run was given and of what that compiled to. Either may be NULL.
    */
   const char *inputs, *modules;
   unsigned undone; /* files, once for each target; for `fuzz`, runs */
   bool interrupted;
   struct util_dynarray missing_shards; /* unsigned */
};

/* A summary is a ralloc context. Its strings are valid UTF-8. */
struct nc_summary {
   struct nc_run_info info;
   /* What added results are judged by. Either may be NULL. */
   const struct nc_baseline *baseline;
   const struct nc_patterns *flakes;

   struct util_dynarray records;      /* struct nc_record * */
   struct util_dynarray bugs;         /* struct nc_bug * */
   struct util_dynarray faults;       /* struct nc_fault_record */
   struct util_dynarray passes;       /* struct nc_pass_count */
   struct util_dynarray not_compared; /* struct nc_tally */
   /* const char *: the baseline's signatures that their cases no longer show, and the names of
    * cases that it gives no signature and that now pass.
    */
   struct util_dynarray fixed;
   struct util_dynarray lines; /* struct nc_line: those of the pass in focus, if they are known */
   uint64_t statuses[NC_NUM_STATUSES];

   struct set *strings;
   struct hash_table *bug_index;
};

struct nc_summary *nc_summary_create(void *mem_ctx);

/* That of a whole, finished run of `command` on no target. */
struct nc_run_info nc_run_info_create(void *mem_ctx, const char *command, const char *mesa);

/* Lists the target, which must outlive `info`, unless it is there. */
void nc_run_info_add_target(struct nc_run_info *info, const char *target);

/* Judges a result and lists it. Keeps no pointer into it. */
const struct nc_record *nc_summary_add(struct nc_summary *summary, const struct nc_result *result);

/* Lists one finding of a result, and not its case. */
struct nc_bug *nc_summary_add_finding(struct nc_summary *summary, const struct nc_result *result,
                                      const struct nc_finding *finding,
                                      enum nc_baseline_status baseline_status);

/* Only adds a result's status and steps to the totals, for cases too many to list. */
void nc_summary_count(struct nc_summary *summary, const struct nc_result *result);

/* Puts everything in order. Results may still be added afterwards. */
void nc_summary_sort(struct nc_summary *summary);

/* The rest of this group need a sorted summary. */
unsigned nc_summary_num_bugs(const struct nc_summary *summary,
                             enum nc_baseline_status baseline_status);
const struct nc_record *nc_summary_find_record(const struct nc_summary *summary, const char *name);
/* Why cases have this status: struct nc_tally, the commonest first. */
struct util_dynarray nc_summary_reasons(void *mem_ctx, const struct nc_summary *summary,
                                        enum nc_status status);
/* The same for calls that were left out, with the pass as the reason. */
struct util_dynarray nc_summary_left_out(void *mem_ctx, const struct nc_summary *summary);

uint64_t nc_summary_num_cases(const struct nc_summary *summary);

/* The sum over all passes, or those of one name. */
struct nc_pass_count nc_summary_steps(const struct nc_summary *summary, const char *pass);

struct nc_bug *nc_summary_find_bug(const struct nc_summary *summary, const char *signature);

static inline const struct nc_example *
nc_bug_best(const struct nc_bug *bug)
{
   return *(struct nc_example **)bug->examples.data;
}

/* Whether its cases are algebraic rules, and not kernels. */
static inline bool
nc_summary_is_of_rules(const struct nc_summary *summary)
{
   return !strcmp(summary->info.command, "prove");
}

/* Whether a campaign has come upon it in another pass than the one in focus. */
static inline bool
nc_bug_is_out_of_focus(const struct nc_summary *summary, const struct nc_bug *bug)
{
   return summary->info.focus && !strcmp(summary->info.command, "fuzz") &&
          strcmp(nc_bug_best(bug)->finding.pass, summary->info.focus) != 0;
}

/* Copies what the reports keep of a reduction, which was made into the folder `output`. */
void nc_bug_set_reduction(struct nc_bug *bug, const char *output, struct nc_reduction reduction);

/* The parts of nc_summary_add(), for reading a report back. */

/* A copy of `text` that lasts as long as the summary, and is shared with its equals. */
const char *nc_summary_intern(struct nc_summary *summary, const char *text);
/* `record` must be allocated from the summary. Counts no status. */
void nc_summary_add_record(struct nc_summary *summary, struct nc_record *record);
void nc_summary_add_fault(struct nc_summary *summary, const char *name,
                          const struct nc_input_ub *fault);
void nc_summary_add_pass(struct nc_summary *summary, struct nc_pass_count count);
void nc_summary_add_not_compared(struct nc_summary *summary, const char *reason, uint64_t count);
/* Copies `example` if it is among the best. Returns its bug. */
struct nc_bug *nc_summary_add_example(struct nc_summary *summary, const struct nc_example *example);
