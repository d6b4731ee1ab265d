/* SPDX-License-Identifier: MIT */

/* How a test can call the guilty pass.
 *
 * A step of a chain knows its arguments, and a pass without arguments needs none. Where a driver
 * gives arguments, the table's defaults stand in if they show the same finding. Trying the call
 * also tells which compiler options matter, so that the test sets only those.
 */
#include "passes/chain.h"
#include "passes/table.h"
#include "passes/target.h"
#include "reducer/export/parts.h"

#define CXX_PASS(name)                                                                             \
   {                                                                                               \
#name, "bool " #name "(nir_shader *);", #name, NULL, NULL                                    \
   }
#define C_PASS(name)                                                                               \
   {                                                                                               \
#name, "extern \"C\" bool " #name "(nir_shader *);", #name, NULL, NULL                       \
   }
#define R600_SFN(name)                                                                             \
   {                                                                                               \
#name, "namespace r600 { bool " #name "(nir_shader *); }", "r600::" #name, NULL, NULL        \
   }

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
#if NC_LACKS_R600_FP64_ARGUMENT
   R600_SFN(r600_nir_64_to_vec2),
#else
   {"r600_nir_64_to_vec2", "namespace r600 { bool r600_nir_64_to_vec2(nir_shader *, bool); }",
    "r600::r600_nir_64_to_vec2", ", false", ", true"},
#endif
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
   C_PASS(bifrost_nir_opt_boolean_bitwise),
   C_PASS(pan_nir_lower_bool_to_bitsize),
   C_PASS(pan_nir_lower_image_ms),
};

static uint32_t
option_value(const nir_shader_compiler_options *options, const struct nc_param *option)
{
   uint32_t value = 0;
   memcpy(&value, (const char *)options + option->offset,
          option->type == NC_PARAM_BOOL ? sizeof(bool) : sizeof(value));
   return value;
}

/* The options without those that a test cannot state, such as callbacks. */
static nir_shader_compiler_options
plain_options(const nir_shader_compiler_options *real)
{
   nir_shader_compiler_options plain = {0};
   for (unsigned i = 0; i < nc_num_compiler_options; i++)
      nc_compiler_option_set(&plain, &nc_compiler_options[i],
                             option_value(real, &nc_compiler_options[i]));
   return plain;
}

static const char *
option_source(void *mem_ctx, const struct nc_param *option, uint32_t value)
{
   if (option->type == NC_PARAM_BOOL)
      return "true";
   if (option->type != NC_PARAM_FLAGS)
      return ralloc_asprintf(mem_ctx, "%u", value);

   char *flags = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < option->num_symbols; i++) {
      const struct nc_symbol *flag = &option->symbols[i];
      if (flag->value && (value & flag->value) == flag->value) {
         ralloc_asprintf_append(&flags, "%s%s", *flags ? " |\n   " : "", flag->source);
         value &= ~flag->value;
      }
   }
   if (value)
      ralloc_asprintf_append(&flags, "%s0x%x", *flags ? " | " : "", value);
   return ralloc_asprintf(mem_ctx, "(%s)(%s)", option->c_type, flags);
}

static char *
options_source(void *mem_ctx, const nir_shader_compiler_options *options)
{
   char *text = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < nc_num_compiler_options; i++) {
      const struct nc_param *option = &nc_compiler_options[i];
      const uint32_t value = option_value(options, option);
      if (value)
         ralloc_asprintf_append(&text, "options.%s = %s;\n", option->name,
                                option_source(mem_ctx, option, value));
   }
   return text;
}

/* Whether the chain alone, on the reproducer's shader and under these options, shows the finding.
 */
static bool
shows(const struct nc_export *export, const struct nc_chain *chain,
      const nir_shader_compiler_options *options)
{
   const struct nc_reproducer *reproducer = export->reproducer;
   void *mem_ctx = ralloc_context(NULL);
   struct nc_target target = *export->c->pipeline.target;
   target.options = options;

   struct nc_case c = {
      .name = export->c->name,
      .pipeline = {.target = &target,
                   .chain = chain,
                   .shader = nir_shader_clone(mem_ctx, export->before),
                   .bindings = reproducer->bindings},
      .checks = BITFIELD_BIT(export->finding->check) | BITFIELD_BIT(NC_CHECK_INVALID_IR),
      .timeout = reproducer->timeout > 0 ? reproducer->timeout : export->c->timeout,
      .max_bytes = export->c->max_bytes,
      .seed = reproducer->seed,
      .until = export->finding->signature,
   };
   c.pipeline.shader->options = options;
   util_dynarray_init(&c.launches, mem_ctx);
   if (reproducer->launch)
      nc_append(&c.launches, const struct nc_launch *, reproducer->launch);

   const bool shown = nc_result_find(nc_case_run(mem_ctx, &c), c.until);
   ralloc_free(mem_ctx);
   return shown;
}

