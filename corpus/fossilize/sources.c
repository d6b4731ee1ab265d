/* SPDX-License-Identifier: MIT */

/* Lists what an archive holds. This runs in the main process, which parses no JSON and no SPIR-V.
 */

#include "corpus/fossilize/fossilize.h"

#include <inttypes.h>

#include "corpus/fossilize/archive.h"
#include "support/file.h"

#define NAME_SIZE 24

struct listing {
   struct nc_finder *finder;
   struct nc_found file;
   const struct nc_archive *archive;
   BITSET_WORD *named; /* by entry: modules that a pipeline names */
};

static struct nc_source *
add_source(const struct listing *l, const char *name)
{
   struct nc_finder *f = l->finder;
   struct nc_found found = l->file;
   found.place = ralloc_asprintf(f->scratch, "%s/%s", l->file.place, name);
   if (_mesa_set_search(f->seen, found.place))
      return NULL;
   _mesa_set_add(f->seen, found.place);

   /* A name that is the end of its place can be lengthened, if another archive has it too. */
   const char *own = l->file.source.name;
   const bool is_tail = own >= l->file.place && own <= strchr(l->file.place, '\0');
   found.source.name = is_tail ? found.place + (own - l->file.place)
                               : ralloc_asprintf(f->scratch, "%s/%s", own, name);
   nc_append(&f->found, struct nc_found, found);
   return &util_dynarray_top_ptr(&f->found, struct nc_found)->source;
}

/* Its hash. That is unique only within a tag, so the tag follows if a later one has it too. */
static void
name_entry(const struct nc_archive *archive, const struct nc_foz_entry *entry, char name[NAME_SIZE])
{
   bool clashes = false;
   for (unsigned tag = MAX2(entry->tag + 1, NC_FOZ_GRAPHICS_PIPELINE); tag < NC_FOZ_NUM_TAGS; tag++)
      clashes |= nc_archive_find(archive, tag, entry->hash) != NULL;
   snprintf(name, NAME_SIZE, clashes ? "%016" PRIx64 ".%u" : "%016" PRIx64, entry->hash,
            (unsigned)entry->tag);
}

static void
add_entry(const struct listing *l, const struct nc_foz_entry *entry)
{
   char name[NAME_SIZE];
   name_entry(l->archive, entry, name);
   struct nc_source *source = add_source(l, name);
   if (source) {
      source->path = nc_path_join(l->finder->scratch, l->file.source.path, name);
      source->archive = l->archive;
      source->in_archive = entry;
   }
}

static void
add_error(const struct listing *l, const char *name, const char *cause)
{
   struct nc_source *source = add_source(l, name);
   if (source)
      source->error = ralloc_asprintf(l->finder->mem_ctx, "%s: %s", source->path, cause);
}

/* Returns false for a library that has no shader. One that cannot be read says why when it is
 * loaded. */
static bool
note_modules(const struct listing *l, const struct nc_foz_entry *pipeline)
{
   static const char key[] = "\"module\"";
   void *scratch = ralloc_context(NULL);
   const char *error;
   size_t size;
   const char *json = nc_archive_read(scratch, l->archive, pipeline, &size, &error);
   const bool is_case = !json || strstr(json, key) || strstr(json, "\"libraries\"") ||
                        !strstr(json, "\"graphicsPipelines\"");
   while (json && (json = strstr(json, key))) {
      uint64_t hash;
      json += strlen(key);
      json += strspn(json, " \t\r\n:\"");
      const struct nc_foz_entry *module =
         nc_foz_parse_hash(json, &hash) ? nc_archive_find(l->archive, NC_FOZ_SHADER_MODULE, hash)
                                        : NULL;
      if (module)
         BITSET_SET(l->named, module - (const struct nc_foz_entry *)l->archive->entries.data);
   }
   ralloc_free(scratch);
   return is_case;
}

static bool
is_pipeline(const struct nc_foz_entry *entry)
{
   return entry->tag == NC_FOZ_GRAPHICS_PIPELINE || entry->tag == NC_FOZ_COMPUTE_PIPELINE;
}

/* Returns false if there is nothing to list. */
static bool
add_all(struct listing *l)
{
   bool any = l->archive->damage.size;
   const struct nc_foz_entry *entries = l->archive->entries.data;
   const size_t count = util_dynarray_num_elements(&l->archive->entries, struct nc_foz_entry);
   l->named = rzalloc_array(l->finder->scratch, BITSET_WORD, BITSET_WORDS(count));
   /* Pipelines have the highest tags, so they come before the modules. */
   for (size_t i = count; i--;) {
      if (is_pipeline(&entries[i])
             ? note_modules(l, &entries[i])
             : entries[i].tag == NC_FOZ_SHADER_MODULE && !BITSET_TEST(l->named, i)) {
         add_entry(l, &entries[i]);
         any = true;
      }
   }
   util_dynarray_foreach(&l->archive->damage, struct nc_foz_damage, damage)
      add_error(l, ralloc_asprintf(l->finder->scratch, "byte-%" PRIu64, damage->offset),
                damage->cause);
   return any;
}

static void
add_one(const struct listing *l, const char *name)
{
   util_dynarray_foreach(&l->archive->entries, struct nc_foz_entry, entry) {
      char own[NAME_SIZE];
      name_entry(l->archive, entry, own);
      if ((is_pipeline(entry) || entry->tag == NC_FOZ_SHADER_MODULE) && !strcasecmp(own, name)) {
         add_entry(l, entry);
         return;
      }
   }
   add_error(l, name,
             ralloc_asprintf(l->finder->scratch, "it has no %spipeline or shader module '%.40s'",
                             l->archive->damage.size ? "intact " : "", name));
}

void
nc_add_archive(struct nc_finder *f, const struct nc_node *file, const char *only)
{
   /* This leaves out one that a manifest ignores, or that is listed already. */
   if (!only && !nc_add_file(f, file, NC_FORMAT_FOSSILIZE, NULL))
      return;
   if (!only)
      (void)util_dynarray_pop(&f->found, struct nc_found);

   struct listing l = {f, nc_describe_file(f, file, NC_FORMAT_FOSSILIZE, NULL),
                       .archive = nc_archive_index(f->mem_ctx, file->path)};
   const char *cause = l.archive->error;
   if (!cause && !l.file.source.error) {
      if (only) {
         add_one(&l, only);
         return;
      }
      if (add_all(&l) || file->depth)
         return;
      cause = "the archive has no pipeline and no shader module";
   }
   nc_append(&f->found, struct nc_found, nc_describe_file(f, file, NC_FORMAT_FOSSILIZE, cause));
}
