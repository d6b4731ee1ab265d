/* SPDX-License-Identifier: MIT */

/* The objects of an archive. An entry's payload is JSON, and for a module a zero and bytes after
 * it. */
#pragma once

#include <jansson.h>

#include "corpus/fossilize/archive.h"
#include "corpus/spirv/spirv.h"

/* It is a ralloc context, and owns all that is read through it. */
struct nc_foz_reader {
   const struct nc_archive *archive;
   const char *error; /* the first */
   json_t *documents;
};

struct nc_foz_reader *nc_foz_reader(const struct nc_archive *archive);

/* Records a cause, unless there is one. Returns NULL. */
void *nc_foz_fail(struct nc_foz_reader *r, const char *format, ...) PRINTFLIKE(2, 3);

/* Makes the reader its owner, and returns it. */
json_t *nc_foz_keep(struct nc_foz_reader *r, json_t *value);

/* The hash in a JSON string. 0 stands for no object, and for anything that is not a hash. */
uint64_t nc_foz_hash(const json_t *value);

/* NULL after failing. */
json_t *nc_foz_object(struct nc_foz_reader *r, enum nc_foz_tag tag, uint64_t hash);

/* The words are `mem_ctx`'s, and NULL after failing. */
struct nc_spirv nc_foz_module(struct nc_foz_reader *r, void *mem_ctx, uint64_t hash);

/* `size` bytes from a string in Base64. NULL after failing. */
uint8_t *nc_foz_bytes(struct nc_foz_reader *r, const json_t *text, const json_t *size);

/* state.c */
/* A pipeline, with what its libraries have merged in. NULL after failing. */
json_t *nc_foz_pipeline(struct nc_foz_reader *r, enum nc_foz_tag tag, uint64_t hash);
/* What nc_module::recorded holds for it. */
char *nc_foz_state(struct nc_foz_reader *r, void *mem_ctx, const json_t *pipeline);
