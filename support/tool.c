/* SPDX-License-Identifier: MIT */

/* All that a tool reads and writes is a file in memory. So there is no pipe to fill up, and
 * nothing is left on disk when we are killed.
 */

#include "support/tool.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/file.h"

#define CPU_SECONDS 120
#define WALL_SECONDS 1800 /* for a tool that blocks, as on including a named pipe */
#define MEMORY_BYTES ((rlim_t)4 << 30)

/* In the order of the descriptors that the tool finds them at. */
enum stream {
   INPUT,
   PRINTED,
   MESSAGES,
   OUTPUT,
   DEPENDENCIES,
   NUM_STREAMS
};
static_assert(NUM_STREAMS == NC_TOOL_FIRST_FILE, "the files follow the streams");

static bool
is_program(const char *path)
{
   return nc_is_regular_file(path) && !access(path, X_OK);
}

char *
nc_find_tool(void *mem_ctx, const char *name)
{
   if (strchr(name, '/'))
      return is_program(name) ? ralloc_strdup(mem_ctx, name) : NULL;

   const char *folders = getenv("PATH");
   for (const char *folder = folders ? folders : "/usr/bin:/bin"; *folder;) {
      const int length = strcspn(folder, ":");
      char *path = ralloc_asprintf(mem_ctx, "%.*s/%s", length, folder, name);
      if (length && is_program(path))
         return path;
      ralloc_free(path);
      folder += length + (folder[length] == ':');
   }
   return NULL;
}

char *
nc_tool_identity(void *mem_ctx, const char *path)
{
   struct stat status = {0};
   stat(path, &status);
   /* Unlike the time of modification, that of the last change cannot be set back. */
   return ralloc_asprintf(mem_ctx, "%s %llu %lld %lld.%ld", path, (unsigned long long)status.st_ino,
                          (long long)status.st_size, (long long)status.st_ctim.tv_sec,
                          status.st_ctim.tv_nsec);
}

bool
nc_tool_is_wrapper(const char *path, const char *name)
{
   char real[PATH_MAX], magic[SELFMAG + 1];
   return !realpath(path, real) || !nc_read_start(real, magic, sizeof(magic)) ||
          strcmp(magic, ELFMAG) != 0 || !strstr(strrchr(real, '/'), name);
}

/* What ldd prints. A process asks once for each program. */
static const char *
library_listing(const char *program)
{
   static struct hash_table *listings;
   if (!listings)
      listings = _mesa_string_hash_table_create(NULL);
   const struct hash_entry *known = _mesa_hash_table_search(listings, program);
   if (known)
      return known->data;

   const char *const argv[] = {"/usr/bin/env", "ldd", "--", program, NULL};
   const struct nc_tool_run run = nc_run_tool(listings, argv, NC_NO_INPUT);
   char *listing = run.error ? "" : run.output;
   _mesa_hash_table_insert(listings, ralloc_strdup(listings, program), listing);
   return listing;
}

void
nc_add_tool_libraries(struct util_dynarray *paths, const char *program)
{
   for (const char *at = library_listing(program), *end;
        (at = strstr(at, " => ")) && (end = strstr(at, " (0x")); at = end)
      nc_add_words(paths, ralloc_strndup(paths->mem_ctx, at + 4, end - at - 4), NULL);
}

void
nc_add_loader_settings(struct util_dynarray *words)
{
   const char *folders = getenv("LD_LIBRARY_PATH"), *preloaded = getenv("LD_PRELOAD");
   nc_add_words(words, folders ? folders : "", preloaded ? preloaded : "", NULL);
}

void
nc_add_words(struct util_dynarray *words, ...)
{
   va_list args;
   va_start(args, words);
   for (const char *word; (word = va_arg(args, const char *));)
      nc_append(words, const char *, word);
   va_end(args);
}

static void
lower_limit(int resource, rlim_t value)
{
   struct rlimit limit;
   if (!getrlimit(resource, &limit) && value < limit.rlim_cur) {
      limit.rlim_cur = value;
      setrlimit(resource, &limit);
   }
}

static bool
offer_files(const struct util_dynarray *files)
{
   int number = NC_TOOL_FIRST_FILE;
   util_dynarray_foreach(files, const char *, text) {
      const int fd = memfd_create("nircheck", 0);
      const ssize_t size = strlen(*text);
      if (fd < 0 || pwrite(fd, *text, size, 0) != size || dup2(fd, number) < 0)
         return false;
      if (fd != number++)
         close(fd);
   }
   return true;
}

