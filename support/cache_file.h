/* SPDX-License-Identifier: MIT */

/* Results that are kept on disk from one run to the next. */
#pragma once

#include "support/macros.h"
#include "util/blob.h"

/* The file for the entry that `key` describes, or NULL if there is no cache. */
char *nc_cache_file_path(void *mem_ctx, const void *key, size_t size);

/* Sets `entry` to read the contents. False if `path` is NULL, the file is missing or damaged, or
 * one of its dependencies has changed.
 */
bool nc_cache_file_read(void *mem_ctx, const char *path, struct blob_reader *entry);

/* Starts an entry, for the caller to append its contents to. `dependencies` holds const char *:
 * the files whose change makes the entry stale.
 */
void nc_cache_file_begin(struct blob *entry, const struct util_dynarray *dependencies);

/* It is no error if the entry cannot be written. */
void nc_cache_file_write(const char *path, struct blob *entry);
