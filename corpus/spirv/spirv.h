/* SPDX-License-Identifier: MIT */

/* SPIR-V as words, and SPIRV-Tools' view of them. */
#pragma once

#include "ir/compat/compat.h"

#include <spirv.h>

#define NC_SPIRV_HEADER_WORDS 5

struct nc_spirv {
   uint32_t *words; /* in host byte order */
   size_t num_words;
};

static inline SpvOp
nc_spirv_opcode(const uint32_t *instr)
{
   return instr[0] & SpvOpCodeMask;
}

static inline unsigned
nc_spirv_length(const uint32_t *instr)
{
   return instr[0] >> SpvWordCountShift;
}

/* Whether a whole instruction starts at `instr`. */
static inline bool
nc_spirv_fits(const uint32_t *instr, const uint32_t *end)
{
   return instr < end && nc_spirv_length(instr) && nc_spirv_length(instr) <= end - instr;
}

/* Stops at the first instruction that is cut off. */
#define nc_foreach_spirv_instr(instr, words, num_words)                                            \
   for (const uint32_t *(instr) = (words) + MIN2(NC_SPIRV_HEADER_WORDS, num_words);                \
        nc_spirv_fits(instr, (words) + (num_words)); (instr) += nc_spirv_length(instr))

/* Whether these four bytes are the magic number, in either byte order. */
bool nc_is_spirv(const void *bytes);

bool nc_spirv_declares(const uint32_t *words, size_t num_words, SpvCapability capability);

/* These append words, or one instruction, to an array of uint32_t. */
void nc_spirv_append(struct util_dynarray *out, const uint32_t *words, size_t count);
void nc_spirv_emit(struct util_dynarray *out, SpvOp op, const uint32_t *operands, unsigned count);

enum nc_spirv_role {
   NC_SPIRV_NO_ID,
   NC_SPIRV_RESULT,
   NC_SPIRV_USE,
};

struct nc_spirv_parse {
   uint8_t *roles;    /* enum nc_spirv_role, for each word */
   size_t num_words;  /* before the instruction that could not be parsed, or all */
   const char *error; /* why it could not, or NULL */
};

struct nc_spirv_parse nc_spirv_parse(void *mem_ctx, struct nc_spirv spirv);

/* Such as "v2025.1". */
const char *nc_spirv_tools_version(void);

bool nc_spirv_knows_extension(const char *name);

/* Appends one of SPIRV-Tools' diagnostics to `text` as one short line, and frees it. */
struct spv_diagnostic_t;
char *nc_spirv_explain(char *text, struct spv_diagnostic_t *diagnostic);

/* The version word that a comment "; Version: 1.N" near the top states, or 0. */
uint32_t nc_assembly_version(const char *text);

/* Assembly that nc_spirv_assemble() takes. */
char *nc_spirv_disassemble(void *mem_ctx, const struct nc_spirv *spirv);

/* The calls below return NULL, or why they failed. */

/* Takes a file's bytes as words, in place. */
char *nc_spirv_from_bytes(void *mem_ctx, void *bytes, size_t size, struct nc_spirv *spirv);

/* The cause starts with "LINE: ". Names that only Mesa knows are taken too. */
char *nc_spirv_assemble(void *mem_ctx, const char *text, struct nc_spirv *spirv);

/* Kernels are held to SPIR-V's own rules, and shaders to Vulkan's too. */
char *nc_spirv_validate(void *mem_ctx, const uint32_t *words, size_t num_words);
