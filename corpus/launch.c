/* SPDX-License-Identifier: MIT */

/* Copies a launch. Its text form is in launch_text.c. */

#include "corpus/launch.h"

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
