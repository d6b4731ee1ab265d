/* SPDX-License-Identifier: MIT */

/* Branches and jumps. A branch makes some phis itself. Others come from assignments to locals, for
 * which nir_lower_vars_to_ssa places the phis whatever jumps there are.
 */

#include "fuzz/gen/gen.h"

#define MAX_PHIS 3

static struct nc_local
pick_shape(struct nc_gen *g)
{
   static const nir_alu_type kinds[] = {nir_type_int, nir_type_int, nir_type_float, nir_type_bool};
   struct nc_local shape = {.kind = nc_pick(g->stream, kinds)};
   shape.bit_size = nc_gen_bit_size(g, shape.kind);
   shape.width = shape.kind == nir_type_bool && !nc_one_in(g->stream, 4) ? 1 : nc_gen_width(g);
   return shape;
}

nir_variable *
nc_gen_variable(struct nc_gen *g, nir_def *initial, const char *name)
{
   const struct glsl_type *lane =
      initial->bit_size == 1 ? glsl_bool_type() : glsl_uintN_t_type(initial->bit_size);
   nir_variable *var = nir_local_variable_create(
      g->b.impl, glsl_vector_type(glsl_get_base_type(lane), initial->num_components), name);
   nir_store_var(&g->b, var, initial, ~0u);
   return var;
}

/* Only a local of floats holds what is rounded. */
static nir_def *
value_for(struct nc_gen *g, const struct nc_local *local)
{
   if (nc_one_in(g->stream, 3))
      return nc_gen_constant(g, local->kind, local->bit_size, local->width);
   return local->kind == nir_type_float
             ? nc_gen_value(g, local->kind, local->bit_size, local->width).def
             : nc_gen_exact(g, local->bit_size, local->width);
}

void
nc_gen_add_local(struct nc_gen *g)
{
   if (g->num_locals == NC_GEN_MAX_LOCALS)
      return;
   struct nc_local local =
      g->num_locals && nc_one_in(g->stream, 3) ? g->locals[g->num_locals - 1] : pick_shape(g);
   local.var = nc_gen_variable(g, value_for(g, &local), "local");
   g->locals[g->num_locals++] = local;
}

static struct nc_operand
load_local(struct nc_gen *g, const struct nc_local *local)
{
   return (struct nc_operand){nir_load_var(&g->b, local->var), local->kind,
                              local->kind == nir_type_float};
}

void
nc_gen_end_locals(struct nc_gen *g, unsigned count)
{
   for (unsigned i = count; i < g->num_locals; i++) {
      struct nc_operand value = load_local(g, &g->locals[i]);
      if (nc_one_in(g->stream, 4))
         value.def = nir_channel(&g->b, value.def, nc_choose(g->stream, value.def->num_components));
      nc_gen_keep(g, value);
   }
   g->num_locals = count;
}

void
nc_gen_assignment(struct nc_gen *g)
{
   static const nir_op of_int[] = {nir_op_iadd, nir_op_ixor, nir_op_imul, nir_op_umax, nir_op_isub};
   static const nir_op of_bool[] = {nir_op_ior, nir_op_iand, nir_op_ixor};
   if (!g->num_locals)
      return;
   nir_builder *b = &g->b;
   const unsigned index = g->num_locals - 1 - nc_choose(g->stream, MIN2(g->num_locals, 3));
   const struct nc_local *local = &g->locals[index], *before = index ? local - 1 : local;
   const struct nc_operand old = load_local(g, local);
   const unsigned how = nc_choose(g->stream, 6);

   nir_def *value;
   if (how == 5 && before->var->type == local->var->type && before->kind == local->kind) {
      /* In a loop, this makes phis that read each other. */
      value = nir_load_var(b, before->var);
      nir_store_var(b, before->var, old.def, ~0u);
   } else {
      value = value_for(g, local);
   }
   if (how < 3) {
      const nir_op op = local->kind == nir_type_int     ? nc_pick(g->stream, of_int)
                        : local->kind == nir_type_float ? nir_op_fadd
                                                        : nc_pick(g->stream, of_bool);
      value = nir_build_alu2(b, op, old.def, value);
   }
   const unsigned all = nir_component_mask(local->width);
   nir_store_var(b, local->var, value,
                 nc_one_in(g->stream, 4) ? 1 + nc_choose(g->stream, all) : all);
   if (nc_one_in(g->stream, 3))
      nc_gen_keep(g, old);
}

