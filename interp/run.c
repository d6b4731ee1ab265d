/* SPDX-License-Identifier: MIT */

/* Schedules the invocations of a launch.
 *
 * Workgroups run one after another, and within one each invocation runs until it ends or must wait.
 * A subgroup's lanes wait at subgroup operations and at the end of each loop iteration; those
 * furthest behind go on together, which gives the reconvergence that structured control flow has.
 */

#include "interp/monitors/monitor.h"
#include "interp/random.h"

#define MAX_GROUP_SIZE 4096
#define MAX_REGISTER_BYTES (512u << 20)

const struct nc_monitor *const nc_ub_monitors[] = {&nc_aliasing_monitor, &nc_race_monitor, NULL};
const struct nc_monitor *const nc_trace_monitors[] = {&nc_trace_monitor, NULL};

static unsigned
own_subgroup_size(const struct nc_program *program)
{
   unsigned size = nc_fixed_subgroup_size(&program->shader->info);
   if (!size)
      size = program->interface->subgroup_size ? program->interface->subgroup_size : 32;
   return MIN2(size, NC_MAX_SUBGROUP_SIZE);
}

const struct nc_invocation *
nc_lane(const struct nc_invocation *inv, uint64_t lane)
{
   return lane < inv->machine->run->subgroup_size ? inv->machine->lanes[lane] : NULL;
}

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

      machine->local_size[i] = local;
      machine->num_groups[i] = (global - 1) / local + 1;
      if (local > MAX_GROUP_SIZE / machine->group_size)
         nc_stop(machine, NC_GAVE_UP, "the workgroup is too large to run");
      machine->group_size *= local;
   }
}

static void
start(struct nc_invocation *inv, uint32_t index, uint32_t pc)
{
   const struct nc_layout *layout = &inv->machine->program->variables->spaces[NC_VARS_PRIVATE];
   inv->state = NC_READY;
   inv->pc = pc;
   inv->index = index;
   inv->depth = 0;
   inv->fp_dependent_control = false;

   /* The block and the shader's own variables; each function sees to its locals. */
   unsigned end = 1;
   while (end < layout->num_ranges && layout->ranges[end].var->data.mode == nir_var_shader_temp)
      end++;
   nc_reset_variables(inv, 0, end);
}

static struct nc_invocation *
create_invocations(struct nc_machine *machine, void *mem_ctx, unsigned count)
{
   const struct nc_program *program = machine->program;
   const size_t size = program->num_registers * sizeof(struct nc_value);
   if (size * count > MAX_REGISTER_BYTES) {
      nc_stop(machine, NC_GAVE_UP, "the run needs too much memory");
      return NULL;
   }

   struct nc_invocation *invs = ralloc_array(mem_ctx, struct nc_invocation, count);
   for (unsigned i = 0; i < count; i++) {
      invs[i].machine = machine;
      invs[i].registers = ralloc_memdup(invs, program->registers, size);
      for (unsigned r = 0; machine->options.pick && r < program->num_registers; r++)
         nc_pick_undefined(machine, &invs[i].registers[r], 1,
                           nc_provenance_op(invs[i].registers[r].provenance));
      invs[i].private_memory = (struct nc_region){
         .name = "private memory",
         .kind = NC_REGION_PRIVATE,
         .size = program->variables->spaces[NC_VARS_PRIVATE].size,
         .arg = -1,
         .starts_undefined = true,
         .pool = &machine->run->pool,
      };
   }
   return invs;
}

/* Twice a place in the program; the end of a loop iteration comes just before what follows it. */
static uint64_t
rank(const struct nc_invocation *inv, unsigned level)
{
   if (level < inv->depth)
      return 2ull * (inv->returns[level] - 1);
   if (inv->waits_at->code == NC_OP_LOOP && inv->waits_at->src[1])
      return 2ull * inv->waits_at->src[1] - 1;
   return 2ull * (inv->waits_at - inv->machine->program->ops);
}

