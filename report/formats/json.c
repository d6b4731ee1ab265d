/* SPDX-License-Identifier: MIT */

/* report.json. Jansson builds one item of a list at a time, which keeps memory flat and puts each
 * case on a line of its own. Times stand apart, so that all else is the same from run to run.
 */

#include <jansson.h>

#include "report/known/known_bugs.h"
#include "report/line_coverage.h"
#include "report/report.h"
#include "support/escape.h"
#include "support/file.h"

#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(6))

struct writer {
   FILE *stream;
   bool for_html;
   const char *separator; /* before the list's next item */
};

static int
put_bytes(const char *bytes, size_t size, void *data)
{
   const struct writer *w = data;
   for (size_t i = 0; i < size; i++) {
      if (bytes[i] == '<' && w->for_html)
         fputs("\\u003c", w->stream);
      else
         putc_unlocked(bytes[i], w->stream);
   }
   return 0;
}

static void
put_value(struct writer *w, json_t *value)
{
   json_dump_callback(value, put_bytes, w, DUMP_FLAGS);
   json_decref(value);
}

static void
put_member(struct writer *w, const char *key, json_t *value)
{
   fprintf(w->stream, ",\n \"%s\": ", key);
   put_value(w, value);
}

static void
begin_list(struct writer *w, const char *key)
{
   fprintf(w->stream, ",\n \"%s\": [", key);
   w->separator = "\n  ";
}

static void
put_item(struct writer *w, json_t *value)
{
   fputs(w->separator, w->stream);
   put_value(w, value);
   w->separator = ",\n  ";
}

static void
set_string(json_t *object, const char *key, const char *text)
{
   if (text)
      json_object_set_new(object, key, json_string(text));
}

static json_t *
string_list(const struct util_dynarray *strings)
{
   json_t *list = json_array();
   util_dynarray_foreach(strings, const char *, text)
      json_array_append_new(list, json_string(*text));
   return list;
}

static json_t *
case_object(const struct nc_record *record)
{
   const char *outcome =
      record->outcome != record->status ? nc_status_names[record->outcome] : NULL;
   const char *expected = record->expected != NC_PASS ? nc_status_names[record->expected] : NULL;
   json_t *hits = record->num_hits ? json_object() : NULL;
   for (unsigned i = 0; i < record->num_hits; i++)
      set_string(hits, record->hits[i].signature,
                 nc_baseline_status_names[record->hits[i].baseline_status]);

   return json_pack("{ss ss ss sI sI sI sI so* ss* ss* so* so* so*}", "name", record->name,
                    "status", nc_status_names[record->status], "reason", record->reason, "steps",
                    (json_int_t)record->steps, "changed", (json_int_t)record->changed, "compared",
                    (json_int_t)record->compared, "proved", (json_int_t)record->proved, "partial",
                    record->partial ? json_integer(record->partial) : NULL, "outcome", outcome,
                    "expected", expected, "own_failure", record->own_failure ? json_true() : NULL,
                    "unexpected", record->unexpected_skip ? json_true() : NULL, "findings", hits);
}

static void
set_reproducer_text(json_t *object, const struct nc_bug *bug)
{
   char *error, *path = ralloc_asprintf(NULL, "%s/%s", bug->output, bug->reduction.reproducer);
   const char *text = nc_read_text(path, path, &error);
   set_string(object, "reproducer_text", nc_escape(path, text ? text : error, NC_ESCAPE_INVALID));
   ralloc_free(path);
}

static json_t *
finding_object(const struct nc_summary *summary, const struct nc_bug *bug, bool for_html)
{
   const struct nc_finding *f = &nc_bug_best(bug)->finding;
   json_t *object =
      json_pack("{ss ss ss ss so ss ss ss ss ss ss}", "signature", bug->signature, "check",
                nc_checks[f->check].name, "pass", f->pass, "message", f->message, "cases",
                string_list(&bug->cases), "novelty", nc_baseline_status_names[bug->baseline_status],
                "step", f->step, "location", f->location, "chain", f->chain, "detail", f->detail,
                "launch", f->launch);
   set_string(object, "command", bug->command);
   const struct nc_known_bug *known = nc_find_known_bug(summary, bug);
   set_string(object, "known_cause", known ? known->cause : NULL);

   const struct nc_reduction *reduction = &bug->reduction;
   if (reduction->reproducer) {
      set_string(object, "reproducer", reduction->reproducer);
      json_object_set_new(object, "instructions", json_integer(reduction->nir.to));
      json_object_set_new(object, "instructions_before", json_integer(reduction->nir.from));
      set_string(object, "reduced_message", reduction->message);
      set_string(object, "reduced_detail", reduction->detail);
      if (for_html)
         set_reproducer_text(object, bug);
   }
   set_string(object, "reducer_note", reduction->note);
   return object;
}

