/* SPDX-License-Identifier: MIT */

/* An application may never use the values that we invent, so they must not be able to raise a false
 * alarm. They have to leave a valid module that any device would take. Constants that an
 * instruction restricts further are not touched. And a fault that only they bring about is not
 * reported as the kernel's.
 */

#include "runner/case/spec_search.h"

#include "corpus/spirv/specialization.h"
#include "corpus/spirv/spirv.h"
#include "passes/chain/chain.h"
#include "support/process.h"

#include "util/set.h"

#define MAX_TRIES 32
#define MAX_HINTS 6
/* Vulkan's least maxComputeWorkGroupSize[2], and so also within its other limits. */
#define MAX_INVOCATIONS 64
#define MAX_ARRAY_LENGTH 4096

/* What the module does with one of its constants. */
struct use {
   bool fixed;
   unsigned num_hints;
   uint64_t hints[MAX_HINTS]; /* values on either side of what it is compared with */
};

struct search {
   void *mem_ctx;
   const struct nc_case *given;
   struct util_dynarray defaults; /* struct nc_spec_constant */
   unsigned count;
   struct use *uses;
   struct nc_spec_effect by_default;
   struct set *tried; /* each try's options */

   /* The first try that compared something. */
   struct nc_case c;
   struct nc_result *result;
   const char *options;
};

static const struct nc_spec_constant *
default_of(const struct search *s, unsigned index)
{
   return util_dynarray_element(&s->defaults, struct nc_spec_constant, index);
}

static struct use *
use_of(const struct search *s, uint32_t result)
{
   for (unsigned i = 0; i < s->count; i++) {
      if (default_of(s, i)->result == result)
         return &s->uses[i];
   }
   return NULL;
}

/* Fixes each constant that `id` is computed from. */
static void
fix(struct search *s, struct hash_table_u64 *computed, uint32_t id)
{
   const uint32_t *instr = _mesa_hash_table_u64_search(computed, id);
   if (!instr)
      return;

   _mesa_hash_table_u64_remove(computed, id);
   const SpvOp op = nc_spirv_opcode(instr);
   if (use_of(s, id))
      use_of(s, id)->fixed = true;
   for (unsigned i = op == SpvOpSpecConstantOp ? 4 : 3;
        op != SpvOpSpecConstant && i < nc_spirv_length(instr); i++)
      fix(s, computed, instr[i]);
}

/* The first word from which on a constant may be a lane, a cluster's size, a texel offset, an
 * alignment or the like. 0 if there is none.
 */
static unsigned
first_restricted_word(const uint32_t *instr)
{
   const SpvOp op = nc_spirv_opcode(instr);
   if (op == SpvOpDecorateId ||
       (op == SpvOpExecutionModeId && instr[2] != SpvExecutionModeLocalSizeId))
      return 3;
   if (op == SpvOpControlBarrier || op == SpvOpMemoryBarrier || op == SpvOpAssumeTrueKHR)
      return 1;
   if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
      return 6;
   if ((op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
       op == SpvOpGroupNonUniformRotateKHR ||
       (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageRead))
      return 5;
   return 0;
}

static void
add_hint(struct use *use, uint64_t value)
{
   if (use && use->num_hints < MAX_HINTS)
      use->hints[use->num_hints++] = value;
}

static void
note_comparison(struct search *s, struct hash_table_u64 *literals, SpvOp op, const uint32_t *ids)
{
   for (unsigned i = 0; op >= SpvOpIEqual && op <= SpvOpSLessThanEqual && i < 2; i++) {
      const uint32_t *other = _mesa_hash_table_u64_search(literals, ids[!i]);
      if (!other)
         continue;
      add_hint(use_of(s, ids[i]), other[3]);
      add_hint(use_of(s, ids[i]), other[3] + 1);
      if (op > SpvOpINotEqual && other[3])
         add_hint(use_of(s, ids[i]), other[3] - 1);
   }
}

static void
find_uses(struct search *s)
{
   const struct nc_module *module = s->given->pipeline.module;
   struct hash_table_u64 *computed = _mesa_hash_table_u64_create(s->mem_ctx);
   struct hash_table_u64 *literals = _mesa_hash_table_u64_create(s->mem_ctx);
   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      const SpvOp op = nc_spirv_opcode(instr);
      if (op == SpvOpConstant || (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstantOp))
         _mesa_hash_table_u64_insert(op == SpvOpConstant ? literals : computed, instr[2],
                                     (void *)instr);
   }

   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      const SpvOp op = nc_spirv_opcode(instr);
      for (unsigned i = first_restricted_word(instr); i && i < nc_spirv_length(instr); i++)
         fix(s, computed, instr[i]);
      for (unsigned i = 3; op == SpvOpSwitch && i < nc_spirv_length(instr); i += 2)
         add_hint(use_of(s, instr[1]), instr[i]);
      if (op == SpvOpSpecConstantOp)
         note_comparison(s, literals, instr[3], instr + 4);
      else
         note_comparison(s, literals, op, instr + 3);
   }
}

