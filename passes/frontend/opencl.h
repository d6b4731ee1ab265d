/* SPDX-License-Identifier: MIT */

/* The OpenCL front end: a model of rusticl's, from SPIR-V to what a driver is given. */
#pragma once

#include "passes/target.h"

/* spirv_to_nir, and the binding map for its arguments. */
void nc_opencl_read_spirv(struct nc_pipeline *pipeline);

/* The stages that follow, in order. */

/* Links libclc, inlines every call, lowers printf and optimises. */
void nc_opencl_inline(struct nc_pipeline *pipeline);
/* Numbers images and samplers, gathers constant data and lowers system values. */
void nc_opencl_bind(struct nc_pipeline *pipeline);
/* Gives every variable an explicit type and an offset, and lowers memcpy. */
void nc_opencl_lay_out(struct nc_pipeline *pipeline);
/* Turns derefs into addresses, and arguments into kernel input or a UBO. */
void nc_opencl_lower_io(struct nc_pipeline *pipeline);

/* All of the above, with the target's `on_variables` after inlining. */
void nc_opencl_front_end(struct nc_pipeline *pipeline);

/* libclc if `module` needs it and it is installed, else NULL. */
const struct nc_libclc *nc_opencl_library(const struct nc_module *module);
