/* SPDX-License-Identifier: MIT */

/* Reducing what the user gave: the SPIR-V and the chain. Each candidate goes through the whole
 * pipeline, so the result proves that a real program gets to the bug.
 */

#include "reducer/chain.h"
#include "reducer/job.h"
#include "reducer/soundness.h"
#include "reducer/spirv/program.h"

struct stage {
   struct nc_job *job;
   unsigned size;            /* of the input, in instructions */
   double seconds;           /* that the case took at the start */
   struct nc_result *faults; /* of the best program so far */
};

/* Returns whether `c` shows the finding. If so, `step` says where. */
static bool
shows_finding(struct stage *stage, struct nc_case c, const char **step)
{
   struct nc_job *job = stage->job;
   /* Passes that do end must have time to, before the one that does not. */
   c.timeout =
      nc_job_timeout(job, stage->size + 500, stage->seconds ? stage->seconds : c.timeout, false);
   struct nc_result *result = nc_case_run(NULL, &c);
   const struct nc_finding *finding = nc_result_find(result, job->finding->signature);
   if (finding)
      *step = ralloc_strdup(job, finding->step);
   if (finding && stage->seconds == 0)
      stage->seconds = result->seconds;
   ralloc_free(result);
   return finding;
}

static bool
chain_keeps(void *data, struct nc_variant *variant)
{
   struct stage *stage = data;
   struct nc_case c = stage->job->c;
   c.pipeline.chain = nc_as_chain_variant(variant)->chain;
   return shows_finding(stage, c, &stage->job->step);
}

void
nc_reduce_chain(struct nc_job *job)
{
   struct nc_pipeline *pipeline = &job->c.pipeline;
   struct stage stage = {.job = job, .size = MAX2(job->outcome->nir.from, job->outcome->spirv.to)};
   if (!pipeline->chain || !shows_finding(&stage, job->c, &job->step))
      return;

   struct nc_search search = {
      .space = &nc_chain_space,
      .best = &nc_chain_variant_create(pipeline->chain)->variant,
      .keeps = chain_keeps,
      .data = &stage,
   };
   nc_job_search(job, &search, &job->outcome->chain);
   ralloc_steal(job, search.best);
   pipeline->chain = nc_as_chain_variant(search.best)->chain;
   nc_set_outcome(job, passes, nc_as_chain_variant(search.best)->text);
}

/* Returns false if the program is invalid, or has lost its entry point. */
static bool
load_program(struct nc_program *program, struct nc_pipeline *pipeline)
{
   const struct nc_module *module = nc_module_from_spirv(
      program, pipeline->module->source, program->spirv.words, program->spirv.num_words);
   if (module->error || module->skip)
      return false;

   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      if (!entry->skip && !strcmp(entry->name, program->entry)) {
         pipeline->module = module;
         pipeline->entry = entry;
         return true;
      }
   }
   return false;
}

/* The kernel's own faults, up to the guilty step. */
static struct nc_result *
find_faults(const struct stage *stage, struct nc_case c, const char *step)
{
   c.checks |= NC_RUNNING_CHECKS | BITFIELD_BIT(NC_CHECK_ALIGNMENT);
   c.stop_before = strchr(step, ':') ? strchr(step, ':') + 1 : step;
   return nc_case_run(stage->job, &c);
}

static bool
program_keeps(void *data, struct nc_variant *variant)
{
   struct stage *stage = data;
   struct nc_case c = stage->job->c;
   const char *step;
   stage->size = variant->size;
   if (!load_program(nc_as_program(variant), &c.pipeline) || !shows_finding(stage, c, &step))
      return false;

   struct nc_result *faults = find_faults(stage, c, step);
   if (stage->faults && !nc_faults_are_among(&faults->faults, &stage->faults->faults)) {
      ralloc_free(faults);
      return false;
   }
   ralloc_free(stage->faults);
   stage->faults = faults;
   stage->job->step = step;
   return true;
}

static void
save_program(void *data, struct nc_variant *best)
{
   struct nc_job *job = ((struct stage *)data)->job;
   char *text = nc_spirv_disassemble(NULL, &nc_as_program(best)->spirv);
   ralloc_asprintf_append(&text, "; %s shows with\n;   %s\n", job->finding->signature,
                          nc_job_command(job, "repro.spvasm"));
   nc_job_write(job, "repro.spvasm", text);
   job->outcome->spirv.to = best->size;
   ralloc_free(text);
}

/* A program that needs no launch from a file's header can be run by itself. */
static bool
choose_launches(struct stage *stage, struct nc_variant *program)
{
   struct nc_case *c = &stage->job->c;
   const struct nc_case given = *c;
   util_dynarray_init(&c->launches, stage->job);
   c->invent = true;
   if (program_keeps(stage, program))
      return true;

   *c = given;
   return (given.launches.size || !given.invent) && program_keeps(stage, program);
}

void
nc_reduce_spirv(struct nc_job *job)
{
   struct nc_pipeline *pipeline = &job->c.pipeline;
   if (pipeline->shader || pipeline->module->environment == NC_ENV_NIR)
      return;

   struct stage stage = {.job = job};
   struct nc_program *program = nc_program_create(
      pipeline->module->words, pipeline->module->num_words, pipeline->entry->name);
   if (!choose_launches(&stage, &program->variant)) {
      ralloc_free(program);
      return;
   }

   struct nc_search search = {
      .space = &nc_spirv_space,
      .best = &program->variant,
      .keeps = program_keeps,
      .save = save_program,
      .data = &stage,
   };
   nc_job_search(job, &search, &job->outcome->spirv);
   ralloc_steal(job, search.best);
   load_program(nc_as_program(search.best), pipeline);
   nc_reduce_chain(job);
   save_program(&stage, search.best);
}
