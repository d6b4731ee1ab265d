/* SPDX-License-Identifier: MIT */

/* shader_info must cover what runs.
 *
 * Its counts and masks of resources are kept up to date by the passes that bind resources. Its
 * flags are allowed to go stale until nir_shader_gather_info is called, so that is tested as an
 * analysis, and a step is blamed only for clearing a flag that is still needed. A size that is too
 * small shows as an access out of bounds.
 */

#include "ir/shader.h"
#include "validate/claims/info_flags.h"

static const char *
missing_bit_size(const shader_info *info, const nir_instr *instr)
{
   if (instr->type != nir_instr_type_alu)
      return NULL;
   const nir_alu_instr *alu = nir_instr_as_alu(instr);
   if (nir_alu_type_get_base_type(nir_op_infos[alu->op].output_type) == nir_type_float)
      return info->bit_sizes_float & alu->def.bit_size ? NULL : "bit_sizes_float";
   return info->bit_sizes_int & alu->def.bit_size ? NULL : "bit_sizes_int";
}

/* The source that names a buffer or an image, and the member that counts those. */
struct slot {
   nir_def *def;
   unsigned count;
   const char *member;
   enum nc_location location;
};

static struct slot
slot_of(const shader_info *info, const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   switch (nc_intrinsic_of(instr)) {
   case nir_intrinsic_load_ubo:
      return (struct slot){intr->src[0].ssa, info->num_ubos, "num_ubos", NC_LOCATION_UBO};
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_ssbo_atomic:
   case nir_intrinsic_ssbo_atomic_swap:
      return (struct slot){intr->src[0].ssa, info->num_ssbos, "num_ssbos", NC_LOCATION_SSBO};
   case nir_intrinsic_store_ssbo:
      return (struct slot){intr->src[1].ssa, info->num_ssbos, "num_ssbos", NC_LOCATION_SSBO};
   case nir_intrinsic_image_load:
   case nir_intrinsic_image_store:
   case nir_intrinsic_image_atomic:
   case nir_intrinsic_image_atomic_swap:
      return (struct slot){intr->src[0].ssa, info->num_images, "num_images", NC_LOCATION_IMAGE};
   default:
      return (struct slot){0};
   }
}

/* A count of 0 has not been filled in, and a larger number is a descriptor. */
static bool
is_past(uint64_t slot, unsigned count)
{
   return count && slot >= count && slot <= UINT8_MAX;
}

static bool
is_left_out(unsigned slot, const BITSET_WORD *mask, unsigned words)
{
   return slot < words * BITSET_WORDBITS && __bitset_last_bit(mask, words) &&
          !BITSET_TEST(mask, slot);
}

static bool
has_unlisted_texture(const shader_info *info, const nir_instr *instr)
{
   const nir_tex_instr *tex = instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;
   return tex && nir_tex_instr_src_index(tex, nir_tex_src_texture_deref) < 0 &&
          nir_tex_instr_src_index(tex, nir_tex_src_texture_handle) < 0 &&
          nir_tex_instr_src_index(tex, nir_tex_src_texture_offset) < 0 &&
          is_left_out(tex->texture_index, info->textures_used, ARRAY_SIZE(info->textures_used));
}

/* That the instruction runs is the witness. */
static void
refute(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const char *member = claim->data;
   if (nc_claim_holds(inv, claim, false))
      return;

   struct nc_witness *witness = nc_refute(
      inv, claim, claim->instr, "info.%s does not cover an instruction that runs", member);
   const char *need = ralloc_asprintf(witness->message, "shader->info.%s", member);
   if (nc_system_value_of(claim->instr) != SYSTEM_VALUE_MAX)
      need = ralloc_asprintf(need, "BITSET_TEST(%s, %s)", need,
                             gl_system_value_name(nc_system_value_of(claim->instr)));
   else if (claim->instr->type == nir_instr_type_alu)
      need = ralloc_asprintf(need, "(%s & %u) != 0", need, nir_instr_def(claim->instr)->bit_size);
   else if (nc_emitted_stream(claim->instr))
      need = ralloc_asprintf(need, "(%s & %u) != 0", need, nc_emitted_stream(claim->instr));
   witness->kind = nc_member_kind(member);
   witness->expectation = need;
}

static uint32_t
fingerprint(const nir_shader *shader, nir_instr *instr)
{
   const struct slot slot = slot_of(&shader->info, instr);
   if (!slot.count || slot.def->num_components > 1)
      return has_unlisted_texture(&shader->info, instr);

   const nir_scalar index = nir_get_scalar(slot.def, 0);
   return nir_scalar_is_const(index) && !is_past(nir_scalar_as_uint(index), slot.count)
             ? 0
             : nc_fingerprint(nc_intrinsic_of(instr), slot.count, nir_scalar_is_const(index));
}

