/* SPDX-License-Identifier: MIT */

/* Lookups in textures of every shape, which are run. A fetch stays within the sizes that it asks
 * the texture for.
 */

#include "fuzz/gen/graphics/graphics.h"

#include "passes/frontend/vulkan_features.h"

#define ARRAY_LENGTH 2

struct lookup {
   nir_variable *texture;
   const struct glsl_type *type; /* of one element */
   bool shadow;
   nir_def *index;
   bool non_uniform;
};

static nir_variable *
declare(struct nc_gen *g, const struct glsl_type *type, const char *name)
{
   nir_variable *var = nir_variable_create(g->b.shader, nir_var_uniform, type, name);
   var->data.descriptor_set = 1;
   var->data.binding = g->stage->pipeline->next_binding++;
   var->data.location = -1;
   return var;
}

static nir_variable *
pick_texture(struct nc_gen *g, const nir_variable *like)
{
   static const enum glsl_sampler_dim dims[] = {
      GLSL_SAMPLER_DIM_2D, GLSL_SAMPLER_DIM_2D,  GLSL_SAMPLER_DIM_2D,   GLSL_SAMPLER_DIM_CUBE,
      GLSL_SAMPLER_DIM_1D, GLSL_SAMPLER_DIM_3D,  GLSL_SAMPLER_DIM_CUBE, GLSL_SAMPLER_DIM_MS,
      GLSL_SAMPLER_DIM_2D, GLSL_SAMPLER_DIM_BUF, GLSL_SAMPLER_DIM_RECT,
   };
   static const enum glsl_base_type results[] = {GLSL_TYPE_FLOAT, GLSL_TYPE_FLOAT, GLSL_TYPE_FLOAT,
                                                 GLSL_TYPE_FLOAT, GLSL_TYPE_UINT,  GLSL_TYPE_INT};
   struct nc_gen_stage *stage = g->stage;
   if (stage->num_textures == NC_GEN_MAX_TEXTURES ||
       (stage->num_textures && nc_one_in(g->stream, 3)))
      return stage->textures[nc_choose(g->stream, stage->num_textures)];
   if (like && nc_one_in(g->stream, 2))
      return stage->textures[stage->num_textures++] = declare(g, like->type, "texture");

   /* Vulkan has no rectangles. */
   const enum glsl_sampler_dim dim = dims[nc_choose(g->stream, ARRAY_SIZE(dims) - g->portable)];
   const bool is_usual =
      dim == GLSL_SAMPLER_DIM_1D || dim == GLSL_SAMPLER_DIM_2D || dim == GLSL_SAMPLER_DIM_CUBE;
   const bool array = (is_usual || dim == GLSL_SAMPLER_DIM_MS) && nc_one_in(g->stream, 4);
   const enum glsl_base_type result = nc_pick(g->stream, results);
   const bool shadow = is_usual && result == GLSL_TYPE_FLOAT && nc_one_in(g->stream, 4);
   const struct glsl_type *type = is_usual && !shadow && nc_one_in(g->stream, 5)
                                     ? glsl_texture_type(dim, array, result)
                                     : glsl_sampler_type(dim, shadow, array, result);
   if (nc_one_in(g->stream, nc_source_mentions(g->favoured, "non_uniform") ? 1 : 4))
      type = glsl_array_type(type, ARRAY_LENGTH, 0);
   return stage->textures[stage->num_textures++] = declare(g, type, "texture");
}

static void
add_source(nir_tex_instr *tex, nir_tex_src_type type, nir_def *def)
{
   tex->src[tex->num_srcs++] = nir_tex_src_for_ssa(type, def);
}

