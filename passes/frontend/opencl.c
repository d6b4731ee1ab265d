/* SPDX-License-Identifier: MIT */

/* rusticl is Rust and needs LLVM, so it cannot be linked. This follows the order of passes in its
 * core/kernel.rs, for the default variant of a kernel (the one that allows a global offset).
 * Generic pointers, which rusticl lacks, are lowered as Mesa's own OpenCL kernels have them.
 */

#include "passes/frontend/opencl.h"

#include "ir/shader.h"
#include "passes/frontend/libclc.h"
#include "passes/frontend/opencl_args.h"
#include "passes/frontend/remove_functions.h"
#include "passes/frontend/spirv_step.h"

#include "spirv.h"

#define PRINTF_BUFFER_SIZE (1024 * 1024)

static nir_address_format
address_format(const struct nc_interface *interface, nir_variable_mode modes)
{
   const bool wide = interface->address_bits == 64;
   if (interface->generic_pointers && (modes & nir_var_mem_generic))
      return nir_address_format_62bit_generic;
   if (modes & (nir_var_mem_global | nir_var_mem_constant))
      return wide ? nir_address_format_64bit_global : nir_address_format_32bit_global;
   return wide ? nir_address_format_32bit_offset_as_64bit : nir_address_format_32bit_offset;
}

static struct spirv_to_nir_options
spirv_options(const struct nc_interface *interface)
{
   return (struct spirv_to_nir_options){
      .environment = NIR_SPIRV_OPENCL,
      .float_controls_execution_mode = FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32,
      .printf = true,
      .constant_addr_format = address_format(interface, nir_var_mem_constant),
      .global_addr_format = address_format(interface, nir_var_mem_global),
      .shared_addr_format = address_format(interface, nir_var_mem_shared),
      .temp_addr_format = address_format(interface, nir_var_function_temp),
   };
}

const struct nc_libclc *
nc_opencl_library(const struct nc_module *module)
{
   if (!nc_libclc_needed(module))
      return NULL;
   const struct spirv_to_nir_options options =
      spirv_options(&(struct nc_interface){.address_bits = module->address_bits});
   return nc_libclc_open(&options);
}

/* Why the target's device would turn this module away, or NULL. */
static const char *
refusal(const struct nc_target *target, const struct nc_module *module, void *mem_ctx)
{
   const struct {
      SpvCapability capability;
      bool supported;
      const char *what;
   } features[] = {
      {SpvCapabilityFloat64, target->caps.fp64, "doubles"},
      {SpvCapabilityFloat16, target->caps.fp16, "half arithmetic"},
      {SpvCapabilityInt64Atomics, target->caps.int64_atomics, "64-bit atomics"},
      {SpvCapabilityImageBasic, target->caps.images, "images"},
      {SpvCapabilityGroups, target->caps.subgroups, "group operations"},
      {SpvCapabilityGroupNonUniform, target->caps.subgroups, "subgroup operations"},
      {SpvCapabilityPipes, false, "pipes"},
      {SpvCapabilityDeviceEnqueue, false, "device-side enqueue"},
   };

   if (module->address_bits != target->caps.address_bits) {
      return ralloc_asprintf(mem_ctx,
                             "the module has %u-bit addresses and %s has %u (see --address-bits)",
                             module->address_bits, target->name, target->caps.address_bits);
   }
   for (unsigned i = 0; i < ARRAY_SIZE(features); i++) {
      if (!features[i].supported && nc_module_declares(module, features[i].capability))
         return ralloc_asprintf(mem_ctx, "%s has no %s", target->name, features[i].what);
   }
   return NULL;
}

static void
read_spirv(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   const struct nc_module *module = pipeline->module;
   pipeline->skip = refusal(pipeline->target, module, pipeline->mem_ctx);
   if (pipeline->skip)
      return;

   struct nc_interface *interface =
      nc_interface_clone(pipeline->mem_ctx, pipeline->entry->interface);
   interface->generic_pointers = pipeline->target->caps.generic_pointers &&
                                 module->address_bits == 64 &&
                                 nc_module_declares(module, SpvCapabilityGenericPointer);
   interface->subgroup_size = pipeline->target->subgroup_size;
   nc_opencl_bind_variables(interface);
   stage->interface = interface;

   struct spirv_to_nir_options options = spirv_options(interface);
   const struct nc_libclc *library = nc_opencl_library(module);
   if (library) {
      options.clc_shader = library->declarations;
   } else if (nc_libclc_needed(module)) {
      pipeline->error = "it calls OpenCL built-ins, and libclc's SPIR-V is not in " NC_LIBCLC_DIR;
      return;
   }
   nc_spirv_step(pipeline, options);
   if (library && stage->shader)
      pipeline->library = nc_libclc_extract(pipeline->mem_ctx, library, stage->shader);
}

