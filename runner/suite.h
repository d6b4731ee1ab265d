/* SPDX-License-Identifier: MIT */

/* Running every entry point of many files on several targets, with a pool of workers. */
#pragma once

#include "passes/target.h"
#include "runner/case/case.h"

/* What a name in a run stands for. A file has a result of its own if it gives no cases. */
enum nc_item {
   NC_ITEM_CASE,
   NC_ITEM_SKIPPED_FILE,
   NC_ITEM_BAD_FILE,
};

/* What the shared options ask for. */
struct nc_suite {
   struct util_dynarray sources; /* struct nc_source */
   struct util_dynarray targets; /* const struct nc_target * */
   struct util_dynarray flags;   /* const char *: for compiling source */
   /* Every case starts as a copy of this. */
   struct nc_case prototype;
   bool ignore_headers; /* use no launch from a file's header */
   bool tests;          /* a case for each test in a header, not for each entry point */
   const char *entry;   /* only entry points of this name, or NULL */
   unsigned jobs;
   double time; /* seconds for the whole suite, or 0 */

   /* Optional. Called in a worker: whether the item is part of the run. */
   bool (*wanted)(void *data, const char *name, enum nc_item item);
   /* Optional. Called in a worker: the reason to report the item as skipped, or NULL. */
   const char *(*skipped)(void *data, const char *name, enum nc_item item);
   /* Optional. Gets a hash of all that the files compiled to, or 0 if some were never read. */
   uint64_t *modules_hash;
   /* Called in the main process for each result, which is freed afterwards. */
   void (*done)(void *data, struct nc_result *result, unsigned files_done, unsigned num_files);
   void *data;
};

/* Returns how many files, counted once for each target, were left undone or half done because
 * time ran out or the user interrupted. But for an interrupt, each case that is left, and each file
 * that was not read, has a result that is NC_MISSING.
 */
unsigned nc_suite_run(const struct nc_suite *suite);

/* The pieces, for commands that work on one case. */
struct nc_module *nc_suite_load(void *mem_ctx, const struct nc_suite *suite,
                                const struct nc_source *source, const struct nc_target *target);
struct nc_case nc_suite_case(void *mem_ctx, const struct nc_suite *suite,
                             const struct nc_module *module, const struct nc_entry *entry,
                             const struct nc_target *target);
