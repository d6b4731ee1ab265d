/* SPDX-License-Identifier: MIT */

/* One evaluation of an ALU opcode, as alu.c hands it to the files that know the details. */
#pragma once

#include "interp/machine.h"
#include "ir/compat/opcodes.h"

#define NC_MAX_ALU_INPUTS 8

struct nc_alu {
   nir_op op;
   const nir_alu_instr *instr;    /* NULL inside an atomic or a reduction */
   uint32_t origin;               /* the operation's number */
   unsigned bit_size, components; /* of the result */
   unsigned num_inputs;
   uint8_t src_bit_size[NC_MAX_ALU_INPUTS], src_components[NC_MAX_ALU_INPUTS];
   struct nc_value src[NC_MAX_ALU_INPUTS][NIR_MAX_VEC_COMPONENTS];
   struct nc_value dest[NIR_MAX_VEC_COMPONENTS];
};

/* Mesa's evaluator, on the bits of `alu`'s sources or, for those in the mask `shadowed`, on their
 * masks of undefined bits. Returns the components that are poison.
 */
unsigned nc_evaluate(const struct nc_alu *alu, unsigned shadowed, unsigned float_mode,
                     uint64_t *results);

/* alu.c: a driver that splits each ffma and then makes its own has one that rounds twice. */
bool nc_ffma_is_unfused(const nir_shader *shader, unsigned bit_size);

/* integer.c */
/* Our own definition of a scalar integer opcode. Returns false if there is none. */
bool nc_integer_result(const struct nc_alu *alu, uint64_t *result);
/* Why the operands are outside what the instruction allows, or NC_DEFINED. */
enum nc_cause nc_integer_fault(struct nc_machine *machine, const struct nc_alu *alu);

/* undefined.c: works out which bits of the result are undefined, when some of a source's are. */
void nc_spread_undefined(struct nc_alu *alu, bool strict_poison);

/* fp_nondeterminism.c */
bool nc_is_float_op(nir_op op);
/* Evaluates a float opcode in a perturbed run. Returns the components that are poison. */
unsigned nc_evaluate_perturbed(struct nc_machine *machine, struct nc_alu *alu);
/* Why an operation with these nir_fp_math_control flags may make something else of this value than
 * IEEE 754 says, or NC_DEFINED.
 */
enum nc_cause nc_fp_nondeterminism(const struct nc_machine *machine, double value,
                                   unsigned bit_size, unsigned controls);
/* In a perturbed run, varies a conversion from the number `x`, of `src_size` bits if it
 * is a float and else 0, to the float `dest`.
 */
enum nc_cause nc_perturb_conversion(struct nc_machine *machine, double x, unsigned src_size,
                                    struct nc_value *dest, unsigned dest_size, bool exact);
/* In a perturbed run, moves a float by a few rounding errors of a number of size `scale`. */
void nc_add_noise(struct nc_machine *machine, struct nc_value *value, unsigned bit_size,
                  double scale);
unsigned nc_mantissa_bits(unsigned bit_size);
