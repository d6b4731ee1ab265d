/* SPDX-License-Identifier: MIT */

#include "runner/case/child.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "passes/target.h"
#include "runner/crash/crash_cause.h"
#include "runner/crash/crash_triage.h"
#include "runner/case/second_run.h"
#include "runner/case/step_input.h"
#include "runner/crash/watchdog.h"
#include "runner/signature.h"
#include "support/process.h"

#define KEPT_LOG_BYTES 65536

void
nc_child_finish(const struct nc_child *child)
{
   if (child->obs)
      nc_case_observer_finish(child->obs);
   nc_shared_state_close(child->shared);
}

static bool
wants_second_run(const struct nc_case *c, const struct nc_shared_state *shared)
{
   const bool wanted = c->until.signature ? c->until.kind == NC_KIND_VARIES : !c->only_focus;
   return wanted && shared->phase == NC_DONE && shared->num_hashes && !nc_interrupted();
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
      const struct nc_input_ub *fault = result->faults.data;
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
   double start;
   const struct nc_shared_state *failed; /* the earlier run that one looks into */
   struct nc_shared_state *causes;       /* of the run that has looked for them, if one has */
};

/* Only the last two go together. */
enum purpose {
   CHECK_STEPS = 1,
   COMPARE_OUTPUTS = 2, /* the second run */
   COMPARE_INPUT = 4,
   FIND_CAUSES = 8,
};

/* Returns the wait status. */
static int
run_once(const struct run *run, struct nc_shared_state *shared, unsigned purpose)
{
   shared->phase = NC_IN_OUR_CODE;
   const size_t memory_limit = nc_watchdog_memory_limit(run->c->max_bytes);
   const pid_t pid = nc_fork();
   if (pid)
      return nc_wait(pid);

   dup2(run->log, STDOUT_FILENO);
   dup2(run->log, STDERR_FILENO);
   signal(SIGINT, SIG_DFL);
   signal(SIGTERM, SIG_DFL);
   nc_watchdog_start(shared, run->c->timeout, memory_limit);

   struct nc_child child = {.shared = shared};
   if (purpose & CHECK_STEPS)
      child.obs = nc_case_observer_add(run->c, run->pipeline, shared);
   if (purpose & COMPARE_OUTPUTS)
      nc_second_run_start(run->pipeline, shared);
   if (purpose & COMPARE_INPUT)
      nc_step_input_compare(run->pipeline, run->failed, purpose & FIND_CAUSES, shared);
   if (purpose & FIND_CAUSES)
      nc_crash_cause_start(run->c, run->pipeline, run->failed, nc_now() - run->start, shared);
   run->body(&child, run->data);
   nc_child_finish(&child);
}

static struct nc_shared_state *
look_into(struct run run, const struct nc_shared_state *failed, unsigned purpose)
{
   struct nc_shared_state *shared = nc_shared_state_create();
   shared->in_doubt = true;
   run.failed = failed;
   run_once(&run, shared, purpose);
   return shared;
}

/* Replaces the result's last finding, which is the crash, by one for each of its causes. */
static void
split_by_cause(struct run *run, const struct nc_shared_state *crashed, struct nc_result *result)
{
   if (!run->causes)
      run->causes = look_into(*run, crashed, FIND_CAUSES);
   struct nc_shared_state *shared = run->causes;

   const struct nc_finding crash = util_dynarray_pop(&result->findings, struct nc_finding);
   if (!shared->output[0])
      nc_append(&result->findings, struct nc_finding, crash);
   char *rest;
   for (char *cause = strtok_r(shared->output, " ", &rest); cause;
        cause = strtok_r(NULL, " ", &rest))
      nc_append(&result->findings, struct nc_finding, nc_finding_with_cause(result, crash, cause));
}

static bool
met_trouble(const struct nc_shared_state *shared)
{
   return shared->phase != NC_DONE || shared->num_findings;
}

/* One run up to the step serves for this and for the causes of a crash. */
static bool
blames_rightly(struct run *run, const struct nc_shared_state *failed)
{
   if (!nc_step_input_is_known(failed))
      return false;

   const bool has_causes = nc_crash_may_have_cause(run->c, failed);
   struct nc_shared_state *shared =
      look_into(*run, failed, COMPARE_INPUT | (has_causes ? FIND_CAUSES : 0));
   const bool right = !shared->in_doubt;
   if (right && has_causes)
      run->causes = shared;
   else
      nc_shared_state_destroy(shared);
   return right;
}

/* Fast mode may blame the wrong step, so whatever it meets is looked at again. Not so a hang, which
 * would take as long again; and what does not come back stands, as it may be a flake.
 */
