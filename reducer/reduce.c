/* SPDX-License-Identifier: MIT */

/* The order of a reduction. The step's input comes first, as that is quick and is what a developer
 * reads; then the chain and the SPIR-V, which make the carrier small. After each, the reproducer is
 * settled: of the ways to its step, it gets the simplest that a replay confirms.
 */

#include "reducer/reduce.h"

#include <sys/wait.h>
#include <unistd.h>

#include "corpus/file.h"
#include "ir/text.h"
#include "passes/target.h"
#include "reducer/calls.h"
#include "reducer/export.h"
#include "reducer/job.h"
#include "runner/process.h"

static const char *const file_names[] = {"repro.spvasm", "test.cpp", "issue.md"};

static bool
may_go_on(const struct nc_job *job)
{
   return job->outcome->stop == NC_STOP_MINIMAL && !*job->outcome->error;
}

static void
write_exports(struct nc_job *job)
{
   char *error;
   const char *spirv_path = nc_path_join(job, job->folder, "repro.spvasm");
   const struct nc_export subject = {
      .c = &job->c,
      .finding = job->replay->finding,
      .reproducer = job->settled,
      .before = job->replay->shader,
      .after = job->replay->output,
      .spirv = job->outcome->spirv.from ? nc_read_text(job, spirv_path, &error) : NULL,
      .arguments = job->options->arguments,
      .spirv_command = nc_job_command(job, "repro.spvasm"),
      .hurried = job->outcome->stop != NC_STOP_MINIMAL,
   };
   const struct nc_exported exported = nc_export(job, &subject);
   if (exported.test)
      nc_job_write(job, "test.cpp", exported.test);
   nc_job_write(job, "issue.md", exported.issue);
}

/* Saves the reproducer if, written out and read back, it shows the finding. */
static bool
confirm(struct nc_job *job, const struct nc_reproducer *proposed)
{
   void *mem_ctx = ralloc_context(job);
   char *error;
   struct nc_reproducer *reproducer =
      nc_reproducer_read(mem_ctx, nc_reproducer_write(mem_ctx, proposed), &error);
   const struct nc_case limits = {
      .pipeline.target = job->c.pipeline.target,
      .checks = job->c.checks,
      .timeout = job->c.timeout,
      .max_bytes = job->c.max_bytes,
   };
   const struct nc_replay *replay =
      reproducer ? nc_replay(mem_ctx, reproducer, "repro.nir", &limits) : NULL;
   if (!replay || !replay->finding) {
      ralloc_free(mem_ctx);
      return false;
   }

   reproducer->step = replay->step;
   reproducer->follows =
      reproducer->chain || nc_is_between_steps(replay->step) ? NULL : replay->follows;
   reproducer->message = replay->finding->message;
   nc_job_save(job, reproducer);
   nc_set_outcome(job, step, replay->finding->step);
   nc_set_outcome(job, message, replay->finding->message);
   nc_set_outcome(job, detail, replay->finding->detail);
   job->settled = reproducer;
   job->replay = replay;
   return true;
}

static bool
confirm_call(struct nc_job *job, struct nc_reproducer reproducer)
{
   const struct nc_finding *finding = job->finding;
   reproducer.chain = *finding->chain ? finding->chain : finding->pass;
   reproducer.step = ralloc_asprintf(job, "%s#1", finding->pass);
   reproducer.carrier = (struct nc_carrier){.no_front_end = job->c.pipeline.no_front_end};
   if (*job->outcome->passes)
      reproducer.carrier.passes = job->outcome->passes;
   return reproducer.nir && confirm(job, &reproducer);
}

static bool
confirm_carrier(struct nc_job *job, struct nc_reproducer reproducer)
{
   const struct nc_carrier carrier = nc_job_carrier(job);
   reproducer.chain = NULL;
   reproducer.step = nc_job_entry_step(job);

   /* Where the pipeline starts from NIR, the reduced shader may find its own way to the step. */
   if (carrier.nir && reproducer.nir) {
      char *error;
      const nir_shader *shader =
         nc_nir_read(job, reproducer.nir, job->c.pipeline.target->options, &error);
      reproducer.carrier = carrier;
      reproducer.carrier.nir = shader ? nc_nir_write(job, shader) : NULL;
      reproducer.carrier.bindings = reproducer.bindings;
      if (shader && confirm(job, &reproducer))
         return true;
   }
   reproducer.carrier = carrier;
   return confirm(job, &reproducer);
}

/* Settles the reproducer that is on disk, and leaves it there if no way to its step works. */
static bool
settle(struct nc_job *job)
{
   char *error;
   const char *text = nc_read_text(job, nc_path_join(job, job->folder, "repro.nir"), &error);
   const struct nc_reproducer *reproducer = text ? nc_reproducer_read(job, text, &error) : NULL;
   return reproducer && (confirm_call(job, *reproducer) || confirm_carrier(job, *reproducer));
}

