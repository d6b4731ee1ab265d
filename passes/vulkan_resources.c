/* SPDX-License-Identifier: MIT */

/* What a pipeline layout does in a Vulkan driver, with the outcome of st/mesa's
 * gl_nir_lower_buffers, gl_nir_lower_images and gl_nir_lower_samplers, which need a linked GL
 * program. A variable's first slot is kept in its driver_location.
 */

#include "passes/vulkan_resources.h"

#include "nir_deref.h"

static const char *
shared_binding(void *mem_ctx, const nir_shader *shader, const nir_variable *var)
{
   nir_foreach_variable_in_shader(other, shader) {
      if (nc_is_descriptor(other) && other->data.descriptor_set == var->data.descriptor_set &&
          other->data.binding == var->data.binding &&
          (nc_descriptor_home(other) != nc_descriptor_home(var) ||
           nc_descriptor_samples(other) != nc_descriptor_samples(var))) {
         return ralloc_asprintf(mem_ctx, "binding %u of set %u has descriptors of two types",
                                var->data.binding, var->data.descriptor_set);
      }
   }
   return NULL;
}

const char *
nc_vulkan_slots_refusal(void *mem_ctx, const nir_shader *shader)
{
   const shader_info *info = &shader->info;
   struct {
      unsigned limit;
      const char *what;
      uint64_t used;
   } slots[] = {
      [NC_HOME_UBO] = {127, "uniform buffers"},
      [NC_HOME_SSBO] = {127, "storage buffers"},
      [NC_HOME_IMAGE] = {sizeof(info->images_used) * 8, "images"},
      [NC_HOME_TEXTURE] = {sizeof(info->textures_used) * 8, "textures"},
      [NC_HOME_SAMPLER] = {sizeof(info->samplers_used) * 8, "samplers"},
   };

   nir_foreach_variable_in_shader(var, shader) {
      if (!nc_is_descriptor(var))
         continue;
      const enum nc_home home = nc_descriptor_home(var);
      slots[home].used += nc_num_descriptors(var);
      if (home == NC_HOME_TEXTURE && nc_descriptor_samples(var))
         slots[NC_HOME_SAMPLER].used += nc_num_descriptors(var);
   }
   for (unsigned i = 0; i < ARRAY_SIZE(slots); i++) {
      if (slots[i].used > slots[i].limit)
         return ralloc_asprintf(mem_ctx, "it has more than %u %s", slots[i].limit, slots[i].what);
   }

   const char *why = NULL;
   nir_foreach_variable_in_shader(var, shader) {
      if (!why && nc_is_descriptor(var))
         why = shared_binding(mem_ctx, shader, var);
   }
   return why;
}

static unsigned
first_slot(const struct nc_bindings *bindings, unsigned set, unsigned binding)
{
   const struct nc_binding *descriptor =
      nc_find_binding(bindings, NC_HOME_DESCRIPTOR, set, binding, 0);
   util_dynarray_foreach(&bindings->rows, struct nc_binding, row) {
      if (descriptor && row->thing == NC_THING_ARG && row->index == descriptor->index &&
          row != descriptor)
         return row->slot;
   }
   return 0;
}

static void
count_slots(shader_info *info, const nir_variable *var)
{
   const unsigned first = var->data.driver_location, end = first + nc_num_descriptors(var);
   const enum nc_home home = nc_descriptor_home(var);
   for (unsigned slot = first; slot < end; slot++) {
      if (nc_descriptor_samples(var))
         BITSET_SET(info->samplers_used, slot);
      if (home == NC_HOME_TEXTURE)
         BITSET_SET(info->textures_used, slot);
      if (home != NC_HOME_IMAGE)
         continue;

      const enum glsl_sampler_dim dim = glsl_get_sampler_dim(glsl_without_array(var->type));
      BITSET_SET(info->images_used, slot);
      if (dim == GLSL_SAMPLER_DIM_BUF)
         BITSET_SET(info->image_buffers, slot);
      if (dim == GLSL_SAMPLER_DIM_MS)
         BITSET_SET(info->msaa_images, slot);
   }

   if (home == NC_HOME_UBO)
      info->num_ubos = MAX2(info->num_ubos, end);
   if (home == NC_HOME_SSBO)
      info->num_ssbos = MAX2(info->num_ssbos, end);
}

static bool
lower_descriptor(nir_builder *b, nir_intrinsic_instr *intrin, void *bindings)
{
   b->cursor = nir_before_instr(&intrin->instr);
   nir_def *slot;
   switch (intrin->intrinsic) {
   case nir_intrinsic_vulkan_resource_index:
      slot = nir_iadd_imm(
         b, nir_u2u32(b, intrin->src[0].ssa),
         first_slot(bindings, nir_intrinsic_desc_set(intrin), nir_intrinsic_binding(intrin)));
      break;
   case nir_intrinsic_vulkan_resource_reindex:
      slot = nir_iadd(b, nir_channel(b, intrin->src[0].ssa, 0), nir_i2i32(b, intrin->src[1].ssa));
      break;
   case nir_intrinsic_load_vulkan_descriptor:
      slot = nir_channel(b, intrin->src[0].ssa, 0);
      break;
   default:
      return false;
   }
   nir_def_replace(&intrin->def, nir_vec2(b, slot, nir_imm_int(b, 0)));
   return true;
}

