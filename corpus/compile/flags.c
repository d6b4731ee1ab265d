/* SPDX-License-Identifier: MIT */

/* A corpus may come from anybody, so its files can only set the options that clBuildProgram()
 * takes, and a few as harmless.
 */

#include "corpus/compile/flags.h"

#include <fnmatch.h>

#include "support/file.h"

void
nc_split_flags(void *mem_ctx, const char *text, struct util_dynarray *words)
{
   char *out = ralloc_size(mem_ctx, strlen(text) + 1);
   for (const char *in = text + strspn(text, " \t\r\n"); *in; in += strspn(in, " \t\r\n")) {
      nc_append(words, const char *, out);
      for (bool quoted = false; *in && (quoted || !strchr(" \t\r\n", *in)); in++) {
         if (*in == '"')
            quoted = !quoted;
         else
            *out++ = in[0] == '\\' && in[1] == '"' ? *++in : *in;
      }
      *out++ = '\0';
   }
}

bool
nc_flag_is_harmless(const char *flag)
{
   static const char *const patterns[] = {
      "-cl-*", "-w", "-W*", "-O[0-3sz]", "-g", "-ffp-contract=*", "--target-env=*",
   };
   for (unsigned i = 0; i < ARRAY_SIZE(patterns); i++) {
      if (!fnmatch(patterns[i], flag, 0))
         return true;
   }
   return false;
}

char *
nc_add_flags(void *mem_ctx, const struct util_dynarray *words, const char *folder,
             struct util_dynarray *flags)
{
   const char *const *word = util_dynarray_begin(words), *const *end = util_dynarray_end(words);
   while (word < end) {
      const char *flag = *word++;
      const bool include = nc_starts_with(flag, "-include") && flag[8] != '-';
      if (!include && (flag[0] != '-' || !flag[1] || !strchr("DUI", flag[1]))) {
         if (folder && !nc_flag_is_harmless(flag))
            return ralloc_asprintf(mem_ctx, "a file may not set the option '%.60s'", flag);
         nc_append(flags, const char *, ralloc_strdup(mem_ctx, flag));
         continue;
      }

      const int length = include ? 8 : 2;
      const char *value = flag[length] ? flag + length : word < end ? *word++ : "";
      if (!value[0])
         return ralloc_asprintf(mem_ctx, "the option '%s' needs a value", flag);
      if (folder && (include || flag[1] == 'I'))
         value = nc_path_join(mem_ctx, folder, value);
      nc_append(flags, const char *, ralloc_asprintf(mem_ctx, "%.*s%s", length, flag, value));
   }
   return NULL;
}

char *
nc_shell_word(void *mem_ctx, const char *text)
{
   const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
   if (*text && !text[strspn(text, plain)])
      return ralloc_strdup(mem_ctx, text);

   char *word = ralloc_strdup(mem_ctx, "'");
   for (size_t length; text[length = strcspn(text, "'")]; text += length + 1)
      ralloc_asprintf_append(&word, "%.*s'\\''", (int)length, text);
   ralloc_asprintf_append(&word, "%s'", text);
   return word;
}
