/* SPDX-License-Identifier: MIT */

#include "fuzz/coverage/feedback.h"

#include "fuzz/byte_stream.h"
#include "ir/shader.h"
#include "util/hash_table.h"

#define NUM_KINDS 2048

/* Of so many features of the pass in focus, the rarest is varied. */
#define TOURNAMENT_SIZE 12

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
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block)
            counts[kind_of(instr)] += sign;
      }
   }
}

void
nc_cover_start(void *data)
{
   nc_edges_record(&((struct nc_coverage *)data)->focus);
}

/* A kind of change is that there are more, or fewer, of one kind of instruction. */
void
nc_cover_step(void *data, const char *step, const struct nc_snapshot *before,
              const struct nc_snapshot *after)
{
   struct nc_coverage *coverage = data;
   const char *focus = coverage->focus_pass;
   const size_t length = strcspn(step, "#");
   if (!before || before == after ||
       (focus && (strncmp(step, focus, length) != 0 || focus[length])))
      return;

   int counts[NUM_KINDS] = {0};
   count_kinds(before->shader, counts, -1);
   count_kinds(after->shader, counts, 1);
   BITSET_WORD *features = focus ? coverage->focus.features : coverage->features;
   const unsigned num_features = focus ? NC_FOCUS_FEATURES : NC_FEATURES;
   const uint64_t pass = _mesa_hash_data(step, length);
   BITSET_SET(features, pass % num_features);
   for (unsigned kind = 0; kind < NUM_KINDS; kind++) {
      if (counts[kind]) {
         uint64_t key = pass << 32 | kind << 1 | (counts[kind] > 0);
         const unsigned feature = nc_splitmix64(&key) % num_features;
         BITSET_SET(features, feature);
      }
   }
}

/* These two return the run to vary, or NULL for a fresh one. */

static const struct nc_kept_run *
choose_in_partition(const struct nc_partition *partition, uint64_t *state)
{
   const unsigned kept = MIN2(partition->num_kept, NC_KEPT_PER_PARTITION);
   if (!kept || nc_splitmix64(state) % 3)
      return NULL;
   const struct nc_kept_run *a = &partition->kept[nc_splitmix64(state) % kept];
   const struct nc_kept_run *b = &partition->kept[nc_splitmix64(state) % kept];
   return a->score >= b->score ? a : b;
}

static const struct nc_kept_run *
choose_rare_feature(struct nc_focus_corpus *corpus, uint64_t *state)
{
   if (!corpus->num_seen || nc_splitmix64(state) % 3 == 0)
      return NULL;
   struct nc_kept_run *rarest = NULL;
   for (unsigned i = 0; i < TOURNAMENT_SIZE; i++) {
      struct nc_kept_run *kept =
         &corpus->by_feature[corpus->seen[nc_splitmix64(state) % corpus->num_seen]];
      rarest = rarest && rarest->score <= kept->score ? rarest : kept;
   }
   rarest->score++;
   return rarest;
}

static struct nc_recipe
plan(struct nc_feedback *feedback, uint64_t run)
{
   uint64_t state = feedback->seed;
   state = nc_splitmix64(&state) ^ run;
   state = nc_splitmix64(&state);
   const struct nc_kept_run *kept =
      feedback->has_focus ? choose_rare_feature(&feedback->focus, &state)
                          : choose_in_partition(&feedback->partitions[run % NC_PARTITIONS], &state);
   return kept ? nc_recipe_vary(kept->recipe, kept->read, nc_splitmix64(&state))
               : (struct nc_recipe){.seed = nc_splitmix64(&state)};
}

void
nc_feedback_init(struct nc_feedback *feedback, uint64_t seed, bool has_focus)
{
   memset(feedback, 0, sizeof(*feedback));
   feedback->seed = seed;
   feedback->has_focus = has_focus;
   for (unsigned run = 0; run < NC_WINDOW; run++)
      feedback->planned[run] = plan(feedback, run);
}

static void
keep_in_partition(struct nc_partition *partition, struct nc_kept_run run,
                  const BITSET_WORD *features)
{
   unsigned fresh = 0, all = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(partition->seen); i++) {
      fresh += util_bitcount(features[i] & ~partition->seen[i]);
      all += util_bitcount(features[i]);
      partition->seen[i] |= features[i];
   }
   /* A share and not a count, or the biggest and slowest cases would always win. */
   run.score = 1000 * fresh / (all + 8);
   if (fresh)
      partition->kept[partition->num_kept++ % NC_KEPT_PER_PARTITION] = run;
}

/* A later run takes a feature over if it leaves as much room for edits, so that what is varied
 * keeps changing.
 */
static void
keep_by_feature(struct nc_focus_corpus *corpus, struct nc_kept_run run, const BITSET_WORD *features)
{
   const unsigned num_seen = corpus->num_seen;
   unsigned feature;
   BITSET_FOREACH_SET(feature, features, NC_FOCUS_FEATURES) {
      struct nc_kept_run *kept = &corpus->by_feature[feature];
      if (!kept->score)
         corpus->seen[corpus->num_seen++] = feature;
      run.score = ++kept->score;
      if (run.score == 1 || run.recipe.num_edits <= MAX2(kept->recipe.num_edits, 2))
         *kept = run;
   }
   corpus->num_kept += corpus->num_seen > num_seen;
}

void
nc_feedback_take(struct nc_feedback *feedback, uint64_t run, const struct nc_coverage *coverage,
                 bool worth_keeping)
{
   const struct nc_kept_run kept = {feedback->planned[run % NC_WINDOW], .read = coverage->read};
   BITSET_OR(feedback->blocks, feedback->blocks, coverage->focus.blocks);
   if (worth_keeping && feedback->has_focus)
      keep_by_feature(&feedback->focus, kept, coverage->focus.features);
   else if (worth_keeping)
      keep_in_partition(&feedback->partitions[run % NC_PARTITIONS], kept, coverage->features);
   feedback->planned[run % NC_WINDOW] = plan(feedback, run + NC_WINDOW);
}

uint64_t
nc_feedback_num_kept(const struct nc_feedback *feedback)
{
   if (feedback->has_focus)
      return feedback->focus.num_kept;
   uint64_t count = 0;
   for (unsigned i = 0; i < NC_PARTITIONS; i++)
      count += feedback->partitions[i].num_kept;
   return count;
}
