/* SPDX-License-Identifier: MIT */

/* The interpreter's loop. What alu/fast_paths.h does not cover is left to alu/alu.c. */

#include "interp/coverage.h"
#include "interp/monitors/dataflow.h"
#include "interp/monitors/monitor.h"
#include "interp/random.h"

#include <math.h>

/* Iterations after which an invocation lets others run, in case it is waiting for one of them. */
#define TIME_SLICE 1024

void
nc_reset_variables(struct nc_invocation *inv, unsigned first, unsigned end)
{
   const struct nc_layout *layout = &inv->machine->program->variables->spaces[NC_VARS_PRIVATE];
   const uint32_t start = layout->ranges[first].storage;
   const uint32_t size = layout->ranges[end - 1].storage + layout->ranges[end - 1].size - start;
   nc_region_forget(&inv->private_memory, start, size);
   inv->machine->run->steps += size / NC_PAGE_SIZE;

   for (unsigned i = first; i < end && layout->initial; i++) {
      const struct nc_var_range *range = &layout->ranges[i];
      if (range->var && (range->var->constant_initializer || range->var->pointer_initializer)) {
         nc_region_set(&inv->private_memory, range->storage, layout->initial + range->storage,
                       range->size);
      }
   }
}

static inline uint64_t
float_result(float value, bool flush)
{
   const uint32_t bits = fui(value);
   return unlikely(!(bits & 0x7f800000u)) && flush ? bits & 0x80000000u : bits;
}

static inline void
run_index(struct nc_value *registers, const struct nc_op *op)
{
   const struct nc_value *base = &registers[op->src[0]], *index = &registers[op->src[1]];
   const uint64_t step = (uint64_t)nc_signed(index->bits, op->bit_size) * op->src[2];
   struct nc_value address = nc_defined((base->bits + step) & op->mask);
   if (unlikely(base->undefined | index->undefined)) {
      address.undefined = op->mask;
      address.provenance = nc_provenance_join(base->provenance, index->provenance);
   }
   registers[op->dest] = address;
}

static bool
branch_on_undefined(struct nc_invocation *inv, const struct nc_op *op)
{
   const struct nc_value *condition = &inv->registers[op->src[0]];
   if (!(condition->bits & ~condition->undefined))
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_BRANCH, op->instr, condition->provenance);
   return condition->bits;
}

/* Counts an iteration. Returns false if the run has to stop. */
static bool
may_loop(struct nc_machine *machine)
{
   if (++machine->run->loops == machine->options.max_loops)
      nc_stop(machine, NC_OUT_OF_LOOPS, "the run is too long");
   return !nc_stopped(machine);
}

#define A (registers[op->src[0]].bits)
#define B (registers[op->src[1]].bits)
#define C (registers[op->src[2]].bits)
#define SA nc_signed(A, op->bit_size)
#define SB nc_signed(B, op->bit_size)
#define COUNT (B & (op->bit_size - 1u))
#define PROVENANCE(n) (registers[op->src[n]].provenance)

#define UNARY PROVENANCE(0)
#define BINARY (UNARY | PROVENANCE(1))
#define TERNARY (BINARY | PROVENANCE(2))
/* Mesa's evaluator flushes operands as well as results. */
#define FLUSHES(bits) (flush && (uint32_t)((bits) << 1) - 1 < 0xffffffu)
#define FLOAT_UNARY (UNARY | FLUSHES(A))
#define FLOAT_BINARY (BINARY | FLUSHES(A) | FLUSHES(B))
#define FLOAT_TERNARY (TERNARY | FLUSHES(A) | FLUSHES(B) | FLUSHES(C))
/* Unless a sum is right both as a signed and as an unsigned one. */
#define MAY_WRAP ((A | B | (A + B)) > op->mask >> 1)
#define TRUTH(condition) (-(uint64_t)(condition))
#define FLOAT(value) float_result(value, flush)

static ALWAYS_INLINE void
note_decision(struct nc_machine *machine, const struct nc_value *registers, const struct nc_op *op,
              enum nc_code code)
{
   if (code != NC_OP_BCSEL && code != NC_OP_AND_BOOL && code != NC_OP_OR_BOOL)
      return;
   const unsigned truths = (A ? NC_FIRST_WAY : 0) | (B ? NC_SECOND_WAY : 0);
   machine->decisions[op - machine->program->ops] |=
      code == NC_OP_BCSEL ? (A ? NC_FIRST_WAY : NC_SECOND_WAY)
                          : (code == NC_OP_AND_BOOL ? truths : truths ^ NC_BOTH_WAYS);
}

/* Returns the next operation. */
static ALWAYS_INLINE const struct nc_op *
finish(struct nc_invocation *inv, const struct nc_op *op, bool dataflow)
{
   if (dataflow)
      nc_dataflow_record(inv, op);
   return op + 1;
}

