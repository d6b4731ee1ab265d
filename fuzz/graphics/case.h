/* SPDX-License-Identifier: MIT */

/* The part of making a case that is for graphics stages. */
#pragma once

#include "fuzz/make_case.h"
#include "fuzz/seeds.h"

/* The graphics stages that the plan, its focus and the target leave. */
struct nc_wanted_stages nc_wanted_graphics(const struct nc_fuzz_plan *plan,
                                           const struct nc_target *target);

/* Gives `made`, whose pipeline has its target, its stages and its chain. They come from `seed` if
 * that has any, and are generated if not. `*in_mesa` is as for nc_make_case().
 */
void nc_make_graphics_case(void *mem_ctx, struct nc_made_case *made,
                           const struct nc_fuzz_plan *plan, const struct nc_seed *seed,
                           struct nc_byte_stream *shader_stream,
                           struct nc_byte_stream *pipeline_stream, volatile bool *in_mesa);
