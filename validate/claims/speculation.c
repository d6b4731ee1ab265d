/* SPDX-License-Identifier: MIT */

/* Loads that run where their guard would have kept them from it.
 *
 * nir_instr_can_speculate() lets a pass hoist a load only if it has ACCESS_CAN_SPECULATE. One
 * family finds a load of a buffer that lacks the flag, and was hoisted to where it is out of
 * bounds. The other tests the flag itself, which is false if the load could trap: it hoists such
 * loads on a copy.
 */

#include "validate/claims/family.h"

#include "ir/shader.h"
#include "ir/shortcuts.h"

#define MAX_HOISTED_DEPTH 16

static nir_intrinsic_instr *
as_load(const nir_instr *instr)
{
   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   return intr && nir_intrinsic_infos[intr->intrinsic].has_dest && nir_intrinsic_has_access(intr) &&
                !nir_intrinsic_has_atomic_op(intr) && !nir_intrinsic_has_image_dim(intr)
             ? intr
             : NULL;
}

static bool
can_speculate(const nir_intrinsic_instr *load)
{
   return nir_intrinsic_access(load) & ACCESS_CAN_SPECULATE;
}

/* Whether this is the first scalar of a load with a defined address that misses its memory. */
static bool
misses_wholly(const struct nc_invocation *inv, const struct nc_access *access)
{
   const struct nc_resolved_address *resolved = access->resolved;
   return !access->skip && !resolved->provenance &&
          (resolved->offset >= resolved->high ||
           resolved->offset + nc_def_bytes(&inv->current->intr->def) <= resolved->low);
}

static unsigned
count_guards(const nir_instr *instr)
{
   unsigned guards = 0;
   for (const nir_cf_node *node = instr->block->cf_node.parent; node->parent; node = node->parent)
      guards++;
   return guards;
}

static uint32_t
hoisted_fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   const nir_intrinsic_instr *load = as_load(instr);
   return load && !can_speculate(load) ? nc_fingerprint(load->intrinsic, count_guards(instr), 0)
                                       : 0;
}

static bool
has_load_out_of_bounds(const struct nc_run *run)
{
   return run->oob_load;
}

/* A load of global memory that misses is a finding of `memory`. */
static void
on_hoisted_access(struct nc_invocation *inv, const struct nc_access *access)
{
   const nir_intrinsic_instr *load = as_load(inv->current->instr);
   const struct nc_region *region = access->resolved->region;
   if (!load || can_speculate(load) || access->resolved->is_global || !region ||
       region->kind != NC_REGION_BUFFER || region->arg < 0 ||
       nc_arg_at(inv->machine, region->arg)->kind == NC_ARG_VALUE)
      return;

   if (!nc_claim_holds(inv, NULL, !misses_wholly(inv, access))) {
      nc_refute(inv, NULL, &load->instr,
                "a load without CAN_SPECULATE is hoisted, and reads %s, which is out of bounds",
                nc_describe_address(inv, access->resolved, 0));
   }
}

static void
gather_hoisted(struct nc_claim_set *set)
{
   static const struct nc_monitor monitor = {.on_access = on_hoisted_access};
   nc_claim_by_monitor(set, &monitor);
}

static unsigned
count_loads(const nir_shader *shader, nir_intrinsic_op op)
{
   unsigned count = 0;
   nc_foreach_instr(instr, shader)
      count += as_load(instr) && as_load(instr)->intrinsic == op;
   return count;
}

/* Lowering and splitting make new loads, of which some may lie past the end and go unused. */
static bool
was_moved(const struct nc_claim_step *step, const nir_instr *instr)
{
   const nir_intrinsic_op op = nir_instr_as_intrinsic(instr)->intrinsic;
   return count_loads(step->after->shader, op) <= count_loads(step->before->shader, op);
}

const struct nc_claim_family nc_hoisted_load_claims = {
   .name = "hoisted",
   .gather = gather_hoisted,
   .fingerprint = hoisted_fingerprint,
   .may_be_false = has_load_out_of_bounds,
   .is_steps_fault = was_moved,
};

/* Other memory has bounds checks in hardware, or cannot trap. */
static uint32_t
flag_fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   const nir_intrinsic_instr *load = as_load(instr);
   if (!load || !can_speculate(load))
      return 0;
   const bool is_global = load->intrinsic == nir_intrinsic_load_deref
                             ? nir_deref_mode_may_be(nir_src_as_deref(load->src[0]),
                                                     nir_var_mem_global | nir_var_mem_constant)
                             : nc_starts_with(nc_instr_name(instr), "load_global");
   return is_global ? nc_fingerprint(load->intrinsic, 0, 0) : 0;
}

struct hoist {
   nir_if *guard;
   unsigned depth;
};

static bool
is_inside(const nir_src *src, nir_if *guard)
{
   return nir_def_instr(src->ssa)->block->index >= nir_if_first_then_block(guard)->index;
}

static bool
can_hoist_source(nir_src *src, void *data)
{
   const struct hoist *hoist = data;
   nir_instr *instr = nir_def_instr(src->ssa);
   if (!is_inside(src, hoist->guard))
      return true;

   nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   const bool is_pure =
      intr ? nir_intrinsic_can_reorder(intr) && (!as_load(instr) || can_speculate(intr))
           : instr->type != nir_instr_type_phi && instr->type != nir_instr_type_tex;
   return is_pure && hoist->depth < MAX_HOISTED_DEPTH &&
          nir_foreach_src(instr, can_hoist_source, &(struct hoist){hoist->guard, hoist->depth + 1});
}

static void hoist_instr(nir_instr *instr, nir_if *guard);

static bool
hoist_source(nir_src *src, void *guard)
{
   if (is_inside(src, guard))
      hoist_instr(nir_def_instr(src->ssa), guard);
   return true;
}

static void
hoist_instr(nir_instr *instr, nir_if *guard)
{
   nir_foreach_src(instr, hoist_source, guard);
   nir_instr_move(nir_before_cf_node(&guard->cf_node), instr);
}

static void
on_speculative_access(struct nc_invocation *inv, const struct nc_access *access)
{
   const nir_intrinsic_instr *load = as_load(inv->current->instr);
   if (load && can_speculate(load) && access->resolved->is_global &&
       !nc_claim_holds(inv, NULL, !misses_wholly(inv, access))) {
      nc_refute(inv, NULL, &load->instr,
                "a load with CAN_SPECULATE would read %s without its guard, and that may trap",
                nc_describe_address(inv, access->resolved, 0));
   }
}

static void
gather_flagged(struct nc_claim_set *set)
{
   static const struct nc_monitor monitor = {.on_access = on_speculative_access};
   struct util_dynarray loads = nc_array(set);
   set->shader = nc_shader_clone(set, set->shader);
   nir_foreach_function_impl(impl, set->shader)
      nir_metadata_require(impl, nir_metadata_block_index);
   nc_foreach_instr(instr, set->shader) {
      if (flag_fingerprint(set->shader, instr))
         nc_append(&loads, nir_instr *, instr);
   }

   util_dynarray_foreach(&loads, nir_instr *, load) {
      while ((*load)->block->cf_node.parent->type == nir_cf_node_if) {
         nir_if *guard = nir_cf_node_as_if((*load)->block->cf_node.parent);
         if (!nir_foreach_src(*load, can_hoist_source, &(struct hoist){guard, 0}))
            break;
         hoist_instr(*load, guard);
      }
   }
   if (loads.size)
      nc_claim_by_monitor(set, &monitor);
}

const struct nc_claim_family nc_speculation_claims = {"speculate", gather_flagged,
                                                      .fingerprint = flag_fingerprint};
