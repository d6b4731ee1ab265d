/* SPDX-License-Identifier: MIT */

/* The interface of a shader, from the variables that it declares. */
#pragma once

#include "ir/interface/interface.h"

/* What a buffer's start is promised to be a multiple of. */
#define NC_BLOCK_ALIGNMENT 256

/* How many elements a descriptor array of no stated length is given in a test. */
#define NC_UNSIZED_DESCRIPTORS 4

#define NC_NUM_SLOT_KINDS (NC_LOCATION_SAMPLER + 1)

/* descriptors.c */

/* Whether the variable is a buffer, image, texture or sampler, or an array of them. */
bool nc_is_descriptor(const nir_variable *var);

uint64_t nc_num_descriptors(const nir_variable *var);

/* The kind of slot that a driver keeps it in. A texture may be in a sampler's slot as well. */
enum nc_location nc_descriptor_location(const nir_variable *var);

/* Whether it is a sampler, or a texture that comes with one. */
bool nc_descriptor_samples(const nir_variable *var);

/* Variables of several types may share a binding, of which an application uses one at a time. */
struct nc_descriptor_type {
   enum nc_location location;
   enum glsl_sampler_dim dim; /* of an image or texture */
   bool array;
};

struct nc_descriptor_type nc_variable_descriptor_type(const nir_variable *var);
struct nc_descriptor_type nc_arg_descriptor_type(const struct nc_interface *interface,
                                                 unsigned arg);
/* Of a vulkan_resource_index. */
struct nc_descriptor_type nc_index_descriptor_type(const nir_intrinsic_instr *intrin);
/* As strcmp() does. */
int nc_compare_descriptor_types(struct nc_descriptor_type a, struct nc_descriptor_type b);

/* The row for an element of a binding, or NULL. The type only chooses among several. */
const struct nc_binding *nc_find_descriptor(const struct nc_interface *interface, uint32_t set,
                                            uint32_t binding, uint32_t element,
                                            struct nc_descriptor_type type);

/* variable_args.c */

/* The argument for a variable of any type, or for each element of an array of descriptors. */
struct nc_arg nc_arg_for_variable(const nir_variable *var);
/* The same with its hints, in a pipeline that uses buffer `addresses`, or is for `graphics`. */
struct nc_arg nc_arg_for_descriptor(const nir_variable *var, bool addresses, bool graphics);

/* Sets the hints for inventing an argument's bytes, which hold a `type` with an explicit layout. */
void nc_describe_contents(struct nc_arg *arg, const glsl_type *type);

/* bind_descriptors.c */

/* Adds an argument for each element of each descriptor, by set and binding, and then one for the
 * push constants. Each gets its descriptor as a location, and also the slot that it would have in a
 * gallium driver, where UBO 0 is kept for the push constants.
 *
 * An array of no stated length may be indexed with anything. So, as an application may, we fill it
 * with a few resources that repeat: as many as fit in `slots`, which has NC_NUM_SLOT_KINDS limits,
 * or NC_UNSIZED_DESCRIPTORS if that is NULL. The same goes for an array too long for `slots`.
 *
 * `shaders` are the stages of one pipeline, which share their descriptors. NULL ends them.
 */
void nc_bind_descriptors(struct nc_interface *interface, const nir_shader *const *shaders,
                         const unsigned *slots);
