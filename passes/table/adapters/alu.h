/* SPDX-License-Identifier: MIT */

/* Adapters and presets for the passes on arithmetic, control flow and subgroups. */

#include "nir.h"

static inline bool
run_with_options(nir_shader *shader, bool (*pass)(nir_shader *),
                 const nir_shader_compiler_options *options)
{
   const nir_shader_compiler_options *own = shader->options;
   shader->options = options;
   const bool progress = pass(shader);
   shader->options = own;
   return progress;
}

/* These lower what was asked for, else what the compiler asks for, else everything. */
static inline bool
adapt_nir_lower_int64(nir_shader *shader, nir_lower_int64_options lower)
{
   nir_shader_compiler_options options = *shader->options;
   if (lower)
      options.lower_int64_options = lower;
   if (!options.lower_int64_options)
      options.lower_int64_options = (nir_lower_int64_options)~0;
   return run_with_options(shader, nir_lower_int64, &options);
}

static inline bool
adapt_nir_lower_int64_float_conversions(nir_shader *shader, nir_lower_int64_options lower)
{
   nir_shader_compiler_options options = *shader->options;
   if (lower)
      options.lower_int64_options = lower;
   if (!options.lower_int64_options)
      options.lower_int64_options = (nir_lower_int64_options)~0;
   return run_with_options(shader, nir_lower_int64_float_conversions, &options);
}

/* With none of its options set the pass does nothing, so then it gets them all. */
static inline bool
adapt_nir_lower_alu(nir_shader *shader)
{
   nir_shader_compiler_options options = *shader->options;
   if (!options.lower_bitfield_reverse && !options.lower_bit_count && !options.lower_mul_high &&
       !options.lower_fminmax_signed_zero) {
      options.lower_bitfield_reverse = options.lower_bit_count = true;
      options.lower_mul_high = options.lower_fminmax_signed_zero = true;
   }
   return run_with_options(shader, nir_lower_alu, &options);
}

static inline bool
adapt_nir_opt_generate_bfi(nir_shader *shader)
{
   nir_shader_compiler_options options = *shader->options;
   options.has_bfi |= !options.has_bitfield_select;
   return run_with_options(shader, nir_opt_generate_bfi, &options);
}

/* Zero stands for the compiler's own limit or, if it has none, 32. */
static inline bool
adapt_nir_opt_loop_unroll(nir_shader *shader, unsigned max_iterations)
{
   nir_shader_compiler_options options = *shader->options;
   if (max_iterations)
      options.max_unroll_iterations = max_iterations;
   if (!options.max_unroll_iterations)
      options.max_unroll_iterations = 32;
   const bool progress = run_with_options(shader, nir_opt_loop_unroll, &options);

   /* Loop analysis counts up to the limit, so what it found does not hold under another. */
   nir_foreach_function_impl(impl, shader) {
      if (options.max_unroll_iterations != shader->options->max_unroll_iterations)
         impl->valid_metadata = (nir_metadata)(impl->valid_metadata & ~nir_metadata_loop_analysis);
   }
   return progress;
}

/* The bit size of the unsized operands of a phi, a subgroup operation or arithmetic; else 0. */
static inline unsigned
widenable_bit_size(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_phi)
      return nir_instr_as_phi(instr)->def.bit_size;
   if (instr->type == nir_instr_type_intrinsic) {
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      const bool widens =
         intr->intrinsic == nir_intrinsic_reduce || intr->intrinsic == nir_intrinsic_shuffle ||
         intr->intrinsic == nir_intrinsic_inclusive_scan ||
         intr->intrinsic == nir_intrinsic_exclusive_scan ||
         intr->intrinsic == nir_intrinsic_read_invocation ||
         intr->intrinsic == nir_intrinsic_vote_ieq || intr->intrinsic == nir_intrinsic_vote_feq;
      return widens ? intr->src[0].ssa->bit_size : 0;
   }
   if (instr->type != nir_instr_type_alu)
      return 0;

   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   const nir_op_info *info = &nir_op_infos[alu->op];
   if (info->is_conversion || nir_op_is_vec_or_mov(alu->op))
      return 0;
   for (unsigned i = 0; i < info->num_inputs; i++) {
      if (!nir_alu_type_get_type_size(info->input_types[i]))
         return alu->src[i].src.ssa->bit_size;
   }
   return 0;
}

