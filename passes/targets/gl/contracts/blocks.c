/* SPDX-License-Identifier: MIT */

/* The tables of uniform and storage blocks, after gl_nir_link_uniform_blocks(). */

#include "ir/interface/names.h"
#include "passes/targets/gl/contracts/contracts.h"

static bool
is_named(const char *name, const char *wanted)
{
   return name && !strcmp(name, wanted);
}

static struct util_dynarray
members_of(const struct nc_gl_linked *stage, const nir_variable *var, const char *block_name)
{
   const glsl_type *layout = glsl_get_explicit_interface_type(
      var->interface_type, stage->session->ctx->Const.UseSTD430AsDefaultPacking);
   struct util_dynarray leaves = nc_array(stage->declared);
   nc_gl_list_leaves(
      &leaves, (struct nc_gl_leaf){nc_is_block_instance(var) ? block_name : "", .type = layout});
   return leaves;
}

static void
check_members(const struct nc_gl_linked *stage, const nir_variable *var,
              const struct gl_uniform_block *block)
{
   const struct util_dynarray own = members_of(stage, var, block->name.string),
                              of_any_element = members_of(stage, var, nc_block_name(var));
   const struct nc_gl_leaf *leaves = own.data, *indexed = of_any_element.data;
   const unsigned count = util_dynarray_num_elements(&own, struct nc_gl_leaf);
   nc_gl_expect(stage, block->name.string, "NumUniforms", block->NumUniforms, count);

   for (unsigned i = 0; i < MIN2(count, block->NumUniforms); i++) {
      const struct gl_uniform_buffer_variable *member = &block->Uniforms[i];
      const char *name = leaves[i].name;
      if (!is_named(member->Name, name) || !is_named(member->IndexName, indexed[i].name) ||
          member->Type != leaves[i].type) {
         nc_break_contract(stage->session->pipeline, "Uniforms",
                           "%s has another name or type among the members of its block", name);
      }
      const glsl_type *bare = glsl_without_array(leaves[i].type);
      if (glsl_type_is_unsized_array(leaves[i].type) && i + 1 < count)
         nc_gl_must_refuse(stage, "unsized", "%s has no length and is not last", name);
      nc_gl_expect(stage, name, "Offset", member->Offset, leaves[i].offset);
      nc_gl_expect(stage, name, "RowMajor", member->RowMajor,
                   glsl_type_is_matrix(bare) && glsl_matrix_type_is_row_major(bare));
   }

   /* An array without a length counts as one element. */
   const struct nc_gl_leaf *last = &leaves[count - 1];
   const unsigned size = align(last->offset + glsl_get_explicit_size(last->type, false), 16);
   nc_gl_expect(stage, block->name.string, "UniformBufferSize", block->UniformBufferSize, size);
   if (var->data.mode == nir_var_mem_ssbo) {
      nc_gl_expect_at_most(stage, "bytes in a storage block", size,
                           stage->session->ctx->Const.MaxShaderStorageBlockSize);
   }
}

static bool
is_in_program(const struct nc_gl_linked *stage, const nir_variable *var,
              const struct gl_uniform_block *block)
{
   const struct gl_shader_program_data *data = stage->session->program->data;
   const bool is_ubo = var->data.mode == nir_var_mem_ubo;
   const struct gl_uniform_block *blocks = is_ubo ? data->UniformBlocks : data->ShaderStorageBlocks;
   unsigned found = 0, namesakes = 0;
   for (unsigned i = 0; i < (is_ubo ? data->NumUniformBlocks : data->NumShaderStorageBlocks); i++) {
      found += &blocks[i] == block;
      namesakes += is_named(blocks[i].name.string, block->name.string);
   }
   return found == 1 && namesakes == 1;
}

/* Returns a bit for each entry of the stage's table that is the variable's. Of a packed array, only
 * the elements that are used need be there.
 */
static uint64_t
check_variable(const struct nc_gl_linked *stage, const nir_variable *var)
{
   const enum glsl_interface_packing packing = glsl_get_ifc_packing(var->interface_type);
   uint64_t entries = 0;
   for (unsigned element = 0; element < nc_gl_count_blocks(var); element++) {
      const int index = nc_gl_find_block(stage, var, element);
      if (index < 0 && packing == GLSL_INTERFACE_PACKING_PACKED && nc_gl_count_blocks(var) > 1)
         continue;
      if (index < 0 || !is_in_program(stage, var, nc_gl_block_at(stage, var, index))) {
         nc_break_contract(stage->session->pipeline, "blocks",
                           "element %u of the block %s is not once in the program's table", element,
                           nc_block_name(var));
         continue;
      }

      const struct gl_uniform_block *block = nc_gl_block_at(stage, var, index);
      const char *name = block->name.string;
      entries |= BITFIELD64_BIT(index % 64);
      nc_gl_expect(stage, name, "Binding", block->Binding,
                   var->data.explicit_binding ? var->data.binding + element : 0);
      nc_gl_expect(stage, name, "_Packing", block->_Packing, packing);
      nc_gl_expect(stage, name, "_RowMajor", block->_RowMajor,
                   var->interface_type->interface_row_major);
      if (packing != GLSL_INTERFACE_PACKING_PACKED)
         nc_gl_expect(stage, name, "linearized_array_index", block->linearized_array_index,
                      element);
      check_members(stage, var, block);
   }
   return entries;
}

static unsigned
check_mode(const struct nc_gl_linked *stage, nir_variable_mode mode)
{
   uint64_t entries = 0;
   nir_foreach_variable_with_modes(var, stage->declared, mode)
      entries |= check_variable(stage, var);
   return util_bitcount64(entries);
}

void
nc_gl_check_blocks(const struct nc_gl_linked *stage)
{
   const unsigned ubos = check_mode(stage, nir_var_mem_ubo),
                  ssbos = check_mode(stage, nir_var_mem_ssbo);
   const shader_info *infos[] = {&stage->shader->info, &stage->linked->Program->info};
   for (unsigned i = 0; i < ARRAY_SIZE(infos); i++) {
      nc_gl_expect(stage, "shader_info", "num_ubos", infos[i]->num_ubos, ubos);
      nc_gl_expect(stage, "shader_info", "num_ssbos", infos[i]->num_ssbos, ssbos);
   }

   const mesa_shader_stage which = stage->shader->info.stage;
   const struct gl_program_constants *limits = &stage->session->ctx->Const.Program[which];
   nc_gl_expect_at_most(stage, "uniform blocks", ubos, limits->MaxUniformBlocks);
   nc_gl_expect_at_most(stage, "storage blocks", ssbos, limits->MaxShaderStorageBlocks);

   unsigned stages = 0;
   nc_foreach_stage(other, stage->session->pipeline)
      stages |= BITFIELD_BIT(other->shader->info.stage);
   nc_gl_expect(stage, "the program", "linked_stages", stage->session->program->data->linked_stages,
                stages);
}
