/* SPDX-License-Identifier: MIT */

#include "runner/case/colour_test.h"

#include "ir/stages.h"
#include "validate/check.h"
#include "validate/refinement/colours.h"

struct kept {
   struct nc_stage stage;
   const char *step;
};

struct colour_test {
   struct nc_pipeline *pipeline;
   struct kept first, last[NC_MAX_STAGES];
   struct util_dynarray on_purpose; /* struct kept: both sides of each step that changes results */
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

   if (!test->first.step) {
      keep(test, &test->first, step, &stage);
      return;
   }
   if (!before || !nc_frame_can_run(pipeline->frame, &stage))
      return;

   keep(test, &test->last[nc_pipeline_stage(pipeline, after->shader) - pipeline->stages], step,
        &stage);
   if (before->interface->state_applied != after->interface->state_applied) {
      struct kept sides[2] = {0};
      keep(test, &sides[0], step,
           &(struct nc_stage){before->shader, (struct nc_interface *)before->interface});
      keep(test, &sides[1], step, &stage);
      util_dynarray_append_array(&test->on_purpose, struct kept, sides, 2);
   }
}

void
nc_colour_test_start(struct nc_case *c)
{
   struct colour_test *test = rzalloc(NULL, struct colour_test);
   test->pipeline = &c->pipeline;
   test->on_purpose = nc_array(test);
   c->pipeline.wants_frame = true;
   c->on_step = on_step;
   c->data = test;
}

static struct nc_colour_verdict
colours_of(struct colour_test *test, const struct kept *kept)
{
   return nc_check_colours(test, test->pipeline->frame, &kept->stage);
}

/* Why the colours may be wrong after the last step although they were right at first, or NULL. */
static const char *
excuse_for_last(struct colour_test *test, const struct nc_colour_verdict *first)
{
   if (first->has_fault)
      return first->inexact;

   const struct kept *sides = test->on_purpose.data;
   for (unsigned i = 0; i < util_dynarray_num_elements(&test->on_purpose, struct kept); i += 2) {
      if (colours_of(test, &sides[i + 1]).miss && !colours_of(test, &sides[i]).miss)
         return ralloc_asprintf(test, "%.*s changes the colours on purpose",
                                (int)strcspn(sides[i].step, "#"), sides[i].step);
   }
   return NULL;
}

/* It changes the shaders, so it comes last. */
static bool
passes_with_flushing(struct colour_test *test, const struct kept *kept)
{
   struct nc_stage list[NC_MAX_STAGES];
   nc_list_stages(list, kept->stage.shader, kept->stage.interface);
   nc_foreach_stage_in(stage, list)
      stage->shader->info.float_controls_execution_mode |= FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32;
   const struct nc_colour_verdict verdict = colours_of(test, kept);
   return !verdict.miss && !verdict.unknown;
}

static void
judge(struct colour_test *test, struct nc_shared_state *shared)
{
   const struct kept *kept = &test->first;
   const struct nc_colour_verdict first = colours_of(test, kept);
   struct nc_colour_verdict verdict = first;
   for (unsigned i = 0; i < NC_MAX_STAGES && !verdict.miss && !verdict.unknown; i++) {
      if (test->last[i].step)
         verdict = colours_of(test, kept = &test->last[i]);
   }
   if (verdict.miss && !verdict.unknown)
      verdict.unknown = kept == &test->first ? first.inexact : excuse_for_last(test, &first);
   if (verdict.miss && !verdict.unknown && passes_with_flushing(test, kept))
      verdict.unknown = "a colour depends on whether denormals are flushed";

   if (verdict.unknown) {
      shared->status = NC_SKIP;
      nc_set_text(shared->reason, verdict.unknown);
   } else if (verdict.miss) {
      shared->status = NC_FAIL;
      nc_set_text(shared->reason, ralloc_asprintf(test, "after %s, %s", kept->step, verdict.miss));
   }
}

void
nc_colour_test_finish(const struct nc_case *c, struct nc_shared_state *shared)
{
   struct colour_test *test = c->data;
   const struct nc_frame *frame = test->pipeline->frame;
   if (test->first.step) {
      judge(test, shared);
   } else {
      shared->status = NC_SKIP;
      nc_set_text(shared->reason,
                  frame && frame->unknown ? frame->unknown : "it has no [test] section");
   }
   ralloc_free(test);
}
