/* SPDX-License-Identifier: MIT */

/* Each delta's items are cut into a number of parts, and each part is tried in turn. That number
 * doubles only when every delta has had its go, so no delta is tried item by item on something
 * large that another would cut down in a few tries. The search ends with a sweep in which each
 * single change of each delta fails.
 */

#include "reducer/search.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/macros.h"
#include "support/process.h"

/* At most this share of the time goes into saving. */
#define SAVING_SHARE 0.1
/* Seconds between reports of progress. */
#define TERMINAL_PERIOD 0.1
#define LOG_PERIOD 5.0

struct run {
   struct nc_search *search;
   struct hash_table_u64 *tried;
   enum nc_stop stop;
   bool unsaved, terminal, line_open;
   double next_save, next_report;
   unsigned first_size;
};

const char *
nc_stop_text(enum nc_stop stop)
{
   static const char *const texts[] = {
      [NC_STOP_MINIMAL] = "no single change keeps the finding",
      [NC_STOP_TIME] = "the time ran out",
      [NC_STOP_INTERRUPTED] = "interrupted",
      [NC_STOP_DIED] = "the reducer's own process died",
   };
   return texts[stop];
}

static bool
stopped(struct run *run)
{
   if (nc_interrupted())
      run->stop = NC_STOP_INTERRUPTED;
   else if (run->search->deadline > 0 && nc_now() >= run->search->deadline)
      run->stop = NC_STOP_TIME;
   return run->stop != NC_STOP_MINIMAL;
}

static void
save(struct run *run)
{
   const struct nc_search *search = run->search;
   if (!run->unsaved || !search->save)
      return;

   const double start = nc_now();
   search->save(search->data, search->best);
   run->unsaved = false;
   run->next_save = start + (nc_now() - start) / SAVING_SHARE;
}

static void
report(struct run *run, unsigned delta)
{
   const struct nc_search *search = run->search;
   if (!search->progress || nc_now() < run->next_report)
      return;

   fprintf(stderr, "%sreducing the %s: %u of %u %s left after %u tries (%s)%s",
           run->terminal ? "\r" : "", search->domain->name, search->best->size, run->first_size,
           search->domain->unit, search->tries, search->domain->delta_name(delta),
           run->terminal ? "\033[K" : "\n");
   run->line_open = run->terminal;
   run->next_report = nc_now() + (run->terminal ? TERMINAL_PERIOD : LOG_PERIOD);
}

static bool
is_simpler(const struct nc_variant *variant, const struct nc_variant *than)
{
   for (unsigned i = 0; i < NC_COST_TERMS; i++) {
      if (variant->cost[i] != than->cost[i])
         return variant->cost[i] < than->cost[i];
   }
   return false;
}

static bool
is_new(struct run *run, const struct nc_variant *variant)
{
   if (_mesa_hash_table_u64_search(run->tried, variant->hash))
      return false;
   _mesa_hash_table_u64_insert(run->tried, variant->hash, run);
   return true;
}

static bool
attempt(struct run *run, unsigned delta, unsigned begin, unsigned end)
{
   struct nc_search *search = run->search;
   if (nc_now() >= run->next_save)
      save(run);
   report(run, delta);

   struct nc_oracle oracle = {.begin = begin, .end = end};
   struct nc_variant *variant = search->domain->apply(search->best, delta, &oracle);
   const bool worth_trying = variant && is_simpler(variant, search->best) && is_new(run, variant);
   search->tries += worth_trying;
   if (!worth_trying || !search->keeps(search->data, variant)) {
      ralloc_free(variant);
      return false;
   }

   ralloc_free(search->best);
   search->best = variant;
   run->unsaved = true;
   return true;
}

struct round {
   unsigned parts;
   bool improved;
   bool single; /* every part was one item */
};

unsigned
nc_count_items(const struct nc_domain *domain, struct nc_variant *variant, unsigned delta)
{
   struct nc_oracle oracle = {0};
   struct nc_variant *copy = domain->apply(variant, delta, &oracle);
   const unsigned count = copy ? oracle.next : 0;
   ralloc_free(copy);
   return count;
}

/* Goes from the last item to the first, as a use comes after what it uses. */
static void
sweep(struct run *run, unsigned delta, struct round *round)
{
   const struct nc_search *search = run->search;
   unsigned count = nc_count_items(search->domain, search->best, delta);
   const unsigned chunk = DIV_ROUND_UP(count, round->parts);
   round->single &= chunk <= 1;

   for (unsigned end = count; end > 0 && !stopped(run);) {
      const unsigned begin = end - MIN2(chunk, end);
      const unsigned size = search->best->size;
      if (!attempt(run, delta, begin, end)) {
         end = begin;
         continue;
      }

      /* Items that were changed in place may take the change again, as in halving. Those that a
       * removal lays bare must wait, or a long chain would be peeled off one try at a time.
       */
      const unsigned left = nc_count_items(search->domain, search->best, delta);
      if (left < count || search->best->size != size)
         end = MIN2(begin, left);
      count = left;
      round->improved = true;
   }
}

static bool
shrank_well(const struct run *run, unsigned from)
{
   return run->search->best->size < from - from / 4 && run->search->best->size < from;
}

static void
narrow_down(struct run *run, unsigned num_deltas, bool until_minimal)
{
   for (unsigned parts = 1; !stopped(run);) {
      struct round round = {.parts = parts, .single = true};
      const unsigned size_before = run->search->best->size;
      for (unsigned delta = 0; delta < num_deltas && !stopped(run); delta++) {
         unsigned size;
         do {
            size = run->search->best->size;
            sweep(run, delta, &round);
         } while (shrank_well(run, size));
      }

      if (round.single && !(round.improved && until_minimal))
         return;
      if (!round.single && !shrank_well(run, size_before))
         parts *= 2;
   }
}

enum nc_stop
nc_search_run(struct nc_search *search)
{
   struct run run = {
      .search = search,
      .tried = _mesa_hash_table_u64_create(NULL),
      .terminal = isatty(STDERR_FILENO),
      .first_size = search->best->size,
   };
   run.next_report = nc_now() + (run.terminal ? 0 : LOG_PERIOD);

   const struct nc_domain *domain = search->domain;
   for (unsigned delta = 0; domain->last_coarse && delta < domain->num_deltas; delta++) {
      if (!strcmp(domain->delta_name(delta), domain->last_coarse))
         narrow_down(&run, delta + 1, false);
   }
   narrow_down(&run, domain->num_deltas, true);

   save(&run);
   if (run.line_open)
      fputs("\r\033[K", stderr);
   _mesa_hash_table_u64_destroy(run.tried);
   return run.stop;
}
