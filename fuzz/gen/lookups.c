/* SPDX-License-Identifier: MIT */

/* Lookups in textures and images that the interpreter cannot run: cubes, shadows, gathers, samples,
 * residency and external textures. They stand in dead code, so what a pass makes of them is
 * validated and not compared.
 */

#include "fuzz/gen/gen.h"

/* Nothing is bound from here on. */
#define FIRST_SLOT 16
#define LAST_SLOT 31

static void
add_source(struct nc_gen *g, nir_tex_instr *tex, nir_tex_src_type type, nir_alu_type kind,
           unsigned width)
{
   nir_def *def = nc_one_in(g->stream, 4) ? nir_imm_zero(&g->b, width, 32)
                                          : nc_gen_value(g, kind, 32, width).def;
   tex->src[tex->num_srcs++] = nir_tex_src_for_ssa(type, def);
}

static void
choose_shape(struct nc_gen *g, nir_tex_instr *tex)
{
   static const enum glsl_sampler_dim dims[] = {
      GLSL_SAMPLER_DIM_2D,       GLSL_SAMPLER_DIM_CUBE,     GLSL_SAMPLER_DIM_1D,
      GLSL_SAMPLER_DIM_3D,       GLSL_SAMPLER_DIM_MS,       GLSL_SAMPLER_DIM_2D,
      GLSL_SAMPLER_DIM_EXTERNAL, GLSL_SAMPLER_DIM_EXTERNAL,
   };
   static const nir_texop sampling[] = {nir_texop_txl, nir_texop_tex, nir_texop_txb, nir_texop_txd,
                                        nir_texop_txs, nir_texop_lod, nir_texop_tg4};
   static const nir_texop multisampled[] = {nir_texop_txf_ms, nir_texop_samples_identical,
                                            nir_texop_texture_samples};
   const enum glsl_sampler_dim dim = tex->sampler_dim = nc_pick(g->stream, dims);
   const bool external = dim == GLSL_SAMPLER_DIM_EXTERNAL;
   const bool gathers = dim == GLSL_SAMPLER_DIM_2D || dim == GLSL_SAMPLER_DIM_CUBE;
   tex->op = external ? nir_texop_tex
             : dim == GLSL_SAMPLER_DIM_MS
                ? nc_pick(g->stream, multisampled)
                : sampling[nc_choose(g->stream, ARRAY_SIZE(sampling) - !gathers)];
   tex->is_array = !external && dim != GLSL_SAMPLER_DIM_3D && nc_one_in(g->stream, 3);

   const bool reads = !nir_tex_instr_is_query(tex) && tex->op != nir_texop_samples_identical;
   tex->is_shadow = tex->is_new_style_shadow =
      reads && (gathers || dim == GLSL_SAMPLER_DIM_1D) && nc_one_in(g->stream, 3);
   tex->is_sparse = reads && gathers && !tex->is_shadow && nc_one_in(g->stream, 6);
   tex->dest_type = reads || tex->op == nir_texop_lod        ? nir_type_float32
                    : tex->op == nir_texop_samples_identical ? nir_type_bool1
                                                             : nir_type_int32;
}

static void
add_sampling_sources(struct nc_gen *g, nir_tex_instr *tex, unsigned axes)
{
   const bool flat =
      tex->sampler_dim != GLSL_SAMPLER_DIM_CUBE && tex->sampler_dim != GLSL_SAMPLER_DIM_EXTERNAL;
   if (tex->is_shadow)
      add_source(g, tex, nir_tex_src_comparator, nir_type_float, 1);
   if (tex->op == nir_texop_txl || tex->op == nir_texop_txb)
      add_source(g, tex, tex->op == nir_texop_txl ? nir_tex_src_lod : nir_tex_src_bias,
                 nir_type_float, 1);
   if (tex->op == nir_texop_txd) {
      add_source(g, tex, nir_tex_src_ddx, nir_type_float, axes);
      add_source(g, tex, nir_tex_src_ddy, nir_type_float, axes);
   }
   if ((tex->op == nir_texop_txd || tex->op == nir_texop_txb) && nc_one_in(g->stream, 3))
      add_source(g, tex, nir_tex_src_min_lod, nir_type_float, 1);

   if (flat && tex->op == nir_texop_tg4 && nc_one_in(g->stream, 2)) {
      for (unsigned i = 0; i < 4; i++)
         tex->tg4_offsets[i][i % 2] = (int8_t)(1 + nc_choose(g->stream, 4));
   } else if (flat && nc_one_in(g->stream, 3)) {
      add_source(g, tex, nir_tex_src_offset, nir_type_int, axes);
   }
   if (flat && tex->op != nir_texop_tg4 && nc_one_in(g->stream, 4))
      add_source(g, tex, nir_tex_src_projector, nir_type_float, 1);
}