static void
optimize_functions(nir_shader *nir)
{
   bool progress;
   do {
      progress = false;
      NIR_PASS(_, nir, nir_split_var_copies);
      NIR_PASS(progress, nir, nir_opt_copy_prop);
      NIR_PASS(progress, nir, nir_opt_copy_prop_vars);
      NIR_PASS(progress, nir, nir_opt_dead_write_vars);
      NIR_PASS(progress, nir, nir_opt_deref);
      NIR_PASS(progress, nir, nir_opt_dce);
      NIR_PASS(progress, nir, nir_opt_undef);
      NIR_PASS(progress, nir, nir_opt_constant_folding);
      NIR_PASS(progress, nir, nir_opt_cse);
      NIR_PASS(progress, nir, nir_lower_vars_to_ssa);
      NIR_PASS(progress, nir, nir_opt_algebraic);
   } while (progress);
}

static void
optimize(nir_shader *nir, bool explicit_types)
{
   const nir_opt_peephole_select_options select = {
      .limit = 8,
      .indirect_load_ok = true,
      .expensive_alu_ok = true,
   };

   bool progress;
   do {
      progress = false;
      NIR_PASS(progress, nir, nir_opt_copy_prop);
      NIR_PASS(progress, nir, nir_opt_copy_prop_vars);
      NIR_PASS(progress, nir, nir_opt_dead_write_vars);
      if (nir->options->lower_to_scalar) {
         NIR_PASS(_, nir, nir_lower_alu_to_scalar, nir->options->lower_to_scalar_filter, NULL);
         NIR_PASS(_, nir, nir_lower_phis_to_scalar, NULL, NULL);
      }
      NIR_PASS(progress, nir, nir_opt_deref);
      if (explicit_types)
         NIR_PASS(progress, nir, nir_opt_memcpy);
      NIR_PASS(progress, nir, nir_opt_dce);
      NIR_PASS(progress, nir, nir_opt_undef);
      NIR_PASS(progress, nir, nir_opt_constant_folding);
      NIR_PASS(progress, nir, nir_opt_cse);
      NIR_PASS(_, nir, nir_split_var_copies);
      NIR_PASS(progress, nir, nir_lower_var_copies);
      NIR_PASS(progress, nir, nir_lower_vars_to_ssa);
      NIR_PASS(_, nir, nir_lower_alu);
      NIR_PASS(progress, nir, nir_opt_phi_precision);
      NIR_PASS(progress, nir, nir_opt_algebraic);
      NIR_PASS(progress, nir, nir_opt_algebraic_integer_promotion);
      NIR_PASS(progress, nir, nir_opt_if, nir_opt_if_optimize_phi_true_false);
      NIR_PASS(progress, nir, nir_opt_dead_cf);
      NIR_PASS(progress, nir, nir_opt_remove_phis);
      NIR_PASS(progress, nir, nir_opt_peephole_select, &select);
      NIR_PASS(progress, nir, nir_lower_vec3_to_vec4, nir_var_mem_generic | nir_var_uniform);
      if (nir->options->max_unroll_iterations)
         NIR_PASS(progress, nir, nir_opt_loop_unroll);
   } while (progress);
}

static void
link_library(nir_shader *nir, const nir_shader *library)
{
   bool linked = false;
   if (library)
      NIR_PASS(linked, nir, nir_link_shader_functions, library);

   /* rusticl's copy of the library is optimised beforehand. */
   if (linked)
      optimize_functions(nir);
}

static bool
has_generic_pointer(const nir_shader *nir)
{
   nir_foreach_block(block, nc_entry_impl(nir)) {
      nir_foreach_instr(instr, block) {
         if (instr->type == nir_instr_type_deref &&
             util_bitcount(nir_instr_as_deref(instr)->modes) > 1)
            return true;
      }
   }
   return false;
}

void
nc_opencl_inline(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   nir->info.float_controls_execution_mode |=
      FLOAT_CONTROLS_DENORM_PRESERVE_FP16 | FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP16 |
      FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP32 | FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP64;

   /* An older spirv_to_nir leaves this to rusticl. */
   nir->info.workgroup_size_variable |= !nir->info.workgroup_size[0];

   NIR_PASS(_, nir, nir_scale_fdiv);
   NIR_PASS(_, nir, nir_lower_goto_ifs);
   NIR_PASS(_, nir, nir_opt_dead_cf);
   NIR_PASS(_, nir, nir_lower_variable_initializers, nir_var_function_temp);
   optimize_functions(nir);

   NIR_PASS(_, nir, nir_lower_returns);
   link_library(nir, pipeline->library);
   NIR_PASS(_, nir, nir_inline_functions);
   if (!nir_shader_fully_linked(nir)) {
      pipeline->skip = "it calls a function that neither it nor libclc defines";
      return;
   }
   nc_remove_functions("nir_cleanup_functions", nir, nir_cleanup_functions);
   nir_sweep(nir);

   const nir_lower_printf_options printf_options = {.max_buffer_size = PRINTF_BUFFER_SIZE};
   NIR_PASS(_, nir, nir_dedup_inline_samplers);
   NIR_PASS(_, nir, nir_lower_printf, &printf_options);
   optimize(nir, false);

   /* OpenCL 1.2 modules declare them too, for casts that are gone by now. */
   if (!stage->interface->generic_pointers && has_generic_pointer(nir))
      pipeline->skip =
         ralloc_asprintf(pipeline->mem_ctx, "%s has no generic pointers", pipeline->target->name);
}

