/* SPDX-License-Identifier: MIT */

/* The alignment claims in a shader, each beside what is known of its address. */
#pragma once

#include "validate/alignment/known_bits.h"

enum nc_claim_truth {
   NC_CLAIM_TRUE,
   NC_CLAIM_UNPROVED, /* also every claim in code that cannot run */
   NC_CLAIM_FALSE,
   NC_CLAIM_MALFORMED,
};

struct nc_claim {
   const nir_instr *instr;  /* NULL for a variable's declared alignment */
   const nir_variable *var; /* otherwise NULL */
   const char *name;        /* an intrinsic's, "deref_cast" or "variable"; compared by address */
   uint32_t mul, offset;
   unsigned bytes;
   /* Nothing in the shader says this, but lowering may: an atomic is naturally aligned. */
   bool implied;
   struct nc_bits address;
   enum nc_claim_truth truth;
};

/* Appends a struct nc_claim for each claim. */
void nc_find_claims(nir_shader *shader, enum nc_placement placement, struct util_dynarray *claims);

/* A quick look at the addresses alone. If it holds, nc_find_claims() finds no wrong claim that the
 * shader itself makes; if not, it may or may not.
 */
bool nc_claims_are_clear(nir_shader *shader);

/* The low bits of the address less the claimed offset, which are zero if the claim is true. */
struct nc_bits nc_claim_error(const struct nc_claim *claim);
