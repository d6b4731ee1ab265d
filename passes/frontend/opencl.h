/* SPDX-License-Identifier: MIT */

/* The OpenCL front end: a model of rusticl's, from SPIR-V to what a driver is given. */
#pragma once

#include "passes/target.h"

/* The parts that follow spirv_to_nir, in order. A chain can name each. */

/* Links libclc, inlines every call, lowers printf and optimises. */
nc_stage_func nc_opencl_inline;
/* Numbers images and samplers, gathers constant data and lowers system values. */
nc_stage_func nc_opencl_bind;
/* Gives every variable an explicit type and an offset, and lowers memcpy. */
nc_stage_func nc_opencl_lay_out;
/* Turns derefs into addresses, and arguments into kernel input or a UBO. */
nc_stage_func nc_opencl_lower_io;

/* libclc if `module` needs it and it is installed, else NULL. */
const struct nc_libclc *nc_opencl_library(const struct nc_module *module);
