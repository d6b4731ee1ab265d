/* SPDX-License-Identifier: MIT */

/* As in lit, one bash runs all the lines with pipefail, so a `cd` or an `export` lasts. */

#include "cli/lit/execute.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/lit/script.h"
#include "cli/lit/update.h"
#include "support/file.h"
#include "support/process.h"
#include "support/tool.h"

#define OLDEST_LLVM 14
#define NEWEST_LLVM 30
#define MAX_SHOWN_BYTES 20000

/* Its arguments are the lines. "begun" gets a byte for each, and "output" is the last one's. */
static const char driver[] =
   "set -o pipefail\n"
   "for nircheck_line; do\n"
   "   printf . >> \"$NIRCHECK_TEST_STATE/begun\"\n"
   "   eval \"$nircheck_line\" > \"$NIRCHECK_TEST_STATE/output\" 2>&1 || exit\n"
   "done\n";

/* For an update, this stands in for FileCheck, and keeps each call's arguments and input. */
static const char recorder[] =
   "FileCheck() {\n"
   "   local n=0 input=- previous= word\n"
   "   while [ -e \"$NIRCHECK_TEST_STATE/arguments.$n\" ]; do n=$((n + 1)); done\n"
   "   printf '%s\\0' \"$@\" > \"$NIRCHECK_TEST_STATE/arguments.$n\"\n"
   "   for word; do\n"
   "      case $previous in -input-file | --input-file) input=$word ;; esac\n"
   "      case $word in -input-file=* | --input-file=*) input=${word#*=} ;; esac\n"
   "      previous=$word\n"
   "   done\n"
   "   cat -- \"$input\" > \"$NIRCHECK_TEST_STATE/input.$n\"\n"
   "}\n";

static const char *
real_path(void *mem_ctx, const char *path)
{
   char real[PATH_MAX];
   return path && realpath(path, real) ? ralloc_strdup(mem_ctx, real) : NULL;
}

/* Debian puts only a name with LLVM's version on PATH. */
static const char *
find_filecheck(void *mem_ctx)
{
   const char *found = nc_find_tool(mem_ctx, "FileCheck");
   for (unsigned version = NEWEST_LLVM; !found && version >= OLDEST_LLVM; version--)
      found = nc_find_tool(mem_ctx, ralloc_asprintf(mem_ctx, "FileCheck-%u", version));
   return real_path(mem_ctx, found);
}

const char *
nc_provide_test_tools(void *mem_ctx, const char *folder)
{
   const char *filecheck = find_filecheck(mem_ctx);
   if (!filecheck)
      return "LLVM's FileCheck is not on PATH; on Debian and Ubuntu it is in llvm-15-tools";

   const char *llvm = nc_path_folder(mem_ctx, filecheck);
   const char *const links[][2] = {
      {"nircheck", real_path(mem_ctx, "/proc/self/exe")},
      {"FileCheck", filecheck},
      {"not", real_path(mem_ctx, nc_path_join(mem_ctx, llvm, "not"))},
      {"count", real_path(mem_ctx, nc_path_join(mem_ctx, llvm, "count"))},
      {"split-file", real_path(mem_ctx, nc_path_join(mem_ctx, llvm, "split-file"))},
   };
   char *error;
   if (!nc_make_folders(mem_ctx, folder, &error))
      return error;
   for (unsigned i = 0; i < ARRAY_SIZE(links); i++) {
      if (links[i][1] && symlink(links[i][1], nc_path_join(mem_ctx, folder, links[i][0])))
         return ralloc_asprintf(mem_ctx, "%s: %s", folder, strerror(errno));
   }
   setenv("PATH", ralloc_asprintf(mem_ctx, "%s:%s", folder, getenv("PATH") ? getenv("PATH") : ""),
          true);
   return NULL;
}

/* One run of all the lines. A ralloc context. */
struct execution {
   const char *path, *real_path;
   const char *state; /* a folder for our files */
   const char *work;  /* and one for the test's, in which it runs */
   struct nc_script script;
   struct nc_substitution substitutions[7];
};

static const char *
state_text(struct execution *e, const char *name)
{
   char *error;
   size_t size;
   const char *text = nc_read_file(e, nc_path_join(e, e->state, name), &size, &error);
   return text ? text : "";
}

static _Noreturn void
become_shell(struct execution *e, const char *prelude)
{
   struct util_dynarray words = nc_array(e);
   nc_add_words(&words, "bash", "-c", ralloc_asprintf(e, "%s%s", prelude, driver), "RUN", NULL);
   util_dynarray_foreach(&e->script.runs, struct nc_run_line, run)
      nc_add_words(&words, nc_command_to_run(e, run->command, e->substitutions), NULL);
   nc_append(&words, const char *, NULL);

   for (const struct nc_substitution *s = e->substitutions; s->name; s++)
      setenv(s->variable, s->value, true);
   setenv("NIRCHECK_TEST_STATE", e->state, true);
   setenv(NC_TEST_NOTES, nc_path_join(e, e->state, "notes"), true);
   setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 * NC_MAX_FILE_SIZE, 4 * NC_MAX_FILE_SIZE});

   const int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
   if (dup2(null, STDIN_FILENO) >= 0 && !chdir(e->work))
      execvp("bash", words.data);
   nc_give_up("start bash");
}

