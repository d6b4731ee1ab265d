/* SPDX-License-Identifier: MIT */

/* The input block, uniforms and UBOs: puts arguments and system values, as bytes, wherever the
 * interface says that they are now.
 */

#include "interp/intrinsics/image.h"
#include "ir/interface/names.h"

#define MAX_BYTES_BLOCK (16u << 20)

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
   struct nc_region *region = &machine->run->buffers[NC_BUFFER_FIRST_ARG + index];
   switch (nc_arg_at(machine, index)->kind) {
   case NC_ARG_VALUE:
      for (uint32_t at = 0; at < region->size; at += NC_PAGE_SIZE)
         put_bytes(out, nc_region_page(region, at)->data, MIN2(NC_PAGE_SIZE, region->size - at));
      break;
   case NC_ARG_LOCAL:
      put_number(out, region->address | (machine->interface->generic_pointers ? 1ull << 62 : 0),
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
put_part_of_value(struct bytes *out, const struct nc_binding *row)
{
   struct nc_region *region = &out->machine->run->buffers[NC_BUFFER_FIRST_ARG + row->index];
   const uint64_t end = MIN2((uint64_t)row->start + row->size, region->size);
   for (uint64_t at = row->start; at + 4 <= end; at += 4) {
      const uint32_t word = nc_region_read(region, at, 4).bits;
      put_number(out, row->bit_size == 1 && word ? UINT32_MAX : word, 32);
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
            ? nc_find_location(machine->interface, NC_LOCATION_TEXTURE, i)
            : nc_find_location(machine->interface, NC_LOCATION_IMAGE, i - info->num_textures);
      const struct nc_input *input = row && row->index < nc_num_args(machine->interface)
                                        ? &machine->launch->inputs[row->index]
                                        : NULL;
      put_number(out, !input ? 0 : orders ? input->image.order : input->image.channel_type, 16);
   }
}

static void
put_resource(struct bytes *out, const struct nc_binding *row)
{
   struct nc_machine *machine = out->machine;
   const struct nc_region *buffers = machine->run->buffers;
   const unsigned pointer_size = row->bit_size ? row->bit_size : machine->interface->address_bits;
   const unsigned number_size = row->bit_size ? row->bit_size : 32;
   const bool is_arg = row->index < nc_num_args(machine->interface);

   if (row->resource == NC_RESOURCE_ARG && is_arg && row->size) {
      put_part_of_value(out, row);
   } else if (row->resource == NC_RESOURCE_ARG && is_arg) {
      put_arg(out, row->index, pointer_size);
   } else if (row->resource == NC_RESOURCE_ARG_SIZE && is_arg) {
      put_number(out, buffers[NC_BUFFER_FIRST_ARG + row->index].size, number_size);
   } else if (row->resource == NC_RESOURCE_IMAGE_SIZE && is_arg) {
      for (unsigned c = 0; c < (row->components ? row->components : 3u); c++) {
         put_number(
            out,
            nc_image_size(nc_arg_at(machine, row->index), &machine->launch->inputs[row->index], c),
            number_size);
      }
   } else if (row->resource == NC_RESOURCE_SYSTEM_VALUE) {
      struct nc_invocation first = {.machine = machine};
      for (unsigned c = 0; c < MAX2(row->components, 1); c++)
         put_number(out, nc_system_value(&first, row->index, c), number_size);
   } else if (row->resource == NC_RESOURCE_NUMBER) {
      put_number(out, row->index, 32);
   } else if (row->resource == NC_RESOURCE_CONSTANT_DATA) {
      put_number(out, buffers[NC_BUFFER_CONSTANT].address, pointer_size);
   } else if (row->resource == NC_RESOURCE_PRINTF_BUFFER) {
      put_number(out, buffers[NC_BUFFER_PRINTF].address, pointer_size);
   } else if (row->resource == NC_RESOURCE_IMAGE_FORMATS ||
              row->resource == NC_RESOURCE_IMAGE_ORDERS) {
      put_image_list(out, row->resource == NC_RESOURCE_IMAGE_ORDERS);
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
put_location(struct bytes *out, enum nc_location location, uint32_t slot)
{
   util_dynarray_foreach(&out->machine->interface->rows, struct nc_binding, row) {
      if (row->location == location && (location != NC_LOCATION_UBO_BYTES || row->slot == slot)) {
         out->at = row->offset;
         put_resource(out, row);
      }
   }
}

static struct nc_region
region_of_bytes(struct bytes *out, const char *name)
{
   struct nc_region region = nc_new_region(out->machine, name, NC_REGION_INPUT, out->data.size);
   region.initial = out->data.data;
   region.initial_size = out->data.size;
   region.read_only = true;
   return region;
}

/* Returns whether it has any row. */
static bool
put_variable(struct bytes *out, const struct nc_var_range *range)
{
   bool bound = false;
   util_dynarray_foreach(&out->machine->interface->rows, struct nc_binding, row) {
      if (nc_row_is_of_variable(row, range->var)) {
         out->at = range->storage + row->offset;
         put_resource(out, row);
         bound = true;
      }
   }
   return bound;
}

static void
set_up_uniforms(struct nc_machine *machine)
{
   const struct nc_layout *layout = &machine->program->variables->spaces[NC_VARS_UNIFORM];
   struct bytes out = begin_bytes(machine);

   /* In order of storage, so that what a resource has beyond its variable can be cut off. */
   for (unsigned i = 1; i < layout->num_ranges; i++) {
      const struct nc_var_range *range = &layout->ranges[i];
      out.at = range->storage;
      out.data.size = MIN2(out.data.size, range->storage);
      if (!put_variable(&out, range) && layout->initial)
         put_bytes(&out, layout->initial + range->storage, range->size);
   }
   out.at = layout->size;
   put_bytes(&out, NULL, 0);
   machine->uniforms = region_of_bytes(&out, "the arguments");
}

static void
set_up_driver_memory(struct nc_machine *machine)
{
   struct bytes out = begin_bytes(machine);
   put_location(&out, NC_LOCATION_DRIVER_BYTES, 0);
   machine->driver = nc_new_region(machine, "the driver's constants", NC_REGION_INPUT,
                                   MAX2(out.data.size, 1u << 16));
   machine->driver.starts_undefined = true;
   nc_region_set(&machine->driver, 0, out.data.data, out.data.size);

   machine->preamble = nc_new_region(machine, "the preamble's storage", NC_REGION_INPUT, 1u << 20);
   machine->preamble.starts_undefined = true;
}

void
nc_set_up_blocks(struct nc_machine *machine)
{
   util_dynarray_init(&machine->blocks, machine->run);
   struct bytes input = begin_bytes(machine);
   put_location(&input, NC_LOCATION_INPUT, 0);
   machine->input = region_of_bytes(&input, "the input block");
   set_up_uniforms(machine);
   set_up_driver_memory(machine);
}

static struct nc_region *
find_block(struct nc_machine *machine, enum nc_space space, uint32_t block)
{
   struct nc_region *buffers = machine->run->buffers;
   const struct nc_binding *row = nc_find_location(
      machine->interface, space == NC_SPACE_UBO ? NC_LOCATION_UBO : NC_LOCATION_SSBO, block);
   const int arg = row && row->resource == NC_RESOURCE_ARG
                      ? (int)row->index
                      : nc_block_arg(machine->interface, block);
   if ((unsigned)arg < nc_num_args(machine->interface))
      return &buffers[NC_BUFFER_FIRST_ARG + arg];
   if (row && row->resource == NC_RESOURCE_CONSTANT_DATA)
      return &buffers[NC_BUFFER_CONSTANT];
   if (row && row->resource == NC_RESOURCE_PRINTF_BUFFER)
      return &buffers[NC_BUFFER_PRINTF];

   struct bytes out = begin_bytes(machine);
   if (row && row->resource == NC_RESOURCE_INPUT_BLOCK)
      put_location(&out, NC_LOCATION_INPUT, 0);
   if (space == NC_SPACE_UBO)
      put_location(&out, NC_LOCATION_UBO_BYTES, block);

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
