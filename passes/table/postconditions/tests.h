/* SPDX-License-Identifier: MIT */

/* What the conditions in promises.py and limits.py may call. */
#pragma once

#include "ir/shader.h"
#include "passes/table/postconditions/postconditions.h"
#include "passes/table/properties.h"

/* Arithmetic. */

/* Whether it works on more channels, or reads channels from two aligned groups of so many. */
bool nc_is_wider_than(const nir_alu_instr *alu, unsigned width);
bool nc_reads_vec8(const nir_alu_instr *alu);
bool nc_has_int64(const nir_alu_instr *alu);
bool nc_converts_past_32_bits(const nir_alu_instr *alu);
bool nc_is_64bit_vec3_or_vec4(const nir_def *def);
/* What the adapters of nir_lower_int64, nir_lower_alu and nir_lower_bit_size go by. */
unsigned nc_int64_options(const struct nc_postcondition_query *q, unsigned argument);
bool nc_asks_for_alu_lowering(const nir_shader_compiler_options *options);
unsigned nc_operand_size(const nir_instr *instr);
bool nc_stores_inexact_invariant(nir_intrinsic_instr *store);
/* invariance.c. With `positions`, the outputs that place a primitive count as invariant. */
bool nc_computes_invariant_inexactly(nir_shader *shader, bool positions);

/* Control flow and registers. */

/* Whether its value is used outside a loop that it is in, other than by a phi at the exit. */
bool nc_escapes_loop(nir_instr *instr, bool only_phis);
bool nc_is_trivial_load(nir_intrinsic_instr *load);
bool nc_is_trivial_store(nir_intrinsic_instr *store);
bool nc_is_in_entry_point(const nir_instr *instr);
bool nc_has_entry_point(const nir_shader *shader);
/* One that is no entry point, and that no cooperative matrix calls. */
bool nc_has_plain_function(const nir_shader *shader);
bool nc_changes_a_field(const nir_shader *shader, void (*pass)(nir_shader *));

/* Variables. These take an intrinsic whose first source is a deref. */

bool nc_accesses(const nir_intrinsic_instr *intr, nir_variable_mode modes);
bool nc_accesses_component(const nir_intrinsic_instr *intr, bool direct);
/* Whether it indexes a variable at run time, among at most so many elements. */
bool nc_is_indirect(const nir_intrinsic_instr *intr, unsigned max_elements);
/* Whether it accesses a local vector that is only ever loaded and stored. */
bool nc_accesses_plain_local(const nir_intrinsic_instr *intr);
enum gl_access_qualifier nc_image_access(const nir_intrinsic_instr *intr, bool of_variable);
/* How many functions name the variable. */
unsigned nc_count_users(nir_shader *shader, const nir_variable *var);

/* Memory. */

bool nc_fits_access(const nir_intrinsic_instr *intr, unsigned max_bit_size, unsigned max_components,
                    bool dword_loads, bool dword_stores);
bool nc_loads_default_uniforms(const nir_intrinsic_instr *load, unsigned first, unsigned dwords);
/* Whether an access that a barrier in `before` made available or visible is not coherent after. */
bool nc_lacks_coherence(nir_shader *before, nir_shader *after);
bool nc_may_ask_for_other_level(const nir_tex_instr *tex);

/* Resources. Those that take two shaders hold the second against the first. */

bool nc_is_underaligned(const nir_intrinsic_instr *access);
bool nc_has_constant_io_offset(nir_intrinsic_instr *intr);
bool nc_has_other_type_than_format(const nir_intrinsic_instr *image_access);
/* Whether it samples a plane, and other channels of that are read than `masks` has for it. */
bool nc_reads_plane_otherwise(const nir_tex_instr *tex, unsigned masks);
bool nc_has_24_bit_offset_into_large_buffer(nir_shader *shader, nir_intrinsic_instr *intr);
bool nc_misplaces_shared_blocks(nir_shader *shader);
bool nc_misnumbers_images(nir_shader *shader);
bool nc_misnumbers_ubos(nir_shader *before, nir_shader *after);
bool nc_lacks_counter_buffers(nir_shader *before, nir_shader *after);

/* nir_shader_gather_info. The first two call it on parts of the shader. */

bool nc_gathers_from_nothing(const nir_shader *shader);
bool nc_gathers_less_from_more(const nir_shader *shader);
bool nc_miscounts_variables(nir_shader *shader);
