/* SPDX-License-Identifier: MIT */

/* The validator cannot judge what depends on a specialisation constant, and spirv_to_nir trusts it.
 * So, as the Vulkan validation layer does, this makes ordinary constants of them and of what is
 * computed from them, and validates the outcome. That module is only looked at: Mesa is given the
 * one with the specialisation constants in it.
 */

#include "corpus/spirv/specialization.h"

#include <inttypes.h>

#include "corpus/spirv/spirv.h"

/* shader_info::workgroup_size holds no more, and no device comes near it. */
#define MAX_WORKGROUP_SIZE UINT16_MAX
/* A glsl_type's size in bytes is 32 bits. */
#define MAX_ARRAY_LENGTH INT32_MAX

/* A scalar type, or a constant whose value is known. */
struct known {
   unsigned bit_size;
   bool is_signed;
   uint64_t bits;
   const uint32_t *composite; /* its instruction, if it is one */
};

struct freezer {
   void *mem_ctx, *scratch;
   struct hash_table_u64 *known;
   struct util_dynarray out;
   struct nc_spec_effect effect;
};

static const struct known *
find(const struct freezer *f, uint32_t id)
{
   return _mesa_hash_table_u64_search(f->known, id);
}

static void
define(struct freezer *f, uint32_t id, struct known known)
{
   _mesa_hash_table_u64_insert(f->known, id, ralloc_memdup(f->scratch, &known, sizeof(known)));
}

static int64_t
as_int(const struct known *value)
{
   return util_sign_extend(value->bits, value->bit_size);
}

static bool
is_undefined(SpvOp op, const struct known *a, const struct known *b)
{
   if (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical)
      return b->bits >= a->bit_size;
   if (op == SpvOpSDiv || op == SpvOpSRem || op == SpvOpSMod)
      return !b->bits || (as_int(b) == -1 && a->bits == BITFIELD64_BIT(a->bit_size - 1));
   return (op == SpvOpUDiv || op == SpvOpUMod) && !b->bits;
}

/* Returns false for an operation that is not on integers or booleans. */
static bool
compute(SpvOp op, const struct known *const *src, uint64_t *result)
{
   const uint64_t a = src[0]->bits, b = src[1]->bits;
   const int64_t x = as_int(src[0]), y = as_int(src[1]);

   /* clang-format off */
   switch (op) {
   case SpvOpUConvert:             *result = a; break;
   case SpvOpSConvert:             *result = x; break;
   case SpvOpSNegate:              *result = -a; break;
   case SpvOpNot:
   case SpvOpLogicalNot:           *result = ~a; break;
   case SpvOpIAdd:                 *result = a + b; break;
   case SpvOpISub:                 *result = a - b; break;
   case SpvOpIMul:                 *result = a * b; break;
   case SpvOpUDiv:                 *result = a / b; break;
   case SpvOpSDiv:                 *result = x / y; break;
   case SpvOpUMod:                 *result = a % b; break;
   case SpvOpSRem:                 *result = x % y; break;
   case SpvOpSMod:                 *result = x % y + (x % y && (x < 0) != (y < 0) ? y : 0); break;
   case SpvOpShiftRightLogical:    *result = a >> b; break;
   case SpvOpShiftRightArithmetic: *result = x >> b; break;
   case SpvOpShiftLeftLogical:     *result = a << b; break;
   case SpvOpBitwiseOr:
   case SpvOpLogicalOr:            *result = a | b; break;
   case SpvOpBitwiseAnd:
   case SpvOpLogicalAnd:           *result = a & b; break;
   case SpvOpBitwiseXor:           *result = a ^ b; break;
   case SpvOpIEqual:
   case SpvOpLogicalEqual:         *result = a == b; break;
   case SpvOpINotEqual:
   case SpvOpLogicalNotEqual:      *result = a != b; break;
   case SpvOpULessThan:            *result = a < b; break;
   case SpvOpSLessThan:            *result = x < y; break;
   case SpvOpUGreaterThan:         *result = a > b; break;
   case SpvOpSGreaterThan:         *result = x > y; break;
   case SpvOpULessThanEqual:       *result = a <= b; break;
   case SpvOpSLessThanEqual:       *result = x <= y; break;
   case SpvOpUGreaterThanEqual:    *result = a >= b; break;
   case SpvOpSGreaterThanEqual:    *result = x >= y; break;
   case SpvOpSelect:               *result = a ? b : src[2]->bits; break;
   default:                        return false;
   }
   /* clang-format on */
   return true;
}

