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
#include <unistd.h>

#include "ir/shader.h"
#include "ir/shortcuts.h"
#include "runner/case/child.h"
#include "support/process.h"

#define EXIT_UNREACHED 201

struct nc_probe {
   struct nc_case c;
   struct nc_step_id stop; /* at the step's start, or with NC_AFTER_STEP at its end */
   nc_probe_function *fn;
   void *data;
   struct blob *answer;
   struct nc_step_id ended[NC_MAX_STEP_DEPTH]; /* the last step at each depth */
   struct nc_observer stopper, closer;         /* before and after a candidate's own observer */
   int real_output, real_error;

   unsigned next_stages; /* for a gap: a bit for each stage of the step after it; else 0 */
   struct nc_step *step;
   nir_shader *shaders[NC_MAX_STAGES + 1]; /* that a candidate replaces; NULL ends them */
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

static unsigned
stages_of(nir_shader *const *shaders)
{
   unsigned stages = 0;
   for (; *shaders; shaders++)
      stages |= BITFIELD_BIT((*shaders)->info.stage);
   return stages;
}

/* After a step, the pipeline's own code may go on to any stage. */
static void
choose_shaders(struct nc_probe *probe, const struct nc_step *step)
{
   struct nc_stage now[NC_MAX_STAGES];
   nc_pipeline_current(&probe->c.pipeline, step->shaders, now);
   if (probe->stop.position != NC_AFTER_STEP)
      nc_select_stages(now, now, stages_of(step->shaders));
   else if (probe->next_stages & nc_stage_mask(now))
      nc_select_stages(now, now, probe->next_stages);
   nc_foreach_stage_in(stage, now)
      probe->shaders[stage - now] = stage->shader;
}

/* Returns only in a candidate's child. */
static void
stop_at(struct nc_probe *probe, struct nc_step *step)
{
   probe->step = step;
   choose_shaders(probe, step);
   if (setjmp(probe->hook))
      return;

   nc_limit_cpu_time(0);
   fflush(NULL);
   dup2(probe->real_output, STDOUT_FILENO);
   dup2(probe->real_error, STDERR_FILENO);
   const int status = probe->fn(probe, probe->data, probe->answer);
   fflush(NULL);
   _exit(status);
}

static void
stop_at_begin(void *data, struct nc_step *step)
{
   struct nc_probe *probe = data;
   if (!in_candidate(probe) && step->shaders[1])
      nc_pipeline_relink(&probe->c.pipeline, step);
   if (in_candidate(probe) || probe->stop.position == NC_AFTER_STEP ||
       !nc_same_call(&step->id, &probe->stop))
      return;
   if (probe->stop.position == NC_BEFORE_STEP) {
      blob_write_bytes(probe->answer, &probe->ended[step->depth], sizeof(step->id));
      blob_write_uint32(probe->answer, stages_of(step->shaders));
      _exit(0);
   }
   if (!step->shader)
      _exit(EXIT_UNREACHED);
   stop_at(probe, step);
   if (!step->progress_guessed)
      nir_metadata_set_validation_flag(step->shader);
}

static void
stop_at_end(void *data, struct nc_step *step)
{
   struct nc_probe *probe = data;
   if (in_candidate(probe)) {
      if (step->depth < probe->step->depth)
         nc_child_finish(&probe->child);
      return;
   }

   nc_pipeline_follow(&probe->c.pipeline, step);
   if (step->shaders[1])
      nc_pipeline_relink(&probe->c.pipeline, step);
   probe->ended[step->depth] = step->id;
   if (probe->stop.position == NC_AFTER_STEP && step->shader &&
       nc_same_call(&step->id, &probe->stop)) {
      stop_at(probe, step);
      if (probe->child.obs)
         nc_case_observer_resume_after(probe->child.obs, step, probe->shaders);
   }
}

static void
close_at_begin(void *data, struct nc_step *step)
{
   const struct nc_probe *probe = data;
   if (probe->stop.position == NC_AFTER_STEP && step->depth <= probe->step->depth)
      nc_child_finish(&probe->child);
}

/* A livelock only shows if the loop goes on. */
static void
close_at_end(void *data, struct nc_step *step)
{
   const struct nc_probe *probe = data;
   if (step->depth == probe->step->depth && probe->c.until.kind != NC_KIND_LIVELOCK)
      nc_child_finish(&probe->child);
}

static int
run_to_stop(void *data, struct blob *answer)
{
   struct nc_probe *probe = data;
   const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
   probe->answer = answer;
   probe->real_output = dup(STDOUT_FILENO);
   probe->real_error = dup(STDERR_FILENO);
   dup2(nowhere, STDOUT_FILENO);
   dup2(nowhere, STDERR_FILENO);

   if (probe->c.observer)
      nc_add_observer(probe->c.observer);
   nc_add_observer(&probe->stopper);
   nc_pipeline_run(&probe->c.pipeline);
   nc_pause_observers(true);
   if (in_candidate(probe))
      nc_child_finish(&probe->child);
   return EXIT_UNREACHED;
}

int
nc_probe_at(const struct nc_case *c, struct nc_step_id step, nc_probe_function *fn, void *data,
            void *mem_ctx, struct blob_reader *answer)
{
   const struct nc_child_limits limits = {.cpu_seconds = ceil(2 * c->timeout)};
   struct nc_probe probe = {
      .c = *c,
      .stop = step,
      .fn = fn,
      .data = data,
      .stopper = {.begin = stop_at_begin, .end = stop_at_end, .data = &probe},
      .closer = {.begin = close_at_begin, .end = close_at_end, .data = &probe},
   };

   /* Only a run can tell which step comes before another. */
   int status = 0;
   if (step.position == NC_BEFORE_STEP) {
      struct blob_reader previous;
      void *scratch = ralloc_context(NULL);
      status = nc_call_in_child(run_to_stop, &probe, limits, scratch, &previous);
      blob_copy_bytes(&previous, &probe.stop, sizeof(probe.stop));
      probe.next_stages = blob_read_uint32(&previous);
      probe.stop.position = NC_AFTER_STEP;
      ralloc_free(scratch);
   }
   if (status == 0)
      status = nc_call_in_child(run_to_stop, &probe, limits, mem_ctx, answer);
   return status == EXIT_UNREACHED ? NC_PROBE_UNREACHED : status;
}

unsigned
nc_probe_stages(const struct nc_probe *probe)
{
   return stages_of(probe->shaders);
}

struct nc_candidate
nc_probe_input(const struct nc_probe *probe)
{
   struct nc_pipeline *pipeline = (struct nc_pipeline *)&probe->c.pipeline;
   nir_shader *first = probe->shaders[0];
   const nir_function_impl *impl = nc_entry_impl(first);
   struct nc_candidate input = {
      .metadata =
         impl ? impl->valid_metadata & ~nir_metadata_not_properly_reset : nir_metadata_none,
   };
   if (probe->shaders[1])
      nc_pipeline_current(pipeline, probe->shaders, input.stages);
   else
      nc_list_stages(input.stages, first, nc_pipeline_stage(pipeline, first)->interface);
   return input;
}

/* A driver may hold on to the interface, as it does to the shader. */
static void
replace(struct nc_pipeline *pipeline, nir_shader *shader, const struct nc_candidate *candidate)
{
   const struct nc_stage *from = candidate->stages;
   nc_foreach_stage_in(stage, candidate->stages)
      from = stage->shader->info.stage == shader->info.stage ? stage : from;

   *nc_pipeline_stage(pipeline, shader)->interface =
      *nc_interface_clone(pipeline->mem_ctx, from->interface);
   nir_shader *copy = nc_shader_clone(NULL, from->shader);
   copy->options = shader->options;
   nir_shader_replace(shader, copy);

   nir_foreach_function_impl(impl, shader)
      nc_restore_metadata(impl, candidate->metadata);
}

static void
swap_in(const struct nc_child *child, void *data)
{
   struct nc_probe *probe = data;
   struct nc_pipeline *pipeline = &probe->c.pipeline;
   probe->child = *child;
   nc_add_observer(&probe->closer);

   /* The candidate may be the very shaders that it replaces, and lie on the stack that we leave. */
   struct nc_candidate *candidate =
      ralloc_memdup(pipeline->mem_ctx, probe->candidate, sizeof(*candidate));
   if (candidate->stages[1].shader)
      nc_clone_stages(candidate, candidate->stages, candidate->stages);
   for (nir_shader **shader = probe->shaders; *shader; shader++)
      replace(pipeline, *shader, candidate);

   pipeline->stand_ins = candidate->stages;
   nc_pipeline_relink(pipeline, NULL);
   if (probe->wants_output && child->obs)
      nc_case_observer_keep_output(child->obs, probe->shaders);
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
   } else if (candidate->invent) {
      c->invent = true;
      util_dynarray_init(&c->launches, c);
   }

   probe->candidate = candidate;
   probe->wants_output = output;
   struct nc_result *result = nc_child_run(mem_ctx, c, &probe->c.pipeline, swap_in, probe, output);
   ralloc_free(c);
   return result;
}
