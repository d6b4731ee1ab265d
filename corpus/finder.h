/* SPDX-License-Identifier: MIT */

/* The state of a search for inputs, which source.c and source_pipelines.c share.
 *
 * Each file has two paths. The one as the user spelled it is for opening and for messages. Its
 * place is absolute, and is what names and manifests go by.
 */
#pragma once

#include "corpus/manifest.h"
#include "corpus/source.h"

#define NC_FORMAT_UNKNOWN (-1)

struct nc_node {
   const char *path, *place;
   unsigned depth; /* below the path that was given */
};

struct nc_found {
   struct nc_source source;
   const char *place; /* source.name is its tail, unless that begins with ".." */
   const char *start; /* as in the finder, when it was found */
};

struct nc_finder {
   void *mem_ctx, *scratch;
   const char *root;             /* the place of --root, or NULL */
   const char *start;            /* the place of the folder that was given, or of the file's */
   struct hash_table *manifests; /* from a folder's place to the nearest, or to NULL */
   struct set *seen;             /* files' places, and folders' real paths */
   struct util_dynarray links;   /* struct nc_node: links to folders, to be followed last */
   struct util_dynarray found;   /* struct nc_found */
};

/* An enum nc_format, or NC_FORMAT_UNKNOWN. */
int nc_format_of(const struct nc_node *file);

const struct nc_manifest *nc_nearest_manifest(struct nc_finder *f, const char *folder);

/* What follows `folder` in `place`, or NULL if it is not in there. */
const char *nc_path_below(const char *folder, const char *place);

/* The file with its name and flags. `cause` is why it cannot be used, or NULL. */
struct nc_found nc_describe_file(struct nc_finder *f, const struct nc_node *file,
                                 enum nc_format format, const char *cause);

/* Lists it and returns its source, which a later call may move. NULL if it is listed or ignored. */
struct nc_source *nc_add_file(struct nc_finder *f, const struct nc_node *file,
                              enum nc_format format, const char *cause);

/* In source_pipelines.c. These list the pipelines of a folder's own manifest; the one that a path
 * stands for, where there is no such file, returning whether there is one; and those of the files
 * that are listed.
 */
void nc_add_manifest_pipelines(struct nc_finder *f, const struct nc_node *folder);
bool nc_add_named_pipeline(struct nc_finder *f, const struct nc_node *given);
void nc_add_listed_pipelines(struct nc_finder *f);
