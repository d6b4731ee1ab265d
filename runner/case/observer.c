/* SPDX-License-Identifier: MIT */

/* Follows a case's steps, keeps the shared state up to date, and has each change judged. A change
 * that is there when a step begins was made between steps, and is blamed on "before:PASS#N".
 */

#include "runner/case/observer.h"

#include <unistd.h>

#include "passes/table/specifications/specifications.h"
#include "runner/case/judge.h"
#include "runner/crash/livelock.h"
#include "runner/crash/watchdog.h"
#include "support/process.h"

#include "util/set.h"

static void
blame(const struct nc_case_observer *obs, enum nc_step_position position,
      const struct nc_step *step)
{
   nc_blame_set(&obs->shared->blame, position, step);
   obs->shared->blame.stages = obs->stages[step->depth];
}

static struct nc_pass_count *
count_of(struct nc_case_observer *obs, const struct nc_step *step)
{
   assert(step->pass_number < NC_MAX_PASSES);
   if (!obs->counts[step->pass_number])
      obs->counts[step->pass_number] = nc_shared_state_pass(obs->shared, step->id.pass);
   return obs->counts[step->pass_number];
}

/* The shared state says whose code has just run, and the log what it has leaked. */
static void
die_if_leaked(const struct nc_case_observer *obs)
{
   if (++obs->shared->checkpoints != obs->shared->last_checkpoint)
      return;
   if (nc_watchdog_has_leaked())
      _exit(1);
   nc_shared_state_close(obs->shared);
}

/* Hands control back to the outer step, or to the pipeline. */
static void
leave(struct nc_case_observer *obs, const struct nc_step *step)
{
   die_if_leaked(obs);
   obs->shared->input_hash = 0;
   if (obs->checker.depth)
      blame(obs, NC_AT_STEP, obs->steps[obs->checker.depth - 1]);
   else
      blame(obs, NC_AFTER_STEP, step);
   obs->shared->phase = NC_IN_MESA;
}

static bool
sees_gap(struct nc_case_observer *obs, nir_shader *shader)
{
   const struct nc_stage stage = {shader, nc_case_stage_of(obs, shader)->interface};
   return nc_checker_sees_gap(&obs->checker, &stage);
}

static bool
is_stop(const struct nc_case_observer *obs, const struct nc_step *step,
        enum nc_step_position position)
{
   return obs->c->stop.position == position && nc_same_call(&obs->c->stop, &step->id);
}

static void
judge_gap(struct nc_case_observer *obs, const struct nc_step *step, nir_shader *shader)
{
   char pass[NC_STEP_NAME_SIZE];
   struct nc_shared_state *shared = obs->shared;
   blame(obs, NC_BEFORE_STEP, step);
   shared->blame.stages &= BITFIELD_BIT(shader->info.stage);
   struct nc_pass_count *count =
      nc_shared_state_pass(shared, nc_step_id_name(&shared->blame.id, false, pass));
   count->steps++;
   nc_case_judge(obs, NULL, count, &(struct nc_step_tally){.is_last = true});
   nc_checker_leave_step(&obs->checker);

   /* NIR_PASS had already marked the metadata for the step that is about to begin. */
   if (!step->progress_guessed)
      nir_metadata_set_validation_flag(shader);
}

/* Both sides of a linking step are run with the other stages as they are at that moment. */
static void
relink(struct nc_case_observer *obs, const struct nc_step *step)
{
   obs->shared->phase = NC_IN_COPY;
   nc_pipeline_relink(obs->pipeline, step);
   obs->shared->phase = NC_IN_OUR_CODE;
}

/* A change that fast mode has missed is seen as the suspect's step begins, and so not blamed on it.
 */
static void
choose_tracking_mode(const struct nc_case_observer *obs, const struct nc_step *step)
{
   if (obs->c->suspect)
      nc_set_tracking_mode(strcmp(step->id.pass, obs->c->suspect) ? NC_FAST_MODE : NC_FULL_MODE);
}

