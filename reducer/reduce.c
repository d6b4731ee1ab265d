/* SPDX-License-Identifier: MIT */

/* The order of a reduction. A pipeline first loses the stages that it can. Then comes the step's
 * input, as that is quick and is what a developer reads; then the chain and the SPIR-V, which make
 * the carrier small. After each, the reproducer is settled: of the ways to its step, it gets the
 * simplest that a replay confirms.
 */

#include "reducer/reduce.h"

#include "passes/target.h"
#include "reducer/calls.h"
#include "reducer/export.h"
#include "reducer/job.h"
#include "report/finding_folder.h"
#include "support/file.h"
#include "support/process.h"

#include "util/blob.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

static bool
may_go_on(const struct nc_job *job)
{
   return job->result->stop == NC_STOP_MINIMAL && !job->result->note && !nc_interrupted();
}

/* That of each stage, one after another; or NULL. */
static char *
read_reduced_spirv(struct nc_job *job)
{
   char *error, *all = NULL;
   for (unsigned i = 0; job->result->spirv.from && i < MAX2(job->c.pipeline.module->num_stages, 1);
        i++) {
      char *text =
         nc_read_text(job, nc_path_join(job, job->folder, nc_job_spirv_file(job, i)), &error);
      all = all && text ? ralloc_asprintf(job, "%s\n%s", all, text) : text;
   }
   return all;
}

/* Or NULL. */
static char *
read_shader_test(struct nc_job *job, const char *folder)
{
   char *error;
   return nc_read_text(job, nc_path_join(job, folder, NC_SHADER_TEST_FILE), &error);
}

static void
write_exports(struct nc_job *job)
{
   const char *shader_test = read_shader_test(job, job->folder);
   const struct nc_export subject = {
      .c = &job->c,
      .finding = job->replay->finding,
      .reproducer = job->settled,
      .stages = job->replay->stages,
      .before = job->replay->stepped[0].shader,
      .consumer = job->replay->stepped[1].shader,
      .after = job->replay->output,
      .spirv = read_reduced_spirv(job),
      .shader_test = shader_test,
      .command = nc_job_command(job, shader_test ? NC_SHADER_TEST_FILE : nc_job_spirv_operand(job)),
      .hurried = job->result->stop != NC_STOP_MINIMAL,
   };
   const char *shortfall = NULL;
   if (subject.before)
      nc_job_write(job, "test.cpp", nc_export_test(job, &subject, &shortfall));
   nc_job_write(job, "issue.md", nc_export_issue(job, &subject, shortfall));
}

static const struct nc_replay *
replay_for(void *mem_ctx, const struct nc_job *job, const struct nc_reproducer *reproducer)
{
   const struct nc_case limits = {
      .pipeline.target = job->c.pipeline.target,
      .checks = job->c.checks,
      .timeout = job->c.timeout,
      .max_bytes = job->c.max_bytes,
   };
   return nc_replay(mem_ctx, reproducer, NC_REPRODUCER_FILE, &limits);
}

/* Saves the reproducer if, written out and read back, it shows the finding. */
static bool
confirm(struct nc_job *job, const struct nc_reproducer *proposed)
{
   void *mem_ctx = ralloc_context(job);
   char *error;
   struct nc_reproducer *reproducer =
      nc_reproducer_read(mem_ctx, nc_reproducer_write(mem_ctx, proposed), &error);
   const struct nc_replay *replay = reproducer ? replay_for(mem_ctx, job, reproducer) : NULL;
   if (!replay || !replay->finding) {
      ralloc_free(mem_ctx);
      return false;
   }

   reproducer->step = replay->step;
   reproducer->follows = reproducer->chain || nc_step_id_parse(replay->step).position != NC_AT_STEP
                            ? NULL
                            : replay->follows;
   reproducer->message = replay->finding->message;
   nc_job_save(job, reproducer);
   job->result->step = nc_job_share(job, replay->finding->step);
   job->result->message = nc_job_share(job, replay->finding->message);
   job->result->detail = nc_job_share(job, replay->finding->detail);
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
   if (job->result->passes && *job->result->passes)
      reproducer.carrier.passes = job->result->passes;
   if (util_bitcount(reproducer.stages) <= 2)
      return reproducer.nir && confirm(job, &reproducer);

   /* A driver links all its stages at once, and a chain two at a time. */
   const unsigned all = reproducer.stages;
   for (unsigned rest = all; util_bitcount(rest) > 1; rest &= rest - 1) {
      const unsigned second = rest & (rest - 1);
      reproducer.stages = rest & ~(second & (second - 1));
      if (confirm(job, &reproducer))
         return true;
   }
   return false;
}

/* A whole driver derives a step's arguments from the shader. With those of a carrier that lacks
 * the finding, the step could fail under the same signature for a reason of our making.
 */
static bool
carrier_suits(const struct nc_job *job, struct nc_reproducer reproducer)
{
   if (!job->c.pipeline.target->type->front_end)
      return true;

   void *mem_ctx = ralloc_context(NULL);
   reproducer.nir = NULL;
   const bool shows = replay_for(mem_ctx, job, &reproducer)->finding;
   ralloc_free(mem_ctx);
   return shows;
}

