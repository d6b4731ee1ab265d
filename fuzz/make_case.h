/* SPDX-License-Identifier: MIT */

/* From a string of bytes to a case. The shader's choices are read from the front of the string and
 * the pipeline's from the back, so either can change while the other stays. The byte in the middle
 * chooses between compute and graphics.
 */
#pragma once

#include "passes/table/table.h"
#include "runner/suite.h"
#include "support/patterns.h"

enum nc_fuzz_source {
   NC_FUZZ_MUTATE = 1 << 0,   /* corpus shaders, changed */
   NC_FUZZ_GENERATE = 1 << 1, /* new shaders */
   NC_FUZZ_VARY = 1 << 2,     /* made-up chains and options, on those and on corpus shaders */
};

/* What all the cases of a campaign share. */
struct nc_fuzz_plan {
   const struct nc_suite *suite; /* targets, corpus files and the prototype of a case */
   unsigned sources;
   unsigned stages;   /* a bit for each mesa_shader_stage that a case may have */
   const char *focus; /* a pass's name, or NULL */
   /* Corpus cases to use and to leave out, or NULL. */
   const struct nc_patterns *filter, *skips;
   double driver_timeout;      /* at least this for a driver's whole pipeline */
   const char *seed_folder;    /* where corpus shaders are kept once they are lowered */
   const char *failure_folder; /* where each failing case is written, or NULL */
};

#define NC_FAILED_ON_THE_WAY "a pass failed on the way to the pipeline"

struct nc_made_case {
   struct nc_case c;
   const char *discarded;            /* why the shader is of no use, or NULL */
   const char *error;                /* what is wrong with the corpus file, or NULL */
   const struct nc_pass *focus_pass; /* of a made-up chain; otherwise NULL */
   /* How many bytes were read from the front of the string, and from its back. */
   size_t shader_bytes, pipeline_bytes;
};

/* Why the plan can make no case for one of its targets, or NULL. */
const char *nc_fuzz_plan_refusal(void *mem_ctx, const struct nc_fuzz_plan *plan);

/* Runs Mesa's passes with standard error closed. Returns false if an assertion failed. */
bool nc_run_quietly(void (*run)(void *), void *data);

/* Bringing a shader to where its pipeline begins runs Mesa's passes unchecked, and these may crash
 * or hang. `*in_mesa` is true meanwhile. The case is yet to be named.
 */
struct nc_made_case nc_make_case(void *mem_ctx, const struct nc_fuzz_plan *plan,
                                 const uint8_t *bytes, size_t size, volatile bool *in_mesa);
