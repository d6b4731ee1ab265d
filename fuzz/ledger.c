/* SPDX-License-Identifier: MIT */

#include "fuzz/ledger.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "corpus/file.h"
#include "corpus/flags.h"
#include "fuzz/checkpoint.h"
#include "fuzz/ledger_log.h"

#include "util/blob.h"
#include "util/build_id.h"
#include "util/hash_table.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define ENDED_STATE ".ended"

/* Marks `key` as listed in the lane. Returns the lanes that had it before. */
static uint32_t
note_listed(struct nc_ledger *ledger, const char *key, uint64_t run)
{
   struct hash_entry *entry = _mesa_hash_table_search(ledger->lanes, key);
   if (!entry)
      entry = _mesa_hash_table_insert(ledger->lanes, ralloc_strdup(ledger, key), NULL);
   const uint32_t before = (uintptr_t)entry->data;
   entry->data = (void *)(uintptr_t)(before | BITFIELD_BIT(run % NC_LANES));
   return before;
}

static bool
is_listed(struct nc_ledger *ledger, const char *key, uint64_t run)
{
   const struct hash_entry *entry = _mesa_hash_table_search(ledger->lanes, key);
   return entry && ((uintptr_t)entry->data & BITFIELD_BIT(run % NC_LANES));
}

static bool
is_error(const struct nc_result *result)
{
   return result->own_failure || result->status == NC_BAD_INPUT;
}

static bool
is_worth_listing(struct nc_ledger *ledger, const struct nc_result *result, uint64_t run)
{
   if (is_error(result))
      return !is_listed(ledger, result->reason, run);
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      if (!is_listed(ledger, finding->signature, run))
         return true;
   }
   return run < NC_LISTED_RUNS;
}

static void
list_run(struct nc_ledger *ledger, const struct nc_result *result, uint64_t run,
         const struct nc_recipe *recipe)
{
   const struct nc_record *record = nc_summary_add(ledger->summary, result);
   if (is_error(result))
      note_listed(ledger, result->reason, run);
   for (unsigned i = 0; i < record->num_hits; i++) {
      const struct nc_hit *hit = &record->hits[i];
      if (!note_listed(ledger, hit->signature, run) && hit->novelty == NC_NEW) {
         const struct nc_unreduced item = {ralloc_strdup(ledger, hit->signature), run, *recipe};
         nc_append(&ledger->unreduced, struct nc_unreduced, item);
      }
   }
}

static void
count_run(struct nc_ledger *ledger, struct nc_result *result)
{
   struct nc_record *record = nc_record_create(result, result);
   nc_record_judge(record, ledger->summary->baseline, ledger->summary->flakes);
   result->status = record->status;
   nc_summary_count(ledger->summary, result);
}

/* A hash that can be carried on as the log grows. */
static uint64_t
hash_words(uint64_t hash, const uint8_t *bytes, size_t size)
{
   for (size_t at = 0; at < size; at += sizeof(uint64_t))
      hash = XXH64(bytes + at, sizeof(uint64_t), hash);
   return hash;
}

static void
append_entry(struct nc_ledger *ledger, const struct nc_log_entry *entry)
{
   struct blob blob;
   blob_init(&blob);
   nc_log_entry_write(&blob, entry);
   fwrite(blob.data, 1, blob.size, ledger->log);
   fflush(ledger->log); /* or a child process would write it too */
   ledger->log_size += blob.size;
   ledger->log_hash = hash_words(ledger->log_hash, blob.data, blob.size);
   blob_finish(&blob);
}

void
nc_ledger_add_run(struct nc_ledger *ledger, struct nc_result *result,
                  const struct nc_coverage *coverage)
{
   struct nc_progress *progress = &ledger->progress;
   const uint64_t run = progress->next_run++;
   const struct nc_recipe *recipe = &progress->feedback.planned[run % NC_WINDOW];
   const bool worth_keeping =
      (result->status == NC_PASS || result->status == NC_WARN) && !result->faults.size;
   progress->invalid += result->status == NC_SKIP;
   progress->undefined += result->faults.size != 0;

   if (is_worth_listing(ledger, result, run)) {
      list_run(ledger, result, run, recipe);
      append_entry(ledger, &(struct nc_log_entry){.result = result, .run = run, .recipe = *recipe});
   } else {
      count_run(ledger, result);
   }
   nc_feedback_take(&progress->feedback, run, worth_keeping ? coverage : NULL);
}

