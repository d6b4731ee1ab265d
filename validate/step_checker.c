/* SPDX-License-Identifier: MIT */

/* A step inside another on the same shader has a shader state of its own, so that the outer step is
 * judged from its start to its end and never on its half-done work.
 */

#include "validate/step_checker.h"

#include "ir/shader.h"
#include "validate/alignment/claims.h"
#include "validate/claims/step_info.h"
#include "validate/refinement/refinement.h"

static bool
is_on(const struct nc_step_checker *checker, enum nc_check_id check)
{
   return checker->ctx->checks & BITFIELD_BIT(check);
}

static unsigned
depth_on(const struct nc_step_checker *checker, const nir_shader *shader)
{
   unsigned depth = 0;
   for (unsigned i = 0; i < checker->depth; i++) {
      nc_foreach_step_shader(other, checker->steps[i])
         depth += other == shader;
   }
   return depth;
}

/* No pass may be given invalid IR, so checks of any IR run whether they are on or not. */
static void
run_checks(struct nc_step_checker *checker, enum nc_needs needs,
           const struct nc_transition *transition, struct nc_verdict *verdict)
{
   nc_check_function *last = NULL;
   for (unsigned id = 0; id < NC_NUM_CHECKS; id++) {
      const struct nc_check *check = &nc_checks[id];
      if (check->needs == needs && check->run != last &&
          (is_on(checker, id) || needs == NC_NEEDS_ANY_IR)) {
         last = check->run;
         check->run(checker->ctx, transition, verdict);
      }
   }
}

static bool
is_valid(const struct nc_verdict *verdict)
{
   return verdict->checks[NC_CHECK_INVALID_IR].kind == NC_EQUAL;
}

static struct nc_snapshot *
advance(struct nc_step_checker *checker, const struct nc_interface *interface)
{
   *checker->ctx->phase = NC_IN_COPY;
   struct nc_snapshot *before = nc_shader_state_advance(checker->state, interface);
   *checker->ctx->phase = NC_IN_OUR_CODE;
   return before;
}

/* nir_shader_clone() copies a loop's body before it adds the continue construct, and so aborts on a
 * `continue`. A pass may leave one to the step inside it that lowers them.
 */
static bool
jumps_to_continue_construct(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (instr->type != nir_instr_type_jump || nir_instr_as_jump(instr)->type != nir_jump_continue)
         continue;
      nir_cf_node *loop = &instr->block->cf_node;
      while (loop->type != nir_cf_node_loop)
         loop = loop->parent;
      if (nir_loop_has_continue_construct(nir_cf_node_as_loop(loop)))
         return true;
   }
   return false;
}

/* Starts the state afresh, from a shader that nobody has validated. */
static void
restart(struct nc_step_checker *checker, const struct nc_interface *interface)
{
   struct nc_shader_state *state = checker->state;
   checker->has_shader = true;
   if (state->valid && !nc_shader_state_changed(state, true))
      return;

   struct nc_verdict *ignored = nc_verdict_create(NULL);
   ralloc_free(state->snapshot);
   state->snapshot = NULL;
   state->valid = false;
   nc_check_valid(checker->ctx, &(struct nc_transition){.live = state->shader}, ignored);
   if (is_valid(ignored) && !(state->depth && jumps_to_continue_construct(state->shader)))
      advance(checker, interface);
   ralloc_free(ignored);
}

/* So that a step is not blamed for what became of shader_info since the last change. */
static void
catch_up_on_info(struct nc_shader_state *state)
{
   if (state->snapshot) {
      nc_copy_flags(&state->snapshot->shader->info, &state->shader->info);
      nc_copy_io_masks(&state->snapshot->shader->info, &state->shader->info);
   }
}

static bool
info_has_shrunk(const struct nc_shader_state *state)
{
   return state->snapshot && (nc_clears_a_flag(state->snapshot->shader, state->shader) ||
                              nc_loses_a_slot(state->snapshot->shader, state->shader));
}

