/* SPDX-License-Identifier: MIT */

/* A failure on input that a driver would never be given is a false alarm. So a module is let in
 * only if each of its capabilities is known here, and is one that the target has.
 */

#include "passes/vulkan_features.h"

#include "corpus/spirv.h"

#include "spirv_info.h"

enum feature {
   CORE,
   IMAGES,
   DOUBLES,
   SMALL_TYPES,
   LONG_ATOMICS,
   SUBGROUPS,
   POINTERS,
   VULKAN_ONLY, /* beyond GL, and in every Vulkan driver */
   NO_DRIVER,   /* fine for NIR's own passes, but the drivers differ */
   UNMODELLED,
};

static enum feature
feature_of(SpvCapability capability)
{
   switch (capability) {
   case SpvCapabilityMatrix:
   case SpvCapabilityShader:
   case SpvCapabilityInt64:
   case SpvCapabilityUniformBufferArrayDynamicIndexing:
   case SpvCapabilityStorageBufferArrayDynamicIndexing:
   case SpvCapabilityRuntimeDescriptorArray:
   case SpvCapabilityExpectAssumeKHR:
   /* These only matter to the other stages that a module may hold. */
   case SpvCapabilityGeometry:
   case SpvCapabilityTessellation:
   case SpvCapabilityClipDistance:
   case SpvCapabilityCullDistance:
   case SpvCapabilitySampleRateShading:
   case SpvCapabilityInputAttachment:
   case SpvCapabilityDrawParameters:
   case SpvCapabilityDerivativeControl:
      return CORE;

   case SpvCapabilitySampled1D:
   case SpvCapabilityImage1D:
   case SpvCapabilitySampledBuffer:
   case SpvCapabilityImageBuffer:
   case SpvCapabilitySampledCubeArray:
   case SpvCapabilityImageCubeArray:
   case SpvCapabilityImageQuery:
   case SpvCapabilityImageGatherExtended:
   case SpvCapabilityStorageImageExtendedFormats:
   case SpvCapabilityStorageImageReadWithoutFormat:
   case SpvCapabilityStorageImageWriteWithoutFormat:
   case SpvCapabilitySampledImageArrayDynamicIndexing:
   case SpvCapabilityStorageImageArrayDynamicIndexing:
   case SpvCapabilityUniformTexelBufferArrayDynamicIndexing:
   case SpvCapabilityStorageTexelBufferArrayDynamicIndexing:
      return IMAGES;

   case SpvCapabilityFloat64:
      return DOUBLES;

   case SpvCapabilityFloat16:
   case SpvCapabilityInt16:
   case SpvCapabilityInt8:
   case SpvCapabilityStorageBuffer16BitAccess:
   case SpvCapabilityUniformAndStorageBuffer16BitAccess:
   case SpvCapabilityStoragePushConstant16:
   case SpvCapabilityStorageBuffer8BitAccess:
   case SpvCapabilityUniformAndStorageBuffer8BitAccess:
   case SpvCapabilityStoragePushConstant8:
   case SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR:
   case SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
      return SMALL_TYPES;

   case SpvCapabilityInt64Atomics:
      return LONG_ATOMICS;

   case SpvCapabilityGroupNonUniform:
   case SpvCapabilityGroupNonUniformVote:
   case SpvCapabilityGroupNonUniformArithmetic:
   case SpvCapabilityGroupNonUniformBallot:
   case SpvCapabilityGroupNonUniformShuffle:
   case SpvCapabilityGroupNonUniformShuffleRelative:
   case SpvCapabilityGroupNonUniformClustered:
   case SpvCapabilityGroupNonUniformQuad:
   case SpvCapabilityGroupNonUniformRotateKHR:
   case SpvCapabilitySubgroupBallotKHR:
   case SpvCapabilitySubgroupVoteKHR:
      return SUBGROUPS;

   case SpvCapabilityPhysicalStorageBufferAddresses:
      return POINTERS;

   case SpvCapabilityVariablePointers:
   case SpvCapabilityVariablePointersStorageBuffer:
   case SpvCapabilityVulkanMemoryModel:
   case SpvCapabilityVulkanMemoryModelDeviceScope:
   case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
   case SpvCapabilityShaderNonUniform:
   case SpvCapabilityUniformBufferArrayNonUniformIndexing:
   case SpvCapabilityStorageBufferArrayNonUniformIndexing:
   case SpvCapabilitySampledImageArrayNonUniformIndexing:
   case SpvCapabilityStorageImageArrayNonUniformIndexing:
   case SpvCapabilityUniformTexelBufferArrayNonUniformIndexing:
   case SpvCapabilityStorageTexelBufferArrayNonUniformIndexing:
   case SpvCapabilityDotProduct:
   case SpvCapabilityDotProductInputAll:
   case SpvCapabilityDotProductInput4x8Bit:
   case SpvCapabilityDotProductInput4x8BitPacked:
   case SpvCapabilitySignedZeroInfNanPreserve:
   case SpvCapabilityRoundingModeRTE:
      return VULKAN_ONLY;

   case SpvCapabilityDenormPreserve:
   case SpvCapabilityDenormFlushToZero:
   case SpvCapabilityRoundingModeRTZ:
   case SpvCapabilityAtomicFloat16AddEXT:
   case SpvCapabilityAtomicFloat32AddEXT:
   case SpvCapabilityAtomicFloat64AddEXT:
   case SpvCapabilityAtomicFloat16MinMaxEXT:
   case SpvCapabilityAtomicFloat32MinMaxEXT:
   case SpvCapabilityAtomicFloat64MinMaxEXT:
   case SpvCapabilityInt64ImageEXT:
   case SpvCapabilityStorageImageMultisample:
   case SpvCapabilityImageMSArray:
   case SpvCapabilityIntegerFunctions2INTEL:
   case SpvCapabilityComputeDerivativeGroupQuadsKHR:
   case SpvCapabilityComputeDerivativeGroupLinearKHR:
   case SpvCapabilityShaderClockKHR:
   case SpvCapabilityFloatControls2:
      return NO_DRIVER;

   default:
      return UNMODELLED;
   }
}

const char *
nc_vulkan_refusal(void *mem_ctx, const struct nc_target *target, const struct nc_module *module)
{
   const bool has[] = {
      [CORE] = true,
      [IMAGES] = target->images,
      [DOUBLES] = target->fp64,
      [SMALL_TYPES] = target->fp16 || target->vulkan.fp16,
      [LONG_ATOMICS] = target->int64_atomics || target->vulkan.int64_atomics,
      [SUBGROUPS] = nc_vulkan_has_subgroups(target),
      [POINTERS] = target->buffer_addresses,
      /* Each Vulkan driver has subgroups, and a chip with only GL has none. */
      [VULKAN_ONLY] = nc_vulkan_has_subgroups(target),
      [NO_DRIVER] = !strcmp(target->type->name, "generic"),
      [UNMODELLED] = false,
   };

   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      if (nc_spirv_opcode(instr) != SpvOpCapability)
         break;
      const enum feature feature = feature_of(instr[1]);
      const char *name = spirv_capability_to_string(instr[1]);
      name += strncmp(name, "SpvCapability", 13) ? 0 : 13;
      if (feature == UNMODELLED)
         return ralloc_asprintf(mem_ctx, "no target has the capability %s", name);
      if (!has[feature])
         return ralloc_asprintf(mem_ctx, "%s lacks the capability %s", target->name, name);
   }
   return NULL;
}
