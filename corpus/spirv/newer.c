/* SPDX-License-Identifier: MIT */

/* SPIR-V grows every month, and Mesa's grammar is often ahead of the validator's. Where Mesa knows
 * all that the validator does not, a copy of the module is validated in which older instructions
 * stand in for the new ones. Mesa is given the original.
 */

#include "corpus/spirv/newer.h"

#include <ctype.h>
#include <fnmatch.h>

#include "spirv_info.h"

#define NEWEST_VERSION 0x10600
/* Lower opcodes are Khronos' own, and come only with a new version. */
#define FIRST_VENDOR_OPCODE 4096
#define LAST_NUMBER 0xffff
#define MAX_NEW_KINDS 200

/* NULL if Mesa does not know it. */
static const char *
mesa_name(const char *kind, uint32_t number)
{
   if (number > LAST_NUMBER)
      return NULL;
   const char *name = "unknown", *prefix = "Spv";
   if (!strcmp(kind, "capability"))
      name = spirv_capability_to_string(number), prefix = "SpvCapability";
   else if (!strcmp(kind, "decoration"))
      name = spirv_decoration_to_string(number), prefix = "SpvDecoration";
   else if (!strcmp(kind, "execution mode"))
      name = spirv_executionmode_to_string(number), prefix = "SpvExecutionMode";
   else if (!strncasecmp(kind, "opcode", 6))
      name = spirv_op_to_string(number);
   return strcmp(name, "unknown") ? name + strlen(prefix) : NULL;
}

int
nc_mesa_spirv_number(const char *kind, const char *name)
{
   for (int number = 0; number <= LAST_NUMBER; number++) {
      const char *known = mesa_name(kind, number);
      if (known && !strcmp(known, name))
         return number;
   }
   return -1;
}

static const char *
unknown_extension(void *mem_ctx, const char *name)
{
   return !fnmatch("SPV_[A-Z]*_*", name, 0) && !nc_spirv_knows_extension(name)
             ? ralloc_asprintf(mem_ctx, "the extension %.100s", name)
             : NULL;
}

static const char *
find_unknown_extension(void *mem_ctx, struct nc_spirv spirv)
{
   const char *what = NULL;
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (nc_spirv_opcode(instr) == SpvOpExtension && !what) {
         const size_t size = (nc_spirv_length(instr) - 1) * sizeof(uint32_t);
         what = unknown_extension(mem_ctx, ralloc_strndup(mem_ctx, (const char *)&instr[1], size));
      }
   }
   return what;
}

/* What the parser stopped at, if that is a number or a name which it does not know. */
struct unknown {
   const char *what;
   char kind[64];
   uint32_t number;
};

static struct unknown
read_unknown(void *mem_ctx, const char *error)
{
   struct unknown unknown = {0};
   char name[101];
   if (sscanf(error, "Invalid extended instruction import '%100[^']", name) == 1) {
      unknown.what = ralloc_asprintf(mem_ctx, "the extended instruction set %s", name);
      return unknown;
   }
   if (sscanf(error, "Invalid %63[^:]: %u", unknown.kind, &unknown.number) != 2 ||
       strstr(unknown.kind, "word count"))
      return unknown;

   char *suffix = strstr(unknown.kind, " operand");
   if (suffix)
      *suffix = '\0';
   const char *known = mesa_name(unknown.kind, unknown.number);
   if (known)
      unknown.what = ralloc_asprintf(mem_ctx, "the %s %s", unknown.kind, known);
   else if (strcmp(unknown.kind, "opcode") != 0 || unknown.number >= FIRST_VENDOR_OPCODE)
      unknown.what = ralloc_asprintf(mem_ctx, "the %s %u", unknown.kind, unknown.number);
   return unknown;
}

static bool
is_encoded_float(const uint32_t *instr)
{
   return nc_spirv_opcode(instr) == SpvOpTypeFloat && nc_spirv_length(instr) == 4;
}

/* Which word of a declaration says what it declares; 0 for other instructions. */
static unsigned
declared_word(SpvOp opcode)
{
   switch (opcode) {
   case SpvOpCapability:
   case SpvOpSource:
      return 1;
   case SpvOpDecorate:
   case SpvOpDecorateId:
   case SpvOpExecutionMode:
   case SpvOpExecutionModeId:
      return 2;
   case SpvOpMemberDecorate:
      return 3;
   default:
      return 0;
   }
}

/* Drops each declaration like `like`, or gives an undefined value for each instruction like it. */
static struct nc_spirv
replace_alike(void *mem_ctx, struct nc_spirv spirv, const uint32_t *like)
{
   const unsigned declared = declared_word(nc_spirv_opcode(like));
   struct util_dynarray out = nc_array(mem_ctx);
   nc_spirv_append(&out, spirv.words, NC_SPIRV_HEADER_WORDS);
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (instr[0] != like[0] || instr[declared] != like[declared])
         nc_spirv_append(&out, instr, nc_spirv_length(instr));
      else if (!declared && nc_spirv_length(instr) >= 3)
         nc_spirv_emit(&out, SpvOpUndef, instr + 1, 2);
   }
   return (struct nc_spirv){out.data, out.size / 4};
}

static bool
has_encoded_floats(struct nc_spirv spirv)
{
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (is_encoded_float(instr))
         return true;
   }
   return false;
}

/* bfloat16 and 8-bit floats can only be moved, converted and used in dot products. So an integer of
 * the same width stands in for one, given that those instructions are gone.
 */