bool
nc_checker_sees_gap(struct nc_step_checker *checker, const struct nc_stage *stage)
{
   checker->state = nc_shader_state_of(stage->shader, depth_on(checker, stage->shader));
   nc_shader_state_relink(checker->state, stage->interface);
   if (checker->state->depth || !checker->state->valid) {
      restart(checker, stage->interface);
      catch_up_on_info(checker->state);
      return false;
   }
   checker->is_first = false;
   checker->changed = checker->needs_validation = nc_shader_state_changed(checker->state, false);
   if (!checker->changed)
      catch_up_on_info(checker->state);
   return checker->changed;
}

void
nc_checker_begin_step(struct nc_step_checker *checker, const struct nc_step *step)
{
   checker->steps[checker->depth++] = step;
}

void
nc_checker_end_step(struct nc_step_checker *checker, const struct nc_step *step)
{
   nc_foreach_step_shader(shader, step)
      nc_shader_state_drop(shader, depth_on(checker, shader));
   checker->depth--;
   checker->makes_shaders = !checker->has_shader;
}

void
nc_checker_leave_step(struct nc_step_checker *checker)
{
   checker->inner_diagnostics[checker->depth] = 0;
}

bool
nc_checker_sees_change(struct nc_step_checker *checker, const struct nc_step *step,
                       nir_shader *shader)
{
   struct nc_shader_state *state = nc_shader_state_of(shader, depth_on(checker, shader));
   const uint64_t old_fingerprint = state->fingerprint;
   /* Even the fingerprint can crash on invalid IR. */
   *checker->ctx->phase = NC_IN_VALIDATOR;
   checker->changed =
      nc_shader_state_changed(state, step->progress) || (step->progress && info_has_shrunk(state));
   *checker->ctx->phase = NC_IN_OUR_CODE;

   checker->state = state;
   checker->is_first = checker->changed && checker->makes_shaders;
   checker->has_shader |= checker->changed;
   checker->touched = checker->changed || state->fingerprint != old_fingerprint;
   checker->needs_validation = checker->touched || (step->progress && !step->progress_guessed);
   return checker->changed;
}

/* Returns false if the step has no specification. */
static bool
compare_with_specification(struct nc_step_checker *checker, struct nc_transition t,
                           bool applies_state, struct nc_verdict *verdict)
{
   struct nc_snapshot **sides[] = {&t.before[t.stage], &t.after[t.stage]};
   nir_shader *shaders[] = {(*sides[0])->shader, (*sides[1])->shader};
   if (!t.step || !checker->specify || !(checker->ctx->checks & NC_RUNNING_CHECKS) ||
       !checker->specify(verdict, t.step, applies_state, shaders))
      return false;

   /* The kernel's own faults are those of the shader that it really is. */
   nc_run_as_first(checker->ctx, *sides[0], verdict);
   for (unsigned i = 0; i < 2; i++) {
      if (shaders[i] != (*sides[i])->shader)
         *sides[i] = nc_snapshot_take(verdict, shaders[i], (*sides[i])->interface);
   }
   const unsigned earlier = verdict->diagnostics.size / sizeof(struct nc_diagnostic);
   nc_check_refinement(checker->ctx, &t, verdict);
   for (struct nc_diagnostic *found = (struct nc_diagnostic *)verdict->diagnostics.data + earlier;
        found != util_dynarray_end(&verdict->diagnostics); found++)
      found->message = ralloc_asprintf(verdict, "against its specification, %s", found->message);
   return true;
}

