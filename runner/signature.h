/* SPDX-License-Identifier: MIT */

/* Turning a diagnostic into a finding, whose signature is the same wherever that bug shows. */
#pragma once

#include "runner/case/shared_state.h"

struct nc_finding nc_finding_create(void *mem_ctx, const struct nc_blame *blame,
                                    const struct nc_diagnostic *diagnostic);

/* A signature may end in this and a cause, which tells apart two bugs that fail in the same way. */
#define NC_CAUSE_SEPARATOR ".."

struct nc_finding nc_finding_with_cause(void *mem_ctx, struct nc_finding finding,
                                        const char *opcode);

/* What a signature asks for. It points into the signature, and is all zeros for NULL. Its check is
 * NC_NUM_CHECKS if the text names none. */
struct nc_goal nc_goal_parse(const char *signature);

/* Whether `listed`, from a baseline, a reproducer or the command line, stands for the finding
 * `signature`: it is that signature, or that signature without its cause.
 */
bool nc_signature_covers(const char *listed, const char *signature);

/* Passes such as nir_shader_intrinsics_pass only run their caller's callback. */
bool nc_is_helper_pass(const char *pass);
