/* SPDX-License-Identifier: MIT */

/* A check looks at the shader before and after one step, and says what that step broke. */
#pragma once

#include "hooks/steps.h"
#include "ir/hash/survey.h"
#include "validate/verdict.h"

/* A valid shader at one moment. It is a private copy: checks may index it and ask for metadata,
 * but not change what it says. A snapshot is a ralloc context.
 */
struct nc_snapshot {
   nir_shader *shader;
   const struct nc_interface *interface;
   unsigned instructions; /* only in those that a shader's state keeps */
   /* One step's `after` is the next one's `before`, so each check may keep here what it has worked
    * out, allocated from the snapshot.
    */
   void *cache[NC_NUM_CHECKS];
   /* For claims/analyses.c: a bit for each analysis that has been called on it. */
   unsigned analysed, thoroughly_analysed;
   bool seen_by_analyses;
};

struct nc_snapshot *nc_snapshot_take(void *mem_ctx, const nir_shader *shader,
                                     const struct nc_interface *interface);

/* Whose code is running, and so who is to blame for a crash. */
enum nc_case_phase {
   NC_IN_OUR_CODE,
   NC_IN_MESA,      /* in a step, or in a pipeline between two */
   NC_IN_VALIDATOR, /* invalid IR can crash Mesa's validator */
   NC_IN_COPY,      /* Mesa clones or serializes a valid shader for us */
   NC_DONE,
};

/* What holds for all of a case's steps. It is a ralloc context. */
struct nc_check_context {
   unsigned checks;               /* a bit for each nc_check_id */
   struct util_dynarray launches; /* const struct nc_launch *: those given */
   bool invent;                   /* also make up launches */
   uint32_t seed;
   unsigned num_invented;              /* plain launches to make up; 0 leaves that to us */
   bool has_focus;                     /* --focus names a pass */
   bool focused;                       /* the step is one of that pass, and worth far more time */
   bool prove_all, prove_focus;        /* which steps to ask the solver about */
   const nir_shader *library;          /* for functions that are not linked in yet; or NULL */
   volatile enum nc_case_phase *phase; /* for the checks that call Mesa to keep up to date */
   const char *volatile *analysis;     /* likewise: the analysis that we are calling, or NULL */
   bool seeks_claim;                   /* the case is run to show a finding of `claims` */
   bool out_of_time;                   /* no more shaders are to be run */
   void *state[NC_NUM_CHECKS];         /* each check's own; starts NULL */
};

/* One step, or what a pipeline did between two. A check gets the members that it needs. */
struct nc_transition {
   const struct nc_step *step; /* NULL between steps */
   nir_shader *live;           /* a snapshot has no metadata, and all its values are divergent */
   const struct nc_survey *survey; /* of `live`; checks of any IR may get none */
   unsigned stage;                 /* the one that `live` is */
   /* By stage. `before` is NULL for the first shader. */
   struct nc_snapshot *before[NC_MAX_STAGES], *after[NC_MAX_STAGES];
};

typedef void nc_check_function(struct nc_check_context *ctx, const struct nc_transition *transition,
                               struct nc_verdict *verdict);

struct nc_check {
   const char *name, *title, *description;
   enum nc_needs needs;
   nc_check_function *run;
};
extern const struct nc_check nc_checks[NC_NUM_CHECKS];

#define NC_DECLARE_CHECK(id, name, needs, function, ...) nc_check_function function;
#define NC_DECLARE_NOTHING(...)
/* NOLINTNEXTLINE(readability-redundant-declaration) */
NC_CHECKS(NC_DECLARE_CHECK, NC_DECLARE_NOTHING)
