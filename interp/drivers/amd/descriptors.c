/* SPDX-License-Identifier: MIT */

/* Descriptor sets, and the other tables that arguments point to. A word is made when it is loaded.
 *
 * A descriptor starts with the handle or block index that its resource has everywhere else. Of the
 * rest, it has the fields that ac_nir_lower_resinfo() reads, where src/amd/registers has them.
 */

#include "interp/drivers/amd/amd.h"

#include "interp/intrinsics/descriptors.h"
#include "interp/intrinsics/image.h"

#define IMAGE_WORDS 8
#define BUFFER_WORDS 4
#define BUFFER_SIZE 16
#define TEXEL_STRIDE 4u
/* The last word of a raw buffer's descriptor, which NIR never looks into. */
#define RAW_BUFFER_FORMAT 0x31016fac

static struct nc_value
nothing(const struct nc_invocation *inv)
{
   return nc_undefined(32, nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op));
}

static uint32_t
buffer_word(const struct nc_machine *machine, unsigned arg, unsigned word)
{
   const uint32_t words[BUFFER_WORDS] = {nc_arg_block(arg), 0,
                                         machine->run->buffers[NC_BUFFER_FIRST_ARG + arg].size,
                                         RAW_BUFFER_FORMAT};
   return words[word % BUFFER_WORDS];
}

/* SQ_RSRC_IMG_*. */
static uint32_t
image_type(const struct nc_arg *arg)
{
   switch (arg->image_dim) {
   case GLSL_SAMPLER_DIM_1D:
      return arg->image_array ? 12 : 8;
   case GLSL_SAMPLER_DIM_3D:
      return 10;
   case GLSL_SAMPLER_DIM_CUBE:
      return 11;
   case GLSL_SAMPLER_DIM_MS:
      return arg->image_array ? 15 : 14;
   default:
      return arg->image_array ? 13 : 9;
   }
}

/* The second word is never 0, which would mean a null descriptor. The last is a mask for samplers.
 * Each image is a view, which leaves out the first level and the first layers of a larger one.
 */
static uint32_t
image_word(struct nc_invocation *inv, unsigned index, unsigned word)
{
   const struct nc_arg *arg = nc_arg_at(inv->machine, index);
   const struct nc_input *input = &inv->machine->launch->inputs[index];
   const unsigned gfx_level = nc_amd_get(inv, NC_AMD_GFX_LEVEL);
   const bool is_3d = arg->image_dim == GLSL_SAMPLER_DIM_3D;
   const uint32_t level = arg->image_dim <= GLSL_SAMPLER_DIM_CUBE, layer = arg->image_array * 6;
   const uint32_t width = (nc_image_extent(arg, input, 0, 0) << level) - 1,
                  height = (nc_image_extent(arg, input, 0, 1) << level) - 1,
                  depth = (nc_image_extent(arg, input, 0, 2) << is_3d) - 1 + layer;
   uint32_t words[IMAGE_WORDS] = {NC_HANDLE_ARG | index, 1, [7] = UINT32_MAX};
   if (arg->image_dim == GLSL_SAMPLER_DIM_BUF) {
      /* GFX8 counts bytes, and the others texels. */
      words[1] = TEXEL_STRIDE << 16;
      words[2] = (width + 1) * (gfx_level == 80 ? TEXEL_STRIDE : 1);
      return words[word];
   }
   if ((width | height) >> 14 || depth >> 13)
      nc_abandon_run(inv, "an image that is too large for its descriptor");

   const uint32_t last_level = arg->image_dim == GLSL_SAMPLER_DIM_MS
                                  ? util_logbase2(nc_image_samples(input))
                                  : level + nc_image_levels(input) - 1;
   words[1] |= gfx_level >= 100 ? width << 30 : 0;
   words[2] = (gfx_level >= 100 ? width >> 2 : width) | height << 14;
   words[3] = last_level << (gfx_level >= 120 ? 15 : 16) | image_type(arg) << 28;
   words[gfx_level >= 120 ? 1 : 3] |= level << (gfx_level >= 120 ? 25 : 12);
   words[4] = depth | (gfx_level >= 100 ? layer << 16 : 0);
   words[5] = (gfx_level < 90 ? depth << 13 : 0) | (gfx_level < 100 ? layer : 0);
   return words[word];
}

static bool
is_sampler(const struct nc_machine *machine, const struct nc_binding *row)
{
   return nc_arg_at(machine, row->index)->kind == NC_ARG_SAMPLER;
}

/* The argument for an element, or -1. A descriptor has room for one view, and one sampler. */
static int
find_element(struct nc_invocation *inv, const struct nc_amd_binding *binding, uint32_t element,
             bool wants_sampler)
{
   struct nc_machine *machine = inv->machine;
   const struct nc_binding *found = NULL;
   util_dynarray_foreach(&machine->interface->rows, struct nc_binding, row) {
      if (row->location != NC_LOCATION_DESCRIPTOR || row->resource != NC_RESOURCE_ARG ||
          row->set != binding->set || row->slot != binding->binding || row->offset ||
          row->index >= nc_num_args(machine->interface))
         continue;
      if (found && is_sampler(machine, found) == is_sampler(machine, row))
         nc_abandon_run(inv, "a binding that has descriptors of two types");
      if (!found || is_sampler(machine, row) == wants_sampler)
         found = row;
   }
   if (found) {
      found = nc_choose_element(machine, binding->set, binding->binding, element,
                                nc_arg_descriptor_type(machine->interface, found->index));
   }
   return found && found->index < nc_num_args(machine->interface) ? (int)found->index : -1;
}

