/* SPDX-License-Identifier: MIT */

/* Operands that the IR says are the same in all active lanes of a subgroup: the resource of an
 * access without ACCESS_NON_UNIFORM, a register that is not declared divergent, and the operands of
 * intrinsics that a driver makes from what its divergence analysis says.
 */

#include "validate/claims/family.h"

#include <inttypes.h>

#include "ir/shader.h"

#define MAX_DEPTH 6

/* The bits of a value that must be uniform. */
struct operand {
   nir_def *def;
   nir_component_mask_t components;
   uint64_t mask;
   const char *claim;
};

static bool is_plainly_uniform(nir_def *def, unsigned depth);

static bool
source_is_plainly_uniform(nir_src *src, void *depth)
{
   return is_plainly_uniform(src->ssa, *(unsigned *)depth + 1);
}

/* Nearly every resource is named by constants, and needs no run. */
static bool
is_plainly_uniform(nir_def *def, unsigned depth)
{
   nir_instr *instr = nir_def_instr(def);
   switch (instr->type) {
   case nir_instr_type_load_const:
   case nir_instr_type_undef:
      return true;
   case nir_instr_type_intrinsic:
      if (!nir_intrinsic_has_desc_type(nir_instr_as_intrinsic(instr)) &&
          !nir_intrinsic_has_desc_set(nir_instr_as_intrinsic(instr)))
         return nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_load_scalar_arg_amd;
      FALLTHROUGH;
   case nir_instr_type_alu:
   case nir_instr_type_deref:
      return depth < MAX_DEPTH && nir_foreach_src(instr, source_is_plainly_uniform, &depth);
   default:
      return false;
   }
}

static struct operand
whole(nir_def *def, const char *claim)
{
   return (struct operand){def, nir_component_mask(def->num_components), UINT64_MAX, claim};
}

#define RESOURCE "the resource of an access without NON_UNIFORM"

/* The part of a pointer to a UBO or an SSBO that says which: see nc_buffer_pointer(). */
static struct operand
buffer_of(nir_deref_instr *deref)
{
   if (!deref || !nir_deref_mode_is_in_set(deref, nir_var_mem_ubo | nir_var_mem_ssbo))
      return (struct operand){0};
   while (nir_deref_instr_parent(deref))
      deref = nir_deref_instr_parent(deref);
   if (deref->deref_type != nir_deref_type_cast)
      return (struct operand){0};

   nir_def *pointer = deref->parent.ssa;
   const unsigned count = pointer->num_components;
   if (count == 1)
      return (struct operand){pointer, 1, (uint64_t)UINT32_MAX << 32, RESOURCE};
   return (struct operand){pointer, count == 4 ? 0x3 : BITFIELD_BIT(count - 2), UINT64_MAX,
                           RESOURCE};
}

static struct operand
resource_of(nir_intrinsic_instr *intr)
{
   if (!nir_intrinsic_has_access(intr) || (nir_intrinsic_access(intr) & ACCESS_NON_UNIFORM))
      return (struct operand){0};
   if (nir_intrinsic_has_image_dim(intr))
      return whole(intr->src[0].ssa, RESOURCE);

   switch (intr->intrinsic) {
   case nir_intrinsic_load_deref:
   case nir_intrinsic_store_deref:
   case nir_intrinsic_deref_atomic:
   case nir_intrinsic_deref_atomic_swap:
   case nir_intrinsic_deref_buffer_array_length:
      return buffer_of(nir_src_as_deref(intr->src[0]));
   case nir_intrinsic_load_ubo:
   case nir_intrinsic_load_ubo_vec4:
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_ssbo_atomic:
   case nir_intrinsic_ssbo_atomic_swap:
   case nir_intrinsic_get_ssbo_size:
      return whole(intr->src[0].ssa, RESOURCE);
   case nir_intrinsic_store_ssbo:
      return whole(intr->src[1].ssa, RESOURCE);
   default:
      return (struct operand){0};
   }
}

