/* SPDX-License-Identifier: MIT */

/* A module with only some of its entry points, and what those use. The module is invalid, so all
 * that is relied on is that it can be parsed.
 */

#include "corpus/spirv/edit.h"

/* A whole function, or one instruction outside them. */
struct item {
   const uint32_t *words, *end;
   bool has_result, used;
};

struct slicer {
   void *mem_ctx;
   struct nc_spirv whole, valid;
   const uint8_t *roles;
   struct util_dynarray items;
   struct hash_table_u64 *definitions; /* from an id to its item */
};

static enum nc_spirv_role
role(const struct slicer *s, const uint32_t *word)
{
   return s->roles[word - s->whole.words];
}

static void
read_items(struct slicer *s, struct util_dynarray *names)
{
   bool in_function = false;
   nc_foreach_spirv_instr(instr, s->whole.words, s->whole.num_words) {
      const SpvOp opcode = nc_spirv_opcode(instr);
      if (!in_function && opcode == SpvOpEntryPoint)
         nc_append(names, const char *, (const char *)&instr[3]);
      if (!in_function || opcode == SpvOpFunction)
         nc_append(&s->items, struct item, (struct item){.words = instr});
      util_dynarray_top_ptr(&s->items, struct item)->end = instr + nc_spirv_length(instr);
      in_function = opcode == SpvOpFunction || (in_function && opcode != SpvOpFunctionEnd);
   }

   /* A file that is cut off is bad as a whole. */
   if (in_function)
      util_dynarray_clear(names);

   util_dynarray_foreach(&s->items, struct item, item) {
      for (const uint32_t *word = item->words; word < item->end; word++) {
         if (role(s, word) == NC_SPIRV_RESULT) {
            _mesa_hash_table_u64_insert(s->definitions, *word, item);
            item->has_result = true;
         }
      }
   }
}

/* Whether the instruction only says something about its first operand, and goes with that. */
static bool
is_annotation(const uint32_t *instr)
{
   switch (nc_spirv_opcode(instr)) {
   case SpvOpDecorate:
      /* These count even where nothing uses the constant. */
      return instr[2] != SpvDecorationSpecId &&
             (instr[2] != SpvDecorationBuiltIn || instr[3] != SpvBuiltInWorkgroupSize);
   case SpvOpDecorateId:
   case SpvOpDecorateString:
   case SpvOpExecutionMode:
   case SpvOpExecutionModeId:
   case SpvOpMemberDecorate:
   case SpvOpMemberDecorateString:
   case SpvOpMemberName:
   case SpvOpName:
   case SpvOpTypeForwardPointer:
      return true;
   default:
      return false;
   }
}

static void
use(const struct slicer *s, struct item *first)
{
   struct util_dynarray pending = nc_array(NULL);
   nc_append(&pending, struct item *, first);
   while (pending.size) {
      struct item *item = util_dynarray_pop(&pending, struct item *);
      if (!item || item->used)
         continue;
      item->used = true;
      for (const uint32_t *word = item->words; word < item->end; word++) {
         if (role(s, word) == NC_SPIRV_USE)
            nc_append(&pending, struct item *, _mesa_hash_table_u64_search(s->definitions, *word));
      }
   }
   util_dynarray_fini(&pending);
}

static void
mark_used(struct slicer *s, const bool *chosen)
{
   util_dynarray_foreach(&s->items, struct item, item)
      item->used = false;
   util_dynarray_foreach(&s->items, struct item, item) {
      if (nc_spirv_opcode(item->words) == SpvOpEntryPoint
             ? *chosen++
             : !item->has_result && !is_annotation(item->words))
         use(s, item);
   }

   /* An annotation may use constants, which have annotations of their own. */
   for (bool progress = true; progress;) {
      progress = false;
      util_dynarray_foreach(&s->items, struct item, item) {
         if (item->used || !is_annotation(item->words))
            continue;
         const struct item *target = _mesa_hash_table_u64_search(s->definitions, item->words[1]);
         if (!target || target->used) {
            use(s, item);
            progress = true;
         }
      }
   }
}

static const char *
try_entries(void *data, const bool *chosen)
{
   struct slicer *s = data;
   mark_used(s, chosen);

   struct util_dynarray out = nc_array(s->mem_ctx);
   nc_spirv_append(&out, s->whole.words, NC_SPIRV_HEADER_WORDS);
   util_dynarray_foreach(&s->items, struct item, item) {
      if (item->used)
         nc_spirv_append(&out, item->words, item->end - item->words);
   }

   const char *error = nc_spirv_validate(s->mem_ctx, out.data, out.size / 4);
   ralloc_free(error ? out.data : s->valid.words);
   if (!error)
      s->valid = (struct nc_spirv){out.data, out.size / 4};
   return error;
}

bool
nc_spirv_drop_bad_entries(void *mem_ctx, struct nc_spirv *spirv, struct util_dynarray *bad)
{
   void *scratch = ralloc_context(NULL);
   const struct nc_spirv_parse parse = nc_spirv_parse(scratch, *spirv);
   struct slicer s = {
      .mem_ctx = mem_ctx,
      .whole = *spirv,
      .roles = parse.roles,
      .definitions = _mesa_hash_table_u64_create(scratch),
   };
   struct util_dynarray names = nc_array(scratch);
   util_dynarray_init(&s.items, scratch);
   if (!parse.error)
      read_items(&s, &names);

   const bool found = nc_find_bad_entries(&names, try_entries, &s, bad);
   if (found)
      *spirv = s.valid;
   ralloc_free(scratch);
   return found;
}
