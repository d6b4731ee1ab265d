/* SPDX-License-Identifier: MIT */

/* Running a reproducer's one step. */
#pragma once

#include "corpus/reproducer.h"
#include "runner/case/probe.h"

/* A replay is a ralloc context. */
struct nc_replay {
   char *error;                      /* why the step was never reached, or NULL */
   struct nc_case c;                 /* the case that leads to the step */
   const char *step;                 /* as this Mesa numbers it */
   const char *follows;              /* the pass before it, or NULL */
   struct nc_result *result;         /* of that step alone */
   const struct nc_finding *finding; /* the reproducer's own, if it still shows */
   /* The step's input with its neighbours, and without. Both are empty if it has none. */
   struct nc_stage stages[NC_MAX_STAGES], stepped[NC_MAX_STAGES];
   char *output; /* what the step made of it, as text; or NULL */
};

/* `limits` gives the checks, time and memory, and the target if it has one. `path` is for errors.
 */
struct nc_replay *nc_replay(void *mem_ctx, const struct nc_reproducer *reproducer, const char *path,
                            const struct nc_case *limits);

/* Makes `candidate`, which is what the probe's pipeline brought, the reproducer's input. `stages`
 * are from its text. Returns false if the step is on another stage than the reproducer's.
 */
bool nc_take_reproducer_input(const struct nc_reproducer *reproducer, const struct nc_stage *stages,
                              const struct nc_probe *probe, struct nc_candidate *candidate);
