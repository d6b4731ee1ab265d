/* SPDX-License-Identifier: MIT */

/* A fragment shader's arguments, and its shading rate. The rate is only a number that the shader is
 * told: each invocation still has one pixel.
 */

#include "interp/drivers/amd/amd.h"

#include <math.h>

/* The flags of FragmentShadingRateKHR. */
#define TWO_PIXELS_DOWN 1
#define TWO_PIXELS_ACROSS 4
/* In the ancillary register, below the two rates. */
#define TRIANGLE 2
/* PS_STATE_PS_ITER_MASK__SHIFT. */
#define ITER_MASK_SHIFT 6

static const struct nc_raster *
raster_of(const struct nc_invocation *inv)
{
   return &inv->machine->graphics->draw->raster;
}

/* A draw's primitives take the four rates in turn. With sample shading there is only the finest. */
static unsigned
shading_rate(const struct nc_invocation *inv)
{
   static const uint8_t rates[] = {TWO_PIXELS_ACROSS, TWO_PIXELS_DOWN,
                                   TWO_PIXELS_ACROSS | TWO_PIXELS_DOWN, 0};
   const unsigned primitive = inv->machine->graphics->first_row / inv->machine->group_size;
   return raster_of(inv)->sample_shading ? 0
                                         : rates[(primitive + 2 * raster_of(inv)->back_facing) % 4];
}

void
nc_amd_load_shading_rate(struct nc_invocation *inv)
{
   nc_give(inv, 0, shading_rate(inv));
}

static float
depth_at(const struct nc_invocation *inv, uint32_t index)
{
   struct nc_invocation other = *inv;
   other.index = index;
   return nc_frag_coord(&other, 2);
}

/* Some chips give a pixel that is two wide a depth that is short by a sixteenth of its slope. */
void
nc_amd_load_corrected_coord(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, fui(nc_frag_coord(inv, c)));
   if (inv->current->components > 2 && (shading_rate(inv) & TWO_PIXELS_ACROSS)) {
      const float slope = depth_at(inv, inv->index | 1) - depth_at(inv, inv->index & ~1u);
      nc_give(inv, 2, fui(fmaf(slope, 1 / 16.0f, depth_at(inv, inv->index))));
   }
}

static struct nc_value
ancillary(struct nc_invocation *inv, bool has_layer)
{
   struct nc_value layer = nc_defined(0);
   if (has_layer)
      layer = nc_load_input(inv, (struct nc_io){{VARYING_SLOT_LAYER, 0}, .bit_size = 32});
   if ((layer.bits & ~layer.undefined) >> 13)
      nc_abandon_run(inv, "a layer that does not fit in the hardware's register");

   const unsigned rate = shading_rate(inv);
   const uint32_t low = TRIANGLE | !!(rate & TWO_PIXELS_ACROSS) << 2 |
                        !!(rate & TWO_PIXELS_DOWN) << 4 |
                        nc_system_value(inv, SYSTEM_VALUE_SAMPLE_ID, 0) << 8;
   return (struct nc_value){.bits = (uint32_t)(layer.bits << 16) | low,
                            .undefined = (uint32_t)(layer.undefined << 16),
                            .provenance = layer.provenance};
}

static struct nc_value
barycentric(struct nc_invocation *inv, enum glsl_interp_mode mode, unsigned point,
            unsigned component)
{
   struct nc_value weights[2];
   nc_barycentrics(inv, mode, MIN2(point, NC_AT_OWN_SAMPLE), NULL, 0, weights);
   return weights[component % 2];
}

/* With sample shading, its mask has one bit in each run of as many as there are samples. */
static uint32_t
pixel_state(const struct nc_raster *raster, uint32_t rest)
{
   const unsigned samples = MAX2(raster->samples, 1);
   const uint32_t others = raster->sample_shading ? 0xffff - 0xffff / BITFIELD_MASK(samples) : 0;
   return (rest & ~(others << ITER_MASK_SHIFT)) | samples;
}

struct nc_value
nc_amd_fragment_value(struct nc_invocation *inv, enum nc_amd_value value, uint32_t index,
                      unsigned component)
{
   switch (value) {
   case NC_AMD_ANCILLARY:
      return ancillary(inv, index);
   case NC_AMD_PERSP:
      return barycentric(inv, INTERP_MODE_SMOOTH, index, component);
   case NC_AMD_LINEAR:
      return barycentric(inv, INTERP_MODE_NOPERSPECTIVE, index, component);
   case NC_AMD_POS_FIXED_PT:
      return nc_defined((uint16_t)nc_system_value(inv, SYSTEM_VALUE_PIXEL_COORD, 0) |
                        (uint32_t)nc_system_value(inv, SYSTEM_VALUE_PIXEL_COORD, 1) << 16);
   case NC_AMD_SAMPLE_COVERAGE:
      return nc_defined(index ? nc_pixel_coverage(inv)
                              : nc_system_value(inv, SYSTEM_VALUE_SAMPLE_MASK_IN, 0));
   default:
      return nc_defined(pixel_state(raster_of(inv), index));
   }
}