static struct nc_spirv
replace_encoded_floats(void *mem_ctx, struct nc_spirv spirv)
{
   static const char duplicate_types[40] = "SPV_VALIDATOR_ignore_type_decl_unique";
   struct util_dynarray out = nc_array(mem_ctx);
   nc_spirv_append(&out, spirv.words, NC_SPIRV_HEADER_WORDS);
   nc_spirv_emit(&out, SpvOpCapability, (uint32_t[]){SpvCapabilityInt8}, 1);
   nc_spirv_emit(&out, SpvOpCapability, (uint32_t[]){SpvCapabilityInt16}, 1);

   bool in_capabilities = true;
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      const SpvOp opcode = nc_spirv_opcode(instr);
      if (in_capabilities && opcode != SpvOpCapability) {
         nc_spirv_emit(&out, SpvOpExtension, (const void *)duplicate_types,
                       sizeof(duplicate_types) / 4);
         in_capabilities = false;
      }

      const bool converts = opcode >= SpvOpConvertFToU && opcode <= SpvOpFConvert;
      if (is_encoded_float(instr))
         nc_spirv_emit(&out, SpvOpTypeInt, (uint32_t[]){instr[1], instr[2], 0}, 3);
      else if ((converts || opcode == SpvOpDot) && nc_spirv_length(instr) >= 3)
         nc_spirv_emit(&out, SpvOpUndef, instr + 1, 2);
      else
         nc_spirv_append(&out, instr, nc_spirv_length(instr));
   }
   return (struct nc_spirv){out.data, out.size / 4};
}

static bool
is_cut_off(struct nc_spirv spirv)
{
   size_t size = NC_SPIRV_HEADER_WORDS;
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words)
      size += nc_spirv_length(instr);
   return size != spirv.num_words;
}

static const char *
skip_reason(void *mem_ctx, const char *what, const char *more)
{
   return ralloc_asprintf(mem_ctx, "it is newer than SPIRV-Tools %s, which does not know %s%s",
                          nc_spirv_tools_version(), what, more);
}

/* The validator's error may be about a rule that the new feature lifts. */
static struct nc_newer
undecided(void *mem_ctx, const char *what, const char *invalid)
{
   static const char verdict[] = "invalid SPIR-V: ";
   if (!what)
      return (struct nc_newer){0};
   invalid += strncmp(invalid, verdict, strlen(verdict)) ? 0 : strlen(verdict);
   const char *more = ralloc_asprintf(mem_ctx, "; by the older rules: %s", invalid);
   return (struct nc_newer){what, skip_reason(mem_ctx, what, more)};
}

struct nc_newer
nc_spirv_find_newer(void *mem_ctx, struct nc_spirv spirv, const char *error)
{
   if (is_cut_off(spirv) || spirv.words[0] != SpvMagicNumber)
      return (struct nc_newer){0};

   const uint32_t version = spirv.words[1];
   if (version > NEWEST_VERSION && !(version & 0xff0000ff)) {
      const char *what =
         ralloc_asprintf(mem_ctx, "SPIR-V %u.%u", version >> 16, (version >> 8) & 0xff);
      return (struct nc_newer){what, skip_reason(mem_ctx, what, "")};
   }

   const char *what = NULL;
   for (unsigned round = 0; round < MAX_NEW_KINDS; round++) {
      const struct nc_spirv_parse parse = nc_spirv_parse(mem_ctx, spirv);
      if (!parse.error)
         break;
      const struct unknown unknown = read_unknown(mem_ctx, parse.error);
      if (!unknown.what)
         break;

      /* The language of the source means nothing to Mesa. */
      const bool harmless = !strcmp(unknown.kind, "source language");
      if (!harmless && !mesa_name(unknown.kind, unknown.number))
         return (struct nc_newer){unknown.what,
                                  skip_reason(mem_ctx, what ? what : unknown.what, "")};
      if (!harmless && !what)
         what = unknown.what;
      spirv = replace_alike(mem_ctx, spirv, spirv.words + parse.num_words);
      if (has_encoded_floats(spirv))
         spirv = replace_encoded_floats(mem_ctx, spirv);
      error = NULL;
   }

   if (!error && !(error = nc_spirv_validate(mem_ctx, spirv.words, spirv.num_words)))
      return (struct nc_newer){what ? what : "its source language", NULL};
   return undecided(mem_ctx, what ? what : find_unknown_extension(mem_ctx, spirv), error);
}

/* New names end in a vendor's tag, such as KHR. Any other is a mistake. */
static bool
has_vendor_tag(const char *name)
{
   const size_t length = strlen(name);
   return length > 2 && isupper((unsigned char)name[length - 1]) &&
          isupper((unsigned char)name[length - 2]);
}

const char *
nc_assembly_is_newer(void *mem_ctx, const char *text, const char *error)
{
   char kind[64], name[101];
   if (sscanf(error, "%*u: Invalid %63[^'\n]'%100[^']", kind, name) != 2)
      return NULL;

   bool newer =
      has_vendor_tag(name) || strstr(kind, "import") || nc_assembly_version(text) > NEWEST_VERSION;
   char extension[101];
   for (const char *at = text; !newer && (at = strstr(at, "OpExtension")); at++) {
      newer = sscanf(ralloc_strndup(mem_ctx, at, 200), "OpExtension \"%100[^\"]", extension) == 1 &&
              unknown_extension(mem_ctx, extension);
   }
   if (!newer)
      return NULL;
   return skip_reason(mem_ctx, name,
                      ralloc_asprintf(mem_ctx, " (line %lu)", strtoul(error, NULL, 10)));
}
