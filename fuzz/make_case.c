/* SPDX-License-Identifier: MIT */

#include "fuzz/make_case.h"

#include <fcntl.h>
#include <unistd.h>

#include "fuzz/graphics/case.h"
#include "fuzz/vary.h"
#include "fuzz/graphics/chain.h"
#include "ir/trap.h"
#include "ir/validate.h"
#include "passes/chain/chain.h"
#include "support/process.h"

/* Under --focus, only one case in so many checks the other passes and the analyses as well. */
#define CASES_FOR_EACH_THOROUGH 8
/* Another pass that never ends must not use up the time of the one in focus. */
#define MAX_SECONDS_BEFORE_FOCUS 1

struct maker {
   void *mem_ctx;
   const struct nc_fuzz_plan *plan;
   struct nc_byte_stream shader_stream, pipeline_stream, stage_stream;
   unsigned target_index;
   const struct nc_target *target;
   const struct nc_pass *focus_pass; /* of a made-up chain; otherwise NULL */
   struct nc_seed seed;
   bool graphics;
   bool only_focus; /* see nc_case */
};

static void
choose_pipeline(struct maker *m)
{
   const struct nc_fuzz_plan *plan = m->plan;
   const struct util_dynarray *targets = &plan->suite->targets;
   m->target_index = nc_choose(&m->pipeline_stream, util_dynarray_num_elements(targets, void *));
   m->target = *util_dynarray_element(targets, const struct nc_target *, m->target_index);
   if (plan->suite->prototype.pipeline.chain || !(plan->sources & NC_FUZZ_VARY))
      return;

   /* A pass in focus that is not in the table can only be inside the target's pipeline. */
   if (plan->focus)
      m->focus_pass = nc_pass_find(plan->focus);
   else if (!m->target->is_generic ? nc_one_in(&m->pipeline_stream, 4)
                                   : !nc_one_in(&m->pipeline_stream, 64))
      m->focus_pass = nc_pick_focus_pass(&m->pipeline_stream);
}

static bool
may_compute(const struct nc_fuzz_plan *plan)
{
   const struct nc_pass *pass = plan->focus ? nc_pass_find(plan->focus) : NULL;
   return (plan->stages & NC_COMPUTE_STAGES) && !(pass && nc_pass_needs_graphics(pass));
}

static bool
is_without_integers(const struct nc_fuzz_plan *plan)
{
   const struct nc_pass *pass = plan->focus ? nc_pass_find(plan->focus) : NULL;
   return pass && pass->phase == NC_PHASE_FLOATS;
}

const char *
nc_fuzz_plan_refusal(void *mem_ctx, const struct nc_fuzz_plan *plan)
{
   const unsigned made_up = NC_FUZZ_GENERATE | NC_FUZZ_VARY;
   if (is_without_integers(plan) &&
       ((plan->sources & made_up) != made_up || plan->suite->prototype.pipeline.chain ||
        !(plan->stages & BITFIELD_BIT(MESA_SHADER_VERTEX)))) {
      return ralloc_asprintf(mem_ctx,
                             "%s is for hardware without integers, and needs generated vertex "
                             "shaders in made-up chains",
                             plan->focus);
   }
   util_dynarray_foreach(&plan->suite->targets, const struct nc_target *, target) {
      const struct nc_wanted_stages wanted = nc_wanted_graphics(plan, *target);
      if (!may_compute(plan) && !nc_can_generate_stages(&wanted)) {
         return ralloc_asprintf(mem_ctx, "%s runs none of these stages%s%s", (*target)->name,
                                plan->focus ? " that has work for " : "",
                                plan->focus ? plan->focus : "");
      }
   }
   return NULL;
}

/* A pass whose source has nothing to say about graphics seldom does anything new there. One
 * that tells stages or slots apart has as much to do there as in a kernel.
 */
static bool
choose_graphics(struct maker *m, const struct nc_wanted_stages *wanted)
{
   const char *focus = m->plan->focus;
   if (!may_compute(m->plan) || !nc_can_generate_stages(wanted))
      return !may_compute(m->plan);
   if (nc_source_mentions(nc_find_pass_source(focus), "MESA_SHADER_TESS_|VARYING_SLOT_"))
      return nc_one_in(&m->stage_stream, 2);
   return nc_one_in(&m->stage_stream, !focus ? 8 : nc_pass_looks_at_graphics(focus) ? 4 : 32);
}

/* The guards of a pass are for shaders that are nearly what it looks for. */
static void
mutate_generated(struct maker *m)
{
   struct nc_sample *sample = &m->seed.sample;
   const struct nc_wishes wishes = sample->wishes;
   if (nc_shader_has(sample->shader, NC_PROPERTY_UNSTRUCTURED, NC_WHOLE_SHADER))
      return;
   nc_mutate(sample, &m->shader_stream, m->target, false, NULL);
   sample->wishes = wishes;
}