static void
apply_reduction(struct nc_ledger *ledger, const char *signature,
                const struct nc_reduction *reduction)
{
   nc_bug_set_reduction(nc_summary_find_bug(ledger->summary, signature), ledger->output, reduction);
   struct nc_unreduced *kept = ledger->unreduced.data;
   util_dynarray_foreach(&ledger->unreduced, struct nc_unreduced, item) {
      if (strcmp(item->signature, signature) != 0)
         *kept++ = *item;
   }
   ledger->unreduced.size = (char *)kept - (char *)ledger->unreduced.data;
}

void
nc_ledger_add_reduction(struct nc_ledger *ledger, const char *signature,
                        const struct nc_reduction *reduction)
{
   apply_reduction(ledger, signature, reduction);
   append_entry(ledger, &(struct nc_log_entry){.signature = signature, .reduction = reduction});
}

static void
replay_log(struct nc_ledger *ledger, const void *bytes, size_t size)
{
   struct blob_reader reader;
   blob_reader_init(&reader, bytes, size);
   void *mem_ctx = ralloc_context(NULL);
   for (struct nc_log_entry entry; nc_log_entry_read(mem_ctx, &reader, &entry);) {
      if (entry.result)
         list_run(ledger, entry.result, entry.run, &entry.recipe);
      else
         apply_reduction(ledger, entry.signature, entry.reduction);
      ralloc_free(mem_ctx);
      mem_ctx = ralloc_context(NULL);
   }
   ralloc_free(mem_ctx);
}

static void
write_totals(struct blob *blob, const struct nc_summary *summary)
{
   blob_write_bytes(blob, summary->statuses, sizeof(summary->statuses));
   blob_write_uint32(blob, util_dynarray_num_elements(&summary->passes, void *));
   util_dynarray_foreach(&summary->passes, struct nc_pass_total *, total) {
      blob_write_bytes(blob, *total, sizeof(**total));
      blob_write_string(blob, (*total)->pass);
   }
   blob_write_uint32(blob, util_dynarray_num_elements(&summary->not_compared, void *));
   util_dynarray_foreach(&summary->not_compared, struct nc_reason_total *, total) {
      blob_write_uint64(blob, (*total)->count);
      blob_write_string(blob, (*total)->reason);
   }
}

/* These take the place of the totals that the listed cases alone gave. */
static void
read_totals(struct blob_reader *reader, struct nc_summary *summary)
{
   util_dynarray_foreach(&summary->passes, struct nc_pass_total *, total)
      **total = (struct nc_pass_total){.pass = (*total)->pass};
   util_dynarray_foreach(&summary->not_compared, struct nc_reason_total *, total)
      (*total)->count = 0;

   blob_copy_bytes(reader, summary->statuses, sizeof(summary->statuses));
   for (unsigned count = blob_read_uint32(reader); count; count--) {
      struct nc_pass_total total;
      blob_copy_bytes(reader, &total, sizeof(total));
      total.pass = blob_read_string(reader);
      nc_summary_add_pass(summary, &total);
   }
   for (unsigned count = blob_read_uint32(reader); count; count--) {
      const uint64_t total = blob_read_uint64(reader);
      nc_summary_add_not_compared(summary, blob_read_string(reader), total);
   }
}

static char *
path_of(struct nc_ledger *ledger, const char *name)
{
   return nc_path_join(ledger, ledger->folder, name);
}

char *
nc_ledger_save(struct nc_ledger *ledger)
{
   if (ferror(ledger->log))
      return ralloc_asprintf(ledger, "%s: it cannot be written", path_of(ledger, "log"));

   struct blob blob;
   blob_init(&blob);
   blob_write_string(&blob, NC_CHECKPOINT_FORMAT);
   const intptr_t checksum = blob_reserve_intptr(&blob);
   const size_t start = blob.size;
   blob_write_string(&blob, NC_MESA_VERSION);
   blob_write_uint64(&blob, ledger->build);
   blob_write_string(&blob, ledger->settings);
   blob_write_uint64(&blob, ledger->log_size);
   blob_write_uint64(&blob, ledger->log_hash);
   blob_write_bytes(&blob, &ledger->progress, sizeof(ledger->progress));
   write_totals(&blob, ledger->summary);
   blob_overwrite_intptr(&blob, checksum, XXH32(blob.data + start, blob.size - start, 0));

   char *error = NULL, *path = path_of(ledger, "state");
   nc_write_file(ledger, path, blob.data, blob.size, &error);
   ralloc_free(path);
   blob_finish(&blob);
   return error;
}

/* Tells two builds apart, also where Mesa's version is the same and one pass has been edited. */
static uint64_t
hash_of_program(void)
{
   const struct build_id_note *note = build_id_find_nhdr_for_addr((const void *)hash_of_program);
   return XXH64(build_id_data(note), build_id_length(note), 0);
}

