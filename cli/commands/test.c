/* SPDX-License-Identifier: MIT */

/* nircheck test: run the RUN lines of test files, as LLVM's lit does. */

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <sys/stat.h>

#include "cli/lit/execute.h"
#include "cli/options.h"
#include "report/terminal.h"
#include "support/file.h"
#include "support/pool.h"
#include "support/process.h"

#define MAX_OPEN_FOLDERS 32

static const char *const status_names[NC_NUM_TEST_STATUSES] = {
   "PASS", "XFAIL", "UNSUPPORTED", "UNRESOLVED", "FAIL", "XPASS", "TIMEOUT",
};

static bool update, tap;
static double timeout = NC_USUAL_TIMEOUT;

struct test {
   const char *path;
   double deadline;
   struct nc_test_outcome outcome; /* its detail is NULL until it has ended */
};

struct suite {
   struct nc_options *options;
   const char *scratch;
   struct util_dynarray tests; /* struct test */
   unsigned started, printed;
   unsigned counts[NC_NUM_TEST_STATUSES];
};

/* A shader in another language is a test if it has a RUN line, and otherwise some test's input. */
static bool
is_test(const char *path)
{
   if (!fnmatch("*.nir", path, FNM_CASEFOLD) || !fnmatch("*.test", path, FNM_CASEFOLD))
      return true;
   if (fnmatch("*.cl", path, FNM_CASEFOLD) && fnmatch("*.spvasm", path, FNM_CASEFOLD) &&
       nc_stage_of_path(path, NULL) == MESA_SHADER_NONE)
      return false;

   char *error = NULL, *text = nc_read_text(NULL, path, &error);
   const bool has_run_line = text && strstr(text, "RUN:");
   ralloc_free(text);
   ralloc_free(error);
   return has_run_line;
}

static int
is_searched(const struct dirent *entry)
{
   return entry->d_name[0] != '.' && strcmp(entry->d_name, "Inputs") != 0;
}

/* What cannot be read is listed, and fails in its turn. Links to folders are not followed. */
static void
find_tests(struct suite *s, const char *path, bool is_named)
{
   struct stat status;
   struct dirent **entries;
   const bool is_folder = !(is_named ? stat : lstat)(path, &status) && S_ISDIR(status.st_mode);
   const int count = is_folder ? scandir(path, &entries, is_searched, alphasort) : -1;
   if (count < 0) {
      if ((is_named || is_folder || (nc_is_regular_file(path) && is_test(path))) &&
          nc_patterns_match(s->options->chosen, path))
         nc_append(&s->tests, struct test, (struct test){.path = path});
      return;
   }

   const bool is_output = nc_is_regular_file(nc_path_join(s->options, path, NC_OUTPUT_MARKER));
   for (int i = 0; i < count; i++) {
      if (is_named || !is_output)
         find_tests(s, nc_path_join(s->options, path, entries[i]->d_name), false);
      free(entries[i]);
   }
   free(entries);
}

static unsigned
num_tests(const struct suite *s)
{
   return util_dynarray_num_elements(&s->tests, struct test);
}

static struct test *
test_of(const struct suite *s, const void *task)
{
   return util_dynarray_element(&s->tests, struct test, *(const unsigned *)task);
}

static bool
next_test(void *data, UNUSED unsigned worker, void *task)
{
   struct suite *s = data;
   if (s->started == num_tests(s))
      return false;
   *(unsigned *)task = s->started++;
   test_of(s, task)->deadline = nc_now() + timeout;
   return true;
}

/* The worker then ends, and with it whatever the test has left running. */
static bool
run_test(void *data, UNUSED unsigned worker, const void *task, struct blob *answer)
{
   const struct suite *s = data;
   const char *scratch = ralloc_asprintf(s->options, "%s/%u", s->scratch, *(const unsigned *)task);
   const struct nc_test_outcome outcome =
      nc_execute_test(s->options, test_of(s, task)->path, scratch, update);
   blob_write_uint32(answer, outcome.status);
   blob_write_string(answer, outcome.detail);
   return false;
}

static void
take_outcome(void *data, UNUSED unsigned worker, const void *task, struct blob_reader *answer,
             UNUSED int status)
{
   const struct suite *s = data;
   struct nc_test_outcome *outcome = &test_of(s, task)->outcome;
   outcome->status = answer ? blob_read_uint32(answer) : NC_TEST_UNRESOLVED;
   outcome->detail =
      answer ? ralloc_strdup(s->options, blob_read_string(answer)) : "its worker was killed";
}

static void
end_overdue_tests(struct suite *s, struct nc_pool *pool)
{
   for (unsigned worker = 0; worker < s->options->suite.jobs; worker++) {
      const void *task = nc_pool_task(pool, worker);
      if (task && nc_now() > test_of(s, task)->deadline) {
         test_of(s, task)->outcome = (struct nc_test_outcome){
            NC_TEST_TIMEOUT,
            ralloc_asprintf(s->options, "it took more than --timeout %g", timeout)};
         nc_pool_end_worker(pool, worker);
      }
   }
}

