/* SPDX-License-Identifier: MIT */

/* Reading report.json back into a summary. The file may be damaged or edited, so each function
 * returns whether its part is as json.c writes it. Members that it does not know are passed over.
 */

#include <jansson.h>
#include <unistd.h>

#include "report/finding_folder.h"
#include "report/line_coverage.h"
#include "report/report.h"
#include "support/escape.h"
#include "support/file.h"

#include "util/set.h"

struct reader {
   struct nc_summary *summary;
   const char *folder;
   bool judge_anew;
   struct hash_table *findings; /* signature to its JSON */
   struct set *listed;          /* the signatures that examples have given */
   json_t *seconds;             /* for the list being read */
};

static bool
find_name(const char *const *names, unsigned count, const char *name, unsigned *index)
{
   for (*index = 0; name && *index < count; (*index)++) {
      if (!strcmp(names[*index], name))
         return true;
   }
   return false;
}

static bool
read_status(const char *name, enum nc_status *status)
{
   return find_name(nc_status_names, NC_NUM_STATUSES, name, status);
}

static bool
read_baseline_status(const char *name, enum nc_baseline_status *baseline_status)
{
   return find_name(nc_baseline_status_names, NC_NUM_BASELINE_STATUSES, name, baseline_status);
}

static bool
read_check(const char *name, enum nc_check_id *check)
{
   for (*check = 0; *check < NC_NUM_CHECKS; (*check)++) {
      if (!strcmp(nc_checks[*check].name, name))
         return true;
   }
   return false;
}

static bool
read_strings(struct nc_summary *summary, json_t *list, struct util_dynarray *strings)
{
   size_t i;
   json_t *item;
   json_array_foreach(list, i, item) {
      if (!json_is_string(item))
         return false;
      nc_append(strings, const char *, nc_summary_intern(summary, json_string_value(item)));
   }
   return json_is_array(list);
}

static bool
read_run(struct nc_summary *summary, json_t *root, struct nc_run_info *info)
{
   *info = nc_run_info_create(summary, NULL, NULL);

   json_t *targets, *missing, *shard;
   int fraction, start, undone, interrupted;
   if (json_unpack(root, "{ss so s{ss ss s?s si si s?s s?s si sb so}}", "mesa", &info->mesa,
                   "targets", &targets, "run", "command", &info->command, "settings",
                   &info->settings, "focus", &info->focus, "fraction", &fraction, "fraction_start",
                   &start, "inputs", &info->inputs, "modules", &info->modules, "undone", &undone,
                   "interrupted", &interrupted, "missing_shards", &missing))
      return false;

   const char **const strings[] = {&info->mesa,  &info->command, &info->settings,
                                   &info->focus, &info->inputs,  &info->modules};
   for (unsigned i = 0; i < ARRAY_SIZE(strings); i++)
      *strings[i] = *strings[i] ? nc_summary_intern(summary, *strings[i]) : NULL;
   info->fraction = fraction;
   info->fraction_start = start;
   info->undone = undone;
   info->interrupted = interrupted;

   size_t i;
   json_array_foreach(missing, i, shard)
      nc_append(&info->missing_shards, unsigned, json_integer_value(shard));
   return start >= 1 && start <= fraction && undone >= 0 &&
          read_strings(summary, targets, &info->targets);
}

/* Not every report has Warn and Missing. */
static bool
read_statuses(struct nc_summary *summary, json_t *statuses)
{
   for (unsigned i = 0; i < NC_NUM_STATUSES; i++) {
      const json_t *count = json_object_get(statuses, nc_status_names[i]);
      if (count ? !json_is_integer(count) || json_integer_value(count) < 0 : i < NC_WARN)
         return false;
      summary->statuses[i] += json_integer_value(count);
   }
   return true;
}

static bool
index_finding(struct reader *r, json_t *item, UNUSED size_t index)
{
   const char *signature = json_string_value(json_object_get(item, "signature"));
   if (!signature || !nc_is_signature(signature))
      return false;
   _mesa_hash_table_insert(r->findings, signature, item);
   return true;
}

