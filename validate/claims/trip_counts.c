/* SPDX-License-Identifier: MIT */

/* Loop analysis: a loop with a limiting terminator goes back to its header at most max_trip_count
 * times, and exactly so often if exact_trip_count_known. Of the terminators whose own count is
 * known, the limiting one is taken after just so many trips, and any other never: the unroller
 * deletes those.
 */

#include "validate/claims/family.h"

#include <inttypes.h>
#include <math.h>

#include "ir/shader.h"

static void
start_count(struct nc_invocation *inv, const struct nc_claim *claim)
{
   *nc_claim_counter(inv, claim->number) = 0;
}

static void
refute(struct nc_invocation *inv, const struct nc_claim *claim, const char *kind, uint64_t trips)
{
   const nir_loop *loop = claim->data;
   const bool exact = loop->info->exact_trip_count_known;
   const bool more = trips > loop->info->max_trip_count;
   struct nc_witness *witness = nc_refute(
      inv, claim, claim->instr, "a loop is said to run %s %u times, but runs %s%" PRIu64,
      exact ? "exactly" : "at most", loop->info->max_trip_count, more ? "at least " : "", trips);
   witness->kind = kind;
   witness->expectation = ralloc_asprintf(
      nc_claim_run_of(inv), "may_run(block_at(shader, %u), %" PRIu64 ", %s)",
      nir_loop_first_block((nir_loop *)loop)->index, trips, more ? "true" : "false");
}

static void
count_trip(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const nir_loop *loop = claim->data;
   const uint64_t trips = (*nc_claim_counter(inv, claim->number))++;
   if (!nc_claim_holds(inv, claim, trips <= loop->info->max_trip_count))
      refute(inv, claim, "more-trips", trips);
}

static void
test_exit(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const nir_loop *loop = claim->data;
   const uint64_t trips = *nc_claim_counter(inv, claim->number) - 1;
   if (!nc_claim_holds(inv, claim, trips == loop->info->max_trip_count))
      refute(inv, claim, "fewer-trips", trips);
}

static void
test_limiting_exit(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const nir_loop *loop = claim->data;
   const uint64_t trips = *nc_claim_counter(inv, claim->number) - 1;
   if (!loop->info->exact_trip_count_known &&
       !nc_claim_holds(inv, claim, trips == loop->info->max_trip_count)) {
      nc_refute(inv, claim, claim->instr,
                "a loop is said to take an exit only after %u trips, but takes it after %" PRIu64,
                loop->info->max_trip_count, trips)
         ->kind = "early-exit";
   }
}

static void
refute_other_exit(struct nc_invocation *inv, const struct nc_claim *claim)
{
   if (!nc_claim_holds(inv, claim, false)) {
      nc_refute(inv, claim, claim->instr, "a loop takes an exit that is said to come too late")
         ->kind = "other-exit";
   }
}

static void
refute_description(struct nc_invocation *inv, const struct nc_claim *claim)
{
   if (!nc_claim_holds(inv, claim, false)) {
      nc_refute(inv, claim, claim->instr, "a terminator's %s does not fit its if",
                (const char *)claim->data)
         ->kind = claim->data;
   }
}

static bool
is_induction(const nir_loop *loop, const nir_alu_instr *comparison, unsigned src)
{
   return _mesa_hash_table_search(loop->info->induction_vars, comparison->src[src].src.ssa);
}

/* The member that is wrong, or NULL. */
static const char *
wrong_member(const nir_loop *loop, const nir_loop_terminator *terminator)
{
   nir_block *sides[] = {nir_if_last_else_block(terminator->nif),
                         nir_if_last_then_block(terminator->nif)};
   if (!terminator->break_block || !nir_block_ends_in_break(terminator->break_block))
      return "break_block";
   if (terminator->break_block != sides[!terminator->continue_from_then] ||
       terminator->continue_from_block != sides[terminator->continue_from_then])
      return "continue_from_then";

   const nir_instr *condition = terminator->conditional_instr;
   const nir_alu_instr *alu =
      condition->type == nir_instr_type_alu ? nir_instr_as_alu(condition) : NULL;
   return terminator == loop->info->limiting_terminator && alu &&
                nir_op_infos[alu->op].num_inputs == 2 &&
                !is_induction(loop, alu, terminator->induction_rhs) &&
                is_induction(loop, alu, !terminator->induction_rhs)
             ? "induction_rhs"
             : NULL;
}

