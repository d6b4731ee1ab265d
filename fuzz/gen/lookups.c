/* SPDX-License-Identifier: MIT */

/* Lookups of every kind: cubes, shadows, gathers, samples and residency. A few in each kernel have
 * a texture of their own, and are run. Others stand in dead code, with external textures, bindless
 * handles and derivatives, so what a pass makes of them is validated and not compared.
 */

#include "fuzz/gen/gen.h"

/* Nothing is bound from here on. */
#define FIRST_SLOT 16
#define LAST_SLOT 31

enum handle {
   SLOT,
   DEREF,
   BINDLESS,
   HEAP, /* only for images */
};

static void
add_def(nir_tex_instr *tex, nir_tex_src_type type, nir_def *def)
{
   tex->src[tex->num_srcs++] = nir_tex_src_for_ssa(type, def);
}

/* For a lookup that is run: small, and if it is a float, mostly not zero or the same in two lanes.
 */
static nir_def *
moderate_source(struct nc_gen *g, nir_tex_src_type type, nir_alu_type kind, unsigned width)
{
   nir_builder *b = &g->b;
   const bool is_gradient = type == nir_tex_src_ddx || type == nir_tex_src_ddy;
   const double scale = is_gradient                      ? 0.03
                        : type == nir_tex_src_coord      ? 1
                        : type == nir_tex_src_comparator ? 1
                                                         : 3;
   nir_def *lanes[4];
   if (is_gradient && nc_one_in(g->stream, 3)) {
      return nir_vector_insert_imm(b, nir_imm_zero(b, width, 32), nir_imm_float(b, 0.7f),
                                   nc_choose(g->stream, width));
   }
   for (unsigned i = 0; i < width; i++) {
      if (type == nir_tex_src_offset) {
         lanes[i] = nir_imm_int(b, (int)nc_choose(g->stream, 5) - 2);
         continue;
      }
      lanes[i] = nir_iand_imm(b, nir_iadd_imm(b, g->invocation, nc_choose(g->stream, 4)), 3);
      if (kind == nir_type_float) {
         const double sign = i && type == nir_tex_src_coord && nc_one_in(g->stream, 6) ? -1 : 1;
         lanes[i] = nir_fadd_imm(b, nir_u2f32(b, lanes[i]), 0.57 + 0.23 * i);
         lanes[i] = nir_fmul_imm(b, lanes[i], 0.21 * sign * scale);
      }
   }
   return nir_vec(b, lanes, width);
}

static void
add_source(struct nc_gen *g, nir_tex_instr *tex, nir_tex_src_type type, nir_alu_type kind,
           unsigned width)
{
   const bool may_be_zero = g->dead || type == nir_tex_src_bias || type == nir_tex_src_lod ||
                            type == nir_tex_src_offset || type == nir_tex_src_ddx ||
                            type == nir_tex_src_ddy;
   nir_def *def = may_be_zero && nc_one_in(g->stream, 4) ? nir_imm_zero(&g->b, width, 32)
                  : g->dead                              ? nc_gen_value(g, kind, 32, width).def
                                                         : moderate_source(g, type, kind, width);
   add_def(tex, type, def);
}

