/* SPDX-License-Identifier: MIT */

/* Calls in a child, the pool of workers, and the names of functions. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/macros.h"
#include "support/pool.h"
#include "support/process.h"
#include "support/symbol.h"

static int
answer_and_spin(void *spin, struct blob *answer)
{
   blob_write_string(answer, "so far");
   while (*(volatile bool *)spin)
      continue;
   return 7;
}

static void
an_answer_outlives_a_child_that_runs_out_of_time(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   for (unsigned i = 0; i < 2; i++) {
      bool spin = i;
      struct blob_reader answer;
      const struct nc_child_limits limits = {.cpu_seconds = 1};
      assert_int_equal(nc_call_in_child(answer_and_spin, &spin, limits, mem_ctx, &answer),
                       spin ? NC_CHILD_DIED : 7);
      assert_string_equal(blob_read_string(&answer), "so far");
   }
   ralloc_free(mem_ctx);
}

enum {
   DIES = 1,
   RETIRES = 3,
   NUM_TASKS = 6
};

/* More than a socket holds at once. */
#define PADDING (1 << 20)

struct log {
   unsigned started, done_by_worker;
   int answers[NUM_TASKS];
};

static bool
next_task(void *data, UNUSED unsigned worker, void *task)
{
   struct log *log = data;
   *(unsigned *)task = log->started++;
   return log->started <= NUM_TASKS;
}

static bool
count_task(void *data, UNUSED unsigned worker, const void *task, struct blob *answer)
{
   static const char padding[PADDING];
   if (*(const unsigned *)task == DIES)
      _exit(9);
   blob_write_bytes(answer, padding, PADDING);
   blob_write_uint32(answer, ++((struct log *)data)->done_by_worker);
   return *(const unsigned *)task != RETIRES;
}

static void
note_answer(void *data, UNUSED unsigned worker, const void *task, struct blob_reader *answer,
            int status)
{
   if (answer)
      blob_skip_bytes(answer, PADDING);
   ((struct log *)data)->answers[*(const unsigned *)task] =
      answer ? (int)blob_read_uint32(answer) : -WEXITSTATUS(status);
}

static void
a_worker_serves_until_it_dies_or_retires(UNUSED void **state)
{
   struct log log = {0};
   struct nc_pool *pool = nc_pool_create(&(struct nc_pool_options){
      .num_workers = 1,
      .task_size = sizeof(unsigned),
      .next = next_task,
      .work = count_task,
      .done = note_answer,
      .data = &log,
   });
   while (nc_pool_poll(pool))
      continue;
   nc_pool_destroy(pool);

   const int expected[NUM_TASKS] = {1, -9, 1, 2, 1, 2};
   assert_memory_equal(log.answers, expected, sizeof(expected));
}

static void
a_librarys_function_is_named_only_if_asked_for(UNUSED void **state)
{
   void *mem_ctx = ralloc_context(NULL);
   const char *ours = (const char *)note_answer, *theirs = dlsym(RTLD_NEXT, "elf_begin");
   assert_string_equal(nc_function_at(mem_ctx, ours + 1, false), "note_answer");
   assert_null(nc_function_at(mem_ctx, theirs + 1, false));
   assert_string_equal(nc_function_at(mem_ctx, theirs + 1, true), "elf_begin");
   assert_null(nc_function_at(mem_ctx, mem_ctx, true));
   ralloc_free(mem_ctx);
}

int
main(void)
{
   const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_answer_outlives_a_child_that_runs_out_of_time),
      cmocka_unit_test(a_worker_serves_until_it_dies_or_retires),
      cmocka_unit_test(a_librarys_function_is_named_only_if_asked_for),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
