/* SPDX-License-Identifier: MIT */

/* The `contract` check: what every pass promises to the code around it. Stale metadata is found by
 * validate/invalid_ir.c, and output that varies by a second run.
 */
#pragma once

#include "validate/check.h"

/* For a step that reported progress: it must have said which metadata it keeps. Where it has not,
 * the metadata is dropped.
 */
void nc_check_metadata_reset(nir_shader *shader, struct nc_verdict *verdict);

/* For a step that reported none, and yet left `after`. */
void nc_report_silent_change(const struct nc_snapshot *before, const nir_shader *after,
                             struct nc_verdict *verdict);

/* A shader must survive cloning and serialization. `after` is a snapshot of `shader`, whose
 * nc_shader_hash() is `hash`.
 */
void nc_check_round_trips(const nir_shader *shader, uint64_t hash, const struct nc_snapshot *before,
                          struct nc_snapshot *after, struct nc_verdict *verdict);
