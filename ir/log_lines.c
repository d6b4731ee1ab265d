/* SPDX-License-Identifier: MIT */

#include "ir/log_lines.h"

#include <ctype.h>

struct nc_log_lines
nc_log_lines(void *mem_ctx, const char *text)
{
   struct util_dynarray lines = nc_array(mem_ctx);

   char *out = ralloc_size(mem_ctx, strlen(text) + 1);
   for (const char *in = text; *in; in += *in == '\n') {
      char *const line = out;
      while (*in && *in != '\n') {
         const size_t escape =
            in[0] == '\033' && in[1] == '[' ? 2 + strspn(in + 2, "0123456789;") : 0;
         if (escape && isalpha((unsigned char)in[escape]))
            in += escape + 1;
         else
            *out++ = *in++;
      }
      while (out > line && isspace((unsigned char)out[-1]))
         out--;
      *out++ = '\0';
      nc_append(&lines, char *, line);
   }
   return (struct nc_log_lines){lines.data, util_dynarray_num_elements(&lines, char *)};
}

const char *
nc_skip_log_prefix(const char *line, const char *prefix, size_t length)
{
   size_t i = 0;
   while (i < length && (line[i] == prefix[i] ||
                         (isdigit((unsigned char)line[i]) && isdigit((unsigned char)prefix[i]))))
      i++;
   return i == length || !line[i] ? line + i : line;
}
