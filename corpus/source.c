/* SPDX-License-Identifier: MIT */

/* Walks the paths that the user gave, knows each file by its first bytes or its name, and gives it
 * a name that stays the same wherever the corpus is and however it was reached.
 */

#include "corpus/finder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/fossilize/archive.h"
#include "corpus/fossilize/fossilize.h"
#include "corpus/spirv/spirv.h"
#include "ir/stage_names.h"
#include "support/file.h"
#include "support/process.h"

#define MAX_DEPTH 200

mesa_shader_stage
nc_stage_of_path(const char *path, size_t *stem_length)
{
   const char *name = basename(path), *end = strchr(name, '\0');
   for (unsigned i = 0; i < 2; i++) {
      const char *dot = memrchr(name, '.', end - name);
      if (!dot)
         break;
      const mesa_shader_stage stage = nc_stage_with_extension(dot + 1, end - dot - 1);
      if (stem_length)
         *stem_length = dot - path;
      if (stage != MESA_SHADER_NONE)
         return stage;
      end = dot;
   }
   return MESA_SHADER_NONE;
}

static int
format_by_name(const char *path)
{
   static const struct {
      const char *pattern;
      enum nc_format format;
   } endings[] = {
      {"*.spv", NC_FORMAT_SPIRV},     {"*.spvasm", NC_FORMAT_SPIRV_ASM},
      {"*.cl", NC_FORMAT_OPENCL_C},   {"*.program_test", NC_FORMAT_PROGRAM_TEST},
      {"*.nir", NC_FORMAT_NIR},       {"*.shader_test", NC_FORMAT_SHADER_TEST},
      {"*.foz", NC_FORMAT_FOSSILIZE},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(endings); i++) {
      if (!fnmatch(endings[i].pattern, path, FNM_CASEFOLD))
         return endings[i].format;
   }

   size_t stem;
   if (nc_stage_of_path(path, &stem) == MESA_SHADER_NONE)
      return NC_FORMAT_UNKNOWN;
   const char *ending = strchr(path + stem + 1, '.');
   return !ending || !strcasecmp(ending, ".glsl") ? NC_FORMAT_GLSL : NC_FORMAT_UNKNOWN;
}

/* A file that the user named may also be a log with NIR in it. */
int
nc_format_of(const struct nc_node *file)
{
   char start[64];
   if (nc_read_start(file->path, start, sizeof(start)) >= 4 && nc_is_spirv(start))
      return NC_FORMAT_SPIRV;
   if (nc_starts_with(start, NC_FOZ_MAGIC))
      return NC_FORMAT_FOSSILIZE;

   const int format = format_by_name(file->path);
   if ((format != NC_FORMAT_UNKNOWN || !file->depth) && strstr(start, "; SPIR-V") &&
       format != NC_FORMAT_NIR && format != NC_FORMAT_OPENCL_C)
      return NC_FORMAT_SPIRV_ASM;
   /* In a folder, most such files are headers. */
   if (!file->depth && !fnmatch("*.glsl", file->path, FNM_CASEFOLD))
      return NC_FORMAT_GLSL;
   if (format != NC_FORMAT_UNKNOWN || file->depth)
      return format;

   void *scratch = ralloc_context(NULL);
   char *error;
   const char *text = nc_read_text(scratch, file->path, &error);
   const bool is_nir = text && strstr(text, "shader: MESA_SHADER_");
   ralloc_free(scratch);
   return is_nir ? NC_FORMAT_NIR : NC_FORMAT_UNKNOWN;
}

static const char *
real_path(void *mem_ctx, const char *path)
{
   char real[PATH_MAX];
   if (realpath(path, real))
      return ralloc_strdup(mem_ctx, real);
   return nc_path_join(mem_ctx, getcwd(real, sizeof(real)) ? real : "/", path);
}

const char *
nc_path_below(const char *folder, const char *place)
{
   const size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
   return !strncmp(place, folder, length) && place[length] == '/' ? place + length + 1 : NULL;
}

static const char *
relative_path(void *mem_ctx, const char *folder, const char *place)
{
   if (nc_path_below(folder, place))
      return nc_path_below(folder, place);
   return nc_path_join(mem_ctx, "..",
                       relative_path(mem_ctx, nc_path_folder(mem_ctx, folder), place));
}

static bool
has_file(void *scratch, const char *folder, const char *name)
{
   return nc_is_regular_file(nc_path_join(scratch, folder, name));
}

const struct nc_manifest *
nc_nearest_manifest(struct nc_finder *f, const char *folder)
{
   const struct hash_entry *known = _mesa_hash_table_search(f->manifests, folder);
   if (known)
      return known->data;

   const struct nc_manifest *manifest = NULL;
   const char *above = nc_path_folder(f->scratch, folder);
   if (has_file(f->scratch, folder, NC_MANIFEST_NAME))
      manifest = nc_manifest_read(f->mem_ctx, folder);
   else if (strcmp(above, folder) != 0)
      manifest = nc_nearest_manifest(f, above);
   _mesa_hash_table_insert(f->manifests, folder, (void *)manifest);
   return manifest;
}

