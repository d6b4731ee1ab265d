/* SPDX-License-Identifier: MIT */

#include "passes/traits.h"

#define PRIVATE_MODES (nir_var_function_temp | nir_var_shader_temp)
#define MEMORY_MODES                                                                               \
   (nir_var_mem_generic | nir_var_mem_constant | nir_var_mem_ubo | nir_var_mem_ssbo |              \
    nir_var_mem_push_const | nir_var_uniform)

const char *
nc_trait_remedy(nc_traits trait)
{
   switch (trait) {
   case NC_TRAIT_COMPUTE:
      return "a graphics shader";
   case NC_TRAIT_NOT_KERNEL:
      return "an OpenCL kernel";
   case NC_TRAIT_UNSTRUCTURED:
      return "structured control flow (run nir_lower_goto_ifs first)";
   case NC_TRAIT_CONTINUE_CONSTRUCTS:
      return "loops without continue constructs (run nir_lower_continue_constructs first)";
   case NC_TRAIT_CALLS:
      return "one function (run opencl_inline, or nir_inline_functions and nir_cleanup_functions)";
   case NC_TRAIT_CALL_INSTRS:
      return "a shader without calls (run nir_inline_functions first)";
   case NC_TRAIT_RETURNS:
      return "functions without returns (run nir_lower_returns first)";
   case NC_TRAIT_INITIALIZERS:
      return "private variables without initializers (run nir_lower_variable_initializers first)";
   case NC_TRAIT_SYSTEM_VARIABLES:
      return "system values as intrinsics (run opencl_bind or nir_lower_system_values first)";
   case NC_TRAIT_CONVERSIONS:
      return "a shader without convert_alu_types (run nir_lower_convert_alu_types first)";
   case NC_TRAIT_RARE_COMPARISONS:
      return "only the common comparisons: no bitz, fisnormal, unordered or 8-wide ones";
   case NC_TRAIT_ANY_COPIES:
   case NC_TRAIT_COPIES:
      return "a shader without copy_deref (run nir_split_var_copies and nir_lower_var_copies "
             "first)";
   case NC_TRAIT_MEMCPY:
      return "a shader without memcpy_deref (run nir_lower_memcpy first)";
   case NC_TRAIT_POINTER_STEPS:
      return "derefs without pointer arithmetic";
   case NC_TRAIT_GENERIC_POINTERS:
      return "a shader without generic pointers";
   case NC_TRAIT_PRIVATE_CASTS:
      return "private variables whose address is not cast or taken";
   case NC_TRAIT_AGGREGATE_COPIES:
      return "copies of vectors only (run nir_split_var_copies first)";
   case NC_TRAIT_VECTOR_INDEXING:
      return "vectors that are accessed whole (run nir_lower_array_deref_of_vec first)";
   case NC_TRAIT_NO_LAYOUT:
      return "explicit types (run opencl_lay_out or nir_lower_vars_to_explicit_types first)";
   case NC_TRAIT_OTHER_FORMAT:
      return "pointers as wide as the address format's";
   case NC_TRAIT_SPLIT_GENERIC:
      return "all the modes that a generic pointer may have, or none of them";
   case NC_TRAIT_DEREFS:
      return "lowered memory access (run nir_lower_explicit_io first)";
   case NC_TRAIT_LOWERED_IO:
      return "memory access that is not lowered yet (give --no-front-end)";
   case NC_TRAIT_WIDE_VECTORS:
      return "vectors of at most four components";
   case NC_TRAIT_WIDE_BOOLS:
      return "1-bit Booleans (run it before they are lowered)";
   case NC_TRAIT_REGISTERS:
      return "SSA form (run it before nir_convert_from_ssa)";
   case NC_TRAIT_PHIS:
      return "a shader without phis (run nir_convert_from_ssa first)";
   case NC_TRAIT_NOT_32_BIT:
      return "32-bit values only";
   case NC_TRAIT_ODD_UBO_LOADS:
      return "UBO loads of at most 16 bytes, aligned to their components "
             "(run nir_lower_mem_access_bit_sizes first)";
   case NC_TRAIT_WIDE_ALU:
      return "arithmetic on at most four components (run nir_lower_alu_width first)";
   case NC_TRAIT_SHIFTED_OFFSETS:
      return "offsets in bytes, with no offset_shift";
   case NC_TRAIT_ODD_BIT_OPS:
      return "bit_count and bitfield_reverse on 32 bits only";
   case NC_TRAIT_API_INTRINSICS:
      return "a shader without what only OpenCL's front end knows, such as load_global_size";
   case NC_TRAIT_BALLOT_QUERIES:
      return "a shader without ballot_bitfield_extract (run nir_lower_subgroups first)";
   case NC_TRAIT_GRID_OFFSETS:
      return "a shader that does not read the grid's offsets, which it takes to be zero";
   default:
      return "";
   }
}

