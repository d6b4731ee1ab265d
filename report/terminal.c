/* SPDX-License-Identifier: MIT */

/* Findings and single cases, as they read on a terminal. */

#include "report/terminal.h"

#include <unistd.h>

#include "passes/table/loaded.h"
#include "report/known/known_bugs.h"
#include "support/escape.h"

#include "util/set.h"

/* The report files have the rest. */
#define MAX_DETAIL_LINES 24
#define MAX_CASE_LINES 100

#define BOLD_RED "\033[1;31m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"

static void
print_coloured(FILE *stream, const char *colour, const char *text)
{
   const char *refusal = getenv("NO_COLOR");
   if (colour && isatty(fileno(stream)) && !(refusal && *refusal))
      fprintf(stream, "%s%s\033[m", colour, text);
   else
      fputs(text, stream);
}

static void
print_some_lines(FILE *stream, const char *prefix, const char *text, unsigned limit)
{
   char *lines = nc_escape(NULL, text, NC_ESCAPE_CONTROLS);
   unsigned count = 0;
   for (char *rest = lines; rest && *rest;) {
      const char *line = strsep(&rest, "\n");
      if (count++ >= limit)
         continue;
      fputs(prefix, stream);
      print_coloured(stream,
                     !strncmp(line, "- ", 2)   ? RED
                     : !strncmp(line, "+ ", 2) ? GREEN
                                               : NULL,
                     line);
      fputc('\n', stream);
   }
   if (count > limit)
      fprintf(stream, "%s(and %u more line%s)\n", prefix, count - limit, nc_plural(count - limit));
   ralloc_free(lines);
}

void
nc_print_lines(FILE *stream, const char *prefix, const char *text)
{
   print_some_lines(stream, prefix, text, UINT_MAX);
}

/* A listed bug gets one line, unless it is the only finding or the user has had it reduced. */
static bool
is_brief(const struct nc_summary *summary, const struct nc_bug *bug)
{
   const bool was_asked_for = bug->reduction.reproducer && !nc_summary_is_of_rules(summary);
   return bug->baseline_status == NC_KNOWN ||
          (bug->baseline_status == NC_NEW && summary->bugs.size > sizeof(bug) && !was_asked_for &&
           nc_find_known_bug(summary, bug));
}

static void
print_heading(FILE *stream, const struct nc_summary *summary, const struct nc_bug *bug)
{
   static const char *const words[] = {
      [NC_NEW] = "FAIL", [NC_FLAKY] = "FLAKE", [NC_KNOWN] = "KNOWN"};
   const struct nc_example *best = nc_bug_best(bug);
   const unsigned count = util_dynarray_num_elements(&bug->cases, const char *);

   /* An analysis is no step, and its finding names the one whose input shows it. */
   const struct nc_finding *finding = &best->finding;
   char *line = ralloc_asprintf(NULL, " %s  ", nc_checks[finding->check].name);
   if (strstr(finding->step, finding->pass))
      ralloc_strcat(&line, finding->step);
   else
      ralloc_asprintf_append(&line, "%s  (called at %s)", finding->pass, finding->step);
   if (*best->finding.location)
      ralloc_asprintf_append(&line, "  (%s)", best->finding.location);
   ralloc_asprintf_append(&line, "   %u %s%s: %s%s", count,
                          nc_summary_is_of_rules(summary) ? "case" : "kernel", nc_plural(count),
                          best->name, count > 1 ? ", ..." : "");
   const enum nc_baseline_status shown = is_brief(summary, bug) ? NC_KNOWN : bug->baseline_status;
   print_coloured(stream, shown == NC_NEW ? BOLD_RED : YELLOW, words[shown]);
   fprintf(stream, "%s\n", nc_escape(line, line, NC_ESCAPE_LINE));
   ralloc_free(line);
}

static char *
next_step(const struct nc_bug *bug, const char *folder)
{
   const struct nc_reduction *reduction = &bug->reduction;
   char *text = ralloc_strdup(NULL, "");
   if (reduction->note)
      ralloc_asprintf_append(
         &text, "%s: %s\n", reduction->reproducer ? "not minimal" : "not reduced", reduction->note);

   if (reduction->reproducer && reduction->nir.from)
      ralloc_asprintf_append(&text, "reduced from %u instruction%s to %u:  ", reduction->nir.from,
                             nc_plural(reduction->nir.from), reduction->nir.to);
   else if (reduction->reproducer)
      ralloc_strcat(&text, "reduced:  ");

   const char *loads = nc_load_arguments(text, false);
   if (reduction->reproducer)
      ralloc_asprintf_append(&text, "nircheck replay %s%s/%s", loads, folder,
                             reduction->reproducer);
   else if (bug->command)
      ralloc_asprintf_append(&text, "to reduce it:  %s", bug->command);
   else
      ralloc_asprintf_append(&text, "signature: %s", bug->signature);
   return text;
}

