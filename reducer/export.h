/* SPDX-License-Identifier: MIT */

/* What a Mesa developer can use without nircheck: a unit test and a draft of a bug report. */
#pragma once

#include "corpus/reproducer.h"
#include "runner/case/case.h"

/* A reduced finding. */
struct nc_export {
   const struct nc_case *c;          /* in which it was found */
   const struct nc_finding *finding; /* as the reproducer shows it */
   const struct nc_reproducer *reproducer;
   const struct nc_stage *stages; /* the reproducer's, as a list */
   const nir_shader *before;      /* the step's shader; NULL for a failure inside spirv_to_nir */
   const nir_shader *consumer;    /* its second, if it links; or NULL */
   const char *after;       /* nc_stages_write() of what the step leaves, valid or not; or NULL */
   const char *spirv;       /* the text of repro.spvasm, or NULL */
   const char *shader_test; /* that of repro.shader_test, or NULL */
   const char *command;     /* that runs either, whose chain may be shorter */
   bool hurried;            /* time is up, so as little as possible is run */
};

/* For test.cpp; needs `before`. Runs the step again in child processes, to learn what the test
 * needs. Sets `shortfall` to NULL if the test fails with the bug, and otherwise to why it does not.
 */
char *nc_export_test(void *mem_ctx, const struct nc_export *export, const char **shortfall);

char *nc_export_issue(void *mem_ctx, const struct nc_export *export, const char *shortfall);
