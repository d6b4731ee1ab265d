/* SPDX-License-Identifier: MIT */

#include "runner/track.h"

#include "ir/shader.h"

/* A process runs one case, and a ralloc destructor gets no context. */
static struct list_head tracks = {&tracks, &tracks};
static struct nc_track *newest;
static enum nc_attention attention;

void
nc_track_set_attention(enum nc_attention next)
{
   attention = next;
}

static void
drop(struct nc_track *track)
{
   list_del(&track->link);
   if (track != newest)
      ralloc_free(track);
}

static void
forget_shader(void *shader)
{
   list_for_each_entry_safe(struct nc_track, track, &tracks, link) {
      if (track->shader == shader)
         drop(track);
   }
}

struct nc_track *
nc_track_find(const nir_shader *shader, unsigned depth)
{
   list_for_each_entry(struct nc_track, track, &tracks, link) {
      if (track->shader == shader && track->depth == depth)
         return track;
   }
   return NULL;
}

struct nc_track *
nc_track_add(nir_shader *shader, unsigned depth)
{
   struct nc_track *track = rzalloc(NULL, struct nc_track);
   track->shader = shader;
   track->depth = depth;
   list_add(&track->link, &tracks);
   ralloc_set_destructor(shader, forget_shader);
   return track;
}

void
nc_track_drop(const nir_shader *shader, unsigned depth)
{
   list_for_each_entry_safe(struct nc_track, track, &tracks, link) {
      if (track->shader == shader && track->depth == depth)
         drop(track);
   }
}

static uint64_t
sign_of(const nir_shader *shader)
{
   return attention == NC_WATCH ? nc_shader_fingerprint(shader) : nc_shader_stamp(shader);
}

bool
nc_track_changed(struct nc_track *track, bool progress)
{
   if (!track->valid)
      return progress;

   const uint64_t last_sign = track->sign, last_hash = track->hash;
   track->sign = sign_of(track->shader);
   /* A sign also moves when an instruction is replaced by its twin, so the hash decides. */
   if (track->sign != last_sign || progress)
      track->hash = nc_shader_hash(track->shader);
   return track->hash != last_hash;
}

bool
nc_track_any_behind(void)
{
   list_for_each_entry(struct nc_track, track, &tracks, link) {
      if (track->valid && nc_track_changed(track, true))
         return true;
   }
   return false;
}

struct nc_snapshot *
nc_track_advance(struct nc_track *track, const struct nc_bindings *bindings)
{
   struct nc_snapshot *old = track->snapshot;
   if (!track->valid) {
      track->sign = sign_of(track->shader);
      track->hash = nc_shader_hash(track->shader);
   }
   track->valid = true;
   track->instructions = nc_count_instrs(track->shader);
   if (attention != NC_SKIM_BARE)
      track->snapshot = nc_snapshot_take(track, track->shader, bindings);
   if (!track->depth)
      newest = track;
   return old;
}

struct nc_snapshot *
nc_track_newest(void)
{
   return newest ? newest->snapshot : NULL;
}
