/* SPDX-License-Identifier: MIT */

/* SPIR-V assembly. What SPIRV-Tools has no name for is given to it as a raw word, "!NUMBER". */

#include "corpus/spirv/newer.h"

#include "corpus/spirv_tools.h"

#define VERSION_WORD 1
#define BOUND_WORD 3
#define MAX_NEW_NAMES 200

/* A new instruction is assembled as a call of this "function" plus its opcode. No id is so high. */
#define NEW_OPCODE_MARK 0xffff0000

/* What follows `key` in the comments that spirv-dis puts at the top, or "". */
static const char *
header_field(const char *text, const char *key)
{
   const char *comment = memmem(text, strnlen(text, 4096), key, strlen(key));
   return comment ? comment + strlen(key) : "";
}

uint32_t
nc_assembly_version(const char *text)
{
   char *end;
   const uint8_t major = strtoul(header_field(text, "; Version: "), &end, 10);
   return major && *end == '.' ? major << 16 | (uint8_t)strtoul(end + 1, NULL, 10) << 8 : 0;
}

/* `text` with each use of the opcode `name` as a call. */
static char *
disguise_opcode(void *mem_ctx, const char *text, const char *name, unsigned opcode)
{
   char *out = ralloc_strdup(mem_ctx, "");
   size_t size = 0;
   for (const char *at = text; (at = strstr(at, name));) {
      const char *start = at, *type = at + strlen(name);
      at = type + strspn(type, " \t");
      if (at == type || *at != '%')
         continue;
      at += strcspn(at, " \t\n;");
      ralloc_asprintf_rewrite_tail(&out, &size, "%.*sOpFunctionCall%.*s !%u", (int)(start - text),
                                   text, (int)(at - type), type, NEW_OPCODE_MARK | opcode);
      text = at;
   }
   return size ? ralloc_asprintf(mem_ctx, "%s%s", out, text) : NULL;
}

static void
restore_opcodes(struct nc_spirv *spirv)
{
   uint32_t *out = spirv->words + NC_SPIRV_HEADER_WORDS, *end = spirv->words + spirv->num_words;
   uint32_t *in = out;
   for (unsigned length; nc_spirv_fits(in, end); in += length) {
      length = nc_spirv_length(in);
      const bool marked =
         nc_spirv_opcode(in) == SpvOpFunctionCall && length > 3 && in[3] >= NEW_OPCODE_MARK;
      if (marked) {
         in[0] = (length - 1) << SpvWordCountShift | (in[3] & SpvOpCodeMask);
         memmove(in + 3, in + 4, (length - 4) * sizeof(uint32_t));
      }
      memmove(out, in, (length - marked) * sizeof(uint32_t));
      out += length - marked;
   }
   memmove(out, in, (end - in) * sizeof(uint32_t));
   spirv->num_words -= in - out;
}

/* `text` with a number for the name that the assembler stopped at; NULL if Mesa has none either. */
static char *
replace_new_name(void *mem_ctx, const char *text, spv_diagnostic diagnostic)
{
   char kind[64], name[101];
   if (!diagnostic || sscanf(diagnostic->error, "Invalid %63[^']'%100[^']", kind, name) != 2)
      return NULL;
   kind[strlen(kind) - 1] = '\0';

   const int number = !strcmp(kind, "source language") ? SpvSourceLanguageUnknown
                                                       : nc_mesa_spirv_number(kind, name);
   if (number < 0)
      return NULL;
   if (!strcmp(kind, "Opcode name"))
      return disguise_opcode(mem_ctx, text, name, number);

   const char *at = strstr(text + MIN2(diagnostic->position.index, strlen(text)), name);
   return at ? ralloc_asprintf(mem_ctx, "%.*s!%d%s", (int)(at - text), text, number,
                               at + strlen(name))
             : NULL;
}

static char *
assemble(void *mem_ctx, const char *text, struct nc_spirv *spirv)
{
   spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
   spv_binary binary = NULL;
   char *edited = NULL, *error = NULL;
   for (unsigned round = 0; !binary && !error; round++) {
      spv_diagnostic diagnostic = NULL;
      if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) != SPV_SUCCESS) {
         char *next = round < MAX_NEW_NAMES ? replace_new_name(mem_ctx, text, diagnostic) : NULL;
         ralloc_free(edited);
         text = edited = next;
      }
      const size_t line = diagnostic ? diagnostic->position.line + 1 : 1;
      if (text)
         spvDiagnosticDestroy(diagnostic);
      else
         error = nc_spirv_explain(ralloc_asprintf(mem_ctx, "%zu: ", line), diagnostic);
   }
   spvContextDestroy(context);
   if (error)
      return error;

   spirv->words = ralloc_memdup(mem_ctx, binary->code, binary->wordCount * 4);
   spirv->num_words = binary->wordCount;
   spvBinaryDestroy(binary);
   if (edited)
      restore_opcodes(spirv);
   return NULL;
}

static bool
is_acceptable(void *mem_ctx, struct nc_spirv spirv, uint32_t version)
{
   spirv.words[VERSION_WORD] = version;
   const char *error = nc_spirv_validate(mem_ctx, spirv.words, spirv.num_words);
   if (!error)
      return true;
   const struct nc_newer newer = nc_spirv_find_newer(mem_ctx, spirv, error);
   return newer.what && !newer.skip;
}

char *
nc_spirv_assemble(void *mem_ctx, const char *text, struct nc_spirv *spirv)
{
   char *error = assemble(mem_ctx, text, spirv);
   if (error)
      return error;

   /* The assembler has seen no id if all the text is raw words. */
   if (spirv->words[BOUND_WORD] <= 1)
      spirv->words[BOUND_WORD] = MAX2(strtoul(header_field(text, "; Bound: "), NULL, 10), 1);

   /* 1.3 is the last in which an entry point need not list every global variable. */
   uint32_t version = nc_assembly_version(text);
   if (!version) {
      const bool newest =
         !is_acceptable(mem_ctx, *spirv, 0x10300) && is_acceptable(mem_ctx, *spirv, 0x10600);
      version = newest ? 0x10600 : 0x10300;
   }
   spirv->words[VERSION_WORD] = version;
   return NULL;
}

static void
append_raw_words(char **assembly, const struct nc_spirv *spirv)
{
   size_t size = strlen(*assembly);
   ralloc_asprintf_rewrite_tail(assembly, &size, "; Bound: %u\n", spirv->words[BOUND_WORD]);
   nc_foreach_spirv_instr(instr, spirv->words, spirv->num_words) {
      for (unsigned i = 0; i < nc_spirv_length(instr); i++)
         ralloc_asprintf_rewrite_tail(assembly, &size, i ? " !%u" : "!0x%08x", instr[i]);
      ralloc_asprintf_rewrite_tail(assembly, &size, "\n");
   }
}

char *
nc_spirv_disassemble(void *mem_ctx, const struct nc_spirv *spirv)
{
   const uint32_t options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                            SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
   spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
   spv_text text = NULL;
   spvBinaryToText(context, spirv->words, spirv->num_words, options, &text, NULL);
   const uint32_t version = spirv->words[VERSION_WORD];
   char *assembly = ralloc_asprintf(mem_ctx, "; SPIR-V\n; Version: %u.%u\n%s", version >> 16,
                                    (version >> 8) & 0xff, text ? text->str : "");
   if (!text)
      append_raw_words(&assembly, spirv);
   spvTextDestroy(text);
   spvContextDestroy(context);
   return assembly;
}
