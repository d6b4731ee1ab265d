/* SPDX-License-Identifier: MIT */

/* An unfinished reduction has the hidden folder .unfinished beside its files. That holds an empty
 * file for its origin, and one named by the hash of each file that it has written. The hash is
 * there before the file is, so a kill at any moment leaves files that are known to be unedited.
 */

#include "report/finding_folder.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/reproducer.h"
#include "report/folder.h"
#include "support/file.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#define UNFINISHED ".unfinished"

static const char *const file_names[] = {
   NC_REPRODUCER_FILE,  NC_SPIRV_FILE,       "repro.vert.spvasm", "repro.tesc.spvasm",
   "repro.tese.spvasm", "repro.geom.spvasm", "repro.frag.spvasm", "repro.task.spvasm",
   "repro.mesh.spvasm", "test.cpp",          "issue.md",          NC_SHADER_TEST_FILE,
};
#define NUM_FILES ARRAY_SIZE(file_names)

struct file {
   bool exists;
   const char *bytes; /* NULL if it cannot be read */
   size_t size;
};

/* A folder's files as they are now. A ralloc context. */
struct contents {
   const char *folder;
   struct file files[NUM_FILES];
};

static struct file
read_file(void *mem_ctx, const char *folder, const char *name)
{
   char *error, *path = nc_path_join(mem_ctx, folder, name);
   struct stat status;
   struct file file = {.exists = lstat(path, &status) == 0};
   if (nc_is_regular_file(path))
      file.bytes = nc_read_file(mem_ctx, path, &file.size, &error);
   return file;
}

static struct contents *
read_contents(void *mem_ctx, const char *folder)
{
   struct contents *contents = ralloc(mem_ctx, struct contents);
   contents->folder = folder;
   for (unsigned i = 0; i < NUM_FILES; i++)
      contents->files[i] = read_file(contents, folder, file_names[i]);
   return contents;
}

static char *
folder_name(void *mem_ctx, const char *signature, unsigned number)
{
   return number == 1 ? ralloc_asprintf(mem_ctx, "findings/%s", signature)
                      : ralloc_asprintf(mem_ctx, "findings/%s/%u", signature, number);
}

static char *
mark_path(void *mem_ctx, const char *folder, const char *what, uint64_t hash)
{
   return ralloc_asprintf(mem_ctx, "%s/" UNFINISHED "/%s-%016" PRIx64, folder, what, hash);
}

static char *
file_mark(void *mem_ctx, const char *folder, const char *name, const struct file *file)
{
   return mark_path(mem_ctx, folder, name, XXH64(file->bytes, file->size, 0));
}

static bool
may_replace(void *mem_ctx, const char *folder, const char *name, const struct file *file)
{
   return !file->exists ||
          (file->bytes && access(file_mark(mem_ctx, folder, name, file), F_OK) == 0);
}

static bool
is_unedited_and_unfinished(struct contents *contents)
{
   for (unsigned i = 0; i < NUM_FILES; i++) {
      if (!may_replace(contents, contents->folder, file_names[i], &contents->files[i]))
         return false;
   }
   return contents->files[0].exists;
}

