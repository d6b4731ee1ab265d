/* SPDX-License-Identifier: MIT */

/* Colours that are exported with 16 bits for each channel. On both sides of the lowering, an output
 * ends as the number that those bits stand for.
 */

#include "interp/drivers/amd/amd.h"

#include "util/half_float.h"

#include <math.h>

/* V_028714_SPI_SHADER_*_ABGR. */
enum format {
   FP16 = 4,
   UNORM16,
   SNORM16,
   UINT16,
   SINT16,
};

static unsigned
attachment_of(unsigned slot)
{
   return slot >= FRAG_RESULT_DATA0 && slot <= FRAG_RESULT_DATA7 ? slot - FRAG_RESULT_DATA0 : 1;
}

static unsigned
format_of(const struct nc_invocation *inv, unsigned slot)
{
   return nc_amd_get(inv, NC_AMD_COLOR_FORMATS) >> 4 * attachment_of(slot) & 0xf;
}

static bool
is_packed(const struct nc_invocation *inv, unsigned slot)
{
   return slot >= FRAG_RESULT_DATA0 && format_of(inv, slot) >= FP16 &&
          format_of(inv, slot) <= SINT16;
}

static uint32_t
decode(enum format format, uint16_t code)
{
   switch (format) {
   case FP16:
      return fui(_mesa_half_to_float(code));
   case UNORM16:
      return fui(code / 65535.0f);
   case SNORM16:
      return fui((int16_t)code / 32767.0f);
   case UINT16:
      return code;
   default:
      return (int16_t)code;
   }
}

static uint16_t
encode(enum format format, uint32_t value)
{
   switch (format) {
   case FP16:
      return _mesa_float_to_float16_rtz(uif(value));
   case UNORM16:
      return lrintf(fminf(fmaxf(uif(value), 0), 1) * 65535.0f);
   case SNORM16:
      return lrintf(fminf(fmaxf(uif(value), -1), 1) * 32767.0f);
   case UINT16:
      return MIN2(value, UINT16_MAX);
   default:
      return CLAMP((int32_t)value, INT16_MIN, INT16_MAX);
   }
}

bool
nc_amd_export_packed_colour(struct nc_invocation *inv, struct nc_io io, struct nc_value word)
{
   if (nc_amd_stage(inv) != MESA_SHADER_FRAGMENT || !is_packed(inv, io.place.slot))
      return false;

   const enum format format = format_of(inv, io.place.slot);
   io.bit_size = 32;
   io.type = format < UINT16 ? nir_type_float : nir_type_uint;
   io.place.byte *= 2;
   for (unsigned shift = 0; shift < 32; shift += 16, io.place.byte += 4) {
      const bool is_undefined = word.undefined >> shift & 0xffff;
      nc_store_output(
         inv, io,
         (struct nc_value){decode(format, word.bits >> shift), is_undefined ? UINT32_MAX : 0,
                           is_undefined ? word.provenance : word.provenance & NC_INEXACT,
                           word.event});
   }
   return true;
}

void
nc_amd_finish_fragment(struct nc_invocation *inv)
{
   const struct nc_graphics *graphics = inv->machine->graphics;
   if (nc_amd_get(inv, NC_AMD_EXPORTS))
      return;

   for (unsigned slot = FRAG_RESULT_DATA0; slot < FRAG_RESULT_MAX; slot++) {
      const struct nc_output_slot *stored = graphics->outputs->slots[slot];
      for (unsigned c = 0; stored && is_packed(inv, slot) && c < 4; c++) {
         const uint32_t offset = nc_row_offset(graphics->first_row + inv->index, slot, c);
         struct nc_value value = nc_region_read(graphics->outputs->region, offset, 4);
         if (value.undefined || nir_alu_type_get_type_size(stored->types[c]) != 32)
            continue;

         value.bits = decode(format_of(inv, slot), encode(format_of(inv, slot), value.bits));
         nc_region_write(graphics->outputs->region, offset, 4, &value);
      }
   }
}
