/* SPDX-License-Identifier: MIT */

/* The state of a run in progress, shared by the files that carry it out. */
#pragma once

#include "interp/memory/access.h"

#define NC_MAX_SUBGROUP_SIZE 128
#define NC_MAX_MONITORS 8
#define NC_PRINTF_SIZE (1u << 20)

enum nc_state {
   NC_READY,
   NC_AT_SUBGROUP, /* waits for its subgroup at `waits_at` */
   NC_AT_BARRIER,
   NC_ENDED,
};

struct nc_invocation {
   struct nc_value *registers;
   struct nc_machine *machine;
   const struct nc_decoded_instr *current; /* that it is running, or waits for its subgroup at */
   enum nc_state state;
   uint32_t pc;
   const struct nc_op *waits_at;
   uint32_t index;            /* in its workgroup */
   bool fp_dependent_control; /* see nc_run::fp_dependent_control */
   bool is_helper;            /* of a fragment shader, from its start or since it was demoted */
   unsigned depth;
   uint32_t returns[NC_MAX_CALL_DEPTH];
   struct nc_region private_memory;
};

/* A UBO or SSBO slot, once it has been looked up. */
struct nc_bound_block {
   enum nc_space space;
   uint32_t block;
   struct nc_region *region;
};

/* How an element of a descriptor array that repeats has been reached. */
struct nc_element_use {
   uint32_t index; /* the last */
   bool used, by_two_indices;
};

/* What differs between shader stages. */
struct nc_stage_ops {
   /* Optional. Sets nc_machine::group_size and the stage's own state, or stops the run. */
   void (*set_up)(struct nc_machine *machine);
   /* Runs every invocation of the launch. `mem_ctx` is freed afterwards. */
   void (*schedule)(struct nc_machine *machine, void *mem_ctx);
   /* Leaves those that all stages share to nc_common_system_value(). */
   uint64_t (*system_value)(struct nc_invocation *inv, gl_system_value value, unsigned component,
                            unsigned bit_size);
   /* Optional: before an invocation's first instruction, and after its last. */
   void (*start)(struct nc_invocation *inv), (*finish)(struct nc_invocation *inv);
};

extern const struct nc_stage_ops nc_compute_stage;

/* Each stage of a pipeline has its own, and they share the run. */
struct nc_machine {
   const struct nc_stage_ops *stage;
   struct nc_run *run;
   const struct nc_program *program;
   const struct nc_interface *interface;
   const struct nc_launch *launch;
   struct nc_run_options options;
   uint8_t *decisions;           /* nc_run::decisions, unless the program is a neighbour */
   struct nc_graphics *graphics; /* see stages/graphics.h; NULL for compute */
   /* Those of options.monitors that apply and have each hook. NULL ends them. */
   const struct nc_monitor *def_monitors[NC_MAX_MONITORS + 1],
      *access_monitors[NC_MAX_MONITORS + 1];
   bool slow_path;      /* it perturbs, picks or has def_monitors, so the fast paths are off */
   unsigned float_mode; /* the shader's float controls */
   uint64_t random;
   bool narrowed_out_of_range; /* in a perturbed run: see nc_perturb_conversion() */

   uint32_t group_size; /* how many invocations may wait for each other */
   struct {
      uint32_t local_size[3], num_groups[3], group_id[3], group_number;
   } compute;

   unsigned buffer_slot_shift;
   struct nc_region shared, uniforms, input, driver, preamble;
   struct util_dynarray blocks;     /* struct nc_bound_block */
   struct nc_element_use *elements; /* by argument, or NULL while there is none */

   /* The state of the generator that orders invocations, or 0 if they run in order. */
   uint64_t schedule;
   unsigned yields; /* of eight times that one comes to an atomic, how often others go first */
   /* Set by a convergent watchpoint: until its lanes wait again, no other subgroup runs. */
   bool in_lockstep;

   /* For monitors/races.c. */
   bool finds_races;
   uint32_t first_invocation; /* the number of this workgroup's, counted from 1 over the grid */
   struct nc_happens_before *happens_before; /* NULL until there has been a barrier */
   void *scratch;                            /* is freed when the run ends */

   /* While a convergent intrinsic runs: its subgroup, NULL where a lane is inactive. */
   struct nc_invocation *lanes[NC_MAX_SUBGROUP_SIZE];
};

static inline bool
nc_stopped(const struct nc_machine *machine)
{
   return machine->run->ending != NC_FINISHED;
}

static inline bool
nc_has_fault(const struct nc_invocation *inv, enum nc_fault_kind kind)
{
   return inv->machine->run->faults & BITFIELD_BIT(kind);
}

static inline const struct nc_arg *
nc_arg_at(const struct nc_machine *machine, unsigned index)
{
   return util_dynarray_element(&machine->interface->args, struct nc_arg, index);
}

static inline struct nc_region
nc_new_region(struct nc_machine *machine, const char *name, enum nc_region_kind kind, uint32_t size)
{
   return (struct nc_region){
      .name = name, .kind = kind, .size = size, .arg = -1, .pool = &machine->run->pool};
}

/* A source or the result of the current instruction. Each points to a first component, and the
 * others follow it.
 */
