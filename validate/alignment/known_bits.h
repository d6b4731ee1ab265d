/* SPDX-License-Identifier: MIT */

/* Which bits of each value are the same on every run, and which blocks can run at all. */
#pragma once

#include "ir/compat/compat.h"

/* `value` is zero outside `known`. Both are zero above the value's bit size. */
struct nc_bits {
   uint64_t known, value;
};

static inline struct nc_bits
nc_bits_exactly(uint64_t value)
{
   return (struct nc_bits){UINT64_MAX, value};
}

static inline struct nc_bits
nc_bits_within(struct nc_bits bits, uint64_t mask)
{
   return (struct nc_bits){bits.known & mask, bits.value & mask};
}

/* What is known of a value that may be either. */
struct nc_bits nc_bits_either(struct nc_bits a, struct nc_bits b);
struct nc_bits nc_bits_add(struct nc_bits a, struct nc_bits b);
struct nc_bits nc_bits_multiply(struct nc_bits a, struct nc_bits b);

/* A mask of the known bits below the first unknown one. */
uint64_t nc_bits_low_mask(struct nc_bits bits);

/* One component of an ALU instruction's result. `srcs` has one component of each source. */
struct nc_bits nc_bits_of_alu(const nir_alu_instr *alu, const struct nc_bits *srcs);

/* A variable that has been laid out has an offset, but the kernel could only count on its declared
 * alignment.
 */
enum nc_placement {
   NC_AS_PLACED,
   NC_AS_DECLARED,
};

/* The result is a ralloc context. */
struct nc_known_bits *nc_known_bits_create(void *mem_ctx, nir_function_impl *impl,
                                           enum nc_placement placement);

/* For a few values: it knows nothing of blocks, and of a value only once that has been demanded.
 * It takes a phi, and what lies far back, for unknown. A demand returns false if, for that reason,
 * more may be known of the value.
 */
struct nc_known_bits *nc_known_bits_empty(void *mem_ctx, const nir_function_impl *impl,
                                          enum nc_placement placement);
bool nc_known_bits_demand(struct nc_known_bits *facts, nir_def *def);

bool nc_block_can_run(const struct nc_known_bits *facts, const nir_block *block);
struct nc_bits nc_known_bits(const struct nc_known_bits *facts, const nir_def *def,
                             unsigned component);

/* The address or offset that a deref stands for, leaving out what a cast itself claims. */
struct nc_bits nc_known_address(const struct nc_known_bits *facts, nir_deref_instr *deref);
