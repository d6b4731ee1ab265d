/* SPDX-License-Identifier: MIT */

#include "reducer/spirv/listing.h"

#include "corpus/spirv_tools.h"

#define BOUND_WORD 3
#define ARENA_BYTES (256 << 10) /* at a time, so that instructions lie in long rows */

static struct nc_spirv_op **
definition(const struct nc_listing *listing, uint32_t id)
{
   return util_dynarray_element(&listing->definitions, struct nc_spirv_op *, id);
}

static uint32_t
new_id(struct nc_listing *listing)
{
   nc_append(&listing->definitions, struct nc_spirv_op *, NULL);
   return listing->header[BOUND_WORD]++;
}

static void
allocate_args(struct nc_listing *listing, struct nc_spirv_op *op, unsigned num_args)
{
   op->num_args = num_args;
   op->args = linear_zalloc_array(listing->arena, uint32_t, num_args + 1);
   op->is_id = linear_zalloc_array(listing->arena, bool, num_args + 1);
}

static bool
is_id_operand(spv_operand_type_t type)
{
   return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
          type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID || type == SPV_OPERAND_TYPE_SCOPE_ID;
}

static spv_result_t
take_instruction(void *data, const spv_parsed_instruction_t *parsed)
{
   struct nc_listing *listing = data;
   struct nc_spirv_op *op = linear_zalloc(listing->arena, struct nc_spirv_op);
   op->opcode = parsed->opcode;
   op->type = parsed->type_id;
   op->result = parsed->result_id;

   const unsigned first = 1 + (op->type != 0) + (op->result != 0);
   allocate_args(listing, op, parsed->num_words - first);
   memcpy(op->args, parsed->words + first, op->num_args * sizeof(uint32_t));
   for (unsigned i = 0; i < parsed->num_operands; i++) {
      if (parsed->operands[i].offset >= first)
         op->is_id[parsed->operands[i].offset - first] = is_id_operand(parsed->operands[i].type);
   }

   if (!listing->first_function && op->opcode == SpvOpFunction)
      listing->first_function = op;
   if (op->result)
      *definition(listing, op->result) = op;
   list_addtail(&op->link, &listing->ops);
   return SPV_SUCCESS;
}

static void
note_places(struct nc_listing *listing)
{
   struct nc_spirv_op *function = NULL, *block = NULL;
   unsigned position = 0;
   nc_foreach_op(op, listing) {
      op->position = position++;
      if (op->opcode == SpvOpLabel || op->opcode == SpvOpFunctionEnd)
         block = op->opcode == SpvOpLabel ? op : NULL;
      op->block = block;
      op->function = function;
      if (op->opcode == SpvOpFunction || op->opcode == SpvOpFunctionEnd)
         function = op->opcode == SpvOpFunction ? op : NULL;
   }
}

static void
note_uses(struct nc_listing *listing)
{
   nc_foreach_op(op, listing) {
      if (op->type)
         nc_listing_find(listing, op->type)->uses++;
      for (unsigned i = 0; i < op->num_args; i++) {
         if (op->is_id[i] && !nc_op_mentions(op, i))
            nc_listing_find(listing, op->args[i])->uses++;
      }
      if (op->opcode == SpvOpStore) {
         nc_listing_find(listing, op->args[0])->stores++;
         nc_listing_find(listing, op->args[0])->last_store = op;
      } else if (op->opcode == SpvOpLoad) {
         op->last_store = nc_listing_find(listing, op->args[0])->last_store;
      }
   }
   nc_foreach_op(op, listing)
      op->was_unused = op->result && !op->uses;
}

static spv_context
context(void)
{
   static spv_context shared;
   if (!shared)
      shared = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
   return shared;
}

struct nc_listing *
nc_listing_parse(void *mem_ctx, const struct nc_spirv *spirv)
{
   struct nc_listing *listing = rzalloc(mem_ctx, struct nc_listing);
   listing->arena =
      linear_context_with_opts(listing, &(linear_opts){.min_buffer_size = ARENA_BYTES});
   list_inithead(&listing->ops);
   util_dynarray_init(&listing->definitions, listing);
   memcpy(listing->header, spirv->words, sizeof(listing->header));
   for (listing->header[BOUND_WORD] = 0; listing->header[BOUND_WORD] < spirv->words[BOUND_WORD];)
      new_id(listing);

   if (spvBinaryParse(context(), listing, spirv->words, spirv->num_words, NULL, take_instruction,
                      NULL) != SPV_SUCCESS)
      list_inithead(&listing->ops);
   note_places(listing);
   note_uses(listing);
   return listing;
}

