/* SPDX-License-Identifier: MIT */

/* What llvm-spirv gets wrong and can be fixed. */

#include "corpus/spirv/edit.h"

struct nc_spirv
nc_spirv_list_all_globals(void *mem_ctx, struct nc_spirv spirv)
{
   struct util_dynarray globals = nc_array(NULL), out = nc_array(mem_ctx);
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (nc_spirv_opcode(instr) == SpvOpVariable && instr[3] != SpvStorageClassFunction)
         nc_spirv_append(&globals, &instr[2], 1);
   }

   nc_spirv_append(&out, spirv.words, NC_SPIRV_HEADER_WORDS);
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      if (nc_spirv_opcode(instr) != SpvOpEntryPoint) {
         nc_spirv_append(&out, instr, nc_spirv_length(instr));
         continue;
      }
      const unsigned head = 3 + strlen((const char *)&instr[3]) / 4 + 1;
      nc_append(&out, uint32_t, (head + globals.size / 4) << SpvWordCountShift | SpvOpEntryPoint);
      nc_spirv_append(&out, instr + 1, head - 1);
      nc_spirv_append(&out, globals.data, globals.size / 4);
   }
   util_dynarray_fini(&globals);
   return (struct nc_spirv){out.data, out.size / 4};
}

struct block {
   size_t start, end; /* in words */
   size_t terminator;
   bool placed;
};

static void
place(struct util_dynarray *out, struct nc_spirv spirv, struct block *block)
{
   nc_spirv_append(out, spirv.words + block->start, block->end - block->start);
   block->placed = true;
}

/* Each block follows one that branches to it. So some path to it has come before, and with that
 * path all its dominators. Blocks that cannot be reached go last.
 */
static void
place_blocks(struct util_dynarray *out, struct nc_spirv spirv, const uint8_t *roles,
             struct util_dynarray *blocks)
{
   struct hash_table_u64 *labels = _mesa_hash_table_u64_create(NULL);
   util_dynarray_foreach(blocks, struct block, block)
      _mesa_hash_table_u64_insert(labels, spirv.words[block->start + 1], block);

   struct util_dynarray pending = nc_array(labels);
   nc_append(&pending, struct block *, blocks->data);
   while (pending.size) {
      struct block *block = util_dynarray_pop(&pending, struct block *);
      if (!block || block->placed)
         continue;
      place(out, spirv, block);
      for (size_t i = block->end - 1; i > block->terminator; i--) {
         if (roles[i] == NC_SPIRV_USE)
            nc_append(&pending, struct block *,
                      _mesa_hash_table_u64_search(labels, spirv.words[i]));
      }
   }

   util_dynarray_foreach(blocks, struct block, block) {
      if (!block->placed)
         place(out, spirv, block);
   }
   ralloc_free(labels);
}

struct nc_spirv
nc_spirv_sort_blocks(void *mem_ctx, struct nc_spirv spirv)
{
   const struct nc_spirv_parse parse = nc_spirv_parse(mem_ctx, spirv);
   if (parse.error)
      return spirv;

   struct util_dynarray out = nc_array(mem_ctx), blocks = nc_array(mem_ctx);
   nc_spirv_append(&out, spirv.words, NC_SPIRV_HEADER_WORDS);
   nc_foreach_spirv_instr(instr, spirv.words, spirv.num_words) {
      const SpvOp opcode = nc_spirv_opcode(instr);
      const size_t at = instr - spirv.words;
      if (opcode == SpvOpLabel) {
         nc_append(&blocks, struct block, (struct block){.start = at});
      } else if (opcode == SpvOpFunctionEnd && blocks.size) {
         place_blocks(&out, spirv, parse.roles, &blocks);
         util_dynarray_clear(&blocks);
      }

      if (blocks.size) {
         struct block *block = util_dynarray_top_ptr(&blocks, struct block);
         block->end = at + nc_spirv_length(instr);
         if (opcode != SpvOpLine && opcode != SpvOpNoLine)
            block->terminator = at;
      } else {
         nc_spirv_append(&out, instr, nc_spirv_length(instr));
      }
   }
   return (struct nc_spirv){out.data, out.size / 4};
}
