/* SPDX-License-Identifier: MIT */

/* nir_validate_progress_setup gives a step's shader, and nir_validate_progress_finish says that it
 * is over.
 */

#include "hooks/stack.h"

#include "util/blob.h"

struct blob __wrap_nir_validate_progress_setup(nir_shader *);
void __wrap_nir_validate_progress_finish(nir_shader *, struct blob *, bool, const char *);
bool __real_nir_trivialize_registers(nir_shader *);
bool __wrap_nir_trivialize_registers(nir_shader *);

bool
nc_pass_announced(const char *name)
{
   return !nc_name_step(name, NULL);
}

struct blob
__wrap_nir_validate_progress_setup(nir_shader *shader)
{
   if (nc_steps_observed())
      nc_begin_step(shader);
   return (struct blob){0};
}

void
__wrap_nir_validate_progress_finish(UNUSED nir_shader *shader, UNUSED struct blob *before,
                                    bool progress, const char *when)
{
   if (nc_steps_observed() && !progress)
      nc_end_step(false, when);
}

bool
__wrap_nir_trivialize_registers(nir_shader *shader)
{
   return nc_run_bare_pass("nir_trivialize_registers", __real_nir_trivialize_registers, shader);
}
