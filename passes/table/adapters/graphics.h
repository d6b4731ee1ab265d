/* SPDX-License-Identifier: MIT */

/* Adapters for the passes on a graphics stage's inputs and outputs, and for linking. */

#include "nir.h"
#include "nir_xfb_info.h"

/* For a pass that does not say whether it changed anything. */
static inline bool
assume_progress(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader)
      nir_progress(true, impl, nir_metadata_none);
   return true;
}

/* Those of the modes that hold varyings, and not attributes or render targets. */
static inline nir_variable_mode
varying_modes(const nir_shader *shader, nir_variable_mode modes)
{
   const unsigned others = shader->info.stage == MESA_SHADER_VERTEX     ? nir_var_shader_in
                           : shader->info.stage == MESA_SHADER_FRAGMENT ? nir_var_shader_out
                                                                        : 0;
   return (nir_variable_mode)(modes & ~others);
}

static inline bool
adapt_nir_assign_io_var_locations(nir_shader *shader, nir_variable_mode modes)
{
   if (modes & nir_var_shader_in)
      nir_assign_io_var_locations(shader, nir_var_shader_in);
   if (modes & nir_var_shader_out)
      nir_assign_io_var_locations(shader, nir_var_shader_out);
   return assume_progress(shader);
}

static inline bool
adapt_nir_lower_io_vars_to_temporaries(nir_shader *shader, nir_variable_mode modes)
{
   return nir_lower_io_vars_to_temporaries(shader, nir_shader_get_entrypoint(shader), modes);
}

/* In Mesa 26.1.6, attributes are not for this pass:
 * nir_opt_vectorize_io_vars.c:411: "assert(b.shader->info.stage != MESA_SHADER_VERTEX)"
 */
static inline bool
adapt_nir_opt_vectorize_io_vars(nir_shader *shader, nir_variable_mode modes)
{
   if (shader->info.stage == MESA_SHADER_VERTEX)
      modes = varying_modes(shader, modes);
   return nir_opt_vectorize_io_vars(shader, modes);
}

static inline bool
adapt_nir_opt_vectorize_io(nir_shader *shader, nir_variable_mode modes, bool allow_holes,
                           bool only_varyings)
{
   return nir_opt_vectorize_io(shader, only_varyings ? varying_modes(shader, modes) : modes,
                               allow_holes);
}

/* The stage before is taken to write every slot that this one uses as an input, and no other. */
static inline bool
adapt_nir_remove_unused_io_vars(nir_shader *shader)
{
   if (!varying_modes(shader, nir_var_shader_in))
      return false;
   nir_shader_gather_info(shader, nir_shader_get_entrypoint(shader));
   uint64_t written[4], patches[4];
   for (unsigned i = 0; i < 4; i++) {
      written[i] = shader->info.inputs_read;
      patches[i] = shader->info.patch_inputs_read;
   }
   return nir_remove_unused_io_vars(shader, nir_var_shader_in, written, patches);
}

static inline int
size_in_slots(const struct glsl_type *type, UNUSED bool bindless)
{
   return (int)glsl_count_attribute_slots(type, false);
}

static inline bool
accesses_io_variables(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type != nir_instr_type_intrinsic)
               continue;
            const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
            for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
               const nir_deref_instr *deref = nir_src_as_deref(intr->src[i]);
               if (deref && (deref->modes & (nir_var_shader_in | nir_var_shader_out)))
                  return true;
            }
         }
      }
   }
   return false;
}

/* The pass leaves it to its caller to set io_lowered. */
static inline bool
adapt_nir_lower_io(nir_shader *shader, nir_variable_mode modes, unsigned split_64bit,
                   bool interpolated)
{
   const unsigned options =
      split_64bit | (interpolated ? nir_lower_io_use_interpolated_input_intrinsics : 0);
   const bool progress = nir_lower_io(shader, modes, size_in_slots, (nir_lower_io_options)options);
   shader->info.io_lowered = !accesses_io_variables(shader);
   return progress;
}

static inline bool
adapt_nir_lower_io_passes(nir_shader *shader, bool renumber_vs_inputs)
{
   nir_lower_io_passes(shader, renumber_vs_inputs);
   return assume_progress(shader);
}

static inline bool
adapt_nir_shader_gather_xfb_info(nir_shader *shader)
{
   nir_shader_gather_xfb_info(shader);
   return assume_progress(shader);
}

