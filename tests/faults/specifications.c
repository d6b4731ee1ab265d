/* SPDX-License-Identifier: MIT */

/* For each pass with a specification, idle_PASS has the same one and does none of the work. */

#include "ir/shader.h"
#include "passes/table/table.h"

static bool
add_a_constant(nir_shader *shader, UNUSED const uint32_t *args)
{
   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_imm_int(&b, 0);
   return nir_progress(true, b.impl, nir_metadata_control_flow);
}

__attribute__((constructor)) static void
register_passes(void)
{
   static struct nc_pass rows[16];
   static char names[ARRAY_SIZE(rows)][64];
   unsigned count, found = 0;
   const struct nc_pass *const *passes = nc_passes(&count);
   for (unsigned i = 0; i < count && found < ARRAY_SIZE(rows); i++) {
      if (passes[i]->specify)
         rows[found++] = *passes[i];
   }
   for (unsigned i = 0; i < found; i++) {
      snprintf(names[i], sizeof(names[i]), "idle_%s", rows[i].name);
      rows[i].name = names[i];
      rows[i].adapter = add_a_constant;
      rows[i].phase = NC_PHASE_NONE;
      rows[i].callee = NULL;
      nc_pass_register(&rows[i]);
   }
}
