/* SPDX-License-Identifier: MIT */

#include "runner/crash/crash_triage.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/crash/livelock.h"
#include "runner/signature.h"
#include "support/symbol.h"

#define CANNOT_COPY "Mesa cannot clone or serialize what the step leaves"

#define LOG_TAIL_SIZE 16384

static const struct nc_diagnostic out_of_memory = {
   .check = NC_CHECK_CRASH,
   .kind = "out-of-memory",
   .message = "it runs out of memory (see --memory)",
};

static char *
log_tail(void *mem_ctx, int log)
{
   const off_t end = lseek(log, 0, SEEK_CUR), start = MAX2(end - LOG_TAIL_SIZE, 0);
   char *text = rzalloc_size(mem_ctx, LOG_TAIL_SIZE + 1);
   return end > 0 && pread(log, text, end - start, start) > 0 ? text : "";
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
describe_signal(void *mem_ctx, const struct nc_shared_state *shared, int log,
                struct nc_diagnostic *diagnostic)
{
   const char *culprit = NULL;
   char *stack = ralloc_strdup(mem_ctx, "");
   unsigned shown = 0;
   /* Frame 0 is the handler, or a sanitizer's backtrace() above it. */
   for (int i = 1; i < shared->num_frames && shown < 6; i++) {
      const char *function = nc_function_at(mem_ctx, shared->frames[i], false);
      if (!function || !strncmp(function, "__wrap_", strlen("__wrap_")) ||
          !strcmp(function, "on_fatal_signal"))
         continue;
      if (!strncmp(function, "nc_", strlen("nc_")) && shown)
         break;
      ralloc_asprintf_append(&stack, "%s %s\n", shown++ ? "from" : "in", function);
      culprit = culprit ? culprit : function;
   }

   const char *signal = sigabbrev_np(shared->signal);
   culprit = culprit ? culprit : "unknown";
   /* A pass that overruns an array dies in another function each time. So that only tells bugs
    * apart where the pass's name does not.
    */
   diagnostic->kind =
      shared->blame.id.position == NC_AT_STEP && nc_is_helper_pass(shared->blame.id.pass)
         ? ralloc_asprintf(mem_ctx, "SIG%s-%s", signal, culprit)
         : ralloc_asprintf(mem_ctx, "SIG%s", signal);
   diagnostic->message =
      shared->num_frames ? ralloc_asprintf(mem_ctx, "SIG%s in %s", signal, culprit)
                         : ralloc_asprintf(mem_ctx, "SIG%s, and the stack is overwritten", signal);
   diagnostic->detail = stack;

   const char *said = last_line(mem_ctx, log_tail(mem_ctx, log));
   if (shared->signal == SIGABRT && *said)
      diagnostic->message = ralloc_asprintf(mem_ctx, "%s: %s", diagnostic->message, said);
}

/* A sanitizer ends its report with "SUMMARY: AddressSanitizer: KIND FILE:LINE in FUNCTION". */
static bool
describe_sanitizer_report(void *mem_ctx, int log, struct nc_diagnostic *diagnostic)
{
   const char *text = log_tail(mem_ctx, log);
   const char *summary = strstr(text, "SUMMARY: ");
   if (!summary)
      return false;

   summary += strlen("SUMMARY: ");
   diagnostic->message = ralloc_strndup(mem_ctx, summary, strcspn(summary, "\n"));
   char kind[64] = "";
   sscanf(diagnostic->message, "%*s %63s", kind);
   if (!strcmp(kind, out_of_memory.kind)) {
      *diagnostic = out_of_memory;
      return true;
   }

   const char *function = strstr(diagnostic->message, " in ");
   if (strstr(diagnostic->message, " leaked in "))
      diagnostic->kind = "leak";
   else
      diagnostic->kind = ralloc_asprintf(mem_ctx, "%s%s%s", kind, function ? "-" : "",
                                         function ? nc_function_name(mem_ctx, function + 4) : "");
   const char *frames = strstr(text, "    #0 ");
   const char *end = frames ? strstr(frames, "\n\n") : NULL;
   diagnostic->detail = end ? ralloc_strndup(mem_ctx, frames, end + 1 - frames) : NULL;
   return true;
}

static struct nc_diagnostic
describe_death(void *mem_ctx, const struct nc_shared_state *shared, int status, int log,
               double timeout)
{
   struct nc_diagnostic diagnostic = {.check = NC_CHECK_CRASH};
   const char *function;
   switch (shared->death) {
   case NC_DEATH_ASSERTION:
      function = nc_function_name(mem_ctx, shared->function);
      diagnostic.kind = ralloc_asprintf(mem_ctx, "%s %s", shared->condition, function);
      diagnostic.message = ralloc_asprintf(mem_ctx, "assertion `%s' fails in %s (%s)",
                                           shared->condition, function, shared->where);
      break;
   case NC_DEATH_MEMORY:
      return out_of_memory;
   case NC_DEATH_TIME:
      diagnostic.check = NC_CHECK_HANG;
      diagnostic.kind = "timeout";
      diagnostic.message =
         ralloc_asprintf(mem_ctx, "it does not end within %g s of CPU time", timeout);
      break;
   case NC_DEATH_SIGNAL:
      if (!describe_sanitizer_report(mem_ctx, log, &diagnostic))
         describe_signal(mem_ctx, shared, log, &diagnostic);
      break;
   case NC_DEATH_NONE:
      if (describe_sanitizer_report(mem_ctx, log, &diagnostic))
         break;
      diagnostic.kind = "exit";
      diagnostic.message =
         WIFSIGNALED(status)
            ? ralloc_asprintf(mem_ctx, "killed by SIG%s", sigabbrev_np(WTERMSIG(status)))
            : ralloc_asprintf(mem_ctx, "it exits with status %d: %s", WEXITSTATUS(status),
                              last_line(mem_ctx, log_tail(mem_ctx, log)));
      break;
   }
   return diagnostic;
}

void
nc_triage_crash(const struct nc_shared_state *shared, int status, int log, double timeout,
                struct nc_result *result)
{
   struct nc_diagnostic diagnostic = describe_death(result, shared, status, log, timeout);
   /* By someone else: the watchdog notes the rest, even if a damaged stack then kills it too. */
   const bool killed = WIFSIGNALED(status) && shared->death == NC_DEATH_NONE;
   /* It is we who want the copies, so the time and memory for them are ours to find. */
   const bool exhausted =
      diagnostic.check == NC_CHECK_HANG || !strcmp(diagnostic.kind, out_of_memory.kind);
   if (shared->phase == NC_IN_OUR_CODE || (shared->phase == NC_IN_COPY && exhausted) || killed) {
      char name[NC_STEP_NAME_SIZE];
      result->own_failure = true;
      result->reason = ralloc_asprintf(
         result, "nircheck failed at %s: %s",
         shared->blame.id.n ? nc_step_id_name(&shared->blame.id, true, name) : "the start",
         diagnostic.message);
      return;
   }

   if (shared->phase == NC_IN_VALIDATOR) {
      diagnostic.check = NC_CHECK_INVALID_IR;
      diagnostic.message =
         ralloc_asprintf(result, "nir_validate cannot get through the IR: %s", diagnostic.message);
   }

   if (shared->phase == NC_IN_COPY) {
      diagnostic.message = ralloc_asprintf(result, CANNOT_COPY ": %s", diagnostic.message);
   }

   /* A loop that grows the shader can run out of time before it is plain, and in any of its steps.
    */
   const bool in_livelock = diagnostic.check == NC_CHECK_HANG && shared->livelock_blame.id.n;
   nc_append(&result->findings, struct nc_finding,
             in_livelock ? nc_finding_create(result, &shared->livelock_blame, &nc_endless_loop)
                         : nc_finding_create(result, &shared->blame, &diagnostic));
}

bool
nc_crashed_in_copy(const struct nc_finding *finding)
{
   return nc_starts_with(finding->message, CANNOT_COPY);
}
