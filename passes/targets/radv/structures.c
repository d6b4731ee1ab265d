/* SPDX-License-Identifier: MIT */

/* Reads Vulkan's structures from Fossilize's JSON, by a table of members for each. What cannot
 * change a shader, such as viewports and dependencies, is left out.
 */

#include "passes/targets/radv/recorded.h"

#include "vk_enum_to_str.h"
#include "vk_format.h"
#include "vk_util.h"

#define ANY UINT32_MAX
#define MAX_BINDING (1u << 20)
#define MAX_DESCRIPTORS (1u << 24)
#define MAX_ATTACHMENTS 8
#define MAX_VERTEX_INPUTS 32
#define MAX_SAMPLES 8
/* Extensions number their enumerants from here. */
#define FIRST_EXTENSION_VALUE 1000000000

enum kind {
   NUMBER,
   REAL,
   FORMAT,
   ENUM, /* a number, to which extensions that RADV lacks add values */
   SAMPLES,
   PAIR,   /* of numbers, in place */
   INLINE, /* a structure */
   POINTER,
   ARRAY, /* of structures; or, without a layout, of numbers */
   FORMATS,
   SAMPLERS,
   CHAIN,
};

struct member {
   const char *key; /* NULL for the JSON value itself */
   enum kind kind;
   size_t offset;
   uint32_t max; /* of a number, or of an array's length */
   const struct layout *layout;
   size_t count_offset;
};

struct layout {
   size_t size;
   VkStructureType type; /* or 0 */
   const struct member *members;
   size_t num_members;
};

/* These describe members of the type that T stands for. */
/* clang-format off */
#define N(name, max) {#name, NUMBER, offsetof(T, name), max, NULL, 0}
#define E(name, max) {#name, ENUM, offsetof(T, name), max, NULL, 0}
#define KIND(kind, name) {#name, kind, offsetof(T, name), ANY, NULL, 0}
#define SUB(kind, key, name, layout) {key, kind, offsetof(T, name), 0, &(layout), 0}
#define LIST(kind, key, name, count, max, layout) {key, kind, offsetof(T, name), max, layout, offsetof(T, count)}
#define NEXT KIND(CHAIN, pNext)
#define TYPE(name) VK_STRUCTURE_TYPE_##name
#define LAYOUT(name, type, ...)                                                                    \
   static const struct member name##_members[] = {__VA_ARGS__};                                    \
   static const struct layout name = {sizeof(T), type, name##_members, ARRAY_SIZE(name##_members)}

#define T VkSamplerCreateInfo
LAYOUT(sampler, TYPE(SAMPLER_CREATE_INFO), NEXT, E(magFilter, 1), E(minFilter, 1), N(mipmapMode, 1),
       N(addressModeU, 4), N(addressModeV, 4), N(addressModeW, 4), KIND(REAL, mipLodBias),
       N(anisotropyEnable, 1), KIND(REAL, maxAnisotropy), N(compareEnable, 1), N(compareOp, 7),
       KIND(REAL, minLod), KIND(REAL, maxLod), N(unnormalizedCoordinates, 1));
#undef T
#define T VkDescriptorSetLayoutBinding
LAYOUT(binding, 0, N(binding, MAX_BINDING), N(descriptorType, ANY), N(descriptorCount, MAX_DESCRIPTORS),
       N(stageFlags, ANY), SUB(SAMPLERS, "immutableSamplers", pImmutableSamplers, sampler));
#undef T
#define T VkDescriptorSetLayoutCreateInfo
LAYOUT(set, 0, NEXT, N(flags, ANY), LIST(ARRAY, "bindings", pBindings, bindingCount, MAX_BINDING, &binding));
#undef T
#define T VkPushConstantRange
LAYOUT(push_range, 0, N(stageFlags, ANY), N(offset, 4096), N(size, 4096));
#undef T
#define T VkPipelineLayoutCreateInfo
LAYOUT(pipeline_layout, 0, N(flags, ANY),
       LIST(ARRAY, "pushConstantRanges", pPushConstantRanges, pushConstantRangeCount, 32, &push_range));
#undef T

#define T VkAttachmentDescription2
LAYOUT(attachment, TYPE(ATTACHMENT_DESCRIPTION_2), KIND(FORMAT, format), N(samples, 64));
#undef T
#define T VkAttachmentReference2
LAYOUT(reference, TYPE(ATTACHMENT_REFERENCE_2), N(attachment, ANY), N(layout, ANY), N(aspectMask, ANY));
#undef T
#define T VkSubpassDescription2
LAYOUT(subpass, TYPE(SUBPASS_DESCRIPTION_2), N(flags, ANY), N(viewMask, 0xff),
       LIST(ARRAY, "inputAttachments", pInputAttachments, inputAttachmentCount, 1024, &reference),
       LIST(ARRAY, "colorAttachments", pColorAttachments, colorAttachmentCount, MAX_ATTACHMENTS, &reference),
       SUB(POINTER, "depthStencilAttachment", pDepthStencilAttachment, reference));
#undef T
#define T VkRenderPassCreateInfo2
LAYOUT(render_pass, TYPE(RENDER_PASS_CREATE_INFO_2), NEXT,
       LIST(ARRAY, "attachments", pAttachments, attachmentCount, 1024, &attachment),
       LIST(ARRAY, "subpasses", pSubpasses, subpassCount, 1024, &subpass));
#undef T

#define T VkVertexInputAttributeDescription
LAYOUT(attribute, 0, N(location, MAX_VERTEX_INPUTS - 1), N(binding, MAX_VERTEX_INPUTS - 1), KIND(FORMAT, format), N(offset, ANY));
#undef T
#define T VkVertexInputBindingDescription
LAYOUT(vertex_binding, 0, N(binding, MAX_VERTEX_INPUTS - 1), N(stride, UINT16_MAX), N(inputRate, 1));
#undef T
#define T VkPipelineVertexInputStateCreateInfo
LAYOUT(vertex_input, TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), NEXT,
       LIST(ARRAY, "attributes", pVertexAttributeDescriptions, vertexAttributeDescriptionCount, MAX_VERTEX_INPUTS, &attribute),
       LIST(ARRAY, "bindings", pVertexBindingDescriptions, vertexBindingDescriptionCount, MAX_VERTEX_INPUTS, &vertex_binding));