/* The value of an OpSpecConstantOp whose result is a scalar. */
static bool
evaluate(struct freezer *f, const uint32_t *instr, uint64_t *result)
{
   const SpvOp op = instr[3];
   const unsigned length = nc_spirv_length(instr);
   if (op == SpvOpCompositeExtract) {
      const struct known *part = find(f, instr[4]);
      for (unsigned i = 5; part && i < length; i++) {
         const bool inside = part->composite && instr[i] < nc_spirv_length(part->composite) - 3;
         part = inside ? find(f, part->composite[3 + instr[i]]) : NULL;
      }
      *result = part ? part->bits : 0;
      return part;
   }

   const struct known *src[3];
   for (unsigned i = 0; i < ARRAY_SIZE(src); i++) {
      src[i] = find(f, instr[MIN2(4 + i, length - 1)]);
      if (!src[i] || src[i]->composite)
         return false;
   }
   const bool undefined = is_undefined(op, src[0], src[1]);
   f->effect.num_undefined += undefined;
   return !undefined && compute(op, src, result);
}

/* Returns whether it has emitted the instruction, as an ordinary constant. */
static bool
freeze_scalar(struct freezer *f, const uint32_t *instr)
{
   const SpvOp op = nc_spirv_opcode(instr);
   if (!find(f, instr[1]))
      return false;

   struct known value = *find(f, instr[1]);
   value.bits = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
   if (op == SpvOpConstant || op == SpvOpSpecConstant)
      value.bits = instr[3] | (value.bit_size > 32 ? (uint64_t)instr[4] << 32 : 0);
   else if (op == SpvOpSpecConstantOp && !evaluate(f, instr, &value.bits))
      return false;
   value.bits &= BITFIELD64_MASK(value.bit_size);
   define(f, instr[2], value);

   const uint64_t literal = value.is_signed ? (uint64_t)as_int(&value) : value.bits;
   const uint32_t operands[] = {instr[1], instr[2], literal, literal >> 32};
   if (value.bit_size == 1)
      nc_spirv_emit(&f->out, value.bits ? SpvOpConstantTrue : SpvOpConstantFalse, operands, 2);
   else
      nc_spirv_emit(&f->out, SpvOpConstant, operands, value.bit_size > 32 ? 4 : 3);
   return true;
}

static bool
freeze_composite(struct freezer *f, const uint32_t *instr)
{
   define(f, instr[2], (struct known){.bit_size = 1, .composite = instr});
   for (unsigned i = 3; i < nc_spirv_length(instr); i++) {
      if (!find(f, instr[i]) || find(f, instr[i])->composite)
         return false;
   }
   nc_spirv_emit(&f->out, SpvOpConstantComposite, instr + 1, nc_spirv_length(instr) - 1);
   return true;
}

static void
check_array(struct freezer *f, const struct known *length)
{
   f->effect.unknown_size |= !length;
   if (!length)
      return;

   f->effect.longest_array = MAX2(f->effect.longest_array, length->bits);
   if (!length->bits || (length->is_signed && as_int(length) < 0) ||
       length->bits > MAX_ARRAY_LENGTH) {
      f->effect.error = ralloc_asprintf(f->mem_ctx, "an array has %" PRId64 " elements",
                                        length->is_signed ? as_int(length) : (int64_t)length->bits);
   }
}

