/* SPDX-License-Identifier: MIT */

/* A shader decoded for running: a flat list of scalar operations on numbered registers.
 *
 * Every component of every SSA value has a register of its own. NIR has no recursion, so that holds
 * across functions too. Constants and the addresses of variables cost nothing at run time: they are
 * in the registers before an invocation starts. Phis become moves on the edges that lead to them.
 */
#pragma once

#include "interp/alu/fast_paths.h"
#include "interp/memory/layout.h"
#include "interp/value.h"

struct nc_invocation;
struct nc_decoded_instr;

typedef void (*nc_handler)(struct nc_invocation *inv);

/* An intrinsic or texture instruction, decoded. Indices that it lacks are 0. */
struct nc_decoded_instr {
   nir_intrinsic_instr *intr; /* NULL for a texture instruction */
   nir_instr *instr;
   nc_handler run;
   uint32_t op;                  /* its number in the program */
   uint32_t dest;                /* the register of its result's first component */
   uint32_t *srcs;               /* likewise for each source */
   uint16_t *read_masks;         /* of each source's components; not for an ALU instruction */
   uint8_t components, bit_size; /* of its result */
   uint8_t num_srcs, offset_shift;
   bool atomic;      /* by its access flags */
   bool speculative; /* may be given a bad address */
   bool reorderable;
   int32_t base;
   uint32_t write_mask; /* all ones if it has none */
   uint32_t align_mul, align_offset;
   const struct nc_pointer *pointers[2]; /* for the first two sources, if they are derefs */
   const void *data;                     /* of a watchpoint */
};

#define NC_FAST_PATH_CODE(name, ...) NC_OP_##name,

enum nc_code {
   NC_OP_ALU, /* one component of an ALU instruction, as are the fast paths */
   NC_FAST_PATHS(NC_FAST_PATH_CODE)
   NC_OP_ALU_VECTOR, /* a whole ALU instruction whose components are not independent */
   NC_OP_MOVE,
   NC_OP_INDEX,  /* src[0] + src[1] * the number src[2]; if src[3], nc_index_descriptors() */
   NC_OP_FORGET, /* makes the src[0] registers from dest on undefined */
   NC_OP_INSTR,
   NC_OP_CONVERGENT, /* an intrinsic that its subgroup runs together */
   NC_OP_BARRIER,
   NC_OP_ENTER,  /* resets the private variables src[0] to src[1] - 1 */
   NC_OP_JUMP,   /* to dest */
   NC_OP_LOOP,   /* back to dest; src[1] is where the loop ends */
   NC_OP_BRANCH, /* to dest if src[0], else to src[1] */
   NC_OP_CALL,   /* to dest */
   NC_OP_RETURN,
   NC_OP_HALT,
};

struct nc_op {
   uint8_t code;
   uint8_t bit_size; /* of the first source; for NC_OP_INDEX, of the index */
   uint32_t dest;
   uint32_t src[4];
   uint64_t mask; /* of the result */
   union {
      nir_instr *instr;
      const struct nc_decoded_instr *decoded; /* for NC_OP_INSTR, _CONVERGENT and _ALU_VECTOR */
   };
};

/* An array index that a deref chain uses, or a wildcard. */
struct nc_subscript {
   uint32_t index; /* its register */
   uint8_t bit_size;
   uint32_t length, stride;
};

/* What is known, before running, of a deref that is accessed. */
struct nc_pointer {
   const nir_deref_instr *deref;
   const glsl_type *type; /* with the layout that it has there */
   uint32_t address;      /* its first register */
   uint32_t stride;       /* between a vector's components */
   /* As in `deref`, which is seldom in the processor's cache. */
   nir_variable_mode modes;
   uint8_t components, bit_size;
   const struct nc_var_range *root;
   /* The alignment claim that holds for it, on the pointer in register `claimed`. */
   const nir_deref_instr *claimant;
   uint32_t claimed, align_mul, align_offset;
   struct nc_subscript *subscripts, *wildcards; /* wildcards: the outermost first */
   unsigned num_subscripts, num_wildcards;
};

