/* SPDX-License-Identifier: MIT */

/* Our code is written as the pinned Mesa spells things. Here an older tree gets those spellings.
 * Each NC_LACKS_* macro comes from a probe in ir/meson.build. Include ir/compat.h, not this.
 */
#pragma once

#if NC_LACKS_MESA_SHADER_STAGE
typedef gl_shader_stage mesa_shader_stage;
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

#if NC_LACKS_PEEPHOLE_OPTIONS
typedef struct {
   unsigned limit;
   bool indirect_load_ok, expensive_alu_ok;
} nir_opt_peephole_select_options;

#define nir_opt_peephole_select(shader, options)                                                   \
   nir_opt_peephole_select(shader, (options)->limit, (options)->indirect_load_ok,                  \
                           (options)->expensive_alu_ok)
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

/* The rest have no older spelling that a macro could give, so we have names of our own. */

#if NC_LACKS_CONVERT_FILTER
#define nc_convert_alu_types_filter(options) NULL
#else
#define nc_convert_alu_types_filter(options) ((options)->lower_convert_alu_types)
#endif

/* All of an ALU instruction's floating-point flags, to tell whether they have changed. */
#if NC_LACKS_FP_MATH_CTRL
#define nc_alu_float_flags(alu) ((alu)->exact | (alu)->fp_fast_math << 1)
#else
#define nc_alu_float_flags(alu) ((alu)->fp_math_ctrl)
#endif
