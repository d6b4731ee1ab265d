/* SPDX-License-Identifier: MIT */

/* The compute stage: a grid of workgroups, and its system values.
 *
 * Workgroups run one after another, and within one each invocation runs until it ends or must wait.
 * Under a schedule, both come in an order that its seed chooses, and an invocation may also give
 * way before an atomic.
 */

#include "interp/stages/hooks.h"
#include "interp/monitors/happens_before.h"
#include "interp/random.h"

#define MAX_GROUP_SIZE 4096

/* The largest divisor of `global` that keeps the workgroup within 64 invocations. */
static uint32_t
choose_local_size(uint32_t global, uint32_t so_far)
{
   uint32_t size = CLAMP(64 / so_far, 1, global);
   while (global % size)
      size--;
   return size;
}

static void
set_up_grid(struct nc_machine *machine)
{
   const struct nc_launch *launch = machine->launch;
   const shader_info *info = &machine->program->shader->info;
   machine->group_size = 1;

   for (unsigned i = 0; i < 3 && !nc_stopped(machine); i++) {
      const uint32_t global = MAX2(launch->compute.global_size[i], 1);
      uint32_t local = launch->compute.local_size[i];
      if (!info->workgroup_size_variable && info->workgroup_size[i])
         local = info->workgroup_size[i];
      if (!local)
         local = choose_local_size(global, machine->group_size);

      machine->compute.local_size[i] = local;
      const uint32_t api_size = machine->interface->quirks.api_workgroup_size[i];
      machine->compute.num_groups[i] = (global - 1) / (api_size ? api_size : local) + 1;
      if (local > MAX_GROUP_SIZE / machine->group_size)
         nc_stop(machine, NC_GAVE_UP, "the workgroup is too large to run");
      machine->group_size *= local;
   }
}

static inline bool
waits_with(const struct nc_invocation *a, const struct nc_invocation *b)
{
   return (a->waits_at == b->waits_at && !a->depth && !b->depth) || !nc_compare_progress(a, b);
}

/* Returns false if no invocation was waiting. */
static bool
release_barrier(struct nc_machine *machine, struct nc_invocation *invs)
{
   struct nc_invocation *first = NULL;
   for (unsigned i = 0; i < machine->group_size && !first; i++)
      first = invs[i].state == NC_AT_BARRIER ? &invs[i] : NULL;
   if (!first)
      return false;

   for (unsigned i = 0, count = machine->group_size; i < count; i++) {
      if (invs[i].state != NC_AT_BARRIER || !waits_with(&invs[i], first)) {
         nc_fault(&invs[i], NC_FAULT_DIVERGENT_BARRIER, first->waits_at->instr, 0,
                  "a barrier that local invocation %u waits at is not reached", first->index);
      }
      if (invs[i].state == NC_AT_BARRIER)
         invs[i].state = NC_READY;
   }
   nc_order_workgroup(machine, nir_instr_as_intrinsic(first->waits_at->instr));
   return true;
}

static bool
release_subgroup(struct nc_machine *machine, struct nc_invocation *lanes, unsigned count)
{
   const bool released = nc_release_subgroup(machine, lanes, count);
   if (machine->in_lockstep) {
      const unsigned yields = machine->yields;
      machine->in_lockstep = false;
      machine->yields = 0;
      nc_interpret(lanes, count);
      machine->yields = yields;
   }
   return released;
}

/* The lane that is furthest behind, if it waits at a barrier. */
static const struct nc_invocation *
last_at_barrier(const struct nc_invocation *lanes, unsigned count)
{
   const struct nc_invocation *last = NULL;
   for (unsigned i = 0; i < count; i++) {
      if (lanes[i].state != NC_ENDED && (!last || nc_compare_progress(&lanes[i], last) < 0))
         last = &lanes[i];
   }
   return last && last->state == NC_AT_BARRIER ? last : NULL;
}

/* To ACO, a phi of a uniform value and `undef` is uniform. That is how the lanes that a mesh
 * shader's lowering adds to a wave come by the counts.
 */
static void
share_uniform_values(struct nc_invocation *lane, const struct nc_invocation *first)
{
   const uint32_t *size = lane->machine->compute.local_size;
   for (unsigned r = 0;
        lane->index >= size[0] * size[1] * size[2] && r < lane->machine->program->num_registers;
        r++) {
      if (nc_provenance_cause(lane->registers[r].provenance) == NC_CAUSE_UNDEF)
         lane->registers[r] = first->registers[r];
   }
}

/* AMD's lowering for NGG counts on the hardware's barrier: a wave has come to it once any
 * of its lanes has, and it need not be the same instruction for all waves.
 */