#undef T
#define T VkPipelineInputAssemblyStateCreateInfo
LAYOUT(assembly, TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), N(topology, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST), N(primitiveRestartEnable, 1));
#undef T
#define T VkPipelineTessellationStateCreateInfo
LAYOUT(tessellation, TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO), NEXT, N(patchControlPoints, 32));
#undef T
#define T VkPipelineRasterizationStateCreateInfo
LAYOUT(rasterization, TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), NEXT, N(depthClampEnable, 1),
       N(rasterizerDiscardEnable, 1), E(polygonMode, 2), N(cullMode, 3), N(frontFace, 1), KIND(REAL, lineWidth));
#undef T
#define T VkPipelineMultisampleStateCreateInfo
LAYOUT(multisample, TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), KIND(SAMPLES, rasterizationSamples), N(sampleShadingEnable, 1),
       KIND(REAL, minSampleShading), N(alphaToCoverageEnable, 1), N(alphaToOneEnable, 1));
#undef T
#define T VkStencilOpState
LAYOUT(stencil, 0, N(failOp, 7), N(passOp, 7), N(depthFailOp, 7), N(compareOp, 7), N(compareMask, ANY), N(writeMask, ANY));
#undef T
#define T VkPipelineDepthStencilStateCreateInfo
LAYOUT(depth_stencil, TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), N(depthTestEnable, 1), N(depthWriteEnable, 1),
       N(depthCompareOp, 7), N(stencilTestEnable, 1), SUB(INLINE, "front", front, stencil), SUB(INLINE, "back", back, stencil));
#undef T
#define T VkPipelineColorBlendAttachmentState
#define FACTOR(name) N(name, VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA)
LAYOUT(blending, 0, N(blendEnable, 1), FACTOR(srcColorBlendFactor), FACTOR(dstColorBlendFactor), E(colorBlendOp, VK_BLEND_OP_MAX),
       FACTOR(srcAlphaBlendFactor), FACTOR(dstAlphaBlendFactor), E(alphaBlendOp, VK_BLEND_OP_MAX), N(colorWriteMask, 0xf));
