/* SPDX-License-Identifier: MIT */

/* corpus.xml gives the files below it their compiler flags and specialisation constants. Its schema
 * is corpus.rng.
 */
#pragma once

#include "ir/compat/compat.h"

#define NC_MANIFEST_NAME "corpus.xml"

struct nc_manifest {
   const char *folder, *path;
   const char *error; /* "PATH:LINE: cause" */
   struct util_dynarray rules;
};

/* Reads the one in `folder`. Never NULL: see `error`. */
struct nc_manifest *nc_manifest_read(void *mem_ctx, const char *folder);

/* `path` is relative to the manifest's folder. */
bool nc_manifest_ignores(const struct nc_manifest *manifest, const char *path);
void nc_manifest_apply(const struct nc_manifest *manifest, const char *path,
                       struct util_dynarray *flags, struct util_dynarray *specs);