static bool
is_not_opaque(nir_variable *var, UNUSED void *data)
{
   return !glsl_type_is_image(var->type) && !glsl_type_is_texture(var->type) &&
          !glsl_type_is_sampler(var->type);
}

static const nir_remove_dead_variables_options keep_opaque = {.can_remove_var = is_not_opaque};

/* Between these two the shader has a size for its constant data but no data, which Mesa can neither
 * clone nor serialize. So they are one step.
 */
static bool
lay_out_constants(nir_shader *nir, UNUSED void *data)
{
   const bool progress =
      nir_lower_vars_to_explicit_types(nir, nir_var_mem_constant, glsl_get_cl_type_size_align);
   if (nir->constant_data_size) {
      nir->constant_data = rzalloc_size(nir, nir->constant_data_size);
      nir_gather_explicit_io_initializers(nir, nir->constant_data, nir->constant_data_size,
                                          nir_var_mem_constant);
   }
   return progress;
}

void
nc_opencl_bind(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   nc_opencl_place_inline_samplers(stage);
   NIR_PASS(_, nir, nir_remove_dead_variables,
            nir_var_uniform | nir_var_image | nir_var_mem_constant | nir_var_mem_shared |
               nir_var_function_temp,
            &keep_opaque);
   NIR_PASS(_, nir, nir_lower_readonly_images_to_tex, true);
   nc_opencl_number_images(stage, pipeline->target->images_as_deref);
   nc_run_step("nir_lower_vars_to_explicit_types", NULL, nir, lay_out_constants, NULL);
   NIR_PASS(_, nir, nir_lower_system_values);

   const nir_lower_compute_system_values_options system_values = {
      .has_global_size = true,
      .has_base_global_invocation_id = true,
      .has_base_workgroup_id = true,
   };
   NIR_PASS(_, nir, nir_lower_compute_system_values, &system_values);
   nir_shader_gather_info(nir, nc_entry_impl(nir));
   nc_opencl_add_hidden_args(stage);
}

/* The variables that are left are placed again, from offset 0. */
static bool
lay_out_again(nir_shader *nir, UNUSED void *data)
{
   nir->scratch_size = 0;
   nir->info.shared_size = 0;
   return nir_lower_vars_to_explicit_types(nir, nir_var_mem_generic, glsl_get_cl_type_size_align);
}

void
nc_opencl_lay_out(UNUSED struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   NIR_PASS(_, nir, nir_lower_vars_to_explicit_types, nir_var_mem_generic | nir_var_uniform,
            glsl_get_cl_type_size_align);
   nc_opencl_bind_input(stage);
   optimize(nir, true);
   NIR_PASS(_, nir, nir_lower_memcpy);
   NIR_PASS(_, nir, nir_remove_dead_variables, nir_var_function_temp | nir_var_mem_shared,
            &keep_opaque);
   nc_run_step("nir_lower_vars_to_explicit_types", NULL, nir, lay_out_again, NULL);
}

static void
lower_explicit_io(struct nc_stage *stage, nir_variable_mode modes)
{
   NIR_PASS(_, stage->shader, nir_lower_explicit_io, modes,
            address_format(stage->interface, modes));
}

void
nc_opencl_lower_io(struct nc_pipeline *pipeline, struct nc_stage *stage)
{
   nir_shader *nir = stage->shader;
   if (stage->interface->generic_pointers) {
      lower_explicit_io(stage, nir_var_mem_constant);
      lower_explicit_io(stage, nir_var_mem_generic);
      nc_opencl_use_hidden_args(stage);
      lower_explicit_io(stage, nir_var_uniform);
   } else {
      lower_explicit_io(stage, nir_var_mem_global | nir_var_mem_constant);
      nc_opencl_use_hidden_args(stage);
      lower_explicit_io(stage, nir_var_mem_shared | nir_var_function_temp | nir_var_uniform);
   }

   if (pipeline->target->natural_arg_align)
      nc_opencl_align_args_naturally(stage);
   if (nir->options->lower_int64_options && !nir->options->late_lower_int64)
      NIR_PASS(_, nir, nir_lower_int64);
   if (nir->options->lower_uniforms_to_ubo)
      nc_opencl_args_to_ubo(stage);
   NIR_PASS(_, nir, nir_lower_convert_alu_types, nc_convert_alu_types_filter(nir->options));
   NIR_PASS(_, nir, nir_opt_intrinsics);
   optimize(nir, true);
}

const struct nc_front_end nc_opencl_front_end = {
   .read_spirv = read_spirv,
   .inline_functions = nc_opencl_inline,
   .lower = {nc_opencl_bind, nc_opencl_lay_out, nc_opencl_lower_io},
};