static void
begin_step(void *data, struct nc_step *step)
{
   struct nc_case_observer *obs = data;
   struct nc_shared_state *shared = obs->shared;
   shared->phase = NC_IN_OUR_CODE;
   shared->input_hash = 0;
   choose_tracking_mode(obs, step);
   obs->stages[step->depth] = nc_pipeline_stages_of(obs->pipeline, step);
   nc_foreach_step_shader(shader, step) {
      if (sees_gap(obs, shader))
         judge_gap(obs, step, shader);
   }
   if (is_stop(obs, step, NC_BEFORE_STEP)) {
      nc_case_observer_keep_output(obs, step->shaders);
      nc_case_end(obs);
   }

   count_of(obs, step)->steps++;
   blame(obs, NC_AT_STEP, step);
   if (step->shaders[1])
      relink(obs, step);
   nc_foreach_step_shader(shader, step) {
      if (step->shaders[1])
         sees_gap(obs, shader);
      if (obs->checker.state->valid && !obs->checker.depth) {
         nc_case_check_analyses(
            obs, &(struct nc_analysis_point){obs->checker.state->snapshot, step->id.pass, shader});
      }
   }
   if (step->shader && !obs->checker.depth)
      shared->input_hash = nc_shader_state_sole_hash();
   obs->steps[obs->checker.depth] = step;
   obs->started[obs->checker.depth] = nc_now();
   nc_checker_begin_step(&obs->checker, step);
   shared->phase = NC_IN_MESA;
}

static void
judge_step(struct nc_case_observer *obs, const struct nc_step *step)
{
   struct nc_step_checker *checker = &obs->checker;
   if (step->shaders[1]) {
      nc_foreach_step_shader(shader, step)
         nc_case_record(obs, nc_checker_validate(checker, shader));
      relink(obs, step);
   }

   struct nc_step_tally tally = {0};
   bool progress = step->progress && !step->progress_guessed;
   unsigned before = 0, after = 0;
   for (unsigned i = 0; step->shaders[i]; i++) {
      progress |= nc_checker_sees_change(checker, step, step->shaders[i]);
      before += checker->state->instructions;
      tally.is_last = !step->shaders[i + 1];
      nc_case_judge(obs, step, count_of(obs, step), &tally);
      after += checker->state->instructions;
   }
   nc_checker_leave_step(checker);

   if (progress && nc_livelock_note(obs->livelock, obs->shared, step->pass_number, before, after)) {
      nc_case_report(obs, &obs->shared->livelock_blame, &nc_endless_loop);
      nc_case_end(obs);
   }
}

static void
report_broken_contract(struct nc_case_observer *obs)
{
   const struct nc_diagnostic diagnostic = {NC_CHECK_CONTRACT, obs->pipeline->broken_contract.kind,
                                            .message = obs->pipeline->broken_contract.message};
   obs->pipeline->broken_contract.kind = NULL;
   if (diagnostic.kind && (obs->c->checks & BITFIELD_BIT(NC_CHECK_CONTRACT)))
      nc_case_report(obs, &obs->shared->blame, &diagnostic);
}

static void
end_step(void *data, struct nc_step *step)
{
   struct nc_case_observer *obs = data;
   die_if_leaked(obs);
   obs->shared->phase = NC_IN_OUR_CODE;
   count_of(obs, step)->seconds += nc_now() - obs->started[obs->checker.depth - 1];
   blame(obs, NC_AT_STEP, step);
   obs->steps_ended++;
   choose_tracking_mode(obs, step);
   nc_pipeline_follow(obs->pipeline, step);
   report_broken_contract(obs);

   const bool last = is_stop(obs, step, NC_AFTER_STEP);
   if (last)
      nc_case_observer_keep_output(obs, step->shaders);
   nc_checker_end_step(&obs->checker, step);
   if (step->shader)
      judge_step(obs, step);
   if (last)
      nc_case_end(obs);
   leave(obs, step);
}

/* Plain Mesa would abort here, in the step under way or after the last. */
static void
validate_on_request(void *data, nir_shader *shader)
{
   struct nc_case_observer *obs = data;
   nc_case_record(obs, nc_checker_validate(&obs->checker, shader));
   obs->shared->phase = NC_IN_MESA;
}

static void
report_refusal(void *data, const char *kind, const char *message)
{
   struct nc_case_observer *obs = data;
   obs->shared->phase = NC_IN_OUR_CODE;
   nc_case_report(obs, &obs->shared->blame,
                  &(struct nc_diagnostic){NC_CHECK_CRASH, kind, .message = message});
   nc_case_end(obs);
}

