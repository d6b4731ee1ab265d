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
   bool is_lean;     /* the finding shows without the shader's bookkeeping */
   bool loops_alone; /* for an endless loop of passes: this one needs no other to keep going */
};

struct nc_test_call nc_find_test_call(void *mem_ctx, const struct nc_export *export);

/* A call without the adapter that the pass table has for it. */
struct nc_direct_call {
   const char *definitions; /* such as callbacks */
   const char *statements;  /* that come before the call */
   const char *callee;      /* NULL if the statements are all */
   const char *arguments;   /* after the shaders, each after ", " */
   const char *afterwards;  /* statements that follow it */
};

/* Leaves an adapter that is too involved as it is. */
struct nc_direct_call nc_inline_adapter(void *mem_ctx, const struct nc_call_source *source);

/* What a test does around the call. No string but `shortfall` is NULL. */
struct nc_test_assertion {
   const char *includes;
   const char *before, *after;
   const char *shortfall; /* why it cannot show the bug */
   bool calls_itself;     /* `after` asks the analysis, so there is no other call */
   /* Of the test's shader, those that `after` calls `def` and `block`; or NULL. */
   const nir_def *def;
   const nir_block *block;
};

static inline struct nc_test_assertion
nc_asserting(const char *after)
{
   return (struct nc_test_assertion){.includes = "", .before = "", .after = after};
}

static inline struct nc_test_assertion
nc_cannot_state(const char *why)
{
   return (struct nc_test_assertion){.includes = "", .before = "", .after = "", .shortfall = why};
}

char *nc_indented(void *mem_ctx, const char *lines, unsigned levels);

/* A loop with these statements for each `instr` of the test's shader. */
char *nc_for_each_instr(void *mem_ctx, const char *statements);

struct nc_test_assertion nc_choose_assertion(void *mem_ctx, const struct nc_export *export,
                                             const struct nc_test_call *call);

/* Replaces the uses of input loads, in a copy of the test's shader and in what the pass left, by
 * what a run gives them. Returns statements that do so in a test, or NULL if it cannot be done.
 */
const char *nc_give_loads_their_values(void *mem_ctx, const struct nc_export *export,
                                       nir_shader *before, nir_shader *after);

struct nc_test_assertion nc_values_assertion(void *mem_ctx, const struct nc_export *export);
struct nc_test_assertion nc_alignment_assertion(void *mem_ctx, const struct nc_export *export);
struct nc_test_assertion nc_claims_assertion(void *mem_ctx, const struct nc_export *export);

/* One line that names the pass and states its fault; with `markdown`, escaped for that. */
char *nc_export_title(void *mem_ctx, const struct nc_finding *finding, bool markdown);

/* Reads back one of the shaders that the step left: 0, or 1 for the consumer. NULL if it cannot. */
nir_shader *nc_export_after(void *mem_ctx, const struct nc_export *export, unsigned index);

struct nc_builder_options {
   bool is_lean; /* leave out what nc_drop_bookkeeping() does */
   /* Those to be called `def` and `block`, or NULL. */
   const nir_def *def;
   const nir_block *block;
};

/* Statements that build `shader` in a nir_test's fixture. With a `consumer`, that is the fixture's
 * shader in the end, and the first is called `producer`.
 */
char *nc_builder_code(void *mem_ctx, const nir_shader *shader, const nir_shader *consumer,
                      struct nc_builder_options options);

/* Resets what only records the shader's past, or sums up its instructions, as the fixture has it.
 */
void nc_drop_bookkeeping(nir_shader *shader);