static char *
refuse(struct nc_ledger *ledger, const char *why)
{
   return ralloc_asprintf(
      ledger,
      "cannot resume the unfinished campaign in %s: %s; give another --output to "
      "start a new one, and for a report of this one's findings run: "
      "nircheck merge %s --output DIR",
      ledger->folder, why, nc_shell_word(ledger, ledger->folder));
}

static char *
resume(struct nc_ledger *ledger, const uint8_t *state, size_t size)
{
   struct blob_reader reader;
   struct nc_checkpoint_heading heading;
   blob_reader_init(&reader, state, size);
   const char *why = nc_checkpoint_read_heading(&reader, &heading);
   if (why)
      return refuse(ledger, why);
   if (heading.build != ledger->build || strcmp(heading.mesa, NC_MESA_VERSION) != 0)
      return refuse(ledger, ralloc_asprintf(ledger, "it was made with another build, of Mesa %s",
                                            heading.mesa));
   if (strcmp(heading.settings, ledger->settings) != 0)
      return refuse(ledger, ralloc_asprintf(ledger, "it has other options (%s)", heading.settings));

   size_t log_size;
   char *error;
   void *log = nc_read_file(ledger, path_of(ledger, "log"), &log_size, &error);
   const uint64_t used = blob_read_uint64(&reader);
   ledger->log_hash = blob_read_uint64(&reader);
   if (!log || log_size < used || ledger->log_hash != hash_words(0, log, used))
      return refuse(ledger, "its log is damaged");
   replay_log(ledger, log, used);
   ralloc_free(log);

   blob_copy_bytes(&reader, &ledger->progress, sizeof(ledger->progress));
   read_totals(&reader, ledger->summary);
   ledger->resumed = true;
   ledger->log_size = used;
   return NULL;
}

/* Files that a kill left half written go too. */
static void
remove_seeds(struct nc_ledger *ledger)
{
   DIR *folder = opendir(ledger->folder);
   for (const struct dirent *file; folder && (file = readdir(folder));) {
      if (!fnmatch("[0-9]*-[0-9]*.seeds*", file->d_name, 0) ||
          !fnmatch(".nircheck-??????", file->d_name, 0))
         unlinkat(dirfd(folder), file->d_name, 0);
   }
   if (folder)
      closedir(folder);
}

/* A campaign ends in one move, by renaming its state, so a kill cannot leave half a checkpoint. */
static void
remove_if_ended(struct nc_ledger *ledger)
{
   if (access(path_of(ledger, ENDED_STATE), F_OK) != 0)
      return;
   unlink(path_of(ledger, "log"));
   remove_seeds(ledger);
   unlink(path_of(ledger, ENDED_STATE));
   rmdir(ledger->folder);
}

char *
nc_ledger_open(struct nc_ledger *ledger, const char *output, const char *settings, uint64_t seed)
{
   ledger->output = output;
   ledger->folder = nc_path_join(ledger, output, NC_CHECKPOINT_FOLDER);
   ledger->settings = settings;
   ledger->build = hash_of_program();
   ledger->lanes = _mesa_string_hash_table_create(ledger);
   util_dynarray_init(&ledger->unreduced, ledger);
   remove_if_ended(ledger);

   size_t size;
   char *error = NULL;
   uint8_t *state = nc_read_file(ledger, path_of(ledger, "state"), &size, &error);
   if (!state && access(path_of(ledger, "state"), F_OK) == 0)
      return error;
   if (state && (error = resume(ledger, state, size)))
      return error;
   ralloc_free(state);

   if (!nc_make_folders(ledger, ledger->folder, &error))
      return error;
   ledger->log = fopen(path_of(ledger, "log"), "ae");
   if (!ledger->log)
      return ralloc_asprintf(ledger, "%s: %s", path_of(ledger, "log"), strerror(errno));
   /* A campaign writes its state before anything goes into its log. */
   if (!ledger->resumed && lseek(fileno(ledger->log), 0, SEEK_END) > 0)
      return ralloc_asprintf(ledger, "%s belongs to no campaign; move it, or give another --output",
                             path_of(ledger, "log"));
   if (!ledger->resumed) {
      nc_feedback_init(&ledger->progress.feedback, seed);
      remove_seeds(ledger);
   }

   if (ftruncate(fileno(ledger->log), ledger->log_size) != 0)
      return ralloc_asprintf(ledger, "%s: %s", path_of(ledger, "log"), strerror(errno));
   return nc_ledger_save(ledger);
}

char *
nc_ledger_close(struct nc_ledger *ledger, bool finished)
{
   char *error = finished ? NULL : nc_ledger_save(ledger);
   if (finished && rename(path_of(ledger, "state"), path_of(ledger, ENDED_STATE)) == 0)
      remove_if_ended(ledger);
   fclose(ledger->log);
   return error;
}
