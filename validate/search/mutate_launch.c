/* SPDX-License-Identifier: MIT */

#include "validate/search/mutate_launch.h"

#include "interp/coverage.h"
#include "interp/random.h"
#include "validate/inputs/generate_inputs.h"
#include "validate/search/solve.h"

#define MAX_GROUP_SIZE 128
#define MAX_INVOCATIONS 512
#define MAX_GLOBAL_OFFSET 4096
#define NEAR_OPS 12

struct mutation {
   struct nc_launch *launch;
   const struct nc_program *program;
   uint32_t near;
   uint64_t *random;
};

static const struct nc_arg *
arg_at(const struct nc_program *program, unsigned index)
{
   return util_dynarray_element(&program->interface->args, struct nc_arg, index);
}

struct nc_launch *
nc_launch_variant(void *mem_ctx, const struct nc_launch *launch, const struct nc_program *program)
{
   struct nc_launch *variant = nc_launch_clone(mem_ctx, launch);
   variant->name = NC_SEARCHED_LAUNCH;
   variant->invented = true;
   variant->expect_failure = false;

   uint64_t random = launch->seed;
   for (unsigned i = 0; i < nc_num_args(program->interface); i++) {
      struct nc_input *input = &variant->inputs[i];
      const enum nc_arg_kind kind = arg_at(program, i)->kind;
      input->expected = (struct nc_expectation){0};
      if (!input->bytes && !input->is_null && (kind == NC_ARG_GLOBAL || kind == NC_ARG_CONSTANT)) {
         input->bytes = ralloc_size(variant, input->size);
         nc_generate_values(input->bytes, input->size, input->type, NC_STYLE_SMALL, &random);
      }
   }
   return variant;
}

static bool
is_division(nir_op op)
{
   return op == nir_op_udiv || op == nir_op_idiv || op == nir_op_umod || op == nir_op_imod ||
          op == nir_op_irem;
}

/* Comparisons have the first chances. */
nir_alu_type
nc_pick_constant(const struct nc_program *program, uint32_t near, uint64_t *random, uint64_t *value)
{
   const bool stays_near = near && nc_random_below(random, 4);
   for (unsigned tries = 0; tries < 32; tries++) {
      const uint32_t at = stays_near && tries < 12
                             ? near - nc_random_below(random, MIN2(near, NEAR_OPS))
                             : nc_random_below(random, program->num_ops);
      const struct nc_op *op = &program->ops[at];
      if (!nc_op_is_scalar_alu(op) || (tries % 12 < 6 && !nc_is_comparison(op)))
         continue;

      const nir_alu_instr *alu = nir_instr_as_alu(op->instr);
      for (unsigned src = nir_op_infos[alu->op].num_inputs; src--;) {
         if (!nir_src_is_const(alu->src[src].src) || alu->src[src].src.ssa->bit_size < 8)
            continue;
         const unsigned times = is_division(alu->op) ? 1 + nc_random_below(random, 9) : 1;
         *value = program->registers[op->src[src]].bits * times;
         *value += nc_random_below(random, 3) - 1ull;
         return nc_op_source_type(op, src);
      }
   }
   return nir_type_invalid;
}

/* An argument with contents, or NULL. Those passed by value get as many turns as the rest. */
static struct nc_input *
pick_input(const struct mutation *m)
{
   const unsigned count = nc_num_args(m->program->interface);
   const bool by_value = nc_random_below(m->random, 2);
   for (unsigned tries = 0; tries < 12 && count; tries++) {
      const unsigned i = nc_random_below(m->random, count);
      if (m->launch->inputs[i].bytes && m->launch->inputs[i].size &&
          (tries >= 6 || by_value == (arg_at(m->program, i)->kind == NC_ARG_VALUE)))
         return &m->launch->inputs[i];
   }
   return NULL;
}

