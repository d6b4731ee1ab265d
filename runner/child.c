/* SPDX-License-Identifier: MIT */

#include "runner/child.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "passes/target.h"
#include "runner/autopsy.h"
#include "runner/guard.h"
#include "runner/process.h"
#include "runner/second_run.h"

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
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      status = finding->check == NC_CHECK_CRASH  ? NC_CRASH
               : finding->check == NC_CHECK_HANG ? NC_TIMEOUT
                                                 : NC_FAIL;
   }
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

struct nc_result *
nc_child_run(void *mem_ctx, const struct nc_case *c, struct nc_pipeline *pipeline,
             void (*body)(const struct nc_child *, void *), void *data, char **output)
{
   const double start = nc_now();
   struct nc_child child = {.journal = nc_journal_create()};
   const int log = memfd_create("log", MFD_CLOEXEC);
   if (log < 0)
      nc_give_up("make a log");

   int status = 0;
   for (bool second = false;; second = true) {
      child.journal->party = NC_IN_OUR_CODE;
      const pid_t pid = nc_fork();
      if (pid == 0) {
         dup2(log, STDOUT_FILENO);
         dup2(log, STDERR_FILENO);
         signal(SIGINT, SIG_DFL);
         signal(SIGTERM, SIG_DFL);
         nc_guard_start(child.journal, c->timeout, c->max_bytes);
         child.watch = second ? NULL : nc_watch_create(c, pipeline, child.journal);
         child.observer = second ? nc_second_run_start(c, pipeline, child.journal)
                                 : nc_watch_observer(child.watch);
         body(&child, data);
         nc_child_finish(&child);
      }
      status = nc_wait(pid);
      if (second || !wants_second_run(c, child.journal))
         break;
   }

   struct nc_result *result = nc_result_create(mem_ctx, c->name);
   name_origin(pipeline, result);
   nc_journal_read(child.journal, result);
   if (child.journal->party != NC_DONE)
      nc_autopsy(child.journal, status, log, c->timeout, result);
   result->status = status_of(c, result);
   result->seconds = nc_now() - start;
   if (output)
      *output = child.journal->output[0] ? ralloc_strdup(mem_ctx, child.journal->output) : NULL;

   close(log);
   nc_journal_destroy(child.journal);
   return result;
}
