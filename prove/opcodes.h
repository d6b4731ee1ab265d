/* SPDX-License-Identifier: MIT */

/* One component of one opcode, as encode.c hands it to the files that know what it means. Opcodes
 * go by name, since each Mesa has other ones.
 */
#pragma once

#include "prove/encode.h"
#include "prove/smt.h"

struct nc_encoding {
   struct nc_solver *s;
   const struct nc_operation *operation;
   char name[64]; /* its family's */
   unsigned bit_size, component;
   /* A source without a size of its own has only the component in question, as its first. */
   nc_term src[NIR_ALU_MAX_INPUTS][NIR_MAX_VEC_COMPONENTS];
   unsigned width; /* of the first source */

   nc_term outside_domain; /* a condition, for the opcode to set */
   bool uninterpreted;
};

/* An opcode's name without the digits that only tell of sizes: "flt32" is "flt", and
 * "b8all_iequal2" is "ball_iequal".
 */
void nc_opcode_family(nir_op op, char *name, size_t size);

#define IS_OP(text) (!strcmp(e->name, text))
#define OP(text, term)                                                                             \
   if (IS_OP(text))                                                                                \
   return term

/* These return the result's bits, or a condition if it is a Boolean, or NULL for another opcode. */
nc_term nc_encode_integer(struct nc_encoding *e);
nc_term nc_encode_float(struct nc_encoding *e);

/* The condition that the operation breaks its no_signed_wrap or no_unsigned_wrap. */
nc_term nc_encode_wrap(struct nc_encoding *e, bool is_signed);
