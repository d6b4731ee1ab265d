/* SPDX-License-Identifier: MIT */

/* Has the checks judge a shader, writes their verdicts to the shared state, and ends the case when
 * it cannot or need not go on.
 */

#include "runner/case/judge.h"

#include "ir/interface/frame.h"
#include "ir/stages.h"
#include "ir/text.h"
#include "passes/table/postconditions/postconditions.h"
#include "runner/crash/watchdog.h"

#include "util/set.h"

#define MAX_DETAIL_LINES 12
#define MAX_DRAWS 6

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

void
nc_case_report(struct nc_case_observer *obs, const struct nc_blame *blamed,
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
      struct nc_interface interface = *nc_case_stage_of(obs, obs->output[0])->interface;
      interface.neighbours = now.num_stages > 1 ? &now : NULL;
      obs->c->on_stop(obs->c->data, obs->output[0], &interface);
      return;
   }

   struct nc_stage output[NC_MAX_STAGES] = {0};
   for (unsigned i = 0; obs->output[i]; i++)
      output[i].shader = obs->output[i];
   nc_set_text(obs->shared->output, nc_stages_write(obs, output));
}

void
nc_case_end(struct nc_case_observer *obs)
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

void
nc_case_record(struct nc_case_observer *obs, struct nc_verdict *verdict)
{
   struct nc_shared_state *shared = obs->shared;
   util_dynarray_foreach(&verdict->diagnostics, struct nc_diagnostic, diagnostic)
      nc_case_report(obs, &shared->blame, diagnostic);
   util_dynarray_foreach(&verdict->input_ub, struct nc_input_ub, ub) {
      if (is_new(obs, ralloc_asprintf(verdict, "%s %d", ub->kind, ub->invented_inputs)))
         nc_shared_state_add(shared, NC_LIST_FAULTS, ub);
   }

   const bool invalid = is_invalid(verdict);
   ralloc_free(verdict);
   shared->ended_invalid = invalid && shared->num_findings == 1;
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
      nc_case_end(obs);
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
         (struct nc_step_hash){state->survey.hash, obs->steps_ended, index};
   }
}

static void
blame_mesa(void *data, const char *pass)
{
   const struct nc_check_context *ctx = data;
   *ctx->analysis = pass;
   *ctx->phase = pass ? NC_IN_COPY : NC_IN_OUR_CODE;
}

static void
check_postconditions(struct nc_verdict *verdict, const struct nc_step *step,
                     const struct nc_step_checker *checker)
{
   const struct nc_broken_promise broken =
      nc_check_postconditions(verdict, step, checker->before->shader, checker->touched,
                              (struct nc_blamer){blame_mesa, checker->ctx});
   if (broken.kind) {
      nc_verdict_report(verdict, (struct nc_diagnostic){.check = NC_CHECK_CONTRACT,
                                                        .kind = broken.kind,
                                                        .message = broken.message,
                                                        .detail = broken.detail});
   }
}

/* A step counts once, and as compared only if that is so for each shader that it has changed. */
static void
count_change(struct nc_case_observer *obs, const struct nc_verdict *verdict,
             struct nc_pass_count *count, struct nc_step_tally *tally)
{
   const struct nc_step_tally old = *tally;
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

/* A shader test may have hundreds, so those taken are spread from the first to the last. */
static void
take_draws(struct nc_check_context *ctx, const struct nc_frame *frame)
{
   const unsigned count = util_dynarray_num_elements(&frame->draws, struct nc_frame_draw);
   const unsigned taken = MIN2(count, MAX_DRAWS);
   ctx->launches = nc_array(ctx);
   for (unsigned i = 0; i < taken; i++) {
      const unsigned index = i * (count - 1) / MAX2(taken - 1, 1);
      nc_append(&ctx->launches, const struct nc_launch *,
                util_dynarray_element(&frame->draws, struct nc_frame_draw, index)->launch);
   }
}

void
nc_case_judge(struct nc_case_observer *obs, const struct nc_step *step, struct nc_pass_count *count,
              struct nc_step_tally *tally)
{
   struct nc_step_checker *checker = &obs->checker;
   /* Most steps do nothing, and only a postcondition can hold that against them. */
   if (!checker->needs_validation && !obs->c->on_step &&
       !(obs->c->checks & BITFIELD_BIT(NC_CHECK_CONTRACT)))
      return;

   const bool counted = checker->changed && !checker->is_first;
   if (checker->is_first && obs->pipeline->frame && !checker->ctx->launches.size)
      take_draws(checker->ctx, obs->pipeline->frame);
   count->changed += counted && !tally->changed;
   checker->ctx->library = obs->pipeline->library;
   checker->ctx->focused = obs->c->focus && !strcmp(obs->c->focus, count->pass);
   checker->ctx->out_of_time = nc_watchdog_checks_are_late();
   struct nc_verdict *verdict =
      nc_checker_judge(checker, step, nc_case_stage_of(obs, checker->state->shader)->interface);

   if (step && !step->shaders[1] && !is_invalid(verdict) && checker->before &&
       checker->state->snapshot && (obs->c->checks & BITFIELD_BIT(NC_CHECK_CONTRACT)))
      check_postconditions(verdict, step, checker);
   if (counted)
      count_change(obs, verdict, count, tally);
   if (checker->needs_full_mode) {
      obs->shared->in_doubt = true;
      nc_case_end(obs);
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
   nc_case_record(obs, verdict);
}

void
nc_case_check_analyses(struct nc_case_observer *obs, const struct nc_analysis_point *point)
{
   struct nc_check_context *ctx = obs->checker.ctx;
   if (!(ctx->checks & BITFIELD_BIT(NC_CHECK_CLAIMS)) || obs->c->skip_analyses ||
       !point->snapshot || nc_watchdog_checks_are_late())
      return;

   ctx->library = obs->pipeline->library;
   ctx->focused = obs->c->focus && point->pass && !strcmp(obs->c->focus, point->pass);
   struct nc_verdict *verdict = NULL;
   struct nc_analysis_plan *plan =
      &obs->analyses[nc_case_stage_of(obs, point->snapshot->shader) - obs->pipeline->stages];
   const struct nc_analysis_counts counts = nc_check_analyses(ctx, plan, point, &verdict);
   u_foreach_bit(id, counts.answered) {
      struct nc_pass_count *count = nc_shared_state_pass(obs->shared, nc_analysis_name(id));
      count->analysed++;
      count->tested += counts.tested >> id & 1;
   }
   if (verdict) {
      const unsigned of_step = obs->shared->blame.stages;
      obs->shared->blame.stages = of_step ? BITFIELD_BIT(point->snapshot->shader->info.stage) : 0;
      nc_case_record(obs, verdict);
      obs->shared->blame.stages = of_step;
   }
}
