/* SPDX-License-Identifier: MIT */

/* What decode.c, which does control flow, shares with the files that decode single instructions. */
#pragma once

#include "interp/program.h"

/* What lies on the way from a deref up to its variable or its first cast, itself included. */
struct nc_deref_chain {
   const nir_deref_instr *top;
   const nir_deref_instr *claimant; /* the nearest cast that claims an alignment, or NULL */
   nir_deref_instr *strider;        /* the nearest that is no pointer arithmetic */
   bool has_member;
};

struct nc_function {
   nir_function_impl *impl;
   uint32_t *registers;           /* by SSA index */
   struct nc_deref_chain *chains; /* likewise; NULL until there is a deref */
   uint32_t *params;              /* the first register of each */
   uint32_t start;
   unsigned height; /* of the calls below it; 0 while they are being followed */
};

struct nc_decoder {
   struct nc_program *program;
   linear_ctx *arena; /* lives as long as the program */
   struct util_dynarray ops, registers;
   struct hash_table *functions; /* struct nc_function, by impl */
   struct util_dynarray impls;   /* those that a launch can reach, each after those that it calls */
   struct nc_function *function; /* being decoded */
   const struct nc_watchpoints *watchpoints; /* or NULL */
};

static inline uint32_t
nc_register(const struct nc_decoder *decoder, const nir_def *def)
{
   return decoder->function->registers[def->index];
}

/* What a register holds when an invocation starts. */
static inline struct nc_value *
nc_preset(struct nc_decoder *decoder, uint32_t reg)
{
   return util_dynarray_element(&decoder->registers, struct nc_value, reg);
}

static inline uint32_t
nc_next_op(const struct nc_decoder *decoder)
{
   return util_dynarray_num_elements(&decoder->ops, struct nc_op);
}

/* The first of `count` new registers, which hold 0. */
uint32_t nc_new_registers(struct nc_decoder *decoder, unsigned count);
void nc_emit(struct nc_decoder *decoder, struct nc_op op);
void nc_emit_moves(struct nc_decoder *decoder, nir_instr *instr, uint32_t dest, uint32_t src,
                   unsigned count);
/* Emits a whole instruction. The caller fills in the registers of its sources. */
struct nc_decoded_instr *nc_emit_instr(struct nc_decoder *decoder, enum nc_code code,
                                       nir_instr *instr, nc_handler run, unsigned num_srcs);

/* For nc_watchpoints::place. `run` finds `data` in inv->current. If it is `convergent`, it waits
 * for the subgroup, as such an intrinsic does.
 */
void nc_emit_watchpoint(struct nc_decoder *decoder, nc_handler run, const void *data,
                        bool convergent);

void nc_decode_alu(struct nc_decoder *decoder, nir_alu_instr *alu);
void nc_decode_deref(struct nc_decoder *decoder, nir_deref_instr *deref);
const struct nc_pointer *nc_decode_pointer(struct nc_decoder *decoder, nir_deref_instr *deref);
void nc_decode_intrinsic(struct nc_decoder *decoder, nir_intrinsic_instr *intr);
void nc_decode_tex(struct nc_decoder *decoder, nir_tex_instr *tex);

/* io.c */
void nc_decode_io(struct nc_program *program);
/* Returns the value of a pointer to it. */
uint64_t nc_decode_io_variable(struct nc_decoder *decoder, const nir_variable *var);
/* Follows the decoding of each intrinsic of a graphics shader. */
void nc_decode_graphics_intrinsic(struct nc_decoder *decoder, nir_intrinsic_instr *intr);

/* neighbours.c: decodes them if that has not been done, and adds what they use to its features. */
void nc_decode_neighbours(struct nc_program *program);
/* decode.c: one of them, whose nc_program::first_op is 1 + its stage, shifted by this. */
#define NC_NEIGHBOUR_SHIFT 24
struct nc_program *nc_decode_neighbour(void *mem_ctx, const struct nc_stage *stage,
                                       const nir_shader *library);
