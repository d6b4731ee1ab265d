/* SPDX-License-Identifier: MIT */

/* Which stages refer to a uniform or a block, and which storage blocks a stage may write. */

#include "ir/interface/names.h"
#include "ir/shader.h"
#include "passes/targets/gl/contracts/contracts.h"

#include "nir_deref.h"

#define WHOLE_VARIABLE UINT_MAX

static bool
may_reach_element(nir_deref_instr *deref, const nir_variable *var, unsigned element)
{
   nir_deref_path path;
   nir_deref_path_init(&path, deref, NULL);
   bool reaches = true;
   const glsl_type *type = var->type;
   for (nir_deref_instr **step = &path.path[1]; *step && glsl_type_is_array(type); step++) {
      type = glsl_get_array_element(type);
      const unsigned inner = MAX2(glsl_get_aoa_size(type), 1);
      reaches &= (*step)->deref_type != nir_deref_type_array ||
                 !nir_src_is_const((*step)->arr.index) ||
                 nir_src_as_uint((*step)->arr.index) == element / inner;
      element %= inner;
   }
   nir_deref_path_finish(&path);
   return reaches;
}

/* `element` is one of an array of blocks. */
static bool
is_accessed(const nir_shader *shader, const nir_variable *var, unsigned element)
{
   nc_foreach_instr(instr, shader) {
      nir_deref_instr *deref =
         instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
      if (!deref || nir_deref_instr_get_variable(deref) != var)
         continue;
      nir_foreach_use(use, &deref->def) {
         if (nir_src_parent_instr(use)->type != nir_instr_type_deref &&
             (element == WHOLE_VARIABLE || may_reach_element(deref, var, element)))
            return true;
      }
   }
   return false;
}

/* A block without a name for its instance has a variable for each member. */
static bool
is_block_accessed(const nir_shader *shader, const nir_variable *var, unsigned element)
{
   if (nc_is_block_instance(var))
      return is_accessed(shader, var, element);
   nir_foreach_variable_with_modes(member, shader, var->data.mode) {
      if (member->interface_type == var->interface_type &&
          is_accessed(shader, member, WHOLE_VARIABLE))
         return true;
   }
   return false;
}

static bool
is_writable(const nir_shader *shader, const nir_variable *var)
{
   nir_foreach_variable_with_modes(member, shader, nir_var_mem_ssbo) {
      if (member->interface_type == var->interface_type &&
          !(member->data.access & ACCESS_NON_WRITEABLE))
         return true;
   }
   return false;
}

static void
check_blocks(const struct nc_gl_linked *stage, const nir_variable *var)
{
   /* A packed array has lost the elements that are not used, but its subscripts still count them.
    */
   if (glsl_get_ifc_packing(var->interface_type) == GLSL_INTERFACE_PACKING_PACKED &&
       nc_is_block_instance(var) && glsl_type_is_array(var->type))
      return;

   const bool is_nested = nc_is_block_instance(var) && glsl_type_is_array_of_arrays(var->type);
   const unsigned writable = stage->linked->Program->sh.ShaderStorageBlocksWriteAccess;
   for (unsigned element = 0; element < nc_gl_count_blocks(var); element++) {
      const int index = nc_gl_find_block(stage, var, element);
      if (index < 0)
         continue;

      const struct gl_uniform_block *block = nc_gl_block_at(stage, var, index);
      nc_gl_expect(stage, block->name.string, is_nested ? "stageref-nested" : "stageref",
                   block->stageref >> stage->shader->info.stage & 1,
                   is_block_accessed(stage->shader, var, element));
      if (var->data.mode == nir_var_mem_ssbo) {
         nc_gl_expect(stage, block->name.string,
                      is_nested ? "ShaderStorageBlocksWriteAccess-nested"
                                : "ShaderStorageBlocksWriteAccess",
                      writable >> index & 1, is_writable(stage->shader, var));
      }
   }
}

void
nc_gl_check_references(const struct nc_gl_linked *stage)
{
   nir_foreach_variable_with_modes(var, stage->shader, nir_var_mem_ubo | nir_var_mem_ssbo)
      check_blocks(stage, var);

   nir_foreach_variable_with_modes(
      var, stage->shader, nir_var_uniform | nir_var_image | nir_var_mem_ubo | nir_var_mem_ssbo) {
      const bool accessed = glsl_type_is_subroutine(glsl_without_array(var->type)) ||
                            is_accessed(stage->shader, var, WHOLE_VARIABLE);
      const struct util_dynarray leaves = nc_gl_leaves_of(stage, var);
      util_dynarray_foreach(&leaves, struct nc_gl_leaf, leaf) {
         const struct gl_uniform_storage *storage = nc_gl_find_storage(stage, leaf->name);
         if (storage) {
            nc_gl_expect(stage, leaf->name,
                         glsl_type_is_unsized_array(var->type) ? "active_shader_mask-unsized"
                                                               : "active_shader_mask",
                         storage->active_shader_mask >> stage->shader->info.stage & 1, accessed);
         }
      }
   }
}
