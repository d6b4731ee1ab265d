/* SPDX-License-Identifier: MIT */

/* Keeps the shared state up to date, writes the step checker's verdicts to it, and ends the case
 * when it cannot or need not go on. A change that is there when a step begins was made between
 * steps, and is blamed on "before:PASS#N".
 */

#include "passes/table/postconditions/postconditions.h"
#include "runner/case/observer.h"

#include <unistd.h>

#include "ir/text.h"
#include "runner/case/livelock.h"
#include "runner/case/watchdog.h"
#include "support/process.h"
#include "validate/claims/analyses.h"
#include "validate/step_checker.h"

#include "util/set.h"

#define MAX_DETAIL_LINES 12

struct nc_case_observer {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   struct nc_shared_state *shared;
   struct nc_observer callbacks;
   struct nc_step_checker checker;
   struct nc_analysis_plan analyses[NC_MAX_STAGES];
   struct nc_livelock *livelock;
   struct set *reported; /* signatures and kinds of input UB */
   bool broke_contract;

   /* By the checker's depth. */
   const struct nc_step *steps[NC_MAX_STEP_DEPTH];
   double started[NC_MAX_STEP_DEPTH];
   unsigned stages[NC_MAX_STEP_DEPTH];          /* as in nc_blame */
   struct nc_pass_count *counts[NC_MAX_PASSES]; /* in the shared state, by a step's pass_number */

   nir_shader *output[NC_MAX_STAGES + 1]; /* to hand over at the end; NULL ends them */
   unsigned steps_ended;
};

static struct nc_stage *
stage_of(const struct nc_case_observer *obs, const nir_shader *shader)
{
   return nc_pipeline_stage(obs->pipeline, shader);
}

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

static bool
is_new(struct nc_case_observer *obs, const char *name)
{
   if (_mesa_set_search(obs->reported, name))
      return false;
   _mesa_set_add(obs->reported, ralloc_strdup(obs, name));
   return true;
}

static const char *
shorten(void *mem_ctx, const char *detail)
{
   const char *end = detail;
   for (unsigned line = 0; line < MAX_DETAIL_LINES && end; line++)
      end = strchr(end + 1, '\n');
   return end && end[1] ? ralloc_asprintf(mem_ctx, "%.*s\n...\n", (int)(end - detail), detail)
                        : detail;
}

static void
report(struct nc_case_observer *obs, const struct nc_blame *blamed,
       const struct nc_diagnostic *diagnostic)
{
   struct nc_finding finding = nc_finding_create(obs, blamed, diagnostic);
   if (*finding.detail)
      finding.detail = shorten(obs, finding.detail);
   if (is_new(obs, finding.signature))
      nc_shared_state_add(obs->shared, NC_LIST_FINDINGS, &finding);

   /* From here on a second run, which repairs no metadata, could rightly take another path. */
   obs->broke_contract |= diagnostic->check == NC_CHECK_CONTRACT;
}

static void
hand_over_output(struct nc_case_observer *obs)
{
   struct nc_neighbours now = {0};
   nc_pipeline_current(obs->pipeline, obs->output, now.stages);
   now.num_stages = nc_count_stages(now.stages);
   if (obs->c->on_stop) {
      struct nc_interface interface = *stage_of(obs, obs->output[0])->interface;
      interface.neighbours = now.num_stages > 1 ? &now : NULL;
      obs->c->on_stop(obs->c->data, obs->output[0], &interface);
      return;
   }

   struct nc_stage output[NC_MAX_STAGES] = {0};
   for (unsigned i = 0; obs->output[i]; i++)
      output[i].shader = obs->output[i];
   nc_set_text(obs->shared->output, nc_stages_write(obs, output));
}

static NORETURN void
end_case(struct nc_case_observer *obs)
{
   const struct nc_goal *goal = &obs->c->until;
   obs->shared->leaked =
      (!goal->signature || goal->kind == NC_KIND_LEAK) && nc_watchdog_has_leaked();

   /* Writing out invalid IR may crash, which must not undo the result. */
   obs->shared->phase = NC_DONE;
   if (obs->output[0])
      hand_over_output(obs);
   nc_shared_state_close(obs->shared);
}

