/* SPDX-License-Identifier: MIT */

/* The pipeline layout that an application would make for the descriptors that the shaders declare.
 */

#include "ir/interface/descriptors.h"
#include "passes/targets/radv/description.h"

/* For an array of no stated length. */
#define UNSIZED_COUNT 4096
/* RADV keeps a table that a binding's number is an index into. */
#define MAX_BINDING 65535

/* VkDescriptorType, by the bit that stands for it in a set of types. */
static const VkDescriptorType types[] = {
   VK_DESCRIPTOR_TYPE_SAMPLER,
   VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
   VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
   VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
   VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
   VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
   VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
   VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
   VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
   VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
};

struct binding {
   unsigned set, number, count;
   unsigned types; /* bits */
   unsigned size;  /* of a uniform block */
   bool is_dynamic, is_inline;
};

static unsigned
type_bit(VkDescriptorType type)
{
   unsigned i = 0;
   while (types[i] != type)
      i++;
   return BITFIELD_BIT(i);
}

static VkDescriptorType
type_of(const nir_variable *var)
{
   const struct nc_descriptor_type type = nc_variable_descriptor_type(var);
   switch (type.location) {
   case NC_LOCATION_UBO:
      return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
   case NC_LOCATION_SSBO:
      return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
   case NC_LOCATION_SAMPLER:
      return VK_DESCRIPTOR_TYPE_SAMPLER;
   default:
      break;
   }

   const bool storage = type.location == NC_LOCATION_IMAGE;
   if (type.dim == GLSL_SAMPLER_DIM_SUBPASS || type.dim == GLSL_SAMPLER_DIM_SUBPASS_MS)
      return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
   if (type.dim == GLSL_SAMPLER_DIM_BUF)
      return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                     : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
   return storage                      ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
          : nc_descriptor_samples(var) ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                       : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static void
add_binding(struct util_dynarray *bindings, struct binding added)
{
   util_dynarray_foreach(bindings, struct binding, binding) {
      if (binding->set == added.set && binding->number == added.number) {
         binding->count = MAX2(binding->count, added.count);
         binding->size = MAX2(binding->size, added.size);
         binding->types |= added.types;
         return;
      }
   }
   nc_append(bindings, struct binding, added);
}

static void
list_bindings(struct util_dynarray *bindings, const nir_shader *shader)
{
   const nir_variable_mode modes =
      nir_var_uniform | nir_var_image | nir_var_mem_ubo | nir_var_mem_ssbo;
   nir_foreach_variable_with_modes(var, shader, modes) {
      /* To NIR an acceleration structure is a uniform that holds an address. */
      const VkDescriptorType type =
         nc_is_descriptor(var) ? type_of(var) : VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
      const unsigned count =
         glsl_type_is_unsized_array(var->type) ? UNSIZED_COUNT : nc_num_descriptors(var);
      const unsigned size =
         type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && !glsl_type_is_array(var->type)
            ? align(glsl_get_explicit_size(var->type, false), 16)
            : 0;
      add_binding(bindings, (struct binding){var->data.descriptor_set, var->data.binding, count,
                                             type_bit(type), .size = size});
   }
}

/* As far as the limits allow: a uniform block with an odd binding is inline, and the other buffers
 * are dynamic.
 */
static void
make_buffers_dynamic(struct util_dynarray *bindings, const struct vk_properties *limits)
{
   unsigned blocks = limits->maxDescriptorSetInlineUniformBlocks;
   unsigned room[] = {limits->maxDescriptorSetStorageBuffersDynamic,
                      limits->maxDescriptorSetUniformBuffersDynamic};
   util_dynarray_foreach(bindings, struct binding, binding) {
      const bool is_uniform = binding->types == type_bit(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
      if (!is_uniform && binding->types != type_bit(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER))
         continue;

      binding->is_inline = is_uniform && binding->number % 2 && binding->count == 1 && blocks &&
                           binding->size && binding->size <= limits->maxInlineUniformBlockSize;
      binding->is_dynamic = !binding->is_inline && binding->count <= room[is_uniform];
      blocks -= binding->is_inline;
      room[is_uniform] -= binding->is_dynamic ? binding->count : 0;
   }
}

/* An image with its sampler may also be seen as either. Other mixtures are mutable. */
static bool
choose_type(void *mem_ctx, unsigned bits, VkDescriptorType *type,
            VkMutableDescriptorTypeListEXT *list)
{
   const unsigned combined = type_bit(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
   const unsigned parts =
      type_bit(VK_DESCRIPTOR_TYPE_SAMPLER) | type_bit(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
   if (util_bitcount(bits) > 1 && !(bits & ~(combined | parts)))
      bits = combined;
   *type = util_bitcount(bits) > 1 ? VK_DESCRIPTOR_TYPE_MUTABLE_EXT : types[util_logbase2(bits)];
   if (*type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
      return true;

   VkDescriptorType *members = ralloc_array(mem_ctx, VkDescriptorType, util_bitcount(bits));
   list->pDescriptorTypes = members;
   u_foreach_bit(bit, bits)
      members[list->descriptorTypeCount++] = types[bit];
   return !(bits & (combined | type_bit(VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)));
}

static const VkDescriptorSetLayoutCreateInfo *
describe_set(struct nc_pipeline *pipeline, const struct util_dynarray *all, unsigned set)
{
   const unsigned room = util_dynarray_num_elements(all, struct binding);
   struct {
      VkDescriptorSetLayoutCreateInfo base;
      VkMutableDescriptorTypeCreateInfoEXT mutable;
   } *info = ralloc_size(pipeline->mem_ctx, sizeof(*info));
   VkDescriptorSetLayoutBinding *bindings = rzalloc_array(info, VkDescriptorSetLayoutBinding, room);
   VkMutableDescriptorTypeListEXT *lists =
      rzalloc_array(info, VkMutableDescriptorTypeListEXT, room);

   unsigned count = 0;
   util_dynarray_foreach(all, struct binding, binding) {
      if (binding->set != set)
         continue;
      bindings[count] = (VkDescriptorSetLayoutBinding){.binding = binding->number,
                                                       .descriptorCount = binding->count,
                                                       .stageFlags = VK_SHADER_STAGE_ALL};
      if (!choose_type(info, binding->types, &bindings[count].descriptorType, &lists[count])) {
         pipeline->skip = ralloc_asprintf(pipeline->mem_ctx,
                                          "binding %u of set %u has descriptors of types that %s "
                                          "cannot make one mutable descriptor of",
                                          binding->number, set, pipeline->target->name);
      }
      if (binding->is_inline) {
         bindings[count].descriptorType = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
         bindings[count].descriptorCount = binding->size;
      } else if (binding->is_dynamic) {
         bindings[count].descriptorType =
            bindings[count].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
               ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
               : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
      }
      count++;
   }

   info->mutable = (VkMutableDescriptorTypeCreateInfoEXT){
      VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL, count, lists};
   info->base = (VkDescriptorSetLayoutCreateInfo){
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &info->mutable, 0, count, bindings};
   return &info->base;
}

static void
describe_push_constants(struct nc_pipeline *pipeline, VkPipelineLayoutCreateInfo *layout)
{
   VkPushConstantRange *range = rzalloc(pipeline->mem_ctx, VkPushConstantRange);
   range->stageFlags = VK_SHADER_STAGE_ALL;
   nc_foreach_stage(stage, pipeline) {
      nir_foreach_variable_with_modes(var, stage->shader, nir_var_mem_push_const)
         range->size = MAX2(range->size, align(glsl_get_explicit_size(var->type, false), 4));
   }
   layout->pushConstantRangeCount = range->size > 0;
   layout->pPushConstantRanges = range;

   const struct nc_radv_chip *chip = pipeline->target->driver;
   if (range->size > chip->properties.maxPushConstantsSize) {
      pipeline->skip =
         ralloc_asprintf(pipeline->mem_ctx, "%s allows at most %u bytes of push constants",
                         pipeline->target->name, chip->properties.maxPushConstantsSize);
   }
}

void
nc_radv_infer_layout(struct nc_pipeline *pipeline, struct nc_radv_description *description)
{
   const struct nc_radv_chip *chip = pipeline->target->driver;
   const unsigned max_sets = MIN2(chip->properties.maxBoundDescriptorSets, NC_RADV_MAX_SETS);
   struct util_dynarray bindings;
   util_dynarray_init(&bindings, pipeline->mem_ctx);
   nc_foreach_stage(stage, pipeline)
      list_bindings(&bindings, stage->shader);
   if (chip->dynamic_state)
      make_buffers_dynamic(&bindings, &chip->properties);
   if (chip->dynamic_state && nc_is_graphics(pipeline->stages[0].shader))
      description->layout.flags = VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT;

   uint64_t total = 0;
   util_dynarray_foreach(&bindings, struct binding, binding) {
      total += binding->count;
      if (binding->set >= max_sets || binding->number > MAX_BINDING ||
          total > chip->properties.maxPerStageResources) {
         pipeline->skip =
            ralloc_asprintf(pipeline->mem_ctx, "%s has no room for binding %u of set %u",
                            pipeline->target->name, binding->number, binding->set);
         return;
      }
      description->layout.setLayoutCount =
         MAX2(description->layout.setLayoutCount, binding->set + 1);
      if (!description->sets[binding->set])
         description->sets[binding->set] = describe_set(pipeline, &bindings, binding->set);
   }
   describe_push_constants(pipeline, &description->layout);
}
