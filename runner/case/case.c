/* SPDX-License-Identifier: MIT */

#include "runner/case/case.h"

#include "runner/case/child.h"
#include "runner/case/colour_test.h"
#include "validate/refinement/refinement.h"
#include "validate/shader_state.h"

static void
conclude(struct nc_shared_state *shared, enum nc_status status, const char *reason)
{
   shared->status = status;
   nc_set_text(shared->reason, reason);
}

static void
run_test(struct nc_shared_state *shared, const struct nc_launch *test)
{
   char *cause = nc_run_test(NULL, nc_shader_state_newest(), test);
   if (cause && test->expect_failure)
      conclude(shared, NC_SKIP, "its header says that the test fails");
   else if (cause)
      conclude(shared, NC_FAIL, cause);
   ralloc_free(cause);
}

static void
run_pipeline(const struct nc_child *child, void *data)
{
   struct nc_case *c = data;
   const bool tests_colours = c->test && c->pipeline.module->environment == NC_ENV_GLSL;
   if (tests_colours)
      nc_colour_test_start(c);
   if (c->on_start)
      c->on_start(c->data);
   if (c->observer)
      nc_add_observer(c->observer);
   nc_pipeline_run(&c->pipeline);
   nc_pause_observers(true);
   child->shared->phase = NC_IN_OUR_CODE;
   if (!child->obs)
      return;

   if (c->pipeline.note)
      conclude(child->shared, NC_PASS, c->pipeline.note);
   if (child->shared->fast_mode && nc_shader_state_any_behind())
      child->shared->in_doubt = true;
   else if (c->pipeline.error)
      conclude(child->shared, NC_BAD_INPUT, c->pipeline.error);
   else if (c->pipeline.skip)
      conclude(child->shared, NC_SKIP, c->pipeline.skip);
   else if (c->pipeline.broken_contract.kind)
      conclude(child->shared, NC_FAIL, c->pipeline.broken_contract.message);
   else if (tests_colours)
      nc_colour_test_finish(c, child->shared);
   else if (c->test)
      run_test(child->shared, c->test);
   else if (c->on_stop && !c->stop.position && nc_shader_state_newest())
      nc_case_observer_keep_output(child->obs,
                                   (nir_shader *[]){nc_shader_state_newest()->shader, NULL});
}

struct nc_result *
nc_case_run(void *mem_ctx, const struct nc_case *c)
{
   struct nc_case copy = *c;
   return nc_child_run(mem_ctx, &copy, &copy.pipeline, run_pipeline, &copy, NULL);
}
