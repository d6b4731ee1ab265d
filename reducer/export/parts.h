/* SPDX-License-Identifier: MIT */

/* The parts of an export. */
#pragma once

#include "passes/chain/chain.h"
#include "reducer/export.h"

/* How a test calls the failing pass. All of it is C++, and no string is NULL. */
struct nc_test_call {
   const char *obstacle; /* why the pass cannot be called, or "" */
   const char *caveat;   /* how the call may differ from the real one, or "" */
   struct nc_call_source source;
   bool loops_alone; /* for an endless loop of passes: this one needs no other to keep going */
};

struct nc_test_call nc_find_test_call(void *mem_ctx, const struct nc_export *export);

/* What a test does around the call. Only `shortfall` may be NULL. */
struct nc_test_assertion {
   const char *includes, *helpers;
   const char *before, *after;
   const char *shortfall; /* why it cannot show the bug */
};

struct nc_test_assertion nc_choose_assertion(void *mem_ctx, const struct nc_export *export,
                                             const struct nc_test_call *call);

struct nc_test_assertion nc_claims_assertion(void *mem_ctx, const struct nc_export *export);

/* Reads back one of the shaders that the step left: 0, or 1 for the consumer. NULL if it cannot. */
nir_shader *nc_export_after(void *mem_ctx, const struct nc_export *export, unsigned index);

/* Statements that build `shader` in a nir_test's fixture, and the helpers that they call. With a
 * `consumer`, that is the fixture's shader in the end, and the first is called `producer`.
 */
struct nc_builder_code {
   const char *helpers, *statements;
};

struct nc_builder_code nc_builder_code(void *mem_ctx, const nir_shader *shader,
                                       const nir_shader *consumer);
