/* SPDX-License-Identifier: MIT */

/* The kernel generator. A kernel is a list of statements, each of which takes values from those in
 * scope and leaves new ones; whatever nothing has used by the end of its scope is stored.
 *
 * Kernels are free of undefined behaviour by construction. An invocation writes only memory of its
 * own, indices are masked, variables are filled before use, and loops count to a small bound.
 */
#pragma once

#include "fuzz/byte_stream.h"
#include "passes/target.h"

#define NC_GEN_MAX_VALUES 128
#define NC_GEN_MAX_OBJECTS 12

/* The input buffer has an area for integers and one for each size of float. */
#define NC_GEN_AREA_BYTES 256
/* For each invocation: room for results, and for objects in global memory and in an SSBO. */
#define NC_GEN_OUTPUT_BYTES 1024
#define NC_GEN_MEMORY_BYTES 256

struct nc_operand {
   nir_def *def;
   nir_alu_type kind; /* nir_type_int, nir_type_float or nir_type_bool */
   bool rounded;      /* float arithmetic went into it, so it steers no branch and no address */
};

/* A variable, or a piece of a buffer. */
struct nc_object {
   nir_variable *var;
   nir_def *pointer; /* if there is no variable */
   nir_variable_mode mode;
   const struct glsl_type *type, *bare_type; /* the second has no explicit layout */
   unsigned align;
   bool writable;
   bool solid; /* every byte is defined, padding too, so it can be read as any type */
};

/* What a kernel would like of the pipeline that it goes through. */
struct nc_wishes {
   const char *pass;    /* one whose rules it was made from, or NULL */
   const char *options; /* the compiler options that those rules ask for, or NULL */
};

struct nc_gen {
   nir_builder b;
   struct nc_byte_stream *stream;
   const struct nc_target *target;
   bool portable; /* only what OpenCL's front end could give a driver */
   const char *focus;
   struct nc_wishes wishes;

   /* The kernel's style, chosen once: few sizes and widths make parts that fit together. */
   unsigned usual_bit_size, usual_width, statement_kinds;

   unsigned invocations;
   /* Addresses, and the invocation's number. NULL in a shader that is only being mutated. */
   nir_def *input, *output, *memory, *invocation;
   nir_def *zero;                           /* an argument that is zero, which no pass can know */
   const struct glsl_type *vector_argument; /* or NULL */
   unsigned output_used;
   bool uses_buffers, bounded_buffers, uses_generic_pointers;

   int budget; /* statements */
   unsigned depth, loop_depth;
   bool in_helper;
   nir_loop *continuable; /* the innermost loop, if it may have a `continue` */
   struct nc_operand values[NC_GEN_MAX_VALUES];
   unsigned num_values;
   struct nc_object objects[NC_GEN_MAX_OBJECTS];
   unsigned num_objects;
};

/* values.c */

void nc_gen_init(struct nc_gen *g, struct nc_byte_stream *stream, const struct nc_target *target);
unsigned nc_gen_bit_size(struct nc_gen *g, nir_alu_type kind);
bool nc_gen_has_type(const struct nc_gen *g, nir_alu_type kind, unsigned bit_size);
unsigned nc_gen_width(struct nc_gen *g);
nir_alu_type nc_gen_kind_of(nir_alu_type type);

uint64_t nc_edge_integer(uint64_t random, unsigned bit_size);
double nc_edge_float(uint64_t random);
nir_def *nc_gen_constant(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width);

/* A value in scope, adapted if need be; or a new input or constant. */
struct nc_operand nc_gen_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size,
                               unsigned width);
/* Likewise an integer, or for one bit a Boolean, that is not rounded. */
nir_def *nc_gen_exact(struct nc_gen *g, unsigned bit_size, unsigned width);
/* An index that is not a constant, below `count`. */
nir_def *nc_gen_index(struct nc_gen *g, unsigned count, unsigned bit_size);

void nc_gen_keep(struct nc_gen *g, struct nc_operand value);
/* Stores the unused values after the first `count`, and forgets all of those. */
void nc_gen_end_scope(struct nc_gen *g, unsigned count);

/* alu.c */

/* Whether the generator may use this opcode for its target. */
bool nc_gen_allows(const struct nc_gen *g, nir_op op);
/* Whether the opcode means something with this size for its unsized operands. */
bool nc_gen_fits(const struct nc_gen *g, nir_op op, unsigned bit_size);
unsigned nc_gen_fitting_size(const struct nc_gen *g, nir_op op, unsigned wanted);
/* Builds `op`, first bringing its sources into the range where it is defined. */
struct nc_operand nc_gen_apply(struct nc_gen *g, nir_op op, struct nc_operand *srcs);
bool nc_op_rounds(nir_op op);
/* If the second source must be a constant that picks a byte or word, how many there are; or 0. */
unsigned nc_op_fields(nir_op op, unsigned bit_size);

/* Statements. */
void nc_gen_operation(struct nc_gen *g);
void nc_gen_conversion(struct nc_gen *g);
void nc_gen_shuffle(struct nc_gen *g);
void nc_gen_rule(struct nc_gen *g);
void nc_gen_access(struct nc_gen *g);
void nc_gen_neighbours(struct nc_gen *g);
void nc_gen_copy(struct nc_gen *g);
void nc_gen_if(struct nc_gen *g);
void nc_gen_loop(struct nc_gen *g);
void nc_gen_jump(struct nc_gen *g);
void nc_gen_dead_code(struct nc_gen *g);
void nc_gen_call(struct nc_gen *g);
void nc_gen_system_value(struct nc_gen *g);
void nc_gen_subgroup(struct nc_gen *g);
void nc_gen_barrier(struct nc_gen *g);

/* objects.c: adds an object at the builder's cursor, and fills it. */
void nc_gen_object(struct nc_gen *g);
const struct glsl_type *nc_gen_vector_type(struct nc_gen *g, unsigned max_bytes);
nir_deref_instr *nc_gen_root(struct nc_gen *g, const struct nc_object *object);

/* kernel.c: up to `count` statements in a scope of their own. */
void nc_gen_block(struct nc_gen *g, unsigned count);
void nc_gen_statement(struct nc_gen *g);
