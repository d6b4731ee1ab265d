/* SPDX-License-Identifier: MIT */

/* NIR's registers, which a shader has once it has left SSA. */

#include "validate/exec/intrinsics.h"
#include "validate/exec/machine.h"

/* The first component of the element that is addressed, or NULL if there is no such element.
 * Source `src` is the register, and an indirect access has its index next.
 */
static struct nc_value *
element(struct nc_invocation *inv, const struct nc_site *site, unsigned src, uint32_t *marks)
{
   const nir_intrinsic_instr *decl = nir_reg_get_decl(site->intr->src[src].ssa);
   const bool indirect = nir_intrinsic_infos[site->intr->intrinsic].num_srcs > src + 1;
   const struct nc_value offset = indirect ? *nc_src(inv, site, src + 1) : nc_defined(0);
   const uint32_t index = site->base + offset.bits;

   *marks = offset.undefined ? offset.marks : 0;
   if (*marks || index >= MAX2(nir_intrinsic_num_array_elems(decl), 1))
      return NULL;
   return &inv->registers[site->srcs[src] + index * nir_intrinsic_num_components(decl)];
}

static void
load_reg(struct nc_invocation *inv, const struct nc_site *site)
{
   uint32_t marks;
   const struct nc_value *values = element(inv, site, 0, &marks);
   struct nc_value *dest = nc_dest(inv, site);
   const unsigned size = site->bit_size;

   for (unsigned c = 0; c < site->components; c++) {
      dest[c] = values ? values[c]
                       : nc_undefined(size, marks ? marks : nc_marks(NC_CAUSE_OUTSIDE, site->op));
      if (nir_intrinsic_legacy_fabs(site->intr))
         dest[c] = nc_compute(inv, nir_op_fabs, size, dest[c], dest[c]);
      if (nir_intrinsic_legacy_fneg(site->intr))
         dest[c] = nc_compute(inv, nir_op_fneg, size, dest[c], dest[c]);
   }
}

static void
store_reg(struct nc_invocation *inv, const struct nc_site *site)
{
   uint32_t marks;
   struct nc_value *values = element(inv, site, 1, &marks);
   if (!values) {
      if (marks)
         nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, site->instr, marks);
      else
         nc_fault(inv, NC_FAULT_BAD_STORE, site->instr, 0,
                  "a store to a register array is out of bounds");
      return;
   }

   u_foreach_bit(c, site->write_mask) {
      values[c] = nc_src(inv, site, 0)[c];
      if (nir_intrinsic_legacy_fsat(site->intr))
         values[c] =
            nc_compute(inv, nir_op_fsat, site->intr->src[0].ssa->bit_size, values[c], values[c]);
   }
}

const struct nc_intrinsic nc_register_intrinsics[] = {
   {nir_intrinsic_load_reg, .run = load_reg},
   {nir_intrinsic_load_reg_indirect, .run = load_reg},
   {nir_intrinsic_store_reg, .run = store_reg},
   {nir_intrinsic_store_reg_indirect, .run = store_reg},
   {0},
};
