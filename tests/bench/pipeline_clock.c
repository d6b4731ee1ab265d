/* SPDX-License-Identifier: MIT */

/* For bench_growth.py. Linked into nircheck, it adds up the CPU time that all processes spend in
 * pipelines, with Mesa's validator; and apart from that, in the copies that nircheck has Mesa make.
 * The main process prints both as it exits. Whatever else an observer does counts for neither.
 */

#include <stdatomic.h>
#include <time.h>

#include "hooks/steps.h"
#include "ir/validate.h"
#include "passes/pipeline.h"
#include "support/process.h"
#include "support/wrap.h"

#include "nir_serialize.h"

DECLARE_WRAPPED(nc_pipeline_run);
DECLARE_WRAPPED(nc_validate);
DECLARE_WRAPPED(nc_validate_surveyed);
DECLARE_WRAPPED(nc_add_observer);
DECLARE_WRAPPED(nir_shader_clone);
DECLARE_WRAPPED(nir_serialize);
DECLARE_WRAPPED(nir_deserialize);

enum clock {
   NO_CLOCK,
   PIPELINES,
   COPIES,
   NUM_CLOCKS,
};

static atomic_uint_least64_t *nanoseconds;
static enum clock running;

/* Returns the one that was running. A process forks only while none is. */
static enum clock
run_clock(enum clock clock)
{
   static uint64_t since;
   struct timespec time;
   clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
   const uint64_t now = time.tv_sec * 1000000000ull + time.tv_nsec;
   const enum clock was_running = running;
   if (was_running)
      nanoseconds[was_running] += now - since;
   running = clock;
   since = now;
   return was_running;
}

static enum clock
begin_copy(void)
{
   return run_clock(running ? running : COPIES);
}

nir_shader *
__wrap_nir_shader_clone(void *mem_ctx, const nir_shader *shader)
{
   const enum clock was_running = begin_copy();
   nir_shader *clone = __real_nir_shader_clone(mem_ctx, shader);
   run_clock(was_running);
   return clone;
}

void
__wrap_nir_serialize(struct blob *blob, const nir_shader *shader, bool strip)
{
   const enum clock was_running = begin_copy();
   __real_nir_serialize(blob, shader, strip);
   run_clock(was_running);
}

nir_shader *
__wrap_nir_deserialize(void *mem_ctx, const nir_shader_compiler_options *options,
                       struct blob_reader *blob)
{
   const enum clock was_running = begin_copy();
   nir_shader *shader = __real_nir_deserialize(mem_ctx, options, blob);
   run_clock(was_running);
   return shader;
}

void
__wrap_nc_pipeline_run(struct nc_pipeline *pipeline)
{
   const enum clock was_running = run_clock(PIPELINES);
   __real_nc_pipeline_run(pipeline);
   run_clock(was_running);
}

struct nc_validation_error *
__wrap_nc_validate(void *mem_ctx, nir_shader *shader)
{
   const enum clock was_running = run_clock(PIPELINES);
   struct nc_validation_error *error = __real_nc_validate(mem_ctx, shader);
   run_clock(was_running);
   return error;
}

struct nc_validation_error *
__wrap_nc_validate_surveyed(void *mem_ctx, nir_shader *shader, const struct nc_survey *survey)
{
   const enum clock was_running = run_clock(PIPELINES);
   struct nc_validation_error *error = __real_nc_validate_surveyed(mem_ctx, shader, survey);
   run_clock(was_running);
   return error;
}

#define OFF_THE_CLOCK(callback, ...)                                                               \
   do {                                                                                            \
      const struct nc_observer *observer = data;                                                   \
      const enum clock was_running = run_clock(NO_CLOCK);                                          \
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
   nanoseconds = nc_shared_alloc(NUM_CLOCKS * sizeof(*nanoseconds));
}

__attribute__((destructor)) static void
print_clock(void)
{
   fprintf(stderr, "in pipelines: %.6f s, in copies: %.6f s\n",
           (double)nanoseconds[PIPELINES] / 1e9, (double)nanoseconds[COPIES] / 1e9);
}
