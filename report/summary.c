/* SPDX-License-Identifier: MIT */

/* A run may have 50,000 cases, so each leaves only a record here. What is bulky, a finding's
 * detail and a case's history, is kept for the few smallest cases of each finding.
 */

#include "report/summary.h"

#include "runner/signature.h"
#include "support/escape.h"

#include "util/set.h"

/* A history longer than this, as that of a loop which never ends, is thinned out. */
#define MAX_MARKS 400

struct nc_run_info
nc_run_info_create(void *mem_ctx, const char *command, const char *mesa)
{
   struct nc_run_info info = {
      .command = command, .mesa = mesa, .settings = "", .fraction = 1, .fraction_start = 1};
   info.targets = info.missing_shards = nc_array(mem_ctx);
   return info;
}

struct nc_summary *
nc_summary_create(void *mem_ctx)
{
   struct nc_summary *s = rzalloc(mem_ctx, struct nc_summary);
   s->info = nc_run_info_create(s, "run", NC_MESA_VERSION);
   s->records = s->bugs = s->faults = s->passes = s->not_compared = s->fixed = nc_array(s);
   s->strings = _mesa_set_create(s, _mesa_hash_string, _mesa_key_string_equal);
   s->bug_index = _mesa_string_hash_table_create(s);
   return s;
}

void
nc_run_info_add_target(struct nc_run_info *info, const char *target)
{
   util_dynarray_foreach(&info->targets, const char *, other) {
      if (!strcmp(target, *other))
         return;
   }
   nc_append(&info->targets, const char *, target);
}

const char *
nc_summary_intern(struct nc_summary *summary, const char *text)
{
   const struct set_entry *entry = _mesa_set_search(summary->strings, text);
   if (entry)
      return entry->key;

   char *copy = nc_escape(summary, text, NC_ESCAPE_INVALID);
   entry = _mesa_set_search_or_add(summary->strings, copy, NULL);
   if (entry->key != copy)
      ralloc_free(copy);
   return entry->key;
}

static void
add_counts(struct nc_pass_count *total, const struct nc_pass_count *count)
{
   total->steps += count->steps;
   total->changed += count->changed;
   total->compared += count->compared;
   total->partial += count->partial;
   total->proved += count->proved;
   total->left_out += count->left_out;
   total->seconds += count->seconds;
   total->analysed += count->analysed;
   total->tested += count->tested;
}

void
nc_summary_add_pass(struct nc_summary *summary, struct nc_pass_count count)
{
   count.pass = nc_summary_intern(summary, count.pass);
   util_dynarray_foreach(&summary->passes, struct nc_pass_count, total) {
      if (total->pass == count.pass) {
         add_counts(total, &count);
         return;
      }
   }
   nc_append(&summary->passes, struct nc_pass_count, count);
}

void
nc_summary_add_not_compared(struct nc_summary *summary, const char *reason, uint64_t count)
{
   reason = nc_summary_intern(summary, reason);
   util_dynarray_foreach(&summary->not_compared, struct nc_tally, total) {
      if (total->reason == reason) {
         total->count += count;
         return;
      }
   }
   nc_append(&summary->not_compared, struct nc_tally, ((struct nc_tally){reason, count}));
}

void
nc_summary_add_fault(struct nc_summary *summary, const char *name, const struct nc_input_ub *fault)
{
   const struct nc_fault_record record = {
      .name = nc_summary_intern(summary, name),
      .fault = {nc_summary_intern(summary, fault->kind), nc_summary_intern(summary, fault->message),
                fault->invented_inputs},
   };
   nc_append(&summary->faults, struct nc_fault_record, record);
}