static _Noreturn void
become_tool(char *const *argv, const int fds[NUM_STREAMS], const struct util_dynarray *files)
{
   prctl(PR_SET_PDEATHSIG, SIGKILL);
   lower_limit(RLIMIT_CPU, CPU_SECONDS);
   lower_limit(RLIMIT_AS, MEMORY_BYTES);
   lower_limit(RLIMIT_FSIZE, NC_MAX_FILE_SIZE);
   lower_limit(RLIMIT_CORE, 0);
   alarm(WALL_SECONDS);

   int moved[NUM_STREAMS];
   for (int i = 0; i < NUM_STREAMS; i++)
      moved[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, NUM_STREAMS);
   for (int i = 0; i < NUM_STREAMS; i++)
      dup2(moved[i], i);

   if (offer_files(files))
      execv(argv[0], argv);
   dprintf(STDERR_FILENO, "error: cannot run %s: %s\n", argv[0], strerror(errno));
   _exit(127);
}

/* Returns the wait status, or -1 with errno set. */
static int
run(const char *const *argv, const int fds[NUM_STREAMS], const struct util_dynarray *files)
{
   const pid_t pid = fork();
   if (pid == 0)
      become_tool((char *const *)argv, fds, files);

   int status = -1;
   while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
      continue;
   return status;
}

static char *
read_stream(void *mem_ctx, int fd, size_t *size)
{
   const off_t end = lseek(fd, 0, SEEK_END);
   char *bytes = ralloc_size(mem_ctx, MAX2(end, 0) + 1);
   const ssize_t count = pread(fd, bytes, MAX2(end, 0), 0);
   bytes[MAX2(count, 0)] = '\0';
   if (size)
      *size = MAX2(count, 0);
   return bytes;
}

/* The first line that speaks of an error, or else the first line. */
static char *
first_error(void *mem_ctx, const char *messages)
{
   const char *line = strcasestr(messages, "error:");
   if (!line)
      line = messages + strspn(messages, "\n ");
   while (line > messages && line[-1] != '\n')
      line--;

   size_t length = MIN2(strcspn(line, "\n"), 1000);
   while (length && line[length - 1] == ' ')
      length--;
   return length ? ralloc_strndup(mem_ctx, line, length) : NULL;
}

static char *
explain(void *mem_ctx, const char *tool, int status, const int fds[NUM_STREAMS])
{
   if (status < 0)
      return ralloc_asprintf(mem_ctx, "cannot run %s: %s", tool, strerror(errno));
   if (WIFSIGNALED(status))
      return ralloc_asprintf(mem_ctx, "%s died: %s", tool, strsignal(WTERMSIG(status)));

   char *error = first_error(mem_ctx, read_stream(mem_ctx, fds[MESSAGES], NULL));
   if (!error)
      error = first_error(mem_ctx, read_stream(mem_ctx, fds[PRINTED], NULL));
   return error ? error : ralloc_asprintf(mem_ctx, "%s exited with %d", tool, WEXITSTATUS(status));
}

struct nc_tool_run
nc_run_tool(void *mem_ctx, const char *const *argv, struct nc_tool_input input)
{
   int fds[NUM_STREAMS];
   bool ready = true;
   for (int i = 0; i < NUM_STREAMS; i++) {
      fds[i] = memfd_create("nircheck", MFD_CLOEXEC);
      ready &= fds[i] >= 0;
   }
   ready = ready && pwrite(fds[INPUT], input.bytes, input.size, 0) == (ssize_t)input.size;

   struct nc_tool_run result = {0};
   const int status = ready ? run(argv, fds, &input.files) : -1;
   if (status) {
      result.error = explain(mem_ctx, argv[0], status, fds);
   } else {
      result.output = read_stream(mem_ctx, fds[OUTPUT], &result.output_size);
      result.dependencies = read_stream(mem_ctx, fds[DEPENDENCIES], NULL);
   }
   if (!result.output_size)
      result.output = read_stream(mem_ctx, fds[PRINTED], &result.output_size);

   for (int i = 0; i < NUM_STREAMS; i++) {
      if (fds[i] >= 0)
         close(fds[i]);
   }
   return result;
}
