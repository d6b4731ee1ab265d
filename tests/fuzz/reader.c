/* SPDX-License-Identifier: MIT */

/* A libFuzzer target for the readers of NIR text and of failure logs. Besides not crashing,
 * whatever is accepted must be written as text that reads back the same. Run it with
 * fuzz_reader.py.
 */
#include "ir/failure_log.h"
#include "ir/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
check_round_trip(void *mem_ctx, const nir_shader *shader)
{
   char *error = NULL;
   const char *text = nc_nir_write(mem_ctx, shader);
   const nir_shader *again = nc_nir_read(mem_ctx, text, shader->options, &error);
   if (!again || strcmp(nc_nir_write(mem_ctx, again), text) != 0) {
      fprintf(stderr, "%s\ndoes not read back: %s\n", text,
              again ? nc_nir_diff(mem_ctx, shader, again, 0) : error);
      abort();
   }
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
   static const nir_shader_compiler_options options;

   /* Dropping the types each time keeps memory flat. */
   glsl_type_singleton_init_or_ref();
   void *mem_ctx = ralloc_context(NULL);
   const char *text = ralloc_strndup(mem_ctx, size ? (const char *)data : "", size);

   char *error;
   if (!nc_failure_log_explain(mem_ctx, text)) {
      const nir_shader *shader = nc_nir_read(mem_ctx, text, &options, &error);
      if (shader)
         check_round_trip(mem_ctx, shader);
   }

   ralloc_free(mem_ctx);
   glsl_type_singleton_decref();
   return 0;
}
