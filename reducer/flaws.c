/* SPDX-License-Identifier: MIT */

#include "reducer/flaws.h"

#include "validate/alignment.h"
#include "validate/exec/run.h"

#define MOST_STEPS (16 << 20)
#define SPARE_STEPS 20000

static struct nc_subject *
subject_for(const struct nc_case *c, const struct nc_launch *launch)
{
   struct nc_subject *subject = rzalloc(NULL, struct nc_subject);
   *subject = (struct nc_subject){
      .checks = NC_ALL_CHECKS,
      .launches = c->launches,
      .invent = c->invent && !launch,
      .seed = c->seed,
   };
   if (launch) {
      util_dynarray_init(&subject->launches, subject);
      nc_append(&subject->launches, const struct nc_launch *, launch);
   }
   return subject;
}

static bool
has_exit(nir_cf_node *loop)
{
   const nir_block *first = nir_cf_node_cf_tree_first(loop), *last = nir_cf_node_cf_tree_last(loop);
   nir_foreach_block_in_cf_node(block, loop) {
      if (block->successors[0]->index < first->index || block->successors[0]->index > last->index)
         return true;
   }
   return false;
}

static unsigned
count_loops_without_exit(nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_function_impl(impl, shader) {
      nir_metadata_require(impl, nir_metadata_block_index);
      nir_foreach_block_unstructured(block, impl) {
         nir_loop *loop = nir_block_get_following_loop(block);
         count += loop && !has_exit(&loop->cf_node);
      }
   }
   return count;
}

/* Returns 0 unless the run ends. A loop that has lost its bound must not take long to tell. */
static uint64_t
count_steps(struct nc_snapshot *snapshot, const struct nc_launch *launch, uint64_t steps_before)
{
   const struct nc_run_options options = {
      .max_steps = steps_before ? 2 * steps_before + SPARE_STEPS : MOST_STEPS,
   };
   const struct nc_program *program =
      nc_decode(snapshot, snapshot->shader, snapshot->bindings, NULL, 0);
   const struct nc_run *run = nc_run(snapshot, program, launch, &options);
   return run->ending == NC_FINISHED ? run->steps + 1 : 0;
}

struct nc_flaws
nc_find_flaws(const struct nc_case *c, const nir_shader *shader, const struct nc_bindings *bindings,
              const struct nc_launch *launch, const struct nc_flaws *known)
{
   struct nc_subject *subject = subject_for(c, launch);
   struct nc_snapshot *snapshot = nc_snapshot_take(subject, shader, bindings);
   struct nc_verdict *verdict = nc_verdict_create(subject);
   struct nc_flaws flaws = {
      .false_claims = nc_count_false_claims(snapshot),
      .loops_without_exit = count_loops_without_exit(snapshot->shader),
   };

   const bool hopeless = known && !nc_flaws_within(&flaws, known);
   if (!hopeless && launch) {
      flaws.steps = count_steps(snapshot, launch, known ? known->steps : 0);
      flaws.not_run = !flaws.steps;
   }
   if (!hopeless && !flaws.not_run) {
      nc_find_kernel_faults(subject, snapshot, verdict);
      flaws.not_run = verdict->not_compared;
   }

   util_dynarray_foreach(&verdict->faults, struct nc_kernel_fault, fault) {
      const char *entry = ralloc_asprintf(subject, "<%s>", fault->kind);
      if (!strstr(flaws.faults, entry))
         strncat(flaws.faults, entry, sizeof(flaws.faults) - strlen(flaws.faults) - 1);
   }
   ralloc_free(subject);
   return flaws;
}

bool
nc_flaws_within(const struct nc_flaws *flaws, const struct nc_flaws *known)
{
   for (const char *entry = strchr(flaws->faults, '<'); entry; entry = strchr(entry + 1, '<')) {
      if (!memmem(known->faults, strlen(known->faults), entry, strcspn(entry, ">") + 1))
         return false;
   }
   return flaws->false_claims <= known->false_claims &&
          flaws->loops_without_exit <= known->loops_without_exit &&
          flaws->not_run <= known->not_run;
}

struct nc_launch *
nc_choose_launch(void *mem_ctx, const struct nc_case *c, const nir_shader *shader,
                 const struct nc_bindings *bindings)
{
   struct nc_subject *subject = subject_for(c, NULL);
   subject->invent &= !c->launches.size;
   const struct nc_launch *first =
      nc_first_launch(subject, nc_snapshot_take(subject, shader, bindings));
   struct nc_launch *launch = first ? nc_launch_clone(mem_ctx, first) : NULL;
   ralloc_free(subject);
   return launch;
}
