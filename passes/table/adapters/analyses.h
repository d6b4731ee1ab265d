/* SPDX-License-Identifier: MIT */

/* Adapters that ask an analysis about a whole shader, so that a chain can name it. */

#include "nir.h"
#include "nir_range_analysis.h"

static inline bool
ask_of_each_scalar(nir_shader *shader, unsigned least_bits, unsigned most_bits,
                   void (*ask)(nir_shader *, struct hash_table *, nir_scalar))
{
   nir_foreach_function_impl(impl, shader) {
      struct hash_table *table = _mesa_pointer_hash_table_create(NULL);
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *def = nir_instr_def(instr);
            if (!def || def->bit_size < least_bits || def->bit_size > most_bits)
               continue;
            for (unsigned c = 0; c < def->num_components; c++)
               ask(shader, table, nir_get_scalar(def, c));
         }
      }
      _mesa_hash_table_destroy(table, NULL);
   }
   return false;
}

static inline void
ask_upper_bound(nir_shader *shader, struct hash_table *table, nir_scalar scalar)
{
   nir_unsigned_upper_bound(shader, table, scalar);
}

static inline bool
adapt_nir_unsigned_upper_bound(nir_shader *shader)
{
   return ask_of_each_scalar(shader, 8, 32, ask_upper_bound);
}

static inline void
ask_overflow(nir_shader *shader, struct hash_table *table, nir_scalar scalar)
{
   nir_addition_might_overflow(shader, table, scalar, 1);
}

static inline bool
adapt_nir_addition_might_overflow(nir_shader *shader)
{
   return ask_of_each_scalar(shader, 32, 32, ask_overflow);
}

static inline void
ask_lsb_zero(UNUSED nir_shader *shader, struct hash_table *table, nir_scalar scalar)
{
   nir_def_num_lsb_zero(table, scalar);
}

static inline bool
adapt_nir_def_num_lsb_zero(nir_shader *shader)
{
   return ask_of_each_scalar(shader, 8, 64, ask_lsb_zero);
}

static inline void
ask_bits_used(UNUSED nir_shader *shader, UNUSED struct hash_table *table, nir_scalar scalar)
{
   nir_def_bits_used(scalar.def);
}

static inline bool
adapt_nir_def_bits_used(nir_shader *shader)
{
   return ask_of_each_scalar(shader, 8, 64, ask_bits_used);
}

/* The analysis keeps no answers, and would take for ever on a deep expression. */
static inline bool
is_shallow(nir_def *def, unsigned *budget)
{
   if (nir_def_instr(def)->type != nir_instr_type_alu)
      return true;
   if (!--*budget)
      return false;

   const nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(def));
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (!is_shallow(alu->src[i].src.ssa, budget))
         return false;
   }
   return true;
}

static inline void
ask_remainder(UNUSED nir_shader *shader, UNUSED struct hash_table *table, nir_scalar scalar)
{
   unsigned budget = 256, remainder, divisor = 2;
   if (!is_shallow(scalar.def, &budget))
      return;
   while (divisor <= 128 && nir_mod_analysis(scalar, nir_type_uint, divisor, &remainder))
      divisor *= 2;
}

static inline bool
adapt_nir_mod_analysis(nir_shader *shader)
{
   return ask_of_each_scalar(shader, 8, 64, ask_remainder);
}

static inline bool
adapt_nir_analyze_fp_class(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_fp_analysis_state floats = nir_create_fp_analysis_state(impl);
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            const nir_def *def = nir_instr_def(instr);
            if (def && def->bit_size >= 16)
               nir_analyze_fp_class(&floats, def);
         }
      }
      nir_free_fp_analysis_state(&floats);
   }
   return false;
}

static inline bool
adapt_nir_loop_analyze_impl(nir_shader *shader)
{
   nir_shader *copy = nir_shader_clone(NULL, shader);
   nir_foreach_function_impl(impl, copy)
      nir_metadata_require(impl, nir_metadata_loop_analysis, (nir_variable_mode)0, false);
   ralloc_free(copy);
   return false;
}

static inline bool
adapt_nir_shader_gather_info(nir_shader *shader)
{
   /* These two say how the shader's distances are packed. */
   const unsigned clip = shader->info.clip_distance_array_size;
   const unsigned cull = shader->info.cull_distance_array_size;
   nir_shader_gather_info(shader, nir_shader_get_entrypoint(shader));
   return nir_progress(shader->info.clip_distance_array_size != clip ||
                          shader->info.cull_distance_array_size != cull,
                       nir_shader_get_entrypoint(shader), nir_metadata_all);
}

static inline bool
adapt_nir_gs_count_vertices_and_primitives(nir_shader *shader)
{
   int vertices[4], primitives[4], decomposed[4];
   nir_gs_count_vertices_and_primitives(shader, vertices, primitives, decomposed, 4);
   return false;
}

/* For exported tests only, as NIR_PASS wants a result. */
static inline bool
adapt_nir_divergence_analysis(nir_shader *shader)
{
   nir_divergence_analysis(shader);
   return false;
}
