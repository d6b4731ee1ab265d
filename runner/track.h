/* SPDX-License-Identifier: MIT */

/* A track follows one shader through a pipeline: it keeps a snapshot from the last step that
 * changed it, and tells cheaply whether it has changed since. Drivers clone shaders, so there may
 * be several. A track ends when its shader is freed.
 */
#pragma once

#include "validate/check.h"

struct nc_track {
   struct list_head link;
   nir_shader *shader;
   unsigned depth; /* how many steps on this same shader its steps run inside */
   bool valid;     /* inside a step, a shader need not be */
   uint64_t sign;  /* its fingerprint, or when skimming its stamp */
   uint64_t hash;
   unsigned instructions;
   struct nc_snapshot *snapshot; /* NULL unless it is valid and snapshots are kept */
};

/* How closely this process follows its shaders. */
enum nc_attention {
   NC_WATCH,     /* sees every change at once */
   NC_SKIM,      /* sees a change that is denied and adds no value only along with the next one */
   NC_SKIM_BARE, /* the same, and keeps no snapshots */
};

void nc_track_set_attention(enum nc_attention attention);

struct nc_track *nc_track_find(const nir_shader *shader, unsigned depth);
struct nc_track *nc_track_add(nir_shader *shader, unsigned depth);
void nc_track_drop(const nir_shader *shader, unsigned depth);

/* Whether the shader says something else than it did when last asked. Unless the track is valid,
 * `progress` is the answer.
 */
bool nc_track_changed(struct nc_track *track, bool progress);

/* Whether skimming has yet to see a change to some shader. */
bool nc_track_any_behind(void);

/* Takes in a valid shader: the first, or one that has changed. The caller gets the old snapshot. */
struct nc_snapshot *nc_track_advance(struct nc_track *track, const struct nc_bindings *bindings);

/* The newest snapshot at depth 0, even if its shader is gone. NULL if there is none. */
struct nc_snapshot *nc_track_newest(void);
