/* SPDX-License-Identifier: MIT */

/* Traits of a shader that some passes are not written for. A pass's preconditions are a set of
 * these. Mesa mostly leaves them unsaid, and a pass that meets one fails through no bug of its own.
 */
#pragma once

#include "ir/compat.h"

/* One trait, or a set of them. */
typedef uint64_t nc_traits;

#define NC_TRAIT_COMPUTE BITFIELD64_BIT(0)
#define NC_TRAIT_NOT_KERNEL BITFIELD64_BIT(1)
#define NC_TRAIT_UNSTRUCTURED BITFIELD64_BIT(2)
#define NC_TRAIT_CONTINUE_CONSTRUCTS BITFIELD64_BIT(3)
#define NC_TRAIT_CALLS BITFIELD64_BIT(4)
#define NC_TRAIT_RETURNS BITFIELD64_BIT(5)
#define NC_TRAIT_INITIALIZERS BITFIELD64_BIT(6)
#define NC_TRAIT_SYSTEM_VARIABLES BITFIELD64_BIT(7)
#define NC_TRAIT_COPIES BITFIELD64_BIT(8)
#define NC_TRAIT_MEMCPY BITFIELD64_BIT(9)
#define NC_TRAIT_POINTER_STEPS BITFIELD64_BIT(10)
#define NC_TRAIT_PRIVATE_CASTS BITFIELD64_BIT(11)
#define NC_TRAIT_AGGREGATE_COPIES BITFIELD64_BIT(12)
#define NC_TRAIT_VECTOR_INDEXING BITFIELD64_BIT(13)
#define NC_TRAIT_NO_LAYOUT BITFIELD64_BIT(14)
#define NC_TRAIT_OTHER_FORMAT BITFIELD64_BIT(15)
#define NC_TRAIT_SPLIT_GENERIC BITFIELD64_BIT(16)
#define NC_TRAIT_DEREFS BITFIELD64_BIT(17)
#define NC_TRAIT_LOWERED_IO BITFIELD64_BIT(18)
#define NC_TRAIT_WIDE_VECTORS BITFIELD64_BIT(19)
#define NC_TRAIT_WIDE_BOOLS BITFIELD64_BIT(20)
#define NC_TRAIT_REGISTERS BITFIELD64_BIT(21)
#define NC_TRAIT_PHIS BITFIELD64_BIT(22)
#define NC_TRAIT_NOT_32_BIT BITFIELD64_BIT(23)
#define NC_TRAIT_ODD_UBO_LOADS BITFIELD64_BIT(24)
#define NC_TRAIT_WIDE_ALU BITFIELD64_BIT(25)
#define NC_TRAIT_CALL_INSTRS BITFIELD64_BIT(26)
#define NC_TRAIT_GENERIC_POINTERS BITFIELD64_BIT(27)
#define NC_TRAIT_ANY_COPIES BITFIELD64_BIT(28) /* whatever their modes */
#define NC_TRAIT_CONVERSIONS BITFIELD64_BIT(29)
#define NC_TRAIT_RARE_COMPARISONS BITFIELD64_BIT(30)
#define NC_TRAIT_SHIFTED_OFFSETS BITFIELD64_BIT(31)
#define NC_TRAIT_ODD_BIT_OPS BITFIELD64_BIT(32)
#define NC_TRAIT_API_INTRINSICS BITFIELD64_BIT(33)
#define NC_TRAIT_BALLOT_QUERIES BITFIELD64_BIT(34)
#define NC_TRAIT_GRID_OFFSETS BITFIELD64_BIT(35)

#define NC_CONTROL_FLOW_TRAITS (NC_TRAIT_UNSTRUCTURED | NC_TRAIT_CONTINUE_CONSTRUCTS)

/* What a call is about to work on. */
struct nc_trait_scope {
   nir_variable_mode modes;
   nir_address_format format; /* "logical" if any will do */
};

/* Which of the `wanted` traits the shader has. */
nc_traits nc_shader_traits(nir_shader *shader, nc_traits wanted, struct nc_trait_scope scope);

/* A shader without this trait and how to get one, in words that follow "needs". */
const char *nc_trait_remedy(nc_traits trait);
