/* SPDX-License-Identifier: MIT */

/* What a pipeline layout does in a Vulkan driver, with the outcome of st/mesa's
 * gl_nir_lower_buffers, gl_nir_lower_images and gl_nir_lower_samplers, which need a linked GL
 * program. A variable's first slot is kept in its driver_location.
 */

#include "passes/frontend/vulkan_resources.h"

#include "passes/frontend/vulkan_features.h"

#include "nir_deref.h"

static bool
is_for_sampling(const nir_variable *var)
{
   return nc_descriptor_location(var) == NC_LOCATION_TEXTURE ||
          nc_descriptor_location(var) == NC_LOCATION_SAMPLER;
}

/* A combined image and sampler may be seen as either. Anything else takes a mutable descriptor. */
static const char *
mutable_binding(void *mem_ctx, const struct nc_target *target, const nir_shader *shader,
                const nir_variable *var)
{
   nir_foreach_variable_in_shader(other, shader) {
      if (nc_is_descriptor(other) && other->data.descriptor_set == var->data.descriptor_set &&
          other->data.binding == var->data.binding &&
          nc_descriptor_location(other) != nc_descriptor_location(var) &&
          !(is_for_sampling(other) && is_for_sampling(var))) {
         return ralloc_asprintf(mem_ctx,
                                "binding %u of set %u has descriptors of two types, and %s has no "
                                "mutable descriptors",
                                var->data.binding, var->data.descriptor_set, target->name);
      }
   }
   return NULL;
}

/* What shader_info can hold. */
static const struct {
   unsigned limit;
   const char *what;
} kinds[NC_NUM_SLOT_KINDS] = {
   [NC_LOCATION_UBO] = {128, "uniform buffers"},
   [NC_LOCATION_SSBO] = {127, "storage buffers"},
   [NC_LOCATION_IMAGE] = {sizeof(((shader_info *)NULL)->images_used) * 8, "images"},
   [NC_LOCATION_TEXTURE] = {sizeof(((shader_info *)NULL)->textures_used) * 8, "textures"},
   [NC_LOCATION_SAMPLER] = {sizeof(((shader_info *)NULL)->samplers_used) * 8, "samplers"},
};

void
nc_vulkan_interfaces(struct nc_pipeline *pipeline)
{
   const struct nc_limits *limits = &pipeline->target->limits;
   unsigned slots[NC_NUM_SLOT_KINDS] = {
      [NC_LOCATION_UBO] = limits->ubos,         [NC_LOCATION_SSBO] = limits->ssbos,
      [NC_LOCATION_IMAGE] = limits->images,     [NC_LOCATION_TEXTURE] = limits->textures,
      [NC_LOCATION_SAMPLER] = limits->samplers,
   };
   for (unsigned i = 0; i < NC_NUM_SLOT_KINDS; i++)
      slots[i] = slots[i] ? MIN2(slots[i], kinds[i].limit) : kinds[i].limit;

   nc_pipeline_infer_interfaces(pipeline, pipeline->mem_ctx,
                                pipeline->entry->launches.size ? NULL : slots);
}

const char *
nc_vulkan_slots_refusal(const struct nc_pipeline *pipeline, const struct nc_stage *stage)
{
   util_dynarray_foreach(&stage->interface->rows, struct nc_binding, row) {
      if (row->location < NC_NUM_SLOT_KINDS && kinds[row->location].what &&
          row->slot >= kinds[row->location].limit) {
         return ralloc_asprintf(pipeline->mem_ctx, "it has more than %u %s",
                                kinds[row->location].limit - (row->location == NC_LOCATION_UBO),
                                kinds[row->location].what);
      }
   }

   const char *why = NULL;
   nir_foreach_variable_in_shader(var, stage->shader) {
      if (!why && nc_is_descriptor(var) && !nc_has_vulkan(pipeline->target))
         why = mutable_binding(pipeline->mem_ctx, pipeline->target, stage->shader, var);
   }
   return why;
}

struct slots {
   unsigned first;
   unsigned period; /* of an array that repeats, else 0 */
};

static struct slots
find_slots(const struct nc_interface *interface, unsigned set, unsigned binding,
           struct nc_descriptor_type type)
{
   const struct nc_binding *descriptor = nc_find_descriptor(interface, set, binding, 0, type);
   util_dynarray_foreach(&interface->rows, struct nc_binding, row) {
      if (descriptor && row->resource == NC_RESOURCE_ARG && row->index == descriptor->index &&
          row != descriptor)
         return (struct slots){row->slot, descriptor->size};
   }
   return (struct slots){0};
}

static struct slots
variable_slots(const struct nc_interface *interface, const nir_variable *var)
{
   return find_slots(interface, var->data.descriptor_set, var->data.binding,
                     nc_variable_descriptor_type(var));
}

static void
count_slots(shader_info *info, const nir_variable *var)
{
   const unsigned first = var->data.driver_location, end = first + nc_num_descriptors(var);
   const enum nc_location location = nc_descriptor_location(var);
   for (unsigned slot = first; slot < end; slot++) {
      if (nc_descriptor_samples(var))
         BITSET_SET(info->samplers_used, slot);
      if (location == NC_LOCATION_TEXTURE)
         BITSET_SET(info->textures_used, slot);
      if (location != NC_LOCATION_IMAGE)
         continue;

      const enum glsl_sampler_dim dim = glsl_get_sampler_dim(glsl_without_array(var->type));
      BITSET_SET(info->images_used, slot);
      if (dim == GLSL_SAMPLER_DIM_BUF)
         BITSET_SET(info->image_buffers, slot);
      if (dim == GLSL_SAMPLER_DIM_MS)
         BITSET_SET(info->msaa_images, slot);
   }

   if (location == NC_LOCATION_UBO)
      info->num_ubos = MAX2(info->num_ubos, end);
   if (location == NC_LOCATION_SSBO)
      info->num_ssbos = MAX2(info->num_ssbos, end);
}

