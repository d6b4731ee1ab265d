/* SPDX-License-Identifier: MIT */

/* The calls to Vulkan. Stages that make up a whole pipeline become one. Those before the rasterizer
 * alone, or a fragment shader alone, become a pipeline library, so that the driver keeps their
 * inputs and outputs. What is less than that can only be shader objects.
 */

#include "passes/targets/radv/description.h"

struct creation {
   const struct nc_radv_device *device;
   const struct nc_radv_description *description;
   const struct nc_radv_code *code;
   unsigned count;
   VkShaderStageFlags stage_mask;

   struct util_dynarray samplers; /* VkSampler */
   VkDescriptorSetLayout sets[NC_RADV_MAX_SETS];
   VkPipelineLayout layout;
   VkRenderPass render_pass;
   VkPipelineShaderStageCreateInfo stages[NC_MAX_STAGES];
};

#define CREATE(c, what, info, object)                                                              \
   NC_VK((c)->device, Create##what)((c)->device->handle, info, NULL, object)
#define DESTROY(c, what, object)                                                                   \
   NC_VK((c)->device, Destroy##what)((c)->device->handle, object, NULL)

static VkResult
create_samplers(struct creation *c, VkDescriptorSetLayoutBinding *binding)
{
   VkSampler *samplers = rzalloc_array(c, VkSampler, binding->descriptorCount);
   VkResult result = VK_SUCCESS;
   for (unsigned i = 0; i < binding->descriptorCount && !result; i++) {
      const VkSamplerCreateInfo *info = (const void *)(uintptr_t)binding->pImmutableSamplers[i];
      result = CREATE(c, Sampler, info, &samplers[i]);
      nc_append(&c->samplers, VkSampler, samplers[i]);
   }
   binding->pImmutableSamplers = samplers;
   return result;
}

static VkResult
create_set_layout(struct creation *c, unsigned set)
{
   VkDescriptorSetLayoutCreateInfo info = {0};
   if (c->description->sets[set])
      info = *c->description->sets[set];
   info.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;

   VkResult result = VK_SUCCESS;
   VkDescriptorSetLayoutBinding *bindings =
      ralloc_array(c, VkDescriptorSetLayoutBinding, info.bindingCount);
   for (unsigned i = 0; i < info.bindingCount && !result; i++) {
      bindings[i] = info.pBindings[i];
      if (bindings[i].pImmutableSamplers)
         result = create_samplers(c, &bindings[i]);
   }
   info.pBindings = bindings;
   return result ? result : CREATE(c, DescriptorSetLayout, &info, &c->sets[set]);
}

static VkResult
create_objects(struct creation *c)
{
   VkPipelineLayoutCreateInfo layout = c->description->layout;
   layout.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO;
   layout.pSetLayouts = c->sets;

   VkResult result = VK_SUCCESS;
   for (unsigned i = 0; i < layout.setLayoutCount && !result; i++)
      result = create_set_layout(c, i);
   if (!result)
      result = CREATE(c, PipelineLayout, &layout, &c->layout);
   if (!result && c->description->render_pass)
      result = CREATE(c, RenderPass2, c->description->render_pass, &c->render_pass);

   for (unsigned i = 0; i < c->count && !result; i++) {
      const VkShaderModuleCreateInfo module = {
         .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
         .codeSize = c->code[i].num_words * sizeof(uint32_t),
         .pCode = c->code[i].words,
      };
      c->stages[i] = (VkPipelineShaderStageCreateInfo){
         .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .pNext = c->description->stages[i].pNext,
         .flags = c->description->stages[i].flags,
         .stage = c->code[i].stage,
         .pName = c->code[i].entry,
      };
      c->stage_mask |= c->code[i].stage;
      result = CREATE(c, ShaderModule, &module, &c->stages[i].module);
   }
   return result;
}

static void
destroy_objects(struct creation *c)
{
   for (unsigned i = 0; i < c->count; i++)
      DESTROY(c, ShaderModule, c->stages[i].module);
   DESTROY(c, RenderPass, c->render_pass);
   DESTROY(c, PipelineLayout, c->layout);
   for (unsigned i = 0; i < NC_RADV_MAX_SETS; i++)
      DESTROY(c, DescriptorSetLayout, c->sets[i]);
   util_dynarray_foreach(&c->samplers, VkSampler, sampler)
      DESTROY(c, Sampler, *sampler);
}

static VkResult
create_compute(struct creation *c)
{
   VkComputePipelineCreateInfo info = c->description->compute;
   info.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
   info.stage = c->stages[0];
   info.layout = c->layout;

   VkPipeline pipeline = VK_NULL_HANDLE;
   const PFN_vkCreateComputePipelines create = NC_VK(c->device, CreateComputePipelines);
   const VkResult result = create(c->device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
   DESTROY(c, Pipeline, pipeline);
   return result;
}

/* `parts` is 0 for a whole pipeline. */
static VkResult
create_graphics(struct creation *c, VkGraphicsPipelineLibraryFlagsEXT parts)
{
   VkGraphicsPipelineCreateInfo info = c->description->graphics;
   info.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
   info.stageCount = c->count;
   info.pStages = c->stages;
   info.layout = c->layout;
   info.renderPass = c->render_pass;

   const VkGraphicsPipelineLibraryCreateInfoEXT library = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, info.pNext, parts};
   if (parts) {
      info.pNext = &library;
      info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
   }

   VkPipeline pipeline = VK_NULL_HANDLE;
   const PFN_vkCreateGraphicsPipelines create = NC_VK(c->device, CreateGraphicsPipelines);
   const VkResult result = create(c->device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
   DESTROY(c, Pipeline, pipeline);
   return result;
}

/* The driver compiles a shader object once for each stage that may follow, so there is one. */
static VkShaderStageFlags
next_stage(const struct creation *c, unsigned index)
{
   if (index + 1 < c->count)
      return c->code[index + 1].stage;
   switch (c->code[index].stage) {
   case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT:
      return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
   case VK_SHADER_STAGE_TASK_BIT_EXT:
      return VK_SHADER_STAGE_MESH_BIT_EXT;
   case VK_SHADER_STAGE_FRAGMENT_BIT:
      return 0;
   default:
      return VK_SHADER_STAGE_FRAGMENT_BIT;
   }
}

static VkResult
create_shader_objects(struct creation *c)
{
   const VkPipelineLayoutCreateInfo *layout = &c->description->layout;
   VkShaderCreateInfoEXT infos[NC_MAX_STAGES];
   for (unsigned i = 0; i < c->count; i++) {
      const bool varying =
         c->stages[i].flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
      infos[i] = (VkShaderCreateInfoEXT){
         .sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
         .pNext = c->stages[i].pNext,
         .flags = (c->count > 1 ? VK_SHADER_CREATE_LINK_STAGE_BIT_EXT : 0) |
                  (varying ? VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT : 0),
         .stage = c->code[i].stage,
         .nextStage = next_stage(c, i),
         .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
         .codeSize = c->code[i].num_words * sizeof(uint32_t),
         .pCode = c->code[i].words,
         .pName = c->code[i].entry,
         .setLayoutCount = layout->setLayoutCount,
         .pSetLayouts = c->sets,
         .pushConstantRangeCount = layout->pushConstantRangeCount,
         .pPushConstantRanges = layout->pPushConstantRanges,
      };
   }

   VkShaderEXT shaders[NC_MAX_STAGES] = {0};
   const PFN_vkCreateShadersEXT create = NC_VK(c->device, CreateShadersEXT);
   const VkResult result = create(c->device->handle, c->count, infos, NULL, shaders);
   for (unsigned i = 0; i < c->count; i++)
      DESTROY(c, ShaderEXT, shaders[i]);
   return result;
}

static VkResult
create_pipeline(struct creation *c)
{
   const VkShaderStageFlags stages = c->stage_mask;
   if (stages == VK_SHADER_STAGE_COMPUTE_BIT)
      return create_compute(c);
   if (stages == VK_SHADER_STAGE_FRAGMENT_BIT) {
      return create_graphics(c, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                                   VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
   }

   if (!(stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)) ||
       c->description->lacks_task_shader ||
       !(stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) !=
          !(stages & VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT))
      return create_shader_objects(c);
   if (stages & VK_SHADER_STAGE_FRAGMENT_BIT)
      return create_graphics(c, 0);
   return create_graphics(c, VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                                VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT);
}

VkResult
nc_radv_create(const struct nc_radv_device *device, const struct nc_radv_description *description,
               const struct nc_radv_code *code, unsigned count)
{
   struct creation *c = ralloc(NULL, struct creation);
   *c = (struct creation){device, description, code, .count = count};
   util_dynarray_init(&c->samplers, c);

   VkResult result = create_objects(c);
   if (!result)
      result = create_pipeline(c);
   destroy_objects(c);
   ralloc_free(c);
   return result;
}