static bool
is_invalid(const struct nc_verdict *verdict)
{
   return verdict->checks[NC_CHECK_INVALID_IR].kind == NC_DIFFERS;
}

/* Writes a verdict on the step in `blame`, and frees it. */
static void
record(struct nc_case_observer *obs, struct nc_verdict *verdict)
{
   struct nc_shared_state *shared = obs->shared;
   util_dynarray_foreach(&verdict->diagnostics, struct nc_diagnostic, diagnostic)
      report(obs, &shared->blame, diagnostic);
   util_dynarray_foreach(&verdict->input_ub, struct nc_input_ub, ub) {
      if (is_new(obs, ralloc_asprintf(verdict, "%s %d", ub->kind, ub->invented_inputs)))
         nc_shared_state_add(shared, NC_LIST_FAULTS, ub);
   }

   const bool invalid = is_invalid(verdict);
   ralloc_free(verdict);
   if (invalid && !(obs->c->checks & BITFIELD_BIT(NC_CHECK_INVALID_IR))) {
      char pass[NC_STEP_NAME_SIZE];
      shared->status = NC_SKIP;
      snprintf(shared->reason, sizeof(shared->reason),
               "%s leaves invalid IR, and that check is off",
               nc_step_id_name(&shared->blame.id, false, pass));
   }

   const char *goal = obs->c->until.signature;
   if (invalid || (goal && _mesa_set_search(obs->reported, goal)) ||
       (shared->fast_mode && shared->num_findings))
      end_case(obs);
}

static void
note_change(struct nc_case_observer *obs, const struct nc_step *step, const char *name)
{
   struct nc_shared_state *shared = obs->shared;
   const struct nc_shader_state *state = obs->checker.state;
   nc_shared_state_add(shared, NC_LIST_HISTORY, &(struct nc_step_mark){name, state->instructions});
   if (step && (obs->checker.ctx->checks & BITFIELD_BIT(NC_CHECK_CONTRACT)) &&
       !obs->broke_contract && shared->num_hashes < NC_MAX_HASHES) {
      unsigned index = 0;
      while (step->shaders[index] != state->shader)
         index++;
      shared->hashes[shared->num_hashes++] =
         (struct nc_step_hash){state->hash, obs->steps_ended, index};
   }
}

static void
check_postconditions(struct nc_verdict *verdict, const struct nc_step *step, nir_shader *before)
{
   const struct nc_broken_promise broken = nc_check_postconditions(verdict, step, before);
   if (broken.kind) {
      nc_verdict_report(verdict, (struct nc_diagnostic){.check = NC_CHECK_CONTRACT,
                                                        .kind = broken.kind,
                                                        .message = broken.message,
                                                        .detail = broken.detail});
   }
}

/* What the verdicts on a step's shaders have added to its pass's count. */
struct tally {
   bool changed, compared, partial, proved, explained;
   bool is_last; /* the shader that is to be judged now */
};

/* A step counts once, and as compared only if that is so for each shader that it has changed. */
static void
count_change(struct nc_case_observer *obs, const struct nc_verdict *verdict,
             struct nc_pass_count *count, struct tally *tally)
{
   const struct tally old = *tally;
   tally->changed = true;
   tally->compared = (old.compared || !old.changed) && nc_verdict_compared(verdict);
   tally->partial = tally->compared && (old.partial || nc_verdict_partial(verdict));
   tally->proved = (old.proved || !old.changed) && nc_verdict_proved(verdict);
   count->proved = count->proved - old.proved + tally->proved;
   count->compared = count->compared - old.compared + tally->compared;
   count->partial = count->partial - old.partial + tally->partial;

