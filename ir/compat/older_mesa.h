/* SPDX-License-Identifier: MIT */

/* Our code is written as the pinned Mesa spells things. Here an older tree gets those spellings.
 * Each NC_LACKS_* macro comes from a probe in meson.build. Include ir/compat/compat.h, not this.
 */
#pragma once

#if NC_LACKS_MESA_SHADER_STAGE
typedef gl_shader_stage mesa_shader_stage;
#define mesa_shader_stage_uses_workgroup gl_shader_stage_uses_workgroup
#endif

#if NC_LACKS_PROGRESS
static inline bool
nir_progress(bool progress, nir_function_impl *impl, nir_metadata preserved)
{
   nir_metadata_preserve(impl, progress ? preserved : nir_metadata_all);
   return progress;
}

#define nir_no_progress(impl) nir_progress(false, impl, nir_metadata_all)
#endif

#if NC_LACKS_DEF_INSTR
#define nir_def_instr(def) ((def)->parent_instr)
#endif

#if NC_LACKS_OPT_COPY_PROP
#define nir_opt_copy_prop nir_copy_prop
#endif

#if NC_LACKS_INTEGER_PROMOTION
#define nir_opt_algebraic_integer_promotion(shader) false
#endif

#if NC_LACKS_ROUND_DOWN_COMPONENTS
static inline unsigned
nir_round_down_components(unsigned count)
{
   while (!nir_num_components_valid(count))
      count--;
   return count;
}
#endif

#if NC_LACKS_PHI_CALLBACK
#define nir_lower_phis_to_scalar(shader, callback, data)                                           \
   nir_lower_phis_to_scalar(shader, (callback) != NULL)
#endif

#if NC_LACKS_UPPER_BOUND_WITHOUT_CONFIG
#define nir_unsigned_upper_bound(...) nir_unsigned_upper_bound(__VA_ARGS__, NULL)
#define nir_addition_might_overflow(...) nir_addition_might_overflow(__VA_ARGS__, NULL)
#endif

#if NC_LACKS_PEEPHOLE_OPTIONS
typedef struct {
   unsigned limit;
   bool indirect_load_ok, expensive_alu_ok, discard_ok;
} nir_opt_peephole_select_options;

#define nir_opt_peephole_select(shader, options)                                                   \
   nir_opt_peephole_select(shader, (options)->limit, (options)->indirect_load_ok,                  \
                           (options)->expensive_alu_ok)
#endif

#if NC_LACKS_nir_opt_varyings_bulk
/* Nor has it nir_unlower_io_to_vars, without which no driver is given a graphics stage. */
#define nir_opt_varyings_bulk(shaders, count, spirv, components, ubos, optimize, data)             \
   (optimize)(*(shaders), data)
#endif

#if NC_LACKS_nir_merge_clip_cull_distance_vars
/* One pass both gathers the sizes and merges. */
#define nir_gather_clip_cull_distance_sizes_from_vars(shader) ((void)0)
#define nir_merge_clip_cull_distance_vars nir_lower_clip_cull_distance_arrays
#endif

#if NC_LACKS_SCRATCH_WITHOUT_MODES
#define nir_lower_vars_to_scratch(shader, ...)                                                     \
   nir_lower_vars_to_scratch(shader, nir_var_function_temp, __VA_ARGS__)
#endif

#if NC_LACKS_FULLY_LINKED
/* Only right after inlining, when a call that is left has nothing to call. */
static inline bool
nir_shader_fully_linked(const nir_shader *shader)
{
   nir_foreach_block(block, nir_shader_get_entrypoint(shader)) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_call && !nir_instr_as_call(instr)->callee->impl)
            return false;
      }
   }
   return true;
}
#endif

#if NC_LACKS_CREATE_WITHOUT_INFO
#define nir_shader_create(mem_ctx, stage, options) nir_shader_create(mem_ctx, stage, options, NULL)
#endif

#if NC_LACKS_DEF_AS_DEREF
#define nir_def_is_deref(def) (nir_def_instr(def)->type == nir_instr_type_deref)
#define nir_def_as_deref(def) nir_instr_as_deref(nir_def_instr(def))
#endif

#if NC_LACKS_STEAL_TEX_DEREF
static inline nir_deref_instr *
nir_steal_tex_deref(nir_tex_instr *tex, nir_tex_src_type type)
{
   nir_def *def = nir_steal_tex_src(tex, type);
   return def ? nir_def_as_deref(def) : NULL;
}
#endif

#if NC_LACKS_PLAIN_GLOBAL_BUILDERS
#define nir_load_global nir_build_load_global
#define nir_store_global nir_build_store_global
#endif

#if NC_LACKS_SIZED_BALLOT_QUERIES
#undef nir_ballot_bit_count_reduce
#undef nir_ballot_bit_count_exclusive
#undef nir_ballot_bitfield_extract
#define nir_ballot_bit_count_reduce(b, ...) _nir_build_ballot_bit_count_reduce(b, 32, __VA_ARGS__)
#define nir_ballot_bit_count_exclusive(b, ...)                                                     \
   _nir_build_ballot_bit_count_exclusive(b, 32, __VA_ARGS__)
