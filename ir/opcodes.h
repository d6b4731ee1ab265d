/* SPDX-License-Identifier: MIT */

/* Which opcodes a shader has, and ridding it of some, to learn which of them a failure needs. */
#pragma once

#include "ir/compat/compat.h"

/* Whether its result can change with the size of a subgroup, or with who is in it. */
bool nc_depends_on_subgroup(const nir_intrinsic_instr *intr);

bool nc_has_intrinsic(const nir_shader *shader, nir_intrinsic_op op);
/* Whether the name of one of its intrinsics matches a pattern of the shell, such as "*scratch*". */
bool nc_has_intrinsic_like(const nir_shader *shader, const char *pattern);

/* Appends the kinds (const char *, see nc_opcode_kind()) of the shader's instructions of this type,
 * sorted and each once. Moves and the plain loads and stores of registers and derefs are left out,
 * here and below: what goes wrong with one of those lies in its operands.
 */
void nc_list_opcodes(nir_shader *shader, nir_instr_type type, struct util_dynarray *kinds);

/* Removes every instruction of this type but those of the `count` kinds in `kept`. An ALU result
 * becomes a plain conversion of one of its operands, so that the code before it stays alive; any
 * other becomes undefined. A load or store that is kept moves one 32-bit value, so that nothing
 * but its intrinsic is left of it. The metadata that was valid is valid again afterwards.
 */
void nc_keep_opcodes(nir_shader *shader, nir_instr_type type, const char *const *kept,
                     unsigned count);
