/* SPDX-License-Identifier: MIT */

/* no_signed_wrap and no_unsigned_wrap. Where a wrapped value reaches a result, `miscompile` finds
 * it. This finds a flag that a step adds and that is false, whatever becomes of the value.
 */

#include "validate/claims/family.h"

#include "ir/shader.h"

static unsigned
flags_of(const nir_instr *instr)
{
   const nir_alu_instr *alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL;
   return alu ? alu->no_signed_wrap | alu->no_unsigned_wrap << 1 : 0;
}

static uint32_t
fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   return flags_of(instr) ? nc_fingerprint(nir_instr_as_alu(instr)->op, flags_of(instr), 0) : 0;
}

static bool
may_be_false(const struct nc_run *run)
{
   return run->made_poison;
}

static void
test(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const uint32_t provenance = nc_claimed_value(inv, claim)->provenance;
   const bool wraps =
      nc_provenance_cause(provenance) == NC_CAUSE_WRAP &&
      nc_op_instr(inv->machine->program, nc_provenance_op(provenance)) == claim->instr;
   if (!nc_claim_holds(inv, claim, !wraps))
      nc_refute(inv, claim, claim->instr, "the result wraps, but is claimed not to");
}

static void
gather(struct nc_claim_set *set)
{
   nc_foreach_instr(instr, set->shader) {
      nir_def *def = flags_of(instr) ? nir_instr_def(instr) : NULL;
      const nir_component_mask_t read = def ? nir_def_components_read(def) : 0;
      u_foreach_bit(c, read)
         nc_claim_after(set, instr, (struct nc_claim){test, instr, def, .component = c});
   }
}

struct census {
   unsigned all, flagged; /* scalar operations */
};

static struct census
count_like(const nir_shader *shader, const nir_instr *model)
{
   struct census census = {0};
   nc_foreach_instr(instr, shader) {
      if (instr->type != nir_instr_type_alu ||
          nir_instr_as_alu(instr)->op != nir_instr_as_alu(model)->op)
         continue;
      const unsigned scalars = nir_instr_as_alu(instr)->def.num_components;
      census.all += scalars;
      census.flagged += (flags_of(instr) & flags_of(model)) == flags_of(model) ? scalars : 0;
   }
   return census;
}

/* A pass may hoist or copy an operation that has the flag to where it wraps, as the poison goes
 * unused there. So it is blamed only if there was none to copy, or it has flagged one in place.
 */
static bool
is_steps_fault(const struct nc_claim_step *step, const nir_instr *instr)
{
   const struct census old = count_like(step->before->shader, instr);
   const struct census new = count_like(step->after->shader, instr);
   return !old.flagged || (new.flagged > old.flagged &&new.all <= old.all);
}

const struct nc_claim_family nc_no_wrap_claims = {
   .name = "no-wrap",
   .gather = gather,
   .fingerprint = fingerprint,
   .may_be_false = may_be_false,
   .assumes_bounds = true,
   .is_steps_fault = is_steps_fault,
};
