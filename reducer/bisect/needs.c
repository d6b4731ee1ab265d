/* SPDX-License-Identifier: MIT */

/* The reducer's engine does the search. Whole call sites go before single steps, so that a pass in
 * a loop is free to do its work in an earlier round.
 */

#include "reducer/bisect/needs.h"

#include "support/process.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

enum delta {
   IDLE_SITES,
   SITES,
   STEPS
};

struct selection {
   struct nc_variant variant;
   const struct nc_needs_search *search;
   bool keep[];
};

/* The first step makes the shader, and cannot be skipped. */
static bool
is_optional(const struct nc_needs_search *search, unsigned i)
{
   return i > 0 && !(search->goal && search->log->steps[i].site == search->goal->site);
}

static struct selection *
select_steps(const struct nc_needs_search *search, const bool *keep)
{
   const unsigned length = search->log->length;
   struct selection *selection = rzalloc_size(NULL, sizeof(*selection) + length);
   selection->search = search;
   for (unsigned i = 0; i < length; i++)
      selection->keep[i] = !keep || keep[i];
   return selection;
}

static struct nc_variant *
measure(struct selection *selection)
{
   const unsigned length = selection->search->log->length;
   for (unsigned i = 0; i < length; i++)
      selection->variant.size += selection->keep[i];
   selection->variant.cost[0] = selection->variant.size;
   selection->variant.hash = XXH64(selection->keep, length, 0);
   return &selection->variant;
}

static struct nc_variant *
apply(struct nc_variant *variant, unsigned delta, struct nc_oracle *oracle)
{
   const struct nc_needs_search *search = ((struct selection *)variant)->search;
   const struct nc_step_log *log = search->log;
   struct selection *selection = select_steps(search, ((struct selection *)variant)->keep);

   /* What is to become of each site: `kept` or `dropped`. */
   static char kept, dropped;
   struct hash_table_u64 *fates = _mesa_hash_table_u64_create(NULL);
   for (unsigned i = 0; delta == IDLE_SITES && i < log->length; i++) {
      if (log->steps[i].changed)
         _mesa_hash_table_u64_insert(fates, log->steps[i].site, &kept);
   }

   for (unsigned i = 0; i < log->length; i++) {
      if (!selection->keep[i] || !is_optional(search, i))
         continue;
      char *fate = delta == STEPS ? NULL : _mesa_hash_table_u64_search(fates, log->steps[i].site);
      if (!fate)
         fate = nc_picks(oracle) ? &dropped : &kept;
      _mesa_hash_table_u64_insert(fates, log->steps[i].site, fate);
      selection->keep[i] = fate == &kept;
   }
   _mesa_hash_table_u64_destroy(fates);
   return measure(selection);
}

static const char *
delta_name(unsigned delta)
{
   return delta == IDLE_SITES ? "idle-calls" : delta == SITES ? "calls" : "steps";
}

static bool
keeps(void *data, struct nc_variant *variant)
{
   const struct nc_needs_search *search = data;
   return search->judge(search->data, ((struct selection *)variant)->keep) == NC_BAD;
}

static enum nc_need
need_for(const struct nc_needs_search *search, const struct selection *best, unsigned step)
{
   const struct nc_step_log *log = search->log;
   const struct nc_step_record *step_record = &log->steps[step];
   if (!best->keep[step] || !is_optional(search, step) ||
       (search->whole_sites && step_record->visit))
      return NC_NOT_NEEDED;
   if (search->stop != NC_STOP_MINIMAL || nc_interrupted())
      return NC_NEEDED_TO_FAIL;

   struct selection *without = select_steps(search, best->keep);
   for (unsigned i = 0; i < log->length; i++)
      without->keep[i] &= search->whole_sites ? log->steps[i].site != step_record->site : i != step;
   const enum nc_judgement judgement = search->judge(search->data, without->keep);
   ralloc_free(without);
   return judgement == NC_UNTESTABLE ? NC_NEEDED_TO_RUN : NC_NEEDED_TO_FAIL;
}

enum nc_need *
nc_find_needs(void *mem_ctx, struct nc_needs_search *search)
{
   const struct nc_domain domain = {
      .name = "pipeline",
      .unit = "steps",
      .num_deltas = search->whole_sites ? SITES + 1 : STEPS + 1,
      .last_coarse = delta_name(SITES),
      .delta_name = delta_name,
      .apply = apply,
   };
   struct nc_search engine = {
      .domain = &domain,
      .best = measure(select_steps(search, NULL)),
      .keeps = keeps,
      .data = search,
      .deadline = search->deadline,
      .progress = true,
   };
   search->stop = nc_search_run(&engine);

   enum nc_need *needs = ralloc_array(mem_ctx, enum nc_need, search->log->length);
   for (unsigned i = 0; i < search->log->length; i++)
      needs[i] = need_for(search, (struct selection *)engine.best, i);
   ralloc_free(engine.best);
   return needs;
}
