/* SPDX-License-Identifier: MIT */

/* A refusal is Mesa's fault unless one of two things is known. The module may need something that
 * the target does not advertise. Or the message may state a rule, of SPIR-V or of the client API,
 * that spirv-val leaves unchecked.
 */

#include "passes/frontend/spirv_refusal.h"

#include <ctype.h>
#include <fnmatch.h>

#include "corpus/spirv/spirv.h"

#include "spirv_info.h"

#define NOT_ADVERTISED "it needs a feature that the target does not advertise"
#define BREAKS_A_RULE "it breaks a rule that the validator does not check"

/* By Mesa's message. */
static const struct {
   const char *pattern, *excuse;
} excuses[] = {
   {"Unimplemented SPIR-V capability*", NOT_ADVERTISED},
   {"Unsupported extension*", NOT_ADVERTISED},
   {"Unsupported memory model*", NOT_ADVERTISED},
   /* rusticl has no program scope variables, nor memory_scope_all_devices. */
   {"Initializer for CrossWorkgroup variable*", NOT_ADVERTISED},
   {"Invalid memory scope*", NOT_ADVERTISED},

   {"Can't find clc function*", "it calls a built-in that the installed libclc lacks"},

   /* SPIR-V's own rules. */
   {"Behavior is undefined unless ClusterSize*", BREAKS_A_RULE},
   {"Invalid constant value in OpGroupNonUniformQuadSwap*", BREAKS_A_RULE},
   {"Cannot flush to zero and preserve denorms*", BREAKS_A_RULE},
   {"Cannot set rounding mode to RTNE and RTZ*", BREAKS_A_RULE},
   {"Block and BufferBlock decorations cannot decorate*", BREAKS_A_RULE},
   {"MatrixStride must be non-zero*", BREAKS_A_RULE},
   {"SignExtend*", BREAKS_A_RULE},
   {"All Component literals must*", BREAKS_A_RULE},
   {"*ArrayStride must be non-zero*", BREAKS_A_RULE},
   /* Vulkan's. */
   {"* only supported in kernels*", BREAKS_A_RULE},
   {"* only allowed in kernels*", BREAKS_A_RULE},
   {"Rounding modes are only allowed on conversions to 16-bit*", BREAKS_A_RULE},
   {"Workgroup variable * can only have OpConstantNull*", BREAKS_A_RULE},
   {"OpReadClockKHR Scope must be*", BREAKS_A_RULE},
   /* OpenCL's, to which the validator does not hold a kernel. */
   {"AddressingModel* only supported for*", BREAKS_A_RULE},
   {"Only Vulkan supports variable initializer*", BREAKS_A_RULE},
   {"In OpenCL, any OpVariable with an Initializer*", BREAKS_A_RULE},
   {"Sampled type of OpTypeImage must be*", BREAKS_A_RULE},
   {"Printf string*", BREAKS_A_RULE},
   {"vload/vstore cannot do type conversion*", BREAKS_A_RULE},
};

const char *
nc_capability_name(void *mem_ctx, unsigned capability)
{
   static const char prefix[] = "SpvCapability";
   const char *name = spirv_capability_to_string(capability);
   return strncmp(name, prefix, strlen(prefix)) ? ralloc_asprintf(mem_ctx, "%u", capability)
                                                : name + strlen(prefix);
}

/* From fill_extensions() in rusticl's core/device.rs. A module is run even if it declares more, as
 * the translator often does for nothing; but then Mesa is free to refuse it.
 */
