/* SPDX-License-Identifier: MIT */

/* Joining output folders. */

#include "report/report.h"
#include "support/escape.h"

#define MAX_SHARDS 100000

struct part {
   const char *folder;
   struct nc_run_info info;
};

static const char *
describe(void *mem_ctx, const struct nc_run_info *info)
{
   char *text = ralloc_strdup(mem_ctx, info->command);
   util_dynarray_foreach(&info->targets, const char *, target)
      ralloc_asprintf_append(&text, " --target %s", *target);
   ralloc_asprintf_append(&text, "%s%s --fraction %u", *info->settings ? " " : "", info->settings,
                          info->fraction);
   return nc_escape(mem_ctx, text, NC_ESCAPE_LINE);
}

static char *
find_mismatch(void *mem_ctx, const struct part *a, const struct part *b)
{
   if (strcmp(a->info.mesa, b->info.mesa) != 0)
      return ralloc_asprintf(mem_ctx, "%s came from Mesa %s, but %s from Mesa %s", b->folder,
                             nc_escape(mem_ctx, b->info.mesa, NC_ESCAPE_LINE), a->folder,
                             nc_escape(mem_ctx, a->info.mesa, NC_ESCAPE_LINE));

   const char *first = describe(mem_ctx, &a->info), *second = describe(mem_ctx, &b->info);
   const bool sharded = a->info.fraction > 1 || b->info.fraction > 1;
   if (sharded ? strcmp(first, second) != 0 : strcmp(a->info.command, b->info.command) != 0)
      return ralloc_asprintf(mem_ctx, "%s and %s are not parts of one run: `%s` and `%s`",
                             a->folder, b->folder, first, second);
   return NULL;
}

/* Holds a part's hash against that of the first part that has one. */
static char *
find_other_hash(void *mem_ctx, const struct part *parts, unsigned count, bool compiled)
{
   const char *first = NULL, *first_folder = NULL;
   for (unsigned i = 0; i < count; i++) {
      const char *hash = compiled ? parts[i].info.modules : parts[i].info.inputs;
      if (hash && first && strcmp(hash, first) != 0)
         return ralloc_asprintf(
            mem_ctx, "%s and %s are not parts of one run: their inputs differ%s", first_folder,
            parts[i].folder, compiled ? " once compiled, as by an included file" : "");
      if (hash && !first) {
         first = hash;
         first_folder = parts[i].folder;
      }
   }
   return NULL;
}

static char *
find_missing_shards(struct nc_summary *summary, const struct part *parts, unsigned count)
{
   const unsigned fraction = parts[0].info.fraction;
   if (fraction > MAX_SHARDS)
      return ralloc_asprintf(summary, "%s: more than %u shards", parts[0].folder, MAX_SHARDS);

   const char **folders = rzalloc_array(summary, const char *, fraction + 1);
   for (unsigned i = 0; i < count; i++) {
      const unsigned shard = parts[i].info.fraction_start;
      if (folders[shard])
         return ralloc_asprintf(summary, "%s and %s are both shard %u of %u", folders[shard],
                                parts[i].folder, shard, fraction);
      folders[shard] = parts[i].folder;
   }
   for (unsigned shard = 1; shard <= fraction; shard++) {
      if (!folders[shard])
         nc_append(&summary->info.missing_shards, unsigned, shard);
   }
   return NULL;
}

static void
join_info(struct nc_run_info *whole, const struct nc_run_info *part)
{
   whole->command = part->command;
   whole->mesa = part->mesa;
   whole->settings = part->settings;
   whole->focus = whole->focus ? whole->focus : part->focus;
   whole->undone += part->undone;
   whole->interrupted |= part->interrupted;
   util_dynarray_append_dynarray(&whole->missing_shards, &part->missing_shards);

   util_dynarray_foreach(&part->targets, const char *, target)
      nc_run_info_add_target(whole, *target);
}

/* A file that shards had no time to read is Missing in each, as any of them may have cases in it.
 */
static char *
find_repeated_case(struct nc_summary *summary)
{
   struct nc_record **kept = summary->records.data;
   unsigned count = 0;
   util_dynarray_foreach(&summary->records, struct nc_record *, record) {
      if (!count || strcmp((*record)->name, kept[count - 1]->name) != 0) {
         kept[count++] = *record;
         continue;
      }
      if ((*record)->status != NC_MISSING && kept[count - 1]->status != NC_MISSING)
         return ralloc_asprintf(summary, "the case %s is in more than one of the folders",
                                nc_escape(summary, (*record)->name, NC_ESCAPE_LINE));
      if ((*record)->status != NC_MISSING)
         kept[count - 1] = *record;
      summary->statuses[NC_MISSING]--;
   }
   summary->records.size = count * sizeof(struct nc_record *);
   return NULL;
}

char *
nc_merge(struct nc_summary *summary, const char *const *folders, unsigned num_folders,
         nc_read_folder *read)
{
   char *error;
   struct part *parts = rzalloc_array(summary, struct part, num_folders);
   for (unsigned i = 0; i < num_folders; i++) {
      parts[i].folder = folders[i];
      if ((error = read(summary, folders[i], &parts[i].info)) ||
          (error = find_mismatch(summary, &parts[0], &parts[i])))
         return error;
      join_info(&summary->info, &parts[i].info);
   }
   if (parts[0].info.fraction > 1 &&
       ((error = find_other_hash(summary, parts, num_folders, false)) ||
        (error = find_other_hash(summary, parts, num_folders, true)) ||
        (error = find_missing_shards(summary, parts, num_folders))))
      return error;

   nc_summary_sort(summary);
   return find_repeated_case(summary);
}