/* Whether a variable that the shader itself holds has been given room. */
static bool
is_placed(const nir_shader *shader, const nir_variable *var)
{
   if (var->data.mode & PRIVATE_MODES)
      return var->data.driver_location < shader->scratch_size;
   if (var->data.mode == nir_var_mem_shared)
      return var->data.driver_location < shader->info.shared_size;
   if (var->data.mode == nir_var_mem_constant)
      return var->data.driver_location < shader->constant_data_size;
   return true;
}

static bool
has_layout(const nir_shader *shader, nir_deref_instr *deref)
{
   const struct glsl_type *type = deref->type;
   if (deref->deref_type == nir_deref_type_ptr_as_array) {
      const nir_deref_instr *parent = nir_deref_instr_parent(deref);
      if (parent->deref_type == nir_deref_type_cast && !parent->cast.ptr_stride)
         return false;
   }
   if (glsl_type_is_array_or_matrix(type) && !glsl_get_explicit_stride(type))
      return false;
   if (glsl_type_is_struct_or_ifc(type) &&
       (!glsl_get_length(type) || glsl_get_struct_field_offset(type, 0) < 0))
      return !glsl_get_length(type);
   return deref->deref_type != nir_deref_type_var || is_placed(shader, deref->var);
}

static bool
fits_format(const nir_deref_instr *deref, nir_address_format format)
{
   return format == nir_address_format_logical ||
          (deref->def.bit_size == nir_address_format_bit_size(format) &&
           deref->def.num_components == nir_address_format_num_components(format));
}

static nc_traits
deref_traits(const nir_shader *shader, nir_deref_instr *deref, struct nc_trait_scope scope)
{
   if (deref->modes & nir_var_system_value)
      return NC_TRAIT_SYSTEM_VARIABLES;
   nc_traits traits = util_bitcount(deref->modes) > 1 ? NC_TRAIT_GENERIC_POINTERS : 0;
   if (!(deref->modes & scope.modes & MEMORY_MODES) || glsl_contains_opaque(deref->type) ||
       glsl_type_is_texture(deref->type))
      return traits;

   traits |= NC_TRAIT_DEREFS;
   if (deref->deref_type == nir_deref_type_cast && (deref->modes & PRIVATE_MODES))
      traits |= NC_TRAIT_PRIVATE_CASTS;
   if (deref->deref_type == nir_deref_type_ptr_as_array)
      traits |= NC_TRAIT_POINTER_STEPS;
   if (deref->deref_type == nir_deref_type_var && (deref->modes & PRIVATE_MODES) &&
       nir_deref_instr_has_complex_use(deref, 0))
      traits |= NC_TRAIT_PRIVATE_CASTS;
   if (deref->deref_type == nir_deref_type_array &&
       glsl_type_is_vector(nir_deref_instr_parent(deref)->type))
      traits |= NC_TRAIT_VECTOR_INDEXING;
   if (!has_layout(shader, deref))
      traits |= NC_TRAIT_NO_LAYOUT;
   if (!fits_format(deref, scope.format))
      traits |= NC_TRAIT_OTHER_FORMAT;
   if (deref->modes & ~scope.modes)
      traits |= NC_TRAIT_SPLIT_GENERIC;
   return traits;
}

