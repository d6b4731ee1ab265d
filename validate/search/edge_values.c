/* SPDX-License-Identifier: MIT */

/* Gives the operands of changed arithmetic their edge values, in a launch that reaches it.
 *
 * What a step removed comes first: its operands are those of whatever has replaced it. Without
 * --focus, once the credit is spent, only a kind of operation that the case has not tried is tried.
 */

#include "validate/search/searcher.h"

#include "interp/random.h"
#include "validate/inputs/generate_inputs.h"

#define TARGETS_PER_LAUNCH 8
/* Values for each operation: enough for the list, and for two operands' extremes. */
#define VALUES_IF_FOCUSED 96
#define VALUES 5

struct target {
   enum nc_side side;
   uint32_t op;
   unsigned rank;  /* the lowest goes first */
   unsigned given; /* values */
   unsigned tries;
};

static bool
is_arithmetic(const struct nc_op *op)
{
   if (op->code == NC_OP_INSTR)
      return op->decoded->intr && op->decoded->intr->intrinsic == nir_intrinsic_convert_alu_types;
   return op->code <= NC_OP_ALU_VECTOR && !nc_op_decides(op) &&
          nir_alu_type_get_type_size(nc_op_source_type(op, 0)) >= 8;
}

static uint64_t
kind_of(const struct nc_op *op)
{
   const nir_instr *instr = nc_op_is_decoded(op) ? op->decoded->instr : op->instr;
   const unsigned opcode =
      instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr)->op : nir_num_opcodes;
   return (uint64_t)opcode << 16 | nc_op_source_type(op, 0);
}

/* Opcodes without a fast path are the rare ones, whose lowerings are long. */
static unsigned
rank_of(const struct nc_searcher *s, enum nc_side side, const struct nc_op *op)
{
   const bool is_rare = op->code == NC_OP_ALU || !nc_op_is_scalar_alu(op) || nc_is_comparison(op);
   const bool was_tried = _mesa_hash_table_u64_search(s->state->kinds, kind_of(op));
   return side * 4 + was_tried * 2 + !is_rare;
}

static int
compare_targets(const void *left, const void *right)
{
   const struct target *a = left, *b = right;
   return a->rank != b->rank ? (int)a->rank - (int)b->rank : (a->op > b->op) - (a->op < b->op);
}

static void
find_targets(const struct nc_searcher *s, struct util_dynarray *targets)
{
   const bool focused = s->effort->work;
   for (unsigned side = 0; side < (focused ? NC_NUM_SIDES : 1); side++) {
      util_dynarray_foreach(&s->changed[side], uint32_t, at) {
         const struct nc_op *op = &s->sides[side]->program->ops[*at];
         if (!s->sides[side]->numbering->items[*at].loaded || !is_arithmetic(op))
            continue;
         const unsigned rank = rank_of(s, side, op);
         if (*s->credit > 0 || rank == 0)
            nc_append(targets, struct target, ((struct target){side, *at, .rank = rank}));
      }
   }

   /* A comparison hides a change to its operands, except where its result turns. */
   const struct nc_numbering *numbering = s->sides[NC_BEFORE]->numbering;
   for (uint32_t at = 0; focused && at < numbering->program->num_ops; at++) {
      const struct nc_numbered_op *item = &numbering->items[at];
      if (item->loaded && !item->matched && nc_is_comparison(&numbering->program->ops[at]))
         nc_append(targets, struct target, ((struct target){NC_BEFORE, at, .rank = 3}));
   }
   if (targets->size)
      qsort(targets->data, targets->size / sizeof(struct target), sizeof(struct target),
            compare_targets);
}

/* NULL if no seed reaches it. */
static struct nc_search_seed *
pick_seed(struct nc_searcher *s, const struct target *target)
{
   const unsigned first = target->tries ? nc_random_below(&s->random, nc_num_seeds(s)) : 0;
   for (unsigned i = 0; i < nc_num_seeds(s); i++) {
      struct nc_search_seed *seed = nc_seed_at(s, (first + i) % nc_num_seeds(s));
      if (nc_seed_coverage(s, seed, target->side)[target->op] == NC_REACHED)
         return seed;
   }
   return NULL;
}

static bool
aim(struct nc_searcher *s, struct nc_solver *solver, struct target *target, unsigned values)
{
   if (target->given >= values)
      return false;
   _mesa_hash_table_u64_insert(s->state->kinds, kind_of(&solver->program->ops[target->op]),
                               s->state);
   return nc_aim_at_edges(solver, target->op, &target->given);
}

/* Aims at `target`, and at such of the targets up to `end` as other inputs feed. Returns whether a
 * launch was tried.
 */
static bool
try_target(struct nc_searcher *s, struct target *target, const struct target *end, unsigned values)
{
   struct nc_search_seed *seed = target->given < values ? pick_seed(s, target) : NULL;
   if (!seed)
      return false;

   struct nc_solver solver = nc_search_solver(s, seed, target->side);
   if (!aim(s, &solver, target, values)) {
      ralloc_free(solver.launch);
      target->given = values;
      return false;
   }

   const uint8_t *coverage = nc_seed_coverage(s, seed, target->side);
   const unsigned company = target->tries++ % 2 ? 0 : TARGETS_PER_LAUNCH;
   for (struct target *other = target + 1; other < end && other < target + company; other++) {
      if (other->side == target->side && coverage[other->op] == NC_REACHED)
         aim(s, &solver, other, values);
   }
   nc_search_try(s, solver.launch, seed, s->effort->work ? NC_TRY_REFIT : 0);
   return true;
}

void
nc_search_edges(struct nc_searcher *s)
{
   struct util_dynarray targets = nc_array(s);
   find_targets(s, &targets);

   const unsigned values = s->effort->work ? VALUES_IF_FOCUSED : VALUES;
   unsigned tries = 0, tries_before;
   do {
      tries_before = tries;
      util_dynarray_foreach(&targets, struct target, target) {
         const bool is_owed = !s->effort->work && !target->rank && !tries;
         if (tries == s->effort->edge_tries || s->outcome.kind == NC_DIFFERS ||
             (*s->credit <= 0 && !is_owed))
            return;
         /* What was added gets a turn in every fourth round, if anything was removed. */
         if (target->side == NC_BEFORE || tries == tries_before || !nc_random_below(&s->random, 4))
            tries += try_target(s, target, util_dynarray_end(&targets), values);
      }
   } while (tries != tries_before);
}
