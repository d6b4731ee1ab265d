/* SPDX-License-Identifier: MIT */

/* Reducing what the user gave: the SPIR-V or GLSL, and the chain. Each candidate goes through the
 * whole pipeline, so the result proves that a real program gets to the bug.
 */

#include <unistd.h>

#include "corpus/fossilize/fossilize.h"
#include "corpus/piglit/shader_test.h"
#include "reducer/calls.h"
#include "reducer/chain.h"
#include "reducer/job.h"
#include "reducer/lines.h"
#include "reducer/spirv/variant.h"
#include "reducer/ub_summary.h"
#include "report/finding_folder.h"
#include "runner/case/shared_state.h"
#include "support/process.h"

/* A shader can be run once the front end has linked it, which is among its first changes. */
#define SHADERS_TO_TRY 8
#define FEW_STEPS 20000
/* What a pipeline takes for an empty shader, counted in instructions. */
#define PIPELINE_OVERHEAD 500
/* Work is the sum of the sizes of all shaders that steps leave. A candidate gets this much, and
 * twice that of the input.
 */
#define LEAST_WORK 50000

struct stage {
   struct nc_job *job;
   unsigned index;  /* of the pipeline's stage whose program is being reduced */
   unsigned others; /* instructions in the programs of its other stages */
   unsigned size;   /* of the input, in instructions */
   double seconds;  /* that the case took at the start */
   uint64_t work;   /* likewise */

   /* Of the best program so far. */
   bool examined, went_wider;
   struct nc_ub_summary ub, wider_ub; /* on `launch`, and on all of the case's launches */
   const struct nc_launch *launch;    /* or NULL */
   unsigned num_args;
};

static void
spend_work(void *data, UNUSED const char *step, const struct nc_snapshot *before,
           const struct nc_snapshot *after)
{
   int64_t *work_left = data;
   if (before != after && (*work_left -= after->instructions) < 0)
      _exit(0);
}

