/* SPDX-License-Identifier: MIT */

/* Subgroup operations. Each runs once for every active lane, and reads the others' sources. */

#include "interp/alu/alu.h"
#include "interp/intrinsics/intrinsics.h"

static unsigned
first_active(const struct nc_invocation *inv)
{
   unsigned lane = 0;
   while (!nc_lane(inv, lane))
      lane++;
   return lane;
}

static void
give_bool(struct nc_invocation *inv, bool value)
{
   nc_give(inv, 0, value ? UINT64_MAX : 0);
}

static void
elect(struct nc_invocation *inv)
{
   give_bool(inv, nc_own_lane(inv) == first_active(inv));
}

static void
first_invocation(struct nc_invocation *inv)
{
   nc_give(inv, 0, first_active(inv));
}

static void
last_invocation(struct nc_invocation *inv)
{
   unsigned lane = nc_subgroup_size(inv) - 1;
   while (!nc_lane(inv, lane))
      lane--;
   nc_give(inv, 0, lane);
}

static void
ballot(struct nc_invocation *inv)
{
   struct nc_value *dest = nc_dest(inv);
   memset(dest, 0, inv->current->components * sizeof(*dest));
   for (unsigned lane = 0; lane < MIN2(nc_subgroup_size(inv),
                                       (unsigned)inv->current->components * inv->current->bit_size);
        lane++) {
      if (!nc_lane(inv, lane))
         continue;

      const struct nc_value *vote = nc_src(nc_lane(inv, lane), 0);
      struct nc_value *word = &dest[lane / inv->current->bit_size];
      word->bits |= (uint64_t)(vote->bits != 0) << lane % inv->current->bit_size;
      word->undefined |= (uint64_t)(vote->undefined != 0) << lane % inv->current->bit_size;
      word->provenance = nc_provenance_join(word->provenance, vote->provenance & ~NC_INEXACT);
   }
}

static void
vote(struct nc_invocation *inv)
{
   const nir_intrinsic_op op = inv->current->intr->intrinsic;
   const nir_def *src = nc_src_def(inv, 0);
   const bool any = op == nir_intrinsic_vote_any || op == nir_intrinsic_quad_vote_any;
   const bool quad = op == nir_intrinsic_quad_vote_any || op == nir_intrinsic_quad_vote_all;
   const unsigned start = quad ? nc_own_lane(inv) & ~3u : 0,
                  end = quad ? start + 4 : nc_subgroup_size(inv);
   const struct nc_value *first = nc_src(nc_lane(inv, first_active(inv)), 0);

   struct nc_value result = nc_defined(!any);
   for (unsigned lane = start; lane < end; lane++) {
      for (unsigned c = 0; c < src->num_components && nc_lane(inv, lane); c++) {
         const struct nc_value value = nc_src(nc_lane(inv, lane), 0)[c];
         const struct nc_value holds =
            op == nir_intrinsic_vote_feq
               ? nc_compute(inv, nir_op_feq, src->bit_size, value, first[c])
            : op == nir_intrinsic_vote_ieq
               ? nc_compute(inv, nir_op_ieq, src->bit_size, value, first[c])
               : nc_compute(inv, nir_op_ine, src->bit_size, value, nc_defined(0));
         result = nc_compute(inv, any ? nir_op_ior : nir_op_iand, 1, result, holds);
      }
   }
   give_bool(inv, result.bits);
   nc_taint(nc_dest(inv), inv->current->bit_size, &result);
}

static uint64_t
source_lane(const struct nc_invocation *inv, uint64_t operand)
{
   const uint64_t own = nc_own_lane(inv);
   switch (inv->current->intr->intrinsic) {
   case nir_intrinsic_read_first_invocation:
      return first_active(inv);
   case nir_intrinsic_as_uniform:
      return own;
   case nir_intrinsic_shuffle_xor:
      return own ^ operand;
   case nir_intrinsic_shuffle_up:
      return own - operand;
   case nir_intrinsic_shuffle_down:
      return own + operand;
   case nir_intrinsic_quad_broadcast:
      return operand < 4 ? (own & ~3ull) | operand : UINT64_MAX;
   case nir_intrinsic_quad_swap_horizontal:
      return own ^ 1;
   case nir_intrinsic_quad_swap_vertical:
      return own ^ 2;
   case nir_intrinsic_quad_swap_diagonal:
      return own ^ 3;
   case nir_intrinsic_masked_swizzle_amd: {
      /* Five bits each of an AND, an OR and an XOR, within each 32 lanes. */
      const unsigned masks = nir_intrinsic_swizzle_mask(inv->current->intr);
      return (own & ~31ull) | ((((own & masks) | masks >> 5) ^ masks >> 10) & 31);
   }
   case nir_intrinsic_rotate: {
      const unsigned cluster = nir_intrinsic_cluster_size(inv->current->intr);
      const uint64_t mask =
         (cluster ? MIN2(cluster, nc_subgroup_size(inv)) : nc_subgroup_size(inv)) - 1;
      return (own & ~mask) | ((own + operand) & mask);
   }
   default:
      return operand;
   }
}

