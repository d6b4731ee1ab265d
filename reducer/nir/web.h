/* SPDX-License-Identifier: MIT */

/* A web is a set of values whose width, or bit size, can only change together. */
#pragma once

#include "ir/compat/compat.h"

/* A web is a ralloc context. */
struct nc_web {
   struct util_dynarray defs; /* nir_def *, in the order found */
   struct set *members;
   bool fixed; /* something pins a member, so none can change */
};

void nc_web_add(struct nc_web *web, nir_def *def);

/* Grows a web from one value. Phis tie their sources together. For any other instruction, `tie` is
 * called with each source that is a member, and with NULL if its own value is one. It adds what
 * that is tied to, or returns false if it pins it.
 */
struct nc_web *nc_web_grow(nir_def *seed, bool (*tie)(struct nc_web *, nir_instr *, nir_src *));

/* Whether that web is fixed. */
bool nc_web_is_fixed(nir_def *seed, bool (*tie)(struct nc_web *, nir_instr *, nir_src *));

/* Whether this source is the data of a store or the like, whose shape the intrinsic takes on. */
bool nc_is_data_source(const nir_intrinsic_instr *intrin, unsigned src);

/* A `tie` for intrinsics. Their data and their result have one shape. */
bool nc_web_tie_data(struct nc_web *web, nir_intrinsic_instr *intrin, nir_src *member);
