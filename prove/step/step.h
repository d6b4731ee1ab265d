/* SPDX-License-Identifier: MIT */

/* Asking the solver about a step: for a proof, or for inputs on which its two sides differ. Both
 * are for a case's child process.
 */
#pragma once

#include "interp/monitors/dataflow.h"

/* How much the solver may do for one step. */
struct nc_solver_effort {
   unsigned resources; /* for each question: see nc_solver_limits */
   unsigned questions;
};

#define NC_STEP_SOLVER_MEGABYTES 512

/* Whether the later shader refines the earlier on all inputs. It can say so only if the two have
 * the same effects and loops in the same order, and differ in arithmetic, conditions and loads.
 */
bool nc_prove_step(const nir_shader *earlier, const struct nc_interface *earlier_interface,
                   const nir_shader *later, const struct nc_interface *later_interface,
                   const struct nc_solver_effort *effort);

/* One byte of one of a launch's inputs. */
struct nc_input_byte {
   uint32_t input, offset;
   uint8_t value;
};

/* Two runs on one launch, the earlier shader's first, with nc_dataflow::keeps_events. */
struct nc_run_pair {
   const struct nc_program *programs[2];
   const struct nc_dataflow *flows[2];
   const bool *obstacles[2]; /* by operation: branches that keep a run from the step's changes */
};

/* What the questions about one step share. */
struct nc_input_finder {
   struct nc_solver_effort left;
   struct hash_table_u64 *asked; /* how often about each operation; starts empty */
   uint64_t *random;
   /* Is given changes to the launch (struct nc_input_byte) that may make the two sides differ.
    * Only a run tells whether they do. Returns whether to go on.
    */
   bool (*propose)(void *data, const struct util_dynarray *bytes);
   void *data;
};

/* Returns false once `propose` has, or no questions are left. */
bool nc_find_differing_inputs(struct nc_input_finder *finder, const struct nc_run_pair *runs);
