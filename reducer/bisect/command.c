/* SPDX-License-Identifier: MIT */

/* Bisecting with another program as the judge.
 *
 * The first bad step is looked for by stopping the pipeline early, which skips nothing that a later
 * step could depend on. While earlier steps are then skipped, the shader must be good before that
 * step and bad after it, so the lack of a step is never taken for the failure. Only for a program
 * that cannot judge a half-lowered shader are steps skipped with the pipeline run to its end.
 */

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reducer/bisect/bisect.h"
#include "support/file.h"
#include "support/process.h"

#define STATUS_SKIP 125

struct judge {
   struct nc_bisection *bisection;
   struct nc_case c;
   struct nc_step_log *log;
   struct nc_bisect_run plan;
   const char **argv;
   unsigned path_arg;
   double deadline;
};

static enum nc_judgement
give_up(struct judge *judge, const char *why)
{
   if (!judge->bisection->error)
      judge->bisection->error = ralloc_asprintf(judge->bisection, "%s: %s", judge->argv[0], why);
   return NC_UNTESTABLE;
}

/* The program's output goes to standard error, and leaves standard output to the result. */
static enum nc_judgement
ask(struct judge *judge, const char *path)
{
   posix_spawn_file_actions_t actions;
   posix_spawn_file_actions_init(&actions);
   posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
   judge->argv[judge->path_arg] = path;
   pid_t pid;
   const int error =
      posix_spawnp(&pid, judge->argv[0], &actions, NULL, (char **)judge->argv, environ);
   posix_spawn_file_actions_destroy(&actions);
   if (error)
      return give_up(judge, strerror(error));

   const int status = nc_wait(pid);
   if (!WIFEXITED(status))
      return give_up(judge, strsignal(WTERMSIG(status)));
   if (WEXITSTATUS(status) > 127)
      return give_up(judge, "an exit status above 127 ends the bisection");
   return WEXITSTATUS(status) == STATUS_SKIP ? NC_UNTESTABLE : status ? NC_BAD : NC_GOOD;
}

static enum nc_judgement
judge_run(struct judge *judge, const struct nc_step_record *goal, const bool *keep)
{
   if (judge->bisection->error || nc_interrupted())
      return NC_UNTESTABLE;

   judge->plan.goal = goal;
   judge->plan.keep = keep;
   struct nc_result *result = nc_step_log_replay(NULL, judge->log, &judge->c, &judge->plan);
   const bool usable = judge->log->wrote_after && (goal || result->status == NC_PASS);
   ralloc_free(result);
   return usable ? ask(judge, judge->plan.after_path) : NC_UNTESTABLE;
}

static enum nc_judgement
judge_selection(void *data, const bool *keep)
{
   struct judge *judge = data;
   const enum nc_judgement after = judge_run(judge, judge->plan.goal, keep);
   if (after != NC_BAD || !judge->plan.goal)
      return after;
   return judge->log->wrote_before && ask(judge, judge->plan.before_path) == NC_GOOD
             ? NC_BAD
             : NC_UNTESTABLE;
}

/* The steps that changed the shader, and what is known of the shader after each. */
struct history {
   const struct nc_step_record **steps;
   int *judgements; /* enum nc_judgement, or -1 */
   int length;
};

static enum nc_judgement
judge_after(struct judge *judge, struct history *history, int i)
{
   if (judge->deadline > 0 && nc_now() > judge->deadline && history->judgements[i] < 0)
      return give_up(judge, "the time ran out before the first bad step was found");
   if (history->judgements[i] < 0)
      history->judgements[i] = judge_run(judge, history->steps[i], NULL);
   return history->judgements[i];
}

/* The step nearest to the middle of those between two that can be judged, or -1. */
static int
testable_between(struct judge *judge, struct history *history, int good, int bad)
{
   const int middle = (good + bad) / 2;
   for (int i = 1; i <= bad - good; i++) {
      const int step = i % 2 ? middle - i / 2 : middle + i / 2;
      if (step > good && step < bad && judge_after(judge, history, step) != NC_UNTESTABLE)
         return step;
   }
   return -1;
}

