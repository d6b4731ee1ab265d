/* SPDX-License-Identifier: MIT */

/* Running one case: its pipeline in a child process, with the checks around every step. */
#pragma once

#include "passes/pipeline.h"
#include "runner/signature.h"

#define NC_USUAL_MEGABYTES 2048

struct nc_case {
   const char *name;
   struct nc_pipeline pipeline;

   unsigned checks;  /* a bit for each nc_check_id */
   double timeout;   /* CPU seconds */
   size_t max_bytes; /* of memory */
   bool strict_kernels;
   bool skip_analyses;     /* `claims` looks only at the IR */
   bool analyse_often;     /* call Mesa's analyses on more of its shaders */
   bool may_use_fast_mode; /* try a quicker run first, and a low-memory one if memory runs out */

   struct util_dynarray launches; /* const struct nc_launch * */
   bool invent;                   /* also make up launches */
   uint32_t seed;
   unsigned num_invented; /* plain launches to make up; 0 leaves that to us */
   const char *focus;     /* the pass whose steps get far more time, or NULL */
   bool prove;            /* ask the solver about every step, and not only about those */
   bool no_solver;        /* not even about those */
   bool only_focus;       /* no second run, and no analysis but one that is in focus */
   /* struct nc_spec: those of the command line. If NULL, no other values are tried. */
   const struct util_dynarray *specs;

   /* If set, the case is this test's expected values, held against the pipeline's output. */
   const struct nc_launch *test;

   const struct nc_observer *observer; /* optional: added in each child, with its own data */

   /* Optional, and called in the child with `data`. */
   void (*on_start)(void *data); /* by the function that then runs the pipeline */
   /* After each step that leaves a valid shader. If it changed nothing, before == after. `step` is
    * its name. The first call is for the front end's first shader, with `before` NULL. A step
    * has a call for each shader that it has changed.
    */
   void (*on_step)(void *data, const char *step, const struct nc_snapshot *before,
                   const struct nc_snapshot *after);
   /* With the shader, valid or not, where the case stops: at the step named below or else at the
    * end of its pipeline. Its neighbours are the other stages as they then are, and last only as
    * long as the call. Not called if it never gets there.
    */
   void (*on_stop)(void *data, const nir_shader *shader, const struct nc_interface *interface);
   void *data;

   struct nc_step_id stop; /* before or after a step; or zeros */

   struct nc_goal until; /* the case ends as soon as it has found this */
   /* If set, only findings of this pass count, and the other steps are followed in fast mode. */
   const char *suspect;
};

/* Never NULL, whatever the child does. The caller's state is not touched. In the child, standard
 * output and error go to a log; a callback that wants the real ones must dup() them beforehand.
 */
struct nc_result *nc_case_run(void *mem_ctx, const struct nc_case *c);
