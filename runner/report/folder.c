/* SPDX-License-Identifier: MIT */

/* A small file in the folder marks the reports as ours and lists the findings whose reproducers
 * the last run wrote. Only those are removed, and only under the names that the reducer gives.
 */

#include "runner/report/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/file.h"
#include "corpus/source.h"
#include "runner/report/report.h"

#include "util/set.h"

#define MANIFEST_HEADER "# nircheck output folder, format 1\n"

static const struct {
   const char *name;
   void (*write)(FILE *stream, const struct nc_summary *summary);
} reports[] = {
   {NC_REPORT_FILE, nc_write_json},       {"results.csv", nc_write_results_csv},
   {NC_FAILURES_FILE, nc_write_failures}, {"junit.xml", nc_write_junit},
   {"index.html", nc_write_html},
};

static const char *const finding_files[] = {"repro.nir", "repro.spvasm", "test.cpp", "issue.md"};

struct nc_folder {
   const char *path;
   struct set *written; /* signatures that have a folder of ours */
   struct set *spared;
};

static char *
finding_path(void *mem_ctx, const char *folder, const char *signature, const char *file)
{
   return ralloc_asprintf(mem_ctx, "%s/findings/%s/%s", folder, signature, file);
}

/* Copying a folder can lose the manifest, which is a hidden file. */
static bool
has_our_report(struct nc_folder *folder)
{
   char start[64] = "";
   FILE *file = fopen(nc_path_join(folder, folder->path, NC_REPORT_FILE), "re");
   if (!file)
      return false;
   const size_t size = fread(start, 1, sizeof(start) - 1, file);
   fclose(file);
   return size && strstr(start, "\"nircheck\": ");
}

static char *
find_foreign_file(struct nc_folder *folder)
{
   for (unsigned i = 0; i < ARRAY_SIZE(reports); i++) {
      char *path = nc_path_join(folder, folder->path, reports[i].name);
      struct stat status;
      if (lstat(path, &status) == 0)
         return path;
   }
   return NULL;
}

static bool
write_manifest(struct nc_folder *folder, char **error)
{
   char *text = ralloc_strdup(folder, MANIFEST_HEADER);
   set_foreach(folder->written, entry)
      ralloc_asprintf_append(&text, "%s\n", (const char *)entry->key);
   const bool done =
      nc_write_text(folder, nc_path_join(text, folder->path, NC_OUTPUT_MARKER), text, error);
   ralloc_free(text);
   return done;
}

struct nc_folder *
nc_folder_open(void *mem_ctx, const char *path, char **error)
{
   struct nc_folder *folder = rzalloc(mem_ctx, struct nc_folder);
   folder->path = ralloc_strdup(folder, path);
   folder->written = _mesa_set_create(folder, _mesa_hash_string, _mesa_key_string_equal);
   folder->spared = _mesa_set_create(folder, _mesa_hash_string, _mesa_key_string_equal);

   char *rest = nc_read_text(folder, nc_path_join(folder, path, NC_OUTPUT_MARKER), error);
   const char *foreign = rest || has_our_report(folder) ? NULL : find_foreign_file(folder);
   if (foreign) {
      *error = ralloc_asprintf(
         folder, "%s is not nircheck's and would be replaced; move it or give another --output",
         foreign);
      return NULL;
   }
   while (rest) {
      const char *line = strsep(&rest, "\n");
      if (nc_is_signature(line))
         _mesa_set_add(folder->written, line);
   }

   if (nc_make_folders(folder, path, error) && write_manifest(folder, error))
      return folder;
   *error = ralloc_asprintf(folder, "cannot write to the output folder %s: %s", path,
                            strrchr(*error, ':') + 2);
   return NULL;
}

static bool
is_same_file(const char *a, const char *b)
{
   struct stat first, second;
   return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
          first.st_ino == second.st_ino;
}

