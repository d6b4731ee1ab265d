/* SPDX-License-Identifier: MIT */

/* Putting a summary in an order that does not depend on which worker finished first. */

#include "report/summary.h"

#include "runner/signature.h"
#include "support/sort.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_records(const void *a, const void *b)
{
   return strcmp((*(struct nc_record *const *)a)->name, (*(struct nc_record *const *)b)->name);
}

static int
compare_passes(const void *a, const void *b)
{
   return strcmp(((const struct nc_pass_count *)a)->pass, ((const struct nc_pass_count *)b)->pass);
}

static int
compare_reasons(const void *left, const void *right)
{
   const struct nc_tally *a = left, *b = right;
   return a->count != b->count ? ORDER(b->count, a->count) : strcmp(a->reason, b->reason);
}

static int
compare_faults(const void *left, const void *right)
{
   const struct nc_fault_record *a = left, *b = right;
   return a->name != b->name ? strcmp(a->name, b->name) : strcmp(a->fault.kind, b->fault.kind);
}

static int
compare_bugs(const void *left, const void *right)
{
   const struct nc_bug *a = *(void *const *)left, *b = *(void *const *)right;
   return a->baseline_status != b->baseline_status ? ORDER(a->baseline_status, b->baseline_status)
                                                   : strcmp(a->signature, b->signature);
}

static void
gather_cases(struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      (*bug)->baseline_status = NC_KNOWN;
      util_dynarray_clear(&(*bug)->cases);
   }
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      for (unsigned i = 0; i < (*record)->num_hits; i++) {
         const struct nc_hit *hit = &(*record)->hits[i];
         struct nc_bug *bug = nc_summary_find_bug(summary, hit->signature);
         bug->baseline_status = MIN2(bug->baseline_status, hit->baseline_status);
         nc_append(&bug->cases, const char *, (*record)->name);
      }
   }
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      (*bug)->in_no_record = !(*bug)->cases.size;
      if ((*bug)->in_no_record) {
         (*bug)->baseline_status = nc_bug_best(*bug)->baseline_status;
         nc_append(&(*bug)->cases, const char *, nc_bug_best(*bug)->name);
      }
   }
}

static bool
still_shows(const struct nc_summary *summary, const char *listed)
{
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      if (nc_signature_covers(listed, (*bug)->signature))
         return true;
   }
   return false;
}

static void
sift_fixed(struct nc_summary *summary)
{
   nc_sort(&summary->fixed, sizeof(const char *), nc_compare_strings);
   const char **kept = summary->fixed.data;
   unsigned count = 0;
   util_dynarray_foreach(&summary->fixed, const char *, name) {
      if ((!count || strcmp(kept[count - 1], *name) != 0) && !still_shows(summary, *name))
         kept[count++] = *name;
   }
   summary->fixed.size = count * sizeof(*kept);
}

void
nc_summary_sort(struct nc_summary *summary)
{
   nc_sort(&summary->records, sizeof(void *), compare_records);
   gather_cases(summary);
   nc_sort(&summary->bugs, sizeof(void *), compare_bugs);
   nc_sort(&summary->passes, sizeof(struct nc_pass_count), compare_passes);
   nc_sort(&summary->not_compared, sizeof(struct nc_tally), compare_reasons);
   nc_sort(&summary->faults, sizeof(struct nc_fault_record), compare_faults);
   sift_fixed(summary);
}

unsigned
nc_summary_num_bugs(const struct nc_summary *summary, enum nc_baseline_status baseline_status)
{
   unsigned count = 0;
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug)
      count += (*bug)->baseline_status == baseline_status;
   return count;
}

struct util_dynarray
nc_summary_reasons(void *mem_ctx, const struct nc_summary *summary, enum nc_status status)
{
   struct util_dynarray reasons = nc_array(mem_ctx), totals = nc_array(mem_ctx);
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if ((*record)->status == status && *(*record)->reason)
         nc_append(&reasons, const char *, (*record)->reason);
   }
   nc_sort(&reasons, sizeof(const char *), nc_compare_strings);

   util_dynarray_foreach(&reasons, const char *, reason) {
      if (reason == reasons.data || strcmp(reason[-1], *reason) != 0)
         nc_append(&totals, struct nc_tally, (struct nc_tally){.reason = *reason});
      ((struct nc_tally *)util_dynarray_top_ptr(&totals, struct nc_tally))->count++;
   }
   nc_sort(&totals, sizeof(struct nc_tally), compare_reasons);
   return totals;
}

struct util_dynarray
nc_summary_left_out(void *mem_ctx, const struct nc_summary *summary)
{
   struct util_dynarray totals = nc_array(mem_ctx);
   util_dynarray_foreach(&summary->passes, struct nc_pass_count, pass) {
      if (pass->left_out)
         nc_append(&totals, struct nc_tally, ((struct nc_tally){pass->pass, pass->left_out}));
   }
   nc_sort(&totals, sizeof(struct nc_tally), compare_reasons);
   return totals;
}

const struct nc_record *
nc_summary_find_record(const struct nc_summary *summary, const char *name)
{
   const size_t count = util_dynarray_num_elements(&summary->records, struct nc_record *);
   const struct nc_record *key = &(struct nc_record){.name = name};
   struct nc_record **found =
      count ? bsearch(&key, summary->records.data, count, sizeof(*found), compare_records) : NULL;
   return found ? *found : NULL;
}