struct lowering {
   const struct nc_interface *interface;
   bool any_repeats;
};

static nir_def *
wrap_index(nir_builder *b, nir_def *index, unsigned period)
{
   index = nir_u2u32(b, index);
   return period ? nir_umod_imm(b, index, period) : index;
}

/* Until the descriptor is loaded, the second component is free. Where some array repeats, it holds
 * the array's first slot and its period, as a pointer may be stepped far from where it was made.
 */
static nir_def *
resource_index(nir_builder *b, nir_intrinsic_instr *intrin, const struct lowering *state)
{
   const struct slots slots =
      find_slots(state->interface, nir_intrinsic_desc_set(intrin), nir_intrinsic_binding(intrin),
                 nc_index_descriptor_type(intrin));
   nir_def *slot = nir_iadd_imm(b, wrap_index(b, intrin->src[0].ssa, slots.period), slots.first);
   return nir_vec2(b, slot, nir_imm_int(b, slots.period ? slots.period << 16 | slots.first : 0));
}

static nir_def *
resource_reindex(nir_builder *b, nir_intrinsic_instr *intrin, const struct lowering *state)
{
   nir_def *array = nir_channel(b, intrin->src[0].ssa, 1);
   nir_def *slot =
      nir_iadd(b, nir_channel(b, intrin->src[0].ssa, 0), nir_i2i32(b, intrin->src[1].ssa));
   if (state->any_repeats) {
      nir_def *first = nir_iand_imm(b, array, 0xffff), *period = nir_ushr_imm(b, array, 16);
      nir_def *element =
         nir_imod(b, nir_isub(b, slot, first), nir_umax(b, period, nir_imm_int(b, 1)));
      slot = nir_bcsel(b, nir_ieq_imm(b, array, 0), slot, nir_iadd(b, first, element));
   }
   return nir_vec2(b, slot, array);
}

static bool
lower_descriptor(nir_builder *b, nir_intrinsic_instr *intrin, void *state)
{
   b->cursor = nir_before_instr(&intrin->instr);
   nir_def *lowered;
   switch (intrin->intrinsic) {
   case nir_intrinsic_vulkan_resource_index:
      lowered = resource_index(b, intrin, state);
      break;
   case nir_intrinsic_vulkan_resource_reindex:
      lowered = resource_reindex(b, intrin, state);
      break;
   case nir_intrinsic_load_vulkan_descriptor:
      lowered = nir_vec2(b, nir_channel(b, intrin->src[0].ssa, 0), nir_imm_int(b, 0));
      break;
   default:
      return false;
   }
   nir_def_replace(&intrin->def, lowered);
   return true;
}

static bool
wrap_deref(nir_builder *b, nir_instr *instr, void *data)
{
   const struct lowering *state = data;
   nir_deref_instr *deref = instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
   if (!deref || deref->deref_type != nir_deref_type_array)
      return false;
   const nir_deref_instr *parent = nir_deref_instr_parent(deref);
   const unsigned period = parent->deref_type == nir_deref_type_var && nc_is_descriptor(parent->var)
                              ? variable_slots(state->interface, parent->var).period
                              : 0;
   if (!period)
      return false;

   b->cursor = nir_before_instr(instr);
   nir_src *index = &deref->arr.index;
   nir_src_rewrite(index, nir_src_is_const(*index)
                             ? nir_imm_int(b, (uint32_t)nir_src_as_uint(*index) % period)
                             : wrap_index(b, index->ssa, period));
   return true;
}

/* Gives each array that repeats its period as its length. */
static void
size_arrays(nir_shader *shader, struct lowering *state)
{
   nir_shader_instructions_pass(shader, wrap_deref, nir_metadata_control_flow, state);
   nir_foreach_variable_in_shader(var, shader) {
      const unsigned period =
         nc_is_descriptor(var) ? variable_slots(state->interface, var).period : 0;
      if (period && glsl_type_is_array(var->type)) {
         var->type = glsl_array_type(glsl_get_array_element(var->type), period, 0);
         state->any_repeats = true;
      }
   }
   if (state->any_repeats)
      nir_fixup_deref_types(shader);
}

bool
nc_lower_descriptors(nir_shader *shader, const struct nc_interface *interface)
{
   struct lowering state = {.interface = interface};
   size_arrays(shader, &state);

   shader_info *info = &shader->info;
   info->num_ubos = info->num_ssbos = 0;
   info->first_ubo_is_default_ubo = true;
   nir_foreach_variable_in_shader(var, shader) {
      if (nc_is_descriptor(var)) {
         var->data.driver_location = variable_slots(interface, var).first;
         count_slots(info, var);
      }
   }
   info->num_images = BITSET_LAST_BIT(info->images_used);
   info->num_textures = BITSET_LAST_BIT(info->textures_used);

   nir_shader_intrinsics_pass(shader, lower_descriptor, nir_metadata_control_flow, &state);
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
   if (!nc_starts_with(nir_intrinsic_infos[intrin->intrinsic].name, "image_deref_"))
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
