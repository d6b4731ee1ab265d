/* SPDX-License-Identifier: MIT */

/* Sets up a run's memory: puts the launch's inputs wherever the binding map says they live now. */

#include "validate/exec/image.h"
#include "validate/exec/machine.h"

#define LOCAL_ARG_GAP 1024
#define POINTEE_SIZE 4096
#define MAX_BYTES_BLOCK (16u << 20)

static const struct nc_arg *
arg_at(const struct nc_machine *machine, unsigned index)
{
   return util_dynarray_element(&machine->bindings->args, struct nc_arg, index);
}

static struct nc_region
new_region(struct nc_machine *machine, const char *name, enum nc_region_kind kind, uint32_t size)
{
   return (struct nc_region){
      .name = name, .kind = kind, .size = size, .arg = -1, .pool = &machine->run->pool};
}

static struct nc_region
area_region(struct nc_machine *machine, const char *name, enum nc_region_kind kind,
            enum nc_area area)
{
   const struct nc_layout *layout = &machine->program->variables->areas[area];
   struct nc_region region = new_region(machine, name, kind, layout->size);
   region.initial = layout->initial;
   region.initial_size = layout->size;
   return region;
}

static void
set_up_own_windows(struct nc_machine *machine)
{
   struct nc_region *windows = machine->run->windows;
   windows[NC_WINDOW_CONSTANT] =
      area_region(machine, "constant data", NC_REGION_CONSTANT, NC_AREA_CONSTANT);
   windows[NC_WINDOW_CONSTANT].read_only = true;
   windows[NC_WINDOW_GLOBALS] =
      area_region(machine, "global variables", NC_REGION_CONSTANT, NC_AREA_GLOBAL);
   windows[NC_WINDOW_PRINTF] =
      new_region(machine, "the printf buffer", NC_REGION_BUFFER, NC_PRINTF_SIZE);
   windows[NC_WINDOW_PRINTF].is_output = true;

   for (unsigned i = 0; i < NC_WINDOW_FIRST_ARG; i++)
      windows[i].address = nc_window_base(machine->bindings, i);

   /* The buffer opens with the count of its bytes in use. */
   if (machine->program->shader->printf_info_count)
      nc_region_set(&windows[NC_WINDOW_PRINTF], 0, (const uint8_t *)&(uint32_t){4}, 4);
}