/* NULL if the shaders just before the first bad one cannot be judged. */
static const struct nc_step_record *
first_bad_step(struct judge *judge, struct history *history)
{
   /* A program may well dislike a shader that is not lowered yet. */
   int bad = history->length - 1, good = 0;
   while (good < bad && judge_after(judge, history, good) != NC_GOOD)
      good++;
   if (good == bad) {
      while (bad > 0 && history->judgements[bad - 1] == NC_BAD)
         bad--;
      return bad ? NULL : history->steps[0];
   }

   for (int step; (step = testable_between(judge, history, good, bad)) >= 0;)
      *(history->judgements[step] == NC_GOOD ? &good : &bad) = step;
   return bad == good + 1 ? history->steps[bad] : NULL;
}

static struct history
list_changes(void *mem_ctx, const struct nc_step_log *log)
{
   struct history history = {
      .steps = ralloc_array(mem_ctx, const struct nc_step_record *, log->length),
      .judgements = ralloc_array(mem_ctx, int, log->length),
   };
   for (unsigned i = 0; i < log->length; i++) {
      history.steps[history.length] = &log->steps[i];
      history.judgements[history.length] = -1;
      history.length += log->steps[i].changed && !log->steps[i].depth;
   }
   return history;
}

static void
bisect(struct judge *judge, const struct nc_result *result)
{
   struct nc_bisection *bisection = judge->bisection;
   struct history history = list_changes(bisection, judge->log);
   if (!history.length || (*result->reason && !result->findings.size)) {
      bisection->error = *result->reason ? result->reason : "the pipeline made no shader";
      return;
   }

   const enum nc_judgement last = judge_after(judge, &history, history.length - 1);
   if (last != NC_BAD) {
      bisection->no_failure = last == NC_GOOD;
      give_up(judge, last == NC_GOOD ? "it finds the pipeline's last shader good"
                                     : "it cannot judge the pipeline's last shader");
      return;
   }

   struct nc_needs_search search = {
      .log = judge->log,
      .goal = first_bad_step(judge, &history),
      .judge = judge_selection,
      .data = judge,
      .deadline = judge->deadline,
   };
   judge->plan.goal = search.goal;
   if (search.goal)
      judge->log->length = search.goal - judge->log->steps + 1;
   if (!bisection->error)
      nc_bisection_fill(bisection, &search);
}

struct nc_bisection *
nc_bisect_command(void *mem_ctx, const struct nc_case *c, const char *const *command,
                  double seconds)
{
   struct nc_bisection *bisection = rzalloc(mem_ctx, struct nc_bisection);
   struct judge judge = {.bisection = bisection, .c = *c};
   judge.deadline = seconds > 0 ? nc_now() + seconds : 0;
   judge.c.checks = BITFIELD_BIT(NC_CHECK_INVALID_IR);
   while (command[judge.path_arg])
      judge.path_arg++;
   judge.argv = rzalloc_array(bisection, const char *, judge.path_arg + 2);
   memcpy(judge.argv, command, judge.path_arg * sizeof(*command));

   const char *temporary = getenv("TMPDIR");
   char *folder =
      nc_path_join(bisection, temporary && *temporary ? temporary : "/tmp", "nircheck-XXXXXX");
   if (!mkdtemp(folder)) {
      bisection->error = ralloc_asprintf(bisection, "cannot make %s: %s", folder, strerror(errno));
      return bisection;
   }
   judge.plan.before_path = nc_path_join(bisection, folder, "before.nir");
   judge.plan.after_path = nc_path_join(bisection, folder, "shader.nir");

   struct nc_result *result;
   judge.log = nc_step_log_record(bisection, &judge.c, &result);
   bisect(&judge, result);
   nc_step_log_free(judge.log);
   unlink(judge.plan.before_path);
   unlink(judge.plan.after_path);
   rmdir(folder);
   return bisection;
}
