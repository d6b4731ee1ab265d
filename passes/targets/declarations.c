/* SPDX-License-Identifier: MIT */

/* How a test outside a driver can call that driver's passes. */

#include "ir/compat/r600.h"
#include "passes/chain/chain.h"

/* clang-format off */
#define CXX_PASS(name) {#name, "bool " #name "(nir_shader *);", #name, "", ""}
#define C_PASS(name)   {#name, "extern \"C\" bool " #name "(nir_shader *);", #name, "", ""}
#define R600_SFN(name) {#name, "namespace r600 { bool " #name "(nir_shader *); }", "r600::" #name, "", ""}
/* clang-format on */

/* Drivers' passes for compute that are not static, and whose arguments are known. A declaration
 * spares the test the driver's headers.
 */
static const struct driver_pass {
   const char *name, *declaration, *callee;
   const char *arguments, *cayman_arguments;
} driver_passes[] = {
   R600_SFN(r600_nir_split_64bit_io),
   R600_SFN(r600_merge_vec2_stores),
   R600_SFN(r600_split_64bit_uniforms_and_ubo),
   R600_SFN(r600_split_64bit_alu_and_phi),
   {"r600_nir_64_to_vec2",
    "namespace r600 { bool r600_nir_64_to_vec2(nir_shader *" NC_R600_FP64(", bool") "); }",
    "r600::r600_nir_64_to_vec2", "" NC_R600_FP64(", false"), "" NC_R600_FP64(", true")},
   {"r600_nir_lower_trigen",
    "#include \"amd/common/amd_family.h\"\nbool r600_nir_lower_trigen(nir_shader *, "
    "amd_gfx_level);",
    "r600_nir_lower_trigen", ", EVERGREEN", ", CAYMAN"},
   {"r600_nir_lower_tex_to_backend",
    "#include \"amd/common/amd_family.h\"\n"
    "namespace r600 { bool r600_nir_lower_tex_to_backend(nir_shader *, amd_gfx_level); }",
    "r600::r600_nir_lower_tex_to_backend", ", EVERGREEN", ", CAYMAN"},
   CXX_PASS(r600_nir_lower_pack_unpack_2x16),
   CXX_PASS(r600_nir_fix_kcache_indirect_access),
   CXX_PASS(r600_nir_lower_int_tg4),
   CXX_PASS(r600_nir_lower_txl_txf_array_or_cube),
   CXX_PASS(r600_nir_lower_cube_to_2darray),
   CXX_PASS(r600_legalize_image_load_store),
   CXX_PASS(r600_opt_indirect_fbo_loads),
   C_PASS(r600_sfn_lower_alu),
   C_PASS(brw_nir_apply_trig_workarounds),
   C_PASS(brw_nir_fence_shared_stores),
   C_PASS(brw_nir_limit_trig_input_range_workaround),
   C_PASS(brw_nir_lower_fsign),
   C_PASS(brw_nir_lower_immediate_offsets),
   C_PASS(brw_nir_lower_sample_index_in_coord),
   C_PASS(brw_nir_lower_simd),
   C_PASS(brw_nir_lower_texture),
   C_PASS(brw_nir_opt_fsat),
   C_PASS(brw_nir_rebase_const_offset_ubo_loads),
   C_PASS(intel_nir_clamp_image_1d_2d_array_sizes),
   C_PASS(intel_nir_lower_printf),
   C_PASS(intel_nir_opt_peephole_ffma),
   C_PASS(intel_nir_opt_peephole_imul32x16),
   C_PASS(ir3_nir_apply_trig_workarounds),
   C_PASS(ir3_nir_fixup_load_const_ir3),
   C_PASS(ir3_nir_lower_64b_global),
   C_PASS(ir3_nir_lower_64b_image),
   C_PASS(ir3_nir_lower_64b_regs),
   C_PASS(ir3_nir_lower_64b_undef),
   C_PASS(ir3_nir_lower_imul),
   C_PASS(ir3_nir_opt_algebraic_late),
   C_PASS(ir3_nir_opt_branch_and_or_not),
   C_PASS(ir3_nir_opt_triops_bitwise),
   C_PASS(ac_nir_lower_global_access),
   C_PASS(ac_nir_lower_indirect_derefs),
   C_PASS(ac_nir_opt_flip_if_for_mem_loads),
   C_PASS(ac_nir_opt_shared_append),
   C_PASS(bifrost_nir_opt_boolean_bitwise),
   C_PASS(pan_nir_lower_bool_to_bitsize),
   C_PASS(pan_nir_lower_image_ms),
};

bool
nc_driver_pass_source(void *mem_ctx, const char *name, const char *chip,
                      struct nc_call_source *source)
{
   for (unsigned i = 0; i < ARRAY_SIZE(driver_passes); i++) {
      const struct driver_pass *pass = &driver_passes[i];
      if (strcmp(pass->name, name) != 0)
         continue;
      source->definitions = ralloc_asprintf(mem_ctx, "%s\n\n", pass->declaration);
      source->callee = pass->callee;
      source->arguments =
         chip && !strcmp(chip, "cayman") ? pass->cayman_arguments : pass->arguments;
      return true;
   }
   return false;
}
