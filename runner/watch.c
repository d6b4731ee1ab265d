/* SPDX-License-Identifier: MIT */

/* A change that is there when a step begins was made between steps, and is judged as the step
 * "before:PASS#N". A step inside another on the same shader has tracks of its own, so that the
 * outer step is judged from its start to its end and never on its half-done work.
 */

#include "runner/watch.h"

#include <unistd.h>

#include "ir/shader.h"
#include "ir/text.h"
#include "runner/guard.h"
#include "runner/process.h"
#include "runner/signature.h"
#include "runner/spin.h"
#include "runner/track.h"
#include "validate/alignment.h"
#include "validate/contract.h"
#include "validate/invalid_ir.h"

#include "util/set.h"

#define MAX_DETAIL_LINES 12

struct frame {
   const struct nc_step *step;
   double started;
   unsigned inner_problems; /* a bit for each check that a step inside this one has failed */
};

struct nc_watch {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   struct nc_journal *journal;
   struct nc_observer observer;
   struct nc_subject *subject;
   struct nc_spin *spin;
   struct set *reported; /* signatures and kinds of kernel fault */

   bool has_shader, broke_contract;
   struct frame frames[NC_MAX_STEP_DEPTH];
   unsigned depth;
   struct nc_pass_count *counts[NC_MAX_PASSES]; /* in the journal, by a step's pass_number */

   nir_shader *output; /* to hand over at the end, or NULL */
   unsigned steps_ended;
};

static bool
is_on(const struct nc_watch *watch, enum nc_check_id check)
{
   return watch->subject->checks & BITFIELD_BIT(check);
}

static unsigned
depth_on(const struct nc_watch *watch, const nir_shader *shader)
{
   unsigned depth = 0;
   for (unsigned i = 0; i < watch->depth; i++)
      depth += watch->frames[i].step->shader == shader;
   return depth;
}

static struct nc_pass_count *
count_of(struct nc_watch *watch, const struct nc_step *step)
{
   assert(step->pass_number < NC_MAX_PASSES);
   if (!watch->counts[step->pass_number])
      watch->counts[step->pass_number] = nc_journal_pass(watch->journal, step->pass);
   return watch->counts[step->pass_number];
}

