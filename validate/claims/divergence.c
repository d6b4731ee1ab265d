/* SPDX-License-Identifier: MIT */

/* nir_divergence_analysis: a value that is not divergent is the same in all active lanes, and a
 * block that is not divergent is run by all lanes or by none.
 *
 * Lanes wait for each other at the end of a block, and are compared there. They also wait around a
 * uniform load of memory that can change, and make it together, as they would in hardware.
 */

#include "validate/claims/family.h"

#include <inttypes.h>

#include "ir/shader.h"

static unsigned
count_active_lanes(const struct nc_machine *machine)
{
   unsigned count = 0;
   for (unsigned i = 0; i < MIN2(machine->run->subgroup_size, machine->group_size); i++)
      count += machine->lanes[i] != NULL;
   return count;
}

static void
note_lanes(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_machine *machine = inv->machine;
   const unsigned count = count_active_lanes(machine);
   for (unsigned i = 0; i < MIN2(machine->run->subgroup_size, machine->group_size); i++) {
      if (machine->lanes[i])
         *nc_claim_counter(machine->lanes[i], claim->number) = count;
   }
}

static void
test_block(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const nir_block *block = claim->data;
   const unsigned active = count_active_lanes(inv->machine);
   const unsigned all = *nc_claim_counter(inv, claim->number);
   if (all > 1 && !nc_claim_holds(inv, claim, active == all)) {
      struct nc_witness *witness =
         nc_refute(inv, claim, NULL, "block b%u is said to be uniform, but %u of %u lanes run it",
                   block->index, active, all);
      witness->expectation =
         ralloc_asprintf(nc_claim_run_of(inv), "block_at(shader, %u)->divergent", block->index);
   }
}

static void
test_value(struct nc_invocation *inv, const struct nc_claim *claim)
{
   struct nc_invocation *lanes[2];
   if (!nc_find_differing_lanes(inv, claim, UINT64_MAX, lanes))
      return;

   const bool at_use = claim->instr != nir_def_instr(claim->def);
   struct nc_witness *witness = nc_refute(
      lanes[1], claim, claim->instr,
      "%%%u is said to be uniform%s, but is 0x%" PRIx64 " in lane %u, and 0x%" PRIx64,
      claim->def->index, at_use ? " after its loop" : "", nc_claimed_value(lanes[0], claim)->bits,
      lanes[0]->index % inv->machine->run->subgroup_size, nc_claimed_value(lanes[1], claim)->bits);
   if (at_use)
      witness->kind = "use-after-loop";
   else
      witness->expectation = "def->divergent";
}

static void
load_together(struct nc_invocation *inv, UNUSED const struct nc_claim *claim)
{
   inv->machine->in_lockstep = true;
}

struct gatherer {
   struct nc_claim_set *set;
   nir_block *block;
   unsigned *loop_ends;          /* by block: the last of its innermost loop, or of the function */
   struct util_dynarray pending; /* struct nc_claim: for the next place where lanes wait */
};

static void
claim_uniform(struct gatherer *g, nir_instr *instr, nir_def *def)
{
   const nir_instr *parent = nir_def_instr(def);
   const nir_intrinsic_instr *intr = nc_as_intrinsic(parent);
   /* What is loaded through a deref tells more than its address. */
   if (parent->type == nir_instr_type_load_const || parent->type == nir_instr_type_undef ||
       parent->type == nir_instr_type_deref || (intr && intr->intrinsic == nir_intrinsic_decl_reg))
      return;

   for (unsigned c = 0; c < def->num_components; c++) {
      nc_append(&g->pending, struct nc_claim,
                ((struct nc_claim){test_value, instr, def, c, .convergent = true}));
   }
}

/* Lanes may leave a loop in different iterations, so a use outside it has an answer of its own. */
static bool
claim_use(nir_src *src, void *data)
{
   struct gatherer *g = data;
   if (g->block->index > g->loop_ends[nir_def_instr(src->ssa)->block->index] &&
       !nir_src_is_divergent(src))
      claim_uniform(g, nir_src_parent_instr(src), src->ssa);
   return true;
}

static void
wait_after(struct gatherer *g, const nir_instr *instr)
{
   util_dynarray_foreach(&g->pending, struct nc_claim, claim) {
      if (instr)
         nc_claim_after(g->set, instr, *claim);
      else
         nc_claim_on_entry(g->set, g->block, *claim);
   }
   util_dynarray_clear(&g->pending);
}

static bool
reads_what_may_change(nir_intrinsic_instr *intr)
{
   return intr->intrinsic == nir_intrinsic_atomic_counter_read ||
          intr->intrinsic == nir_intrinsic_atomic_counter_read_deref ||
          (nir_intrinsic_has_access(intr) && !nir_intrinsic_can_reorder(intr));
}

static void
gather_block(struct gatherer *g)
{
   const nir_instr *last = NULL;
   nir_foreach_instr(instr, g->block) {
      if (instr->type == nir_instr_type_jump)
         break;

      nir_def *def = nir_instr_def(instr);
      nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const bool is_uniform = def && !def->divergent;
      const bool may_change = is_uniform && intr && reads_what_may_change(intr);
      if (may_change) {
         nc_append(&g->pending, struct nc_claim,
                   ((struct nc_claim){load_together, .convergent = true}));
         wait_after(g, last);
      }
      if (instr->type != nir_instr_type_phi)
         nir_foreach_src(instr, claim_use, g);
      if (is_uniform)
         claim_uniform(g, instr, def);
      if (may_change)
         wait_after(g, instr);
      last = instr;
   }
   wait_after(g, last);
}

static bool
ends_early(const nir_shader *shader)
{
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (intr ? intr->intrinsic == nir_intrinsic_terminate ||
                    intr->intrinsic == nir_intrinsic_terminate_if
               : instr->type == nir_instr_type_jump &&
                    nir_instr_as_jump(instr)->type == nir_jump_halt)
         return true;
   }
   return false;
}

static unsigned *
find_loop_ends(void *mem_ctx, nir_function_impl *impl)
{
   unsigned *ends = ralloc_array(mem_ctx, unsigned, impl->num_blocks);
   nc_foreach_block(block, impl) {
      nir_cf_node *parent = block->cf_node.parent;
      ends[block->index] = parent->type == nir_cf_node_if
                              ? ends[nir_cf_node_as_block(nir_cf_node_prev(parent))->index]
                              : nir_cf_node_cf_tree_last(parent)->index;
   }
   return ends;
}

static void
gather(struct nc_claim_set *set)
{
   nir_divergence_analysis(set->shader);

   /* A function may be called by only some lanes, and the lanes that halt are not missed. */
   nir_function_impl *impl = nc_entry_impl(set->shader);
   const bool halts = ends_early(set->shader);
   const unsigned all_lanes = nc_claim_new_counter(set);
   nc_require_block_indices(impl);

   struct gatherer g = {set, .loop_ends = find_loop_ends(set, impl), .pending = nc_array(set)};
   nc_foreach_block(block, impl) {
      g.block = block;
      if (!block->divergent && !halts) {
         const struct nc_claim claim = {block == nir_start_block(impl) ? note_lanes : test_block,
                                        .number = all_lanes, .data = block, .convergent = true};
         nc_append(&g.pending, struct nc_claim, claim);
      }
      gather_block(&g);
   }
}

const struct nc_claim_family nc_divergence_analysis = {"nir_divergence_analysis", .gather = gather};
