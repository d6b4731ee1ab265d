/* SPDX-License-Identifier: MIT */

/* To teach the interpreter an intrinsic, write a function and add a row to the table of its file.
 *
 * The function runs the intrinsic for one invocation: it reads sources with nc_src(), and either
 * writes nc_dest() or has an address accessed, see memory/access.h. A driver's own intrinsics go in
 * its dialect, of which drivers/r600.c is a short example.
 */
#pragma once

#include "interp/machine.h"

struct nc_intrinsic {
   nir_intrinsic_op op;
   const char *name; /* in place of `op`, for one that some Mesa that we build against may lack */
   nc_handler run;
   nir_intrinsic_op
      same_as; /* with `name`, in place of `run`: a common intrinsic that means the same */
   /* It waits for the rest of its subgroup, whose values it may then read: see nc_lane(). */
   bool convergent;
   /* Optional. A row that gives a common intrinsic another meaning says when it does. */
   bool (*applies)(const nir_intrinsic_instr *intr, const struct nc_program *program);
};

/* What a driver adds to NIR. Opcodes do not clash, so every dialect is there for every shader,
 * whether or not its target is built.
 */
struct nc_dialect {
   const struct nc_intrinsic *intrinsics;
   /* Optional. What runs a texture instruction in the driver's own form; NULL for any other. */
   nc_handler (*decode_tex)(const nir_tex_instr *tex);
   const struct nc_stage_hooks *stage_hooks; /* optional */
};

extern const struct nc_dialect nc_r600_dialect, nc_brw_dialect, nc_ir3_dialect, nc_panfrost_dialect,
   nc_amd_dialect, nc_amd_abi_dialect, nc_gl_dialect;
/* NULL ends it. */
extern const struct nc_dialect *const nc_dialects[];

/* A row of zeros ends a table. */
extern const struct nc_intrinsic nc_memory_intrinsics[], nc_deref_intrinsics[],
   nc_descriptor_intrinsics[], nc_system_intrinsics[], nc_subgroup_intrinsics[],
   nc_image_intrinsics[], nc_register_intrinsics[], nc_conversion_intrinsics[],
   nc_matrix_intrinsics[], nc_counter_intrinsics[];

/* Sets a component of the result to `bits`, cut to its size. */
static inline void
nc_give(struct nc_invocation *inv, unsigned component, uint64_t bits)
{
   nc_dest(inv)[component] = nc_defined(bits & nc_mask(inv->current->bit_size));
}

static inline unsigned
nc_subgroup_size(const struct nc_invocation *inv)
{
   return inv->machine->run->subgroup_size;
}

static inline unsigned
nc_own_lane(const struct nc_invocation *inv)
{
   return inv->index % nc_subgroup_size(inv);
}

/* In a convergent row: the invocation in that lane of the subgroup, or NULL if it is inactive. */
static inline const struct nc_invocation *
nc_lane(const struct nc_invocation *inv, uint64_t lane)
{
   return lane < nc_subgroup_size(inv) ? inv->machine->lanes[lane] : NULL;
}

/* Makes the whole result undefined: by `provenance`, or if that is 0, as out of bounds. */
void nc_give_undefined(struct nc_invocation *inv, uint32_t provenance);

/* A row's function for an intrinsic that does nothing that can be seen. */
void nc_do_nothing(struct nc_invocation *inv);
/* That of get_ssbo_size, in bytes. */
void nc_get_ssbo_size(struct nc_invocation *inv);

/* Finds what source 0 or 1 points to, and checks what its deref claims about it. To return the
 * result would copy it just after its members were stored, which stalls the processor.
 */
void nc_follow_deref(struct nc_invocation *inv, unsigned src, struct nc_resolved_address *resolved);
void nc_load_deref(struct nc_invocation *inv);
void nc_load_system_variable(struct nc_invocation *inv, uint64_t address);
