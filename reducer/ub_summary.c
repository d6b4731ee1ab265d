/* SPDX-License-Identifier: MIT */

#include "reducer/ub_summary.h"

#include "interp/run.h"
#include "validate/alignment/alignment.h"
#include "validate/refinement/refinement.h"
#include "ir/shader.h"

#define MOST_STEPS (16 << 20)
#define SPARE_STEPS 20000

static struct nc_check_context *
context_for(const struct nc_case *c, const struct nc_launch *launch)
{
   struct nc_check_context *ctx = rzalloc(NULL, struct nc_check_context);
   *ctx = (struct nc_check_context){
      .checks = NC_ALL_CHECKS,
      .launches = c->launches,
      .invent = c->invent && !launch,
      .seed = c->seed,
   };
   if (launch) {
      util_dynarray_init(&ctx->launches, ctx);
      nc_append(&ctx->launches, const struct nc_launch *, launch);
   }
   return ctx;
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
      nc_require_block_indices(impl);
      nc_foreach_block(block, impl) {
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
      nc_decode(snapshot, snapshot->shader, snapshot->interface, NULL, 0);
   const struct nc_run *run = nc_run(snapshot, program, launch, &options);
   return run->ending == NC_FINISHED ? run->steps + 1 : 0;
}

struct nc_ub_summary
nc_summarize_ub(const struct nc_case *c, const nir_shader *shader,
                const struct nc_interface *interface, const struct nc_launch *launch,
                const struct nc_ub_summary *known)
{
   struct nc_check_context *ctx = context_for(c, launch);
   struct nc_snapshot *snapshot = nc_snapshot_take(ctx, shader, interface);
   struct nc_verdict *verdict = nc_verdict_create(ctx);
   struct nc_ub_summary ub = {
      .false_claims = nc_count_false_claims(snapshot),
      .loops_without_exit = count_loops_without_exit(snapshot->shader),
   };

   const bool hopeless = known && !nc_ub_within(&ub, known);
   if (!hopeless && launch) {
      ub.steps = count_steps(snapshot, launch, known ? known->steps : 0);
      ub.not_run = !ub.steps;
   }
   if (!hopeless && !ub.not_run)
      ub.not_run = !nc_find_input_ub(ctx, snapshot, verdict);

   util_dynarray_foreach(&verdict->input_ub, struct nc_input_ub, fault) {
      const char *entry = ralloc_asprintf(ctx, "<%s>", fault->kind);
      if (!strstr(ub.faults, entry))
         strncat(ub.faults, entry, sizeof(ub.faults) - strlen(ub.faults) - 1);
   }
   ralloc_free(ctx);
   return ub;
}

bool
nc_ub_within(const struct nc_ub_summary *ub, const struct nc_ub_summary *known)
{
   for (const char *entry = strchr(ub->faults, '<'); entry; entry = strchr(entry + 1, '<')) {
      if (!memmem(known->faults, strlen(known->faults), entry, strcspn(entry, ">") + 1))
         return false;
   }
   return ub->false_claims <= known->false_claims &&
          ub->loops_without_exit <= known->loops_without_exit && ub->not_run <= known->not_run;
}

struct nc_launch *
nc_choose_launch(void *mem_ctx, const struct nc_case *c, const nir_shader *shader,
                 const struct nc_interface *interface)
{
   struct nc_check_context *ctx = context_for(c, NULL);
   ctx->invent &= !c->launches.size;
   const struct nc_launch *first = nc_first_launch(ctx, nc_snapshot_take(ctx, shader, interface));
   struct nc_launch *launch = first ? nc_launch_clone(mem_ctx, first) : NULL;
   ralloc_free(ctx);
   return launch;
}