#undef T
#define T VkPipelineColorBlendStateCreateInfo
LAYOUT(color_blend, TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), NEXT, N(logicOpEnable, 1), N(logicOp, VK_LOGIC_OP_SET),
       LIST(ARRAY, "attachments", pAttachments, attachmentCount, MAX_ATTACHMENTS, &blending));
#undef T
#define T VkPipelineDynamicStateCreateInfo
LAYOUT(dynamic, TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), LIST(ARRAY, "dynamicState", pDynamicStates, dynamicStateCount, 1024, NULL));
#undef T
#define T VkGraphicsPipelineCreateInfo
LAYOUT(graphics, 0, NEXT, N(flags, ANY), N(subpass, ANY),
       SUB(POINTER, "vertexInputState", pVertexInputState, vertex_input),
       SUB(POINTER, "inputAssemblyState", pInputAssemblyState, assembly),
       SUB(POINTER, "tessellationState", pTessellationState, tessellation),
       SUB(POINTER, "rasterizationState", pRasterizationState, rasterization),
       SUB(POINTER, "multisampleState", pMultisampleState, multisample),
       SUB(POINTER, "depthStencilState", pDepthStencilState, depth_stencil),
       SUB(POINTER, "colorBlendState", pColorBlendState, color_blend),
       SUB(POINTER, "dynamicState", pDynamicState, dynamic));
#undef T
#define T VkComputePipelineCreateInfo
LAYOUT(compute, 0, NEXT, N(flags, ANY));
#undef T
#define T VkPipelineShaderStageCreateInfo
LAYOUT(stage, 0, NEXT, N(flags, 3));
#undef T

/* Extensions. */
#define T VkDescriptorSetLayoutBindingFlagsCreateInfo
LAYOUT(binding_flags, TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), LIST(ARRAY, "bindingFlags", pBindingFlags, bindingCount, MAX_BINDING, NULL));
#undef T
#define T VkMutableDescriptorTypeListEXT
LAYOUT(type_list, 0, LIST(ARRAY, NULL, pDescriptorTypes, descriptorTypeCount, 32, NULL));
#undef T
#define T VkMutableDescriptorTypeCreateInfoEXT
LAYOUT(mutable_types, TYPE(MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT),
       LIST(ARRAY, "mutableDescriptorTypeLists", pMutableDescriptorTypeLists, mutableDescriptorTypeListCount, MAX_BINDING, &type_list));
#undef T
#define T VkRenderPassMultiviewCreateInfo
LAYOUT(multiview, TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO), LIST(ARRAY, "viewMasks", pViewMasks, subpassCount, 1024, NULL));
#undef T
#define T VkVertexInputBindingDivisorDescription
LAYOUT(divisor, 0, N(binding, MAX_VERTEX_INPUTS - 1), N(divisor, ANY));
#undef T
#define T VkPipelineVertexInputDivisorStateCreateInfo
LAYOUT(divisors, TYPE(PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO),
       LIST(ARRAY, "vertexBindingDivisors", pVertexBindingDivisors, vertexBindingDivisorCount, MAX_VERTEX_INPUTS, &divisor));
#undef T
#define T VkPipelineTessellationDomainOriginStateCreateInfo
LAYOUT(domain_origin, TYPE(PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO), N(domainOrigin, 1));
#undef T
#define T VkPipelineRasterizationProvokingVertexStateCreateInfoEXT
LAYOUT(provoking_vertex, TYPE(PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT), N(provokingVertexMode, 1));
#undef T
#define T VkPipelineRasterizationLineStateCreateInfo
LAYOUT(lines, TYPE(PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO), N(lineRasterizationMode, 3));
#undef T
#define T VkPipelineRasterizationConservativeStateCreateInfoEXT
LAYOUT(conservative, TYPE(PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT), N(conservativeRasterizationMode, 2));
#undef T
#define T VkPipelineRasterizationStateStreamCreateInfoEXT
LAYOUT(stream, TYPE(PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT), N(rasterizationStream, 3));
#undef T
#define T VkPipelineColorWriteCreateInfoEXT
LAYOUT(color_write, TYPE(PIPELINE_COLOR_WRITE_CREATE_INFO_EXT), LIST(ARRAY, "colorWriteEnables", pColorWriteEnables, attachmentCount, MAX_ATTACHMENTS, NULL));
#undef T
#define T VkExtent2D
LAYOUT(fragment_size, 0, N(width, 4), N(height, 4));
#undef T
#define T VkPipelineFragmentShadingRateStateCreateInfoKHR
LAYOUT(shading_rate, TYPE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR), SUB(INLINE, "fragmentSize", fragmentSize, fragment_size),
       {"combinerOps", PAIR, offsetof(T, combinerOps), VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MUL_KHR, NULL, 0});