static bool
opencl_has(const struct nc_target *target, SpvCapability capability)
{
   switch (capability) {
   case SpvCapabilityAddresses:
   case SpvCapabilityBitInstructions:
   case SpvCapabilityDotProduct:
   case SpvCapabilityDotProductInput4x8Bit:
   case SpvCapabilityDotProductInput4x8BitPacked:
   case SpvCapabilityExpectAssumeKHR:
   case SpvCapabilityFloat16Buffer:
   case SpvCapabilityInt8:
   case SpvCapabilityInt16:
   case SpvCapabilityInt64:
   case SpvCapabilityKernel:
   case SpvCapabilityLinkage:
   case SpvCapabilityUniformDecoration:
   case SpvCapabilityVector16:
   /* OpenCL C 1.2 declares it too, for casts that come to nothing. */
   case SpvCapabilityGenericPointer:
   /* The front end has turned these away already where the target lacks them. */
   case SpvCapabilityFloat16:
   case SpvCapabilityFloat64:
   case SpvCapabilityInt64Atomics:
      return true;

   case SpvCapabilityImage1D:
   case SpvCapabilityImageBasic:
   case SpvCapabilityImageBuffer:
   case SpvCapabilityImageReadWrite:
   case SpvCapabilityLiteralSampler:
   case SpvCapabilitySampled1D:
   case SpvCapabilitySampledBuffer:
      return target->caps.images;

   case SpvCapabilityGroups:
   case SpvCapabilitySubgroupDispatch:
   case SpvCapabilityGroupNonUniform:
   case SpvCapabilityGroupNonUniformArithmetic:
   case SpvCapabilityGroupNonUniformBallot:
   case SpvCapabilityGroupNonUniformClustered:
   case SpvCapabilityGroupNonUniformRotateKHR:
   case SpvCapabilityGroupNonUniformShuffle:
   case SpvCapabilityGroupNonUniformShuffleRelative:
   case SpvCapabilityGroupNonUniformVote:
      return target->caps.subgroups;

   default:
      return false;
   }
}

/* One vendor's extension may bring instructions, decorations or modes without any capability. */
static bool
is_advertised_extension(const char *name)
{
   return !fnmatch("SPV_KHR_*", name, 0) || !fnmatch("SPV_EXT_*", name, 0) ||
          !fnmatch("SPV_GOOGLE_*", name, 0);
}

const char *
nc_refusal_excuse(const struct nc_pipeline *pipeline, const struct nc_module *module,
                  const char *cause)
{
   if (module->unvalidated)
      return "it is newer than the validator";

   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      if (nc_spirv_opcode(instr) == SpvOpCapability && module->environment == NC_ENV_OPENCL &&
          !opencl_has(pipeline->target, instr[1])) {
         return ralloc_asprintf(pipeline->mem_ctx, "%s lacks the capability %s",
                                pipeline->target->name,
                                nc_capability_name(pipeline->mem_ctx, instr[1]));
      }
      if (nc_spirv_opcode(instr) == SpvOpExtension &&
          !is_advertised_extension((const char *)&instr[1])) {
         return ralloc_asprintf(pipeline->mem_ctx, "it needs the vendor's extension %.80s",
                                (const char *)&instr[1]);
      }
   }

   for (unsigned i = 0; i < ARRAY_SIZE(excuses); i++) {
      if (!fnmatch(excuses[i].pattern, cause, 0))
         return excuses[i].excuse;
   }
   return NULL;
}

static bool
is_word_character(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

/* Keeps the words that are not numbers. What follows a colon is the module's own types and names,
 * unless it is one of SPIR-V's; but an OpenCL built-in is known only by its number.
 */
const char *
nc_refusal_kind(void *mem_ctx, const struct nc_module *module, const char *cause, size_t offset)
{
   char *kind = ralloc_strdup(mem_ctx, "refused");
   const char *colon = strstr(cause, ": ");
   const bool names_built_in = strstr(cause, "opencl opc");
   for (const char *word = cause; *word;) {
      size_t length = 0;
      while (is_word_character(word[length]))
         length++;
      const bool general =
         colon && word > colon ? nc_starts_with(word, "Spv") : !isdigit((unsigned char)*word);
      if (length && (general || names_built_in))
         ralloc_asprintf_append(&kind, " %.*s", (int)length, word);
      word += MAX2(length, 1);
   }

   if (offset && offset / 4 < module->num_words && !strstr(kind, " Spv")) {
      const SpvOp op = nc_spirv_opcode(module->words + offset / 4);
      ralloc_asprintf_append(&kind, " at %s", spirv_op_to_string(op));
   }
   return kind;
}
