/* SPDX-License-Identifier: MIT */

#include "runner/track.h"

#include "ir/shader.h"

/* A process runs one case, and a ralloc destructor gets no context. */
static struct list_head tracks = {&tracks, &tracks};
static struct nc_track *newest;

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

bool
nc_track_changed(struct nc_track *track, bool progress)
{
   if (!track->snapshot)
      return progress;

   const uint64_t last = track->fingerprint;
   track->fingerprint = nc_shader_fingerprint(track->shader);
   if (track->fingerprint == last)
      return false;

   /* Whether an instruction's twin moves the fingerprint depends on where malloc puts it. */
   return nc_count_instrs(track->shader) != track->instructions ||
          nc_shader_hash(track->shader) != nc_shader_hash(track->snapshot->shader);
}

struct nc_snapshot *
nc_track_advance(struct nc_track *track, const struct nc_bindings *bindings)
{
   struct nc_snapshot *old = track->snapshot;
   if (!old)
      track->fingerprint = nc_shader_fingerprint(track->shader);
   track->instructions = nc_count_instrs(track->shader);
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
