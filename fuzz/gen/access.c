/* SPDX-License-Identifier: MIT */

/* One load, store or atomic, through a deref or at a lowered address. */

#include "fuzz/gen/gen.h"

enum operation {
   LOAD,
   STORE,
   ATOMIC,
   SWAP
};

enum gl_access_qualifier
nc_gen_qualifiers(struct nc_gen *g, nir_variable_mode modes, enum gl_access_qualifier given)
{
   if ((modes & nir_var_read_only_modes) || (given & ACCESS_CAN_REORDER) ||
       !nc_one_in(g->stream, g->volatile_one_in))
      return given;
   const bool in_buffer = modes & (nir_var_mem_global | nir_var_mem_ssbo | nir_var_image);
   return given | (in_buffer && nc_one_in(g->stream, 3) ? ACCESS_COHERENT : ACCESS_VOLATILE);
}

static nir_intrinsic_op
intrinsic_for(const struct nc_gen *g, const struct nc_place *place, enum operation operation)
{
#define ROW(name)                                                                                  \
   {                                                                                               \
      nir_intrinsic_load_##name, nir_intrinsic_store_##name, nir_intrinsic_##name##_atomic,        \
         nir_intrinsic_##name##_atomic_swap                                                        \
   }
   static const nir_intrinsic_op deref[] = ROW(deref), global[] = ROW(global), ssbo[] = ROW(ssbo),
                                 shared[] = ROW(shared);
#undef ROW
   if (place->deref)
      return deref[operation];
   switch (place->mode) {
   case nir_var_mem_push_const:
      return g->vulkan ? nir_intrinsic_load_push_constant : nir_intrinsic_load_kernel_input;
   case nir_var_mem_ubo:
      return nir_intrinsic_load_ubo;
   case nir_var_mem_ssbo:
      return ssbo[operation];
   case nir_var_mem_shared:
      return shared[operation];
   default:
      return global[operation];
   }
}

nir_intrinsic_instr *
nc_gen_named_intrinsic(struct nc_gen *g, const char *name)
{
   for (nir_intrinsic_op op = 0; op < nir_num_intrinsics; op++) {
      if (!strcmp(nir_intrinsic_infos[op].name, name))
         return nir_intrinsic_instr_create(g->b.shader, op);
   }
   return NULL;
}

/* The intrinsic is not inserted yet, and has no result. */
static nir_intrinsic_instr *
create(struct nc_gen *g, const struct nc_place *place, enum operation operation, nir_def *data,
       nir_def *more_data)
{
   nir_intrinsic_instr *intr =
      nir_intrinsic_instr_create(g->b.shader, intrinsic_for(g, place, operation));
   const bool data_first = operation == STORE && !place->deref;
   nir_def *const srcs[] = {
      data_first ? data : NULL,
      place->deref ? &place->deref->def : place->block,
      place->offset,
      data_first ? NULL : data,
      more_data,
   };
   for (unsigned i = 0, count = 0; i < ARRAY_SIZE(srcs); i++) {
      if (srcs[i])
         intr->src[count++] = nir_src_for_ssa(srcs[i]);
   }

   if (nir_intrinsic_has_access(intr))
      nir_intrinsic_set_access(intr, place->access);
   if (nir_intrinsic_has_base(intr))
      nir_intrinsic_set_base(intr, place->base);
   if (nir_intrinsic_has_align_mul(intr))
      nir_intrinsic_set_align(intr, place->align_mul, place->align_offset);
   if (nir_intrinsic_has_range_base(intr))
      nir_intrinsic_set_range_base(intr, place->range_base);
   if (nir_intrinsic_has_range(intr))
      nir_intrinsic_set_range(intr, place->range);
   return intr;
}

nir_def *
nc_gen_load(struct nc_gen *g, const struct nc_place *place, unsigned width, unsigned bit_size)
{
   nir_intrinsic_instr *load = create(g, place, LOAD, NULL, NULL);
   load->num_components = width;
   nir_def_init(&load->instr, &load->def, width, bit_size);
   nir_builder_instr_insert(&g->b, &load->instr);
   return &load->def;
}

void
nc_gen_store(struct nc_gen *g, const struct nc_place *place, nir_def *value, unsigned mask)
{
   nir_intrinsic_instr *store = create(g, place, STORE, value, NULL);
   store->num_components = value->num_components;
   nir_intrinsic_set_write_mask(store, mask);
   nir_builder_instr_insert(&g->b, &store->instr);
}

nir_def *
nc_gen_atomic(struct nc_gen *g, const struct nc_place *place, nir_atomic_op op, nir_def *operand,
              nir_def *swapped)
{
   nir_intrinsic_instr *atomic = create(g, place, swapped ? SWAP : ATOMIC, operand, swapped);
   nir_intrinsic_set_atomic_op(atomic, op);
   nir_def_init(&atomic->instr, &atomic->def, 1, operand->bit_size);
   nir_builder_instr_insert(&g->b, &atomic->instr);
   return &atomic->def;
}

