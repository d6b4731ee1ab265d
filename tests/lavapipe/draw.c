/* SPDX-License-Identifier: MIT */

/* draw FOLDER...: draws one triangle for each folder, on the first Vulkan device.
 *
 * A folder has shader.vert.spv, shader.frag.spv and scene.bin, which is a struct scene and then
 * each texture's struct texture and texels. It gets pixels.bin, with the floats of each attachment
 * in turn. A pixel that is not drawn is NaN. This shares no code with nircheck.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define SIZE 32
#define ATTACHMENTS 4
#define ATTRIBUTES 4
#define MAX_TEXTURES 8
#define ATTACHMENT_BYTES (SIZE * SIZE * 4 * sizeof(float))

struct scene {
   float vertices[3][ATTRIBUTES][4];
   float constants[4][4];
   uint32_t num_textures;
};

/* With Vulkan's enums. Texture i is at binding i, and its levels follow one another. */
struct texture {
   uint32_t view_type, format, width, height, depth, levels;
   uint32_t filter, mipmap_mode, address_mode, compare_op;
   uint32_t size;
};

#define CHECK(call)                                                                                \
   do {                                                                                            \
      const VkResult result = (call);                                                              \
      if (result < 0) {                                                                            \
         fprintf(stderr, "%s gives %d\n", #call, result);                                          \
         exit(1);                                                                                  \
      }                                                                                            \
   } while (0)

/* Whatever is made here lasts until the process ends. */
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;

static FILE *
open_file(const char *folder, const char *name, const char *mode)
{
   char path[4096];
   snprintf(path, sizeof(path), "%s/%s", folder, name);
   FILE *file = fopen(path, mode);
   if (!file) {
      perror(path);
      exit(1);
   }
   return file;
}

static void
read_exactly(FILE *file, void *data, size_t size)
{
   if (fread(data, size, 1, file) != 1) {
      fputs("a file ends too early\n", stderr);
      exit(1);
   }
}

static void
open_device(void)
{
   const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                          .apiVersion = VK_API_VERSION_1_1};
   const VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                               .pApplicationInfo = &application};
   VkInstance instance;
   CHECK(vkCreateInstance(&instance_info, NULL, &instance));

   VkPhysicalDevice physical;
   uint32_t count = 1;
   CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
   CHECK(count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);
   VkPhysicalDeviceProperties properties;
   VkPhysicalDeviceFeatures features;
   vkGetPhysicalDeviceProperties(physical, &properties);
   vkGetPhysicalDeviceFeatures(physical, &features);
   puts(properties.deviceName);

   const VkDeviceQueueCreateInfo queue_info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueCount = 1, .pQueuePriorities = &(float){1}};
   const VkDeviceCreateInfo device_info = {
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue_info, .pEnabledFeatures = &features};
   CHECK(vkCreateDevice(physical, &device_info, NULL, &device));
   vkGetDeviceQueue(device, 0, 0, &queue);

   const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                              .flags =
                                                 VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
   VkCommandBufferAllocateInfo buffer_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandBufferCount = 1};
   CHECK(vkCreateCommandPool(device, &pool_info, NULL, &buffer_info.commandPool));
   CHECK(vkAllocateCommandBuffers(device, &buffer_info, &commands));
}

/* lavapipe has one type of memory, which the host can see. */
static VkDeviceMemory
allocate(const VkMemoryRequirements *requirements)
{
   const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .allocationSize = requirements->size};
   VkDeviceMemory memory;
   CHECK(vkAllocateMemory(device, &info, NULL, &memory));
   return memory;
}

static VkBuffer
create_buffer(size_t size, VkBufferUsageFlags usage, void **contents)
{
   const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                    .usage = usage};
   VkBuffer buffer;
   VkMemoryRequirements requirements;
   CHECK(vkCreateBuffer(device, &info, NULL, &buffer));
   vkGetBufferMemoryRequirements(device, buffer, &requirements);
   VkDeviceMemory memory = allocate(&requirements);
   CHECK(vkBindBufferMemory(device, buffer, memory, 0));
   CHECK(vkMapMemory(device, memory, 0, size, 0, contents));
   return buffer;
}