static struct nc_value
descriptor_word(struct nc_invocation *inv, const struct nc_amd_binding *binding, uint32_t offset)
{
   const uint32_t byte = offset % binding->stride;
   const bool in_sampler =
      binding->type == NC_AMD_SAMPLER ||
      (binding->type == NC_AMD_COMBINED && byte - binding->sampler_offset < BUFFER_SIZE);
   const int arg = find_element(inv, binding, offset / binding->stride, in_sampler);
   if (arg < 0)
      return nothing(inv);

   if (in_sampler)
      return nc_defined(byte % BUFFER_SIZE ? NC_AMD_LOADED_SAMPLER : NC_HANDLE_ARG | arg);
   /* An FMASK's descriptor follows its image's, and here is the same. */
   if (nc_arg_at(inv->machine, arg)->kind == NC_ARG_IMAGE)
      return nc_defined(image_word(inv, arg, byte / 4 % IMAGE_WORDS));
   return nc_defined(buffer_word(inv->machine, arg, byte / 4));
}

static const struct nc_amd_binding *
binding_at(const struct nc_invocation *inv, uint32_t address, uint32_t *offset)
{
   const unsigned table = address >> NC_AMD_TABLE_SHIFT;
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_BINDING) {
      const struct nc_amd_binding *binding = &row->binding;
      *offset = (address & BITFIELD_MASK(NC_AMD_TABLE_SHIFT)) - binding->offset;
      if (table == (binding->is_dynamic ? NC_AMD_TABLE_DYNAMIC : NC_AMD_TABLE_SET + binding->set) &&
          (int32_t)*offset >= 0 && *offset < (uint64_t)binding->stride * binding->count)
         return binding;
   }
   return NULL;
}

bool
nc_amd_inline_block(struct nc_invocation *inv, uint32_t address, struct nc_address *addr)
{
   uint32_t offset;
   const struct nc_amd_binding *binding = binding_at(inv, address, &offset);
   const int arg =
      binding && binding->type == NC_AMD_INLINE_BLOCK ? find_element(inv, binding, 0, false) : -1;
   if (arg >= 0) {
      addr->block = nc_arg_block(arg);
      addr->offset += offset;
   }
   return arg >= 0;
}

struct nc_value
nc_amd_ring_word(unsigned ring, unsigned word)
{
   if (word == 2 && (ring == NC_AMD_RING_DRAWS || ring == NC_AMD_RING_PAYLOADS)) {
      return nc_defined((uint64_t)NC_AMD_TASK_ENTRIES *
                        (ring == NC_AMD_RING_DRAWS ? NC_AMD_DRAW_ENTRY_SIZE : NC_PAYLOAD_SIZE));
   }
   return nc_defined(word ? 0 : NC_AMD_HANDLE_RING | ring);
}

static struct nc_value
ring_table_word(struct nc_invocation *inv, uint32_t word)
{
   if (word < NC_AMD_NUM_RINGS * BUFFER_WORDS)
      return nc_amd_ring_word(word / BUFFER_WORDS, word % BUFFER_WORDS);

   /* One sample, then two, four and eight. */
   const uint32_t entry = (word - NC_AMD_NUM_RINGS * BUFFER_WORDS) / 2 + 1;
   return entry < 16 ? nc_defined(nc_amd_sample_position(entry, entry, word % 2)) : nothing(inv);
}

struct nc_value
nc_amd_read_table(struct nc_invocation *inv, uint32_t address)
{
   const uint32_t word = (address & BITFIELD_MASK(NC_AMD_TABLE_SHIFT)) / 4;
   switch (address >> NC_AMD_TABLE_SHIFT) {
   case NC_AMD_TABLE_SETS:
      return word < 32 ? nc_amd_value(inv, NC_AMD_DESCRIPTOR_SET, word, 0) : nothing(inv);
   case NC_AMD_TABLE_DYNAMIC_OFFSETS:
      return nc_defined(word * NC_AMD_DYNAMIC_PER_SET);
   case NC_AMD_TABLE_VERTEX_BUFFERS:
      return nc_defined(word % BUFFER_WORDS ? 0
                                            : NC_AMD_HANDLE_VERTEX_BUFFER | word / BUFFER_WORDS);
   case NC_AMD_TABLE_STREAMOUT_BUFFERS:
      return nc_amd_streamout_word(word / BUFFER_WORDS, word % BUFFER_WORDS);
   case NC_AMD_TABLE_RINGS:
      return ring_table_word(inv, word);
   case NC_AMD_TABLE_GRID_SIZE:
      return word < 3 ? nc_amd_value(inv, NC_AMD_NUM_WORKGROUPS, 0, word) : nothing(inv);
   default: {
      uint32_t offset;
      const struct nc_amd_binding *binding = binding_at(inv, address, &offset);
      return binding && binding->type != NC_AMD_INLINE_BLOCK ? descriptor_word(inv, binding, offset)
                                                             : nothing(inv);
   }
   }
}

void
nc_amd_give_image_descriptor(struct nc_invocation *inv, const struct nc_value *handle)
{
   const uint32_t arg = handle->bits ^ NC_HANDLE_ARG;
   if (handle->undefined || arg >= nc_num_args(inv->machine->interface)) {
      nc_give_undefined(inv, handle->provenance);
      return;
   }
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, image_word(inv, arg, c % IMAGE_WORDS));
}

void
nc_amd_ssbo_descriptor(struct nc_invocation *inv)
{
   const struct nc_value *block = &nc_src(inv, 0)[nc_src_def(inv, 0)->num_components - 1];
   const int arg = nc_block_arg(inv->machine->interface, block->bits);
   if (block->undefined || arg < 0) {
      nc_give_undefined(inv, block->provenance);
      return;
   }
   for (unsigned c = 0; c < BUFFER_WORDS; c++)
      nc_give(inv, c, buffer_word(inv->machine, arg, c));
}
