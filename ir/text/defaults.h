/* SPDX-License-Identifier: MIT */

/* What holds where the text says nothing. The writer leaves out whatever equals these, so they
 * are part of the format and never change.
 */
#pragma once

#include "ir/text/enum_table.h"

nir_shader *nc_default_shader(void *mem_ctx, mesa_shader_stage stage,
                              const nir_shader_compiler_options *options);

nir_variable nc_default_variable(nir_variable_mode mode);

glsl_struct_field nc_default_member(void);

/* The plain members that follow from `tex`'s operation, dimension, sources and result. */
nir_tex_instr nc_default_tex(const nir_tex_instr *tex);

/* How one of an intrinsic's constant indices is written. */
struct nc_index {
   const char *name;     /* in nir_intrinsics.py */
   const char *spelling; /* in text */
   const struct nc_enum_table *enum_table;
   bool is_cmat_type;
   bool is_struct; /* nir_io_semantics or nir_io_xfb; see io.h */
};

/* `flag` is an entry of nir_intrinsic_info::indices. */
const struct nc_index *nc_index_info(unsigned flag);

/* Where the index is in nir_intrinsic_instr::const_index. */
unsigned nc_index_slot(const nir_intrinsic_instr *intrin, unsigned flag);

uint32_t nc_default_index(const nir_intrinsic_instr *intrin, unsigned flag);

/* Whether the index is worth writing: it is not the default, or it is central to the meaning. */
bool nc_index_matters(const nir_intrinsic_instr *intrin, unsigned flag);