static bool
is_new(struct nc_watch *watch, const char *name)
{
   if (_mesa_set_search(watch->reported, name))
      return false;
   _mesa_set_add(watch->reported, ralloc_strdup(watch, name));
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
report(struct nc_watch *watch, const struct nc_blame *blame, const struct nc_problem *problem)
{
   struct nc_finding finding = nc_finding_create(watch, blame, problem);
   if (*finding.detail)
      finding.detail = shorten(watch, finding.detail);
   if (is_new(watch, finding.signature))
      nc_journal_add(watch->journal, NC_LIST_FINDINGS, &finding);

   /* From here on a second run, which repairs no metadata, could rightly take another path. */
   watch->broke_contract |= problem->check == NC_CHECK_CONTRACT;
}

/* Writes a verdict on the step in the journal's `blame`, and frees it. */
static void
record(struct nc_watch *watch, struct nc_verdict *verdict)
{
   const unsigned blamed_inside = watch->frames[watch->depth].inner_problems;
   util_dynarray_foreach(&verdict->problems, struct nc_problem, problem) {
      if (!is_on(watch, problem->check) || (blamed_inside & BITFIELD_BIT(problem->check)))
         continue;
      report(watch, &watch->journal->blame, problem);
      for (unsigned outer = 0; outer < watch->depth; outer++)
         watch->frames[outer].inner_problems |= BITFIELD_BIT(problem->check);
   }
   util_dynarray_foreach(&verdict->faults, struct nc_kernel_fault, fault) {
      if (is_new(watch, ralloc_asprintf(verdict, "%s %d", fault->kind, fault->invented_inputs)))
         nc_journal_add(watch->journal, NC_LIST_FAULTS, fault);
   }
   ralloc_free(verdict);

   if ((watch->c->until && _mesa_set_search(watch->reported, watch->c->until)) ||
       (watch->journal->skims && watch->journal->num_findings))
      nc_watch_finish(watch);
}

static void
note_not_compared(struct nc_watch *watch, const char *reason)
{
   if (watch->c->checks & NC_RUNNING_CHECKS)
      nc_journal_add(watch->journal, NC_LIST_NOT_COMPARED, &(struct nc_tally){reason, 1});
}

static bool
validate(struct nc_watch *watch, nir_shader *shader, struct nc_verdict *verdict)
{
   watch->journal->party = NC_IN_VALIDATOR;
   const bool usable = nc_check_valid(shader, verdict);
   watch->journal->party = NC_IN_OUR_CODE;
   return usable;
}

/* No pass may be given invalid IR, so the case cannot go on, whichever checks are on. */
static NORETURN void
stop_at_invalid_ir(struct nc_watch *watch, struct nc_verdict *verdict)
{
   if (!is_on(watch, NC_CHECK_INVALID_IR)) {
      watch->journal->status = NC_SKIP;
      snprintf(watch->journal->reason, sizeof(watch->journal->reason),
               "%s leaves invalid IR, and that check is off", watch->journal->blame.pass);
   }
   record(watch, verdict);
   nc_watch_finish(watch);
}

static struct nc_snapshot *
advance(struct nc_watch *watch, struct nc_track *track)
{
   watch->journal->party = NC_IN_COPY;
   struct nc_snapshot *before = nc_track_advance(track, watch->pipeline->bindings);
   watch->journal->party = NC_IN_OUR_CODE;
   return before;
}

/* Starts a track afresh, from a shader that nobody has validated. */
static void
restart(struct nc_watch *watch, struct nc_track *track)
{
   watch->has_shader = true;
   if (track->valid && !nc_track_changed(track, true))
      return;

   struct nc_verdict *ignored = nc_verdict_create(watch);
   ralloc_free(track->snapshot);
   track->snapshot = NULL;
   track->valid = false;
   if (validate(watch, track->shader, ignored))
      advance(watch, track);
   ralloc_free(ignored);
}

static void
compare(struct nc_watch *watch, struct nc_snapshot *before, struct nc_snapshot *after,
        struct nc_verdict *verdict)
{
   struct nc_subject *subject = watch->subject;
   const unsigned checks = subject->checks;
   const bool late = nc_guard_checks_are_late();
   subject->library = watch->pipeline->library;
   if (late)
      subject->checks &= ~NC_RUNNING_CHECKS;
   nc_judge_step(subject, before, after, verdict);
   subject->checks = checks;

   if (verdict->compared)
      nc_journal_pass(watch->journal, watch->journal->blame.pass)->compared++;
   else if (late)
      note_not_compared(watch, "the case's checks ran out of time");
   else
      note_not_compared(watch, verdict->not_compared);
}

static void
check_contract(struct nc_watch *watch, struct nc_track *track, const struct nc_snapshot *before,
               struct nc_verdict *verdict)
{
   struct nc_journal *journal = watch->journal;
   const uint64_t hash = track->hash;
   const bool between_steps = nc_is_between_steps(journal->blame.step);
   if (!between_steps && !watch->broke_contract && journal->num_hashes < NC_MAX_HASHES)
      journal->hashes[journal->num_hashes++] = (struct nc_step_hash){hash, watch->steps_ended};
   journal->party = NC_IN_COPY;
   nc_check_round_trips(track->shader, hash, before, track->snapshot, verdict);
   journal->party = NC_IN_OUR_CODE;
}

static void
tell_client(struct nc_watch *watch, const struct nc_snapshot *before, const struct nc_track *track)
{
   if (watch->c->on_step && track->snapshot)
      watch->c->on_step(watch->c->data, watch->journal->blame.step, before, track->snapshot);
}

/* Without a snapshot of the shader before, a false claim cannot be blamed or excused. */
static void
skim_claims(struct nc_watch *watch, nir_shader *shader)
{
   if (is_on(watch, NC_CHECK_ALIGNMENT) && nc_has_false_claim(shader)) {
      watch->journal->in_doubt = true;
      nc_watch_finish(watch);
   }
}

/* Judges the change that the step in the journal's `blame` has made. `silent` if it denies it. */
static void
judge_change(struct nc_watch *watch, struct nc_track *track, bool silent,
             struct nc_verdict *verdict)
{
   struct nc_journal *journal = watch->journal;
   const bool first = !watch->has_shader;
   watch->has_shader = true;
   if (!first)
      nc_journal_pass(journal, journal->blame.pass)->changed++;
   if (!validate(watch, track->shader, verdict)) {
      if (!first)
         note_not_compared(watch, "the step left invalid IR");
      stop_at_invalid_ir(watch, verdict);
   }

   struct nc_snapshot *before = advance(watch, track);
   nc_journal_add(journal, NC_LIST_HISTORY,
                  &(struct nc_step_mark){journal->blame.step, track->instructions});
   if (is_on(watch, NC_CHECK_CONTRACT)) {
      if (silent && before)
         nc_report_silent_change(before, track->shader, verdict);
      check_contract(watch, track, before, verdict);
   }
   if (journal->frugal && !first)
      note_not_compared(watch, "the checks need more memory than --memory allows");
   else if (!track->snapshot)
      skim_claims(watch, track->shader);
   else if (before)
      compare(watch, before, track->snapshot, verdict);
   else if (!first)
      note_not_compared(watch, "the step began on invalid IR inside another");

   if (before || first)
      tell_client(watch, before, track);
   ralloc_free(before);
}

/* NIR_PASS has already marked the metadata for the step that is about to begin. */
static void
judge_gap(struct nc_watch *watch, struct nc_track *track, const struct nc_step *next)
{
   nc_blame_set(&watch->journal->blame, "before:", next);
   nc_journal_pass(watch->journal, watch->journal->blame.pass)->steps++;
   struct nc_verdict *verdict = nc_verdict_create(watch);
   judge_change(watch, track, false, verdict);
   record(watch, verdict);
   nir_metadata_set_validation_flag(track->shader);
}

/* The journal says whose code has just run, and the log what it has leaked. */
static void
die_if_leaked(const struct nc_watch *watch)
{
   if (++watch->journal->checkpoints != watch->journal->last_checkpoint)
      return;
   if (nc_guard_has_leaked())
      _exit(1);
   nc_journal_close(watch->journal);
}

static void
enter(struct nc_watch *watch, const struct nc_step *step)
{
   struct frame *frame = &watch->frames[watch->depth++];
   frame->step = step;
   nc_blame_set(&watch->journal->blame, "", step);
   frame->started = nc_now();
   watch->journal->party = NC_IN_MESA;
}

/* Hands control back to the outer step, or to the pipeline. */
static void
leave(struct nc_watch *watch, const struct nc_step *step)
{
   die_if_leaked(watch);
   watch->frames[watch->depth].inner_problems = 0;
   if (watch->depth)
      nc_blame_set(&watch->journal->blame, "", watch->frames[watch->depth - 1].step);
   else
      nc_blame_set(&watch->journal->blame, "after:", step);
   watch->journal->party = NC_IN_MESA;
}

static bool
is_named(const struct nc_step *step, const char *name)
{
   return name && !strcmp(step->name, name);
}

static void
begin_step(void *data, struct nc_step *step)
{
   struct nc_watch *watch = data;
   watch->journal->party = NC_IN_OUR_CODE;
   if (step->shader) {
      struct nc_track *track = nc_track_find(step->shader, depth_on(watch, step->shader));
      if (!track)
         restart(watch, nc_track_add(step->shader, depth_on(watch, step->shader)));
      else if (track->depth || !track->valid)
         restart(watch, track);
      else if (nc_track_changed(track, false))
         judge_gap(watch, track, step);
   }
   if (is_named(step, watch->c->stop_before)) {
      watch->output = step->shader;
      nc_watch_finish(watch);
   }
   count_of(watch, step)->steps++;
   enter(watch, step);
}

static void
judge_step(struct nc_watch *watch, const struct nc_step *step)
{
   struct nc_track *track = nc_track_find(step->shader, depth_on(watch, step->shader));
   struct nc_verdict *verdict = nc_verdict_create(watch);
   if (!track)
      track = nc_track_add(step->shader, depth_on(watch, step->shader));
   const bool claims_progress = step->progress && !step->progress_guessed;
   if (claims_progress)
      nc_check_metadata_reset(step->shader, verdict);

   const unsigned instructions = track->instructions;
   const uint64_t sign = track->sign;
   /* Even the fingerprint can crash on invalid IR. */
   watch->journal->party = NC_IN_VALIDATOR;
   const bool changed = nc_track_changed(track, step->progress);
   watch->journal->party = NC_IN_OUR_CODE;
   if (changed)
      judge_change(watch, track, !step->progress, verdict);
   else if ((claims_progress || track->sign != sign) && !validate(watch, step->shader, verdict))
      stop_at_invalid_ir(watch, verdict);
   else
      tell_client(watch, track->snapshot, track);

   record(watch, verdict);
   if ((claims_progress || changed) &&
       nc_spin_note(watch->spin, watch->journal, instructions, track->instructions)) {
      report(watch, &watch->journal->spinner, &nc_endless_loop);
      nc_watch_finish(watch);
   }
}

static void
end_step(void *data, struct nc_step *step)
{
   struct nc_watch *watch = data;
   struct nc_journal *journal = watch->journal;
   die_if_leaked(watch);
   journal->party = NC_IN_OUR_CODE;
   nc_track_drop(step->shader, depth_on(watch, step->shader));

   const struct frame *frame = &watch->frames[--watch->depth];
   count_of(watch, step)->seconds += nc_now() - frame->started;
   nc_blame_set(&journal->blame, "", step);
   watch->steps_ended++;
   nc_pipeline_follow(watch->pipeline, step);
   const bool last = is_named(step, watch->c->stop_after);
   if (last)
      watch->output = step->shader;
   if (step->shader)
      judge_step(watch, step);
   if (last)
      nc_watch_finish(watch);
   leave(watch, step);
}

/* Plain Mesa would abort here, in the step under way or after the last. */
static void
validate_on_request(void *data, nir_shader *shader)
{
   struct nc_watch *watch = data;
   struct nc_verdict *verdict = nc_verdict_create(watch);
   if (!validate(watch, shader, verdict))
      stop_at_invalid_ir(watch, verdict);
   record(watch, verdict);
   watch->journal->party = NC_IN_MESA;
}

static void
report_refusal(void *data, const char *kind, const char *message)
{
   struct nc_watch *watch = data;
   watch->journal->party = NC_IN_OUR_CODE;
   report(watch, &watch->journal->blame,
          &(struct nc_problem){NC_CHECK_CRASH, kind, .message = message});
   nc_watch_finish(watch);
}

static void
count_left_out(void *data, const char *pass)
{
   const struct nc_watch *watch = data;
   nc_journal_pass(watch->journal, pass)->left_out++;
}

static bool
skip_step(void *data, const struct nc_step *step)
{
   const struct nc_watch *watch = data;
   return watch->c->skip_step(watch->c->data, step);
}

struct nc_watch *
nc_watch_create(const struct nc_case *c, struct nc_pipeline *pipeline, struct nc_journal *journal)
{
   struct nc_watch *watch = rzalloc(NULL, struct nc_watch);
   watch->c = c;
   watch->pipeline = pipeline;
   watch->journal = journal;
   watch->spin = nc_spin_create(watch);
   watch->reported = _mesa_set_create(watch, _mesa_hash_string, _mesa_key_string_equal);
   watch->observer = (struct nc_observer){
      .skip = c->skip_step ? skip_step : NULL,
      .begin = begin_step,
      .end = end_step,
      .validate = validate_on_request,
      .refuses = report_refusal,
      .left_out = count_left_out,
      .data = watch,
   };

   watch->subject = rzalloc(watch, struct nc_subject);
   watch->subject->checks = c->checks | BITFIELD_BIT(NC_CHECK_CRASH) | BITFIELD_BIT(NC_CHECK_HANG);
   watch->subject->launches = c->launches;
   watch->subject->invent = c->invent;
   watch->subject->seed = c->seed;
   if (journal->frugal) {
      watch->subject->checks &=
         ~(BITFIELD_BIT(NC_CHECK_ALIGNMENT) | BITFIELD_BIT(NC_CHECK_CONTRACT));
      nc_track_set_attention(NC_SKIM_BARE);
   } else if (journal->skims) {
      nc_track_set_attention(c->test || (c->checks & NC_RUNNING_CHECKS) ? NC_SKIM : NC_SKIM_BARE);
   }
   return watch;
}

const struct nc_observer *
nc_watch_observer(const struct nc_watch *watch)
{
   return &watch->observer;
}

void
nc_watch_resume_after(struct nc_watch *watch, const struct nc_step *last)
{
   restart(watch, nc_track_add(last->shader, 0));
   leave(watch, last);
}

void
nc_watch_keep_output(struct nc_watch *watch, nir_shader *shader)
{
   watch->output = shader;
}

void
nc_watch_finish(struct nc_watch *watch)
{
   const char *until = watch->c->until;
   watch->journal->leaked = (!until || strstr(until, "-leak")) && nc_guard_has_leaked();

   /* Writing out invalid IR may crash, which must not undo the result. */
   watch->journal->party = NC_DONE;
   if (watch->output && watch->c->on_stop)
      watch->c->on_stop(watch->c->data, watch->output, watch->pipeline->bindings);
   else if (watch->output)
      nc_set_text(watch->journal->output, nc_nir_write(watch, watch->output));
   nc_journal_close(watch->journal);
}
