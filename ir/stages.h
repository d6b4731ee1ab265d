/* SPDX-License-Identifier: MIT */

/* Lists of stages. A list has room for NC_MAX_STAGES, in the order in which they run, and ends at
 * the first without a shader. A kernel is a list of one.
 */
#pragma once

#include "ir/interface/interface.h"

#define nc_foreach_stage_in(stage, list)                                                           \
   for (__typeof__ (&(list)[0])(stage) = (list);                                                   \
        (stage) < (list) + NC_MAX_STAGES && (stage)->shader; (stage)++)

unsigned nc_count_stages(const struct nc_stage *list);

/* A bit for each mesa_shader_stage in it. */
unsigned nc_stage_mask(const struct nc_stage *list);

/* Whether `consumer` can be the stage after `producer`. */
bool nc_stage_follows(mesa_shader_stage producer, mesa_shader_stage consumer);

/* Fills `list` with the shader and its neighbours. Nothing is copied. */
void nc_list_stages(struct nc_stage *list, const nir_shader *shader,
                    const struct nc_interface *interface);

/* Fills `list` with those of `from` whose bits are in `mask`. Nothing is copied. */
void nc_select_stages(struct nc_stage *list, const struct nc_stage *from, unsigned mask);

/* The copies have no neighbours. */
void nc_clone_stages(void *mem_ctx, struct nc_stage *list, const struct nc_stage *from);

/* A copy of the interface of one of the stages, with copies of the others as its neighbours. */
struct nc_interface *nc_linked_interface(void *mem_ctx, const struct nc_stage *list,
                                         const struct nc_stage *stage);

/* Their NIR text, one after another. */
char *nc_stages_write(void *mem_ctx, const struct nc_stage *list);

/* Cuts such a text into one for each stage, in which the lines have the same numbers. Returns how
 * many there are. Any other text is its own only part.
 */
unsigned nc_split_stages(void *mem_ctx, const char *text, const char *parts[NC_MAX_STAGES]);
