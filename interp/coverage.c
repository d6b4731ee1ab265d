/* SPDX-License-Identifier: MIT */

/* A walk forward along the ways taken finds what ran, and a backward slice of that what mattered.
 * Phis are moves on edges, so the slice follows only the edges that were taken.
 */

#include "interp/coverage.h"

static unsigned
vector_sources(const struct nc_decoded_instr *decoded, uint32_t *sources)
{
   const nir_alu_instr *alu = nir_instr_as_alu(decoded->instr);
   unsigned count = 0;
   for (unsigned i = 0; i < decoded->num_srcs; i++) {
      for (unsigned c = 0; c < nir_ssa_alu_instr_src_components(alu, i); c++)
         sources[count++] = decoded->srcs[i] + alu->src[i].swizzle[c];
   }
   return count;
}

static unsigned
decoded_sources(const struct nc_decoded_instr *decoded, uint32_t *sources)
{
   unsigned count = 0;
   for (unsigned i = 0; i < decoded->num_srcs; i++) {
      u_foreach_bit(c, decoded->read_masks[i]) {
         if (count < NC_MAX_OP_SOURCES)
            sources[count++] = decoded->srcs[i] + c;
      }
   }
   return count;
}

unsigned
nc_op_sources(const struct nc_op *op, uint32_t sources[NC_MAX_OP_SOURCES])
{
   if (op->code == NC_OP_ALU_VECTOR)
      return vector_sources(op->decoded, sources);
   if (nc_op_is_decoded(op))
      return decoded_sources(op->decoded, sources);

   memcpy(sources, op->src, sizeof(op->src));
   if (nc_op_is_scalar_alu(op))
      return !op->src[1] ? 1 : !op->src[2] ? 2 : !op->src[3] ? 3 : 4;
   return op->code == NC_OP_INDEX ? 2 : op->code == NC_OP_MOVE || op->code == NC_OP_BRANCH;
}

bool
nc_op_has_effect(const struct nc_op *op)
{
   if (op->code != NC_OP_INSTR && op->code != NC_OP_CONVERGENT)
      return op->code >= NC_OP_BARRIER;

   const nir_intrinsic_instr *intr = op->decoded->intr;
   if (!intr)
      return !op->decoded->components;
   return !(nir_intrinsic_infos[intr->intrinsic].flags & NIR_INTRINSIC_CAN_ELIMINATE) ||
          (nir_intrinsic_has_access(intr) && (nir_intrinsic_access(intr) & ACCESS_VOLATILE));
}

/* Returns whether a loop or a call ran, either of which takes values to earlier operations. */
static bool
mark_run(const struct nc_program *program, const uint8_t *decisions, uint8_t *coverage)
{
   uint32_t storage[64];
   struct util_dynarray starts;
   util_dynarray_init_from_stack(&starts, storage, sizeof(storage));
   nc_append(&starts, uint32_t, program->entry);
   if (program->preamble)
      nc_append(&starts, uint32_t, program->preamble);

   bool goes_back = false;
   while (starts.size) {
      for (uint32_t at = util_dynarray_pop(&starts, uint32_t); !coverage[at];) {
         const struct nc_op *op = &program->ops[at];
         coverage[at] = NC_RAN;
         goes_back |= op->code == NC_OP_LOOP || op->code == NC_OP_CALL;
         if (op->code < NC_OP_JUMP) {
            at++;
         } else if (op->code == NC_OP_JUMP || op->code == NC_OP_LOOP) {
            at = op->dest;
         } else if (op->code == NC_OP_CALL) {
            nc_append(&starts, uint32_t, op->dest);
            at++;
         } else if (op->code == NC_OP_BRANCH) {
            if (decisions[at] & NC_SECOND_WAY)
               nc_append(&starts, uint32_t, op->src[1]);
            if (decisions[at] & NC_FIRST_WAY)
               at = op->dest;
         }
      }
   }
   util_dynarray_fini(&starts);
   return goes_back;
}

static inline bool
is_used(const struct nc_op *op, const bool *used)
{
   if (op->code < NC_OP_FORGET && op->code != NC_OP_ALU_VECTOR)
      return used[op->dest];

   uint32_t first;
   const unsigned count = nc_op_results(op, &first);
   for (unsigned i = 0; i < count; i++) {
      if (used[first + i])
         return true;
   }
   return nc_op_has_effect(op);
}

static inline void
use_sources(const struct nc_op *op, unsigned ways, bool *used)
{
   if (nc_op_decides(op) && op->code != NC_OP_BRANCH) {
      used[op->src[0]] |= op->code == NC_OP_BCSEL;
      for (unsigned way = NC_FIRST_WAY; way <= NC_SECOND_WAY; way++)
         used[op->src[nc_way_passes(op, way)]] |= (ways & way) != 0;
   } else if (nc_op_is_scalar_alu(op) || op->code == NC_OP_MOVE) {
      used[op->src[0]] = used[op->src[1]] = used[op->src[2]] = used[op->src[3]] = true;
   } else {
      uint32_t sources[NC_MAX_OP_SOURCES];
      for (unsigned i = nc_op_sources(op, sources); i--;)
         used[sources[i]] = true;
   }
}

uint8_t *
nc_find_coverage(void *mem_ctx, const struct nc_program *program, const uint8_t *decisions)
{
   uint8_t *coverage = rzalloc_size(mem_ctx, program->num_ops + program->num_registers);
   bool *used = (bool *)coverage + program->num_ops;
   const bool goes_back = mark_run(program, decisions, coverage);

   for (bool again = true; again; again &= goes_back) {
      again = false;
      for (uint32_t at = program->num_ops; at--;) {
         if (coverage[at] == NC_RAN && is_used(&program->ops[at], used)) {
            coverage[at] = NC_REACHED;
            use_sources(&program->ops[at], decisions[at], used);
            again = true;
         }
      }
   }
   return coverage;
}