static void
choose_shape(struct nc_gen *g, nir_tex_instr *tex)
{
   static const enum glsl_sampler_dim dims[] = {
      GLSL_SAMPLER_DIM_2D,   GLSL_SAMPLER_DIM_CUBE,     GLSL_SAMPLER_DIM_1D,
      GLSL_SAMPLER_DIM_3D,   GLSL_SAMPLER_DIM_MS,       GLSL_SAMPLER_DIM_2D,
      GLSL_SAMPLER_DIM_CUBE, GLSL_SAMPLER_DIM_EXTERNAL, GLSL_SAMPLER_DIM_EXTERNAL,
   };
   static const nir_texop sampling[] = {nir_texop_txl, nir_texop_tex, nir_texop_txb, nir_texop_txd,
                                        nir_texop_txs, nir_texop_lod, nir_texop_tg4};
   static const nir_texop multisampled[] = {nir_texop_txf_ms, nir_texop_samples_identical,
                                            nir_texop_texture_samples};
   const bool has_quads = nir_shader_supports_implicit_lod(g->b.shader) && nc_gen_is_uniform(g);
   const bool has_planes = has_quads && nc_source_mentions(g->favoured, "nir_tex_src_plane");
   const enum glsl_sampler_dim dim = tex->sampler_dim =
      dims[nc_choose(g->stream, ARRAY_SIZE(dims) - (g->dead || has_planes ? 0 : 2))];
   const bool external = dim == GLSL_SAMPLER_DIM_EXTERNAL;
   const bool gathers = dim == GLSL_SAMPLER_DIM_2D || dim == GLSL_SAMPLER_DIM_CUBE;
   tex->op = external ? nir_texop_tex
             : dim == GLSL_SAMPLER_DIM_MS
                ? nc_pick(g->stream, multisampled)
                : sampling[nc_choose(g->stream, ARRAY_SIZE(sampling) - !gathers)];
   if (!g->dead && !has_quads && nir_tex_instr_has_implicit_derivative(tex))
      tex->op = nc_one_in(g->stream, 2) ? nir_texop_txl : nir_texop_txd;
   tex->is_array = !external && dim != GLSL_SAMPLER_DIM_3D && nc_one_in(g->stream, 3);

   const bool reads = !nir_tex_instr_is_query(tex) && tex->op != nir_texop_samples_identical;
   tex->is_shadow = reads && (gathers || dim == GLSL_SAMPLER_DIM_1D) && nc_one_in(g->stream, 3);
   /* A gather gives four results, and so does a lookup of the old style. */
   tex->is_new_style_shadow = tex->is_shadow && tex->op != nir_texop_tg4 && nc_one_in(g->stream, 2);
   tex->is_sparse = reads && gathers && !tex->is_shadow && nc_one_in(g->stream, 6);
   tex->dest_type = reads || tex->op == nir_texop_lod        ? nir_type_float32
                    : tex->op == nir_texop_samples_identical ? nir_type_bool1
                                                             : nir_type_int32;
   if (reads && !external && !tex->is_shadow && nc_one_in(g->stream, 4))
      tex->dest_type = nc_one_in(g->stream, 2) ? nir_type_int32 : nir_type_uint32;
   if (tex->op == nir_texop_tg4 && !tex->is_shadow)
      tex->component = nc_choose(g->stream, 4);
}

/* Those that the hardware would have worked out itself, if the shader has derivatives; or any. */
static void
add_gradients(struct nc_gen *g, nir_tex_instr *tex, unsigned axes)
{
   nir_builder *b = &g->b;
   if (!nir_shader_supports_implicit_lod(b->shader) || (!g->dead && !nc_gen_is_uniform(g)) ||
       nc_one_in(g->stream, 4)) {
      add_source(g, tex, nir_tex_src_ddx, nir_type_float, axes);
      add_source(g, tex, nir_tex_src_ddy, nir_type_float, axes);
      return;
   }
   nir_def *coord = tex->src[nir_tex_instr_src_index(tex, nir_tex_src_coord)].src.ssa;
   coord = nir_trim_vector(b, coord, axes);
   const bool coarse = !nc_one_in(g->stream, 3);
   add_def(tex, nir_tex_src_ddx, coarse ? nir_ddx_coarse(b, coord) : nir_ddx(b, coord));
   add_def(tex, nir_tex_src_ddy, coarse ? nir_ddy_coarse(b, coord) : nir_ddy_fine(b, coord));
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
   if (tex->op == nir_texop_txd)
      add_gradients(g, tex, axes);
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
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform | nir_var_image)
      slot = MAX2(slot, var->data.binding + 1);
   return slot;
}

static nir_def *
any_handle(struct nc_gen *g, bool non_uniform)
{
   return non_uniform ? nc_gen_exact(g, 32, 1) : nc_gen_uniform(g, nir_type_int, 32, 1);
}

/* As in GL, a lookup by slot still has its variable. No plane or shadow of a bindless one is
 * lowered. */