static void
claim_terminators(struct nc_claim_set *set, nir_loop *loop)
{
   list_for_each_entry(nir_loop_terminator, terminator, &loop->info->loop_terminator_list,
                       loop_terminator_link) {
      const char *member = wrong_member(loop, terminator);
      if (member) {
         nc_claim_on_entry(
            set, nir_loop_first_block(loop),
            (struct nc_claim){refute_description, terminator->conditional_instr, .data = member});
      }
   }
}

static void
claim_exits(struct nc_claim_set *set, const nir_loop *loop, struct nc_claim claim)
{
   list_for_each_entry(nir_loop_terminator, terminator, &loop->info->loop_terminator_list,
                       loop_terminator_link) {
      claim.instr = terminator->conditional_instr;
      claim.test =
         terminator == loop->info->limiting_terminator ? test_limiting_exit : refute_other_exit;
      if (!terminator->exact_trip_count_unknown && terminator->break_block)
         nc_claim_on_entry(set, terminator->break_block, claim);
   }
}

static bool
adds_exactly(nir_src *src, UNUSED void *data)
{
   for (unsigned c = 0; nir_src_is_const(*src) && c < nir_src_num_components(*src); c++) {
      const double sixteenths = 16 * nir_src_comp_as_float(*src, c);
      if (sixteenths != floor(sixteenths) ||
          fabs(sixteenths) > (nir_src_bit_size(*src) == 16 ? 0x1p7 : 0x1p16))
         return false;
   }
   return true;
}

/* The analysis multiplies where the loop adds, as NIR allows. That may round in another way. */
static bool
counts_in_rounded_floats(nir_loop *loop)
{
   nir_foreach_phi(phi, nir_loop_first_block(loop)) {
      nir_foreach_phi_src(src, phi) {
         nir_instr *update = nir_def_instr(src->src.ssa);
         if (update->type != nir_instr_type_alu || (nir_instr_as_alu(update)->op != nir_op_fadd &&
                                                    nir_instr_as_alu(update)->op != nir_op_fmul))
            continue;
         if (!nir_foreach_src(update, adds_exactly, NULL) ||
             !nir_foreach_src(&phi->instr, adds_exactly, NULL))
            return true;
      }
   }
   return false;
}

static bool
ends_by_floats(const nir_loop *loop)
{
   list_for_each_entry(nir_loop_terminator, terminator, &loop->info->loop_terminator_list,
                       loop_terminator_link) {
      nir_scalar condition = nir_get_scalar(nir_instr_def(terminator->conditional_instr), 0);
      if (nir_scalar_is_alu(condition) && nir_scalar_alu_op(condition) == nir_op_inot)
         condition = nir_scalar_chase_alu_src(condition, 0);
      if (nir_scalar_is_alu(condition) &&
          nir_alu_type_get_base_type(nir_op_infos[nir_scalar_alu_op(condition)].input_types[0]) ==
             nir_type_float)
         return true;
   }
   return false;
}

static void
claim_loop(struct nc_claim_set *set, nir_loop *loop)
{
   const nir_loop_terminator *terminator = loop->info->limiting_terminator;
   claim_terminators(set, loop);
   if (!terminator || (ends_by_floats(loop) && counts_in_rounded_floats(loop)))
      return;

   struct nc_claim claim = {start_count, terminator->conditional_instr,
                            .number = nc_claim_new_counter(set), .data = loop};
   nc_claim_on_entry(set, nir_cf_node_as_block(nir_cf_node_prev(&loop->cf_node)), claim);
   claim.test = count_trip;
   nc_claim_on_entry(set, nir_loop_first_block(loop), claim);
   claim.test = test_exit;
   if (loop->info->exact_trip_count_known)
      nc_claim_on_entry(set, nir_cf_node_as_block(nir_cf_node_next(&loop->cf_node)), claim);
   claim_exits(set, loop, claim);
}

static void
gather(struct nc_claim_set *set)
{
   nir_foreach_function_impl(impl, set->shader) {
      nir_metadata_require(impl, nir_metadata_loop_analysis, (nir_variable_mode)0, false);
      nc_foreach_block(block, impl) {
         nir_loop *loop = nir_block_get_following_loop(block);
         if (loop)
            claim_loop(set, loop);
      }
   }
}

const struct nc_claim_family nc_loop_analysis = {"nir_loop_analyze_impl", .gather = gather};
