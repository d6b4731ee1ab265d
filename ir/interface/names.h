/* SPDX-License-Identifier: MIT */

/* GLSL knows its resources and varyings by name, and GL's linker gives them locations only late.
 * Until then a row in NC_LOCATION_NAME finds them: `slot` is a hash of the name, and `set` says
 * what kind of name it is.
 */
#pragma once

#include "ir/interface/interface.h"

enum nc_name_kind {
   /* Bytes of a value, laid out in vec4 slots; or the first of an array of textures or images,
    * which are consecutive arguments. One in a struct has the name "VARIABLE.MEMBER".
    */
   NC_NAME_OF_UNIFORM,
   NC_NAME_OF_BLOCK, /* the first of an array of buffers, likewise */
   /* An NC_RESOURCE_NUMBER: the location that stands in for the one that the linker will assign. */
   NC_NAME_OF_INPUT,
   NC_NAME_OF_OUTPUT,
   /* An NC_RESOURCE_NUMBER: 65,536 times the buffer, plus the offset there, to which transform
    * feedback writes the output's word at `offset`. That counts bytes, with no gaps between them.
    */
   NC_NAME_OF_CAPTURE,
};

uint32_t nc_name_hash(const char *name);

/* The first row with this name, or NULL. `name` may be NULL. */
const struct nc_binding *nc_find_named(const struct nc_interface *interface, enum nc_name_kind kind,
                                       const char *name);

/* `row`, with the name as its location. */
struct nc_binding nc_named_row(enum nc_name_kind kind, const char *name, struct nc_binding row);

/* Whether the row gives bytes to this uniform variable, by its name or by its location. */
bool nc_row_is_of_variable(const struct nc_binding *row, const nir_variable *var);

/* The name of the block that a variable is, is an array of or is a member of; or NULL. */
const char *nc_block_name(const nir_variable *var);

/* Whether the variable is a whole block, or an array of them. */
bool nc_is_block_instance(const nir_variable *var);

/* `type` with strides and offsets that give each vector its own vec4 slots. */
const glsl_type *nc_vec4_layout(const glsl_type *type);

/* The type whose layout says where the parts of a variable lie. */
const glsl_type *nc_variable_layout(const struct nc_interface *interface, const nir_variable *var);

/* The explicit type of a UBO's or SSBO's block, and where in that the variable starts. */
const glsl_type *nc_block_layout(const struct nc_interface *interface, const nir_variable *var);
uint32_t nc_offset_in_block(const struct nc_interface *interface, const nir_variable *var);

/* A uniform that is no struct, or an element of one: a part of an argument, or all of it. */
struct nc_uniform {
   const nir_variable *var;
   const glsl_type *type; /* with its layout, and no array */
   unsigned arg;
   uint32_t offset;
   uint32_t stride; /* to the next element */
};

/* Finds it by the name that GL's API has for it, such as "lights[2].colour" or "Block.member". */
bool nc_find_uniform(const struct nc_interface *interface, const nir_shader *shader,
                     const char *path, struct nc_uniform *uniform);

/* The name by which GL matches an input or output, or a `member` of one that is a block. */
char *nc_varying_name(void *mem_ctx, const nir_variable *var, unsigned member);

/* An input or output as it will be declared once it is linked: with its location, and a block with
 * the data of each member. That may be `var` itself.
 */
const nir_variable *nc_placed_variable(void *mem_ctx, const struct nc_interface *interface,
                                       const nir_variable *var);
