/* SPDX-License-Identifier: MIT */

/* NIR_PASS calls a few external functions around each pass, and the linker sends those calls here.
 * The test of NIR_SKIP gives the pass's name, and nir_validate_shader says that it made progress.
 * The rest depends on Mesa's version: see wrap_mesa_*.c.
 */

#include "hooks/stack.h"
#include "support/wrap.h"

DECLARE_WRAPPED(comma_separated_list_contains);
DECLARE_WRAPPED(nir_validate_shader);
DECLARE_WRAPPED(nir_opt_loop);

bool
__wrap_comma_separated_list_contains(const char *list, const char *name)
{
   /* Mesa keeps its copy of the list for good. */
   static _Thread_local const char *skip_list;
   if (list != skip_list && strcmp(list, NC_SKIP_LIST) != 0)
      return __real_comma_separated_list_contains(list, name);
   skip_list = list;
   if (!nc_steps_observed())
      return false;
   nc_end_bulk_linking_at(name);
   return nc_pass_announced(name);
}

/* `when` then reads "after PASS in PATH:LINE". */
static bool
ends_current_step(const nir_shader *shader, const char *when)
{
   const struct nc_step *step = nc_current_step();
   if (!nc_steps_observed() || !step || !when || step->shader != shader)
      return false;
   const char *pass = strstr(when, step->id.pass);
   return pass && !strncmp(pass + strlen(step->id.pass), " in ", 4);
}

void
__wrap_nir_validate_shader(nir_shader *shader, const char *when)
{
   if (ends_current_step(shader, when))
      nc_end_step(true, when);
   else if (!nc_offer_validation(shader))
      __real_nir_validate_shader(shader, when);
}

static bool
call_pass(nir_shader *shader, void *data)
{
   bool (**pass)(nir_shader *) = data;
   return (*pass)(shader);
}

bool
nc_run_bare_pass(const char *name, bool (*pass)(nir_shader *), nir_shader *shader)
{
   if (!nc_steps_observed() || (nc_current_step() && !strcmp(nc_current_step()->id.pass, name)))
      return pass(shader);
   return nc_run_step(name, NULL, shader, call_pass, &pass);
}

bool
__wrap_nir_opt_loop(nir_shader *shader)
{
   return nc_run_bare_pass("nir_opt_loop", __real_nir_opt_loop, shader);
}
