/* SPDX-License-Identifier: MIT */

/* Generates launches from a kernel's signature, by trying them.
 *
 * Each recipe is first run with very large buffers. If the kernel faults or runs too long, the
 * recipe is constrained in the way that the fault suggests, and tried again. Once it runs clean,
 * each buffer is cut to the part that was used, so that a pass which reaches further is caught.
 */

#include "validate/inputs/generate_inputs.h"

#include "interp/random.h"
#include "ir/interface/io.h"
#include "validate/refinement/compare.h"

#define LARGE_BUFFER_SIZE (256u << 10)
#define LARGE_LOCAL_SIZE (16u << 10)
/* For a shader that asks how large its buffers are, and may then loop over them. */
#define SIZED_BUFFER_SIZE 256u

#define MAX_TRIES 7
/* Steps for one launch. When a first launch is all that is missing, it may take more. */
#define STEPS 40000
#define STEPS_AT_WORST 600000
#define STEPS_FOR_SEARCH 1500000

struct recipe {
   enum nc_style values, buffers;
   uint32_t local_size[3], groups[3];
   bool skewed;
   bool offset;
   bool more_steps;
   bool alone; /* only the first invocation of a workgroup of fixed size */
   bool draws;
   unsigned shape; /* of the draw */
};

static const struct recipe recipes[] = {
   {NC_STYLE_BOUNDS, NC_STYLE_SMALL, {4, 1, 1}, {2, 1, 1}, .skewed = true},
   {NC_STYLE_SMALL, NC_STYLE_RANDOM, {2, 2, 1}, {1, 2, 1}, .skewed = true, .offset = true},
   {NC_STYLE_EDGES, NC_STYLE_EDGES, {6, 1, 1}, {1, 1, 1}, .skewed = true},
   {NC_STYLE_RANDOM, NC_STYLE_EDGES, {1, 1, 2}, {3, 1, 1}, .skewed = false},
};

static bool
has_fixed_size(const nir_shader *shader)
{
   return !shader->info.workgroup_size_variable && shader->info.workgroup_size[0];
}

static void
make_grid(struct nc_launch *launch, const struct nc_program *program, const struct recipe *recipe)
{
   const nir_shader *shader = program->shader;
   const bool fixed = has_fixed_size(shader);
   const bool large = fixed && nir_static_workgroup_size(shader) > 8;

   launch->compute.dimensions = 1;
   for (unsigned i = 0; i < 3; i++) {
      launch->compute.local_size[i] =
         fixed ? MAX2(shader->info.workgroup_size[i], 1) : recipe->local_size[i];
      const uint32_t groups = large && !recipe->offset ? 1 : recipe->groups[i];
      launch->compute.global_size[i] = recipe->alone ? 1 : launch->compute.local_size[i] * groups;
      if (launch->compute.global_size[i] > 1)
         launch->compute.dimensions = i + 1;
   }
   for (unsigned i = 0; i < launch->compute.dimensions; i++)
      launch->compute.global_offset[i] =
         recipe->offset && shader->info.stage == MESA_SHADER_KERNEL ? 2 - i % 2 : 0;
}

static uint32_t
least_size(const struct nc_arg *arg)
{
   uint32_t size = MAX2(arg->size, 1);
   for (unsigned i = 0; i < arg->num_addresses; i++)
      size = MAX2(size, arg->address_offsets[i] + 8);
   return MIN2(size, LARGE_BUFFER_SIZE);
}

