/* SPDX-License-Identifier: MIT */

#include "support/escape.h"

#include <libxml/xmlstring.h>

#include "support/macros.h"

/* Returns -1 unless `text` starts with a character in its one valid encoding. */
static int
decode(const char *text, int *length)
{
   static const int least[] = {0, 0, 0x80, 0x800, 0x10000};
   *length = (int)strnlen(text, 4);
   const int c = (*text & 0xc0) == 0x80 ? -1 : xmlGetUTF8Char((const xmlChar *)text, length);
   if (c >= 0 && c >= least[*length] && c <= 0x10ffff && (c < 0xd800 || c > 0xdfff))
      return c;
   *length = 1;
   return -1;
}

static bool
is_allowed(int c, enum nc_escape_level level)
{
   if (c < 0 || level == NC_ESCAPE_INVALID)
      return c >= 0;
   if (c == '\n' || c == '\t')
      return level == NC_ESCAPE_CONTROLS;
   return c >= ' ' && (c < 0x7f || c > 0x9f) && c != 0xfffe && c != 0xffff;
}

char *
nc_escape(void *mem_ctx, const char *text, enum nc_escape_level level)
{
   char *escaped = ralloc_size(mem_ctx, strlen(text) * strlen("\\xNN") + 1), *out = escaped;
   while (*text) {
      int length;
      const bool allowed = is_allowed(decode(text, &length), level);
      for (; length; length--, text++) {
         if (allowed)
            *out++ = *text;
         else
            out += sprintf(out, "\\x%02x", (unsigned char)*text);
      }
   }
   *out++ = '\0';
   return reralloc_size(mem_ctx, escaped, out - escaped);
}
