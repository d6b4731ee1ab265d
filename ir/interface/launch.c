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
      if (why)
         return ralloc_asprintf(mem_ctx, "argument %u of %s %s", i, launch->entry, why);
   }
   return NULL;
}
