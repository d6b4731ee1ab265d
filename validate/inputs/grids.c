/* SPDX-License-Identifier: MIT */

/* Launches with fewer invocations, with more, or with the same in another order. */

#include "validate/inputs/memory_launches.h"

#include "interp/random.h"
#include "validate/inputs/generate_inputs.h"
#include "validate/refinement/compare.h"

#define PROBE_STEPS 200000
#define MAX_GROWN_SIZE (1u << 20)

struct nc_launch *
nc_launch_vary(void *mem_ctx, const struct nc_launch *launch)
{
   struct nc_launch *copy = nc_launch_clone(mem_ctx, launch);
   copy->invented = true;
   copy->may_vary = copy->expect_failure = false;
   for (unsigned i = 0; i < copy->num_inputs; i++)
      copy->inputs[i].expected = (struct nc_expectation){0};
   return copy;
}

void
nc_resize_input(struct nc_launch *launch, unsigned index, uint32_t size)
{
   struct nc_input *input = &launch->inputs[index];
   if (input->bytes && size > input->size) {
      input->bytes = reralloc_size(launch, input->bytes, size);
      for (uint32_t at = input->size; at < size; at++)
         input->bytes[at] = input->size ? input->bytes[at - input->size] : 0;
   }
   input->size = size;
}

uint64_t
nc_count_invocations(const struct nc_launch *launch)
{
   /* How many a draw has depends on its shaders, and even the least may have several. */
   if (nc_launch_draws(launch))
      return 1 + (uint64_t)launch->draw.vertices * MAX2(launch->draw.instances, 1);

   const uint32_t *size = launch->compute.global_size;
   return MIN2((uint64_t)MAX2(size[0], 1) * MAX2(size[1], 1), UINT32_MAX) * MAX2(size[2], 1);
}

struct nc_run *
nc_probe_launch(void *mem_ctx, const struct nc_program *program, const struct nc_launch *launch,
                const struct nc_monitor *const *monitors, void *monitor_data)
{
   const struct nc_run_options options = {.max_steps = PROBE_STEPS,
                                          .monitors = monitors,
                                          .monitor_data = monitor_data,
                                          .stop_at_fault = true};
   struct nc_run *run = nc_run(mem_ctx, program, launch, &options);
   if (run->ending == NC_FINISHED && !(run->faults & ~BITFIELD_BIT(NC_FAULT_MISSING_FENCE)) &&
       nc_run_has_results(run))
      return run;
   ralloc_free(run);
   return NULL;
}

static bool
has_fixed_size(const struct nc_program *program)
{
   return !program->shader->info.workgroup_size_variable && program->shader->info.workgroup_size[0];
}

struct nc_launch *
nc_launch_one_invocation(void *mem_ctx, const struct nc_program *program,
                         const struct nc_launch *launch)
{
   if (nc_launch_draws(launch)) {
      struct nc_launch *least = nc_launch_vary(mem_ctx, launch);
      nc_shrink_draw(&least->draw);
      return least;
   }

   const bool cooperates = program->has_barriers || program->has_subgroups ||
                           program->variables->spaces[NC_VARS_SHARED].size;
   if (nc_count_invocations(launch) == 1 ||
       (has_fixed_size(program) && nir_static_workgroup_size(program->shader) > 1 && cooperates))
      return NULL;

   struct nc_launch *copy = nc_launch_vary(mem_ctx, launch);
   for (unsigned i = 0; i < 3; i++) {
      copy->compute.global_size[i] = 1;
      if (!has_fixed_size(program))
         copy->compute.local_size[i] = 1;
   }
   return copy;
}

/* So many vertices, or points of a patch, that a few primitives are past the first subgroup. */
static struct nc_launch *
larger_draw(void *mem_ctx, const struct nc_run *run, unsigned subgroup_size)
{
   const mesa_shader_stage stage = run->program->shader->info.stage;
   const struct nc_draw *draw = &run->launch->draw;
   const bool evaluates = stage == MESA_SHADER_TESS_EVAL;
   const uint32_t old = evaluates ? draw->domain_points : draw->vertices * MAX2(draw->instances, 1);
   if (stage > MESA_SHADER_GEOMETRY || !old || old > subgroup_size)
      return NULL;

   struct nc_launch *copy = nc_launch_vary(mem_ctx, run->launch);
   *(evaluates ? &copy->draw.domain_points : &copy->draw.vertices) *=
      DIV_ROUND_UP(subgroup_size + 8, old);
   return copy;
}

struct nc_launch *
nc_launch_more_invocations(void *mem_ctx, const struct nc_run *run, unsigned subgroup_size)
{
   if (nc_launch_draws(run->launch))
      return larger_draw(mem_ctx, run, subgroup_size);

   const struct nc_program *program = run->program;
   const bool fixed = has_fixed_size(program);
   const uint64_t old = nc_count_invocations(run->launch);
   const uint64_t count =
      fixed ? 2ull * nir_static_workgroup_size(program->shader) : 4 * subgroup_size;
   if (old >= count)
      return NULL;

   struct nc_launch *copy = nc_launch_vary(mem_ctx, run->launch);
   struct nc_grid *grid = &copy->compute;
   for (unsigned i = 0; i < 3; i++) {
      grid->local_size[i] = fixed ? MAX2(program->shader->info.workgroup_size[i], 1)
                            : i   ? 1
                                  : 2 * subgroup_size;
      grid->global_size[i] = grid->local_size[i] * (i ? 1 : 2);
   }

   for (unsigned i = 0; i < nc_num_args(program->interface); i++) {
      const enum nc_arg_kind kind =
         util_dynarray_element(&program->interface->args, struct nc_arg, i)->kind;
      const uint64_t size = copy->inputs[i].size * DIV_ROUND_UP(count, old);
      if ((kind == NC_ARG_GLOBAL || kind == NC_ARG_CONSTANT || kind == NC_ARG_LOCAL) &&
          size <= MAX_GROWN_SIZE)
         nc_resize_input(copy, i, size);
   }
   return copy;
}

/* Without atomics, the order can matter only through a race, and those are seen in any order. */
void
nc_add_scheduled_launches(struct nc_launch_request *request)
{
   unsigned wanted = request->has_focus ? 2 : 1;
   for (unsigned i = 0; request->program->has_atomics && i < request->num_plain && wanted; i++) {
      if (nc_count_invocations(request->plain[i]) == 1)
         continue;

      struct nc_launch *launch = nc_launch_vary(request->mem_ctx, request->plain[i]);
      launch->schedule = 1 + nc_random_below(&request->random, 1000);
      struct nc_run *run = nc_probe_launch(NULL, request->program, launch, nc_ub_monitors, NULL);
      if (run) {
         nc_append(request->launches, const struct nc_launch *, launch);
         wanted--;
      }
      ralloc_free(run ? (void *)run : launch);
   }
}