static bool
copies_modes(nir_intrinsic_instr *copy, nir_variable_mode modes)
{
   return (nir_src_as_deref(copy->src[0])->modes | nir_src_as_deref(copy->src[1])->modes) & modes;
}

static nc_traits
intrinsic_traits(nir_intrinsic_instr *intr, struct nc_trait_scope scope)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_copy_deref:
      if (!copies_modes(intr, scope.modes))
         return NC_TRAIT_ANY_COPIES;
      if (glsl_type_is_vector_or_scalar(nir_src_as_deref(intr->src[0])->type))
         return NC_TRAIT_ANY_COPIES | NC_TRAIT_COPIES;
      return NC_TRAIT_ANY_COPIES | NC_TRAIT_COPIES | NC_TRAIT_AGGREGATE_COPIES;
   case nir_intrinsic_convert_alu_types:
      return NC_TRAIT_CONVERSIONS;
   case nir_intrinsic_memcpy_deref:
      return copies_modes(intr, scope.modes) ? NC_TRAIT_MEMCPY : 0;
   case nir_intrinsic_load_global_size:
   case nir_intrinsic_load_global_base_ptr:
   case nir_intrinsic_load_shared_base_ptr:
   case nir_intrinsic_image_deref_format:
   case nir_intrinsic_image_deref_order:
   case nir_intrinsic_image_format:
   case nir_intrinsic_image_order:
   case nir_intrinsic_deref_mode_is:
   case nir_intrinsic_addr_mode_is:
      return NC_TRAIT_API_INTRINSICS;
   case nir_intrinsic_ballot_bitfield_extract:
      return NC_TRAIT_BALLOT_QUERIES;
   case nir_intrinsic_load_base_global_invocation_id:
   case nir_intrinsic_load_base_workgroup_id:
      return NC_TRAIT_GRID_OFFSETS;
   case nir_intrinsic_decl_reg:
      return NC_TRAIT_REGISTERS;
   case nir_intrinsic_load_ubo:
      return intr->def.bit_size * intr->def.num_components > 128 ||
                   nir_intrinsic_align(intr) * 8 < intr->def.bit_size
                ? NC_TRAIT_LOWERED_IO | NC_TRAIT_ODD_UBO_LOADS
                : NC_TRAIT_LOWERED_IO;
   case nir_intrinsic_load_global:
   case nir_intrinsic_store_global:
      return 0; /* No layout has gone into these. */
   default:
      return nir_intrinsic_has_align_mul(intr) ? NC_TRAIT_LOWERED_IO : 0;
   }
}

static bool
has_shifted_offset(UNUSED const nir_intrinsic_instr *intr)
{
   return nir_intrinsic_has_offset_shift(intr) && nir_intrinsic_offset_shift(intr);
}

static bool
is_rare_comparison(nir_op op)
{
   static const nir_op rare[] = {nir_op_bitz, nir_op_bitnz,  nir_op_fisnormal,
                                 nir_op_ford, nir_op_funord, nir_op_fequ,
                                 nir_op_fgeu, nir_op_fltu,   nir_op_fneo};
   for (unsigned i = 0; i < ARRAY_SIZE(rare); i++) {
      if (op == rare[i])
         return true;
   }
   return nir_op_infos[op].input_sizes[0] > 4;
}

static nc_traits
alu_traits(const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   nc_traits traits = 0;
   /* b2b32 is how a Boolean goes to memory, long before the others are lowered. */
   if (nir_alu_type_get_base_type(info->output_type) == nir_type_bool && alu->def.bit_size > 1 &&
       !info->is_conversion)
      traits |= NC_TRAIT_WIDE_BOOLS;
   if (alu->def.bit_size == 1 && is_rare_comparison(alu->op))
      traits |= NC_TRAIT_RARE_COMPARISONS;
   if ((alu->op == nir_op_bit_count || alu->op == nir_op_bitfield_reverse) &&
       nir_src_bit_size(alu->src[0].src) != 32)
      traits |= NC_TRAIT_ODD_BIT_OPS;
   if (alu->op == nir_op_b32csel)
      traits |= NC_TRAIT_WIDE_BOOLS;
   if (alu->def.num_components > 4 && !info->output_size)
      traits |= NC_TRAIT_WIDE_ALU;
   return traits;
}

