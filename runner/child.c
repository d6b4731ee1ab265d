/* SPDX-License-Identifier: MIT */

#include "runner/child.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "passes/target.h"
#include "runner/autopsy.h"
#include "runner/crash_cause.h"
#include "runner/guard.h"
#include "runner/process.h"
#include "runner/second_run.h"
#include "runner/signature.h"

void
nc_child_finish(const struct nc_child *child)
{
   if (child->watch)
      nc_watch_finish(child->watch);
   nc_journal_close(child->journal);
}

static bool
wants_second_run(const struct nc_case *c, const struct nc_journal *journal)
{
   const bool wanted = !c->until || strstr(c->until, "-varies");
   return wanted && journal->party == NC_DONE && journal->num_hashes && !nc_interrupted();
}

static enum nc_status
status_of(const struct nc_case *c, struct nc_result *result)
{
   if (result->own_failure)
      return NC_CRASH;

   enum nc_status status = result->status;
   util_dynarray_foreach(&result->findings, struct nc_finding, finding)
      status = nc_status_for(finding->check);
   if (status == NC_PASS && c->strict_kernels && result->faults.size) {
      const struct nc_kernel_fault *fault = result->faults.data;
      result->reason = ralloc_asprintf(result, "the kernel's own fault: %s", fault->message);
      return NC_FAIL;
   }
   return status;
}

static void
name_origin(const struct nc_pipeline *pipeline, struct nc_result *result)
{
   result->target = ralloc_strdup(result, pipeline->target->name);
   if (pipeline->module && pipeline->module->source)
      result->path = ralloc_strdup(result, pipeline->module->source->path);
   if (pipeline->entry)
      result->entry = ralloc_strdup(result, pipeline->entry->name);
}

struct run {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   void (*body)(const struct nc_child *, void *);
   void *data;
   int log;
};

/* Returns 0 in the child. */
static pid_t
start_child(const struct run *run, struct nc_journal *journal)
{
   journal->party = NC_IN_OUR_CODE;
   const pid_t pid = nc_fork();
   if (pid)
      return pid;

   dup2(run->log, STDOUT_FILENO);
   dup2(run->log, STDERR_FILENO);
   signal(SIGINT, SIG_DFL);
   signal(SIGTERM, SIG_DFL);
   nc_guard_start(journal, run->c->timeout, run->c->max_bytes);
   return 0;
}

/* Returns the wait status. */
static int
run_once(const struct run *run, struct nc_journal *journal, bool second)
{
   const pid_t pid = start_child(run, journal);
   if (pid)
      return nc_wait(pid);

   struct nc_child child = {.journal = journal};
   child.watch = second ? NULL : nc_watch_create(run->c, run->pipeline, journal);
   child.observer =
      second ? nc_second_run_start(run->c, run->pipeline, journal) : nc_watch_observer(child.watch);
   run->body(&child, run->data);
   nc_child_finish(&child);
}

/* Replaces the result's last finding, which is the crash, by one for each of its causes. */
static void
split_by_cause(const struct run *run, const struct nc_journal *crashed, double seconds,
               struct nc_result *result)
{
   struct nc_journal *journal = nc_journal_create();
   const pid_t pid = start_child(run, journal);
   if (!pid) {
      const struct nc_child child = {journal, .observer = nc_crash_cause_start(
                                                 run->c, run->pipeline, crashed, seconds, journal)};
      run->body(&child, run->data);
      nc_child_finish(&child);
   }
   nc_wait(pid);

   const struct nc_finding crash = util_dynarray_pop(&result->findings, struct nc_finding);
   if (!journal->output[0])
      nc_append(&result->findings, struct nc_finding, crash);
   char *rest;
   for (char *cause = strtok_r(journal->output, " ", &rest); cause;
        cause = strtok_r(NULL, " ", &rest))
      nc_append(&result->findings, struct nc_finding, nc_finding_with_cause(result, crash, cause));
   nc_journal_destroy(journal);
}

