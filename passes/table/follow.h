/* SPDX-License-Identifier: MIT */

/* What a driver does beside a pass that changes what the shader must be given. */
#pragma once

#include "passes/table/table.h"

/* Makes the call, and brings the interface up to date. Returns the pass's progress. */
bool nc_call_and_follow(const struct nc_call *call, nir_shader *shader,
                        struct nc_interface *interface);

/* Whether its results may depend on which invocations share a subgroup or a quad. */
bool nc_sees_subgroups(const nir_shader *shader);

/* Each looks at the shader before its pass, and makes the interface that the shader will need. It
 * returns false if the pass is going to change this shader's results on purpose.
 */
bool nc_follow_nir_lower_cl_images(const struct nc_call *call, nir_shader *shader,
                                   struct nc_interface *interface);
bool nc_follow_nir_lower_uniforms_to_ubo(const struct nc_call *call, nir_shader *shader,
                                         struct nc_interface *interface);
bool nc_follow_nir_lower_workgroup_size(const struct nc_call *call, nir_shader *shader,
                                        struct nc_interface *interface);
