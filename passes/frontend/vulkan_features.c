/* SPDX-License-Identifier: MIT */

/* A failure on input that a driver would never be given is a false alarm. So a module is let in
 * only if each of its capabilities is known here, and is one that the target has.
 */

#include "passes/frontend/vulkan_features.h"

#include "ir/shader.h"

#include <fnmatch.h>

#include "corpus/spirv/spirv.h"
#include "passes/frontend/spirv_refusal.h"

enum feature {
   CORE,
   IMAGES,
   DOUBLES,
   DEVICE_INDEX, /* nir_lower_system_values can only make it zero */
   EVERY_DRIVER, /* beyond GL, and in every Vulkan driver */
   SOME_DRIVERS,
   GENERIC_ONLY, /* fine for NIR's own passes, but a Vulkan driver would lower it by itself */
   UNMODELLED,
};

/* By name, as older Mesas have no constants for these. */
static bool
is_small_float_capability(SpvCapability capability)
{
   const char *name = spirv_capability_to_string(capability);
   return !fnmatch(
      "SpvCapability@(BFloat16TypeKHR|BFloat16DotProductKHR|Float8EXT|DotProduct*VALVE)", name,
      FNM_EXTMATCH);
}

static enum feature
feature_of(SpvCapability capability, bool graphics)
{
   switch (capability) {
   case SpvCapabilityMatrix:
   case SpvCapabilityShader:
   case SpvCapabilityInt64:
   case SpvCapabilityUniformBufferArrayDynamicIndexing:
   case SpvCapabilityStorageBufferArrayDynamicIndexing:
   case SpvCapabilityRuntimeDescriptorArray:
   case SpvCapabilityExpectAssumeKHR:
   /* Those of graphics that GL has too. */
   case SpvCapabilityGeometry:
   case SpvCapabilityTessellation:
   case SpvCapabilityClipDistance:
   case SpvCapabilityCullDistance:
   case SpvCapabilitySampleRateShading:
   case SpvCapabilityDerivativeControl:
   case SpvCapabilityGeometryPointSize:
   case SpvCapabilityGeometryStreams:
   case SpvCapabilityInterpolationFunction:
   case SpvCapabilityMultiViewport:
   case SpvCapabilityShaderLayer:
   case SpvCapabilityShaderViewportIndex:
   case SpvCapabilityShaderViewportIndexLayerEXT:
   case SpvCapabilityStencilExportEXT:
   case SpvCapabilityTessellationPointSize:
   case SpvCapabilityTransformFeedback:
   /* The target says which stages it has. */
   case SpvCapabilityMeshShadingEXT:
      return CORE;

   /* To a compute shader, these only matter for the other stages that its module may hold. */
   case SpvCapabilityDemoteToHelperInvocation:
   case SpvCapabilityDrawParameters:
      return graphics ? EVERY_DRIVER : CORE;
   case SpvCapabilityStorageInputOutput16:
      return graphics ? SOME_DRIVERS : CORE;
   case SpvCapabilityFragmentBarycentricKHR:
   case SpvCapabilityFragmentShadingRateKHR:
   case SpvCapabilityInputAttachment:
   case SpvCapabilityMultiView:
      return graphics ? GENERIC_ONLY : CORE;

   case SpvCapabilityFragmentShaderPixelInterlockEXT:
   case SpvCapabilityFragmentShaderSampleInterlockEXT:
   case SpvCapabilityInputAttachmentArrayDynamicIndexing:
   case SpvCapabilityInputAttachmentArrayNonUniformIndexing:
   case SpvCapabilitySampleMaskPostDepthCoverage:
      return GENERIC_ONLY;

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

   case SpvCapabilityDeviceGroup:
      return DEVICE_INDEX;

   case SpvCapabilityInt16:
   case SpvCapabilityInt8:
   case SpvCapabilityGroupNonUniform:
   case SpvCapabilityGroupNonUniformVote:
   case SpvCapabilityGroupNonUniformArithmetic:
   case SpvCapabilityGroupNonUniformBallot:
   case SpvCapabilityGroupNonUniformShuffle:
   case SpvCapabilityGroupNonUniformShuffleRelative:
   case SpvCapabilityGroupNonUniformClustered:
   case SpvCapabilityGroupNonUniformRotateKHR:
   case SpvCapabilityPhysicalStorageBufferAddresses:
   case SpvCapabilityVariablePointers:
   case SpvCapabilityVariablePointersStorageBuffer:
   case SpvCapabilityVulkanMemoryModel:
   case SpvCapabilityVulkanMemoryModelDeviceScope:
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
   case SpvCapabilityReplicatedCompositesEXT:
   /* What the shader does with these is held against the driver as well. */
   case SpvCapabilityDenormPreserve:
   case SpvCapabilityDenormFlushToZero:
   case SpvCapabilitySignedZeroInfNanPreserve:
   case SpvCapabilityRoundingModeRTE:
   case SpvCapabilityRoundingModeRTZ:
   case SpvCapabilityShaderClockKHR:
      return EVERY_DRIVER;

   case SpvCapabilityFloat16:
   case SpvCapabilityStorageBuffer16BitAccess:
   case SpvCapabilityUniformAndStorageBuffer16BitAccess:
   case SpvCapabilityStoragePushConstant16:
   case SpvCapabilityStorageBuffer8BitAccess:
   case SpvCapabilityUniformAndStorageBuffer8BitAccess:
   case SpvCapabilityStoragePushConstant8:
   case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
   case SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR:
   case SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
   case SpvCapabilityGroupNonUniformQuad:
   case SpvCapabilityQuadControlKHR:
   case SpvCapabilitySubgroupBallotKHR:
   case SpvCapabilitySubgroupVoteKHR:
   case SpvCapabilityInt64Atomics:
   case SpvCapabilityAtomicFloat16AddEXT:
   case SpvCapabilityAtomicFloat32AddEXT:
   case SpvCapabilityAtomicFloat64AddEXT:
   case SpvCapabilityAtomicFloat16MinMaxEXT:
   case SpvCapabilityAtomicFloat32MinMaxEXT:
   case SpvCapabilityAtomicFloat64MinMaxEXT:
   case SpvCapabilityStorageImageMultisample:
   case SpvCapabilityImageMSArray:
   case SpvCapabilityMinLod:
   case SpvCapabilityIntegerFunctions2INTEL:
   case SpvCapabilityComputeDerivativeGroupQuadsKHR:
   case SpvCapabilityComputeDerivativeGroupLinearKHR:
   case SpvCapabilityFloatControls2:
   case SpvCapabilityUntypedPointersKHR:
      return SOME_DRIVERS;

   case SpvCapabilityInt64ImageEXT:
   case SpvCapabilitySparseResidency:
      return GENERIC_ONLY;

   default:
      return is_small_float_capability(capability) ? GENERIC_ONLY : UNMODELLED;
   }
}

