/* SPDX-License-Identifier: MIT */

/* What invocations know of each other: system values, subgroup operations and barriers. */

#include "fuzz/gen/gen.h"

static void
keep(struct nc_gen *g, nir_def *def)
{
   nc_gen_keep(g,
               (struct nc_operand){def, def->bit_size == 1 ? nir_type_bool : nir_type_int, false});
}

static nir_def *
system_value(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   switch (nc_choose(g->stream, 6)) {
   case 0:
      return nir_load_local_invocation_id(b);
   case 1:
      return nir_load_local_invocation_index(b);
   case 2:
      return nir_load_global_invocation_id(b, g->target->caps.address_bits);
   case 3:
      return nir_load_workgroup_id(b);
   case 4:
      return nir_load_workgroup_size(b);
   default:
      return nir_load_num_workgroups(b);
   }
}

/* OpenCL C asks for one dimension at a time. */
void
nc_gen_system_value(struct nc_gen *g)
{
   nir_def *def = system_value(g);
   keep(g, g->portable ? nir_channel(&g->b, def, nc_choose(g->stream, def->num_components)) : def);
}

static nir_def *
scan(struct nc_gen *g, nir_def *x)
{
   static const nir_op ops[] = {nir_op_iand, nir_op_ior,  nir_op_ixor, nir_op_iadd, nir_op_imul,
                                nir_op_imin, nir_op_imax, nir_op_umin, nir_op_umax};
   const nir_op op = ops[nc_choose(g->stream, x->bit_size == 1 ? 3 : ARRAY_SIZE(ops))];
   switch (nc_choose(g->stream, 4)) {
   case 0:
      return nir_reduce(&g->b, x, .reduction_op = op);
   case 1:
      return nir_reduce(&g->b, x, .reduction_op = op,
                        .cluster_size = 1u << nc_choose(g->stream, 3));
   case 2:
      return nir_inclusive_scan(&g->b, x, .reduction_op = op);
   default:
      return nir_exclusive_scan(&g->b, x, .reduction_op = op);
   }
}

/* These read another invocation, which must be active. */
static nir_def *
exchange(struct nc_gen *g, nir_def *x)
{
   nir_builder *b = &g->b;
   switch (nc_choose(g->stream, 6)) {
   case 0:
      return nir_shuffle(b, x, nc_gen_index(g, g->invocations, 32));
   case 1:
      return nir_shuffle_xor(b, x, nir_imm_int(b, nc_choose(g->stream, 4)));
   case 2:
      return nir_read_invocation(b, x, nir_imm_int(b, nc_choose(g->stream, 4)));
   case 3:
      return nir_quad_broadcast(b, x, nir_imm_int(b, nc_choose(g->stream, 4)));
   case 4:
      return nir_quad_swap_horizontal(b, x);
   default:
      return nir_quad_swap_diagonal(b, x);
   }
}

static nir_def *
vote(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_def *condition = nc_gen_exact(g, 1, 1);
   switch (nc_choose(g->stream, 8)) {
   case 0:
      return nir_vote_any(b, 1, condition);
   case 1:
      return nir_vote_all(b, 1, condition);
   case 2:
      return nir_iand(b, nir_elect(b, 1), condition);
   case 3:
      return nir_ballot_bit_count_reduce(b, nir_ballot(b, 4, 32, condition));
   case 4:
      return nir_ballot_bit_count_exclusive(b, nir_ballot(b, 4, 32, condition));
   case 5:
      return nir_ballot_bitfield_extract(b, nir_ballot(b, 4, 32, condition),
                                         nc_gen_index(g, 4, 32));
   case 6:
      return nir_iand(b, nir_ballot(b, 4, 32, condition), nir_load_subgroup_ge_mask(b, 4, 32));
   default:
      return nir_ballot(b, 4, 32, condition);
   }
}

/* NIR does not promise which invocations are together in a loop, or after a return. */
void
nc_gen_subgroup(struct nc_gen *g)
{
   if (g->portable || !g->target->caps.subgroups || g->loop_depth || g->in_helper)
      return;
   const unsigned what = nc_choose(g->stream, 8);
   if (what < 2) {
      keep(g, vote(g));
      return;
   }

   const unsigned bit_size = nc_one_in(g->stream, 5) ? 1 : nc_gen_bit_size(g, nir_type_int);
   nir_def *x = nc_gen_exact(g, bit_size, nc_one_in(g->stream, 4) ? 2 : 1);
   if (what == 2)
      keep(g, nir_read_first_invocation(&g->b, x));
   else if (what == 3)
      keep(g, nir_vote_ieq(&g->b, 1, x));
   else
      keep(g, what < 6 || g->depth ? scan(g, x) : exchange(g, x));
}

static void
barrier(struct nc_gen *g, nir_variable_mode modes)
{
   nir_barrier(&g->b, .execution_scope = SCOPE_WORKGROUP, .memory_scope = SCOPE_WORKGROUP,
               .memory_semantics = NIR_MEMORY_ACQ_REL, .memory_modes = modes);
}

/* Invocations pass values through workgroup memory, or add them up there. */
void
nc_gen_barrier(struct nc_gen *g)
{
   if (g->depth || g->in_helper)
      return;
   nir_builder *b = &g->b;
   const nir_variable_mode modes =
      nir_var_mem_shared | (nc_one_in(g->stream, 2) ? nir_var_mem_global : 0);
   nir_variable *var = nir_variable_create(
      b->shader, nir_var_mem_shared, glsl_array_type(glsl_uint_type(), g->invocations, 0), "mail");
   nir_deref_instr *mail = nir_build_deref_var(b, var);
   nir_def *own = nir_u2uN(b, g->invocation, mail->def.bit_size);
   nir_store_deref(b, nir_build_deref_array(b, mail, own), nc_gen_exact(g, 32, 1), 1);
   barrier(g, modes);

   if (nc_one_in(g->stream, 2)) {
      static const nir_atomic_op commutative[] = {nir_atomic_op_iadd, nir_atomic_op_umax,
                                                  nir_atomic_op_ixor, nir_atomic_op_iand};
      nir_def *operand = nc_gen_exact(g, 32, 1);
      nir_deref_atomic(b, 32, &nir_build_deref_array_imm(b, mail, 1)->def, operand,
                       .atomic_op = nc_pick(g->stream, commutative));
      barrier(g, modes);
   }
   nir_def *sender = nir_ixor(b, own, nir_imm_intN_t(b, nc_choose(g->stream, 4), own->bit_size));
   keep(g, nir_load_deref(b, nir_build_deref_array(b, mail, sender)));
   for (unsigned count = nc_choose(g->stream, 3); count; count--)
      barrier(g, modes);
}