static void
print_tap_line(void *mem_ctx, const struct test *test, unsigned number)
{
   const enum nc_test_status status = test->outcome.status;
   char *name = ralloc_strdup(mem_ctx, test->path);
   for (char *at = name; (at = strpbrk(at, "#\r\n")); at++)
      *at = ' ';
   nc_print_lines(
      stdout, "",
      ralloc_asprintf(mem_ctx, "%s %u - %s%s",
                      status == NC_TEST_PASS || status == NC_TEST_UNSUPPORTED ? "ok" : "not ok",
                      number, name,
                      status == NC_TEST_XFAIL         ? " # TODO"
                      : status == NC_TEST_UNSUPPORTED ? " # SKIP"
                                                      : ""));
}

/* In the order of the list, whatever -j is. */
static void
print_ended_tests(struct suite *s)
{
   for (; s->printed < s->started && test_of(s, &s->printed)->outcome.detail; s->printed++) {
      const struct test *test = test_of(s, &s->printed);
      s->counts[test->outcome.status]++;
      if (tap)
         print_tap_line(s->options, test, s->printed + 1);
      else
         nc_print_lines(stdout,
                        ralloc_asprintf(s->options, "%s: ", status_names[test->outcome.status]),
                        test->path);
      nc_print_lines(stdout, tap ? "# " : "  ", test->outcome.detail);
      fflush(stdout);
   }
}

static int
run_suite(struct suite *s)
{
   struct nc_pool *pool = nc_pool_create(&(struct nc_pool_options){
      .num_workers = s->options->suite.jobs,
      .task_size = sizeof(unsigned),
      .own_process_groups = true,
      .next = next_test,
      .work = run_test,
      .done = take_outcome,
      .data = s,
   });
   while (!nc_interrupted() && nc_pool_poll(pool)) {
      end_overdue_tests(s, pool);
      print_ended_tests(s);
   }
   nc_pool_destroy(pool);

   if (tap)
      printf("1..%u\n# ", num_tests(s));
   printf("%u test%s", num_tests(s), nc_plural(num_tests(s)));
   for (unsigned i = 0; i < NC_NUM_TEST_STATUSES; i++) {
      if (s->counts[i])
         printf(", %u %s", s->counts[i], status_names[i]);
   }
   putchar('\n');

   if (s->counts[NC_TEST_FAIL] || s->counts[NC_TEST_XPASS] || s->counts[NC_TEST_TIMEOUT])
      return NC_EXIT_FINDING;
   const bool any_ran = s->counts[NC_TEST_PASS] || s->counts[NC_TEST_XFAIL];
   return any_ran && !s->counts[NC_TEST_UNRESOLVED] ? NC_EXIT_OK : NC_EXIT_ERROR;
}

static int
remove_file(const char *path, UNUSED const struct stat *status, UNUSED int type,
            UNUSED struct FTW *place)
{
   remove(path);
   return 0;
}

static int
test(struct nc_options *options)
{
   struct suite s = {.options = options, .tests = nc_array(options)};
   if (!options->paths.size)
      return nc_error("give a test FILE, or a folder of them");
   util_dynarray_foreach(&options->paths, const char *, path)
      find_tests(&s, *path, true);
   if (!s.tests.size)
      return nc_error("no test is there%s", options->filter ? " that --filter matches" : "");

   const char *top = getenv("TMPDIR") && *getenv("TMPDIR") == '/' ? getenv("TMPDIR") : "/tmp";
   s.scratch = mkdtemp(nc_path_join(options, top, "nircheck-test-XXXXXX"));
   if (!s.scratch)
      return nc_error("cannot make a folder in %s: %s", top, strerror(errno));

   const char *error = nc_provide_test_tools(options, nc_path_join(options, s.scratch, "bin"));
   const int status = error ? nc_error("%s", error) : run_suite(&s);
   nftw(s.scratch, remove_file, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
   return status;
}

const struct nc_command nc_command_test = {
   .name = "test",
   .arguments = "PATH...",
   .summary = "Run the RUN and CHECK lines of tests, with every check on",
   .example = "nircheck test --update fold.nir",
   .runs_cases = true,
   .only = " filter jobs load ",
   /* clang-format off */
   .options = (const struct nc_option[]){
      {"update", 0, NC_OPTION_FLAG, &update, NULL, "first write the CHECK lines anew"},
      {"timeout", 0, NC_OPTION_SECONDS, &timeout, "SECONDS", "elapsed time for a test (default 60)"},
      {"tap", 0, NC_OPTION_FLAG, &tap, NULL, "print each test as a TAP line"},
      {0},
   },
   /* clang-format on */
   .run = test,
};