/* Sets one scalar of an input, or about half of them. */
static void
plant_constants(const struct mutation *m)
{
   struct nc_input *input = pick_input(m);
   uint64_t value;
   const nir_alu_type type = nc_pick_constant(m->program, m->near, m->random, &value);
   if (!input || !type)
      return;

   const unsigned declared = nir_alu_type_get_type_size(input->type) / 8;
   const unsigned size =
      MIN2(declared ? declared : nir_alu_type_get_type_size(type) / 8, input->size);
   const unsigned count = input->size / size;
   const unsigned times = nc_random_below(m->random, 2) ? 1 : MIN2(count, 256);
   for (unsigned i = 0; i < times; i++)
      memcpy(input->bytes + size * nc_random_below(m->random, count), &value, size);
}

static void
refill_input(const struct mutation *m)
{
   struct nc_input *input = pick_input(m);
   if (!input)
      return;

   const enum nc_style style = nc_random_below(m->random, NC_STYLE_EDGES + 1);
   /* In a block of mixed fields, new values for all would undo whatever has been reached. */
   const bool whole = input->size < 8 || nc_random_below(m->random, 2);
   const uint32_t start = whole ? 0 : 4 * nc_random_below(m->random, input->size / 4 - 1);
   if (nc_random_below(m->random, 8))
      nc_generate_values(input->bytes + start, whole ? MIN2(input->size, 4096) : 4, input->type,
                         style, m->random);
   else
      memset(input->bytes + start, 0, whole ? input->size : 4);
}

static void
change_grid(const struct mutation *m)
{
   const shader_info *info = &m->program->shader->info;
   const bool fixed = !info->workgroup_size_variable && info->workgroup_size[0];
   struct nc_grid grid = m->launch->compute;
   const unsigned axis = nc_random_below(m->random, 2) ? 0 : nc_random_below(m->random, 3);
   const bool alone =
      fixed && MAX3(grid.global_size[0], grid.global_size[1], grid.global_size[2]) == 1;

   uint64_t constant = 0;
   if (!nc_pick_constant(m->program, m->near, m->random, &constant) ||
       constant >= MAX_GLOBAL_OFFSET)
      constant = nc_random_below(m->random, 2 * MAX_GROUP_SIZE);

   if (nc_launch_draws(m->launch)) {
      nc_mutate_draw(&m->launch->draw, constant, m->random);
      return;
   }

   uint64_t group_size = 1, invocations = 1;
   const unsigned what = nc_random_below(m->random, 3);
   for (unsigned i = 0; i < 3; i++) {
      uint32_t local = fixed ? MAX2(info->workgroup_size[i], 1) : MAX2(grid.local_size[i], 1);
      uint32_t groups = DIV_ROUND_UP(MAX2(grid.global_size[i], 1), local);
      if (i == axis && what == 0 && info->stage == MESA_SHADER_KERNEL)
         grid.global_offset[i] = constant;
      else if (i == axis && what == 1 && !fixed)
         local = nc_random_below(m->random, 2) ? 2 * local : constant + 1;
      else if (i == axis)
         groups = nc_random_below(m->random, 2) ? groups + 1 : constant / local + 1;
      grid.local_size[i] = local;
      grid.global_size[i] = local * groups;
      group_size *= local;
      invocations *= (uint64_t)local * groups;
   }
   grid.dimensions = MAX2(grid.dimensions, axis + 1);
   if (!alone && (fixed || group_size <= MAX_GROUP_SIZE) && invocations <= MAX_INVOCATIONS)
      m->launch->compute = grid;
}

void
nc_mutate_launch(struct nc_launch *launch, const struct nc_program *program, uint32_t near,
                 uint64_t *random)
{
   static void (*const mutations[])(const struct mutation *) = {
      plant_constants, plant_constants, refill_input, refill_input, change_grid,
   };
   const struct mutation m = {launch, program, near, random};
   do
      mutations[nc_random_below(random, ARRAY_SIZE(mutations))](&m);
   while (nc_random_below(random, 2));
}
