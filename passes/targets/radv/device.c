/* SPDX-License-Identifier: MIT */

#include "passes/targets/radv/device.h"

#include <errno.h>

#include "passes/frontend/vulkan_features.h"
#include "passes/targets/drivers/environment.h"
#include "passes/targets/drivers/shim.h"
#include "support/process.h"

#include "radv_physical_device.h"

static void
require(bool succeeded, const char *what)
{
   if (!succeeded) {
      errno = ENODEV;
      nc_give_up(what);
   }
}

/* The device has no feature turned on. RADV compiles what it supports all the same, and features
 * would only add robustness, code for queries, and prologs for draws that we never make.
 */
struct nc_radv_device
nc_radv_open(const struct nc_radv_chip *chip)
{
   nc_enter_driver_environment((const char *[]){
      "RADV_DEBUG=nocache",
      "ACO_DEBUG=validateir,validatera,validateopt",
      "MESA_VK_IGNORE_CONFORMANCE_WARNING=true",
      chip->wave_size == 32 ? "RADV_PERFTEST=cswave32,pswave32,gewave32" : NULL,
      NULL,
   });

   struct nc_radv_device device = {.fd = nc_shim_open(NC_SHIM_AMDGPU, chip->gpu_id)};
   const VkInstanceCreateInfo instance = {
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                               .apiVersion = VK_API_VERSION_1_4},
   };
   require(!NC_VK(&device, CreateInstance)(&instance, NULL, &device.instance), "start RADV");

   uint32_t count = 1;
   NC_VK(&device, EnumeratePhysicalDevices)(device.instance, &count, &device.physical);
   require(device.physical, "start RADV on this chip");

   const VkDeviceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos =
         &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                    .queueCount = 1,
                                    .pQueuePriorities = &(float){1}},
   };
   require(!NC_VK(&device, CreateDevice)(device.physical, &info, NULL, &device.handle),
           "make RADV's device");
   return device;
}

void
nc_radv_close(const struct nc_radv_device *device)
{
   NC_VK(device, DestroyDevice)(device->handle, NULL);
   NC_VK(device, DestroyInstance)(device->instance, NULL);
   nc_shim_close(device->fd);
   nc_leave_driver_environment();
}

#define SIZES(from, before, after)                                                                 \
   ((from)->before##16##after * 16 | (from)->before##32##after * 32 |                              \
    (from)->before##64##after * 64)

static struct nc_vulkan_driver *
describe_features(void *mem_ctx, const struct vk_physical_device *physical)
{
   const struct vk_properties *limits = &physical->properties;
   const struct vk_features *has = &physical->supported_features;
   struct nc_vulkan_driver *driver = ralloc(mem_ctx, struct nc_vulkan_driver);
   *driver = (struct nc_vulkan_driver){
      .capabilities = vk_physical_device_get_spirv_capabilities(physical),
      .is_linked = true,
      .float_controls =
         {
            [NC_DENORM_PRESERVE] = SIZES(limits, shaderDenormPreserveFloat, ),
            [NC_DENORM_FLUSH_TO_ZERO] = SIZES(limits, shaderDenormFlushToZeroFloat, ),
            [NC_SIGNED_ZERO_INF_NAN_PRESERVE] =
               SIZES(limits, shaderSignedZeroInfNanPreserveFloat, ),
            [NC_ROUNDING_MODE_RTE] = SIZES(limits, shaderRoundingModeRTEFloat, ),
            [NC_ROUNDING_MODE_RTZ] = SIZES(limits, shaderRoundingModeRTZFloat, ),
         },
      .one_denorm_mode =
         limits->denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
      .one_rounding_mode =
         limits->roundingModeIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
      .atomics =
         {
            [NC_IN_BUFFER] = {has->shaderBufferInt64Atomics,
                              SIZES(has, shaderBufferFloat, AtomicAdd),
                              SIZES(has, shaderBufferFloat, AtomicMinMax)},
            [NC_IN_SHARED] = {has->shaderSharedInt64Atomics,
                              SIZES(has, shaderSharedFloat, AtomicAdd),
                              SIZES(has, shaderSharedFloat, AtomicMinMax)},
            [NC_IN_IMAGE] = {has->shaderImageInt64Atomics, has->shaderImageFloat32AtomicAdd * 32,
                             has->shaderImageFloat32AtomicMinMax * 32},
         },
      .device_clock = has->shaderDeviceClock,
      .subgroup_size = {limits->subgroupSize, limits->minSubgroupSize, limits->maxSubgroupSize},
   };
   return driver;
}

void
nc_radv_query(const struct nc_radv_device *device, struct nc_radv_chip *chip,
              struct nc_target *target)
{
   const struct radv_physical_device *physical = radv_physical_device_from_handle(device->physical);
   const struct vk_features *has = &physical->vk.supported_features;
   chip->properties = physical->vk.properties;
   target->vulkan = describe_features(chip, &physical->vk);

   memcpy(chip->nir_options, physical->nir_options, sizeof(chip->nir_options));
   target->options = &chip->nir_options[MESA_SHADER_COMPUTE];
   for (unsigned i = 0; i < ARRAY_SIZE(chip->nir_options); i++)
      target->stage_options[i] = &chip->nir_options[i];

   target->stages = BITFIELD_MASK(MESA_SHADER_FRAGMENT + 1) | has->taskShader << MESA_SHADER_TASK |
                    has->meshShader << MESA_SHADER_MESH;
   target->subgroup_size = chip->wave_size ? chip->wave_size : chip->properties.subgroupSize;
   target->caps = (struct nc_caps){.address_bits = 64,
                                   .fp16 = has->shaderFloat16,
                                   .fp64 = has->shaderFloat64,
                                   .int64_atomics = has->shaderBufferInt64Atomics,
                                   .images = true,
                                   .subgroups = true};
   target->limits = (struct nc_limits){
      .invocations = chip->properties.maxComputeWorkGroupInvocations,
      .shared_bytes = chip->properties.maxComputeSharedMemorySize,
      .ubos = chip->properties.maxPerStageDescriptorUniformBuffers,
      .ssbos = chip->properties.maxPerStageDescriptorStorageBuffers,
      .images = chip->properties.maxPerStageDescriptorStorageImages,
      .textures = chip->properties.maxPerStageDescriptorSampledImages,
      .samplers = chip->properties.maxPerStageDescriptorSamplers,
   };
}
