/* SPDX-License-Identifier: MIT */

/* What the conditions in promises.py and the tables beside it may call. */
#pragma once

#include "ir/opcodes.h"
#include "ir/shader.h"
#include "passes/table/postconditions/postconditions.h"
#include "passes/table/properties.h"

/* Whether nir_opt_dce would remove it by itself. */
bool nc_is_dead(nir_instr *instr);

/* For a test that calls Mesa: see nc_blamer. */
void nc_blame(const struct nc_postcondition_query *q, const char *pass);

static inline bool
nc_names_texture(nir_tex_src_type type)
{
   return type == nir_tex_src_texture_deref || type == nir_tex_src_texture_offset ||
          type == nir_tex_src_texture_handle;
}

static inline bool
nc_names_sampler(nir_tex_src_type type)
{
   return type == nir_tex_src_sampler_deref || type == nir_tex_src_sampler_offset ||
          type == nir_tex_src_sampler_handle;
}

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
bool nc_changes_a_field(const struct nc_postcondition_query *q, void (*pass)(nir_shader *),
                        bool has_debug_info);
/* Whether nir_serialize() with `strip` loses more than names and the locations of resources. */
bool nc_strips_too_much(const struct nc_postcondition_query *q);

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

/* Whether a call is of a function that asks to be inlined, or that had a barrier in `before`. */
bool nc_must_be_inlined(nir_shader *before, const nir_call_instr *call);
/* The size of a local that it indexes at run time, and that is only loaded and stored; or 0. */
unsigned nc_size_for_scratch(const nir_shader *shader, const nir_intrinsic_instr *intr);
bool nc_overlaps_or_overflows(nir_shader *shader, const nir_variable *var);
unsigned nc_count_uniform_components(nir_shader *shader);
bool nc_is_coarser_than(const struct glsl_type *matrix, unsigned m, unsigned n, unsigned k);

/* Optimisations. */

bool nc_has_constant_operands(const nir_alu_instr *alu);
bool nc_has_constant_source(const nir_tex_instr *tex, nir_tex_src_type type);
/* 0 if it has no such source. */
unsigned nc_tex_source_size(const nir_tex_instr *tex, nir_tex_src_type type);
/* Whether its offset is constant, and num_slots is not what it accesses. */
bool nc_claims_unreachable_slots(const nir_shader *shader, nir_intrinsic_instr *intr);
bool nc_is_plain_copy(const nir_alu_instr *mov);
bool nc_has_unused(nir_shader *shader, bool only_derefs);
bool nc_is_unnamed(nir_shader *shader, const nir_variable *var);
bool nc_has_variable_in_use(nir_shader *shader, const nir_variable *like);
bool nc_is_in_if(const nir_instr *instr);
bool nc_asks_to_flatten(nir_shader *shader);
/* Those outside all control flow that are not to be unrolled. */
unsigned nc_count_kept_loops(nir_shader *shader);
bool nc_is_outside_storage(const nir_intrinsic_instr *store, unsigned dwords);
bool nc_accesses_shared(const nir_intrinsic_instr *intr);
bool nc_offers_wrong_uniform(nir_shader *shader);
/* Of an image: a buffer's, or one whose coordinate, sample and level differ in size. */
bool nc_has_unfit_16_bit_address(const nir_intrinsic_instr *intr);

/* Barriers. With `may_drop_unused`, a mode that nothing above the barrier uses may go. */

bool nc_weakens_a_barrier(nir_shader *before, nir_shader *after, bool may_drop_unused);
bool nc_unfences_an_access(nir_shader *before, nir_shader *after);
/* Whether fewer loads come first after an acquire, or fewer stores last before a release. */
bool nc_loses_an_acquired_load(nir_shader *before, nir_shader *after);
bool nc_loses_a_released_store(nir_shader *before, nir_shader *after);
/* Whether what cannot be reordered is in another order or block. With `resources`, that includes an
 * access whose resource must be uniform, and may not be so elsewhere.
 */
bool nc_moves_what_is_pinned(nir_shader *before, nir_shader *after, bool resources);

/* Calls divergence analysis with several sets of options. */
bool nc_misses_divergence(const struct nc_postcondition_query *q);

/* nir_shader_gather_info. The first three call it on parts of the shader. */

bool nc_gathers_from_nothing(const nir_shader *shader);
bool nc_gathers_less_from_more(const nir_shader *shader);
bool nc_gathers_for_another_stage(const nir_shader *shader);
bool nc_miscounts_variables(nir_shader *shader);
/* Whether a mask that starts at `first` lacks every slot of the access, and has room for them. */
bool nc_lacks_slot(nir_intrinsic_instr *intr, uint64_t mask, unsigned first);
bool nc_is_own_vertex(nir_intrinsic_instr *intr);
bool nc_is_constant_vertex(nir_intrinsic_instr *intr);
/* INTERP_MODE_COUNT if its barycentrics do not say. */
enum glsl_interp_mode nc_interpolation_of(const nir_intrinsic_instr *load);
bool nc_knows_unknown_interpolation(nir_shader *shader);
bool nc_lacks_operand_size(const nir_shader *shader, const nir_alu_instr *alu);
bool nc_misses_mesh_grid(nir_shader *shader);
bool nc_forgets_distances(const nir_shader *before, const nir_shader *after);
