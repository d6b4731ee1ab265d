/* SPDX-License-Identifier: MIT */

/* How to teach the executor an intrinsic. The executor's own are written the same way.
 *
 * A driver_*.c file defines one table of rows, listed in intrinsics.c. A row's function runs the
 * intrinsic for one invocation: it reads sources with nc_src(), and either writes nc_dest() or
 * names a place in memory and has it accessed. Undefined values, bounds, alignment claims and races
 * are then taken care of. r600.c is a short example.
 */
#pragma once

#include "interp/value.h"
#include "ir/interface/interface.h"

struct nc_invocation;
struct nc_pointer;
struct nc_decoded_instr;

typedef void (*nc_handler)(struct nc_invocation *inv, const struct nc_decoded_instr *decoded);

/* An intrinsic or texture instruction, decoded. Indices that it lacks are 0. */
struct nc_decoded_instr {
   nir_intrinsic_instr *intr; /* NULL for a texture instruction */
   nir_instr *instr;
   nc_handler run;
   uint32_t op;                  /* its number in the program */
   uint32_t dest;                /* the register of its result's first component */
   uint32_t *srcs;               /* likewise for each source */
   uint8_t components, bit_size; /* of its result */
   uint8_t offset_shift;
   bool atomic;      /* by its access flags */
   bool speculative; /* may be given a bad address */
   int32_t base;
   uint32_t write_mask; /* all ones if it has none */
   uint32_t align_mul, align_offset;
   const struct nc_pointer *pointers[2]; /* for the first two sources, if they are derefs */
};

struct nc_intrinsic {
   nir_intrinsic_op op;
   nc_handler run; /* NULL ends a table */
   /* It waits for the rest of its subgroup, whose values it may then read: see nc_lane(). */
   bool convergent;
   /* Optional. A row that gives a common intrinsic another meaning says when it does. */
   bool (*applies)(const nir_intrinsic_instr *intr, const nir_shader *shader,
                   const struct nc_interface *interface);
};

extern const struct nc_intrinsic nc_r600_intrinsics[], nc_brw_intrinsics[], nc_ir3_intrinsics[],
   nc_panfrost_intrinsics[];

/* Values. Each of these points to a first component, and the others follow it. */

const struct nc_value *nc_src(const struct nc_invocation *inv,
                              const struct nc_decoded_instr *decoded, unsigned src);
struct nc_value *nc_dest(struct nc_invocation *inv, const struct nc_decoded_instr *decoded);

/* Sets a component of the result to `bits`, cut to its size. */
void nc_give(struct nc_invocation *inv, const struct nc_decoded_instr *decoded, unsigned component,
             uint64_t bits);

/* A row's function for an intrinsic that does nothing that can be seen. */
void nc_do_nothing(struct nc_invocation *inv, const struct nc_decoded_instr *decoded);

/* Ends the run as one that cannot be compared. `reason` is kept, not copied. */
void nc_abandon_run(struct nc_invocation *inv, const char *reason);

/* A system value as its intrinsic loads it. Gives up on one that it does not know. */
uint64_t nc_system_value(struct nc_invocation *inv, gl_system_value value, unsigned component);

/* A scalar ALU operation on one or two operands of `bit_size` bits. */
struct nc_value nc_compute(struct nc_invocation *inv, nir_op op, unsigned bit_size,
                           struct nc_value a, struct nc_value b);

/* In a convergent row: the invocation in that lane of the subgroup, or NULL if it is inactive. */
const struct nc_invocation *nc_lane(const struct nc_invocation *inv, uint64_t lane);

/* Memory. */

enum nc_space {
   NC_SPACE_GLOBAL, /* the offset is an address */
   NC_SPACE_SHARED,
   NC_SPACE_SCRATCH, /* this invocation's own */
   NC_SPACE_CONSTANT_DATA,
   NC_SPACE_INPUT, /* NC_LOCATION_INPUT */
   NC_SPACE_UBO,
   NC_SPACE_SSBO,
   NC_SPACE_DRIVER, /* NC_LOCATION_DRIVER_BYTES; a preamble may write it */
   NC_SPACE_PREAMBLE,
   NC_SPACE_UNIFORM, /* uniform variables */
};

struct nc_address {
   enum nc_space space;
   uint32_t block;      /* the slot or descriptor of a UBO or SSBO */
   uint64_t offset;     /* in bytes */
   uint32_t provenance; /* not 0 if the address is undefined */
};

/* `addr`, `offset` * `unit` bytes further on. */
static inline struct nc_address
nc_advance(struct nc_address addr, const struct nc_value *offset, unsigned unit)
{
   addr.offset += offset->bits * unit;
   if (unlikely(offset->undefined))
      addr.provenance = nc_provenance_join(addr.provenance, offset->provenance);
   return addr;
}

/* The place at byte `offset` * `unit` + `base`. Outside NC_SPACE_GLOBAL it wraps at 32 bits. */
static inline struct nc_address
nc_address(enum nc_space space, const struct nc_value *offset, unsigned unit, int64_t base)
{
   return nc_advance((struct nc_address){.space = space, .offset = base}, offset, unit);
}

/* The same, in the UBO or SSBO `block`. */
static inline struct nc_address
nc_block_address(enum nc_space space, const struct nc_value *block, const struct nc_value *offset,
                 unsigned unit, int64_t base)
{
   struct nc_address addr = nc_advance(nc_address(space, offset, unit, base), block, 0);
   addr.block = block->bits;
   return addr;
}

/* The place at an address given as two 32-bit halves, low first. */
static inline struct nc_address
nc_split_address(const struct nc_value *halves)
{
   return nc_advance(nc_address(NC_SPACE_GLOBAL, &halves[0], 1, halves[1].bits << 32), &halves[1],
                     0);
}

/* Whole accesses. They check the site's alignment claim against the place. */
void nc_load(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
             struct nc_address addr);
/* Stores the components of source `src` that the write mask names. */
void nc_store(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
              struct nc_address addr, unsigned src);
/* `operand` is the value to combine, or to compare with; only a swap has `replacement`. */
void nc_atomic(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
               struct nc_address addr, const struct nc_value *operand,
               const struct nc_value *replacement);

/* One scalar, for accesses of other shapes. No claim is checked. */
struct nc_value nc_load_scalar(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
                               struct nc_address addr, unsigned bit_size);
void nc_store_scalar(struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
                     struct nc_address addr, unsigned bit_size, struct nc_value value);

uint32_t nc_block_size(struct nc_invocation *inv, enum nc_space space, uint32_t block);

/* Whether this texture instruction has r600's packed coordinates; if so, unpacks them. */
bool nc_r600_tex_coords(const struct nc_invocation *inv, const struct nc_decoded_instr *decoded,
                        struct nc_value coords[3]);