/* Returns whether `c` shows the finding. If so, `step` says where. */
static bool
shows_finding(struct stage *stage, struct nc_case c, const char **step)
{
   struct nc_job *job = stage->job;
   /* Passes that do end must have time to, before the one that does not. */
   c.timeout = nc_job_timeout(job, stage->size + PIPELINE_OVERHEAD,
                              stage->seconds ? stage->seconds : c.timeout, false);
   /* A smaller program can be far more work, as when a chain of sums without its branches is
    * multiplied out. Other deltas get rid of that sooner.
    */
   int64_t work_left = LEAST_WORK + 2 * stage->work;
   if (stage->work && job->finding->check != NC_CHECK_HANG) {
      c.on_step = spend_work;
      c.data = &work_left;
   }
   const struct nc_step_id id = nc_step_id_parse(job->step);
   if (id.position == NC_AT_STEP && !c.until.analysis &&
       !(c.checks & BITFIELD_BIT(NC_CHECK_CONTRACT)))
      c.suspect = id.pass;
   struct nc_result *result = nc_case_run(NULL, &c);
   const struct nc_finding *finding = nc_result_find(result, job->finding->signature);
   if (finding)
      *step = ralloc_strdup(job, finding->step);
   if (finding && stage->seconds == 0) {
      stage->seconds = result->seconds;
      util_dynarray_foreach(&result->history, struct nc_step_mark, mark)
         stage->work += mark->instructions;
   }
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

/* Returns false if some stage cannot follow the one before. `kept` has a bit for each, by order. */
static bool
keep_stages(void *mem_ctx, struct nc_pipeline *pipeline, unsigned kept)
{
   const struct nc_module *whole = pipeline->module;
   struct nc_module *part = ralloc_memdup(mem_ctx, whole, sizeof(*whole));
   part->num_stages = 0;
   u_foreach_bit(i, kept) {
      if (part->num_stages && !nc_stage_follows(part->stages[part->num_stages - 1].entry->stage,
                                                whole->stages[i].entry->stage))
         return false;
      part->stages[part->num_stages++] = whole->stages[i];
   }

   pipeline->module = part->num_stages > 1 ? part : part->stages[0].module;
   if (part->num_stages == 1)
      pipeline->entry = part->stages[0].entry;
   return true;
}

/* A launch is for the first stage's inputs, so each choice of stages needs its own. */
bool
nc_reduce_stages(struct nc_job *job)
{
   const struct nc_module *module = job->c.pipeline.module;
   if (!module || module->environment != NC_ENV_VULKAN)
      return false;

   for (unsigned count = 1; count < module->num_stages; count++) {
      for (unsigned kept = 1; kept < BITFIELD_BIT(module->num_stages); kept++) {
         struct nc_case c = job->c;
         c.launches = nc_array(job);
         c.invent = true;
         if (util_bitcount(kept) != count || !keep_stages(job, &c.pipeline, kept))
            continue;
         if (nc_interrupted() || (job->deadline && nc_now() > job->deadline))
            return false;

         const struct nc_finding *finding =
            nc_result_find(nc_case_run(job, &c), job->finding->signature);
         if (finding) {
            job->c = nc_case_for_finding(job, &c, finding);
            job->finding = finding;
            job->step = finding->step;
            return true;
         }
      }
   }
   return false;
}

/* Puts the program in place of one stage's. Returns false if it is invalid, or has lost its entry
 * point.
 */
static bool
load_program(struct nc_spirv_variant *program, struct nc_pipeline *pipeline, unsigned index)
{
   const struct nc_entry_point old = nc_stage_source(pipeline, &pipeline->stages[index]);
   struct nc_module *module = nc_module_from_spirv(program, old.module->source,
                                                   program->spirv.words, program->spirv.num_words);
   if (module->error || module->skip)
      return false;

   module->recorded = old.module->recorded;
   struct nc_entry_point loaded = {module, NULL};
   util_dynarray_foreach(&loaded.module->entries, struct nc_entry, entry) {
      if (!entry->skip && entry->stage == old.entry->stage &&
          !strcmp(entry->spirv_name, program->entry))
         loaded.entry = entry;
   }
   if (loaded.entry && pipeline->module->num_stages) {
      struct nc_module *linked = ralloc_memdup(program, pipeline->module, sizeof(*linked));
      linked->stages[index] = loaded;
      pipeline->module = linked;
   } else if (loaded.entry) {
      pipeline->module = loaded.module;
      pipeline->entry = loaded.entry;
   }
   return loaded.entry;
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
   stage->size = stage->others + variant->size;
   if (!load_program(nc_as_spirv_variant(variant), &c.pipeline, stage->index) ||
       !shows_finding(stage, c, &step) || !is_sound(stage, c))
      return false;
   stage->job->step = step;
   return true;
}

static void
write_program(struct nc_job *job, unsigned index, const struct nc_spirv *spirv)
{
   const struct nc_pipeline *pipeline = &job->c.pipeline;
   const struct nc_module *module = nc_stage_source(pipeline, &pipeline->stages[index]).module;
   char *text = nc_disassemble_recorded(NULL, spirv, module->recorded);
   ralloc_asprintf_append(&text, "; %s shows with\n;   %s\n", job->finding->signature,
                          nc_job_command(job, nc_job_spirv_operand(job)));
   nc_job_write(job, nc_job_spirv_file(job, index), text);
   ralloc_free(text);
}

static void
save_program(void *data, struct nc_variant *best)
{
   const struct stage *stage = data;
   write_program(stage->job, stage->index, &nc_as_spirv_variant(best)->spirv);
   stage->job->result->spirv.to = stage->others + best->size;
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

static void
reduce_program(struct stage *stage, struct nc_spirv_variant **program)
{
   struct nc_job *job = stage->job;
   struct nc_search search = {
      .domain = &nc_spirv_domain,
      .best = &(*program)->variant,
      .keeps = program_keeps,
      .save = save_program,
      .data = stage,
   };
   struct nc_size_change own = {0};
   nc_job_search(job, &search, &own);
   ralloc_steal(job, search.best);
   *program = nc_as_spirv_variant(search.best);
   load_program(*program, &job->c.pipeline, stage->index);
   job->result->spirv.to = stage->others + own.to;
}

/* The last stage goes first, as an output can only go when nothing reads it. */
void
nc_reduce_spirv(struct nc_job *job)
{
   struct nc_pipeline *pipeline = &job->c.pipeline;
   if (pipeline->stages[0].shader || pipeline->module->environment == NC_ENV_NIR ||
       pipeline->module->environment == NC_ENV_GLSL)
      return;

   const unsigned count = MAX2(pipeline->module->num_stages, 1);
   struct nc_spirv_variant *programs[NC_MAX_STAGES];
   unsigned size = 0;
   for (unsigned i = 0; i < count; i++) {
      const struct nc_entry_point source = nc_stage_source(pipeline, &pipeline->stages[i]);
      programs[i] = nc_spirv_variant_create(source.module->words, source.module->num_words,
                                            source.entry->spirv_name);
      ralloc_steal(job, programs[i]);
      size += programs[i]->variant.size;
   }

   struct stage stage = {.job = job, .others = size - programs[0]->variant.size};
   if (!choose_launches(&stage, &programs[0]->variant))
      return;

   job->result->spirv = (struct nc_size_change){size, size};
   for (unsigned i = 0; count > 1 && i < count; i++)
      write_program(job, i, &programs[i]->spirv);
   for (stage.index = count; stage.index-- > 0 && job->result->stop == NC_STOP_MINIMAL;) {
      stage.others = job->result->spirv.to - programs[stage.index]->variant.size;
      reduce_program(&stage, &programs[stage.index]);
   }
   nc_reduce_chain(job);
   for (unsigned i = 0; i < count; i++)
      write_program(job, i, &programs[i]->spirv);
}

/* Returns false if it is no test any more, or has lost the case's program. */
static bool
load_shader_test(struct nc_text_variant *test, struct nc_pipeline *pipeline)
{
   struct nc_module *module = rzalloc(test, struct nc_module);
   *module = (struct nc_module){pipeline->module->source, .entries = nc_array(module)};
   if (nc_module_adopt_shader_test(module, test->text) || module->skip)
      return false;

   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      if (!strcmp(entry->name, "main") || !strcmp(entry->name, pipeline->entry->name)) {
         pipeline->module = module;
         pipeline->entry = entry;
         return true;
      }
   }
   return false;
}

static bool
shader_test_keeps(void *data, struct nc_variant *variant)
{
   struct stage *stage = data;
   struct nc_case c = stage->job->c;
   const char *step;
   if (!load_shader_test(nc_as_text_variant(variant), &c.pipeline) ||
       !shows_finding(stage, c, &step) || !is_sound(stage, c))
      return false;
   stage->job->step = step;
   return true;
}

/* Its launches are its own draws, and invented ones. */
void
nc_reduce_shader_test(struct nc_job *job)
{
   struct nc_pipeline *pipeline = &job->c.pipeline;
   if (pipeline->stages[0].shader || pipeline->module->environment != NC_ENV_GLSL)
      return;

   const struct nc_case given = job->c;
   struct stage stage = {.job = job, .size = job->result->nir.from};
   struct nc_search search = {
      .domain = &nc_lines_domain,
      .best = &nc_text_variant_create(pipeline->module->text)->variant,
      .keeps = shader_test_keeps,
      .data = &stage,
   };
   job->c.launches = nc_array(job);
   job->c.invent = pipeline->wants_frame = true;
   if (shader_test_keeps(&stage, search.best)) {
      nc_job_search(job, &search, &(struct nc_size_change){0});
      load_shader_test(nc_as_text_variant(search.best), pipeline);
      nc_job_write(job, NC_SHADER_TEST_FILE, pipeline->module->text);
   } else {
      job->c = given;
   }
   ralloc_steal(job, search.best);
}
