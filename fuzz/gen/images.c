/* SPDX-License-Identifier: MIT */

/* Images and textures. A kernel has two of each, all of one shape and format, and reaches them
 * through derefs or by their slots. An invocation has some columns of each image to itself.
 */

#include "fuzz/gen/arguments.h"

static nir_variable *
declare(struct nc_gen *g, nir_variable_mode mode, const struct glsl_type *type, const char *name,
        unsigned location)
{
   nir_variable *var = nir_variable_create(g->b.shader, mode, type, name);
   var->data.location = var->data.binding = location;
   return var;
}

static void
declare_separately(struct nc_gen *g, const struct glsl_type *image, const struct glsl_type *texture)
{
   struct nc_gen_images *images = &g->images;
   for (unsigned i = 0; i < 2; i++) {
      images->images = declare(g, nir_var_image, image, "image", NC_GEN_IMAGES + i);
      images->images->data.image.format = images->format;
   }
   for (unsigned i = 0; i < 2; i++) {
      images->textures = declare(g, nir_var_uniform, texture, "texture", NC_GEN_TEXTURES + i);
      images->textures->data.access = ACCESS_NON_WRITEABLE;
   }
   declare(g, nir_var_uniform, glsl_bare_sampler_type(), "sampler", NC_GEN_SAMPLER_LOCATION);
}

static nir_def *
variable_at(struct nc_gen *g, nir_variable_mode mode, unsigned location)
{
   return &nir_build_deref_var(&g->b, nir_find_variable_with_location(g->b.shader, mode, location))
              ->def;
}

static void
choose_images(struct nc_gen *g)
{
   static const enum glsl_sampler_dim dims[] = {GLSL_SAMPLER_DIM_2D,  GLSL_SAMPLER_DIM_2D,
                                                GLSL_SAMPLER_DIM_1D,  GLSL_SAMPLER_DIM_3D,
                                                GLSL_SAMPLER_DIM_BUF, GLSL_SAMPLER_DIM_RECT};
   static const struct nc_gen_images formats[] = {
      {.format = PIPE_FORMAT_R32_UINT, .type = nir_type_uint32},
      {.format = PIPE_FORMAT_R32_SINT, .type = nir_type_int32},
      {.format = PIPE_FORMAT_R32G32B32A32_UINT, .type = nir_type_uint32},
      {.format = PIPE_FORMAT_R32G32B32A32_FLOAT, .type = nir_type_float32},
   };
   struct nc_gen_images *images = &g->images;
   *images = nc_pick(g->stream, formats);
   images->dim = nc_pick(g->stream, dims);
   images->array = images->dim <= GLSL_SAMPLER_DIM_2D && nc_one_in(g->stream, 3);
   images->read_only = nc_one_in(g->stream, nc_source_mentions(g->favoured, "readonly") ? 2 : 8);
   /* The handle of a bindless one is its slot. */
   const bool heaps = nc_source_mentions(g->favoured, "image_heap");
   const bool bindless =
      nc_source_mentions(g->favoured, "bindless_image|_texture_handle") && nc_one_in(g->stream, 3);
   images->prefix = !bindless                          ? "image"
                    : heaps && nc_one_in(g->stream, 3) ? "image_heap"
                                                       : "bindless_image";
   images->separate = nc_source_mentions(g->favoured, "nir_lower_cl_images ");
   images->read_only &= !images->separate;
   if (!images->separate && (bindless || (!g->vulkan && !nc_one_in(g->stream, 3))))
      return;
   images->prefix = "image_deref";

   images->formatless = nc_one_in(g->stream, 3);
   const enum glsl_base_type base = nir_get_glsl_base_type_for_nir_type(images->type);
   const struct glsl_type *image = glsl_image_type(images->dim, images->array, base);
   const struct glsl_type *sampler = glsl_sampler_type(images->dim, false, images->array, base);
   if (images->separate) {
      declare_separately(g, image, glsl_texture_type(images->dim, images->array, base));
      return;
   }
   images->images =
      declare(g, nir_var_image, glsl_array_type(image, 2, 0), "images", NC_GEN_IMAGES);
   images->images->data.image.format = images->format;
   images->images->data.access = images->read_only ? ACCESS_NON_WRITEABLE : 0;
   images->textures =
      declare(g, nir_var_uniform, glsl_array_type(sampler, 2, 0), "textures", NC_GEN_TEXTURES);
}