/* Whether a value equals one that a pass could put in its place. */
static nir_def *
equality(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_def *x = nc_gen_index(g, 4, nc_gen_bit_size(g, nir_type_int));
   nc_gen_keep_exact(g, x);
   const bool subgroups = !g->portable && !g->divergent_loops && !g->exited && !g->in_helper;
   const unsigned how = subgroups ? nc_choose(g->stream, 8) : 0;
   nir_def *y = how < 5               ? nir_imm_intN_t(b, nc_choose(g->stream, 4), x->bit_size)
                : how < 7 || g->stage ? nir_read_first_invocation(b, x)
                                      : nir_reduce(b, x, .reduction_op = nir_op_umax,
                                                   .cluster_size = 2 * nc_choose(g->stream, 2));
   const nir_op op = nc_one_in(g->stream, 3) ? nir_op_ine : nir_op_ieq;
   return nc_one_in(g->stream, 3) ? nir_build_alu2(b, op, y, x) : nir_build_alu2(b, op, x, y);
}

/* Inputs are not rounded, so they can be compared. */
static nir_def *
float_comparison(struct nc_gen *g)
{
   static const nir_op ops[] = {nir_op_flt, nir_op_fge, nir_op_feq, nir_op_fneu};
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_float);
   nir_def *x = nc_gen_input(g, nir_type_float, bit_size, 1);
   nir_def *y =
      (nc_one_in(g->stream, 2) ? nc_gen_input : nc_gen_constant)(g, nir_type_float, bit_size, 1);
   nc_gen_keep(g, (struct nc_operand){x, nir_type_float, false});
   return nir_build_alu2(&g->b, nc_pick(g->stream, ops), x, y);
}

nir_def *
nc_gen_condition(struct nc_gen *g, bool *uniform)
{
   nir_builder *b = &g->b;
   *uniform |= nc_one_in(g->stream, g->uniform_one_in);
   if (g->dead && nc_one_in(g->stream, 6))
      return nir_undef(b, 1, 1);
   if (nc_one_in(g->stream, 24))
      return nir_imm_bool(b, nc_one_in(g->stream, 2));
   if (*uniform)
      return nc_gen_uniform(g, nir_type_bool, 1, 1);

   switch (nc_choose(g->stream, 12)) {
   case 1:
   case 2:
      return equality(g);
   case 3:
      return float_comparison(g);
   case 4:
      return nir_ult_imm(b, g->invocation, 1 + nc_choose(g->stream, 3));
   case 5:
      return nir_inot(b, nc_gen_exact(g, 1, 1));
   case 6:
   case 7: {
      nir_def *left = nc_gen_exact(g, 1, 1);
      nir_def *right = nc_one_in(g->stream, 2) ? equality(g) : nc_gen_exact(g, 1, 1);
      nc_gen_keep_exact(g, right);
      return nc_one_in(g->stream, 2) ? nir_ior(b, left, right) : nir_iand(b, left, right);
   }
   default:
      return nc_gen_exact(g, 1, 1);
   }
}

enum phi_kind {
   ANY_VALUES,
   CONSTANTS,
   TRUE_OR_FALSE, /* as a Boolean or as a number */
   UNIFORM_VALUES,
   SAME_EXPRESSION,
   WIDENED,        /* each source comes from 16 bits */
   NARROWED,       /* the result goes to 16 bits */
   HALF_UNDEFINED, /* it is used only where it is defined */
   NUM_PHI_KINDS,
};

struct phi_plan {
   enum phi_kind kind;
   struct nc_local shape;
   unsigned variant;
   struct nc_operand common, srcs[2];
};

static struct phi_plan
plan_phi(struct nc_gen *g)
{
   struct phi_plan phi = {.shape = pick_shape(g)};
   phi.kind = nc_one_in(g->stream, 3) ? ANY_VALUES : nc_choose(g->stream, NUM_PHI_KINDS);
   phi.variant = nc_choose(g->stream, 4);
   if (phi.kind == WIDENED || phi.kind == NARROWED) {
      const bool floats =
         phi.shape.kind == nir_type_float && nc_gen_has_type(g, nir_type_float, 16);
      phi.shape.kind = floats ? nir_type_float : nir_type_int;
      phi.shape.bit_size = 32;
   }
   if (phi.kind == SAME_EXPRESSION)
      phi.common = nc_gen_value(g, phi.shape.kind, phi.shape.bit_size, phi.shape.width);
   return phi;
}

