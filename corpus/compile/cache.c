/* SPDX-License-Identifier: MIT */

/* An entry is named by a hash of all that goes into the compiler, and of the compiler itself. So
 * nothing here guesses which files a source would include today: its caller has looked.
 */

#include "corpus/compile/cache.h"

#include "support/cache_file.h"

#define FORMAT "nircheck cache 2"

char *
nc_cache_path(void *mem_ctx, const struct nc_source_text *program,
              const struct util_dynarray *recipe)
{
   struct blob key;
   blob_init(&key);
   blob_write_string(&key, FORMAT);
   blob_write_string(&key, program->text);
   blob_write_bytes(&key, &program->first_line, sizeof(program->first_line));
   util_dynarray_foreach(recipe, const char *, word)
      blob_write_string(&key, *word);
   util_dynarray_foreach(&program->flags, const char *, flag)
      blob_write_string(&key, *flag);

   char *path = key.out_of_memory ? NULL : nc_cache_file_path(mem_ctx, key.data, key.size);
   blob_finish(&key);
   return path;
}

bool
nc_cache_get(void *mem_ctx, const char *path, struct nc_compiled *compiled)
{
   struct blob_reader entry;
   if (!nc_cache_file_read(mem_ctx, path, &entry))
      return false;

   const char *skip = blob_read_string(&entry);
   const size_t num_words = blob_read_uint32(&entry);
   uint32_t *words = (uint32_t *)blob_read_bytes(&entry, num_words * 4);
   if (entry.overrun)
      return false;
   *compiled = (struct nc_compiled){.spirv = {words, num_words}, .skip = skip[0] ? skip : NULL};
   return true;
}

void
nc_cache_put(const char *path, const struct nc_compiled *compiled,
             const struct util_dynarray *dependencies)
{
   if (!path || compiled->error || compiled->bad_entries.size)
      return;

   struct blob entry;
   nc_cache_file_begin(&entry, dependencies);
   blob_write_string(&entry, compiled->skip ? compiled->skip : "");
   blob_write_uint32(&entry, compiled->spirv.num_words);
   blob_write_bytes(&entry, compiled->spirv.words, compiled->spirv.num_words * 4);
   nc_cache_file_write(path, &entry);
   blob_finish(&entry);
}