void
nc_folder_spare(struct nc_folder *folder, const char *path)
{
   char *parent = nc_path_folder(NULL, path);
   char *real = realpath(parent, NULL);
   const struct set_entry *entry =
      real ? _mesa_set_search(folder->written, strrchr(real, '/') + 1) : NULL;
   if (entry && is_same_file(real, finding_path(parent, folder->path, entry->key, "")))
      _mesa_set_add(folder->spared, entry->key);
   free(real);
   ralloc_free(parent);
}

static void
remove_old_findings(void *scratch, struct nc_folder *folder, const struct nc_summary *summary)
{
   set_foreach(folder->written, entry) {
      const struct nc_bug *bug = nc_summary_find_bug(summary, entry->key);
      if ((bug && bug->reduced.reproducer) || _mesa_set_search(folder->spared, entry->key))
         continue;
      for (unsigned i = 0; i < ARRAY_SIZE(finding_files); i++)
         unlink(finding_path(scratch, folder->path, entry->key, finding_files[i]));
      /* These fail, as they should, while anything else is in them. */
      rmdir(finding_path(scratch, folder->path, entry->key, ""));
      rmdir(nc_path_join(scratch, folder->path, "findings"));
      _mesa_set_remove(folder->written, entry);
   }
}

static char *
bring_in_finding(void *scratch, struct nc_folder *folder, struct nc_bug *bug)
{
   char *error = NULL;
   if (!_mesa_set_search(folder->written, bug->signature))
      _mesa_set_add(folder->written, ralloc_strdup(folder, bug->signature));
   if (is_same_file(bug->reduced.folder, folder->path))
      return NULL;
   if (!nc_make_folders(folder, finding_path(scratch, folder->path, bug->signature, ""), &error))
      return error;

   for (unsigned i = 0; i < ARRAY_SIZE(finding_files); i++) {
      const char *from =
         finding_path(scratch, bug->reduced.folder, bug->signature, finding_files[i]);
      const char *to = finding_path(scratch, folder->path, bug->signature, finding_files[i]);
      size_t size;
      const void *bytes = nc_read_file(scratch, from, &size, &error);
      if (!bytes)
         unlink(to);
      else if (!nc_write_file(folder, to, bytes, size, &error))
         return error;
   }
   return NULL;
}

/* Reports can be large, so they go straight to a temporary file and not through memory. */
static char *
write_report(void *scratch, struct nc_folder *folder, unsigned index,
             const struct nc_summary *summary)
{
   const char *path = nc_path_join(scratch, folder->path, reports[index].name);
   const char *temporary =
      ralloc_asprintf(scratch, "%s/" NC_OUTPUT_MARKER "-%d", folder->path, getpid());

   FILE *stream = fopen(temporary, "we");
   int cause = stream ? 0 : errno;
   if (stream) {
      reports[index].write(stream, summary);
      cause = fflush(stream) || ferror(stream) ? (errno ? errno : EIO) : 0;
      if (fclose(stream) && !cause)
         cause = errno;
   }
   if (!cause && rename(temporary, path) == 0)
      return NULL;

   char *error = ralloc_asprintf(folder, "%s: %s", path, strerror(cause ? cause : errno));
   unlink(temporary);
   /* The last run's would pass for this one's. */
   unlink(path);
   return error;
}

char *
nc_folder_write(struct nc_folder *folder, struct nc_summary *summary)
{
   void *scratch = ralloc_context(NULL);
   char *first = NULL, *error;
   nc_summary_sort(summary);
   remove_old_findings(scratch, folder, summary);

   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      if ((*bug)->reduced.reproducer && (error = bring_in_finding(scratch, folder, *bug)) && !first)
         first = error;
   }
   if (!write_manifest(folder, &error) && !first)
      first = error;
   for (unsigned i = 0; i < ARRAY_SIZE(reports); i++) {
      if ((error = write_report(scratch, folder, i, summary)) && !first)
         first = error;
   }
   ralloc_free(scratch);
   return first ? ralloc_asprintf(folder, "cannot write %s", first) : NULL;
}