static nir_def *
truth_value(struct nc_gen *g, const struct phi_plan *phi, bool value)
{
   const int number = !value ? 0 : phi->variant & 2 ? -1 : 1;
   nir_def *lane =
      phi->shape.kind == nir_type_float ? nir_imm_floatN_t(&g->b, number, phi->shape.bit_size)
      : phi->shape.kind == nir_type_int ? nir_imm_intN_t(&g->b, number, phi->shape.bit_size)
                                        : nir_imm_bool(&g->b, value);
   return phi->shape.width == 1 ? lane : nir_replicate(&g->b, lane, phi->shape.width);
}

static struct nc_operand
phi_source(struct nc_gen *g, const struct phi_plan *phi, unsigned side)
{
   nir_builder *b = &g->b;
   const struct nc_local *s = &phi->shape;
   const bool is_float = s->kind == nir_type_float;
   struct nc_operand value = {.kind = s->kind};
   if (phi->kind == WIDENED && nc_one_in(g->stream, 3)) {
      value.def = nc_gen_edge_of_16_bits(g, s->kind, s->width);
   } else if (phi->kind == CONSTANTS) {
      value.def = nc_gen_constant(g, s->kind, s->bit_size, s->width);
   } else if (phi->kind == TRUE_OR_FALSE) {
      value.def = truth_value(g, phi, side == (phi->variant & 1));
   } else if (phi->kind == UNIFORM_VALUES) {
      value.def = nc_gen_uniform(g, s->kind, s->bit_size, s->width);
   } else if (phi->kind == SAME_EXPRESSION) {
      value = phi->common;
      if (phi->variant)
         value.def = is_float ? nir_fneg(b, value.def) : nir_inot(b, value.def);
   } else if (phi->kind == WIDENED && is_float && phi->variant == 3) {
      nir_def *whole = nc_gen_exact(g, nc_one_in(g->stream, 4) ? 32 : 16, s->width);
      value.def = (nc_one_in(g->stream, 3) ? nir_u2f32 : nir_i2f32)(b, whole);
      value.rounded = true;
   } else if (phi->kind == WIDENED) {
      value = nc_gen_value(
         g, s->kind, is_float || (phi->variant && !nc_one_in(g->stream, 6)) ? 16 : 8, s->width);
      value.def = is_float                  ? nir_f2f32(b, value.def)
                  : nc_one_in(g->stream, 6) ? nir_u2u32(b, value.def)
                                            : nir_i2i32(b, value.def);
   } else if (phi->kind == HALF_UNDEFINED && side) {
      value.def = nir_undef(b, s->width, s->bit_size);
   } else {
      value = nc_gen_value(g, s->kind, s->bit_size, s->width);
   }
   return value;
}

static nir_op
any_narrowing(struct nc_gen *g, nir_alu_type kind)
{
   static const nir_op of_float[] = {nir_op_f2f16, nir_op_f2i16, nir_op_f2u16,
                                     nir_op_f2fmp, nir_op_f2imp, nir_op_f2ump};
   static const nir_op of_int[] = {nir_op_i2i16, nir_op_i2f16, nir_op_u2f16,
                                   nir_op_i2imp, nir_op_i2fmp, nir_op_u2fmp};
   return kind == nir_type_float ? nc_pick(g->stream, of_float) : nc_pick(g->stream, of_int);
}

