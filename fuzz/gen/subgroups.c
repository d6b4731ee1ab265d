/* SPDX-License-Identifier: MIT */

/* Subgroup operations. A subgroup holds whole quads, and may have inactive lanes at its end. */

#include "fuzz/gen/gen.h"

static unsigned
active_lanes(const struct nc_gen *g)
{
   return MIN2(g->invocations, g->subgroup_size);
}

/* Passes treat apart what is uniform, and a choice between two such values. */
static nir_def *
operand(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   nir_builder *b = &g->b;
   const unsigned form = nc_choose(g->stream, bit_size == 1 ? 5 : 8);
   if (nc_one_in(g->stream, 12))
      return nc_gen_constant(g, kind, bit_size, width);
   if (form == 4)
      return nc_gen_uniform(g, kind, bit_size, width);
   if (form < 5)
      return kind == nir_type_float ? nc_gen_input(g, kind, bit_size, width)
                                    : nc_gen_exact(g, bit_size, width);

   nir_def *condition = nc_gen_exact(g, 1, width);
   if (form == 5) {
      nir_def *x = nc_gen_uniform(g, kind, bit_size, width);
      return nir_bcsel(b, condition, x, nc_gen_constant(g, kind, bit_size, width));
   }
   nir_def *number = (kind == nir_type_float ? nir_b2fN : nir_b2iN)(b, condition, bit_size);
   return form == 6 ? number : kind == nir_type_float ? nir_fneg(b, number) : nir_ineg(b, number);
}

static nir_def *
scan(struct nc_gen *g, nir_def *x, nir_alu_type kind)
{
   static const nir_op ops[] = {nir_op_iand, nir_op_ior,  nir_op_ixor, nir_op_iadd, nir_op_imul,
                                nir_op_imin, nir_op_imax, nir_op_umin, nir_op_umax, nir_op_iadd};
   static const nir_op of_float[] = {nir_op_fadd, nir_op_fmin, nir_op_fmax};
   nir_builder *b = &g->b;
   const nir_op op = kind == nir_type_float
                        ? nc_pick(g->stream, of_float)
                        : ops[nc_choose(g->stream, x->bit_size == 1 ? 3 : ARRAY_SIZE(ops))];
   switch (nc_choose(g->stream, 6)) {
   case 0:
   case 1:
      return nir_reduce(b, x, .reduction_op = op);
   case 2: {
      const unsigned size = 1u << nc_choose(g->stream, util_logbase2(g->subgroup_size) + 1);
      return nir_reduce(b, x, .reduction_op = op, .cluster_size = size);
   }
   case 3:
      return nir_inclusive_scan(b, x, .reduction_op = op);
   default: {
      nir_def *before = nir_exclusive_scan(b, x, .reduction_op = op);
      return kind == nir_type_float || nc_one_in(g->stream, 2) ? nir_build_alu2(b, op, before, x)
                                                               : before;
   }
   }
}

/* Constant or not, and below `count`, which is a power of two. */
static nir_def *
uniform_lane(struct nc_gen *g, unsigned count)
{
   return nc_one_in(g->stream, 3)
             ? nir_iand_imm(&g->b, nc_gen_uniform(g, nir_type_int, 32, 1), count - 1)
             : nir_imm_int(&g->b, nc_choose(g->stream, count));
}

static nir_def *
quad_read(struct nc_gen *g, nir_def *x)
{
   switch (nc_choose(g->stream, 5)) {
   case 0:
      return nir_quad_swap_horizontal(&g->b, x);
   case 1:
      return nir_quad_swap_vertical(&g->b, x);
   case 2:
      return nir_quad_swap_diagonal(&g->b, x);
   default:
      return nir_quad_broadcast(&g->b, x, uniform_lane(g, 4));
   }
}

/* The lanes that would read past either end keep their own value. */
static nir_def *
shift_lanes(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   nir_def *lane = nir_load_subgroup_invocation(b), *delta = uniform_lane(g, active_lanes(g));
   if (nc_one_in(g->stream, 2)) {
      nir_def *inside = nir_uge(b, lane, delta);
      return nir_bcsel(b, inside, nir_shuffle_up(b, x, delta), x);
   }
   nir_def *inside = nir_ult_imm(b, nir_iadd(b, lane, delta), active_lanes(g));
   return nir_bcsel(b, inside, nir_shuffle_down(b, x, delta), x);
}

