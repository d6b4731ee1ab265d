/* SPDX-License-Identifier: MIT */

/* Questions about a whole shader. None of these changes what it says. */
#pragma once

#include "ir/compat/compat.h"

/* The function that a launch runs, or NULL if there is no such function with a body. */
nir_function_impl *nc_entry_impl(const nir_shader *shader);

unsigned nc_count_instrs(const nir_shader *shader);

/* A hash of what the shader says, whatever its SSA numbers and addresses are. */
uint64_t nc_shader_hash(const nir_shader *shader);

/* A much cheaper hash, of one shader in place. It moves whenever the shader changes, unless
 * only bytes of an initialiser or of constant data do. It also moves when an instruction is
 * replaced by its twin, or gets another index while indices are valid.
 */
uint64_t nc_shader_fingerprint(const nir_shader *shader);

/* Hashes, for use within one process, of all that an instruction is but for its sources, and of all
 * that a variable is but for its name.
 */
uint64_t nc_instr_shape(nir_instr *instr);
uint64_t nc_variable_shape(const nir_variable *var);

/* Costs next to nothing, and moves when a value or a function is added. */
uint64_t nc_shader_stamp(const nir_shader *shader);

/* An instruction's opcode or intrinsic, or for the rest a word such as "phi" or "deref_cast". */
const char *nc_instr_name(const nir_instr *instr);

/* That name as a signature has it: a bug in f2u8 is the same bug in f2u32. */
const char *nc_opcode_kind(void *mem_ctx, const char *name);

/* Drops the function's metadata, and works out anew what is in `valid`. */
void nc_restore_metadata(nir_function_impl *impl, nir_metadata valid);

/* As nir_metadata_require() with nir_metadata_block_index, by nc_foreach_block(). */
void nc_require_block_indices(nir_function_impl *impl);

/* The block that follows in the text, or NULL. Mesa's iterators assert on the function at each
 * block, and to find it takes as long as the block is deep in ifs and loops.
 */
nir_block *nc_next_block(nir_block *block);

/* The same in a walk that reads the blocks' instructions, which are prefetched. */
nir_block *nc_walk_on(nir_block *block);

/* For structured and unstructured functions alike. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `block` is declared here. */
#define nc_foreach_block(block, impl)                                                              \
   for (nir_block *block = nir_start_block(impl); block; block = nc_walk_on(block))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Every instruction of every function. `break` leaves only the block. */
#define nc_foreach_instr(instr, shader)                                                            \
   nir_foreach_function_impl(nc_impl, shader)                                                      \
      nc_foreach_block(nc_block, nc_impl)                                                          \
         nir_foreach_instr(instr, nc_block)