/* A pass that is only slow stops being so as its input shrinks, which a short timeout misses. */
static bool
reduce_nir(struct nc_job *job)
{
   if (!nc_reduce_step_input(job, false))
      return false;
   if (settle(job) || nc_interrupted())
      return true;
   return nc_job_is_timed(job) && nc_reduce_step_input(job, true) && settle(job);
}

/* What no shader shows by itself, the whole pipeline still may. */
static bool
fall_back_on_carrier(struct nc_job *job)
{
   struct nc_reproducer reproducer = job->heading;
   job->outcome->nir = (struct nc_shrinkage){0};
   return confirm_carrier(job, reproducer);
}

static void
run_stages(struct nc_job *job)
{
   const bool has_nir = reduce_nir(job);
   if (!has_nir && !fall_back_on_carrier(job)) {
      if (!*job->outcome->error)
         nc_set_outcome(job, error,
                        nc_interrupted() ? "interrupted" : "the finding does not show again");
      return;
   }
   if ((job->options->nir_only && has_nir) || !may_go_on(job))
      return;

   nc_reduce_chain(job);
   if (may_go_on(job))
      nc_reduce_spirv(job);
   if (job->outcome->chain.from || job->outcome->spirv.from)
      settle(job);
}

static void
describe(struct nc_job *job)
{
   const struct nc_finding *finding = job->finding;
   const struct nc_target *target = job->c.pipeline.target;
   const struct nc_reproducer *start = job->options->start;
   char *error;
   job->heading = (struct nc_reproducer){
      .signature = finding->signature,
      .check = nc_checks[finding->check].name,
      .message = finding->message,
      .mesa = NC_MESA_VERSION,
      .origin = job->c.name,
      .target = target->name,
      .address_bits = target->address_bits,
      .natural_arg_align = target->natural_arg_align,
      .seed = job->c.seed,
      .location = *finding->location ? finding->location : NULL,
      .launch = *finding->launch ? nc_launch_read(job, finding->launch, 1, &error)
                : start          ? start->launch
                                 : NULL,
   };
}

static struct nc_job *
create_job(const struct nc_case *c, const struct nc_finding *finding,
           const struct nc_reduce_options *options)
{
   struct nc_job *job = rzalloc(NULL, struct nc_job);
   job->options = options;
   job->finding = finding;
   job->step = finding->step;
   job->folder = ralloc_asprintf(job, "%s/findings/%s", options->output, finding->signature);
   job->deadline = options->time > 0 ? nc_now() + options->time : 0;
   job->outcome = nc_shared_alloc(sizeof(*job->outcome));
   job->c = nc_case_for_finding(c, finding);
   describe(job);
   return job;
}

static const struct nc_finding *
finding_as_reduced(void *mem_ctx, const struct nc_job *job)
{
   const struct nc_outcome *outcome = job->outcome;
   struct nc_finding *finding = ralloc_memdup(mem_ctx, job->finding, sizeof(*finding));
   if (*outcome->step) {
      finding->step = ralloc_strdup(mem_ctx, outcome->step);
      finding->message = ralloc_strdup(mem_ctx, outcome->message);
      finding->detail = ralloc_strdup(mem_ctx, outcome->detail);
   }
   return finding;
}

static struct nc_reduction *
conclude(void *mem_ctx, const struct nc_job *job)
{
   const struct nc_outcome *outcome = job->outcome;
   struct nc_reduction *reduction = rzalloc(mem_ctx, struct nc_reduction);
   reduction->stop = outcome->stop;
   if (*outcome->error || !outcome->saved) {
      reduction->error =
         ralloc_strdup(reduction, *outcome->error ? outcome->error : nc_stop_text(outcome->stop));
      return reduction;
   }

   reduction->reproducer =
      ralloc_asprintf(reduction, "findings/%s/repro.nir", job->finding->signature);
   reduction->nir = outcome->nir;
   reduction->spirv = outcome->spirv;
   reduction->chain = outcome->chain;
   reduction->passes = outcome->chain.from ? ralloc_strdup(reduction, outcome->passes) : NULL;
   reduction->tries = outcome->tries;
   reduction->finding = finding_as_reduced(reduction, job);
   return reduction;
}

struct nc_reduction *
nc_reduce(void *mem_ctx, const struct nc_case *c, const struct nc_finding *finding,
          const struct nc_reduce_options *options)
{
   struct nc_job *job = create_job(c, finding, options);
   const pid_t pid = nc_fork();
   if (pid == 0) {
      /* An earlier reduction's would not match the new reproducer. */
      for (unsigned i = 0; i < ARRAY_SIZE(file_names) && !options->start; i++)
         unlink(nc_path_join(job, job->folder, file_names[i]));
      run_stages(job);
      if (job->replay)
         write_exports(job);
      fflush(NULL);
      _exit(0);
   }
   if (nc_wait(pid) != 0)
      job->outcome->stop = NC_STOP_DIED;
   if (nc_interrupted())
      job->outcome->stop = NC_STOP_INTERRUPTED;

   struct nc_reduction *reduction = conclude(mem_ctx, job);
   nc_shared_free(job->outcome, sizeof(*job->outcome));
   ralloc_free(job);
   return reduction;
}