/* Intel's, which take from a second value what lies past the end. Or NULL. */
static nir_def *
shift_in(struct nc_gen *g, nir_def *x)
{
   nir_intrinsic_instr *intr = nc_gen_named_intrinsic(
      g, nc_one_in(g->stream, 2) ? "shuffle_up_intel" : "shuffle_down_intel");
   if (!intr)
      return NULL;
   nir_def *other =
      nc_one_in(g->stream, 4) ? x : operand(g, nir_type_int, x->bit_size, x->num_components);
   const unsigned own = nc_choose(g->stream, 2);
   intr->src[own] = nir_src_for_ssa(x);
   intr->src[!own] = nir_src_for_ssa(other);
   intr->src[2] = nir_src_for_ssa(uniform_lane(g, g->subgroup_size));
   intr->num_components = x->num_components;
   nir_def_init(&intr->instr, &intr->def, x->num_components, x->bit_size);
   nir_builder_instr_insert(&g->b, &intr->instr);
   return &intr->def;
}

/* AMD's, for a pass that names them. Every lane that they read is active. */
static nir_def *
amd_exchange(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   const unsigned lanes = MIN2(active_lanes(g), 32);
   switch (nc_choose(g->stream, 4)) {
   case 0: {
      const bool inactive = nc_one_in(g->stream, 2);
      return nir_quad_swizzle_amd(b, x, .swizzle_mask = nc_choose_byte(g->stream),
                                  .fetch_inactive = inactive);
   }
   case 1: { /* The lane's number goes through an and, an or and a xor, of five bits each. */
      const unsigned flipped = nc_choose(g->stream, lanes), set = nc_choose(g->stream, 2);
      return nir_masked_swizzle_amd(b, x, .swizzle_mask = 0x1f | set << 5 | flipped << 10);
   }
   case 2: {
      nir_def *written = nc_gen_uniform(g, nir_type_int, x->bit_size, x->num_components);
      return nir_write_invocation_amd(b, x, written, uniform_lane(g, lanes));
   }
   default:
      if (x->bit_size != 32 || x->num_components > 1)
         return nir_as_uniform(b, nir_read_first_invocation(b, x));
      return nir_mbcnt_amd(b, nc_gen_constant(g, nir_type_int, g->subgroup_size > 32 ? 64 : 32, 1),
                           x);
   }
}

/* These read another invocation, which must be active. */
static nir_def *
exchange(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   const unsigned lanes = active_lanes(g);
   switch (nc_choose(g->stream, 8)) {
   case 0:
      return nir_shuffle(b, x, nc_gen_index(g, lanes, 32));
   case 1:
      return nir_shuffle_xor(b, x, uniform_lane(g, lanes));
   case 2:
      return nir_read_invocation(b, x, uniform_lane(g, lanes));
   case 3:
      return shift_lanes(g, x);
   case 4: {
      const unsigned size = 1u << nc_choose(g->stream, util_logbase2(lanes) + 1);
      const bool whole = size == g->subgroup_size && nc_one_in(g->stream, 2);
      nir_def *delta = uniform_lane(g, 2 * lanes);
      return nir_rotate(b, x, delta, .cluster_size = whole ? 0 : size);
   }
   case 5: {
      nir_def *condition = nc_gen_exact(g, 1, 1);
      nir_def *first = nir_shuffle(b, x, nc_gen_index(g, lanes, 32));
      nir_def *y = nc_one_in(g->stream, 4) ? nir_shuffle_xor(b, x, nir_imm_int(b, 1)) : x;
      return nir_bcsel(b, condition, first, nir_shuffle(b, y, nc_gen_index(g, lanes, 32)));
   }
   default:
      return quad_read(g, x);
   }
}

/* NIR does not promise which invocations are together in a loop that some have left, or after a
 * return.
 */
static bool
may_use_subgroups(const struct nc_gen *g)
{
   return !g->portable && g->target->caps.subgroups && !g->divergent_loops && !g->exited &&
          !g->in_helper;
}

static nir_def *
exchange_integers(struct nc_gen *g, nir_def *x)
{
   if (nc_source_mentions(g->favoured, "nir_intrinsic_quad_swizzle_amd") && nc_one_in(g->stream, 3))
      return amd_exchange(g, x);
   const bool intel = g->invocations >= g->subgroup_size &&
                      nc_source_mentions(g->favoured, "nir_intrinsic_shuffle_up_intel");
   nir_def *shifted = intel && nc_one_in(g->stream, 3) ? shift_in(g, x) : NULL;
   return shifted ? shifted : exchange(g, x);
}

