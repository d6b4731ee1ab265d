/* SPDX-License-Identifier: MIT */

/* The colour of a texture whose Y, Cb and Cr lie in planes, by ITU-T H.273. */

#include "passes/table/specifications/specifications.h"

#include "nir_builder.h"

/* Where Y, Cb, Cr and alpha are: a plane and a channel each. Without alpha a colour is opaque. */
#define LAYOUT(name, places)                                                                       \
   {                                                                                               \
      offsetof(nir_lower_tex_options, lower_##name##_external), places                             \
   }
static const struct layout {
   size_t textures;
   const char *places;
} layouts[] = {
   LAYOUT(y_uv, "0x1x1y"),    LAYOUT(y_vu, "0x1y1x"),    LAYOUT(y_u_v, "0x1x2x"),
   LAYOUT(yx_xuxv, "0x1y1w"), LAYOUT(yx_xvxu, "0x1w1y"), LAYOUT(xy_uxvx, "0y1x1z"),
   LAYOUT(xy_vxux, "0y1z1x"), LAYOUT(ayuv, "0z0y0x0w"),  LAYOUT(xyuv, "0z0y0x"),
   LAYOUT(yuv, "0x0y0z"),     LAYOUT(yu_yv, "0y0z0x"),   LAYOUT(yv_yu, "0z0y0x"),
   LAYOUT(y41x, "0y0x0z0w"),
};

static unsigned
textures_of(const struct layout *layout, const nir_lower_tex_options *options)
{
   return *(const unsigned *)((const char *)options + layout->textures);
}

unsigned
nc_yuv_textures(const nir_lower_tex_options *options)
{
   unsigned textures = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(layouts); i++)
      textures |= textures_of(&layouts[i], options);
   return textures;
}

/* A Mesa without this header has tables of rounded coefficients, and only for 8 bits. */
#if __has_include("util/u_ycbcr.h")

static nir_def *
sample_place(nir_builder *b, const nir_tex_instr *tex, const char *place, float scale)
{
   nir_def *number = nir_imm_int(b, place[0] - '0');
   nir_tex_instr *plane = nir_instr_as_tex(nir_instr_clone(b->shader, &tex->instr));
   plane->sampler_dim = GLSL_SAMPLER_DIM_2D;
   nir_builder_instr_insert(b, &plane->instr);
   nir_tex_instr_add_src(plane, nir_tex_src_plane, number);
   nir_def *value = nir_channel(b, &plane->def, strcspn("xyzw", (char[]){place[1], 0}));
   return scale ? nir_fmul_imm(b, value, scale) : value;
}

/* To 0..1 for luma, and to -0.5..0.5 for chroma. More than 8 bits are the low ones of 16. */
static nir_def *
expand_range(nir_builder *b, nir_def *sample, bool is_luma, unsigned bits, bool is_full)
{
   const double step = 1 << (bits - 8);
   const double zero = !is_luma ? 128 * step : is_full ? 0 : 16 * step;
   const double span = is_full ? (1 << bits) - 1 : (is_luma ? 219 : 224) * step;
   nir_def *code = nir_fmul_imm(b, sample, bits == 8 ? UINT8_MAX : UINT16_MAX);
   return nir_fmul_imm(b, nir_fadd_imm(b, code, -zero), 1 / span);
}

nir_def *
nc_sample_yuv(nir_builder *b, const nir_tex_instr *tex, unsigned slot,
              const nir_lower_tex_options *options)
{
   const unsigned bit = BITFIELD_BIT(slot);
   const struct layout *layout = layouts;
   while (!(textures_of(layout, options) & bit))
      layout++;

   const unsigned bits = options->lower_sx10_external & bit   ? 10
                         : options->lower_sx12_external & bit ? 12
                                                              : 8;
   const float scale = options->scale_factors[slot];
   nir_def *ycbcr[3];
   for (size_t i = 0; i < 3; i++) {
      ycbcr[i] = expand_range(b, sample_place(b, tex, layout->places + 2 * i, scale), !i, bits,
                              options->yuv_full_range_external & bit);
   }

   const bool bt709 = options->bt709_external & bit, bt2020 = options->bt2020_external & bit;
   const double kr = bt709 ? 0.2126 : bt2020 ? 0.2627 : 0.299;
   const double kb = bt709 ? 0.0722 : bt2020 ? 0.0593 : 0.114;
   nir_def *red = nir_fmul_imm(b, ycbcr[2], 2 * (1 - kr));
   nir_def *blue = nir_fmul_imm(b, ycbcr[1], 2 * (1 - kb));
   nir_def *green = nir_fadd(b, nir_fmul_imm(b, red, -kr / (1 - kr - kb)),
                             nir_fmul_imm(b, blue, -kb / (1 - kr - kb)));
   nir_def *alpha =
      layout->places[6] ? sample_place(b, tex, layout->places + 6, scale) : nir_imm_float(b, 1);
   nir_def *rgb = nir_fadd(b, nir_vec3(b, red, green, blue), ycbcr[0]);
   /* A colour is undefined as a whole if one plane's sample is. */
   nir_def *colour = nir_vector_insert_imm(b, nir_pad_vec4(b, rgb), alpha, 3);
   return nir_ffma(b, nir_channel(b, rgb, 1), nir_imm_float(b, 0), colour);
}

#else

nir_def *
nc_sample_yuv(UNUSED nir_builder *b, UNUSED const nir_tex_instr *tex, UNUSED unsigned slot,
              UNUSED const nir_lower_tex_options *options)
{
   return NULL;
}

#endif
