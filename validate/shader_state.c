/* SPDX-License-Identifier: MIT */

#include "validate/shader_state.h"

#include "ir/interface/hardware.h"
#include "ir/prefetch/prefetch.h"
#include "ir/shader.h"

/* A process runs one case, and a ralloc destructor gets no context. */
static struct list_head states = {&states, &states};
static struct nc_shader_state *newest;
static enum nc_tracking_mode tracking_mode;

void
nc_set_tracking_mode(enum nc_tracking_mode next)
{
   tracking_mode = next;
}

static void
drop(struct nc_shader_state *state)
{
   list_del(&state->link);
   if (state != newest)
      ralloc_free(state);
}

static void
forget_shader(void *shader)
{
   list_for_each_entry_safe(struct nc_shader_state, state, &states, link) {
      if (state->shader == shader)
         drop(state);
   }
}

struct nc_shader_state *
nc_shader_state_of(nir_shader *shader, unsigned depth)
{
   list_for_each_entry(struct nc_shader_state, state, &states, link) {
      if (state->shader == shader && state->depth == depth)
         return state;
   }

   struct nc_shader_state *state = rzalloc(NULL, struct nc_shader_state);
   state->shader = shader;
   state->depth = depth;
   util_dynarray_init(&state->survey.aligned, state);
   list_add(&state->link, &states);
   ralloc_set_destructor(shader, forget_shader);
   return state;
}

void
nc_shader_state_drop(const nir_shader *shader, unsigned depth)
{
   list_for_each_entry_safe(struct nc_shader_state, state, &states, link) {
      if (state->shader == shader && state->depth == depth)
         drop(state);
   }
}

static uint64_t
fingerprint_of(const nir_shader *shader)
{
   return tracking_mode == NC_FULL_MODE ? nc_shader_fingerprint(shader) : nc_shader_stamp(shader);
}

bool
nc_shader_state_changed(struct nc_shader_state *state, bool progress)
{
   if (!state->valid)
      return progress;

   const uint64_t last_fingerprint = state->fingerprint, last_hash = state->survey.hash;
   state->fingerprint = fingerprint_of(state->shader);
   /* A sign also moves when an instruction is replaced by its twin, so the hash decides. */
   if (state->fingerprint != last_fingerprint || progress)
      nc_shader_survey(state->shader, &state->survey);
   return state->survey.hash != last_hash;
}

bool
nc_shader_state_any_behind(void)
{
   list_for_each_entry(struct nc_shader_state, state, &states, link) {
      if (state->valid && nc_shader_state_changed(state, true))
         return true;
   }
   return false;
}

uint64_t
nc_shader_state_sole_hash(void)
{
   if (!list_is_singular(&states))
      return 0;
   const struct nc_shader_state *state = list_first_entry(&states, struct nc_shader_state, link);
   return state->valid ? state->survey.hash : 0;
}

struct nc_snapshot *
nc_shader_state_advance(struct nc_shader_state *state, const struct nc_interface *interface)
{
   struct nc_snapshot *old = state->snapshot;
   if (!state->valid) {
      state->fingerprint = fingerprint_of(state->shader);
      nc_shader_survey(state->shader, &state->survey);
   }
   state->valid = true;
   state->instructions = state->survey.instructions;
   if (tracking_mode != NC_FAST_MODE_BARE) {
      nc_prefetch_for_size(state->survey.instructions + state->survey.blocks);
      state->snapshot = nc_snapshot_take(state, state->shader, interface);
      state->snapshot->instructions = state->instructions;
   }
   if (!state->depth)
      newest = state;
   return old;
}

/* What the checks have cached is about the old neighbours, so it is a new snapshot. So it is
 * once a driver has decided on the hardware's state, which both sides of the next step run with.
 */
void
nc_shader_state_relink(struct nc_shader_state *state, const struct nc_interface *interface)
{
   struct nc_snapshot *old = state->snapshot;
   if (!old)
      return;
   struct nc_interface relinked = *old->interface;
   if (!nc_take_hardware_state(&relinked, interface) &&
       relinked.neighbours == interface->neighbours)
      return;

   relinked.neighbours = interface->neighbours;
   state->snapshot = nc_snapshot_take(state, old->shader, &relinked);
   /* The contract's mark is about the shader alone, and a copy may no longer show what it is for.
    */
   if (old->cache[NC_CHECK_CONTRACT])
      state->snapshot->cache[NC_CHECK_CONTRACT] = state->snapshot;
   state->snapshot->instructions = old->instructions;
   state->snapshot->analysed = old->analysed;
   state->snapshot->thoroughly_analysed = old->thoroughly_analysed;
   state->snapshot->seen_by_analyses = old->seen_by_analyses;
   ralloc_free(old);
}

struct nc_snapshot *
nc_shader_state_newest(void)
{
   return newest ? newest->snapshot : NULL;
}