/* These take one lane for the whole subgroup, or quad, and are undefined if the lanes disagree. */
static bool
operand_must_agree(nir_intrinsic_op op)
{
   return op == nir_intrinsic_read_invocation || op == nir_intrinsic_rotate ||
          op == nir_intrinsic_quad_broadcast;
}

static bool
operand_agrees(const struct nc_invocation *inv)
{
   const bool quad = inv->current->intr->intrinsic == nir_intrinsic_quad_broadcast;
   const unsigned start = quad ? nc_own_lane(inv) & ~3u : 0,
                  end = quad ? start + 4 : nc_subgroup_size(inv);
   for (unsigned lane = start; lane < end; lane++) {
      if (nc_lane(inv, lane) && nc_src(nc_lane(inv, lane), 1)->bits != nc_src(inv, 1)->bits)
         return false;
   }
   return true;
}

static void
shuffle(struct nc_invocation *inv)
{
   const bool has_operand = inv->current->num_srcs > 1;
   const struct nc_value operand = has_operand ? *nc_src(inv, 1) : nc_defined(0);
   const struct nc_invocation *other = nc_lane(inv, source_lane(inv, operand.bits));
   const bool agrees = !operand_must_agree(inv->current->intr->intrinsic) || operand_agrees(inv);

   for (unsigned c = 0; c < inv->current->components; c++) {
      struct nc_value *dest = &nc_dest(inv)[c];
      *dest = other ? nc_src(other, 0)[c] : nc_defined(0);
      if (!other || !agrees) {
         const struct nc_value poison =
            nc_undefined(inv->current->bit_size, nc_provenance(NC_CAUSE_POISON, inv->current->op));
         nc_taint(dest, inv->current->bit_size, &poison);
      }
      nc_taint(dest, inv->current->bit_size, &operand);
   }
}

/* Intel's shuffles. The first two sources are the values of two subgroups, side by side. */
static void
shift_pair(struct nc_invocation *inv, bool up)
{
   const struct nc_value *delta = nc_src(inv, 2);
   const uint64_t size = nc_subgroup_size(inv);
   const uint64_t index =
      up ? size + nc_own_lane(inv) - delta->bits : nc_own_lane(inv) + delta->bits;
   const struct nc_invocation *other = index < 2 * size ? nc_lane(inv, index % size) : NULL;
   if (!other || delta->undefined) {
      nc_give_undefined(inv, nc_provenance(NC_CAUSE_POISON, inv->current->op));
      return;
   }
   memcpy(nc_dest(inv), nc_src(other, index / size),
          inv->current->components * sizeof(struct nc_value));
}

static void
shift_pair_up(struct nc_invocation *inv)
{
   shift_pair(inv, true);
}

static void
shift_pair_down(struct nc_invocation *inv)
{
   shift_pair(inv, false);
}

static void
reduce(struct nc_invocation *inv)
{
   const nir_op op = nir_intrinsic_reduction_op(inv->current->intr);
   unsigned start = 0, end = nc_own_lane(inv) +
                             (inv->current->intr->intrinsic == nir_intrinsic_inclusive_scan);
   if (inv->current->intr->intrinsic == nir_intrinsic_reduce) {
      const unsigned cluster = nir_intrinsic_cluster_size(inv->current->intr);
      const unsigned size = cluster ? MIN2(cluster, nc_subgroup_size(inv)) : nc_subgroup_size(inv);
      start = nc_own_lane(inv) / size * size;
      end = start + size;
   }

   for (unsigned c = 0; c < inv->current->components; c++) {
      struct nc_value total = nc_defined(nir_const_value_as_uint(
         nir_alu_binop_identity(op, inv->current->bit_size), inv->current->bit_size));
      bool first = true;
      for (unsigned lane = start; lane < end; lane++) {
         if (!nc_lane(inv, lane))
            continue;
         const struct nc_value value = nc_src(nc_lane(inv, lane), 0)[c];
         /* A float passes through the operation at least once, as it may when lowered. */
         const bool idempotent = op == nir_op_fmin || op == nir_op_fmax;
         total =
            nc_compute(inv, op, inv->current->bit_size, first && idempotent ? value : total, value);
         first = false;
      }
      /* Nor does anything preserve the sign of an empty sum. */
      if (first && op == nir_op_fadd)
         total = nc_compute(inv, op, inv->current->bit_size, total, total);
      nc_dest(inv)[c] = total;
   }
   nc_spend(inv, end - start);
}

