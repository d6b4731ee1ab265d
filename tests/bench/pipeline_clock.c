/* SPDX-License-Identifier: MIT */

/* For bench_growth.py. Linked into nircheck, it adds up the CPU time that all processes spend in
 * pipelines and in Mesa's validator, and prints that as the main one exits. Whatever an observer
 * does is left out, and so is the rest of Mesa that nircheck calls: clones, analyses and edits.
 */

#include <stdatomic.h>
#include <time.h>

#include "hooks/steps.h"
#include "ir/validate.h"
#include "passes/pipeline.h"
#include "support/process.h"

__typeof__(nc_pipeline_run) __real_nc_pipeline_run, __wrap_nc_pipeline_run;
__typeof__(nc_validate) __real_nc_validate, __wrap_nc_validate;
__typeof__(nc_add_observer) __real_nc_add_observer, __wrap_nc_add_observer;

static atomic_uint_least64_t *nanoseconds;

/* Returns whether it was running. A process forks only while it is not. */
static bool
run_clock(bool run)
{
   static bool running;
   static uint64_t since;
   struct timespec time;
   clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
   const uint64_t now = time.tv_sec * 1000000000ull + time.tv_nsec;
   const bool was_running = running;
   if (was_running)
      *nanoseconds += now - since;
   running = run;
   since = now;
   return was_running;
}

void
__wrap_nc_pipeline_run(struct nc_pipeline *pipeline)
{
   const bool was_running = run_clock(true);
   __real_nc_pipeline_run(pipeline);
   run_clock(was_running);
}

struct nc_validation_error *
__wrap_nc_validate(void *mem_ctx, nir_shader *shader)
{
   const bool was_running = run_clock(true);
   struct nc_validation_error *error = __real_nc_validate(mem_ctx, shader);
   run_clock(was_running);
   return error;
}

#define OFF_THE_CLOCK(callback, ...)                                                               \
   do {                                                                                            \
      const struct nc_observer *observer = data;                                                   \
      const bool was_running = run_clock(false);                                                   \
      observer->callback(observer->data, __VA_ARGS__);                                             \
      run_clock(was_running);                                                                      \
   } while (0)

static bool
skip(void *data, const struct nc_step *step)
{
   const struct nc_observer *observer = data;
   return observer->skip(observer->data, step);
}

static void
begin(void *data, struct nc_step *step)
{
   OFF_THE_CLOCK(begin, step);
}

static void
end(void *data, struct nc_step *step)
{
   OFF_THE_CLOCK(end, step);
}

static void
validate(void *data, nir_shader *shader)
{
   OFF_THE_CLOCK(validate, shader);
}

static void
refuses(void *data, const char *kind, const char *message)
{
   OFF_THE_CLOCK(refuses, kind, message);
}

static void
left_out(void *data, const char *pass)
{
   OFF_THE_CLOCK(left_out, pass);
}

void
__wrap_nc_add_observer(const struct nc_observer *observer)
{
   const struct nc_observer clocked = {
      .skip = observer->skip ? skip : NULL,
      .begin = observer->begin ? begin : NULL,
      .end = observer->end ? end : NULL,
      .validate = observer->validate ? validate : NULL,
      .refuses = observer->refuses ? refuses : NULL,
      .left_out = observer->left_out ? left_out : NULL,
      .data = (void *)observer,
   };
   __real_nc_add_observer(ralloc_memdup(NULL, &clocked, sizeof(clocked)));
}

__attribute__((constructor)) static void
share_clock(void)
{
   nanoseconds = nc_shared_alloc(sizeof(*nanoseconds));
}

__attribute__((destructor)) static void
print_clock(void)
{
   fprintf(stderr, "in pipelines: %.6f s\n", (double)*nanoseconds / 1e9);
}