static json_t *
example_object(const struct nc_example *e)
{
   json_t *history = json_array();
   util_dynarray_foreach(&e->history, struct nc_step_mark, mark)
      json_array_append_new(history, json_pack("[sI]", mark->step, (json_int_t)mark->instructions));
   return json_pack("{ss ss ss ss ss ss ss ss so}", "signature", e->finding.signature, "case",
                    e->name, "novelty", nc_baseline_status_names[e->baseline_status], "target",
                    e->target, "path", e->path, "entry", e->entry, "step", e->finding.step,
                    "message", e->finding.message, "history", history);
}

static void
put_run(struct writer *w, const struct nc_run_info *info)
{
   json_t *missing = json_array();
   util_dynarray_foreach(&info->missing_shards, unsigned, shard)
      json_array_append_new(missing, json_integer(*shard));

   put_member(w, "mesa", json_string(info->mesa));
   put_member(w, "targets", string_list(&info->targets));
   put_member(w, "run",
              json_pack("{ss ss ss* sI sI ss* ss* sI sb so}", "command", info->command, "settings",
                        info->settings, "focus", info->focus, "fraction",
                        (json_int_t)info->fraction, "fraction_start",
                        (json_int_t)info->fraction_start, "inputs", info->inputs, "modules",
                        info->modules, "undone", (json_int_t)info->undone, "interrupted",
                        info->interrupted, "missing_shards", missing));
}

static void
put_totals(struct writer *w, const struct nc_summary *summary)
{
   json_t *statuses = json_object();
   for (unsigned i = 0; i < NC_NUM_STATUSES; i++)
      json_object_set_new(statuses, nc_status_names[i], json_integer(summary->statuses[i]));
   put_member(w, "statuses", statuses);
   put_member(w, "fixed", string_list(&summary->fixed));

   begin_list(w, "passes");
   util_dynarray_foreach(&summary->passes, struct nc_pass_count, p) {
      json_t *item = json_pack("{ss sI sI sI sI sI sI}", "pass", p->pass, "steps",
                               (json_int_t)p->steps, "changed", (json_int_t)p->changed, "compared",
                               (json_int_t)p->compared, "proved", (json_int_t)p->proved, "partial",
                               (json_int_t)p->partial, "left_out", (json_int_t)p->left_out);
      if (p->analysed) {
         json_object_set_new(item, "analysed", json_integer(p->analysed));
         json_object_set_new(item, "tested", json_integer(p->tested));
      }
      put_item(w, item);
   }
   fputc(']', w->stream);

   begin_list(w, "not_compared");
   util_dynarray_foreach(&summary->not_compared, struct nc_tally, r)
      put_item(w, json_pack("{ss sI}", "reason", r->reason, "steps", (json_int_t)r->count));
   fputc(']', w->stream);
}

static void
put_cases_and_findings(struct writer *w, const struct nc_summary *summary)
{
   begin_list(w, "findings");
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug)
      put_item(w, finding_object(summary, *bug, w->for_html));
   fputc(']', w->stream);

   begin_list(w, "cases");
   util_dynarray_foreach(&summary->records, struct nc_record *, record)
      put_item(w, case_object(*record));
   fputc(']', w->stream);

   begin_list(w, "kernel_faults");
   util_dynarray_foreach(&summary->faults, struct nc_fault_record, f) {
      put_item(w, json_pack("{ss ss ss sb}", "case", f->name, "kind", f->fault.kind, "message",
                            f->fault.message, "invented_inputs", f->fault.invented_inputs));
   }
   fputc(']', w->stream);

   begin_list(w, "examples");
   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      util_dynarray_foreach(&(*bug)->examples, struct nc_example *, example)
         put_item(w, example_object(*example));
   }
   fputc(']', w->stream);
}

static void
put_times(struct writer *w, const struct nc_summary *summary)
{
   json_t *cases = json_array(), *passes = json_array();
   util_dynarray_foreach(&summary->records, struct nc_record *, record)
      json_array_append_new(cases, json_real((*record)->seconds));
   util_dynarray_foreach(&summary->passes, struct nc_pass_count, pass)
      json_array_append_new(passes, json_real(pass->seconds));
   put_member(w, "seconds", json_pack("{so so}", "cases", cases, "passes", passes));
}

void
nc_write_json_report(FILE *stream, const struct nc_summary *summary, bool for_html)
{
   struct writer *w = &(struct writer){.stream = stream, .for_html = for_html};
   fprintf(w->stream, "{\"format\": %u", NC_REPORT_FORMAT);
   put_member(w, "nircheck", json_string(NC_VERSION));
   put_run(w, &summary->info);
   put_cases_and_findings(w, summary);
   put_totals(w, summary);
   if (summary->lines.size)
      put_member(w, "coverage", nc_line_coverage_to_json(summary));
   put_times(w, summary);
   fputs("}\n", w->stream);
}

void
nc_write_json(FILE *stream, const struct nc_summary *summary)
{
   nc_write_json_report(stream, summary, false);
}
