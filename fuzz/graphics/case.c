/* SPDX-License-Identifier: MIT */

/* Generated shaders and seeds alike start as spirv_to_nir leaves them, and go through as much of
 * the Vulkan front end as their chain wants. Launches are invented, as for a shader of the corpus.
 */

#include "fuzz/graphics/case.h"

#include "fuzz/graphics/chain.h"
#include "fuzz/vary.h"
#include "ir/shader.h"
#include "ir/validate.h"
#include "passes/chain/chain.h"
#include "passes/frontend/linking.h"

struct maker {
   struct nc_pipeline pipeline;
   struct nc_graphics_chain chain;
   struct nc_byte_stream *mutations; /* or NULL */
   const char *discarded;
};

static struct nc_wanted_stages
wanted_for(const struct nc_fuzz_plan *plan, const struct nc_target *target,
           const struct nc_pass *pass)
{
   return (struct nc_wanted_stages){
      .allowed = plan->stages & target->stages & NC_GRAPHICS_STAGES,
      .any_of = pass && pass->stages ? pass->stages : NC_GRAPHICS_STAGES,
      .linked = pass && pass->link,
      .mostly_alone = plan->focus && pass && !nc_pass_needs_graphics(pass),
   };
}

struct nc_wanted_stages
nc_wanted_graphics(const struct nc_fuzz_plan *plan, const struct nc_target *target)
{
   return wanted_for(plan, target, plan->focus ? nc_pass_find(plan->focus) : NULL);
}

/* NULL for the target's own pipeline, or the chain that the user gave. */
static const struct nc_pass *
choose_focus_pass(const struct nc_fuzz_plan *plan, const struct nc_target *target,
                  unsigned seed_stages, struct nc_byte_stream *stream)
{
   if (plan->suite->prototype.pipeline.chain || !(plan->sources & NC_FUZZ_VARY))
      return NULL;
   if (plan->focus)
      return nc_pass_find(plan->focus);
   if (target->is_generic ? nc_one_in(stream, 64) : !nc_one_in(stream, 4))
      return NULL;
   if (target->is_generic && !seed_stages && (plan->stages & BITFIELD_BIT(MESA_SHADER_VERTEX)) &&
       nc_one_in(stream, 24))
      return nc_pick_pass_without_integers(stream);

   for (unsigned tries = 8; tries; tries--) {
      const struct nc_pass *pass = nc_pick_graphics_focus_pass(stream);
      const struct nc_wanted_stages wanted = wanted_for(plan, target, pass);
      if (seed_stages ? nc_stages_suit(seed_stages, &wanted) : nc_can_generate_stages(&wanted))
         return pass;
   }
   return NULL;
}

/* The kernel generator's statements and the mutators know only what OpenCL gives a driver. */
static const char *
why_unusable(void *mem_ctx, const struct nc_target *target, nir_shader *shader)
{
   const struct nc_validation_error *invalid = nc_validate(mem_ctx, shader);
   if (invalid)
      return ralloc_asprintf(mem_ctx, "the shader is invalid: %s", invalid->condition);
   nc_foreach_instr(instr, shader) {
      const nir_def *def = nir_instr_def(instr);
      if (def && !target->is_generic &&
          (def->num_components > 4 || (def->bit_size & nc_lacked_integer_sizes(target))))
         return "the shader has a type that the target is not given";
   }
   return NULL;
}

static void
run_chain(struct nc_pipeline *pipeline, struct nc_stage *stage, const char *text)
{
   nc_chain_run(nc_chain_parse_known(pipeline->mem_ctx, text), pipeline, stage);
}

static void
mutate(struct maker *m, struct nc_stage *stage)
{
   const struct nc_target *target = m->pipeline.target;
   run_chain(&m->pipeline, stage,
             "nir_lower_global_vars_to_local,nir_lower_vars_to_ssa,nir_opt_copy_prop,nir_opt_dce");
   nc_mutate(&(struct nc_sample){.shader = stage->shader}, m->mutations, target,
             !target->is_generic, NULL);
   m->discarded = why_unusable(m->pipeline.mem_ctx, target, stage->shader);
   if (!m->discarded && !target->is_generic)
      run_chain(&m->pipeline, stage, "nir_lower_convert_alu_types");
}

/* Some of a front end's passes may run only once. */
static bool
has_own_front_end(const struct nc_target *target, struct nc_graphics_chain chain)
{
   return target->type->front_end && !chain.text.checked;
}

