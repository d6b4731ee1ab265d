/* SPDX-License-Identifier: MIT */

#include "fuzz/pass_order.h"

#include "ir/compat/compat.h"

const char *
nc_feeder_of(const char *pass)
{
   static const char *const feeders[][2] = {
      {"nir_lower_reg_intrinsics_to_ssa", "nir_convert_from_ssa"},
      {"nir_opt_vectorize", "nir_lower_alu_to_scalar,nir_lower_phis_to_scalar,nir_opt_copy_prop"},
      {"nir_opt_simplify_convert_alu_types", "nir_lower_alu_conversion_to_intrinsic"},
      {"nir_lower_constant_convert_alu_types", "nir_lower_alu_conversion_to_intrinsic"},
      {"nir_opt_remove_phis", "nir_convert_to_lcssa(skip_invariants=false)"},
      {"nir_opt_reassociate_bfi", "nir_opt_generate_bfi"},
      {"nir_lower_convert_alu_types", "nir_lower_alu_conversion_to_intrinsic"},
      {"nir_trivialize_registers", "nir_convert_from_ssa,nir_lower_vec_to_regs"},
      {"nir_lower_vec_to_regs", "nir_move_vec_src_uses_to_dest,nir_convert_from_ssa"},
      {"nir_opt_offsets", "nir_opt_load_store_vectorize(shared2),nir_lower_ubo_vec4"},
      {"nir_lower_indirect_var_derefs_to_if_else_trees",
       "nir_lower_variable_initializers,nir_split_var_copies,nir_lower_var_copies,nir_lower_const_"
       "arrays_to_uniforms"},
      {"nir_lower_explicit_io", "nir_split_var_copies,nir_lower_var_copies,nir_lower_memcpy"},
      {"nir_split_array_vars", "nir_split_var_copies"},
      {"nir_split_struct_vars", "nir_split_var_copies"},
      {"nir_shrink_vec_array_vars", "nir_split_var_copies"},
      {"nir_opt_copy_prop_vars", "nir_split_var_copies"},
      {"nir_opt_constant_folding", "nir_opt_large_constants"},
      {"nir_opt_shrink_vectors", "nir_opt_shrink_stores"},
      {"nir_legalize_16bit_sampler_srcs", "nir_opt_copy_prop,nir_opt_16bit_tex_image"},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(feeders); i++) {
      if (!strcmp(pass, feeders[i][0]))
         return feeders[i][1];
   }
   return NULL;
}

bool
nc_is_run_in_loops(const char *pass)
{
   /* Those whose progress keeps a loop going somewhere in Mesa 26.1.6, and that come to rest with
    * no more help than a clean-up. Made-up options may have two algebraic rules undo each other.
    */
   static const char names[] =
      " nir_lower_64bit_phis nir_lower_all_phis_to_scalar nir_lower_alu nir_lower_alu_to_scalar "
      "nir_lower_alu_width nir_lower_bit_size nir_lower_constant_convert_alu_types "
      "nir_lower_flrp nir_lower_indirect_derefs_to_if_else_trees nir_lower_int64 nir_lower_pack "
      "nir_lower_phis_to_scalar nir_lower_system_values nir_lower_undef_to_zero "
      "nir_lower_var_copies nir_lower_variable_initializers nir_lower_vars_to_ssa "
      "nir_lower_wrmasks nir_opt_combine_stores nir_opt_constant_folding nir_opt_copy_prop "
      "nir_opt_copy_prop_vars nir_opt_cse nir_opt_dce nir_opt_dead_cf nir_opt_dead_write_vars "
      "nir_opt_deref nir_opt_gcm nir_opt_generate_bfi nir_opt_idiv_const nir_opt_if "
      "nir_opt_intrinsics nir_opt_load_store_vectorize nir_opt_loop nir_opt_loop_unroll "
      "nir_opt_memcpy nir_opt_peephole_select nir_opt_phi_precision nir_opt_phi_to_bool "
      "nir_opt_reassociate_bfi nir_opt_remove_phis nir_opt_shrink_stores nir_opt_shrink_vectors "
      "nir_opt_undef nir_opt_vectorize nir_remove_dead_variables nir_shrink_vec_array_vars "
      "nir_split_64bit_vec3_and_vec4 nir_split_array_vars nir_split_struct_vars ";
   char word[128];
   snprintf(word, sizeof(word), " %s ", pass);
   return strstr(names, word);
}

bool
nc_is_run_first(const char *pass)
{
   return strstr(pass, "_cooperative_matrix");
}
