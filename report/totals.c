/* SPDX-License-Identifier: MIT */

/* The closing summary. It says what was not checked as plainly as what was. */

#include "report/terminal.h"
#include "runner/rules/rule_case.h"
#include "support/escape.h"

/* Of each list. The report files have the rest. */
#define MAX_REASONS 10
#define MAX_FAULTS 5

static const struct {
   enum nc_status status;
   const char *title;
} by_reason[] = {
   {NC_SKIP, "skipped cases"},
   {NC_MISSING, "missing cases"},
   {NC_WARN, "cases with a warning"},
   {NC_PASS, "cases that passed with a note"},
};

static void
print_text(FILE *stream, const char *text)
{
   char *line = nc_escape(NULL, text, NC_ESCAPE_LINE);
   fputs(line, stream);
   ralloc_free(line);
}

static void
print_reasons(FILE *stream, const char *title, struct util_dynarray reasons, const char *one,
              const char *many)
{
   if (reasons.size)
      fprintf(stream, "%s:\n", title);
   unsigned count = 0;
   uint64_t rest = 0;
   util_dynarray_foreach(&reasons, struct nc_tally, total) {
      if (count++ >= MAX_REASONS) {
         rest += total->count;
         continue;
      }
      fprintf(stream, "  %7" PRIu64 "  ", total->count);
      print_text(stream, total->reason);
      fputc('\n', stream);
   }
   if (rest)
      fprintf(stream, "  %7" PRIu64 "  for %u other %s\n", rest, count - MAX_REASONS,
              count == MAX_REASONS + 1 ? one : many);
}

static void
print_faults(FILE *stream, const struct nc_summary *summary)
{
   unsigned count = 0, invented = 0;
   util_dynarray_foreach(&summary->faults, struct nc_fault_record, record) {
      count++;
      invented += record->fault.invented_inputs;
   }
   if (!count)
      return;

   fprintf(stream, "kernel faults, blamed on no pass: %u, of which %u with invented inputs\n",
           count, invented);
   /* Those with the kernel's real inputs matter more. */
   unsigned shown = 0;
   for (unsigned made_up = 0; made_up < 2; made_up++) {
      util_dynarray_foreach(&summary->faults, struct nc_fault_record, record) {
         if (record->fault.invented_inputs != made_up || shown++ >= MAX_FAULTS)
            continue;
         char *line = ralloc_asprintf(NULL, "  %s in %s%s: %s", record->fault.kind, record->name,
                                      made_up ? " (invented inputs)" : "", record->fault.message);
         print_text(stream, line);
         fputc('\n', stream);
         ralloc_free(line);
      }
   }
   if (count > MAX_FAULTS)
      fprintf(stream, "  (and %u more)\n", count - MAX_FAULTS);
}

static void
print_steps(FILE *stream, const struct nc_pass_count *total)
{
   fprintf(stream, "%" PRIu64 " ran, %" PRIu64 " changed a shader, %" PRIu64 " compared",
           total->steps, total->changed, total->compared);
   if (total->compared && total->changed)
      fprintf(stream, " (%.1f%%)", floor(1000.0 * total->compared / total->changed) / 10);
   if (total->proved)
      fprintf(stream, ", %" PRIu64 " of them proved", total->proved);
   if (total->partial)
      fprintf(stream, ", %" PRIu64 " of them only in part", total->partial);
   if (total->left_out)
      fprintf(stream, ", %" PRIu64 " left out", total->left_out);
   fputc('\n', stream);
}

static void
print_analyses(FILE *stream, const char *title, struct nc_pass_count total)
{
   if (total.analysed) {
      print_text(stream, title);
      fprintf(stream, ": %" PRIu64 " answered for a shader, %" PRIu64 " tested by a run\n",
              total.analysed, total.tested);
   }
}

