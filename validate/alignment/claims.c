/* SPDX-License-Identifier: MIT */

/* An intrinsic carries a claim if Mesa's table gives it ALIGN_MUL, and the claim is about the
 * source that nir_get_io_offset_src() names. Only those whose address has other parts are listed.
 */

#include "validate/alignment/claims.h"

#include "ir/shader.h"

#define SRC(n) BITFIELD_BIT(n)

struct address_form {
   const char *name;
   unsigned sum;    /* the sources that add up to the address */
   unsigned scaled; /* a source that is multiplied by a stride that the shader does not hold */
};

static const struct address_form address_forms[] = {
   {"load_global_bounded", SRC(0) | SRC(1), 0},
   {"load_global_constant_bounded", SRC(0) | SRC(1), 0},
   {"load_global_constant_offset", SRC(0) | SRC(1), 0},
   {"load_global_amd", SRC(0) | SRC(1), 0},
   {"store_global_amd", SRC(1) | SRC(2), 0},
   {"load_global_etna", SRC(0) | SRC(1), 0},
   {"store_global_etna", SRC(1) | SRC(2), 0},
   {"load_global_ir3", SRC(0), 0}, /* These two make their claim about the base address. */
   {"store_global_ir3", SRC(1), 0},
   {"load_buffer_amd", SRC(1) | SRC(2), SRC(3)},
   {"load_typed_buffer_amd", SRC(1) | SRC(2), SRC(3)},
   {"store_buffer_amd", SRC(2) | SRC(3), SRC(4)},
   {"load_uav_ir3", 0, SRC(1)},
   {"load_resource_heap_data", SRC(0), 0},
   {"load_stack", 0, 0},
   {"store_stack", 0, 0},
};

static const struct nc_bits unknown;

static const struct address_form *
listed_form(nir_intrinsic_op op)
{
   static uint8_t rows[nir_num_intrinsics]; /* counted from 1; past the end if there is none */
   if (!rows[op]) {
      unsigned i = 0;
      while (i < ARRAY_SIZE(address_forms) &&
             strcmp(address_forms[i].name, nir_intrinsic_infos[op].name) != 0)
         i++;
      rows[op] = i + 1;
   }
   return rows[op] <= ARRAY_SIZE(address_forms) ? &address_forms[rows[op] - 1] : NULL;
}

static bool
is_zero(const struct nc_known_bits *facts, const nir_def *def)
{
   for (unsigned i = 0; i < def->num_components; i++) {
      const struct nc_bits bits = nc_known_bits(facts, def, i);
      if (bits.value || bits.known != BITFIELD64_MASK(def->bit_size))
         return false;
   }
   return true;
}

static struct nc_bits
scale(struct nc_bits bits, unsigned shift)
{
   return nc_bits_multiply(bits, nc_bits_exactly(BITFIELD64_BIT(shift % 64)));
}

/* Its name is NULL if the intrinsic has no address. */
static struct address_form
form_of(nir_intrinsic_instr *intr)
{
   const struct address_form *listed = listed_form(intr->intrinsic);
   if (listed)
      return *listed;
   const nir_src *offset = nir_get_io_offset_src(intr);
   return offset ? (struct address_form){"", SRC(offset - intr->src), 0} : (struct address_form){0};
}

static struct nc_bits
intrinsic_address(const struct nc_known_bits *facts, nir_intrinsic_instr *intr)
{
   const struct address_form form = form_of(intr);
   if (!form.name)
      return unknown;

   struct nc_bits address = nc_bits_exactly(0);
   u_foreach_bit(i, form.sum)
      address = nc_bits_add(address, nc_known_bits(facts, intr->src[i].ssa, 0));
   u_foreach_bit(i, form.scaled) {
      if (!is_zero(facts, intr->src[i].ssa))
         return unknown;
   }

   if (nir_intrinsic_has_offset_shift_nv(intr))
      address = scale(address, nir_intrinsic_offset_shift_nv(intr));
   if (nir_intrinsic_has_base(intr))
      address = nc_bits_add(address, nc_bits_exactly(nir_intrinsic_base(intr)));
   if (nir_intrinsic_has_offset_shift(intr))
      address = scale(address, nir_intrinsic_offset_shift(intr));
   return address;
}

struct nc_bits
nc_claim_error(const struct nc_claim *claim)
{
   const struct nc_bits error =
      nc_bits_add(claim->address, nc_bits_exactly(-(uint64_t)claim->offset));
   return nc_bits_within(error, claim->mul - 1);
}

static enum nc_claim_truth
truth_of(const struct nc_claim *claim)
{
   const struct nc_bits error = nc_claim_error(claim);
   if (!util_is_power_of_two_nonzero(claim->mul) || claim->offset >= claim->mul)
      return NC_CLAIM_MALFORMED;
   if (error.value)
      return NC_CLAIM_FALSE;
   return error.known == claim->mul - 1 ? NC_CLAIM_TRUE : NC_CLAIM_UNPROVED;
}