static void
make_input(struct nc_launch *launch, struct nc_input *input, const struct nc_arg *arg,
           const struct nc_program *program, const struct recipe *recipe, uint64_t *random)
{
   const bool is_kernel = program->shader->info.stage == MESA_SHADER_KERNEL;
   input->type = arg->type;
   switch (arg->kind) {
   case NC_ARG_VALUE:
      input->size = MIN2(arg->size, LARGE_BUFFER_SIZE);
      break;
   case NC_ARG_IMAGE:
      nc_generate_image(launch, input, program->interface, input - launch->inputs, is_kernel,
                        recipe->buffers, random);
      return;
   case NC_ARG_SAMPLER:
      input->sampler = nc_generate_sampler(is_kernel, random);
      break;
   case NC_ARG_LOCAL:
      input->size = LARGE_LOCAL_SIZE;
      break;
   case NC_ARG_STAGE_INPUT:
      break;
   default:
      input->size =
         program->reads_buffer_size ? least_size(arg) + SIZED_BUFFER_SIZE : LARGE_BUFFER_SIZE;
   }

   const bool is_buffer = arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_CONSTANT;
   if ((is_buffer || arg->kind == NC_ARG_LOCAL) && recipe->skewed && is_kernel) {
      /* No more alignment than was promised; and sometimes just below 4 GiB, to make a carry. */
      const bool carries =
         is_buffer && recipe->buffers == NC_STYLE_RANDOM && program->interface->address_bits == 64;
      input->skew = carries ? -MAX2(arg->align, 1) : MAX2(arg->align, 1);
   }

   if (input->size && arg->kind != NC_ARG_LOCAL) {
      const uint32_t size = is_buffer ? MIN2(input->size, NC_INPUT_PERIOD) : input->size;
      input->bytes = ralloc_size(launch, size);
      const enum nc_style style = arg->kind == NC_ARG_VALUE ? recipe->values : recipe->buffers;
      if (!arg->is_mixed)
         nc_generate_values(input->bytes, size, input->type, style, random);
      for (uint32_t at = 0; arg->is_mixed && at < size; at += 4) {
         const bool is_integer = BITSET_TEST(arg->integer_words, at % NC_INPUT_PERIOD / 4);
         nc_generate_values(input->bytes + at, MIN2(size - at, 4),
                            is_integer ? nir_type_int32 : nir_type_float32, style, random);
      }
   }
}

static struct nc_launch *
make_launch(void *mem_ctx, const struct nc_program *program, const struct recipe *recipe,
            uint64_t *random)
{
   struct nc_launch *launch = rzalloc(mem_ctx, struct nc_launch);
   launch->name = "invented";
   launch->entry = "";
   launch->invented = true;
   launch->seed = nc_random(random);
   launch->num_inputs = nc_num_args(program->interface);
   launch->inputs = rzalloc_array(launch, struct nc_input, launch->num_inputs);
   unsigned input_size = NC_SLOT_SIZE;
   if (recipe->draws)
      input_size = nc_generate_draw(&launch->draw, program, recipe->shape, recipe->alone, random);
   else
      make_grid(launch, program, recipe);

   struct nc_input *input = launch->inputs;
   util_dynarray_foreach(&program->interface->args, struct nc_arg, arg) {
      input->size = arg->kind == NC_ARG_STAGE_INPUT ? input_size : 0;
      make_input(launch, input++, arg, program, recipe, random);
   }
   return launch;
}

static bool
is_memory(const struct nc_arg *arg)
{
   return arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_CONSTANT || arg->kind == NC_ARG_LOCAL;
}

/* Its bytes hold `period` of them so far. */
static void
repeat_bytes(struct nc_launch *launch, struct nc_input *input, uint32_t period, uint32_t size)
{
   input->bytes = reralloc_size(launch, input->bytes, size);
   for (uint32_t at = period; at < size; at += period)
      memcpy(input->bytes + at, input->bytes, MIN2(period, size - at));
}

static void
cut_buffers(struct nc_launch *launch, const struct nc_run *probe_run, uint32_t period)
{
   for (unsigned i = 0; i < nc_num_args(probe_run->program->interface); i++) {
      const struct nc_arg *arg =
         util_dynarray_element(&probe_run->program->interface->args, struct nc_arg, i);
      struct nc_input *input = &launch->inputs[i];
      if (!is_memory(arg) || input->is_null)
         continue;

      const uint32_t used = MAX2(probe_run->buffers[NC_BUFFER_FIRST_ARG + i].used, least_size(arg));
      const uint32_t unit =
         probe_run->program->shader->info.stage == MESA_SHADER_KERNEL ? least_size(arg) : 16;
      const uint32_t have = MIN2(input->size, period);
      if (!probe_run->program->reads_buffer_size)
         input->size = MIN2(DIV_ROUND_UP(used, unit) * unit, input->size);
      if (input->bytes)
         repeat_bytes(launch, input, have, input->size);
   }
}

