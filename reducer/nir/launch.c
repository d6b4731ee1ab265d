/* SPDX-License-Identifier: MIT */

/* Deltas that shrink the launch: its grid or draw, its buffers and what they hold. */

#include "ir/interface/io.h"
#include "reducer/nir/deltas.h"

/* One dimension of the grid. */
struct extent {
   uint32_t groups, group_size, offset;
};

static struct extent
smaller(unsigned mode, struct extent extent)
{
   switch (mode) {
   case NC_ONE_INVOCATION:
      return (struct extent){1, 1, extent.offset};
   case NC_HALF_THE_GROUPS:
      return (struct extent){DIV_ROUND_UP(extent.groups, 2), extent.group_size, extent.offset};
   case NC_HALF_A_GROUP:
      return (struct extent){extent.groups, DIV_ROUND_UP(extent.group_size, 2), extent.offset};
   default:
      return (struct extent){extent.groups, extent.group_size, 0};
   }
}

/* A shader that fixes the size of its workgroups changes with the launch. */
static void
shrink_dimension(struct nc_edit *edit, struct nc_launch *launch, unsigned i)
{
   shader_info *info = &edit->shader->info;
   const bool fixed = !info->workgroup_size_variable && info->workgroup_size[i];
   const uint32_t group_size =
      MAX2(fixed ? info->workgroup_size[i] : launch->compute.local_size[i], 1);
   const struct extent from = {DIV_ROUND_UP(launch->compute.global_size[i], group_size), group_size,
                               launch->compute.global_offset[i]};
   const struct extent to = smaller(edit->mode, from);
   if (!from.groups || !memcmp(&from, &to, sizeof(to)) || !nc_picks(edit->oracle))
      return;

   launch->compute.global_size[i] = to.groups * to.group_size;
   launch->compute.global_offset[i] = to.offset;
   if (launch->compute.local_size[i])
      launch->compute.local_size[i] = to.group_size;
   if (fixed)
      info->workgroup_size[i] = to.group_size;
}

void
nc_delta_grid(struct nc_edit *edit)
{
   for (unsigned i = 0; edit->test_case->launch && i < 3; i++)
      shrink_dimension(edit, edit->test_case->launch, i);
}

/* A count goes to its least, or else to half or to one fewer. */
static void
shrink_count(struct nc_edit *edit, uint32_t *count, uint32_t least)
{
   const uint32_t from = *count;
   const uint32_t smaller[] = {from - 1, from / 2, least};
   for (unsigned i = 0; from > least && i < ARRAY_SIZE(smaller); i++) {
      const bool is_new = i + 1 == ARRAY_SIZE(smaller) || smaller[i] > smaller[i + 1];
      if (is_new && smaller[i] >= least && nc_picks(edit->oracle))
         *count = smaller[i];
   }
}

static void
clear_flag(struct nc_edit *edit, bool *flag)
{
   if (*flag && nc_picks(edit->oracle))
      *flag = false;
}

void
nc_delta_draw(struct nc_edit *edit)
{
   struct nc_launch *launch = edit->test_case->launch;
   if (!launch || !nc_launch_draws(launch))
      return;

   struct nc_draw *draw = &launch->draw;
   struct nc_raster *raster = &draw->raster;
   uint32_t *const counts[] = {&draw->instances,    &draw->vertices,   &draw->domain_points,
                               &draw->groups[0],    &draw->groups[1],  &draw->groups[2],
                               &raster->primitives, &raster->quads[0], &raster->quads[1]};
   uint32_t *const starts[] = {&draw->first_vertex, &draw->first_instance, &draw->draw_id,
                               &draw->view,         &raster->layer,        &raster->viewport};
   for (unsigned i = 0; i < ARRAY_SIZE(counts); i++)
      shrink_count(edit, counts[i], 1);
   for (unsigned i = 0; i < ARRAY_SIZE(starts); i++)
      shrink_count(edit, starts[i], 0);

   if (raster->samples > 1 && nc_picks(edit->oracle))
      raster->samples = 1;
   if (raster->uncovered && nc_picks(edit->oracle))
      raster->uncovered = 0;
   clear_flag(edit, &draw->indexed);
   clear_flag(edit, &raster->sample_shading);
   clear_flag(edit, &raster->back_facing);
}

/* Halves each buffer, in whole elements, starts it at a round address, and gives it memory of its
 * own. Then the launch loses its schedule and its robustness.
 */
void
nc_delta_buffers(struct nc_edit *edit)
{
   struct nc_launch *launch = edit->test_case->launch;
   unsigned i = 0;
   util_dynarray_foreach(&edit->stage->interface->args, struct nc_arg, arg) {
      if (!launch || i == launch->num_inputs)
         break;
      struct nc_input *input = &launch->inputs[i++];
      if (arg->kind == NC_ARG_STAGE_INPUT && input->size / NC_SLOT_SIZE > 1 &&
          nc_picks(edit->oracle))
         input->size = DIV_ROUND_UP(input->size / NC_SLOT_SIZE, 2) * NC_SLOT_SIZE;
      if (arg->kind != NC_ARG_GLOBAL && arg->kind != NC_ARG_CONSTANT && arg->kind != NC_ARG_LOCAL)
         continue;

      const uint32_t element = arg->size ? arg->size : sizeof(uint32_t);
      if (input->size / element > 1 && nc_picks(edit->oracle))
         input->size = DIV_ROUND_UP(input->size / element, 2) * element;
      if (input->skew && nc_picks(edit->oracle))
         input->skew = 0;
      if (input->overlap.offset && nc_picks(edit->oracle))
         input->overlap.offset = 0;
      if (input->overlap.is_set && nc_picks(edit->oracle))
         input->overlap = (struct nc_overlap){0};
   }
   if (launch && launch->schedule && nc_picks(edit->oracle))
      launch->schedule = 0;
   if (launch && launch->robust && nc_picks(edit->oracle))
      launch->robust = false;
}

/* Each 32-bit word is an item. */
void
nc_delta_inputs(struct nc_edit *edit)
{
   const struct nc_launch *launch = edit->test_case->launch;
   const uint32_t plain = edit->mode;
   for (unsigned i = 0; launch && i < launch->num_inputs; i++) {
      const struct nc_input *input = &launch->inputs[i];
      for (uint32_t at = 0; input->bytes && at < input->size; at += sizeof(plain)) {
         const size_t size = MIN2(sizeof(plain), input->size - at);
         uint32_t word = 0;
         memcpy(&word, input->bytes + at, size);
         if (word > plain && nc_picks(edit->oracle))
            memcpy(input->bytes + at, &plain, size);
      }
   }
}