static void
name_texture(struct nc_gen *g, nir_tex_instr *tex)
{
   nir_builder *b = &g->b;
   const bool has_state = tex->is_shadow || tex->sampler_dim == GLSL_SAMPLER_DIM_EXTERNAL;
   /* nir_lower_tex lowers a multisampled one only if it has no slot. */
   const bool has_slot = tex->sampler_dim != GLSL_SAMPLER_DIM_MS;
   const enum handle first = has_slot ? SLOT : DEREF, end = has_state || !g->dead ? BINDLESS : HEAP;
   const enum handle how = first + nc_choose(g->stream, end - first);
   const bool samples = nir_tex_instr_need_sampler(tex);
   if (how == BINDLESS) {
      tex->texture_non_uniform = nc_one_in(g->stream, 2);
      add_def(tex, nir_tex_src_texture_handle, any_handle(g, tex->texture_non_uniform));
      tex->sampler_non_uniform = samples && nc_one_in(g->stream, 2);
      if (samples)
         add_def(tex, nir_tex_src_sampler_handle, any_handle(g, tex->sampler_non_uniform));
      return;
   }

   const bool reads = !nir_tex_instr_is_query(tex) && tex->op != nir_texop_samples_identical;
   const struct glsl_type *type = glsl_sampler_type(
      tex->sampler_dim, tex->is_shadow, tex->is_array,
      reads ? nir_get_glsl_base_type_for_nir_type(tex->dest_type) : GLSL_TYPE_FLOAT);
   const unsigned slot = g->dead ? free_slot(b->shader) : g->num_arguments++;
   if (!g->dead) {
      g->lookups[slot - NC_GEN_LOOKUPS] = (struct nc_gen_images){
         tex->sampler_dim == GLSL_SAMPLER_DIM_EXTERNAL ? GLSL_SAMPLER_DIM_2D : tex->sampler_dim,
         tex->is_array, .type = reads ? tex->dest_type : nir_type_float32};
      b->shader->info.num_textures = slot + 1;
      BITSET_SET(b->shader->info.textures_used, slot);
      BITSET_SET(b->shader->info.samplers_used, slot);
   }
   tex->texture_index = tex->sampler_index = has_slot ? slot : 0;
   nir_variable *var =
      nir_variable_create(b->shader, nir_var_uniform, type, g->dead ? "unbound" : "bound");
   var->data.binding = slot;
   var->data.location = g->dead ? -1 : (int)slot;
   if (how == SLOT && !has_state && nc_one_in(g->stream, 4))
      add_def(tex, nir_tex_src_texture_offset, g->zero);
   if (how == DEREF) {
      nir_def *deref = &nir_build_deref_var(b, var)->def;
      add_def(tex, nir_tex_src_texture_deref, deref);
      if (samples)
         add_def(tex, nir_tex_src_sampler_deref, deref);
   }
}

