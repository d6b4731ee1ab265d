/* SPDX-License-Identifier: MIT */

#include "passes/table/postconditions/tests.h"

#include "ir/instr.h"

bool
nc_has_constant_operands(const nir_alu_instr *alu)
{
   bool constant = true;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      constant &= nir_src_is_const(alu->src[i].src);
   return constant;
}

bool
nc_has_constant_source(const nir_tex_instr *tex, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(tex, type);
   return index >= 0 && nir_src_is_const(tex->src[index].src);
}

unsigned
nc_tex_source_size(const nir_tex_instr *tex, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(tex, type);
   return index < 0 ? 0 : tex->src[index].src.ssa->bit_size;
}

bool
nc_claims_unreachable_slots(UNUSED const nir_shader *shader, nir_intrinsic_instr *intr)
{
   const bool loads = nir_intrinsic_infos[intr->intrinsic].has_dest;
   const nir_def *value = loads ? &intr->def : intr->src[0].ssa;
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   const bool is_disabled =
      NC_IF_MESA_HAS(disable_input_offset_src_constant_folding,
                     shader->info.disable_input_offset_src_constant_folding ||
                        shader->info.disable_output_offset_src_constant_folding,
                     true);
   return !is_disabled && !semantics.per_view &&
          semantics.location != VARYING_SLOT_PRIMITIVE_INDICES &&
          nir_src_is_const(*nir_get_io_offset_src(intr)) &&
          semantics.num_slots != (nc_is_64bit_vec3_or_vec4(value) ? 2 : 1);
}

bool
nc_is_plain_copy(const nir_alu_instr *mov)
{
   bool plain = mov->def.num_components == mov->src[0].src.ssa->num_components;
   for (unsigned c = 0; c < mov->def.num_components; c++)
      plain &= mov->src[0].swizzle[c] == c;
   return plain;
}

bool
nc_has_unused(nir_shader *shader, bool only_derefs)
{
   nc_foreach_instr(instr, shader) {
      if ((!only_derefs || instr->type == nir_instr_type_deref) && nc_is_dead(instr))
         return true;
   }
   return false;
}

bool
nc_is_unnamed(nir_shader *shader, const nir_variable *var)
{
   nir_foreach_variable_in_shader(other, shader) {
      if (other->pointer_initializer == var)
         return false;
   }
   return !nc_count_users(shader, var);
}

/* Its last use may have gone with a store to a dead variable. Names are all that a copy shares. */
bool
nc_has_variable_in_use(nir_shader *shader, const nir_variable *like)
{
   nc_foreach_instr(instr, shader) {
      const nir_deref_instr *deref =
         instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
      if (deref && deref->deref_type == nir_deref_type_var &&
          (deref->var->pointer_initializer ||
           nc_variable_shape(deref->var) == nc_variable_shape(like)))
         return true;
   }
   return false;
}

bool
nc_is_in_if(const nir_instr *instr)
{
   const nir_cf_node *node = &instr->block->cf_node;
   while (node && node->type != nir_cf_node_if)
      node = node->parent;
   return node;
}

bool
nc_asks_to_flatten(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         const nir_if *branch = nir_block_get_following_if(block);
         if (branch && branch->control == nir_selection_control_flatten)
            return true;
      }
   }
   return false;
}

unsigned
nc_count_kept_loops(nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_function_impl(impl, shader) {
      foreach_list_typed(nir_cf_node, node, node, &impl->body) {
         count += node->type == nir_cf_node_loop &&
                  nir_cf_node_as_loop(node)->control == nir_loop_control_dont_unroll;
      }
   }
   return count;
}

bool
nc_is_outside_storage(const nir_intrinsic_instr *store, unsigned dwords)
{
   const nir_def *value = store->src[0].ssa;
   const unsigned unit = DIV_ROUND_UP(value->bit_size, 32), base = nir_intrinsic_base(store);
   return base % unit || base + unit * value->num_components > dwords;
}

bool
nc_accesses_shared(const nir_intrinsic_instr *intr)
{
   return strstr(nir_intrinsic_infos[intr->intrinsic].name, "_shared") ||
          (strstr(nir_intrinsic_infos[intr->intrinsic].name, "_deref") &&
           nc_accesses(intr, nir_var_mem_shared));
}

bool
nc_offers_wrong_uniform(nir_shader *shader)
{
   const uint16_t *offsets = shader->info.inlinable_uniform_dw_offsets;
   for (unsigned i = 0; i < shader->info.num_inlinable_uniforms; i++) {
      bool is_right = false;
      nc_foreach_instr(instr, shader) {
         is_right |= nc_intrinsic_of(instr) == nir_intrinsic_load_ubo &&
                     nc_loads_default_uniforms(nc_as_intrinsic(instr), offsets[i], 1);
      }
      for (unsigned k = 0; k < i; k++)
         is_right &= offsets[k] != offsets[i];
      if (!is_right)
         return true;
   }
   return false;
}

bool
nc_has_unfit_16_bit_address(const nir_intrinsic_instr *intr)
{
   const enum glsl_sampler_dim dim = nir_intrinsic_image_dim(intr);
   const unsigned size = intr->src[1].ssa->bit_size;
   const unsigned lod = nir_intrinsic_infos[intr->intrinsic].has_dest ? 3 : 4;
   const bool has_samples = dim == GLSL_SAMPLER_DIM_MS || dim == GLSL_SAMPLER_DIM_SUBPASS_MS;
   return (size == 16 && dim == GLSL_SAMPLER_DIM_BUF) ||
          (has_samples && intr->src[2].ssa->bit_size != size) ||
          (!nir_intrinsic_has_atomic_op(intr) && intr->src[lod].ssa->bit_size != size);
}
