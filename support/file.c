/* SPDX-License-Identifier: MIT */

/* Reading has a limit that holds for pipes and devices too, and writing goes through a temporary
 * file, so that neither a huge input nor a full disk does any harm.
 */

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/macros.h"
#include "util/ralloc.h"

static bool
fail(void *mem_ctx, const char *path, int cause, char **error)
{
   *error = ralloc_asprintf(mem_ctx, "%s: %s", path, strerror(cause));
   return false;
}

/* Returns 0 or an errno. */
static int
read_all(void *mem_ctx, int fd, char **bytes, size_t *size)
{
   struct stat status;
   if (fstat(fd, &status))
      return errno;
   if (S_ISREG(status.st_mode) && (size_t)status.st_size > NC_MAX_FILE_SIZE)
      return EFBIG;

   size_t capacity = 0;
   for (*size = 0; *size <= NC_MAX_FILE_SIZE;) {
      if (*size == capacity) {
         capacity =
            capacity ? MIN2(capacity * 2, NC_MAX_FILE_SIZE + 1) : (size_t)status.st_size + 1;
         char *larger = reralloc_size(mem_ctx, *bytes, capacity);
         if (!larger)
            return ENOMEM;
         *bytes = larger;
      }
      const ssize_t count = read(fd, *bytes + *size, capacity - *size);
      if (count <= 0)
         return count ? errno : 0;
      *size += count;
   }
   return EFBIG;
}

/* Returns 0 or an errno. A pipe gives its bytes only once, so they are kept. */
static int
read_standard_input(void *mem_ctx, char **bytes, size_t *size)
{
   static struct {
      char *bytes;
      size_t size;
      int cause;
   } kept;
   if (!kept.bytes && !kept.cause)
      kept.cause = read_all(NULL, STDIN_FILENO, &kept.bytes, &kept.size);
   if (kept.cause)
      return kept.cause;

   *size = kept.size;
   *bytes = ralloc_memdup(mem_ctx, kept.bytes, kept.size + 1);
   return *bytes ? 0 : ENOMEM;
}

void *
nc_read_file(void *mem_ctx, const char *path, size_t *size, char **error)
{
   char *bytes = NULL;
   const bool is_stdin = !strcmp(path, NC_STDIN_PATH);
   const int fd = is_stdin ? -1 : open(path, O_RDONLY | O_CLOEXEC);
   const int cause = is_stdin ? read_standard_input(mem_ctx, &bytes, size)
                     : fd < 0 ? errno
                              : read_all(mem_ctx, fd, &bytes, size);
   if (fd >= 0)
      close(fd);

   if (!cause) {
      bytes[*size] = 0;
      return bytes;
   }

   ralloc_free(bytes);
   if (cause == EFBIG) {
      *error = ralloc_asprintf(mem_ctx, "%s: larger than the limit of %zu MiB", path,
                               NC_MAX_FILE_SIZE >> 20);
   } else {
      fail(mem_ctx, path, cause, error);
   }
   return NULL;
}

char *
nc_read_text(void *mem_ctx, const char *path, char **error)
{
   size_t size;
   char *text = nc_read_file(mem_ctx, path, &size, error);
   if (!text)
      return NULL;
   if (strlen(text) != size) {
      *error =
         ralloc_asprintf(mem_ctx, "%s: not UTF-8 text (byte %zu is zero)", path, strlen(text));
      ralloc_free(text);
      return NULL;
   }

   char *out = text;
   for (const char *in = text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3); *in; in++) {
      if (in[0] != '\r' || in[1] != '\n')
         *out++ = in[0] == '\r' ? '\n' : in[0];
   }
   *out = 0;
   return text;
}

size_t
nc_read_start(const char *path, char *start, size_t size)
{
   const int fd = open(path, O_RDONLY | O_CLOEXEC);
   memset(start, 0, size);
   if (fd < 0)
      return 0;
   const ssize_t count = read(fd, start, size - 1);
   close(fd);
   return MAX2(count, 0);
}

bool
nc_is_regular_file(const char *path)
{
   struct stat status;
   return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Returns 0 or an errno. */
static int
write_in_place(const char *path, const void *bytes, size_t size)
{
   FILE *file = fopen(path, "we");
   if (!file)
      return errno;
   const int cause = fwrite(bytes, 1, size, file) == size ? 0 : errno;
   return fclose(file) && !cause ? errno : cause;
}

/* Returns 0 or an errno. */
static int
write_and_rename(const char *path, const void *bytes, size_t size)
{
   char *temporary = nc_path_folder(NULL, path);
   ralloc_strcat(&temporary, "/.nircheck-XXXXXX");

   const int fd = mkstemp(temporary);
   int cause = fd < 0 ? errno : write_in_place(temporary, bytes, size);
   if (fd >= 0) {
      const mode_t mask = umask(0);
      umask(mask);
      fchmod(fd, 0666 & ~mask);
      close(fd);
      if (!cause && rename(temporary, path))
         cause = errno;
      if (cause)
         unlink(temporary);
   }
   ralloc_free(temporary);
   return cause;
}

bool
nc_write_file(void *mem_ctx, const char *path, const void *bytes, size_t size, char **error)
{
   /* A link or a device, such as /dev/stdout, must stay what it is. */
   struct stat status;
   const bool special = !lstat(path, &status) && !S_ISREG(status.st_mode);
   const int cause =
      special ? write_in_place(path, bytes, size) : write_and_rename(path, bytes, size);
   return !cause || fail(mem_ctx, path, cause, error);
}

bool
nc_write_text(void *mem_ctx, const char *path, const char *text, char **error)
{
   return nc_write_file(mem_ctx, path, text, strlen(text), error);
}

bool
nc_make_folders(void *mem_ctx, const char *path, char **error)
{
   char *above = ralloc_strdup(NULL, path);
   for (char *slash = strchr(above, '/'); slash; slash = strchr(slash + 1, '/')) {
      *slash = 0;
      mkdir(above, 0777);
      *slash = '/';
   }
   ralloc_free(above);

   struct stat status;
   if ((mkdir(path, 0777) && errno != EEXIST) || stat(path, &status))
      return fail(mem_ctx, path, errno, error);
   return S_ISDIR(status.st_mode) || fail(mem_ctx, path, ENOTDIR, error);
}

char *
nc_path_folder(void *mem_ctx, const char *path)
{
   char *copy = ralloc_strdup(NULL, path);
   char *folder = ralloc_strdup(mem_ctx, dirname(copy));
   ralloc_free(copy);
   return folder;
}

char *
nc_path_join(void *mem_ctx, const char *folder, const char *path)
{
   if (path[0] == '/' || !folder[0])
      return ralloc_strdup(mem_ctx, path);
   return ralloc_asprintf(mem_ctx, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                          path);
}