static nir_tex_instr *
start(struct nc_gen *g, const struct lookup *lookup, nir_texop op)
{
   nir_builder *b = &g->b;
   nir_tex_instr *tex = nir_tex_instr_create(b->shader, 10);
   tex->num_srcs = 0;
   tex->op = op;
   tex->sampler_dim = glsl_get_sampler_dim(lookup->type);
   tex->is_array = glsl_sampler_type_is_array(lookup->type);
   tex->dest_type =
      op == nir_texop_lod ? nir_type_float32
      : nir_tex_instr_is_query(tex)
         ? nir_type_int32
         : nir_get_nir_type_for_glsl_base_type(glsl_get_sampler_result_type(lookup->type));

   nir_deref_instr *deref = nir_build_deref_var(b, lookup->texture);
   if (glsl_type_is_array(deref->type)) {
      deref = nir_build_deref_array(b, deref, lookup->index);
      tex->texture_non_uniform = lookup->non_uniform;
   }
   add_source(tex, nir_tex_src_texture_deref, &deref->def);
   if (!nir_tex_instr_need_sampler(tex))
      return tex;

   if (glsl_type_is_texture(lookup->type)) {
      if (!g->stage->sampler)
         g->stage->sampler = declare(g, glsl_bare_sampler_type(), "sampler");
      deref = nir_build_deref_var(b, g->stage->sampler);
   } else {
      tex->sampler_non_uniform = tex->texture_non_uniform;
   }
   add_source(tex, nir_tex_src_sampler_deref, &deref->def);
   return tex;
}

static nir_def *
finish(struct nc_gen *g, nir_tex_instr *tex)
{
   nir_def_init(&tex->instr, &tex->def, nir_tex_instr_dest_size(tex), 32);
   nir_builder_instr_insert(&g->b, &tex->instr);
   return &tex->def;
}

static bool
has_levels(const struct lookup *lookup)
{
   const enum glsl_sampler_dim dim = glsl_get_sampler_dim(lookup->type);
   return dim != GLSL_SAMPLER_DIM_BUF && dim != GLSL_SAMPLER_DIM_MS && dim != GLSL_SAMPLER_DIM_RECT;
}

static nir_def *
any_level(struct nc_gen *g, const struct lookup *lookup)
{
   if (!has_levels(lookup))
      return NULL;
   if (!nc_one_in(g->stream, 2))
      return nir_imm_int(&g->b, 0);
   nir_def *levels = finish(g, start(g, lookup, nir_texop_query_levels));
   return nir_umod(&g->b, nc_gen_exact(g, 32, 1), levels);
}

static nir_def *
size_of(struct nc_gen *g, const struct lookup *lookup, nir_def *level)
{
   nir_tex_instr *tex = start(g, lookup, nir_texop_txs);
   if (level)
      add_source(tex, nir_tex_src_lod, level);
   return finish(g, tex);
}

static nir_def *
small_offset(struct nc_gen *g, unsigned axes)
{
   const unsigned bits = nc_choose_bytes(g->stream, 2);
   return nir_trim_vector(
      &g->b, nir_imm_ivec3(&g->b, (int)(bits & 15) - 8, (int)(bits >> 4 & 15) - 8, bits >> 8 & 3),
      axes);
}

static nir_def *
fetch(struct nc_gen *g, const struct lookup *lookup)
{
   nir_builder *b = &g->b;
   const bool samples = glsl_get_sampler_dim(lookup->type) == GLSL_SAMPLER_DIM_MS;
   nir_def *level = any_level(g, lookup), *size = size_of(g, lookup, level);
   nir_def *texel = nir_umod(b, nc_gen_exact(g, 32, size->num_components), size);

   nir_tex_instr *tex = start(g, lookup, samples ? nir_texop_txf_ms : nir_texop_txf);
   tex->coord_components = texel->num_components;
   if (level && nc_one_in(g->stream, 3)) {
      nir_def *offset = small_offset(g, tex->coord_components - tex->is_array);
      texel = nir_isub(b, texel, nir_pad_vector_imm_int(b, offset, 0, tex->coord_components));
      add_source(tex, nir_tex_src_offset, offset);
   }
   add_source(tex, nir_tex_src_coord, texel);
   if (level)
      add_source(tex, nir_tex_src_lod, level);
   if (samples) {
      nir_def *count = finish(g, start(g, lookup, nir_texop_texture_samples));
      add_source(tex, nir_tex_src_ms_index, nir_umod(b, nc_gen_exact(g, 32, 1), count));
   }
   return finish(g, tex);
}

