/* SPDX-License-Identifier: MIT */

/* Loads, stores and atomics once IO is lowered. */

#include "validate/exec/intrinsics.h"
#include "validate/exec/machine.h"

static inline const struct nc_value *
src(const struct nc_invocation *inv, const struct nc_site *site, unsigned index)
{
   return &inv->registers[site->srcs[index]];
}

static inline struct nc_place
at_offset(const struct nc_invocation *inv, const struct nc_site *site, enum nc_space space,
          unsigned offset)
{
   return nc_place(space, src(inv, site, offset), 1u << site->offset_shift,
                   (int64_t)site->base * (1 << site->offset_shift));
}

/* The block index is source `block`, or its last component, and the offset follows it. */
static struct nc_place
in_block(const struct nc_invocation *inv, const struct nc_site *site, enum nc_space space,
         unsigned block, unsigned unit)
{
   const struct nc_value *index =
      &src(inv, site, block)[site->intr->src[block].ssa->num_components - 1];
   return nc_block_place(space, index, src(inv, site, block + 1), unit, (int64_t)site->base * unit);
}

/* An atomic's operands come after its address. */
static void
atomic_at(struct nc_invocation *inv, const struct nc_site *site, struct nc_place place,
          unsigned operand)
{
   const bool swaps = nir_intrinsic_infos[site->intr->intrinsic].num_srcs > operand + 1;
   nc_atomic(inv, site, place, src(inv, site, operand), swaps ? src(inv, site, operand + 1) : NULL);
}

#define LOAD(name, place)                                                                          \
   static void load_##name(struct nc_invocation *inv, const struct nc_site *site)                  \
   {                                                                                               \
      nc_load(inv, site, place);                                                                   \
   }
#define STORE(name, place)                                                                         \
   static void store_##name(struct nc_invocation *inv, const struct nc_site *site)                 \
   {                                                                                               \
      nc_store(inv, site, place, 0);                                                               \
   }
#define ATOMIC(name, place, operand)                                                               \
   static void name##_atomic(struct nc_invocation *inv, const struct nc_site *site)                \
   {                                                                                               \
      atomic_at(inv, site, place, operand);                                                        \
   }

LOAD(global, at_offset(inv, site, NC_SPACE_GLOBAL, 0))
LOAD(global_2x32, nc_split_address(src(inv, site, 0)))
LOAD(global_offset, nc_advance(at_offset(inv, site, NC_SPACE_GLOBAL, 0), src(inv, site, 1), 1))
LOAD(shared, at_offset(inv, site, NC_SPACE_SHARED, 0))
LOAD(scratch, at_offset(inv, site, NC_SPACE_SCRATCH, 0))
LOAD(constant, at_offset(inv, site, NC_SPACE_CONSTANT_DATA, 0))
LOAD(input, at_offset(inv, site, NC_SPACE_INPUT, 0))
LOAD(ubo, in_block(inv, site, NC_SPACE_UBO, 0, 1))
LOAD(ssbo, in_block(inv, site, NC_SPACE_SSBO, 0, 1u << site->offset_shift))

STORE(global, at_offset(inv, site, NC_SPACE_GLOBAL, 1))
STORE(global_2x32, nc_split_address(src(inv, site, 1)))
STORE(shared, at_offset(inv, site, NC_SPACE_SHARED, 1))
STORE(scratch, at_offset(inv, site, NC_SPACE_SCRATCH, 1))
STORE(ssbo, in_block(inv, site, NC_SPACE_SSBO, 1, 1u << site->offset_shift))

ATOMIC(global, at_offset(inv, site, NC_SPACE_GLOBAL, 0), 1)
ATOMIC(global_2x32, nc_split_address(src(inv, site, 0)), 1)
ATOMIC(shared, at_offset(inv, site, NC_SPACE_SHARED, 0), 1)
ATOMIC(ssbo, in_block(inv, site, NC_SPACE_SSBO, 0, 1u << site->offset_shift), 2)

static void
load_ubo_vec4(struct nc_invocation *inv, const struct nc_site *site)
{
   struct nc_place place = in_block(inv, site, NC_SPACE_UBO, 0, 16);
   place.offset += nir_intrinsic_component(site->intr) * site->bit_size / 8;
   nc_load(inv, site, place);
}

/* Past the bound there are zeros. */
static void
load_global_bounded(struct nc_invocation *inv, const struct nc_site *site)
{
   const uint64_t end = src(inv, site, 1)->bits + site->components * site->bit_size / 8;
   if (end <= src(inv, site, 2)->bits || src(inv, site, 1)->undefined) {
      load_global_offset(inv, site);
      return;
   }
   for (unsigned c = 0; c < site->components; c++)
      nc_give(inv, site, c, 0);
}

/* Drivers count this storage in units of their own, so each base gets room for any vector. */
static struct nc_place
preamble_place(const struct nc_site *site)
{
   const uint64_t slot =
      (uint64_t)site->base * nir_preamble_num_classes + nir_intrinsic_preamble_class(site->intr);
   return (struct nc_place){.space = NC_SPACE_PREAMBLE,
                            .offset = slot * NIR_MAX_VEC_COMPONENTS * 8};
}

LOAD(preamble, preamble_place(site))
STORE(preamble, preamble_place(site))

static void
load_base_pointer(struct nc_invocation *inv, const struct nc_site *site)
{
   const nir_intrinsic_op op = site->intr->intrinsic;
   const enum nc_window window = op == nir_intrinsic_load_constant_base_ptr ? NC_WINDOW_CONSTANT
                                 : op == nir_intrinsic_load_global_base_ptr ? NC_WINDOW_GLOBALS
                                                                            : NC_WINDOW_PRINTF;
   for (unsigned c = 0; c < MIN2(site->components, 2); c++)
      nc_give(inv, site, c, inv->machine->run->windows[window].address >> 32 * c);
}

static void
load_printf_size(struct nc_invocation *inv, const struct nc_site *site)
{
   nc_give(inv, site, 0, NC_PRINTF_SIZE);
}

const struct nc_intrinsic nc_memory_intrinsics[] = {
   {nir_intrinsic_load_global, .run = load_global},
   {nir_intrinsic_load_global_constant, .run = load_global},
   {nir_intrinsic_load_global_2x32, .run = load_global_2x32},
   {nir_intrinsic_load_global_constant_offset, .run = load_global_offset},
#if !NC_LACKS_GLOBAL_BOUNDED
   {nir_intrinsic_load_global_bounded, .run = load_global_bounded},
#endif
   {nir_intrinsic_load_global_constant_bounded, .run = load_global_bounded},
   {nir_intrinsic_load_shared, .run = load_shared},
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
