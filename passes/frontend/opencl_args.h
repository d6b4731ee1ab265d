/* SPDX-License-Identifier: MIT */

/* Where the OpenCL front end keeps a kernel's arguments, its own hidden ones included. Each of
 * these keeps the interface true.
 */
#pragma once

#include "passes/pipeline.h"

/* Argument N is the variable at location N. */
void nc_opencl_bind_variables(struct nc_interface *interface);

/* Gives the inline samplers the locations after the arguments. */
void nc_opencl_place_inline_samplers(struct nc_stage *stage);

/* nir_lower_cl_images, which numbers images, textures and samplers. */
void nc_opencl_number_images(struct nc_stage *stage, bool as_deref);

/* Adds an argument for each value that the shader needs of the runtime, like the global offset. */
void nc_opencl_add_hidden_args(struct nc_stage *stage);

/* Makes the shader read those values from those arguments. */
void nc_opencl_use_hidden_args(struct nc_stage *stage);

/* Records the offsets that the arguments have been given. */
void nc_opencl_bind_input(struct nc_stage *stage);

/* Weakens each argument's alignment claim to the size of its component. */
void nc_opencl_align_args_naturally(struct nc_stage *stage);

/* Moves the arguments to UBO 0. */
void nc_opencl_args_to_ubo(struct nc_stage *stage);
