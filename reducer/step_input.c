/* SPDX-License-Identifier: MIT */

/* Reducing the NIR that the guilty step is given. All of this runs in a probe's process, which
 * waits at that step and forks for each candidate.
 */

#include "ir/text.h"
#include "reducer/calls.h"
#include "reducer/job.h"
#include "reducer/nir/plausible.h"
#include "reducer/nir/test_case.h"
#include "reducer/ub_summary.h"
#include "runner/case/probe.h"

struct stage {
   struct nc_job *job;
   bool patient;
   struct nc_recent_steps recent;
   struct nc_probe *probe;
   const struct nc_reference_input *reference;
   struct nc_ub_summary ub; /* of the best so far */
   struct nc_reproducer reproducer;
   double seconds; /* that the step took on its real input */
};

static bool
shows_finding(struct stage *stage, const struct nc_test_case *test_case, double timeout)
{
   const struct nc_candidate candidate = {test_case->shader, test_case->interface,
                                          stage->reproducer.metadata, test_case->launch};
   struct nc_result *result = nc_probe_try(NULL, stage->probe, &candidate, timeout, NULL);
   const bool shows = nc_result_find(result, stage->job->finding->signature);
   if (stage->seconds == 0)
      stage->seconds = result->seconds;
   ralloc_free(result);
   return shows;
}

static struct nc_ub_summary
ub_of(const struct stage *stage, const struct nc_test_case *test_case,
      const struct nc_ub_summary *known)
{
   return nc_summarize_ub(&stage->job->c, test_case->shader, test_case->interface,
                          test_case->launch, known);
}

/* The cheaper test comes first. That is the step, unless it hangs, or its checks run the shader:
 * they give a loop that does not end far more time than we do.
 */
static bool
keeps(void *data, struct nc_variant *variant)
{
   struct stage *stage = data;
   struct nc_test_case *test_case = nc_as_test_case(variant);
   const double timeout = nc_job_timeout(stage->job, variant->size, stage->seconds, stage->patient);
   const bool run_first =
      (stage->job->c.checks & NC_RUNNING_CHECKS) || stage->job->finding->check == NC_CHECK_HANG;
   if (!nc_is_plausible(stage->reference, test_case->shader) ||
       (!run_first && !shows_finding(stage, test_case, timeout)))
      return false;

   const struct nc_ub_summary ub = ub_of(stage, test_case, &stage->ub);
   if (!nc_ub_within(&ub, &stage->ub) || (run_first && !shows_finding(stage, test_case, timeout)))
      return false;
   stage->ub = ub;
   return true;
}

static void
save(void *data, struct nc_variant *best)
{
   struct stage *stage = data;
   const struct nc_test_case *test_case = nc_as_test_case(best);
   char *text = nc_nir_write(NULL, test_case->shader);
   struct nc_reproducer reproducer = stage->reproducer;
   reproducer.nir = text;
   reproducer.interface = test_case->interface;
   reproducer.launch = test_case->launch;
   if (nc_job_is_timed(stage->job))
      reproducer.timeout = nc_job_timeout(stage->job, best->size, 0, true);
   nc_job_save(stage->job, &reproducer);
   stage->job->result->nir.to = best->size;
   ralloc_free(text);
}

/* What the pipeline brought, or what the reproducer that we started from holds. */
static struct nc_test_case *
take_input(struct stage *stage)
{
   struct nc_job *job = stage->job;
   const struct nc_reproducer *start = job->options->start;
   struct nc_candidate input = nc_probe_input(stage->probe);
   input.launch = job->heading.launch;
   if (start && start->nir) {
      char *error;
      input.shader = nc_nir_read(job, start->nir, input.shader->options, &error);
      input.interface = start->interface ? start->interface : input.interface;
      input.metadata = start->metadata;
   }

   if (!input.launch)
      input.launch = nc_choose_launch(job, &job->c, input.shader, input.interface);

   stage->reproducer.metadata = input.metadata;
   return nc_test_case_create(input.shader, input.interface, input.launch, job->c.pipeline.target,
                              job->finding->pass);
}

static void
describe_entry(struct stage *stage)
{
   struct nc_job *job = stage->job;
   struct nc_reproducer *reproducer = &stage->reproducer;
   if (*job->finding->chain && job->finding->position == NC_AT_STEP &&
       job->finding->kind != NC_KIND_LIVELOCK) {
      reproducer->chain = job->finding->chain;
      reproducer->step = ralloc_asprintf(job, "%s#1", job->finding->pass);
   } else {
      reproducer->carrier = nc_job_carrier(job);
      reproducer->step = nc_job_entry_step(job);
      reproducer->follows = job->finding->position != NC_AT_STEP ? NULL : stage->recent.previous;
   }
}

static int
reduce_at_step(struct nc_probe *probe, void *data, UNUSED struct blob *answer)
{
   struct stage *stage = data;
   struct nc_job *job = stage->job;
   stage->probe = probe;
   struct nc_test_case *input = take_input(stage);
   const char *call = *job->finding->chain ? job->finding->chain : job->finding->pass;
   stage->reference = nc_reference_input_create(job, input->shader, call);
   nc_test_case_measure(input);

   const double timeout = nc_job_timeout(job, input->variant.size, job->c.timeout, true);
   if (!shows_finding(stage, input, timeout))
      return 0;

   describe_entry(stage);
   save(stage, &input->variant);
   stage->ub = ub_of(stage, input, NULL);
   struct nc_search search = {
      .domain = &nc_nir_domain,
      .best = &input->variant,
      .keeps = keeps,
      .save = save,
      .data = stage,
   };
   nc_job_search(job, &search, &job->result->nir);
   return 0;
}

bool
nc_reduce_step_input(struct nc_job *job, bool patient)
{
   struct stage stage = {.job = job, .patient = patient, .reproducer = job->heading};
   struct nc_case c = job->c;
   nc_case_keep_recent_steps(&c, &stage.recent);
   const int status =
      nc_probe_at(&c, nc_step_id_parse(nc_job_entry_step(job)), reduce_at_step, &stage, NULL, NULL);
   if (status == NC_CHILD_DIED && job->result->reproducer)
      job->result->stop = NC_STOP_DIED;
   return job->result->reproducer;
}