static bool
driver_has(const struct nc_vulkan_driver *driver, SpvCapability capability)
{
   struct nc_atomics anywhere = {0};
   for (unsigned i = 0; i < ARRAY_SIZE(driver->atomics); i++) {
      anywhere.int64 |= driver->atomics[i].int64;
      anywhere.float_add |= driver->atomics[i].float_add;
      anywhere.float_min_max |= driver->atomics[i].float_min_max;
   }

   switch (capability) {
   case SpvCapabilityInt64Atomics:
      return anywhere.int64;
   case SpvCapabilityAtomicFloat16AddEXT:
      return anywhere.float_add & 16;
   case SpvCapabilityAtomicFloat32AddEXT:
      return anywhere.float_add & 32;
   case SpvCapabilityAtomicFloat64AddEXT:
      return anywhere.float_add & 64;
   case SpvCapabilityAtomicFloat16MinMaxEXT:
      return anywhere.float_min_max & 16;
   case SpvCapabilityAtomicFloat32MinMaxEXT:
      return anywhere.float_min_max & 32;
   case SpvCapabilityAtomicFloat64MinMaxEXT:
      return anywhere.float_min_max & 64;
   case SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR:
   case SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
      return driver->capabilities.WorkgroupMemoryExplicitLayoutKHR;
   default:
      return spirv_capabilities_get(&driver->capabilities, capability);
   }
}

bool
nc_has_vulkan(const struct nc_target *target)
{
   return target->vulkan || target->is_generic;
}

