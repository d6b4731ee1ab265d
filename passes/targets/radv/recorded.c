/* SPDX-License-Identifier: MIT */

/* Makes a description of a recorded pipeline. What Vulkan forbids is bad input: the driver may do
 * anything with it, so a crash would be no finding.
 */

#include "passes/targets/radv/recorded.h"

#include "ir/instr.h"
#include "ir/interface/descriptors.h"

#include "vk_enum_to_str.h"
#include "vk_format.h"
#include "vk_util.h"

/* Those that can change a shader. The rest are about caches, libraries and statistics. */
#define KEPT_FLAGS                                                                                 \
   (VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT |                                                  \
    VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT |                                          \
    VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT |                                                 \
    VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR |                        \
    VK_PIPELINE_CREATE_COLOR_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT |                                    \
    VK_PIPELINE_CREATE_DEPTH_STENCIL_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT)

const char *
nc_radv_recorded(const struct nc_pipeline *pipeline)
{
   return pipeline->module ? nc_stage_source(pipeline, pipeline->stages).module->recorded : NULL;
}

static VkPipelineCreateFlags
read_flags(struct nc_vk_reader *r, const json_t *json)
{
   uint64_t flags = json_integer_value(json_object_get(json, "flags"));
   const json_t *extension;
   size_t i;
   json_array_foreach(json_object_get(json, "pNext"), i, extension) {
      if (json_integer_value(json_object_get(extension, "sType")) ==
          VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO)
         flags = json_integer_value(json_object_get(extension, "flags"));
   }
   if (flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT)
      r->skip = "it uses descriptor heaps";
   return flags & KEPT_FLAGS;
}

static bool
is_descriptor_type(VkDescriptorType type)
{
   return type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
          type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ||
          type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
}

static void
check_set(struct nc_vk_reader *r, const VkDescriptorSetLayoutCreateInfo *set)
{
   const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
      vk_find_struct_const(set->pNext, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
   const VkMutableDescriptorTypeCreateInfoEXT *lists =
      vk_find_struct_const(set->pNext, MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
   if (flags && flags->bindingCount && flags->bindingCount != set->bindingCount)
      nc_vk_fail(r, "a set has not as many flags as bindings");

   for (unsigned i = 0; i < set->bindingCount; i++) {
      const VkDescriptorType type = set->pBindings[i].descriptorType;
      const VkMutableDescriptorTypeListEXT own = {1, &type}, *list = &own;
      if (type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && lists &&
          i < lists->mutableDescriptorTypeListCount)
         list = &lists->pMutableDescriptorTypeLists[i];
      for (unsigned t = 0; t < list->descriptorTypeCount; t++) {
         if (!is_descriptor_type(list->pDescriptorTypes[t]))
            nc_vk_fail(r, "binding %u is of the unknown type %u", set->pBindings[i].binding,
                       list->pDescriptorTypes[t]);
      }
   }
}

static void
read_layout(struct nc_vk_reader *r, const json_t *json, struct nc_radv_description *description)
{
   const json_t *sets = json_object_get(json, "setLayouts");
   nc_vk_read_layout(r, json, &description->layout);
   description->layout.setLayoutCount = MIN2(json_array_size(sets), NC_RADV_MAX_SETS);
   for (unsigned i = 0; i < description->layout.setLayoutCount; i++) {
      VkDescriptorSetLayoutCreateInfo *set = rzalloc(r->mem_ctx, VkDescriptorSetLayoutCreateInfo);
      nc_vk_read_set(r, json_array_get(sets, i), set);
      description->sets[i] = set;
      if (!r->error)
         check_set(r, set);
   }
}

static bool
suits(VkDescriptorType type, enum nc_location location)
{
   switch (type) {
   case VK_DESCRIPTOR_TYPE_SAMPLER:
      return location == NC_LOCATION_SAMPLER;
   case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return location == NC_LOCATION_SAMPLER || location == NC_LOCATION_TEXTURE;
   case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
   case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
   case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return location == NC_LOCATION_UBO;
   case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
   case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return location == NC_LOCATION_SSBO;
   case VK_DESCRIPTOR_TYPE_MUTABLE_EXT:
   case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
      return true;
   default:
      return location == NC_LOCATION_TEXTURE || location == NC_LOCATION_IMAGE;
   }
}

static void
check_binding(struct nc_vk_reader *r, const struct nc_radv_description *description, unsigned set,
              unsigned binding, enum nc_location location)
{
   const VkDescriptorSetLayoutCreateInfo *info =
      set < NC_RADV_MAX_SETS ? description->sets[set] : NULL;
   for (unsigned i = 0; info && i < info->bindingCount; i++) {
      if (info->pBindings[i].binding == binding && info->pBindings[i].descriptorCount) {
         if (!suits(info->pBindings[i].descriptorType, location))
            nc_vk_fail(r, "binding %u of set %u is of another type than a shader takes it for",
                       binding, set);
         return;
      }
   }
   nc_vk_fail(r, "its layout lacks binding %u of set %u, which a shader uses", binding, set);
}

static void
check_function(struct nc_vk_reader *r, const struct nc_radv_description *description,
               nir_function_impl *impl)
{
   nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         const nir_deref_instr *deref =
            instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
         const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
         if (deref && deref->deref_type == nir_deref_type_var && nc_is_descriptor(deref->var)) {
            check_binding(r, description, deref->var->data.descriptor_set, deref->var->data.binding,
                          nc_descriptor_location(deref->var));
         } else if (intr && intr->intrinsic == nir_intrinsic_vulkan_resource_index) {
            check_binding(r, description, nir_intrinsic_desc_set(intr), nir_intrinsic_binding(intr),
                          nc_index_descriptor_type(intr).location);
         }
      }
   }
}

