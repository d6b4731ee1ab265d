/* SPDX-License-Identifier: MIT */

/* One test for each property, and at the end the table of them. */

#include "passes/table/property_tests.h"

#include "ir/instr.h"

#include "ir/shader.h"

#define BUFFER_MODES (nir_var_mem_global | nir_var_mem_ssbo)

static bool
is_not_kernel(const struct nc_property_query *q)
{
   return q->shader->info.stage != MESA_SHADER_KERNEL;
}

static bool
is_unstructured(const struct nc_property_query *q)
{
   nir_foreach_function_impl(impl, q->shader) {
      if (!impl->structured)
         return true;
   }
   return false;
}

static bool
has_continue_construct(const struct nc_property_query *q)
{
   nir_foreach_function_impl(impl, q->shader) {
      nir_foreach_block_unstructured(block, impl) {
         const nir_loop *loop = nir_block_get_following_loop(block);
         if (loop && nir_loop_has_continue_construct(loop))
            return true;
      }
   }
   return false;
}

static bool
has_several_functions(const struct nc_property_query *q)
{
   unsigned count = 0;
   nir_foreach_function_impl(impl, q->shader)
      count++;
   return count > 1;
}

static bool
is_call(UNUSED const struct nc_property_query *q, nir_instr *instr)
{
   return nc_callee(instr);
}

static bool
is_call_to_inline(const struct nc_property_query *q, nir_instr *instr)
{
   return is_call(q, instr) && !q->shader->options->driver_functions;
}

static bool
is_return(UNUSED const struct nc_property_query *q, nir_instr *instr)
{
   return instr->type == nir_instr_type_jump && nir_instr_as_jump(instr)->type == nir_jump_return;
}

static bool
is_return_before_code(const struct nc_property_query *q, nir_instr *instr)
{
   if (!is_return(q, instr) || !nir_cf_node_next(&instr->block->cf_node))
      return false;
   const nir_cf_node *node = &instr->block->cf_node;
   while (node && node->type != nir_cf_node_loop)
      node = node->parent;
   return !node;
}

static bool
is_exit(const struct nc_property_query *q, nir_instr *instr)
{
   return is_return(q, instr) ||
          (instr->type == nir_instr_type_jump && nir_instr_as_jump(instr)->type == nir_jump_halt);
}

static bool
has_variable_workgroup(const struct nc_property_query *q)
{
   return q->shader->info.workgroup_size_variable;
}

static bool
has_combined_sampler(const struct nc_property_query *q)
{
   nir_foreach_variable_with_modes(var, q->shader, nir_var_uniform) {
      const struct glsl_type *type = glsl_without_array(var->type);
      if (glsl_type_is_sampler(type) && !glsl_type_is_bare_sampler(type))
         return true;
   }
   return false;
}

static bool
is_numbered_multisample_fetch(UNUSED const struct nc_property_query *q, nir_instr *instr)
{
   return instr->type == nir_instr_type_tex && nir_instr_as_tex(instr)->op == nir_texop_txf_ms &&
          nir_instr_as_tex(instr)->texture_index;
}

static bool
has_unordered_images(const struct nc_property_query *q)
{
   int last_image = -1, last_sampler = -1;
   nir_foreach_variable_with_modes(var, q->shader, nir_var_image | nir_var_uniform) {
      int *last = glsl_type_is_image(var->type) || glsl_type_is_texture(var->type) ? &last_image
                  : var->type == glsl_bare_sampler_type()                          ? &last_sampler
                                                                                   : NULL;
      if (!last)
         continue;
      if (var->data.location <= *last)
         return true;
      *last = var->data.location;
   }
   return false;
}

static bool
is_narrow_shifted_access(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   if (!nir_intrinsic_has_align_mul(intr) || !nir_intrinsic_has_offset_shift(intr) ||
       !nir_intrinsic_offset_shift(intr))
      return false;
   const bool loads = nir_intrinsic_infos[intr->intrinsic].has_dest;
   return nir_intrinsic_align(intr) < 4 || (!loads && intr->src[0].ssa->bit_size < 32);
}

static bool
is_phi(UNUSED const struct nc_property_query *q, nir_instr *instr)
{
   return instr->type == nir_instr_type_phi;
}

static bool
is_initialized(const nir_variable *var)
{
   return var->constant_initializer || var->pointer_initializer;
}

static bool
is_initialized_nonzero(const nir_variable *var)
{
   return var->pointer_initializer ||
          (var->constant_initializer && !var->constant_initializer->is_null_constant);
}