static bool
has_id(const struct util_dynarray *specs, uint32_t id)
{
   util_dynarray_foreach(specs, struct nc_spec, spec) {
      if (spec->id == id)
         return true;
   }
   return false;
}

/* Returns whether any constant is left to choose. Constants that share an id are left alone, and so
 * are those of a recorded pipeline, whose layout fits only the values that it has.
 */
static bool
begin(struct search *s)
{
   const struct nc_case *c = s->given;
   if (!c->specs || !c->invent || !c->pipeline.module->words || c->pipeline.module->recorded)
      return false;
   s->defaults = nc_spec_constants(s->mem_ctx, c->pipeline.module);
   s->count = util_dynarray_num_elements(&s->defaults, struct nc_spec_constant);
   if (!s->count)
      return false;

   s->uses = rzalloc_array(s->mem_ctx, struct use, s->count);
   find_uses(s);
   bool any = false;
   for (unsigned i = 0; i < s->count; i++) {
      const uint32_t id = default_of(s, i)->id;
      s->uses[i].fixed |= has_id(c->specs, id) || has_id(&c->pipeline.module->source->specs, id);
      for (unsigned j = 0; j < s->count; j++)
         s->uses[i].fixed |= j != i && default_of(s, j)->id == id;
      any |= !s->uses[i].fixed;
   }
   return any;
}

static bool
is_harmless(const struct search *s, const struct nc_case *c)
{
   const struct nc_spec_effect *before = &s->by_default;
   const struct nc_spec_effect now =
      nc_spec_effect(s->mem_ctx, c->pipeline.module, c->pipeline.entry->name);
   return !now.error && !now.unknown_size && now.num_undefined <= before->num_undefined &&
          (now.invocations <= MAX_INVOCATIONS || now.invocations == before->invocations) &&
          (now.longest_array <= MAX_ARRAY_LENGTH || now.longest_array <= before->longest_array);
}

/* The front end alone tells that, and takes a fraction of the time. */
static bool
may_compare(const struct search *s, struct nc_case c)
{
   if (c.pipeline.chain)
      return true;
   c.pipeline.chain = nc_chain_parse_known(s->mem_ctx, "");
   c.checks &= NC_RUNNING_CHECKS;
   c.until = (struct nc_goal){0};
   return nc_case_run(s->mem_ctx, &c)->compared;
}

static void
try_values(struct search *s, const uint64_t *values)
{
   if (s->result || s->tried->entries == MAX_TRIES || nc_interrupted())
      return;

   struct util_dynarray changed = nc_array(s->mem_ctx);
   char *options = ralloc_strdup(s->mem_ctx, "");
   for (unsigned i = 0; i < s->count; i++) {
      struct nc_spec_constant constant = *default_of(s, i);
      constant.bits = values[i] & BITFIELD64_MASK(nir_alu_type_get_type_size(constant.type));
      if (!s->uses[i].fixed && constant.bits != default_of(s, i)->bits) {
         nc_append(&changed, struct nc_spec_constant, constant);
         ralloc_asprintf_append(&options, " --spec %s", nc_spec_text(s->mem_ctx, &constant));
      }
   }
   if (!changed.size || _mesa_set_search(s->tried, options))
      return;
   _mesa_set_add(s->tried, options);

   /* A header's tests are written for the defaults. */
   struct nc_case c = *s->given;
   c.pipeline.module = nc_module_with_constants(s->mem_ctx, c.pipeline.module, &changed);
   c.strict_kernels = false;
   util_dynarray_init(&c.launches, NULL);
   if (!is_harmless(s, &c) || !may_compare(s, c))
      return;

   struct nc_result *result = nc_case_run(s->mem_ctx, &c);
   const bool found = result->findings.size && !c.pipeline.chain;
   if ((result->compared || found) && result->status != NC_SKIP && result->status != NC_BAD_INPUT) {
      s->c = c;
      s->result = result;
      s->options = options;
   }
}

enum booleans {
   AS_THEY_ARE,
   ALL_TRUE,
   ALL_FALSE,
};

/* Gives `number` to each number that is zero, or to all. */
static void
fill(const struct search *s, uint64_t *values, unsigned number, bool all, enum booleans booleans)
{
   for (unsigned i = 0; i < s->count; i++) {
      const struct nc_spec_constant *constant = default_of(s, i);
      const unsigned size = nir_alu_type_get_type_size(constant->type);
      const nir_alu_type base = nir_alu_type_get_base_type(constant->type);
      values[i] = constant->bits;
      if (constant->type == nir_type_bool1 && booleans != AS_THEY_ARE)
         values[i] = booleans == ALL_TRUE;
      else if ((base == nir_type_int || base == nir_type_uint) && (all || !values[i]))
         values[i] = number;
      else if (base == nir_type_float && (all || !values[i]))
         values[i] = nir_const_value_as_uint(nir_const_value_for_float(number, size), size);
   }
}