static bool
confirm_carrier(struct nc_job *job, struct nc_reproducer reproducer)
{
   const struct nc_carrier carrier = nc_job_carrier(job);
   reproducer.chain = NULL;
   reproducer.step = nc_job_entry_step(job);

   /* Where the pipeline starts from NIR, the reduced shader may find its own way to the step. */
   if (carrier.nir && reproducer.nir) {
      struct nc_stage stages[NC_MAX_STAGES];
      const char *error =
         nc_read_stages(job, job->c.pipeline.target, reproducer.nir, reproducer.interfaces, stages);
      reproducer.carrier = carrier;
      reproducer.carrier.nir = error ? NULL : nc_stages_write(job, stages);
      memcpy(reproducer.carrier.interfaces, reproducer.interfaces, sizeof(reproducer.interfaces));
      if (!error && carrier_suits(job, reproducer) && confirm(job, &reproducer))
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
   const char *text = nc_read_text(job, nc_path_join(job, job->folder, NC_REPRODUCER_FILE), &error);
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
   job->result->nir = (struct nc_size_change){0};
   return confirm_carrier(job, job->heading);
}

/* Makes `carrier` the job's case, if it shows the finding by itself. */
static bool
take_up(struct nc_job *job, struct nc_carrier carrier, const struct nc_launch *launch)
{
   struct nc_reproducer *whole = ralloc_memdup(job, job->options->start, sizeof(*whole));
   whole->signature = job->finding->signature;
   whole->chain = whole->nir = NULL;
   whole->stages = 0;
   whole->carrier = carrier;
   whole->launch = launch;
   const struct nc_replay *replay = replay_for(job, job, whole);
   if (!replay->finding)
      return false;

   job->c = nc_case_for_finding(job, &replay->c, job->finding);
   job->c.invent = true;
   job->step = replay->finding->step;
   return true;
}

static void
read_spirv_beside(struct nc_job *job, const char *folder, struct nc_carrier *carrier)
{
   static const char *const endings[] = {"",      "task.", "mesh.", "vert.",
                                         "tesc.", "tese.", "geom.", "frag."};
   unsigned count = 0;
   memset(carrier->spirv, 0, sizeof(carrier->spirv));
   for (unsigned i = 0; i < ARRAY_SIZE(endings) && count < NC_MAX_STAGES; i++) {
      char *error, *path = ralloc_asprintf(job, "%s/repro.%sspvasm", folder, endings[i]);
      carrier->spirv[count] = nc_read_text(job, path, &error);
      count += carrier->spirv[count] != NULL;
   }
}

/* A reproducer's own case is one step. The later stages need the whole pipeline, and go on from
 * the SPIR-V or GLSL beside it, which is the smaller, or else from its carrier.
 */
static void
return_to_input(struct nc_job *job)
{
   const char *folder = nc_path_folder(job, job->options->start_path);
   struct nc_carrier carriers[] = {job->input, job->input};
   read_spirv_beside(job, folder, &carriers[0]);
   carriers[0].shader_test = read_shader_test(job, folder);
   carriers[0].nir = NULL;

   for (unsigned i = 0; i < ARRAY_SIZE(carriers); i++) {
      const struct nc_carrier carrier = carriers[i];
      if ((carrier.spirv[0] || carrier.nir || carrier.shader_test) &&
          ((carrier.launch && take_up(job, carrier, carrier.launch)) ||
           take_up(job, carrier, NULL)))
         return;
   }
}

static void
run_stages(struct nc_job *job)
{
   const bool has_nir = reduce_nir(job);
   if (!has_nir && !fall_back_on_carrier(job)) {
      if (!job->result->note)
         job->result->note = nc_interrupted() ? "interrupted" : "the finding does not show again";
      return;
   }
   if ((job->options->nir_only && has_nir) || !may_go_on(job))
      return;

   if (job->options->start)
      return_to_input(job);
   if (may_go_on(job))
      nc_reduce_chain(job);
   if (job->result->chain.from && job->settled) {
      job->input.passes = job->result->passes;
      nc_job_save(job, job->settled);
   }
   if (may_go_on(job))
      nc_reduce_spirv(job);
   if (may_go_on(job))
      nc_reduce_shader_test(job);
   job->keeps_input &= !may_go_on(job);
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
      .address_bits = target->caps.address_bits,
      .natural_arg_align = target->natural_arg_align,
      .seed = job->c.seed,
      .timeout = nc_job_is_timed(job) ? job->c.timeout : 0,
      .megabytes = strstr(finding->signature, "-out-of-memory") ? job->c.max_bytes >> 20 : 0,
      .location = start && start->location ? start->location
                  : *finding->location     ? finding->location
                                           : NULL,
      .launch = *finding->launch ? nc_launch_read(job, finding->launch, 1, &error)
                : start          ? start->launch
                                 : NULL,
   };
}

