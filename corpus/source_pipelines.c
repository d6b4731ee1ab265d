/* SPDX-License-Identifier: MIT */

/* Groups files into pipelines: as a manifest says, or because they share a stem. A pipeline is
 * listed as the file STEM/pipeline, which is not there, and so gets its name as any file does. The
 * first to take that place keeps it, and the manifest's come first.
 */

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "corpus/finder.h"
#include "support/file.h"

/* A file whose name states a graphics stage. */
struct member {
   struct nc_node file;
   const char *start;
   size_t tail; /* the length of what follows its stem */
   mesa_shader_stage stage;
   const char *ending; /* what follows the stage: "", ".spv" */
};

static struct nc_node
join(struct nc_finder *f, const struct nc_node *folder, const char *name, unsigned depth)
{
   return (struct nc_node){nc_path_join(f->scratch, folder->path, name),
                           nc_path_join(f->scratch, folder->place, name), depth};
}

static struct nc_source *
add_pipeline(struct nc_finder *f, const struct nc_node *stem)
{
   const struct nc_node node = join(f, stem, NC_PIPELINE_ENTRY, stem->depth);
   return nc_add_file(f, &node, NC_FORMAT_PIPELINE, NULL);
}

static void
add_stage(struct nc_finder *f, struct nc_source *pipeline, struct nc_node file, const char *entry)
{
   file.depth = 0;
   const int format = nc_is_regular_file(file.path) ? nc_format_of(&file) : NC_FORMAT_UNKNOWN;
   const char *cause = format == NC_FORMAT_FOSSILIZE ? "an archive cannot be a stage"
                       : format != NC_FORMAT_UNKNOWN ? NULL
                       : access(file.path, R_OK)     ? strerror(errno)
                                                     : "not a shader";
   struct nc_source stage =
      nc_describe_file(f, &file, cause ? NC_FORMAT_SPIRV : (enum nc_format)format, cause).source;
   stage.path = ralloc_strdup(f->mem_ctx, stage.path);
   stage.name = ralloc_strdup(f->mem_ctx, stage.name);
   stage.entry = entry;
   nc_append(&pipeline->stages, struct nc_source, stage);
}

/* `folder` is the manifest's. */
static void
add_from_manifest(struct nc_finder *f, const struct nc_node *folder,
                  const struct nc_manifest_pipeline *group, unsigned depth)
{
   const struct nc_node stem = join(f, folder, group->name, depth);
   struct nc_source *pipeline = add_pipeline(f, &stem);
   util_dynarray_foreach(&group->stages, struct nc_manifest_stage, stage) {
      if (pipeline)
         add_stage(f, pipeline, join(f, folder, stage->path, 0), stage->entry);
   }
}

void
nc_add_manifest_pipelines(struct nc_finder *f, const struct nc_node *folder)
{
   const struct nc_manifest *manifest = nc_nearest_manifest(f, folder->place);
   if (!manifest || manifest->error || strcmp(manifest->folder, folder->place) != 0)
      return;
   util_dynarray_foreach(&manifest->pipelines, struct nc_manifest_pipeline, group)
      add_from_manifest(f, folder, group, 1);
}

/* The folder of a manifest above `file`: as the user spelled it, if that spelling names it. */
static struct nc_node
folder_of(struct nc_finder *f, const struct nc_manifest *manifest, const struct nc_node *file)
{
   const char *inside = nc_path_below(manifest->folder, file->place);
   const size_t length = strlen(file->path), tail = strlen(inside);
   struct nc_node folder = {manifest->folder, manifest->folder, 0};
   if (!strcmp(file->path, inside))
      folder.path = ".";
   else if (length > tail + 1 && file->path[length - tail - 1] == '/' &&
            !strcmp(file->path + length - tail, inside))
      folder.path = ralloc_strndup(f->scratch, file->path, length - tail - 1);
   return folder;
}

static void
add_member(struct util_dynarray *members, const struct nc_node *file, const char *start)
{
   size_t stem;
   const mesa_shader_stage stage = nc_stage_of_path(file->place, &stem);
   if (stage != MESA_SHADER_NONE && stage != MESA_SHADER_COMPUTE) {
      const struct member member = {*file, start, strlen(file->place) - stem, stage,
                                    strchrnul(file->place + stem + 1, '.')};
      nc_append(members, struct member, member);
   }
}

static int
compare_stems(const struct member *a, const struct member *b)
{
   const size_t x = strlen(a->file.place) - a->tail, y = strlen(b->file.place) - b->tail;
   const int order = strncmp(a->file.place, b->file.place, MIN2(x, y));
   return order ? order : (x > y) - (x < y);
}

static int
compare_members(const void *x, const void *y)
{
   const struct member *a = x, *b = y;
   int order = compare_stems(a, b);
   order = order ? order : strcmp(a->ending, b->ending);
   return order ? order : (int)a->stage - (int)b->stage;
}

static const char *
stem_of(struct nc_finder *f, const char *path, const struct member *member, const char *ending)
{
   return ralloc_asprintf(f->scratch, "%.*s%s", (int)(strlen(path) - member->tail), path, ending);
}