static void
add_claim(struct util_dynarray *claims, struct nc_claim claim)
{
   claim.truth = truth_of(&claim);
   nc_append(claims, struct nc_claim, claim);
}

static unsigned
bytes_moved(const nir_intrinsic_instr *intr)
{
   const nir_def *data =
      nir_intrinsic_infos[intr->intrinsic].has_dest ? &intr->def : intr->src[0].ssa;
   return data->num_components * data->bit_size / 8;
}

static bool
is_claiming_cast(const nir_deref_instr *deref)
{
   return deref->deref_type == nir_deref_type_cast && deref->cast.align_mul;
}

/* Whether no variable and no cast tells how the pointer is aligned. Lowering then goes by type.
 * `unclaimed` has the answers so far, by SSA index.
 */
static bool
is_unclaimed(const nir_deref_instr *deref, bool *unclaimed)
{
   const nir_deref_instr *parent = nir_deref_instr_parent(deref);
   unclaimed[deref->def.index] = deref->deref_type != nir_deref_type_var &&
                                 !is_claiming_cast(deref) &&
                                 (!parent || unclaimed[parent->def.index]);
   return unclaimed[deref->def.index];
}

static void
claim_of_deref(struct nc_claim *claim, nir_deref_instr *deref, bool *unclaimed)
{
   static const char name[] = "deref_cast";
   claim->name = name;
   if (is_claiming_cast(deref)) {
      claim->mul = deref->cast.align_mul;
      claim->offset = deref->cast.align_offset;
   } else if (unclaimed && is_unclaimed(deref, unclaimed)) {
      const struct glsl_type *type = deref->type;
      claim->implied = true;
      claim->mul = MAX2(glsl_get_explicit_alignment(type),
                        glsl_type_is_vector_or_scalar(type) ? glsl_get_bit_size(type) / 8 : 0);
   }
}

static void
claim_of_intrinsic(struct nc_claim *claim, const nir_intrinsic_instr *intr)
{
   claim->name = nir_intrinsic_infos[intr->intrinsic].name;
   if (nir_intrinsic_has_align_mul(intr)) {
      claim->mul = nir_intrinsic_align_mul(intr);
      claim->offset = nir_intrinsic_has_align_offset(intr) ? nir_intrinsic_align_offset(intr) : 0;
      claim->bytes = bytes_moved(intr);
   } else if (nir_intrinsic_has_atomic_op(intr)) {
      claim->implied = true;
      claim->mul = intr->def.bit_size / 8;
   }
}

static inline bool
may_claim(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return instr->type == nir_instr_type_deref;
   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return nir_intrinsic_has_align_mul(intr) || nir_intrinsic_has_atomic_op(intr);
}

/* Without `unclaimed`, it leaves out what a deref's type implies. */
static inline bool
claim_of(nir_instr *instr, struct nc_claim *claim, bool *unclaimed)
{
   if (!may_claim(instr))
      return false;
   *claim = (struct nc_claim){.instr = instr};
   if (instr->type == nir_instr_type_deref)
      claim_of_deref(claim, nir_instr_as_deref(instr), unclaimed);
   else
      claim_of_intrinsic(claim, nir_instr_as_intrinsic(instr));
   return claim->mul || claim->offset;
}

static struct nc_bits
address_of(const struct nc_known_bits *facts, nir_instr *instr)
{
   return instr->type == nir_instr_type_deref
             ? nc_known_address(facts, nir_instr_as_deref(instr))
             : intrinsic_address(facts, nir_instr_as_intrinsic(instr));
}

/* The analysis needs numbered blocks. A pass that forgets to ask for that must not profit. */
struct numbering {
   nir_metadata valid;
   unsigned num_blocks;
   struct util_dynarray blocks; /* struct old_index */
};

struct old_index {
   nir_block *block;
   unsigned index;
};

static void
renumber(struct numbering *saved, nir_block *block, unsigned index)
{
   nc_append(&saved->blocks, struct old_index, ((struct old_index){block, block->index}));
   block->index = index;
}

static struct numbering
number_blocks(nir_function_impl *impl)
{
   struct numbering saved = {impl->valid_metadata, impl->num_blocks, {0}};
   if (impl->valid_metadata & nir_metadata_block_index)
      return saved;

   impl->num_blocks = 0;
   nc_foreach_block(block, impl)
      renumber(&saved, block, impl->num_blocks++);
   renumber(&saved, impl->end_block, impl->num_blocks);
   impl->valid_metadata |= nir_metadata_block_index;
   return saved;
}

