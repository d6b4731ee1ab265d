/* SPDX-License-Identifier: MIT */

/* corpus.xml gives the files below it their compiler flags and specialisation constants, and
 * groups them into pipelines. Its schema is corpus.rng.
 */
#pragma once

#include "ir/compat/compat.h"

#define NC_MANIFEST_NAME "corpus.xml"

struct nc_manifest_stage {
   const char *path;  /* from the manifest's folder */
   const char *entry; /* or NULL */
};

struct nc_manifest_pipeline {
   const char *name;
   struct util_dynarray stages; /* struct nc_manifest_stage */
};

struct nc_manifest {
   const char *folder, *path;
   const char *error; /* "PATH:LINE: cause" */
   struct util_dynarray rules;
   struct util_dynarray pipelines; /* struct nc_manifest_pipeline */
};

/* Reads the one in `folder`. Never NULL: see `error`. */
struct nc_manifest *nc_manifest_read(void *mem_ctx, const char *folder);

/* `path` is relative to the manifest's folder. */
bool nc_manifest_ignores(const struct nc_manifest *manifest, const char *path);
void nc_manifest_apply(const struct nc_manifest *manifest, const char *path,
                       struct util_dynarray *flags, struct util_dynarray *specs);
