/* SPDX-License-Identifier: MIT */

/* The binding map of a compute shader, from the variables that it declares. */
#pragma once

#include "corpus/bindings.h"

/* What a buffer's start is promised to be a multiple of. */
#define NC_BLOCK_ALIGNMENT 256

/* How many elements a descriptor array of no stated length is given. */
#define NC_UNSIZED_DESCRIPTORS 4

/* Whether the variable is a buffer, image, texture or sampler, or an array of them. */
bool nc_is_descriptor(const nir_variable *var);

uint64_t nc_num_descriptors(const nir_variable *var);

/* The kind of slot that a driver keeps it in. A texture may be in a sampler's slot as well. */
enum nc_home nc_descriptor_home(const nir_variable *var);

/* Whether it is a sampler, or a texture that comes with one. */
bool nc_descriptor_samples(const nir_variable *var);

/* The argument for a variable of any type, or for each element of an array of descriptors. */
struct nc_arg nc_arg_for_variable(const nir_variable *var);

/* Adds an argument for each element of each descriptor, by set and binding, and then one for the
 * push constants. Each gets its descriptor as a home, and also the slot that it would have in a
 * gallium driver, where UBO 0 is kept for the push constants.
 */
void nc_bind_descriptors(struct nc_bindings *bindings, const nir_shader *shader);
