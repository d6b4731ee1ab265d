/* SPDX-License-Identifier: MIT */

/* Reducing the NIR that the guilty step is given. All of this runs in a probe's process, which
 * waits at that step and forks for each candidate.
 */

#include "reducer/calls.h"
#include "reducer/job.h"
#include "reducer/nir/plausible.h"
#include "reducer/nir/test_case.h"
#include "reducer/ub_summary.h"
#include "runner/case/probe.h"
#include "support/process.h"

struct stage {
   struct nc_job *job;
   bool patient;
   struct nc_recent_steps recent;
   struct nc_probe *probe;
   const struct nc_reference_input *references[MESA_SHADER_KERNEL + 1];
   struct nc_ub_summary ub; /* of the best so far */
   struct nc_reproducer reproducer;
   double seconds; /* that the step took on its real input */
};

static struct nc_result *
try_step(struct stage *stage, const struct nc_test_case *test_case, double timeout, bool invent)
{
   struct nc_candidate candidate = {
      .metadata = stage->reproducer.metadata, .launch = test_case->launch, .invent = invent};
   memcpy(candidate.stages, test_case->stages, sizeof(candidate.stages));
   return nc_probe_try(NULL, stage->probe, &candidate, timeout, NULL);
}

static bool
shows_finding(struct stage *stage, const struct nc_test_case *test_case, double timeout)
{
   struct nc_result *result = try_step(stage, test_case, timeout, false);
   const bool shows = nc_result_find(result, stage->job->finding->signature);
   if (stage->seconds == 0)
      stage->seconds = result->seconds;
   ralloc_free(result);
   return shows;
}

/* The first shader that the step works on, with the others as its neighbours. */
static struct nc_stage
subject_of(const struct nc_stage *stages, unsigned stepped)
{
   struct nc_stage list[NC_MAX_STAGES];
   nc_select_stages(list, stages, stepped);
   const struct nc_stage *first = list[0].shader ? list : stages;
   return (struct nc_stage){first->shader, nc_linked_interface(NULL, stages, first)};
}

static struct nc_ub_summary
ub_of(const struct stage *stage, const struct nc_test_case *test_case,
      const struct nc_ub_summary *known)
{
   const struct nc_stage subject = subject_of(test_case->stages, test_case->stepped);
   const struct nc_ub_summary ub =
      nc_summarize_ub(&stage->job->c, subject.shader, subject.interface, test_case->launch, known);
   ralloc_free(subject.interface);
   return ub;
}

static struct nc_launch *
choose_launch(void *mem_ctx, const struct nc_case *c, const struct nc_stage *stages,
              unsigned stepped)
{
   const struct nc_stage subject = subject_of(stages, stepped);
   struct nc_launch *launch = nc_choose_launch(mem_ctx, c, subject.shader, subject.interface);
   ralloc_free(subject.interface);
   return launch;
}

static bool
is_plausible(const struct stage *stage, const struct nc_test_case *test_case)
{
   nc_foreach_stage(part, test_case) {
      if (!nc_is_plausible(stage->references[part->shader->info.stage], part->shader))
         return false;
   }
   return true;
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
   if (!is_plausible(stage, test_case) || (!run_first && !shows_finding(stage, test_case, timeout)))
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
   struct nc_reproducer reproducer = stage->reproducer;
   nc_reproducer_set_stages(NULL, &reproducer, test_case->stages);
   reproducer.stages = test_case->stages[1].shader ? test_case->stepped : 0;
   reproducer.launch = test_case->launch;
   if (nc_job_is_timed(stage->job))
      reproducer.timeout = nc_job_timeout(stage->job, best->size, 0, true);
   nc_job_save(stage->job, &reproducer);
   stage->job->result->nir.to = best->size;
   ralloc_free((char *)reproducer.nir);
}

/* What the pipeline brought, or what the reproducer that we started from holds. */
static struct nc_test_case *
take_input(struct stage *stage)
{
   struct nc_job *job = stage->job;
   const struct nc_reproducer *start = job->options->start;
   struct nc_candidate input = nc_probe_input(stage->probe);
   input.launch = job->heading.launch;
   struct nc_stage read[NC_MAX_STAGES];
   if (start && start->nir &&
       !nc_read_stages(job, job->c.pipeline.target, start->nir, start->interfaces, read))
      nc_take_reproducer_input(start, read, stage->probe, &input);

   const unsigned stepped =
      input.stages[1].shader ? nc_probe_stages(stage->probe) : nc_stage_mask(input.stages);
   if (!input.launch)
      input.launch = choose_launch(job, &job->c, input.stages, stepped);

   stage->reproducer.metadata = input.metadata;
   return nc_test_case_create(input.stages, stepped, input.launch, job->c.pipeline.target,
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

/* Gives it the launch that shows the finding or, for a finding that needs none, any. */
static bool
find_launch(struct stage *stage, struct nc_test_case *test_case, double timeout)
{
   struct nc_result *result = try_step(stage, test_case, timeout, true);
   const struct nc_finding *finding = nc_result_find(result, stage->job->finding->signature);
   struct nc_case inventing = stage->job->c;
   inventing.launches = nc_array(NULL);
   inventing.invent = true;

   char *error;
   if (finding && *finding->launch)
      test_case->launch = nc_launch_read(test_case, finding->launch, 1, &error);
   else if (finding)
      test_case->launch =
         choose_launch(test_case, &inventing, test_case->stages, test_case->stepped);
   ralloc_free(result);
   return finding;
}

/* Takes a stage off either end, and returns whether it could. The launch may change with it, so
 * this is no delta.
 */
static bool
drop_stage(struct stage *stage, struct nc_search *search)
{
   const struct nc_test_case *best = nc_as_test_case(search->best);
   const double timeout =
      nc_job_timeout(stage->job, best->variant.size, stage->job->c.timeout, true);
   for (unsigned first = 0; first < 2 && !nc_interrupted(); first++) {
      struct nc_test_case *smaller = nc_test_case_without_stage(best, first);
      bool shows = smaller && smaller->launch && shows_finding(stage, smaller, timeout);
      if (smaller && !shows) {
         smaller->launch = NULL;
         shows = find_launch(stage, smaller, timeout) && shows_finding(stage, smaller, timeout);
      }

      const struct nc_ub_summary ub = shows ? ub_of(stage, smaller, NULL) : stage->ub;
      if (shows && nc_ub_within(&ub, &stage->ub)) {
         nc_test_case_measure(smaller);
         ralloc_free(search->best);
         search->best = &smaller->variant;
         stage->ub = ub;
         save(stage, search->best);
         return true;
      }
      ralloc_free(smaller);
   }
   return false;
}

static int
reduce_at_step(struct nc_probe *probe, void *data, UNUSED struct blob *answer)
{
   struct stage *stage = data;
   struct nc_job *job = stage->job;
   stage->probe = probe;
   struct nc_test_case *input = take_input(stage);
   const char *call = *job->finding->chain ? job->finding->chain : job->finding->pass;
   nc_foreach_stage(part, input) {
      const mesa_shader_stage which = part->shader->info.stage;
      stage->references[which] = nc_reference_input_create(
         job, part->shader, input->stepped & BITFIELD_BIT(which) ? call : NULL);
   }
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
   job->result->nir.from = job->result->nir.from ? job->result->nir.from : input->variant.size;
   do {
      while (drop_stage(stage, &search))
         continue;
      search.tries = 0;
      nc_job_search(job, &search, &job->result->nir);
   } while (job->result->stop == NC_STOP_MINIMAL && drop_stage(stage, &search));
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