static bool
release_waves(struct nc_machine *machine, struct nc_invocation *invs)
{
   const unsigned width = machine->run->subgroup_size, size = machine->group_size;
   bool released = false;
   for (unsigned i = 0; i < size; i += width) {
      if (!last_at_barrier(&invs[i], MIN2(width, size - i)))
         released |= release_subgroup(machine, &invs[i], MIN2(width, size - i));
   }
   if (released)
      return true;

   const struct nc_op *barrier = NULL;
   for (unsigned i = 0; i < size; i += width) {
      const struct nc_invocation *last = last_at_barrier(&invs[i], MIN2(width, size - i));
      barrier = last ? last->waits_at : barrier;
      for (unsigned lane = i; last && lane < MIN2(i + width, size); lane++) {
         if (invs[lane].state == NC_AT_BARRIER && waits_with(&invs[lane], last)) {
            if (machine->program->shader->info.stage == MESA_SHADER_MESH)
               share_uniform_values(&invs[lane], &invs[i]);
            invs[lane].state = NC_READY;
         }
      }
   }
   if (barrier)
      nc_order_workgroup(machine, nir_instr_as_intrinsic(barrier->instr));
   return barrier;
}

/* The numbers below `count`, each once, in steps of `stride`. */
struct order {
   uint64_t next, stride, count;
};

static uint64_t
greatest_common_divisor(uint64_t a, uint64_t b)
{
   return b ? greatest_common_divisor(b, a % b) : a;
}

static struct order
choose_order(struct nc_machine *machine, uint64_t count)
{
   struct order order = {0, 1, count};
   if (machine->schedule) {
      order.next = nc_random(&machine->schedule) % count;
      do
         order.stride = 1 + nc_random(&machine->schedule) % count;
      while (greatest_common_divisor(order.stride, count) != 1);
   }
   return order;
}

static uint64_t
next_in(struct order *order)
{
   const uint64_t number = order->next;
   order->next += order->stride;
   order->next -= order->next >= order->count ? order->count : 0;
   return number;
}

/* Gives each invocation that can run a turn. Returns true if one of them can still run. */
static bool
take_turns(struct nc_machine *machine, struct nc_invocation *invs)
{
   if (machine->schedule) {
      struct order order = choose_order(machine, machine->group_size);
      for (uint32_t turn = 0; turn < order.count && !nc_stopped(machine); turn++)
         nc_interpret(&invs[next_in(&order)], 1);
   } else {
      nc_interpret(invs, machine->group_size);
   }

   /* Only among atomics does one give way although it could go on. */
   for (uint32_t i = 0; machine->program->has_atomics && i < machine->group_size; i++) {
      if (invs[i].state == NC_READY)
         return true;
   }
   return false;
}

static void
finish(struct nc_invocation *inv)
{
   if (inv->machine->stage->finish && !nc_stopped(inv->machine))
      inv->machine->stage->finish(inv);
}

static void
run_together(struct nc_machine *machine, struct nc_invocation *invs)
{
   const unsigned width = machine->run->subgroup_size;
   const bool by_waves = nc_has_own_workgroups(machine);
   for (unsigned i = 0; i < machine->group_size; i++)
      nc_start_invocation(&invs[i], i, machine->program->entry);

   while (!nc_stopped(machine)) {
      if (take_turns(machine, invs) || nc_stopped(machine))
         continue;

      if (by_waves) {
         if (!release_waves(machine, invs))
            break;
         continue;
      }

      bool released = false;
      for (unsigned i = 0; i < machine->group_size && machine->program->has_subgroups; i += width)
         released |= release_subgroup(machine, &invs[i], MIN2(width, machine->group_size - i));
      if (!released && !release_barrier(machine, invs))
         break;
   }
   for (unsigned i = 0; i < machine->group_size; i++)
      finish(&invs[i]);
}

static void
run_one_by_one(struct nc_machine *machine, struct nc_invocation *inv)
{
   struct order order = choose_order(machine, machine->group_size);
   for (uint32_t i = 0; i < machine->group_size && !nc_stopped(machine); i++) {
      nc_run_alone(inv, next_in(&order), machine->program->entry);
      finish(inv);
   }
}

/* With atomics, one invocation may spin until another has had its turn. */
static bool
runs_together(const struct nc_program *program)
{
   return program->has_barriers || program->has_subgroups || program->has_atomics;
}

void
nc_run_group(struct nc_machine *machine, struct nc_invocation *invs)
{
   if (runs_together(machine->program))
      run_together(machine, invs);
   else
      run_one_by_one(machine, invs);
}

void
nc_begin_workgroup(struct nc_machine *machine, uint64_t number)
{
   const struct nc_layout *layout = &machine->program->variables->spaces[NC_VARS_SHARED];
   machine->compute.group_number = number;
   machine->first_invocation = 1 + number * machine->group_size % (UINT32_MAX - MAX_GROUP_SIZE);
   for (unsigned i = 0; i < 3; i++) {
      machine->compute.group_id[i] = number % machine->compute.num_groups[i];
      number /= machine->compute.num_groups[i];
   }

   nc_region_forget(&machine->shared, 0, machine->shared.size);
   for (unsigned i = 0; i < machine->run->num_buffers; i++) {
      struct nc_region *region = &machine->run->buffers[i];
      if (region->kind == NC_REGION_SHARED)
         nc_region_forget(region, 0, region->size);
   }

   for (unsigned i = 0; i < layout->num_ranges; i++) {
      const struct nc_var_range *range = &layout->ranges[i];
      const bool zeroed = machine->program->shader->info.zero_initialize_shared_memory;
      if (range->var && range->var->constant_initializer) {
         nc_region_set(&machine->shared, range->storage, layout->initial + range->storage,
                       range->size);
      } else if (!range->var && zeroed) {
         for (uint32_t byte = 0; byte < range->size; byte++)
            nc_region_set(&machine->shared, byte, &(uint8_t){0}, 1);
      }
   }
}

