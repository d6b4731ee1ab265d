/* SPDX-License-Identifier: MIT */

/* A large function is not in the processor's cache, and a list tells only its next node, so a walk
 * would wait for memory at each one. We therefore note the order of a function's nodes when we copy
 * or survey it. A later walk says which block it has come to, and the nodes beyond are prefetched.
 *
 * What was noted is never dereferenced. The function may have changed or been freed since, and a
 * walk may go another way: all that is lost then is time.
 */
#pragma once

#include "ir/compat/compat.h"

/* Says how many blocks and instructions the shader that is being worked on has. */
void nc_prefetch_for_size(size_t nodes);

/* A function with fewer is not worth noting. */
#define NC_FEWEST_NOTED 512

/* After nc_note_function(), begin with the start block and go on in the order of the text. */
void nc_note_function(void);
void nc_note_if(const nir_if *branch);
void nc_note_block(const nir_block *block);
void nc_note_instr(const nir_instr *instr);

/* What a walk reads. */
enum nc_walk {
   NC_WALK_BLOCKS,    /* as far as their indices */
   NC_WALK_DOMINANCE, /* blocks, with their edges and dominance */
   NC_WALK_INSTRS,    /* blocks and their instructions */
};

struct nc_prefetcher {
   size_t size; /* of that shader; 0 if it is small, and then nothing need be noted or prefetched */
   const uint64_t *next, *end; /* nodes that are due */
};
extern struct nc_prefetcher nc_prefetcher;

/* A walk has come to `block`, or begins there if it is a start block. Any other pointer is ignored.
 */
void nc_prefetch_at_block(const void *block, enum nc_walk walk);

/* The same for a walk that also looks back, so that a start block does not begin it anew. */
void nc_prefetch_near_block(const void *block, enum nc_walk walk);

/* A node is noted as its address, above a byte for the offset of its last byte. So LeakSanitizer
 * does not take it for a pointer.
 */
static ALWAYS_INLINE void
nc_prefetch_node(uint64_t node)
{
   /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
   const char *first = (const char *)(uintptr_t)(node >> 8);
   const unsigned last = node & UINT8_MAX;
   __builtin_prefetch(first);
   __builtin_prefetch(first + MIN2(last, 64));
   __builtin_prefetch(first + MIN2(last, 128));
   __builtin_prefetch(first + last);
}

/* Without this, only the beginning of a long block is prefetched. */
static ALWAYS_INLINE void
nc_prefetch_at_instr(void)
{
   if (nc_prefetcher.next != nc_prefetcher.end)
      nc_prefetch_node(*nc_prefetcher.next++);
}