static int
compare_progress(const struct nc_invocation *a, const struct nc_invocation *b)
{
   for (unsigned level = 0; level <= MIN2(a->depth, b->depth); level++) {
      if (rank(a, level) != rank(b, level))
         return rank(a, level) < rank(b, level) ? -1 : 1;
   }
   return 0;
}

/* Lets the lanes that are furthest behind go on. Returns false if none was waiting. */
static bool
release_subgroup(struct nc_machine *machine, struct nc_invocation *lanes, unsigned count)
{
   const struct nc_invocation *last = NULL;
   for (unsigned i = 0; i < count; i++) {
      if (lanes[i].state == NC_AT_SUBGROUP && (!last || compare_progress(&lanes[i], last) < 0))
         last = &lanes[i];
   }
   if (!last)
      return false;

   for (unsigned i = 0; i < machine->run->subgroup_size; i++) {
      const bool active =
         i < count && lanes[i].state == NC_AT_SUBGROUP && !compare_progress(&lanes[i], last);
      machine->lanes[i] = active ? &lanes[i] : NULL;
   }
   for (unsigned i = 0; i < count; i++) {
      if (!machine->lanes[i])
         continue;
      if (lanes[i].waits_at->code == NC_OP_CONVERGENT)
         nc_run_instr(&lanes[i], lanes[i].waits_at->decoded);
      lanes[i].state = NC_READY;
   }
   return true;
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

   for (unsigned i = 0; i < machine->group_size; i++) {
      if (invs[i].state != NC_AT_BARRIER || compare_progress(&invs[i], first)) {
         nc_fault(&invs[i], NC_FAULT_DIVERGENT_BARRIER, first->waits_at->instr, 0,
                  "a barrier that local invocation %u waits at is not reached", first->index);
      }
      if (invs[i].state == NC_AT_BARRIER)
         invs[i].state = NC_READY;
   }
   machine->phase_stamp += machine->group_size;
   return true;
}

/* Gives each invocation that can run a turn. Returns true if one of them can still run. */
static bool
take_turns(struct nc_machine *machine, struct nc_invocation *invs)
{
   const uint32_t size = machine->group_size;
   const bool perturbed = machine->options.perturbation && machine->program->has_atomics;
   const uint32_t first = perturbed ? nc_random_below(&machine->random, size) : 0;
   const bool backward = perturbed && nc_random_below(&machine->random, 2);

   bool ready = false;
   for (uint32_t turn = 0; turn < size && !nc_stopped(machine); turn++) {
      const uint32_t ahead = first + turn - (first + turn >= size ? size : 0);
      struct nc_invocation *inv = &invs[backward ? size - 1 - ahead : ahead];
      if (inv->state == NC_READY)
         nc_interpret(inv);
      ready |= inv->state == NC_READY;
   }
   return ready;
}

static void
run_together(struct nc_machine *machine, struct nc_invocation *invs)
{
   const unsigned width = machine->run->subgroup_size;
   for (unsigned i = 0; i < machine->group_size; i++)
      start(&invs[i], i, machine->program->entry);

   while (!nc_stopped(machine)) {
      if (take_turns(machine, invs) || nc_stopped(machine))
         continue;

      bool released = false;
      for (unsigned i = 0; i < machine->group_size && machine->program->has_subgroups; i += width)
         released |= release_subgroup(machine, &invs[i], MIN2(width, machine->group_size - i));
      if (!released && !release_barrier(machine, invs))
         return;
   }
}

static void
run_alone(struct nc_invocation *inv, uint32_t index, uint32_t pc)
{
   start(inv, index, pc);
   while (inv->state != NC_ENDED && !nc_stopped(inv->machine)) {
      inv->state = NC_READY;
      nc_interpret(inv);
      if (inv->state == NC_AT_SUBGROUP)
         release_subgroup(inv->machine, inv, 1);
   }
}

