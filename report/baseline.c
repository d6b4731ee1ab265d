/* SPDX-License-Identifier: MIT */

/* Reading a baseline. Fields are quoted as in CSV, but deqp-runner never quotes, so a name runs up
 * to the first field that is a status. A results.csv is a baseline too: its times are passed over.
 */

#include "report/baseline.h"

#include <strings.h>

#include "runner/signature.h"
#include "support/escape.h"
#include "support/file.h"
#include "support/sort.h"

#define BLANKS " \t"
#define LINE_ENDS "\r\n"
#define MAX_FIELDS 256
#define MAX_SIGNATURES 10000

/* Statuses that expect the same as another. */
static const struct {
   const char *name;
   enum nc_status status;
} other_statuses[] = {
   {"Warn", NC_PASS},
   {"Missing", NC_SKIP},
   {"KnownFlake", NC_FLAKE},
   {"UnexpectedImprovement(Pass)", NC_PASS},
   {"UnexpectedImprovement(Warn)", NC_PASS},
   {"UnexpectedImprovement(Skip)", NC_SKIP},
   {"UnexpectedImprovement(Fail)", NC_FAIL},
};

struct field {
   const char *start;
   char *text;
};

bool
nc_status_is_failure(enum nc_status status)
{
   return status == NC_FAIL || status == NC_CRASH || status == NC_TIMEOUT ||
          status == NC_BAD_INPUT || status == NC_EXPECTED_FAIL;
}

static bool
parse_status(const char *text, enum nc_status *status)
{
   for (unsigned i = 0; i < ARRAY_SIZE(other_statuses); i++) {
      *status = other_statuses[i].status;
      if (!strcasecmp(text, other_statuses[i].name))
         return true;
   }
   for (*status = 0; *status < NC_NUM_STATUSES; (*status)++) {
      if (!strcasecmp(text, nc_status_names[*status]))
         return true;
   }
   return false;
}

static char *
copy_trimmed(void *mem_ctx, const char *start, const char *end)
{
   while (end > start && strchr(BLANKS, end[-1]))
      end--;
   return ralloc_strndup(mem_ctx, start, end - start);
}

/* Leaves `at` on what follows the field. Returns NULL for a quote that is not closed. */
static char *
read_field(void *mem_ctx, const char **at)
{
   const char *start = *at;
   if (*start != '"') {
      *at += strcspn(start, "," LINE_ENDS);
      return copy_trimmed(mem_ctx, start, *at);
   }

   const char *end = start + 1;
   while ((end = strchr(end, '"')) && end[1] == '"')
      end += 2;
   if (!end)
      return NULL;

   char *text = rzalloc_size(mem_ctx, end - start), *out = text;
   for (const char *c = start + 1; c < end; c += *c == '"' ? 2 : 1)
      *out++ = *c;
   *at = end + 1 + strspn(end + 1, BLANKS);
   return text;
}

/* Leaves `at` on the end of the line. Empty fields at the end are dropped. */
static const char *
read_fields(void *mem_ctx, const char **at, struct field *fields, unsigned *count)
{
   for (unsigned i = 0;; i++, (*at)++) {
      if (i == MAX_FIELDS)
         return ralloc_asprintf(mem_ctx, "more than %u fields on a line", MAX_FIELDS);
      *at += strspn(*at, BLANKS);
      fields[i].start = *at;
      fields[i].text = read_field(mem_ctx, at);
      if (!fields[i].text)
         return "a quote is never closed";
      if (*fields[i].text)
         *count = i + 1;
      if (**at != ',')
         return strchr(LINE_ENDS, **at) ? NULL : "expected a comma after a closing quote";
   }
}

static const char *
add_signature(void *scratch, struct nc_baseline_entry *entry, const char *text)
{
   if (!text[strspn(text, "0123456789.")] || nc_baseline_lists(entry, text))
      return NULL;
   if (!nc_is_signature(text))
      return ralloc_asprintf(scratch, "'%.80s' is no signature", text);
   if (util_dynarray_num_elements(&entry->signatures, const char *) == MAX_SIGNATURES)
      return ralloc_asprintf(scratch, "more than %u signatures for one name", MAX_SIGNATURES);
   nc_append(&entry->signatures, const char *, ralloc_strdup(entry, text));
   return NULL;
}

static const char *
add_entry(void *scratch, struct nc_baseline *baseline, const struct field *fields, unsigned count,
          struct nc_baseline_line *line)
{
   enum nc_status status;
   unsigned i = 1;
   while (i < count && !parse_status(fields[i].text, &status))
      i++;
   if (count < 2 || !*fields[0].text)
      return "expected name,Status[,signature...]";
   if (i == count)
      return ralloc_asprintf(scratch, "'%.80s' is no status such as Fail, Crash or Timeout",
                             fields[1].text);

   const char *name = fields[0].text;
   if (i > 1)
      name = copy_trimmed(scratch, fields[0].start,
                          memrchr(fields[0].start, ',', fields[i].start - fields[0].start));
   line->name = nc_escape(baseline, name, NC_ESCAPE_INVALID);
   const bool any_case = !strcmp(name, NC_ANY_CASE);
   status = status == NC_UNEXPECTED_PASS ? NC_PASS : status;
   if (status == NC_FAIL && !strcasecmp(fields[count - 1].text, nc_status_names[NC_BAD_INPUT])) {
      status = NC_BAD_INPUT;
      count--;
   }

