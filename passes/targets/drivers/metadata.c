/* SPDX-License-Identifier: MIT */

#include "passes/targets/drivers/metadata.h"

#include "hooks/stack.h"
#include "ir/shader.h"

#define WITNESS (1u << 30)

/* The step that has the witness, and how many values its shader had. */
static const struct nc_step *marked;
static unsigned old_values;

static void
mark(UNUSED void *data, struct nc_step *step)
{
   const char *pass = step->id.pass;
   const bool is_own = nc_starts_with(pass, "ac_nir_") || nc_starts_with(pass, "radv_") ||
                       nc_starts_with(pass, "gl_nir_");
   if (marked || !is_own || !step->shader || exec_list_length(&step->shader->functions) != 1)
      return;

   nir_function_impl *impl = nir_shader_get_entrypoint(step->shader);
   impl->valid_metadata |= WITNESS;
   old_values = impl->ssa_alloc;
   marked = step;
}

static void
unmark(UNUSED void *data, struct nc_step *step)
{
   if (step != marked)
      return;
   nir_foreach_function_impl(impl, step->shader)
      impl->valid_metadata &= ~WITNESS;
   marked = NULL;
}

void
nc_watch_kept_metadata(void)
{
   static const struct nc_observer observer = {.begin = mark, .end = unmark};
   static bool is_added;
   if (!is_added && nc_steps_observed()) {
      nc_add_observer(&observer);
      is_added = true;
   }
}

/* Which metadata a new value makes stale, whatever else the step does; or NULL. */
static const char *
made_stale(nir_def *def)
{
   nir_foreach_use(use, def) {
      if (nir_src_parent_instr(use)->block != nir_def_instr(def)->block)
         return "liveness";
   }
   /* A new value counts as divergent. */
   return nir_def_instr(def)->type == nir_instr_type_load_const ? "divergence" : NULL;
}

void
nc_check_kept_metadata(struct nc_pipeline *pipeline, const struct nc_step *step)
{
   if (step != marked || !step->progress || step->progress_guessed ||
       !(nir_shader_get_entrypoint(step->shader)->valid_metadata & WITNESS))
      return;

   nc_foreach_instr(instr, step->shader) {
      nir_def *def = nir_instr_def(instr);
      const char *stale = def && def->index >= old_values ? made_stale(def) : NULL;
      if (stale) {
         nc_break_contract(pipeline, "stale-metadata",
                           "it keeps all metadata, but a new value makes %s stale", stale);
      }
   }
}