static bool
first_visit(struct nc_finder *f, const char *key)
{
   bool seen;
   _mesa_set_search_or_add(f->seen, key, &seen);
   return !seen;
}

struct nc_found
nc_describe_file(struct nc_finder *f, const struct nc_node *file, enum nc_format format,
                 const char *cause)
{
   const struct nc_manifest *manifest =
      nc_nearest_manifest(f, nc_path_folder(f->scratch, file->place));
   const char *in_manifest = manifest ? nc_path_below(manifest->folder, file->place) : NULL;
   struct nc_found found = {{.path = file->path, .format = format}, file->place, f->start};
   const char *base = f->root ? f->root : in_manifest ? manifest->folder : f->start;
   found.source.name = relative_path(f->scratch, base, file->place);

   found.source.flags = found.source.specs = found.source.stages = nc_array(f->mem_ctx);
   if (in_manifest)
      nc_manifest_apply(manifest, in_manifest, &found.source.flags, &found.source.specs);
   if (!cause && manifest)
      cause = manifest->error;
   if (cause)
      found.source.error = ralloc_asprintf(f->mem_ctx, "%s: %s", file->path, cause);
   return found;
}

struct nc_source *
nc_add_file(struct nc_finder *f, const struct nc_node *file, enum nc_format format,
            const char *cause)
{
   const struct nc_manifest *manifest =
      nc_nearest_manifest(f, nc_path_folder(f->scratch, file->place));
   const char *in_manifest = manifest ? nc_path_below(manifest->folder, file->place) : NULL;
   if ((in_manifest && file->depth && nc_manifest_ignores(manifest, in_manifest)) ||
       !first_visit(f, file->place))
      return NULL;

   const struct nc_found found = nc_describe_file(f, file, format, cause);
   nc_append(&f->found, struct nc_found, found);
   return &util_dynarray_top_ptr(&f->found, struct nc_found)->source;
}

static bool
is_our_output(struct nc_finder *f, const char *folder)
{
   /* A CI artifact may have lost its hidden files. */
   return has_file(f->scratch, folder, NC_OUTPUT_MARKER) ||
          (has_file(f->scratch, folder, "report.json") &&
           has_file(f->scratch, folder, "results.csv"));
}

static int
is_visible(const struct dirent *entry)
{
   return entry->d_name[0] != '.';
}

static void visit(struct nc_finder *f, const struct nc_node *node);

static void
walk(struct nc_finder *f, const struct nc_node *folder)
{
   if ((folder->depth && is_our_output(f, folder->path)) ||
       !first_visit(f, ralloc_asprintf(f->scratch, "%s/", real_path(f->scratch, folder->path))))
      return;
   if (folder->depth > MAX_DEPTH) {
      nc_add_file(f, folder, NC_FORMAT_SPIRV, "nested deeper than the limit of 200 folders");
      return;
   }

   struct dirent **entries;
   const int count = scandir(folder->path, &entries, is_visible, alphasort);
   if (count < 0) {
      nc_add_file(f, folder, NC_FORMAT_SPIRV, strerror(errno));
      return;
   }
   nc_add_manifest_pipelines(f, folder);
   for (int i = 0; i < count; i++) {
      visit(f, &(struct nc_node){nc_path_join(f->scratch, folder->path, entries[i]->d_name),
                                 nc_path_join(f->scratch, folder->place, entries[i]->d_name),
                                 folder->depth + 1});
      free(entries[i]);
   }
   free(entries);
}

/* Within a folder, only what looks like an input is worth an error. */
static void
visit(struct nc_finder *f, const struct nc_node *node)
{
   struct stat status;
   if (stat(node->path, &status)) {
      const char *cause = strerror(errno);
      if (!node->depth || format_by_name(node->path) != NC_FORMAT_UNKNOWN)
         nc_add_file(f, node, NC_FORMAT_SPIRV, cause);
   } else if (S_ISDIR(status.st_mode)) {
      if (node->depth && !lstat(node->path, &status) && S_ISLNK(status.st_mode))
         nc_append(&f->links, struct nc_node, *node);
      else
         walk(f, node);
   } else if (S_ISREG(status.st_mode)) {
      const int format = nc_format_of(node);
      if (format == NC_FORMAT_FOSSILIZE)
         nc_add_archive(f, node, NULL);
      else if (format != NC_FORMAT_UNKNOWN)
         nc_add_file(f, node, format, NULL);
      else if (!node->depth)
         nc_add_file(f, node, NC_FORMAT_SPIRV,
                     access(node->path, R_OK)
                        ? strerror(errno)
                        : "not SPIR-V, nor .spvasm, .cl, .program_test, .nir, "
                          ".shader_test, .foz or GLSL (.comp, .vert, .frag and so on)");
   } else if (!node->depth) {
      nc_add_file(f, node, NC_FORMAT_SPIRV, "not a regular file or a folder");
   }
}