static void
use_phi(struct nc_gen *g, const struct phi_plan *plan, struct nc_operand phi, nir_def *condition)
{
   const struct nc_local *s = &plan->shape;
   if (plan->kind == HALF_UNDEFINED) {
      phi.def =
         nir_bcsel(&g->b, condition, phi.def, nc_gen_constant(g, s->kind, s->bit_size, s->width));
   } else if (plan->kind == NARROWED) {
      static const nir_op of_float[] = {nir_op_f2f16, nir_op_f2f16, nir_op_f2f16_rtne,
                                        nir_op_f2f16_rtz};
      const bool mediump = !g->portable && nc_source_mentions(g->favoured, "nir_op_i2imp");
      static const nir_op float_to_mediump[] = {nir_op_f2fmp, nir_op_f2fmp, nir_op_f2imp,
                                                nir_op_f2ump, nir_op_f2i16};
      static const nir_op int_to_mediump[] = {nir_op_i2imp, nir_op_i2imp, nir_op_i2fmp,
                                              nir_op_u2fmp, nir_op_u2f16};
      const unsigned form = mediump ? nc_choose(g->stream, ARRAY_SIZE(int_to_mediump)) : 0;
      const nir_op to_mediump =
         (s->kind == nir_type_float ? float_to_mediump : int_to_mediump)[form];
      /* It may be out of range, and so must not steer anything. */
      if (form >= 2 && nc_gen_has_type(g, nir_type_float, 16)) {
         nc_gen_store_result(g, nir_build_alu1(&g->b, to_mediump, phi.def));
         if (plan->variant)
            nc_gen_store_result(g, nir_build_alu1(&g->b, any_narrowing(g, s->kind), phi.def));
         return;
      }
      nir_def *wide = phi.def;
      phi.rounded |= s->kind == nir_type_float;
      for (unsigned uses = 1 + plan->variant % 2; uses; uses--) {
         const nir_op op = s->kind != nir_type_float ? nir_op_i2i16
                           : g->portable             ? nir_op_f2f16
                                                     : nc_pick(g->stream, of_float);
         phi.def = nir_build_alu1(
            &g->b, mediump && form < 2 && nc_one_in(g->stream, 2) ? to_mediump : op, wide);
         if (uses > 1)
            nc_gen_keep(g, phi);
      }
   }
   nc_gen_keep(g, phi);
}

/* One side of an `if`, and its part in the phis after it. */
static void
branch(struct nc_gen *g, struct phi_plan *phis, unsigned num_phis, unsigned side)
{
   const unsigned scope = g->num_values;
   if (g->num_locals && nc_one_in(g->stream, 3))
      nc_gen_assignment(g);
   for (unsigned count = side && nc_one_in(g->stream, 2) ? 0 : nc_choose(g->stream, 3); count;
        count--)
      nc_gen_statement(g);
   for (unsigned i = 0; i < num_phis; i++) {
      phis[i].srcs[side] = phi_source(g, &phis[i], side);
      if (g->num_values > scope && g->values[g->num_values - 1].def == phis[i].srcs[side].def)
         g->num_values--;
   }
   nc_gen_end_scope(g, scope);
}

/* With `inner`, all that it holds is another `if`. */
static void
if_else(struct nc_gen *g, nir_def *condition, bool uniform, bool inner)
{
   nir_builder *b = &g->b;
   struct phi_plan phis[MAX_PHIS];
   const unsigned num_phis = inner ? 0 : (1 + nc_choose(g->stream, 2 * MAX_PHIS)) / 2;
   for (unsigned i = 0; i < num_phis; i++)
      phis[i] = plan_phi(g);
   nir_def *second = inner ? nc_gen_exact(g, 1, 1) : NULL;

   /* spirv_to_nir gives nir_lower_continue_constructs no phis, and it breaks one below a continue.
    */
   const bool may_continue = g->loop && g->loop->may_continue;
   if (may_continue)
      g->loop->may_continue = !num_phis;

   const bool divergent = g->divergent;
   g->divergent |= !uniform;
   g->depth++;
   nir_if *nif = nir_push_if(b, condition);
   if (nc_one_in(g->stream, 12))
      nif->control = nc_one_in(g->stream, 2) ? nir_selection_control_flatten
                                             : nir_selection_control_dont_flatten;
   if (inner) {
      const unsigned scope = g->num_values;
      if_else(g, second, false, false);
      nc_gen_end_scope(g, scope);
   } else {
      branch(g, phis, num_phis, 0);
      nir_push_else(b, nif);
      branch(g, phis, num_phis, 1);
   }
   nir_pop_if(b, nif);
   g->depth--;
   g->divergent = divergent;
   if (may_continue)
      g->loop->may_continue = true;

   struct nc_operand results[MAX_PHIS];
   for (unsigned i = 0; i < num_phis; i++) {
      const struct nc_operand *srcs = phis[i].srcs;
      results[i] = (struct nc_operand){nir_if_phi(b, srcs[0].def, srcs[1].def), phis[i].shape.kind,
                                       srcs[0].rounded || srcs[1].rounded};
   }
   for (unsigned i = 0; i < num_phis; i++)
      use_phi(g, &phis[i], results[i], condition);
}

static nir_jump_type
pick_jump(struct nc_gen *g)
{
   if (g->in_helper && (!g->loop || nc_one_in(g->stream, 3)))
      return nir_jump_return;
   if (!g->loop)
      return !g->portable && nc_one_in(g->stream, 4) ? nir_jump_halt : nir_jump_return;
   if (!g->loop->may_continue || !nc_one_in(g->stream, 2))
      return nir_jump_break;
   if (!nir_loop_has_continue_construct(g->loop->loop))
      nir_loop_add_continue_construct(g->loop->loop);
   return nir_jump_continue;
}