static void
prepare(void *data)
{
   const struct nc_front_end *front_end = &nc_vulkan_front_end;
   struct maker *m = data;
   struct nc_pipeline *pipeline = &m->pipeline;
   nc_foreach_stage(stage, pipeline) {
      if (m->chain.front_end == NC_FRONT_END_NONE)
         break;
      if (!has_own_front_end(pipeline->target, m->chain))
         front_end->inline_functions(pipeline, stage);
      else if (m->mutations)
         run_chain(pipeline, stage, NC_BEFORE_MUTATION_CHAIN);
      if (m->mutations && (!pipeline->stages[1].shader || !nc_one_in(m->mutations, 3)))
         mutate(m, stage);
      if (m->discarded)
         return;
      if (!m->chain.text.checked && pipeline->target->type->on_variables)
         pipeline->target->type->on_variables(pipeline, stage);
      for (unsigned i = 0;
           m->chain.front_end == NC_FRONT_END_ALL && i < ARRAY_SIZE(front_end->lower); i++)
         front_end->lower[i](pipeline, stage);
   }
   run_chain(pipeline, NULL, m->chain.text.unchecked);
}

static struct nc_graphics_chain
choose_chain(const struct nc_fuzz_plan *plan, const struct nc_pipeline *pipeline,
             const struct nc_pass *focus_pass, struct nc_byte_stream *stream)
{
   if (focus_pass)
      return nc_vary_graphics_chain(stream, focus_pass, plan->focus != NULL, pipeline);

   const struct nc_pipeline *given = &plan->suite->prototype.pipeline;
   void *mem_ctx = pipeline->mem_ctx;
   if (pipeline->target->type->front_end && !given->chain)
      return (struct nc_graphics_chain){NC_FRONT_END_INLINING, {"", NULL}};
   return (struct nc_graphics_chain){
      given->no_front_end ? NC_FRONT_END_NONE : NC_FRONT_END_ALL,
      {"", given->chain ? ralloc_asprintf(mem_ctx, "try(%s)", nc_chain_text(mem_ctx, given->chain))
                        : NULL}};
}

void
nc_make_graphics_case(void *mem_ctx, struct nc_made_case *made, const struct nc_fuzz_plan *plan,
                      const struct nc_seed *seed, struct nc_byte_stream *shader_stream,
                      struct nc_byte_stream *pipeline_stream, volatile bool *in_mesa)
{
   const struct nc_target *target = made->c.pipeline.target;
   const struct nc_pass *focus_pass = choose_focus_pass(plan, target, seed->mask, pipeline_stream);
   struct maker m = {.pipeline = {.target = target, .mem_ctx = mem_ctx}};
   if (seed->mask) {
      memcpy(m.pipeline.stages, seed->stages, sizeof(seed->stages));
      if ((plan->sources & NC_FUZZ_MUTATE) && !(focus_pass && nc_one_in(shader_stream, 4)))
         m.mutations = shader_stream;
   } else {
      const struct nc_wanted_stages wanted = wanted_for(plan, target, focus_pass);
      if (focus_pass && focus_pass->phase == NC_PHASE_FLOATS) {
         nc_generate_without_integers(&m.pipeline, shader_stream, focus_pass->name);
      } else {
         nc_generate_stages(&m.pipeline, shader_stream, &wanted,
                            focus_pass ? focus_pass->name : plan->focus);
      }
      nc_link_stages(&m.pipeline);
      nc_pipeline_infer_interfaces(&m.pipeline, mem_ctx, NULL);
   }
   nc_foreach_stage(stage, &m.pipeline) {
      if ((made->discarded = why_unusable(mem_ctx, target, stage->shader)))
         return;
   }

   m.chain = choose_chain(plan, &m.pipeline, focus_pass, pipeline_stream);
   *in_mesa = true;
   const bool survived = nc_run_quietly(prepare, &m);
   *in_mesa = false;
   made->discarded = !survived          ? NC_FAILED_ON_THE_WAY
                     : m.discarded      ? m.discarded
                     : m.pipeline.error ? m.pipeline.error
                                        : m.pipeline.skip;

   memcpy(made->c.pipeline.stages, m.pipeline.stages, sizeof(m.pipeline.stages));
   char *error;
   const struct nc_chain *given = plan->suite->prototype.pipeline.chain;
   const struct nc_chain *chain = !m.chain.text.checked ? NULL
                                  : given ? nc_chain_parse(mem_ctx, m.chain.text.checked, &error)
                                          : nc_chain_parse_known(mem_ctx, m.chain.text.checked);
   /* The user's chain may be at a limit already. */
   made->c.pipeline.chain = chain ? chain : given;
   made->focus_pass = focus_pass;
}
