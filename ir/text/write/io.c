/* SPDX-License-Identifier: MIT */

/* Writing IO semantics and transform feedback. */
#include "ir/text/io.h"
#include "ir/text/write/writer.h"

#include "nir_xfb_info.h"

static const char *
location_text(struct nc_writer *w, nir_variable_mode mode, unsigned location)
{
   const char *name = nc_location_name(w->stage, mode, location);
   return name ? name : ralloc_asprintf(w, "%u", location);
}

/* "io location=VARYING_SLOT_VAR0 slots=2 mediump" */
void
nc_write_io_semantics(struct nc_writer *w, const nir_intrinsic_instr *intrin)
{
   const nir_io_semantics io = nir_intrinsic_io_semantics(intrin);
   nc_put(w, "io location=%s",
          location_text(w, nc_io_semantics_mode(w->stage, intrin), io.location));
   nc_foreach_changed_field(field, nc_io_fields, &io, &(nir_io_semantics){.num_slots = 1}) {
      nc_put(w, " %s", field->name);
      if (nc_field_width(field) > 1)
         nc_put(w, "=%s", nc_field_text(w, field, &io));
   }
}

/* "xfb(components=0..1 buffer=0 offset=16)", after `separator`; or nothing. */
void
nc_write_xfb_ranges(struct nc_writer *w, const nir_intrinsic_instr *intrin, const char *separator)
{
   nc_xfb_range ranges[4];
   nc_get_xfb_ranges(intrin, ranges);
   unsigned written = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(ranges); i++) {
      const unsigned count = ranges[i].num_components;
      if (!count)
         continue;
      nc_put(w, "%s%s", written ? ", " : separator, written ? "" : "xfb(");
      nc_put(w, count > 1 ? "components=%u..%u" : "component=%u", i, i + count - 1);
      nc_put(w, " buffer=%u offset=%u", ranges[i].buffer, ranges[i].offset * 4u);
      written++;
   }
   if (written)
      nc_put(w, ")");
}

void
nc_write_xfb_info(struct nc_writer *w, const nir_shader *shader)
{
   const nir_xfb_info *xfb = shader->xfb_info;
   if (!xfb)
      return;

   nc_put(w, "xfb_info:");
   nc_write_attributes(w, nc_xfb_fields, xfb, &(nir_xfb_info){0}, NULL);
   for (unsigned i = 0; i < xfb->output_count; i++) {
      const nir_xfb_output_info *output = xfb->outputs + i;
      nc_put(w, "\nxfb_output: %s", location_text(w, nir_var_shader_out, output->location));
      nc_write_attributes(w, nc_xfb_output_fields, output, &(nir_xfb_output_info){0}, NULL);
   }
   nc_put(w, "\n");
}
