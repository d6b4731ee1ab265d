/* SPDX-License-Identifier: MIT */

/* Handles and pointers for resources, and the intrinsics that make them from descriptors.
 *
 * A buffer's block index is the high half of the address that it has with 64-bit pointers. So one
 * 64-bit value serves both as an address and as a packed index and offset.
 */

#include "interp/intrinsics/descriptors.h"

#include "interp/intrinsics/intrinsics.h"
#include "ir/interface/amd.h"

#define BLOCK_TAG 0x40

uint32_t
nc_handle(const struct nc_binding *row)
{
   return (row->resource == NC_RESOURCE_INLINE_SAMPLER ? NC_HANDLE_SAMPLER : NC_HANDLE_ARG) |
          row->index;
}

uint32_t
nc_arg_block(unsigned arg)
{
   return (NC_BUFFER_FIRST_ARG + arg) << 8 | BLOCK_TAG;
}

int
nc_block_arg(const struct nc_interface *interface, uint32_t block)
{
   const uint32_t arg = (block >> 8) - NC_BUFFER_FIRST_ARG;
   return (block & 0xff) == BLOCK_TAG && arg < nc_num_args(interface) ? (int)arg : -1;
}

void
nc_buffer_pointer(struct nc_value *value, const nir_def *def, const struct nc_interface *interface,
                  unsigned arg, uint32_t size)
{
   const uint32_t block = nc_arg_block(arg);
   const uint64_t address = nc_buffer_slot_base(interface, NC_BUFFER_FIRST_ARG + arg);
   memset(value, 0, def->num_components * sizeof(*value));

   if (def->num_components == 1) {
      value[0].bits = def->bit_size == interface->address_bits
                         ? address
                         : (uint64_t)block << (def->bit_size - 32);
   } else if (def->num_components == 4) {
      value[0].bits = (uint32_t)address;
      value[1].bits = address >> 32;
      value[2].bits = size;
   } else {
      value[def->num_components - 2].bits = block;
   }
}

/* The argument that nc_buffer_pointer() made this pointer for, or -1. */
static int
pointer_arg(const struct nc_machine *machine, const struct nc_value *value, const nir_def *def)
{
   if (def->num_components == 2 || def->num_components == 3)
      return nc_block_arg(machine->interface, value[def->num_components - 2].bits);
   if (def->num_components == 1 && def->bit_size != machine->interface->address_bits)
      return nc_block_arg(machine->interface, value[0].bits >> (def->bit_size - 32));

   const uint64_t address = value[0].bits | (def->num_components == 4 ? value[1].bits << 32 : 0);
   const uint64_t buffer_slot = address >> machine->buffer_slot_shift;
   return buffer_slot < machine->run->num_buffers ? machine->run->buffers[buffer_slot].arg : -1;
}

static void
give_descriptor(struct nc_invocation *inv, const struct nc_binding *row,
                const struct nc_value *index)
{
   const struct nc_machine *machine = inv->machine;
   struct nc_value *dest = nc_dest(inv);
   const bool bound =
      row && row->resource == NC_RESOURCE_ARG && row->index < nc_num_args(machine->interface);
   if (bound) {
      nc_buffer_pointer(dest, &inv->current->intr->def, machine->interface, row->index,
                        machine->run->buffers[NC_BUFFER_FIRST_ARG + row->index].size);
   } else {
      nc_give_undefined(inv, 0);
   }
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_taint(&dest[c], inv->current->bit_size, index);
}

const struct nc_binding *
nc_choose_element(struct nc_machine *machine, uint32_t set, uint32_t binding, uint32_t index,
                  struct nc_descriptor_type type)
{
   const struct nc_binding *row = nc_find_descriptor(machine->interface, set, binding, index, type);

   /* The array may be longer in the shader than in a driver's layout, or have no length there. */
   const struct nc_amd_binding *in_layout = nc_amd_find_binding(machine->interface, set, binding);
   if (row && in_layout && index >= in_layout->count)
      nc_stop(machine, NC_GAVE_UP, "it indexes a descriptor array past the end of its layout");
   machine->run->oob_load |= !row;
   if (!row || !row->size)
      return row;

   if (!machine->elements)
      machine->elements =
         rzalloc_array(machine->run, struct nc_element_use, nc_num_args(machine->interface));
   struct nc_element_use *use = &machine->elements[row->index];
   *use = (struct nc_element_use){index, true,
                                  use->by_two_indices || (use->used && use->index != index)};
   return row;
}

/* The element that is `step` further on than the argument, or than the start of its array. */
static const struct nc_binding *
step_element(struct nc_machine *machine, int arg, uint32_t step, bool from_start)
{
   util_dynarray_foreach(&machine->interface->rows, struct nc_binding, row) {
      if (row->location != NC_LOCATION_DESCRIPTOR || row->resource != NC_RESOURCE_ARG ||
          (int)row->index != arg)
         continue;
      const bool repeats = row->size && machine->elements && machine->elements[arg].used;
      const uint32_t base = from_start ? 0 : repeats ? machine->elements[arg].index : row->offset;
      return nc_choose_element(machine, row->set, row->slot, base + step,
                               nc_arg_descriptor_type(machine->interface, arg));
   }
   return NULL;
}

static void
resource_index(struct nc_invocation *inv)
{
   const struct nc_value *index = nc_src(inv, 0);
   give_descriptor(inv,
                   nc_choose_element(inv->machine, nir_intrinsic_desc_set(inv->current->intr),
                                     nir_intrinsic_binding(inv->current->intr), index->bits,
                                     nc_index_descriptor_type(inv->current->intr)),
                   index);
}

