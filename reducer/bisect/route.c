/* SPDX-License-Identifier: MIT */

/* PASS#N does not name the same call once steps are skipped, for loops then end sooner. So a step
 * is known by its call stack, which all children of one process agree on, and by how often that has
 * come up.
 */

#include "reducer/bisect/route.h"

#include <execinfo.h>
#include <unistd.h>

#include "corpus/file.h"
#include "corpus/nir_module.h"
#include "runner/process.h"

#include "util/hash_table.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define MAX_FRAMES 128

/* Each child has its own copy. */
struct traveller {
   struct nc_route *route;
   const struct nc_trip *trip; /* NULL while recording */
   int outer_frames;           /* below the pipeline's; they differ between a case's children */
   struct hash_table_u64 *visits;
   struct hash_table_u64 *known; /* struct nc_waypoint, by site plus visit */
   unsigned named;
   char goal_name[NC_STEP_NAME_SIZE]; /* of the last call from the goal's site */
   unsigned goal_visit;
};

static void
count_outer_frames(void *data)
{
   struct traveller *t = data;
   void *frames[MAX_FRAMES];
   t->outer_frames = backtrace(frames, MAX_FRAMES);
}

static struct nc_waypoint
locate(struct traveller *t, const struct nc_step *step)
{
   void *frames[MAX_FRAMES];
   const int own = MAX2(backtrace(frames, MAX_FRAMES) - t->outer_frames, 0);
   const char *call = step->chain ? step->chain : step->pass;
   struct nc_waypoint here = {.depth = step->depth};
   memcpy(here.name, step->name, sizeof(here.name));
   here.site = XXH64(call, strlen(call), XXH64(frames, own * sizeof(*frames), 0));
   here.visit = (uintptr_t)_mesa_hash_table_u64_search(t->visits, here.site);
   _mesa_hash_table_u64_insert(t->visits, here.site, (void *)(uintptr_t)(here.visit + 1));
   return here;
}

static bool
follow_route(struct traveller *t, const struct nc_waypoint *here)
{
   const struct nc_trip *trip = t->trip;
   if (trip->goal && here->site == trip->goal->site) {
      memcpy(t->goal_name, here->name, sizeof(t->goal_name));
      t->goal_visit = here->visit;
      return true;
   }

   const struct nc_waypoint *known =
      _mesa_hash_table_u64_search(t->known, here->site + here->visit);
   if (known)
      return !trip->keep || trip->keep[known - t->route->steps];
   if (trip->goal && *t->goal_name && here->depth <= trip->goal->depth) {
      t->route->passed_goal = true;
      _exit(0);
   }
   return here->depth > 0;
}

static bool
skip_step(void *data, const struct nc_step *step)
{
   struct traveller *t = data;
   const struct nc_waypoint here = locate(t, step);
   if (t->trip)
      return !follow_route(t, &here);

   if (t->named < NC_MAX_ROUTE && t->named++ == t->route->length)
      t->route->steps[t->route->length++] = here;
   return false;
}

static bool
write_shader(const char *path, const struct nc_snapshot *snapshot)
{
   char *text = nc_nir_module_write(NULL, snapshot->shader, snapshot->bindings), *error;
   const bool written = nc_write_text(text, path, text, &error);
   ralloc_free(text);
   return written;
}

static void
end_of_step(void *data, const char *step, const struct nc_snapshot *before,
            const struct nc_snapshot *after)
{
   struct traveller *t = data;
   struct nc_route *route = t->route;
   if (!t->trip) {
      struct nc_waypoint *waypoint = before != after ? nc_route_find(route, step) : NULL;
      if (waypoint)
         waypoint->changed = true;
      return;
   }
   if (!t->trip->goal || strcmp(step, t->goal_name) != 0)
      return;

   const bool last_visit = t->goal_visit == t->trip->goal->visit;
   if (t->trip->after_path && (before != after || !route->wrote_after)) {
      route->wrote_before = before && write_shader(t->trip->before_path, before);
      route->wrote_after = write_shader(t->trip->after_path, after);
   }
   route->passed_goal |= last_visit;
   if (last_visit && t->trip->after_path)
      _exit(0);
}

static void
end_of_pipeline(void *data, const nir_shader *shader, const struct nc_bindings *bindings)
{
   const struct traveller *t = data;
   const struct nc_snapshot last = {.shader = (nir_shader *)shader, .bindings = bindings};
   t->route->passed_goal = true;
   t->route->wrote_after = write_shader(t->trip->after_path, &last);
}

static struct nc_result *
run(void *mem_ctx, struct nc_route *route, const struct nc_case *c, const struct nc_trip *trip)
{
   struct traveller t = {
      .route = route,
      .trip = trip,
      .visits = _mesa_hash_table_u64_create(NULL),
   };
   t.known = _mesa_hash_table_u64_create(t.visits);
   for (unsigned i = 0; i < route->length; i++)
      _mesa_hash_table_u64_insert(t.known, route->steps[i].site + route->steps[i].visit,
                                  &route->steps[i]);

   struct nc_case watched = *c;
   watched.on_start = count_outer_frames;
   watched.skip_step = skip_step;
   watched.on_step = end_of_step;
   watched.on_stop = trip && !trip->goal ? end_of_pipeline : NULL;
   watched.data = &t;
   route->passed_goal = route->wrote_before = route->wrote_after = false;
   struct nc_result *result = nc_case_run(mem_ctx, &watched);
   ralloc_free(t.visits);
   return result;
}

struct nc_route *
nc_route_record(void *mem_ctx, const struct nc_case *c, struct nc_result **result)
{
   struct nc_route *route = nc_shared_alloc(sizeof(*route));
   *result = run(mem_ctx, route, c, NULL);
   return route;
}

void
nc_route_free(struct nc_route *route)
{
   nc_shared_free(route, sizeof(*route));
}

struct nc_waypoint *
nc_route_find(struct nc_route *route, const char *name)
{
   for (unsigned i = route->length; i-- > 0;) {
      if (!strcmp(route->steps[i].name, nc_step_proper(name)))
         return &route->steps[i];
   }
   return NULL;
}

struct nc_result *
nc_route_travel(void *mem_ctx, struct nc_route *route, const struct nc_case *c,
                const struct nc_trip *trip)
{
   return run(mem_ctx, route, c, trip);
}
