/* SPDX-License-Identifier: MIT */

/* Expected results, in deqp-runner's format with signatures added: `name,Status[,signature...]`. */
#pragma once

#include "corpus/reproducer.h"
#include "runner/result.h"

#define NC_BASELINE_FORMAT 1
#define NC_BASELINE_HEADER "# nircheck baseline, format "

/* The name that stands for every case. */
#define NC_ANY_CASE "*"

struct nc_baseline_entry {
   enum nc_status status;           /* NC_EXPECTED_FAIL stands for any failure */
   struct util_dynarray signatures; /* const char *; with none, any finding is accepted */
};

/* A line of the file, as it stands there. */
struct nc_baseline_line {
   const char *start;
   unsigned length;  /* with its line feed */
   const char *name; /* NULL for a comment or a blank line */
};

/* A baseline is a ralloc context. */
struct nc_baseline {
   struct hash_table *entries; /* name to struct nc_baseline_entry */
   struct util_dynarray lines; /* struct nc_baseline_line */
   /* const char *, sorted: the cases that are expected to run, whether to pass or to fail. */
   struct util_dynarray checked;
};

/* On failure these return NULL and set `error` to "PATH:LINE: cause". */
struct nc_baseline *nc_baseline_parse(void *mem_ctx, const char *path, const char *text,
                                      char **error);
struct nc_baseline *nc_baseline_read(void *mem_ctx, const char *path, char **error);

/* Expects the cases that `other` expects to run to do so too, whatever their status. */
void nc_baseline_add_checked(struct nc_baseline *baseline, const struct nc_baseline *other);

/* In these, `baseline` and `entry` may be NULL. */
const struct nc_baseline_entry *nc_baseline_find(const struct nc_baseline *baseline,
                                                 const char *name);
bool nc_baseline_accepts_anywhere(const struct nc_baseline *baseline, const char *signature);
/* Whether one of the entry's signatures covers this one. */
bool nc_baseline_lists(const struct nc_baseline_entry *entry, const char *signature);

/* Of the cases that are expected to run, the one of this name, or those of the file of this name.
 * Returns how many there are.
 */
unsigned nc_baseline_checked(const struct nc_baseline *baseline, const char *name,
                             const char *const **cases);

bool nc_status_is_failure(enum nc_status status);
