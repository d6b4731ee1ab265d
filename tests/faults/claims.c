/* SPDX-License-Identifier: MIT */

/* Analyses that answer wrongly. The linker sends each call here, and the one that the variable
 * WRONG_ANALYSIS names is made to claim a little too much.
 */

#include <signal.h>

#include "ir/shader.h"
#include "passes/table/table.h"

#include "nir_range_analysis.h"

static bool
is_wrong(const char *analysis)
{
   const char *chosen = getenv("WRONG_ANALYSIS");
   return chosen && !strcmp(chosen, analysis);
}

static bool
is_op(nir_scalar scalar, nir_op op)
{
   return nir_scalar_is_alu(scalar) && nir_scalar_alu_op(scalar) == op;
}

#define WRAP(type, name, ...)                                                                      \
   type __real_##name(__VA_ARGS__);                                                                \
   type __wrap_##name(__VA_ARGS__);                                                                \
   type __wrap_##name(__VA_ARGS__)

#if NC_LACKS_UPPER_BOUND_WITHOUT_CONFIG
#define CONFIG_PARAMETER , const nir_unsigned_upper_bound_config *config
#define CONFIG , config
#else
#define CONFIG_PARAMETER
#define CONFIG
#endif

WRAP(uint32_t, nir_unsigned_upper_bound, nir_shader *shader, struct hash_table *table,
     nir_scalar scalar CONFIG_PARAMETER)
{
   if (is_op(scalar, nir_op_iand)) {
      assert(!is_wrong("assertion"));
      if (is_wrong("signal"))
         raise(SIGSEGV);
   }
   const uint32_t bound = __real_nir_unsigned_upper_bound(shader, table, scalar CONFIG);
   return bound - (is_wrong("nir_unsigned_upper_bound") && is_op(scalar, nir_op_iand) && bound);
}

WRAP(bool, nir_addition_might_overflow, nir_shader *shader, struct hash_table *table,
     nir_scalar scalar, unsigned addend CONFIG_PARAMETER)
{
   addend -= is_wrong("nir_addition_might_overflow");
   return __real_nir_addition_might_overflow(shader, table, scalar, addend CONFIG);
}

WRAP(bool, nir_mod_analysis, nir_scalar scalar, nir_alu_type type, unsigned divisor, unsigned *mod)
{
   if (is_wrong("nir_mod_analysis") && is_op(scalar, nir_op_iand)) {
      *mod = 0;
      return true;
   }
   return __real_nir_mod_analysis(scalar, type, divisor, mod);
}

WRAP(nir_shader *, nir_deserialize, void *mem_ctx, const nir_shader_compiler_options *options,
     struct blob_reader *blob)
{
   if (is_wrong("nir_deserialize"))
      raise(SIGSEGV);
   return __real_nir_deserialize(mem_ctx, options, blob);
}

WRAP(uint64_t, nir_def_bits_used, const nir_def *def)
{
   const uint64_t used = __real_nir_def_bits_used(def);
   return is_wrong("nir_def_bits_used") && used == 3 ? 1 : used;
}

#if !NC_LACKS_NUM_LSB_ZERO
WRAP(unsigned, nir_def_num_lsb_zero, struct hash_table *table, nir_scalar scalar)
{
   return __real_nir_def_num_lsb_zero(table, scalar) +
          (is_wrong("nir_def_num_lsb_zero") && is_op(scalar, nir_op_iand));
}
#endif

#if !NC_LACKS_FP_CLASSES
WRAP(fp_class_mask, nir_analyze_fp_class, nir_fp_analysis_state *state, const nir_def *def)
{
   const fp_class_mask classes = __real_nir_analyze_fp_class(state, def);
   const bool forgets_zero =
      is_wrong("nir_analyze_fp_class") && is_op(nir_get_scalar((nir_def *)def, 0), nir_op_u2f32);
   return forgets_zero ? classes & ~FP_CLASS_ANY_ZERO : classes;
}
#endif

static void
misdescribe_exits(nir_loop_info *info)
{
   list_for_each_entry(nir_loop_terminator, exit, &info->loop_terminator_list,
                       loop_terminator_link) {
      exit->continue_from_then ^= is_wrong("side of the break");
      exit->induction_rhs ^= is_wrong("side of the counter");
      exit->exact_trip_count_unknown &= !is_wrong("every exit counted");
   }
}