bool
nc_gen_use_images(struct nc_gen *g)
{
   if (g->portable || g->in_helper)
      return false;
   if (!g->images.type)
      choose_images(g);
   shader_info *info = &g->b.shader->info;
   info->num_images = 2;
   info->num_textures = MAX2(info->num_textures, 2);
   BITSET_SET_RANGE(info->images_used, 0, 1);
   BITSET_SET_RANGE(info->textures_used, 0, 1);
   BITSET_SET_RANGE(info->samplers_used, 0, 1);
   g->num_arguments = MAX2(g->num_arguments, NC_GEN_LOOKUPS);
   return true;
}

/* One of the two: a deref of `var`, or without that its slot. */
static nir_def *
pick_resource(struct nc_gen *g, nir_variable *var, bool *non_uniform)
{
   nir_builder *b = &g->b;
   const unsigned how = nc_choose(g->stream, 6);
   *non_uniform = how >= 4 && !g->images.separate;
   if (g->images.separate)
      return variable_at(g, var->data.mode, var->data.location - how % 2);
   nir_def *index = how < 3   ? nir_imm_int(b, how == 2)
                    : how < 5 ? nir_iand_imm(b, nc_gen_uniform(g, nir_type_int, 32, 1), 1)
                              : nc_gen_index(g, 2, 32);
   if (!var)
      return index;
   nir_deref_instr *array = nir_build_deref_var(b, var);
   return &nir_build_deref_array(b, array, nir_u2uN(b, index, array->def.bit_size))->def;
}

static unsigned
count_axes(const struct nc_gen *g)
{
   return glsl_get_sampler_dim_coordinate_components(g->images.dim);
}

/* One of the invocation's own texels. Passes look for coordinates that come from 16 bits. */
static nir_def *
pick_texel(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_def *lanes[4];
   const unsigned count = count_axes(g) + g->images.array;
   const bool narrow = nc_one_in(g->stream, 3);
   for (unsigned i = 0; i < count; i++) {
      lanes[i] =
         nc_one_in(g->stream, 4) ? nc_gen_index(g, 2, 32) : nir_imm_int(b, nc_one_in(g->stream, 4));
      if (i == 0)
         lanes[i] = nir_iadd(b, nir_imul_imm(b, g->position, NC_GEN_OWN_TEXELS), lanes[i]);
      if (narrow)
         lanes[i] = (nc_one_in(g->stream, 3) ? nir_u2u32 : nir_i2i32)(b, nir_u2u16(b, lanes[i]));
   }
   return nir_vec(b, lanes, count);
}

/* Two lanes that are packed are as good as narrowed, if both are the texel's. */
static nir_def *
pack_two_lanes(struct nc_gen *g, nir_def *texel, bool is_float)
{
   nir_builder *b = &g->b;
   const unsigned how = nc_choose(g->stream, 4);
   if (how == 0 || !is_float) {
      const nir_op op = is_float  ? nir_op_pack_half_2x16
                        : how % 2 ? nir_op_pack_sint_2x16
                                  : nir_op_pack_uint_2x16;
      return nir_build_alu1(b, op, nir_trim_vector(b, texel, 2));
   }
   nir_def *second =
      nc_one_in(g->stream, 3) ? nc_gen_input(g, nir_type_float, 32, 1) : nir_channel(b, texel, 2);
   return nir_build_alu2(b,
                         how == 1 ? nir_op_pack_half_2x16_rtz_split : nir_op_pack_half_2x16_split,
                         nir_channel(b, texel, 0), second);
}

static void
keep_texel(struct nc_gen *g, nir_def *def)
{
   const nir_alu_type kind = nc_gen_kind_of(g->images.type);
   if (nc_one_in(g->stream, kind == nir_type_float ? 4 : 12)) {
      def = pack_two_lanes(g, def, kind == nir_type_float);
      nc_gen_keep(g, (struct nc_operand){def, nir_type_int, kind == nir_type_float});
      return;
   }
   if (nc_one_in(g->stream, 2))
      def = nir_trim_vector(&g->b, def, 1 + nc_choose(g->stream, def->num_components));
   if (kind == nir_type_float && nc_one_in(g->stream, 6))
      def = (nc_one_in(g->stream, 2) ? nir_f2f16_rtz : nir_f2f16_rtne)(&g->b, def);
   else if (nc_one_in(g->stream, 3))
      def = nir_convert_to_bit_size(&g->b, def, nir_alu_type_get_base_type(g->images.type), 16);
   nc_gen_keep(g, (struct nc_operand){def, kind, kind == nir_type_float});
}

struct image {
   nir_def *handle;
   enum gl_access_qualifier access;
};

