/* SPDX-License-Identifier: MIT */

/* A pass in our table is called on the reproducer's shader. Any other step is reached by running
 * the carrier, and the shader is swapped in there.
 */

#include "reducer/replay.h"

#include "corpus/fossilize/fossilize.h"
#include "corpus/piglit/shader_test.h"
#include "corpus/spirv/spirv.h"
#include "passes/chain/chain.h"
#include "passes/target.h"
#include "reducer/calls.h"
#include "support/process.h"

#include "util/blob.h"

struct replayer {
   struct nc_replay *replay;
   const struct nc_reproducer *reproducer;
   const char *path;
   double timeout;
   struct nc_recent_steps recent;
};

static bool PRINTFLIKE(2, 3) fail(struct replayer *r, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   r->replay->error = ralloc_asprintf(r->replay, "%s:", r->path);
   ralloc_vasprintf_append(&r->replay->error, format, args);
   va_end(args);
   return false;
}

static bool
set_target(struct replayer *r, struct nc_pipeline *pipeline)
{
   if (pipeline->target)
      return true;

   char *error;
   struct nc_target *target = nc_target_create(r->replay, r->reproducer->target, &error);
   if (!target)
      return fail(r, " %s", error);
   if (r->reproducer->address_bits)
      target->caps.address_bits = r->reproducer->address_bits;
   target->natural_arg_align = r->reproducer->natural_arg_align;
   pipeline->target = target;
   return true;
}

static bool
load_carrier(struct replayer *r, const struct nc_source *source, unsigned index,
             struct nc_entry_point *loaded)
{
   const struct nc_carrier *carrier = &r->reproducer->carrier;
   const char *name = carrier->entry[index];
   struct nc_spirv spirv;
   const char *error = nc_spirv_assemble(r->replay, carrier->spirv[index], &spirv);
   if (error)
      return fail(r, " carrier-spirv, line %s", error);

   struct nc_module *module = nc_module_from_spirv(r->replay, source, spirv.words, spirv.num_words);
   module->recorded = nc_recorded_in_assembly(module, carrier->spirv[index]);
   loaded->module = module;
   if (loaded->module->error)
      return fail(r, " carrier-spirv: %s", loaded->module->error);

   util_dynarray_foreach(&loaded->module->entries, struct nc_entry, entry) {
      if (!loaded->entry && !entry->skip && (!name || !strcmp(entry->name, name)))
         loaded->entry = entry;
   }
   return loaded->entry || fail(r, " the carrier has no entry point %s", name ? name : "");
}

static bool
start_from_spirv(struct replayer *r, struct nc_pipeline *pipeline)
{
   struct nc_source *source = rzalloc(r->replay, struct nc_source);
   *source = (struct nc_source){.path = r->path, .name = r->path, .format = NC_FORMAT_SPIRV};

   struct nc_module *linked = rzalloc(r->replay, struct nc_module);
   *linked = (struct nc_module){source, .environment = NC_ENV_VULKAN, .address_bits = 64};
   for (unsigned i = 0; i < NC_MAX_STAGES && r->reproducer->carrier.spirv[i]; i++) {
      struct nc_entry_point *stage = &linked->stages[linked->num_stages++];
      if (!load_carrier(r, source, i, stage))
         return false;
      if (i && !nc_stage_follows(stage[-1].entry->stage, stage->entry->stage))
         return fail(r, " the stages of the carrier are not in the order of a pipeline");
   }

   pipeline->module = linked->num_stages > 1 ? linked : linked->stages[0].module;
   pipeline->entry = linked->stages[0].entry;
   nc_pipeline_prepare(pipeline->target, pipeline->module);
   return true;
}

static bool
start_from_shader_test(struct replayer *r, struct nc_pipeline *pipeline)
{
   const struct nc_carrier *carrier = &r->reproducer->carrier;
   struct nc_source *source = rzalloc(r->replay, struct nc_source);
   *source = (struct nc_source){.path = r->path, .name = r->path, .format = NC_FORMAT_SHADER_TEST};
   struct nc_module *module = rzalloc(r->replay, struct nc_module);
   *module = (struct nc_module){source, .entries = nc_array(module)};
   const char *error = nc_module_adopt_shader_test(module, carrier->shader_test);
   if (error)
      return fail(r, " carrier-shader-test, line %s", error);
   if (!pipeline->target->caps.glsl)
      return fail(r, " %s takes no shader test", pipeline->target->name);

   util_dynarray_foreach(&module->entries, struct nc_entry, entry) {
      if (!pipeline->entry && (!carrier->entry[0] || !strcmp(entry->name, carrier->entry[0])))
         pipeline->entry = entry;
   }
   pipeline->module = module;
   if (!pipeline->entry)
      return fail(r, " the carrier has no such program");
   nc_pipeline_prepare(pipeline->target, module);
   return true;
}