static bool
read_reduction(const struct reader *r, json_t *finding, struct nc_bug *bug, bool is_best)
{
   struct nc_reduction reduction = {0};
   const char *command = NULL;
   if (json_unpack(finding, "{s?s s?s s?i s?i s?s s?s s?s}", "command", &command, "reproducer",
                   &reduction.reproducer, "instructions", &reduction.nir.to, "instructions_before",
                   &reduction.nir.from, "reduced_message", &reduction.message, "reduced_detail",
                   &reduction.detail, "reducer_note", &reduction.note))
      return false;
   if (is_best)
      bug->command = ralloc_strdup(bug, command);

   if (reduction.reproducer) {
      /* The report must not lead us to a file outside the finding's folder. */
      if (!nc_is_finding_path(reduction.reproducer, bug->signature))
         return false;
      if (access(nc_path_join(r->findings, r->folder, reduction.reproducer), R_OK) != 0)
         reduction =
            (struct nc_reduction){.note = "its reproducer is no longer in the output folder"};
   }
   if (bug->reduction.reproducer ? is_best && reduction.reproducer
                                 : is_best || reduction.reproducer)
      nc_bug_set_reduction(bug, r->folder, reduction);
   return true;
}

static bool
read_history(json_t *marks, struct util_dynarray *history)
{
   size_t i;
   json_t *item;
   json_array_foreach(marks, i, item) {
      struct nc_step_mark mark;
      if (json_unpack(item, "[si]", &mark.step, &mark.instructions))
         return false;
      nc_append(history, struct nc_step_mark, mark);
   }
   return true;
}

/* A finding's first example is the one that its own members describe. */
static bool
read_example(struct reader *r, json_t *item, UNUSED size_t index)
{
   struct nc_example e = {.history = nc_array(r->findings)};
   struct nc_finding *f = &e.finding;
   const char *baseline_status, *check;
   json_t *marks;
   if (json_unpack(item, "{ss ss ss ss ss ss ss ss so}", "signature", &f->signature, "case",
                   &e.name, "novelty", &baseline_status, "target", &e.target, "path", &e.path,
                   "entry", &e.entry, "step", &f->step, "message", &f->message, "history", &marks))
      return false;

   const struct hash_entry *entry = _mesa_hash_table_search(r->findings, f->signature);
   if (!entry ||
       json_unpack(entry->data, "{ss ss ss ss ss ss}", "check", &check, "pass", &f->pass,
                   "location", &f->location, "chain", &f->chain, "detail", &f->detail, "launch",
                   &f->launch) ||
       !read_check(check, &f->check) ||
       !read_baseline_status(baseline_status, &e.baseline_status) ||
       !read_history(marks, &e.history))
      return false;

   struct nc_bug *bug = nc_summary_add_example(r->summary, &e);
   util_dynarray_fini(&e.history);
   bool seen;
   _mesa_set_search_or_add(r->listed, f->signature, &seen);
   return seen || read_reduction(r, entry->data, bug, !strcmp(nc_bug_best(bug)->name, e.name));
}

static bool
read_hits(const struct reader *r, json_t *hits, struct nc_record *record)
{
   const char *signature;
   json_t *baseline_status;
   struct nc_hit *hit = record->hits;
   json_object_foreach(hits, signature, baseline_status) {
      const struct nc_bug *bug = nc_summary_find_bug(r->summary, signature);
      if (!bug || !read_baseline_status(json_string_value(baseline_status), &hit->baseline_status))
         return false;
      hit++->signature = bug->signature;
   }
   return true;
}

static bool
read_case(struct reader *r, json_t *item, size_t index)
{
   json_t *hits = json_object_get(item, "findings");
   struct nc_record *record = nc_record_alloc(r->summary, json_object_size(hits));
   const char *name, *reason, *status, *outcome = NULL, *expected = nc_status_names[NC_PASS];
   int own_failure = false, unexpected = false;
   if (json_unpack(item, "{ss ss ss si si si s?s s?s s?b s?b}", "name", &name, "status", &status,
                   "reason", &reason, "steps", &record->steps, "changed", &record->changed,
                   "compared", &record->compared, "outcome", &outcome, "expected", &expected,
                   "own_failure", &own_failure, "unexpected", &unexpected) ||
       !read_status(status, &record->status) || !read_status(expected, &record->expected) ||
       !read_status(outcome ? outcome : status, &record->outcome) || !read_hits(r, hits, record) ||
       !*name || !r->summary->statuses[record->status])
      return false;

   record->name = ralloc_strdup(record, name);
   record->reason = nc_summary_intern(r->summary, reason);
   record->partial = json_integer_value(json_object_get(item, "partial"));
   record->proved = json_integer_value(json_object_get(item, "proved"));
   record->own_failure = own_failure;
   record->unexpected_skip = unexpected;
   record->seconds = (float)json_number_value(json_array_get(r->seconds, index));
   if (r->judge_anew) {
      r->summary->statuses[record->status]--;
      nc_record_judge(record, r->summary->baseline, r->summary->flakes);
      r->summary->statuses[record->status]++;
   }
   nc_summary_add_record(r->summary, record);
   return true;
}

