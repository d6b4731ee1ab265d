/* SPDX-License-Identifier: MIT */

/* The interpreter's loop. What alu/fast_paths.h does not cover is left to alu/alu.c. */

/* GCC would have operations share their jump to the next, which is then predicted badly; and store
 * a value's members as one vector, from which they are slow to load.
 */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-crossjumping", "no-gcse", "no-tree-slp-vectorize")
#endif

#include "interp/coverage.h"
#include "interp/fast_ops.h"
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
         if (nc_type_extent(range->var->type) > range->size) {
            nc_fault(inv, NC_FAULT_BAD_STORE, NULL, 0,
                     "the initializer of %s, which has %u bytes, is out of bounds",
                     range->var->name ? range->var->name : "a variable", (unsigned)range->size);
         }
      }
   }
}

static inline bool
is_denormal(uint32_t bits)
{
   return (bits << 1) - 1 < 0xffffffu;
}

static inline void
set_defined(struct nc_value *value, uint64_t bits)
{
   value->bits = bits;
   value->undefined = 0;
   value->provenance = value->event = 0;
}

#define REGISTER(offset) ((struct nc_value *)((char *)registers + (offset)))
#define SRC(n) REGISTER(op->src[n])
#define DEST REGISTER(op->dest)

static inline void
run_index(struct nc_value *registers, const struct nc_fast_op *op)
{
   const struct nc_value *base = SRC(0), *index = SRC(1);
   const uint64_t step = (uint64_t)nc_signed(index->bits, op->bit_size) * op->src[2];
   const uint64_t address = (base->bits + step) & op->mask;
   if (unlikely(base->undefined | index->undefined)) {
      *DEST = (struct nc_value){address, op->mask,
                                nc_provenance_join(base->provenance, index->provenance), 0};
   } else {
      set_defined(DEST, address);
   }
}

