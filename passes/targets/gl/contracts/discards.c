/* SPDX-License-Identifier: MIT */

/* A driver may let a discarded fragment run on, for the derivatives of its neighbours. So after
 * gl_nir_lower_discard_flow() a flag says that it is discarded, and each way back to the top of a
 * loop tests that. No run shows it, as such a fragment has no results.
 */

#include "ir/instr.h"
#include "ir/shader.h"
#include "passes/targets/gl/contracts/contracts.h"

static bool
accesses(const nir_instr *instr, nir_intrinsic_op op, const nir_variable *flag)
{
   return nc_intrinsic_of(instr) == op && nir_intrinsic_get_var(nc_as_intrinsic(instr), 0) == flag;
}

/* The first such store in the block, or NULL. */
static const nir_instr *
find_store(nir_block *block, const nir_variable *flag, bool value)
{
   nir_foreach_instr(instr, block) {
      const nir_src *stored =
         accesses(instr, nir_intrinsic_store_deref, flag) ? &nc_as_intrinsic(instr)->src[1] : NULL;
      if (stored && nir_src_is_const(*stored) && nir_src_as_bool(*stored) == value)
         return instr;
   }
   return NULL;
}

static bool
follows_break_if(nir_block *block, const nir_variable *flag)
{
   nir_cf_node *node = nir_cf_node_prev(&block->cf_node);
   nir_if *test = node && node->type == nir_cf_node_if ? nir_cf_node_as_if(node) : NULL;
   return test && accesses(nir_def_instr(test->condition.ssa), nir_intrinsic_load_deref, flag) &&
          nir_block_ends_in_break(nir_if_last_then_block(test));
}

static bool
goes_back(nir_block *block)
{
   nir_cf_node *parent = block->cf_node.parent;
   if (nir_block_ends_in_jump(block))
      return nir_instr_as_jump(nir_block_last_instr(block))->type == nir_jump_continue;
   return parent->type == nir_cf_node_loop && nir_cf_node_is_last(&block->cf_node);
}

static void
check_block(struct nc_pipeline *pipeline, nir_block *block, const nir_variable *flag)
{
   bool discards = false;
   nir_foreach_instr(instr, block) {
      discards |= nc_intrinsic_of(instr) == nir_intrinsic_terminate ||
                  nc_intrinsic_of(instr) == nir_intrinsic_demote;
   }
   if (discards && !find_store(block, flag, true))
      nc_break_contract(pipeline, "flag", "a discard does not set the flag");
   if (goes_back(block) && !follows_break_if(block, flag))
      nc_break_contract(pipeline, "loop", "a discarded fragment may go round a loop again");
}

void
nc_gl_check_discards(struct nc_pipeline *pipeline, nir_shader *shader)
{
   const nir_variable *flag = NULL;
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_temp)
      flag = var;

   nir_function_impl *impl = nir_shader_get_entrypoint(shader);
   if (!flag || !find_store(nir_start_block(impl), flag, false)) {
      nc_break_contract(pipeline, "flag", "no flag starts as false");
      return;
   }
   nc_foreach_block(block, impl)
      check_block(pipeline, block, flag);
}