static inline unsigned
widen_to_32(const nir_instr *instr, UNUSED void *data)
{
   const unsigned bit_size = widenable_bit_size(instr);
   return bit_size == 8 || bit_size == 16 ? 32 : 0;
}

static inline unsigned
widen_8_to_16(const nir_instr *instr, UNUSED void *data)
{
   return widenable_bit_size(instr) == 8 ? 16 : 0;
}

/* As that, but what passes between invocations gets 32 bits, also if it is a Boolean. */
static inline unsigned
widen_exchanges(const nir_instr *instr, void *data)
{
   if (instr->type != nir_instr_type_intrinsic)
      return widen_8_to_16(instr, data);
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   const char *name = nir_intrinsic_infos[intr->intrinsic].name;
   const bool exchanges = intr->intrinsic == nir_intrinsic_vote_ieq ||
                          intr->intrinsic == nir_intrinsic_read_invocation ||
                          intr->intrinsic == nir_intrinsic_read_first_invocation ||
                          intr->intrinsic == nir_intrinsic_quad_broadcast ||
                          !strncmp(name, "quad_swap_", 10) ||
                          (!strncmp(name, "shuffle", 7) && !strstr(name, "_ir3"));
   return exchanges && intr->src[0].ssa->bit_size < 32 ? 32 : widen_8_to_16(instr, data);
}

static inline bool
adapt_nir_lower_bit_size(nir_shader *shader, nir_lower_bit_size_callback callback)
{
   return nir_lower_bit_size(shader, callback, NULL);
}

/* Conversions between 64 bits and fewer than 32 go by way of 32. */
static inline unsigned
split_at_32(const nir_instr *instr, UNUSED void *data)
{
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   const unsigned from = alu->src[0].src.ssa->bit_size, to = alu->def.bit_size;
   return MAX2(from, to) == 64 && MIN2(from, to) < 32 && MIN2(from, to) > 1 ? 32 : 0;
}

static inline bool
adapt_nir_split_conversions(nir_shader *shader, bool has_convert_alu_types)
{
   const nir_split_conversions_options options = {split_at_32, NULL, has_convert_alu_types};
   return nir_split_conversions(shader, &options);
}

static inline uint8_t
fixed_width(UNUSED const nir_instr *instr, const void *data)
{
   return *(const unsigned *)data;
}

static inline bool
adapt_nir_lower_alu_width(nir_shader *shader, unsigned width)
{
   return nir_lower_alu_width(shader, fixed_width, &width);
}

static inline bool
adapt_nir_opt_vectorize(nir_shader *shader, unsigned width)
{
   return nir_opt_vectorize(shader, fixed_width, &width);
}

static inline bool
adapt_nir_lower_alu_to_scalar(nir_shader *shader)
{
   return nir_lower_alu_to_scalar(shader, NULL, NULL);
}

static inline bool
adapt_nir_lower_phis_to_scalar(nir_shader *shader)
{
   return nir_lower_phis_to_scalar(shader, NULL, NULL);
}

static inline bool
adapt_nir_lower_convert_alu_types(nir_shader *shader)
{
   return nir_lower_convert_alu_types(shader, NULL);
}

static inline bool
adapt_nir_lower_vec_to_regs(nir_shader *shader)
{
   return nir_lower_vec_to_regs(shader, NULL, NULL);
}

static inline bool
adapt_nir_lower_idiv(nir_shader *shader, bool allow_fp16)
{
   const nir_lower_idiv_options options = {.allow_fp16 = allow_fp16};
   return nir_lower_idiv(shader, &options);
}

