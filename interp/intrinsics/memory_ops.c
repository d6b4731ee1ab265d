/* SPDX-License-Identifier: MIT */

/* Loads, stores and atomics once IO is lowered. */

#include "interp/intrinsics/intrinsics.h"

static inline struct nc_address
at_offset(const struct nc_invocation *inv, enum nc_space space, unsigned offset)
{
   return nc_address(space, nc_src(inv, offset), 1u << inv->current->offset_shift,
                     (int64_t)inv->current->base * (1 << inv->current->offset_shift));
}

/* The block index is source `block`, or its last component, and the offset follows it. */
static struct nc_address
in_block(const struct nc_invocation *inv, enum nc_space space, unsigned block, unsigned unit)
{
   const struct nc_value *index = &nc_src(inv, block)[nc_src_def(inv, block)->num_components - 1];
   return nc_block_address(space, index, nc_src(inv, block + 1), unit,
                           (int64_t)inv->current->base * unit);
}

#define LOAD(name, addr)                                                                           \
   static void load_##name(struct nc_invocation *inv)                                              \
   {                                                                                               \
      nc_load(inv, addr);                                                                          \
   }
#define STORE(name, addr)                                                                          \
   static void store_##name(struct nc_invocation *inv)                                             \
   {                                                                                               \
      nc_store(inv, addr, 0);                                                                      \
   }
#define ATOMIC(name, addr, operand)                                                                \
   static void name##_atomic(struct nc_invocation *inv)                                            \
   {                                                                                               \
      nc_atomic(inv, addr, operand);                                                               \
   }

LOAD(global, at_offset(inv, NC_SPACE_GLOBAL, 0))
LOAD(global_2x32, nc_split_address(nc_src(inv, 0)))
LOAD(global_offset, nc_advance(at_offset(inv, NC_SPACE_GLOBAL, 0), nc_src(inv, 1), 1))
LOAD(shared, at_offset(inv, NC_SPACE_SHARED, 0))
LOAD(scratch, at_offset(inv, NC_SPACE_SCRATCH, 0))
LOAD(constant, at_offset(inv, NC_SPACE_CONSTANT_DATA, 0))
LOAD(input, at_offset(inv, NC_SPACE_INPUT, 0))
LOAD(ubo, in_block(inv, NC_SPACE_UBO, 0, 1))
LOAD(ssbo, in_block(inv, NC_SPACE_SSBO, 0, 1u << inv->current->offset_shift))

STORE(global, at_offset(inv, NC_SPACE_GLOBAL, 1))
STORE(global_2x32, nc_split_address(nc_src(inv, 1)))
STORE(shared, at_offset(inv, NC_SPACE_SHARED, 1))
STORE(scratch, at_offset(inv, NC_SPACE_SCRATCH, 1))
STORE(ssbo, in_block(inv, NC_SPACE_SSBO, 1, 1u << inv->current->offset_shift))

ATOMIC(global, at_offset(inv, NC_SPACE_GLOBAL, 0), 1)
ATOMIC(global_2x32, nc_split_address(nc_src(inv, 0)), 1)
ATOMIC(shared, at_offset(inv, NC_SPACE_SHARED, 0), 1)
ATOMIC(ssbo, in_block(inv, NC_SPACE_SSBO, 0, 1u << inv->current->offset_shift), 2)

static void
load_ubo_vec4(struct nc_invocation *inv)
{
   struct nc_address addr = in_block(inv, NC_SPACE_UBO, 0, 16);
   addr.offset += nir_intrinsic_component(inv->current->intr) * inv->current->bit_size / 8;
   nc_load(inv, addr);
}

/* AMD's accesses to shared memory whose two components have an offset each. */
static struct nc_address
shared2_address(const struct nc_invocation *inv, unsigned src, unsigned component,
                unsigned bit_size)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const int64_t unit = (nir_intrinsic_st64(intr) ? 64 : 1) * bit_size / 8;
   return nc_address(NC_SPACE_SHARED, nc_src(inv, src), 1,
                     unit *
                        (component ? nir_intrinsic_offset1(intr) : nir_intrinsic_offset0(intr)));
}

static void
load_shared2(struct nc_invocation *inv)
{
   const unsigned bit_size = inv->current->bit_size;
   for (unsigned c = 0; c < 2; c++)
      nc_dest(inv)[c] = nc_load_scalar(inv, shared2_address(inv, 0, c, bit_size), bit_size);
}

static void
store_shared2(struct nc_invocation *inv)
{
   const unsigned bit_size = nc_src_def(inv, 0)->bit_size;
   for (unsigned c = 0; c < 2; c++)
      nc_store_scalar(inv, shared2_address(inv, 1, c, bit_size), bit_size, nc_src(inv, 0)[c]);
}