#define CASE(name, opcodes, is_special, result)                                                    \
   case NC_OP_##name:                                                                              \
      note_decision(inv->machine, registers, op, NC_OP_##name);                                    \
      if (unlikely((is_special) | slow_path))                                                      \
         break;                                                                                    \
      registers[op->dest] = nc_defined((result)&op->mask);                                         \
      op = finish(inv, op, dataflow);                                                              \
      continue;

/* Runs up to the next operation that may leave straight-line code, and returns that. */
static ALWAYS_INLINE const struct nc_op *
run_straight(struct nc_invocation *inv, struct nc_value *registers, const struct nc_op *op,
             bool slow_path, bool dataflow, bool flush)
{
   for (;;) {
      switch ((enum nc_code)op->code) {
         NC_FAST_PATHS(CASE)
      case NC_OP_ALU:
         break;
      case NC_OP_MOVE:
         registers[op->dest] = registers[op->src[0]];
         if (slow_path && unlikely(inv->machine->def_monitors[0]))
            nc_notify_def(inv, (struct nc_def){op->instr, .reg = op->dest});
         op++;
         continue;
      case NC_OP_INDEX:
         if (unlikely(op->src[3])) {
            nc_index_descriptors(inv, op++);
            continue;
         }
         run_index(registers, op);
         op = finish(inv, op, dataflow);
         continue;
      case NC_OP_ALU_VECTOR:
         inv->current = op->decoded;
         nc_run_alu_vector(inv);
         op = finish(inv, op, dataflow);
         continue;
      default:
         return op;
      }
      nc_run_alu(inv, op);
      op = finish(inv, op, dataflow);
   }
}

static void
forget_registers(struct nc_invocation *inv, const struct nc_op *op)
{
   const uint32_t provenance =
      nc_provenance(NC_CAUSE_UNWRITTEN, nc_op_number(inv->machine->program, op));
   for (uint32_t i = 0; i < op->src[0]; i++)
      inv->registers[op->dest + i] =
         (struct nc_value){.undefined = op->mask, .provenance = provenance};
   nc_pick_undefined(inv->machine, &inv->registers[op->dest], op->src[0],
                     nc_provenance_op(provenance));
}

void
nc_run_instr(struct nc_invocation *inv)
{
   inv->current->run(inv);
   if (inv->machine->options.pick)
      nc_pick_undefined(inv->machine, nc_dest(inv), inv->current->components, inv->current->op);
   for (unsigned c = 0; inv->machine->def_monitors[0] && c < inv->current->components; c++)
      nc_notify_def(inv, (struct nc_def){inv->current->instr, inv->current->dest + c, NULL});
}

static ALWAYS_INLINE void
interpret(struct nc_invocation *inv, bool slow_path, bool dataflow)
{
   struct nc_machine *machine = inv->machine;
   struct nc_run *run = machine->run;
   const struct nc_program *program = machine->program;
   const struct nc_op *ops = program->ops, *next = &ops[inv->pc];
   const bool flush = nir_is_denorm_flush_to_zero(machine->float_mode, 32);
   struct nc_value *registers = inv->registers;
   unsigned time_left = TIME_SLICE;

   for (bool go_on = true; go_on;) {
      const struct nc_op *op = run_straight(inv, registers, next, slow_path, dataflow, flush);
      run->steps += op + 1 - next;
      next = op + 1;

      switch (op->code) {
      case NC_OP_INSTR:
         /* Without a race, only at an atomic can it matter who goes first. */
         if (unlikely(op->decoded->atomic) && machine->yields &&
             nc_random_below(&machine->schedule, 8) < machine->yields) {
            next = op;
            go_on = false;
            continue;
         }
         inv->current = op->decoded;
         if (slow_path)
            nc_run_instr(inv);
         else
            op->decoded->run(inv);
         finish(inv, op, dataflow);
         go_on = !nc_stopped(machine);
         continue;
      case NC_OP_BRANCH: {
         const struct nc_value *condition = &registers[op->src[0]];
         const bool taken =
            unlikely(condition->undefined) ? branch_on_undefined(inv, op) : condition->bits != 0;
         machine->decisions[op - ops] |= taken ? NC_FIRST_WAY : NC_SECOND_WAY;
         finish(inv, op, dataflow);
         next = &ops[taken ? op->dest : op->src[1]];
         continue;
      }
      case NC_OP_JUMP:
         next = &ops[op->dest];
         continue;
      case NC_OP_FORGET:
         forget_registers(inv, op);
         continue;
      case NC_OP_ENTER:
         nc_reset_variables(inv, op->src[0], op->src[1]);
         continue;
      case NC_OP_LOOP:
         next = &ops[op->dest];
         if (program->has_subgroups)
            inv->state = NC_AT_SUBGROUP;
         go_on = may_loop(machine) && (!program->has_atomics || --time_left);
         break;
      case NC_OP_CALL:
         inv->returns[inv->depth++] = next - ops;
         next = &ops[op->dest];
         break;
      case NC_OP_RETURN:
         if (inv->depth)
            next = &ops[inv->returns[--inv->depth]];
         else
            inv->state = NC_ENDED;
         break;
      case NC_OP_CONVERGENT:
         inv->current = op->decoded;
         inv->state = NC_AT_SUBGROUP;
         break;
      case NC_OP_BARRIER:
         inv->state = NC_AT_BARRIER;
         break;
      default:
         inv->state = NC_ENDED;
      }
      inv->waits_at = op;
      if (unlikely(run->steps > machine->options.max_steps))
         go_on = nc_spend(inv, 0);
      go_on &= inv->state == NC_READY;
   }
   inv->pc = next - ops;
}

void
nc_interpret(struct nc_invocation *inv)
{
   if (inv->machine->slow_path)
      interpret(inv, true, false);
   else if (inv->machine->options.dataflow)
      interpret(inv, false, true);
   else
      interpret(inv, false, false);
}
