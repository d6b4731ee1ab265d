/* SPDX-License-Identifier: MIT */

/* Walks the paths that the user gave, knows each file by its first bytes or its name, and gives it
 * a name that stays the same wherever the corpus is and however it was reached.
 *
 * Each file has two paths. The one as the user spelled it is for opening and for messages. Its
 * place is absolute, and is what names and manifests go by.
 */

#include "corpus/source.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/manifest.h"
#include "corpus/spirv/spirv.h"
#include "support/file.h"
#include "support/process.h"

#define MAX_DEPTH 200
#define UNKNOWN (-1)

struct node {
   const char *path, *place;
   unsigned depth; /* below the path that was given */
};

struct found {
   struct nc_source source;
   const char *place; /* source.name is its tail, unless that begins with ".." */
};

struct finder {
   void *mem_ctx, *scratch;
   const char *root;             /* the place of --root, or NULL */
   const char *start;            /* the place of the folder that was given, or of the file's */
   struct hash_table *manifests; /* from a folder's place to the nearest, or to NULL */
   struct set *seen;             /* files' places, and folders' real paths */
   struct util_dynarray links;   /* struct node: links to folders, to be followed last */
   struct util_dynarray found;
};

static int
format_by_name(const char *path)
{
   static const struct {
      const char *pattern;
      enum nc_format format;
   } endings[] = {
      {"*.spv", NC_FORMAT_SPIRV},   {"*.spvasm", NC_FORMAT_SPIRV_ASM},
      {"*.cl", NC_FORMAT_OPENCL_C}, {"*.program_test", NC_FORMAT_PROGRAM_TEST},
      {"*.comp", NC_FORMAT_GLSL},   {"*.comp.glsl", NC_FORMAT_GLSL},
      {"*.nir", NC_FORMAT_NIR},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(endings); i++) {
      if (!fnmatch(endings[i].pattern, path, FNM_CASEFOLD))
         return endings[i].format;
   }
   return UNKNOWN;
}

/* A file that the user named may also be a log with NIR in it. */
static int
format_of(const struct node *file)
{
   char start[64];
   if (nc_read_start(file->path, start, sizeof(start)) >= 4 && nc_is_spirv(start))
      return NC_FORMAT_SPIRV;

   const int format = format_by_name(file->path);
   if ((format != UNKNOWN || !file->depth) && strstr(start, "; SPIR-V") &&
       format != NC_FORMAT_NIR && format != NC_FORMAT_OPENCL_C)
      return NC_FORMAT_SPIRV_ASM;
   /* In a folder, most such files are headers. */
   if (!file->depth && !fnmatch("*.glsl", file->path, FNM_CASEFOLD))
      return NC_FORMAT_GLSL;
   if (format != UNKNOWN || file->depth)
      return format;

   void *scratch = ralloc_context(NULL);
   char *error;
   const char *text = nc_read_text(scratch, file->path, &error);
   const bool is_nir = text && strstr(text, "shader: MESA_SHADER_");
   ralloc_free(scratch);
   return is_nir ? NC_FORMAT_NIR : UNKNOWN;
}

static const char *
real_path(void *mem_ctx, const char *path)
{
   char real[PATH_MAX];
   if (realpath(path, real))
      return ralloc_strdup(mem_ctx, real);
   return nc_path_join(mem_ctx, getcwd(real, sizeof(real)) ? real : "/", path);
}

/* What follows `folder` in `place`, or NULL if it is not in there. */
static const char *
below(const char *folder, const char *place)
{
   const size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
   return !strncmp(place, folder, length) && place[length] == '/' ? place + length + 1 : NULL;
}

static const char *
relative_path(void *mem_ctx, const char *folder, const char *place)
{
   if (below(folder, place))
      return below(folder, place);
   return nc_path_join(mem_ctx, "..",
                       relative_path(mem_ctx, nc_path_folder(mem_ctx, folder), place));
}

static bool
has_file(void *scratch, const char *folder, const char *name)
{
   return nc_is_regular_file(nc_path_join(scratch, folder, name));
}

static const struct nc_manifest *
nearest_manifest(struct finder *f, const char *folder)
{
   const struct hash_entry *known = _mesa_hash_table_search(f->manifests, folder);
   if (known)
      return known->data;

   const struct nc_manifest *manifest = NULL;
   const char *above = nc_path_folder(f->scratch, folder);
   if (has_file(f->scratch, folder, NC_MANIFEST_NAME))
      manifest = nc_manifest_read(f->mem_ctx, folder);
   else if (strcmp(above, folder) != 0)
      manifest = nearest_manifest(f, above);
   _mesa_hash_table_insert(f->manifests, folder, (void *)manifest);
   return manifest;
}

static bool
first_visit(struct finder *f, const char *key)
{
   bool seen;
   _mesa_set_search_or_add(f->seen, key, &seen);
   return !seen;
}

