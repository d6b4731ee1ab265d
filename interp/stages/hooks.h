/* SPDX-License-Identifier: MIT */

/* Where a dialect takes part in running a stage, once its driver has lowered a shader to what the
 * hardware does around it.
 */
#pragma once

#include "interp/stages/graphics.h"

/* Every member but the first may be NULL. */
struct nc_stage_hooks {
   bool (*applies)(const struct nc_interface *interface);

   /* Whether it runs in the hardware's workgroups, which are larger than the API's and whose waves
    * meet only at barriers.
    */
   bool (*has_own_workgroups)(const struct nc_interface *interface);
   /* With those: the size of a mesh shader's, and `count` invocations of a geometry shader. */
   unsigned (*mesh_group_size)(const struct nc_interface *interface);
   void (*run_geometry)(struct nc_machine *machine, void *mem_ctx,
                        const struct nc_primitive *inputs, unsigned count);
   /* Whether a later step makes some other mesh of one with wrong counts or indices. */
   bool (*changes_wrong_meshes)(const struct nc_interface *interface);
   /* Whether a later step keeps of the streams after the first only what is captured. */
   bool (*drops_other_streams)(const struct nc_interface *interface);

   /* What the attribute's format leaves of the launch's value. */
   struct nc_value (*fit_attribute)(const struct nc_invocation *inv, const struct nc_io *io,
                                    struct nc_value value);
   /* Returns whether transform feedback is still to capture the vertex. */
   bool (*finish_vertex)(struct nc_invocation *inv);
   /* After a group of a vertex or evaluation shader, with any of its invocations. */
   void (*finish_vertices)(struct nc_invocation *inv);
   void (*finish_patch)(struct nc_machine *machine);
   void (*finish_fragment)(struct nc_invocation *inv);
};

/* Those of the dialect that applies. Never NULL. */
const struct nc_stage_hooks *nc_stage_hooks(const struct nc_machine *machine);

static inline bool
nc_has_own_workgroups(const struct nc_machine *machine)
{
   const struct nc_stage_hooks *hooks = nc_stage_hooks(machine);
   return hooks->has_own_workgroups && hooks->has_own_workgroups(machine->interface);
}
