/* SPDX-License-Identifier: MIT */

#include "passes/table/postconditions/tests.h"

#include "ir/instr.h"
#include "ir/opcodes.h"
#include "util/format/u_format.h"

#define MAX_OFFSET_DEPTH 6
#define LARGE_BUFFER (1 << 23)

bool
nc_is_underaligned(const nir_intrinsic_instr *access)
{
   const nir_def *value =
      nir_intrinsic_infos[access->intrinsic].has_dest ? &access->def : access->src[0].ssa;
   return nir_intrinsic_align(access) < value->bit_size / 8u;
}

bool
nc_has_constant_io_offset(nir_intrinsic_instr *intr)
{
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   const nir_src offset = *nir_get_io_offset_src(intr);
   return !semantics.per_view && semantics.location != VARYING_SLOT_PRIMITIVE_INDICES &&
          nir_src_is_const(offset) && nir_src_as_uint(offset);
}

bool
nc_has_other_type_than_format(const nir_intrinsic_instr *image_access)
{
   const enum pipe_format format = nir_intrinsic_format(image_access);
   const nir_alu_type base = nir_alu_type_get_base_type(nir_intrinsic_has_dest_type(image_access)
                                                           ? nir_intrinsic_dest_type(image_access)
                                                           : nir_intrinsic_src_type(image_access));
   return format != PIPE_FORMAT_NONE &&
          base != (util_format_is_pure_sint(format)   ? nir_type_int
                   : util_format_is_pure_uint(format) ? nir_type_uint
                                                      : nir_type_float);
}

bool
nc_reads_plane_otherwise(const nir_tex_instr *tex, unsigned masks)
{
   const int plane = nir_tex_instr_src_index(tex, nir_tex_src_plane);
   return plane >= 0 && nir_src_is_const(tex->src[plane].src) &&
          nir_def_components_read(&tex->def) !=
             (masks >> 4 * MIN2(nir_src_as_uint(tex->src[plane].src), 3) & 0xf);
}

static bool
has_imul24(const nir_def *def, unsigned depth)
{
   if (nir_def_instr(def)->type != nir_instr_type_alu || !depth)
      return false;
   const nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(def));
   bool found = alu->op == nir_op_imul24;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      found = found || has_imul24(alu->src[i].src.ssa, depth - 1);
   return found;
}

static bool
may_be_large(nir_shader *shader, nir_variable_mode mode, nir_src slot)
{
   nir_foreach_variable_with_modes(var, shader, mode) {
      const unsigned size = glsl_get_cl_size(glsl_without_array(var->type));
      const unsigned count = MAX2(glsl_array_size(var->type), 1);
      if (var->data.driver_location != ~0u && (!size || size >= LARGE_BUFFER) &&
          (!nir_src_is_const(slot) ||
           nir_src_comp_as_uint(slot, 0) - var->data.driver_location < count))
         return true;
   }
   return false;
}

bool
nc_has_24_bit_offset_into_large_buffer(nir_shader *shader, nir_intrinsic_instr *intr)
{
   bool large = true;
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
      large = may_be_large(shader, nir_var_mem_ubo, intr->src[0]);
      break;
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_store_ssbo:
   case nir_intrinsic_ssbo_atomic:
      large = may_be_large(shader, nir_var_mem_ssbo,
                           intr->src[intr->intrinsic == nir_intrinsic_store_ssbo]);
      break;
   case nir_intrinsic_load_global:
   case nir_intrinsic_store_global:
   case nir_intrinsic_global_atomic:
      break;
   default:
      return false;
   }
   return large && has_imul24(nir_get_io_offset_src(intr)->ssa, MAX_OFFSET_DEPTH);
}

static unsigned
end_of(const nir_variable *var)
{
   return var->data.driver_location + glsl_get_explicit_size(var->type, false);
}

static bool
is_aliased(UNUSED const nir_variable *var)
{
   return NC_IF_MESA_HAS(aliased_shared_memory, var->data.aliased_shared_memory, true);
}

bool
nc_misplaces_shared_blocks(nir_shader *shader)
{
   if (!shader->info.shared_memory_explicit_layout)
      return false;

   nir_foreach_variable_with_modes(var, shader, nir_var_mem_shared) {
      unsigned size, alignment;
      glsl_get_explicit_type_for_size_align(var->type, glsl_get_natural_size_align_bytes, &size,
                                            &alignment);
      if (end_of(var) > shader->info.shared_size || var->data.driver_location % MAX2(alignment, 1))
         return true;
      nir_foreach_variable_with_modes(other, shader, nir_var_mem_shared) {
         if (is_aliased(var) && is_aliased(other)
                ? var->data.driver_location != other->data.driver_location
                : var != other && var->data.driver_location < end_of(other) &&
                     other->data.driver_location < end_of(var))
            return true;
      }
   }
   return false;
}

static bool
has_first_bits(const BITSET_WORD *set, unsigned words, unsigned count)
{
   return __bitset_count(set, words) == count && (unsigned)__bitset_last_bit(set, words) == count;
}

#define HAS_FIRST_BITS(set, count) has_first_bits(set, ARRAY_SIZE(set), count)