/* The source that AMD's scalar unit takes from one lane, if it is not plainly uniform; or NULL. */
static nir_def *
scalar_load_operand(const nir_intrinsic_instr *intr)
{
   if (!nir_intrinsic_has_access(intr) || !(nir_intrinsic_access(intr) & ACCESS_SMEM_AMD))
      return NULL;
   for (unsigned i = nir_intrinsic_infos[intr->intrinsic].num_srcs; i--;) {
      if (!is_plainly_uniform(intr->src[i].ssa, 0))
         return intr->src[i].ssa;
   }
   return NULL;
}

static struct operand
intrinsic_operand(nir_intrinsic_instr *intr)
{
   if (scalar_load_operand(intr))
      return whole(scalar_load_operand(intr), "the address of a scalar load");

   switch (intr->intrinsic) {
   case nir_intrinsic_as_uniform:
      return whole(intr->src[0].ssa, "the operand of as_uniform");
   case nir_intrinsic_load_ubo_uniform_block_intel:
   case nir_intrinsic_load_ssbo_uniform_block_intel:
      return whole(intr->src[1].ssa, "the offset of a uniform load");
   case nir_intrinsic_load_shared_uniform_block_intel:
   case nir_intrinsic_load_global_constant_uniform_block_intel:
      return whole(intr->src[0].ssa, "the address of a uniform load");
   default:
      return resource_of(intr);
   }
}

static struct operand
tex_operand(const nir_tex_instr *tex, unsigned src)
{
   switch (tex->src[src].src_type) {
   case nir_tex_src_texture_deref:
   case nir_tex_src_texture_offset:
   case nir_tex_src_texture_handle:
      return tex->texture_non_uniform ? (struct operand){0}
                                      : whole(tex->src[src].src.ssa, RESOURCE);
   case nir_tex_src_sampler_deref:
   case nir_tex_src_sampler_offset:
   case nir_tex_src_sampler_handle:
      return tex->sampler_non_uniform ? (struct operand){0}
                                      : whole(tex->src[src].src.ssa, RESOURCE);
   default:
      return (struct operand){0};
   }
}

static unsigned
count_operands(const nir_instr *instr)
{
   return instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr)->num_srcs
                                            : instr->type == nir_instr_type_intrinsic;
}

/* It has no `def` if there is nothing to test. */
static struct operand
operand_of(nir_instr *instr, unsigned index)
{
   const struct operand operand = instr->type == nir_instr_type_tex
                                     ? tex_operand(nir_instr_as_tex(instr), index)
                                     : intrinsic_operand(nir_instr_as_intrinsic(instr));
   return operand.def && !is_plainly_uniform(operand.def, 0) ? operand : (struct operand){0};
}

static uint32_t
fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   uint32_t print = 0;
   for (unsigned i = 0; i < count_operands(instr); i++) {
      const nir_def *def = operand_of(instr, i).def;
      if (def) {
         print =
            nc_fingerprint(print, nc_as_intrinsic(instr) ? nc_as_intrinsic(instr)->intrinsic : i,
                           nir_def_instr((nir_def *)def)->type);
      }
   }
   return print;
}

bool
nc_find_differing_lanes(const struct nc_invocation *inv, const struct nc_claim *claim,
                        uint64_t mask, struct nc_invocation *lanes[2])
{
   const struct nc_machine *machine = inv->machine;
   const unsigned width = MIN2(machine->run->subgroup_size, machine->group_size);
   const struct nc_value *first = NULL;
   for (unsigned i = 0; i < width; i++) {
      const struct nc_value *value =
         machine->lanes[i] ? nc_claimed_value(machine->lanes[i], claim) : NULL;
      if (!value || value->undefined)
         continue;

      lanes[!!first] = machine->lanes[i];
      if (first && !nc_claim_holds(inv, claim, !((first->bits ^ value->bits) & mask)))
         return true;
      first = first ? first : value;
   }
   return false;
}

