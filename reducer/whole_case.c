/* SPDX-License-Identifier: MIT */

/* Reducing what the user gave: the SPIR-V and the chain. Each candidate goes through the whole
 * pipeline, so the result proves that a real program gets to the bug.
 */

#include <unistd.h>

#include "reducer/chain.h"
#include "reducer/job.h"
#include "reducer/spirv/variant.h"
#include "reducer/ub_summary.h"
#include "runner/case/shared_state.h"
#include "support/process.h"

/* A shader can be run once the front end has linked it, which is among its first changes. */
#define SHADERS_TO_TRY 8
#define FEW_STEPS 20000
/* What a pipeline takes for an empty shader, counted in instructions. */
#define PIPELINE_OVERHEAD 500

struct stage {
   struct nc_job *job;
   unsigned size;  /* of the input, in instructions */
   double seconds; /* that the case took at the start */

   /* Of the best program so far. */
   bool examined, went_wider;
   struct nc_ub_summary ub, wider_ub; /* on `launch`, and on all of the case's launches */
   const struct nc_launch *launch;    /* or NULL */
   unsigned num_args;
};

/* Returns whether `c` shows the finding. If so, `step` says where. */
static bool
shows_finding(struct stage *stage, struct nc_case c, const char **step)
{
   struct nc_job *job = stage->job;
   /* Passes that do end must have time to, before the one that does not. */
   c.timeout = nc_job_timeout(job, stage->size + PIPELINE_OVERHEAD,
                              stage->seconds ? stage->seconds : c.timeout, false);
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
   struct stage stage = {.job = job, .size = MAX2(job->result->nir.from, job->result->spirv.to)};
   if (!pipeline->chain || !shows_finding(&stage, job->c, &job->step))
      return;

   struct nc_search search = {
      .domain = &nc_chain_domain,
      .best = &nc_chain_variant_create(pipeline->chain)->variant,
      .keeps = chain_keeps,
      .data = &stage,
   };
   nc_job_search(job, &search, &job->result->chain);
   ralloc_steal(job, search.best);
   pipeline->chain = nc_as_chain_variant(search.best)->chain;
   job->result->passes = nc_job_share(job, nc_as_chain_variant(search.best)->text);
}

/* Returns false if the program is invalid, or has lost its entry point. */
static bool
load_program(struct nc_spirv_variant *program, struct nc_pipeline *pipeline)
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

/* Shared with the child that examines a program. */
struct examination {
   struct nc_ub_summary ub, wider_ub;
   bool went_wider;
   unsigned num_args;
   char launch[1 << 20]; /* if a new one was needed */
};

struct examiner {
   const struct stage *stage;
   const struct nc_case *c;
   struct examination *examination;
   unsigned tried;
};

/* Inventing launches costs many runs, so one serves until the program loses an argument. Once that
 * run is short the others are tried too, lest a fault hide in code that it passes by.
 */
static void
examine(void *data, UNUSED const char *step, const struct nc_snapshot *before,
        const struct nc_snapshot *after)
{
   struct examiner *examiner = data;
   const struct stage *stage = examiner->stage;
   struct examination *examination = examiner->examination;
   if (before == after)
      return;

   struct nc_ub_summary known = stage->ub;
   const struct nc_launch *launch = stage->launch;
   examination->num_args = util_dynarray_num_elements(&after->interface->args, struct nc_arg);
   if (!launch || examination->num_args != stage->num_args) {
      launch = nc_choose_launch(NULL, examiner->c, after->shader, after->interface);
      nc_set_text(examination->launch, launch ? nc_launch_write(NULL, launch) : "");
      known.steps = 0;
   }

   struct nc_case c = *examiner->c;
   c.invent = false;
   examination->ub =
      nc_summarize_ub(&c, after->shader, after->interface, launch, stage->examined ? &known : NULL);
   const uint64_t steps = examination->ub.steps;
   if (steps && (stage->went_wider || steps < FEW_STEPS)) {
      examination->wider_ub =
         nc_summarize_ub(examiner->c, after->shader, after->interface, NULL, NULL);
      examination->wider_ub.not_run = false; /* That is also so if it stores nothing. */
      examination->went_wider = true;
   }
   if (!examination->ub.not_run || *examination->ub.faults || ++examiner->tried == SHADERS_TO_TRY)
      _exit(0);
}

/* Looks at the first shader that can be run, which is the nearest to the source. If it has gained
 * no undefined behaviour, it becomes the reference.
 */
static bool
is_sound(struct stage *stage, struct nc_case c)
{
   struct examination *examination = nc_shared_alloc(sizeof(*examination));
   struct examiner examiner = {stage, &c, examination, 0};
   examination->ub.not_run = true;
   c.checks = BITFIELD_BIT(NC_CHECK_INVALID_IR);
   c.on_step = examine;
   c.data = &examiner;
   ralloc_free(nc_case_run(NULL, &c));

   const bool sound =
      !stage->examined ||
      (nc_ub_within(&examination->ub, &stage->ub) &&
       (!stage->went_wider || nc_ub_within(&examination->wider_ub, &stage->wider_ub)));
   if (sound) {
      char *error;
      if (*examination->launch || examination->num_args != stage->num_args)
         stage->launch = *examination->launch
                            ? nc_launch_read(stage->job, examination->launch, 1, &error)
                            : NULL;
      stage->ub = examination->ub;
      stage->wider_ub = examination->wider_ub;
      stage->went_wider = examination->went_wider;
      stage->num_args = examination->num_args;
      stage->examined = true;
   }
   nc_shared_free(examination, sizeof(*examination));
   return sound;
}

static bool
program_keeps(void *data, struct nc_variant *variant)
{
   struct stage *stage = data;
   struct nc_case c = stage->job->c;
   const char *step;
   stage->size = variant->size;
   if (!load_program(nc_as_spirv_variant(variant), &c.pipeline) ||
       !shows_finding(stage, c, &step) || !is_sound(stage, c))
      return false;
   stage->job->step = step;
   return true;
}

static void
save_program(void *data, struct nc_variant *best)
{
   struct nc_job *job = ((struct stage *)data)->job;
   char *text = nc_spirv_disassemble(NULL, &nc_as_spirv_variant(best)->spirv);
   ralloc_asprintf_append(&text, "; %s shows with\n;   %s\n", job->finding->signature,
                          nc_job_command(job, "repro.spvasm"));
   nc_job_write(job, "repro.spvasm", text);
   job->result->spirv.to = best->size;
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
   if (pipeline->stages[0].shader || pipeline->module->environment == NC_ENV_NIR)
      return;

   struct stage stage = {.job = job};
   struct nc_spirv_variant *program = nc_spirv_variant_create(
      pipeline->module->words, pipeline->module->num_words, pipeline->entry->name);
   if (!choose_launches(&stage, &program->variant)) {
      ralloc_free(program);
      return;
   }

   struct nc_search search = {
      .domain = &nc_spirv_domain,
      .best = &program->variant,
      .keeps = program_keeps,
      .save = save_program,
      .data = &stage,
   };
   nc_job_search(job, &search, &job->result->spirv);
   ralloc_steal(job, search.best);
   load_program(nc_as_spirv_variant(search.best), pipeline);
   nc_reduce_chain(job);
   save_program(&stage, search.best);
}
