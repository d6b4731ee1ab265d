/* SPDX-License-Identifier: MIT */

/* What a pass looks for, as told by the names in its source. focus_gen.py writes the table at build
 * time, so it holds for a pass that was written or changed today.
 */
#pragma once

#include "ir/compat/compat.h"

/* One file of Mesa. In the lists of names, each has a space before and after it. */
struct nc_pass_source {
   const char *functions; /* those that it exports, and that reach the same opcodes */
   const char *names; /* NIR's that it uses, fields of any `options`, and `bit_size_N` if it tests
                         for that */
   const nir_op *opcodes; /* those that these, or an analysis that they call, name */
   unsigned num_opcodes;
};

extern const struct nc_pass_source nc_pass_sources[];
extern const unsigned nc_num_pass_sources;

/* The file that defines this pass, or NULL. */
static inline const struct nc_pass_source *
nc_find_pass_source(const char *pass)
{
   char word[128];
   snprintf(word, sizeof(word), " %s ", pass ? pass : "");
   for (unsigned i = 0; pass && i < nc_num_pass_sources; i++) {
      if (strstr(nc_pass_sources[i].functions, word))
         return &nc_pass_sources[i];
   }
   return NULL;
}

/* Whether a name in the file contains any of `parts`, which have `|` between them. */
static inline bool
nc_source_mentions(const struct nc_pass_source *source, const char *parts)
{
   while (source && *parts) {
      const size_t length = strcspn(parts, "|");
      if (memmem(source->names, strlen(source->names), parts, length))
         return true;
      parts += length + !!parts[length];
   }
   return false;
}