static void
count_left_out(void *data, const char *pass)
{
   const struct nc_case_observer *obs = data;
   nc_shared_state_pass(obs->shared, pass)->left_out++;
}

struct nc_case_observer *
nc_case_observer_add(const struct nc_case *c, struct nc_pipeline *pipeline,
                     struct nc_shared_state *shared)
{
   struct nc_case_observer *obs = rzalloc(NULL, struct nc_case_observer);
   struct nc_check_context *ctx = ralloc(obs, struct nc_check_context);
   *ctx = (struct nc_check_context){
      c->checks,
      c->launches,
      c->invent,
      c->seed,
      c->num_invented,
      .has_focus = c->focus,
      .prove_all = c->prove,
      .prove_focus = !c->no_solver,
      .phase = &shared->phase,
      .analysis = &shared->blame.analysis,
      .seeks_claim = c->until.signature && c->until.check == NC_CHECK_CLAIMS && !c->until.analysis};
   *obs = (struct nc_case_observer){
      .c = c,
      .pipeline = pipeline,
      .shared = shared,
      .callbacks = {.begin = begin_step,
                    .end = end_step,
                    .validate = validate_on_request,
                    .refuses = report_refusal,
                    .left_out = count_left_out,
                    .data = obs},
      .checker = {ctx, .low_memory_mode = shared->low_memory_mode, .specify = nc_specify_step},
      .livelock = nc_livelock_create(obs),
      .reported = _mesa_set_create(obs, _mesa_hash_string, _mesa_key_string_equal),
   };

   const unsigned focus = c->focus ? nc_analysis_bit(c->focus, strlen(c->focus)) : 0;
   for (unsigned i = 0; i < NC_MAX_STAGES; i++) {
      obs->analyses[i] = (struct nc_analysis_plan){
         c->until.signature ? c->until.analysis : focus,
         .only_focus = c->until.signature || c->only_focus, .often = c->analyse_often};
   }

   /* A crash in an analysis comes back only if that is called. */
   if (c->until.analysis)
      ctx->checks |= BITFIELD_BIT(NC_CHECK_CLAIMS);

   if (shared->low_memory_mode) {
      ctx->checks &= ~(BITFIELD_BIT(NC_CHECK_ALIGNMENT) | BITFIELD_BIT(NC_CHECK_CONTRACT));
      nc_set_tracking_mode(NC_FAST_MODE_BARE);
   } else if (shared->fast_mode) {
      const unsigned bare = BITFIELD_BIT(NC_CHECK_INVALID_IR) | BITFIELD_BIT(NC_CHECK_ALIGNMENT) |
                            BITFIELD_BIT(NC_CHECK_CRASH) | BITFIELD_BIT(NC_CHECK_HANG);
      nc_set_tracking_mode(c->test || (c->checks & ~bare) ? NC_FAST_MODE : NC_FAST_MODE_BARE);
   }
   nc_add_observer(&obs->callbacks);
   return obs;
}

void
nc_case_observer_resume_after(struct nc_case_observer *obs, const struct nc_step *last,
                              nir_shader *const *shaders)
{
   obs->stages[last->depth] = nc_pipeline_stages_of(obs->pipeline, last);
   for (; *shaders; shaders++) {
      sees_gap(obs, *shaders);
      blame(obs, NC_AFTER_STEP, last);
      nc_case_check_analyses(obs,
                             &(struct nc_analysis_point){.snapshot = obs->checker.state->snapshot});
   }
   leave(obs, last);
}

void
nc_case_observer_keep_output(struct nc_case_observer *obs, nir_shader *const *shaders)
{
   for (unsigned i = 0; shaders[i]; i++)
      obs->output[i] = shaders[i];
}

void
nc_case_observer_finish(struct nc_case_observer *obs)
{
   if (!obs->checker.depth && obs->shared->status == NC_PASS && obs->pipeline->stages[0].shader) {
      obs->shared->phase = NC_IN_OUR_CODE;
      nc_case_check_analyses(obs,
                             &(struct nc_analysis_point){.snapshot = nc_shader_state_newest()});
   }
   nc_case_end(obs);
}
