/* SPDX-License-Identifier: MIT */

/* spirv_to_nir trusts its input, so nothing reaches it that SPIRV-Tools has not accepted: a bad
 * module must never be blamed on Mesa.
 */

#include "corpus/spirv.h"

#include "corpus/tool_paths.h"

/* In C the header defines this constant, as it does in some builds of Mesa. */
#define kDefaultMaxIdBound nc_spirv_max_id_bound
#include NC_SPIRV_TOOLS_HEADER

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

static void
append_words(struct util_dynarray *out, const uint32_t *words, size_t count)
{
   if (count)
      memcpy(util_dynarray_grow(out, uint32_t, count), words, count * 4);
}

struct nc_spirv
nc_spirv_list_all_globals(void *mem_ctx, struct nc_spirv spirv)
{
   struct util_dynarray globals, out;
   util_dynarray_init(&globals, NULL);
   util_dynarray_init(&out, mem_ctx);
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (nc_spirv_opcode(instr) == SpvOpVariable && instr[3] != SpvStorageClassFunction)
         append_words(&globals, &instr[2], 1);
   }

   append_words(&out, spirv.words, NC_SPIRV_HEADER_WORDS);
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (nc_spirv_opcode(instr) != SpvOpEntryPoint) {
         append_words(&out, instr, nc_spirv_length(instr));
         continue;
      }
      const unsigned head = 3 + strlen((const char *)&instr[3]) / 4 + 1;
      nc_append(&out, uint32_t, (head + globals.size / 4) << SpvWordCountShift | SpvOpEntryPoint);
      append_words(&out, instr + 1, head - 1);
      append_words(&out, globals.data, globals.size / 4);
   }
   util_dynarray_fini(&globals);
   return (struct nc_spirv){out.data, out.size / 4};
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

/* Appends the diagnostic as one short line, and frees it. */
static char *
explain(char *text, spv_diagnostic diagnostic)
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

/* The version that spirv-dis noted, or else the last in which an entry point need not list every
 * global variable.
 */
static spv_target_env
assembly_version(const char *text, bool *stated)
{
   static const char key[] = "; Version: 1.";
   const char *comment = memmem(text, strnlen(text, 4096), key, strlen(key));
   spv_target_env env;
   *stated = comment &&
             spvParseTargetEnv((char[]){'s', 'p', 'v', '1', '.', comment[strlen(key)], 0}, &env);
   return *stated ? env : SPV_ENV_UNIVERSAL_1_3;
}

static char *
assemble(void *mem_ctx, const char *text, spv_target_env env, struct nc_spirv *spirv)
{
   spv_context context = spvContextCreate(env);
   spv_binary binary = NULL;
   spv_diagnostic diagnostic = NULL;
   const spv_result_t result = spvTextToBinary(context, text, strlen(text), &binary, &diagnostic);
   spvContextDestroy(context);
   if (result != SPV_SUCCESS) {
      const size_t line = diagnostic ? diagnostic->position.line + 1 : 1;
      return explain(ralloc_asprintf(mem_ctx, "%zu: ", line), diagnostic);
   }

   spirv->words = ralloc_memdup(mem_ctx, binary->code, binary->wordCount * 4);
   spirv->num_words = binary->wordCount;
   spvBinaryDestroy(binary);
   spvDiagnosticDestroy(diagnostic);
   return NULL;
}

char *
nc_spirv_assemble(void *mem_ctx, const char *text, struct nc_spirv *spirv)
{
   bool stated;
   char *error = assemble(mem_ctx, text, assembly_version(text, &stated), spirv);
   if (stated || (!error && !nc_spirv_validate(mem_ctx, spirv->words, spirv->num_words)))
      return error;

   struct nc_spirv newest;
   if (assemble(mem_ctx, text, SPV_ENV_UNIVERSAL_1_6, &newest) ||
       (!error && nc_spirv_validate(mem_ctx, newest.words, newest.num_words)))
      return error;
   *spirv = newest;
   return NULL;
}

char *
nc_spirv_validate(void *mem_ctx, const uint32_t *words, size_t num_words)
{
   const bool kernel = nc_spirv_declares(words, num_words, SpvCapabilityKernel);
   spv_context context = spvContextCreate(kernel ? SPV_ENV_UNIVERSAL_1_6 : SPV_ENV_VULKAN_1_3);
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
      return explain(ralloc_strdup(mem_ctx, "invalid SPIR-V: "), diagnostic);
   spvDiagnosticDestroy(diagnostic);
   return NULL;
}

char *
nc_spirv_disassemble(void *mem_ctx, const struct nc_spirv *spirv)
{
   const uint32_t options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                            SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
   spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
   spv_text text = NULL;
   spvBinaryToText(context, spirv->words, spirv->num_words, options, &text, NULL);
   char *assembly =
      ralloc_asprintf(mem_ctx, "; SPIR-V\n; Version: %u.%u\n%s", spirv->words[1] >> 16,
                      (spirv->words[1] >> 8) & 0xff, text ? text->str : "");
   spvTextDestroy(text);
   spvContextDestroy(context);
   return assembly;
}