static void
resource_reindex(struct nc_invocation *inv)
{
   const int arg = pointer_arg(inv->machine, nc_src(inv, 0), nc_src_def(inv, 0));
   const struct nc_value *step = nc_src(inv, 1);
   give_descriptor(inv, step_element(inv->machine, arg, step->bits, false), step);
}

void
nc_index_descriptors(struct nc_invocation *inv, const struct nc_op *op)
{
   const struct nc_value array = inv->registers[op->src[0]], index = inv->registers[op->src[1]];
   const struct nc_binding *row =
      step_element(inv->machine, (int)(array.bits ^ NC_HANDLE_ARG), index.bits, true);
   struct nc_value *dest = &inv->registers[op->dest];
   *dest = (struct nc_value){.bits = row ? nc_handle(row) : (array.bits + index.bits) & op->mask};

   /* Past a length that the shader states there is nothing, although the resources repeat. */
   const unsigned length =
      glsl_get_length(nir_deref_instr_parent(nir_instr_as_deref(op->instr))->type);
   if (length && index.bits >= length) {
      dest->bits = op->mask;
      inv->machine->run->oob_load = true;
   }
   nc_taint(dest, op->bit_size, &index);
}

static bool
was_written(const struct nc_region *region)
{
   static const uint8_t untouched[NC_PAGE_SIZE];
   for (uint32_t i = 0; region->pages && i < DIV_ROUND_UP(region->size, NC_PAGE_SIZE); i++) {
      if (region->pages[i] && memcmp(region->pages[i]->element, untouched, NC_PAGE_SIZE) != 0)
         return true;
   }
   return false;
}

/* It is we who have put one resource at both indices. A race or a broken `restrict` that comes of
 * that is no fault of the kernel's, and nor is what a pass makes of it.
 */
void
nc_check_shared_resources(struct nc_machine *machine)
{
   struct nc_run *run = machine->run;
   for (unsigned i = 0; machine->elements && i < nc_num_args(machine->interface); i++) {
      if (machine->elements[i].by_two_indices &&
          was_written(&run->buffers[NC_BUFFER_FIRST_ARG + i])) {
         run->ending = NC_SHARED_RESOURCE;
         run->reason = "it uses more of a descriptor array than nircheck can bind";
         run->faults = run->misaligned_kinds = 0;
      }
   }
}

static void
load_descriptor(struct nc_invocation *inv)
{
   const struct nc_value *index = nc_src(inv, 0);
   const int arg = pointer_arg(inv->machine, index, nc_src_def(inv, 0));
   const struct nc_binding row = {.resource = NC_RESOURCE_ARG, .index = arg};
   give_descriptor(inv, arg < 0 ? NULL : &row, index);
}

static uint64_t
block_address(struct nc_invocation *inv, enum nc_space space, uint32_t block)
{
   const struct nc_region *region = nc_block_region(inv, space, block);
   if (region && !region->address && region->size)
      nc_abandon_run(inv, "the address of a block that has none");
   return region ? region->address : 0;
}

uint32_t
nc_block_size(struct nc_invocation *inv, enum nc_space space, uint32_t block)
{
   const struct nc_region *region = nc_block_region(inv, space, block);
   return region ? region->size : 0;
}

/* A block index of two components has its number in the last. */
static const struct nc_value *
block_of(const struct nc_invocation *inv)
{
   return &nc_src(inv, 0)[nc_src_def(inv, 0)->num_components - 1];
}

void
nc_get_ssbo_size(struct nc_invocation *inv)
{
   const nir_def *src = nc_src_def(inv, 0);
   const int arg = pointer_arg(inv->machine, nc_src(inv, 0), src);
   const uint32_t size = arg >= 0 && src->num_components * src->bit_size > 32
                            ? inv->machine->run->buffers[NC_BUFFER_FIRST_ARG + arg].size
                            : nc_block_size(inv, NC_SPACE_SSBO, block_of(inv)->bits);
   nc_give(inv, 0, size);
}

static void
get_ubo_size(struct nc_invocation *inv)
{
   nc_give(inv, 0, nc_block_size(inv, NC_SPACE_UBO, block_of(inv)->bits));
}

static void
load_ssbo_address(struct nc_invocation *inv)
{
   const struct nc_value *offset = inv->current->num_srcs > 1 ? nc_src(inv, 1) : inv->registers;
   const uint64_t address = block_address(inv, NC_SPACE_SSBO, block_of(inv)->bits) + offset->bits;
   for (unsigned c = 0; c < MIN2(inv->current->components, 2); c++) {
      nc_give(inv, c, address >> 32 * c);
      nc_taint(&nc_dest(inv)[c], inv->current->bit_size, offset);
   }
}

const struct nc_intrinsic nc_descriptor_intrinsics[] = {
   {nir_intrinsic_vulkan_resource_index, .run = resource_index},
   {nir_intrinsic_vulkan_resource_reindex, .run = resource_reindex},
   {nir_intrinsic_load_vulkan_descriptor, .run = load_descriptor},
   {nir_intrinsic_get_ssbo_size, .run = nc_get_ssbo_size},
   {nir_intrinsic_get_ubo_size, .run = get_ubo_size},
   {nir_intrinsic_load_ssbo_address, .run = load_ssbo_address},
   {0},
};
