/* SPDX-License-Identifier: MIT */

/* spirv_to_nir trusts its input, so SPIRV-Tools sees every module first: a bad one must never be
 * blamed on Mesa.
 */

#include "corpus/spirv/spirv.h"

#include "corpus/spirv_tools.h"

bool
nc_is_spirv(const void *bytes)
{
   uint32_t magic;
   memcpy(&magic, bytes, sizeof(magic));
   return magic == SpvMagicNumber || util_bswap32(magic) == SpvMagicNumber;
}

bool
nc_spirv_declares(const uint32_t *words, size_t num_words, SpvCapability capability)
{
   nc_foreach_spirv_instr(instr, words, num_words) {
      if (nc_spirv_opcode(instr) != SpvOpCapability || nc_spirv_length(instr) != 2)
         break;
      if (instr[1] == capability)
         return true;
   }
   return false;
}

char *
nc_spirv_from_bytes(void *mem_ctx, void *bytes, size_t size, struct nc_spirv *spirv)
{
   if (size < 4 || !nc_is_spirv(bytes))
      return ralloc_strdup(mem_ctx, size ? "not SPIR-V: no magic number" : "the file is empty");
   if (size % 4 || size / 4 < NC_SPIRV_HEADER_WORDS)
      return ralloc_asprintf(mem_ctx, "invalid SPIR-V: it is cut off after %zu bytes", size);

   *spirv = (struct nc_spirv){bytes, size / 4};
   if (spirv->words[0] != SpvMagicNumber) {
      for (size_t i = 0; i < spirv->num_words; i++)
         spirv->words[i] = util_bswap32(spirv->words[i]);
   }
   return NULL;
}

char *
nc_spirv_explain(char *text, spv_diagnostic diagnostic)
{
   ralloc_asprintf_append(&text, "%.400s", diagnostic ? diagnostic->error : "no reason given");
   spvDiagnosticDestroy(diagnostic);

   char *out = text;
   for (const char *in = text; *in; in++) {
      if ((unsigned char)*in > ' ')
         *out++ = *in;
      else if ((unsigned char)in[1] > ' ')
         *out++ = ' ';
   }
   *out = '\0';
   return text;
}

char *
nc_spirv_validate(void *mem_ctx, const uint32_t *words, size_t num_words)
{
   const bool kernel = nc_spirv_declares(words, num_words, SpvCapabilityKernel);
   spv_context context = spvContextCreate(kernel ? SPV_ENV_UNIVERSAL_1_6 : SPV_ENV_VULKAN_1_4);
   spv_validator_options options = spvValidatorOptionsCreate();
   spvValidatorOptionsSetScalarBlockLayout(options, true);
   spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, true);
   spvValidatorOptionsSetAllowLocalSizeId(options, true);
   spvValidatorOptionsSetFriendlyNames(options, false);

   spv_diagnostic diagnostic = NULL;
   const spv_result_t result = spvValidateWithOptions(
      context, options, &(spv_const_binary_t){words, num_words}, &diagnostic);
   spvValidatorOptionsDestroy(options);
   spvContextDestroy(context);

   if (result != SPV_SUCCESS)
      return nc_spirv_explain(ralloc_strdup(mem_ctx, "invalid SPIR-V: "), diagnostic);
   spvDiagnosticDestroy(diagnostic);
   return NULL;
}

const char *
nc_spirv_tools_version(void)
{
   return spvSoftwareVersionString();
}

void
nc_spirv_append(struct util_dynarray *out, const uint32_t *words, size_t count)
{
   if (count)
      memcpy(util_dynarray_grow(out, uint32_t, count), words, count * 4);
}

void
nc_spirv_emit(struct util_dynarray *out, SpvOp op, const uint32_t *operands, unsigned count)
{
   nc_append(out, uint32_t, (count + 1) << SpvWordCountShift | op);
   nc_spirv_append(out, operands, count);
}

static spv_result_t
note_instruction(void *data, const spv_parsed_instruction_t *instr)
{
   struct nc_spirv_parse *parse = data;
   uint8_t *roles = parse->roles + parse->num_words;
   for (unsigned i = 0; i < instr->num_operands; i++) {
      const spv_operand_type_t type = instr->operands[i].type;
      if (type == SPV_OPERAND_TYPE_RESULT_ID)
         roles[instr->operands[i].offset] = NC_SPIRV_RESULT;
      else if (type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
               type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID || type == SPV_OPERAND_TYPE_SCOPE_ID)
         roles[instr->operands[i].offset] = NC_SPIRV_USE;
   }
   parse->num_words += instr->num_words;
   return SPV_SUCCESS;
}

struct nc_spirv_parse
nc_spirv_parse(void *mem_ctx, struct nc_spirv spirv)
{
   struct nc_spirv_parse parse = {
      .roles = rzalloc_size(mem_ctx, spirv.num_words),
      .num_words = NC_SPIRV_HEADER_WORDS,
   };
   spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
   spv_diagnostic diagnostic = NULL;
   if (spvBinaryParse(context, &parse, spirv.words, spirv.num_words, NULL, note_instruction,
                      &diagnostic) != SPV_SUCCESS)
      parse.error = nc_spirv_explain(ralloc_strdup(mem_ctx, ""), diagnostic);
   spvContextDestroy(context);
   return parse;
}

/* The validator warns of any other, even in an empty library. */
bool
nc_spirv_knows_extension(const char *name)
{
   char *text = ralloc_asprintf(NULL,
                                "OpCapability Shader OpCapability Linkage "
                                "OpExtension \"%s\" OpMemoryModel Logical GLSL450",
                                name);
   spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
   spv_binary binary = NULL;
   spv_diagnostic diagnostic = NULL;
   if (spvTextToBinary(context, text, strlen(text), &binary, NULL) == SPV_SUCCESS)
      spvValidateBinary(context, binary->code, binary->wordCount, &diagnostic);
   const bool known = !diagnostic || !strstr(diagnostic->error, "unrecognized extension");
   spvDiagnosticDestroy(diagnostic);
   spvBinaryDestroy(binary);
   spvContextDestroy(context);
   ralloc_free(text);
   return known;
}