static const char *
capability_refusal(const struct nc_pipeline *pipeline, SpvCapability capability, bool graphics)
{
   void *mem_ctx = pipeline->mem_ctx;
   const struct nc_target *target = pipeline->target;
   const char *name = nc_capability_name(mem_ctx, capability);
   if (target->vulkan && target->vulkan->is_linked && !pipeline->chain) {
      return spirv_capabilities_get(&target->vulkan->capabilities, capability)
                ? NULL
                : ralloc_asprintf(mem_ctx, "%s lacks the capability %s", target->name, name);
   }

   const enum feature feature = feature_of(capability, graphics);
   const bool has[] = {
      [CORE] = true,
      [IMAGES] = target->caps.images,
      [DOUBLES] = target->caps.fp64,
      [DEVICE_INDEX] = target->vulkan && target->options->lower_device_index_to_zero,
      [EVERY_DRIVER] = nc_has_vulkan(target),
      [SOME_DRIVERS] = target->vulkan ? driver_has(target->vulkan, capability) : target->is_generic,
      [GENERIC_ONLY] = target->is_generic,
      [UNMODELLED] = false,
   };
   if (has[feature])
      return NULL;

   if (feature == UNMODELLED)
      return ralloc_asprintf(mem_ctx, "no target here takes the capability %s", name);
   if (feature == GENERIC_ONLY)
      return ralloc_asprintf(mem_ctx, "only generic takes the capability %s", name);
   return ralloc_asprintf(mem_ctx, "%s lacks the capability %s", target->name, name);
}

/* The rules are VUID-RuntimeSpirv-denormBehaviorIndependence-06290 to
 * VUID-RuntimeSpirv-shaderRoundingModeRTZFloat64-06307.
 */
