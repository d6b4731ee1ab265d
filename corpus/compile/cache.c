/* SPDX-License-Identifier: MIT */

/* An entry is named by a hash of all that goes into the compiler, and of the compiler itself. So
 * nothing here guesses which files a source would include today: its caller has looked.
 *
 * Entries are replaced in one move and start with a hash of their contents, so runs can share a
 * cache without locks and a damaged entry is just a miss.
 */

#include "corpus/compile/cache.h"

#include <sys/stat.h>

#include "support/file.h"
#include "support/tool.h"
#include "util/blob.h"
#include "util/mesa-blake3.h"

#define FORMAT "nircheck cache 2"

static char *
cache_folder(void *mem_ctx)
{
   const char *own = getenv("NIRCHECK_CACHE");
   const char *xdg = getenv("XDG_CACHE_HOME"), *location = getenv("HOME");
   if (own)
      return own[0] ? ralloc_strdup(mem_ctx, own) : NULL;
   if (xdg && xdg[0] == '/')
      return nc_path_join(mem_ctx, xdg, "nircheck");
   return location && location[0] ? nc_path_join(mem_ctx, location, ".cache/nircheck") : NULL;
}

static void
hash_string(struct mesa_blake3 *hasher, const char *string)
{
   _mesa_blake3_update(hasher, string, strlen(string) + 1);
}

char *
nc_cache_path(void *mem_ctx, const struct nc_source_text *program,
              const struct util_dynarray *recipe)
{
   const char *folder = cache_folder(mem_ctx);
   if (!folder)
      return NULL;

   struct mesa_blake3 hasher;
   _mesa_blake3_init(&hasher);
   hash_string(&hasher, FORMAT);
   hash_string(&hasher, program->text);
   _mesa_blake3_update(&hasher, &program->first_line, sizeof(program->first_line));
   util_dynarray_foreach(recipe, const char *, word)
      hash_string(&hasher, *word);
   util_dynarray_foreach(&program->flags, const char *, flag)
      hash_string(&hasher, *flag);

   blake3_hash key;
   char hex[BLAKE3_HEX_LEN];
   _mesa_blake3_final(&hasher, key);
   _mesa_blake3_format(hex, key);
   return ralloc_asprintf(mem_ctx, "%s/%.2s/%.38s", folder, hex, hex + 2);
}

static bool
files_are_unchanged(void *mem_ctx, struct blob_reader *entry)
{
   for (const char *path; (path = blob_read_string(entry)) && path[0];) {
      const char *then = blob_read_string(entry);
      if (!then || strcmp(then, nc_tool_identity(mem_ctx, path)) != 0)
         return false;
   }
   return !entry->overrun;
}

bool
nc_cache_get(void *mem_ctx, const char *path, struct nc_compiled *compiled)
{
   struct stat status;
   size_t size;
   char *error;
   if (!path || stat(path, &status) || !S_ISREG(status.st_mode))
      return false;
   uint8_t *bytes = nc_read_file(mem_ctx, path, &size, &error);
   if (!bytes || size < sizeof(blake3_hash))
      return false;

   blake3_hash sum;
   _mesa_blake3_compute(bytes + sizeof(sum), size - sizeof(sum), sum);
   struct blob_reader entry;
   blob_reader_init(&entry, bytes + sizeof(sum), size - sizeof(sum));
   if (memcmp(bytes, sum, sizeof(sum)) != 0 || !files_are_unchanged(mem_ctx, &entry))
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
             const struct util_dynarray *watched)
{
   if (!path || compiled->error || compiled->bad_entries.size)
      return;

   void *scratch = ralloc_context(NULL);
   const blake3_hash hash = {0};
   struct blob entry;
   blob_init(&entry);
   blob_write_bytes(&entry, hash, sizeof(hash));

   util_dynarray_foreach(watched, const char *, file) {
      blob_write_string(&entry, *file);
      blob_write_string(&entry, nc_tool_identity(scratch, *file));
   }
   blob_write_string(&entry, "");
   blob_write_string(&entry, compiled->skip ? compiled->skip : "");
   blob_write_uint32(&entry, compiled->spirv.num_words);
   blob_write_bytes(&entry, compiled->spirv.words, compiled->spirv.num_words * 4);

   char *error;
   if (!entry.out_of_memory && nc_make_folders(scratch, nc_path_folder(scratch, path), &error)) {
      _mesa_blake3_compute(entry.data + sizeof(hash), entry.size - sizeof(hash), entry.data);
      nc_write_file(scratch, path, entry.data, entry.size, &error);
   }
   blob_finish(&entry);
   ralloc_free(scratch);
}