static bool
read_input(struct replayer *r, const struct nc_target *target)
{
   const struct nc_reproducer *reproducer = r->reproducer;
   struct nc_replay *replay = r->replay;
   const char *error =
      nc_read_stages(replay, target, reproducer->nir, reproducer->interfaces, replay->stages);
   if (error)
      return fail(r, "%s", error);
   if (reproducer->stages & ~nc_stage_mask(replay->stages))
      return fail(r, " it has no shader for one of its stages");
   nc_select_stages(replay->stepped, replay->stages, reproducer->stages ? reproducer->stages : ~0u);
   return true;
}

static bool
set_input(struct replayer *r, struct nc_pipeline *pipeline)
{
   const struct nc_reproducer *reproducer = r->reproducer;
   const struct nc_carrier *carrier = &reproducer->carrier;
   if (reproducer->nir && !read_input(r, pipeline->target))
      return false;

   if (reproducer->chain) {
      memcpy(pipeline->stages, r->replay->stepped, sizeof(pipeline->stages));
      return true;
   }
   if (carrier->shader_test)
      return start_from_shader_test(r, pipeline);
   if (carrier->spirv[0])
      return start_from_spirv(r, pipeline);

   const char *error = nc_read_stages(r->replay, pipeline->target, carrier->nir,
                                      carrier->interfaces, pipeline->stages);
   return !error || fail(r, " carrier-nir, line %s", error);
}

static bool
set_chain(struct replayer *r, struct nc_pipeline *pipeline)
{
   const struct nc_reproducer *reproducer = r->reproducer;
   const char *text = reproducer->chain ? reproducer->chain : reproducer->carrier.passes;
   char *error;
   if (text && !(pipeline->chain = nc_chain_parse(r->replay, text, &error)))
      return fail(r, " %s", error);
   pipeline->no_front_end = reproducer->carrier.no_front_end;

   const char *lack =
      reproducer->chain ? nc_chain_refuses(pipeline->chain, pipeline->stages[0].shader) : NULL;
   return !lack || fail(r, " the step is never reached, as %s needs %s", text, lack);
}

static bool
set_up_case(struct replayer *r, const struct nc_case *limits)
{
   const struct nc_reproducer *reproducer = r->reproducer;
   struct nc_case *c = &r->replay->c;
   *c = (struct nc_case){
      .name = reproducer->origin ? reproducer->origin : r->path,
      .pipeline.target = limits->pipeline.target,
      .checks = limits->checks,
      .timeout = limits->timeout,
      .max_bytes = limits->max_bytes,
      .invent = !reproducer->launch,
      .seed = reproducer->seed,
      .until = nc_goal_parse(reproducer->signature),
   };
   /* A crash ends the case anyway, and its cause is then looked for afresh. */
   if (c->until.check == NC_CHECK_CRASH)
      c->until = (struct nc_goal){0};
   util_dynarray_init(&c->launches, r->replay);
   if (reproducer->launch)
      nc_append(&c->launches, const struct nc_launch *, reproducer->launch);
   r->timeout = reproducer->timeout > 0 ? MIN2(reproducer->timeout, c->timeout) : c->timeout;
   return set_target(r, &c->pipeline) && set_input(r, &c->pipeline) && set_chain(r, &c->pipeline);
}

