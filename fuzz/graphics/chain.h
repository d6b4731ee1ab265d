/* SPDX-License-Identifier: MIT */

/* Making up chains for graphics stages. Each follows the course of a driver's pipeline: the front
 * end, passes on IO variables, the lowering of IO, passes on lowered IO. The focus pass stands
 * somewhere along it.
 */
#pragma once

#include "fuzz/sample.h"
#include "fuzz/split_chain.h"
#include "passes/table/table.h"

/* How much of the front end runs, unchecked, before a chain. */
enum nc_front_end_part {
   NC_FRONT_END_NONE,
   NC_FRONT_END_INLINING, /* descriptors, textures and system values are still variables */
   NC_FRONT_END_ALL,
};

struct nc_graphics_chain {
   enum nc_front_end_part front_end;
   struct nc_split_chain text;
};

static inline bool
nc_pass_needs_graphics(const struct nc_pass *pass)
{
   return pass->phase >= NC_PHASE_FLOATS || pass->link ||
          (pass->stages && !(pass->stages & NC_COMPUTE_STAGES));
}

/* Whether the pass's source names anything that only graphics stages have. */
bool nc_pass_looks_at_graphics(const char *name);

const struct nc_pass *nc_pick_graphics_focus_pass(struct nc_byte_stream *stream);
/* One of those for hardware without integers, which need vertex shaders of their own. */
const struct nc_pass *nc_pick_pass_without_integers(struct nc_byte_stream *stream);

/* What comes before the focus pass is seldom checked, and never if `only_focus`. */
struct nc_graphics_chain nc_vary_graphics_chain(struct nc_byte_stream *stream,
                                                const struct nc_pass *focus_pass, bool only_focus,
                                                const struct nc_pipeline *pipeline);
