/* SPDX-License-Identifier: MIT */

#include "fuzz/campaign/checkpoint.h"

#include <unistd.h>

#include "fuzz/campaign/campaign_log.h"
#include "report/folder.h"
#include "report/report.h"
#include "support/file.h"

#include "util/blob.h"
#include "util/hash_table.h"
#include "util/set.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

const char *
nc_checkpoint_read_heading(struct blob_reader *state, struct nc_checkpoint_heading *heading)
{
   const char *format = blob_read_string(state);
   if (!format || strcmp(format, NC_CHECKPOINT_FORMAT) != 0)
      return "its state is not in a format that this version reads";
   const uint32_t checksum = blob_read_intptr(state);
   if (state->overrun || checksum != XXH32(state->current, state->end - state->current, 0))
      return "its state is damaged";

   heading->mesa = blob_read_string(state);
   heading->build = blob_read_uint64(state);
   heading->settings = blob_read_string(state);
   return state->overrun ? "its state is damaged" : NULL;
}

bool
nc_is_checkpoint(const char *folder)
{
   char *path = nc_path_join(NULL, folder, "state");
   const bool found =
      access(path, F_OK) == 0 && access(nc_path_join(path, folder, "log"), F_OK) == 0;
   ralloc_free(path);
   return found;
}

/* The log is worth reading even if the state is not. */
static void
describe(struct nc_summary *summary, const char *folder, struct nc_run_info *info)
{
   *info = nc_run_info_create(summary, "fuzz", "unknown");

   size_t size;
   char *error, *path = nc_path_join(NULL, folder, "state");
   const void *state = nc_read_file(path, path, &size, &error);
   struct blob_reader reader;
   struct nc_checkpoint_heading heading;
   blob_reader_init(&reader, state ? state : "", state ? size : 0);
   if (!nc_checkpoint_read_heading(&reader, &heading)) {
      info->mesa = nc_summary_intern(summary, heading.mesa);
      info->settings = nc_summary_intern(summary, heading.settings);
   }
   ralloc_free(path);
}

static void
add_run(struct nc_summary *summary, const struct nc_result *result, struct nc_run_info *info)
{
   nc_summary_add(summary, result);
   if (*result->target)
      nc_run_info_add_target(info, nc_summary_intern(summary, result->target));
}

static void
add_reduction(struct nc_summary *summary, const struct nc_log_entry *entry, const char *output)
{
   struct nc_bug *bug = nc_summary_find_bug(summary, entry->signature);
   if (!bug || bug->reduction.reproducer)
      return;

   const char *reproducer = entry->reduction.reproducer;
   if (!reproducer || access(nc_path_join(bug, output, reproducer), R_OK) == 0)
      nc_bug_set_reduction(bug, output, entry->reduction);
}

/* A kill may have cut the last entry short. Those that the state does not yet count are as true as
 * the others.
 */
static char *
add_log(struct nc_summary *summary, const char *folder, struct nc_run_info *info)
{
   size_t size;
   char *error;
   void *log = nc_read_file(summary, nc_path_join(summary, folder, "log"), &size, &error);
   if (!log)
      return error;

   struct set *listed = _mesa_set_create(log, _mesa_hash_string, _mesa_key_string_equal);
   util_dynarray_foreach(&summary->records, struct nc_record *, record)
      _mesa_set_add(listed, (*record)->name);

   const char *output = nc_path_join(log, folder, "..");
   struct blob_reader reader;
   blob_reader_init(&reader, log, size);
   for (bool more = true; more;) {
      void *mem_ctx = ralloc_context(NULL);
      struct nc_log_entry entry;
      more = nc_log_entry_read(mem_ctx, &reader, &entry);
      if (more && !entry.result)
         add_reduction(summary, &entry, output);
      else if (more && !_mesa_set_search(listed, entry.result->name))
         add_run(summary, entry.result, info);
      ralloc_free(mem_ctx);
   }
   ralloc_free(log);
   info->interrupted = true;
   return NULL;
}

char *
nc_read_output(struct nc_summary *summary, const char *folder, struct nc_run_info *info)
{
   const char *inner = nc_path_join(summary, folder, NC_CHECKPOINT_FOLDER);
   const char *checkpoint = nc_is_checkpoint(folder)  ? folder
                            : nc_is_checkpoint(inner) ? inner
                                                      : NULL;
   if (checkpoint && !nc_folder_has_report(folder)) {
      describe(summary, checkpoint, info);
      return add_log(summary, checkpoint, info);
   }

   char *error = nc_read_report(summary, folder, info);
   if (error || !checkpoint || strcmp(info->command, "fuzz") != 0)
      return error;
   return add_log(summary, checkpoint, info);
}