static bool
read_fault(struct reader *r, json_t *item, UNUSED size_t index)
{
   const char *name;
   struct nc_input_ub fault;
   int invented;
   if (json_unpack(item, "{ss ss ss sb}", "case", &name, "kind", &fault.kind, "message",
                   &fault.message, "invented_inputs", &invented))
      return false;
   fault.invented_inputs = invented;
   nc_summary_add_fault(r->summary, name, &fault);
   return true;
}

static bool
read_pass(struct reader *r, json_t *item, size_t index)
{
   const char *pass;
   json_int_t steps, changed, compared, partial = 0, left_out = 0;
   if (json_unpack(item, "{ss sI sI sI s?I s?I}", "pass", &pass, "steps", &steps, "changed",
                   &changed, "compared", &compared, "partial", &partial, "left_out", &left_out))
      return false;
   const double seconds = json_number_value(json_array_get(r->seconds, index));
   nc_summary_add_pass(
      r->summary, (struct nc_pass_count){pass, steps, changed, compared, partial, left_out, seconds,
                                         json_integer_value(json_object_get(item, "analysed")),
                                         json_integer_value(json_object_get(item, "tested")),
                                         json_integer_value(json_object_get(item, "proved"))});
   return true;
}

static bool
read_reason(struct reader *r, json_t *item, UNUSED size_t index)
{
   const char *reason;
   json_int_t steps;
   if (json_unpack(item, "{ss sI}", "reason", &reason, "steps", &steps))
      return false;
   nc_summary_add_not_compared(r->summary, reason, steps);
   return true;
}

/* Returns the name of the part that is damaged, or NULL. */
static const char *
read_parts(struct reader *r, json_t *root, struct nc_run_info *info)
{
   /* Each list refers to those before it. */
   static const struct {
      const char *key;
      bool (*read)(struct reader *r, json_t *item, size_t index);
   } lists[] = {
      {"findings", index_finding},   {"examples", read_example}, {"cases", read_case},
      {"kernel_faults", read_fault}, {"passes", read_pass},      {"not_compared", read_reason},
   };

   if (!read_run(r->summary, root, info))
      return "run";
   if (!read_statuses(r->summary, json_object_get(root, "statuses")))
      return "statuses";
   if (!nc_line_coverage_from_json(r->summary, json_object_get(root, "coverage")))
      return "coverage";
   if (!r->judge_anew &&
       !read_strings(r->summary, json_object_get(root, "fixed"), &r->summary->fixed))
      return "fixed";

   for (unsigned i = 0; i < ARRAY_SIZE(lists); i++) {
      json_t *list = json_object_get(root, lists[i].key);
      r->seconds = json_object_get(json_object_get(root, "seconds"), lists[i].key);
      size_t index = 0;
      while (index < json_array_size(list) && lists[i].read(r, json_array_get(list, index), index))
         index++;
      if (!json_is_array(list) || index < json_array_size(list))
         return lists[i].key;
   }
   return r->listed->entries == r->findings->entries ? NULL : "examples";
}

static char *
read_root(struct nc_summary *summary, json_t *root, const char *folder, const char *path,
          struct nc_run_info *info)
{
   const json_int_t format = json_integer_value(json_object_get(root, "format"));
   if (format > NC_REPORT_FORMAT)
      return ralloc_asprintf(summary, "%s: a newer nircheck wrote this; this one reads format %u",
                             path, NC_REPORT_FORMAT);
   if (format < 1)
      return ralloc_asprintf(summary, "%s: not a report of nircheck's", path);

   struct reader r = {summary, folder, .judge_anew = summary->baseline || summary->flakes};
   r.findings = _mesa_string_hash_table_create(NULL);
   r.listed = _mesa_set_create(r.findings, _mesa_hash_string, _mesa_key_string_equal);
   const char *damaged = read_parts(&r, root, info);
   ralloc_free(r.findings);
   return damaged ? ralloc_asprintf(summary, "%s: \"%s\" is missing or damaged", path, damaged)
                  : NULL;
}

char *
nc_read_report(struct nc_summary *summary, const char *folder, struct nc_run_info *info)
{
   char *error, *path = nc_path_join(summary, folder, NC_REPORT_FILE);
   char *text = nc_read_text(summary, path, &error);
   if (!text)
      return error;

   json_error_t cause;
   json_t *root = json_loads(text, 0, &cause);
   ralloc_free(text);
   if (!root)
      return ralloc_asprintf(summary, "%s:%d: %s", path, cause.line,
                             nc_escape(summary, cause.text, NC_ESCAPE_LINE));

   error = read_root(summary, root, folder, path, info);
   json_decref(root);
   return error;
}