/* Each constant by itself takes the values that the code tells apart, and then all do at once. */
static void
try_hints(struct search *s, uint64_t *values)
{
   for (unsigned i = 0; i < s->count; i++) {
      const uint64_t kept = values[i];
      if (default_of(s, i)->type == nir_type_bool1) {
         values[i] = !kept;
         try_values(s, values);
      }
      for (unsigned h = 0; h < s->uses[i].num_hints; h++) {
         values[i] = s->uses[i].hints[h];
         try_values(s, values);
      }
      values[i] = kept;
   }
   for (unsigned i = 0; i < s->count; i++)
      values[i] = s->uses[i].num_hints ? s->uses[i].hints[0] : values[i];
   try_values(s, values);
}

static void
run_search(struct search *s)
{
   static const unsigned numbers[] = {4, 1, 2, 16, 64};
   const struct nc_pipeline *pipeline = &s->given->pipeline;
   uint64_t *values = ralloc_array(s->mem_ctx, uint64_t, s->count);
   s->by_default = nc_spec_effect(s->mem_ctx, pipeline->module, pipeline->entry->name);
   s->tried = _mesa_set_create(s->mem_ctx, _mesa_hash_string, _mesa_key_string_equal);

   for (enum booleans booleans = AS_THEY_ARE; booleans <= ALL_FALSE; booleans++) {
      fill(s, values, numbers[0], false, booleans);
      try_values(s, values);
   }
   for (unsigned i = 0; i < 2 * ARRAY_SIZE(numbers); i++) {
      fill(s, values, numbers[i / 2], true, i % 2 ? ALL_TRUE : AS_THEY_ARE);
      try_values(s, values);
   }
   for (enum booleans booleans = AS_THEY_ARE; booleans <= ALL_TRUE; booleans++) {
      fill(s, values, numbers[0], false, booleans);
      try_hints(s, values);
   }
}

static bool
leaves_nothing_to_compare(const struct nc_case *c, const struct nc_result *result)
{
   return (c->checks & NC_RUNNING_CHECKS) && !c->test && !result->compared &&
          (result->changed || result->status == NC_SKIP) && result->status != NC_CRASH &&
          result->status != NC_TIMEOUT && result->status != NC_BAD_INPUT &&
          !(c->until.signature && nc_result_find(result, c->until.signature));
}

static void
merge(struct nc_result *second, const struct nc_result *first, const char *options)
{
   struct util_dynarray findings = nc_array(second);
   util_dynarray_append_dynarray(&findings, &first->findings);
   util_dynarray_foreach(&second->findings, struct nc_finding, finding) {
      finding->message = ralloc_asprintf(second, "%s (with%s)", finding->message, options);
      if (!nc_result_find(first, finding->signature))
         nc_append(&findings, struct nc_finding, *finding);
   }

   if (first->status == NC_FAIL && !second->findings.size && !second->own_failure)
      second->status = NC_FAIL;
   const char *reason =
      *second->reason || first->status != NC_FAIL ? second->reason : first->reason;
   second->reason =
      ralloc_asprintf(second, "%s%srun with%s, as the defaults leave nothing to compare", reason,
                      *reason ? "; " : "", options);
   second->findings = findings;
   second->faults = first->faults;
   second->seconds += first->seconds;
}

struct nc_result *
nc_case_run_any_spec(void *mem_ctx, struct nc_case *c)
{
   struct nc_result *first = nc_case_run(mem_ctx, c);
   struct search s = {.mem_ctx = ralloc_context(NULL), .given = c};
   if (leaves_nothing_to_compare(c, first) && begin(&s))
      run_search(&s);

   struct nc_result *result = s.result ? s.result : first;
   if (s.result) {
      ralloc_steal(mem_ctx, result);
      ralloc_steal(result, first);
      ralloc_steal(result, (void *)s.c.pipeline.module);
      merge(result, first, s.options);
      if (c->until.signature || !first->findings.size)
         *c = s.c;
   }
   ralloc_free(s.mem_ctx);
   return result;
}

void
nc_case_choose_spec(void *mem_ctx, struct nc_case *c, const char *signature)
{
   if (!begin(&(struct search){.mem_ctx = mem_ctx, .given = c}))
      return;
   const struct nc_goal until = c->until;
   c->until = nc_goal_parse(signature);
   nc_case_run_any_spec(mem_ctx, c);
   c->until = until;
}
