/* SPDX-License-Identifier: MIT */

/* Where the OpenCL front end keeps a kernel's arguments, its own hidden ones included. Each of
 * these keeps the binding map true.
 */
#pragma once

#include "passes/target.h"

/* Argument N is the variable at location N. */
void nc_opencl_bind_variables(struct nc_pipeline *pipeline);

/* Gives the inline samplers the locations after the arguments. */
void nc_opencl_place_inline_samplers(struct nc_pipeline *pipeline);

/* nir_lower_cl_images, which numbers images, textures and samplers. */
void nc_opencl_number_images(struct nc_pipeline *pipeline);

/* Adds an argument for each thing that the shader needs of the runtime, such as the global offset.
 */
void nc_opencl_add_hidden_args(struct nc_pipeline *pipeline);

/* Makes the shader read those things from those arguments. */
void nc_opencl_use_hidden_args(struct nc_pipeline *pipeline);

/* Records the offsets that the arguments have been given. */
void nc_opencl_bind_input(struct nc_pipeline *pipeline);

/* Weakens each argument's alignment claim to the size of its component. */
void nc_opencl_align_args_naturally(struct nc_pipeline *pipeline);

/* Moves the arguments to UBO 0. */
void nc_opencl_args_to_ubo(struct nc_pipeline *pipeline);