static nc_traits
instr_traits(const nir_shader *shader, nir_instr *instr, struct nc_trait_scope scope)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      return alu_traits(nir_instr_as_alu(instr));
   case nir_instr_type_deref:
      return deref_traits(shader, nir_instr_as_deref(instr), scope);
   case nir_instr_type_intrinsic:
      return intrinsic_traits(nir_instr_as_intrinsic(instr), scope) |
             (has_shifted_offset(nir_instr_as_intrinsic(instr)) ? NC_TRAIT_SHIFTED_OFFSETS : 0);
   case nir_instr_type_call:
      return NC_TRAIT_CALLS | NC_TRAIT_CALL_INSTRS;
   case nir_instr_type_jump:
      return nir_instr_as_jump(instr)->type == nir_jump_return ? NC_TRAIT_RETURNS : 0;
   case nir_instr_type_phi:
      return NC_TRAIT_PHIS;
   default:
      return 0;
   }
}

static bool
add_def_traits(nir_def *def, void *data)
{
   nc_traits *traits = data;
   *traits |= def->num_components > 4 ? NC_TRAIT_WIDE_VECTORS : 0;
   *traits |= def->bit_size != 1 && def->bit_size != 32 ? NC_TRAIT_NOT_32_BIT : 0;
   return true;
}

static nc_traits
block_traits(const nir_shader *shader, nir_block *block, struct nc_trait_scope scope)
{
   nc_traits traits = 0;
   const nir_if *branch = nir_block_get_following_if(block);
   if (branch && branch->condition.ssa->bit_size != 1)
      traits |= NC_TRAIT_WIDE_BOOLS;

   nir_foreach_instr(instr, block) {
      traits |= instr_traits(shader, instr, scope);
      nir_foreach_def(instr, add_def_traits, &traits);
   }
   return traits;
}

static bool
precedes_continue_construct(nir_block *block)
{
   const nir_loop *loop = nir_block_get_following_loop(block);
   return loop && nir_loop_has_continue_construct(loop);
}

static nc_traits
variable_traits(const nir_variable *var, struct nc_trait_scope scope)
{
   const bool initialized = var->constant_initializer || var->pointer_initializer;
   return initialized && (var->data.mode & PRIVATE_MODES & scope.modes) ? NC_TRAIT_INITIALIZERS : 0;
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

nc_traits
nc_shader_traits(nir_shader *shader, nc_traits wanted, struct nc_trait_scope scope)
{
   nc_traits traits = NC_TRAIT_COMPUTE;
   if (shader->info.stage != MESA_SHADER_KERNEL)
      traits = NC_TRAIT_NOT_KERNEL | (shader->info.stage == MESA_SHADER_COMPUTE ? traits : 0);
   nir_foreach_variable_in_shader(var, shader)
      traits |= variable_traits(var, scope);

   const bool walk = wanted & ~(NC_TRAIT_COMPUTE | NC_TRAIT_NOT_KERNEL | NC_CONTROL_FLOW_TRAITS);
   unsigned functions = 0;
   nir_foreach_function_impl(impl, shader) {
      traits |= functions++ ? NC_TRAIT_CALLS : 0;
      traits |= impl->structured ? 0 : NC_TRAIT_UNSTRUCTURED;
      if (!impl->structured)
         continue;
      nir_foreach_function_temp_variable(var, impl)
         traits |= variable_traits(var, scope);
      nir_foreach_block(block, impl) {
         traits |= precedes_continue_construct(block) ? NC_TRAIT_CONTINUE_CONSTRUCTS : 0;
         traits |= walk ? block_traits(shader, block, scope) : 0;
      }
   }
   if ((traits & NC_TRAIT_DEREFS) && (scope.modes & PRIVATE_MODES) &&
       has_late_private_variable(shader))
      traits |= NC_TRAIT_NO_LAYOUT;
   return traits & wanted;
}