static void
note_fixed(struct nc_summary *summary, const struct nc_record *record)
{
   const struct nc_baseline_entry *entry = nc_baseline_find(summary->baseline, record->name);
   if (!entry || record->own_failure || record->status == NC_FLAKE || entry->status == NC_FLAKE ||
       record->outcome == NC_SKIP || record->outcome == NC_BAD_INPUT ||
       record->outcome == NC_MISSING)
      return;

   /* Sorting drops those that some case still shows. */
   util_dynarray_foreach(&entry->signatures, const char *, signature) {
      const bool needs_run = BITFIELD_BIT(nc_goal_parse(*signature).check) & NC_RUNNING_CHECKS;
      if (record->outcome != NC_WARN || !needs_run)
         nc_append(&summary->fixed, const char *, nc_summary_intern(summary, *signature));
   }
   if (!entry->signatures.size && record->status == NC_UNEXPECTED_PASS &&
       record->outcome == NC_PASS)
      nc_append(&summary->fixed, const char *, record->name);
}

void
nc_summary_add_record(struct nc_summary *summary, struct nc_record *record)
{
   nc_append(&summary->records, struct nc_record *, record);
   note_fixed(summary, record);
}

/* The size of the shader that the guilty step was given. */
static unsigned
input_size(const struct nc_example *example)
{
   unsigned size = 0;
   util_dynarray_foreach(&example->history, struct nc_step_mark, mark) {
      if (!strcmp(mark->step, example->finding.step))
         break;
      size = mark->instructions;
   }
   return size;
}

static bool
is_better(const struct nc_example *a, const struct nc_example *b)
{
   if (a->baseline_status != b->baseline_status)
      return a->baseline_status < b->baseline_status;
   const unsigned a_size = input_size(a), b_size = input_size(b);
   return a_size != b_size ? a_size < b_size : strcmp(a->name, b->name) < 0;
}

static void
copy_history(struct nc_summary *summary, struct nc_example *copy, const struct nc_example *example)
{
   const struct nc_step_mark *marks = example->history.data;
   const unsigned count = util_dynarray_num_elements(&example->history, struct nc_step_mark);
   /* What has been thinned once is short enough to stay as it is. */
   const unsigned stride = count > MAX_MARKS ? DIV_ROUND_UP(count, MAX_MARKS / 2) : 1;

   util_dynarray_init(&copy->history, copy);
   for (unsigned i = 0; i < count; i++) {
      if (i % stride && i + 1 < count && strcmp(marks[i].step, example->finding.step) != 0 &&
          strcmp(marks[i + 1].step, example->finding.step) != 0)
         continue;
      const struct nc_step_mark mark = {nc_summary_intern(summary, marks[i].step),
                                        marks[i].instructions};
      nc_append(&copy->history, struct nc_step_mark, mark);
   }
   util_dynarray_trim(&copy->history);
}

static struct nc_example *
copy_example(struct nc_summary *summary, struct nc_bug *bug, const struct nc_example *example)
{
   struct nc_example *copy = ralloc(bug, struct nc_example);
   *copy = *example;
   struct nc_finding *f = &copy->finding;
   const char **const strings[] = {
      &copy->name,  &copy->target, &copy->path, &copy->entry, &f->pass,   &f->step,
      &f->location, &f->chain,     &f->message, &f->detail,   &f->launch,
   };
   for (unsigned i = 0; i < ARRAY_SIZE(strings); i++)
      *strings[i] = nc_escape(copy, *strings[i], NC_ESCAPE_INVALID);
   f->signature = bug->signature;
   copy_history(summary, copy, example);
   return copy;
}

static void
drop_bulk(struct nc_example *example)
{
   ralloc_free((char *)example->finding.detail);
   ralloc_free((char *)example->finding.launch);
   example->finding.detail = example->finding.launch = NULL;
}

struct nc_bug *
nc_summary_find_bug(const struct nc_summary *summary, const char *signature)
{
   const struct hash_entry *entry = _mesa_hash_table_search(summary->bug_index, signature);
   return entry ? entry->data : NULL;
}

static struct nc_bug *
get_bug(struct nc_summary *summary, const char *signature)
{
   struct nc_bug *bug = nc_summary_find_bug(summary, signature);
   if (bug)
      return bug;

   bug = rzalloc(summary, struct nc_bug);
   bug->signature = ralloc_strdup(bug, signature);
   bug->examples = bug->cases = nc_array(bug);
   _mesa_hash_table_insert(summary->bug_index, bug->signature, bug);
   nc_append(&summary->bugs, struct nc_bug *, bug);
   return bug;
}

