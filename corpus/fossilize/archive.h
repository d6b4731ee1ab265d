/* SPDX-License-Identifier: MIT */

/* Fossilize's stream archive: a magic number, and then entries that each have a tag, a hash and a
 * payload. Only an index of them is held in memory.
 */
#pragma once

#include "ir/compat/compat.h"

/* What an entry holds. Other tags are passed over. */
enum nc_foz_tag {
   NC_FOZ_APPLICATION,
   NC_FOZ_SAMPLER,
   NC_FOZ_SET_LAYOUT,
   NC_FOZ_PIPELINE_LAYOUT,
   NC_FOZ_SHADER_MODULE,
   NC_FOZ_RENDER_PASS,
   NC_FOZ_GRAPHICS_PIPELINE,
   NC_FOZ_COMPUTE_PIPELINE,
   NC_FOZ_NUM_TAGS,
};

#define NC_FOZ_MAGIC                                                                               \
   "\x81"                                                                                          \
   "FOSSILIZEDB"
#define NC_FOZ_OLDEST_VERSION 5
#define NC_FOZ_NEWEST_VERSION 6

struct nc_foz_entry {
   uint64_t hash;
   uint64_t offset : 56; /* of its header */
   uint64_t tag : 8;
};

/* A stretch of the file that cannot be read. */
struct nc_foz_damage {
   uint64_t offset;
   const char *cause;
};

/* It is a ralloc context. */
struct nc_archive {
   const char *path;
   const char *error;            /* why it is no archive at all, or NULL */
   struct util_dynarray entries; /* struct nc_foz_entry, by tag and then by hash; all are intact */
   struct util_dynarray damage;  /* struct nc_foz_damage */
};

/* Reads through the file once, and checks each entry's checksum. Never NULL. */
struct nc_archive *nc_archive_index(void *mem_ctx, const char *path);

/* NULL if there is none. */
const struct nc_foz_entry *nc_archive_find(const struct nc_archive *archive, enum nc_foz_tag tag,
                                           uint64_t hash);

/* An entry's payload, inflated, and then a zero that `size` does not count. On failure returns NULL
 * and sets `error` to the cause.
 */
char *nc_archive_read(void *mem_ctx, const struct nc_archive *archive,
                      const struct nc_foz_entry *entry, size_t *size, const char **error);

/* "shader module 0123456789abcdef". */
char *nc_foz_describe(void *mem_ctx, unsigned tag, uint64_t hash);

/* Reads 16 hexadecimal digits. Returns false if they are not there. */
bool nc_foz_parse_hash(const char *text, uint64_t *hash);
