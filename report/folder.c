/* SPDX-License-Identifier: MIT */

/* A small hidden file marks the reports as ours, and is what a command locks. */

#include "report/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/reproducer.h"
#include "corpus/source.h"
#include "report/finding_folder.h"
#include "report/report.h"
#include "support/file.h"

#define MARKER_TEXT "# nircheck output folder, format 1\n"

/* A command's children share its lock, and take a moment to follow it when it is killed. */
#define LOCK_TRIES 100
#define LOCK_MICROSECONDS 20000

static const struct {
   const char *name;
   void (*write)(FILE *stream, const struct nc_summary *summary);
} reports[] = {
   {NC_REPORT_FILE, nc_write_json},       {NC_RESULTS_FILE, nc_write_results_csv},
   {NC_FAILURES_FILE, nc_write_failures}, {"junit.xml", nc_write_junit},
   {"index.html", nc_write_html},
};

struct nc_folder {
   const char *path;
   int marker;
};

bool
nc_is_same_file(const char *a, const char *b)
{
   struct stat first, second;
   return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
          first.st_ino == second.st_ino;
}

static bool
has_file(const char *folder, const char *name)
{
   char *path = nc_path_join(NULL, folder, name);
   struct stat status;
   const bool exists = lstat(path, &status) == 0;
   ralloc_free(path);
   return exists;
}

bool
nc_folder_has_report(const char *path)
{
   return has_file(path, NC_REPORT_FILE);
}

/* Copying a folder can lose the marker. */
static bool
is_output_folder(void *scratch, const char *path)
{
   char start[64];
   return has_file(path, NC_OUTPUT_MARKER) ||
          (nc_read_start(nc_path_join(scratch, path, NC_REPORT_FILE), start, sizeof(start)) &&
           strstr(start, "\"nircheck\": "));
}

bool
nc_folder_replaces(const char *path, const char *file)
{
   void *scratch = ralloc_context(NULL);
   bool replaces = false;
   for (unsigned i = 0; i < ARRAY_SIZE(reports); i++)
      replaces |= nc_is_same_file(file, nc_path_join(scratch, path, reports[i].name));
   ralloc_free(scratch);
   return replaces;
}

bool
nc_is_result_file(const char *file)
{
   char real[PATH_MAX];
   if (!realpath(file, real) || !nc_is_regular_file(real))
      return false;

   char *error, *folder = nc_path_folder(NULL, real);
   const char *text = nc_read_text(folder, real, &error);
   const bool is_result = (is_output_folder(folder, folder) && nc_folder_replaces(folder, real)) ||
                          (text && nc_is_reproducer(text)) || nc_is_finding_file(real);
   ralloc_free(folder);
   return is_result;
}

static void
close_folder(void *folder)
{
   close(((struct nc_folder *)folder)->marker);
}

/* Returns 0 or an errno. */
static int
lock(struct nc_folder *folder)
{
   folder->marker = open(nc_path_join(folder, folder->path, NC_OUTPUT_MARKER),
                         O_RDWR | O_CREAT | O_CLOEXEC, 0666);
   if (folder->marker < 0)
      return errno;
   ralloc_set_destructor(folder, close_folder);

   for (unsigned tries = 1; flock(folder->marker, LOCK_EX | LOCK_NB) != 0; tries++) {
      if (errno != EWOULDBLOCK || tries == LOCK_TRIES)
         return errno;
      usleep(LOCK_MICROSECONDS);
   }
   if (lseek(folder->marker, 0, SEEK_END) == 0 && dprintf(folder->marker, MARKER_TEXT) < 0)
      return errno;
   return access(folder->path, W_OK) == 0 ? 0 : errno;
}

