/* SPDX-License-Identifier: MIT */

/* Running a reproducer's one step. */
#pragma once

#include "corpus/reproducer.h"
#include "runner/case/case.h"

/* A replay is a ralloc context. */
struct nc_replay {
   char *error;                      /* why the step was never reached, or NULL */
   struct nc_case c;                 /* the case that leads to the step */
   const char *step;                 /* as this Mesa numbers it */
   const char *follows;              /* the pass before it, or NULL */
   struct nc_result *result;         /* of that step alone */
   const struct nc_finding *finding; /* the reproducer's own, if it still shows */
   nir_shader *shader;               /* the step's input, or NULL */
   char *output;                     /* what the step made of it, as text; or NULL */
};

/* `limits` gives the checks, time and memory, and the target if it has one. `path` is for errors.
 */
struct nc_replay *nc_replay(void *mem_ctx, const struct nc_reproducer *reproducer, const char *path,
                            const struct nc_case *limits);
