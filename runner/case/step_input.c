/* SPDX-License-Identifier: MIT */

#include "runner/case/step_input.h"

#include "ir/shader.h"
#include "ir/validate.h"

struct comparison {
   struct nc_pipeline *pipeline;
   const struct nc_shared_state *failed;
   struct nc_shared_state *shared;
   bool has_next;
   struct nc_observer observer;
};

bool
nc_step_input_is_known(const struct nc_shared_state *failed)
{
   const bool crashed = failed->phase == NC_IN_MESA && !failed->num_findings &&
                        (failed->death == NC_DEATH_SIGNAL || failed->death == NC_DEATH_ASSERTION);
   return failed->input_hash && !failed->in_doubt && (crashed || failed->ended_invalid);
}

static void
begin_step(void *data, struct nc_step *step)
{
   const struct comparison *c = data;
   if (!nc_same_call(&step->id, &c->failed->blame.id))
      return;
   c->shared->in_doubt =
      nc_shader_hash(step->shader) != c->failed->input_hash || nc_validate(data, step->shader);
   if (c->shared->in_doubt || !c->has_next)
      nc_shared_state_close(c->shared);
}

static void
end_step(void *data, struct nc_step *step)
{
   nc_pipeline_follow(((struct comparison *)data)->pipeline, step);
}

void
nc_step_input_compare(struct nc_pipeline *pipeline, const struct nc_shared_state *failed,
                      bool has_next, struct nc_shared_state *shared)
{
   struct comparison *c = ralloc(NULL, struct comparison);
   *c = (struct comparison){pipeline,
                            failed,
                            shared,
                            has_next,
                            {.begin = begin_step, .end = has_next ? NULL : end_step, .data = c}};
   nc_add_observer(&c->observer);
}
