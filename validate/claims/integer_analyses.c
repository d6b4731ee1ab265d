/* SPDX-License-Identifier: MIT */

/* The analyses that say what an integer can be, and the one that says which of its bits matter.
 *
 * Each builds on its answers for the operands, so the first value in a run that belies its answer
 * is where the mistake is.
 */

#include "validate/claims/family.h"

#include <inttypes.h>

#include "ir/shader.h"

#include "nir_range_analysis.h"

/* nir_mod_analysis keeps no answers, and so walks a shared operand once for each use. */
#define MAX_TREE_SIZE 256

/* A value that an instruction computes, of `least` to `most` bits; or NULL. */
static nir_def *
integer_def(nir_instr *instr, unsigned least, unsigned most)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (intr ? intr->intrinsic == nir_intrinsic_decl_reg
            : instr->type != nir_instr_type_alu && instr->type != nir_instr_type_phi &&
                 instr->type != nir_instr_type_tex)
      return NULL;
   nir_def *def = nir_instr_def(instr);
   return def && def->bit_size >= least && def->bit_size <= most ? def : NULL;
}

static void PRINTFLIKE(3, 4)
   expect(struct nc_invocation *inv, struct nc_witness *witness, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   witness->expectation = ralloc_vasprintf(nc_claim_run_of(inv), format, args);
   va_end(args);
}

static void
test_upper_bound(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *value = nc_claimed_value(inv, claim);
   if (value->undefined || nc_claim_holds(inv, claim, value->bits <= claim->number))
      return;
   expect(inv,
          nc_refute(inv, claim, claim->instr,
                    "%%%u is said to be at most 0x%" PRIx64 ", but is 0x%" PRIx64,
                    claim->def->index, claim->number, value->bits),
          "nir_unsigned_upper_bound(shader, table, nir_get_scalar(def, %u)) >= 0x%" PRIx64 "u",
          claim->component, value->bits);
}

static void
gather_upper_bounds(struct nc_claim_set *set)
{
   nir_foreach_function_impl(impl, set->shader) {
      struct hash_table *answers = _mesa_pointer_hash_table_create(set);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *def = integer_def(instr, 8, 32);
            for (unsigned c = 0; def && c < def->num_components; c++) {
               const uint32_t bound =
                  nir_unsigned_upper_bound(set->shader, answers, nir_get_scalar(def, c));
               if (bound < nc_mask(def->bit_size))
                  nc_claim_after(
                     set, instr,
                     (struct nc_claim){test_upper_bound, instr, def, c, .number = bound});
            }
         }
      }
   }
}

const struct nc_claim_family nc_upper_bound_analysis = {
   "nir_unsigned_upper_bound", gather_upper_bounds, .follows_operands = true};

/* The number is the addend, and above that the upper bound, which has a finding of its own. */
static void
test_overflow(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *value = nc_claimed_value(inv, claim);
   const uint32_t addend = claim->number, bound = claim->number >> 32;
   if (value->undefined || value->bits > bound ||
       nc_claim_holds(inv, claim, value->bits + addend <= UINT32_MAX))
      return;

   struct nc_witness *witness = nc_refute(
      inv, claim, claim->instr, "%%%u + 0x%x is said not to overflow, but %%%u is 0x%" PRIx64,
      claim->def->index, addend, claim->def->index, value->bits);
   witness->kind = "overflow";
   expect(inv, witness,
          "nir_addition_might_overflow(shader, table, nir_get_scalar(def, %u), 0x%xu)",
          claim->component, addend);
}

static void
claim_largest_addend(struct nc_claim_set *set, struct hash_table *answers, nir_scalar scalar)
{
   const uint32_t bound = nir_unsigned_upper_bound(set->shader, answers, scalar);
   const uint32_t addends[] = {UINT32_MAX, 1u << 31, 1u << 16, 4, 1, ~bound + 1, ~bound};
   uint32_t largest = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(addends); i++) {
      if (addends[i] > largest &&
          !nir_addition_might_overflow(set->shader, answers, scalar, addends[i]))
         largest = addends[i];
   }

   nir_instr *instr = nir_def_instr(scalar.def);
   if (largest) {
      nc_claim_after(set, instr,
                     (struct nc_claim){test_overflow, instr, scalar.def, scalar.comp,
                                       .number = (uint64_t)bound << 32 | largest});
   }
}

static void
gather_overflows(struct nc_claim_set *set)
{
   nir_foreach_function_impl(impl, set->shader) {
      struct hash_table *answers = _mesa_pointer_hash_table_create(set);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *def = integer_def(instr, 32, 32);
            for (unsigned c = 0; def && c < def->num_components; c++)
               claim_largest_addend(set, answers, nir_get_scalar(def, c));
         }
      }
   }
}

const struct nc_claim_family nc_overflow_analysis = {"nir_addition_might_overflow",
                                                     .gather = gather_overflows};

#if !NC_LACKS_NUM_LSB_ZERO
static void
test_lsb_zero(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *value = nc_claimed_value(inv, claim);
   if (value->undefined ||
       nc_claim_holds(inv, claim, !(value->bits & nc_mask(MIN2(claim->number, 64)))))
      return;
   expect(inv,
          nc_refute(inv, claim, claim->instr,
                    "%%%u is said to end in %" PRIu64 " zero bits, but is 0x%" PRIx64,
                    claim->def->index, claim->number, value->bits),
          "nir_def_num_lsb_zero(table, nir_get_scalar(def, %u)) <= %du", claim->component,
          ffsll(value->bits) - 1);
}

