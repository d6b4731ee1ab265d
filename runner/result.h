/* SPDX-License-Identifier: MIT */

/* What became of one case. */
#pragma once

#include "validate/check.h"

/* Fuzz checkpoints store these numbers, so a new status goes last. */
enum nc_status {
   NC_PASS,
   NC_FAIL,
   NC_CRASH,
   NC_TIMEOUT,
   NC_SKIP,
   NC_BAD_INPUT,
   NC_EXPECTED_FAIL,
   NC_UNEXPECTED_PASS,
   NC_FLAKE,
   NC_WARN,
   NC_MISSING,
   NC_NUM_STATUSES,
};

extern const char *const nc_status_names[NC_NUM_STATUSES];

/* The kinds of finding that something treats apart from the rest of their check. */
enum nc_kind {
   NC_KIND_OTHER,
   NC_KIND_LIVELOCK,     /* hang: a loop of steps that never ends, which no one step shows */
   NC_KIND_ENDLESS_LOOP, /* miscompile: in the shader */
   NC_KIND_LEAK,
   NC_KIND_SILENT_CHANGE,
   NC_KIND_CLONE,
   NC_KIND_SERIALIZE,
   NC_KIND_VARIES,
};

struct nc_finding {
   const char *signature; /* letters, digits, '_', '.' and '-' only */
   enum nc_check_id check;
   /* These two are not stored, so only a finding that has just been made has them. */
   enum nc_kind kind;
   enum nc_step_position position;
   const char *pass;
   const char *step;     /* PASS#N, or before:PASS#N */
   const char *location; /* "file.c:123" of the call, or "" */
   const char *chain;    /* for a pass in our table, the chain that makes this call; or "" */
   const char *message;
   const char *detail; /* or "" */
   const char *launch; /* the one that shows it, from nc_launch_write(); or "" */
};

/* A finding that a run looks for. */
struct nc_goal {
   const char *signature; /* or NULL for none */
   enum nc_check_id check;
   enum nc_kind kind;
   const char *cause; /* or NULL */
   unsigned analysis; /* its nc_analysis_bit(), if it is blamed on one */
};

struct nc_pass_count {
   const char *pass;
   uint64_t steps, changed, compared;
   uint64_t partial;  /* of those compared: some of their changes were not put to the test */
   uint64_t left_out; /* calls that were not made, for want of a precondition */
   double seconds;    /* in the pass itself */
   /* For an analysis: the shaders of which it claimed something, and those on which a run tested
    * it.
    */
   uint64_t analysed, tested;
   uint64_t proved; /* of those compared: the solver has proved them for all inputs */
};

struct nc_tally {
   const char *reason;
   uint64_t count;
};

/* A step that changed the shader, and the instructions that it left. */
struct nc_step_mark {
   const char *step;
   unsigned instructions;
};

/* A result is a ralloc context. No string in it is NULL. */
struct nc_result {
   const char *name;
   enum nc_status status;
   const char *reason;
   bool own_failure; /* nircheck itself went wrong, as `reason` says; the status is NC_CRASH */
   unsigned steps, changed, compared, partial, proved;
   double seconds;
   /* Enough to run it again. */
   const char *target, *path, *entry;

   struct util_dynarray findings;     /* struct nc_finding, in order, one for each signature */
   struct util_dynarray faults;       /* struct nc_input_ub, one for each kind and kind of input */
   struct util_dynarray passes;       /* struct nc_pass_count */
   struct util_dynarray not_compared; /* struct nc_tally, of changed steps */
   struct util_dynarray history;      /* struct nc_step_mark */
};

/* A passing result with nothing in it. */
struct nc_result *nc_result_create(void *mem_ctx, const char *name);

/* The status of a case that a finding of this check has ended. */
enum nc_status nc_status_for(enum nc_check_id check);

/* Makes a passing result a Warn if `checks` would run shaders, and yet no change was compared. */
void nc_result_warn_if_not_compared(struct nc_result *result, unsigned checks);

/* The finding with this signature, or else the first that it covers, or NULL. */
const struct nc_finding *nc_result_find(const struct nc_result *result, const char *signature);

/* For passing a result between our own processes. */
struct blob;
struct blob_reader;
void nc_result_pack(struct blob *blob, const struct nc_result *result);
struct nc_result *nc_result_unpack(void *mem_ctx, struct blob_reader *reader);

/* The same for one item of a list at a time. */
enum nc_result_list {
   NC_LIST_FINDINGS,
   NC_LIST_FAULTS,
   NC_LIST_PASSES,
   NC_LIST_NOT_COMPARED,
   NC_LIST_HISTORY,
   NC_NUM_LISTS,
};
void nc_result_pack_item(struct blob *blob, enum nc_result_list list, const void *item);
void nc_result_unpack_items(struct nc_result *result, struct blob_reader *reader);