bool
nc_misnumbers_images(nir_shader *shader)
{
   const shader_info *info = &shader->info;
   unsigned textures = 0, images = 0, samplers = 0;
   nir_foreach_variable_with_modes(var, shader, nir_var_image | nir_var_uniform) {
      const bool is_image = glsl_type_is_image(var->type) || glsl_type_is_texture(var->type);
      if (!is_image && !glsl_type_is_bare_sampler(var->type))
         continue;
      unsigned *count = !is_image                                 ? &samplers
                        : var->data.access & ACCESS_NON_WRITEABLE ? &textures
                                                                  : &images;
      const unsigned number = (*count)++;
      if (var->data.binding != number || var->data.driver_location != number)
         return true;
      if (is_image && glsl_get_sampler_dim(var->type) == GLSL_SAMPLER_DIM_BUF &&
          !BITSET_TEST(info->image_buffers, number))
         return true;
      if (is_image && glsl_get_sampler_dim(var->type) == GLSL_SAMPLER_DIM_MS &&
          !BITSET_TEST(info->msaa_images, number))
         return true;
   }
   return info->num_textures != textures || info->num_images != images ||
          !HAS_FIRST_BITS(info->textures_used, textures) ||
          !HAS_FIRST_BITS(info->images_used, images) ||
          !HAS_FIRST_BITS(info->samplers_used, samplers);
}

static const nir_variable *
find_buffer(nir_shader *shader, nir_variable_mode mode, unsigned set, unsigned binding)
{
   nir_foreach_variable_with_modes(var, shader, mode) {
      if (var->data.descriptor_set == set && var->data.binding == binding)
         return var;
   }
   return NULL;
}

static bool
has_moved_up(const nir_variable *old, nir_shader *after)
{
   const unsigned location = old->data.driver_location + (old->data.driver_location != ~0u);
   nir_foreach_variable_with_modes(var, after, nir_var_mem_ubo) {
      if (var->data.binding == old->data.binding + 1 && var->data.driver_location == location)
         return true;
   }
   return false;
}

bool
nc_misnumbers_ubos(nir_shader *before, nir_shader *after)
{
   if (!after->info.first_ubo_is_default_ubo)
      return true;
   if (before->info.first_ubo_is_default_ubo ||
       !nc_has_intrinsic(before, nir_intrinsic_load_uniform))
      return false;

   nir_foreach_variable_with_modes(old, before, nir_var_mem_ubo) {
      if (!has_moved_up(old, after))
         return true;
   }
   return after->info.num_ubos != before->info.num_ubos + 1 ||
          !before->num_uniforms != !find_buffer(after, nir_var_mem_ubo, 0, 0);
}

static unsigned
count_ssbos(nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_variable_with_modes(var, shader, nir_var_mem_ssbo)
      count++;
   return count;
}

bool
nc_lacks_counter_buffers(nir_shader *before, nir_shader *after)
{
   if (!nc_has_intrinsic_like(before, "atomic_counter_*") ||
       nc_has_intrinsic_like(before, "atomic_counter_*_deref"))
      return false;

   uint64_t bindings = 0;
   nir_foreach_uniform_variable(var, before) {
      const unsigned slot = before->info.num_ssbos + var->data.binding;
      if (glsl_get_base_type(glsl_without_array(var->type)) != GLSL_TYPE_ATOMIC_UINT)
         continue;
      if (!find_buffer(after, nir_var_mem_ssbo, 0, slot) || slot >= after->info.num_ssbos)
         return true;
      bindings |= BITFIELD64_BIT(var->data.binding % 64);
   }
   if (count_ssbos(after) != count_ssbos(before) + util_bitcount64(bindings))
      return true;
   nir_foreach_uniform_variable(var, after) {
      if (glsl_get_base_type(glsl_without_array(var->type)) == GLSL_TYPE_ATOMIC_UINT)
         return true;
   }
   return after->info.num_abos;
}

static bool
share_memory(const nir_variable *a, const nir_variable *b)
{
   return a != b && a->data.mode == b->data.mode && a->data.driver_location < end_of(b) &&
          b->data.driver_location < end_of(a);
}

bool
nc_overlaps_or_overflows(nir_shader *shader, const nir_variable *var)
{
   const bool is_shared = var->data.mode == nir_var_mem_shared;
   if ((is_shared && shader->info.shared_memory_explicit_layout) ||
       glsl_type_is_cmat(glsl_without_array(var->type)))
      return false;
   nir_foreach_variable_in_shader(other, shader) {
      if (share_memory(var, other))
         return true;
   }
   return end_of(var) > (is_shared                                ? shader->info.shared_size
                         : var->data.mode == nir_var_mem_global   ? shader->global_mem_size
                         : var->data.mode == nir_var_mem_constant ? shader->constant_data_size
                         : var->data.mode == nir_var_uniform      ? UINT_MAX
                                                                  : shader->scratch_size);
}

unsigned
nc_count_uniform_components(nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_uniform_variable(var, shader)
      count += glsl_get_component_slots(var->type);
   return count;
}

bool
nc_is_coarser_than(const struct glsl_type *matrix, unsigned m, unsigned n, unsigned k)
{
   const struct glsl_cmat_description *shape = glsl_get_cmat_description(matrix);
   return shape->rows > (shape->use == GLSL_CMAT_USE_B ? k : m) ||
          shape->cols > (shape->use == GLSL_CMAT_USE_A ? k : n);
}