/* Returns why the two sides of the change cannot be run, or NC_REASON_NONE. */
static enum nc_reason
judge_change(struct nc_step_checker *checker, struct nc_transition *transition,
             const struct nc_interface *interface, struct nc_verdict *verdict)
{
   if (!is_valid(verdict))
      return NC_REASON_INVALID_AFTER;

   checker->before = transition->before[transition->stage] = advance(checker, interface);
   ralloc_steal(verdict, checker->before);
   transition->after[transition->stage] = checker->state->snapshot;
   transition->survey = &checker->state->survey;
   if (checker->low_memory_mode)
      return NC_REASON_MEMORY_LIMIT;
   if (!checker->state->snapshot) {
      checker->needs_full_mode = is_on(checker, NC_CHECK_ALIGNMENT) &&
                                 nc_has_false_claim(transition->live, transition->survey);
      return NC_REASON_NONE;
   }

   run_checks(checker, NC_NEEDS_LIVE, transition, verdict);
   if (!checker->before)
      return NC_REASON_INVALID_BEFORE;
   run_checks(checker, NC_NEEDS_SNAPSHOTS, transition, verdict);
   const bool applies_state = checker->before->interface->state_applied != interface->state_applied;
   if (checker->ctx->out_of_time)
      return applies_state ? NC_REASON_APPLIES_STATE : NC_REASON_TIME_LIMIT;
   if (applies_state)
      return compare_with_specification(checker, *transition, true, verdict)
                ? NC_REASON_NONE
                : NC_REASON_APPLIES_STATE;

   /* What an outer step has done by now must not pass for the kernel's own faults. */
   const struct nc_snapshot *outermost =
      checker->state->depth ? nc_shader_state_of(transition->live, 0)->snapshot : NULL;
   if (outermost && (checker->ctx->checks & NC_RUNNING_CHECKS))
      nc_run_as_first(checker->ctx, outermost, verdict);
   run_checks(checker, NC_NEEDS_RUNS, transition, verdict);
   if (!verdict->diagnostics.size)
      compare_with_specification(checker, *transition, false, verdict);
   return NC_REASON_NONE;
}

/* What an inner step was blamed for shows in the outer ones too. */
static struct nc_verdict *
keep_own_diagnostics(struct nc_step_checker *checker, struct nc_verdict *verdict)
{
   const unsigned wanted = checker->ctx->checks & ~checker->inner_diagnostics[checker->depth];

   struct nc_diagnostic *kept = verdict->diagnostics.data;
   util_dynarray_foreach(&verdict->diagnostics, struct nc_diagnostic, diagnostic) {
      if (!(wanted & BITFIELD_BIT(diagnostic->check)))
         continue;
      for (unsigned outer = 0; outer < checker->depth; outer++)
         checker->inner_diagnostics[outer] |= BITFIELD_BIT(diagnostic->check);
      checker->inner_diagnostics[checker->depth] |=
         BITFIELD_BIT(diagnostic->check) & NC_RUNNING_CHECKS;
      *kept++ = *diagnostic;
   }
   verdict->diagnostics.size = (char *)kept - (char *)verdict->diagnostics.data;
   return verdict;
}

struct nc_verdict *
nc_checker_judge(struct nc_step_checker *checker, const struct nc_step *step,
                 const struct nc_interface *interface)
{
   struct nc_verdict *verdict = nc_verdict_create(checker->ctx);
   struct nc_transition transition = {.step = step, .live = checker->state->shader};
   if (checker->state->valid)
      transition.survey = &checker->state->survey;
   checker->before = checker->state->snapshot;
   if (checker->needs_validation)
      run_checks(checker, NC_NEEDS_ANY_IR, &transition, verdict);

   const enum nc_reason reason =
      checker->changed ? judge_change(checker, &transition, interface, verdict) : NC_REASON_NONE;
   if (reason)
      verdict->checks[NC_CHECK_MISCOMPILE] = verdict->checks[NC_CHECK_MEMORY] = nc_unknown(reason);
   return keep_own_diagnostics(checker, verdict);
}

struct nc_verdict *
nc_checker_validate(struct nc_step_checker *checker, nir_shader *shader)
{
   struct nc_verdict *verdict = nc_verdict_create(checker->ctx);
   run_checks(checker, NC_NEEDS_ANY_IR, &(struct nc_transition){.live = shader}, verdict);
   return keep_own_diagnostics(checker, verdict);
}