WRAP(void, nir_loop_analyze_impl, nir_function_impl *impl, nir_variable_mode modes, bool samplers)
{
   __real_nir_loop_analyze_impl(impl, modes, samplers);
   nir_foreach_block(block, impl) {
      nir_loop *loop = nir_block_get_following_loop(block);
      if (loop && loop->info->max_trip_count)
         loop->info->max_trip_count +=
            is_wrong("too many trips") - is_wrong("nir_loop_analyze_impl");
      if (loop)
         misdescribe_exits(loop->info);
   }
}

WRAP(void, nir_divergence_analysis, nir_shader *shader)
{
   __real_nir_divergence_analysis(shader);
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_loop *loop = nir_block_get_following_loop(block);
         if (loop)
            loop->divergent_break &= !is_wrong("uniform break");
         block->divergent &= !is_wrong("uniform blocks");
         nir_foreach_phi(phi, block)
            phi->def.divergent &= !is_wrong("nir_divergence_analysis");
      }
   }
}

#if !NC_LACKS_FP_MATH_CTRL
WRAP(void, nir_divergence_analysis_impl, nir_function_impl *impl, nir_divergence_options options)
{
   __real_nir_divergence_analysis_impl(
      impl, is_wrong("no tearing") ? options & ~nir_divergence_uniform_load_tears : options);
}
#endif

WRAP(void, nir_serialize, struct blob *blob, const nir_shader *shader, bool strip)
{
   nir_shader *copy = strip && is_wrong("strips too much") ? nir_shader_clone(NULL, shader) : NULL;
   if (copy)
      copy->scratch_size++;
   __real_nir_serialize(blob, copy ? copy : shader, strip);
   ralloc_free(copy);
}

WRAP(void, nir_shader_gather_info, nir_shader *shader, nir_function_impl *entry)
{
   __real_nir_shader_gather_info(shader, entry);
   shader->info.writes_memory &= !is_wrong("nir_shader_gather_info");
   if (is_wrong("another stage"))
      shader->info.fs.uses_discard |= shader->info.writes_memory;
   if (is_wrong("last output"))
      shader->info.outputs_written &=
         BITFIELD64_MASK(util_last_bit64(shader->info.outputs_written | 1) - 1);
   if (is_wrong("indirect inputs"))
      shader->info.inputs_read_indirectly = 0;
   if (is_wrong("other vertices") && shader->info.stage == MESA_SHADER_TESS_CTRL)
      shader->info.tess.tcs_cross_invocation_inputs_read = 0;
   if (is_wrong("streams") && shader->info.stage == MESA_SHADER_GEOMETRY)
      shader->info.gs.active_stream_mask &= 1;
   if (is_wrong("discard") && shader->info.stage == MESA_SHADER_FRAGMENT)
      shader->info.fs.uses_discard = false;
}

WRAP(void, nir_gs_count_vertices_and_primitives, const nir_shader *shader, int *vertices,
     int *primitives, int *decomposed, unsigned streams)
{
   __real_nir_gs_count_vertices_and_primitives(shader, vertices, primitives, decomposed, streams);
   if (is_wrong("vertices") && vertices && vertices[0] >= 0)
      vertices[0]++;
}

/* Makes every access plain. */
static bool
drop_flags(UNUSED nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (!nir_intrinsic_has_access(intr) || !nir_intrinsic_access(intr))
      return false;
   nir_intrinsic_set_access(intr, 0);
   return true;
}

static bool
claims_drop_flags(nir_shader *shader)
{
   return nir_shader_intrinsics_pass(shader, drop_flags, nir_metadata_control_flow, NULL);
}

static bool
claims_clear_info(nir_shader *shader)
{
   shader->info.writes_memory = false;
   return nir_progress(!is_wrong("no progress"), nir_shader_get_entrypoint(shader),
                       nir_metadata_all);
}

__attribute__((constructor)) static void
register_passes(void)
{
   static const struct nc_pass rows[] = {
      {.name = "claims_drop_flags", .plain = claims_drop_flags, .phase = NC_PHASE_NONE},
      {.name = "claims_clear_info", .plain = claims_clear_info, .phase = NC_PHASE_NONE},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(rows); i++)
      nc_pass_register(&rows[i]);
}
