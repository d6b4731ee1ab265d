/* SPDX-License-Identifier: MIT */

#include "reducer/job.h"

#include "corpus/fossilize/fossilize.h"
#include "corpus/compile/flags.h"
#include "corpus/spirv/spirv.h"
#include "ir/stage_names.h"
#include "passes/chain/chain.h"
#include "passes/table/loaded.h"
#include "passes/target.h"
#include "reducer/calls.h"
#include "report/finding_folder.h"

/* A pass needs about a microsecond for an instruction, and a pipeline has some hundred passes. */
#define SECONDS_AN_INSTRUCTION 2e-4
#define LEAST_HANG_SECONDS 0.05
#define LEAST_SECONDS 1.0

const char *
nc_job_share(struct nc_job *job, const char *text)
{
   char *copy = job->shared->texts + job->shared->used;
   const size_t room = sizeof(job->shared->texts) - job->shared->used;
   snprintf(copy, room, "%s", text);
   job->shared->used += MIN2(strlen(copy) + 1, room - 1);
   return copy;
}

void
nc_job_search(struct nc_job *job, struct nc_search *search, struct nc_size_change *size_change)
{
   if (job->options->is_minimal)
      return;
   if (!size_change->from)
      size_change->from = search->best->size;
   search->deadline = job->deadline;
   search->progress = job->options->progress;

   const enum nc_stop stop = nc_search_run(search);
   job->result->stop = MAX2(job->result->stop, stop);
   job->result->tries += search->tries;
   size_change->to = search->best->size;
}

bool
nc_job_write(struct nc_job *job, const char *name, const char *text)
{
   void *mem_ctx = ralloc_context(NULL);
   char *error;
   const bool written =
      nc_finding_folder_write(mem_ctx, job->folder, job->origin, name, text, &error);
   if (!written)
      job->result->note = nc_job_share(job, error);
   ralloc_free(mem_ctx);
   return written;
}

void
nc_job_save(struct nc_job *job, const struct nc_reproducer *reproducer)
{
   struct nc_reproducer saved = *reproducer;
   if (job->keeps_input && saved.chain)
      saved.carrier = job->input;
   saved.carrier.launch = job->keeps_input ? job->input.launch : NULL;

   char *text = nc_reproducer_write(NULL, &saved);
   if (nc_job_write(job, NC_REPRODUCER_FILE, text))
      job->result->reproducer = NC_REPRODUCER_FILE;
   ralloc_free(text);
}

struct nc_carrier
nc_job_carrier(struct nc_job *job)
{
   const struct nc_pipeline *pipeline = &job->c.pipeline;
   struct nc_carrier carrier = {
      .passes = pipeline->chain ? nc_chain_text(job, pipeline->chain) : NULL,
      .no_front_end = pipeline->no_front_end,
   };
   if (pipeline->stages[0].shader) {
      carrier.nir = nc_stages_write(job, pipeline->stages);
      nc_foreach_stage(stage, pipeline)
         carrier.interfaces[stage - pipeline->stages] = stage->interface;
      return carrier;
   }

   if (pipeline->module->environment == NC_ENV_GLSL) {
      carrier.shader_test = pipeline->module->text;
      carrier.entry[0] = pipeline->module->num_stages ? NULL : pipeline->entry->name;
      return carrier;
   }

   char *nir = ralloc_strdup(job, "");
   for (unsigned i = 0; i < MAX2(pipeline->module->num_stages, 1); i++) {
      const struct nc_entry_point source = nc_stage_source(pipeline, &pipeline->stages[i]);
      const struct nc_spirv spirv = {(uint32_t *)source.module->words, source.module->num_words};
      if (spirv.words) {
         carrier.spirv[i] = nc_disassemble_recorded(job, &spirv, source.module->recorded);
         carrier.entry[i] = source.entry->name;
      } else {
         const char *text = nc_entry_text(job, source);
         ralloc_asprintf_append(&nir, "%s%s", i ? "\n" : "", text + (i ? strspn(text, "\n") : 0));
         carrier.nir = nir;
         carrier.interfaces[i] =
            pipeline->module->source->stages.size ? NULL : source.entry->interface;
      }
   }
   return carrier;
}

const char *
nc_job_spirv_file(struct nc_job *job, unsigned stage)
{
   const struct nc_module *module = job->c.pipeline.module;
   return module->num_stages
             ? ralloc_asprintf(job, "repro.%s.spvasm",
                               nc_stage_extension(module->stages[stage].entry->stage))
             : NC_SPIRV_FILE;
}

const char *
nc_job_spirv_operand(const struct nc_job *job)
{
   const struct nc_module *module = job->c.pipeline.module;
   return module && module->num_stages ? NC_SPIRV_PIPELINE : NC_SPIRV_FILE;
}

static const char *
check_names(struct nc_job *job)
{
   char *names = ralloc_strdup(job, "");
   u_foreach_bit(check, job->c.checks)
      ralloc_asprintf_append(&names, "%s%s", *names ? "," : "", nc_checks[check].name);
   return names;
}

char *
nc_job_command(struct nc_job *job, const char *file)
{
   const struct nc_pipeline *pipeline = &job->c.pipeline;
   char *command = ralloc_asprintf(job, "nircheck run --target %s --address-bits %u",
                                   pipeline->target->name, pipeline->target->caps.address_bits);
   if (pipeline->target->natural_arg_align)
      ralloc_strcat(&command, " --arg-align natural");
   if (pipeline->no_front_end)
      ralloc_strcat(&command, " --no-front-end");
   if (pipeline->chain)
      ralloc_asprintf_append(&command, " --passes %s",
                             nc_shell_word(job, nc_chain_text(job, pipeline->chain)));
   if (job->c.seed)
      ralloc_asprintf_append(&command, " --seed %u", job->c.seed);
   if (job->c.num_invented)
      ralloc_asprintf_append(&command, " --launches %u", job->c.num_invented);
   if (job->c.focus)
      ralloc_asprintf_append(&command, " --focus %s", nc_shell_word(job, job->c.focus));
   if (job->c.prove)
      ralloc_strcat(&command, " --prove");
   if (job->c.checks != NC_ALL_CHECKS)
      ralloc_asprintf_append(&command, " --checks %s", check_names(job));
   if (job->finding->check == NC_CHECK_HANG)
      ralloc_asprintf_append(&command, " --timeout %g", job->c.timeout);
   if (job->c.max_bytes != (size_t)NC_USUAL_MEGABYTES << 20)
      ralloc_asprintf_append(&command, " --memory %zu", job->c.max_bytes >> 20);
   ralloc_asprintf_append(&command, " %s%s", nc_load_arguments(job, true), file);
   return command;
}

/* A loop that never ends has often bloated the shader by the round in which that is plain. */
const char *
nc_job_entry_step(struct nc_job *job)
{
   return job->finding->kind == NC_KIND_LIVELOCK ? ralloc_asprintf(job, "%s#1", job->finding->pass)
                                                 : job->step;
}

bool
nc_job_is_timed(const struct nc_job *job)
{
   return job->finding->check == NC_CHECK_HANG && job->finding->kind != NC_KIND_LIVELOCK;
}

double
nc_job_timeout(const struct nc_job *job, unsigned size, double seconds, bool patient)
{
   const bool hang = nc_job_is_timed(job);
   const double base = hang && !patient ? LEAST_HANG_SECONDS : LEAST_SECONDS;
   return MIN2(base + size * SECONDS_AN_INSTRUCTION + (hang ? 0 : 4 * seconds), job->c.timeout);
}
