/* SPDX-License-Identifier: MIT */

/* Sets up a run's memory: a region for each buffer and address space. */

#include "interp/machine.h"
#include "interp/stages/outputs.h"

#define LOCAL_ARG_GAP 1024
#define POINTEE_SIZE 4096

static struct nc_region
var_space_region(struct nc_machine *machine, const char *name, enum nc_region_kind kind,
                 enum nc_var_space var_space)
{
   const struct nc_layout *layout = &machine->program->variables->spaces[var_space];
   struct nc_region region = nc_new_region(machine, name, kind, layout->size);
   region.initial = layout->initial;
   region.initial_size = layout->size;
   return region;
}

/* Each stage has its own. */
static void
set_up_program_buffers(struct nc_machine *machine)
{
   struct nc_region *buffers = machine->run->buffers;
   buffers[NC_BUFFER_CONSTANT] =
      var_space_region(machine, "constant data", NC_REGION_CONSTANT, NC_VARS_CONSTANT);
   buffers[NC_BUFFER_CONSTANT].read_only = true;
   buffers[NC_BUFFER_GLOBALS] =
      var_space_region(machine, "global variables", NC_REGION_CONSTANT, NC_VARS_GLOBAL);
   for (unsigned i = 0; i < NC_BUFFER_PRINTF; i++)
      buffers[i].address = nc_buffer_slot_base(machine->interface, i);
}

static void
set_up_printf_buffer(struct nc_machine *machine)
{
   struct nc_region *buffers = machine->run->buffers;
   buffers[NC_BUFFER_PRINTF] =
      nc_new_region(machine, "the printf buffer", NC_REGION_BUFFER, NC_PRINTF_SIZE);
   buffers[NC_BUFFER_PRINTF].is_output = true;
   buffers[NC_BUFFER_PRINTF].address = nc_buffer_slot_base(machine->interface, NC_BUFFER_PRINTF);

   /* The buffer opens with the count of its bytes in use. */
   if (machine->program->shader->printf_info_count)
      nc_region_set(&buffers[NC_BUFFER_PRINTF], 0, (const uint8_t *)&(uint32_t){4}, 4);
}

/* Each address that an argument holds leads to a buffer of its own, of small numbers. */
static void
set_up_pointees(struct nc_machine *machine, struct nc_region *holder, unsigned *next_slot)
{
   static const uint32_t numbers[] = {1, 2, 0, 3, 5, 0x3f800000, 4, 0x40200000, 7, 6, 2};
   const struct nc_arg *arg = nc_arg_at(machine, holder->arg);

   for (unsigned i = 0; i < arg->num_addresses; i++) {
      struct nc_region *pointee = &machine->run->buffers[*next_slot];
      const char *name = ralloc_asprintf(machine->run, "the buffer that %s points to at offset %u",
                                         holder->name, arg->address_offsets[i]);
      *pointee = nc_new_region(machine, name, NC_REGION_BUFFER, POINTEE_SIZE);
      pointee->address = nc_buffer_slot_base(machine->interface, (*next_slot)++);
      pointee->is_output = true;
      pointee->initial = (const uint8_t *)numbers;
      pointee->initial_size = sizeof(numbers);
      if ((uint64_t)arg->address_offsets[i] + 8 <= holder->size)
         nc_region_set(holder, arg->address_offsets[i], (const uint8_t *)&pointee->address, 8);
   }
}

static void
set_up_arg(struct nc_machine *machine, unsigned index, uint64_t *shared_end)
{
   const struct nc_arg *arg = nc_arg_at(machine, index);
   const struct nc_input *input = &machine->launch->inputs[index];
   struct nc_region *region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + index];
   const uint64_t slot_size = 1ull << machine->buffer_slot_shift;

   *region = nc_new_region(machine, arg->name, NC_REGION_BUFFER, input->size);
   region->arg = index;
   if (!arg->name[0])
      region->name = ralloc_asprintf(machine->run, "argument %u", index);

   if (arg->kind == NC_ARG_LOCAL) {
      region->kind = NC_REGION_SHARED;
      region->starts_undefined = true;
      region->address = align64(*shared_end + LOCAL_ARG_GAP, 256) + input->skew % 256;
      *shared_end = region->address + region->size;
      return;
   }
   if (input->is_null && arg->kind != NC_ARG_VALUE) {
      region->size = 0;
      return;
   }

   region->initial = input->bytes;
   region->initial_size = input->size;
   if (machine->options.period && (arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_CONSTANT))
      region->initial_size = MIN2(input->size, machine->options.period);
   region->seed = (machine->launch->seed * 1021 + index) | 1u << 31;
   region->read_only =
      arg->kind == NC_ARG_CONSTANT || arg->kind == NC_ARG_VALUE || arg->kind == NC_ARG_STAGE_INPUT;
   region->is_output = arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_IMAGE;
   region->address = nc_buffer_slot_base(machine->interface, NC_BUFFER_FIRST_ARG + index) +
                     input->skew % (slot_size / 8);
   if (region->size > slot_size / 2)
      nc_stop(machine, NC_GAVE_UP, "a buffer is too large to run");
}

static void
set_up_overlap(struct nc_machine *machine, unsigned index)
{
   const struct nc_overlap *overlap = &machine->launch->inputs[index].overlap;
   if (nc_overlap_mismatch(machine->launch, machine->interface, index)) {
      nc_stop(machine, NC_GAVE_UP, "the launch overlaps buffers that cannot overlap");
      return;
   }

   struct nc_region *region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + index];
   region->whole = &machine->run->buffers[NC_BUFFER_FIRST_ARG + overlap->input];
   region->address = region->whole->address + overlap->offset;
   region->is_output = false;
}

static void
set_up_buffers(struct nc_machine *machine)
{
   struct nc_run *run = machine->run;
   const unsigned num_args = nc_num_args(machine->interface);
   if (machine->launch->num_inputs < num_args) {
      nc_stop(machine, NC_GAVE_UP, "the launch gives too few arguments");
      return;
   }

   run->num_buffers =
      nc_num_buffer_slots(machine->interface) + (machine->graphics ? NC_NUM_GRAPHICS_REGIONS : 0);
   run->buffers = rzalloc_array(run, struct nc_region, run->num_buffers);
   set_up_printf_buffer(machine);

   uint64_t shared_end =
      machine->program->shader->info.shared_size + machine->program->shuffle % 4096;
   unsigned next_slot = NC_BUFFER_FIRST_ARG + num_args;
   for (unsigned i = 0; i < num_args; i++) {
      set_up_arg(machine, i, &shared_end);
      set_up_pointees(machine, &run->buffers[NC_BUFFER_FIRST_ARG + i], &next_slot);
   }
   for (unsigned i = 0; i < num_args; i++) {
      if (machine->launch->inputs[i].overlap.is_set)
         set_up_overlap(machine, i);
   }
}

void
nc_set_up_memory(struct nc_machine *machine)
{
   machine->buffer_slot_shift = nc_buffer_slot_shift(machine->interface);
   if (!machine->run->buffers)
      set_up_buffers(machine);
   if (!machine->run->buffers)
      return;

   set_up_program_buffers(machine);
   machine->shared = var_space_region(machine, "shared memory", NC_REGION_SHARED, NC_VARS_SHARED);
   machine->shared.starts_undefined = true;
   nc_set_up_blocks(machine);
}