static unsigned
free_slot(nir_shader *shader)
{
   unsigned slot = FIRST_SLOT;
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform)
      slot = MAX2(slot, var->data.binding + 1);
   return slot;
}

/* As in GL, a lookup by slot still has its variable. */
static void
declare_sampler(nir_shader *shader, nir_tex_instr *tex)
{
   tex->texture_index = tex->sampler_index = free_slot(shader);
   const struct glsl_type *type = glsl_sampler_type(tex->sampler_dim, tex->is_shadow, tex->is_array, GLSL_TYPE_FLOAT);
   nir_variable *var = nir_variable_create(shader, nir_var_uniform, type, "unbound");
   var->data.binding = tex->texture_index;
   var->data.location = -1;
}

static nir_def *
texture_lookup(struct nc_gen *g)
{
   nir_tex_instr *tex = nir_tex_instr_create(g->b.shader, 8);
   tex->num_srcs = 0;
   choose_shape(g, tex);
   declare_sampler(g->b.shader, tex);

   const unsigned axes = glsl_get_sampler_dim_coordinate_components(tex->sampler_dim);
   const bool multisampled = tex->sampler_dim == GLSL_SAMPLER_DIM_MS;
   if (tex->op == nir_texop_txs) {
      add_source(g, tex, nir_tex_src_lod, nir_type_int, 1);
   } else if (tex->op != nir_texop_texture_samples) {
      tex->coord_components = axes + (tex->is_array && tex->op != nir_texop_lod);
      add_source(g, tex, nir_tex_src_coord, multisampled ? nir_type_int : nir_type_float,
                 tex->coord_components);
   }
   if (tex->op == nir_texop_txf_ms)
      add_source(g, tex, nir_tex_src_ms_index, nir_type_int, 1);
   else if (!multisampled && !nir_tex_instr_is_query(tex))
      add_sampling_sources(g, tex, axes);

   nir_def_init(&tex->instr, &tex->def, nir_tex_instr_dest_size(tex),
                nir_alu_type_get_type_size(tex->dest_type));
   nir_builder_instr_insert(&g->b, &tex->instr);
   return &tex->def;
}

static nir_def *
image_lookup(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const enum glsl_sampler_dim dim =
      nc_one_in(g->stream, 2) ? GLSL_SAMPLER_DIM_MS : GLSL_SAMPLER_DIM_CUBE;
   const bool array = nc_one_in(g->stream, 2);
   nir_def *slot = nir_imm_int(b, FIRST_SLOT), *zero = nir_imm_int(b, 0);
   nir_def *texel = nc_gen_exact(g, 32, 4);
   nir_def *sample = dim == GLSL_SAMPLER_DIM_MS ? nc_gen_index(g, 4, 32) : zero;
   switch (nc_choose(g->stream, dim == GLSL_SAMPLER_DIM_MS ? 5 : 3)) {
   case 0:
      return nir_image_load(b, 4, 32, slot, texel, sample, zero, .image_dim = dim,
                            .image_array = array, .format = PIPE_FORMAT_R32_UINT,
                            .dest_type = nir_type_uint32);
   case 1:
      return nir_image_sparse_load(b, 5, 32, slot, texel, sample, zero, .image_dim = dim,
                                   .image_array = array, .format = PIPE_FORMAT_R32_UINT,
                                   .dest_type = nir_type_uint32);
   case 2:
      return nir_image_size(b, 2 + array, 32, slot, zero, .image_dim = dim, .image_array = array);
   case 3:
      return nir_image_samples(b, 32, slot, .image_dim = dim, .image_array = array);
   default:
      return nir_image_samples_identical(b, 1, slot, texel, .image_dim = dim, .image_array = array);
   }
}

void
nc_gen_dead_lookup(struct nc_gen *g)
{
   if (g->portable || free_slot(g->b.shader) + 2 > LAST_SLOT)
      return;
   const bool textures = nc_source_mentions(g->favoured, "nir_tex");
   const bool images = nc_source_mentions(g->favoured, "image");
   const unsigned scope = g->num_values;
   nir_push_if(&g->b, nir_ine_imm(&g->b, g->zero, 0));
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const bool image = textures == images ? nc_one_in(g->stream, 3) : images;
      nir_def *result = (image ? image_lookup : texture_lookup)(g);
      nc_gen_store_result(
         g,
         nir_trim_vector(&g->b, result, 1 + nc_choose(g->stream, MIN2(result->num_components, 4))));
   }
   nc_gen_end_scope(g, scope);
   nir_pop_if(&g->b, NULL);
}
