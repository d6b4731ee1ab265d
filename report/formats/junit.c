/* SPDX-License-Identifier: MIT */

/* junit.xml. What is unexpected is a failure or, if the case could not be judged, an error. An
 * expected failure counts as skipped, so that a CI page shows it without going red.
 */

#include <libxml/xmlwriter.h>

#include "passes/table/loaded.h"
#include "report/report.h"
#include "support/escape.h"

enum kind {
   PASSED,
   FAILED,
   BROKEN,
   SKIPPED,
   NUM_KINDS,
};

static const char *const elements[NUM_KINDS] = {
   [PASSED] = "system-out",
   [FAILED] = "failure",
   [BROKEN] = "error",
   [SKIPPED] = "skipped",
};

static enum kind
kind_of(const struct nc_record *record)
{
   if (record->own_failure || record->status == NC_BAD_INPUT || record->status == NC_MISSING)
      return BROKEN;
   if (nc_record_is_unexpected(record))
      return FAILED;
   return record->status == NC_SKIP || record->status == NC_EXPECTED_FAIL ? SKIPPED : PASSED;
}

static void
put_attribute(xmlTextWriterPtr xml, const char *name, const char *value)
{
   char *text = nc_escape(NULL, value, NC_ESCAPE_CONTROLS);
   xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST text);
   ralloc_free(text);
}

static void
put_count(xmlTextWriterPtr xml, const char *name, unsigned count)
{
   xmlTextWriterWriteFormatAttribute(xml, BAD_CAST name, "%u", count);
}

static void
put_seconds(xmlTextWriterPtr xml, double seconds)
{
   xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "time", "%.3f", seconds);
}

static void
describe_finding(char **text, const struct nc_bug *bug, const char *name)
{
   const struct nc_example *best = nc_bug_best(bug);
   const struct nc_finding *f = &best->finding;
   ralloc_asprintf_append(text, "\n\n%s after %s: %s\n", nc_checks[f->check].name, f->pass,
                          f->message);
   if (!strcmp(name, best->name))
      ralloc_asprintf_append(text, "%s\n", f->detail);
   else
      ralloc_asprintf_append(text, "(as seen in %s)\n", best->name);
   if (bug->reduction.reproducer)
      ralloc_asprintf_append(text, "nircheck replay %s%s\n", nc_load_arguments(*text, false),
                             bug->reduction.reproducer);
}

static void
put_outcome(xmlTextWriterPtr xml, const struct nc_summary *summary, const struct nc_record *record)
{
   const enum kind kind = kind_of(record);
   char *why = nc_record_explain(NULL, record);
   char *text = ralloc_asprintf(why, "%s: %s", nc_status_names[record->status], why);

   xmlTextWriterStartElement(xml, BAD_CAST elements[kind]);
   if (kind == FAILED || kind == BROKEN) {
      put_attribute(xml, "type", nc_status_names[record->status]);
      put_attribute(xml, "message", why);
      for (unsigned i = 0; i < record->num_hits; i++)
         describe_finding(&text, nc_summary_find_bug(summary, record->hits[i].signature),
                          record->name);
   }
   xmlTextWriterWriteString(xml, BAD_CAST nc_escape(why, text, NC_ESCAPE_CONTROLS));
   xmlTextWriterEndElement(xml);
   ralloc_free(why);
}

static void
put_case(xmlTextWriterPtr xml, const struct nc_summary *summary, const struct nc_record *record)
{
   char *target = ralloc_strndup(NULL, record->name, strcspn(record->name, "/"));
   xmlTextWriterStartElement(xml, BAD_CAST "testcase");
   put_attribute(xml, "name", record->name);
   put_attribute(xml, "classname", target);
   put_seconds(xml, record->seconds);
   if (record->status != NC_PASS)
      put_outcome(xml, summary, record);
   xmlTextWriterEndElement(xml);
   ralloc_free(target);
}

static void
start_group(xmlTextWriterPtr xml, const char *element, const char *name,
            const unsigned counts[NUM_KINDS], double seconds)
{
   xmlTextWriterStartElement(xml, BAD_CAST element);
   put_attribute(xml, "name", name);
   put_count(xml, "tests", counts[PASSED] + counts[FAILED] + counts[BROKEN] + counts[SKIPPED]);
   put_count(xml, "failures", counts[FAILED]);
   put_count(xml, "errors", counts[BROKEN]);
   put_seconds(xml, seconds);
}

/* Claims success, or libxml2 would report the error that the stream keeps for our caller. */
static int
put_bytes(void *stream, const char *bytes, int size)
{
   fwrite(bytes, 1, size, stream);
   return size;
}

void
nc_write_junit(FILE *stream, const struct nc_summary *summary)
{
   xmlTextWriterPtr xml = xmlNewTextWriter(xmlOutputBufferCreateIO(put_bytes, NULL, stream, NULL));
   xmlTextWriterSetIndent(xml, 1);
   xmlTextWriterStartDocument(xml, "1.0", "UTF-8", NULL);

   unsigned counts[NUM_KINDS] = {0};
   double seconds = 0;
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      counts[kind_of(*record)]++;
      seconds += (*record)->seconds;
   }
   start_group(xml, "testsuites", "nircheck", counts, seconds);
   start_group(xml, "testsuite", summary->info.command, counts, seconds);
   put_count(xml, "skipped", counts[SKIPPED]);

   xmlTextWriterStartElement(xml, BAD_CAST "properties");
   xmlTextWriterStartElement(xml, BAD_CAST "property");
   put_attribute(xml, "name", "mesa");
   put_attribute(xml, "value", summary->info.mesa);
   xmlTextWriterEndElement(xml);
   xmlTextWriterEndElement(xml);

   util_dynarray_foreach(&summary->records, struct nc_record *, record)
      put_case(xml, summary, *record);
   xmlTextWriterEndDocument(xml);
   xmlFreeTextWriter(xml);
}