static inline const struct nc_value *
nc_src(const struct nc_invocation *inv, unsigned src)
{
   return &inv->registers[inv->current->srcs[src]];
}

static inline struct nc_value *
nc_dest(struct nc_invocation *inv)
{
   return &inv->registers[inv->current->dest];
}

/* The shape of a source, if the current instruction is an intrinsic. */
static inline const nir_def *
nc_src_def(const struct nc_invocation *inv, unsigned src)
{
   return inv->current->intr->src[src].ssa;
}

/* A system value as its intrinsic loads it. Gives up on one that it does not know. */
static inline uint64_t
nc_system_value(struct nc_invocation *inv, gl_system_value value, unsigned component)
{
   return inv->machine->stage->system_value(inv, value, component, 32);
}

/* run.c */
/* NULL after giving up. */
struct nc_invocation *nc_create_invocations(struct nc_machine *machine, void *mem_ctx,
                                            unsigned count);
void nc_start_invocation(struct nc_invocation *inv, uint32_t index, uint32_t pc);
/* Starts it, and runs it to its end as if there were no others. */
void nc_run_alone(struct nc_invocation *inv, uint32_t index, uint32_t pc);
/* Orders two waiting invocations by how far they have come. */
int nc_compare_progress(const struct nc_invocation *a, const struct nc_invocation *b);
/* Lets the lanes that are furthest behind go on. Returns false if none was waiting. */
bool nc_release_subgroup(struct nc_machine *machine, struct nc_invocation *lanes, unsigned count);

/* compute.c */
/* The invocations that a group of nc_machine::group_size needs, once the preamble has run. NULL
 * after giving up.
 */
struct nc_invocation *nc_create_group(struct nc_machine *machine, void *mem_ctx);
void nc_begin_workgroup(struct nc_machine *machine, uint64_t number);
void nc_run_group(struct nc_machine *machine, struct nc_invocation *invs);

/* interpret.c */
/* Runs each of `count` invocations that is ready until it ends or must wait, or the run is stopped.
 */
void nc_interpret(struct nc_invocation *inv, unsigned count);
/* Runs the current instruction, in a run with or without fast paths. */
void nc_run_instr(struct nc_invocation *inv);
/* Resets private variables as at their start, by their numbers in the layout. */
void nc_reset_variables(struct nc_invocation *inv, unsigned first, unsigned end);

/* faults.c */
/* What reports call the invocation. */
void nc_invocation_id(struct nc_invocation *inv, uint32_t id[3]);
/* Counts work that is not an operation of its own. Returns false if the run is out of steps. */
bool nc_spend(struct nc_invocation *inv, uint64_t steps);
void nc_stop(struct nc_machine *machine, enum nc_ending ending, const char *reason);
/* Ends the run as one that cannot be compared. `reason` is kept, not copied. */
void nc_abandon_run(struct nc_invocation *inv, const char *reason);
/* Records a fault, if it is the first of its kind. */
void nc_fault(struct nc_invocation *inv, enum nc_fault_kind kind, const nir_instr *instr,
              uint32_t provenance, const char *format, ...) PRINTFLIKE(5, 6);
/* A branch or an address depends on an undefined value. */
void nc_use_undefined(struct nc_invocation *inv, enum nc_fault_kind kind, const nir_instr *instr,
                      uint32_t provenance);

/* undefined.c */
/* In a run that picks, gives bits to those of these values that operation `op` made undefined. */
void nc_pick_undefined(struct nc_machine *machine, struct nc_value *values, unsigned count,
                       uint32_t op);

/* alu.c */
void nc_run_alu(struct nc_invocation *inv, const struct nc_op *op);
void nc_run_alu_vector(struct nc_invocation *inv);
/* A scalar ALU operation on one or two operands of `bit_size` bits. */
struct nc_value nc_compute(struct nc_invocation *inv, nir_op op, unsigned bit_size,
                           struct nc_value a, struct nc_value b);
/* What an atomic leaves in memory that held `old`. */
struct nc_value nc_compute_atomic(struct nc_invocation *inv, nir_atomic_op op, unsigned size,
                                  struct nc_value old, const struct nc_value *operand,
                                  const struct nc_value *replacement);

/* system_values.c */
/* `component` has `bit_size` bits, which matters only to the masks of lanes. */
uint64_t nc_common_system_value(struct nc_invocation *inv, gl_system_value value,
                                unsigned component, unsigned bit_size);

/* setup.c */
/* Makes the regions that last for the whole run, unless an earlier stage has, and those of the
 * machine's own program. Stops the run if the launch does not fit the kernel.
 */
void nc_set_up_memory(struct nc_machine *machine);

/* descriptors.c */
/* An NC_OP_INDEX into an array of images or samplers. */
void nc_index_descriptors(struct nc_invocation *inv, const struct nc_op *op);
/* Voids the run if it has written to a resource that it reached by two indices. */
void nc_check_shared_resources(struct nc_machine *machine);

/* blocks.c */
void nc_set_up_blocks(struct nc_machine *machine);
/* The region of a UBO or SSBO, or NULL after giving up. */
struct nc_region *nc_block_region(struct nc_invocation *inv, enum nc_space space, uint32_t block);