static bool
calls_initialized_function(UNUSED const struct nc_property_query *q, nir_instr *instr)
{
   if (instr->type != nir_instr_type_call || !nir_instr_as_call(instr)->callee->impl)
      return false;
   nir_foreach_function_temp_variable(var, nir_instr_as_call(instr)->callee->impl) {
      if (is_initialized(var))
         return true;
   }
   return false;
}

static bool
is_system_variable(UNUSED const struct nc_property_query *q, nir_instr *instr)
{
   return instr->type == nir_instr_type_deref &&
          (nir_instr_as_deref(instr)->modes & nir_var_system_value);
}

static nir_variable_mode
copied_modes(nir_intrinsic_instr *copy)
{
   return nir_src_as_deref(copy->src[0])->modes | nir_src_as_deref(copy->src[1])->modes;
}

static bool
is_copy(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return intr->intrinsic == nir_intrinsic_copy_deref && (copied_modes(intr) & q->modes);
}

static bool
is_aggregate_copy(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return is_copy(q, intr) && !glsl_type_is_vector_or_scalar(nir_src_as_deref(intr->src[0])->type);
}

static bool
is_copy_across_modes(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return is_copy(q, intr) && (copied_modes(intr) & ~q->modes);
}

static bool
is_memcpy(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return intr->intrinsic == nir_intrinsic_memcpy_deref && (copied_modes(intr) & q->modes);
}

/* What a load, store or atomic accesses, if that may be of the query's modes; or NULL. */
static nir_deref_instr *
accessed_deref(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   if (intr->intrinsic != nir_intrinsic_load_deref &&
       intr->intrinsic != nir_intrinsic_store_deref &&
       intr->intrinsic != nir_intrinsic_deref_atomic &&
       intr->intrinsic != nir_intrinsic_deref_atomic_swap)
      return NULL;
   nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
   return deref->modes & q->modes ? deref : NULL;
}

static bool
is_generic_access(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   const nir_deref_instr *deref = accessed_deref(q, intr);
   return deref && util_bitcount(deref->modes) > 1;
}

static bool
is_access_without_variable(const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   nir_deref_instr *deref = accessed_deref(q, intr);
   return deref && !nir_deref_instr_get_variable(deref);
}

static bool
is_lowered_io(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   /* No layout has gone into these. */
   if (intr->intrinsic == nir_intrinsic_load_global ||
       intr->intrinsic == nir_intrinsic_store_global)
      return false;
   return nir_intrinsic_has_align_mul(intr);
}

/* A lowered access to memory that some barrier orders. A buffer is one memory by either name. */
static bool
has_ordered_lowered_io(const struct nc_property_query *q)
{
   unsigned ordered = 0, lowered = 0;
   nc_foreach_instr(instr, q->shader) {
      if (instr->type != nir_instr_type_intrinsic)
         continue;
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      const char *name = nir_intrinsic_infos[intr->intrinsic].name;
      if (intr->intrinsic == nir_intrinsic_barrier)
         ordered |= nir_intrinsic_memory_modes(intr);
      else if (strstr(name, "image") && !strstr(name, "deref"))
         lowered |= nir_var_image;
      else if (nir_intrinsic_has_align_mul(intr) || nir_intrinsic_has_atomic_op(intr))
         lowered |= strstr(name, "shared")                           ? nir_var_mem_shared
                    : strstr(name, "global") || strstr(name, "ssbo") ? BUFFER_MODES
                                                                     : 0;
   }
   return ordered & lowered;
}

static bool
is_misaligned_ubo_load(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return intr->intrinsic == nir_intrinsic_load_ubo &&
          nir_intrinsic_align_offset(intr) * 8 % intr->def.bit_size;
}

/* A load in a branch that may be reordered, and may not be speculated. */
static bool
is_guarded_load(UNUSED const struct nc_property_query *q, nir_intrinsic_instr *intr)
{
   return intr->instr.block->cf_node.parent->type == nir_cf_node_if &&
          nir_intrinsic_has_access(intr) && nir_intrinsic_can_reorder(intr) &&
          !(nir_intrinsic_access(intr) & ACCESS_CAN_SPECULATE);
}

static bool
is_any_deref(UNUSED const struct nc_property_query *q, UNUSED nir_deref_instr *deref)
{
   return true;
}

static bool
is_wildcard(UNUSED const struct nc_property_query *q, nir_deref_instr *deref)
{
   return deref->deref_type == nir_deref_type_array_wildcard;
}