static void
wait_for_commands(const VkImageMemoryBarrier *image)
{
   const VkMemoryBarrier memory = {
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
   vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                        &memory, 0, NULL, image != NULL, image);
}

struct image {
   VkImage image;
   VkImageView view;
   VkImageSubresourceRange range;
};

static VkExtent3D
extent_of(const struct texture *texture, unsigned level)
{
   const uint32_t depth = texture->view_type == VK_IMAGE_VIEW_TYPE_3D ? texture->depth : 1;
   return (VkExtent3D){fmax(texture->width >> level, 1), fmax(texture->height >> level, 1),
                       fmax(depth >> level, 1)};
}

/* It is left in the general layout. */
static struct image
create_image(const struct texture *texture, VkImageUsageFlags usage)
{
   const VkImageViewType type = texture->view_type;
   const int cube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
   const int line = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
   const VkImageCreateInfo info = {
      VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
      .imageType = line                            ? VK_IMAGE_TYPE_1D
                   : type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                                   : VK_IMAGE_TYPE_2D,
      .format = texture->format,
      .extent = extent_of(texture, 0),
      .mipLevels = texture->levels,
      .arrayLayers = type == VK_IMAGE_VIEW_TYPE_3D ? 1 : texture->depth,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage,
   };
   struct image image = {.range = {texture->format == VK_FORMAT_D32_SFLOAT
                                      ? VK_IMAGE_ASPECT_DEPTH_BIT
                                      : VK_IMAGE_ASPECT_COLOR_BIT,
                                   0, info.mipLevels, 0, info.arrayLayers}};
   VkMemoryRequirements requirements;
   CHECK(vkCreateImage(device, &info, NULL, &image.image));
   vkGetImageMemoryRequirements(device, image.image, &requirements);
   CHECK(vkBindImageMemory(device, image.image, allocate(&requirements), 0));

   const VkImageViewCreateInfo view_info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = image.image, .viewType = type,
                                            .format = info.format, .subresourceRange = image.range};
   CHECK(vkCreateImageView(device, &view_info, NULL, &image.view));
   wait_for_commands(&(VkImageMemoryBarrier){
      VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .image = image.image, .subresourceRange = image.range});
   return image;
}