/* A slot where nothing is bound comes of an index past its array, which is no fault of the count's.
 */
static void
test_slot(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *slot = nc_claimed_value(inv, claim);
   const enum nc_location location =
      slot_of(&inv->machine->program->shader->info, claim->instr).location;
   if (!slot->undefined && nc_find_location(inv->machine->interface, location, slot->bits) &&
       !nc_claim_holds(inv, claim, !is_past(slot->bits, claim->number)))
      refute(inv, claim);
}

/* Otherwise the flag may have been rightly cleared just before the step added the instruction. */
static bool
needed_it_before(const struct nc_claim_set *set, const nir_instr *model, const char *member)
{
   nc_foreach_instr(instr, set->earlier) {
      if (instr->type == model->type && nc_intrinsic_of(instr) == nc_intrinsic_of(model) &&
          nc_system_value_of(instr) == nc_system_value_of(model) &&
          nc_missing_flag(&set->shader->info, &set->earlier->info, instr) == member)
         return true;
   }
   return false;
}

static void
gather_from_ir(struct nc_claim_set *set)
{
   const shader_info *info = &set->shader->info;
   nc_foreach_instr(instr, set->shader) {
      const char *member = set->earlier ? nc_missing_flag(info, &set->earlier->info, instr) : NULL;
      if (member && needed_it_before(set, instr, member))
         nc_claim_before(set, instr, (struct nc_claim){refute, instr, .data = member});
      if (!fingerprint(set->shader, instr))
         continue;

      const struct slot slot = slot_of(info, instr);
      nc_claim_after(set, instr,
                     slot.def ? (struct nc_claim){test_slot, instr, slot.def, .number = slot.count,
                                                  .data = slot.member}
                              : (struct nc_claim){refute, instr, .data = "textures_used"});
   }
}

/* nir_shader_gather_info sets num_images to the number of image variables, also where some slots
 * have none. That changes no instruction, so it is first seen after the next step that does.
 */
static bool
images_were_recounted(const struct nc_claim_step *step)
{
   const nir_shader *shader = step->after->shader;
   unsigned count = 0;
   nir_foreach_variable_with_modes(var, shader, nir_var_image | nir_var_uniform)
      count += var->data.bindless || var->interface_type ? 0 : glsl_type_get_image_count(var->type);
   return shader->info.num_images == count && count < step->before->shader->info.num_images;
}

/* A driver may add slots of its own, and number them as it likes. */
static bool
is_steps_fault(const struct nc_claim_step *step, const nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   if (intr && nir_intrinsic_has_image_dim(intr) && images_were_recounted(step) &&
       !nc_missing_flag(&step->after->shader->info, &step->before->shader->info, instr))
      return false;
   return (step->pass && nc_starts_with(step->pass, "nir_")) ||
          slot_of(&step->before->shader->info, instr).count >
             slot_of(&step->after->shader->info, instr).count ||
          nc_missing_flag(&step->after->shader->info, &step->before->shader->info, instr);
}

const struct nc_claim_family nc_shader_info_claims = {
   .name = "info",
   .gather = gather_from_ir,
   .fingerprint = fingerprint,
   .changed = nc_clears_a_flag,
   .is_steps_fault = is_steps_fault,
};

static void
covers_all(struct nc_invocation *inv, const struct nc_claim *claim)
{
   nc_claim_holds(inv, claim, true);
}

static void
gather_from_analysis(struct nc_claim_set *set)
{
   /* It only ever sets these. The rest of the copy's info stays as the interpreter needs it. */
   nir_shader *shader = set->shader;
   nir_function_impl *entry = nc_entry_impl(shader);
   const shader_info original = shader->info;
   shader->info.uses_control_barrier = shader->info.uses_memory_barrier = false;
   shader->info.uses_wide_subgroup_intrinsics = shader->info.uses_texture_gather = false;
   if (shader->info.stage == MESA_SHADER_GEOMETRY) {
      shader->info.gs.uses_end_primitive = false;
      shader->info.gs.active_stream_mask = 0;
   }
   nir_shader_gather_info(shader, entry);

   nc_claim_on_entry(set, nir_start_block(entry), (struct nc_claim){.test = covers_all});
   nc_foreach_instr(instr, shader) {
      const char *member = missing_bit_size(&shader->info, instr);
      member = member ? member : nc_missing_flag(&shader->info, NULL, instr);
      if (member && !nc_impl->function->is_preamble)
         nc_claim_before(set, instr, (struct nc_claim){refute, instr, .data = member});
   }
   nc_claim_io_masks(set);
   shader->info = original;
}

const struct nc_claim_family nc_gather_info_analysis = {"nir_shader_gather_info",
                                                        .gather = gather_from_analysis};
