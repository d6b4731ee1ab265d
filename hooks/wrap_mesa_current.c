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

/* NIR_PASS knows only one of a linking pass's shaders, so that step is left to its wrapper. */
static _Thread_local bool announced_linking;

bool
nc_pass_announced(const char *name)
{
   const enum nc_announcement announcement = nc_announce_step(name);
   announced_linking = announcement == NC_LINKING_STEP;
   return announcement == NC_STEP_IS_SKIPPED;
}

/* The blob's size says whether a step has begun. */
struct blob
__wrap_nir_validate_progress_setup(nir_shader *shader)
{
   const bool begins = nc_steps_observed() && !announced_linking;
   if (begins)
      nc_begin_step(shader);
   return (struct blob){.size = begins};
}

void
__wrap_nir_validate_progress_finish(UNUSED nir_shader *shader, struct blob *before, bool progress,
                                    const char *when)
{
   if (nc_steps_observed() && before->size && !progress)
      nc_end_step(false, when);
}

bool
__wrap_nir_trivialize_registers(nir_shader *shader)
{
   return nc_run_bare_pass("nir_trivialize_registers", __real_nir_trivialize_registers, shader);
}