/* The first version has no aspects, and has its view masks in an extension. */
static void
complete_subpass(struct nc_vk_reader *r, const VkRenderPassCreateInfo2 *pass, unsigned index)
{
   VkSubpassDescription2 *subpass = (VkSubpassDescription2 *)&pass->pSubpasses[index];
   const VkRenderPassMultiviewCreateInfo *views =
      vk_find_struct_const(pass->pNext, RENDER_PASS_MULTIVIEW_CREATE_INFO);
   if (views && index < views->subpassCount)
      subpass->viewMask = views->pViewMasks[index];
   if (subpass->viewMask > 0xff || !subpass->viewMask != !pass->pSubpasses[0].viewMask)
      nc_vk_fail(r, "its render pass has a view mask that Vulkan or the driver does not allow");

   const VkAttachmentReference2 *const lists[] = {
      subpass->pInputAttachments, subpass->pColorAttachments, subpass->pDepthStencilAttachment};
   const unsigned counts[] = {subpass->inputAttachmentCount, subpass->colorAttachmentCount,
                              lists[2] != NULL};
   for (unsigned i = 0; i < ARRAY_SIZE(lists); i++) {
      for (unsigned j = 0; j < counts[i]; j++) {
         VkAttachmentReference2 *reference = (VkAttachmentReference2 *)&lists[i][j];
         const bool exists = reference->attachment < pass->attachmentCount;
         if (!exists && reference->attachment != VK_ATTACHMENT_UNUSED)
            nc_vk_fail(r, "its render pass has no attachment %u", reference->attachment);
         if (exists && !reference->aspectMask)
            reference->aspectMask =
               vk_format_aspects(pass->pAttachments[reference->attachment].format);
      }
   }
}

static void
read_render_pass(struct nc_vk_reader *r, const json_t *json,
                 struct nc_radv_description *description)
{
   VkRenderPassCreateInfo2 *pass = rzalloc(r->mem_ctx, VkRenderPassCreateInfo2);
   nc_vk_read_render_pass(r, json, pass);
   for (unsigned i = 0; i < pass->subpassCount && !r->error; i++)
      complete_subpass(r, pass, i);
   if (description->graphics.subpass >= pass->subpassCount)
      nc_vk_fail(r, "its render pass has no subpass %u", description->graphics.subpass);
   pass->pNext = NULL;
   description->render_pass = pass;
}

