/* SPDX-License-Identifier: MIT */

/* The alignment claims in a shader, each beside what is known of its address. */
#pragma once

#include "ir/hash/survey.h"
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

/* Whether that would find a claim that the shader itself makes, and is false or malformed. This is
 * much quicker. Both leave the shader, metadata included, as it was.
 */
bool nc_has_false_claim(nir_shader *shader, const struct nc_survey *survey);

/* The low bits of the address less the claimed offset, which are zero if the claim is true. */
struct nc_bits nc_claim_error(const struct nc_claim *claim);
