/* SPDX-License-Identifier: MIT */

/* NIR's registers, which a shader has once it has left SSA. */

#include "interp/intrinsics/intrinsics.h"

/* The first component of the element that is addressed, or NULL if there is no such element.
 * Source `src` is the register, and an indirect access has its index next.
 */
static struct nc_value *
element(struct nc_invocation *inv, unsigned src, uint32_t *provenance)
{
   const nir_intrinsic_instr *decl = nir_reg_get_decl(inv->current->intr->src[src].ssa);
   const bool indirect = inv->current->num_srcs > src + 1;
   const struct nc_value offset = indirect ? *nc_src(inv, src + 1) : nc_defined(0);
   const uint32_t index = inv->current->base + offset.bits;

   *provenance = offset.undefined ? offset.provenance : 0;
   if (*provenance || index >= MAX2(nir_intrinsic_num_array_elems(decl), 1))
      return NULL;
   return &inv->registers[inv->current->srcs[src] + index * nir_intrinsic_num_components(decl)];
}

static void
load_reg(struct nc_invocation *inv)
{
   uint32_t provenance;
   const struct nc_value *values = element(inv, 0, &provenance);
   struct nc_value *dest = nc_dest(inv);
   const unsigned size = inv->current->bit_size;

   if (!values)
      nc_give_undefined(inv, provenance);
   for (unsigned c = 0; c < inv->current->components; c++) {
      if (values)
         dest[c] = values[c];
      if (nir_intrinsic_legacy_fabs(inv->current->intr))
         dest[c] = nc_compute(inv, nir_op_fabs, size, dest[c], dest[c]);
      if (nir_intrinsic_legacy_fneg(inv->current->intr))
         dest[c] = nc_compute(inv, nir_op_fneg, size, dest[c], dest[c]);
   }
}

static void
store_reg(struct nc_invocation *inv)
{
   uint32_t provenance;
   struct nc_value *values = element(inv, 1, &provenance);
   if (!values) {
      if (provenance)
         nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, provenance);
      else
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
                  "a store to a register array is out of bounds");
      return;
   }

   u_foreach_bit(c, inv->current->write_mask) {
      values[c] = nc_src(inv, 0)[c];
      if (nir_intrinsic_legacy_fsat(inv->current->intr))
         values[c] =
            nc_compute(inv, nir_op_fsat, nc_src_def(inv, 0)->bit_size, values[c], values[c]);
   }
}

const struct nc_intrinsic nc_register_intrinsics[] = {
   {nir_intrinsic_load_reg, .run = load_reg},
   {nir_intrinsic_load_reg_indirect, .run = load_reg},
   {nir_intrinsic_store_reg, .run = store_reg},
   {nir_intrinsic_store_reg_indirect, .run = store_reg},
   {0},
};
