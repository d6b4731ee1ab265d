static void
fold(nir_shader *shader)
{
   static nir_shader_compiler_options unrolling;
   unrolling.max_unroll_iterations = 64;
   shader->options = &unrolling;

   bool progress = true;
   for (unsigned round = 0; progress && round < 100; round++) {
      progress = nir_lower_vars_to_ssa(shader);
      progress |= nir_opt_copy_prop_vars(shader);
      progress |= nir_opt_constant_folding(shader);
      progress |= nir_opt_copy_prop(shader);
      progress |= nir_opt_dead_cf(shader);
      progress |= nir_opt_remove_phis(shader);
      progress |= nir_opt_dce(shader);
      progress |= nir_opt_loop_unroll(shader);
   }
}