/* A launch's own schedule makes invocations contend. Perturbed runs also try orders in which each
 * goes a long way undisturbed.
 */
static void
choose_schedule(struct nc_machine *machine)
{
   const uint32_t perturbation = machine->program->has_atomics ? machine->options.perturbation : 0;
   if (!perturbation && !machine->launch->schedule)
      return;

   uint64_t seed = (uint64_t)machine->launch->schedule << 32 | perturbation;
   machine->schedule = nc_random(&seed) >> 1 | 1;
   machine->yields = (4 + 2 * perturbation) % 8;
}

struct nc_invocation *
nc_create_group(struct nc_machine *machine, void *mem_ctx)
{
   const struct nc_program *program = machine->program;
   struct nc_invocation *invs =
      nc_create_invocations(machine, mem_ctx, runs_together(program) ? machine->group_size : 1);
   if (invs && program->preamble)
      nc_run_alone(invs, 0, program->preamble);
   choose_schedule(machine);
   return invs;
}

static void
run_grid(struct nc_machine *machine, void *mem_ctx)
{
   const struct nc_program *program = machine->program;
   struct nc_invocation *invs = nc_create_group(machine, mem_ctx);
   if (!invs)
      return;

   /* A grid of one invocation runs just that one, even if the shader fixes a larger workgroup. */
   const uint32_t *grid = machine->launch->compute.global_size;
   if (MAX3(grid[0], grid[1], grid[2]) == 1) {
      if (machine->interface->quirks.api_workgroup_size[0]) {
         nc_stop(machine, NC_GAVE_UP, "one invocation does the work of several");
         return;
      }
      nc_begin_workgroup(machine, 0);
      nc_run_alone(invs, 0, program->entry);
      return;
   }

   const uint64_t plane = (uint64_t)machine->compute.num_groups[0] * machine->compute.num_groups[1];
   const uint64_t groups = MIN2(plane, UINT32_MAX) * machine->compute.num_groups[2];
   struct order group_order = choose_order(machine, groups);
   for (uint64_t i = 0; i < groups && !nc_stopped(machine); i++) {
      nc_begin_workgroup(machine, next_in(&group_order));
      nc_run_group(machine, invs);
   }
}

static uint64_t
local_id(const struct nc_invocation *inv, unsigned axis)
{
   const uint32_t *size = inv->machine->compute.local_size;
   if (inv->index < size[0])
      return axis ? 0 : inv->index;
   return inv->index / (axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1]) % size[axis];
}

static uint64_t
global_id(const struct nc_invocation *inv, unsigned axis)
{
   const struct nc_machine *machine = inv->machine;
   return (uint64_t)machine->compute.group_id[axis] * machine->compute.local_size[axis] +
          local_id(inv, axis);
}

static uint64_t
global_size(const struct nc_machine *machine, unsigned axis)
{
   return (uint64_t)machine->compute.num_groups[axis] * machine->compute.local_size[axis];
}

static uint64_t
system_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
             unsigned bit_size)
{
   const struct nc_machine *machine = inv->machine;
   const unsigned axis = MIN2(component, 2);

   switch (value) {
   case SYSTEM_VALUE_LOCAL_INVOCATION_ID:
      return local_id(inv, axis);
   case SYSTEM_VALUE_LOCAL_INVOCATION_INDEX:
      return inv->index;
   case SYSTEM_VALUE_GLOBAL_INVOCATION_ID:
      return global_id(inv, axis);
   case SYSTEM_VALUE_GLOBAL_INVOCATION_INDEX:
      return global_id(inv, 0) +
             global_size(machine, 0) *
                (global_id(inv, 1) + global_size(machine, 1) * global_id(inv, 2));
   case SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID:
      return machine->launch->compute.global_offset[axis];
   case SYSTEM_VALUE_WORKGROUP_ID:
      return machine->compute.group_id[axis];
   case SYSTEM_VALUE_WORKGROUP_INDEX:
      return machine->compute.group_number;
   case SYSTEM_VALUE_BASE_WORKGROUP_ID:
      return 0;
   case SYSTEM_VALUE_NUM_WORKGROUPS:
      return machine->compute.num_groups[axis];
   case SYSTEM_VALUE_WORKGROUP_SIZE:
      return machine->compute.local_size[axis];
   case SYSTEM_VALUE_GLOBAL_GROUP_SIZE:
      return global_size(machine, axis);
   case SYSTEM_VALUE_WORK_DIM:
      return MAX2(machine->launch->compute.dimensions, 1);
   default:
      return nc_common_system_value(inv, value, component, bit_size);
   }
}

const struct nc_stage_ops nc_compute_stage = {set_up_grid, run_grid, .system_value = system_value};
