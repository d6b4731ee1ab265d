/* SPDX-License-Identifier: MIT */

/* An optimisation loop that ends takes a few rounds, or at worst about one for each instruction. So
 * a pass that has made progress SUSPECT_ROUNDS times is suspect, and the loop is endless if
 * that pass goes on for as many more rounds as the shader then had instructions, and a margin.
 *
 * Several passes make progress in such a loop, but most only clean up after the guilty one. That is
 * the one that has added the most instructions since it became suspect.
 */

#include "runner/crash/livelock.h"

#define SUSPECT_ROUNDS 100
#define MARGIN_ROUNDS 100

struct suspect {
   unsigned last_round;
   uint64_t added;
   struct nc_blame latest;
};

struct nc_livelock {
   /* By nc_step::pass_number. */
   unsigned rounds[NC_MAX_PASSES];
   struct suspect *suspects[NC_MAX_PASSES];
};

const struct nc_diagnostic nc_endless_loop = {
   .check = NC_CHECK_HANG,
   .kind = "loop",
   .message = "it reports progress round after round, so the loop around it never ends",
};

struct nc_livelock *
nc_livelock_create(void *mem_ctx)
{
   return rzalloc(mem_ctx, struct nc_livelock);
}

static const struct nc_blame *
find_guilty(const struct nc_livelock *livelock)
{
   const struct suspect *guilty = NULL;
   for (unsigned i = 0; i < NC_MAX_PASSES; i++) {
      const struct suspect *pass = livelock->suspects[i];
      if (pass && (!guilty || pass->added > guilty->added ||
                   (pass->added == guilty->added &&
                    strcmp(pass->latest.id.pass, guilty->latest.id.pass) < 0)))
         guilty = pass;
   }
   assert(guilty);
   return &guilty->latest;
}

bool
nc_livelock_note(struct nc_livelock *livelock, struct nc_shared_state *shared, unsigned pass_number,
                 unsigned before, unsigned after)
{
   const unsigned rounds = ++livelock->rounds[pass_number];
   if (rounds < SUSPECT_ROUNDS)
      return false;

   struct suspect *pass = livelock->suspects[pass_number];
   if (!pass) {
      pass = livelock->suspects[pass_number] = rzalloc(livelock, struct suspect);
      pass->last_round = SUSPECT_ROUNDS + MARGIN_ROUNDS + after;
      pass->latest = shared->blame;
   }
   pass->added += after > before ? after - before : 0;
   shared->livelock_blame = *find_guilty(livelock);
   return rounds == pass->last_round;
}
