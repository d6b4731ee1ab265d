/* SPDX-License-Identifier: MIT */

/* Output that varies comes from the order of pointers, in a sort or a hash table. So the second run
 * gets other addresses, in another order, for everything that it allocates.
 */

#include "runner/second_run.h"

#include "ir/shader.h"
#include "runner/signature.h"

#include "util/rand_xor.h"

#define NUM_BLOCKS 384

struct second_run {
   const struct nc_case *c;
   struct nc_pipeline *pipeline;
   struct nc_journal *journal;
   struct nc_observer observer;
   unsigned steps_ended, compared;
   void *blocks[NUM_BLOCKS];
};

/* Leaves holes of many sizes, which malloc hands out last freed first. */
static void
perturb_heap(struct second_run *run)
{
   uint64_t state[2];
   s_rand_xorshift128plus(state, false);
   for (unsigned i = 0; i < NUM_BLOCKS; i++) {
      const uint64_t random = rand_xorshift128plus(state);
      run->blocks[i] = malloc(16 + (random >> 8) % (random % 32 ? 512 : 65536));
   }
   for (unsigned i = 0; i < NUM_BLOCKS; i++) {
      void **block = &run->blocks[rand_xorshift128plus(state) % NUM_BLOCKS];
      free(*block);
      *block = NULL;
   }
}

static bool
skip_step(void *data, const struct nc_step *step)
{
   const struct second_run *run = data;
   return run->c->skip_step(run->c->data, step);
}

static void
begin_step(void *data, struct nc_step *step)
{
   struct second_run *run = data;
   nc_blame_set(&run->journal->blame, "", step);
   run->journal->party = NC_IN_MESA;
}

static void
end_step(void *data, struct nc_step *step)
{
   struct second_run *run = data;
   struct nc_journal *journal = run->journal;
   const struct nc_step_hash *first = &journal->hashes[run->compared];
   nc_pipeline_follow(run->pipeline, step);
   if (++run->steps_ended != first->ordinal)
      return;

   if (nc_shader_hash(step->shader) != first->hash) {
      const struct nc_problem problem = {
         .check = NC_CHECK_CONTRACT,
         .kind = "varies",
         .message = "its output differs from run to run: does it depend on the order of pointers?",
      };
      nc_blame_set(&journal->blame, "", step);
      const struct nc_finding finding = nc_finding_create(run, &journal->blame, &problem);
      nc_journal_add(journal, NC_LIST_FINDINGS, &finding);
      nc_journal_close(journal);
   }
   if (++run->compared == journal->num_hashes)
      nc_journal_close(journal);
}

const struct nc_observer *
nc_second_run_start(const struct nc_case *c, struct nc_pipeline *pipeline,
                    struct nc_journal *journal)
{
   struct second_run *run = rzalloc(NULL, struct second_run);
   run->c = c;
   run->pipeline = pipeline;
   run->journal = journal;
   run->observer = (struct nc_observer){
      .skip = c->skip_step ? skip_step : NULL,
      .begin = begin_step,
      .end = end_step,
      .data = run,
   };
   perturb_heap(run);
   return &run->observer;
}
