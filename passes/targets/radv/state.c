/* SPDX-License-Identifier: MIT */

/* The state of a pipeline, chosen so that it changes as little as it can of what the shaders take
 * and give: each attribute and attachment has all the channels that are declared, of 32 bits. But
 * what is mediump gets one of the narrower formats that applications use, by its location.
 */

#include "passes/targets/radv/description.h"

#include "vk_format.h"
#include "vk_util.h"

#define MAX_ATTRIBUTES 32
#define MAX_ATTACHMENTS 8
#define MASKED_ATTACHMENT 3
#define MAX_DYNAMIC_STATES 9
/* A mediump attribute from this location on is for each instance. */
#define FIRST_PER_INSTANCE 8

struct graphics {
   VkVertexInputBindingDescription bindings[MAX_ATTRIBUTES];
   VkVertexInputBindingDescription *interleaved[2]; /* by VkVertexInputRate */
   VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
   VkPipelineVertexInputStateCreateInfo vertex_input;
   VkPipelineInputAssemblyStateCreateInfo assembly;
   VkPipelineTessellationStateCreateInfo tessellation;
   VkPipelineViewportStateCreateInfo viewport;
   VkPipelineRasterizationStateCreateInfo rasterization;
   VkPipelineMultisampleStateCreateInfo multisample;
   VkPipelineDepthStencilStateCreateInfo depth_stencil;
   VkFormat formats[MAX_ATTACHMENTS];
   VkPipelineColorBlendAttachmentState attachments[MAX_ATTACHMENTS];
   VkPipelineColorBlendStateCreateInfo blend;
   VkPipelineRenderingCreateInfo rendering;
   VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking;
   VkDynamicState dynamic_states[MAX_DYNAMIC_STATES];
   VkPipelineDynamicStateCreateInfo dynamic;
};

/* Vulkan lists each format as unsigned, signed and float. */
static VkFormat
of_type(VkFormat unsigned_format, const glsl_type *type)
{
   const nir_alu_type base = nir_alu_type_get_base_type(nir_get_nir_type_for_glsl_type(type));
   return unsigned_format + (base == nir_type_float ? 2 : base == nir_type_int);
}

static bool
is_narrow(const nir_variable *var, const glsl_type *type)
{
   return var->data.precision >= GLSL_PRECISION_MEDIUM && glsl_get_bit_size(type) == 32;
}

static VkFormat
narrow_format(const glsl_type *type, unsigned location, bool is_attribute)
{
   static const VkFormat floats[] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_B8G8R8A8_UNORM,
                                     VK_FORMAT_R16G16B16A16_SNORM, VK_FORMAT_R16G16B16A16_UNORM,
                                     VK_FORMAT_A2B10G10R10_UNORM_PACK32};
   static const VkFormat integers[] = {VK_FORMAT_R8G8B8A8_UINT, VK_FORMAT_R16G16B16A16_UINT,
                                       VK_FORMAT_A2B10G10R10_UINT_PACK32};
   if (glsl_get_base_type(type) == GLSL_TYPE_FLOAT)
      return floats[location % ARRAY_SIZE(floats)];
   const bool is_signed = glsl_get_base_type(type) == GLSL_TYPE_INT;
   return of_type(integers[location % (is_signed && is_attribute ? 2 : 3)], type);
}

/* Those of one rate are interleaved in one buffer, which has the number of the first. */
static void
add_narrow_attribute(struct graphics *g, const glsl_type *type, unsigned location)
{
   const VkVertexInputRate rate =
      location < FIRST_PER_INSTANCE ? VK_VERTEX_INPUT_RATE_VERTEX : VK_VERTEX_INPUT_RATE_INSTANCE;
   if (!g->interleaved[rate]) {
      g->interleaved[rate] = &g->bindings[g->vertex_input.vertexBindingDescriptionCount++];
      *g->interleaved[rate] = (VkVertexInputBindingDescription){location, .inputRate = rate};
   }

   VkVertexInputBindingDescription *binding = g->interleaved[rate];
   const VkFormat format = narrow_format(type, location, true);
   g->attributes[g->vertex_input.vertexAttributeDescriptionCount++] =
      (VkVertexInputAttributeDescription){location, binding->binding, format, binding->stride};
   binding->stride += vk_format_get_blocksize(format);
}

