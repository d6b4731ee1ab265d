/* SPDX-License-Identifier: MIT */

/* What the targets that follow a gallium driver into its back end have in common. */
#pragma once

#include "passes/target.h"

/* Whether the shader's results may depend on the size of a subgroup. */
bool nc_gallium_uses_subgroups(const nir_shader *shader);

/* What the API's front end does between finalize_nir and create_compute_state. */
void nc_gallium_after_finalize(nir_shader *shader);

/* Compiles `copy`, and returns the NIR that instruction selection was given, which may be `copy`
 * or a child of it. If the compiler turns the shader down, sets `skip` and returns NULL.
 */
typedef nir_shader *nc_back_end(struct nc_pipeline *pipeline, nir_shader *copy,
                                struct nc_interface *interface);

/* Runs a back end as a step, with the steps of its passes inside. It works on a copy, so the outer
 * step is blamed for nothing but a crash, and is reduced from what the driver would pass in.
 */
void nc_gallium_run_back_end(struct nc_pipeline *pipeline, struct nc_stage *stage, const char *name,
                             nc_back_end *back_end);

/* Gives whatever is in a slot of `location` a second one, `distance` further on. */
void nc_gallium_alias_slots(struct nc_interface *interface, enum nc_location location,
                            uint32_t distance);

/* Records that a driver's UBO holds a 32-bit vector at `offset`. */
void nc_gallium_bind_in_ubo(struct nc_interface *interface, enum nc_resource resource,
                            unsigned index, unsigned components, unsigned ubo, unsigned offset);
