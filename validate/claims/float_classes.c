/* SPDX-License-Identifier: MIT */

/* nir_analyze_fp_class: every component of a float is in one of the classes that it names. */

#include "validate/claims/family.h"

#if !NC_LACKS_FP_CLASSES
#include <math.h>

#include "ir/shader.h"

#include "nir_range_analysis.h"

static fp_class_mask
class_of(double x)
{
   if (isnan(x))
      return FP_CLASS_NAN;

   static const fp_class_mask classes[2][5] = {
      {FP_CLASS_POS_ZERO, FP_CLASS_GT_ZERO_LT_POS_ONE, FP_CLASS_POS_ONE, FP_CLASS_GT_POS_ONE,
       FP_CLASS_POS_INF},
      {FP_CLASS_NEG_ZERO, FP_CLASS_LT_ZERO_GT_NEG_ONE, FP_CLASS_NEG_ONE, FP_CLASS_LT_NEG_ONE,
       FP_CLASS_NEG_INF},
   };
   const double size = fabs(x);
   const unsigned rank = (size > 0) + (size >= 1) + (size > 1) + (size == INFINITY);
   return classes[!!signbit(x)][rank] | (x != floor(x) ? FP_CLASS_NON_INTEGRAL : 0);
}

static bool
is_denormal(double x, unsigned bit_size)
{
   return x != 0 && fabs(x) < ldexp(1, bit_size == 16 ? -14 : bit_size == 32 ? -126 : -1022);
}

/* nir.h makes an infinity or a NaN undefined unless the instruction preserves it. */
static bool
is_unpreserved(const nir_instr *instr, double x)
{
   if (isfinite(x) || instr->type != nir_instr_type_alu)
      return false;
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   return !((nc_float_controls(alu) | nc_unused_float_controls(alu->op)) &
            (isnan(x) ? nir_fp_preserve_nan : nir_fp_preserve_inf));
}

static void
test(struct nc_invocation *inv, const struct nc_claim *claim)
{
   struct nc_value *value = nc_claimed_value(inv, claim);
   if (value->undefined)
      return;

   /* Any operation may take a denormal for zero. */
   const double x = nc_float(value->bits, claim->def->bit_size);
   const fp_class_mask missing = class_of(x) & ~claim->number;
   const bool may_be_flushed =
      is_denormal(x, claim->def->bit_size) && (claim->number & FP_CLASS_ANY_ZERO);
   if (missing && is_unpreserved(claim->instr, x)) {
      /* Nor is what is computed from it a witness. */
      const struct nc_value undefined =
         nc_undefined(claim->def->bit_size, nc_provenance(NC_CAUSE_UNDEF, 0));
      nc_taint(value, claim->def->bit_size, &undefined);
      return;
   }
   if (nc_claim_holds(inv, claim, !missing || may_be_flushed))
      return;

   struct nc_witness *witness =
      nc_refute(inv, claim, claim->instr,
                "%%%u is said to be in the classes 0x%x, but is %.9g, of class 0x%x",
                claim->def->index, (unsigned)claim->number, x, class_of(x));
   witness->expectation =
      ralloc_asprintf(nc_claim_run_of(inv), "(nir_analyze_fp_class(&floats, def) & 0x%x) == 0x%x",
                      missing, missing);
}

static bool
is_float(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_float;
}

/* As Mesa's passes do, ask only of what is made or used as a float. */
static bool
is_taken_as_float(nir_def *def)
{
   const nir_instr *instr = nir_def_instr(def);
   if (instr->type == nir_instr_type_alu &&
       is_float(nir_op_infos[nir_instr_as_alu(instr)->op].output_type))
      return true;

   nir_foreach_use(use, def) {
      if (nir_src_parent_instr(use)->type != nir_instr_type_alu)
         continue;
      const nir_alu_instr *alu = nir_instr_as_alu(nir_src_parent_instr(use));
      if (is_float(
             nir_op_infos[alu->op].input_types[container_of(use, nir_alu_src, src) - alu->src]))
         return true;
   }
   return false;
}

static void
gather(struct nc_claim_set *set)
{
   nir_foreach_function_impl(impl, set->shader) {
      nir_fp_analysis_state answers = nir_create_fp_analysis_state(impl);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *def = nir_instr_def(instr);
            if (!def || def->bit_size < 16 || !is_taken_as_float(def))
               continue;
            const fp_class_mask classes = nir_analyze_fp_class(&answers, def);
            for (unsigned c = 0; classes != FP_CLASS_UNKNOWN && c < def->num_components; c++)
               nc_claim_after(set, instr,
                              (struct nc_claim){test, instr, def, c, .number = classes});
         }
      }
      nir_free_fp_analysis_state(&answers);
   }
}

const struct nc_claim_family nc_float_class_analysis = {"nir_analyze_fp_class", gather,
                                                        .follows_operands = true};
#endif
