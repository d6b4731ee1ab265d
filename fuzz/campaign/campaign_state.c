/* SPDX-License-Identifier: MIT */

#include "fuzz/campaign/campaign_state.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "corpus/compile/flags.h"
#include "fuzz/campaign/campaign_log.h"
#include "fuzz/campaign/checkpoint.h"
#include "support/file.h"

#include "util/blob.h"
#include "util/build_id.h"
#include "util/hash_table.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define ENDED_STATE ".ended"
#define OUT_OF_FOCUS "it is not in the pass in focus; see --reduce-others"

/* Marks `key` as listed in the run's partition. Returns the partitions that had it before. */
static uint32_t
note_listed(struct nc_campaign_state *state, const char *key, uint64_t run)
{
   struct hash_entry *entry = _mesa_hash_table_search(state->partitions, key);
   if (!entry)
      entry = _mesa_hash_table_insert(state->partitions, ralloc_strdup(state, key), NULL);
   const uint32_t before = (uintptr_t)entry->data;
   entry->data = (void *)(uintptr_t)(before | BITFIELD_BIT(run % NC_PARTITIONS));
   return before;
}

static bool
is_listed(struct nc_campaign_state *state, const char *key, uint64_t run)
{
   const struct hash_entry *entry = _mesa_hash_table_search(state->partitions, key);
   return entry && ((uintptr_t)entry->data & BITFIELD_BIT(run % NC_PARTITIONS));
}

static bool
is_error(const struct nc_result *result)
{
   return result->own_failure || result->status == NC_BAD_INPUT;
}

static bool
is_worth_listing(struct nc_campaign_state *state, const struct nc_result *result, uint64_t run)
{
   if (is_error(result))
      return !is_listed(state, result->reason, run);
   util_dynarray_foreach(&result->findings, struct nc_finding, finding) {
      if (!is_listed(state, finding->signature, run))
         return true;
   }
   return run < NC_LISTED_RUNS;
}