bool
nc_take_reproducer_input(const struct nc_reproducer *reproducer, const struct nc_stage *stages,
                         const struct nc_probe *probe, struct nc_candidate *candidate)
{
   struct nc_interface *of_pipeline = candidate->stages[0].interface;
   const bool both_alone = !stages[1].shader && !candidate->stages[1].shader;
   memcpy(candidate->stages, stages, sizeof(candidate->stages));
   candidate->metadata = reproducer->metadata;
   if (!reproducer->interface && both_alone)
      candidate->stages[0].interface = of_pipeline;

   const unsigned compute = BITFIELD_BIT(MESA_SHADER_COMPUTE) | BITFIELD_BIT(MESA_SHADER_KERNEL);
   const unsigned offered = reproducer->stages ? reproducer->stages : nc_stage_mask(stages);
   return !(nc_probe_stages(probe) & ~(offered & compute ? compute : offered));
}

static int
run_step(struct nc_probe *probe, void *data, struct blob *answer)
{
   const struct replayer *r = data;
   struct nc_candidate candidate = nc_probe_input(probe);
   if (!nc_take_reproducer_input(r->reproducer, r->replay->stages, probe, &candidate))
      return 1;

   char *output;
   const struct nc_result *result = nc_probe_try(NULL, probe, &candidate, r->timeout, &output);
   blob_write_string(answer, r->recent.previous);
   blob_write_string(answer, output ? output : "");
   nc_result_pack(answer, result);
   return 0;
}

/* The outcome stands if it is the first, or if it shows the finding. */
static void
try_call(struct replayer *r, struct nc_step_id step)
{
   struct nc_replay *replay = r->replay;
   struct nc_case c = replay->c;
   nc_case_keep_recent_steps(&c, &r->recent);
   struct blob_reader reader;
   if (nc_probe_at(&c, step, run_step, r, replay, &reader) != 0)
      return;

   const char *follows = blob_read_string(&reader), *output = blob_read_string(&reader);
   struct nc_result *result = nc_result_unpack(replay, &reader);
   const struct nc_finding *finding = nc_result_find(result, r->reproducer->signature);
   if (replay->result && !finding)
      return;

   replay->result = result;
   replay->finding = finding;
   replay->step = ralloc_strdup(replay, nc_step_id_name(&step, true, (char[NC_STEP_NAME_SIZE]){0}));
   replay->follows = *follows ? ralloc_strdup(replay, follows) : NULL;
   replay->output = *output ? ralloc_strdup(replay, output) : NULL;
}

static void
find_and_run_step(struct replayer *r)
{
   struct nc_replay *replay = r->replay;
   const struct nc_reproducer *reproducer = r->reproducer;
   const struct nc_step_id given = nc_step_id_parse(reproducer->step);
   try_call(r, given);
   if (replay->finding || (replay->result && reproducer->chain))
      return;

   /* That number may now be another call's, whose verdict must not count. */
   replay->result = NULL;
   struct util_dynarray calls = nc_likely_calls(replay, &replay->c, given, reproducer->follows);
   util_dynarray_foreach(&calls, struct nc_step_id, step) {
      if (!replay->finding && !nc_interrupted())
         try_call(r, *step);
   }
   if (!replay->result)
      fail(r, " the pipeline never comes to %s", reproducer->step);
}

static bool
ran_pass(const struct nc_result *result, struct nc_step_id step)
{
   util_dynarray_foreach(&result->passes, struct nc_pass_count, count) {
      if (count->steps && !strcmp(count->pass, step.pass))
         return true;
   }
   return false;
}

/* For a finding that no shader shows by itself, as one inside spirv_to_nir. */
static void
run_carrier(struct replayer *r)
{
   struct nc_replay *replay = r->replay;
   struct nc_case c = replay->c;
   c.timeout = r->timeout;
   replay->result = nc_case_run(replay, &c);
   replay->finding = nc_result_find(replay->result, r->reproducer->signature);
   replay->step = replay->finding ? replay->finding->step : r->reproducer->step;
   if (!replay->finding && !ran_pass(replay->result, nc_step_id_parse(replay->step)))
      fail(r, " the pipeline never comes to %s", replay->step);
}

struct nc_replay *
nc_replay(void *mem_ctx, const struct nc_reproducer *reproducer, const char *path,
          const struct nc_case *limits)
{
   struct nc_replay *replay = rzalloc(mem_ctx, struct nc_replay);
   struct replayer r = {.replay = replay, .reproducer = reproducer, .path = path};
   if (!set_up_case(&r, limits))
      return replay;

   if (replay->stages[0].shader)
      find_and_run_step(&r);
   else
      run_carrier(&r);
   return replay;
}
