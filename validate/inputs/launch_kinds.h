/* SPDX-License-Identifier: MIT */

/* Further kinds of invented launch, each made from the plain ones. */
#pragma once

#include "interp/run.h"

struct nc_launch_request {
   void *mem_ctx;                    /* for the new launches */
   const struct nc_program *program; /* the case's first that can be run */
   /* Those that nc_generate_inputs() made: at least one, and each runs clean. */
   const struct nc_launch *const *plain;
   unsigned num_plain;
   bool has_focus; /* --focus names a pass, so launches may cost more */
   uint64_t random;
   struct util_dynarray *launches; /* const struct nc_launch *: append to this */
};

/* A kind tries its own launches, and appends only those that are of use: a fault of `program` on
 * one is reported as the kernel's, and each is run after every step of the case.
 */
typedef void nc_launch_kind(struct nc_launch_request *request);

/* Calls each kind in turn. */
void nc_add_launch_kinds(struct nc_launch_request *request);
