/* SPDX-License-Identifier: MIT */

/* The steps that a case took, and running it again with some of them left out. */
#pragma once

#include "runner/case.h"

#define NC_MAX_ROUTE 65536

struct nc_waypoint {
   char name[NC_STEP_NAME_SIZE];
   uint64_t site;  /* the place that calls it */
   unsigned visit; /* how often that place had been passed before */
   unsigned depth;
   bool changed;
};

/* In memory that is shared with the children that run the case. */
struct nc_route {
   unsigned length;
   struct nc_waypoint steps[NC_MAX_ROUTE];
   /* Of the last run. */
   bool passed_goal;
   bool wrote_before, wrote_after;
};

/* One more run along a route. */
struct nc_trip {
   const bool *keep; /* for each step; NULL keeps all */
   /* The step that matters, whose site is never skipped. The run ends when it leaves the route
    * after that. NULL for the end of the pipeline.
    */
   const struct nc_waypoint *goal;
   /* If not NULL, files that get the shader on both sides of the goal, where the run then ends.
    * With no goal, the last shader.
    */
   const char *before_path, *after_path;
};

/* Runs `c`, as far as its `until`, and writes down its steps. Free with nc_route_free(). */
struct nc_route *nc_route_record(void *mem_ctx, const struct nc_case *c, struct nc_result **result);
void nc_route_free(struct nc_route *route);

/* `name` may start with "before:" or "after:". NULL if there is no such step. */
struct nc_waypoint *nc_route_find(struct nc_route *route, const char *name);

struct nc_result *nc_route_travel(void *mem_ctx, struct nc_route *route, const struct nc_case *c,
                                  const struct nc_trip *trip);
