/* SPDX-License-Identifier: MIT */

/* An entry is named by a hash of the source, the flags and the compiler. It lists the files that
 * were included, each with a hash of its own, and also the places where a file of the same name
 * would have been found instead. A hit runs no program.
 *
 * Entries are replaced in one move and start with a hash of their contents, so runs can share a
 * cache without locks and a damaged entry is just a miss.
 */

#include "corpus/cache.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "corpus/file.h"
#include "util/blob.h"
#include "util/mesa-blake3.h"

#define FORMAT "nircheck cache 1"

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

static void
hash_string(struct mesa_blake3 *hasher, const char *string)
{
   _mesa_blake3_update(hasher, string, strlen(string) + 1);
}

/* Whether the same text could compile differently somewhere else. */
static bool
depends_on_place(const struct nc_source_text *program)
{
   bool depends = false;
   util_dynarray_foreach(&program->flags, const char *, flag)
      depends |= strncmp(*flag, "-D", 2) != 0 && strncmp(*flag, "-cl-", 4) != 0;
   return depends || strstr(program->text, "include") || strstr(program->text, "import") ||
          strstr(program->text, "FILE");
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
   if (depends_on_place(program)) {
      char here[PATH_MAX];
      hash_string(&hasher, getcwd(here, sizeof(here)) ? here : "");
      hash_string(&hasher, program->path);
   }

   blake3_hash key;
   char hex[BLAKE3_HEX_LEN];
   _mesa_blake3_final(&hasher, key);
   _mesa_blake3_format(hex, key);
   return ralloc_asprintf(mem_ctx, "%s/%.2s/%.38s", folder, hex, hex + 2);
}

/* Zeros for a file that is not there. */
static void
hash_file(const char *path, blake3_hash hash)
{
   void *scratch = ralloc_context(NULL);
   struct stat status;
   size_t size;
   char *error;
   const bool regular = !stat(path, &status) && S_ISREG(status.st_mode);
   const void *bytes = regular ? nc_read_file(scratch, path, &size, &error) : NULL;
   if (bytes)
      _mesa_blake3_compute(bytes, size, hash);
   else
      memset(hash, 0, sizeof(blake3_hash));
   ralloc_free(scratch);
}

static bool
files_are_unchanged(struct blob_reader *entry)
{
   for (const char *path; (path = blob_read_string(entry)) && path[0];) {
      blake3_hash now;
      hash_file(path, now);
      const void *then = blob_read_bytes(entry, sizeof(now));
      if (!then || memcmp(then, now, sizeof(now)) != 0)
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
   if (memcmp(bytes, sum, sizeof(sum)) != 0 || !files_are_unchanged(&entry))
      return false;

   const char *skip = blob_read_string(&entry);
   const size_t num_words = blob_read_uint32(&entry);
   uint32_t *words = (uint32_t *)blob_read_bytes(&entry, num_words * 4);
   if (entry.overrun)
      return false;
   *compiled = (struct nc_compiled){.spirv = {words, num_words}, .skip = skip[0] ? skip : NULL};
   return true;
}

/* Adds the files that a rule for make depends on. */
static void
parse_rule(void *mem_ctx, const char *rule, struct set *files)
{
   const char *colon = strstr(rule, ": ");
   char *out = ralloc_size(mem_ctx, strlen(rule) + 1), *file = out;
   for (const char *in = colon ? colon + 1 : "";; in++) {
      const bool escaped = (in[0] == '\\' && (in[1] == ' ' || in[1] == '#' || in[1] == ':')) ||
                           (in[0] == '$' && in[1] == '$');
      if (escaped) {
         *out++ = *++in;
      } else if (*in && *in != ' ' && *in != '\n' && (in[0] != '\\' || in[1] != '\n')) {
         *out++ = *in;
      } else if (out > file) {
         *out++ = '\0';
         _mesa_set_add(files, file);
         file = out;
      }
      if (!*in)
         return;
   }
}

static struct set *
string_set(void *mem_ctx)
{
   return _mesa_set_create(mem_ctx, _mesa_hash_string, _mesa_key_string_equal);
}

/* The files that were read, and every other place where the search for one could have ended. */
static struct set *
files_to_watch(void *mem_ctx, const struct nc_source_text *program, const char *rule)
{
   struct set *read = string_set(mem_ctx), *folders = string_set(mem_ctx);
   parse_rule(mem_ctx, rule, read);
   _mesa_set_remove_key(read, program->path);

   util_dynarray_foreach(&program->flags, const char *, flag) {
      if (!strncmp(*flag, "-I", 2))
         _mesa_set_add(folders, *flag + 2);
   }
   const bool searched = folders->entries;
   _mesa_set_add(folders, nc_path_folder(mem_ctx, program->path));

   struct set *watched = _mesa_set_clone(read, mem_ctx);
   set_foreach(read, file) {
      set_foreach(folders, found_in) {
         const size_t length = strlen(found_in->key);
         if (!searched || strncmp(file->key, found_in->key, length) != 0)
            continue;
         const char *name = (const char *)file->key + length;
         set_foreach(folders, other)
            _mesa_set_add(watched, nc_path_join(mem_ctx, other->key, name + strspn(name, "/")));
      }
   }
   return watched;
}

/* A file that was edited while the compiler ran may not be the one that it read. */
static bool
edited_since(const char *path, struct timespec start)
{
   struct stat status;
   return !stat(path, &status) &&
          (status.st_ctim.tv_sec > start.tv_sec ||
           (status.st_ctim.tv_sec == start.tv_sec && status.st_ctim.tv_nsec > start.tv_nsec));
}

void
nc_cache_put(const char *path, const struct nc_source_text *program,
             const struct nc_compiled *compiled)
{
   if (!path || compiled->error)
      return;

   void *scratch = ralloc_context(NULL);
   bool settled = !edited_since(program->path, program->read_at);
   blake3_hash hash = {0};
   struct blob entry;
   blob_init(&entry);
   blob_write_bytes(&entry, hash, sizeof(hash));

   const struct set *files = files_to_watch(scratch, program, compiled->dependencies);
   set_foreach(files, file) {
      hash_file(file->key, hash);
      settled &= !edited_since(file->key, program->read_at);
      blob_write_string(&entry, file->key);
      blob_write_bytes(&entry, hash, sizeof(hash));
   }
   blob_write_string(&entry, "");
   blob_write_string(&entry, compiled->skip ? compiled->skip : "");
   blob_write_uint32(&entry, compiled->spirv.num_words);
   blob_write_bytes(&entry, compiled->spirv.words, compiled->spirv.num_words * 4);

   char *error;
   if (settled && !entry.out_of_memory &&
       nc_make_folders(scratch, nc_path_folder(scratch, path), &error)) {
      _mesa_blake3_compute(entry.data + sizeof(hash), entry.size - sizeof(hash), entry.data);
      nc_write_file(scratch, path, entry.data, entry.size, &error);
   }
   blob_finish(&entry);
   ralloc_free(scratch);
}
