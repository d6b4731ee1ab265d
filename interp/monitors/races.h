/* SPDX-License-Identifier: MIT */

/* The races of a run with nc_race_log_monitors.
 *
 * Passes widen and hoist loads on purpose, onto bytes that other invocations write. So after a pass
 * a load that races is no fault in itself: as in LLVM, it gives any value. A second run with
 * nc_run_options::racy_loads shows whether that matters.
 */
#pragma once

#include "interp/run.h"

#define NC_MAX_RACES 32

/* All that two instructions race on. */
struct nc_race {
   struct nc_fault fault; /* the first time, as the later of the two accesses found it */
   const nir_instr *earlier;
   enum nc_memory_class memory;
   bool is_unfenced; /* a control barrier lies between the two */
   bool of_stores;   /* both store, and different bits */
};

struct nc_race_log {
   struct nc_race races[NC_MAX_RACES]; /* the last also stands for any further ones */
   unsigned count;
   struct hash_table_u64 *loaded_bytes; /* which races each is in: a bit for each */
};

struct nc_racy_loads {
   const struct nc_race_log *log; /* of the same program and launch */
   uint32_t races;                /* a bit for each whose loads are to give other bits */
   bool zeros;                    /* they give zeros, and not the complement of what is there */
};