static void
check_vertex_input(struct nc_vk_reader *r, const VkPipelineVertexInputStateCreateInfo *input)
{
   uint32_t bindings = 0, locations = 0;
   for (unsigned i = 0; i < input->vertexBindingDescriptionCount; i++)
      bindings |= BITFIELD_BIT(input->pVertexBindingDescriptions[i].binding);
   for (unsigned i = 0; i < input->vertexAttributeDescriptionCount; i++) {
      const VkVertexInputAttributeDescription *attribute = &input->pVertexAttributeDescriptions[i];
      /* The formats of colours come first. */
      const bool is_color =
         attribute->format && attribute->format <= VK_FORMAT_B10G11R11_UFLOAT_PACK32;
      if (!(bindings & BITFIELD_BIT(attribute->binding)) ||
          (locations & BITFIELD_BIT(attribute->location)) || !is_color)
         nc_vk_fail(r, "vertex attribute %u is given twice, or has no binding or no such format",
                    attribute->location);
      locations |= BITFIELD_BIT(attribute->location);
   }
}

/* Viewports are not recorded here, so they are always dynamic. Another vendor's states are dropped.
 */
static const VkPipelineDynamicStateCreateInfo *
own_dynamic_state(void *mem_ctx, const VkPipelineDynamicStateCreateInfo *given)
{
   struct util_dynarray states = nc_array(mem_ctx);
   nc_append(&states, VkDynamicState, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
   nc_append(&states, VkDynamicState, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
   for (unsigned i = 0; given && i < given->dynamicStateCount; i++) {
      const char *name = vk_DynamicState_to_str(given->pDynamicStates[i]);
      if (nc_starts_with(name, "VK_") && !strstr(name, "_NV") && !strstr(name, "RAY_TRACING") &&
          !strstr(name, "MAX_ENUM"))
         nc_append(&states, VkDynamicState, given->pDynamicStates[i]);
   }

   const VkPipelineDynamicStateCreateInfo info = {
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = util_dynarray_num_elements(&states, VkDynamicState),
      .pDynamicStates = states.data};
   return ralloc_memdup(mem_ctx, &info, sizeof(info));
}

static unsigned
count_colors(const struct nc_radv_description *description)
{
   const VkPipelineRenderingCreateInfo *rendering =
      vk_find_struct_const(description->graphics.pNext, PIPELINE_RENDERING_CREATE_INFO);
   if (description->render_pass)
      return description->render_pass->pSubpasses[description->graphics.subpass]
         .colorAttachmentCount;
   return rendering ? rendering->colorAttachmentCount : 0;
}

/* Blend state is not recorded where it is dynamic, or belongs to another library. */
static const VkPipelineColorBlendStateCreateInfo *
blending_for_each_color(void *mem_ctx, const struct nc_radv_description *description)
{
   const VkPipelineColorBlendStateCreateInfo *given = description->graphics.pColorBlendState;
   VkPipelineColorBlendStateCreateInfo *info = ralloc_memdup(mem_ctx, given, sizeof(*given));
   info->attachmentCount = count_colors(description);
   VkPipelineColorBlendAttachmentState *all =
      ralloc_array(info, VkPipelineColorBlendAttachmentState, info->attachmentCount);
   for (unsigned i = 0; i < info->attachmentCount; i++)
      all[i] = i < given->attachmentCount
                  ? given->pAttachments[i]
                  : (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
   info->pAttachments = all;
   return info;
}

static void
read_graphics(struct nc_vk_reader *r, const json_t *json, struct nc_radv_description *description)
{
   VkGraphicsPipelineCreateInfo *info = &description->graphics;
   const VkPipelineRenderingCreateInfo *inferred =
      vk_find_struct_const(info->pNext, PIPELINE_RENDERING_CREATE_INFO);
   info->pNext = info->pDynamicState = NULL;
   nc_vk_read_graphics(r, json, info);
   info->flags = read_flags(r, json);
   if (json_is_object(json_object_get(json, "renderPass")))
      read_render_pass(r, json_object_get(json, "renderPass"), description);
   if (r->error)
      return;

   /* A fragment shader's library does not know its attachments. */
   const bool is_library =
      json_integer_value(json_object_get(json, "flags")) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
   VkPipelineRenderingCreateInfo *rendering =
      (void *)vk_find_struct_const(info->pNext, PIPELINE_RENDERING_CREATE_INFO);
   if (is_library && !description->render_pass && !json_object_get(json, "colorBlendState")) {
      if (!rendering) {
         rendering = ralloc_memdup(r->mem_ctx, inferred, sizeof(*inferred));
         rendering->pNext = info->pNext;
         info->pNext = rendering;
      }
      rendering->colorAttachmentCount = inferred->colorAttachmentCount;
      rendering->pColorAttachmentFormats = inferred->pColorAttachmentFormats;
   }
   info->pDynamicState = own_dynamic_state(r->mem_ctx, info->pDynamicState);
   info->pColorBlendState = blending_for_each_color(r->mem_ctx, description);
   check_vertex_input(r, info->pVertexInputState);
}

static void
read_stage(struct nc_vk_reader *r, const json_t *json, const struct nc_radv_chip *chip,
           mesa_shader_stage stage, VkPipelineShaderStageCreateInfo *info)
{
   const json_t *recorded;
   size_t i;
   json_array_foreach(json_object_get(json, "stages"), i, recorded) {
      if (json_integer_value(json_object_get(recorded, "stage")) == mesa_to_vk_shader_stage(stage))
         nc_vk_read_stage(r, recorded, info);
   }

   const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required =
      vk_find_struct_const(info->pNext, PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
   const unsigned size =
      required ? required->requiredSubgroupSize : chip->properties.maxSubgroupSize;
   if (size != chip->properties.minSubgroupSize && size != chip->properties.maxSubgroupSize)
      r->skip = ralloc_asprintf(r->mem_ctx,
                                "it requires subgroups of %u, which the chip does not have", size);
}

void
nc_radv_describe_recorded(struct nc_pipeline *pipeline, struct nc_radv_description *description)
{
   struct nc_vk_reader r = {.mem_ctx = pipeline->mem_ctx};
   json_error_t syntax;
   json_t *json = json_loads(nc_radv_recorded(pipeline), 0, &syntax);
   if (!json)
      nc_vk_fail(&r, "its recorded state is not valid JSON: %s", syntax.text);
   if (json_is_string(json_object_get(json, "error")))
      nc_vk_fail(&r, "%s", json_string_value(json_object_get(json, "error")));

   nc_radv_infer_state(pipeline, description);
   description->lacks_task_shader = false;
   read_layout(&r, json_object_get(json, "layout"), description);
   if (nc_is_graphics(pipeline->stages[0].shader)) {
      read_graphics(&r, json, description);
   } else {
      nc_vk_read_compute(&r, json, &description->compute);
      description->compute.flags = read_flags(&r, json);
   }
   nc_foreach_stage(stage, pipeline) {
      read_stage(&r, json, pipeline->target->driver, stage->shader->info.stage,
                 &description->stages[stage - pipeline->stages]);
      nir_foreach_function_impl(impl, stage->shader) {
         if (!r.error && !r.skip)
            check_function(&r, description, impl);
      }
   }
   json_decref(json);

   pipeline->skip = r.skip;
   if (r.error && !r.skip)
      pipeline->error =
         ralloc_asprintf(r.mem_ctx, "%s: %s", pipeline->module->source->path, r.error);
}