/* Between -4 and 4: far outside that, a float has too few bits left to choose a texel. */
static nir_def *
moderate(struct nc_gen *g, unsigned width)
{
   nir_builder *b = &g->b;
   const struct nc_operand input = nc_gen_any_input(g);
   nir_def *x = input.def && input.kind == nir_type_float && !nc_one_in(g->stream, 4)
                   ? nc_gen_reshape(g, input, 32, width)
                   : nc_gen_input(g, nir_type_float, 32, width);
   /* Lanes that were repeated must differ. */
   x = nir_fmul(b, x, nir_trim_vector(b, nir_imm_vec4(b, 0.375f, -0.3125f, 0.21875f, 0.5f), width));
   return nir_fclamp(b, x, nir_imm_float(b, -4), nir_imm_float(b, 4));
}

static nir_def *
positive(struct nc_gen *g)
{
   return nir_fadd_imm(&g->b, nir_fabs(&g->b, moderate(g, 1)), 0.3125);
}

static nir_def *
coordinates(struct nc_gen *g, nir_tex_instr *tex, unsigned axes)
{
   nir_builder *b = &g->b;
   nir_def *coord = moderate(g, axes);
   if (tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE)
      coord = nir_vector_insert_imm(b, coord, positive(g), nc_choose(g->stream, 3));
   tex->coord_components = axes + (tex->is_array && tex->op != nir_texop_lod);
   if (tex->coord_components == axes)
      return coord;
   nir_def *layer = nir_fadd_imm(b, nir_u2f32(b, nc_gen_index(g, 4, 32)), -0.25);
   return nir_vector_insert_imm(b, nir_pad_vector(b, coord, axes + 1), layer, axes);
}

static void
add_offsets(struct nc_gen *g, nir_tex_instr *tex, unsigned axes)
{
   const unsigned how = tex->op == nir_texop_tg4 ? nc_choose(g->stream, 3) : 0;
   if (how == 2) {
      for (unsigned i = 0; i < 8; i++)
         tex->tg4_offsets[i / 2][i % 2] = (int8_t)((int)nc_choose(g->stream, 8) - 3);
   } else {
      add_source(tex, nir_tex_src_offset,
                 how ? nir_iand_imm(&g->b, nc_gen_exact(g, 32, axes), 7) : small_offset(g, axes));
   }
}

static nir_texop
pick_sampling(struct nc_gen *g, const struct lookup *lookup)
{
   static const nir_texop ops[] = {nir_texop_tex, nir_texop_txl, nir_texop_txd, nir_texop_tg4,
                                   nir_texop_txb, nir_texop_tex, nir_texop_tg4, nir_texop_lod};
   const enum glsl_sampler_dim dim = glsl_get_sampler_dim(lookup->type);
   const nir_texop op = nc_pick(g->stream, ops);
   if (op == nir_texop_tg4)
      return dim == GLSL_SAMPLER_DIM_1D || dim == GLSL_SAMPLER_DIM_3D ? nir_texop_txl : op;
   if (op == nir_texop_txl || op == nir_texop_txd)
      return has_levels(lookup) ? op : nir_texop_txd;

   /* The loop that a driver makes of a non-uniform index takes the quad apart. */
   if (!nc_gen_has_quad(g) || lookup->non_uniform)
      return has_levels(lookup) ? nir_texop_txl : nir_texop_txd;
   g->stage->takes_derivatives = true;
   return has_levels(lookup) ? op : nir_texop_tex;
}