nir_def *
nc_gen_across_lanes(struct nc_gen *g, nir_def *x)
{
   if (!may_use_subgroups(g))
      return x;
   return nc_gen_is_uniform(g) && nc_one_in(g->stream, 2) ? exchange_integers(g, x)
                                                          : scan(g, x, nir_type_int);
}

/* Reads the lane whose number differs in these bits. */
static nir_def *
quad_swap(nir_builder *b, nir_def *x, unsigned bits)
{
   return bits == 0   ? nir_quad_swizzle_amd(b, x, .swizzle_mask = 0xe4)
          : bits == 1 ? nir_quad_swap_horizontal(b, x)
          : bits == 2 ? nir_quad_swap_vertical(b, x)
                      : nir_quad_swap_diagonal(b, x);
}

/* A vote among a quad, spelled out from four reads that mostly cover it. */
static nir_def *
quad_vote(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   const nir_op op = nc_one_in(g->stream, 2) ? nir_op_ior : nir_op_iand;
   if (nc_one_in(g->stream, 2))
      return op == nir_op_ior ? nir_quad_vote_any(b, 1, x) : nir_quad_vote_all(b, 1, x);

   nir_def *reads[4];
   const unsigned first = nc_choose(g->stream, 4), odd = nc_choose(g->stream, 12);
   const bool relative =
      nc_one_in(g->stream, 3) && nc_source_mentions(g->favoured, "nir_intrinsic_quad_swizzle_amd");
   for (unsigned i = 0; i < 4; i++) {
      const unsigned lane = (first + i) % 4;
      nir_def *from = odd == 4 + i ? nir_inot(b, x) : x;
      reads[i] = odd == i   ? quad_read(g, from)
                 : relative ? quad_swap(b, from, lane)
                            : nir_quad_broadcast(b, from, nir_imm_int(b, lane));
   }
   nir_def *half = nir_build_alu2(b, op, reads[0], reads[1]);
   if (nc_one_in(g->stream, 2))
      return nir_build_alu2(b, op, half, nir_build_alu2(b, op, reads[2], reads[3]));
   for (unsigned i = 2; i < 4; i++) {
      half = nc_one_in(g->stream, 2) ? nir_build_alu2(b, op, half, reads[i])
                                     : nir_build_alu2(b, op, reads[i], half);
   }
   return half;
}

static nir_def *
any_ballot(struct nc_gen *g)
{
   static const nir_intrinsic_op masks[] = {
      nir_intrinsic_load_subgroup_eq_mask, nir_intrinsic_load_subgroup_ge_mask,
      nir_intrinsic_load_subgroup_gt_mask, nir_intrinsic_load_subgroup_le_mask,
      nir_intrinsic_load_subgroup_lt_mask,
   };
   nir_builder *b = &g->b;
   nir_def *ballot = nir_ballot(b, 4, 32, operand(g, nir_type_bool, 1, 1));
   if (!nc_one_in(g->stream, 3))
      return ballot;
   return nir_iand(b, ballot, nir_load_system_value(b, nc_pick(g->stream, masks), 0, 4, 32));
}

static nir_def *
query(struct nc_gen *g, nir_intrinsic_op op, nir_def *ballot)
{
   nir_intrinsic_instr *intr = nir_intrinsic_instr_create(g->b.shader, op);
   intr->src[0] = nir_src_for_ssa(ballot);
   intr->num_components = nir_intrinsic_infos[op].src_components[0] ? 0 : ballot->num_components;
   nir_def_init(&intr->instr, &intr->def, 1, op == nir_intrinsic_inverse_ballot ? 1 : 32);
   nir_builder_instr_insert(&g->b, &intr->instr);
   return &intr->def;
}

nir_def *
nc_gen_own_bit(struct nc_gen *g, nir_def *ballot)
{
   return query(g, nir_intrinsic_inverse_ballot, ballot);
}

static nir_def *
only_lane(struct nc_gen *g, unsigned lane)
{
   const uint64_t bit = BITFIELD64_BIT(lane);
   return nir_imm_ivec4(&g->b, (int)bit, (int)(bit >> 32), 0, 0);
}

