/* SPDX-License-Identifier: MIT */

/* A shader's state follows it through a pipeline: it keeps a snapshot from the last step that
 * changed it, and tells cheaply whether it has changed since. Drivers clone shaders, so there may
 * be several. A state ends when its shader is freed.
 */
#pragma once

#include "validate/check.h"

struct nc_shader_state {
   struct list_head link;
   nir_shader *shader;
   unsigned depth;               /* how many steps on this same shader its steps run inside */
   bool valid;                   /* inside a step, a shader need not be */
   uint64_t fingerprint;         /* in fast mode, its stamp */
   struct nc_survey survey;      /* from when it was last asked about, if it is valid */
   unsigned instructions;        /* when it was last taken in */
   struct nc_snapshot *snapshot; /* NULL unless it is valid and snapshots are kept */
};

/* How closely this process follows its shaders. */
enum nc_tracking_mode {
   NC_FULL_MODE, /* sees every change at once */
   NC_FAST_MODE, /* sees a change that is denied and adds no value only along with the next one */
   NC_FAST_MODE_BARE, /* the same, and keeps no snapshots */
};

void nc_set_tracking_mode(enum nc_tracking_mode tracking_mode);

/* A new one is not valid. */
struct nc_shader_state *nc_shader_state_of(nir_shader *shader, unsigned depth);
void nc_shader_state_drop(const nir_shader *shader, unsigned depth);

/* Whether the shader says something else than it did when last asked. Unless the state is valid,
 * `progress` is the answer.
 */
bool nc_shader_state_changed(struct nc_shader_state *state, bool progress);

/* Whether fast mode has yet to see a change to some shader. */
bool nc_shader_state_any_behind(void);

/* The hash of the only shader when it was last asked about; or 0 unless there is just one. */
uint64_t nc_shader_state_sole_hash(void);

/* Takes in a valid shader: the first, or one that has changed. The caller gets the old snapshot. */
struct nc_snapshot *nc_shader_state_advance(struct nc_shader_state *state,
                                            const struct nc_interface *interface);

/* Gives the snapshot the neighbours that `interface` has, if they are others. */
void nc_shader_state_relink(struct nc_shader_state *state, const struct nc_interface *interface);

/* The newest snapshot at depth 0, even if its shader is gone. NULL if there is none. */
struct nc_snapshot *nc_shader_state_newest(void);