static nir_def *
sample(struct nc_gen *g, const struct lookup *lookup)
{
   nir_builder *b = &g->b;
   nir_texop op = pick_sampling(g, lookup);
   const bool cube = glsl_get_sampler_dim(lookup->type) == GLSL_SAMPLER_DIM_CUBE;
   /* GLSL has next to nothing else for an array of shadow cubes. */
   if (cube && lookup->shadow && glsl_sampler_type_is_array(lookup->type) && op != nir_texop_tex)
      op = nir_texop_tg4;
   nir_tex_instr *tex = start(g, lookup, op);
   const unsigned axes = glsl_get_sampler_dim_coordinate_components(tex->sampler_dim);
   add_source(tex, nir_tex_src_coord, coordinates(g, tex, axes));
   if (op == nir_texop_lod)
      return finish(g, tex);

   tex->is_shadow = lookup->shadow;
   tex->is_new_style_shadow = lookup->shadow && op != nir_texop_tg4;
   if (lookup->shadow)
      add_source(tex, nir_tex_src_comparator, nir_fsat(b, positive(g)));
   else if (op == nir_texop_tg4)
      tex->component = nc_choose(g->stream, 4);

   if (op == nir_texop_txl || op == nir_texop_txb) {
      add_source(tex, op == nir_texop_txl ? nir_tex_src_lod : nir_tex_src_bias,
                 nc_one_in(g->stream, 4) ? nir_imm_float(b, 0) : positive(g));
   } else if (op == nir_texop_txd) {
      add_source(tex, nir_tex_src_ddx, moderate(g, axes));
      add_source(tex, nir_tex_src_ddy, moderate(g, axes));
   }
   if (op != nir_texop_txl && op != nir_texop_tg4 && has_levels(lookup) && !g->portable &&
       nc_one_in(g->stream, 5))
      add_source(tex, nir_tex_src_min_lod, positive(g));
   if (!cube && nc_one_in(g->stream, op == nir_texop_tg4 ? 2 : 3))
      add_offsets(g, tex, axes);
   if (!cube && !tex->is_array && op != nir_texop_tg4 && nc_one_in(g->stream, 5))
      add_source(tex, nir_tex_src_projector, positive(g));
   return finish(g, tex);
}

static void
look_up(struct nc_gen *g, struct lookup *lookup)
{
   lookup->type = glsl_without_array(lookup->texture->type);
   lookup->shadow = glsl_type_is_sampler(lookup->type) && glsl_sampler_type_is_shadow(lookup->type);
   const enum glsl_sampler_dim dim = glsl_get_sampler_dim(lookup->type);
   if (nc_one_in(g->stream, 8)) {
      nc_gen_keep_exact(g, size_of(g, lookup, any_level(g, lookup)));
      return;
   }

   const bool fetches = dim == GLSL_SAMPLER_DIM_BUF || dim == GLSL_SAMPLER_DIM_MS ||
                        (dim != GLSL_SAMPLER_DIM_CUBE && dim != GLSL_SAMPLER_DIM_RECT &&
                         !lookup->shadow && nc_one_in(g->stream, 6));
   nir_def *def = (fetches ? fetch : sample)(g, lookup);
   struct nc_operand value = {def, nc_gen_kind_of(nir_instr_as_tex(nir_def_instr(def))->dest_type),
                              true};
   if (nc_one_in(g->stream, 3))
      value.def = nc_gen_reshape(g, value, 32, 1 + nc_choose(g->stream, def->num_components));
   nc_gen_keep(g, value);
}

/* A few lookups, with one index for those in arrays of textures, as a material would have. */
void
nc_gen_lookups(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   struct lookup lookup = {0};
   const unsigned how =
      nc_choose(g->stream, nc_source_mentions(g->favoured, "non_uniform") ? 8 : 4);
   lookup.non_uniform = how >= 3 && nc_has_vulkan(g->target);
   lookup.index = lookup.non_uniform ? nc_gen_index(g, ARRAY_LENGTH, 32)
                  : how < ARRAY_LENGTH
                     ? nir_imm_int(b, how)
                     : nir_iand_imm(b, nc_gen_uniform(g, nir_type_int, 32, 1), ARRAY_LENGTH - 1);
   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      lookup.texture = pick_texture(g, lookup.texture);
      look_up(g, &lookup);
   }
}