static void
add(struct finder *f, const struct node *file, enum nc_format format, const char *cause)
{
   const struct nc_manifest *manifest =
      nearest_manifest(f, nc_path_folder(f->scratch, file->place));
   const char *in_manifest = manifest ? below(manifest->folder, file->place) : NULL;
   if ((in_manifest && file->depth && nc_manifest_ignores(manifest, in_manifest)) ||
       !first_visit(f, file->place))
      return;

   struct found found = {
      .source = {.path = file->path, .format = format},
      .place = file->place,
   };
   const char *base = f->root ? f->root : in_manifest ? manifest->folder : f->start;
   found.source.name = relative_path(f->scratch, base, file->place);

   found.source.flags = found.source.specs = nc_array(f->mem_ctx);
   if (in_manifest)
      nc_manifest_apply(manifest, in_manifest, &found.source.flags, &found.source.specs);
   if (!cause && manifest)
      cause = manifest->error;
   if (cause)
      found.source.error = ralloc_asprintf(f->mem_ctx, "%s: %s", file->path, cause);
   nc_append(&f->found, struct found, found);
}

static bool
is_our_output(struct finder *f, const char *folder)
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

static void visit(struct finder *f, const struct node *node);

static void
walk(struct finder *f, const struct node *folder)
{
   if ((folder->depth && is_our_output(f, folder->path)) ||
       !first_visit(f, ralloc_asprintf(f->scratch, "%s/", real_path(f->scratch, folder->path))))
      return;
   if (folder->depth > MAX_DEPTH) {
      add(f, folder, NC_FORMAT_SPIRV, "nested deeper than the limit of 200 folders");
      return;
   }

   struct dirent **entries;
   const int count = scandir(folder->path, &entries, is_visible, alphasort);
   if (count < 0) {
      add(f, folder, NC_FORMAT_SPIRV, strerror(errno));
      return;
   }
   for (int i = 0; i < count; i++) {
      visit(f, &(struct node){nc_path_join(f->scratch, folder->path, entries[i]->d_name),
                              nc_path_join(f->scratch, folder->place, entries[i]->d_name),
                              folder->depth + 1});
      free(entries[i]);
   }
   free(entries);
}

/* Within a folder, only what looks like an input is worth an error. */
static void
visit(struct finder *f, const struct node *node)
{
   struct stat status;
   if (stat(node->path, &status)) {
      const char *cause = strerror(errno);
      if (!node->depth || format_by_name(node->path) != UNKNOWN)
         add(f, node, NC_FORMAT_SPIRV, cause);
   } else if (S_ISDIR(status.st_mode)) {
      if (node->depth && !lstat(node->path, &status) && S_ISLNK(status.st_mode))
         nc_append(&f->links, struct node, *node);
      else
         walk(f, node);
   } else if (S_ISREG(status.st_mode)) {
      const int format = format_of(node);
      if (format != UNKNOWN)
         add(f, node, format, NULL);
      else if (!node->depth)
         add(f, node, NC_FORMAT_SPIRV,
             access(node->path, R_OK)
                ? strerror(errno)
                : "not SPIR-V, nor .spvasm, .cl, .program_test, .comp or .nir");
   } else if (!node->depth) {
      add(f, node, NC_FORMAT_SPIRV, "not a regular file or a folder");
   }
}

static void
search(struct finder *f, const char *path)
{
   struct node given = {.path = path};
   struct stat status;
   if (!stat(path, &status) && S_ISDIR(status.st_mode)) {
      f->start = given.place = real_path(f->scratch, path);
   } else {
      f->start = real_path(f->scratch, nc_path_folder(f->scratch, path));
      const char *slash = strrchr(path, '/');
      given.place = nc_path_join(f->scratch, f->start, slash ? slash + 1 : path);
   }
   visit(f, &given);

   /* A link that leads to a folder above would bring in all that is there. */
   for (unsigned i = 0; i < util_dynarray_num_elements(&f->links, struct node); i++) {
      const struct node link = *util_dynarray_element(&f->links, struct node, i);
      if (!below(real_path(f->scratch, link.path), f->start))
         walk(f, &link);
   }
   util_dynarray_clear(&f->links);
}

static int
compare_names(const void *a, const void *b)
{
   return strcmp(((const struct found *)a)->source.name, ((const struct found *)b)->source.name);
}

/* Puts one more of its folders into the name. */
static void
lengthen(struct found *found)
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
sort_apart(struct found *all, size_t count)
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
      util_dynarray_num_elements(all, struct found) * sizeof(struct nc_source);
   size_t size = table_size;
   util_dynarray_foreach(all, struct found, found)
      size += strlen(found->source.name) + 1 + strlen(found->source.path) + 1;

   char *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
   if (table == MAP_FAILED)
      nc_give_up("list the inputs");
   util_dynarray_init_from_stack(sources, table, table_size);
   char *text = table + table_size;
   util_dynarray_foreach(all, struct found, found) {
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
   struct finder f = {.mem_ctx = mem_ctx, .scratch = ralloc_context(NULL)};
   f.root = root ? real_path(f.scratch, root) : NULL;
   f.manifests = _mesa_string_hash_table_create(f.scratch);
   f.seen = _mesa_set_create(f.scratch, _mesa_hash_string, _mesa_key_string_equal);
   f.links = f.found = nc_array(f.scratch);

   for (unsigned i = 0; i < num_paths; i++)
      search(&f, paths[i]);
   sort_apart(f.found.data, util_dynarray_num_elements(&f.found, struct found));
   if (f.found.size)
      hand_over(&f.found, sources);
   ralloc_free(f.scratch);
   malloc_trim(0);
}