static struct nc_node
place_file(struct nc_finder *f, const char *path)
{
   f->start = real_path(f->scratch, nc_path_folder(f->scratch, path));
   return (struct nc_node){path, nc_path_join(f->scratch, f->start, basename(path)), 0};
}

/* Returns false unless the path is ARCHIVE/HASH. */
static bool
add_archive_entry(struct nc_finder *f, const char *path)
{
   const struct nc_node archive = place_file(f, nc_path_folder(f->scratch, path));
   if (!nc_is_regular_file(archive.path) || nc_format_of(&archive) != NC_FORMAT_FOSSILIZE)
      return false;
   nc_add_archive(f, &archive, basename(path));
   return true;
}

static void
search(struct nc_finder *f, const char *path)
{
   struct nc_node given = {.path = path};
   struct stat status;
   const bool exists = !stat(path, &status);
   if (!exists) {
      if (add_archive_entry(f, path))
         return;

      const bool says_pipeline = !strcmp(basename(path), NC_PIPELINE_ENTRY);
      const struct nc_node stem =
         place_file(f, says_pipeline ? nc_path_folder(f->scratch, path) : path);
      if (nc_add_named_pipeline(f, &stem))
         return;

      /* It may be one that a manifest has, which cannot be read. */
      const struct nc_manifest *manifest = nc_nearest_manifest(f, f->start);
      if (says_pipeline && manifest && manifest->error) {
         given = place_file(f, path);
         nc_add_file(f, &given, NC_FORMAT_SPIRV, manifest->error);
         return;
      }
   }

   if (exists && S_ISDIR(status.st_mode))
      f->start = given.place = real_path(f->scratch, path);
   else
      given = place_file(f, path);
   visit(f, &given);

   /* A link that leads to a folder above would bring in all that is there. */
   for (unsigned i = 0; i < util_dynarray_num_elements(&f->links, struct nc_node); i++) {
      const struct nc_node link = *util_dynarray_element(&f->links, struct nc_node, i);
      if (!nc_path_below(real_path(f->scratch, link.path), f->start))
         walk(f, &link);
   }
   util_dynarray_clear(&f->links);
}

static int
compare_names(const void *a, const void *b)
{
   return strcmp(((const struct nc_found *)a)->source.name,
                 ((const struct nc_found *)b)->source.name);
}

/* Puts one more of its folders into the name. */
static void
lengthen(struct nc_found *found)
{
   const char *name = found->source.name;
   if (name < found->place || name > strchr(found->place, '\0'))
      name = strchr(found->place, '\0');
   for (name -= name > found->place; name > found->place && name[-1] != '/';)
      name--;
   found->source.name = name;
}

/* Sorts by name, and lengthens names that clash until none does. */
static void
sort_apart(struct nc_found *all, size_t count)
{
   for (bool clash = count > 1; clash;) {
      qsort(all, count, sizeof(*all), compare_names);
      clash = false;
      for (size_t first = 0, end; first < count; first = end) {
         for (end = first + 1; end < count && !compare_names(&all[first], &all[end]);)
            end++;
         for (size_t i = first; end - first > 1 && i < end; i++) {
            lengthen(&all[i]);
            clash = true;
         }
      }
   }
}

/* Every case is a fork, which costs more for each private page, and nothing for a shared one. */
static void
hand_over(const struct util_dynarray *all, struct util_dynarray *sources)
{
   const size_t table_size =
      util_dynarray_num_elements(all, struct nc_found) * sizeof(struct nc_source);
   size_t size = table_size;
   util_dynarray_foreach(all, struct nc_found, found)
      size += strlen(found->source.name) + 1 + strlen(found->source.path) + 1;

   char *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
   if (table == MAP_FAILED)
      nc_give_up("list the inputs");
   util_dynarray_init_from_stack(sources, table, table_size);
   char *text = table + table_size;
   util_dynarray_foreach(all, struct nc_found, found) {
      struct nc_source source = found->source;
      source.name = text;
      text = stpcpy(text, found->source.name) + 1;
      source.path = text;
      text = stpcpy(text, found->source.path) + 1;
      nc_append(sources, struct nc_source, source);
   }
}

void
nc_find_sources(void *mem_ctx, const char *const *paths, unsigned num_paths, const char *root,
                struct util_dynarray *sources)
{
   struct nc_finder f = {.mem_ctx = mem_ctx, .scratch = ralloc_context(NULL)};
   f.root = root ? real_path(f.scratch, root) : NULL;
   f.manifests = _mesa_string_hash_table_create(f.scratch);
   f.seen = _mesa_set_create(f.scratch, _mesa_hash_string, _mesa_key_string_equal);
   f.links = f.found = nc_array(f.scratch);

   for (unsigned i = 0; i < num_paths; i++)
      search(&f, paths[i]);
   nc_add_listed_pipelines(&f);
   sort_apart(f.found.data, util_dynarray_num_elements(&f.found, struct nc_found));
   if (f.found.size)
      hand_over(&f.found, sources);
   ralloc_free(f.scratch);
   malloc_trim(0);
}