static nir_def *
texture_lookup(struct nc_gen *g)
{
   nir_tex_instr *tex = nir_tex_instr_create(g->b.shader, 11);
   tex->num_srcs = 0;
   choose_shape(g, tex);
   name_texture(g, tex);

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
name_image(struct nc_gen *g, enum handle how, const struct nc_gen_images *shape,
           enum gl_access_qualifier access)
{
   nir_builder *b = &g->b;
   if (how != DEREF)
      return how == SLOT ? nir_imm_int(b, FIRST_SLOT) : any_handle(g, access & ACCESS_NON_UNIFORM);

   const unsigned slot = free_slot(b->shader);
   const struct glsl_type *type =
      glsl_image_type(shape->dim, shape->array, nir_get_glsl_base_type_for_nir_type(shape->type));
   nir_variable *var = nir_variable_create(b->shader, nir_var_image, type, "unbound");
   var->data.location = var->data.binding = slot;
   var->data.image.format = shape->format;
   var->data.access = access;
   return &nir_build_deref_var(b, var)->def;
}

/* Each letter of `srcs` is a source after the handle: texel, sample, level, colour or operand. */
static const struct image_operation {
   const char *name, *srcs;
   unsigned width; /* of the result or the colour; 0 for one for each axis */
} image_operations[] = {
   {"load", "tsl", 4},   {"sparse_load", "tsl", 5},     {"store", "tscl", 4}, {"atomic", "tso", 1},
   {"atomic", "tso", 1}, {"atomic_swap", "tsoo", 1},    {"size", "l", 0},     {"levels", "", 1},
#define NUM_FOR_ANY_IMAGE 8
   {"samples", "", 1},   {"samples_identical", "t", 1},
};

static nir_def *
image_source(struct nc_gen *g, nir_intrinsic_instr *intr, char letter)
{
   const bool multisampled = nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_MS;
   if (letter == 'o')
      return nc_gen_atomic_operand(g, nir_intrinsic_atomic_op(intr), 32);
   if (letter == 't' || letter == 'c')
      return nc_gen_exact(g, 32, 4);
   return letter == 's' && multisampled ? nc_gen_index(g, 4, 32) : nir_imm_int(&g->b, 0);
}

static void
describe_access(struct nc_gen *g, nir_intrinsic_instr *intr, const struct nc_gen_images *shape)
{
   static const nir_atomic_op ops[] = {nir_atomic_op_iadd, nir_atomic_op_xchg, nir_atomic_op_iand,
                                       nir_atomic_op_umax};
   nir_intrinsic_set_image_dim(intr, shape->dim);
   nir_intrinsic_set_image_array(intr, shape->array);
   nir_intrinsic_set_format(intr, shape->format);
   if (nir_intrinsic_has_dest_type(intr))
      nir_intrinsic_set_dest_type(intr, shape->type);
   if (nir_intrinsic_has_src_type(intr))
      nir_intrinsic_set_src_type(intr, shape->type);
   if (nir_intrinsic_has_atomic_op(intr)) {
      const bool swaps = strstr(nir_intrinsic_infos[intr->intrinsic].name, "swap");
      nir_intrinsic_set_atomic_op(intr, swaps ? nir_atomic_op_cmpxchg : nc_pick(g->stream, ops));
   }
}

/* Returns NULL if there is no result, or none to use. */
static nir_def *
image_lookup(struct nc_gen *g)
{
   static const char *const prefixes[] = {"image", "image_deref", "bindless_image", "image_heap"};
   static const enum glsl_sampler_dim dims[] = {GLSL_SAMPLER_DIM_MS, GLSL_SAMPLER_DIM_CUBE,
                                                GLSL_SAMPLER_DIM_MS};
   const bool is_signed = nc_one_in(g->stream, 3);
   struct nc_gen_images shape = {.dim = nc_pick(g->stream, dims),
                                 .format = is_signed ? PIPE_FORMAT_R32_SINT : PIPE_FORMAT_R32_UINT,
                                 .type = is_signed ? nir_type_int32 : nir_type_uint32};
   shape.array = nc_one_in(g->stream, 2);
   const struct image_operation *row = &image_operations[nc_choose(
      g->stream,
      shape.dim == GLSL_SAMPLER_DIM_MS ? ARRAY_SIZE(image_operations) : NUM_FOR_ANY_IMAGE)];
   const enum handle how = nc_choose(g->stream, ARRAY_SIZE(prefixes));
   char name[64];
   snprintf(name, sizeof(name), "%s_%s", prefixes[how], row->name);
   nir_intrinsic_instr *intr = nc_gen_named_intrinsic(g, name);
   if (!intr)
      return NULL;

   /* A variable is the only way to its image. */
   const bool read_only = how == DEREF && !strpbrk(row->srcs, "co") && nc_one_in(g->stream, 2);
   const bool non_uniform = how >= BINDLESS && nc_one_in(g->stream, 2);
   const enum gl_access_qualifier access =
      (read_only ? ACCESS_NON_WRITEABLE : 0) | (non_uniform ? ACCESS_NON_UNIFORM : 0);
   describe_access(g, intr, &shape);
   nir_intrinsic_set_access(intr, access);
   intr->src[0] = nir_src_for_ssa(name_image(g, how, &shape, access));
   for (unsigned i = 0; row->srcs[i]; i++)
      intr->src[1 + i] = nir_src_for_ssa(image_source(g, intr, row->srcs[i]));

   const unsigned width = row->width ? row->width : 2u + shape.array;
   const bool has_dest = nir_intrinsic_infos[intr->intrinsic].has_dest;
   intr->num_components = width > 1 ? width : 0;
   if (has_dest)
      nir_def_init(&intr->instr, &intr->def, width, strstr(name, "identical") ? 1 : 32);
   nir_builder_instr_insert(&g->b, &intr->instr);
   const bool unused = nir_intrinsic_has_atomic_op(intr) && nc_one_in(g->stream, 2);
   return has_dest && !unused ? &intr->def : NULL;
}

/* Around zero, or around where a small image or its faces end. */
static nir_def *
maybe_outside(struct nc_gen *g)
{
   return nir_iadd_imm(&g->b, g->invocation, 3 * (int)nc_choose(g->stream, 5) - 2);
}

/* One that is run, on an image of its own: a query, or a load of the first texel. */
static nir_def *
bound_image_lookup(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const bool cube = nc_one_in(g->stream, 2);
   struct nc_gen_images shape = {.dim = cube ? GLSL_SAMPLER_DIM_CUBE : GLSL_SAMPLER_DIM_MS,
                                 .format = PIPE_FORMAT_R32G32B32A32_UINT,
                                 .type = nir_type_uint32};
   shape.array = !nc_one_in(g->stream, 3);
   const unsigned argument = g->num_arguments++;
   g->lookups[argument - NC_GEN_LOOKUPS] = shape;
   nir_variable *var = nir_variable_create(
      b->shader, nir_var_image, glsl_image_type(shape.dim, shape.array, GLSL_TYPE_UINT), "bound");
   var->data.location = var->data.binding = argument;
   var->data.image.format = shape.format;

   nir_def *image = &nir_build_deref_var(b, var)->def, *zero = nir_imm_int(b, 0), *result;
   if (nc_one_in(g->stream, 2)) {
      result = nir_image_deref_size(b, 2 + shape.array, 32, image, zero);
   } else {
      nir_def *sample = cube ? zero : nir_iand_imm(b, g->invocation, 1);
      nir_def *texel = nir_imm_zero(b, 4, 32);
      if (nc_source_mentions(g->favoured, "nir_lower_robust_access ")) {
         const unsigned axis = nc_choose(g->stream, 3 + !cube);
         if (axis == 3)
            sample = maybe_outside(g);
         else
            texel = nir_vector_insert_imm(b, texel, maybe_outside(g), axis);
      }
      result = nir_image_deref_load(b, 4, 32, image, texel, sample, zero);
   }
   describe_access(g, nir_instr_as_intrinsic(nir_def_instr(result)), &shape);
   return result;
}

/* Derivatives need whole quads of invocations. */
static void
allow_derivatives(struct nc_gen *g)
{
   if (g->vulkan && nc_gen_is_uniform(g) && !nc_one_in(g->stream, 4))
      g->b.shader->info.derivative_group = DERIVATIVE_GROUP_LINEAR;
}

static nir_def *
derivative(struct nc_gen *g)
{
   static nir_def *(*const forms[])(nir_builder *, nir_def *) = {
      nir_ddx, nir_ddy, nir_ddx_fine, nir_ddy_fine, nir_ddx_coarse, nir_ddy_coarse};
   nir_def *x = (nc_one_in(g->stream, 2) ? nc_gen_uniform : nc_gen_input)(g, nir_type_float, 32, 1);
   nir_def *slope = nc_pick(g->stream, forms)(&g->b, x);
   return nc_one_in(g->stream, 2) ? nir_fabs(&g->b, slope) : slope;
}

void
nc_gen_lookup(struct nc_gen *g)
{
   if (g->dead || !nc_gen_use_images(g) || g->images.separate)
      return;
   allow_derivatives(g);
   for (unsigned count = 1 + nc_choose(g->stream, 2);
        count && g->num_arguments < NC_GEN_NUM_ARGUMENTS; count--) {
      const bool image =
         nc_source_mentions(g->favoured,
                            "nir_intrinsic_image_deref_size|nir_lower_robust_access ") &&
         nc_one_in(g->stream, 2);
      nir_def *result = (image ? bound_image_lookup : texture_lookup)(g);
      if (result->num_components == 5 && nc_one_in(g->stream, 2))
         nc_gen_store_result(
            g, nir_is_sparse_texels_resident(&g->b, 1, nir_channel(&g->b, result, 4)));
      nc_gen_store_result(g, nir_trim_vector(&g->b, result, MIN2(result->num_components, 4)));
   }
}

void
nc_gen_dead_lookup(struct nc_gen *g)
{
   if (g->portable || g->in_helper || nc_source_mentions(g->favoured, "nir_lower_cl_images "))
      return;
   const bool textures = nc_source_mentions(g->favoured, "nir_tex");
   const bool images = nc_source_mentions(g->favoured, "image");
   const unsigned scope = g->num_values;
   allow_derivatives(g);
   nir_push_if(&g->b, nir_ine_imm(&g->b, g->zero, 0));
   const bool dead = g->dead;
   g->dead = true;
   for (unsigned count = 1 + nc_choose(g->stream, textures || images ? 12 : 4);
        count && free_slot(g->b.shader) <= LAST_SLOT; count--) {
      const bool image = textures == images ? nc_one_in(g->stream, 2) : images;
      const bool derives = nir_shader_supports_implicit_lod(g->b.shader) &&
                           nc_one_in(g->stream, textures || images ? 8 : 2);
      nir_def *result = (derives ? derivative : image ? image_lookup : texture_lookup)(g);
      if (result) {
         const unsigned width = 1 + nc_choose(g->stream, MIN2(result->num_components, 4));
         nc_gen_store_result(g, nir_trim_vector(&g->b, result, width));
      }
   }
   nc_gen_end_scope(g, scope);
   g->dead = dead;
   nir_pop_if(&g->b, NULL);
}
