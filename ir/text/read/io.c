/* SPDX-License-Identifier: MIT */

/* Reading IO semantics and transform feedback:
 *
 *    io location=VARYING_SLOT_VAR0 slots=2 mediump, xfb(components=0..1 buffer=0 offset=16)
 */
#include "ir/text/io.h"
#include "ir/text/read/reader.h"

#include "nir_xfb_info.h"

#include <ctype.h>

#define MAX_XFB_OUTPUTS 1024

bool
nc_accept_location(struct nc_reader *r, uint32_t *location)
{
   const struct nc_token name = nc_scan(r, "");
   if (nc_location_value(r->shader->info.stage, name.text, location))
      return true;
   r->at = name.where;
   return false;
}

static uint32_t
read_location(struct nc_reader *r)
{
   uint32_t location;
   if (isdigit((unsigned char)nc_peek(r)))
      return nc_read_integer(r, 7);
   /* An attribute of the driver's own. */
   if (r->shader->info.stage == MESA_SHADER_VERTEX && nc_accept(r, "UNKNOWN"))
      return VERT_ATTRIB_MAX;
   if (nc_looking_at(r, "UNKNOWN"))
      nc_fail_at(r, r->at,
                 "Mesa's print leaves out a location that has no name, so write its number");
   if (!nc_accept_location(r, &location))
      nc_fail_expected(r, "a location of this stage, such as VARYING_SLOT_VAR0");
   return location;
}

static uint32_t
read_named(struct nc_reader *r, const char *name, unsigned bits)
{
   nc_expect(r, name);
   nc_expect(r, "=");
   return nc_read_integer(r, bits);
}

/* Mesa's "(x=0 y=0 z=1 w=1)". */
static unsigned
read_streams(struct nc_reader *r)
{
   unsigned streams = 0;
   for (unsigned i = 0; i < 4; i++)
      streams |= read_named(r, (char[]){"xyzw"[i], '\0'}, 2) << 2 * i;
   nc_expect(r, ")");
   return streams;
}

static void
read_semantics(struct nc_reader *r, nir_intrinsic_instr *intrin)
{
   nir_io_semantics io = nir_intrinsic_io_semantics(intrin);
   nc_expect(r, "location");
   nc_expect(r, "=");
   io.location = read_location(r);
   while (isalpha((unsigned char)nc_peek(r))) {
      if (nc_accept(r, "gs_streams("))
         io.gs_streams = read_streams(r);
      else
         nc_read_attribute(r, nc_io_fields, &io);
   }
   nir_intrinsic_set_io_semantics(intrin, io);
}

static void
read_xfb_range(struct nc_reader *r, nc_xfb_range *ranges)
{
   const bool several = nc_looking_at(r, "components");
   const char *const where = r->at;
   const unsigned first = read_named(r, several ? "components" : "component", 2);
   if (several)
      nc_expect(r, "..");
   const unsigned last = several ? nc_read_integer(r, 2) : first;
   const unsigned buffer = read_named(r, "buffer", 2), offset = read_named(r, "offset", 10);
   if (last < first || offset % 4)
      nc_fail_at(r, where, "components are captured in order, at a multiple of four bytes");
   ranges[first] = (nc_xfb_range){last - first + 1, buffer, offset / 4};
}

bool
nc_accept_io_index(struct nc_reader *r, nir_intrinsic_instr *intrin)
{
   if (nir_intrinsic_has_io_semantics(intrin) && nc_accept(r, "io")) {
      read_semantics(r, intrin);
      return true;
   }
   if (!nir_intrinsic_has_io_xfb(intrin) || !(nc_accept(r, "xfb(") || nc_accept(r, "xfb2(")))
      return false;

   nc_xfb_range ranges[4];
   nc_get_xfb_ranges(intrin, ranges);
   if (!nc_looking_at(r, ")")) {
      do
         read_xfb_range(r, ranges);
      while (nc_accept(r, ","));
   }
   nc_expect(r, ")");
   nc_set_xfb_ranges(intrin, ranges);
   return true;
}

void
nc_read_xfb_info(struct nc_reader *r)
{
   const char *const where = r->at;
   if (r->shader->xfb_info)
      nc_fail_at(r, where, "xfb_info is already given");

   nir_xfb_info *xfb = r->shader->xfb_info = rzalloc_size(r->shader, nir_xfb_info_size(0));
   nc_read_attributes(r, nc_xfb_fields, xfb, NULL, NULL);
   bool fits = !((xfb->buffers_written | xfb->streams_written) >> NIR_MAX_XFB_BUFFERS);
   for (unsigned i = 0; i < NIR_MAX_XFB_BUFFERS; i++)
      fits &= xfb->buffer_to_stream[i] < NIR_MAX_XFB_STREAMS;
   if (!fits)
      nc_fail_at(r, where, "there are only four buffers and four streams");
}

void
nc_read_xfb_output(struct nc_reader *r)
{
   const char *const where = r->at;
   nir_shader *shader = r->shader;
   if (!shader->xfb_info)
      nc_fail_at(r, where, "'xfb_info:' must come before its outputs");

   nir_xfb_output_info output;
   memset(&output, 0, sizeof(output));
   output.location = read_location(r);
   nc_read_attributes(r, nc_xfb_output_fields, &output, NULL, NULL);
   if (output.buffer >= NIR_MAX_XFB_BUFFERS || output.component_mask >> 4 ||
       output.component_offset > 3 || output.location >= NUM_TOTAL_VARYING_SLOTS)
      nc_fail_at(r, where, "there is no such buffer, component or location to capture");

   unsigned count = shader->xfb_info->output_count;
   nc_count(r, &count, 1, MAX_XFB_OUTPUTS, "captured outputs");
   shader->xfb_info = reralloc_size(shader, shader->xfb_info, nir_xfb_info_size(count));
   memcpy(shader->xfb_info->outputs + shader->xfb_info->output_count++, &output, sizeof(output));
}
