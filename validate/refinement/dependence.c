/* SPDX-License-Identifier: MIT */

#include "validate/refinement/dependence.h"

#include "ir/shader.h"

#include "util/set.h"

/* A branch is taken to decide all that can run after it. */
static bool
can_follow(nir_block *branch, const nir_instr *effect)
{
   if (nir_cf_node_get_function(&branch->cf_node) !=
          nir_cf_node_get_function(&effect->block->cf_node) ||
       !nir_cf_node_get_function(&branch->cf_node)->structured)
      return true;

   unsigned first = branch->index + 1;
   for (nir_cf_node *node = branch->cf_node.parent; node; node = node->parent) {
      if (node->type == nir_cf_node_loop)
         first = nir_cf_node_cf_tree_first(node)->index;
   }
   return effect->block->index >= first;
}

/* Frees the worklist of instructions. */
static bool
reaches(struct util_dynarray worklist, const nir_instr *effect)
{
   struct set *seen = _mesa_pointer_set_create(NULL);
   bool reached = false;
   while (worklist.size && !reached) {
      nir_instr *instr = util_dynarray_pop(&worklist, nir_instr *);
      nir_def *def = nir_instr_def(instr);
      reached = instr == effect ||
                (instr->type == nir_instr_type_jump && can_follow(instr->block, effect));
      if (!def)
         continue;

      nir_foreach_if_use(use, def) reached |= can_follow(
         nir_cf_node_as_block(nir_cf_node_prev(&nir_src_parent_if(use)->cf_node)), effect);
      nir_foreach_use(use, def) {
         bool found;
         _mesa_set_search_or_add(seen, nir_src_parent_instr(use), &found);
         if (!found)
            nc_append(&worklist, nir_instr *, nir_src_parent_instr(use));
      }
   }
   ralloc_free(seen);
   util_dynarray_fini(&worklist);
   return reached;
}

bool
nc_may_affect(const nir_instr *cause, const nir_instr *effect)
{
   struct util_dynarray worklist = {0};
   nc_append(&worklist, const nir_instr *, cause);
   return reaches(worklist, effect);
}

bool
nc_opcode_may_affect(const char *name, const nir_instr *effect)
{
   struct util_dynarray worklist = {0};
   nc_foreach_block(block, nir_cf_node_get_function(&effect->block->cf_node)) {
      nir_foreach_instr(instr, block) {
         if (!strcmp(nc_instr_name(instr), name))
            nc_append(&worklist, nir_instr *, instr);
      }
   }
   return reaches(worklist, effect);
}
