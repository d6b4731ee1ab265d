/* SPDX-License-Identifier: MIT */

/* A change that is there when a step begins was made between steps, and is judged as the step
 * "before:PASS#N". A step inside another on the same shader has tracks of its own, so that the
 * outer step is judged from its start to its end and never on its half-done work.
 */

#include "runner/case/observer.h"

#include <unistd.h>

#include "ir/shader.h"
#include "ir/text.h"
#include "runner/case/livelock.h"
#include "runner/case/watchdog.h"
#include "runner/signature.h"
#include "support/process.h"
#include "validate/alignment/alignment.h"
#include "validate/contract.h"
#include "validate/invalid_ir.h"
#include "validate/shader_state.h"

#include "util/set.h"

#define MAX_DETAIL_LINES 12

struct frame {
   const struct nc_step *step;
   double started;
   unsigned inner_diagnostics; /* a bit for each check that a step inside this one has failed */
};

struct nc_case_observer {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   struct nc_shared_state *shared;
   struct nc_observer observer;
   struct nc_check_context *ctx;
   struct nc_livelock *livelock;
   struct set *reported; /* signatures and kinds of kernel fault */

   bool has_shader, broke_contract;
   struct frame frames[NC_MAX_STEP_DEPTH];
   unsigned depth;
   struct nc_pass_count *counts[NC_MAX_PASSES]; /* in the journal, by a step's pass_number */

   nir_shader *output; /* to hand over at the end, or NULL */
   unsigned steps_ended;
};

static bool
is_on(const struct nc_case_observer *obs, enum nc_check_id check)
{
   return obs->ctx->checks & BITFIELD_BIT(check);
}

static unsigned
depth_on(const struct nc_case_observer *obs, const nir_shader *shader)
{
   unsigned depth = 0;
   for (unsigned i = 0; i < obs->depth; i++)
      depth += obs->frames[i].step->shader == shader;
   return depth;
}

