/* SPDX-License-Identifier: MIT */

/* The probe's process waits inside a step hook. A candidate's child swaps its shader in and jumps
 * back to that hook, which returns into the pipeline as if nothing had happened.
 *
 * What happens between two steps, "before:PASS#N" or "after:PASS#N", is probed from the end of the
 * earlier one to the start of the later.
 */

#include "runner/case/probe.h"

#include <fcntl.h>
#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/shader.h"
#include "runner/case/child.h"
#include "support/process.h"

#define EXIT_UNREACHED 201

struct nc_probe {
   struct nc_case c;
   const char *stop;   /* the step to stop at */
   bool between_steps; /* at its end, that is */
   int (*fn)(struct nc_probe *, void *);
   void *data;
   char ended[NC_MAX_STEP_DEPTH][NC_STEP_NAME_SIZE]; /* the last step at each depth */
   char *previous; /* shared with the caller: the step before `stop` */
   int real_output, real_error;

   struct nc_step *step;
   jmp_buf hook;

   /* In a candidate's child. */
   const struct nc_candidate *candidate;
   bool wants_output;
   struct nc_child child;
};

static bool
in_candidate(const struct nc_probe *probe)
{
   return probe->child.shared;
}

/* A loop's hang only shows if the loop goes on. */
static bool
runs_to_the_end(const struct nc_probe *probe)
{
   const char *until = probe->c.until;
   return until && !strncmp(until, "hang-", 5) && !strcmp(strrchr(until, '-'), "-loop");
}

/* Returns only in a candidate's child. */
static void
stop_at(struct nc_probe *probe, struct nc_step *step)
{
   probe->step = step;
   if (setjmp(probe->hook))
      return;

   nc_limit_cpu_time(0);
   fflush(NULL);
   dup2(probe->real_output, STDOUT_FILENO);
   dup2(probe->real_error, STDERR_FILENO);
   const int status = probe->fn(probe, probe->data);
   fflush(NULL);
   _exit(status);
}

static bool
skip_step(void *data, const struct nc_step *step)
{
   const struct nc_probe *probe = data;
   return probe->c.skip_step(probe->c.data, step);
}

static void
begin_step(void *data, struct nc_step *step)
{
   struct nc_probe *probe = data;
   if (!in_candidate(probe)) {
      if (probe->between_steps || strcmp(step->name, probe->stop) != 0)
         return;
      if (!probe->fn) {
         nc_copy_text(probe->previous, probe->ended[step->depth], NC_STEP_NAME_SIZE);
         _exit(0);
      }
      if (!step->shader)
         _exit(EXIT_UNREACHED);
      stop_at(probe, step);
      nir_metadata_set_validation_flag(step->shader);
   }

   probe->child.observer->begin(probe->child.observer->data, step);
   if (probe->between_steps && step->depth <= probe->step->depth)
      nc_child_finish(&probe->child);
}

static void
end_step(void *data, struct nc_step *step)
{
   struct nc_probe *probe = data;
   if (in_candidate(probe)) {
      if (step->depth < probe->step->depth)
         nc_child_finish(&probe->child);
      probe->child.observer->end(probe->child.observer->data, step);
      if (step->depth == probe->step->depth && !runs_to_the_end(probe))
         nc_child_finish(&probe->child);
      return;
   }

   nc_pipeline_follow(&probe->c.pipeline, step);
   nc_set_text(probe->ended[step->depth], step->name);
   if (probe->between_steps && step->shader && !strcmp(step->name, probe->stop)) {
      stop_at(probe, step);
      if (probe->child.obs)
         nc_case_observer_resume_after(probe->child.obs, step);
   }
}

static void
validate(void *data, nir_shader *shader)
{
   const struct nc_probe *probe = data;
   if (in_candidate(probe) && probe->child.observer->validate)
      probe->child.observer->validate(probe->child.observer->data, shader);
}

static void
refuses(void *data, const char *kind, const char *message)
{
   const struct nc_probe *probe = data;
   if (in_candidate(probe) && probe->child.observer->refuses)
      probe->child.observer->refuses(probe->child.observer->data, kind, message);
}