static struct nc_shared_state *
run_first(struct run *run, int *status)
{
   struct nc_shared_state *first = nc_shared_state_create();
   first->fast_mode =
      run->c->may_use_fast_mode && !(run->c->checks & BITFIELD_BIT(NC_CHECK_CONTRACT));
   *status = run_once(run, first, CHECK_STEPS);
   const bool unsure = first->in_doubt || (met_trouble(first) && first->death != NC_DEATH_TIME);
   if (!first->fast_mode || !unsure || (WIFSIGNALED(*status) && first->death == NC_DEATH_NONE) ||
       blames_rightly(run, first))
      return first;

   struct nc_shared_state *again = nc_shared_state_create();
   const int status_again = run_once(run, again, CHECK_STEPS);
   if (met_trouble(first) && !met_trouble(again)) {
      nc_shared_state_destroy(again);
      return first;
   }
   nc_shared_state_destroy(first);
   *status = status_again;
   return again;
}

/* Looking for leaks is slow, so the first checkpoint that has one is found by halving. If none
 * has, the leak comes after the last step, and is ours.
 */
static void
hunt_leak(const struct run *run, struct nc_shared_state *whole, struct nc_result *result)
{
   struct nc_shared_state *earliest = whole;
   int earliest_status = 0;
   whole->phase = NC_IN_OUR_CODE;
   for (unsigned clean = 0, leaky = whole->checkpoints + 1; clean + 1 < leaky;) {
      struct nc_shared_state *part = nc_shared_state_create();
      const unsigned middle = part->last_checkpoint = (clean + leaky) / 2;
      const int status = run_once(run, part, CHECK_STEPS);
      if (part->phase == NC_DONE) {
         clean = middle;
         nc_shared_state_destroy(part);
         continue;
      }
      if (earliest != whole)
         nc_shared_state_destroy(earliest);
      earliest = part;
      earliest_status = status;
      leaky = middle;
   }
   nc_triage_crash(earliest, earliest_status, run->log, run->c->timeout, result);
   if (earliest != whole)
      nc_shared_state_destroy(earliest);
}

/* The checks hold several copies of a shader, so only a run without them tells whether it is Mesa
 * that needs too much.
 */
static struct nc_shared_state *
run_in_low_memory_mode(const struct run *run, struct nc_shared_state *full, int *status)
{
   struct nc_shared_state *shared = nc_shared_state_create();
   shared->low_memory_mode = true;
   nc_shared_state_copy_findings(shared, full);
   nc_shared_state_destroy(full);
   *status = run_once(run, shared, CHECK_STEPS);
   return shared;
}

/* A process uses one log for all its cases. What a child has written ends at the file's offset. */
static int
rewound_log(void)
{
   static int log;
   static pid_t owner;
   if (owner != getpid()) {
      owner = getpid();
      log = memfd_create("log", MFD_CLOEXEC);
   }
   if (log < 0 || (lseek(log, 0, SEEK_CUR) > KEPT_LOG_BYTES && ftruncate(log, 0) != 0))
      nc_give_up("make a log");
   lseek(log, 0, SEEK_SET);
   return log;
}

struct nc_result *
nc_child_run(void *mem_ctx, const struct nc_case *c, struct nc_pipeline *pipeline,
             void (*body)(const struct nc_child *, void *), void *data, char **output)
{
   struct run run = {c, pipeline, body, data, rewound_log(), .start = nc_now()};
   int status;
   struct nc_shared_state *shared = run_first(&run, &status);
   if (shared->death == NC_DEATH_MEMORY && c->may_use_fast_mode && !c->test)
      shared = run_in_low_memory_mode(&run, shared, &status);
   if (wants_second_run(c, shared))
      status = run_once(&run, shared, COMPARE_OUTPUTS);

   struct nc_result *result = nc_result_create(mem_ctx, c->name);
   name_origin(pipeline, result);
   nc_shared_state_read(shared, result);
   if (shared->phase != NC_DONE)
      nc_triage_crash(shared, status, run.log, c->timeout, result);
   else if (shared->leaked)
      hunt_leak(&run, shared, result);
   if (!result->own_failure && nc_crash_may_have_cause(c, shared) && !nc_interrupted())
      split_by_cause(&run, shared, result);
   result->status = status_of(c, result);
   result->seconds = nc_now() - run.start;
   if (output)
      *output = shared->output[0] ? ralloc_strdup(mem_ctx, shared->output) : NULL;

   if (run.causes)
      nc_shared_state_destroy(run.causes);
   nc_shared_state_destroy(shared);
   return result;
}