/* Returns whether the instruction is dealt with, and not to be copied. */
static bool
freeze(struct freezer *f, const uint32_t *instr)
{
   switch (nc_spirv_opcode(instr)) {
   case SpvOpDecorate:
      return instr[2] == SpvDecorationSpecId;
   case SpvOpTypeBool:
      define(f, instr[1], (struct known){.bit_size = 1});
      return false;
   case SpvOpTypeInt:
   case SpvOpTypeFloat:
      if (instr[2] >= 8 && instr[2] <= 64)
         define(f, instr[1],
                (struct known){instr[2],
                               .is_signed = nc_spirv_opcode(instr) == SpvOpTypeInt && instr[3]});
      return false;
   case SpvOpTypeArray:
      check_array(f, find(f, instr[3]));
      return false;
   case SpvOpConstantTrue:
   case SpvOpConstantFalse:
   case SpvOpConstant:
   case SpvOpConstantNull:
   case SpvOpSpecConstantTrue:
   case SpvOpSpecConstantFalse:
   case SpvOpSpecConstant:
   case SpvOpSpecConstantOp:
      return freeze_scalar(f, instr);
   case SpvOpConstantComposite:
   case SpvOpSpecConstantComposite:
      return freeze_composite(f, instr);
   default:
      return false;
   }
}

/* `ids` are of the size along each axis. */
static void
check_workgroup(struct freezer *f, const uint32_t *ids)
{
   uint64_t size[3];
   bool possible = true;
   for (unsigned i = 0; i < 3; i++) {
      const struct known *value = ids ? find(f, ids[i]) : NULL;
      f->effect.unknown_size |= !value;
      size[i] = value ? value->bits : 1;
      possible &= size[i] && size[i] <= MAX_WORKGROUP_SIZE;
   }

   const uint64_t invocations = size[0] * size[1] * size[2];
   f->effect.invocations = MAX2(f->effect.invocations, invocations);
   if (!possible || invocations > MAX_WORKGROUP_SIZE) {
      f->effect.error = ralloc_asprintf(
         f->mem_ctx, "a workgroup has %" PRIu64 " by %" PRIu64 " by %" PRIu64 " invocations",
         size[0], size[1], size[2]);
   }
}

/* A constant that is decorated as WorkgroupSize takes precedence over any execution mode. */
static void
check_workgroups(struct freezer *f, const struct nc_module *module, const char *entry)
{
   uint32_t function = 0;
   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      const SpvOp op = nc_spirv_opcode(instr);
      if (op == SpvOpEntryPoint && entry && !strcmp((const char *)&instr[3], entry) &&
          (instr[1] == SpvExecutionModelGLCompute || instr[1] == SpvExecutionModelKernel))
         function = instr[2];
      if (op == SpvOpDecorate && instr[2] == SpvDecorationBuiltIn &&
          instr[3] == SpvBuiltInWorkgroupSize && module->environment == NC_ENV_VULKAN) {
         const struct known *size = find(f, instr[1]);
         check_workgroup(f, size && size->composite ? size->composite + 3 : NULL);
         return;
      }
   }

   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      if (nc_spirv_opcode(instr) == SpvOpExecutionModeId &&
          instr[2] == SpvExecutionModeLocalSizeId && (!function || instr[1] == function))
         check_workgroup(f, instr + 3);
   }
}

struct nc_spec_effect
nc_spec_effect(void *mem_ctx, const struct nc_module *module, const char *entry)
{
   struct freezer f = {.mem_ctx = mem_ctx, .scratch = ralloc_context(NULL)};
   f.known = _mesa_hash_table_u64_create(f.scratch);
   util_dynarray_init(&f.out, f.scratch);
   nc_spirv_append(&f.out, module->words, NC_SPIRV_HEADER_WORDS);
   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      if (!freeze(&f, instr))
         nc_spirv_append(&f.out, instr, nc_spirv_length(instr));
   }

   check_workgroups(&f, module, entry);
   if (!f.effect.error) {
      const char *invalid = nc_spirv_validate(f.scratch, f.out.data, f.out.size / 4);
      if (invalid && !nc_spirv_validate(f.scratch, module->words, module->num_words))
         f.effect.error = ralloc_asprintf(mem_ctx, "it is %s", invalid);
   }
   ralloc_free(f.scratch);
   return f.effect;
}
