/* SPDX-License-Identifier: MIT */

/* Reducing the NIR that the guilty step is given. All of this runs in a probe's process, which
 * waits at that step and forks for each candidate.
 */

#include "ir/text.h"
#include "reducer/calls.h"
#include "reducer/job.h"
#include "reducer/soundness.h"
#include "runner/probe.h"

enum {
   REDUCED,
   NOT_SHOWN
};

struct stage {
   struct nc_job *job;
   bool patient;
   struct nc_trail trail;
   struct nc_probe *probe;
   struct nc_soundness *soundness;
   struct nc_reproducer reproducer;
   double seconds; /* that the step took on its real input */
};

static bool
shows_finding(struct stage *stage, const struct nc_specimen *specimen, double timeout)
{
   const struct nc_candidate candidate = {specimen->shader, specimen->bindings,
                                          stage->reproducer.metadata, specimen->launch};
   struct nc_result *result = nc_probe_try(NULL, stage->probe, &candidate, timeout, NULL);
   const bool shows = nc_result_find(result, stage->job->finding->signature);
   if (stage->seconds == 0)
      stage->seconds = result->seconds;
   ralloc_free(result);
   return shows;
}

static bool
keeps(void *data, struct nc_variant *variant)
{
   struct stage *stage = data;
   struct nc_specimen *specimen = nc_as_specimen(variant);
   return nc_soundness_admits(stage->soundness, specimen) &&
          shows_finding(
             stage, specimen,
             nc_job_timeout(stage->job, variant->size, stage->seconds, stage->patient)) &&
          nc_soundness_advance(stage->soundness, specimen);
}

static void
save(void *data, struct nc_variant *best)
{
   struct stage *stage = data;
   const struct nc_specimen *specimen = nc_as_specimen(best);
   char *text = nc_nir_write(NULL, specimen->shader);
   struct nc_reproducer reproducer = stage->reproducer;
   reproducer.nir = text;
   reproducer.bindings = specimen->bindings;
   reproducer.launch = specimen->launch;
   if (stage->job->finding->check == NC_CHECK_HANG)
      reproducer.timeout = nc_job_timeout(stage->job, best->size, 0, true);
   nc_job_save(stage->job, &reproducer);
   stage->job->outcome->nir.to = best->size;
   ralloc_free(text);
}

/* What the pipeline brought, or what the reproducer that we started from holds. */
static struct nc_specimen *
take_input(struct stage *stage)
{
   struct nc_job *job = stage->job;
   const struct nc_reproducer *start = job->options->start;
   struct nc_candidate input = nc_probe_input(stage->probe);
   input.launch = job->heading.launch;
   if (start && start->nir) {
      char *error;
      input.shader = nc_nir_read(job, start->nir, input.shader->options, &error);
      input.bindings = start->bindings ? start->bindings : input.bindings;
      input.metadata = start->metadata;
   }

   stage->reproducer.metadata = input.metadata;
   return nc_specimen_create(input.shader, input.bindings, input.launch, job->c.pipeline.target,
                             job->finding->pass);
}

/* A loop that never ends takes more than its one step to show. */
static bool
can_be_called_alone(const struct nc_finding *finding)
{
   return *finding->chain && !strchr(finding->step, ':') &&
          !(finding->check == NC_CHECK_HANG && !strcmp(strrchr(finding->signature, '-'), "-loop"));
}

static void
describe_route(struct stage *stage)
{
   struct nc_job *job = stage->job;
   struct nc_reproducer *reproducer = &stage->reproducer;
   if (can_be_called_alone(job->finding)) {
      reproducer->chain = job->finding->chain;
      reproducer->step = ralloc_asprintf(job, "%s#1", job->finding->pass);
   } else {
      reproducer->carrier = nc_job_carrier(job);
      reproducer->step = job->step;
      reproducer->follows = strchr(job->step, ':') ? NULL : stage->trail.previous;
   }
}

static int
reduce_at_step(struct nc_probe *probe, void *data)
{
   struct stage *stage = data;
   struct nc_job *job = stage->job;
   stage->probe = probe;
   struct nc_specimen *input = take_input(stage);
   const char *call = *job->finding->chain ? job->finding->chain : job->finding->pass;
   stage->soundness = nc_soundness_create(job, &job->c, input, call);
   nc_specimen_measure(input);

   const double timeout = nc_job_timeout(job, input->variant.size, job->c.timeout, true);
   if (!shows_finding(stage, input, timeout))
      return NOT_SHOWN;

   describe_route(stage);
   save(stage, &input->variant);
   struct nc_search search = {
      .space = &nc_nir_space,
      .best = &input->variant,
      .keeps = keeps,
      .save = save,
      .data = stage,
   };
   nc_job_search(job, &search, &job->outcome->nir);
   return REDUCED;
}

bool
nc_reduce_step_input(struct nc_job *job, bool patient)
{
   struct stage stage = {.job = job, .patient = patient, .reproducer = job->heading};
   struct nc_case c = job->c;
   nc_case_keep_trail(&c, &stage.trail);
   const int status = nc_probe_at(&c, job->step, reduce_at_step, &stage);
   if (status == NC_PROBE_DIED && job->outcome->saved)
      job->outcome->stop = NC_STOP_DIED;
   return job->outcome->saved;
}