bool
nc_lower_descriptors(nir_shader *shader, const struct nc_bindings *bindings)
{
   shader_info *info = &shader->info;
   info->num_ubos = info->num_ssbos = 0;
   info->first_ubo_is_default_ubo = true;
   nir_foreach_variable_in_shader(var, shader) {
      if (nc_is_descriptor(var)) {
         var->data.driver_location =
            first_slot(bindings, var->data.descriptor_set, var->data.binding);
         count_slots(info, var);
      }
   }
   info->num_images = BITSET_LAST_BIT(info->images_used);
   info->num_textures = BITSET_LAST_BIT(info->textures_used);

   nir_shader_intrinsics_pass(shader, lower_descriptor, nir_metadata_control_flow,
                              (void *)bindings);
   return nir_progress(true, nir_shader_get_entrypoint(shader), nir_metadata_control_flow);
}

static void
one_slot_each(const glsl_type *type, unsigned *size, unsigned *align)
{
   *size = *align = glsl_type_is_array(type) ? glsl_get_aoa_size(type) : 1;
}

static bool
lower_image_deref(nir_builder *b, nir_intrinsic_instr *intrin, UNUSED void *data)
{
   if (strncmp(nir_intrinsic_infos[intrin->intrinsic].name, "image_deref_", 12) != 0)
      return false;

   b->cursor = nir_before_instr(&intrin->instr);
   nir_deref_instr *deref = nir_src_as_deref(intrin->src[0]);
   const unsigned first = nir_deref_instr_get_variable(deref)->data.driver_location;
   const unsigned base = b->shader->options->lower_image_offset_to_range_base ? first : 0;
   nir_def *index = nir_iadd_imm(b, nir_build_deref_offset(b, deref, one_slot_each), first - base);

   /* Zero is "not bindless", in every version of this call. */
   nir_rewrite_image_intrinsic(intrin, index, 0);
   nir_intrinsic_set_range_base(intrin, base);
   return true;
}

bool
nc_lower_image_derefs(nir_shader *shader)
{
   return nir_shader_intrinsics_pass(shader, lower_image_deref, nir_metadata_control_flow, NULL);
}

static void
lower_tex_source(nir_builder *b, nir_tex_instr *tex, nir_tex_src_type from, nir_tex_src_type to,
                 unsigned *slot)
{
   nir_deref_instr *deref = nir_steal_tex_deref(tex, from);
   if (!deref)
      return;

   *slot = nir_deref_instr_get_variable(deref)->data.driver_location;
   if (nir_deref_instr_has_indirect(deref))
      nir_tex_instr_add_src(tex, to, nir_build_deref_offset(b, deref, one_slot_each));
   else
      *slot += nir_deref_instr_get_const_offset(deref, one_slot_each);
}

static bool
lower_texture_deref(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
   if (instr->type != nir_instr_type_tex)
      return false;

   nir_tex_instr *tex = nir_instr_as_tex(instr);
   b->cursor = nir_before_instr(instr);
   lower_tex_source(b, tex, nir_tex_src_texture_deref, nir_tex_src_texture_offset,
                    &tex->texture_index);
   lower_tex_source(b, tex, nir_tex_src_sampler_deref, nir_tex_src_sampler_offset,
                    &tex->sampler_index);
   return true;
}

bool
nc_lower_texture_derefs(nir_shader *shader)
{
   return nir_shader_instructions_pass(shader, lower_texture_deref, nir_metadata_control_flow,
                                       NULL);
}

static bool
lower_push_constant(nir_builder *b, nir_intrinsic_instr *load, UNUSED void *data)
{
   if (load->intrinsic != nir_intrinsic_load_push_constant)
      return false;

   b->cursor = nir_before_instr(&load->instr);
   const unsigned base = nir_intrinsic_base(load), range = nir_intrinsic_range(load);
   nir_def *slot = nir_imm_int(b, 0);
   nir_def *offset = nir_iadd_imm(b, load->src[0].ssa, base);
   nir_def *value = nir_load_ubo(b, load->def.num_components, load->def.bit_size, slot, offset,
                                 .align_mul = nir_intrinsic_align_mul(load),
                                 .align_offset = nir_intrinsic_align_offset(load),
                                 .range_base = base, .range = range);
   nir_def_replace(&load->def, value);

   b->shader->info.num_ubos = MAX2(b->shader->info.num_ubos, 1);
   b->shader->num_uniforms = MAX2(b->shader->num_uniforms, DIV_ROUND_UP(base + range, 16));
   return true;
}

bool
nc_lower_push_constants(nir_shader *shader)
{
   return nir_shader_intrinsics_pass(shader, lower_push_constant, nir_metadata_control_flow, NULL);
}
