/* SPDX-License-Identifier: MIT */

/* NIR's ALU opcodes as terms. They mean what the interpreter makes of them. */
#pragma once

#include "ir/compat/compat.h"
#include "prove/solver.h"

/* One component of a value. A Boolean is one bit. */
struct nc_symbolic {
   nc_term bits;
   nc_term poison;  /* a condition */
   nc_term any_nan; /* a condition: a float opcode made this NaN, so any other will do */
};

/* Bits that are not poison. */
struct nc_symbolic nc_symbolic_of(struct nc_solver *solver, nc_term bits);

struct nc_symbolic nc_symbolic_select(struct nc_solver *solver, nc_term condition,
                                      struct nc_symbolic a, struct nc_symbolic b);

/* The two sides of a transformation are read as the interpreter reads them. */
enum nc_reading {
   /* Poison propagates. So does an infinity or a NaN that `fp_math_ctrl` does not preserve, as
    * poison, and the sign of a zero that it does not preserve is a choice.
    */
   NC_EARLIER,
   /* What would be poison has any bits, and floats are as IEEE 754 has them. */
   NC_LATER,
};

struct nc_operation {
   nir_op op;
   enum nc_reading reading;
   unsigned bit_size, components; /* of the result */
   unsigned float_mode;           /* the shader's float_controls_execution_mode */
   unsigned fp_math_ctrl;         /* as nc_float_controls() gives it */
   bool no_signed_wrap, no_unsigned_wrap;
   bool unfused; /* an ffma rounds twice: see nc_ffma_is_unfused() */
   /* After swizzling. A source has `components`, or as many as the opcode fixes. */
   struct nc_symbolic src[NIR_ALU_MAX_INPUTS][NIR_MAX_VEC_COMPONENTS];
};

/* Fills in all of `operation` but its sources. */
void nc_operation_init(struct nc_operation *operation, const nir_shader *shader,
                       const nir_alu_instr *instr, enum nc_reading reading);

/* Gives `dest` the result's components. An opcode that has no exact meaning, or none that we know,
 * is an uninterpreted function, and then this returns false. Floats are rounded at each opcode,
 * whether that is exact or not.
 */
bool nc_encode(struct nc_solver *solver, const struct nc_operation *operation,
               struct nc_symbolic *dest);

/* The condition that `later` may stand for `earlier`. */
nc_term nc_refines(struct nc_solver *solver, struct nc_symbolic earlier, struct nc_symbolic later);