/* One side of an `if` that may end in a jump. */
static void
jump_side(struct nc_gen *g, bool jumps)
{
   const unsigned scope = g->num_values;
   if (nc_one_in(g->stream, 2))
      nc_gen_assignment(g);
   if (g->depth < NC_GEN_MAX_DEPTH && nc_one_in(g->stream, 3))
      nc_gen_statement(g);
   nc_gen_end_scope(g, scope);
   if (!jumps)
      return;

   const bool goes_on =
      nc_source_mentions(g->favoured, "nir_jump_return|nir_block_ends_in|nir_opt_dead_cf ") &&
      nc_one_in(g->stream, 6);
   nir_def *condition = goes_on ? nir_test_mask(&g->b, g->invocation, 1) : NULL;
   const nir_jump_type type = pick_jump(g);
   nir_jump(&g->b, type);
   /* A jump ends its block, but not its list. nir_lower_returns takes that only in a loop. */
   if (goes_on && (type == nir_jump_halt || (type == nir_jump_return && g->loop))) {
      nir_push_if(&g->b, condition);
      if (nc_one_in(g->stream, 2))
         nc_gen_store_result(g, g->invocation);
      nir_pop_if(&g->b, NULL);
   }
}

static bool
may_jump(struct nc_gen *g)
{
   const unsigned one_in =
      nc_source_mentions(g->favoured, "nir_jump_return|nir_jump_halt") ? 2 : 12;
   if (g->loop)
      return !g->loop->uniform || !g->divergent;
   return g->in_helper || (!g->stage && nc_one_in(g->stream, one_in));
}

static void
jump_if(struct nc_gen *g, nir_def *condition, bool uniform)
{
   const bool divergent = g->divergent;
   g->divergent |= !uniform;
   g->depth++;
   const unsigned sides = nc_choose(g->stream, g->loop && !g->loop->uniform ? 9 : 8);
   nir_if *nif = nir_push_if(&g->b, condition);
   jump_side(g, sides < 5 || sides == 8);
   nir_push_else(&g->b, nif);
   if (sides >= 4)
      jump_side(g, sides >= 5);
   nir_pop_if(&g->b, nif);
   g->depth--;
   g->divergent = divergent;
   g->exited |= !g->loop && !g->in_helper;
}

void
nc_gen_jump(struct nc_gen *g)
{
   if (!may_jump(g))
      return;
   bool uniform = g->loop && g->loop->uniform;
   nir_def *condition = nc_gen_condition(g, &uniform);
   jump_if(g, condition, uniform);
}

void
nc_gen_if(struct nc_gen *g)
{
   if (g->depth >= NC_GEN_MAX_DEPTH)
      return;
   bool uniform = false;
   nir_def *condition = nc_gen_condition(g, &uniform);
   nc_gen_keep_exact(g, condition);
   if_else(g, condition, uniform, nc_one_in(g->stream, 8));

   /* Another on the same condition, which a pass may merge with it. */
   const unsigned again = nc_choose(g->stream, 6);
   if (again == 5)
      if_else(g, condition, uniform, false);
   else if (again == 4 && (uniform || !g->loop || !g->loop->uniform) && may_jump(g))
      jump_if(g, condition, uniform);
}

/* Code that these inputs never reach may hold what a run could not: it is still compiled. */
void
nc_gen_dead_code(struct nc_gen *g)
{
   if (g->depth >= NC_GEN_MAX_DEPTH || g->dead)
      return;
   nir_builder *b = &g->b;
   const unsigned scope = g->num_values;
   nir_push_if(b, nir_ine_imm(b, g->zero, 0));
   g->dead = true;
   g->depth++;
   if (nc_one_in(g->stream, 3)) {
      nc_gen_endless_loop(g);
   } else {
      const struct nc_local shape = pick_shape(g);
      nc_gen_keep(
         g, (struct nc_operand){nir_undef(b, shape.width, shape.bit_size), shape.kind, false});
      g->budget += 2;
      nc_gen_block(g, 2 + nc_choose(g->stream, 2));
   }
   nc_gen_end_scope(g, scope);
   g->dead = false;
   g->depth--;
   nir_pop_if(b, NULL);
}