static VkDescriptorImageInfo
load_texture(FILE *file)
{
   struct texture texture;
   void *texels;
   read_exactly(file, &texture, sizeof(texture));
   VkBuffer buffer = create_buffer(texture.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &texels);
   read_exactly(file, texels, texture.size);

   const int is_depth = texture.format == VK_FORMAT_D32_SFLOAT;
   const struct image image =
      create_image(&texture, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
   VkDeviceSize offset = 0;
   for (unsigned level = 0; level < texture.levels; level++) {
      const VkExtent3D extent = extent_of(&texture, level);
      const VkBufferImageCopy copy = {
         offset, .imageSubresource = {image.range.aspectMask, level, 0, image.range.layerCount},
         .imageExtent = extent};
      vkCmdCopyBufferToImage(commands, buffer, image.image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
      offset +=
         extent.width * extent.height * extent.depth * image.range.layerCount * (is_depth ? 4 : 16);
   }

   const VkSamplerCreateInfo info = {
      VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = texture.filter,
      .minFilter = texture.filter,           .mipmapMode = texture.mipmap_mode,
      .addressModeU = texture.address_mode,  .addressModeV = texture.address_mode,
      .addressModeW = texture.address_mode,  .compareEnable = is_depth,
      .compareOp = texture.compare_op,       .maxLod = VK_LOD_CLAMP_NONE,
   };
   VkDescriptorImageInfo descriptor = {.imageView = image.view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
   CHECK(vkCreateSampler(device, &info, NULL, &descriptor.sampler));
   return descriptor;
}

static VkPipelineLayout
bind_resources(const struct scene *scene, FILE *file)
{
   const uint32_t count = scene->num_textures;
   CHECK(count && count <= MAX_TEXTURES ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS);
   const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
   VkDescriptorSetLayoutBinding bindings[MAX_TEXTURES];
   for (uint32_t i = 0; i < count; i++)
      bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_ALL_GRAPHICS, NULL};
   const VkDescriptorSetLayoutCreateInfo set_info = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count,
      .pBindings = bindings};
   VkDescriptorSetLayout set_layout;
   CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));

   const VkDescriptorPoolCreateInfo pool_info = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
      .pPoolSizes = &(VkDescriptorPoolSize){type, count}};
   VkDescriptorSetAllocateInfo allocate_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                .descriptorSetCount = 1,
                                                .pSetLayouts = &set_layout};
   VkDescriptorSet set;
   CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &allocate_info.descriptorPool));
   CHECK(vkAllocateDescriptorSets(device, &allocate_info, &set));
   for (uint32_t i = 0; i < count; i++) {
      const VkDescriptorImageInfo texture = load_texture(file);
      const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set,
                                          .dstBinding = i,
                                          .descriptorCount = 1,
                                          .descriptorType = type,
                                          .pImageInfo = &texture};
      vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
   }

   const VkPushConstantRange range = {VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(scene->constants)};
   const VkPipelineLayoutCreateInfo layout_info = {
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
      .pSetLayouts = &set_layout, .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
   VkPipelineLayout layout;
   CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
   vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
   vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, scene->constants);

   void *vertices;
   VkBuffer buffer =
      create_buffer(sizeof(scene->vertices), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &vertices);
   memcpy(vertices, scene->vertices, sizeof(scene->vertices));
   vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &(VkDeviceSize){0});
   return layout;
}

static VkRenderPass
create_render_pass(void)
{
   VkAttachmentDescription attachments[ATTACHMENTS];
   VkAttachmentReference references[ATTACHMENTS];
   for (uint32_t i = 0; i < ATTACHMENTS; i++) {
      attachments[i] = (VkAttachmentDescription){.format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                                 .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                 .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                 .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
      references[i] = (VkAttachmentReference){i, VK_IMAGE_LAYOUT_GENERAL};
   }
   const VkSubpassDescription subpass = {.colorAttachmentCount = ATTACHMENTS,
                                         .pColorAttachments = references};
   const VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                        .attachmentCount = ATTACHMENTS, .pAttachments = attachments,
                                        .subpassCount = 1, .pSubpasses = &subpass};
   VkRenderPass pass;
   CHECK(vkCreateRenderPass(device, &info, NULL, &pass));
   return pass;
}

static VkPipelineShaderStageCreateInfo
load_stage(const char *folder, const char *name, VkShaderStageFlagBits stage)
{
   static uint32_t words[1 << 16];
   FILE *file = open_file(folder, name, "rb");
   const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = fread(words, 1, sizeof(words), file),
                                          .pCode = words};
   fclose(file);
   VkPipelineShaderStageCreateInfo stage_info = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
   CHECK(vkCreateShaderModule(device, &info, NULL, &stage_info.module));
   return stage_info;
}