static struct nc_pass_count *
count_of(struct nc_case_observer *obs, const struct nc_step *step)
{
   assert(step->pass_number < NC_MAX_PASSES);
   if (!obs->counts[step->pass_number])
      obs->counts[step->pass_number] = nc_shared_state_pass(obs->shared, step->pass);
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
report(struct nc_case_observer *obs, const struct nc_blame *blame,
       const struct nc_diagnostic *diagnostic)
{
   struct nc_finding finding = nc_finding_create(obs, blame, diagnostic);
   if (*finding.detail)
      finding.detail = shorten(obs, finding.detail);
   if (is_new(obs, finding.signature))
      nc_shared_state_add(obs->shared, NC_LIST_FINDINGS, &finding);

   /* From here on a second run, which repairs no metadata, could rightly take another path. */
   obs->broke_contract |= diagnostic->check == NC_CHECK_CONTRACT;
}

/* Writes a verdict on the step in the journal's `blame`, and frees it. */
static void
record(struct nc_case_observer *obs, struct nc_verdict *verdict)
{
   const unsigned blamed_inside = obs->frames[obs->depth].inner_diagnostics;
   util_dynarray_foreach(&verdict->diagnostics, struct nc_diagnostic, diagnostic) {
      if (!is_on(obs, diagnostic->check) || (blamed_inside & BITFIELD_BIT(diagnostic->check)))
         continue;
      report(obs, &obs->shared->blame, diagnostic);
      for (unsigned outer = 0; outer < obs->depth; outer++)
         obs->frames[outer].inner_diagnostics |= BITFIELD_BIT(diagnostic->check);
   }
   util_dynarray_foreach(&verdict->faults, struct nc_input_ub, fault) {
      if (is_new(obs, ralloc_asprintf(verdict, "%s %d", fault->kind, fault->invented_inputs)))
         nc_shared_state_add(obs->shared, NC_LIST_FAULTS, fault);
   }
   ralloc_free(verdict);

   if ((obs->c->until && _mesa_set_search(obs->reported, obs->c->until)) ||
       (obs->shared->fast_mode && obs->shared->num_findings))
      nc_case_observer_finish(obs);
}

static void
note_not_compared(struct nc_case_observer *obs, const char *reason)
{
   if (obs->c->checks & NC_RUNNING_CHECKS)
      nc_shared_state_add(obs->shared, NC_LIST_NOT_COMPARED, &(struct nc_tally){reason, 1});
}

static bool
validate(struct nc_case_observer *obs, nir_shader *shader, struct nc_verdict *verdict)
{
   obs->shared->phase = NC_IN_VALIDATOR;
   const bool usable = nc_check_valid(shader, verdict);
   obs->shared->phase = NC_IN_OUR_CODE;
   return usable;
}

/* No pass may be given invalid IR, so the case cannot go on, whichever checks are on. */
static NORETURN void
stop_at_invalid_ir(struct nc_case_observer *obs, struct nc_verdict *verdict)
{
   if (!is_on(obs, NC_CHECK_INVALID_IR)) {
      obs->shared->status = NC_SKIP;
      snprintf(obs->shared->reason, sizeof(obs->shared->reason),
               "%s leaves invalid IR, and that check is off", obs->shared->blame.pass);
   }
   record(obs, verdict);
   nc_case_observer_finish(obs);
}

static struct nc_snapshot *
advance(struct nc_case_observer *obs, struct nc_shader_state *state)
{
   obs->shared->phase = NC_IN_COPY;
   struct nc_snapshot *before = nc_shader_state_advance(state, obs->pipeline->stages[0].interface);
   obs->shared->phase = NC_IN_OUR_CODE;
   return before;
}

/* Starts a track afresh, from a shader that nobody has validated. */
static void
restart(struct nc_case_observer *obs, struct nc_shader_state *state)
{
   obs->has_shader = true;
   if (state->valid && !nc_shader_state_changed(state, true))
      return;

   struct nc_verdict *ignored = nc_verdict_create(obs);
   ralloc_free(state->snapshot);
   state->snapshot = NULL;
   state->valid = false;
   if (validate(obs, state->shader, ignored))
      advance(obs, state);
   ralloc_free(ignored);
}

static void
compare(struct nc_case_observer *obs, struct nc_snapshot *before, struct nc_snapshot *after,
        struct nc_verdict *verdict)
{
   struct nc_check_context *ctx = obs->ctx;
   const unsigned checks = ctx->checks;
   const bool late = nc_watchdog_checks_are_late();
   ctx->library = obs->pipeline->library;
   if (late)
      ctx->checks &= ~NC_RUNNING_CHECKS;
   nc_judge_step(ctx, before, after, verdict);
   ctx->checks = checks;

   if (verdict->compared)
      nc_shared_state_pass(obs->shared, obs->shared->blame.pass)->compared++;
   else if (late)
      note_not_compared(obs, "the case's checks ran out of time");
   else
      note_not_compared(obs, verdict->not_compared);
}

static void
check_contract(struct nc_case_observer *obs, struct nc_shader_state *state,
               const struct nc_snapshot *before, struct nc_verdict *verdict)
{
   struct nc_shared_state *shared = obs->shared;
   const uint64_t hash = state->hash;
   const bool between_steps = nc_is_between_steps(shared->blame.step);
   if (!between_steps && !obs->broke_contract && shared->num_hashes < NC_MAX_HASHES)
      shared->hashes[shared->num_hashes++] = (struct nc_step_hash){hash, obs->steps_ended};
   shared->phase = NC_IN_COPY;
   nc_check_round_trips(state->shader, hash, before, state->snapshot, verdict);
   shared->phase = NC_IN_OUR_CODE;
}

static void
tell_client(struct nc_case_observer *obs, const struct nc_snapshot *before,
            const struct nc_shader_state *state)
{
   if (obs->c->on_step && state->snapshot)
      obs->c->on_step(obs->c->data, obs->shared->blame.step, before, state->snapshot);
}

/* Without a snapshot of the shader before, a false claim cannot be blamed or excused. */
static void
check_claims_fast(struct nc_case_observer *obs, nir_shader *shader)
{
   if (is_on(obs, NC_CHECK_ALIGNMENT) && nc_has_false_claim(shader)) {
      obs->shared->in_doubt = true;
      nc_case_observer_finish(obs);
   }
}

/* Judges the change that the step in the journal's `blame` has made. `silent` if it denies it. */
static void
judge_change(struct nc_case_observer *obs, struct nc_shader_state *state, bool silent,
             struct nc_verdict *verdict)
{
   struct nc_shared_state *shared = obs->shared;
   const bool first = !obs->has_shader;
   obs->has_shader = true;
   if (!first)
      nc_shared_state_pass(shared, shared->blame.pass)->changed++;
   if (!validate(obs, state->shader, verdict)) {
      if (!first)
         note_not_compared(obs, "the step left invalid IR");
      stop_at_invalid_ir(obs, verdict);
   }

   struct nc_snapshot *before = advance(obs, state);
   nc_shared_state_add(shared, NC_LIST_HISTORY,
                       &(struct nc_step_mark){shared->blame.step, state->instructions});
   if (is_on(obs, NC_CHECK_CONTRACT)) {
      if (silent && before)
         nc_report_silent_change(before, state->shader, verdict);
      check_contract(obs, state, before, verdict);
   }
   if (shared->low_memory_mode && !first)
      note_not_compared(obs, "the checks need more memory than --memory allows");
   else if (!state->snapshot)
      check_claims_fast(obs, state->shader);
   else if (before)
      compare(obs, before, state->snapshot, verdict);
   else if (!first)
      note_not_compared(obs, "the step began on invalid IR inside another");

   if (before || first)
      tell_client(obs, before, state);
   ralloc_free(before);
}

/* NIR_PASS has already marked the metadata for the step that is about to begin. */
static void
judge_gap(struct nc_case_observer *obs, struct nc_shader_state *state, const struct nc_step *next)
{
   nc_blame_set(&obs->shared->blame, "before:", next);
   nc_shared_state_pass(obs->shared, obs->shared->blame.pass)->steps++;
   struct nc_verdict *verdict = nc_verdict_create(obs);
   judge_change(obs, state, false, verdict);
   record(obs, verdict);
   nir_metadata_set_validation_flag(state->shader);
}

/* The journal says whose code has just run, and the log what it has leaked. */
static void
die_if_leaked(const struct nc_case_observer *obs)
{
   if (++obs->shared->checkpoints != obs->shared->last_checkpoint)
      return;
   if (nc_watchdog_has_leaked())
      _exit(1);
   nc_shared_state_close(obs->shared);
}

static void
enter(struct nc_case_observer *obs, const struct nc_step *step)
{
   struct frame *frame = &obs->frames[obs->depth++];
   frame->step = step;
   nc_blame_set(&obs->shared->blame, "", step);
   frame->started = nc_now();
   obs->shared->phase = NC_IN_MESA;
}

/* Hands control back to the outer step, or to the pipeline. */
static void
leave(struct nc_case_observer *obs, const struct nc_step *step)
{
   die_if_leaked(obs);
   obs->frames[obs->depth].inner_diagnostics = 0;
   if (obs->depth)
      nc_blame_set(&obs->shared->blame, "", obs->frames[obs->depth - 1].step);
   else
      nc_blame_set(&obs->shared->blame, "after:", step);
   obs->shared->phase = NC_IN_MESA;
}

static bool
is_named(const struct nc_step *step, const char *name)
{
   return name && !strcmp(step->name, name);
}

static void
begin_step(void *data, struct nc_step *step)
{
   struct nc_case_observer *obs = data;
   obs->shared->phase = NC_IN_OUR_CODE;
   if (step->shader) {
      struct nc_shader_state *state =
         nc_shader_state_find(step->shader, depth_on(obs, step->shader));
      if (!state)
         restart(obs, nc_shader_state_add(step->shader, depth_on(obs, step->shader)));
      else if (state->depth || !state->valid)
         restart(obs, state);
      else if (nc_shader_state_changed(state, false))
         judge_gap(obs, state, step);
   }
   if (is_named(step, obs->c->stop_before)) {
      obs->output = step->shader;
      nc_case_observer_finish(obs);
   }
   count_of(obs, step)->steps++;
   enter(obs, step);
}

static void
judge_step(struct nc_case_observer *obs, const struct nc_step *step)
{
   struct nc_shader_state *state = nc_shader_state_find(step->shader, depth_on(obs, step->shader));
   struct nc_verdict *verdict = nc_verdict_create(obs);
   if (!state)
      state = nc_shader_state_add(step->shader, depth_on(obs, step->shader));
   const bool claims_progress = step->progress && !step->progress_guessed;
   if (claims_progress)
      nc_check_metadata_reset(step->shader, verdict);

   const unsigned instructions = state->instructions;
   const uint64_t fingerprint = state->fingerprint;
   /* Even the fingerprint can crash on invalid IR. */
   obs->shared->phase = NC_IN_VALIDATOR;
   const bool changed = nc_shader_state_changed(state, step->progress);
   obs->shared->phase = NC_IN_OUR_CODE;
   if (changed)
      judge_change(obs, state, !step->progress, verdict);
   else if ((claims_progress || state->fingerprint != fingerprint) &&
            !validate(obs, step->shader, verdict))
      stop_at_invalid_ir(obs, verdict);
   else
      tell_client(obs, state->snapshot, state);

   record(obs, verdict);
   if ((claims_progress || changed) &&
       nc_livelock_note(obs->livelock, obs->shared, instructions, state->instructions)) {
      report(obs, &obs->shared->livelock_blame, &nc_endless_loop);
      nc_case_observer_finish(obs);
   }
}

static void
end_step(void *data, struct nc_step *step)
{
   struct nc_case_observer *obs = data;
   struct nc_shared_state *shared = obs->shared;
   die_if_leaked(obs);
   shared->phase = NC_IN_OUR_CODE;
   nc_shader_state_drop(step->shader, depth_on(obs, step->shader));

   const struct frame *frame = &obs->frames[--obs->depth];
   count_of(obs, step)->seconds += nc_now() - frame->started;
   nc_blame_set(&shared->blame, "", step);
   obs->steps_ended++;
   nc_pipeline_follow(obs->pipeline, step);
   const bool last = is_named(step, obs->c->stop_after);
   if (last)
      obs->output = step->shader;
   if (step->shader)
      judge_step(obs, step);
   if (last)
      nc_case_observer_finish(obs);
   leave(obs, step);
}

/* Plain Mesa would abort here, in the step under way or after the last. */
static void
validate_on_request(void *data, nir_shader *shader)
{
   struct nc_case_observer *obs = data;
   struct nc_verdict *verdict = nc_verdict_create(obs);
   if (!validate(obs, shader, verdict))
      stop_at_invalid_ir(obs, verdict);
   record(obs, verdict);
   obs->shared->phase = NC_IN_MESA;
}

static void
report_refusal(void *data, const char *kind, const char *message)
{
   struct nc_case_observer *obs = data;
   obs->shared->phase = NC_IN_OUR_CODE;
   report(obs, &obs->shared->blame,
          &(struct nc_diagnostic){NC_CHECK_CRASH, kind, .message = message});
   nc_case_observer_finish(obs);
}

static void
count_left_out(void *data, const char *pass)
{
   const struct nc_case_observer *obs = data;
   nc_shared_state_pass(obs->shared, pass)->left_out++;
}

static bool
skip_step(void *data, const struct nc_step *step)
{
   const struct nc_case_observer *obs = data;
   return obs->c->skip_step(obs->c->data, step);
}

struct nc_case_observer *
nc_case_observer_create(const struct nc_case *c, struct nc_pipeline *pipeline,
                        struct nc_shared_state *shared)
{
   struct nc_case_observer *obs = rzalloc(NULL, struct nc_case_observer);
   obs->c = c;
   obs->pipeline = pipeline;
   obs->shared = shared;
   obs->livelock = nc_livelock_create(obs);
   obs->reported = _mesa_set_create(obs, _mesa_hash_string, _mesa_key_string_equal);
   obs->observer = (struct nc_observer){
      .skip = c->skip_step ? skip_step : NULL,
      .begin = begin_step,
      .end = end_step,
      .validate = validate_on_request,
      .refuses = report_refusal,
      .left_out = count_left_out,
      .data = obs,
   };

   obs->ctx = rzalloc(obs, struct nc_check_context);
   obs->ctx->checks = c->checks | BITFIELD_BIT(NC_CHECK_CRASH) | BITFIELD_BIT(NC_CHECK_HANG);
   obs->ctx->launches = c->launches;
   obs->ctx->invent = c->invent;
   obs->ctx->seed = c->seed;
   if (shared->low_memory_mode) {
      obs->ctx->checks &= ~(BITFIELD_BIT(NC_CHECK_ALIGNMENT) | BITFIELD_BIT(NC_CHECK_CONTRACT));
      nc_set_tracking_mode(NC_FAST_MODE_BARE);
   } else if (shared->fast_mode) {
      nc_set_tracking_mode(c->test || (c->checks & NC_RUNNING_CHECKS) ? NC_FAST_MODE
                                                                      : NC_FAST_MODE_BARE);
   }
   return obs;
}

const struct nc_observer *
nc_case_observer_callbacks(const struct nc_case_observer *obs)
{
   return &obs->observer;
}

void
nc_case_observer_resume_after(struct nc_case_observer *obs, const struct nc_step *last)
{
   restart(obs, nc_shader_state_add(last->shader, 0));
   leave(obs, last);
}

void
nc_case_observer_keep_output(struct nc_case_observer *obs, nir_shader *shader)
{
   obs->output = shader;
}

void
nc_case_observer_finish(struct nc_case_observer *obs)
{
   const char *until = obs->c->until;
   obs->shared->leaked = (!until || strstr(until, "-leak")) && nc_watchdog_has_leaked();

   /* Writing out invalid IR may crash, which must not undo the result. */
   obs->shared->phase = NC_DONE;
   if (obs->output && obs->c->on_stop)
      obs->c->on_stop(obs->c->data, obs->output, obs->pipeline->stages[0].interface);
   else if (obs->output)
      nc_set_text(obs->shared->output, nc_nir_write(obs, obs->output));
   nc_shared_state_close(obs->shared);
}
