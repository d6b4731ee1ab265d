/* SPDX-License-Identifier: MIT */

/* An optimisation loop that ends takes a few rounds, or at worst about one for each instruction. So
 * a pass that has made progress SUSPECT_ROUNDS times is suspect, and the loop is endless if
 * that pass goes on for as many more rounds as the shader then had instructions, and a margin.
 *
 * Several passes make progress in such a loop, but most only clean up after the guilty one. That is
 * the one that has added the most instructions since it became suspect.
 */

#include "runner/case/livelock.h"

#define SUSPECT_ROUNDS 100
#define MARGIN_ROUNDS 100

struct pass {
   unsigned rounds, last_round;
   uint64_t added;
   struct nc_blame latest;
};

struct nc_livelock {
   struct hash_table *passes;
};

const struct nc_diagnostic nc_endless_loop = {
   .check = NC_CHECK_HANG,
   .kind = "loop",
   .message = "it reports progress round after round, so the loop around it never ends",
};

struct nc_livelock *
nc_livelock_create(void *mem_ctx)
{
   struct nc_livelock *livelock = ralloc(mem_ctx, struct nc_livelock);
   livelock->passes = _mesa_string_hash_table_create(livelock);
   return livelock;
}

static const struct nc_blame *
find_guilty(const struct nc_livelock *livelock)
{
   const struct pass *guilty = NULL;
   hash_table_foreach(livelock->passes, entry) {
      const struct pass *pass = entry->data;
      if (pass->rounds >= SUSPECT_ROUNDS &&
          (!guilty || pass->added > guilty->added ||
           (pass->added == guilty->added &&
            strcmp(pass->latest.id.pass, guilty->latest.id.pass) < 0)))
         guilty = pass;
   }
   assert(guilty);
   return &guilty->latest;
}

bool
nc_livelock_note(struct nc_livelock *livelock, struct nc_shared_state *shared, unsigned before,
                 unsigned after)
{
   const struct nc_blame *step = &shared->blame;
   struct hash_entry *entry = _mesa_hash_table_search(livelock->passes, step->id.pass);
   if (!entry)
      entry = _mesa_hash_table_insert(livelock->passes, ralloc_strdup(livelock, step->id.pass),
                                      rzalloc(livelock, struct pass));

   struct pass *pass = entry->data;
   if (++pass->rounds < SUSPECT_ROUNDS)
      return false;
   if (pass->rounds == SUSPECT_ROUNDS) {
      pass->last_round = SUSPECT_ROUNDS + MARGIN_ROUNDS + after;
      pass->latest = *step;
   }
   pass->added += after > before ? after - before : 0;
   shared->livelock_blame = *find_guilty(livelock);
   return pass->rounds == pass->last_round;
}
