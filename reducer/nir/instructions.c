/* SPDX-License-Identifier: MIT */

/* Deltas that remove an instruction, and give its users some other value. */

#include "reducer/nir/deltas.h"

/* How far back to look for a value to use again. */
#define REUSE_WINDOW 64

static bool
same_shape(const nir_def *a, const nir_def *b)
{
   return a->num_components == b->num_components && a->bit_size == b->bit_size;
}

/* Stores, calls, barriers, and whatever else is not there for its value. */
bool
nc_is_sink_instr(UNUSED const struct nc_edit *edit, nir_instr *instr)
{
   nir_def *def = nir_instr_def(instr);
   if (!def)
      return instr->type != nir_instr_type_jump;
   return nir_def_is_unused(def) || (!nc_is_pure(instr) && nc_is_plain_value(instr));
}

void
nc_remove_instr(struct nc_edit *edit, nir_instr *instr)
{
   nc_edit_remove(edit, instr, edit->mode);
}

bool
nc_is_computed_value(UNUSED const struct nc_edit *edit, nir_instr *instr)
{
   return nc_is_plain_value(instr) && instr->type != nir_instr_type_load_const &&
          !nir_def_is_unused(nir_instr_def(instr));
}

/* A search for the value that is to take an instruction's place. */
struct stand_in {
   nir_instr *replaced;
   unsigned to_pass_over;
   nir_def *found;
};

/* A deref's users have been built for its type and modes. */
static bool
can_stand_in(nir_instr *instr, nir_instr *replaced)
{
   if (!nir_instr_def(instr) || !same_shape(nir_instr_def(instr), nir_instr_def(replaced)))
      return false;
   if (replaced->type != nir_instr_type_deref)
      return nc_is_plain_value(instr);
   return instr->type == nir_instr_type_deref &&
          nir_instr_as_deref(instr)->type == nir_instr_as_deref(replaced)->type &&
          nir_instr_as_deref(instr)->modes == nir_instr_as_deref(replaced)->modes &&
          (nir_instr_as_deref(instr)->deref_type == nir_deref_type_cast ||
           nir_instr_as_deref(instr)->deref_type == nir_instr_as_deref(replaced)->deref_type);
}

/* Returns whether to go on looking. */
static bool
consider(struct stand_in *search, nir_instr *instr)
{
   if (can_stand_in(instr, search->replaced) && search->to_pass_over-- == 0)
      search->found = nir_instr_def(instr);
   return !search->found;
}

static bool
consider_operand(nir_src *src, void *data)
{
   struct stand_in *search = data;
   nir_instr *operand = nir_def_instr(src->ssa);
   nir_block *block = search->replaced->block;
   const bool reaches = search->replaced->type != nir_instr_type_phi ||
                        (operand->block != block && nir_block_dominates(operand->block, block));
   return !reaches || consider(search, operand);
}

static bool
is_replaceable(nir_instr *instr)
{
   return (instr->type == nir_instr_type_deref || nc_is_plain_value(instr)) &&
          instr->type != nir_instr_type_load_const && !nir_def_is_unused(nir_instr_def(instr));
}

static nir_def *
fitting_operand(const struct nc_edit *edit, nir_instr *instr)
{
   struct stand_in search = {.replaced = instr, .to_pass_over = edit->mode};
   nir_foreach_src(instr, consider_operand, &search);
   return search.found;
}

bool
nc_can_bypass(const struct nc_edit *edit, nir_instr *instr)
{
   return is_replaceable(instr) && fitting_operand(edit, instr);
}

/* One of an instruction's own operands takes its place. */
void
nc_bypass(struct nc_edit *edit, nir_instr *instr)
{
   nir_def *operand = fitting_operand(edit, instr);
   if (operand)
      nir_def_replace(nir_instr_def(instr), operand);
}

/* The instruction before this one among those that dominate it. */
static nir_instr *
previous_dominator(nir_instr *instr)
{
   nir_instr *previous = nir_instr_prev(instr);
   for (nir_block *block = instr->block->imm_dom; block && !previous; block = block->imm_dom)
      previous = nir_block_last_instr(block);
   return previous;
}

static nir_def *
earlier_value(const struct nc_edit *edit, nir_instr *instr)
{
   struct stand_in search = {.replaced = instr, .to_pass_over = edit->mode};
   nir_instr *earlier = previous_dominator(instr);
   for (unsigned i = 0; earlier && i < REUSE_WINDOW && consider(&search, earlier); i++)
      earlier = previous_dominator(earlier);
   return search.found;
}

bool
nc_can_reuse(const struct nc_edit *edit, nir_instr *instr)
{
   return is_replaceable(instr) && earlier_value(edit, instr);
}

/* An earlier value takes its place, where a constant would fold or be no valid address. */
void
nc_reuse(struct nc_edit *edit, nir_instr *instr)
{
   nir_def_replace(nir_instr_def(instr), earlier_value(edit, instr));
}

/* The base of an input or an output must agree with those of the others, and that of one of AMD's
 * arguments says which it is.
 */
static bool
has_free_base(const nir_intrinsic_instr *intrin)
{
   return nir_intrinsic_has_base(intrin) && nir_intrinsic_base(intrin) &&
          !nir_intrinsic_has_io_semantics(intrin) &&
          !nir_intrinsic_has_arg_upper_bound_u32_amd(intrin);
}

/* Promises not to wrap, access qualifiers and bases. To drop NON_UNIFORM would be a new promise. */
bool
nc_has_flags(UNUSED const struct nc_edit *edit, nir_instr *instr)
{
   if (instr->type == nir_instr_type_alu)
      return nir_instr_as_alu(instr)->no_signed_wrap || nir_instr_as_alu(instr)->no_unsigned_wrap;
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   const nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
   return (nir_intrinsic_has_access(intrin) &&
           (nir_intrinsic_access(intrin) & ~ACCESS_NON_UNIFORM)) ||
          has_free_base(intrin);
}

void
nc_clear_flags(UNUSED struct nc_edit *edit, nir_instr *instr)
{
   if (instr->type == nir_instr_type_alu) {
      nir_instr_as_alu(instr)->no_signed_wrap = false;
      nir_instr_as_alu(instr)->no_unsigned_wrap = false;
      return;
   }

   nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
   if (has_free_base(intrin))
      nir_intrinsic_set_base(intrin, 0);
   else
      nir_intrinsic_set_access(intrin, nir_intrinsic_access(intrin) & ACCESS_NON_UNIFORM);
}
