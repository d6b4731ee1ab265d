/* SPDX-License-Identifier: MIT */

/* The stages' hooks, for a shader that has AMD's rows in its interface. */
#pragma once

#include "interp/stages/hooks.h"
#include "ir/interface/amd.h"

/* vertex_fetch.c: what the attribute's format leaves of the launch's value. */
struct nc_value nc_amd_fit_attribute(const struct nc_invocation *inv, const struct nc_io *io,
                                     struct nc_value value);

/* colours.c */
void nc_amd_finish_fragment(struct nc_invocation *inv);

/* culling.c: after the group of a vertex or evaluation shader. */
void nc_amd_cull_primitives(struct nc_invocation *inv);

/* exports.c: returns whether transform feedback is still to capture the vertex. */
bool nc_amd_finish_vertex(struct nc_invocation *inv);

/* geometry.c: runs `count` invocations of a geometry shader in such workgroups. */
void nc_amd_run_geometry(struct nc_machine *machine, void *mem_ctx,
                         const struct nc_primitive *inputs, unsigned count);

/* patches.c: after a control shader's group. */
void nc_amd_end_patch(struct nc_machine *machine);
