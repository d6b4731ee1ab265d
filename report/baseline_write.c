/* SPDX-License-Identifier: MIT */

/* Writing a baseline. People annotate these files, so an update moves nothing: a line that still
 * holds is copied as it stands, one that has changed is rewritten in place, and new ones go last.
 */

#include "report/report.h"

#include "util/set.h"

static void
write_entry(FILE *stream, const struct nc_record *record, bool for_deqp_runner)
{
   nc_write_csv_field(stream, record->name);
   if (for_deqp_runner)
      nc_write_csv_status(stream, record->outcome, "");
   else
      fprintf(stream, ",%s", nc_status_names[record->outcome]);
   for (unsigned i = 0; i < record->num_hits; i++)
      fprintf(stream, ",%s", record->hits[i].signature);
   fputc('\n', stream);
}

/* A fuzzer's cases do not come again, so its findings are accepted wherever they show. */
static bool
is_fuzzed(const struct nc_summary *summary)
{
   return !strcmp(summary->info.command, "fuzz");
}

static unsigned
write_signatures(FILE *stream, const struct nc_summary *summary, const struct nc_baseline *old)
{
   unsigned count = 0;
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      if ((*bug)->in_no_record || nc_baseline_accepts_anywhere(old, (*bug)->signature))
         continue;
      const enum nc_status status = nc_status_for(nc_bug_best(*bug)->finding.check);
      fprintf(stream, NC_ANY_CASE ",%s,%s\n", nc_status_names[status], (*bug)->signature);
      count++;
   }
   return count;
}

void
nc_write_failures(FILE *stream, const struct nc_summary *summary)
{
   fprintf(stream, NC_BASELINE_HEADER "%u\n", NC_BASELINE_FORMAT);
   if (is_fuzzed(summary)) {
      write_signatures(stream, summary, NULL);
      return;
   }
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if ((nc_status_is_failure((*record)->outcome) || (*record)->outcome == NC_FLAKE) &&
          !(*record)->own_failure)
         write_entry(stream, *record, true);
   }
}

/* Whether the run shows what should be expected of the case. */
static bool
is_telling(const struct nc_record *record)
{
   return record && !record->own_failure && record->status != NC_FLAKE &&
          record->outcome != NC_MISSING &&
          (record->outcome != NC_SKIP || nc_record_could_not_run(record));
}

/* A signature that only covers the record's is to give way to that. */
static bool
shows_every_signature(const struct nc_record *record, const struct nc_baseline_entry *entry)
{
   util_dynarray_foreach(&entry->signatures, const char *, listed) {
      bool shown = false;
      for (unsigned i = 0; i < record->num_hits; i++)
         shown |= !strcmp(*listed, record->hits[i].signature);
      if (!shown)
         return false;
   }
   return true;
}

static bool
still_holds(const struct nc_record *record, const struct nc_baseline *old)
{
   const struct nc_baseline_entry *entry = nc_baseline_find(old, record->name);
   if (entry && entry->status != NC_FLAKE && !shows_every_signature(record, entry))
      return false;

   const size_t size = sizeof(*record) + record->num_hits * sizeof(struct nc_hit);
   struct nc_record *copy = ralloc_memdup(NULL, record, size);
   nc_record_judge(copy, old, NULL);
   const bool holds = !nc_record_is_unexpected(copy);
   ralloc_free(copy);
   return holds;
}

/* The record of a case or, if its whole file was skipped, of that. */
static const struct nc_record *
record_for(const struct nc_summary *summary, const char *name)
{
   const struct nc_record *record = nc_summary_find_record(summary, name);
   char *file = ralloc_strdup(NULL, name);
   for (char *slash; !record && (slash = strrchr(file, '/'));) {
      *slash = '\0';
      record = nc_summary_find_record(summary, file);
      record = record && record->outcome == NC_SKIP ? record : NULL;
   }
   ralloc_free(file);
   return record;
}

static void
update_lines(FILE *stream, const struct nc_summary *summary, const struct nc_baseline *old,
             struct nc_baseline_changes *changes)
{
   struct set *replaced = _mesa_pointer_set_create(NULL);
   util_dynarray_foreach(&old->lines, struct nc_baseline_line, line) {
      const struct nc_record *record = line->name ? record_for(summary, line->name) : NULL;
      if (!is_telling(record) || still_holds(record, old)) {
         fwrite(line->start, 1, line->length, stream);
         if (line->start[line->length - 1] != '\n')
            fputc('\n', stream);
      } else if (nc_record_passed(record) || _mesa_set_search(replaced, record)) {
         changes->removed++;
      } else {
         write_entry(stream, record, false);
         _mesa_set_add(replaced, record);
         changes->changed++;
      }
   }
   ralloc_free(replaced);
}

struct nc_baseline_changes
nc_write_baseline(FILE *stream, const struct nc_summary *summary, const struct nc_baseline *old)
{
   struct nc_baseline_changes changes = {0};
   if (old && old->lines.size)
      update_lines(stream, summary, old, &changes);
   else
      fprintf(stream, NC_BASELINE_HEADER "%u\n", NC_BASELINE_FORMAT);

   if (is_fuzzed(summary)) {
      changes.added = write_signatures(stream, summary, old);
      return changes;
   }
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if (is_telling(*record) && (*record)->outcome != NC_SKIP &&
          !nc_baseline_find(old, (*record)->name) && !still_holds(*record, old)) {
         write_entry(stream, *record, false);
         changes.added++;
      }
   }
   return changes;
}
