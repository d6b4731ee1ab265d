/* SPDX-License-Identifier: MIT */

/* A program's operations once more, in the form that is quickest for the interpreter's loop. */
#pragma once

#include "interp/program.h"

/* The code for an operation whose source `src` is the result of the fast path just before it. It is
 * spared the wait for that to come back from memory, and the test for a plain value.
 */
#define NC_NUM_FORWARDED_SRCS 2
#define NC_FORWARDED(code, src) ((code) + ((src) + 1) * (NC_OP_HALT + 1))

/* As nc_op, but it names a register by its offset in bytes. */
struct nc_fast_op {
   uint8_t code;
   uint8_t forwarded_code; /* for use after a fast path: `code`, or NC_FORWARDED() of it */
   uint8_t bit_size;
   uint32_t dest;
   uint32_t src[4];
   union {
      uint64_t mask;
      const struct nc_decoded_instr *decoded;
   };
};

/* Fills in nc_program::fast_ops. */
void nc_make_fast_ops(struct nc_program *program);
