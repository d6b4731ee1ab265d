/*
 * SPDX-License-Identifier: MIT
 *
 * miscompile in nir_opt_uub, found by nircheck in Mesa 26.1.6:
 * 0x34000000000 (offset 0 of out) was 0x00000001 (1) before the step and is 0x00000000 (0) after it, in invocation (0, 0, 0)
 *
 * This test fails while the bug is there.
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

/* The value that an instruction stores to a buffer, or NULL. */
static nir_def *
stored_value(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return NULL;
   nir_intrinsic_instr *store = nir_instr_as_intrinsic(instr);
   if (store->intrinsic == nir_intrinsic_store_global || store->intrinsic == nir_intrinsic_store_ssbo)
      return store->src[0].ssa;

   const nir_variable_mode buffers = (nir_variable_mode)(nir_var_mem_global | nir_var_mem_ssbo);
   if (store->intrinsic == nir_intrinsic_store_deref &&
       nir_deref_mode_is_one_of(nir_src_as_deref(store->src[0]), buffers))
      return store->src[1].ssa;
   return NULL;
}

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

static void
append_bytes(char **text, nir_scalar value)
{
   for (unsigned bit = 0; bit < value.def->bit_size; bit += 8) {
      if (nir_scalar_is_const(value))
         ralloc_asprintf_append(text, "%02x", (uint8_t)(nir_scalar_as_uint(value) >> bit));
      else
         ralloc_strcat(text, nir_scalar_is_undef(value) ? "uu" : "..");
   }
}

/* The bytes that the shader stores to buffers, in order and in hexadecimal, once its constants are
 * folded. A byte is "uu" if it is undefined, and ".." if it is not known.
 */
static char *
stored_bytes(void *mem_ctx, const nir_shader *shader)
{
   nir_shader *folded = nir_shader_clone(NULL, shader);
   fold(folded);

   char *text = ralloc_strdup(mem_ctx, "");
   nir_foreach_function_impl(impl, folded) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *value = stored_value(instr);
            if (!value)
               continue;
            if (block != nir_start_block(impl))
               ralloc_strcat(&text, "..");
            u_foreach_bit(i, nir_intrinsic_write_mask(nir_instr_as_intrinsic(instr)))
               append_bytes(&text, nir_scalar_resolved(value, i));
         }
      }
   }
   ralloc_free(folded);
   return text;
}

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
   b->shader->info.bit_sizes_int = 0x28;
   b->shader->info.var_copies_lowered = true;
   b->shader->info.writes_memory = true;
   b->shader->info.cs.ptr_size = 64;
   b->shader->num_uniforms = 16;

   nir_def *v0 = nir_imm_intN_t(b, 0x0, 8);
   nir_def *v1 = nir_imm_int(b, 0x0);
   nir_def *v2 = nir_load_kernel_input(b, 1, 64, v1, .range = 16, .align_mul = 256);
   nir_def *v3 = nir_u2u32(b, v0);
   nir_def *v4 = nir_imm_int(b, 0x1);
   nir_def *v5 = nir_imax(b, v3, v4);
   nir_build_store_global(b, v5, v2, .write_mask = 0x1, .align_mul = 4);

   nir_validate_shader(b->shader, "before the pass");
   nir_foreach_function_impl(impl, b->shader) {
      nir_metadata_require(impl, nir_metadata_block_index);
      nir_metadata_require(impl, nir_metadata_dominance);
      nir_metadata_require(impl, nir_metadata_loop_analysis, options.force_indirect_unrolling,
                           (int)options.force_indirect_unrolling_sampler);
   }
   const char *expected = "01000000";
   ASSERT_STREQ(stored_bytes(b->shader, b->shader), expected);

   UNUSED bool progress = false;
   NIR_PASS(progress, b->shader, adapt_nir_opt_uub, true);
   nir_validate_shader(b->shader, "after the pass");
   EXPECT_STREQ(stored_bytes(b->shader, b->shader), expected);
}
