/* SPDX-License-Identifier: MIT */

/* A run, and what every stage needs to schedule its invocations.
 *
 * A subgroup's lanes wait at subgroup operations and at the end of each loop iteration; those
 * furthest behind go on together, which gives the reconvergence that structured control flow has.
 */

#include "interp/monitors/happens_before.h"
#include "interp/monitors/monitor.h"
#include "interp/stages/graphics.h"
#include "ir/interface/amd.h"

#define MAX_REGISTER_BYTES (512u << 20)

const struct nc_monitor *const nc_ub_monitors[] = {&nc_aliasing_monitor, &nc_race_monitor, NULL};
const struct nc_monitor *const nc_race_log_monitors[] = {&nc_race_log_monitor, NULL};
const struct nc_monitor *const nc_trace_monitors[] = {&nc_trace_monitor, NULL};

static unsigned
own_subgroup_size(const struct nc_program *program)
{
   unsigned size = nc_amd_setting(program->interface, NC_AMD_WAVE_SIZE);
   if (!size)
      size = nc_fixed_subgroup_size(&program->shader->info);
   if (!size)
      size = program->interface->subgroup_size ? program->interface->subgroup_size : 32;
   return MIN2(size, NC_MAX_SUBGROUP_SIZE);
}

void
nc_start_invocation(struct nc_invocation *inv, uint32_t index, uint32_t pc)
{
   const struct nc_layout *layout = &inv->machine->program->variables->spaces[NC_VARS_PRIVATE];
   inv->state = NC_READY;
   inv->pc = pc;
   inv->index = index;
   inv->depth = 0;
   inv->fp_dependent_control = inv->is_helper = false;

   /* The block and the shader's own variables; each function sees to its locals. */
   unsigned end = 1;
   while (end < layout->num_ranges && layout->ranges[end].var->data.mode == nir_var_shader_temp)
      end++;
   nc_reset_variables(inv, 0, end);
   if (inv->machine->stage->start)
      inv->machine->stage->start(inv);
}

struct nc_invocation *
nc_create_invocations(struct nc_machine *machine, void *mem_ctx, unsigned count)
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
      invs[i].private_memory = nc_new_region(machine, "private memory", NC_REGION_PRIVATE,
                                             program->variables->spaces[NC_VARS_PRIVATE].size);
      invs[i].private_memory.starts_undefined = true;
   }
   return invs;
}

/* Twice a position in the program; the end of a loop iteration comes just before what follows it.
 */
static uint64_t
rank(const struct nc_invocation *inv, unsigned level)
{
   if (level < inv->depth)
      return 2ull * (inv->returns[level] - 1);
   if (inv->waits_at->code == NC_OP_LOOP && inv->waits_at->src[1])
      return 2ull * inv->waits_at->src[1] - 1;
   return 2ull * (inv->waits_at - inv->machine->program->ops);
}

int
nc_compare_progress(const struct nc_invocation *a, const struct nc_invocation *b)
{
   for (unsigned level = 0; level <= MIN2(a->depth, b->depth); level++) {
      if (rank(a, level) != rank(b, level))
         return rank(a, level) < rank(b, level) ? -1 : 1;
   }
   return 0;
}

bool
nc_release_subgroup(struct nc_machine *machine, struct nc_invocation *lanes, unsigned count)
{
   const struct nc_invocation *last = NULL;
   for (unsigned i = 0; i < count; i++) {
      if (lanes[i].state == NC_AT_SUBGROUP && (!last || nc_compare_progress(&lanes[i], last) < 0))
         last = &lanes[i];
   }
   if (!last)
      return false;

   for (unsigned i = 0; i < machine->run->subgroup_size; i++) {
      const bool active =
         i < count && lanes[i].state == NC_AT_SUBGROUP && !nc_compare_progress(&lanes[i], last);
      machine->lanes[i] = active ? &lanes[i] : NULL;
   }
   for (unsigned i = 0; i < count; i++) {
      if (!machine->lanes[i])
         continue;
      if (lanes[i].waits_at->code == NC_OP_CONVERGENT)
         nc_run_instr(&lanes[i]);
      lanes[i].state = NC_READY;
   }
   if (last->waits_at->code == NC_OP_CONVERGENT && last->current->intr)
      nc_order_subgroup(machine, last->current->intr);
   return true;
}