static void
gather_lsb_zeros(struct nc_claim_set *set)
{
   nir_foreach_function_impl(impl, set->shader) {
      struct hash_table *answers = _mesa_pointer_hash_table_create(set);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            nir_def *def = integer_def(instr, 8, 64);
            for (unsigned c = 0; def && c < def->num_components; c++) {
               const unsigned zeros = nir_def_num_lsb_zero(answers, nir_get_scalar(def, c));
               if (zeros)
                  nc_claim_after(set, instr,
                                 (struct nc_claim){test_lsb_zero, instr, def, c, .number = zeros});
            }
         }
      }
   }
}

const struct nc_claim_family nc_lsb_zero_analysis = {"nir_def_num_lsb_zero", gather_lsb_zeros,
                                                     .follows_operands = true};
#endif

/* The number is the remainder, and above that the divisor. */
static void
test_modulo(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *value = nc_claimed_value(inv, claim);
   const uint32_t remainder = claim->number, divisor = claim->number >> 32;
   if (value->undefined || nc_claim_holds(inv, claim, value->bits % divisor == remainder))
      return;
   expect(inv,
          nc_refute(inv, claim, claim->instr, "%%%u is said to be %u modulo %u, but is 0x%" PRIx64,
                    claim->def->index, remainder, divisor, value->bits),
          "!nir_mod_analysis(nir_get_scalar(def, 0), nir_type_uint, %u, &answer) || answer == %uu",
          divisor, (unsigned)(value->bits % divisor));
}

static void
claim_remainders(struct nc_claim_set *set, nir_def *def)
{
   nir_instr *instr = nir_def_instr(def);
   for (uint64_t divisor = 2; divisor <= 128; divisor *= 2) {
      unsigned remainder;
      if (!nir_mod_analysis(nir_get_scalar(def, 0), nir_type_uint, divisor, &remainder))
         return;
      nc_claim_after(
         set, instr,
         (struct nc_claim){test_modulo, instr, def, 0, .number = divisor << 32 | remainder});
   }
}

static void
gather_remainders(struct nc_claim_set *set)
{
   nir_foreach_function_impl(impl, set->shader) {
      uint16_t *tree_sizes = rzalloc_array(set, uint16_t, impl->ssa_alloc);
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type != nir_instr_type_alu)
               continue;
            nir_alu_instr *alu = nir_instr_as_alu(instr);
            unsigned size = 1;
            for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
               size += tree_sizes[alu->src[i].src.ssa->index];
            tree_sizes[alu->def.index] = MIN2(size, MAX_TREE_SIZE);
            if (size < MAX_TREE_SIZE && alu->def.num_components == 1 && alu->def.bit_size >= 8)
               claim_remainders(set, &alu->def);
         }
      }
   }
}

const struct nc_claim_family nc_modulo_analysis = {"nir_mod_analysis", gather_remainders,
                                                   .follows_operands = true};

static const nir_instr *
first_user(nir_def *def)
{
   return nir_src_parent_instr(list_first_entry(&def->uses, nir_src, use_link));
}

static void
corrupt_unused_bits(struct nc_invocation *inv, const struct nc_claim *claim)
{
   if (!nc_corrupt(inv, claim, nc_claimed_value(inv, claim), claim->number))
      return;
   expect(inv,
          nc_refute(inv, claim, first_user(claim->def),
                    "bits 0x%" PRIx64 " of %%%u are said to be unused, but change a result",
                    claim->number, claim->def->index),
          "(nir_def_bits_used(def) & 0x%" PRIx64 "ull) != 0", claim->number);
}

/* The analysis leaves out the condition of an if, and takes a lane's number to be masked, which NIR
 * leaves undefined. It follows uses two deep.
 */
static bool
has_use_outside_analysis(nir_def *def, unsigned depth)
{
   nir_foreach_use_including_if(use, def) {
      if (nir_src_is_if(use))
         return true;

      nir_instr *user = nir_src_parent_instr(use);
      nir_def *result = nir_instr_def(user);
      if ((nc_as_intrinsic(user) && use != &nc_as_intrinsic(user)->src[0]) ||
          (result && result->bit_size > 1 && depth < 2 &&
           has_use_outside_analysis(result, depth + 1)))
         return true;
   }
   return false;
}

static void
gather_unused_bits(struct nc_claim_set *set)
{
   nc_foreach_instr(instr, set->shader) {
      nir_def *def = integer_def(instr, 8, 64);
      if (!def || nir_def_is_unused(def))
         continue;
      const uint64_t unused = nc_mask(def->bit_size) & ~nir_def_bits_used(def);
      if (unused && !has_use_outside_analysis(def, 1))
         nc_claim_after(set, instr,
                        (struct nc_claim){corrupt_unused_bits, instr, def, 0, .number = unused});
   }
}

const struct nc_claim_family nc_bits_used_analysis = {"nir_def_bits_used", gather_unused_bits,
                                                      .corrupts = true};
