/* SPDX-License-Identifier: MIT */

/* What keeps a reduced shader honest. A step cannot be blamed for what it does with a shader that
 * has undefined behaviour, or that no pipeline would give it.
 */
#pragma once

#include "reducer/nir/specimen.h"
#include "runner/case.h"

/* A ralloc context. */
struct nc_soundness;

/* Takes the step's real input as the standard, and gives it a launch if it has none. `call` is the
 * step as a chain, or NULL.
 */
struct nc_soundness *nc_soundness_create(void *mem_ctx, const struct nc_case *c,
                                         struct nc_specimen *input, const char *call);

/* Whether the specimen is valid, meets the step's preconditions, and has no kind of instruction
 * that the real input lacked.
 */
bool nc_soundness_admits(const struct nc_soundness *soundness, struct nc_specimen *specimen);

/* Whether it has no kind of fault, and no more false alignment claims, than the last one for which
 * this was true. This runs the shader.
 */
bool nc_soundness_advance(struct nc_soundness *soundness, const struct nc_specimen *specimen);

/* Whether each kind of struct nc_kernel_fault in `faults` is also in `known`. */
bool nc_faults_are_among(const struct util_dynarray *faults, const struct util_dynarray *known);
