/* SPDX-License-Identifier: MIT */

#include "passes/table/specifications/specifications.h"

#include "ir/shader.h"

#include "nir_builder.h"
#include "util/format/u_format.h"

static enum nc_specified
rewritten_if(bool progress)
{
   return progress ? NC_SPECIFIED_REWRITTEN : NC_SPECIFIED_SAME;
}

/* The image intrinsic without its prefix, or "". */
static const char *
image_operation(const nir_intrinsic_instr *intr)
{
   const char *name = nir_intrinsic_infos[intr->intrinsic].name;
   static const char *const prefixes[] = {"image_deref_", "image_heap_", "image_",
                                          "bindless_image_"};
   for (unsigned i = 0; i < ARRAY_SIZE(prefixes); i++) {
      if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
         return name + strlen(prefixes[i]);
   }
   return "";
}

static bool
have_one_sample(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (strcmp(image_operation(intr), "samples") != 0)
      return false;
   b->cursor = nir_before_instr(&intr->instr);
   nir_def_replace(&intr->def, nir_imm_intN_t(b, 1, intr->def.bit_size));
   return true;
}

enum nc_specified
nc_specify_nir_lower_image(nir_shader *shader, const nir_lower_image_options *options)
{
   return rewritten_if(
      options->lower_image_samples_to_one &&
      nir_shader_intrinsics_pass(shader, have_one_sample, nir_metadata_none, NULL));
}

/* Every shader has a printf buffer, and none prints this much. */
static void
publish(nir_builder *b, nir_def *word)
{
   nir_store_global(b, word, nir_iadd_imm(b, nir_load_printf_buffer_address(b, 64), 1 << 19));
}

enum nc_specified
nc_specify_nir_clear_shared_memory(nir_shader *shader, unsigned size, UNUSED unsigned chunk_size)
{
   if (!size)
      return NC_SPECIFIED_SAME;
   nir_builder b = nir_builder_at(nir_after_impl(nc_entry_impl(shader)));
   if (nir_block_ends_in_jump(nir_impl_last_block(b.impl)))
      return NC_SPECIFIED_OPEN;
   nir_barrier(&b, SCOPE_WORKGROUP, SCOPE_WORKGROUP, NIR_MEMORY_ACQ_REL, nir_var_mem_shared);
   publish(&b, nir_imm_int(&b, 0));
   return rewritten_if(nir_progress(true, b.impl, nir_metadata_none));
}

/* One invocation publishes all bits that are set in shared memory at the end. */
void
nc_observe_nir_clear_shared_memory(nir_shader *shader)
{
   nir_builder b = nir_builder_at(nir_after_impl(nc_entry_impl(shader)));
   nir_barrier(&b, SCOPE_WORKGROUP, SCOPE_WORKGROUP, NIR_MEMORY_ACQ_REL, nir_var_mem_shared);
   nir_push_if(&b, nir_ieq_imm(&b, nir_load_local_invocation_index(&b), 0));
   nir_def *bits = nir_imm_int(&b, 0);
   for (unsigned offset = 0; offset + 4 <= shader->info.shared_size; offset += 4)
      bits = nir_ior(&b, bits, nir_load_shared(&b, 1, 32, nir_imm_int(&b, (int)offset)));
   publish(&b, bits);
   nir_pop_if(&b, NULL);
   nir_progress(true, b.impl, nir_metadata_none);
}

struct robust_images {
   nir_intrin_filter_cb filter;
   const void *data;
};

static nir_def *
ask_image(nir_builder *b, const nir_intrinsic_instr *load, nir_def *query,
          nir_intrinsic_op by_deref)
{
   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(nir_def_instr(query));
   if (load->intrinsic == nir_intrinsic_image_deref_load)
      intr->intrinsic = by_deref;
   nir_intrinsic_set_image_dim(intr, nir_intrinsic_image_dim(load));
   nir_intrinsic_set_image_array(intr, nir_intrinsic_image_array(load));
   return nir_pad_vector_imm_int(b, query, 1, 3);
}

static nir_def *
is_inside(nir_builder *b, const nir_intrinsic_instr *load)
{
   const enum glsl_sampler_dim dim = nir_intrinsic_image_dim(load);
   const unsigned axes = nir_image_intrinsic_coord_components(load);
   const bool is_cube = dim == GLSL_SAMPLER_DIM_CUBE;
   nir_def *image = load->src[0].ssa;
   nir_def *size = nir_image_size(b, axes - (is_cube && !nir_intrinsic_image_array(load)), 32,
                                  image, nir_imm_int(b, 0));
   size = nir_imul(b, ask_image(b, load, size, nir_intrinsic_image_deref_size),
                   nir_imm_ivec3(b, 1, 1, is_cube ? 6 : 1));
   nir_def *inside =
      nir_ball(b, nir_ult(b, nir_u2u32(b, nir_trim_vector(b, load->src[1].ssa, axes)),
                          nir_trim_vector(b, size, axes)));
   if (dim != GLSL_SAMPLER_DIM_MS)
      return inside;
   nir_def *samples =
      ask_image(b, load, nir_image_samples(b, 32, image), nir_intrinsic_image_deref_samples);
   return nir_iand(b, inside,
                   nir_ult(b, nir_u2u32(b, load->src[2].ssa), nir_channel(b, samples, 0)));
}

/* As with robustImageAccess2, a load outside gives zeros, and one for an alpha that is missing. */
static bool
bound_load(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   const struct robust_images *images = data;
   if ((load->intrinsic != nir_intrinsic_image_load &&
        load->intrinsic != nir_intrinsic_image_deref_load) ||
       !images->filter(load, images->data))
      return false;

   b->cursor = nir_before_instr(&load->instr);
   nir_instr *plain = nir_instr_clone(b->shader, &load->instr);
   nir_builder_instr_insert(b, plain);
   const unsigned bits = load->def.bit_size;
   const enum pipe_format format = nir_intrinsic_format(load);
   const bool is_opaque = util_format_description(format)->swizzle[3] == PIPE_SWIZZLE_1;
   nir_def *alpha = nir_alu_type_get_base_type(nir_intrinsic_dest_type(load)) == nir_type_float
                       ? nir_imm_floatN_t(b, is_opaque, bits)
                       : nir_imm_intN_t(b, is_opaque, bits);
   nir_def *outside = nir_vector_insert_imm(b, nir_imm_zero(b, 4, bits), alpha, 3);
   nir_def *texel = nir_bcsel(b, is_inside(b, load), nir_instr_def(plain),
                              nir_trim_vector(b, outside, load->def.num_components));
   nir_def_replace(&load->def, texel);
   return true;
}

enum nc_specified
nc_specify_nir_lower_robust_access(nir_shader *shader, nir_intrin_filter_cb filter,
                                   const void *data)
{
   struct robust_images images = {filter, data};
   return rewritten_if(nir_shader_intrinsics_pass(shader, bound_load, nir_metadata_none, &images));
}