void
nc_run_alone(struct nc_invocation *inv, uint32_t index, uint32_t pc)
{
   nc_start_invocation(inv, index, pc);
   while (inv->state != NC_ENDED && !nc_stopped(inv->machine)) {
      inv->state = NC_READY;
      nc_interpret(inv, 1);
      if (inv->state == NC_AT_SUBGROUP)
         nc_release_subgroup(inv->machine, inv, 1);
   }
}

static void
attach_monitors(struct nc_machine *machine)
{
   const struct nc_monitor *const *monitors = machine->options.monitors;
   unsigned accesses = 0;
   if (machine->options.dataflow)
      machine->access_monitors[accesses++] = &nc_dataflow_monitor;
   for (unsigned i = 0, defs = 0; monitors && monitors[i]; i++) {
      assert(i + 1 < NC_MAX_MONITORS);
      if (monitors[i]->applies && !monitors[i]->applies(machine->program))
         continue;
      if (monitors[i]->on_def)
         machine->def_monitors[defs++] = monitors[i];
      if (monitors[i]->on_access)
         machine->access_monitors[accesses++] = monitors[i];
      machine->finds_races |=
         monitors[i] == &nc_race_monitor || monitors[i] == &nc_race_log_monitor;
   }
}

/* Returns its graphics state, or NULL. */
static struct nc_graphics *
run_stage(struct nc_run *run, const struct nc_program *program,
          const struct nc_run_options *options, struct nc_graphics *previous,
          const struct nc_program *next)
{
   struct nc_machine machine = {
      .stage = &nc_compute_stage,
      .run = run,
      .program = program,
      .interface = program->interface,
      .launch = run->launch,
      .options = *options,
      .decisions = program == run->program
                      ? run->decisions
                      : linear_zalloc_array(run->pool.arena, uint8_t, program->num_ops + 1),
      .float_mode = program->shader->info.float_controls_execution_mode,
      .random = (uint64_t)options->perturbation << 32 | options->pick,
   };
   if (program->io) {
      machine.random += (uint64_t)program->shader->info.stage << 56;
      nc_begin_graphics_stage(&machine, previous, next ? next->shader : NULL);
   }
   attach_monitors(&machine);
   machine.slow_path = machine.def_monitors[0] || options->perturbation || options->pick;
   if (program->error)
      nc_stop(&machine, NC_GAVE_UP, program->error);
   if (machine.stage->set_up)
      machine.stage->set_up(&machine);
   if (!nc_stopped(&machine))
      nc_set_up_memory(&machine);

   machine.scratch = ralloc_context(NULL);
   if (!nc_stopped(&machine))
      machine.stage->schedule(&machine, machine.scratch);
   nc_check_shared_resources(&machine);
   ralloc_free(machine.scratch);
   return machine.graphics;
}

/* What a caller's own monitors and records gather is about the shader itself. */
static struct nc_graphics *
run_neighbour(struct nc_run *run, const struct nc_program *neighbour, struct nc_run_options options,
              struct nc_graphics *previous, const struct nc_program *next)
{
   const unsigned subgroup_size = run->subgroup_size;
   const bool used_subgroups = run->used_subgroups;
   options.monitors = options.monitor_data ? NULL : options.monitors;
   options.dataflow = NULL;
   run->subgroup_size = own_subgroup_size(neighbour);
   struct nc_graphics *graphics = run_stage(run, neighbour, &options, previous, next);
   run->subgroup_size = subgroup_size;
   run->used_subgroups = used_subgroups;
   return graphics;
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
   run->unfenced = options->unfenced;
   run->pool.arena = linear_context_with_opts(run, &(linear_opts){.min_buffer_size = 8192});
   run->decisions = linear_zalloc_array(run->pool.arena, uint8_t, program->num_ops + 1);
   util_dynarray_init(&run->events, run);

   const struct nc_program *stages[NC_MAX_STAGES + 2] = {0};
   const unsigned count = program->error ? 0 : nc_list_programs(program, stages);
   struct nc_graphics *last = count ? NULL : run_stage(run, program, options, NULL, NULL);
   for (unsigned i = 0; i < count && run->ending == NC_FINISHED; i++) {
      last = stages[i] == program ? run_stage(run, program, options, last, stages[i + 1])
                                  : run_neighbour(run, stages[i], *options, last, stages[i + 1]);
   }
   nc_end_pipeline(last);
   return run;
}
