/* SPDX-License-Identifier: MIT */

#include "ir/text/io.h"

#include "ir/text/defaults.h"

const char *
nc_location_name(mesa_shader_stage stage, nir_variable_mode mode, int location)
{
   const bool is_input = mode == nir_var_shader_in;
   if (location < 0 || (!is_input && mode != nir_var_shader_out) || stage == MESA_SHADER_COMPUTE ||
       stage == MESA_SHADER_KERNEL)
      return NULL;

   const char *name = stage == MESA_SHADER_VERTEX && is_input ? gl_vert_attrib_name(location)
                      : stage == MESA_SHADER_FRAGMENT && !is_input
                         ? gl_frag_result_name(location)
                         : gl_varying_slot_name_for_stage(location, stage);
   return name && strcmp(name, "UNKNOWN") != 0 ? name : NULL;
}

bool
nc_location_value(mesa_shader_stage stage, const char *name, uint32_t *location)
{
   for (unsigned i = 0; i < 2 * NUM_TOTAL_VARYING_SLOTS; i++) {
      const char *known =
         nc_location_name(stage, i % 2 ? nir_var_shader_out : nir_var_shader_in, i / 2);
      if (known && !strcmp(known, name)) {
         *location = i / 2;
         return true;
      }
   }
   return false;
}

/* Drivers have intrinsics of their own for attributes and for the framebuffer. */
nir_variable_mode
nc_io_semantics_mode(mesa_shader_stage stage, const nir_intrinsic_instr *intrin)
{
   const char *name = nir_intrinsic_infos[intrin->intrinsic].name;
   if (strstr(name, "output") || strstr(name, "blend") || strstr(name, "tile"))
      return nir_var_shader_out;
   return stage != MESA_SHADER_VERTEX || strstr(name, "input") || strstr(name, "attr")
             ? nir_var_shader_in
             : nir_var_shader_out;
}

void
nc_get_xfb_ranges(const nir_intrinsic_instr *intrin, nc_xfb_range ranges[4])
{
   memcpy(ranges, &intrin->const_index[nc_index_slot(intrin, NIR_INTRINSIC_IO_XFB)],
          4 * sizeof(*ranges));
}

void
nc_set_xfb_ranges(nir_intrinsic_instr *intrin, const nc_xfb_range ranges[4])
{
   memcpy(&intrin->const_index[nc_index_slot(intrin, NIR_INTRINSIC_IO_XFB)], ranges,
          4 * sizeof(*ranges));
}
