/* SPDX-License-Identifier: MIT */

/* An access goes out of bounds if its buffer is cut short, or if the number that its offset comes
 * from is replaced. The first finds the end of a buffer to the byte; the second gets past a bound
 * that the shader itself holds, and makes offsets that wrap.
 */

#include "validate/inputs/memory_launches.h"

#define MAX_ARGS_VARIED 8

static struct nc_launch *
add_launch(void *mem_ctx, const struct nc_run *run, struct util_dynarray *launches)
{
   struct nc_launch *launch = nc_launch_vary(mem_ctx, run->launch);
   launch->robust = true;
   nc_append(launches, struct nc_launch *, launch);
   return launch;
}

static void
cut_buffer(void *mem_ctx, const struct nc_run *run, unsigned index, struct util_dynarray *launches)
{
   const uint32_t used = run->buffers[NC_BUFFER_FIRST_ARG + index].used;
   const int64_t sizes[] = {used, used - 4ll, used - 1ll, used - 8ll, ROUND_DOWN_TO(used / 2, 4)};
   for (unsigned i = 0; i < ARRAY_SIZE(sizes); i++) {
      if (sizes[i] > 0)
         nc_resize_input(add_launch(mem_ctx, run, launches), index, sizes[i]);
   }
}

static void
replace_numbers(void *mem_ctx, const struct nc_run *run, unsigned index,
                struct util_dynarray *launches)
{
   /* As an index or an offset: just before the start, some way in, and where a sign turns. */
   static const int32_t numbers[] = {-1, -2, -4, -8, -16, 4, 16, 64, 1 << 16, INT32_MAX - 3};
   for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++) {
      const struct nc_input *input = &add_launch(mem_ctx, run, launches)->inputs[index];
      for (uint32_t at = 0; at + 4 <= input->size; at += 4)
         memcpy(input->bytes + at, &numbers[i], 4);
   }
}

void
nc_add_robust_launches(void *mem_ctx, const struct nc_run *run, struct util_dynarray *launches)
{
   const struct nc_interface *interface = run->program->interface;
   for (unsigned i = 0, varied = 0; i < nc_num_args(interface) && varied < MAX_ARGS_VARIED; i++) {
      const struct nc_arg *arg = util_dynarray_element(&interface->args, struct nc_arg, i);
      const bool is_used_buffer = (arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_CONSTANT) &&
                                  run->buffers[NC_BUFFER_FIRST_ARG + i].used;
      if (!is_used_buffer && arg->kind != NC_ARG_VALUE)
         continue;

      varied++;
      if (is_used_buffer)
         cut_buffer(mem_ctx, run, i, launches);
      if (run->launch->inputs[i].bytes && nir_alu_type_get_base_type(arg->type) != nir_type_float)
         replace_numbers(mem_ctx, run, i, launches);
   }
}
