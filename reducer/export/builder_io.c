/* SPDX-License-Identifier: MIT */

/* IO semantics and transform feedback as C++. */
#include "ir/text/defaults.h"
#include "ir/text/io.h"
#include "reducer/export/builder.h"

#include "nir_xfb_info.h"

const char *
nc_code_location(struct nc_coder *c, nir_variable_mode mode, int location)
{
   const char *name = nc_location_name(c->stage, mode, location);
   return name ? name : ralloc_asprintf(c, "%d", location);
}

static void
code_semantics(struct nc_coder *c, const nir_intrinsic_instr *intrin, const char *instr)
{
   const nir_io_semantics io = nir_intrinsic_io_semantics(intrin);
   const char *name = nc_code_name(c, ralloc(c, char), "io");
   nc_code(c, "nir_io_semantics %s = {};", name);
   nc_code(c, "%s.location = %s;", name,
           nc_code_location(c, nc_io_semantics_mode(c->stage, intrin), io.location));
   nc_code_fields(c, ralloc_asprintf(c, "%s.", name), nc_io_fields, &io, &(nir_io_semantics){0});
   nc_code(c, "nir_intrinsic_set_io_semantics(%s, %s);", instr, name);
}

static void
code_xfb(struct nc_coder *c, const nir_intrinsic_instr *intrin, unsigned flag, const char *instr)
{
   nir_io_xfb xfb;
   memcpy(&xfb, &intrin->const_index[nc_index_slot(intrin, flag)], sizeof(xfb));
   if (!memcmp(&xfb, &(nir_io_xfb){0}, sizeof(xfb)))
      return;

   const char *name = nc_code_name(c, ralloc(c, char), "xfb");
   nc_code(c, "nir_io_xfb %s = {};", name);
   for (unsigned i = 0; i < ARRAY_SIZE(xfb.out); i++) {
      if (xfb.out[i].num_components)
         nc_code(c, "%s.out[%u] = {.num_components = %u, .buffer = %u, .offset = %u};", name, i,
                 xfb.out[i].num_components, xfb.out[i].buffer, xfb.out[i].offset);
   }
   nc_code(c, "nir_intrinsic_set_%s(%s, %s);", nc_index_info(flag)->name, instr, name);
}

void
nc_code_io_indices(struct nc_coder *c, const nir_intrinsic_instr *intrin, const char *name)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   for (unsigned i = 0; i < info->num_indices; i++) {
      if (info->indices[i] == NIR_INTRINSIC_IO_SEMANTICS)
         code_semantics(c, intrin, name);
      else if (nc_index_info(info->indices[i])->is_struct)
         code_xfb(c, intrin, info->indices[i], name);
   }
}

void
nc_code_xfb_info(struct nc_coder *c, const nir_shader *shader)
{
   const nir_xfb_info *xfb = shader->xfb_info;
   if (!xfb)
      return;

   const char *info = nc_code_name(c, xfb, "xfb_info");
   nc_code(c, "nir_xfb_info *%s = (nir_xfb_info *)rzalloc_size(b->shader, nir_xfb_info_size(%u));",
           info, xfb->output_count);
   nc_code(c, "b->shader->xfb_info = %s;", info);
   nc_code_fields(c, ralloc_asprintf(c, "%s->", info), nc_xfb_fields, xfb, &(nir_xfb_info){0});
   nc_code(c, "%s->output_count = %u;", info, xfb->output_count);
   for (unsigned i = 0; i < xfb->output_count; i++) {
      const nir_xfb_output_info *output = xfb->outputs + i;
      const char *name = ralloc_asprintf(c, "%s->outputs[%u].", info, i);
      nc_code(c, "%slocation = %s;", name,
              nc_code_location(c, nir_var_shader_out, output->location));
      nc_code_fields(c, name, nc_xfb_output_fields, output, &(nir_xfb_output_info){0});
   }
}