struct nc_bug *
nc_summary_add_example(struct nc_summary *summary, const struct nc_example *example)
{
   struct nc_bug *bug = get_bug(summary, example->finding.signature);
   const unsigned count = util_dynarray_num_elements(&bug->examples, struct nc_example *);
   unsigned place = count;
   while (place && is_better(example, *util_dynarray_element(&bug->examples, struct nc_example *,
                                                             place - 1)))
      place--;
   if (place == NC_MAX_EXAMPLES)
      return bug;

   nc_append(&bug->examples, struct nc_example *, NULL);
   struct nc_example **examples = bug->examples.data;
   memmove(&examples[place + 1], &examples[place], (count - place) * sizeof(*examples));
   examples[place] = copy_example(summary, bug, example);
   if (count)
      drop_bulk(examples[MAX2(place, 1)]);
   if (count == NC_MAX_EXAMPLES)
      ralloc_free(util_dynarray_pop(&bug->examples, struct nc_example *));
   return bug;
}

void
nc_bug_set_reduction(struct nc_bug *bug, const char *output, struct nc_reduction reduction)
{
   const char **const strings[] = {&reduction.reproducer, &reduction.note, &reduction.message,
                                   &reduction.detail};
   for (unsigned i = 0; i < ARRAY_SIZE(strings); i++)
      *strings[i] = *strings[i] ? nc_escape(bug, *strings[i], NC_ESCAPE_INVALID) : NULL;
   reduction.step = reduction.passes = NULL;
   bug->reduction = reduction;
   bug->output = ralloc_strdup(bug, output);
}

/* Judges a result, and adds its status and steps to the totals. */
static struct nc_record *
count_result(struct nc_summary *summary, const struct nc_result *result)
{
   struct nc_record *record = nc_record_create(summary, result);
   nc_record_judge(record, summary->baseline, summary->flakes);
   summary->statuses[record->status]++;
   util_dynarray_foreach(&result->passes, struct nc_pass_count, count)
      nc_summary_add_pass(summary, *count);

   unsigned explained = result->compared;
   util_dynarray_foreach(&result->not_compared, struct nc_tally, tally) {
      nc_summary_add_not_compared(summary, tally->reason, tally->count);
      explained += tally->count;
   }
   if (explained < result->changed)
      nc_summary_add_not_compared(summary, "no check ran the shader", result->changed - explained);
   return record;
}

void
nc_summary_count(struct nc_summary *summary, const struct nc_result *result)
{
   ralloc_free(count_result(summary, result));
}

struct nc_bug *
nc_summary_add_finding(struct nc_summary *summary, const struct nc_result *result,
                       const struct nc_finding *finding, enum nc_baseline_status baseline_status)
{
   const struct nc_example example = {
      .name = nc_summary_intern(summary, result->name),
      .target = result->target,
      .path = result->path,
      .entry = result->entry,
      .baseline_status = baseline_status,
      .finding = *finding,
      .history = result->history,
   };
   return nc_summary_add_example(summary, &example);
}

const struct nc_record *
nc_summary_add(struct nc_summary *summary, const struct nc_result *result)
{
   struct nc_record *record = count_result(summary, result);
   nc_summary_add_record(summary, record);

   util_dynarray_foreach(&result->faults, struct nc_input_ub, fault)
      nc_summary_add_fault(summary, record->name, fault);
   const struct nc_finding *findings = result->findings.data;
   for (unsigned i = 0; i < record->num_hits; i++)
      nc_summary_add_finding(summary, result, &findings[i], record->hits[i].baseline_status);
   return record;
}

uint64_t
nc_summary_num_cases(const struct nc_summary *summary)
{
   uint64_t count = 0;
   for (unsigned status = 0; status < NC_NUM_STATUSES; status++)
      count += summary->statuses[status];
   return count;
}

struct nc_pass_count
nc_summary_steps(const struct nc_summary *summary, const char *pass)
{
   struct nc_pass_count sum = {.pass = pass};
   util_dynarray_foreach(&summary->passes, struct nc_pass_count, total) {
      if (!pass || !strcmp(pass, total->pass))
         add_counts(&sum, total);
   }
   return sum;
}
