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

static bool
is_new(const nir_def *def)
{
   return def && def->index >= old_values;
}

static bool
has_new_live_value(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      if (!is_new(nir_instr_def(instr)))
         continue;
      nir_foreach_use(use, nir_instr_def(instr)) {
         if (nir_src_parent_instr(use)->block != instr->block)
            return true;
      }
   }
   return false;
}

/* A new value counts as divergent. */
static bool
has_new_uniform_value(const nir_shader *shader)
{
   struct util_dynarray are_new = nc_array(NULL);
   bool has_any = false, found = false;
   nc_foreach_instr(instr, shader) {
      nc_append(&are_new, bool, is_new(nir_instr_def(instr)));
      has_any |= is_new(nir_instr_def(instr));
   }

   if (has_any) {
      nir_shader *copy = nir_shader_clone(NULL, shader);
      const bool *next = are_new.data;
      nir_divergence_analysis(copy);
      nc_foreach_instr(instr, copy)
         found |= *next++ && !nir_instr_def(instr)->divergent;
      ralloc_free(copy);
   }
   util_dynarray_fini(&are_new);
   return found;
}

void
nc_check_kept_metadata(struct nc_pipeline *pipeline, const struct nc_step *step)
{
   if (step != marked || !step->progress || step->progress_guessed ||
       !(nir_shader_get_entrypoint(step->shader)->valid_metadata & WITNESS))
      return;

   const char *stale = has_new_live_value(step->shader)      ? "liveness"
                       : has_new_uniform_value(step->shader) ? "divergence"
                                                             : NULL;
   if (stale) {
      nc_break_contract(pipeline, "stale-metadata",
                        "it keeps all metadata, but a new value makes %s stale", stale);
   }
}
