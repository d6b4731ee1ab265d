/*
 * SPDX-License-Identifier: MIT
 *
 * miscompile in nir_opt_uub, found by nircheck in Mesa 26.1.6:
 * 0x34000000004 (offset 0 of out) was 0x0000012c (300) before the step and is 0x00000001 (1) after it, in invocation (7, 0, 0)
 *
 * THIS TEST DOES NOT SHOW THE BUG:
 * the fault shows only when the shader is run, and folding its constants is not enough.
 * `nircheck replay repro.nir` does.
 *
 * Build it with Mesa's assertions on. For a pass of NIR's, copy it to src/compiler/nir/tests
 * and add it to nir_tests in src/compiler/nir/meson.build. A driver's pass needs that
 * driver's library as well.
 */

#include "tests/nir_test.h"

static inline bool
adapt_nir_opt_uub(nir_shader *shader, bool opt_imul)
{
   const nir_opt_uub_options options = {.opt_imul = opt_imul};
   return nir_opt_uub(shader, &options);
}

namespace {

class nir_opt_uub_regression : public nir_test {
protected:
   nir_opt_uub_regression()
      : nir_test("nir_opt_uub_regression", MESA_SHADER_KERNEL)
   {
   }
};

} /* namespace */

TEST_F(nir_opt_uub_regression, miscompile_nir_opt_uub_imax)
{
   options.lower_fisnormal = true;

   b->shader->info.workgroup_size[0] = 0;
   b->shader->info.workgroup_size[1] = 0;
   b->shader->info.workgroup_size[2] = 0;
   b->shader->info.workgroup_size_variable = true;
   b->shader->info.float_controls_execution_mode = (float_controls)(FLOAT_CONTROLS_DENORM_PRESERVE_FP16 |
      FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32 | FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP16 |
      FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP32 | FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP64);
   b->shader->info.bit_sizes_int = 0x28;
   b->shader->info.var_copies_lowered = true;
   b->shader->info.writes_memory = true;
   b->shader->info.cs.ptr_size = 64;
   b->shader->num_uniforms = 16;
   UNUSED nir_variable *var0 = nir_variable_create(b->shader, nir_var_uniform,
      &glsl_type_builtin_uint64_t, NULL);
   UNUSED nir_variable *var1 = nir_variable_create(b->shader, nir_var_uniform,
      &glsl_type_builtin_uint64_t, NULL);
   var1->data.location = 1;
   var1->data.driver_location = 8;

   nir_def *v0 = nir_imm_int(b, 0x0);
   nir_def *v1 = nir_load_kernel_input(b, 1, 64, v0, .range = 16, .align_mul = 256);
   nir_def *v2 = nir_imm_int(b, 0x8);
   nir_def *v3 = nir_load_kernel_input(b, 1, 64, v2, .range = 16, .align_mul = 256,
      .align_offset = 8);
   nir_def *v4 = nir_build_load_global(b, 1, 8, v3, .align_mul = 1);
   nir_def *v5 = nir_u2u32(b, v4);
   nir_def *v6 = nir_imm_int(b, 0x12c);
   nir_def *v7 = nir_imax(b, v5, v6);
   nir_build_store_global(b, v7, v1, .write_mask = 0x1, .align_mul = 4);

   nir_validate_shader(b->shader, "before the pass");
   nir_foreach_function_impl(impl, b->shader) {
      nir_metadata_require(impl, nir_metadata_block_index);
      nir_metadata_require(impl, nir_metadata_dominance);
      nir_metadata_require(impl, nir_metadata_loop_analysis, options.force_indirect_unrolling,
                           (int)options.force_indirect_unrolling_sampler);
   }

   UNUSED bool progress = false;
   NIR_PASS(progress, b->shader, adapt_nir_opt_uub, true);
   nir_validate_shader(b->shader, "after the pass");
}
