/* SPDX-License-Identifier: MIT */

/* qsort() for a util_dynarray, which has no data while it is empty. */
#pragma once

#include "support/macros.h"

static inline void
nc_sort(struct util_dynarray *list, size_t size, int (*compare)(const void *, const void *))
{
   if (list->size)
      qsort(list->data, list->size / size, size, compare);
}

static inline int
nc_compare_strings(const void *a, const void *b)
{
   return strcmp(*(const char *const *)a, *(const char *const *)b);
}