static inline bool
adapt_nir_opt_uub(nir_shader *shader, bool opt_imul)
{
   const nir_opt_uub_options options = {.opt_imul = opt_imul};
   return nir_opt_uub(shader, &options);
}

static inline bool
adapt_nir_opt_peephole_select(nir_shader *shader, unsigned limit, bool indirect_load_ok,
                              bool expensive_alu_ok, bool discard_ok)
{
   const nir_opt_peephole_select_options options = {
      .limit = limit,
      .indirect_load_ok = indirect_load_ok,
      .expensive_alu_ok = expensive_alu_ok,
      .discard_ok = discard_ok,
   };
   return nir_opt_peephole_select(shader, &options);
}

static inline bool
adapt_nir_convert_from_ssa(nir_shader *shader, bool phi_webs_only, bool consider_divergence)
{
   if (consider_divergence)
      nir_divergence_analysis(shader);
   return nir_convert_from_ssa(shader, phi_webs_only, consider_divergence);
}

static inline bool
has_intrinsic(nir_shader *shader, nir_intrinsic_op op)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_intrinsic &&
                nir_instr_as_intrinsic(instr)->intrinsic == op)
               return true;
         }
      }
   }
   return false;
}

/* The IDs must make whole quads, and the pass must see all that is worked out from them. */
static inline bool
may_shuffle_ids(nir_shader *shader)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_system_value)
      return false;
   return !shader->info.workgroup_size_variable && shader->info.workgroup_size[0] % 2 == 0 &&
          shader->info.workgroup_size[1] % 2 == 0 && !shader->options->has_cs_global_id;
}

/* The pass takes an offset of the grid to be zero unless it is told that there is one. A number
 * of workgroups other than 0 must be that of every launch.
 */
static inline bool
adapt_nir_lower_compute_system_values(nir_shader *shader, bool lower_local_invocation_index,
                                      bool lower_workgroup_id_to_index,
                                      bool shortcut_1d_workgroup_id, bool lower_local_id_to_index,
                                      bool has_global_size, bool global_id_is_32bit,
                                      bool has_global_id, bool shuffle_quads, unsigned groups_x,
                                      unsigned groups_y, unsigned groups_z)
{
   /* With both, the index and the ID would replace each other for ever. */
   const bool to_index = shader->options->lower_cs_local_id_to_index ||
                         (lower_local_id_to_index && !shader->options->lower_cs_local_index_to_id);
   const bool shuffles = shuffle_quads && lower_local_invocation_index && !to_index &&
                         !has_global_id && may_shuffle_ids(shader);
   const nir_lower_compute_system_values_options options = {
      .has_base_global_invocation_id =
         has_intrinsic(shader, nir_intrinsic_load_base_global_invocation_id),
      .has_base_workgroup_id = has_intrinsic(shader, nir_intrinsic_load_base_workgroup_id),
      .has_global_size = has_global_size,
      .shuffle_local_ids_for_quad_derivatives = shuffles,
      .lower_local_invocation_index = lower_local_invocation_index && !to_index,
      .lower_cs_local_id_to_index = to_index,
      .lower_workgroup_id_to_index = lower_workgroup_id_to_index,
      .global_id_is_32bit = global_id_is_32bit,
      .shortcut_1d_workgroup_id = shortcut_1d_workgroup_id,
      .num_workgroups = {groups_x, groups_y, groups_z},
   };
   const nir_shader_compiler_options *own = shader->options;
   nir_shader_compiler_options compiler = *own;
   compiler.has_cs_global_id |= has_global_id;
   shader->options = &compiler;
   /* Without options, the pass does the same. */
   const bool plain = has_global_size && !lower_local_invocation_index &&
                      !lower_workgroup_id_to_index && !lower_local_id_to_index &&
                      !global_id_is_32bit && !options.has_base_workgroup_id;
   const bool progress = nir_lower_compute_system_values(shader, plain ? NULL : &options);
   shader->options = own;
   return progress;
}

