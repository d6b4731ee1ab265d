/* SPDX-License-Identifier: MIT */

#include "runner/case/colour_test.h"

#include "validate/check.h"
#include "validate/refinement/colours.h"

struct kept {
   struct nc_stage stage;
   const char *step;
};

struct colour_test {
   struct nc_pipeline *pipeline;
   struct kept first, last[NC_MAX_STAGES];
};

static void
keep(struct colour_test *test, struct kept *kept, const char *step, const struct nc_stage *stage)
{
   ralloc_free(kept->stage.interface);
   struct nc_interface *interface = nc_interface_clone(test, stage->interface);
   *kept = (struct kept){{nir_shader_clone(interface, stage->shader), interface},
                         ralloc_strdup(interface, step)};
}

static void
on_step(void *data, const char *step, const struct nc_snapshot *before,
        const struct nc_snapshot *after)
{
   struct colour_test *test = data;
   struct nc_pipeline *pipeline = test->pipeline;
   const struct nc_stage stage = {after->shader, (struct nc_interface *)after->interface};
   if (!pipeline->frame || pipeline->frame->unknown || before == after)
      return;

   if (!test->first.step)
      keep(test, &test->first, step, &stage);
   else if (before && nc_frame_can_run(pipeline->frame, &stage))
      keep(test, &test->last[nc_pipeline_stage(pipeline, after->shader) - pipeline->stages], step,
           &stage);
}

void
nc_colour_test_start(struct nc_case *c)
{
   struct colour_test *test = rzalloc(NULL, struct colour_test);
   test->pipeline = &c->pipeline;
   c->pipeline.wants_frame = true;
   c->on_step = on_step;
   c->data = test;
}

/* Returns whether the colours are right. */
static bool
check(struct colour_test *test, const struct kept *kept, struct nc_shared_state *shared)
{
   const struct nc_colour_verdict verdict =
      nc_check_colours(test, test->pipeline->frame, &kept->stage);
   if (verdict.unknown) {
      shared->status = NC_SKIP;
      nc_set_text(shared->reason, verdict.unknown);
   } else if (verdict.miss) {
      shared->status = NC_FAIL;
      nc_set_text(shared->reason, ralloc_asprintf(test, "after %s, %s", kept->step, verdict.miss));
   }
   return !verdict.unknown && !verdict.miss;
}

void
nc_colour_test_finish(const struct nc_case *c, struct nc_shared_state *shared)
{
   struct colour_test *test = c->data;
   const struct nc_frame *frame = test->pipeline->frame;
   if (!test->first.step) {
      shared->status = NC_SKIP;
      nc_set_text(shared->reason,
                  frame && frame->unknown ? frame->unknown : "it has no [test] section");
   }

   bool right = test->first.step && check(test, &test->first, shared);
   for (unsigned i = 0; i < NC_MAX_STAGES && right; i++)
      right = !test->last[i].step || check(test, &test->last[i], shared);
   ralloc_free(test);
}