static void
print_statuses(FILE *stream, const struct nc_summary *summary)
{
   const struct nc_run_info *info = &summary->info;
   const uint64_t count = nc_summary_num_cases(summary);
   fprintf(stream, "%" PRIu64 " case%s", count, nc_plural(count));

   const char *separator = " on ";
   util_dynarray_foreach(&info->targets, const char *, target) {
      fputs(separator, stream);
      print_text(stream, *target);
      separator = ", ";
   }
   fputs(" with Mesa ", stream);
   print_text(stream, info->mesa);
   if (info->fraction > 1)
      fprintf(stream, ", shard %u of %u", info->fraction_start, info->fraction);

   separator = ": ";
   for (unsigned status = 0; status < NC_NUM_STATUSES; status++) {
      if (!summary->statuses[status])
         continue;
      fprintf(stream, "%s%" PRIu64 " %s", separator, summary->statuses[status],
              nc_status_names[status]);
      separator = ", ";
   }
   fputc('\n', stream);
}

static void
print_rules(FILE *stream, const struct nc_summary *summary)
{
   unsigned idle = 0;
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if (!strstr((*record)->reason, NC_NEVER_FIRES) || (*record)->outcome == NC_SKIP)
         continue;
      fputs(idle ? "" : "rules that never fire on the shader made for them:\n", stream);
      if (idle++ < MAX_REASONS)
         nc_print_lines(stream, "  ", (*record)->name);
   }
   if (idle > MAX_REASONS)
      fprintf(stream, "  (and %u more)\n", idle - MAX_REASONS);

   const struct nc_pass_count all = nc_summary_steps(summary, NULL);
   fprintf(stream,
           "rules, at each bit size: %" PRIu64 " proved, %" PRIu64 " refuted, %" PRIu64
           " unknown\n",
           all.proved, all.compared - all.proved, all.changed - all.compared);
}

static void
print_all_steps(FILE *stream, const struct nc_summary *summary)
{
   const struct nc_pass_count all = nc_summary_steps(summary, NULL);
   fputs("steps: ", stream);
   print_steps(stream, &all);
   print_analyses(stream, "analyses", all);
   if (summary->info.focus && nc_summary_steps(summary, summary->info.focus).analysed) {
      print_analyses(stream, summary->info.focus, nc_summary_steps(summary, summary->info.focus));
   } else if (summary->info.focus) {
      const struct nc_pass_count focus = nc_summary_steps(summary, summary->info.focus);
      print_text(stream, summary->info.focus);
      fputs(": ", stream);
      print_steps(stream, &focus);
   }
}

static void
print_undone(FILE *stream, const struct nc_run_info *info)
{
   if (info->undone)
      fprintf(stream, "%s: %u %s%s left undone%s\n",
              info->interrupted ? "interrupted" : "out of time", info->undone,
              !strcmp(info->command, "fuzz")    ? "run"
              : !strcmp(info->command, "prove") ? "case"
                                                : "file",
              nc_plural(info->undone),
              strcmp(info->command, "fuzz") != 0 && info->targets.size > sizeof(char *)
                 ? ", counting each once for a target"
                 : "");
   else if (info->interrupted)
      fputs("interrupted\n", stream);
}

void
nc_print_totals(FILE *stream, const struct nc_summary *summary)
{
   void *scratch = ralloc_context(NULL);
   print_faults(stream, summary);
   for (unsigned i = 0; i < ARRAY_SIZE(by_reason); i++)
      print_reasons(stream, by_reason[i].title,
                    nc_summary_reasons(scratch, summary, by_reason[i].status), "reason", "reasons");
   if (!nc_summary_is_of_rules(summary))
      print_reasons(stream, "changed steps that were not compared", summary->not_compared, "reason",
                    "reasons");
   print_reasons(stream, "calls left out for want of a precondition",
                 nc_summary_left_out(scratch, summary), "pass", "passes");
   ralloc_free(scratch);

   if (nc_summary_is_of_rules(summary))
      print_rules(stream, summary);
   else
      print_all_steps(stream, summary);
   print_statuses(stream, summary);
   fprintf(stream, "findings: %u new, %u fixed, %u known", nc_summary_num_bugs(summary, NC_NEW),
           (unsigned)util_dynarray_num_elements(&summary->fixed, const char *),
           nc_summary_num_bugs(summary, NC_KNOWN));
   if (nc_summary_num_bugs(summary, NC_FLAKY))
      fprintf(stream, ", %u flaky", nc_summary_num_bugs(summary, NC_FLAKY));
   fputc('\n', stream);
   print_undone(stream, &summary->info);
}
