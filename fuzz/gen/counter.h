/* SPDX-License-Identifier: MIT */

/* The plan of a loop. A counter has any start, step and operation, and an exit compares it in any
 * way with a limit near one of its values. The generator counts along for every start and limit
 * that the inputs can give, and so knows that the loop ends.
 */
#pragma once

#include "fuzz/gen/gen.h"

#define NC_MAX_TRIPS 40
/* What comes from the inputs is below this. */
#define NC_INPUT_SPREAD 4

struct nc_counter {
   bool is_float, is_index;
   unsigned bit_size;
   nir_op advance;
   nir_const_value start, step; /* a shift's step has 32 bits */
   bool start_varies;           /* an input is added to it */
   nir_variable *var;
};

struct nc_exit {
   const struct nc_counter *counter;
   nir_op compare;
   bool leaves_if, limit_first;
   bool tests_next; /* the counter after this trip's step */
   nir_const_value limit;
   nir_op limit_op; /* of an input and the limit; nir_op_mov for the limit alone */
   nir_def *limit_def;
};

static inline bool
nc_is_shift(nir_op op)
{
   return op == nir_op_ishl || op == nir_op_ishr || op == nir_op_ushr;
}

struct nc_counter nc_plan_counter(struct nc_gen *g, bool uniform);

/* An exit that is aimed at so many trips, and may never be taken. */
struct nc_exit nc_plan_exit(struct nc_gen *g, const struct nc_counter *c, unsigned trips);

/* An exit that is sure to be taken, for which the counter may have to become a plain one.
 * `*largest` is the largest value of the counter that gets past it.
 */
struct nc_exit nc_plan_sure_exit(struct nc_gen *g, struct nc_counter *c, uint64_t *largest);
