/* SPDX-License-Identifier: MIT */

/* The little that is kept of each case once it has run, and how that stands against a baseline. */
#pragma once

#include "report/baseline.h"
#include "support/patterns.h"

/* In falling order of how much the user needs to hear of it. */
enum nc_baseline_status {
   NC_NEW,
   NC_FLAKY,
   NC_KNOWN,
   NC_NUM_BASELINE_STATUSES,
};

extern const char *const nc_baseline_status_names[NC_NUM_BASELINE_STATUSES];

/* The reason of a case that the user chose to skip. Reports store it. */
#define NC_LISTED_IN_SKIPS "listed in --skips"

/* A finding in one case. */
struct nc_hit {
   const char *signature;
   enum nc_baseline_status baseline_status;
};

/* A record is a ralloc context. Its strings are valid UTF-8. */
struct nc_record {
   const char *name, *reason;
   enum nc_status outcome;  /* what happened */
   enum nc_status expected; /* what the baseline says; NC_PASS if nothing */
   enum nc_status status;   /* the one seen in the light of the other */
   bool own_failure;
   bool unexpected_skip; /* the baseline expects it to run */
   unsigned steps, changed, compared, partial, proved;
   float seconds;
   unsigned num_hits;
   struct nc_hit hits[];
};

struct nc_record *nc_record_alloc(void *mem_ctx, unsigned num_hits);

/* A record of `result`, yet to be judged. */
struct nc_record *nc_record_create(void *mem_ctx, const struct nc_result *result);

/* Sets `expected`, `status`, `unexpected_skip` and each hit's status. `baseline` and `flakes` may
 * be NULL.
 */
void nc_record_judge(struct nc_record *record, const struct nc_baseline *baseline,
                     const struct nc_patterns *flakes);

bool nc_record_is_unexpected(const struct nc_record *record);

/* Whether its pipeline ran to the end without a finding. */
static inline bool
nc_record_passed(const struct nc_record *record)
{
   return record->outcome == NC_PASS || record->outcome == NC_WARN;
}

/* Whether it was skipped, and not at the user's wish. */
bool nc_record_could_not_run(const struct nc_record *record);

/* One line on why the case has its status, or "" if the status says it all. */
char *nc_record_explain(void *mem_ctx, const struct nc_record *record);
