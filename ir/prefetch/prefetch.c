/* SPDX-License-Identifier: MIT */

#include "ir/prefetch/prefetch.h"

/* A smaller shader stays in the cache, with its copies. */
#define FEWEST_NODES 1536
/* A live shader, two snapshots and a few passing copies. */
#define NUM_TRAILS 8
/* How far prefetching is ahead of a walk. */
#define NODES_AHEAD 32
#define BLOCKS_AHEAD 12
/* With many more, the first might leave the cache before it is read. */
#define MOST_NODES_AT_ONCE 256
/* So many blocks in a row a walk may pass over, or a pass may have removed. */
#define MOST_SKIPPED 4

struct noted_block {
   uint64_t block;
   uint64_t branch; /* the if whose first block it is, else the block again */
   size_t position; /* among the trail's nodes */
};

/* A function's nodes in the order of the text. */
struct trail {
   uint64_t start; /* its start block, or 0 if it is small or has a newer trail */
   uint64_t last_use;
   struct util_dynarray nodes;  /* uint64_t */
   struct util_dynarray blocks; /* struct noted_block */
};

struct nc_prefetcher nc_prefetcher;

static struct trail trails[NUM_TRAILS];
static uint64_t uses;

static struct trail *noting;
static uint64_t noted_if; /* since the last block, or 0 */

/* The walk under way. Those of its blocks that lie ahead are from `next` to `end`. */
static struct {
   const struct trail *trail;
   const struct noted_block *next, *end;
} walking;

static uint64_t
node_at(const void *address, size_t size)
{
   return (uint64_t)(uintptr_t)address << 8 | MIN2(size - 1, UINT8_MAX);
}

static uint64_t
block_node(const void *block)
{
   return node_at(block, offsetof(nir_block, successors));
}

static struct trail *
trail_from(uint64_t start)
{
   for (unsigned i = 0; i < NUM_TRAILS; i++) {
      if (trails[i].start == start)
         return &trails[i];
   }
   return NULL;
}

static void
end_walk(void)
{
   walking.trail = NULL;
   walking.next = walking.end = NULL;
   nc_prefetcher.next = nc_prefetcher.end = NULL;
}

void
nc_prefetch_for_size(size_t nodes)
{
   nc_prefetcher.size = nodes >= FEWEST_NODES ? nodes : 0;
   end_walk();
}

void
nc_note_function(void)
{
   noting = &trails[0];
   for (unsigned i = 1; i < NUM_TRAILS; i++) {
      if (trails[i].last_use < noting->last_use)
         noting = &trails[i];
   }
   noting->start = noting->last_use = noted_if = 0;
   util_dynarray_clear(&noting->nodes);
   util_dynarray_clear(&noting->blocks);
   if (walking.trail == noting)
      end_walk();
}

static ATTRIBUTE_NOINLINE void
keep_trail(void)
{
   const uint64_t start = util_dynarray_element(&noting->blocks, struct noted_block, 0)->block;
   struct trail *older = trail_from(start);
   if (older)
      older->start = older->last_use = 0;
   noting->start = start;
   noting->last_use = ++uses;
}

static inline void
note(uint64_t node)
{
   /* Its arrays may move. */
   if (unlikely(walking.trail == noting))
      end_walk();
   nc_append(&noting->nodes, uint64_t, node);
   if (noting->nodes.size == NC_FEWEST_NOTED * sizeof(node))
      keep_trail();
}

void
nc_note_if(const nir_if *branch)
{
   noted_if = node_at(branch, sizeof(*branch));
   note(noted_if);
}

void
nc_note_block(const nir_block *block)
{
   const uint64_t node = block_node(block);
   const struct noted_block noted = {node, noted_if ? noted_if : node,
                                     util_dynarray_num_elements(&noting->nodes, uint64_t)};
   nc_append(&noting->blocks, struct noted_block, noted);
   note(node);
   noted_if = 0;
}

static size_t
usual_size(const nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      return sizeof(nir_alu_instr) +
             nir_op_infos[nir_instr_as_alu(instr)->op].num_inputs * sizeof(nir_alu_src);
   case nir_instr_type_intrinsic:
      return sizeof(nir_intrinsic_instr) +
             nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].num_srcs *
                sizeof(nir_src);
   case nir_instr_type_load_const:
      return sizeof(nir_load_const_instr) + sizeof(nir_const_value);
   default:
      return sizeof(nir_deref_instr);
   }
}

void
nc_note_instr(const nir_instr *instr)
{
   note(node_at(instr, usual_size(instr)));
}

static const struct noted_block *
find_ahead(uint64_t block)
{
   const struct noted_block *at = walking.next;
   for (unsigned skipped = 0; at != walking.end && skipped <= MOST_SKIPPED; skipped++, at++) {
      if (at->block == block)
         return at;
   }
   return NULL;
}

static const struct noted_block *
begin_walk(uint64_t block)
{
   struct trail *trail = trail_from(block);
   if (!trail)
      return NULL;

   trail->last_use = ++uses;
   walking.trail = trail;
   walking.end = util_dynarray_end(&trail->blocks);
   nc_prefetcher.next = nc_prefetcher.end = trail->nodes.data;
   return trail->blocks.data;
}

static void
prefetch_nodes(const struct noted_block *at)
{
   const uint64_t *nodes = walking.trail->nodes.data, *here = nodes + at->position;
   size_t end = util_dynarray_num_elements(&walking.trail->nodes, uint64_t);
   if (at + 1 != walking.end)
      end = MIN2(end, at[1].position + NODES_AHEAD);

   const uint64_t *next = MAX2(nc_prefetcher.next, here);
   for (; next < nodes + end && next - here < MOST_NODES_AT_ONCE; next++)
      nc_prefetch_node(*next);
   nc_prefetcher.next = next;
   nc_prefetcher.end = nodes + end;
}

static void
prefetch_from(const struct noted_block *at, enum nc_walk walk)
{
   if (!at)
      return;

   walking.next = at + 1;
   if (walk == NC_WALK_INSTRS) {
      prefetch_nodes(at);
   } else if (walking.end - at > BLOCKS_AHEAD) {
      nc_prefetch_node(at[BLOCKS_AHEAD].branch);
      nc_prefetch_node(at[BLOCKS_AHEAD].block | (walk == NC_WALK_DOMINANCE ? UINT8_MAX : 0));
   }
}

void
nc_prefetch_at_block(const void *block, enum nc_walk walk)
{
   const struct noted_block *at = find_ahead(block_node(block));
   prefetch_from(at ? at : begin_walk(block_node(block)), walk);
}

void
nc_prefetch_near_block(const void *block, enum nc_walk walk)
{
   prefetch_from(walking.next == walking.end ? begin_walk(block_node(block))
                                             : find_ahead(block_node(block)),
                 walk);
}