static NORETURN void
run_to_stop(struct nc_probe *probe)
{
   const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
   probe->real_output = dup(STDOUT_FILENO);
   probe->real_error = dup(STDERR_FILENO);
   dup2(nowhere, STDOUT_FILENO);
   dup2(nowhere, STDERR_FILENO);
   nc_limit_cpu_time(ceil(2 * probe->c.timeout));

   const struct nc_observer observer = {
      .skip = probe->c.skip_step ? skip_step : NULL,
      .begin = begin_step,
      .end = end_step,
      .validate = validate,
      .refuses = refuses,
      .data = probe,
   };
   nc_observe(&observer);
   nc_pipeline_run(&probe->c.pipeline);
   nc_observe(NULL);
   if (in_candidate(probe))
      nc_child_finish(&probe->child);
   _exit(EXIT_UNREACHED);
}

static int
run_probe(struct nc_probe *probe)
{
   const pid_t pid = nc_fork();
   if (pid == 0)
      run_to_stop(probe);

   const int status = nc_wait(pid);
   if (!WIFEXITED(status))
      return NC_PROBE_DIED;
   return WEXITSTATUS(status) == EXIT_UNREACHED ? NC_PROBE_UNREACHED : WEXITSTATUS(status);
}

int
nc_probe_at(const struct nc_case *c, const char *step, int (*fn)(struct nc_probe *, void *),
            void *data)
{
   struct nc_probe probe = {
      .c = *c,
      .stop = nc_step_proper(step),
      .previous = nc_shared_alloc(NC_STEP_NAME_SIZE),
   };

   /* Only a run can tell which step comes before another. */
   int status = 0;
   char previous[NC_STEP_NAME_SIZE];
   if (!strncmp(step, "before:", strlen("before:"))) {
      status = run_probe(&probe);
      nc_set_text(previous, probe.previous);
      probe.stop = previous;
   }

   probe.between_steps = nc_is_between_steps(step);
   probe.fn = fn;
   probe.data = data;
   if (status == 0)
      status = run_probe(&probe);
   nc_shared_free(probe.previous, NC_STEP_NAME_SIZE);
   return status;
}

struct nc_candidate
nc_probe_input(const struct nc_probe *probe)
{
   const nir_function_impl *impl = nc_entry_impl(probe->step->shader);
   return (struct nc_candidate){
      .shader = probe->step->shader,
      .interface = probe->c.pipeline.stages[0].interface,
      .metadata =
         impl ? impl->valid_metadata & ~nir_metadata_not_properly_reset : nir_metadata_none,
   };
}

static void
swap_in(const struct nc_child *child, void *data)
{
   struct nc_probe *probe = data;
   const struct nc_candidate *candidate = probe->candidate;
   struct nc_pipeline *pipeline = &probe->c.pipeline;
   nir_shader *shader = probe->step->shader;
   probe->child = *child;

   /* A driver may hold on to the map, as it does to the shader. */
   *pipeline->stages[0].interface = *nc_interface_clone(pipeline->mem_ctx, candidate->interface);
   nir_shader *copy = nir_shader_clone(NULL, candidate->shader);
   copy->options = shader->options;
   nir_shader_replace(shader, copy);

   nir_foreach_function_impl(impl, shader)
      nc_restore_metadata(impl, candidate->metadata);

   if (probe->wants_output && child->obs)
      nc_case_observer_keep_output(child->obs, shader);
   longjmp(probe->hook, 1);
}

struct nc_result *
nc_probe_try(void *mem_ctx, struct nc_probe *probe, const struct nc_candidate *candidate,
             double timeout, char **output)
{
   /* The child goes on using this after it has jumped out of here. */
   struct nc_case *c = ralloc(NULL, struct nc_case);
   *c = probe->c;
   c->timeout = timeout;
   if (candidate->launch) {
      c->invent = false;
      util_dynarray_init(&c->launches, c);
      nc_append(&c->launches, const struct nc_launch *, nc_launch_clone(c, candidate->launch));
   }

   probe->candidate = candidate;
   probe->wants_output = output;
   struct nc_result *result = nc_child_run(mem_ctx, c, &probe->c.pipeline, swap_in, probe, output);
   ralloc_free(c);
   return result;
}
