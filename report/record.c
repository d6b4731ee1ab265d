/* SPDX-License-Identifier: MIT */

/* A baseline excuses a failure only if it is the same failure: the same status and, where the
 * baseline gives signatures, no finding but those.
 */

#include "report/record.h"

#include "support/escape.h"

const char *const nc_baseline_status_names[NC_NUM_BASELINE_STATUSES] = {
   [NC_NEW] = "new",
   [NC_FLAKY] = "flaky",
   [NC_KNOWN] = "known",
};

struct nc_record *
nc_record_alloc(void *mem_ctx, unsigned num_hits)
{
   struct nc_record *record =
      rzalloc_size(mem_ctx, sizeof(*record) + num_hits * sizeof(struct nc_hit));
   record->num_hits = num_hits;
   return record;
}

struct nc_record *
nc_record_create(void *mem_ctx, const struct nc_result *result)
{
   const struct nc_finding *findings = result->findings.data;
   struct nc_record *record =
      nc_record_alloc(mem_ctx, util_dynarray_num_elements(&result->findings, struct nc_finding));
   record->name = nc_escape(record, result->name, NC_ESCAPE_INVALID);
   record->reason = *result->reason ? nc_escape(record, result->reason, NC_ESCAPE_INVALID) : "";
   record->outcome = record->status = result->status;
   record->own_failure = result->own_failure;
   record->steps = result->steps;
   record->changed = result->changed;
   record->compared = result->compared;
   record->partial = result->partial;
   record->proved = result->proved;
   record->seconds = (float)result->seconds;
   for (unsigned i = 0; i < record->num_hits; i++)
      record->hits[i].signature = ralloc_strdup(record, findings[i].signature);
   return record;
}

static bool
is_expected_status(const struct nc_record *record)
{
   const bool any_failure = record->expected == NC_EXPECTED_FAIL || record->expected == NC_FLAKE;
   return record->expected == record->outcome || (any_failure && record->outcome != NC_BAD_INPUT);
}

static bool
is_expected_failure(struct nc_record *record, const struct nc_baseline *baseline,
                    const struct nc_baseline_entry *entry)
{
   const bool accepts_any = entry && !entry->signatures.size && is_expected_status(record);
   bool all_known = true, any_known_anywhere = false;
   for (unsigned i = 0; i < record->num_hits; i++) {
      struct nc_hit *hit = &record->hits[i];
      const bool anywhere = nc_baseline_accepts_anywhere(baseline, hit->signature);
      if (anywhere || accepts_any || nc_baseline_lists(entry, hit->signature))
         hit->baseline_status = NC_KNOWN;
      all_known &= hit->baseline_status == NC_KNOWN;
      any_known_anywhere |= anywhere;
   }

   if (!record->num_hits)
      return accepts_any;
   return all_known &&
          (is_expected_status(record) || (any_known_anywhere && record->outcome != NC_BAD_INPUT));
}

bool
nc_record_could_not_run(const struct nc_record *record)
{
   return record->outcome == NC_SKIP && strcmp(record->reason, NC_LISTED_IN_SKIPS) != 0;
}

void
nc_record_judge(struct nc_record *record, const struct nc_baseline *baseline,
                const struct nc_patterns *flakes)
{
   const struct nc_baseline_entry *entry = nc_baseline_find(baseline, record->name);
   record->expected = entry ? entry->status : NC_PASS;
   record->status = record->outcome;
   for (unsigned i = 0; i < record->num_hits; i++)
      record->hits[i].baseline_status = NC_NEW;

   const char *const *cases;
   record->unexpected_skip =
      nc_record_could_not_run(record) && nc_baseline_checked(baseline, record->name, &cases);
   if (record->own_failure || record->outcome == NC_MISSING)
      return;

   if (nc_record_passed(record) && nc_status_is_failure(record->expected))
      record->status = NC_UNEXPECTED_PASS;
   if (is_expected_failure(record, baseline, entry) && nc_status_is_failure(record->outcome))
      record->status = NC_EXPECTED_FAIL;

   if (nc_record_is_unexpected(record) && record->status != NC_BAD_INPUT &&
       record->status != NC_SKIP && nc_patterns_match(flakes, record->name))
      record->status = NC_FLAKE;
   for (unsigned i = 0; i < record->num_hits && record->status == NC_FLAKE; i++)
      record->hits[i].baseline_status = MAX2(record->hits[i].baseline_status, NC_FLAKY);
}

bool
nc_record_is_unexpected(const struct nc_record *record)
{
   if (record->status == NC_SKIP)
      return record->unexpected_skip;
   return record->status != NC_PASS && record->status != NC_WARN &&
          record->status != NC_EXPECTED_FAIL && record->status != NC_FLAKE;
}

static void
add_clause(char **text, const char *lead, const char *clause)
{
   ralloc_asprintf_append(text, "%s%s%s", **text ? "; " : "", lead, clause);
}

char *
nc_record_explain(void *mem_ctx, const struct nc_record *record)
{
   char *text = ralloc_strdup(mem_ctx, record->reason);
   for (unsigned i = 0; i < record->num_hits; i++)
      add_clause(&text, record->hits[i].baseline_status == NC_KNOWN ? "known " : "",
                 record->hits[i].signature);

   if (record->outcome == NC_FLAKE)
      add_clause(&text, "", "a second run gave another result");
   else if (record->unexpected_skip)
      add_clause(&text, "", "the baseline expects it to run");
   else if (record->status == NC_FLAKE)
      add_clause(&text, "a known flake, this time ", nc_status_names[record->outcome]);
   else if (nc_record_is_unexpected(record) && nc_status_is_failure(record->expected))
      add_clause(&text,
                 is_expected_status(record) ? "the baseline expects a different "
                                            : "the baseline expects ",
                 nc_status_names[record->expected]);
   return text;
}
