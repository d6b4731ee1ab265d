/* SPDX-License-Identifier: MIT */

#include "fuzz/feedback.h"

#include "fuzz/byte_stream.h"
#include "util/hash_table.h"

#define NUM_KINDS 2048

/* How much of the input a shader and a pipeline mostly read. */
#define SHADER_BYTES 256
#define PIPELINE_BYTES 128

static void
fill(uint8_t *bytes, size_t size, uint64_t *state)
{
   for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
      const uint64_t word = nc_splitmix64(state);
      memcpy(bytes + at, &word, MIN2(sizeof(word), size - at));
   }
}

static void
edit(uint8_t bytes[NC_INPUT_BYTES], uint64_t state)
{
   const unsigned place = nc_splitmix64(&state) % SHADER_BYTES;
   switch (nc_splitmix64(&state) % 4) {
   case 0: /* another pipeline */
      fill(bytes + NC_INPUT_BYTES - PIPELINE_BYTES, PIPELINE_BYTES, &state);
      break;
   case 1: /* another ending for the shader */
      fill(bytes + place, SHADER_BYTES, &state);
      break;
   case 2: /* a few choices in the pipeline */
      fill(bytes + NC_INPUT_BYTES - 8 - place % (PIPELINE_BYTES / 2), 2, &state);
      break;
   default: /* a few in the shader */
      for (unsigned i = 0; i < 3; i++)
         fill(bytes + nc_splitmix64(&state) % SHADER_BYTES, 1, &state);
      break;
   }
}

void
nc_recipe_expand(const struct nc_recipe *recipe, uint8_t bytes[NC_INPUT_BYTES])
{
   uint64_t state = recipe->seed;
   fill(bytes, NC_INPUT_BYTES, &state);
   for (unsigned i = 0; i < recipe->num_edits; i++)
      edit(bytes, recipe->edits[i]);
}

/* Instructions are of one kind if they have the same operation, bit size and class of width. */
static unsigned
kind_of(nir_instr *instr)
{
   uint64_t key = instr->type;
   if (instr->type == nir_instr_type_alu)
      key |= nir_instr_as_alu(instr)->op << 8;
   else if (instr->type == nir_instr_type_intrinsic)
      key |= nir_instr_as_intrinsic(instr)->intrinsic << 8;
   else if (instr->type == nir_instr_type_deref)
      key |= nir_instr_as_deref(instr)->deref_type << 8;

   const nir_def *def = nir_instr_def(instr);
   if (def)
      key |= (uint64_t)def->bit_size << 32 | (uint64_t)(def->num_components > 1) << 40;
   return nc_splitmix64(&key) % NUM_KINDS;
}

static void
count_kinds(nir_shader *shader, int *counts, int sign)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block_unstructured(block, impl) {
         nir_foreach_instr(instr, block)
            counts[kind_of(instr)] += sign;
      }
   }
}

/* A kind of change is that there are more, or fewer, of one kind of instruction. */
void
nc_cover_step(void *data, const char *step, const struct nc_snapshot *before,
              const struct nc_snapshot *after)
{
   struct nc_coverage *coverage = data;
   if (!before || before == after)
      return;

   int counts[NUM_KINDS] = {0};
   count_kinds(before->shader, counts, -1);
   count_kinds(after->shader, counts, 1);
   const uint64_t pass = _mesa_hash_data(step, strcspn(step, "#"));
   BITSET_SET(coverage->features, pass % NC_FEATURES);
   for (unsigned kind = 0; kind < NUM_KINDS; kind++) {
      if (counts[kind]) {
         uint64_t key = pass << 32 | kind << 1 | (counts[kind] > 0);
         const unsigned feature = nc_splitmix64(&key) % NC_FEATURES;
         BITSET_SET(coverage->features, feature);
      }
   }
}

static struct nc_recipe
plan(const struct nc_feedback *feedback, uint64_t run)
{
   uint64_t state = feedback->seed;
   state = nc_splitmix64(&state) ^ run;
   state = nc_splitmix64(&state);
   const struct nc_partition *partition = &feedback->partitions[run % NC_PARTITIONS];
   const unsigned kept = MIN2(partition->num_kept, NC_KEPT_PER_PARTITION);
   if (!kept || nc_splitmix64(&state) % 3)
      return (struct nc_recipe){.seed = nc_splitmix64(&state)};

   /* The better of two. */
   const unsigned a = nc_splitmix64(&state) % kept, b = nc_splitmix64(&state) % kept;
   struct nc_recipe recipe =
      partition->kept[partition->kept[a].score >= partition->kept[b].score ? a : b].recipe;
   recipe.num_edits = MIN2(recipe.num_edits + 1, NC_MAX_EDITS);
   recipe.edits[recipe.num_edits - 1] = nc_splitmix64(&state);
   return recipe;
}

void
nc_feedback_init(struct nc_feedback *feedback, uint64_t seed)
{
   memset(feedback, 0, sizeof(*feedback));
   feedback->seed = seed;
   for (unsigned run = 0; run < NC_WINDOW; run++)
      feedback->planned[run] = plan(feedback, run);
}

void
nc_feedback_take(struct nc_feedback *feedback, uint64_t run, const struct nc_coverage *coverage)
{
   struct nc_partition *partition = &feedback->partitions[run % NC_PARTITIONS];
   unsigned fresh = 0, all = 0;
   for (unsigned i = 0; coverage && i < ARRAY_SIZE(coverage->features); i++) {
      fresh += util_bitcount(coverage->features[i] & ~partition->seen.features[i]);
      all += util_bitcount(coverage->features[i]);
      partition->seen.features[i] |= coverage->features[i];
   }
   if (fresh) {
      /* A share and not a count, or the biggest and slowest cases would always win. */
      const unsigned slot = partition->num_kept++ % NC_KEPT_PER_PARTITION;
      partition->kept[slot].recipe = feedback->planned[run % NC_WINDOW];
      partition->kept[slot].score = 1000 * fresh / (all + 8);
   }
   feedback->planned[run % NC_WINDOW] = plan(feedback, run + NC_WINDOW);
}

uint64_t
nc_feedback_num_kept(const struct nc_feedback *feedback)
{
   uint64_t count = 0;
   for (unsigned i = 0; i < NC_PARTITIONS; i++)
      count += feedback->partitions[i].num_kept;
   return count;
}