static void
test(struct nc_invocation *inv, const struct nc_claim *claim)
{
   struct nc_invocation *lanes[2];
   if (nc_find_differing_lanes(inv, claim, claim->number, lanes)) {
      nc_refute(lanes[1], claim, claim->instr,
                "%s must be uniform, but is 0x%" PRIx64 " in lane %u, and 0x%" PRIx64,
                (const char *)claim->data, nc_claimed_value(lanes[0], claim)->bits,
                lanes[0]->index % inv->machine->run->subgroup_size,
                nc_claimed_value(lanes[1], claim)->bits);
   }
}

static void
claim_operand(struct nc_claim_set *set, nir_instr *instr, struct operand operand)
{
   u_foreach_bit(c, operand.components) {
      nc_claim_after(set, instr,
                     (struct nc_claim){test, instr, operand.def, c, operand.mask, operand.claim,
                                       .convergent = true});
   }
}

/* Vulkan has arrays of push constants indexed uniformly. No step is blamed for that, but a step or
 * an analysis may rely on it, as RADV's scalar loads do.
 */
static void
gather_operands(struct nc_claim_set *set)
{
   nc_foreach_instr(instr, set->shader) {
      for (unsigned i = 0; i < count_operands(instr); i++)
         claim_operand(set, instr, operand_of(instr, i));

      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!set->earlier && intr && intr->intrinsic == nir_intrinsic_load_push_constant &&
          !nir_src_is_const(intr->src[0]))
         claim_operand(set, instr, whole(intr->src[0].ssa, "the offset of a push constant"));
   }
}

const struct nc_claim_family nc_uniform_operand_claims = {"uniform", gather_operands,
                                                          .fingerprint = fingerprint};

static uint32_t
register_fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   return intr && intr->intrinsic == nir_intrinsic_load_reg &&
          !nir_intrinsic_divergent(nir_reg_get_decl(intr->src[0].ssa));
}

static void
gather_registers(struct nc_claim_set *set)
{
   nc_foreach_instr(instr, set->shader) {
      if (register_fingerprint(set->shader, instr))
         claim_operand(set, instr,
                       whole(nir_instr_def(instr), "a register that is not declared divergent"));
   }
}

/* nir_convert_from_ssa breaks a cycle of copies with a register that it stores and loads in one
 * block. That keeps the default, which is divergent, whether or not divergence is considered.
 */
static bool
is_temporary(nir_intrinsic_instr *decl)
{
   const nir_block *block = NULL;
   bool is_loaded = false;
   nir_foreach_use(use, &decl->def) {
      if (block && block != nir_src_parent_instr(use)->block)
         return false;
      block = nir_src_parent_instr(use)->block;
      is_loaded |= nir_is_load_reg(nir_instr_as_intrinsic(nir_src_parent_instr(use)));
   }
   return is_loaded;
}

static unsigned
count_divergent_registers(const nir_shader *shader)
{
   unsigned count = 0;
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_reg_decl(decl, impl)
         count += nir_intrinsic_divergent(decl) && !is_temporary(decl);
   }
   return count;
}

/* nir_convert_from_ssa declares no register divergent unless it is told to consider that. */
static bool
considers_divergence(const struct nc_claim_step *step, UNUSED const nir_instr *instr)
{
   return count_divergent_registers(step->after->shader) >
          count_divergent_registers(step->before->shader);
}

const struct nc_claim_family nc_uniform_register_claims = {
   .name = "uniform",
   .gather = gather_registers,
   .fingerprint = register_fingerprint,
   .is_steps_fault = considers_divergence,
};

static void
gather_premises(struct nc_claim_set *set)
{
   gather_operands(set);
   gather_registers(set);
}

const struct nc_claim_family nc_uniform_premises = {"uniform", .gather = gather_premises};
