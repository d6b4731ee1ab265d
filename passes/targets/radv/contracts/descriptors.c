/* SPDX-License-Identifier: MIT */

/* An image or a sampler is given the words of its descriptor as they were loaded, but for the bits
 * that a chip's fault needs cleared. The interpreter reads few of those words.
 */

#include "passes/targets/radv/contracts/contracts.h"

#include "ir/instr.h"
#include "ir/shader.h"

#include "radv_device.h"
#include "radv_physical_device.h"
#include "sid.h"

/* Word `masked` must have been and-ed with `mask`, unless that is all ones. */
static void
check_words(struct nc_pipeline *pipeline, nir_def *descriptor, unsigned masked, uint32_t mask)
{
   for (unsigned i = 0;
        descriptor && descriptor->num_components > 1 && i < descriptor->num_components; i++) {
      nir_scalar word = nir_scalar_resolved(descriptor, i);
      uint32_t kept = UINT32_MAX;
      /* An immutable sampler's. */
      if (nir_scalar_is_const(word))
         continue;
      if (nir_scalar_is_alu(word) && nir_scalar_alu_op(word) == nir_op_iand &&
          nir_scalar_is_const(nir_scalar_chase_alu_src(word, 1))) {
         kept = nir_scalar_as_uint(nir_scalar_chase_alu_src(word, 1));
         word = nir_scalar_chase_movs(nir_scalar_chase_alu_src(word, 0));
      }
      if (!nir_scalar_is_intrinsic(word) || word.comp != i ||
          kept != (i == masked ? mask : UINT32_MAX))
         nc_break_contract(pipeline, "descriptor",
                           "word %u of a descriptor is not as the chip needs it", i);
   }
}

static void
check_tex(struct nc_pipeline *pipeline, nir_tex_instr *tex, const struct ac_compiler_info *chip)
{
   if (nir_get_tex_src(tex, nir_tex_src_texture_deref) ||
       nir_get_tex_src(tex, nir_tex_src_sampler_deref))
      nc_break_contract(pipeline, "left", "it leaves a texture's deref");

   const bool truncates = tex->op == nir_texop_tg4 && !chip->conformant_trunc_coord;
   check_words(pipeline, nir_get_tex_src(tex, nir_tex_src_texture_handle), 0, UINT32_MAX);
   check_words(pipeline, nir_get_tex_src(tex, nir_tex_src_sampler_handle), 0,
               truncates ? C_008F30_TRUNC_COORD : UINT32_MAX);
}

void
nc_radv_check_descriptors(struct nc_pipeline *pipeline, const nir_shader *shader,
                          const struct radv_device *device)
{
   const struct ac_compiler_info *chip = &radv_device_physical(device)->info.compiler_info;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      const nir_intrinsic_op op = nc_intrinsic_of(instr);
      const bool loads =
         op == nir_intrinsic_bindless_image_load || op == nir_intrinsic_bindless_image_sparse_load;
      if (instr->type == nir_instr_type_tex)
         check_tex(pipeline, nir_instr_as_tex(instr), chip);
      else if (intr && nc_starts_with(nir_intrinsic_infos[op].name, "bindless_image_"))
         check_words(pipeline, intr->src[0].ssa, 6,
                     loads && chip->has_image_load_dcc_bug ? C_00A018_WRITE_COMPRESS_ENABLE
                                                           : UINT32_MAX);
   }
}