static void
print_bug(FILE *stream, const struct nc_summary *summary, const struct nc_bug *bug,
          const char *folder)
{
   print_heading(stream, summary, bug);
   if (is_brief(summary, bug))
      return;

   const struct nc_finding *finding = &nc_bug_best(bug)->finding;
   const struct nc_reduction *reduction = &bug->reduction;
   print_some_lines(stream, "  ", reduction->detail ? reduction->detail : finding->detail,
                    MAX_DETAIL_LINES);
   nc_print_lines(stream, "  ", reduction->message ? reduction->message : finding->message);

   char *text = next_step(bug, folder);
   const struct nc_known_bug *known = nc_find_known_bug(summary, bug);
   if (known)
      ralloc_asprintf_append(&text, "\na known bug of Mesa " NC_MESA_VERSION ": %s", known->cause);
   else if (nc_signature_is_listed(bug->signature))
      ralloc_asprintf_append(&text, "\nit may be a known bug:  nircheck list known-bugs %s",
                             bug->signature);
   nc_print_lines(stream, "  ", text);
   fputc('\n', stream);
   ralloc_free(text);
}

/* Whether no finding's block, error or total tells all that there is to say of a case. */
static bool
needs_own_line(const struct nc_record *record)
{
   if (record->own_failure || record->status == NC_BAD_INPUT || record->status == NC_MISSING)
      return false;
   if (record->status == NC_FLAKE)
      return true;
   return nc_record_is_unexpected(record) &&
          (!record->num_hits || *record->reason || nc_status_is_failure(record->expected));
}

static void
print_case(FILE *stream, const struct nc_record *record)
{
   char *why = nc_record_explain(NULL, record);
   print_coloured(stream, record->status == NC_FLAKE ? YELLOW : BOLD_RED,
                  nc_status_names[record->status]);
   fprintf(stream, " %s\n", nc_escape(why, record->name, NC_ESCAPE_LINE));
   print_some_lines(stream, "  ", why, MAX_DETAIL_LINES);
   ralloc_free(why);
}

/* In brief, unless they have been reduced. */
static void
print_bugs_out_of_focus(FILE *stream, const struct nc_summary *summary, const char *folder)
{
   unsigned count = 0;
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      if (!nc_bug_is_out_of_focus(summary, *bug))
         continue;
      if (!count++)
         fputs("findings in other passes, which only --reduce-others reduces:\n", stream);
      if ((*bug)->reduction.reproducer)
         print_bug(stream, summary, *bug, folder);
      else
         print_heading(stream, summary, *bug);
   }
   if (count)
      fputc('\n', stream);
}

void
nc_print_findings(FILE *stream, const struct nc_summary *summary, const char *folder)
{
   unsigned listed = 0;
   for (unsigned brief = 0; brief < 2; brief++) {
      util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
         if (nc_bug_is_out_of_focus(summary, *bug) || is_brief(summary, *bug) != brief)
            continue;
         print_bug(stream, summary, *bug, folder);
         listed += brief && (*bug)->baseline_status == NC_NEW;
      }
   }
   if (listed) {
      fprintf(stream,
              "%u known bug%s of Mesa " NC_MESA_VERSION ", counted as new without a --baseline. "
              "For a cause:  nircheck list known-bugs PASS\n\n",
              listed, nc_plural(listed));
   }
   print_bugs_out_of_focus(stream, summary, folder);

   unsigned count = 0;
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if (needs_own_line(*record) && count++ < MAX_CASE_LINES)
         print_case(stream, *record);
   }
   if (count > MAX_CASE_LINES)
      fprintf(stream, "(and %u more such cases)\n", count - MAX_CASE_LINES);

   util_dynarray_foreach(&summary->fixed, const char *, name) {
      if (nc_summary_find_record(summary, *name))
         continue;
      print_coloured(stream, GREEN, "FIXED");
      nc_print_lines(stream, " ", *name);
   }
   if (count || summary->fixed.size || nc_summary_num_bugs(summary, NC_KNOWN))
      fputc('\n', stream);
}

void
nc_print_errors(FILE *stream, const struct nc_summary *summary)
{
   struct set *told = _mesa_set_create(NULL, _mesa_hash_string, _mesa_key_string_equal);
   util_dynarray_foreach(&summary->records, struct nc_record *, item) {
      const struct nc_record *record = *item;
      if (!record->own_failure && record->status != NC_BAD_INPUT)
         continue;

      /* A file is usually bad for every target in the same way. */
      const char *file = strchrnul(record->name, '/');
      char *key = ralloc_asprintf(told, "%s\n%s", file, record->reason);
      bool repeated;
      _mesa_set_search_or_add(told, key, &repeated);
      if (repeated)
         continue;

      print_coloured(stream, BOLD_RED, record->own_failure ? "nircheck failed on" : "BadInput");
      fprintf(stream, " %s\n", nc_escape(told, record->name, NC_ESCAPE_LINE));
      print_some_lines(stream, "  ", record->reason, MAX_DETAIL_LINES);
   }
   if (told->entries)
      fputc('\n', stream);
   ralloc_free(told);
}