   struct nc_baseline_entry *entry =
      (struct nc_baseline_entry *)nc_baseline_find(baseline, line->name);
   if (!entry) {
      entry = rzalloc(baseline, struct nc_baseline_entry);
      entry->status = status;
      util_dynarray_init(&entry->signatures, entry);
      _mesa_hash_table_insert(baseline->entries, line->name, entry);
      if (!any_case && status != NC_SKIP)
         nc_append(&baseline->checked, const char *, line->name);
   } else if (entry->status != status && !any_case) {
      return ralloc_asprintf(scratch, "an earlier line expects %s of this case",
                             nc_status_names[entry->status]);
   }

   const char *cause = NULL;
   while (!cause && ++i < count)
      cause = add_signature(scratch, entry, fields[i].text);
   return !cause && any_case && !entry->signatures.size ? "the name * needs a signature" : cause;
}

static const char *
read_line(void *scratch, struct nc_baseline *baseline, const char **at,
          struct nc_baseline_line *line)
{
   const char *first = *at + strspn(*at, BLANKS);
   if (*first == '#') {
      *at = first + strcspn(first, LINE_ENDS);
      const size_t length = strlen(NC_BASELINE_HEADER);
      if (strncmp(first, NC_BASELINE_HEADER, length) != 0 ||
          strtoul(first + length, NULL, 10) <= NC_BASELINE_FORMAT)
         return NULL;
      return ralloc_asprintf(scratch, "a newer nircheck wrote this; this one reads format %u",
                             NC_BASELINE_FORMAT);
   }

   struct field fields[MAX_FIELDS];
   unsigned count = 0;
   const char *cause = read_fields(scratch, at, fields, &count);
   /* A spreadsheet quotes a comment that has a comma in it. */
   if (cause || !count || fields[0].text[0] == '#')
      return cause;
   if (count > 1 && !strcasecmp(fields[0].text, "name") && !strcasecmp(fields[1].text, "status"))
      return NULL;
   return add_entry(scratch, baseline, fields, count, line);
}

static unsigned
line_number(const char *text, const char *position)
{
   unsigned number = 1;
   for (; text < position; text++)
      number += strchr(LINE_ENDS, *text) != NULL;
   return number;
}

struct nc_baseline *
nc_baseline_parse(void *mem_ctx, const char *path, const char *text, char **error)
{
   struct nc_baseline *baseline = rzalloc(mem_ctx, struct nc_baseline);
   baseline->entries = _mesa_string_hash_table_create(baseline);
   baseline->lines = baseline->checked = nc_array(baseline);

   for (const char *at = text; *at;) {
      void *scratch = ralloc_context(baseline);
      struct nc_baseline_line line = {.start = at};
      const char *cause = read_line(scratch, baseline, &at, &line);
      if (cause) {
         *error = ralloc_asprintf(mem_ctx, "%s:%u: %s", path, line_number(text, line.start),
                                  nc_escape(scratch, cause, NC_ESCAPE_LINE));
         ralloc_free(baseline);
         return NULL;
      }
      at += *at != '\0';
      line.length = at - line.start;
      nc_append(&baseline->lines, struct nc_baseline_line, line);
      ralloc_free(scratch);
   }
   nc_sort(&baseline->checked, sizeof(const char *), nc_compare_strings);
   return baseline;
}

struct nc_baseline *
nc_baseline_read(void *mem_ctx, const char *path, char **error)
{
   const char *text = nc_read_text(mem_ctx, path, error);
   return text ? nc_baseline_parse(mem_ctx, path, text, error) : NULL;
}

void
nc_baseline_add_checked(struct nc_baseline *baseline, const struct nc_baseline *other)
{
   util_dynarray_foreach(&other->checked, const char *, name) {
      if (!nc_baseline_find(baseline, *name))
         nc_append(&baseline->checked, const char *, ralloc_strdup(baseline, *name));
   }
   nc_sort(&baseline->checked, sizeof(const char *), nc_compare_strings);
}

/* The index of the first checked case whose name does not sort before `name`. */
static unsigned
lower_bound(const struct nc_baseline *baseline, const char *name)
{
   const char *const *names = baseline->checked.data;
   unsigned low = 0, high = util_dynarray_num_elements(&baseline->checked, const char *);
   while (low < high) {
      const unsigned middle = (low + high) / 2;
      if (strcmp(names[middle], name) < 0)
         low = middle + 1;
      else
         high = middle;
   }
   return low;
}

unsigned
nc_baseline_checked(const struct nc_baseline *baseline, const char *name, const char *const **cases)
{
   if (!baseline || !baseline->checked.size)
      return 0;

   const char *const *names = baseline->checked.data;
   *cases = names + lower_bound(baseline, name);
   if (*cases != util_dynarray_end(&baseline->checked) && !strcmp(**cases, name))
      return 1;

   /* A file's cases sort between NAME/ and NAME followed by the character after the slash. */
   char *bound = ralloc_asprintf(NULL, "%s/", name);
   const unsigned first = lower_bound(baseline, bound);
   bound[strlen(name)]++;
   const unsigned end = lower_bound(baseline, bound);
   ralloc_free(bound);
   *cases = names + first;
   return end - first;
}

const struct nc_baseline_entry *
nc_baseline_find(const struct nc_baseline *baseline, const char *name)
{
   const struct hash_entry *entry =
      baseline ? _mesa_hash_table_search(baseline->entries, name) : NULL;
   return entry ? entry->data : NULL;
}

bool
nc_baseline_lists(const struct nc_baseline_entry *entry, const char *signature)
{
   if (!entry)
      return false;
   util_dynarray_foreach(&entry->signatures, const char *, listed) {
      if (nc_signature_covers(*listed, signature))
         return true;
   }
   return false;
}

bool
nc_baseline_accepts_anywhere(const struct nc_baseline *baseline, const char *signature)
{
   return nc_baseline_lists(nc_baseline_find(baseline, NC_ANY_CASE), signature);
}
