/* SPDX-License-Identifier: MIT */

/* PASS#N does not name the same call once steps are skipped, for loops then end sooner. So a step
 * is known by its call stack, which all children of one process agree on, and by how often that has
 * come up.
 */

#include "reducer/bisect/step_log.h"

#include <execinfo.h>
#include <unistd.h>

#include "corpus/reproducer.h"
#include "support/file.h"
#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define MAX_FRAMES 128

/* Each child has its own copy. */
struct follower {
   struct nc_step_log *log;
   const struct nc_bisect_run *plan; /* NULL while recording */
   int outer_frames; /* below the pipeline's; they differ between a case's children */
   struct hash_table_u64 *visits;
   struct hash_table_u64 *known; /* struct nc_step_record, by site plus visit */
   unsigned named;
   char goal_name[NC_STEP_NAME_SIZE]; /* of the last call from the goal's site */
   unsigned goal_visit;
   /* A pipeline's stages as the last step left them, and the neighbours that they began as. */
   struct nc_neighbours latest;
   const struct nc_neighbours *linked;
};

static void
count_outer_frames(void *data)
{
   struct follower *t = data;
   void *frames[MAX_FRAMES];
   t->outer_frames = backtrace(frames, MAX_FRAMES);
}

static struct nc_step_record
locate(struct follower *t, const struct nc_step *step)
{
   void *frames[MAX_FRAMES];
   const int own = MAX2(backtrace(frames, MAX_FRAMES) - t->outer_frames, 0);
   const char *call = step->chain ? step->chain : step->id.pass;
   struct nc_step_record here = {.depth = step->depth};
   nc_step_id_name(&step->id, true, here.name);
   here.site = XXH64(call, strlen(call), XXH64(frames, own * sizeof(*frames), 0));
   here.visit = (uintptr_t)_mesa_hash_table_u64_search(t->visits, here.site);
   _mesa_hash_table_u64_insert(t->visits, here.site, (void *)(uintptr_t)(here.visit + 1));
   return here;
}

static bool
follow_log(struct follower *t, const struct nc_step_record *here)
{
   const struct nc_bisect_run *plan = t->plan;
   if (plan->goal && here->site == plan->goal->site) {
      memcpy(t->goal_name, here->name, sizeof(t->goal_name));
      t->goal_visit = here->visit;
      return true;
   }

   const struct nc_step_record *known =
      _mesa_hash_table_u64_search(t->known, here->site + here->visit);
   if (known)
      return !plan->keep || plan->keep[known - t->log->steps];
   if (plan->goal && *t->goal_name && here->depth <= plan->goal->depth) {
      t->log->passed_goal = true;
      _exit(0);
   }
   return here->depth > 0;
}

static bool
skip_step(void *data, const struct nc_step *step)
{
   struct follower *t = data;
   const struct nc_step_record here = locate(t, step);
   if (t->plan)
      return !follow_log(t, &here);

   if (t->named < NC_MAX_LOGGED_STEPS && t->named++ == t->log->length)
      t->log->steps[t->log->length++] = here;
   return false;
}

/* A snapshot's neighbours are only as new as the last linking step, and the command is to see what
 * has become of them since.
 */
static struct nc_interface
with_latest_stages(struct follower *t, const struct nc_snapshot *snapshot)
{
   struct nc_interface interface = *snapshot->interface;
   if (!interface.neighbours)
      return interface;

   if (t->linked != interface.neighbours)
      t->latest = *interface.neighbours;
   t->linked = interface.neighbours;
   nc_foreach_stage_in(stage, t->latest.stages) {
      if (stage->shader->info.stage == snapshot->shader->info.stage) {
         stage->shader = nir_shader_clone(t->visits, snapshot->shader);
         stage->interface = nc_interface_clone(t->visits, snapshot->interface);
      }
   }
   interface.neighbours = &t->latest;
   return interface;
}

static bool
write_shader(const char *path, const nir_shader *shader, struct nc_interface interface)
{
   char *text = nc_bound_shader_write(NULL, shader, &interface), *error;
   const bool written = nc_write_text(text, path, text, &error);
   ralloc_free(text);
   return written;
}

static void
end_of_step(void *data, const char *step, const struct nc_snapshot *before,
            const struct nc_snapshot *after)
{
   struct follower *t = data;
   struct nc_step_log *log = t->log;
   if (!t->plan) {
      struct nc_step_record *step_record = before != after ? nc_step_log_find(log, step) : NULL;
      if (step_record)
         step_record->changed = true;
      return;
   }
   if (!t->plan->goal || strcmp(step, t->goal_name) != 0) {
      if (t->plan->after_path && before != after)
         with_latest_stages(t, after);
      return;
   }

   const bool last_visit = t->goal_visit == t->plan->goal->visit;
   if (t->plan->after_path && (before != after || !log->wrote_after)) {
      log->wrote_before = before && write_shader(t->plan->before_path, before->shader,
                                                 with_latest_stages(t, before));
      log->wrote_after =
         write_shader(t->plan->after_path, after->shader, with_latest_stages(t, after));
   }
   log->passed_goal |= last_visit;
   if (last_visit && t->plan->after_path)
      _exit(0);
}

static void
end_of_pipeline(void *data, const nir_shader *shader, const struct nc_interface *interface)
{
   const struct follower *t = data;
   t->log->passed_goal = true;
   t->log->wrote_after = write_shader(t->plan->after_path, shader, *interface);
}

struct nc_result *
nc_step_log_replay(void *mem_ctx, struct nc_step_log *log, const struct nc_case *c,
                   const struct nc_bisect_run *plan)
{
   struct follower t = {
      .log = log,
      .plan = plan,
      .visits = _mesa_hash_table_u64_create(NULL),
   };
   t.known = _mesa_hash_table_u64_create(t.visits);
   for (unsigned i = 0; i < log->length; i++)
      _mesa_hash_table_u64_insert(t.known, log->steps[i].site + log->steps[i].visit,
                                  &log->steps[i]);

   struct nc_case watched = *c;
   watched.on_start = count_outer_frames;
   watched.observer = &(struct nc_observer){.skip = skip_step, .data = &t};
   watched.on_step = end_of_step;
   watched.on_stop = plan && !plan->goal ? end_of_pipeline : NULL;
   watched.data = &t;
   log->passed_goal = log->wrote_before = log->wrote_after = false;
   struct nc_result *result = nc_case_run(mem_ctx, &watched);
   ralloc_free(t.visits);
   return result;
}

struct nc_step_log *
nc_step_log_record(void *mem_ctx, const struct nc_case *c, struct nc_result **result)
{
   struct nc_step_log *log = nc_shared_alloc(sizeof(*log));
   *result = nc_step_log_replay(mem_ctx, log, c, NULL);
   return log;
}

void
nc_step_log_free(struct nc_step_log *log)
{
   nc_shared_free(log, sizeof(*log));
}

struct nc_step_record *
nc_step_log_find(struct nc_step_log *log, const char *name)
{
   struct nc_step_id id = nc_step_id_parse(name);
   char proper[NC_STEP_NAME_SIZE];
   id.position = NC_AT_STEP;
   nc_step_id_name(&id, true, proper);
   for (unsigned i = log->length; i-- > 0;) {
      if (!strcmp(log->steps[i].name, proper))
         return &log->steps[i];
   }
   return NULL;
}
