/* SPDX-License-Identifier: MIT */

/* An access goes out of bounds if its buffer is cut short, or if the number that its offset comes
 * from is replaced. The first finds the end of a buffer to the byte; the second gets past a bound
 * that the shader itself holds, and makes offsets that wrap.
 */

#include "validate/inputs/memory_launches.h"

#include "interp/random.h"

#define MAX_ARGS_VARIED 8

struct maker {
   void *mem_ctx;
   const struct nc_run *run;
   unsigned one_in;
   uint64_t random;
   struct util_dynarray *launches;
};

/* NULL if this one is left out. */
static struct nc_launch *
add_launch(struct maker *maker)
{
   if (nc_random_below(&maker->random, maker->one_in))
      return NULL;

   struct nc_launch *launch = nc_launch_vary(maker->mem_ctx, maker->run->launch);
   launch->robust = true;
   nc_append(maker->launches, struct nc_launch *, launch);
   return launch;
}

static void
cut_buffer(struct maker *maker, unsigned index)
{
   const uint32_t used = maker->run->buffers[NC_BUFFER_FIRST_ARG + index].used;
   const int64_t sizes[] = {used, used - 4ll, used - 1ll, used - 8ll, ROUND_DOWN_TO(used / 2, 4)};
   for (unsigned i = 0; i < ARRAY_SIZE(sizes); i++) {
      struct nc_launch *launch = sizes[i] > 0 ? add_launch(maker) : NULL;
      if (launch)
         nc_resize_input(launch, index, sizes[i]);
   }
}

static void
replace_numbers(struct maker *maker, unsigned index)
{
   /* As an index or an offset: just before the start, some way in, and where a sign turns. */
   static const int32_t numbers[] = {-1, -2, -4, -8, -16, 4, 16, 64, 1 << 16, INT32_MAX - 3};
   for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++) {
      const struct nc_launch *launch = add_launch(maker);
      for (uint32_t at = 0; launch && at + 4 <= launch->inputs[index].size; at += 4)
         memcpy(launch->inputs[index].bytes + at, &numbers[i], 4);
   }
}

void
nc_add_robust_launches(void *mem_ctx, const struct nc_run *run, unsigned one_in,
                       struct util_dynarray *launches)
{
   struct maker maker = {mem_ctx, run, one_in, run->steps << 20, launches};
   const struct nc_interface *interface = run->program->interface;
   for (unsigned i = 0, varied = 0; i < nc_num_args(interface) && varied < MAX_ARGS_VARIED; i++) {
      const struct nc_arg *arg = util_dynarray_element(&interface->args, struct nc_arg, i);
      const bool is_used_buffer = (arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_CONSTANT) &&
                                  run->buffers[NC_BUFFER_FIRST_ARG + i].used;
      if (!is_used_buffer && arg->kind != NC_ARG_VALUE)
         continue;

      varied++;
      if (is_used_buffer)
         cut_buffer(&maker, i);
      if (run->launch->inputs[i].bytes && nir_alu_type_get_base_type(arg->type) != nir_type_float)
         replace_numbers(&maker, i);
   }
}