/* A register that holds a variable's address from the start. */
struct nc_variable_address {
   uint32_t reg;
   const nir_variable *var;
};

/* A program is a ralloc context. It points into its shader and interface. */
struct nc_program {
   const nir_shader *shader, *library;
   const struct nc_interface *interface;
   const char *error; /* why it cannot be run, or NULL */

   struct nc_op *ops;
   const struct nc_fast_op *fast_ops; /* one for each; see fast_ops.h */
   unsigned num_ops;
   uint32_t entry, preamble;   /* `preamble` is 0 if there is none */
   struct nc_value *registers; /* as an invocation finds them */
   unsigned num_registers;
   struct nc_variables *variables;
   struct util_dynarray addresses; /* struct nc_variable_address */
   uint32_t shuffle;
   struct nc_io_variables *io; /* see stages/io.h; NULL unless it is a graphics shader */
   /* Added to the number of an operation where a run records it. Only a neighbour's is not 0. */
   uint32_t first_op;

   bool has_barriers, has_subgroups, has_atomics, has_floats;
   bool restricts_aliasing; /* a buffer or image that it could write is restrict or not writeable */
   bool reads_buffer_size, reads_global_offset;
};

static inline uint32_t
nc_op_number(const struct nc_program *program, const struct nc_op *op)
{
   return program->first_op + (op - program->ops);
}

#define NC_MAX_CALL_DEPTH 64

/* Functions that the shader only declares are taken from `library`, which may be NULL. For
 * `shuffle`, see nc_place_variables(). Never NULL.
 */
struct nc_program *nc_decode(void *mem_ctx, const nir_shader *shader,
                             const struct nc_interface *interface, const nir_shader *library,
                             uint32_t shuffle);

/* A watchpoint is a caller's function among a program's operations. Unlike a monitor's on_def, it
 * costs nothing elsewhere. `place` is called at the start of each block, once its phis have their
 * values, with `after` NULL; and after each instruction but a jump.
 */
struct nc_decoder;
struct nc_watchpoints {
   void (*place)(void *data, struct nc_decoder *decoder, nir_block *block, nir_instr *after);
   void *data;
};

struct nc_program *nc_decode_watched(void *mem_ctx, const nir_shader *shader,
                                     const struct nc_interface *interface,
                                     const nir_shader *library,
                                     const struct nc_watchpoints *watchpoints);

/* Lists the program and its neighbours in the order in which they run, and returns their number. */
unsigned nc_list_programs(const struct nc_program *program,
                          const struct nc_program *stages[NC_MAX_STAGES + 1]);

/* The instruction that an operation came from, or NULL. It may be a neighbour's. */
const nir_instr *nc_op_instr(const struct nc_program *program, uint32_t op);

/* A pointer to a system value's variable is its gl_system_value times this. */
#define NC_SYSTEM_VALUE_SIZE 256

/* An image or a sampler is a number: one of these bits with an argument or a sampler's state.
 * Smaller numbers are slots.
 */
#define NC_HANDLE_ARG 0x50000000u
#define NC_HANDLE_SAMPLER 0x60000000u
#define NC_HANDLE_MASK 0xfff00000u

/* The handle of what a row binds. */
uint32_t nc_handle(const struct nc_binding *row);

/* Fills `def`'s components with a pointer to the buffer of an argument, in the address format that
 * its shape suggests. A `size` is only part of some formats.
 */
void nc_buffer_pointer(struct nc_value *value, const nir_def *def,
                       const struct nc_interface *interface, unsigned arg, uint32_t size);
/* The argument that such a pointer's block index stands for, or -1 if it is a slot. */
int nc_block_arg(const struct nc_interface *interface, uint32_t block);