static void
choose_shader(struct maker *m)
{
   struct nc_byte_stream *stream = &m->shader_stream;
   const unsigned sources = m->plan->sources;
   const bool portable = !m->target->is_generic;
   const bool may_generate = sources & NC_FUZZ_GENERATE;
   const struct nc_wanted_stages wanted = nc_wanted_graphics(m->plan, m->target);
   const bool may_mutate = (sources & NC_FUZZ_MUTATE) && !is_without_integers(m->plan);
   if (!may_generate || (may_mutate && nc_one_in(stream, 6)))
      m->seed =
         nc_pick_seed(m->mem_ctx, m->plan, m->target_index, may_compute(m->plan), &wanted, stream);
   m->graphics = m->seed.mask || (!m->seed.sample.shader && may_generate && !m->seed.error &&
                                  choose_graphics(m, &wanted));
   if (m->graphics)
      return;

   if (!m->seed.sample.shader) {
      if (may_generate && !m->seed.error) {
         m->seed.sample = nc_generate(m->mem_ctx, stream, m->target, portable,
                                      m->focus_pass ? m->focus_pass->name : m->plan->focus,
                                      m->focus_pass != NULL);
         m->seed.before_binding =
            portable && m->seed.sample.shader->info.stage == MESA_SHADER_KERNEL;
         if (m->plan->focus && !portable && nc_one_in(&m->pipeline_stream, 6))
            mutate_generated(m);
      }
   } else if ((sources & NC_FUZZ_MUTATE) && !(m->focus_pass && nc_one_in(stream, 4))) {
      nir_shader *donor = nc_pick_seed(m->mem_ctx, m->plan, m->target_index, true,
                                       &(struct nc_wanted_stages){0}, stream)
                             .sample.shader;
      nc_mutate(&m->seed.sample, stream, m->target, portable, donor);
   }
}

/* The unchecked part of the way. A pass that is to work on variables must still find some. */
static const char *
preparation(struct maker *m)
{
   const struct nc_pipeline *given = &m->plan->suite->prototype.pipeline;
   bool lower = true;
   if (m->focus_pass)
      lower = nc_choose_lowered(&m->pipeline_stream, m->focus_pass);
   else if (given->chain)
      lower = !given->no_front_end && !nc_one_in(&m->pipeline_stream, 3);

   if (m->seed.before_binding) {
      return lower ? "opencl_inline,opencl_bind,opencl_lay_out,opencl_lower_io"
                   : "opencl_inline,opencl_bind";
   }
   /* A mutation may have added what the front end lowers for a driver. One that has its own front
    * end gets the shader as it is, and a chain then needs what it needs on generic.
    */
   if (!m->target->is_generic && !(m->target->type->front_end && (m->focus_pass || given->chain)))
      return "nir_lower_convert_alu_types";
   /* nir_shader_clone takes no gotos, so no check can see this step. */
   if (nc_shader_has(m->seed.sample.shader, NC_PROPERTY_UNSTRUCTURED, NC_WHOLE_SHADER)) {
      return lower ? "nir_lower_goto_ifs,try(" NC_INLINING_CHAIN "," NC_LOWERING_CHAIN ")"
                   : "nir_lower_goto_ifs";
   }
   return lower ? "try(" NC_INLINING_CHAIN "," NC_LOWERING_CHAIN ")" : "";
}

struct preparing {
   struct nc_pipeline pipeline;
   const struct nc_chain *chain;
};

static void
run_preparation(void *data)
{
   struct preparing *p = data;
   nc_chain_run(p->chain, &p->pipeline, nc_compute_stage(&p->pipeline));
}

/* Mesa prints the whole shader when a pass leaves it invalid. */
bool
nc_run_quietly(void (*run)(void *), void *data)
{
   const int saved = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
   dup2(nowhere, STDERR_FILENO);
   struct nc_assertion failure;
   const bool survived = nc_trap(run, data, &failure);
   dup2(saved, STDERR_FILENO);
   close(saved);
   close(nowhere);
   return survived;
}

/* Returns why the shader is of no use, or NULL. */
static const char *
run_unchecked(struct maker *m, const char *chain, bool natural_arg_align)
{
   struct nc_target target = *m->target;
   target.natural_arg_align |= natural_arg_align;
   struct preparing p = {
      .pipeline = {.target = &target,
                   .mem_ctx = m->mem_ctx,
                   .stages = {{m->seed.sample.shader, m->seed.sample.interface}}},
      .chain = nc_chain_parse_known(m->mem_ctx, chain),
   };
   if (!nc_run_quietly(run_preparation, &p))
      return NC_FAILED_ON_THE_WAY;
   return p.pipeline.error ? p.pipeline.error : p.pipeline.skip;
}