   const char *reason = nc_verdict_reason(verdict);
   if (reason && !old.explained &&
       (obs->c->checks & (NC_RUNNING_CHECKS | BITFIELD_BIT(NC_CHECK_CLAIMS)))) {
      nc_shared_state_add(obs->shared, NC_LIST_NOT_COMPARED, &(struct nc_tally){reason, 1});
      tally->explained = true;
   }
}

/* Judges one shader of what is in `blame`: the step or, if that is NULL, the gap before one. */
static void
judge(struct nc_case_observer *obs, const struct nc_step *step, struct nc_pass_count *count,
      struct tally *tally)
{
   struct nc_step_checker *checker = &obs->checker;
   const bool counted = checker->changed && !checker->is_first;
   count->changed += counted && !tally->changed;
   checker->ctx->library = obs->pipeline->library;
   checker->ctx->focused = obs->c->focus && !strcmp(obs->c->focus, count->pass);
   checker->ctx->out_of_time = nc_watchdog_checks_are_late();
   struct nc_verdict *verdict =
      nc_checker_judge(checker, step, stage_of(obs, checker->state->shader)->interface);

   if (step && !step->shaders[1] && !is_invalid(verdict) && checker->before && checker->state->snapshot &&
       (obs->c->checks & BITFIELD_BIT(NC_CHECK_CONTRACT)))
      check_postconditions(verdict, step, checker->before->shader);
   if (counted)
      count_change(obs, verdict, count, tally);
   if (checker->needs_full_mode) {
      obs->shared->in_doubt = true;
      end_case(obs);
   }

   char name[NC_STEP_NAME_SIZE];
   if (!is_invalid(verdict) && checker->changed)
      note_change(obs, step, nc_step_id_name(&obs->shared->blame.id, true, name));
   const bool worth_telling = checker->changed || (!tally->changed && tally->is_last);
   if (!is_invalid(verdict) && obs->c->on_step && checker->state->snapshot && worth_telling &&
       (checker->before || checker->is_first)) {
      obs->c->on_step(obs->c->data, nc_step_id_name(&obs->shared->blame.id, true, name),
                      checker->before, checker->state->snapshot);
   }
   record(obs, verdict);
}

/* Tests Mesa's analyses on a shader, which a finding names by what is in `blame`. */
static void
check_analyses(struct nc_case_observer *obs, const struct nc_analysis_point *point)
{
   struct nc_check_context *ctx = obs->checker.ctx;
   if (!(ctx->checks & BITFIELD_BIT(NC_CHECK_CLAIMS)) || obs->c->skip_analyses ||
       !point->snapshot || nc_watchdog_checks_are_late())
      return;

   ctx->library = obs->pipeline->library;
   ctx->focused = obs->c->focus && point->pass && !strcmp(obs->c->focus, point->pass);
   struct nc_verdict *verdict = NULL;
   struct nc_analysis_plan *plan =
      &obs->analyses[stage_of(obs, point->snapshot->shader) - obs->pipeline->stages];
   const struct nc_analysis_counts counts = nc_check_analyses(ctx, plan, point, &verdict);
   u_foreach_bit(id, counts.answered) {
      struct nc_pass_count *count = nc_shared_state_pass(obs->shared, nc_analysis_name(id));
      count->analysed++;
      count->tested += counts.tested >> id & 1;
   }
   if (verdict) {
      const unsigned of_step = obs->shared->blame.stages;
      obs->shared->blame.stages = of_step ? BITFIELD_BIT(point->snapshot->shader->info.stage) : 0;
      record(obs, verdict);
      obs->shared->blame.stages = of_step;
   }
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
   if (obs->checker.depth)
      blame(obs, NC_AT_STEP, obs->steps[obs->checker.depth - 1]);
   else
      blame(obs, NC_AFTER_STEP, step);
   obs->shared->phase = NC_IN_MESA;
}

