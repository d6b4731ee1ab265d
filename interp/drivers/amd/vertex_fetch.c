/* SPDX-License-Identifier: MIT */

/* Loads from vertex buffers. A launch gives each invocation its attributes as the shader sees them,
 * so a load is taken back to the attribute at its address. Anything else that it reads is
 * undefined.
 */

#include "interp/drivers/amd/amd.h"

#include "util/format/u_format.h"

/* Stands for a stride that is dynamic state. No offset reaches it. */
#define ANY_STRIDE (1 << 20)

static uint32_t
own_element(struct nc_invocation *inv, const struct nc_amd_attribute *attribute)
{
   if (!attribute->per_instance)
      return nc_system_value(inv, SYSTEM_VALUE_VERTEX_ID, 0);
   const uint32_t instance = nc_system_value(inv, SYSTEM_VALUE_INSTANCE_ID, 0);
   return nc_system_value(inv, SYSTEM_VALUE_BASE_INSTANCE, 0) +
          (attribute->divisor ? instance / attribute->divisor : 0);
}

/* Range analysis counts on a typed load giving only what its format can hold. */
static struct nc_value
fit_format(struct nc_value value, enum pipe_format format, unsigned channel, unsigned bit_size)
{
   const struct util_format_description *description = util_format_description(format);
   const struct util_format_channel_description *own = &description->channel[channel];
   if (own->type == UTIL_FORMAT_TYPE_FLOAT || own->type == UTIL_FORMAT_TYPE_VOID || value.undefined)
      return value;
   if (own->pure_integer) {
      const bool is_signed = own->type == UTIL_FORMAT_TYPE_SIGNED;
      value.bits = (is_signed ? (uint64_t)nc_signed(value.bits, own->size)
                              : value.bits & nc_mask(own->size)) &
                   nc_mask(bit_size);
      return value;
   }

   const float number = nc_float(value.bits, bit_size);
   float rgba[4] = {number, number, number, number};
   uint8_t packed[32];
   util_format_pack_rgba(format, packed, rgba, 1);
   util_format_unpack_rgba(format, rgba, packed, 1);
   return nc_defined(nc_float_bits(rgba[channel], bit_size));
}

struct nc_value
nc_amd_fit_attribute(const struct nc_invocation *inv, const struct nc_io *io, struct nc_value value)
{
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_ATTRIBUTE) {
      const struct nc_amd_attribute *attribute = &row->attribute;
      if (attribute->slot == io->place.slot && attribute->format && io->bit_size <= 32 &&
          io->place.byte / 4 < attribute->channels)
         return fit_format(value, attribute->format, io->place.byte / 4, io->bit_size);
   }
   return value;
}

/* Components are `size` bytes apart in memory; those of a packed format, 0. */
static struct nc_value
fetch(struct nc_invocation *inv, unsigned buffer, uint32_t offset, unsigned component,
      unsigned size, unsigned bit_size)
{
   nc_foreach_amd_row(row, inv->machine->interface, NC_AMD_ROW_ATTRIBUTE) {
      const struct nc_amd_attribute *attribute = &row->attribute;
      if (attribute->buffer != buffer || attribute->channel_size != size)
         continue;

      const int32_t elements = nc_src(inv, 3)->bits - own_element(inv, attribute);
      const int64_t byte =
         (int64_t)elements * (attribute->stride ? attribute->stride : ANY_STRIDE) + offset +
         (int64_t)component * size - attribute->offset;
      int64_t channel = size ? byte / size : component;
      if (byte < 0 || (size ? byte % size : byte) || channel >= attribute->channels)
         continue;
      if (attribute->swaps_red_blue && channel % 2 == 0)
         channel ^= 2;

      /* With a divisor of 0 there is one element for the whole draw, and so the load is uniform. */
      const bool takes_first = attribute->per_instance && !attribute->divisor;
      return nc_load_input(inv, (struct nc_io){{attribute->slot, 4 * channel},
                                               .bit_size = bit_size,
                                               .has_vertex = takes_first});
   }
   return nc_undefined(bit_size, nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op));
}

void
nc_amd_fetch_vertex(struct nc_invocation *inv, unsigned buffer, struct nc_address offset)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const unsigned bit_size = inv->current->bit_size;
   const enum pipe_format format =
      nir_intrinsic_has_format(intr) ? nir_intrinsic_format(intr) : PIPE_FORMAT_NONE;
   const struct util_format_description *description = util_format_description(format);
   offset = nc_advance(offset, nc_src(inv, 3), 0);
   if (offset.provenance) {
      nc_give_undefined(inv, offset.provenance);
      return;
   }
   if (bit_size < 16 ||
       (format ? bit_size == 64 || inv->current->components > 4 : bit_size == 16)) {
      nc_abandon_run(inv, "a load from a vertex buffer that the executor does not know");
      return;
   }

   for (unsigned c = 0; c < inv->current->components; c++) {
      struct nc_value *dest = &nc_dest(inv)[c];
      if (format) {
         const unsigned size = description->is_array ? description->channel[0].size / 8 : 0;
         *dest =
            fit_format(fetch(inv, buffer, offset.offset, c, size, bit_size), format, c, bit_size);
         continue;
      }

      *dest = fetch(inv, buffer, offset.offset, c * bit_size / 32, 4, 32);
      if (bit_size == 64) {
         const struct nc_value high = fetch(inv, buffer, offset.offset, 2 * c + 1, 4, 32);
         *dest =
            (struct nc_value){dest->bits | high.bits << 32, dest->undefined | high.undefined << 32,
                              nc_provenance_join(dest->provenance, high.provenance), 0};
      }
   }
}