static void
restore_numbering(nir_function_impl *impl, struct numbering *saved)
{
   util_dynarray_foreach(&saved->blocks, struct old_index, old)
      old->block->index = old->index;
   impl->valid_metadata = saved->valid;
   impl->num_blocks = saved->num_blocks;
   util_dynarray_fini(&saved->blocks);
}

static void
find_in_function(nir_function_impl *impl, enum nc_placement placement, struct util_dynarray *claims)
{
   bool *unclaimed = rzalloc_array(NULL, bool, impl->ssa_alloc);
   struct nc_known_bits *facts = NULL;
   nc_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
         struct nc_claim claim;
         if (!claim_of(instr, &claim, unclaimed))
            continue;

         if (!facts)
            facts = nc_known_bits_create(unclaimed, impl, placement);
         if (nc_block_can_run(facts, block))
            claim.address = address_of(facts, instr);
         add_claim(claims, claim);
      }
   }
   ralloc_free(unclaimed);
}

/* A variable that is not laid out yet is at offset 0, where any alignment holds. */
static bool
claim_of_variable(const nir_variable *var, struct nc_claim *claim)
{
   static const char name[] = "variable";
   if (!var->data.alignment || !(var->data.mode & (nir_var_mem_generic | nir_var_mem_constant)))
      return false;
   *claim = (struct nc_claim){.var = var,
                              .name = name,
                              .mul = var->data.alignment,
                              .address = nc_bits_exactly(var->data.driver_location)};
   return true;
}

static void
find_in_variables(struct exec_list *variables, struct util_dynarray *claims)
{
   struct nc_claim claim;
   nir_foreach_variable_in_list(var, variables) {
      if (claim_of_variable(var, &claim))
         add_claim(claims, claim);
   }
}

void
nc_find_claims(nir_shader *shader, enum nc_placement placement, struct util_dynarray *claims)
{
   nir_foreach_function_impl(impl, shader) {
      struct numbering numbering = number_blocks(impl);
      find_in_function(impl, placement, claims);
      restore_numbering(impl, &numbering);
      find_in_variables(&impl->locals, claims);
   }
   find_in_variables(&shader->variables, claims);
}

static bool
demand_address(struct nc_known_bits *facts, nir_instr *instr)
{
   if (instr->type == nir_instr_type_deref)
      return nc_known_bits_demand(facts, &nir_instr_as_deref(instr)->def);

   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   const struct address_form form = form_of(intr);
   bool complete = true;
   u_foreach_bit(i, form.sum | form.scaled)
      complete &= nc_known_bits_demand(facts, intr->src[i].ssa);
   return complete;
}

/* A quick look at the addresses alone, which knows nothing of phis or of blocks that cannot run. */
static bool
surely_none_false(nir_function_impl *impl, nir_instr *const *instrs)
{
   struct nc_known_bits *facts = NULL;
   bool sure = true;
   for (; *instrs && sure; instrs++) {
      struct nc_claim claim;
      if (!claim_of(*instrs, &claim, NULL) || (claim.mul == 1 && !claim.offset))
         continue;
      if (!facts)
         facts = nc_known_bits_empty(NULL, impl, NC_AS_PLACED);
      const bool complete = demand_address(facts, *instrs);
      claim.address = address_of(facts, *instrs);
      const enum nc_claim_truth truth = truth_of(&claim);
      sure = truth == NC_CLAIM_TRUE || (truth == NC_CLAIM_UNPROVED && complete);
   }
   ralloc_free(facts);
   return sure;
}

static bool
false_in_function(nir_function_impl *impl, nir_instr *const *instrs)
{
   if (surely_none_false(impl, instrs))
      return false;

   struct numbering numbering = number_blocks(impl);
   struct nc_known_bits *facts = nc_known_bits_create(NULL, impl, NC_AS_PLACED);
   bool found = false;
   for (; *instrs && !found; instrs++) {
      struct nc_claim claim;
      if (!claim_of(*instrs, &claim, NULL))
         continue;
      if (nc_block_can_run(facts, (*instrs)->block))
         claim.address = address_of(facts, *instrs);
      found = truth_of(&claim) >= NC_CLAIM_FALSE;
   }
   ralloc_free(facts);
   restore_numbering(impl, &numbering);
   return found;
}

static bool
false_in_variables(struct exec_list *variables)
{
   struct nc_claim claim;
   nir_foreach_variable_in_list(var, variables) {
      if (claim_of_variable(var, &claim) &&
          (!util_is_power_of_two_nonzero(claim.mul) || claim.address.value & (claim.mul - 1)))
         return true;
   }
   return false;
}

bool
nc_has_false_claim(nir_shader *shader, const struct nc_survey *survey)
{
   nir_instr *const *instrs = survey->aligned.data;
   nir_foreach_function_impl(impl, shader) {
      if (false_in_variables(&impl->locals) || false_in_function(impl, instrs))
         return true;
      while (*instrs++)
         continue;
   }
   return false_in_variables(&shader->variables);
}
