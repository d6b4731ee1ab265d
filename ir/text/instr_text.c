/* SPDX-License-Identifier: MIT */

/* One instruction as Mesa prints it, cleaned up to stand in a message. */
#include "ir/shader.h"
#include "ir/text.h"
#include "ir/trap.h"

#include "util/memstream.h"

#include <ctype.h>

/* Turns each run of white space into one space, and drops it at both ends. */
static void
squeeze(char *text)
{
   char *out = text;
   for (const char *in = text; *in; in++) {
      if (!isspace((unsigned char)*in))
         *out++ = *in;
      else if (out > text && in[1] && !isspace((unsigned char)in[1]))
         *out++ = ' ';
   }
   *out = '\0';
}

struct printing {
   const nir_instr *instr;
   FILE *stream;
};

static void
print(void *data)
{
   const struct printing *printing = data;
   nir_print_instr(printing->instr, printing->stream);
}

__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

/* Mesa's printer asserts on some invalid instructions, such as a phi that misses a source. What it
 * has allocated by then is lost, and is no leak to report.
 */
static bool
try_to_print(struct printing *printing)
{
   struct nc_assertion failure;
   if (__lsan_disable)
      __lsan_disable();
   const bool printed = nc_trap(print, printing, &failure);
   if (__lsan_enable)
      __lsan_enable();
   return printed;
}

char *
nc_instr_text(void *mem_ctx, const nir_instr *instr)
{
   char *printed = NULL;
   size_t size = 0;
   struct u_memstream stream;
   if (!u_memstream_open(&stream, &printed, &size))
      return ralloc_strdup(mem_ctx, "");

   struct printing printing = {instr, u_memstream_get(&stream)};
   if (!try_to_print(&printing))
      fprintf(printing.stream, " ... (the rest of this %s cannot be printed)",
              nc_instr_name(instr));
   u_memstream_close(&stream);

   squeeze(printed);
   bool has_divergence = nc_starts_with(printed, "con ") || nc_starts_with(printed, "div ");
   char *text = ralloc_strdup(mem_ctx, printed + (has_divergence ? 4 : 0));
   free(printed);
   return text;
}