static void
note_input(struct nc_job *job)
{
   const struct nc_reproducer *start = job->options->start;
   job->keeps_input = !job->options->nir_only;
   job->input = start ? start->carrier : nc_job_carrier(job);
   if (!start)
      job->input.launch = job->heading.launch;

   struct nc_reproducer origin = start ? *start : job->heading;
   origin.message = NULL;
   origin.carrier = job->input;
   char *text = nc_reproducer_write(NULL, &origin);
   job->origin = XXH64(text, strlen(text), 0);
   ralloc_free(text);
}

static const char *
folder_signature(const struct nc_job *job)
{
   return job->options->signature ? job->options->signature : job->finding->signature;
}

static void
choose_folder(struct nc_job *job)
{
   const struct nc_reduce_options *options = job->options;
   const char *signature = folder_signature(job);
   if (options->start)
      job->folder_name =
         nc_finding_folder_resumable(job, options->output, signature, options->start_path);
   job->resumes = job->folder_name;
   if (!job->resumes)
      job->folder_name = nc_finding_folder_vacant(job, options->output, signature);
   job->folder = nc_path_join(job, options->output, job->folder_name);
}

static struct nc_job *
create_job(const struct nc_case *c, const struct nc_finding *finding,
           const struct nc_reduce_options *options)
{
   struct nc_job *job = rzalloc(NULL, struct nc_job);
   job->options = options;
   job->finding = finding;
   job->step = finding->step;
   job->deadline = options->time > 0 ? nc_now() + options->time : 0;
   job->shared = nc_shared_alloc(sizeof(*job->shared));
   job->result = &job->shared->result;
   *job->result = (struct nc_reduction){
      .step = finding->step, .message = finding->message, .detail = finding->detail};
   job->c = nc_case_for_finding(job, c, finding);
   describe(job);
   note_input(job);
   choose_folder(job);
   return job;
}

static int
run_job(void *data, UNUSED struct blob *answer)
{
   struct nc_job *job = data;
   if (!job->options->start && nc_reduce_stages(job)) {
      describe(job);
      job->input = nc_job_carrier(job);
      job->input.launch = job->heading.launch;
   }
   run_stages(job);
   if (job->replay)
      write_exports(job);
   return 0;
}

static const char *
why_not_minimal(enum nc_stop stop)
{
   return stop == NC_STOP_MINIMAL ? NULL : nc_stop_text(stop);
}

static struct nc_reduction
conclude(void *mem_ctx, const struct nc_job *job)
{
   struct nc_reduction result = *job->result;
   if (result.note || !result.reproducer) {
      const char *why = result.note ? result.note : nc_stop_text(result.stop);
      return (struct nc_reduction){.note = ralloc_strdup(mem_ctx, why), .stop = result.stop};
   }

   const char *folder = nc_finding_folder_close(
      mem_ctx, job->options->output, folder_signature(job), job->folder_name, job->origin,
      result.stop == NC_STOP_MINIMAL, job->resumes);
   result.reproducer = nc_path_join(mem_ctx, folder, NC_REPRODUCER_FILE);
   result.note = why_not_minimal(result.stop);
   result.step = ralloc_strdup(mem_ctx, result.step);
   result.message = ralloc_strdup(mem_ctx, result.message);
   result.detail = ralloc_strdup(mem_ctx, result.detail);
   result.passes = ralloc_strdup(mem_ctx, result.passes);
   return result;
}

struct nc_reduction
nc_reduce(void *mem_ctx, const struct nc_case *c, const struct nc_finding *finding,
          const struct nc_reduce_options *options)
{
   struct nc_job *job = create_job(c, finding, options);
   if (nc_call_in_child(run_job, job, (struct nc_child_limits){0}, NULL, NULL) != 0)
      job->result->stop = NC_STOP_DIED;
   if (nc_interrupted())
      job->result->stop = NC_STOP_INTERRUPTED;

   const struct nc_reduction reduction = conclude(mem_ctx, job);
   nc_shared_free(job->shared, sizeof(*job->shared));
   ralloc_free(job);
   return reduction;
}

void
nc_reduction_pack(struct blob *blob, struct nc_reduction reduction)
{
   blob_write_string(blob, reduction.reproducer ? "" : reduction.note);
   if (!reduction.reproducer)
      return;
   blob_write_string(blob, reduction.reproducer);
   blob_write_string(blob, reduction.message);
   blob_write_string(blob, reduction.detail);
   blob_write_uint32(blob, reduction.nir.from);
   blob_write_uint32(blob, reduction.nir.to);
   blob_write_uint32(blob, reduction.stop);
}

struct nc_reduction
nc_reduction_unpack(struct blob_reader *reader)
{
   const char *error = reader ? blob_read_string(reader) : NULL;
   if (!error || *error)
      return (struct nc_reduction){.note = error ? error : nc_stop_text(NC_STOP_DIED)};

   struct nc_reduction reduction = {.reproducer = blob_read_string(reader)};
   reduction.message = blob_read_string(reader);
   reduction.detail = blob_read_string(reader);
   reduction.nir.from = blob_read_uint32(reader);
   reduction.nir.to = blob_read_uint32(reader);
   reduction.stop = blob_read_uint32(reader);
   reader->overrun |= reduction.stop > NC_STOP_DIED;
   reduction.note = reader->overrun ? NULL : why_not_minimal(reduction.stop);
   return reduction;
}