uint64_t
nc_fit_buffers(struct nc_launch *launch, const struct nc_program *program, uint64_t max_steps,
               bool *fitted)
{
   const struct nc_arg *args = program->interface->args.data;
   uint32_t period = NC_INPUT_PERIOD;
   for (unsigned i = 0; i < nc_num_args(program->interface); i++)
      period = MAX2(period, launch->inputs[i].bytes ? align(launch->inputs[i].size, 8) : 0);
   *fitted = !program->reads_buffer_size && period <= LARGE_BUFFER_SIZE;
   if (!*fitted)
      return 0;

   for (unsigned i = 0; i < nc_num_args(program->interface); i++) {
      struct nc_input *input = &launch->inputs[i];
      if (!is_memory(&args[i]) || input->is_null || !input->size)
         continue;
      if (input->bytes)
         repeat_bytes(launch, input, input->size, period);
      input->size = args[i].kind == NC_ARG_LOCAL ? LARGE_LOCAL_SIZE : LARGE_BUFFER_SIZE;
   }

   const struct nc_run_options options = {max_steps, .stop_at_fault = true, .period = period};
   struct nc_run *run = nc_run(NULL, program, launch, &options);
   const uint64_t steps = run->steps;
   *fitted = run->ending == NC_FINISHED && !(run->faults & BITFIELD_BIT(NC_FAULT_BAD_LOAD));
   if (*fitted)
      cut_buffers(launch, run, period);
   ralloc_free(run);
   return steps;
}

static bool
shrink_grid(struct recipe *recipe, bool keep_first_axis)
{
   if (recipe->draws) {
      const bool changed = !recipe->alone;
      recipe->alone = true;
      return changed;
   }

   struct recipe smaller = *recipe;
   const bool flat = recipe->local_size[1] * recipe->local_size[2] * recipe->groups[1] == 1;
   for (unsigned i = 0; i < 3; i++)
      smaller.local_size[i] = smaller.groups[i] = 1;
   if (keep_first_axis && (!flat || recipe->groups[0] > 1))
      smaller.local_size[0] = 4;

   const bool changed =
      memcmp(smaller.local_size, recipe->local_size, sizeof(smaller.local_size)) != 0 ||
      memcmp(smaller.groups, recipe->groups, sizeof(smaller.groups)) != 0;
   *recipe = smaller;
   return changed;
}

static bool
limit_style(enum nc_style *style, enum nc_style limit)
{
   if (*style <= limit)
      return false;
   *style = limit;
   return true;
}

/* If its invocations have nothing to do with each other, no pass can count on the rest being there.
 * Returns whether that changes the recipe.
 */
static bool
run_alone(struct recipe *recipe, const struct nc_program *program)
{
   if (recipe->alone || recipe->draws || !has_fixed_size(program->shader) ||
       program->has_barriers || program->has_subgroups ||
       program->variables->spaces[NC_VARS_SHARED].size)
      return false;
   recipe->alone = true;
   return true;
}

/* Changes the recipe so that it may avoid what went wrong. Every try has new numbers besides. */
static void
constrain(struct recipe *recipe, const struct nc_run *run, bool needed)
{
   const unsigned clashes = BITFIELD_BIT(NC_FAULT_RACE) | BITFIELD_BIT(NC_FAULT_DIVERGENT_BARRIER);

   if (run->ending == NC_OUT_OF_STEPS) {
      /* Without loops, only fewer invocations make a run shorter. */
      if (!run->loops && (shrink_grid(recipe, false) || run_alone(recipe, run->program)))
         return;
      if (limit_style(&recipe->values, NC_STYLE_SMALL) ||
          limit_style(&recipe->values, NC_STYLE_TINY) || shrink_grid(recipe, false) ||
          limit_style(&recipe->buffers, NC_STYLE_SMALL))
         return;
      recipe->buffers = NC_STYLE_TINY;
      recipe->more_steps = needed;
   } else if ((run->faults & BITFIELD_BIT(NC_FAULT_MISALIGNED)) && recipe->skewed) {
      recipe->skewed = false;
   } else if (((run->faults & clashes) || run->ending == NC_SHARED_RESOURCE) &&
              (run_alone(recipe, run->program) || shrink_grid(recipe, true))) {
      return;
   } else if (!run->faults && recipe->values != NC_STYLE_BOUNDS && !nc_run_has_results(run)) {
      recipe->values = NC_STYLE_BOUNDS;
   } else if (!limit_style(&recipe->values, NC_STYLE_SMALL) &&
              !limit_style(&recipe->buffers, NC_STYLE_SMALL)) {
      if (recipe->values == NC_STYLE_TINY && recipe->buffers == NC_STYLE_TINY)
         shrink_grid(recipe, false);
      else if (!limit_style(&recipe->values, NC_STYLE_TINY))
         recipe->buffers = NC_STYLE_TINY;
   }
}