#undef T
#define T VkPipelineRenderingCreateInfo
LAYOUT(rendering, TYPE(PIPELINE_RENDERING_CREATE_INFO), N(viewMask, 0xff), KIND(FORMAT, depthAttachmentFormat), KIND(FORMAT, stencilAttachmentFormat),
       LIST(FORMATS, "colorAttachmentFormats", pColorAttachmentFormats, colorAttachmentCount, MAX_ATTACHMENTS, NULL));
#undef T
#define T VkRenderingAttachmentLocationInfo
LAYOUT(locations, TYPE(RENDERING_ATTACHMENT_LOCATION_INFO), N(colorAttachmentCount, MAX_ATTACHMENTS),
       LIST(ARRAY, "colorAttachmentLocations", pColorAttachmentLocations, colorAttachmentCount, MAX_ATTACHMENTS, NULL));
#undef T
#define T VkPipelineRobustnessCreateInfo
LAYOUT(robustness, TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO), N(storageBuffers, 3), N(uniformBuffers, 3), N(vertexInputs, 3), N(images, 3));
#undef T
#define T VkPipelineShaderStageRequiredSubgroupSizeCreateInfo
LAYOUT(subgroup_size, TYPE(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO), N(requiredSubgroupSize, 128));
#undef T
/* clang-format on */

static const struct layout *const extensions[] = {
   &binding_flags,    &mutable_types, &multiview,    &divisors,      &domain_origin,
   &provoking_vertex, &lines,         &conservative, &stream,        &color_write,
   &rendering,        &locations,     &robustness,   &subgroup_size, &shading_rate,
};

void
nc_vk_fail(struct nc_vk_reader *r, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   if (!r->error)
      r->error = ralloc_vasprintf(r->mem_ctx, format, args);
   va_end(args);
}

static uint32_t
read_number(struct nc_vk_reader *r, const json_t *json, const char *key, uint32_t max,
            bool is_format)
{
   const json_int_t number = json_integer_value(json);
   if (!json_is_integer(json) || number < 0 || number > max) {
      nc_vk_fail(r, "%s is not a number from 0 to %u", key ? key : "a value", max);
      return 0;
   }
   if (is_format && number &&
       (strncmp(vk_Format_to_str(number), "VK_", 3) != 0 || !vk_format_to_pipe_format(number)))
      nc_vk_fail(r, "%s is %lld, a format that Mesa does not know", key, number);
   return number;
}

static void read_members(struct nc_vk_reader *r, const struct layout *layout, const json_t *json,
                         void *into);

static void *
read_structure(struct nc_vk_reader *r, const struct layout *layout, const json_t *json)
{
   void *structure = rzalloc_size(r->mem_ctx, layout->size);
   read_members(r, layout, json, structure);
   return structure;
}

static void *
read_array(struct nc_vk_reader *r, const struct member *member, const json_t *json, uint32_t *count)
{
   const size_t size = member->layout ? member->layout->size : sizeof(uint32_t);
   if (!json_is_array(json) || json_array_size(json) > member->max) {
      nc_vk_fail(r, "%s is not a list of at most %u", member->key ? member->key : "a value",
                 member->max);
      return NULL;
   }

   *count = json_array_size(json);
   char *array = rzalloc_array_size(r->mem_ctx, size, *count);
   for (size_t i = 0; i < *count; i++) {
      if (member->layout)
         read_members(r, member->layout, json_array_get(json, i), array + i * size);
      else
         ((uint32_t *)array)[i] =
            read_number(r, json_array_get(json, i), member->key, ANY, member->kind == FORMATS);
   }
   return array;
}

static VkSampler *
read_samplers(struct nc_vk_reader *r, const json_t *json, uint32_t count)
{
   /* Fossilize has nulls for those of a type that ignores them. */
   if (json_array_size(json) != count || !json_is_object(json_array_get(json, 0)))
      return NULL;

   VkSampler *samplers = ralloc_array(r->mem_ctx, VkSampler, count);
   for (size_t i = 0; i < count; i++)
      samplers[i] = (VkSampler)(uintptr_t)read_structure(r, &sampler, json_array_get(json, i));
   return samplers;
}

