/* SPDX-License-Identifier: MIT */

/* Follows what an invariant variable is given back through values, branches and memory. */

#include "passes/table/postconditions/tests.h"

#include "ir/instr.h"

#define BUFFERS (nir_var_mem_ssbo | nir_var_mem_global)

struct search {
   struct set *reached;     /* values and variables */
   nir_variable_mode modes; /* of the memory that is read without a variable */
   bool images;
};

static bool
reach(nir_src *src, void *data)
{
   _mesa_set_add(((struct search *)data)->reached, src->ssa);
   return true;
}

static void
reach_memory(struct search *s, nir_src pointer)
{
   const nir_deref_instr *deref = nir_src_as_deref(pointer);
   const nir_variable *var = nir_deref_instr_get_variable(deref);
   if (!var)
      s->modes |= deref->modes & BUFFERS ? BUFFERS : deref->modes;
   else if (!(var->data.access & ACCESS_NON_WRITEABLE))
      _mesa_set_add(s->reached, var);
}

static bool
is_memory_reached(const struct search *s, nir_src pointer)
{
   const nir_deref_instr *deref = nir_src_as_deref(pointer);
   const nir_variable *var = nir_deref_instr_get_variable(deref);
   return (deref->modes & s->modes) || (var && _mesa_set_search(s->reached, var));
}

static void
follow_intrinsic(struct search *s, nir_intrinsic_instr *intr, bool is_reached)
{
   const nir_intrinsic_op op = intr->intrinsic;
   const bool on_image =
      nir_intrinsic_has_image_dim(intr) && nir_intrinsic_image_dim(intr) != GLSL_SAMPLER_DIM_BUF;
   if (op == nir_intrinsic_load_deref && is_reached)
      reach_memory(s, intr->src[0]);
   else if (op == nir_intrinsic_copy_deref && is_memory_reached(s, intr->src[0]))
      reach_memory(s, intr->src[1]);
   else if (op == nir_intrinsic_store_deref && is_memory_reached(s, intr->src[0]))
      reach(&intr->src[1], s);
   else if (op == nir_intrinsic_image_deref_load || op == nir_intrinsic_image_load)
      s->images |= on_image && is_reached;
   else if ((op == nir_intrinsic_image_deref_store || op == nir_intrinsic_image_store) &&
            on_image && s->images)
      reach(&intr->src[3], s);
}

static void
reach_conditions(struct search *s, nir_phi_instr *phi)
{
   nir_foreach_phi_src(src, phi) {
      for (nir_cf_node *node = &src->pred->cf_node; node; node = node->parent) {
         if (node->type == nir_cf_node_if)
            reach(&nir_cf_node_as_if(node)->condition, s);
      }
   }
}

/* Returns whether it is inexact, and has been reached. */
static bool
follow(struct search *s, nir_instr *instr)
{
   const nir_def *def = nir_instr_def(instr);
   const bool is_reached = def && _mesa_set_search(s->reached, def);
   if (nc_as_intrinsic(instr))
      follow_intrinsic(s, nc_as_intrinsic(instr), is_reached);
   if (!is_reached)
      return false;

   nir_foreach_src(instr, reach, s);
   if (instr->type == nir_instr_type_phi)
      reach_conditions(s, nir_instr_as_phi(instr));
   const nir_alu_instr *alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL;
   return alu && (~nc_float_controls(alu) & ~nc_unused_float_controls(alu->op) & nir_fp_exact);
}

static bool
places_primitive(const nir_shader *shader, const nir_variable *var)
{
   return var->data.mode == nir_var_shader_out && shader->info.stage != MESA_SHADER_FRAGMENT &&
          (var->data.location == VARYING_SLOT_POS || var->data.location == VARYING_SLOT_PSIZ ||
           var->data.location == VARYING_SLOT_CLIP_DIST0);
}

bool
nc_computes_invariant_inexactly(nir_shader *shader, bool positions)
{
   nir_function_impl *impl = nc_entry_impl(shader);
   struct search s = {.reached = _mesa_pointer_set_create(NULL)};
   nir_foreach_variable_in_shader(var, shader) {
      if (var->data.invariant || (positions && places_primitive(shader, var)))
         _mesa_set_add(s.reached, var);
   }
   nir_foreach_function_temp_variable(var, impl) {
      if (var->data.invariant)
         _mesa_set_add(s.reached, var);
   }

   bool inexact = false;
   for (unsigned size = 0; !inexact && size < s.reached->entries + s.modes + s.images;) {
      size = s.reached->entries + s.modes + s.images;
      nir_foreach_block_reverse(block, impl) {
         nir_foreach_instr_reverse(instr, block)
            inexact |= follow(&s, instr);
      }
   }
   _mesa_set_destroy(s.reached, NULL);
   return inexact;
}
