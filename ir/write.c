/* SPDX-License-Identifier: MIT */

/* NIR to text. */
#include "ir/text.h"

char *
nc_nir_write(void *mem_ctx, const nir_shader *shader)
{
   nir_shader *copy = nir_shader_clone(NULL, shader);
   char *text = nir_shader_as_str(copy, mem_ctx);
   ralloc_free(copy);
   return text;
}