/* `srcs` follow the handle. */
static nir_intrinsic_instr *
access_image(struct nc_gen *g, const struct image *image, const char *operation,
             nir_def *const *srcs, unsigned width)
{
   char name[64];
   snprintf(name, sizeof(name), "%s_%s", g->images.prefix, operation);
   nir_intrinsic_instr *intr = nc_gen_named_intrinsic(g, name);
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
   for (unsigned i = 0; i < info->num_srcs; i++)
      intr->src[i] = nir_src_for_ssa(i ? srcs[i - 1] : image->handle);
   nir_intrinsic_set_image_dim(intr, g->images.dim);
   nir_intrinsic_set_image_array(intr, g->images.array);
   nir_intrinsic_set_format(intr, g->images.formatless ? PIPE_FORMAT_NONE : g->images.format);
   nir_intrinsic_set_access(intr, image->access);
   if (nir_intrinsic_has_dest_type(intr))
      nir_intrinsic_set_dest_type(intr, g->images.type);
   if (nir_intrinsic_has_src_type(intr))
      nir_intrinsic_set_src_type(intr, g->images.type);
   intr->num_components = nir_intrinsic_has_atomic_op(intr) ? 0 : width;
   if (info->has_dest)
      nir_def_init(&intr->instr, &intr->def, width, 32);
   nir_builder_instr_insert(&g->b, &intr->instr);
   return intr;
}

static nir_def *
texel_to_store(struct nc_gen *g)
{
   const nir_alu_type base = nir_alu_type_get_base_type(g->images.type);
   if (nc_one_in(g->stream, 4))
      return nc_gen_edge_of_16_bits(g, base, 4);
   const unsigned bit_size = nc_one_in(g->stream, 3) ? 16 : 32;
   nir_def *value =
      base == nir_type_float ? nc_gen_input(g, base, bit_size, 4) : nc_gen_exact(g, bit_size, 4);
   /* An integer may have been extended in the other way than its format would. */
   const bool other_sign = base != nir_type_float && nc_one_in(g->stream, 3);
   const nir_alu_type extension = !other_sign            ? base
                                  : base == nir_type_int ? nir_type_uint
                                                         : nir_type_int;
   return nir_convert_to_bit_size(&g->b, value, extension, 32);
}

static void
image_atomic(struct nc_gen *g, const struct image *image, nir_def *texel, nir_def *zero)
{
   static const nir_atomic_op ops[] = {nir_atomic_op_iadd, nir_atomic_op_umax,
                                       nir_atomic_op_iand, nir_atomic_op_ior,
                                       nir_atomic_op_xchg, nir_atomic_op_cmpxchg};
   const nir_atomic_op op = nc_pick(g->stream, ops);
   nir_def *operand = nc_gen_atomic_operand(g, op, 32);
   nir_def *const srcs[] = {texel, zero, operand, g->invocation};
   nir_intrinsic_instr *atomic =
      access_image(g, image, op == nir_atomic_op_cmpxchg ? "atomic_swap" : "atomic", srcs, 1);
   nir_intrinsic_set_atomic_op(atomic, op);
   if (!nc_one_in(g->stream, 3))
      nc_gen_keep_exact(g, &atomic->def);
}

void
nc_gen_image(struct nc_gen *g)
{
   if (!nc_gen_use_images(g))
      return;
   nir_builder *b = &g->b;
   bool non_uniform;
   struct image image = {.handle = pick_resource(g, g->images.images, &non_uniform)};
   image.access = nc_gen_qualifiers(g, nir_var_image, non_uniform ? ACCESS_NON_UNIFORM : 0);
   image.access |= g->images.read_only ? ACCESS_NON_WRITEABLE : 0;
   nir_def *texel = nir_pad_vec4(b, pick_texel(g)), *zero = nir_imm_int(b, 0);
   const bool scalar =
      g->images.format == PIPE_FORMAT_R32_UINT || g->images.format == PIPE_FORMAT_R32_SINT;

   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const unsigned what = nc_choose(g->stream, g->images.read_only ? 4 : 8);
      if (what < 3) {
         keep_texel(g, &access_image(g, &image, "load", (nir_def *[]){texel, zero, zero}, 4)->def);
      } else if (what == 3) {
         nc_gen_keep_exact(
            g, &access_image(g, &image, "size", &zero, count_axes(g) + g->images.array)->def);
      } else if (what < 6 && scalar) {
         image_atomic(g, &image, texel, zero);
      } else {
         access_image(g, &image, "store", (nir_def *[]){texel, zero, texel_to_store(g), zero}, 4);
      }
   }
}

static void
add_source(nir_tex_instr *tex, nir_tex_src_type type, nir_def *def)
{
   tex->src[tex->num_srcs++] = nir_tex_src_for_ssa(type, def);
}

