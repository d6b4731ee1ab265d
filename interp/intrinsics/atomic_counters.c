/* SPDX-License-Identifier: MIT */

/* GL's atomic counters. Their buffers have the SSBO slots after the shader's own, which is where
 * nir_lower_atomics_to_ssbo puts them.
 */

#include "interp/intrinsics/intrinsics.h"

static struct nc_address
counter_address(const struct nc_invocation *inv)
{
   const struct nc_value slot =
      nc_defined(inv->machine->program->shader->info.num_ssbos + inv->current->base);
   return nc_block_address(NC_SPACE_SSBO, &slot, nc_src(inv, 0), 1,
                           nir_intrinsic_range_base(inv->current->intr));
}

/* Gives the value from before, and returns the one after. */
static struct nc_value
update(struct nc_invocation *inv, nir_atomic_op op, const struct nc_value *operand)
{
   const struct nc_address address = counter_address(inv);
   const struct nc_value old = nc_load_scalar(inv, address, 32);
   const struct nc_value new = nc_compute_atomic(
      inv, op, 32, old, operand, op == nir_atomic_op_cmpxchg ? nc_src(inv, 2) : NULL);
   nc_store_scalar(inv, address, 32, new);
   *nc_dest(inv) = old;
   return new;
}

static void
read_counter(struct nc_invocation *inv)
{
   *nc_dest(inv) = nc_load_scalar(inv, counter_address(inv), 32);
}

static void
increment(struct nc_invocation *inv)
{
   update(inv, nir_atomic_op_iadd, &(struct nc_value){.bits = 1});
}

static void
decrement(struct nc_invocation *inv)
{
   const struct nc_value new =
      update(inv, nir_atomic_op_iadd, &(struct nc_value){.bits = UINT32_MAX});
   if (inv->current->intr->intrinsic == nir_intrinsic_atomic_counter_pre_dec)
      *nc_dest(inv) = new;
}

static void
combine(struct nc_invocation *inv)
{
   static const struct {
      nir_intrinsic_op intrinsic;
      nir_atomic_op op;
   } ops[] = {
      {nir_intrinsic_atomic_counter_add, nir_atomic_op_iadd},
      {nir_intrinsic_atomic_counter_min, nir_atomic_op_umin},
      {nir_intrinsic_atomic_counter_max, nir_atomic_op_umax},
      {nir_intrinsic_atomic_counter_and, nir_atomic_op_iand},
      {nir_intrinsic_atomic_counter_or, nir_atomic_op_ior},
      {nir_intrinsic_atomic_counter_xor, nir_atomic_op_ixor},
      {nir_intrinsic_atomic_counter_exchange, nir_atomic_op_xchg},
      {nir_intrinsic_atomic_counter_comp_swap, nir_atomic_op_cmpxchg},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(ops); i++) {
      if (ops[i].intrinsic == inv->current->intr->intrinsic)
         update(inv, ops[i].op, nc_src(inv, 1));
   }
}

const struct nc_intrinsic nc_counter_intrinsics[] = {
   {nir_intrinsic_atomic_counter_read, .run = read_counter},
   {nir_intrinsic_atomic_counter_inc, .run = increment},
   {nir_intrinsic_atomic_counter_pre_dec, .run = decrement},
   {nir_intrinsic_atomic_counter_post_dec, .run = decrement},
   {nir_intrinsic_atomic_counter_add, .run = combine},
   {nir_intrinsic_atomic_counter_min, .run = combine},
   {nir_intrinsic_atomic_counter_max, .run = combine},
   {nir_intrinsic_atomic_counter_and, .run = combine},
   {nir_intrinsic_atomic_counter_or, .run = combine},
   {nir_intrinsic_atomic_counter_xor, .run = combine},
   {nir_intrinsic_atomic_counter_exchange, .run = combine},
   {nir_intrinsic_atomic_counter_comp_swap, .run = combine},
   {0},
};
