/* SPDX-License-Identifier: MIT */

#include "runner/autopsy.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/signature.h"
#include "runner/spin.h"
#include "runner/symbol.h"

#define LOG_TAIL_SIZE 16384

static const struct nc_problem out_of_memory = {
   .check = NC_CHECK_CRASH,
   .kind = "out-of-memory",
   .message = "it runs out of memory (see --memory)",
};

static char *
log_tail(void *mem_ctx, int log)
{
   const off_t start = MAX2(lseek(log, 0, SEEK_END) - LOG_TAIL_SIZE, 0);
   char *text = rzalloc_size(mem_ctx, LOG_TAIL_SIZE + 1);
   return pread(log, text, LOG_TAIL_SIZE, start) > 0 ? text : "";
}

static char *
last_line(void *mem_ctx, const char *text)
{
   const char *end = text + strlen(text);
   while (end > text && end[-1] == '\n')
      end--;
   const char *newline = memrchr(text, '\n', end - text);
   const char *start = newline ? newline + 1 : text;
   return ralloc_strndup(mem_ctx, start, MIN2(end - start, 200));
}

static void
describe_signal(void *mem_ctx, const struct nc_journal *journal, int log,
                struct nc_problem *problem)
{
   const char *culprit = NULL;
   char *stack = ralloc_strdup(mem_ctx, "");
   unsigned shown = 0;
   /* Frame 0 is the handler, or a sanitizer's backtrace() above it. */
   for (int i = 1; i < journal->num_frames && shown < 6; i++) {
      const char *function = nc_function_at(mem_ctx, journal->frames[i]);
      if (!function || !strncmp(function, "__wrap_", strlen("__wrap_")) ||
          !strcmp(function, "on_fatal_signal"))
         continue;
      if (!strncmp(function, "nc_", strlen("nc_")) && shown)
         break;
      ralloc_asprintf_append(&stack, "%s %s\n", shown++ ? "from" : "in", function);
      culprit = culprit ? culprit : function;
   }

   const char *signal = sigabbrev_np(journal->signal);
   culprit = culprit ? culprit : "unknown";
   /* A pass that overruns an array dies in another function each time. So that only tells bugs
    * apart where the pass's name does not.
    */
   problem->kind = nc_is_helper_pass(journal->blame.pass)
                      ? ralloc_asprintf(mem_ctx, "SIG%s-%s", signal, culprit)
                      : ralloc_asprintf(mem_ctx, "SIG%s", signal);
   problem->message = journal->num_frames
                         ? ralloc_asprintf(mem_ctx, "SIG%s in %s", signal, culprit)
                         : ralloc_asprintf(mem_ctx, "SIG%s, and the stack is overwritten", signal);
   problem->detail = stack;

   const char *said = last_line(mem_ctx, log_tail(mem_ctx, log));
   if (journal->signal == SIGABRT && *said)
      problem->message = ralloc_asprintf(mem_ctx, "%s: %s", problem->message, said);
}

/* A sanitizer ends its report with "SUMMARY: AddressSanitizer: KIND FILE:LINE in FUNCTION". */
static bool
describe_sanitizer_report(void *mem_ctx, int log, struct nc_problem *problem)
{
   const char *text = log_tail(mem_ctx, log);
   const char *summary = strstr(text, "SUMMARY: ");
   if (!summary)
      return false;

   summary += strlen("SUMMARY: ");
   problem->message = ralloc_strndup(mem_ctx, summary, strcspn(summary, "\n"));
   char kind[64] = "";
   sscanf(problem->message, "%*s %63s", kind);
   if (!strcmp(kind, out_of_memory.kind)) {
      *problem = out_of_memory;
      return true;
   }

   const char *function = strstr(problem->message, " in ");
   if (strstr(problem->message, " leaked in "))
      problem->kind = "leak";
   else
      problem->kind = ralloc_asprintf(mem_ctx, "%s%s%s", kind, function ? "-" : "",
                                      function ? nc_function_name(mem_ctx, function + 4) : "");
   const char *frames = strstr(text, "    #0 ");
   const char *end = frames ? strstr(frames, "\n\n") : NULL;
   problem->detail = end ? ralloc_strndup(mem_ctx, frames, end + 1 - frames) : NULL;
   return true;
}

static struct nc_problem
describe_death(void *mem_ctx, const struct nc_journal *journal, int status, int log, double timeout)
{
   struct nc_problem problem = {.check = NC_CHECK_CRASH};
   const char *function;
   switch (journal->death) {
   case NC_DEATH_ASSERTION:
      function = nc_function_name(mem_ctx, journal->function);
      problem.kind = ralloc_asprintf(mem_ctx, "%s %s", journal->condition, function);
      problem.message = ralloc_asprintf(mem_ctx, "assertion `%s' fails in %s (%s)",
                                        journal->condition, function, journal->where);
      break;
   case NC_DEATH_MEMORY:
      return out_of_memory;
   case NC_DEATH_TIME:
      problem.check = NC_CHECK_HANG;
      problem.kind = "timeout";
      problem.message =
         ralloc_asprintf(mem_ctx, "it does not end within %g s of CPU time", timeout);
      break;
   case NC_DEATH_SIGNAL:
      if (!describe_sanitizer_report(mem_ctx, log, &problem))
         describe_signal(mem_ctx, journal, log, &problem);
      break;
   case NC_DEATH_NONE:
      if (describe_sanitizer_report(mem_ctx, log, &problem))
         break;
      problem.kind = "exit";
      problem.message =
         WIFSIGNALED(status)
            ? ralloc_asprintf(mem_ctx, "killed by SIG%s", sigabbrev_np(WTERMSIG(status)))
            : ralloc_asprintf(mem_ctx, "it exits with status %d: %s", WEXITSTATUS(status),
                              last_line(mem_ctx, log_tail(mem_ctx, log)));
      break;
   }
   return problem;
}

void
nc_autopsy(const struct nc_journal *journal, int status, int log, double timeout,
           struct nc_result *result)
{
   struct nc_problem problem = describe_death(result, journal, status, log, timeout);
   /* By someone else: the guard notes the rest, even if a damaged stack then kills it too. */
   const bool killed = WIFSIGNALED(status) && journal->death == NC_DEATH_NONE;
   /* It is we who want the copies, so the time and memory for them are ours to find. */
   const bool exhausted =
      problem.check == NC_CHECK_HANG || !strcmp(problem.kind, out_of_memory.kind);
   if (journal->party == NC_IN_OUR_CODE || (journal->party == NC_IN_COPY && exhausted) || killed) {
      result->own_failure = true;
      result->reason = ralloc_asprintf(result, "nircheck failed at %s: %s",
                                       journal->blame.step[0] ? journal->blame.step : "the start",
                                       problem.message);
      return;
   }

   if (journal->party == NC_IN_VALIDATOR) {
      problem.check = NC_CHECK_INVALID_IR;
      problem.message =
         ralloc_asprintf(result, "nir_validate cannot get through the IR: %s", problem.message);
   }

   if (journal->party == NC_IN_COPY) {
      problem.message = ralloc_asprintf(
         result, "Mesa cannot clone or serialize what the step leaves: %s", problem.message);
   }

   /* A loop that grows the shader can run out of time before it is plain, and in any of its steps.
    */
   const bool spinning = problem.check == NC_CHECK_HANG && journal->spinner.pass[0];
   nc_append(&result->findings, struct nc_finding,
             spinning ? nc_finding_create(result, &journal->spinner, &nc_endless_loop)
                      : nc_finding_create(result, &journal->blame, &problem));
}