static void
list_run(struct nc_campaign_state *state, const struct nc_result *result, uint64_t run,
         const struct nc_recipe *recipe)
{
   const struct nc_record *record = nc_summary_add(state->summary, result);
   if (is_error(result))
      note_listed(state, result->reason, run);
   for (unsigned i = 0; i < record->num_hits; i++) {
      const struct nc_hit *hit = &record->hits[i];
      if (note_listed(state, hit->signature, run) || hit->baseline_status != NC_NEW)
         continue;
      struct nc_bug *bug = nc_summary_find_bug(state->summary, hit->signature);
      if (nc_bug_is_out_of_focus(state->summary, bug) && !state->reduce_others) {
         nc_bug_set_reduction(bug, NULL, (struct nc_reduction){.note = OUT_OF_FOCUS});
      } else {
         const struct nc_unreduced item = {ralloc_strdup(state, hit->signature), run, *recipe};
         nc_append(&state->unreduced, struct nc_unreduced, item);
      }
   }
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
append_entry(struct nc_campaign_state *state, const struct nc_log_entry *entry)
{
   struct blob blob;
   blob_init(&blob);
   nc_log_entry_write(&blob, entry);
   fwrite(blob.data, 1, blob.size, state->log);
   fflush(state->log); /* or a child process would write it too */
   state->log_size += blob.size;
   state->log_hash = hash_words(state->log_hash, blob.data, blob.size);
   blob_finish(&blob);
}

void
nc_campaign_state_add_run(struct nc_campaign_state *state, const struct nc_result *result,
                          const struct nc_coverage *coverage)
{
   struct nc_progress *progress = &state->progress;
   const uint64_t run = progress->next_run++;
   const struct nc_recipe *recipe = &progress->feedback.planned[run % NC_WINDOW];
   const bool worth_keeping =
      (result->status == NC_PASS || result->status == NC_WARN) && !result->faults.size;
   progress->invalid += result->status == NC_SKIP;
   progress->undefined += result->faults.size != 0;

   if (is_worth_listing(state, result, run)) {
      list_run(state, result, run, recipe);
      append_entry(state, &(struct nc_log_entry){.result = result, .run = run, .recipe = *recipe});
   } else {
      nc_summary_count(state->summary, result);
   }
   nc_feedback_take(&progress->feedback, run, coverage, worth_keeping);
}

static void
apply_reduction(struct nc_campaign_state *state, const char *signature,
                struct nc_reduction reduction)
{
   nc_bug_set_reduction(nc_summary_find_bug(state->summary, signature), state->output, reduction);
   struct nc_unreduced *kept = state->unreduced.data;
   util_dynarray_foreach(&state->unreduced, struct nc_unreduced, item) {
      if (strcmp(item->signature, signature) != 0)
         *kept++ = *item;
   }
   state->unreduced.size = (char *)kept - (char *)state->unreduced.data;
}

void
nc_campaign_state_add_reduction(struct nc_campaign_state *state, const char *signature,
                                struct nc_reduction reduction)
{
   apply_reduction(state, signature, reduction);
   append_entry(state, &(struct nc_log_entry){.signature = signature, .reduction = reduction});
}

static void
replay_log(struct nc_campaign_state *state, const void *bytes, size_t size)
{
   struct blob_reader reader;
   blob_reader_init(&reader, bytes, size);
   void *mem_ctx = ralloc_context(NULL);
   for (struct nc_log_entry entry; nc_log_entry_read(mem_ctx, &reader, &entry);) {
      if (entry.result)
         list_run(state, entry.result, entry.run, &entry.recipe);
      else
         apply_reduction(state, entry.signature, entry.reduction);
      ralloc_free(mem_ctx);
      mem_ctx = ralloc_context(NULL);
   }
   ralloc_free(mem_ctx);
}

static void
write_totals(struct blob *blob, const struct nc_summary *summary)
{
   blob_write_bytes(blob, summary->statuses, sizeof(summary->statuses));
   blob_write_uint32(blob, util_dynarray_num_elements(&summary->passes, struct nc_pass_count));
   util_dynarray_foreach(&summary->passes, struct nc_pass_count, total) {
      blob_write_bytes(blob, total, sizeof(*total));
      blob_write_string(blob, total->pass);
   }
   blob_write_uint32(blob, util_dynarray_num_elements(&summary->not_compared, struct nc_tally));
   util_dynarray_foreach(&summary->not_compared, struct nc_tally, total) {
      blob_write_uint64(blob, total->count);
      blob_write_string(blob, total->reason);
   }
}

/* These take the place of the totals that the listed cases alone gave. */
static void
read_totals(struct blob_reader *reader, struct nc_summary *summary)
{
   util_dynarray_clear(&summary->passes);
   util_dynarray_clear(&summary->not_compared);
   blob_copy_bytes(reader, summary->statuses, sizeof(summary->statuses));
   for (unsigned count = blob_read_uint32(reader); count; count--) {
      struct nc_pass_count total;
      blob_copy_bytes(reader, &total, sizeof(total));
      total.pass = blob_read_string(reader);
      nc_summary_add_pass(summary, total);
   }
   for (unsigned count = blob_read_uint32(reader); count; count--) {
      const uint64_t total = blob_read_uint64(reader);
      nc_summary_add_not_compared(summary, blob_read_string(reader), total);
   }
}

static char *
path_of(struct nc_campaign_state *state, const char *name)
{
   return nc_path_join(state, state->folder, name);
}

char *
nc_campaign_state_save(struct nc_campaign_state *state)
{
   if (ferror(state->log))
      return ralloc_asprintf(state, "%s: it cannot be written", path_of(state, "log"));

   struct blob blob;
   blob_init(&blob);
   blob_write_string(&blob, NC_CHECKPOINT_FORMAT);
   const intptr_t checksum = blob_reserve_intptr(&blob);
   const size_t start = blob.size;
   blob_write_string(&blob, NC_MESA_VERSION);
   blob_write_uint64(&blob, state->build);
   blob_write_string(&blob, state->settings);
   blob_write_uint64(&blob, state->log_size);
   blob_write_uint64(&blob, state->log_hash);
   blob_write_bytes(&blob, &state->progress, sizeof(state->progress));
   write_totals(&blob, state->summary);
   blob_overwrite_intptr(&blob, checksum, XXH32(blob.data + start, blob.size - start, 0));

   char *error = NULL, *path = path_of(state, "state");
   nc_write_file(state, path, blob.data, blob.size, &error);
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
refuse(struct nc_campaign_state *state, const char *why)
{
   return ralloc_asprintf(
      state,
      "cannot resume the unfinished campaign in %s: %s; give another --output to "
      "start a new one, and for a report of this one's findings run: "
      "nircheck merge %s --output DIR",
      state->folder, why, nc_shell_word(state, state->folder));
}

static char *
resume(struct nc_campaign_state *state, const uint8_t *saved, size_t size)
{
   struct blob_reader reader;
   struct nc_checkpoint_heading heading;
   blob_reader_init(&reader, saved, size);
   const char *why = nc_checkpoint_read_heading(&reader, &heading);
   if (why)
      return refuse(state, why);
   if (heading.build != state->build || strcmp(heading.mesa, NC_MESA_VERSION) != 0)
      return refuse(
         state, ralloc_asprintf(state, "it was made with another build, of Mesa %s", heading.mesa));
   if (strcmp(heading.settings, state->settings) != 0)
      return refuse(state, ralloc_asprintf(state, "it has other options (%s)", heading.settings));

   size_t log_size;
   char *error;
   void *log = nc_read_file(state, path_of(state, "log"), &log_size, &error);
   const uint64_t used = blob_read_uint64(&reader);
   state->log_hash = blob_read_uint64(&reader);
   if (!log || log_size < used || state->log_hash != hash_words(0, log, used))
      return refuse(state, "its log is damaged");
   replay_log(state, log, used);
   ralloc_free(log);

   blob_copy_bytes(&reader, &state->progress, sizeof(state->progress));
   read_totals(&reader, state->summary);
   state->resumed = true;
   state->log_size = used;
   return NULL;
}

/* Files that a kill left half written go too. */
static void
remove_seeds(struct nc_campaign_state *state)
{
   DIR *folder = opendir(state->folder);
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
remove_if_ended(struct nc_campaign_state *state)
{
   if (access(path_of(state, ENDED_STATE), F_OK) != 0)
      return;
   unlink(path_of(state, "log"));
   remove_seeds(state);
   unlink(path_of(state, ENDED_STATE));
   rmdir(state->folder);
}

char *
nc_campaign_state_open(struct nc_campaign_state *state, const char *output, const char *settings,
                       uint64_t seed)
{
   state->output = output;
   state->folder = nc_path_join(state, output, NC_CHECKPOINT_FOLDER);
   state->settings = settings;
   state->build = hash_of_program();
   state->partitions = _mesa_string_hash_table_create(state);
   util_dynarray_init(&state->unreduced, state);
   remove_if_ended(state);

   size_t size;
   char *error = NULL;
   uint8_t *saved = nc_read_file(state, path_of(state, "state"), &size, &error);
   if (!saved && access(path_of(state, "state"), F_OK) == 0)
      return error;
   if (saved && (error = resume(state, saved, size)))
      return error;
   ralloc_free(saved);

   if (!nc_make_folders(state, state->folder, &error))
      return error;
   state->log = fopen(path_of(state, "log"), "ae");
   if (!state->log)
      return ralloc_asprintf(state, "%s: %s", path_of(state, "log"), strerror(errno));
   /* A campaign writes its state before anything goes into its log. */
   if (!state->resumed && lseek(fileno(state->log), 0, SEEK_END) > 0)
      return ralloc_asprintf(state, "%s belongs to no campaign; move it, or give another --output",
                             path_of(state, "log"));
   if (!state->resumed) {
      nc_feedback_init(&state->progress.feedback, seed, state->summary->info.focus);
      remove_seeds(state);
   }

   if (ftruncate(fileno(state->log), state->log_size) != 0)
      return ralloc_asprintf(state, "%s: %s", path_of(state, "log"), strerror(errno));
   return nc_campaign_state_save(state);
}

char *
nc_campaign_state_close(struct nc_campaign_state *state, bool finished)
{
   char *error = finished ? NULL : nc_campaign_state_save(state);
   if (finished && rename(path_of(state, "state"), path_of(state, ENDED_STATE)) == 0)
      remove_if_ended(state);
   fclose(state->log);
   return error;
}
