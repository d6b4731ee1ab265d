/* SPDX-License-Identifier: MIT */

/* A launch as data. Its text form is in launch_text.c. */

#include "ir/interface/launch.h"

static uint8_t *
clone_bytes(void *mem_ctx, const uint8_t *bytes, uint32_t size)
{
   return bytes ? ralloc_memdup(mem_ctx, bytes, size) : NULL;
}

struct nc_launch *
nc_launch_clone(void *mem_ctx, const struct nc_launch *launch)
{
   struct nc_launch *clone = ralloc_memdup(mem_ctx, launch, sizeof(*launch));
   clone->name = ralloc_strdup(clone, launch->name);
   clone->entry = ralloc_strdup(clone, launch->entry);
   clone->inputs = ralloc_array(clone, struct nc_input, launch->num_inputs);

   for (unsigned i = 0; i < launch->num_inputs; i++) {
      struct nc_input *input = &clone->inputs[i];
      *input = launch->inputs[i];
      input->bytes = clone_bytes(clone, input->bytes, input->size);
      input->expected.bytes = clone_bytes(clone, input->expected.bytes, input->expected.size);
   }
   return clone;
}

static const char *
mismatch(void *mem_ctx, const struct nc_arg *arg, const struct nc_input *input)
{
   if (arg->kind == NC_ARG_SAMPLER)
      return input->size ? "is a sampler" : NULL;
   if (!input->size)
      return "is not given";
   if ((arg->kind == NC_ARG_IMAGE) != (input->image.width != 0))
      return arg->kind == NC_ARG_IMAGE ? "is an image" : "is not an image";
   if (arg->kind == NC_ARG_VALUE && !input->bytes)
      return "needs a value";
   if (arg->kind == NC_ARG_VALUE && input->size != arg->size)
      return ralloc_asprintf(mem_ctx, "has %u bytes, not %u", arg->size, input->size);
   return NULL;
}

bool
nc_launch_overlaps(const struct nc_launch *launch)
{
   for (unsigned i = 0; i < launch->num_inputs; i++) {
      if (launch->inputs[i].overlap.is_set)
         return true;
   }
   return false;
}

static bool
is_global(const struct nc_interface *interface, unsigned index)
{
   return index < nc_num_args(interface) &&
          util_dynarray_element(&interface->args, struct nc_arg, index)->kind == NC_ARG_GLOBAL;
}

const char *
nc_overlap_mismatch(const struct nc_launch *launch, const struct nc_interface *interface,
                    unsigned index)
{
   const struct nc_input *input = &launch->inputs[index];
   const struct nc_overlap *overlap = &input->overlap;
   if (!overlap->is_set)
      return NULL;
   if (!is_global(interface, index) || !is_global(interface, overlap->input) ||
       overlap->input >= launch->num_inputs || input->is_null ||
       launch->inputs[overlap->input].is_null)
      return "overlaps another, and they are not both global buffers";
   if (launch->inputs[overlap->input].overlap.is_set)
      return "overlaps one that has no memory of its own";
   if (input->bytes || input->expected.bytes)
      return "overlaps another, and so has no values of its own";
   if ((uint64_t)overlap->offset + input->size > launch->inputs[overlap->input].size)
      return "reaches past the end of the one that it overlaps";
   return NULL;
}

char *
nc_launch_mismatch(void *mem_ctx, const struct nc_launch *launch,
                   const struct nc_interface *interface)
{
   if (launch->num_inputs != nc_num_args(interface)) {
      return ralloc_asprintf(mem_ctx, "%s takes %u arguments, and the test gives %u", launch->entry,
                             nc_num_args(interface), launch->num_inputs);
   }

   for (unsigned i = 0; i < launch->num_inputs; i++) {
      const struct nc_arg *arg = util_dynarray_element(&interface->args, struct nc_arg, i);
      const char *why = mismatch(mem_ctx, arg, &launch->inputs[i]);
      if (!why)
         why = nc_overlap_mismatch(launch, interface, i);
      if (why)
         return ralloc_asprintf(mem_ctx, "argument %u of %s %s", i, launch->entry, why);
   }
   return NULL;
}