/* Each address that an argument holds leads to a buffer of its own, of small numbers. */
static void
set_up_pointees(struct nc_machine *machine, struct nc_region *holder, unsigned *next_window)
{
   static const uint32_t numbers[] = {1, 2, 0, 3, 5, 0x3f800000, 4, 0x40200000, 7, 6, 2};
   const struct nc_arg *arg = arg_at(machine, holder->arg);

   for (unsigned i = 0; i < arg->num_addresses; i++) {
      struct nc_region *pointee = &machine->run->windows[*next_window];
      const char *name = ralloc_asprintf(machine->run, "the buffer that %s points to at offset %u",
                                         holder->name, arg->address_offsets[i]);
      *pointee = new_region(machine, name, NC_REGION_BUFFER, POINTEE_SIZE);
      pointee->address = nc_window_base(machine->bindings, (*next_window)++);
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
   const struct nc_arg *arg = arg_at(machine, index);
   const struct nc_input *input = &machine->launch->inputs[index];
   struct nc_region *region = &machine->run->windows[NC_WINDOW_FIRST_ARG + index];
   const uint64_t window_size = 1ull << machine->window_shift;

   *region = new_region(machine, arg->name, NC_REGION_BUFFER, input->size);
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
   region->read_only = arg->kind == NC_ARG_CONSTANT || arg->kind == NC_ARG_VALUE;
   region->is_output = arg->kind == NC_ARG_GLOBAL || arg->kind == NC_ARG_IMAGE;
   region->address = nc_window_base(machine->bindings, NC_WINDOW_FIRST_ARG + index) +
                     input->skew % (window_size / 8);
   if (region->size > window_size / 2)
      nc_stop(machine, NC_GAVE_UP, "a buffer is too large to run");
}

/* Things as bytes. */

struct bytes {
   struct nc_machine *machine;
   struct util_dynarray data;
   uint64_t at;
};

static void
put_bytes(struct bytes *out, const void *data, uint32_t size)
{
   const uint64_t end = out->at + size;
   if (end > MAX_BYTES_BLOCK) {
      nc_stop(out->machine, NC_GAVE_UP, "the arguments are too large to run");
      return;
   }
   if (end > out->data.size) {
      const size_t more = end - out->data.size;
      memset(util_dynarray_grow_bytes(&out->data, more, 1), 0, more);
   }
   if (size)
      memcpy((uint8_t *)out->data.data + out->at, data, size);
   out->at = end;
}

static void
put_number(struct bytes *out, uint64_t number, unsigned bit_size)
{
   put_bytes(out, &number, MIN2(bit_size, 64) / 8);
}

static void
put_arg(struct bytes *out, unsigned index, unsigned pointer_size)
{
   struct nc_machine *machine = out->machine;
   struct nc_region *region = &machine->run->windows[NC_WINDOW_FIRST_ARG + index];
   switch (arg_at(machine, index)->kind) {
   case NC_ARG_VALUE:
      for (uint32_t at = 0; at < region->size; at += NC_PAGE_SIZE)
         put_bytes(out, nc_region_page(region, at)->data, MIN2(NC_PAGE_SIZE, region->size - at));
      break;
   case NC_ARG_LOCAL:
      put_number(out, region->address | (machine->bindings->generic_pointers ? 1ull << 62 : 0),
                 pointer_size);
      break;
   case NC_ARG_GLOBAL:
   case NC_ARG_CONSTANT:
      put_number(out, region->address, pointer_size);
      break;
   default:
      put_number(out, NC_HANDLE_ARG | index, pointer_size);
   }
}

static void
put_image_list(struct bytes *out, bool orders)
{
   const struct nc_machine *machine = out->machine;
   const shader_info *info = &machine->program->shader->info;
   for (unsigned i = 0; i < (unsigned)info->num_textures + info->num_images; i++) {
      const struct nc_binding *row =
         i < info->num_textures
            ? nc_find_home(machine->bindings, NC_HOME_TEXTURE, i)
            : nc_find_home(machine->bindings, NC_HOME_IMAGE, i - info->num_textures);
      const struct nc_input *input = row && row->index < nc_num_args(machine->bindings)
                                        ? &machine->launch->inputs[row->index]
                                        : NULL;
      put_number(out, !input ? 0 : orders ? input->image.order : input->image.channel_type, 16);
   }
}

static void
put_thing(struct bytes *out, const struct nc_binding *row)
{
   struct nc_machine *machine = out->machine;
   const struct nc_region *windows = machine->run->windows;
   const unsigned pointer_size = row->bit_size ? row->bit_size : machine->bindings->address_bits;
   const unsigned number_size = row->bit_size ? row->bit_size : 32;
   const bool is_arg = row->index < nc_num_args(machine->bindings);

   if (row->thing == NC_THING_ARG && is_arg) {
      put_arg(out, row->index, pointer_size);
   } else if (row->thing == NC_THING_ARG_SIZE && is_arg) {
      put_number(out, windows[NC_WINDOW_FIRST_ARG + row->index].size, number_size);
   } else if (row->thing == NC_THING_IMAGE_SIZE && is_arg) {
      for (unsigned c = 0; c < (row->components ? row->components : 3u); c++) {
         put_number(
            out,
            nc_image_size(arg_at(machine, row->index), &machine->launch->inputs[row->index], c),
            number_size);
      }
   } else if (row->thing == NC_THING_SYSTEM_VALUE) {
      struct nc_invocation first = {.machine = machine};
      for (unsigned c = 0; c < MAX2(row->components, 1); c++)
         put_number(out, nc_system_value(&first, row->index, c), number_size);
   } else if (row->thing == NC_THING_CONSTANT_DATA) {
      put_number(out, windows[NC_WINDOW_CONSTANT].address, pointer_size);
   } else if (row->thing == NC_THING_PRINTF_BUFFER) {
      put_number(out, windows[NC_WINDOW_PRINTF].address, pointer_size);
   } else if (row->thing == NC_THING_IMAGE_FORMATS || row->thing == NC_THING_IMAGE_ORDERS) {
      put_image_list(out, row->thing == NC_THING_IMAGE_ORDERS);
   }
}

static struct bytes
begin_bytes(struct nc_machine *machine)
{
   struct bytes out = {.machine = machine};
   util_dynarray_init(&out.data, machine->run);
   return out;
}

static void
put_home(struct bytes *out, enum nc_home home, uint32_t slot)
{
   util_dynarray_foreach(&out->machine->bindings->rows, struct nc_binding, row) {
      if (row->home == home && (home != NC_HOME_UBO_BYTES || row->slot == slot)) {
         out->at = row->offset;
         put_thing(out, row);
      }
   }
}

static struct nc_region
region_of_bytes(struct bytes *out, const char *name)
{
   struct nc_region region = new_region(out->machine, name, NC_REGION_INPUT, out->data.size);
   region.initial = out->data.data;
   region.initial_size = out->data.size;
   region.read_only = true;
   return region;
}

static void
set_up_uniforms(struct nc_machine *machine)
{
   const struct nc_layout *layout = &machine->program->variables->areas[NC_AREA_UNIFORM];
   struct bytes out = begin_bytes(machine);

   /* In order of storage, so that a thing larger than its variable harms no other. */
   for (unsigned i = 1; i < layout->num_extents; i++) {
      const struct nc_extent *extent = &layout->extents[i];
      const struct nc_binding *row =
         nc_find_home(machine->bindings, NC_HOME_VARIABLE, extent->var->data.location);
      out.at = extent->storage;
      if (row)
         put_thing(&out, row);
      else if (layout->initial)
         put_bytes(&out, layout->initial + extent->storage, extent->size);
   }
   out.at = layout->size;
   put_bytes(&out, NULL, 0);
   machine->uniforms = region_of_bytes(&out, "the arguments");
}

static void
set_up_driver_memory(struct nc_machine *machine)
{
   struct bytes out = begin_bytes(machine);
   put_home(&out, NC_HOME_DRIVER_BYTES, 0);
   machine->driver =
      new_region(machine, "the driver's constants", NC_REGION_INPUT, MAX2(out.data.size, 1u << 16));
   machine->driver.starts_undefined = true;
   nc_region_set(&machine->driver, 0, out.data.data, out.data.size);

   machine->preamble = new_region(machine, "the preamble's storage", NC_REGION_INPUT, 1u << 20);
   machine->preamble.starts_undefined = true;
}

void
nc_set_up_memory(struct nc_machine *machine)
{
   struct nc_run *run = machine->run;
   const unsigned num_args = nc_num_args(machine->bindings);
   if (machine->launch->num_inputs < num_args) {
      nc_stop(machine, NC_GAVE_UP, "the launch gives too few arguments");
      return;
   }

   machine->window_shift = nc_window_shift(machine->bindings);
   run->num_windows = nc_num_windows(machine->bindings);
   run->windows = rzalloc_array(run, struct nc_region, run->num_windows);
   util_dynarray_init(&machine->blocks, run);
   set_up_own_windows(machine);

   uint64_t shared_end =
      machine->program->shader->info.shared_size + machine->program->shuffle % 4096;
   unsigned next_window = NC_WINDOW_FIRST_ARG + num_args;
   for (unsigned i = 0; i < num_args; i++) {
      set_up_arg(machine, i, &shared_end);
      set_up_pointees(machine, &run->windows[NC_WINDOW_FIRST_ARG + i], &next_window);
   }

   machine->shared = area_region(machine, "shared memory", NC_REGION_SHARED, NC_AREA_SHARED);
   machine->shared.starts_undefined = true;

   struct bytes input = begin_bytes(machine);
   put_home(&input, NC_HOME_INPUT, 0);
   machine->input = region_of_bytes(&input, "the input block");
   set_up_uniforms(machine);
   set_up_driver_memory(machine);
}

static struct nc_region *
find_block(struct nc_machine *machine, enum nc_space space, uint32_t block)
{
   struct nc_region *windows = machine->run->windows;
   const struct nc_binding *row =
      nc_find_home(machine->bindings, space == NC_SPACE_UBO ? NC_HOME_UBO : NC_HOME_SSBO, block);
   const int arg =
      row && row->thing == NC_THING_ARG ? (int)row->index : nc_block_arg(machine->bindings, block);
   if ((unsigned)arg < nc_num_args(machine->bindings))
      return &windows[NC_WINDOW_FIRST_ARG + arg];
   if (row && row->thing == NC_THING_CONSTANT_DATA)
      return &windows[NC_WINDOW_CONSTANT];
   if (row && row->thing == NC_THING_PRINTF_BUFFER)
      return &windows[NC_WINDOW_PRINTF];

   struct bytes out = begin_bytes(machine);
   if (row && row->thing == NC_THING_INPUT_BLOCK)
      put_home(&out, NC_HOME_INPUT, 0);
   if (space == NC_SPACE_UBO)
      put_home(&out, NC_HOME_UBO_BYTES, block);

   /* A slot with nothing bound is an empty buffer. */
   struct nc_region *region = ralloc(machine->run, struct nc_region);
   *region = region_of_bytes(
      &out, ralloc_asprintf(region, "%s %u", space == NC_SPACE_UBO ? "UBO" : "SSBO", block));
   return region;
}

struct nc_region *
nc_block_region(struct nc_invocation *inv, enum nc_space space, uint32_t block)
{
   struct nc_machine *machine = inv->machine;
   util_dynarray_foreach(&machine->blocks, struct nc_bound_block, bound) {
      if (bound->space == space && bound->block == block)
         return bound->region;
   }
   if (util_dynarray_num_elements(&machine->blocks, struct nc_bound_block) > 2 * NC_MAX_ARGS) {
      nc_abandon_run(inv, "it uses too many buffers that are not bound");
      return NULL;
   }

   const struct nc_bound_block bound = {space, block, find_block(machine, space, block)};
   nc_append(&machine->blocks, struct nc_bound_block, bound);
   return bound.region;
}