/* Clears the options in [first, first + count) that the finding can do without. */
static void
drop_options(const struct nc_export *export, const struct nc_chain *chain,
             nir_shader_compiler_options *options, unsigned first, unsigned count)
{
   nir_shader_compiler_options fewer = *options;
   bool any_set = false;
   for (unsigned i = first; i < first + count; i++) {
      any_set |= option_value(options, &nc_compiler_options[i]) != 0;
      nc_compiler_option_set(&fewer, &nc_compiler_options[i], 0);
   }

   if (!any_set || shows(export, chain, &fewer)) {
      *options = fewer;
   } else if (count > 1) {
      drop_options(export, chain, options, first, count / 2);
      drop_options(export, chain, options, first + count / 2, count - count / 2);
   }
}

static bool
find_driver_source(void *mem_ctx, const struct nc_export *export, struct nc_call_source *source)
{
   const char *chip = export->c->pipeline.target->chip;
   for (unsigned i = 0; i < ARRAY_SIZE(driver_passes); i++) {
      const struct driver_pass *pass = &driver_passes[i];
      if (strcmp(pass->name, export->finding->pass) != 0)
         continue;
      const char *arguments =
         chip && !strcmp(chip, "cayman") ? pass->cayman_arguments : pass->arguments;
      *source = (struct nc_call_source){ralloc_asprintf(mem_ctx, "%s\n\n", pass->declaration), "",
                                        pass->callee, arguments ? arguments : ""};
      return true;
   }
   return false;
}

static void
set_source(struct nc_test_call *call, const struct nc_call_source *source)
{
   call->definitions = source->definitions;
   call->callee = source->callee;
   call->arguments = source->arguments;
}

static void
call_driver_pass(void *mem_ctx, const struct nc_export *export, struct nc_test_call *call)
{
   struct nc_call_source source;
   if (find_driver_source(mem_ctx, export, &source))
      set_source(call, &source);
   else
      call->obstacle = "the pass is static, or takes arguments that only its driver can make";
}

static void
call_table_pass(void *mem_ctx, const struct nc_export *export, const struct nc_pass *pass,
                struct nc_test_call *call)
{
   const struct nc_finding *finding = export->finding;
   const char *text = *finding->chain ? finding->chain : pass->name;
   char *error;
   const struct nc_chain *chain = nc_chain_parse(mem_ctx, text, &error);
   struct nc_call_source source;
   const bool is_drivers = find_driver_source(mem_ctx, export, &source);
   if (!chain || (!is_drivers && !nc_chain_source(mem_ctx, chain, &source))) {
      call->obstacle = "Mesa does not export the pass";
      return;
   }

   const bool is_loop = nc_finding_is(finding, "loop");
   if (is_loop)
      chain = nc_chain_parse(mem_ctx, ralloc_asprintf(mem_ctx, "loop(%s)", text), &error);

   /* Each try at a hang would take its whole timeout. */
   nir_shader_compiler_options options = plain_options(export->c->pipeline.target->options);
   const bool shown = chain && shows(export, chain, &options);
   if (shown && finding->check != NC_CHECK_HANG)
      drop_options(export, chain, &options, 0, nc_num_compiler_options);

   if (!is_drivers && !*finding->chain && pass->num_params) {
      if (!shown) {
         call->obstacle = "the finding depends on arguments that the caller gives the pass";
         return;
      }
      call->caveat = "These arguments stand in for the caller's, and show the same fault.";
   }

   set_source(call, &source);
   call->options =
      ralloc_asprintf(mem_ctx, "%s%s", options_source(mem_ctx, &options), source.options);
   call->loops_alone = is_loop && shown;
}

struct nc_test_call
nc_find_test_call(void *mem_ctx, const struct nc_export *export)
{
   struct nc_test_call call = {
      .obstacle = "",
      .caveat = "",
      .definitions = "",
      .options = options_source(mem_ctx, export->c->pipeline.target->options),
      .callee = export->finding->pass,
      .arguments = "",
   };

   const struct nc_pass *pass = nc_pass_find(export->finding->pass);
   if (strchr(export->finding->step, ':'))
      call.obstacle = "the shader is changed between two passes";
   else if (pass)
      call_table_pass(mem_ctx, export, pass, &call);
   else
      call_driver_pass(mem_ctx, export, &call);
   return call;
}