struct nc_folder *
nc_folder_open(void *mem_ctx, const char *path, char **error)
{
   struct nc_folder *folder = rzalloc(mem_ctx, struct nc_folder);
   folder->path = ralloc_strdup(folder, path);

   const bool made = nc_make_folders(folder, path, error);
   const char *foreign = NULL;
   for (unsigned i = 0; !foreign && i < ARRAY_SIZE(reports); i++) {
      if (has_file(path, reports[i].name) && !is_output_folder(folder, path))
         foreign = nc_path_join(folder, path, reports[i].name);
   }
   const int cause = made && !foreign ? lock(folder) : 0;
   if (made && !foreign && !cause)
      return folder;

   if (foreign)
      *error = ralloc_asprintf(
         mem_ctx, "%s is not nircheck's and would be replaced; move it or give another --output",
         foreign);
   else if (cause == EWOULDBLOCK)
      *error = ralloc_asprintf(
         mem_ctx, "another nircheck is using %s; wait for it or give another --output", path);
   else
      *error = ralloc_asprintf(mem_ctx, "cannot write to the output folder %s: %s", path,
                               made ? strerror(cause) : strrchr(*error, ':') + 2);
   ralloc_free(folder);
   return NULL;
}

static char *
bring_in_finding(void *scratch, const struct nc_folder *folder, struct nc_bug *bug)
{
   struct nc_reduction reduction = bug->reduction;
   if (!reduction.reproducer || nc_is_same_file(bug->output, folder->path))
      return NULL;

   char *error = NULL;
   const char *from =
      nc_path_folder(scratch, nc_path_join(scratch, bug->output, reduction.reproducer));
   const char *name = nc_finding_folder_copy(scratch, folder->path, bug->signature, from, &error);
   if (!name) {
      nc_bug_set_reduction(bug, NULL,
                           (struct nc_reduction){.note = "its reproducer could not be copied"});
      return error;
   }
   reduction.reproducer = nc_path_join(scratch, name, NC_REPRODUCER_FILE);
   nc_bug_set_reduction(bug, folder->path, reduction);
   return NULL;
}

static char *
temporary_path(void *scratch, const struct nc_folder *folder, unsigned index)
{
   return ralloc_asprintf(scratch, "%s/" NC_OUTPUT_MARKER "-%s", folder->path, reports[index].name);
}

/* Reports can be large, so they go straight to a file and not through memory. Returns 0 or an
 * errno.
 */
static int
write_report(const char *path, unsigned index, const struct nc_summary *summary)
{
   FILE *stream = fopen(path, "we");
   if (!stream)
      return errno;
   reports[index].write(stream, summary);
   const int cause = fflush(stream) || ferror(stream) ? (errno ? errno : EIO) : 0;
   return fclose(stream) && !cause ? errno : cause;
}

/* All are written before any is put in place. Without a new report.json, the old reports stay. With
 * one, an old report that has no successor goes, as it would pass for this command's.
 */
static char *
write_reports(void *scratch, const struct nc_folder *folder, const struct nc_summary *summary)
{
   int causes[ARRAY_SIZE(reports)];
   for (unsigned i = 0; i < ARRAY_SIZE(reports); i++)
      causes[i] = write_report(temporary_path(scratch, folder, i), i, summary);

   char *error = NULL;
   for (unsigned i = 0; i < ARRAY_SIZE(reports); i++) {
      const char *path = nc_path_join(scratch, folder->path, reports[i].name);
      if (!causes[0] && !causes[i] && rename(temporary_path(scratch, folder, i), path) == 0)
         continue;

      causes[i] = causes[i] ? causes[i] : errno;
      error = error ? error : ralloc_asprintf(scratch, "%s: %s", path, strerror(causes[i]));
      unlink(temporary_path(scratch, folder, i));
      if (!causes[0])
         unlink(path);
   }
   return error;
}

char *
nc_folder_write(struct nc_folder *folder, struct nc_summary *summary)
{
   void *scratch = ralloc_context(NULL);
   char *first = NULL, *error;
   nc_summary_sort(summary);

   util_dynarray_foreach(&summary->bugs, struct nc_bug *, bug) {
      if ((error = bring_in_finding(scratch, folder, *bug)) && !first)
         first = error;
   }
   if ((error = write_reports(scratch, folder, summary)) && !first)
      first = error;

   error = first ? ralloc_asprintf(folder, "cannot write %s", first) : NULL;
   ralloc_free(scratch);
   return error;
}