/* Runs what comes before the focus pass, and leaves the rest in `*text`. Returns as above. */
static const char *
run_up_to_focus(struct maker *m, const char **text)
{
   const struct nc_split_chain split =
      nc_split_chain_before(m->mem_ctx, *text, m->focus_pass->name);
   *text = split.checked;
   nc_limit_cpu_time(MAX_SECONDS_BEFORE_FOCUS);
   const char *failure = *split.unchecked ? run_unchecked(m, split.unchecked, false) : NULL;
   nc_limit_cpu_time(0);
   /* A pass may report only the progress of the last function. */
   if (!failure && m->target->is_generic && nc_one_in(&m->pipeline_stream, 8) &&
       !nc_pass_refuses(m->focus_pass, NC_PROPERTY_CALLS))
      nir_function_impl_create(nir_function_create(m->seed.sample.shader, "unused"));
   return failure                                          ? failure
          : nc_validate(m->mem_ctx, m->seed.sample.shader) ? NC_FAILED_ON_THE_WAY
                                                           : NULL;
}

static void
choose_chain(struct maker *m, struct nc_made_case *made, volatile bool *in_mesa)
{
   const struct nc_chain *given = m->plan->suite->prototype.pipeline.chain;
   if (!given && !m->focus_pass)
      return;
   const char *text = given
                         ? ralloc_asprintf(m->mem_ctx, "try(%s)", nc_chain_text(m->mem_ctx, given))
                         : nc_vary_chain(m->mem_ctx, &m->pipeline_stream, m->focus_pass,
                                         m->plan->focus != NULL, &m->seed.sample, m->target);
   if (!given && m->only_focus) {
      *in_mesa = true;
      made->discarded = run_up_to_focus(m, &text);
      *in_mesa = false;
   }

   char *error;
   const struct nc_chain *chain = nc_chain_parse(m->mem_ctx, text, &error);
   /* The user's chain may be at a limit already. */
   made->c.pipeline.chain = chain ? chain : given ? given : nc_chain_parse_known(m->mem_ctx, text);
}

static void
make_compute_case(struct maker *m, struct nc_made_case *made, volatile bool *in_mesa)
{
   const struct nc_sample *sample = &m->seed.sample;
   made->c.pipeline.stages[0] = (struct nc_stage){sample->shader, sample->interface};
   if (!sample->shader) {
      made->discarded = "the corpus file has no shader for this target that is small enough";
      return;
   }
   const struct nc_validation_error *invalid = nc_validate(m->mem_ctx, sample->shader);
   if (invalid) {
      made->discarded =
         ralloc_asprintf(m->mem_ctx, "the shader is invalid: %s", invalid->condition);
      return;
   }

   /* A weaker claim about the arguments is as true as the front end's own. */
   const bool natural_arg_align = nc_one_in(&m->pipeline_stream, 3);
   *in_mesa = true;
   made->discarded = run_unchecked(m, preparation(m), natural_arg_align);
   *in_mesa = false;
   if (!made->discarded)
      choose_chain(m, made, in_mesa);
   made->focus_pass = m->focus_pass;
}

struct nc_made_case
nc_make_case(void *mem_ctx, const struct nc_fuzz_plan *plan, const uint8_t *bytes, size_t size,
             volatile bool *in_mesa)
{
   struct maker m = {
      .mem_ctx = mem_ctx,
      .plan = plan,
      .shader_stream = {bytes, size, 1},
      .pipeline_stream = {size ? bytes + size - 1 : bytes, size, -1},
      .stage_stream = {bytes + size / 2, MIN2(size, 1), 1},
   };
   choose_pipeline(&m);
   m.only_focus = plan->focus && !nc_one_in(&m.pipeline_stream, CASES_FOR_EACH_THOROUGH);
   choose_shader(&m);

   const struct nc_sample *sample = &m.seed.sample;
   struct nc_made_case made = {.c = plan->suite->prototype, .error = m.seed.error};
   made.c.pipeline = (struct nc_pipeline){.target = m.target};
   if (m.graphics)
      nc_make_graphics_case(mem_ctx, &made, plan, &m.seed, &m.shader_stream, &m.pipeline_stream,
                            in_mesa);
   else
      make_compute_case(&m, &made, in_mesa);
   if (made.discarded)
      return made;

   made.shader_bytes = size - m.shader_stream.left;
   made.pipeline_bytes = size - m.pipeline_stream.left;
   /* A back end's register allocator may rightly take many seconds. */
   if (!made.c.pipeline.chain && !m.target->is_generic)
      made.c.timeout = MAX2(made.c.timeout, plan->driver_timeout);
   made.c.only_focus = m.only_focus;
   made.c.invent = !sample->launch;
   util_dynarray_init(&made.c.launches, mem_ctx);
   if (sample->launch) {
      struct nc_launch *launch = ralloc_memdup(mem_ctx, sample->launch, sizeof(*launch));
      launch->may_vary = true;
      nc_append(&made.c.launches, const struct nc_launch *, launch);
   }
   return made;
}
