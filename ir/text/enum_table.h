/* SPDX-License-Identifier: MIT */

/* Names for the values of Mesa's enums and masks. Text holds names, because the numbers change
 * from one Mesa to the next. Where nir_print_shader() has a name, it is the one used.
 */
#pragma once

#include "ir/compat/compat.h"
#include "support/enum_name.h"

struct nc_enum_table {
   const char *what; /* for messages: "an access qualifier" */
   const char *c_type;
   bool is_mask; /* values are joined with '|' */
   /* The first name for a value is written, and all are read. */
   const struct nc_enum_name *entries;

   /* Or as well: Mesa's own names for the values below `count`. NULL stands for none. */
   unsigned count;
   const char *(*name_of)(unsigned value);
   const char *c_prefix; /* with which that name is the C one */
};

extern const struct nc_enum_table nc_access_names, nc_address_mode_names, nc_alu_op_names,
   nc_alu_type_names, nc_atomic_op_names, nc_base_type_names, nc_cmat_signed_names,
   nc_cmat_use_names, nc_declaration_names, nc_derivative_group_names, nc_descriptor_names,
   nc_dim_names, nc_filter_names, nc_float_control_names, nc_format_names, nc_fp_math_names,
   nc_intel_resource_names, nc_interpolation_names, nc_loop_control_names, nc_matrix_layout_names,
   nc_mode_names, nc_packing_names, nc_preamble_class_names, nc_precision_names, nc_ray_query_names,
   nc_resource_names, nc_rounding_names, nc_scope_names, nc_selection_control_names,
   nc_semantics_names, nc_stage_names, nc_subgroup_size_names, nc_system_value_names,
   nc_tex_op_names, nc_tex_src_names, nc_depth_layout_names, nc_primitive_names,
   nc_stencil_layout_names, nc_tess_primitive_names, nc_tess_spacing_names;

/* The value of one name. */
bool nc_enum_value(const struct nc_enum_table *table, const char *name, uint32_t *value);

/* Whether `value` is one that Mesa can be trusted with. */
bool nc_enum_is_known(const struct nc_enum_table *table, uint32_t value);

/* `value` as it stands in text, and as a C++ expression. What has no name is given as a number. */
const char *nc_enum_text(void *mem_ctx, const struct nc_enum_table *table, uint32_t value);
const char *nc_enum_c(void *mem_ctx, const struct nc_enum_table *table, uint32_t value);
