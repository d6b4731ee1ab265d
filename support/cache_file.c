/* SPDX-License-Identifier: MIT */

/* Entries are replaced in one move and start with a hash of their contents, so runs can share a
 * cache without locks and a damaged entry is just a miss.
 */

#include "support/cache_file.h"

#include "support/file.h"
#include "support/tool.h"
#include "util/mesa-blake3.h"

static char *
cache_folder(void *mem_ctx)
{
   const char *own = getenv("NIRCHECK_CACHE");
   const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
   if (own)
      return own[0] ? ralloc_strdup(mem_ctx, own) : NULL;
   if (xdg && xdg[0] == '/')
      return nc_path_join(mem_ctx, xdg, "nircheck");
   return home && home[0] ? nc_path_join(mem_ctx, home, ".cache/nircheck") : NULL;
}

char *
nc_cache_file_path(void *mem_ctx, const void *key, size_t size)
{
   const char *folder = cache_folder(mem_ctx);
   if (!folder)
      return NULL;

   blake3_hash hash;
   char hex[BLAKE3_HEX_LEN];
   _mesa_blake3_compute(key, size, hash);
   _mesa_blake3_format(hex, hash);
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
nc_cache_file_read(void *mem_ctx, const char *path, struct blob_reader *entry)
{
   size_t size;
   char *error;
   if (!path || !nc_is_regular_file(path))
      return false;
   uint8_t *bytes = nc_read_file(mem_ctx, path, &size, &error);
   blake3_hash sum;
   if (bytes && size >= sizeof(sum)) {
      blob_reader_init(entry, bytes + sizeof(sum), size - sizeof(sum));
      _mesa_blake3_compute(entry->data, size - sizeof(sum), sum);
      if (!memcmp(bytes, sum, sizeof(sum)) && files_are_unchanged(mem_ctx, entry))
         return true;
   }
   ralloc_free(bytes);
   return false;
}

void
nc_cache_file_begin(struct blob *entry, const struct util_dynarray *dependencies)
{
   blob_init(entry);
   blob_reserve_bytes(entry, sizeof(blake3_hash));
   util_dynarray_foreach(dependencies, const char *, file) {
      char *identity = nc_tool_identity(NULL, *file);
      blob_write_string(entry, *file);
      blob_write_string(entry, identity);
      ralloc_free(identity);
   }
   blob_write_string(entry, "");
}

void
nc_cache_file_write(const char *path, struct blob *entry)
{
   if (!path || entry->out_of_memory)
      return;

   const size_t start = sizeof(blake3_hash);
   _mesa_blake3_compute(entry->data + start, entry->size - start, entry->data);
   char *error, *folder = nc_path_folder(NULL, path);
   if (nc_make_folders(folder, folder, &error))
      nc_write_file(folder, path, entry->data, entry->size, &error);
   ralloc_free(folder);
}