/* Drivers call this and the next only for a shader that captures outputs. */
static inline bool
adapt_nir_gather_xfb_info_from_intrinsics(nir_shader *shader)
{
   if (shader->xfb_info)
      nir_gather_xfb_info_from_intrinsics(shader);
   return assume_progress(shader);
}

static inline bool
adapt_nir_io_add_intrinsic_xfb_info(nir_shader *shader)
{
   return shader->xfb_info && nir_io_add_intrinsic_xfb_info(shader);
}

static inline bool
adapt_nir_opt_move_to_top(nir_shader *shader, bool entry_block_only, bool inputs, bool smem_amd)
{
   const unsigned options = (entry_block_only ? nir_move_to_entry_block_only : 0) |
                            (inputs ? nir_move_to_top_input_loads : 0) |
                            (smem_amd ? nir_move_to_top_load_smem_amd : 0);
   return nir_opt_move_to_top(shader, (nir_opt_move_to_top_options)options);
}

static inline bool
adapt_nir_compact_varyings(nir_shader *producer, nir_shader *consumer, bool default_to_smooth)
{
   nir_compact_varyings(producer, consumer, default_to_smooth);
   return assume_progress(producer) && assume_progress(consumer);
}

static inline bool
adapt_nir_link_varying_precision(nir_shader *producer, nir_shader *consumer)
{
   nir_link_varying_precision(producer, consumer);
   return assume_progress(producer) && assume_progress(consumer);
}

static inline bool
adapt_nir_link_xfb_varyings(nir_shader *producer, nir_shader *consumer)
{
   nir_link_xfb_varyings(producer, consumer);
   return assume_progress(producer) && assume_progress(consumer);
}

static inline bool
adapt_nir_lower_io_array_vars_to_elements(nir_shader *producer, nir_shader *consumer)
{
   nir_lower_io_array_vars_to_elements(producer, consumer);
   return assume_progress(producer) && assume_progress(consumer);
}

static inline bool
adapt_nir_opt_varyings(nir_shader *producer, nir_shader *consumer, unsigned max_uniform_components,
                       unsigned max_ubos)
{
   return nir_opt_varyings(producer, consumer, true, max_uniform_components, max_ubos, false) != 0;
}

/* A driver with streams counts for each. */
static inline bool
adapt_nir_lower_gs_intrinsics(nir_shader *shader, nir_lower_gs_intrinsics_flags options)
{
   const unsigned streams =
      shader->info.gs.active_stream_mask > 1 ? nir_lower_gs_intrinsics_per_stream : 0;
   return nir_lower_gs_intrinsics(shader, (nir_lower_gs_intrinsics_flags)(options | streams));
}

static inline bool
adapt_nir_lower_tess_coord_z(nir_shader *shader)
{
   return nir_lower_tess_coord_z(shader,
                                 shader->info.tess._primitive_mode == TESS_PRIMITIVE_TRIANGLES);
}

static inline bool
adapt_nir_lower_task_shader(nir_shader *shader, bool atomics, bool small_types)
{
   const nir_lower_task_shader_options options = {atomics, small_types, 0};
   return nir_lower_task_shader(shader, options);
}

static inline bool
is_buffer_load(nir_intrinsic_instr *intr, UNUSED void *data)
{
   return intr->intrinsic == nir_intrinsic_load_ssbo || intr->intrinsic == nir_intrinsic_load_ubo ||
          intr->intrinsic == nir_intrinsic_load_global;
}

static inline bool
adapt_nir_opt_load_skip_helpers(nir_shader *shader, bool no_add_divergence)
{
   nir_opt_load_skip_helpers_options options = {no_add_divergence, is_buffer_load, NULL};
   return nir_opt_load_skip_helpers(shader, &options);
}

static inline bool
adapt_nir_lower_sysvals_to_varyings(nir_shader *shader, bool frag_coord, bool front_face,
                                    bool point_coord, bool layer_id, bool view_index,
                                    bool primitive_id)
{
   const nir_lower_sysvals_to_varyings_options options = {frag_coord, front_face, point_coord,
                                                          layer_id,   view_index, primitive_id};
   return nir_lower_sysvals_to_varyings(shader, &options);
}

static inline bool
adapt_nir_lower_input_attachments(nir_shader *shader, bool coord_intrinsic, bool view_as_layer)
{
   nir_input_attachment_options options;
   memset(&options, 0, sizeof(options));
   options.use_ia_coord_intrin = coord_intrinsic;
   options.use_view_id_for_layer = view_as_layer;
   return nir_lower_input_attachments(shader, &options);
}