/* The middle of the texel, where no rounding can change what a nearest filter reads. */
static nir_def *
sampling_coordinates(struct nc_gen *g, nir_def *texel)
{
   nir_builder *b = &g->b;
   const unsigned width = g->groups * g->invocations * NC_GEN_OWN_TEXELS;
   const bool narrow = nc_one_in(g->stream, 3);
   nir_def *lanes[4];
   for (unsigned i = 0; i < texel->num_components; i++) {
      lanes[i] = nir_u2fN(b, nir_channel(b, texel, i), narrow ? 16 : 32);
      if (i < count_axes(g))
         lanes[i] = nir_fadd_imm(b, lanes[i], 0.5);
      if (i < count_axes(g) && g->images.dim != GLSL_SAMPLER_DIM_RECT)
         lanes[i] = nir_fmul_imm(b, lanes[i], 1.0 / (i ? NC_GEN_IMAGE_SIZE : width));
      lanes[i] = nir_f2fN(b, lanes[i], 32);
   }
   return nir_vec(b, lanes, texel->num_components);
}

static void
add_coordinates(struct nc_gen *g, nir_tex_instr *tex)
{
   nir_builder *b = &g->b;
   const unsigned axes = count_axes(g);
   nir_def *texel = pick_texel(g);
   tex->coord_components = texel->num_components;
   /* An offset leads back from the next column. */
   if (tex->sampler_dim != GLSL_SAMPLER_DIM_BUF && nc_one_in(g->stream, 3)) {
      nir_def *offset = nir_imm_ivec4(b, -1, 0, 0, 0);
      texel = nir_isub(b, texel, nir_trim_vector(b, offset, texel->num_components));
      add_source(tex, nir_tex_src_offset, nir_trim_vector(b, offset, axes));
   }
   add_source(tex, nir_tex_src_coord,
              tex->op == nir_texop_txf ? texel : sampling_coordinates(g, texel));
   if (tex->op == nir_texop_txl)
      add_source(tex, nir_tex_src_lod, nir_imm_float(b, 0));
   if (tex->op == nir_texop_txd) {
      add_source(tex, nir_tex_src_ddx, nc_gen_input(g, nir_type_float, 32, axes));
      add_source(tex, nir_tex_src_ddy, nc_gen_input(g, nir_type_float, 32, axes));
   }
}

void
nc_gen_texture(struct nc_gen *g)
{
   static const nir_texop ops[] = {nir_texop_txf, nir_texop_txs, nir_texop_txf,
                                   nir_texop_txl, nir_texop_txl, nir_texop_txd};
   if (!nc_gen_use_images(g))
      return;
   nir_builder *b = &g->b;
   nir_tex_instr *tex = nir_tex_instr_create(b->shader, 6);
   tex->num_srcs = 0;
   tex->sampler_dim = g->images.dim;
   tex->is_array = g->images.array;
   const bool has_levels = tex->sampler_dim != GLSL_SAMPLER_DIM_BUF;
   tex->op = ops[nc_choose(g->stream, has_levels ? ARRAY_SIZE(ops) : 2)];
   tex->dest_type = tex->op == nir_texop_txs ? nir_type_int32 : g->images.type;

   bool non_uniform;
   nir_variable *var = g->images.textures;
   nir_def *handle = pick_resource(g, var, &non_uniform);
   tex->texture_non_uniform = non_uniform;
   const bool bindless = !strcmp(g->images.prefix, "bindless_image");
   add_source(tex,
              var        ? nir_tex_src_texture_deref
              : bindless ? nir_tex_src_texture_handle
                         : nir_tex_src_texture_offset,
              handle);
   if (nir_tex_instr_need_sampler(tex)) {
      tex->sampler_non_uniform = non_uniform;
      add_source(tex,
                 var        ? nir_tex_src_sampler_deref
                 : bindless ? nir_tex_src_sampler_handle
                            : nir_tex_src_sampler_offset,
                 g->images.separate ? variable_at(g, nir_var_uniform, NC_GEN_SAMPLER_LOCATION)
                                    : handle);
   } else if (has_levels &&
              !(nc_source_mentions(g->favoured, " nir_lower_tex ") && nc_one_in(g->stream, 4))) {
      add_source(tex, nir_tex_src_lod, nir_imm_int(b, 0));
   }
   if (tex->op != nir_texop_txs)
      add_coordinates(g, tex);

   nir_def_init(&tex->instr, &tex->def, nir_tex_instr_dest_size(tex), 32);
   nir_builder_instr_insert(b, &tex->instr);
   (tex->op == nir_texop_txs ? nc_gen_keep_exact : keep_texel)(g, &tex->def);
}
