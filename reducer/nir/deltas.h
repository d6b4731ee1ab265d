/* SPDX-License-Identifier: MIT */

/* The NIR deltas, by file. The table in deltas.c gives each its name and its mode. */
#pragma once

#include "reducer/nir/edit.h"

/* instructions.c */
void nc_delta_sinks(struct nc_edit *edit);
void nc_delta_values(struct nc_edit *edit); /* the mode is the constant that takes their place */
void nc_delta_bypass(struct nc_edit *edit); /* the mode says which of the operands that fit */
void nc_delta_reuse(struct nc_edit *edit);  /* the mode says which of the values that fit */
void nc_delta_flags(struct nc_edit *edit);

/* observed.c */
void nc_delta_observed(struct nc_edit *edit);

/* control_flow.c */
enum {
   NC_KEEP_THEN,
   NC_KEEP_ELSE
};
void nc_delta_ifs(struct nc_edit *edit);
void nc_delta_loops(struct nc_edit *edit);
enum {
   NC_ALL_BRANCHES,
   NC_FULL_ROUND
};
void nc_delta_unloop(struct nc_edit *edit);
void nc_delta_jumps(struct nc_edit *edit);

/* vectors.c */
enum {
   NC_FIRST_LANE,
   NC_LOW_HALF,
   NC_HIGH_HALF,
   NC_ALL_BUT_LAST,
   NC_ALL_BUT_FIRST
};
void nc_delta_vectors(struct nc_edit *edit);

/* bit_sizes.c */
void nc_delta_bit_sizes(struct nc_edit *edit);

/* constants.c */
enum {
   NC_TO_ZERO,
   NC_TO_ONE,
   NC_HALVE,
   NC_CLEAR_LOW_BIT
};
void nc_delta_constants(struct nc_edit *edit);
enum {
   NC_INTO_FIRST,
   NC_INTO_LAST,
   NC_INTO_PREVIOUS
};
void nc_delta_merge_constants(struct nc_edit *edit);

/* interface.c */
void nc_delta_uncalled_functions(struct nc_edit *edit);
void nc_delta_functions(struct nc_edit *edit);
void nc_delta_variables(struct nc_edit *edit);
void nc_delta_arguments(struct nc_edit *edit);
void nc_delta_interface(struct nc_edit *edit);
void nc_delta_shader_data(struct nc_edit *edit);
void nc_delta_shader_info(struct nc_edit *edit);

/* launch.c */
enum {
   NC_ONE_INVOCATION,
   NC_HALF_THE_GROUPS,
   NC_HALF_A_GROUP,
   NC_NO_OFFSET
};
void nc_delta_grid(struct nc_edit *edit);
void nc_delta_buffers(struct nc_edit *edit);
void nc_delta_inputs(struct nc_edit *edit); /* the mode is the word that takes their place */

/* cleanup.c */
void nc_delta_cleanup(struct nc_edit *edit);