static void *
read_chain(struct nc_vk_reader *r, const json_t *json)
{
   VkBaseOutStructure *chain = NULL;
   const json_t *extension;
   size_t index;
   json_array_foreach(json, index, extension) {
      const json_int_t type = json_integer_value(json_object_get(extension, "sType"));
      if (type == TYPE(SAMPLER_YCBCR_CONVERSION_CREATE_INFO))
         r->skip = "it has a sampler with a YCbCr conversion";
      if (type == TYPE(SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT))
         r->skip = "it uses descriptor heaps";
      for (unsigned i = 0; i < ARRAY_SIZE(extensions); i++) {
         if (extensions[i]->type == type && !__vk_find_struct(chain, type)) {
            VkBaseOutStructure *structure = read_structure(r, extensions[i], extension);
            structure->pNext = chain;
            chain = structure;
         }
      }
   }
   return chain;
}

static void
read_member(struct nc_vk_reader *r, const struct member *member, const json_t *json,
            char *structure)
{
   void *at = structure + member->offset;
   const json_int_t number = json_integer_value(json);
   switch (member->kind) {
   case ENUM:
      if (number >= FIRST_EXTENSION_VALUE)
         r->skip = ralloc_asprintf(r->mem_ctx, "%s is %lld, which RADV does not take", member->key,
                                   number);
      FALLTHROUGH;
   case NUMBER:
   case FORMAT:
      *(uint32_t *)at = read_number(r, json, member->key, member->max, member->kind == FORMAT);
      break;
   case SAMPLES:
      /* Where they are dynamic, an application may leave 0. */
      *(uint32_t *)at = MAX2(read_number(r, json, member->key, VK_SAMPLE_COUNT_64_BIT, false), 1);
      if (!util_is_power_of_two_nonzero(*(uint32_t *)at))
         nc_vk_fail(r, "%s is not a power of two", member->key);
      else if (number > MAX_SAMPLES)
         r->skip =
            ralloc_asprintf(r->mem_ctx, "it has %lld samples, which RADV does not take", number);
      break;
   case PAIR:
      for (unsigned i = 0; i < 2; i++)
         ((uint32_t *)at)[i] =
            read_number(r, json_array_get(json, i), member->key, member->max, false);
      break;
   case REAL:
      *(float *)at = json_number_value(json);
      break;
   case INLINE:
      read_members(r, member->layout, json, at);
      break;
   case POINTER:
      *(void **)at = read_structure(r, member->layout, json);
      break;
   case ARRAY:
   case FORMATS:
      *(void **)at = read_array(r, member, json, (uint32_t *)(structure + member->count_offset));
      break;
   case SAMPLERS:
      *(void **)at =
         read_samplers(r, json, ((VkDescriptorSetLayoutBinding *)structure)->descriptorCount);
      break;
   case CHAIN:
      *(void **)at = read_chain(r, json);
   }
}

static void
read_members(struct nc_vk_reader *r, const struct layout *layout, const json_t *json, void *into)
{
   if (layout->type)
      ((VkBaseOutStructure *)into)->sType = layout->type;
   for (size_t i = 0; i < layout->num_members; i++) {
      const struct member *member = &layout->members[i];
      const json_t *value = member->key ? json_object_get(json, member->key) : json;
      if (value)
         read_member(r, member, value, into);
   }
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define READER(name, Type, layout)                                                                 \
   void nc_vk_read_##name(struct nc_vk_reader *r, const json_t *json, Type *info)                  \
   {                                                                                               \
      read_members(r, &(layout), json, info);                                                      \
   }

READER(graphics, VkGraphicsPipelineCreateInfo, graphics)
READER(compute, VkComputePipelineCreateInfo, compute)
READER(stage, VkPipelineShaderStageCreateInfo, stage)
READER(layout, VkPipelineLayoutCreateInfo, pipeline_layout)
READER(set, VkDescriptorSetLayoutCreateInfo, set)
READER(render_pass, VkRenderPassCreateInfo2, render_pass)
/* NOLINTEND(bugprone-macro-parentheses) */