void
nc_gen_any_store(struct nc_gen *g, const struct nc_place *place, unsigned width, unsigned bit_size)
{
   unsigned mask = nir_component_mask(width);
   if (nc_one_in(g->stream, 2)) {
      mask = nc_choose(g->stream, mask) + 1;
      mask >>= nc_choose(g->stream, width);
   }
   nir_def *value = nc_one_in(g->stream, 4) ? nc_gen_constant(g, nir_type_int, bit_size, width)
                                            : nc_gen_exact(g, bit_size, width);
   nc_gen_store(g, place, value, MAX2(mask, 1));
}

/* Some operands make an atomic a plain load, or a plain store. */
nir_def *
nc_gen_atomic_operand(struct nc_gen *g, nir_atomic_op op, unsigned bit_size)
{
   const int64_t special[] = {0, -1, 1, u_intN_min(bit_size), u_intN_max(bit_size)};
   const int64_t absorbing = op == nir_atomic_op_imin   ? u_intN_min(bit_size)
                             : op == nir_atomic_op_imax ? u_intN_max(bit_size)
                             : op == nir_atomic_op_ior || op == nir_atomic_op_umax ? -1
                                                                                   : 0;
   const nir_op alu = nir_atomic_op_to_alu(op);
   switch (nc_choose(g->stream, 6)) {
   case 1:
      if (alu != nir_num_opcodes) {
         const nir_const_value identity = nir_alu_binop_identity(alu, bit_size);
         return nir_build_imm(&g->b, 1, bit_size, &identity);
      }
      FALLTHROUGH;
   case 2:
      return nir_imm_intN_t(
         &g->b, nc_one_in(g->stream, 2) ? absorbing : nc_pick(g->stream, special), bit_size);
   case 3:
      return nir_ineg(&g->b, nc_gen_exact(g, bit_size, 1));
   case 4:
      return nc_gen_uniform(g, nir_type_int, bit_size, 1);
   default:
      return nc_gen_exact(g, bit_size, 1);
   }
}

/* The place holds a float only while this runs, since other statements take any bits for exact. */
static void
float_atomic(struct nc_gen *g, const struct nc_place *place, unsigned bit_size)
{
   static const nir_atomic_op ops[] = {nir_atomic_op_fadd, nir_atomic_op_fmin, nir_atomic_op_fmax};
   nir_def *first = nc_gen_input(g, nir_type_float, bit_size, 1);
   nc_gen_store(g, place, first, 1);
   nir_def *operand = nc_gen_input(g, nir_type_float, bit_size, 1);
   nir_def *old = nc_gen_atomic(g, place, nc_pick(g->stream, ops), operand, NULL);
   nc_gen_keep(g, (struct nc_operand){old, nir_type_float, true});
   nc_gen_keep(g, (struct nc_operand){nc_gen_load(g, place, 1, bit_size), nir_type_float, true});
   nc_gen_store(g, place, first, 1);
}

void
nc_gen_any_atomic(struct nc_gen *g, const struct nc_place *place, unsigned bit_size)
{
   static const nir_atomic_op ops[] = {
      nir_atomic_op_iadd, nir_atomic_op_imin, nir_atomic_op_umin,    nir_atomic_op_imax,
      nir_atomic_op_umax, nir_atomic_op_iand, nir_atomic_op_ior,     nir_atomic_op_ixor,
      nir_atomic_op_xchg, nir_atomic_op_iadd, nir_atomic_op_cmpxchg,
   };
   if (!g->portable && !place->deref && nc_one_in(g->stream, 6)) {
      float_atomic(g, place, bit_size);
      return;
   }

   const nir_atomic_op op = nc_pick(g->stream, ops);
   nir_def *operand = nc_gen_atomic_operand(g, op, bit_size), *swapped = NULL;
   if (op == nir_atomic_op_cmpxchg) {
      swapped = operand;
      operand = nc_one_in(g->stream, 2) ? nc_gen_load(g, place, 1, bit_size)
                                        : nc_gen_exact(g, bit_size, 1);
   }
   nir_def *old = nc_gen_atomic(g, place, op, operand, swapped);
   if (!nc_one_in(g->stream, 4))
      nc_gen_keep_exact(g, old);
}

struct nc_place
nc_gen_global(struct nc_gen *g, nir_def *address, unsigned offset, unsigned align_mul,
              unsigned width, unsigned bit_size)
{
   address = nir_iadd_imm(&g->b, address, offset);
   if (!g->io_by_deref) {
      return (struct nc_place){.mode = nir_var_mem_global,
                               .offset = address,
                               .align_mul = align_mul,
                               .align_offset = offset % align_mul};
   }
   const struct glsl_type *type =
      glsl_vector_type(glsl_get_base_type(glsl_uintN_t_type(bit_size)), width);
   return (struct nc_place){
      .deref = nir_build_deref_cast_with_alignment(&g->b, address, nir_var_mem_global, type, 0,
                                                   align_mul, offset % align_mul)};
}