static nir_def *
constant_ballot(struct nc_gen *g)
{
   const int all = nc_one_in(g->stream, 2) ? -1 : 0;
   const int first = nc_one_in(g->stream, 2) ? (int)nc_choose(g->stream, 16) : all;
   return nir_imm_ivec4(&g->b, first, nc_one_in(g->stream, 2) ? 5 : all, all, all);
}

static nir_def *
read_ballot(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   switch (nc_choose(g->stream, 10)) {
   case 8: /* as GL has it */
      return nir_ballot(b, 1, 64, operand(g, nir_type_bool, 1, 1));
   case 1:
      return nir_ballot_bit_count_reduce(b, any_ballot(g));
   case 2:
      return nir_ballot_bit_count_exclusive(b, any_ballot(g));
   case 3:
      return query(g, nir_intrinsic_ballot_bit_count_inclusive, any_ballot(g));
   case 4: {
      nir_def *ballot = any_ballot(g);
      return nir_ballot_bitfield_extract(b, ballot, nc_gen_index(g, active_lanes(g), 32));
   }
   case 5:
      return query(g, nir_intrinsic_ballot_find_lsb,
                   nir_ior(b, any_ballot(g), only_lane(g, active_lanes(g) - 1)));
   case 6:
      return query(g, nir_intrinsic_ballot_find_msb, nir_ior(b, any_ballot(g), only_lane(g, 0)));
   case 7: {
      nir_def *ballot =
         nc_one_in(g->stream, 2) ? nir_ballot(b, 4, 32, nc_gen_exact(g, 1, 1)) : constant_ballot(g);
      nir_def *own = nc_gen_own_bit(g, ballot);
      return nc_one_in(g->stream, 2) ? nir_inot(b, own) : own;
   }
   default:
      return any_ballot(g);
   }
}

static nir_def *
vote(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   switch (nc_choose(g->stream, 6)) {
   case 0:
      return nir_vote_any(b, 1, operand(g, nir_type_bool, 1, 1));
   case 1:
      return nir_vote_all(b, 1, operand(g, nir_type_bool, 1, 1));
   case 2:
      return nir_elect(b, 1);
   case 3:
      return nc_one_in(g->stream, 2) ? nir_last_invocation(b) : nir_first_invocation(b);
   default:
      return nc_gen_is_uniform(g) ? quad_vote(g, operand(g, nir_type_bool, 1, 1)) : nir_elect(b, 1);
   }
}

static void
operation(struct nc_gen *g)
{
   static const nir_alu_type kinds[] = {nir_type_int,  nir_type_int,  nir_type_int,
                                        nir_type_bool, nir_type_bool, nir_type_float};
   const unsigned what = nc_choose(g->stream, 14);
   if (what == 13 && nc_gen_is_uniform(g) &&
       nc_source_mentions(g->favoured, "optimize_quad_vote_to_reduce")) {
      nc_gen_keep_exact(g, quad_vote(g, nc_gen_exact(g, 1, 1)));
      return;
   }
   if (what < 4) {
      nc_gen_keep_exact(g, what < 2 ? vote(g) : read_ballot(g));
      return;
   }

   struct nc_operand result = {.kind = nc_pick(g->stream, kinds)};
   const unsigned bit_size = nc_gen_bit_size(g, result.kind);
   nir_def *x =
      operand(g, result.kind, bit_size, nc_one_in(g->stream, 4) ? 2 + nc_choose(g->stream, 3) : 1);
   if (what == 4) {
      nc_gen_keep_exact(g, result.kind == nir_type_float ? nir_vote_feq(&g->b, 1, x)
                                                         : nir_vote_ieq(&g->b, 1, x));
      return;
   }
   result.def = what == 5                            ? nir_read_first_invocation(&g->b, x)
                : what < 10 || !nc_gen_is_uniform(g) ? scan(g, x, result.kind)
                : result.kind == nir_type_int        ? exchange_integers(g, x)
                                                     : exchange(g, x);
   result.rounded = result.kind == nir_type_float;
   nc_gen_keep(g, result);
}

void
nc_gen_subgroup(struct nc_gen *g)
{
   if (!may_use_subgroups(g))
      return;
   /* Operations, types and a pass's options make many combinations. */
   const bool favoured = nc_source_mentions(g->favoured, "nir_intrinsic_reduce");
   for (unsigned count = 1 + nc_choose(g->stream, favoured ? 10 : 1); count; count--)
      operation(g);
}