static struct nc_test_outcome
failure(struct execution *e, int status)
{
   const size_t begun = strlen(state_text(e, "begun"));
   if (!begun || begun > util_dynarray_num_elements(&e->script.runs, struct nc_run_line))
      return (struct nc_test_outcome){NC_TEST_UNRESOLVED, "bash did not run the test"};

   const struct nc_run_line *run =
      util_dynarray_element(&e->script.runs, struct nc_run_line, begun - 1);
   const char *output = state_text(e, "output");
   return (struct nc_test_outcome){
      NC_TEST_FAIL,
      ralloc_asprintf(e, "%s:%u: this RUN line ended with %d:\n  %s\n%.*s%s", e->path, run->line,
                      WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      nc_command_to_show(e, run->command, e->substitutions), MAX_SHOWN_BYTES,
                      output, strlen(output) > MAX_SHOWN_BYTES ? "\n..." : ""),
   };
}

static struct nc_test_outcome
run_lines(struct execution *e, const char *folder, const char *prelude)
{
   char *error;
   const char *text = nc_read_text(e, e->path, &error);
   e->state = folder;
   e->work = nc_path_join(e, folder, "work");
   if (!text || !nc_make_folders(e, e->work, &error))
      return (struct nc_test_outcome){NC_TEST_UNRESOLVED, error};

   e->script = nc_script_read(e, text);
   if (e->script.error)
      return (struct nc_test_outcome){NC_TEST_UNRESOLVED,
                                      ralloc_asprintf(e, "%s:%s", e->path, e->script.error)};
   if (e->script.unsupported)
      return (struct nc_test_outcome){NC_TEST_UNSUPPORTED, e->script.unsupported};

   e->real_path = real_path(e, e->path) ? real_path(e, e->path) : e->path;
   const char *home = nc_path_folder(e, e->real_path), *name = basename(e->real_path);
   const struct nc_substitution substitutions[ARRAY_SIZE(e->substitutions)] = {
      {"s", "NIRCHECK_TEST_FILE", e->real_path},
      {"S", "NIRCHECK_TEST_FOLDER", home},
      {"p", "NIRCHECK_TEST_FOLDER", home},
      {"t", "NIRCHECK_TEST_TEMPORARY", ralloc_asprintf(e, "%s/%.200s.tmp", e->work, name)},
      {"T", "NIRCHECK_TEST_WORK", e->work},
      {"basename_t", "NIRCHECK_TEST_NAME", name},
   };
   memcpy(e->substitutions, substitutions, sizeof(substitutions));

   const pid_t pid = nc_fork();
   if (!pid)
      become_shell(e, prelude);
   const int status = nc_wait(pid);
   return status ? failure(e, status)
                 : (struct nc_test_outcome){NC_TEST_PASS, state_text(e, "notes")};
}

static struct util_dynarray
recorded_calls(struct execution *e)
{
   struct util_dynarray calls = nc_array(e);
   for (unsigned n = 0;; n++) {
      char *error;
      size_t size;
      const char *arguments =
         nc_read_file(e, ralloc_asprintf(e, "%s/arguments.%u", e->state, n), &size, &error);
      if (!arguments)
         return calls;

      struct nc_check_call call = {.input = state_text(e, ralloc_asprintf(e, "input.%u", n))};
      if (nc_check_call_read(e, arguments, size, e->real_path, &call))
         nc_append(&calls, struct nc_check_call, call);
   }
}

/* Returns why the test stays as it is, or NULL. */
static const char *
rewrite(struct execution *e, bool *changed)
{
   char *error;
   size_t size;
   const struct util_dynarray calls = recorded_calls(e);
   const char *old = nc_read_file(e, e->real_path, &size, &error);
   const char *new = old ? nc_update_checks(e, old, &calls, &error) : NULL;
   if (!new || !strcmp(old, new))
      return new ? NULL : error;

   struct stat status;
   if (stat(e->real_path, &status) || access(e->real_path, W_OK))
      return strerror(errno);
   if (!nc_write_text(e, e->real_path, new, &error))
      return error;
   chmod(e->real_path, status.st_mode & 07777);
   *changed = true;
   return NULL;
}

struct nc_test_outcome
nc_execute_test(void *mem_ctx, const char *path, const char *scratch, bool update)
{
   struct execution *e = rzalloc(mem_ctx, struct execution);
   e->path = path;

   /* Output with a finding in it must not become what is expected, and nor must a known failure's.
    */
   bool changed = false;
   if (update &&
       run_lines(e, nc_path_join(e, scratch, "update"), recorder).status == NC_TEST_PASS &&
       !e->script.expects_failure) {
      const char *why = rewrite(e, &changed);
      if (why)
         return (struct nc_test_outcome){NC_TEST_UNRESOLVED,
                                         ralloc_asprintf(e, "%s: not updated: %s", path, why)};
   }

   struct nc_test_outcome outcome = run_lines(e, scratch, "");
   if (e->script.expects_failure && outcome.status == NC_TEST_FAIL)
      outcome = (struct nc_test_outcome){NC_TEST_XFAIL, ""};
   else if (e->script.expects_failure && outcome.status == NC_TEST_PASS)
      outcome = (struct nc_test_outcome){NC_TEST_XPASS, "it passes, although it says XFAIL"};
   if (changed || (update && outcome.status == NC_TEST_FAIL))
      outcome.detail =
         ralloc_asprintf(e, "%s\n%s", changed ? "updated" : "not updated", outcome.detail);
   return outcome;
}