static void
add_attributes(struct graphics *g, const nir_variable *var, const glsl_type *type,
               unsigned *location)
{
   if (!glsl_type_is_vector_or_scalar(type)) {
      for (unsigned i = 0; i < glsl_get_length(type); i++) {
         add_attributes(g, var,
                        glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, i)
                                                         : glsl_get_array_element(type),
                        location);
      }
      return;
   }

   const unsigned first = *location, slots = glsl_type_is_dual_slot(type) ? 2 : 1;
   *location += slots;
   for (unsigned i = 0; i < g->vertex_input.vertexAttributeDescriptionCount; i++) {
      if (g->attributes[i].location == first)
         return;
   }

   if (is_narrow(var, type)) {
      add_narrow_attribute(g, type, first);
      return;
   }

   const unsigned bits = glsl_get_bit_size(type);
   const VkFormat format = slots == 2   ? VK_FORMAT_R64G64B64A64_UINT
                           : bits == 64 ? VK_FORMAT_R64G64_UINT
                           : bits == 16 ? VK_FORMAT_R16G16B16A16_UINT
                                        : VK_FORMAT_R32G32B32A32_UINT;
   const unsigned index = g->vertex_input.vertexAttributeDescriptionCount++;
   g->bindings[g->vertex_input.vertexBindingDescriptionCount++] =
      (VkVertexInputBindingDescription){.binding = first, .stride = 16 * slots};
   g->attributes[index] =
      (VkVertexInputAttributeDescription){first, first, of_type(format, type), 0};
}

static void
describe_vertex_input(struct graphics *g, const nir_shader *shader)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in)
      add_attributes(g, var, var->type, &(unsigned){var->data.location - VERT_ATTRIB_GENERIC0});
}

static void
describe_attachments(struct graphics *g, const nir_shader *shader)
{
   unsigned channels[MAX_ATTACHMENTS] = {0};
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_out) {
      if (var->data.location < FRAG_RESULT_DATA0)
         continue;

      /* The first attachment needs the channels of both its sources. */
      const bool is_second = var->data.index || var->data.location > FRAG_RESULT_DATA7;
      g->attachments[0].blendEnable |= is_second;
      const unsigned first = is_second ? 0 : var->data.location - FRAG_RESULT_DATA0;
      const unsigned end = first + glsl_count_attribute_slots(var->type, false);
      const glsl_type *type = glsl_without_array(var->type);
      for (unsigned i = first; i < end; i++) {
         channels[i] = MAX2(channels[i], var->data.location_frac + glsl_get_vector_elements(type));
         g->formats[i] = is_narrow(var, type)
                            ? narrow_format(type, i, false)
                            : of_type(channels[i] == 1   ? VK_FORMAT_R32_UINT
                                      : channels[i] == 2 ? VK_FORMAT_R32G32_UINT
                                                         : VK_FORMAT_R32G32B32A32_UINT,
                                      type);
      }
      g->blend.attachmentCount = MAX2(g->blend.attachmentCount, end);
   }
   g->rendering.colorAttachmentCount = g->blend.attachmentCount;
}

static VkPrimitiveTopology
topology_for(const nir_shader *geometry)
{
   switch (geometry->info.gs.input_primitive) {
   case MESA_PRIM_POINTS:
      return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
   case MESA_PRIM_LINES:
      return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
   case MESA_PRIM_LINES_ADJACENCY:
      return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
   case MESA_PRIM_TRIANGLES_ADJACENCY:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
   default:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
   }
}

