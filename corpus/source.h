/* SPDX-License-Identifier: MIT */

/* Finding the files to check. */
#pragma once

#include "ir/compat/compat.h"

/* A folder with this file in it is our own output, and is not searched unless it is named. */
#define NC_OUTPUT_MARKER ".nircheck"

/* A pipeline's one entry point. Its path and its name end in a slash and this. */
#define NC_PIPELINE_ENTRY "pipeline"

enum nc_format {
   NC_FORMAT_SPIRV,
   NC_FORMAT_SPIRV_ASM,
   NC_FORMAT_OPENCL_C,
   NC_FORMAT_PROGRAM_TEST, /* piglit's: a header that names or holds its source */
   NC_FORMAT_GLSL,
   NC_FORMAT_SHADER_TEST, /* piglit's and shader-db's: a whole program for OpenGL */
   NC_FORMAT_NIR,
   NC_FORMAT_FOSSILIZE, /* no file, but one entry of an archive */
   NC_FORMAT_PIPELINE,  /* no file, but several that are linked */
};

struct nc_source {
   const char *path;
   const char *name; /* the path as it stands in a case's name; unique */
   enum nc_format format;
   struct util_dynarray flags; /* const char *: compiler arguments from its corpus.xml */
   struct util_dynarray specs; /* struct nc_spec, likewise */
   const char *error;          /* why it cannot be used, or NULL */

   struct util_dynarray stages; /* of a pipeline: struct nc_source */
   bool implied;                /* only their names say that they belong together */
   const char *entry;           /* of such a stage: its entry point, or NULL for the only one */

   const struct nc_archive *archive; /* see fossilize/archive.h */
   const struct nc_foz_entry *in_archive;
};

/* The stage that a name such as "a.frag" or "a.frag.spv" states, or MESA_SHADER_NONE.
 * `stem_length`, unless it is NULL, gets the length of what stands before that.
 */
mesa_shader_stage nc_stage_of_path(const char *path, size_t *stem_length);

/* Fills the empty `sources` with a struct nc_source for each input in `paths`, sorted by name.
 * `root` may be NULL. A path or manifest that cannot be read gives a source with `error` set.
 * A pipeline is listed if all its files are, or if a path is STEM/pipeline or only STEM. The
 * list lasts as long as the process, and its forks share it.
 */
void nc_find_sources(void *mem_ctx, const char *const *paths, unsigned num_paths, const char *root,
                     struct util_dynarray *sources);