static void
begin_group(struct nc_machine *machine, uint64_t number)
{
   const struct nc_layout *layout = &machine->program->variables->spaces[NC_VARS_SHARED];
   machine->group_number = number;
   for (unsigned i = 0; i < 3; i++) {
      machine->group_id[i] = number % machine->num_groups[i];
      number /= machine->num_groups[i];
   }
   machine->group_stamp = machine->phase_stamp += machine->group_size;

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

static void
run_grid(struct nc_machine *machine, void *mem_ctx)
{
   const struct nc_program *program = machine->program;
   /* With atomics, one invocation may spin until another has had its turn. */
   const bool together = program->has_barriers || program->has_subgroups || program->has_atomics;
   struct nc_invocation *invs =
      create_invocations(machine, mem_ctx, together ? machine->group_size : 1);
   if (!invs)
      return;
   if (program->preamble)
      run_alone(invs, 0, program->preamble);

   /* A grid of one invocation runs just that one, even if the shader fixes a larger workgroup. */
   const uint32_t *grid = machine->launch->compute.global_size;
   if (MAX3(grid[0], grid[1], grid[2]) == 1) {
      begin_group(machine, 0);
      run_alone(invs, 0, program->entry);
      return;
   }

   const uint64_t plane = (uint64_t)machine->num_groups[0] * machine->num_groups[1];
   const uint64_t groups = MIN2(plane, UINT32_MAX) * machine->num_groups[2];
   const bool backward = program->has_atomics && machine->options.perturbation % 2;
   for (uint64_t i = 0; i < groups && !nc_stopped(machine); i++) {
      begin_group(machine, backward ? groups - 1 - i : i);
      if (together)
         run_together(machine, invs);
      for (uint32_t j = 0; j < machine->group_size && !together && !nc_stopped(machine); j++)
         run_alone(invs, j, program->entry);
   }
}

static void
attach_monitors(struct nc_machine *machine)
{
   const struct nc_monitor *const *monitors = machine->options.monitors;
   for (unsigned i = 0, defs = 0, accesses = 0; monitors && monitors[i]; i++) {
      assert(i < NC_MAX_MONITORS);
      if (monitors[i]->applies && !monitors[i]->applies(machine->program))
         continue;
      if (monitors[i]->on_def)
         machine->def_monitors[defs++] = monitors[i];
      if (monitors[i]->on_access)
         machine->access_monitors[accesses++] = monitors[i];
   }
}

struct nc_run *
nc_run(void *mem_ctx, const struct nc_program *program, const struct nc_launch *launch,
       const struct nc_run_options *options)
{
   struct nc_run *run = rzalloc(mem_ctx, struct nc_run);
   run->program = program;
   run->launch = launch;
   run->subgroup_size =
      options->subgroup_size ? options->subgroup_size : own_subgroup_size(program);
   run->used_subgroups = program->has_subgroups;
   run->pool.arena = linear_context_with_opts(run, &(linear_opts){.min_buffer_size = 8192});
   util_dynarray_init(&run->events, run);

   struct nc_machine machine = {
      .run = run,
      .program = program,
      .interface = program->interface,
      .launch = launch,
      .options = *options,
      .float_mode = program->shader->info.float_controls_execution_mode,
      .random = (uint64_t)options->perturbation << 32 | options->pick,
   };
   attach_monitors(&machine);
   machine.slow_path = machine.def_monitors[0] || options->perturbation || options->pick;
   if (program->error)
      nc_stop(&machine, NC_GAVE_UP, program->error);
   set_up_grid(&machine);
   if (!nc_stopped(&machine))
      nc_set_up_memory(&machine);

   void *scratch = ralloc_context(NULL);
   if (!nc_stopped(&machine))
      run_grid(&machine, scratch);
   nc_check_shared_resources(&machine);
   ralloc_free(scratch);
   return run;
}