static void
describe_stage(struct graphics *g, const nir_shader *shader)
{
   if (shader->info.stage == MESA_SHADER_VERTEX)
      describe_vertex_input(g, shader);
   else if (shader->info.stage == MESA_SHADER_TESS_CTRL)
      g->assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
   else if (shader->info.stage == MESA_SHADER_GEOMETRY &&
            g->assembly.topology != VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
      g->assembly.topology = topology_for(shader);
   else if (shader->info.stage == MESA_SHADER_FRAGMENT)
      describe_attachments(g, shader);
}

static bool
declares(const struct nc_pipeline *pipeline, nir_variable_mode mode, int location)
{
   bool found = false;
   nc_foreach_stage(stage, pipeline) {
      const mesa_shader_stage which = stage->shader->info.stage;
      /* Attributes and attachments are numbered in other ways than varyings. */
      const nir_variable_mode modes = mode & ~(which == MESA_SHADER_VERTEX     ? nir_var_shader_in
                                               : which == MESA_SHADER_FRAGMENT ? nir_var_shader_out
                                                                               : 0);
      nir_foreach_variable_with_modes(var, stage->shader, modes) {
         found |= var->data.location == location;
         for (unsigned i = 0; i < var->num_members; i++)
            found |= var->members[i].location == location;
      }
   }
   return found;
}

/* Vulkan does not let a shader choose the layer of a view. */
static bool
has_views(const struct nc_pipeline *pipeline)
{
   return declares(pipeline, nir_var_system_value, SYSTEM_VALUE_VIEW_INDEX) &&
          !declares(pipeline, nir_var_shader_in | nir_var_shader_out, VARYING_SLOT_LAYER) &&
          !declares(pipeline, nir_var_system_value, SYSTEM_VALUE_LAYER_ID);
}

static void
make_dynamic(struct graphics *g, VkDynamicState state)
{
   g->dynamic_states[g->dynamic.dynamicStateCount++] = state;
}

/* Whatever a launch chooses is dynamic, so that the driver cannot count on one value. With static
 * state it may, and the launches that differ are not run.
 */
static void
choose_dynamic_state(struct graphics *g, const struct nc_pipeline *pipeline)
{
   const struct nc_radv_chip *chip = pipeline->target->driver;
   make_dynamic(g, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
   make_dynamic(g, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
   make_dynamic(g, VK_DYNAMIC_STATE_CULL_MODE);
   make_dynamic(g, VK_DYNAMIC_STATE_FRONT_FACE);
   if (declares(pipeline, nir_var_system_value, SYSTEM_VALUE_FRAG_SHADING_RATE))
      make_dynamic(g, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
   if (chip->dynamic_state) {
      make_dynamic(g, VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT);
      make_dynamic(g, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
   }
   if (!chip->static_state) {
      make_dynamic(g, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT);
      make_dynamic(g, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT);
      return;
   }

   g->rasterization.pNext = &g->provoking;
   g->attachments[MASKED_ATTACHMENT].colorWriteMask =
      VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_A_BIT;
   g->multisample.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
   nc_foreach_stage(stage, pipeline) {
      if (stage->shader->info.stage == MESA_SHADER_TESS_CTRL)
         g->tessellation.patchControlPoints = MAX2(stage->shader->info.tess.tcs_vertices_out, 3);
   }
}

#define STATE(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO

static void
describe_graphics(struct nc_pipeline *pipeline, VkGraphicsPipelineCreateInfo *info)
{
   struct graphics *g = ralloc(pipeline->mem_ctx, struct graphics);
   *g = (struct graphics){
      .vertex_input = {STATE(VERTEX_INPUT_STATE), .pVertexBindingDescriptions = g->bindings,
                       .pVertexAttributeDescriptions = g->attributes},
      .assembly = {STATE(INPUT_ASSEMBLY_STATE), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .tessellation = {STATE(TESSELLATION_STATE)},
      .viewport = {STATE(VIEWPORT_STATE)},
      .rasterization = {STATE(RASTERIZATION_STATE), .lineWidth = 1},
      .multisample = {STATE(MULTISAMPLE_STATE), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
      .depth_stencil = {STATE(DEPTH_STENCIL_STATE), .depthTestEnable = true,
                        .depthWriteEnable = true, .depthCompareOp = VK_COMPARE_OP_LESS,
                        .stencilTestEnable = true},
      .blend = {STATE(COLOR_BLEND_STATE), .pAttachments = g->attachments},
      .rendering = {STATE(RENDERING), .viewMask = has_views(pipeline) ? 0x3 : 0,
                    .pColorAttachmentFormats = g->formats,
                    .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT_S8_UINT,
                    .stencilAttachmentFormat = VK_FORMAT_D32_SFLOAT_S8_UINT},
      .provoking = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
                    .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT},
      .dynamic = {STATE(DYNAMIC_STATE), .pDynamicStates = g->dynamic_states},
   };
   /* The factors count only for a shader that has a second source. */
   for (unsigned i = 0; i < MAX_ATTACHMENTS; i++) {
      g->attachments[i] = (VkPipelineColorBlendAttachmentState){
         .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
         .dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR,
         .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
         .dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA,
         .colorWriteMask = 0xf,
      };
   }
   nc_foreach_stage(stage, pipeline)
      describe_stage(g, stage->shader);
   choose_dynamic_state(g, pipeline);

   *info = (VkGraphicsPipelineCreateInfo){
      .pNext = &g->rendering,
      .pVertexInputState = &g->vertex_input,
      .pInputAssemblyState = &g->assembly,
      .pTessellationState = &g->tessellation,
      .pViewportState = &g->viewport,
      .pRasterizationState = &g->rasterization,
      .pMultisampleState = &g->multisample,
      .pDepthStencilState = &g->depth_stencil,
      .pColorBlendState = &g->blend,
      .pDynamicState = &g->dynamic,
   };
}

/* Some stages can be given a size. The others get the one that RADV_PERFTEST has chosen. */
static void
ask_for_wave_size(struct nc_pipeline *pipeline, mesa_shader_stage stage,
                  VkPipelineShaderStageCreateInfo *info)
{
   const struct nc_radv_chip *chip = pipeline->target->driver;
   if (!(chip->properties.requiredSubgroupSizeStages & mesa_to_vk_shader_stage(stage))) {
      info->flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
      return;
   }
   const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
      STATE(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE), .requiredSubgroupSize = chip->wave_size};
   info->pNext = ralloc_memdup(pipeline->mem_ctx, &required, sizeof(required));
}

void
nc_radv_infer_state(struct nc_pipeline *pipeline, struct nc_radv_description *description)
{
   const struct nc_radv_chip *chip = pipeline->target->driver;
   nc_foreach_stage(stage, pipeline) {
      if (chip->wave_size)
         ask_for_wave_size(pipeline, stage->shader->info.stage,
                           &description->stages[stage - pipeline->stages]);
   }
   const nir_shader *first = pipeline->stages[0].shader;
   if (nc_is_graphics(first))
      describe_graphics(pipeline, &description->graphics);
   nir_foreach_variable_with_modes(var, first, nir_var_mem_task_payload)
      description->lacks_task_shader = first->info.stage == MESA_SHADER_MESH;
}