static bool
has_implicit_type(UNUSED const struct nc_property_query *q, nir_deref_instr *deref)
{
   const struct glsl_type *type = deref->type;
   if (deref->deref_type == nir_deref_type_ptr_as_array) {
      const nir_deref_instr *parent = nir_deref_instr_parent(deref);
      if (parent->deref_type == nir_deref_type_cast && !parent->cast.ptr_stride)
         return true;
   }
   if (glsl_type_is_array_or_matrix(type))
      return !glsl_get_explicit_stride(type);
   return glsl_type_is_struct_or_ifc(type) && glsl_get_length(type) &&
          glsl_get_struct_field_offset(type, 0) < 0;
}

static unsigned
count_at_zero(const struct exec_list *variables, nir_variable_mode modes)
{
   unsigned count = 0;
   nir_foreach_variable_in_list(var, variables)
      count += (var->data.mode & modes) && !var->data.driver_location;
   return count;
}

/* A variable that was made after the others were laid out lies at zero, on top of the first. */
static bool
has_late_private_variable(nir_shader *shader)
{
   unsigned count = count_at_zero(&shader->variables, nir_var_shader_temp);
   nir_foreach_function_impl(impl, shader)
      count += count_at_zero(&impl->locals, nir_var_function_temp);
   return count > 1;
}

/* A variable that the shader itself holds, and that has not been given an offset. */
static bool
is_unplaced_variable(const struct nc_property_query *q, nir_deref_instr *deref)
{
   if (deref->deref_type != nir_deref_type_var)
      return false;
   const unsigned offset = deref->var->data.driver_location;
   if (deref->modes & NC_PRIVATE_MODES)
      return offset >= q->shader->scratch_size || (!offset && has_late_private_variable(q->shader));
   if (deref->modes == nir_var_mem_shared)
      return offset >= q->shader->info.shared_size;
   return deref->modes == nir_var_mem_constant && offset >= q->shader->constant_data_size;
}

static bool
has_other_format(const struct nc_property_query *q, nir_deref_instr *deref)
{
   return q->format != nir_address_format_logical &&
          (deref->def.bit_size != nir_address_format_bit_size(q->format) ||
           deref->def.num_components != nir_address_format_num_components(q->format));
}

static bool
has_other_modes(const struct nc_property_query *q, nir_deref_instr *deref)
{
   return deref->modes & ~q->modes;
}

/* adapt_nir_lower_alu() sets every option if none is set. */
static bool
lowers_bitfield_reverse(const nir_shader_compiler_options *options)
{
   return options->lower_bitfield_reverse ||
          !(options->lower_bit_count || options->lower_mul_high ||
            options->lower_fminmax_signed_zero);
}

static bool
is_odd_bitfield_reverse(const struct nc_property_query *q, nir_instr *instr)
{
   if (instr->type != nir_instr_type_alu)
      return false;
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   return alu->op == nir_op_bitfield_reverse && alu->def.bit_size != 32 &&
          lowers_bitfield_reverse(q->shader->options);
}

#define LOWER_COPIES "nir_split_var_copies,nir_lower_var_copies"

