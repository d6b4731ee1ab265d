/* SPDX-License-Identifier: MIT */

/* A pass that makes alignment claims false, and three rare faults for the fuzzer to find. */

#include "passes/table/table.h"

static bool
move_load(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (!nir_intrinsic_has_align_mul(intr) || !nir_intrinsic_infos[intr->intrinsic].has_dest)
      return false;
   b->cursor = nir_before_instr(&intr->instr);
   nir_src *offset = nir_get_io_offset_src(intr);
   nir_src_rewrite(offset, nir_iadd_imm(b, offset->ssa, 4));
   return true;
}

/* Moves each load on by four bytes and keeps its claim. */
static bool
move_loads(nir_shader *shader)
{
   return nir_shader_intrinsics_pass(shader, move_load, nir_metadata_control_flow, NULL);
}

static bool
make_signed(UNUSED nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_umin)
      return false;
   alu->op = nir_op_imin;
   return true;
}

/* Right for all but values with the top bit set. */
static bool
signed_minimum(nir_shader *shader)
{
   return nir_shader_alu_pass(shader, make_signed, nir_metadata_control_flow, NULL);
}

static bool
break_product(UNUSED nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_imul || alu->def.bit_size != 16)
      return false;
   alu->src[0].swizzle[0] = NIR_MAX_VEC_COMPONENTS;
   return true;
}

/* Leaves invalid IR, but only for a 16-bit product. */
static bool
break_short_products(nir_shader *shader)
{
   return nir_shader_alu_pass(shader, break_product, nir_metadata_control_flow, NULL);
}

struct size_counts {
   unsigned by_size[6];
   unsigned total;
};

static bool
count_size(UNUSED nir_builder *b, nir_alu_instr *alu, void *data)
{
   struct size_counts *counts = data;
   counts->by_size[util_logbase2(alu->def.bit_size)]++;
   counts->total++;
   return false;
}

/* Indexes past an array for 64 bits, which does no harm that a run could show. */
static bool
count_sizes(nir_shader *shader)
{
   return nir_shader_alu_pass(shader, count_size, nir_metadata_all, &(struct size_counts){0});
}

__attribute__((constructor)) static void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      {.name = "move_loads", .plain = move_loads},
      {.name = "signed_minimum", .plain = signed_minimum},
      {.name = "break_short_products", .plain = break_short_products},
      {.name = "count_sizes", .plain = count_sizes},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