static const char *
float_controls_refusal(const struct nc_pipeline *pipeline, struct nc_entry_point source)
{
   static_assert(SpvExecutionModeRoundingModeRTZ - SpvExecutionModeDenormPreserve ==
                    NC_ROUNDING_MODE_RTZ,
                 "nc_float_control follows the execution modes");
   static const char *const names[] = {"DenormPreserve", "DenormFlushToZero",
                                       "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                       "RoundingModeRTZ"};
   const struct nc_target *target = pipeline->target;
   bool used[NC_NUM_FLOAT_CONTROLS] = {0};
   nc_foreach_spirv_instr(instr, source.module->words, source.module->num_words) {
      if (nc_spirv_opcode(instr) != SpvOpExecutionMode || instr[1] != source.entry->function)
         continue;
      const uint32_t control = instr[2] - SpvExecutionModeDenormPreserve;
      if (control >= NC_NUM_FLOAT_CONTROLS)
         continue;
      used[control] = true;
      if (!(target->vulkan->float_controls[control] & instr[3]))
         return ralloc_asprintf(pipeline->mem_ctx, "%s lacks %s for %u-bit floats", target->name,
                                names[control], instr[3]);
   }

   const char *mixed = NULL;
   if (target->vulkan->one_denorm_mode && used[NC_DENORM_PRESERVE] && used[NC_DENORM_FLUSH_TO_ZERO])
      mixed = "denorm";
   if (target->vulkan->one_rounding_mode && used[NC_ROUNDING_MODE_RTE] &&
       used[NC_ROUNDING_MODE_RTZ])
      mixed = "rounding";
   return mixed ? ralloc_asprintf(pipeline->mem_ctx, "%s has one %s mode for floats of all sizes",
                                  target->name, mixed)
                : NULL;
}

const char *
nc_vulkan_refusal(const struct nc_pipeline *pipeline, struct nc_entry_point source)
{
   nc_foreach_spirv_instr(instr, source.module->words, source.module->num_words) {
      if (nc_spirv_opcode(instr) != SpvOpCapability)
         break;
      const char *why =
         capability_refusal(pipeline, instr[1], source.entry->stage != MESA_SHADER_COMPUTE);
      if (why)
         return why;
   }
   return pipeline->target->vulkan ? float_controls_refusal(pipeline, source) : NULL;
}

static const char *
atomic_refusal(const struct nc_pipeline *pipeline, const nir_intrinsic_instr *atomic)
{
   static const char *const places[] = {"buffers", "shared memory", "images"};
   const nir_variable_mode modes = nir_src_as_deref(atomic->src[0])->modes;
   const unsigned place = modes == nir_var_mem_shared                       ? NC_IN_SHARED
                          : modes & (nir_var_mem_ssbo | nir_var_mem_global) ? NC_IN_BUFFER
                                                                            : NC_IN_IMAGE;
   const struct nc_atomics *has = &pipeline->target->vulkan->atomics[place];
   const nir_atomic_op op = nir_intrinsic_atomic_op(atomic);
   const unsigned size = atomic->def.bit_size;

   const char *lack = NULL;
   if (op == nir_atomic_op_fadd)
      lack = has->float_add & size ? NULL : "float additions";
   else if (op == nir_atomic_op_fmin || op == nir_atomic_op_fmax)
      lack = has->float_min_max & size ? NULL : "float minima and maxima";
   else if (size == 64 && !has->int64)
      lack = "operations";
   return lack ? ralloc_asprintf(pipeline->mem_ctx, "%s lacks %u-bit atomic %s in %s",
                                 pipeline->target->name, size, lack, places[place])
               : NULL;
}

static const char *
intrinsic_refusal(const struct nc_pipeline *pipeline, const nir_intrinsic_instr *intrin)
{
   if (nir_intrinsic_has_atomic_op(intrin) && nir_src_as_deref(intrin->src[0]))
      return atomic_refusal(pipeline, intrin);
   if (intrin->intrinsic == nir_intrinsic_shader_clock &&
       nir_intrinsic_memory_scope(intrin) == SCOPE_DEVICE &&
       !pipeline->target->vulkan->device_clock)
      return ralloc_asprintf(pipeline->mem_ctx, "%s lacks a device clock", pipeline->target->name);
   return NULL;
}

/* From SPV_KHR_compute_shader_derivatives. */
static bool
fits_derivative_group(const shader_info *info)
{
   const uint16_t *size = info->workgroup_size;
   if (info->derivative_group == DERIVATIVE_GROUP_QUADS)
      return size[0] % 2 == 0 && size[1] % 2 == 0;
   return info->derivative_group == DERIVATIVE_GROUP_NONE ||
          (uint64_t)size[0] * size[1] * size[2] % 4 == 0;
}

static bool
has_narrow_scalars(const glsl_type *type)
{
   type = glsl_without_array_or_matrix(type);
   for (unsigned i = 0; glsl_type_is_struct_or_ifc(type) && i < glsl_get_length(type); i++) {
      if (has_narrow_scalars(glsl_get_struct_field(type, i)))
         return true;
   }
   return glsl_type_is_numeric(type) && glsl_get_bit_size(type) < 32;
}

/* VUID-StandaloneSpirv-Offset-04692, which the validator does not check. */
static bool
captures_narrow_scalars(const nir_shader *shader)
{
   nir_foreach_shader_out_variable(var, shader)
   {
      const glsl_type *block = glsl_without_array(var->type);
      if (var->data.explicit_offset && has_narrow_scalars(block))
         return true;
      for (unsigned i = 0; i < var->num_members; i++) {
         if (var->members[i].explicit_offset && has_narrow_scalars(glsl_get_struct_field(block, i)))
            return true;
      }
   }
   return false;
}

static bool
has_too_many_varyings(const nir_shader *shader)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in | nir_var_shader_out) {
      const bool arrayed = nir_is_arrayed_io(var, shader->info.stage);
      const glsl_type *type = arrayed ? glsl_get_array_element(var->type) : var->type;
      if (!var->data.patch && var->data.location >= VARYING_SLOT_VAR0 &&
          var->data.location + glsl_count_attribute_slots(type, false) > VARYING_SLOT_MAX)
         return true;
   }
   return false;
}

const char *
nc_vulkan_shader_refusal(const struct nc_pipeline *pipeline, const nir_shader *shader)
{
   if (!fits_derivative_group(&shader->info))
      return "its workgroup does not divide into derivative groups";
   if (captures_narrow_scalars(shader))
      return "Vulkan's transform feedback captures only 32-bit and 64-bit components";
   if (has_too_many_varyings(shader))
      return "it has varyings past location 31, which no driver allows";
   if (!pipeline->target->vulkan)
      return NULL;

   nc_foreach_instr(instr, shader) {
      const char *why = instr->type == nir_instr_type_intrinsic
                           ? intrinsic_refusal(pipeline, nir_instr_as_intrinsic(instr))
                           : NULL;
      if (why)
         return why;
   }
   return NULL;
}