/* A size of 0 leaves it open, and the result then holds for any size that fits a ballot.
 *
 * Some options go only with others, in Mesa 26.1.6:
 * nir_lower_subgroups.c:489: "assert(options->ballot_components == 1 && options->subgroup_size)"
 * nir_lower_subgroups.c:666: "assert(intrin->num_components == 1)"
 * nir_lower_subgroups.c:667: "assert(options->ballot_components == 1)"
 */
static inline bool
adapt_nir_lower_subgroups(nir_shader *shader, unsigned subgroup_size, unsigned ballot_bit_size,
                          unsigned ballot_components, bool to_scalar, bool votes,
                          bool first_invocation, bool masks, bool shuffles, bool quads, bool reduce,
                          bool booleans, bool any_all, bool shuffle_loop, bool keep_relative,
                          bool constant_quads, bool amd, bool dynamic_quads, bool read_by_condition)
{
   nir_lower_subgroups_options options = {
      .subgroup_size = (uint8_t)subgroup_size,
      .ballot_bit_size = (uint8_t)ballot_bit_size,
      .ballot_components = (uint8_t)MIN2(ballot_components, 128 / ballot_bit_size),
      .lower_to_scalar = to_scalar || reduce || booleans,
      .lower_vote_bool_eq = votes,
      .lower_first_invocation_to_ballot = first_invocation,
      .lower_read_first_invocation = first_invocation,
      .lower_subgroup_masks = masks,
      .lower_relative_shuffle = shuffles && !keep_relative,
      .lower_shuffle_to_32bit = shuffles,
      .lower_shuffle_to_swizzle_amd = amd,
      .lower_shuffle = shuffle_loop,
      .lower_quad = quads && !constant_quads,
      .lower_quad_broadcast_dynamic = constant_quads || dynamic_quads,
      .lower_quad_broadcast_dynamic_to_const = constant_quads,
      .lower_quad_vote = any_all && ballot_components == 1,
      .lower_elect = first_invocation,
      .lower_rotate_to_shuffle = shuffles && !keep_relative,
      .lower_rotate_clustered_to_shuffle = shuffles,
      .lower_ballot_bit_count_to_mbcnt_amd = amd && ballot_components == 1,
      .lower_inverse_ballot = masks,
      .lower_reduce = reduce,
      .lower_boolean_reduce = booleans && ballot_components == 1,
      .lower_boolean_shuffle = booleans && ballot_components == 1 && subgroup_size,
   };
   options.lower_vote = any_all && ballot_components == 1; /* newer Mesa */
   options.lower_read_invocation_to_cond = read_by_condition;
   options.lower_vote_feq = votes;
   options.lower_vote_ieq = votes;
   return nir_lower_subgroups(shader, &options);
}

static inline bool
adapt_nir_opt_uniform_subgroup(nir_shader *shader, unsigned ballot_bit_size,
                               unsigned ballot_components, bool amd)
{
   const nir_lower_subgroups_options options = {
      .ballot_bit_size = (uint8_t)(amd && ballot_components > 1 ? 64 : ballot_bit_size),
      .ballot_components = (uint8_t)(ballot_bit_size == 32 && !amd ? ballot_components : 1),
      .lower_ballot_bit_count_to_mbcnt_amd = amd,
   };
   return nir_opt_uniform_subgroup(shader, &options);
}

/* A size of 0 leaves it open. */
static inline bool
adapt_nir_inline_sysval(nir_shader *shader, unsigned subgroup_size)
{
   return subgroup_size &&
          nir_inline_sysval(shader, nir_intrinsic_load_subgroup_size, subgroup_size);
}

/* The pass turns IDs into indices, which the compiler's option would turn back for ever. */
static inline bool
adapt_nir_lower_workgroup_size(nir_shader *shader, unsigned divisor)
{
   const nir_shader_compiler_options *own = shader->options;
   nir_shader_compiler_options options = *own;
   options.lower_cs_local_index_to_id = false;
   shader->options = &options;
   const bool progress =
      nir_lower_workgroup_size(shader, DIV_ROUND_UP(nir_static_workgroup_size(shader), divisor));
   shader->options = own;
   return progress;
}