#define nir_ballot_bitfield_extract(b, ...) _nir_build_ballot_bitfield_extract(b, 1, __VA_ARGS__)
#endif

#if NC_LACKS_POISON_MASK
#include "ir/compat/older_evaluator.h"

#define nir_eval_const_opcode nc_eval_with_poison
#endif

#if NC_LACKS_SPLIT_VOTE_OPTIONS
#define lower_vote_feq lower_vote_eq
#define lower_vote_ieq lower_vote_eq
#endif

#if NC_LACKS_nir_descriptor_type
/* VkDescriptorType's values. */
#define nir_descriptor_type_uniform_buffer 6
#define nir_descriptor_type_storage_buffer 7
#define nir_descriptor_type_acceleration_structure 1000150000
#endif

/* An exported test has none of our headers, so it repeats those of the above that it may need. */
/* clang-format off */
#define NC_OLDER_SPELLINGS \
   NC_IF_MESA_HAS(OPT_COPY_PROP, "", "#define nir_opt_copy_prop nir_copy_prop\n") \
   NC_IF_MESA_HAS(SPLIT_VOTE_OPTIONS, "", "#define lower_vote_feq lower_vote_eq\n" \
                                          "#define lower_vote_ieq lower_vote_eq\n") \
   NC_IF_MESA_HAS(OFFSET_SHIFT, "", "#define nir_intrinsic_has_offset_shift(access) false\n" \
                                    "#define nir_intrinsic_offset_shift(access) 0\n")
/* clang-format on */

/* What an older tree does not have, no shader of its has either. */

#if NC_LACKS_OFFSET_SHIFT
#define nir_intrinsic_has_offset_shift(intr) false
#define nir_intrinsic_offset_shift(intr) 0
#endif

#if NC_LACKS_OFFSET_SHIFT_NV
#define nir_intrinsic_has_offset_shift_nv(intr) false
#define nir_intrinsic_offset_shift_nv(intr) 0
#endif

#if NC_LACKS_NON_UNIFORM_OFFSETS
#define nir_lower_non_uniform_texture_offset_access 0
#endif

#if NC_LACKS_PREAMBLE_CLASSES
#define nir_preamble_num_classes 1
#define nir_intrinsic_preamble_class(intr) 0
#endif

#if NC_LACKS_nir_metadata_divergence
#define nir_metadata_divergence 0
#endif

#if NC_LACKS_nir_metadata_dominance_lca
#define nir_metadata_dominance_lca 0
#endif

/* The rest have no older spelling that a macro could give, so we have names of our own. */

#if NC_LACKS_CONVERT_FILTER
#define nc_convert_alu_types_filter(options) NULL
#else
#define nc_convert_alu_types_filter(options) ((options)->lower_convert_alu_types)
#endif

#if NC_LACKS_ACCESS_ATOMIC
#define NC_ACCESS_ATOMIC 0
#else
#define NC_ACCESS_ATOMIC ACCESS_ATOMIC
#endif

/* The index of a printf's format, and which of its sources holds the arguments. */
#if NC_LACKS_FORMAT_INDEX
#define nir_intrinsic_fmt_idx(intr) nir_src_as_uint((intr)->src[0])
#define NC_PRINTF_ARGUMENTS 1
#else
#define NC_PRINTF_ARGUMENTS 0
#endif

/* The subgroup size that a shader fixes, or 0. */
static inline unsigned
nc_fixed_subgroup_size(const shader_info *info)
{
#if NC_LACKS_min_subgroup_size
   return info->subgroup_size >= SUBGROUP_SIZE_REQUIRE_4 ? info->subgroup_size : 0;
#else
   const bool one_size =
      info->min_subgroup_size && info->min_subgroup_size == info->max_subgroup_size;
   return one_size ? info->min_subgroup_size : info->api_subgroup_size;
#endif
}

/* Takes Mesa 25.0's enum for the subgroup size, whose values from 4 up require that size. Such a
 * value also dates a shader that Mesa has `printed`, whose masks are then in 25.0's numbering.
 */
static inline void
nc_set_old_subgroup_size(shader_info *info, unsigned size, UNUSED bool printed)
{
#if NC_LACKS_api_subgroup_size
   info->subgroup_size = (enum gl_subgroup_size)size;
#else
   if (size >= 4)
      info->api_subgroup_size = info->min_subgroup_size = info->max_subgroup_size = size;
   if (printed) {
      const unsigned dropped_float_controls = 9;
      info->float_controls_execution_mode >>= dropped_float_controls;
      BITSET_ZERO(info->system_values_read);
   }
#endif
}

/* An older Mesa lets `continue` lead straight to a loop's header. */
#define NC_CONTINUE_NEEDS_CONSTRUCT (!NC_LACKS_CONTINUE_RULE)
