/* SPDX-License-Identifier: MIT */

/* Loads of a stage's inputs and stores to its outputs. Variables, lowered intrinsics and a driver's
 * own intrinsics all come down to these.
 */
#pragma once

#include "interp/intrinsics/intrinsics.h"
#include "ir/interface/io.h"

/* One scalar of an input or output. */
struct nc_io {
   struct nc_io_place place; /* as the shader numbers it */
   unsigned bit_size;
   nir_alu_type type; /* without a size; only a change of precision goes by it */
   bool has_vertex;   /* else it is the invocation's own, the patch's or the provoking vertex's */
   uint32_t vertex;   /* or primitive, or view */
   bool per_primitive, per_view;
   bool mediump, fetches_framebuffer, no_varying, no_sysval_output;
   unsigned stream;
   uint16_t xfb[2];     /* for each 32 bits: 1 + nc_xfb_place(), or 0 */
   uint32_t provenance; /* not 0 if an index is undefined or out of bounds */
};

struct nc_value nc_load_input(struct nc_invocation *inv, struct nc_io io);
struct nc_value nc_load_output(struct nc_invocation *inv, struct nc_io io);
void nc_store_output(struct nc_invocation *inv, struct nc_io io, struct nc_value value);

/* io_intrinsics.c: a component of the current instruction, which has IO semantics and a component.
 */
struct nc_io nc_intrinsic_io(const struct nc_invocation *inv, bool is_output,
                             const struct nc_value *offset, unsigned component);

/* interpolation.c */
enum nc_sample_point {
   NC_AT_CENTRE,
   NC_AT_CENTROID,
   NC_AT_OWN_SAMPLE,
   NC_AT_SAMPLE, /* that an operand numbers */
   NC_AT_OFFSET, /* from the centre, which the operand's two floats give */
};

static inline enum nc_sample_point
nc_declared_point(const struct nir_variable_data *data)
{
   return data->sample ? NC_AT_OWN_SAMPLE : data->centroid ? NC_AT_CENTROID : NC_AT_CENTRE;
}

/* Of a load_barycentric or an interp_deref. */
enum nc_sample_point nc_point_of_intrinsic(nir_intrinsic_op op);

/* The weights of the second and third vertex, as 32-bit floats. */
void nc_barycentrics(struct nc_invocation *inv, enum glsl_interp_mode mode,
                     enum nc_sample_point point, const struct nc_value *operand,
                     unsigned operand_bits, struct nc_value weights[2]);
struct nc_value nc_interpolate(struct nc_invocation *inv, struct nc_io io,
                               const struct nc_value weights[2]);

/* Makes them the result, from component `first` on. An operand is the instruction's last source.
 * With `of_all_vertices`, the first vertex's weight comes before them.
 */
void nc_give_barycentrics(struct nc_invocation *inv, enum glsl_interp_mode mode,
                          enum nc_sample_point point, bool of_all_vertices, unsigned first);

/* io_variables.c */
#define NC_IO_MODES (nir_var_shader_in | nir_var_shader_out | nir_var_mem_task_payload)

/* A pointer to an IO variable is its number, from 1, times this. */
#define NC_IO_VARIABLE_SPACING (1u << 21)

struct nc_io_variables {
   struct nc_io_layout layouts[2];    /* of inputs, and of outputs */
   struct util_dynarray variables;    /* const nir_variable *: those that derefs name */
   struct hash_table *placed;         /* for each of them, nc_placed_variable(); or NULL */
   bool stores_give_xfb;              /* as opposed to nir_shader::xfb_info */
   bool stores_outputs, stores_depth; /* by lowered intrinsics */
   bool interpolates;                 /* with intrinsics of its own, so that load_input is flat */
};

/* The type by whose layout a pointer moves. The offsets in a block of inputs or outputs are those
 * of transform feedback, which may leave members out.
 */
static inline const glsl_type *
nc_addressed_type(const glsl_type *type, nir_variable_mode modes)
{
   return (modes & (nir_var_shader_in | nir_var_shader_out)) &&
                glsl_type_is_struct_or_ifc(glsl_without_array(type))
             ? glsl_get_bare_type(type)
             : type;
}

static inline bool
nc_points_to_io(const struct nc_resolved_address *resolved)
{
   return !resolved->region && resolved->var;
}

/* The variable and the offset in its type. It has a provenance if a subscript is out of bounds.
 */
struct nc_resolved_address nc_follow_io(struct nc_invocation *inv,
                                        const struct nc_pointer *pointer);
/* As nc_read() and nc_write(), for a vector that such an address leads to. */
void nc_read_io(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
                unsigned bit_size, unsigned components, struct nc_value *values);
void nc_write_io(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
                 unsigned bit_size, unsigned mask, const struct nc_value *values);
/* Where an address in a variable of the task payload leads in memory. */
struct nc_resolved_address nc_locate_payload_variable(struct nc_invocation *inv,
                                                      const struct nc_resolved_address *resolved);

/* system_values.c: returns false if the variable needs no more than nc_stage_ops::system_value. */
bool nc_load_graphics_variable(struct nc_invocation *inv, gl_system_value value, unsigned first);

extern const struct nc_intrinsic nc_io_intrinsics[], nc_io_deref_intrinsics[],
   nc_interpolation_intrinsics[], nc_fragment_intrinsics[], nc_derivative_intrinsics[],
   nc_geometry_intrinsics[], nc_mesh_intrinsics[], nc_graphics_system_intrinsics[];