static bool
is_equal(const struct file *a, const struct file *b)
{
   return a->bytes && b->bytes && a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

/* Whether `new` can join `old` without a file being replaced. */
static bool
agrees(const struct contents *old, const struct contents *new)
{
   for (unsigned i = 0; i < NUM_FILES; i++) {
      if (old->files[i].exists && new->files[i].exists && !is_equal(&old->files[i], &new->files[i]))
         return false;
   }
   return old->files[0].exists;
}

static bool
supersedes(const struct contents *new, struct contents *old, uint64_t origin)
{
   for (unsigned i = 0; i < NUM_FILES; i++) {
      if (old->files[i].exists && !new->files[i].exists)
         return false;
   }
   return access(mark_path(old, old->folder, "origin", origin), F_OK) == 0 &&
          is_unedited_and_unfinished(old);
}

/* A file of the user's may have the name of a numbered folder. */
static bool
is_vacant(void *mem_ctx, const char *folder, unsigned number)
{
   struct stat status;
   for (unsigned i = 0; i < NUM_FILES; i++) {
      if (lstat(nc_path_join(mem_ctx, folder, file_names[i]), &status) == 0)
         return false;
   }
   return number == 1 || lstat(folder, &status) != 0 || S_ISDIR(status.st_mode);
}

static bool
write_file(void *mem_ctx, const char *folder, const char *name, const struct file *file,
           char **error)
{
   const struct file old = read_file(mem_ctx, folder, name);
   if (is_equal(&old, file))
      return true;

   const char *path = nc_path_join(mem_ctx, folder, name);
   if (!may_replace(mem_ctx, folder, name, &old)) {
      *error = ralloc_asprintf(mem_ctx, "%s was edited during the reduction", path);
      return false;
   }

   const char *hidden = nc_path_join(mem_ctx, folder, UNFINISHED);
   const char *temporary = nc_path_join(mem_ctx, hidden, name);
   if (!nc_make_folders(mem_ctx, hidden, error) ||
       !nc_write_text(mem_ctx, file_mark(mem_ctx, folder, name, file), "", error) ||
       !nc_write_file(mem_ctx, temporary, file->bytes, file->size, error))
      return false;
   if (rename(temporary, path) != 0) {
      *error = ralloc_asprintf(mem_ctx, "%s: %s", path, strerror(errno));
      return false;
   }
   if (old.exists)
      unlink(file_mark(mem_ctx, folder, name, &old));
   return true;
}

static bool
write_contents(void *mem_ctx, const char *folder, const struct contents *contents, char **error)
{
   for (unsigned i = 0; i < NUM_FILES; i++) {
      if (contents->files[i].bytes &&
          !write_file(mem_ctx, folder, file_names[i], &contents->files[i], error))
         return false;
   }
   return true;
}

static void
finish(void *mem_ctx, const char *folder)
{
   const char *path = nc_path_join(mem_ctx, folder, UNFINISHED);
   DIR *hidden = opendir(path);
   if (!hidden)
      return;
   for (const struct dirent *entry; (entry = readdir(hidden));)
      unlinkat(dirfd(hidden), entry->d_name, 0);
   closedir(hidden);
   rmdir(path);
}

char *
nc_finding_folder_vacant(void *mem_ctx, const char *output, const char *signature)
{
   for (unsigned number = 1;; number++) {
      char *name = folder_name(mem_ctx, signature, number);
      if (is_vacant(name, nc_path_join(name, output, name), number))
         return name;
      ralloc_free(name);
   }
}

char *
nc_finding_folder_resumable(void *mem_ctx, const char *output, const char *signature,
                            const char *path)
{
   for (unsigned number = 1;; number++) {
      char *name = folder_name(mem_ctx, signature, number);
      const char *folder = nc_path_join(name, output, name);
      if (is_vacant(name, folder, number))
         return NULL;
      if (nc_is_same_file(path, nc_path_join(name, folder, NC_REPRODUCER_FILE)) &&
          is_unedited_and_unfinished(read_contents(name, folder)))
         return name;
      ralloc_free(name);
   }
}

bool
nc_finding_folder_write(void *mem_ctx, const char *folder, uint64_t origin, const char *file,
                        const char *text, char **error)
{
   return nc_make_folders(mem_ctx, nc_path_join(mem_ctx, folder, UNFINISHED), error) &&
          nc_write_text(mem_ctx, mark_path(mem_ctx, folder, "origin", origin), "", error) &&
          write_file(mem_ctx, folder, file, &(struct file){true, text, strlen(text)}, error);
}

/* Returns the name of the folder that now has the files too, or NULL. */
static char *
join_earlier(struct contents *new, const char *output, const char *signature, const char *own,
             uint64_t origin, bool complete)
{
   for (unsigned number = 1;; number++) {
      char *error, *name = folder_name(new, signature, number);
      if (!strcmp(name, own))
         return NULL;

      struct contents *old = read_contents(name, nc_path_join(name, output, name));
      const bool unfinished = is_unedited_and_unfinished(old);
      const bool replaces = complete && supersedes(new, old, origin);
      if (replaces || agrees(old, new)) {
         if (!write_contents(new, old->folder, new, &error))
            return NULL;
         if (replaces || !unfinished)
            finish(new, old->folder);
         return name;
      }
      ralloc_free(name);
   }
}

char *
nc_finding_folder_close(void *mem_ctx, const char *output, const char *signature, const char *name,
                        uint64_t origin, bool complete, bool resumed)
{
   void *scratch = ralloc_context(NULL);
   const char *folder = nc_path_join(scratch, output, name);
   struct contents *new = read_contents(scratch, folder);
   const char *earlier = !resumed && is_unedited_and_unfinished(new)
                            ? join_earlier(new, output, signature, name, origin, complete)
                            : NULL;

   for (unsigned i = NUM_FILES; earlier && i--;)
      unlink(nc_path_join(scratch, folder, file_names[i]));
   if (complete || earlier)
      finish(scratch, folder);
   if (earlier)
      rmdir(folder);

   char *kept = ralloc_strdup(mem_ctx, earlier ? earlier : name);
   ralloc_free(scratch);
   return kept;
}

char *
nc_finding_folder_copy(void *mem_ctx, const char *output, const char *signature, const char *from,
                       char **error)
{
   const struct contents *new = read_contents(mem_ctx, from);
   if (!new->files[0].bytes) {
      *error =
         ralloc_asprintf(mem_ctx, "a copy of %s/" NC_REPRODUCER_FILE ": it cannot be read", from);
      return NULL;
   }

   for (unsigned number = 1;; number++) {
      char *name = folder_name(mem_ctx, signature, number);
      const char *folder = nc_path_join(name, output, name);
      if (is_vacant(name, folder, number) || agrees(read_contents(name, folder), new)) {
         if (!write_contents(mem_ctx, folder, new, error))
            return NULL;
         finish(name, folder);
         return name;
      }
      ralloc_free(name);
   }
}

bool
nc_is_finding_path(const char *path, const char *signature)
{
   char *prefix = ralloc_asprintf(NULL, "findings/%s/", signature);
   const char *rest = strncmp(path, prefix, strlen(prefix)) ? NULL : path + strlen(prefix);
   ralloc_free(prefix);
   if (!rest)
      return false;

   const size_t digits = strspn(rest, "0123456789");
   return !strchr(digits && rest[digits] == '/' ? rest + digits + 1 : rest, '/');
}

bool
nc_is_finding_file(const char *path)
{
   char *error, *folder = nc_path_folder(NULL, path);
   bool named = false;
   for (unsigned i = 0; i < NUM_FILES; i++)
      named |= nc_is_same_file(path, nc_path_join(folder, folder, file_names[i]));

   const char *text =
      named ? nc_read_text(folder, nc_path_join(folder, folder, NC_REPRODUCER_FILE), &error) : NULL;
   const bool beside = text && nc_is_reproducer(text);
   ralloc_free(folder);
   return beside;
}
