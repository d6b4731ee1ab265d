/* SPDX-License-Identifier: MIT */

/* Output that varies comes from the order of pointers, in a sort or a hash table. So the second run
 * gets other addresses, in another order, for everything that it allocates.
 */

#include "runner/case/second_run.h"

#include "ir/shader.h"
#include "runner/signature.h"

#include "util/rand_xor.h"

#define NUM_BLOCKS 384

struct second_run {
   struct nc_pipeline *pipeline;
   struct nc_shared_state *shared;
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

static void
blame(const struct second_run *run, const struct nc_step *step)
{
   nc_blame_set(&run->shared->blame, NC_AT_STEP, step);
   run->shared->blame.stages = nc_pipeline_stages_of(run->pipeline, step);
}

static void
begin_step(void *data, struct nc_step *step)
{
   struct second_run *run = data;
   blame(run, step);
   run->shared->phase = NC_IN_MESA;
}

static void
compare_next_hash(struct second_run *run, const struct nc_step *step)
{
   struct nc_shared_state *shared = run->shared;
   const struct nc_step_hash *first = &shared->hashes[run->compared];
   const nir_shader *shader = step->shaders[first->shader];
   if (!shader || nc_shader_hash(shader) != first->hash) {
      const struct nc_diagnostic diagnostic = {
         .check = NC_CHECK_CONTRACT,
         .kind = "varies",
         .message = "its output differs from run to run: does it depend on the order of pointers?",
      };
      blame(run, step);
      const struct nc_finding finding = nc_finding_create(run, &shared->blame, &diagnostic);
      nc_shared_state_add(shared, NC_LIST_FINDINGS, &finding);
      nc_shared_state_close(shared);
   }
   if (++run->compared == shared->num_hashes)
      nc_shared_state_close(shared);
}

static void
end_step(void *data, struct nc_step *step)
{
   struct second_run *run = data;
   nc_pipeline_follow(run->pipeline, step);
   run->steps_ended++;
   while (run->shared->hashes[run->compared].ordinal == run->steps_ended)
      compare_next_hash(run, step);
}

void
nc_second_run_start(struct nc_pipeline *pipeline, struct nc_shared_state *shared)
{
   struct second_run *run = rzalloc(NULL, struct second_run);
   run->pipeline = pipeline;
   run->shared = shared;
   run->observer = (struct nc_observer){
      .begin = begin_step,
      .end = end_step,
      .data = run,
   };
   perturb_heap(run);
   nc_add_observer(&run->observer);
}