/* Past the bound there are zeros. */
static void
load_global_bounded(struct nc_invocation *inv)
{
   const uint64_t end =
      nc_src(inv, 1)->bits + inv->current->components * inv->current->bit_size / 8;
   if (end <= nc_src(inv, 2)->bits || nc_src(inv, 1)->undefined) {
      load_global_offset(inv);
      return;
   }
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, 0);
}

/* Drivers count this storage in units of their own, so each base gets room for any vector. */
static struct nc_address
preamble_address(const struct nc_decoded_instr *decoded)
{
   const uint64_t slot = (uint64_t)decoded->base * nir_preamble_num_classes +
                         nir_intrinsic_preamble_class(decoded->intr);
   return (struct nc_address){.space = NC_SPACE_PREAMBLE,
                              .offset = slot * NIR_MAX_VEC_COMPONENTS * 8};
}

LOAD(preamble, preamble_address(inv->current))
STORE(preamble, preamble_address(inv->current))

static void
load_base_pointer(struct nc_invocation *inv)
{
   const nir_intrinsic_op op = inv->current->intr->intrinsic;
   const enum nc_buffer_slot buffer_slot =
      op == nir_intrinsic_load_constant_base_ptr ? NC_BUFFER_CONSTANT
      : op == nir_intrinsic_load_global_base_ptr ? NC_BUFFER_GLOBALS
                                                 : NC_BUFFER_PRINTF;
   for (unsigned c = 0; c < MIN2(inv->current->components, 2); c++)
      nc_give(inv, c, inv->machine->run->buffers[buffer_slot].address >> 32 * c);
}

static void
load_printf_size(struct nc_invocation *inv)
{
   nc_give(inv, 0, NC_PRINTF_SIZE);
}

const struct nc_intrinsic nc_memory_intrinsics[] = {
   {nir_intrinsic_load_global, .run = load_global},
   {nir_intrinsic_load_global_constant, .run = load_global},
   {nir_intrinsic_load_global_2x32, .run = load_global_2x32},
   {nir_intrinsic_load_global_constant_offset, .run = load_global_offset},
   {.name = "load_global_bounded", .run = load_global_bounded},
   {nir_intrinsic_load_global_constant_bounded, .run = load_global_bounded},
   {nir_intrinsic_load_shared, .run = load_shared},
   {nir_intrinsic_load_shared2_amd, .run = load_shared2},
   {nir_intrinsic_load_scratch, .run = load_scratch},
   {nir_intrinsic_load_constant, .run = load_constant},
   {nir_intrinsic_load_kernel_input, .run = load_input},
   {nir_intrinsic_load_push_constant, .run = load_input},
   {nir_intrinsic_load_ubo, .run = load_ubo},
   {nir_intrinsic_load_ubo_vec4, .run = load_ubo_vec4},
   {nir_intrinsic_load_ssbo, .run = load_ssbo},
   {nir_intrinsic_load_preamble, .run = load_preamble},
   {nir_intrinsic_store_global, .run = store_global},
   {nir_intrinsic_store_global_2x32, .run = store_global_2x32},
   {nir_intrinsic_store_shared, .run = store_shared},
   {nir_intrinsic_store_shared2_amd, .run = store_shared2},
   {nir_intrinsic_store_scratch, .run = store_scratch},
   {nir_intrinsic_store_ssbo, .run = store_ssbo},
   {nir_intrinsic_store_preamble, .run = store_preamble},
   {nir_intrinsic_global_atomic, .run = global_atomic},
   {nir_intrinsic_global_atomic_swap, .run = global_atomic},
   {nir_intrinsic_global_atomic_2x32, .run = global_2x32_atomic},
   {nir_intrinsic_global_atomic_swap_2x32, .run = global_2x32_atomic},
   {nir_intrinsic_shared_atomic, .run = shared_atomic},
   {nir_intrinsic_shared_atomic_swap, .run = shared_atomic},
   {nir_intrinsic_ssbo_atomic, .run = ssbo_atomic},
   {nir_intrinsic_ssbo_atomic_swap, .run = ssbo_atomic},
   {nir_intrinsic_load_constant_base_ptr, .run = load_base_pointer},
   {nir_intrinsic_load_global_base_ptr, .run = load_base_pointer},
   {nir_intrinsic_load_printf_buffer_address, .run = load_base_pointer},
   {nir_intrinsic_load_printf_buffer_size, .run = load_printf_size},
   {nir_intrinsic_nop, .run = nc_do_nothing},
   {nir_intrinsic_use, .run = nc_do_nothing},
   {0},
};
