/* SPDX-License-Identifier: MIT */

/* A SPIR-V module as a list of instructions that can be edited. SPIRV-Tools' grammar says which
 * operands are ids, so most of the reducer needs to know no opcode.
 */
#pragma once

#include "corpus/spirv/spirv.h"

#include "util/list.h"

struct nc_spirv_op {
   struct list_head link;
   SpvOp opcode;
   uint32_t type, result; /* 0 if it has none */
   unsigned num_args;     /* the words after those */
   uint32_t *args;
   bool *is_id;

   /* As parsed. */
   unsigned position;
   struct nc_spirv_op *function;   /* the OpFunction that it is inside, or NULL */
   struct nc_spirv_op *block;      /* its label, or NULL */
   unsigned uses;                  /* of its result, not counting mere mentions */
   bool was_unused;                /* it has a result, and that has no uses */
   unsigned stores;                /* through its result */
   struct nc_spirv_op *last_store; /* of those; for a load, the last one before it */

   bool removed, marked;
   struct nc_spirv_op *successor; /* what has taken its place, or NULL */
};

/* A listing is a ralloc context. */
struct nc_listing {
   uint32_t header[NC_SPIRV_HEADER_WORDS];
   struct list_head ops;
   struct util_dynarray definitions; /* struct nc_spirv_op *, by id */
   struct nc_spirv_op *first_function;
   linear_ctx *arena;
};

/* Instructions lie in memory as they were parsed, and a long listing is not in the processor's
 * cache. Returns true.
 */
static inline bool
nc_op_prefetch_beyond(const struct nc_spirv_op *op)
{
   const char *ahead = (const char *)op + 32 * sizeof(*op);
   __builtin_prefetch(ahead);
   __builtin_prefetch(ahead + 64);
   return true;
}

#define nc_foreach_op(op, listing)                                                                 \
   list_for_each_entry_safe(struct nc_spirv_op, op, &(listing)->ops, link)                         \
      if (nc_op_prefetch_beyond(op))

/* `spirv` must be valid. If it is newer than SPIRV-Tools, the listing has no instructions. */
struct nc_listing *nc_listing_parse(void *mem_ctx, const struct nc_spirv *spirv);
struct nc_spirv nc_listing_encode(void *mem_ctx, const struct nc_listing *listing);

static inline struct nc_spirv_op *
nc_op_next(const struct nc_spirv_op *op)
{
   return list_entry(op->link.next, struct nc_spirv_op, link);
}

static inline struct nc_spirv_op *
nc_op_prev(const struct nc_spirv_op *op)
{
   return list_entry(op->link.prev, struct nc_spirv_op, link);
}

static inline void
nc_op_move_before(struct nc_spirv_op *op, struct nc_spirv_op *place)
{
   list_del(&op->link);
   list_addtail(&op->link, &place->link);
}

/* The instruction that defines `id`, or that has taken its place. */
struct nc_spirv_op *nc_listing_find(const struct nc_listing *listing, uint32_t id);

/* A new instruction with a new id, before `place`. Its arguments are zero, and not ids. */
struct nc_spirv_op *nc_listing_add(struct nc_listing *listing, struct nc_spirv_op *place,
                                   SpvOp opcode, uint32_t type, unsigned num_args);

/* The first instruction that says what `op` does. If that is another, `op` is removed. */
struct nc_spirv_op *nc_listing_intern(struct nc_listing *listing, struct nc_spirv_op *op);

/* Removes `op`. Unless it is 0, `successor` takes the place of its result. */
void nc_listing_remove(struct nc_listing *listing, struct nc_spirv_op *op, uint32_t successor);

/* Makes `op` another instruction, which has `id` as its operand, or none if that is 0. */
void nc_op_become(struct nc_listing *listing, struct nc_spirv_op *op, SpvOp opcode, uint32_t id);

void nc_op_append_id(struct nc_listing *listing, struct nc_spirv_op *op, uint32_t id);
void nc_op_drop_args(struct nc_spirv_op *op, unsigned first, unsigned count);

/* Whether it only says something about its first operand, and so goes when that does. */
bool nc_op_is_annotation(const struct nc_spirv_op *op);

/* Whether that argument is an id which only names something, and does not keep it alive. */
bool nc_op_mentions(const struct nc_spirv_op *op, unsigned arg);

bool nc_op_is_merge(const struct nc_spirv_op *op);

/* The last instruction of the block that `op` is in. */
struct nc_spirv_op *nc_op_terminator(struct nc_spirv_op *op);

/* The nearest instruction with this opcode at or before `op`, which must exist. */
struct nc_spirv_op *nc_op_back_to(struct nc_spirv_op *op, SpvOp opcode);

/* Removes blocks that nothing reaches and annotations of what is gone, and fits phis to their
 * blocks' predecessors. With `sweep`, what the delta left without a use goes too.
 */
void nc_listing_repair(struct nc_listing *listing, bool sweep);