static bool
sees_gap(struct nc_case_observer *obs, nir_shader *shader)
{
   const struct nc_stage stage = {shader, stage_of(obs, shader)->interface};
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
   judge(obs, NULL, count, &(struct tally){.is_last = true});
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

static void
begin_step(void *data, struct nc_step *step)
{
   struct nc_case_observer *obs = data;
   struct nc_shared_state *shared = obs->shared;
   shared->phase = NC_IN_OUR_CODE;
   obs->stages[step->depth] = nc_pipeline_stages_of(obs->pipeline, step);
   nc_foreach_step_shader(shader, step)
   {
      if (sees_gap(obs, shader))
         judge_gap(obs, step, shader);
   }
   if (is_stop(obs, step, NC_BEFORE_STEP)) {
      nc_case_observer_keep_output(obs, step->shaders);
      end_case(obs);
   }

   count_of(obs, step)->steps++;
   blame(obs, NC_AT_STEP, step);
   if (step->shaders[1])
      relink(obs, step);
   nc_foreach_step_shader(shader, step)
   {
      if (step->shaders[1])
         sees_gap(obs, shader);
      if (obs->checker.state->valid && !obs->checker.depth) {
         check_analyses(
            obs, &(struct nc_analysis_point){obs->checker.state->snapshot, step->id.pass, shader});
      }
   }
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
      nc_foreach_step_shader(shader, step) record(obs, nc_checker_validate(checker, shader));
      relink(obs, step);
   }

   struct tally tally = {0};
   bool progress = step->progress && !step->progress_guessed;
   unsigned before = 0, after = 0;
   for (unsigned i = 0; step->shaders[i]; i++) {
      progress |= nc_checker_sees_change(checker, step, step->shaders[i]);
      before += checker->state->instructions;
      tally.is_last = !step->shaders[i + 1];
      judge(obs, step, count_of(obs, step), &tally);
      after += checker->state->instructions;
   }
   nc_checker_leave_step(checker);

   if (progress && nc_livelock_note(obs->livelock, obs->shared, before, after)) {
      report(obs, &obs->shared->livelock_blame, &nc_endless_loop);
      end_case(obs);
   }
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
   nc_pipeline_follow(obs->pipeline, step);

   const bool last = is_stop(obs, step, NC_AFTER_STEP);
   if (last)
      nc_case_observer_keep_output(obs, step->shaders);
   nc_checker_end_step(&obs->checker, step);
   if (step->shader)
      judge_step(obs, step);
   if (last)
      end_case(obs);
   leave(obs, step);
}

/* Plain Mesa would abort here, in the step under way or after the last. */
static void
validate_on_request(void *data, nir_shader *shader)
{
   struct nc_case_observer *obs = data;
   record(obs, nc_checker_validate(&obs->checker, shader));
   obs->shared->phase = NC_IN_MESA;
}

static void
report_refusal(void *data, const char *kind, const char *message)
{
   struct nc_case_observer *obs = data;
   obs->shared->phase = NC_IN_OUR_CODE;
   report(obs, &obs->shared->blame,
          &(struct nc_diagnostic){NC_CHECK_CRASH, kind, .message = message});
   end_case(obs);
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
      .checker = {ctx, .low_memory_mode = shared->low_memory_mode},
      .livelock = nc_livelock_create(obs),
      .reported = _mesa_set_create(obs, _mesa_hash_string, _mesa_key_string_equal),
   };

   const unsigned focus = c->focus ? nc_analysis_bit(c->focus, strlen(c->focus)) : 0;
   for (unsigned i = 0; i < NC_MAX_STAGES; i++) {
      obs->analyses[i] =
         (struct nc_analysis_plan){c->until.signature ? c->until.analysis : focus,
                                   .only_focus = c->until.signature, .often = c->analyse_often};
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
      check_analyses(obs, &(struct nc_analysis_point){.snapshot = obs->checker.state->snapshot});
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
   if (!obs->checker.depth && obs->shared->status == NC_PASS) {
      obs->shared->phase = NC_IN_OUR_CODE;
      check_analyses(obs, &(struct nc_analysis_point){.snapshot = nc_shader_state_newest()});
   }
   end_case(obs);
}
