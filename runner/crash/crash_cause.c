/* SPDX-License-Identifier: MIT */

/* The step is run in a child for each experiment, on a shader that keeps only some of its opcodes.
 * If it fails without any ALU opcode, the cause is looked for among the intrinsics. If it fails
 * without those too, or with any of many, the cause is no opcode but something like a vector's
 * width, and the signature stays as it is.
 */

#include "runner/crash/crash_cause.h"

#include "ir/opcodes.h"
#include "runner/crash/watchdog.h"
#include "runner/signature.h"
#include "support/process.h"

#include <setjmp.h>
#include <signal.h>

#define MOST_CAUSES 3

struct search {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   const struct nc_shared_state *crashed;
   struct nc_shared_state *shared;
   struct nc_observer observer;
   double timeout;

   struct nc_step *step; /* once it is reached */
   jmp_buf run_step;
   nir_instr_type type;
   const char *causes[MOST_CAUSES + 1];
   unsigned num_causes;
};

/* A wild pointer leads somewhere else each time, so of those only a null one counts. */
bool
nc_crash_may_have_cause(const struct nc_case *c, const struct nc_shared_state *crashed)
{
   const bool repeats =
      crashed->death == NC_DEATH_ASSERTION ||
      (crashed->death == NC_DEATH_SIGNAL &&
       (crashed->signal == SIGABRT || crashed->signal == SIGFPE || crashed->null_access));
   return repeats && crashed->phase == NC_IN_MESA && crashed->blame.id.position == NC_AT_STEP &&
          (!c->until.signature || c->until.cause);
}

static bool
died_alike(const struct nc_shared_state *a, const struct nc_shared_state *b)
{
   if (a->death != b->death)
      return false;
   if (a->death == NC_DEATH_ASSERTION)
      return !strcmp(a->condition, b->condition) && !strcmp(a->function, b->function);
   return a->signal == b->signal && a->null_access == b->null_access;
}

static bool
fails_with_only(struct search *search, const char *const *kinds, unsigned count)
{
   search->shared->death = NC_DEATH_NONE;
   const pid_t pid = nc_fork();
   if (pid) {
      nc_wait(pid);
      return died_alike(search->crashed, search->shared);
   }

   nc_watchdog_start(search->shared, search->timeout, 0);
   nc_foreach_step_shader(shader, search->step) {
      if (search->type != nir_instr_type_alu)
         nc_keep_opcodes(shader, nir_instr_type_alu, NULL, 0);
      nc_keep_opcodes(shader, search->type, kinds, count);
      nir_metadata_set_validation_flag(shader);
   }
   search->shared->phase = NC_IN_MESA;
   longjmp(search->run_step, 1);
}

static void
find_causes(struct search *search, const char *const *kinds, unsigned count)
{
   if (!count || search->num_causes > MOST_CAUSES || !fails_with_only(search, kinds, count))
      return;
   if (count == 1) {
      search->causes[search->num_causes++] = kinds[0];
      return;
   }
   find_causes(search, kinds, count / 2);
   find_causes(search, kinds + count / 2, count - count / 2);
}

/* Returns false if the step fails without any instruction of this type. */
static bool
search_among(struct search *search, nir_instr_type type)
{
   search->type = type;
   if (fails_with_only(search, NULL, 0))
      return false;

   if (search->c->until.cause) {
      find_causes(search, &search->c->until.cause, 1);
      return true;
   }

   struct util_dynarray kinds = nc_array(search);
   nc_foreach_step_shader(shader, search->step)
      nc_list_opcodes(shader, type, &kinds);
   find_causes(search, kinds.data, util_dynarray_num_elements(&kinds, const char *));
   return true;
}

static NORETURN void
run_experiments(struct search *search)
{
   if (search->step->shader && !search_among(search, nir_instr_type_alu))
      search_among(search, nir_instr_type_intrinsic);

   char *end = search->shared->output;
   for (unsigned i = 0; search->num_causes <= MOST_CAUSES && i < search->num_causes; i++)
      end += sprintf(end, "%s ", search->causes[i]);
   nc_shared_state_close(search->shared);
}

/* Comes back from the step that crashed only in an experiment. */
static void
begin_step(void *data, struct nc_step *step)
{
   struct search *search = data;
   if (search->step || !nc_same_call(&step->id, &search->crashed->blame.id))
      return;

   search->step = step;
   if (!setjmp(search->run_step))
      run_experiments(search);
}

static void
end_step(void *data, struct nc_step *step)
{
   struct search *search = data;
   if (step == search->step)
      nc_shared_state_close(search->shared);
   nc_pipeline_follow(search->pipeline, step);
}

void
nc_crash_cause_start(const struct nc_case *c, struct nc_pipeline *pipeline,
                     const struct nc_shared_state *crashed, double seconds,
                     struct nc_shared_state *shared)
{
   struct search *search = rzalloc(NULL, struct search);
   search->c = c;
   search->pipeline = pipeline;
   search->crashed = crashed;
   search->shared = shared;
   search->timeout = MIN2(c->timeout, 1 + 4 * seconds);
   search->observer = (struct nc_observer){
      .begin = begin_step,
      .end = end_step,
      .data = search,
   };
   nc_add_observer(&search->observer);
}