static void
bind_pipeline(const char *folder, VkPipelineLayout layout, VkRenderPass pass)
{
   const VkPipelineShaderStageCreateInfo stages[] = {
      load_stage(folder, "shader.vert.spv", VK_SHADER_STAGE_VERTEX_BIT),
      load_stage(folder, "shader.frag.spv", VK_SHADER_STAGE_FRAGMENT_BIT),
   };
   VkVertexInputAttributeDescription attributes[ATTRIBUTES];
   for (uint32_t i = 0; i < ATTRIBUTES; i++)
      attributes[i] =
         (VkVertexInputAttributeDescription){i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 16 * i};
   VkPipelineColorBlendAttachmentState blends[ATTACHMENTS];
   for (uint32_t i = 0; i < ATTACHMENTS; i++)
      blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};

   const VkPipelineVertexInputStateCreateInfo input = {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * ATTRIBUTES},
      .vertexAttributeDescriptionCount = ATTRIBUTES, .pVertexAttributeDescriptions = attributes};
   const VkPipelineInputAssemblyStateCreateInfo assembly = {
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
   const VkPipelineViewportStateCreateInfo viewport = {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
      .pViewports = &(VkViewport){0, 0, SIZE, SIZE, 0, 1}, .scissorCount = 1,
      .pScissors = &(VkRect2D){.extent = {SIZE, SIZE}}};
   const VkPipelineRasterizationStateCreateInfo raster = {
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
   const VkPipelineMultisampleStateCreateInfo multisample = {
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
   const VkPipelineColorBlendStateCreateInfo blend = {
      VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = ATTACHMENTS,
      .pAttachments = blends};
   const VkGraphicsPipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &multisample,
      .pColorBlendState = &blend,
      .layout = layout,
      .renderPass = pass,
   };
   VkPipeline pipeline;
   CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
   vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

/* Returns where the pixels will be. */
static const void *
render(VkRenderPass pass)
{
   const struct texture shape = {
      VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R32G32B32A32_SFLOAT, SIZE, SIZE, .depth = 1, .levels = 1};
   struct image images[ATTACHMENTS];
   VkImageView views[ATTACHMENTS];
   VkClearValue clears[ATTACHMENTS];
   for (unsigned i = 0; i < ATTACHMENTS; i++) {
      images[i] = create_image(&shape, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
      views[i] = images[i].view;
      clears[i] = (VkClearValue){.color.float32 = {NAN, NAN, NAN, NAN}};
   }

   const VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = pass,
                                         .attachmentCount = ATTACHMENTS,
                                         .pAttachments = views,
                                         .width = SIZE,
                                         .height = SIZE,
                                         .layers = 1};
   VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, .renderPass = pass,
                                  .renderArea.extent = {SIZE, SIZE}, .clearValueCount = ATTACHMENTS,
                                  .pClearValues = clears};
   CHECK(vkCreateFramebuffer(device, &info, NULL, &begin.framebuffer));
   vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
   vkCmdDraw(commands, 3, 1, 0, 0);
   vkCmdEndRenderPass(commands);
   wait_for_commands(NULL);

   void *pixels;
   VkBuffer buffer =
      create_buffer(ATTACHMENTS * ATTACHMENT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &pixels);
   for (unsigned i = 0; i < ATTACHMENTS; i++) {
      const VkBufferImageCopy copy = {i * ATTACHMENT_BYTES,
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {SIZE, SIZE, 1}};
      vkCmdCopyImageToBuffer(commands, images[i].image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &copy);
   }
   wait_for_commands(NULL);
   return pixels;
}

static void
draw(const char *folder, VkRenderPass pass)
{
   struct scene scene;
   FILE *file = open_file(folder, "scene.bin", "rb");
   read_exactly(file, &scene, sizeof(scene));
   CHECK(vkBeginCommandBuffer(
      commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
   bind_pipeline(folder, bind_resources(&scene, file), pass);
   fclose(file);
   const void *pixels = render(pass);
   CHECK(vkEndCommandBuffer(commands));

   const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                .pCommandBuffers = &commands};
   CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
   CHECK(vkQueueWaitIdle(queue));

   file = open_file(folder, "pixels.bin", "wb");
   fwrite(pixels, ATTACHMENT_BYTES, ATTACHMENTS, file);
   fclose(file);
}

int
main(int argc, char **argv)
{
   open_device();
   VkRenderPass pass = create_render_pass();
   for (int i = 1; i < argc; i++)
      draw(argv[i], pass);
   return 0;
}