/* Reading a ballot needs no other lane. */
static void
read_ballot(struct nc_invocation *inv)
{
   const nir_intrinsic_op op = inv->current->intr->intrinsic;
   const nir_def *src = nc_src_def(inv, 0);
   uint64_t start = 0, end = nc_subgroup_size(inv);
   inv->machine->run->used_subgroups = true;

   if (op == nir_intrinsic_ballot_bit_count_inclusive ||
       op == nir_intrinsic_ballot_bit_count_exclusive) {
      end = nc_own_lane(inv) + (op == nir_intrinsic_ballot_bit_count_inclusive);
   } else if (op == nir_intrinsic_inverse_ballot || op == nir_intrinsic_ballot_bitfield_extract) {
      start = op == nir_intrinsic_inverse_ballot ? nc_own_lane(inv) : nc_src(inv, 1)->bits;
      end = MIN2(start + 1, end);
   }

   unsigned count = 0, lowest = 0, highest = 0;
   struct nc_value taint =
      op == nir_intrinsic_ballot_bitfield_extract ? *nc_src(inv, 1) : nc_defined(0);
   for (uint64_t lane = start; lane < MIN2(end, (unsigned)src->num_components * src->bit_size);
        lane++) {
      const struct nc_value *word = &nc_src(inv, 0)[lane / src->bit_size];
      if (word->undefined >> lane % src->bit_size & 1)
         taint = *word;
      if (word->bits >> lane % src->bit_size & 1) {
         lowest = count++ ? lowest : lane;
         highest = lane;
      }
   }

   const bool finds = op == nir_intrinsic_ballot_find_lsb || op == nir_intrinsic_ballot_find_msb;
   if (op == nir_intrinsic_inverse_ballot || op == nir_intrinsic_ballot_bitfield_extract)
      give_bool(inv, count);
   else
      nc_give(inv, 0, !finds ? count : op == nir_intrinsic_ballot_find_lsb ? lowest : highest);
   if ((finds && !count) || start >= nc_subgroup_size(inv))
      taint = nc_undefined(32, nc_provenance(NC_CAUSE_POISON, inv->current->op));
   nc_taint(nc_dest(inv), inv->current->bit_size, &taint);
}

/* The second source, plus the number of bits of the first that belong to lower lanes. */
static void
count_lower_lanes(struct nc_invocation *inv)
{
   const uint64_t lower = BITFIELD64_MASK(MIN2(nc_own_lane(inv), 64));
   const struct nc_value *ballot = nc_src(inv, 0);
   inv->machine->run->used_subgroups = true;
   nc_give(inv, 0, util_bitcount64(ballot->bits & lower) + nc_src(inv, 1)->bits);
   nc_taint(nc_dest(inv), 32, nc_src(inv, 1));
   if (ballot->undefined & lower)
      nc_taint(nc_dest(inv), 32, ballot);
}

#define TOGETHER(name, function)                                                                   \
   {                                                                                               \
      nir_intrinsic_##name, .run = (function), .convergent = true                                  \
   }

const struct nc_intrinsic nc_subgroup_intrinsics[] = {
   TOGETHER(barrier, nc_do_nothing),
   TOGETHER(elect, elect),
   TOGETHER(first_invocation, first_invocation),
   TOGETHER(last_invocation, last_invocation),
   TOGETHER(ballot, ballot),
   TOGETHER(ballot_relaxed, ballot),
   TOGETHER(vote_any, vote),
   TOGETHER(vote_all, vote),
   TOGETHER(vote_feq, vote),
   TOGETHER(vote_ieq, vote),
   TOGETHER(quad_vote_any, vote),
   TOGETHER(quad_vote_all, vote),
   TOGETHER(read_invocation, shuffle),
   TOGETHER(read_first_invocation, shuffle),
   TOGETHER(as_uniform, shuffle),
   TOGETHER(shuffle, shuffle),
   TOGETHER(shuffle_xor, shuffle),
   TOGETHER(shuffle_up, shuffle),
   TOGETHER(shuffle_down, shuffle),
   TOGETHER(quad_broadcast, shuffle),
   TOGETHER(quad_swap_horizontal, shuffle),
   TOGETHER(quad_swap_vertical, shuffle),
   TOGETHER(quad_swap_diagonal, shuffle),
   TOGETHER(masked_swizzle_amd, shuffle),
   TOGETHER(rotate, shuffle),
   TOGETHER(reduce, reduce),
   TOGETHER(inclusive_scan, reduce),
   TOGETHER(exclusive_scan, reduce),
   {.name = "shuffle_up_intel", .run = shift_pair_up, .convergent = true},
   {.name = "shuffle_down_intel", .run = shift_pair_down, .convergent = true},
   {nir_intrinsic_mbcnt_amd, .run = count_lower_lanes},
   {nir_intrinsic_inverse_ballot, .run = read_ballot},
   {nir_intrinsic_ballot_bitfield_extract, .run = read_ballot},
   {nir_intrinsic_ballot_bit_count_reduce, .run = read_ballot},
   {nir_intrinsic_ballot_bit_count_inclusive, .run = read_ballot},
   {nir_intrinsic_ballot_bit_count_exclusive, .run = read_ballot},
   {nir_intrinsic_ballot_find_lsb, .run = read_ballot},
   {nir_intrinsic_ballot_find_msb, .run = read_ballot},
   {0},
};