/* Returns whether they make a pipeline and, unless `wanted` is NULL, that is its stem's place. */
static bool
add_group(struct nc_finder *f, const struct member *first, const struct member *end,
          const char *ending, const char *wanted)
{
   const struct nc_node stem = {stem_of(f, first->file.path, first, ending),
                                stem_of(f, first->file.place, first, ending), !wanted};
   if (end - first < 2 || (wanted && strcmp(wanted, stem.place) != 0))
      return false;

   f->start = first->start;
   struct nc_source *pipeline = add_pipeline(f, &stem);
   for (const struct member *member = first; pipeline && member < end; member++) {
      pipeline->implied = !wanted;
      add_stage(f, pipeline, member->file, NULL);
   }
   return true;
}

/* Where a stage is there twice, as in a.vert and a.vert.spv, each ending has its own pipeline. */
static bool
add_stem(struct nc_finder *f, const struct member *first, const struct member *end,
         const char *wanted)
{
   unsigned stages = 0;
   for (const struct member *member = first; member < end; member++)
      stages |= BITFIELD_BIT(member->stage);
   if (util_bitcount(stages) == end - first)
      return add_group(f, first, end, "", wanted);

   bool found = false;
   for (const struct member *next; first < end; first = next) {
      for (next = first; next < end && !strcmp(next->ending, first->ending);)
         next++;
      found |= add_group(f, first, next, first->ending, wanted);
   }
   return found;
}

static bool
add_stems(struct nc_finder *f, struct util_dynarray *members, const char *wanted)
{
   if (!members->size)
      return false;

   struct member *first = members->data, *end = util_dynarray_end(members);
   qsort(first, end - first, sizeof(*first), compare_members);
   bool found = false;
   for (struct member *next; first < end; first = next) {
      for (next = first; next < end && !compare_stems(first, next);)
         next++;
      found |= add_stem(f, first, next, wanted);
   }
   return found;
}

bool
nc_add_named_pipeline(struct nc_finder *f, const struct nc_node *given)
{
   const struct nc_manifest *manifest = nc_nearest_manifest(f, f->start);
   const char *name = manifest ? nc_path_below(manifest->folder, given->place) : NULL;
   if (name && !manifest->error) {
      util_dynarray_foreach(&manifest->pipelines, struct nc_manifest_pipeline, group) {
         if (!strcmp(group->name, name)) {
            const struct nc_node folder = folder_of(f, manifest, given);
            add_from_manifest(f, &folder, group, 0);
            return true;
         }
      }
   }

   const char *prefix =
      ralloc_strndup(f->scratch, given->path, basename(given->path) - given->path);
   struct util_dynarray members = nc_array(f->scratch);
   DIR *folder = opendir(f->start);
   for (const struct dirent *entry; folder && (entry = readdir(folder));) {
      const struct nc_node file = {ralloc_asprintf(f->scratch, "%s%s", prefix, entry->d_name),
                                   nc_path_join(f->scratch, f->start, entry->d_name), 1};
      size_t stem;
      if (nc_stage_of_path(entry->d_name, &stem) != MESA_SHADER_NONE &&
          !strncmp(entry->d_name, basename(given->place), stem) && nc_is_regular_file(file.path) &&
          nc_format_of(&file) != NC_FORMAT_UNKNOWN)
         add_member(&members, &file, f->start);
   }
   if (folder)
      closedir(folder);
   return add_stems(f, &members, given->place);
}

/* Those of a manifest whose own folder was not searched. */
static void
add_complete_groups(struct nc_finder *f, const struct nc_manifest *manifest,
                    const struct nc_node *file)
{
   const struct nc_node folder = folder_of(f, manifest, file);
   util_dynarray_foreach(&manifest->pipelines, struct nc_manifest_pipeline, group) {
      bool complete = true;
      util_dynarray_foreach(&group->stages, struct nc_manifest_stage, stage)
         complete &= _mesa_set_search(f->seen, join(f, &folder, stage->path, 0).place) != NULL;
      if (complete)
         add_from_manifest(f, &folder, group, 1);
   }
}

void
nc_add_listed_pipelines(struct nc_finder *f)
{
   struct util_dynarray members = nc_array(f->scratch);
   struct set *manifests = _mesa_pointer_set_create(f->scratch);
   const unsigned count = util_dynarray_num_elements(&f->found, struct nc_found);
   for (unsigned i = 0; i < count; i++) {
      const struct nc_found found = *util_dynarray_element(&f->found, struct nc_found, i);
      if (found.source.error || found.source.format == NC_FORMAT_PIPELINE)
         continue;

      const struct nc_node file = {found.source.path, found.place, 0};
      add_member(&members, &file, found.start);
      const struct nc_manifest *manifest =
         nc_nearest_manifest(f, nc_path_folder(f->scratch, found.place));
      if (manifest && nc_path_below(manifest->folder, found.place) &&
          !_mesa_set_search(manifests, manifest)) {
         _mesa_set_add(manifests, manifest);
         add_complete_groups(f, manifest, &file);
      }
   }
   add_stems(f, &members, NULL);
}