/* A kernel that breaks its own `restrict`, or is misaligned even in well-aligned buffers, is still
 * worth running.
 */
static const char *
why_unusable(const struct nc_run *run, const struct recipe *recipe)
{
   const unsigned tolerated =
      BITFIELD_BIT(NC_FAULT_ALIASING) | (recipe->skewed ? 0 : BITFIELD_BIT(NC_FAULT_MISALIGNED));
   if (run->ending != NC_FINISHED)
      return run->reason;
   if (run->faults & NC_EXCUSING_FAULTS & ~tolerated)
      return "the kernel has undefined behaviour on every launch tried";
   return nc_run_has_results(run) ? NULL : "it stores nothing defined";
}

struct search {
   void *mem_ctx;
   const struct nc_program *program;
   uint64_t random;
   struct util_dynarray *launches, *faulty_runs;
   unsigned found;
   uint64_t steps;  /* of the launches found */
   uint64_t wasted; /* by the tries that failed */
   const char *why_unusable;
   enum nc_ending ending; /* of the last try */
};

/* Returns false if no other recipe can fare better. */
static bool
try_recipe(struct search *search, struct recipe recipe)
{
   const nir_shader *shader = search->program->shader;
   const uint64_t steps = STEPS + (recipe.draws ? STEPS : 0) +
                          (has_fixed_size(shader) ? 200 * nir_static_workgroup_size(shader) : 0) +
                          2ull * search->program->num_ops;
   const uint64_t budget = STEPS_FOR_SEARCH + 16ull * search->program->num_ops;

   for (unsigned tries = 0; tries < MAX_TRIES && search->wasted < budget; tries++) {
      struct nc_launch *launch =
         make_launch(search->mem_ctx, search->program, &recipe, &search->random);
      const struct nc_run_options options = {
         .max_steps = recipe.more_steps ? MAX2(STEPS_AT_WORST, 4 * steps) : steps,
         .monitors = nc_ub_monitors,
         .stop_at_fault = true,
         .period = NC_INPUT_PERIOD};
      struct nc_run *run = nc_run(launch, search->program, launch, &options);
      search->why_unusable = why_unusable(run, &recipe);

      if (!search->why_unusable) {
         cut_buffers(launch, run, NC_INPUT_PERIOD);
         nc_append(search->launches, const struct nc_launch *, launch);
         search->found++;
         search->steps += run->steps;
         ralloc_free(run);
         return true;
      }
      search->ending = run->ending == NC_FINISHED && (run->faults & NC_EXCUSING_FAULTS)
                          ? NC_AT_FAULT
                          : run->ending;
      if (run->ending == NC_GAVE_UP)
         return false;

      search->wasted += run->steps;

      /* Extreme inputs break most kernels, and that is no news. */
      const bool worth_reporting = (run->faults || run->ending == NC_FINISHED) && !search->found &&
                                   recipe.values <= NC_STYLE_BOUNDS &&
                                   recipe.buffers <= NC_STYLE_BOUNDS;
      if (recipe.more_steps && run->ending == NC_OUT_OF_STEPS)
         return false;
      constrain(&recipe, run, !search->found);
      if (worth_reporting) {
         cut_buffers(launch, run, NC_INPUT_PERIOD);
         nc_append(search->faulty_runs, struct nc_run *, run);
      } else {
         ralloc_free(launch);
      }
   }
   return true;
}

const char *
nc_generate_inputs(void *mem_ctx, const struct nc_program *program, uint32_t seed, unsigned count,
                   struct util_dynarray *launches, struct util_dynarray *faulty_runs,
                   enum nc_ending *ending)
{
   struct search search = {mem_ctx,  program,     (uint64_t)seed << 32,
                           launches, faulty_runs, .found = 0};
   for (unsigned i = 0;
        count ? search.found < count && i < count + ARRAY_SIZE(recipes)
              : i < ARRAY_SIZE(recipes) && (search.steps < 2 * STEPS || search.found < 2);
        i++) {
      if (i % ARRAY_SIZE(recipes) == 0 && search.found)
         search.wasted = 0;
      struct recipe recipe = recipes[i % ARRAY_SIZE(recipes)];
      recipe.draws = program->io;
      recipe.shape = i;
      if (!try_recipe(&search, recipe))
         break;
   }
   *ending = search.ending;
   return search.found ? NULL : search.why_unusable;
}