const struct nc_property_test nc_property_tests[NC_PROPERTY_OTHER_STAGE] = {
   /* clang-format off */
   [NC_PROPERTY_NOT_KERNEL] = {"an OpenCL kernel", .shader = is_not_kernel},
   [NC_PROPERTY_UNSTRUCTURED] = {
      "structured control flow (run nir_lower_goto_ifs first)", .shader = is_unstructured},
   [NC_PROPERTY_CONTINUE_CONSTRUCTS] = {
      "loops without continue constructs (run nir_lower_continue_constructs first)",
      .shader = has_continue_construct},
   [NC_PROPERTY_FUNCTIONS] = {
      "one function (run opencl_inline first)", .shader = has_several_functions},
   [NC_PROPERTY_CALLS] = {"a shader without calls (run nir_inline_functions first)", .instr = is_call},
   [NC_PROPERTY_CALLS_TO_INLINE] = {
      "a shader without calls, or options(driver_functions)", .instr = is_call_to_inline},
   [NC_PROPERTY_RETURNS] = {
      "functions without returns (run nir_lower_returns first)", .instr = is_return},
   [NC_PROPERTY_CODE_AFTER_RETURN] = {
      "no control flow right after a return (run nir_opt_dead_cf first)",
      .instr = is_return_before_code},
   [NC_PROPERTY_EXITS] = {
      "functions without returns or halts (run nir_lower_halt_to_return and nir_lower_returns first)",
      "nir_lower_halt_to_return,nir_lower_returns", .instr = is_exit},
   [NC_PROPERTY_VARIABLE_WORKGROUP] = {"a fixed workgroup size", .shader = has_variable_workgroup},
   [NC_PROPERTY_INITIALIZERS] = {
      "private variables without initializers (run nir_lower_variable_initializers first)",
      "nir_lower_variable_initializers", .private_variable = is_initialized},
   [NC_PROPERTY_NONZERO_INITIALIZERS] = {
      "private variables with no initializer but null (run nir_lower_variable_initializers first)",
      "nir_lower_variable_initializers", .private_variable = is_initialized_nonzero},
   [NC_PROPERTY_CALLEE_INITIALIZERS] = {
      "callees whose variables have no initializers (run nir_lower_variable_initializers first)",
      "nir_lower_variable_initializers", .instr = calls_initialized_function},
   [NC_PROPERTY_SYSTEM_VARIABLES] = {
      "system values as intrinsics (run opencl_bind first)", .instr = is_system_variable},
   [NC_PROPERTY_COMBINED_SAMPLERS] = {
      "samplers apart from their images, as in OpenCL", .shader = has_combined_sampler},
   [NC_PROPERTY_UNORDERED_IMAGES] = {
      "images and samplers in the order of their locations, as a kernel's arguments are",
      .shader = has_unordered_images},
   [NC_PROPERTY_NUMBERED_MULTISAMPLE_FETCH] = {
      "multisampled textures that are named by a deref or a handle",
      .instr = is_numbered_multisample_fetch},
   [NC_PROPERTY_AGGREGATE_COPIES] = {
      "copies of vectors only (run nir_split_var_copies first)",
      "nir_split_var_copies", .intrinsic = is_aggregate_copy},
   [NC_PROPERTY_COPIES] = {
      "a shader without copy_deref (run nir_split_var_copies and nir_lower_var_copies first)",
      LOWER_COPIES, .intrinsic = is_copy},
   [NC_PROPERTY_COPIES_ACROSS_MODES] = {
      "no copy_deref between its modes and others (run nir_lower_var_copies first)",
      LOWER_COPIES, .intrinsic = is_copy_across_modes},
   [NC_PROPERTY_WILDCARDS] = {
      "derefs without wildcards (run nir_lower_var_copies first)",
      LOWER_COPIES, .deref = is_wildcard},
   [NC_PROPERTY_IMPLICIT_TYPES] = {
      "explicit types (run opencl_lay_out or nir_lower_vars_to_explicit_types first)",
      "nir_lower_vars_to_explicit_types", .deref = has_implicit_type},
   [NC_PROPERTY_UNPLACED_VARIABLES] = {
      "an offset for each variable (run opencl_lay_out or nir_lower_vars_to_explicit_types first)",
      .deref = is_unplaced_variable},
   [NC_PROPERTY_MEMCPY] = {
      "a shader without memcpy_deref (run nir_lower_memcpy first)", .intrinsic = is_memcpy},
   [NC_PROPERTY_OTHER_FORMAT] = {
      "pointers as wide as the address format's", .deref = has_other_format},
   [NC_PROPERTY_GENERIC_ACCESS] = {
      "no access through a generic pointer", .intrinsic = is_generic_access},
   [NC_PROPERTY_SPLIT_GENERIC] = {
      "all the modes that a generic pointer may have, or none of them", .deref = has_other_modes},
   [NC_PROPERTY_ACCESS_WITHOUT_VARIABLE] = {
      "derefs of private memory that lead to a variable", .intrinsic = is_access_without_variable},
   [NC_PROPERTY_DEREFS] = {
      "lowered access to its memory (run nir_lower_explicit_io first)", .deref = is_any_deref},
   [NC_PROPERTY_LOWERED_IO] = {
      "memory access that is not lowered yet (give --no-front-end)", .intrinsic = is_lowered_io},
   [NC_PROPERTY_ORDERED_LOWERED_IO] = {
      "derefs for all the memory that its barriers order (give --no-front-end)",
      .shader = has_ordered_lowered_io},
   [NC_PROPERTY_MISALIGNED_UBO_LOADS] = {
      "UBO loads whose align_offset is a whole number of components "
      "(run nir_lower_mem_access_bit_sizes first)", .intrinsic = is_misaligned_ubo_load},
   [NC_PROPERTY_NARROW_SHIFTED_ACCESS] = {
      "no offset_shift on an access to a part of a dword", .intrinsic = is_narrow_shifted_access},
   [NC_PROPERTY_GUARDED_LOADS] = {
      "ACCESS_CAN_SPECULATE on each load that it can take out of a branch, if it has no limit",
      .intrinsic = is_guarded_load},
   [NC_PROPERTY_ODD_BITFIELD_REVERSE] = {
      "bitfield_reverse on 32 bits only, if it is to lower that", .instr = is_odd_bitfield_reverse},
   [NC_PROPERTY_PHIS] = {
      "a shader without phis (run nir_convert_from_ssa first)",
      "nir_convert_from_ssa", .instr = is_phi},
   /* clang-format on */
};