/* A copy of the whole would load two members at once, and stall if they were just stored apart. */
static inline void
move(struct nc_value *to, const struct nc_value *from)
{
   if (unlikely(from->undefined | (from->provenance | from->event)))
      *to = *from;
   else
      set_defined(to, from->bits);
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

/* Each fast path is there once for each source that may be `forwarded`, and once for none. */
#define NO_SRC (-1)
#define OPERAND(n) (forwarded == (n) ? bits : SRC(n)->bits)
#define A OPERAND(0)
#define B OPERAND(1)
#define C OPERAND(2)
#define SA nc_signed(A, op->bit_size)
#define SB nc_signed(B, op->bit_size)
#define COUNT (B & (op->bit_size - 1u))
#define PROVENANCE(n) (forwarded == (n) ? 0 : SRC(n)->provenance)

#define UNARY PROVENANCE(0)
#define BINARY (UNARY | PROVENANCE(1))
#define TERNARY (BINARY | PROVENANCE(2))
/* Mesa's evaluator flushes operands as well as results. */
#define FLOAT_UNARY (UNARY || (unlikely(flushes) && is_denormal(A)))
#define FLOAT_BINARY (BINARY || (unlikely(flushes) && (is_denormal(A) || is_denormal(B))))
#define FLOAT_TERNARY                                                                              \
   (TERNARY || (unlikely(flushes) && (is_denormal(A) || is_denormal(B) || is_denormal(C))))
/* Unless a sum is right both as a signed and as an unsigned one. */
#define MAY_WRAP ((A | B | (A + B)) > op->mask >> 1)
#define TRUTH(condition) (-(uint64_t)(condition))
#define FLOAT(value) fui(value)

static ALWAYS_INLINE void
note_decision(uint8_t *decision, enum nc_code code, bool a, bool b)
{
   const unsigned truths = (a ? NC_FIRST_WAY : 0) | (b ? NC_SECOND_WAY : 0);
   if (code == NC_OP_BCSEL)
      *decision |= a ? NC_FIRST_WAY : NC_SECOND_WAY;
   else if (code == NC_OP_AND_BOOL || code == NC_OP_OR_BOOL)
      *decision |= code == NC_OP_AND_BOOL ? truths : truths ^ NC_BOTH_WAYS;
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

/* Of those operations that lead straight to the next, whether a record of data flow has it. */
static bool
is_recorded(const struct nc_op *op)
{
   return op->code == NC_OP_INDEX ? !op->src[3] : op->code <= NC_OP_ALU_VECTOR;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these make labels and designators. */
/* clang-format off */
#define FAST_LABEL(name, ...)                                                                      \
   [NC_OP_##name] = &&fast_##name,                                                                 \
   [NC_FORWARDED(NC_OP_##name, 0)] = &&given_a_##name,                                             \
   [NC_FORWARDED(NC_OP_##name, 1)] = &&given_b_##name,
#define SLOW_LABEL(name, ...) [NC_OP_##name] = &&slow_alu,
#define COMMON_LABELS                                                                              \
   [NC_OP_ALU] = &&alu,               [NC_OP_ALU_VECTOR] = &&alu_vector, [NC_OP_INDEX] = &&index,  \
   [NC_OP_FORGET] = &&forget,         [NC_OP_INSTR] = &&instr,           [NC_OP_ENTER] = &&enter,  \
   [NC_OP_CONVERGENT] = &&convergent, [NC_OP_BARRIER] = &&barrier,       [NC_OP_JUMP] = &&jump,    \
   [NC_OP_LOOP] = &&loop,             [NC_OP_BRANCH] = &&branch,         [NC_OP_CALL] = &&call,    \
   [NC_OP_RETURN] = &&leave,          [NC_OP_HALT] = &&halt

#define FAST_PATH_GIVEN(src, code, is_special, result) {                                           \
   const int forwarded = (src);                                                                    \
   note_decision(&machine->decisions[op - ops], code, A, B);                                       \
   if (unlikely(is_special))                                                                       \
      goto alu;                                                                                    \
   bits = (result);                                                                                \
   if ((code) >= NC_OP_FADD && (code) <= NC_OP_FNEG && unlikely(flushes && is_denormal(bits)))     \
      goto flush;                                                                                  \
   bits &= op->mask;                                                                               \
   set_defined(DEST, bits);                                                                        \
   goto *labels[(++op)->forwarded_code];                                                           \
}

#define FAST_PATH(name, opcodes, is_special, result)                                               \
fast_##name:    FAST_PATH_GIVEN(NO_SRC, NC_OP_##name, is_special, result)                          \
given_a_##name: FAST_PATH_GIVEN(0, NC_OP_##name, is_special, result)                               \
given_b_##name: FAST_PATH_GIVEN(1, NC_OP_##name, is_special, result)

#define WHOLE_OP (&program->ops[op - ops])

/* A direct jump to a likely successor costs less than one through the table. */
#define TRY_NEXT(label) do { if (labels[op[1].code] == &&label) { op++; goto label; } } while (0)

/* Steps are counted for a stretch of operations at a time, before the one that ends it has run. */
#define NEXT() goto *labels[(++op)->code]
#define COUNT_STEPS() (run->steps += op + 1 - start, start = op + 1)
#define GO_ON() goto *labels[(op = start)->code]
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

/* Threaded code: each operation jumps to the next one's label itself. The table of labels is what
 * turns the fast paths off, or has data flow recorded.
 */
void
nc_interpret(struct nc_invocation *inv, unsigned count)
{
   /* clang-format off */
   static const void *const fast[] = {
      NC_FAST_PATHS(FAST_LABEL) [NC_OP_MOVE] = &&move, COMMON_LABELS,
      [NC_FORWARDED(NC_OP_MOVE, 0)] = &&given_move, [NC_FORWARDED(NC_OP_BRANCH, 0)] = &&given_branch};
   static const void *const slow[] = {
      NC_FAST_PATHS(SLOW_LABEL) [NC_OP_MOVE] = &&slow_move, COMMON_LABELS};
   static const void *const recording[] = {[0 ... UINT8_MAX] = &&record};
   /* clang-format on */

   struct nc_machine *machine = inv->machine;
   struct nc_run *run = machine->run;
   const struct nc_program *program = machine->program;
   const void *const *labels = machine->slow_path          ? slow
                               : machine->options.dataflow ? recording
                                                           : fast;
   const struct nc_fast_op *ops = program->fast_ops, *start, *op;
   const struct nc_op *unrecorded;
   const bool flushes = nir_is_denorm_flush_to_zero(machine->float_mode, 32);
   const bool loops_freely = !program->has_subgroups && !program->has_atomics;
   const struct nc_invocation *const end = inv + count;
   struct nc_value *registers;
   unsigned time_left;
   uint64_t bits = 0; /* the last fast path's result */
   bool go_on;

take_turn:
   if (inv->state != NC_READY)
      goto next_invocation;
   registers = inv->registers;
   start = &ops[inv->pc];
   unrecorded = NULL;
   time_left = TIME_SLICE;
   go_on = true;
   GO_ON();

record:
   if (unrecorded)
      nc_dataflow_record(inv, unrecorded);
   unrecorded = is_recorded(WHOLE_OP) ? WHOLE_OP : NULL;
   goto *fast[op->code];

   NC_FAST_PATHS(FAST_PATH)

flush:
   set_defined(DEST, bits & 0x80000000u);
   NEXT();

slow_alu:
   note_decision(&machine->decisions[op - ops], op->code, SRC(0)->bits, SRC(1)->bits);
alu:
   nc_run_alu(inv, WHOLE_OP);
   NEXT();

alu_vector:
   inv->current = op->decoded;
   nc_run_alu_vector(inv);
   NEXT();

given_move:
   set_defined(DEST, bits);
   NEXT();

move:
   move(DEST, SRC(0));
   TRY_NEXT(move);
   TRY_NEXT(loop);
   NEXT();

slow_move:
   *DEST = *SRC(0);
   nc_notify_def(inv, (struct nc_def){WHOLE_OP->instr, .reg = WHOLE_OP->dest});
   NEXT();

index:
   if (unlikely(op->src[3]))
      nc_index_descriptors(inv, WHOLE_OP);
   else
      run_index(registers, op);
   NEXT();

instr:
   COUNT_STEPS();
   /* Without a race, only at an atomic can it matter who goes first. */
   if (unlikely(op->decoded->atomic) && machine->yields &&
       nc_random_below(&machine->schedule, 8) < machine->yields) {
      inv->pc = op - ops;
      goto next_invocation;
   }
   inv->current = op->decoded;
   if (unlikely(labels == slow))
      nc_run_instr(inv);
   else
      op->decoded->run(inv);
   if (unlikely(labels == recording))
      nc_dataflow_record(inv, WHOLE_OP);
   if (likely(!nc_stopped(machine)))
      NEXT();
   inv->pc = start - ops;
   return;

branch:
   bits = unlikely(SRC(0)->undefined) ? branch_on_undefined(inv, WHOLE_OP) : SRC(0)->bits;
given_branch:
   COUNT_STEPS();
   if (bits) {
      machine->decisions[op - ops] |= NC_FIRST_WAY;
      start = &ops[op->dest];
   } else {
      machine->decisions[op - ops] |= NC_SECOND_WAY;
      start = &ops[op->src[1]];
   }
   if (unlikely(labels == recording))
      nc_dataflow_record(inv, WHOLE_OP);
   GO_ON();

jump:
   COUNT_STEPS();
   start = &ops[op->dest];
   GO_ON();

forget:
   COUNT_STEPS();
   forget_registers(inv, WHOLE_OP);
   NEXT();

enter:
   COUNT_STEPS();
   nc_reset_variables(inv, op->src[0], op->src[1]);
   NEXT();

loop:
   COUNT_STEPS();
   start = &ops[op->dest];
   if (likely(loops_freely && run->loops + 1 != machine->options.max_loops &&
              run->steps <= machine->options.max_steps && run->ending == NC_FINISHED)) {
      run->loops++;
      GO_ON();
   }
   if (program->has_subgroups)
      inv->state = NC_AT_SUBGROUP;
   go_on = may_loop(machine) && (!program->has_atomics || --time_left);
   goto may_wait;

call:
   COUNT_STEPS();
   inv->returns[inv->depth++] = start - ops;
   start = &ops[op->dest];
   goto may_wait;

leave:
   COUNT_STEPS();
   if (inv->depth)
      start = &ops[inv->returns[--inv->depth]];
   else
      inv->state = NC_ENDED;
   goto may_wait;

convergent:
   COUNT_STEPS();
   inv->current = op->decoded;
   inv->state = NC_AT_SUBGROUP;
   goto may_wait;

barrier:
   COUNT_STEPS();
   inv->state = NC_AT_BARRIER;
   goto may_wait;

halt:
   COUNT_STEPS();
   inv->state = NC_ENDED;
may_wait:
   inv->waits_at = WHOLE_OP;
   if (unlikely(run->steps > machine->options.max_steps))
      go_on = nc_spend(inv, 0);
   if (go_on && inv->state == NC_READY)
      GO_ON();
   inv->pc = start - ops;
next_invocation:
   if (++inv != end && !nc_stopped(machine))
      goto take_turn;
}