struct nc_spirv
nc_listing_encode(void *mem_ctx, const struct nc_listing *listing)
{
   struct util_dynarray words = nc_array(mem_ctx);
   for (unsigned i = 0; i < NC_SPIRV_HEADER_WORDS; i++)
      nc_append(&words, uint32_t, listing->header[i]);

   nc_foreach_op(op, listing) {
      const uint32_t length = 1 + (op->type != 0) + (op->result != 0) + op->num_args;
      nc_append(&words, uint32_t, length << SpvWordCountShift | op->opcode);
      if (op->type)
         nc_append(&words, uint32_t, op->type);
      if (op->result)
         nc_append(&words, uint32_t, op->result);
      for (unsigned i = 0; i < op->num_args; i++) {
         const uint32_t word = op->args[i];
         nc_append(&words, uint32_t, op->is_id[i] ? nc_listing_find(listing, word)->result : word);
      }
   }
   return (struct nc_spirv){words.data, util_dynarray_num_elements(&words, uint32_t)};
}

struct nc_spirv_op *
nc_listing_find(const struct nc_listing *listing, uint32_t id)
{
   struct nc_spirv_op *op = *definition(listing, id), *last = op;
   while (last->successor)
      last = last->successor;

   /* The next search takes one step. */
   for (struct nc_spirv_op *next; op != last; op = next) {
      next = op->successor;
      op->successor = last;
   }
   return last;
}

struct nc_spirv_op *
nc_listing_add(struct nc_listing *listing, struct nc_spirv_op *place, SpvOp opcode, uint32_t type,
               unsigned num_args)
{
   struct nc_spirv_op *op = linear_zalloc(listing->arena, struct nc_spirv_op);
   *op = (struct nc_spirv_op){.opcode = opcode, .type = type, .result = new_id(listing)};
   op->function = place->function;
   allocate_args(listing, op, num_args);
   *definition(listing, op->result) = op;
   list_addtail(&op->link, &place->link);
   return op;
}

struct nc_spirv_op *
nc_listing_intern(struct nc_listing *listing, struct nc_spirv_op *op)
{
   struct nc_spirv_op *twin = list_first_entry(&listing->ops, struct nc_spirv_op, link);
   while (twin->opcode != op->opcode || twin->type != op->type || twin->num_args != op->num_args ||
          memcmp(twin->args, op->args, op->num_args * sizeof(*op->args)) != 0)
      twin = nc_op_next(twin);
   if (twin != op)
      nc_listing_remove(listing, op, 0);
   return twin;
}

void
nc_listing_remove(struct nc_listing *listing, struct nc_spirv_op *op, uint32_t successor)
{
   if (successor && nc_listing_find(listing, successor) != op)
      op->successor = *definition(listing, successor);
   if (!op->removed)
      list_del(&op->link);
   op->removed = true;
}

void
nc_op_become(struct nc_listing *listing, struct nc_spirv_op *op, SpvOp opcode, uint32_t id)
{
   op->opcode = opcode;
   op->num_args = 0;
   if (id)
      nc_op_append_id(listing, op, id);
}

void
nc_op_append_id(struct nc_listing *listing, struct nc_spirv_op *op, uint32_t id)
{
   const struct nc_spirv_op old = *op;
   allocate_args(listing, op, old.num_args + 1);
   memcpy(op->args, old.args, old.num_args * sizeof(*op->args));
   memcpy(op->is_id, old.is_id, old.num_args * sizeof(*op->is_id));
   op->args[old.num_args] = id;
   op->is_id[old.num_args] = true;
}

void
nc_op_drop_args(struct nc_spirv_op *op, unsigned first, unsigned count)
{
   op->num_args -= count;
   memmove(op->args + first, op->args + first + count, (op->num_args - first) * sizeof(*op->args));
   memmove(op->is_id + first, op->is_id + first + count, (op->num_args - first) * sizeof(bool));
}

bool
nc_op_is_annotation(const struct nc_spirv_op *op)
{
   switch (op->opcode) {
   case SpvOpName:
   case SpvOpMemberName:
   case SpvOpDecorate:
   case SpvOpDecorateId:
   case SpvOpDecorateString:
   case SpvOpMemberDecorate:
   case SpvOpMemberDecorateString:
   case SpvOpExecutionMode:
   case SpvOpExecutionModeId:
   case SpvOpTypeForwardPointer:
      return true;
   default:
      return false;
   }
}

bool
nc_op_mentions(const struct nc_spirv_op *op, unsigned arg)
{
   if (op->opcode == SpvOpEntryPoint)
      return op->is_id[arg] && arg > 1;
   if (op->opcode == SpvOpGroupDecorate)
      return arg > 0;
   if (op->opcode == SpvOpPhi)
      return arg % 2;
   return arg == 0 && nc_op_is_annotation(op);
}

bool
nc_op_is_merge(const struct nc_spirv_op *op)
{
   return op->opcode == SpvOpSelectionMerge || op->opcode == SpvOpLoopMerge;
}

struct nc_spirv_op *
nc_op_terminator(struct nc_spirv_op *op)
{
   while (nc_op_next(op)->opcode != SpvOpLabel && nc_op_next(op)->opcode != SpvOpFunctionEnd)
      op = nc_op_next(op);
   while (op->opcode == SpvOpLine || op->opcode == SpvOpNoLine)
      op = nc_op_prev(op);
   return op;
}

struct nc_spirv_op *
nc_op_back_to(struct nc_spirv_op *op, SpvOp opcode)
{
   while (op->opcode != opcode)
      op = nc_op_prev(op);
   return op;
}
