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
   uint64_t fingerprint;
   unsigned instructions;
   struct nc_snapshot *snapshot; /* NULL if the shader is not valid, as it may be inside a step */
};

struct nc_track *nc_track_find(const nir_shader *shader, unsigned depth);
struct nc_track *nc_track_add(nir_shader *shader, unsigned depth);
void nc_track_drop(const nir_shader *shader, unsigned depth);

/* Whether the shader says something else than its snapshot. Without a snapshot, `progress` is
 * the answer.
 */
bool nc_track_changed(struct nc_track *track, bool progress);

/* Takes the first snapshot, or a new one after nc_track_changed(), and hands the old one to the
 * caller. */
struct nc_snapshot *nc_track_advance(struct nc_track *track, const struct nc_bindings *bindings);

/* The newest snapshot at depth 0, even if its shader is gone. NULL if there is none. */
struct nc_snapshot *nc_track_newest(void);
