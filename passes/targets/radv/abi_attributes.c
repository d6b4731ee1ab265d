/* SPDX-License-Identifier: MIT */

/* Where a vertex shader's attributes lie in their buffers. */

#include "passes/targets/radv/abi_io.h"

/* Whether a load gives what the format can hold of the launch's value. Older chips leave the shader
 * to extend the sign of a packed alpha.
 */
static bool
is_fetched_as_is(const struct util_format_description *format, unsigned component)
{
   const struct util_format_channel_description *channel = &format->channel[component];
   return component < format->nr_channels &&
          (format->is_array || channel->type != UTIL_FORMAT_TYPE_SIGNED);
}

static bool
overlaps_another(const struct nc_interface *interface, const struct nc_amd_attribute *attribute)
{
   nc_foreach_amd_row(row, interface, NC_AMD_ROW_ATTRIBUTE) {
      const struct nc_amd_attribute *other = &row->attribute;
      if (other->buffer != attribute->buffer)
         continue;
      const uint32_t period = attribute->stride ? attribute->stride : UINT32_MAX;
      const uint32_t own = attribute->offset % period, start = other->offset % period;
      if (own < start + MAX2(other->channels * other->channel_size, 4 * !other->channel_size) &&
          start < own + MAX2(attribute->channels * attribute->channel_size,
                             4 * !attribute->channel_size))
         return true;
   }
   return false;
}

/* Returns false if the shader then reads something other than the launch's values. */
static bool
describe_attribute(struct describer *d, unsigned slot)
{
   const __typeof__(d->state->vi) *input = &d->state->vi;
   unsigned location = slot - VERT_ATTRIB_GENERIC0;
   const bool is_high =
      location && (input->attributes_valid & BITFIELD_BIT(location - 1)) &&
      util_format_get_max_channel_size(input->vertex_attribute_formats[location - 1]) == 64;
   location -= is_high;
   if (!(input->attributes_valid & BITFIELD_BIT(location)))
      return false;

   const struct util_format_description *format =
      util_format_description(input->vertex_attribute_formats[location]);
   const bool is_wide = format->channel[0].size == 64;
   const unsigned binding = d->info->vs.use_per_attribute_vb_descs
                               ? location
                               : input->vertex_attribute_bindings[location];
   const struct nc_amd_attribute attribute = {
      .slot = slot,
      .buffer = util_bitcount(d->info->vs.vb_desc_usage_mask & BITFIELD_MASK(binding)),
      .offset = input->vertex_attribute_offsets[location] + is_high * NC_SLOT_SIZE,
      .stride = input->vertex_attribute_strides[location],
      .per_instance = input->instance_rate_inputs >> location & 1,
      .divisor = input->instance_rate_divisors[location],
      .channels =
         is_wide ? CLAMP(2 * (int)format->nr_channels - 4 * is_high, 0, 4) : format->nr_channels,
      .channel_size = is_wide            ? 4
                      : format->is_array ? format->channel[0].size / 8
                                         : 0,
      .swaps_red_blue = format->swizzle[0] == PIPE_SWIZZLE_Z,
      .format = is_wide ? PIPE_FORMAT_NONE : format->format,
   };

   bool as_is =
      !overlaps_another(d->interface, &attribute) && (!attribute.per_instance || attribute.divisor);
   for (unsigned c = 0; c < 4; c++) {
      const unsigned bit_size = d->inputs.slots[slot][c].bit_size;
      as_is &= !bit_size || (is_wide ? c < attribute.channels : is_fetched_as_is(format, c));
   }
   nc_amd_add(d->interface, (struct nc_amd_row){NC_AMD_ROW_ATTRIBUTE, .attribute = attribute});
   return as_is;
}

void
nc_radv_describe_attributes(struct describer *d)
{
   for (unsigned slot = VERT_ATTRIB_GENERIC0; slot < VERT_ATTRIB_GENERIC0 + MAX_VERTEX_ATTRIBS;
        slot++) {
      /* A prolog leaves 32 bits for each component. */
      bool as_is = true;
      for (unsigned c = 0; c < 4 && d->info->vs.dynamic_inputs; c++)
         as_is &= d->inputs.slots[slot][c].bit_size != 16;
      if (!d->info->vs.dynamic_inputs && is_used(&d->inputs, slot))
         as_is = describe_attribute(d, slot);
      if (!as_is)
         nc_radv_converts(d->interface, NC_RADV_VS_INPUTS);
   }
}
