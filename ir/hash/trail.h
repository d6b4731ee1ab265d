/* SPDX-License-Identifier: MIT */

/* A large shader is not in the processor's cache, and a list tells only its next node. So a walk
 * notes the nodes that it meets, and the next one prefetches them well ahead. They may have been
 * freed since, which a prefetch does not mind.
 */
#pragma once

#include "ir/compat/compat.h"

#define NC_PREFETCH_DISTANCE 12

struct nc_trail {
   const nir_shader *shader;
   struct util_dynarray nodes; /* const void *: those of this walk, and beyond them of the last */
   size_t last_size;           /* of `nodes` after the last walk */
};

static inline void
nc_trail_begin(struct nc_trail *trail, const nir_shader *shader)
{
   trail->last_size = shader == trail->shader ? trail->nodes.size : 0;
   trail->shader = shader;
   util_dynarray_clear(&trail->nodes);
}

/* `trail` may be NULL. */
static ALWAYS_INLINE void
nc_trail_visit(struct nc_trail *trail, const struct exec_node *node)
{
   const char *ahead = (const char *)node->next;
   if (trail) {
      if (trail->nodes.size + NC_PREFETCH_DISTANCE * sizeof(void *) < trail->last_size)
         ahead = ((const char **)util_dynarray_end(&trail->nodes))[NC_PREFETCH_DISTANCE];
      nc_append(&trail->nodes, const void *, node);
   }
   /* Most nodes take up several lines. */
   __builtin_prefetch(ahead);
   __builtin_prefetch(ahead + 64);
   __builtin_prefetch(ahead + 128);
}
