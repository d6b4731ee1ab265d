/* SPDX-License-Identifier: MIT */

/* Running a program on one launch, and what comes of it. */
#pragma once

#include "interp/memory/region.h"
#include "interp/program.h"
#include "ir/interface/launch.h"

/* A run goes on after a fault, as well as it can. */
enum nc_fault_kind {
   /* After these, nothing that the run leaves behind is defined. */
   NC_FAULT_BAD_STORE, /* outside its buffer or variable, or to read-only memory */
   NC_FAULT_UNDEFINED_ADDRESS,
   NC_FAULT_UNDEFINED_BRANCH,
   NC_FAULT_DIVERGENT_BARRIER,
   NC_FAULT_RACE,
   /* After these the run means what it seems to, but a pass need not keep to it. */
   NC_FAULT_BAD_LOAD, /* of global memory, wholly outside its buffer */
   NC_FAULT_MISALIGNED,
   NC_FAULT_BAD_INDEX, /* outside its array, but inside the variable or buffer */
   NC_FAULT_ALIASING,  /* against its own access flags; looked for along with races */
   /* An undefined value was stored to a buffer. Only those bytes are undefined. */
   NC_FAULT_UNDEFINED_STORE,
   /* A race that a control barrier decides, with no fence for that memory. See nc_run::unfenced. */
   NC_FAULT_MISSING_FENCE,
   NC_NUM_FAULT_KINDS,
};

#define NC_FATAL_FAULTS BITFIELD_MASK(NC_FAULT_BAD_LOAD)
#define NC_EXCUSING_FAULTS BITFIELD_MASK(NC_FAULT_UNDEFINED_STORE)

/* A graphics invocation has its number first, and this plus its stage last. */
#define NC_GRAPHICS_INVOCATION 0xffffff00u

struct nc_fault {
   const char *what;       /* a phrase that names the access, its address and its buffer */
   const nir_instr *instr; /* or NULL */
   uint32_t provenance;    /* of the undefined value behind it, or 0 */
   uint32_t invocation[3];
};

enum nc_ending {
   NC_FINISHED,
   NC_OUT_OF_STEPS,
   NC_OUT_OF_LOOPS,
   NC_GAVE_UP,
   NC_AT_FAULT,
   NC_SHARED_RESOURCE, /* see nc_check_shared_resources() */
};

/* Lists for nc_run_options::monitors. The first finds races and broken promises about aliasing, the
 * second fills in nc_run::race_log, and the third nc_run::events.
 */
extern const struct nc_monitor *const nc_ub_monitors[], *const nc_race_log_monitors[],
                                                           *const nc_trace_monitors[];

/* How many times further than in any perturbed run a value may move. */
#define NC_TOLERANCE_MARGIN 4

struct nc_run_options {
   uint64_t max_steps;
   uint64_t max_loops;                       /* iterations; 0 for no limit */
   unsigned subgroup_size;                   /* 0 for the program's own */
   const struct nc_monitor *const *monitors; /* optional; NULL ends it */
   void *monitor_data;                       /* for them, and for watchpoints */
   bool stop_at_fault;                       /* at one of NC_FATAL_FAULTS */
   /* If not 0, the seed of a perturbed run: one that varies what NIR leaves unspecified, in floats
    * and in the order of invocations.
    */
   uint32_t perturbation;
   bool amplified;     /* a perturbed run has NC_TOLERANCE_MARGIN times the noise */
   bool strict_poison; /* poison propagates to all bits of every result, but for selects */
   /* If not 0, the seed for the bits of undefined values, which branches and addresses then take as
    * they are.
    */
   uint32_t pick;
   /* If not 0, the inputs of buffers hold only this many bytes, which repeat. */
   uint32_t period;
   struct nc_dataflow *dataflow; /* optional, and not with `perturbation` or `pick`: is filled in */
   /* These two go with nc_race_log_monitors. See monitors/races.h. */
   unsigned unfenced; /* what nc_run::unfenced starts as; no race in such memory is logged */
   const struct nc_racy_loads *racy_loads;
};

/* A run is a ralloc context. It points into its program and its launch. */
struct nc_run {
   const struct nc_program *program;
   const struct nc_launch *launch;
   enum nc_ending ending;
   const char *reason; /* unless it finished: a phrase that many runs share */
   uint64_t steps, loops;
   unsigned subgroup_size;
   bool used_subgroups;
   uint8_t *decisions; /* by operation; see coverage.h */

   unsigned faults; /* a bit for each kind */
   struct nc_fault first[NC_NUM_FAULT_KINDS];
   unsigned misaligned_kinds; /* a bit for each nc_region_kind */
   struct nc_fault first_misaligned[NC_REGION_GROUP_OUTPUT + 1];
   unsigned unfenced;            /* a bit for each nc_memory_class in which a fence was missing */
   struct nc_race_log *race_log; /* NULL if none was logged */
   bool made_poison;
   bool partial_oob_load;     /* a load of global memory lay partly outside its buffer */
   bool oob_load;             /* a load of any memory lay outside its bounds, wholly or in part */
   bool fp_dependent_control; /* in a perturbed run, an unspecified float decided a branch or
                                 address */

   struct nc_page_pool pool;
   struct nc_region *buffers; /* by nc_buffer_slot, local arguments too; then stages' outputs */
   unsigned num_buffers;
   struct util_dynarray events; /* struct nc_event, if traced */
};

/* Never NULL. */
struct nc_run *nc_run(void *mem_ctx, const struct nc_program *program,
                      const struct nc_launch *launch, const struct nc_run_options *options);
