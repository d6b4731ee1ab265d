/* SPDX-License-Identifier: MIT */

/* An optimisation loop that ends takes a few rounds, or at worst about one for each instruction. So
 * a pass that has made progress SUSPECT_ROUNDS times starts a watch, and the loop is endless if
 * that pass goes on for as many more rounds as the shader then had instructions, and a margin.
 *
 * Several passes make progress in such a loop, but most only tidy up after the guilty one. That is
 * the one that has added the most instructions during the watch.
 */

#include "runner/spin.h"

#include "util/hash_table.h"

#define SUSPECT_ROUNDS 100
#define MARGIN_ROUNDS 100

struct pass {
   unsigned rounds, last_round;
   uint64_t added;
   struct nc_blame latest;
};

struct nc_spin {
   struct hash_table *passes;
};

const struct nc_problem nc_endless_loop = {
   .check = NC_CHECK_HANG,
   .kind = "loop",
   .message = "it reports progress round after round, so the loop around it never ends",
};

struct nc_spin *
nc_spin_create(void *mem_ctx)
{
   struct nc_spin *spin = ralloc(mem_ctx, struct nc_spin);
   spin->passes = _mesa_string_hash_table_create(spin);
   return spin;
}

static const struct nc_blame *
find_guilty(const struct nc_spin *spin)
{
   const struct pass *guilty = NULL;
   hash_table_foreach(spin->passes, entry) {
      const struct pass *pass = entry->data;
      if (pass->rounds >= SUSPECT_ROUNDS &&
          (!guilty || pass->added > guilty->added ||
           (pass->added == guilty->added && strcmp(pass->latest.pass, guilty->latest.pass) < 0)))
         guilty = pass;
   }
   assert(guilty);
   return &guilty->latest;
}

bool
nc_spin_note(struct nc_spin *spin, struct nc_journal *journal, unsigned before, unsigned after)
{
   const struct nc_blame *step = &journal->blame;
   struct hash_entry *entry = _mesa_hash_table_search(spin->passes, step->pass);
   if (!entry)
      entry = _mesa_hash_table_insert(spin->passes, ralloc_strdup(spin, step->pass),
                                      rzalloc(spin, struct pass));

   struct pass *pass = entry->data;
   if (++pass->rounds < SUSPECT_ROUNDS)
      return false;
   if (pass->rounds == SUSPECT_ROUNDS) {
      pass->last_round = SUSPECT_ROUNDS + MARGIN_ROUNDS + after;
      pass->latest = *step;
   }
   pass->added += after > before ? after - before : 0;
   journal->spinner = *find_guilty(spin);
   return pass->rounds == pass->last_round;
}