static bool
met_trouble(const struct nc_journal *journal)
{
   return journal->party != NC_DONE || journal->num_findings;
}

/* Skimming may blame the wrong step, so whatever it meets is looked at again. Not so a hang, which
 * would take as long again; and what does not come back stands, as it may be a flake.
 */
static struct nc_journal *
run_first(const struct run *run, int *status)
{
   struct nc_journal *first = nc_journal_create();
   first->skims = run->c->may_skim && !(run->c->checks & BITFIELD_BIT(NC_CHECK_CONTRACT));
   *status = run_once(run, first, false);
   const bool unsure = first->in_doubt || (met_trouble(first) && first->death != NC_DEATH_TIME);
   if (!first->skims || !unsure || (WIFSIGNALED(*status) && first->death == NC_DEATH_NONE))
      return first;

   struct nc_journal *again = nc_journal_create();
   const int status_again = run_once(run, again, false);
   if (met_trouble(first) && !met_trouble(again)) {
      nc_journal_destroy(again);
      return first;
   }
   nc_journal_destroy(first);
   *status = status_again;
   return again;
}

/* Looking for leaks is slow, so the first checkpoint that has one is found by halving. If none
 * has, the leak comes after the last step, and is ours.
 */
static void
hunt_leak(const struct run *run, struct nc_journal *whole, struct nc_result *result)
{
   struct nc_journal *earliest = whole;
   int earliest_status = 0;
   whole->party = NC_IN_OUR_CODE;
   for (unsigned clean = 0, leaky = whole->checkpoints + 1; clean + 1 < leaky;) {
      struct nc_journal *part = nc_journal_create();
      const unsigned middle = part->last_checkpoint = (clean + leaky) / 2;
      const int status = run_once(run, part, false);
      if (part->party == NC_DONE) {
         clean = middle;
         nc_journal_destroy(part);
         continue;
      }
      if (earliest != whole)
         nc_journal_destroy(earliest);
      earliest = part;
      earliest_status = status;
      leaky = middle;
   }
   nc_autopsy(earliest, earliest_status, run->log, run->c->timeout, result);
   if (earliest != whole)
      nc_journal_destroy(earliest);
}

/* The checks hold several copies of a shader, so only a run without them tells whether it is Mesa
 * that needs too much.
 */
static struct nc_journal *
run_frugally(const struct run *run, struct nc_journal *full, int *status)
{
   struct nc_journal *journal = nc_journal_create();
   journal->frugal = true;
   nc_journal_copy_findings(journal, full);
   nc_journal_destroy(full);
   *status = run_once(run, journal, false);
   return journal;
}

struct nc_result *
nc_child_run(void *mem_ctx, const struct nc_case *c, struct nc_pipeline *pipeline,
             void (*body)(const struct nc_child *, void *), void *data, char **output)
{
   const double start = nc_now();
   const struct run run = {c, pipeline, body, data, memfd_create("log", MFD_CLOEXEC)};
   if (run.log < 0)
      nc_give_up("make a log");

   int status;
   struct nc_journal *journal = run_first(&run, &status);
   if (journal->death == NC_DEATH_MEMORY && c->may_skim && !c->test)
      journal = run_frugally(&run, journal, &status);
   if (wants_second_run(c, journal))
      status = run_once(&run, journal, true);

   struct nc_result *result = nc_result_create(mem_ctx, c->name);
   name_origin(pipeline, result);
   nc_journal_read(journal, result);
   if (journal->party != NC_DONE)
      nc_autopsy(journal, status, run.log, c->timeout, result);
   else if (journal->leaked)
      hunt_leak(&run, journal, result);
   if (!result->own_failure && nc_crash_may_have_cause(c, journal) && !nc_interrupted())
      split_by_cause(&run, journal, nc_now() - start, result);
   result->status = status_of(c, result);
   result->seconds = nc_now() - start;
   if (output)
      *output = journal->output[0] ? ralloc_strdup(mem_ctx, journal->output) : NULL;

   close(run.log);
   nc_journal_destroy(journal);
   return result;
}
