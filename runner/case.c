/* SPDX-License-Identifier: MIT */

#include "runner/case.h"

#include "runner/child.h"
#include "runner/track.h"

static void
conclude(struct nc_journal *journal, enum nc_status status, const char *reason)
{
   journal->status = status;
   nc_set_text(journal->reason, reason);
}

static void
run_test(struct nc_journal *journal, const struct nc_launch *test)
{
   char *cause = nc_run_test(NULL, nc_track_newest(), test);
   if (cause && test->expect_failure)
      conclude(journal, NC_SKIP, "its header says that the test fails");
   else if (cause)
      conclude(journal, NC_FAIL, cause);
   ralloc_free(cause);
}

static void
run_pipeline(const struct nc_child *child, void *data)
{
   struct nc_case *c = data;
   if (c->on_start)
      c->on_start(c->data);
   nc_observe(child->observer);
   nc_pipeline_run(&c->pipeline);
   nc_observe(NULL);
   child->journal->party = NC_IN_OUR_CODE;
   if (!child->watch)
      return;

   if (c->pipeline.note)
      conclude(child->journal, NC_PASS, c->pipeline.note);
   if (child->journal->skims && nc_track_any_behind())
      child->journal->in_doubt = true;
   else if (c->pipeline.error)
      conclude(child->journal, NC_BAD_INPUT, c->pipeline.error);
   else if (c->pipeline.skip)
      conclude(child->journal, NC_SKIP, c->pipeline.skip);
   else if (c->test)
      run_test(child->journal, c->test);
   else if (c->on_stop && !c->stop_before && !c->stop_after)
      nc_watch_keep_output(child->watch, nc_track_newest()->shader);
}

struct nc_result *
nc_case_run(void *mem_ctx, const struct nc_case *c)
{
   struct nc_case copy = *c;
   return nc_child_run(mem_ctx, &copy, &copy.pipeline, run_pipeline, &copy, NULL);
}
