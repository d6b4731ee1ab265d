/* SPDX-License-Identifier: MIT */

/* The state of a sampler or a view that a pass moves into the shader. As in OpenGL, a texel is
 * unpacked, then decoded from sRGB, and then swizzled.
 */

#include "passes/table/specifications/specifications.h"

#include "nir_builder.h"
#include "nir_builtin_builder.h"
#include "nir_format_convert.h"

struct walk {
   const void *state;
   enum nc_specified (*specify)(nir_builder *b, nir_tex_instr *tex, const void *state);
   enum nc_specified result;
};

static bool
visit(nir_builder *b, nir_instr *instr, void *data)
{
   struct walk *walk = data;
   if (instr->type != nir_instr_type_tex)
      return false;
   b->cursor = nir_before_instr(instr);
   const enum nc_specified result = walk->specify(b, nir_instr_as_tex(instr), walk->state);
   walk->result = MAX2(walk->result, result);
   return result != NC_SPECIFIED_SAME;
}

static enum nc_specified
specify_lookups(nir_shader *shader, struct walk walk)
{
   nir_shader_instructions_pass(shader, visit, nir_metadata_none, &walk);
   return walk.result;
}

static nir_def *
source_of(const nir_tex_instr *tex, nir_tex_src_type type)
{
   const int index = nir_tex_instr_src_index(tex, type);
   return index < 0 ? NULL : tex->src[index].src.ssa;
}

static unsigned
binding_of(const nir_tex_instr *tex, nir_tex_src_type deref_type)
{
   const nir_def *deref = source_of(tex, deref_type);
   const nir_variable *var =
      deref ? nir_deref_instr_get_variable(nir_instr_as_deref(nir_def_instr(deref))) : NULL;
   return var ? var->data.binding : tex->texture_index;
}

static bool
has_slot(unsigned mask, unsigned slot)
{
   return slot < 32 && (mask >> slot & 1);
}

/* GL_CLAMP applies after the projector and the offset, which counts texels of the first level. The
 * level comes from the coordinate as it was.
 */
static bool
clamp_coordinate(nir_builder *b, nir_tex_instr *tex, unsigned axes)
{
   const bool is_implicit = nir_tex_instr_has_implicit_derivative(tex);
   if (tex->op == nir_texop_lod || source_of(tex, nir_tex_src_coord)->bit_size != 32 ||
       (is_implicit && (tex->op == nir_texop_tg4 || !nir_shader_supports_implicit_lod(b->shader))))
      return false;

   const bool in_texels = tex->sampler_dim == GLSL_SAMPLER_DIM_RECT;
   const unsigned count = tex->coord_components - tex->is_array;
   nir_def *size = nir_i2f32(b, nir_get_texture_size(b, tex));
   nir_def *projector = nir_steal_tex_src(tex, nir_tex_src_projector);
   nir_def *offset = nir_steal_tex_src(tex, nir_tex_src_offset);
   if (projector && tex->is_shadow) {
      nir_def *reference = nir_steal_tex_src(tex, nir_tex_src_comparator);
      nir_tex_instr_add_src(tex, nir_tex_src_comparator, nir_fdiv(b, reference, projector));
   }

   nir_def *coord = nir_steal_tex_src(tex, nir_tex_src_coord), *clamped = coord;
   for (unsigned i = 0; i < count; i++) {
      nir_def *extent = nir_channel(b, size, MIN2(i, size->num_components - 1u));
      nir_def *x = nir_channel(b, coord, i);
      if (projector)
         x = nir_fdiv(b, x, projector);
      if (offset) {
         nir_def *texels = nir_i2f32(b, nir_channel(b, offset, i));
         x = nir_fadd(b, x, in_texels ? texels : nir_fdiv(b, texels, extent));
      }
      coord = nir_vector_insert_imm(b, coord, x, i);
      if (axes >> i & 1)
         x = in_texels ? nir_fclamp(b, x, nir_imm_float(b, 0), extent) : nir_fsat(b, x);
      clamped = nir_vector_insert_imm(b, clamped, x, i);
   }

   nir_tex_instr_add_src(tex, nir_tex_src_coord, coord);
   if (tex->op == nir_texop_tex) {
      nir_tex_instr_add_src(tex, nir_tex_src_ddx, nir_ddx(b, nir_trim_vector(b, coord, count)));
      nir_tex_instr_add_src(tex, nir_tex_src_ddy, nir_ddy(b, nir_trim_vector(b, coord, count)));
      tex->op = nir_texop_txd;
   } else if (tex->op == nir_texop_txb) {
      nir_def *lod = nir_get_texture_lod(b, tex);
      nir_def *bias = nir_f2f32(b, nir_steal_tex_src(tex, nir_tex_src_bias));
      nir_tex_instr_add_src(tex, nir_tex_src_lod, nir_fadd(b, lod, bias));
      tex->op = nir_texop_txl;
   }
   nir_src_rewrite(&tex->src[nir_tex_instr_src_index(tex, nir_tex_src_coord)].src, clamped);
   return true;
}

static nir_def *
unpack(nir_builder *b, nir_def *words, nir_alu_type type, enum nir_lower_tex_packing packing)
{
   if (packing == nir_lower_tex_packing_8)
      return nir_unpack_unorm_4x8(b, nir_channel(b, words, 0));
   nir_def *halves = nir_extract_bits(b, &words, 1, 0, words->num_components, 16);
   return nir_type_convert(b, halves, nir_alu_type_get_base_type(type) | 16, type,
                           nir_rounding_mode_undef);
}

static nir_def *
decode_srgb(nir_builder *b, nir_def *texel)
{
   nir_def *rgb = nir_format_srgb_to_linear(b, nir_trim_vector(b, texel, 3));
   return nir_vector_insert_imm(b, nir_pad_vec4(b, rgb), nir_channel(b, texel, 3), 3);
}

/* Past the four channels come zero and one. */
static nir_def *
swizzle(nir_builder *b, nir_def *texel, bool is_float, const uint8_t *choices, unsigned count)
{
   nir_def *channels[4];
   for (unsigned i = 0; i < count; i++) {
      channels[i] = choices[i] < 4 ? nir_channel(b, texel, choices[i])
                    : is_float     ? nir_imm_float(b, (float)(choices[i] - 4))
                                   : nir_imm_int(b, choices[i] - 4);
   }
   return nir_vec(b, channels, count);
}

static nir_def *
swizzle_lookup(nir_builder *b, nir_tex_instr *tex, nir_def *result, const uint8_t choices[4])
{
   const bool is_float = tex->dest_type == nir_type_float32;
   if (tex->op != nir_texop_tg4)
      return swizzle(b, result, is_float, choices, 4);

   const uint8_t choice = choices[tex->component];
   if (choice >= 4)
      return nir_replicate(b, swizzle(b, result, is_float, &choice, 1), 4);
   tex->component = choice;
   return result;
}

/* What the options ask for one lookup. */
struct lookup_state {
   unsigned slot, clamped_axes;
   enum nir_lower_tex_packing packing;
   bool planes, srgb, swizzle, reorder;
};

static struct lookup_state
state_of(const nir_tex_instr *tex, const nir_lower_tex_options *options)
{
   const unsigned slot = binding_of(tex, nir_tex_src_texture_deref);
   const bool reads = !nir_tex_instr_is_query(tex);
   struct lookup_state state = {
      .slot = slot,
      .planes = has_slot(nc_yuv_textures(options), slot),
      .srgb = reads && !tex->is_shadow && has_slot(options->lower_srgb, slot),
      .swizzle = reads && !(tex->is_shadow && tex->is_new_style_shadow) &&
                 has_slot(options->swizzle_result, slot),
      .reorder = tex->op == nir_texop_tg4 && options->lower_tg4_broadcom_swizzle,
   };
   if (options->lower_tex_packing_cb && (reads || tex->op == nir_texop_lod))
      state.packing = options->lower_tex_packing_cb(tex, options->lower_tex_packing_data);
   if (nir_tex_instr_need_sampler(tex) && source_of(tex, nir_tex_src_coord)) {
      state.clamped_axes = has_slot(options->saturate_s, tex->sampler_index) |
                           has_slot(options->saturate_t, tex->sampler_index) << 1 |
                           has_slot(options->saturate_r, tex->sampler_index) << 2;
   }
   return state;
}

/* No driver asks for these together, and nir.h does not say what would come of it. */
static bool
is_open(nir_tex_instr *tex, const struct lookup_state *state)
{
   const bool converts = state->packing || state->srgb || state->swizzle || state->reorder;
   if (state->planes && (converts || state->clamped_axes))
      return true;
   if ((state->planes || state->swizzle) && state->slot != tex->texture_index)
      return true;
   if (tex->op == nir_texop_tg4 &&
       (state->srgb || ((state->reorder || state->packing) &&
                        (tex->is_shadow || nir_tex_instr_has_explicit_tg4_offsets(tex)))))
      return true;
   return (converts || state->planes) && (tex->def.bit_size != 32 || tex->is_sparse);
}

static enum nc_specified
apply_state(nir_builder *b, nir_tex_instr *tex, const void *data)
{
   const nir_lower_tex_options *options = data;
   const struct lookup_state state = state_of(tex, options);
   if (!state.planes && !state.clamped_axes && !state.packing && !state.srgb && !state.swizzle &&
       !state.reorder)
      return NC_SPECIFIED_SAME;
   if (is_open(tex, &state) ||
       (state.clamped_axes && !clamp_coordinate(b, tex, state.clamped_axes)))
      return NC_SPECIFIED_OPEN;

   nir_tex_instr *plain = nir_instr_as_tex(nir_instr_clone(b->shader, &tex->instr));
   nir_builder_instr_insert(b, &plain->instr);
   nir_def *result = state.planes ? nc_sample_yuv(b, tex, state.slot, options) : &plain->def;
   if (!result)
      return NC_SPECIFIED_OPEN;
   if (state.packing)
      result = unpack(b, result, tex->dest_type, state.packing);
   if (state.srgb)
      result = decode_srgb(b, result);
   if (state.swizzle)
      result = swizzle_lookup(b, plain, result, options->swizzles[state.slot]);
   if (state.reorder)
      result = nir_swizzle(b, result, (unsigned[]){2, 3, 1, 0}, 4);
   nir_def_replace(&tex->def, result);
   return NC_SPECIFIED_REWRITTEN;
}

enum nc_specified
nc_specify_nir_lower_tex(nir_shader *shader, const nir_lower_tex_options *options)
{
   return specify_lookups(shader, (struct walk){options, .specify = apply_state});
}

struct comparisons {
   unsigned count;
   const enum compare_func *functions;
   const nir_lower_tex_shadow_swizzle *swizzles;
   bool is_fixed_point;
};

/* The filtered depth is compared, and not each texel. A depth texture's colour is (d, 0, 0, 1). */
static enum nc_specified
compare_in_shader(nir_builder *b, nir_tex_instr *tex, const void *data)
{
   const struct comparisons *state = data;
   if (!tex->is_shadow || (tex->op != nir_texop_tex && tex->op != nir_texop_txb &&
                           tex->op != nir_texop_txl && tex->op != nir_texop_txd))
      return NC_SPECIFIED_SAME;
   if (tex->is_sparse || tex->def.bit_size != 32)
      return NC_SPECIFIED_OPEN;

   nir_def *reference = nir_steal_tex_src(tex, nir_tex_src_comparator);
   if (source_of(tex, nir_tex_src_projector))
      reference = nir_fdiv(b, reference, source_of(tex, nir_tex_src_projector));
   if (state->is_fixed_point)
      reference = nir_fsat(b, reference);

   const unsigned slot = binding_of(tex, nir_tex_src_sampler_deref),
                  count = tex->def.num_components;
   nir_tex_instr *plain = nir_instr_as_tex(nir_instr_clone(b->shader, &tex->instr));
   plain->is_shadow = plain->is_new_style_shadow = false;
   plain->def.num_components = 4;
   nir_builder_instr_insert(b, &plain->instr);

   nir_def *result = nir_replicate(b, nir_imm_float(b, 1), count);
   if (slot < state->count) {
      const nir_lower_tex_shadow_swizzle s = state->swizzles[slot];
      nir_def *passes =
         nir_compare_func(b, state->functions[slot], reference, nir_channel(b, &plain->def, 0));
      nir_def *colour =
         nir_vector_insert_imm(b, nir_imm_vec4(b, 0, 0, 0, 1), nir_b2f32(b, passes), 0);
      result = swizzle(b, colour, true,
                       (uint8_t[]){s.swizzle_r, s.swizzle_g, s.swizzle_b, s.swizzle_a}, count);
   }
   nir_def_replace(&tex->def, result);
   return NC_SPECIFIED_REWRITTEN;
}

enum nc_specified
nc_specify_nir_lower_tex_shadow(nir_shader *shader, unsigned num_states,
                                const enum compare_func *functions,
                                const nir_lower_tex_shadow_swizzle *swizzles, bool is_fixed_point)
{
   const struct comparisons state = {num_states, functions, swizzles, is_fixed_point};
   return specify_lookups(shader, (struct walk){&state, .specify = compare_in_shader});
}

static enum nc_specified
read_depth(UNUSED nir_builder *b, nir_tex_instr *tex, const void *textures)
{
   if (!tex->is_shadow || !has_slot(*(const unsigned *)textures, tex->texture_index % 32) ||
       !nir_steal_tex_src(tex, nir_tex_src_comparator))
      return NC_SPECIFIED_SAME;
   tex->is_shadow = false;
   return NC_SPECIFIED_REWRITTEN;
}

enum nc_specified
nc_specify_nir_remove_tex_shadow(nir_shader *shader, unsigned textures)
{
   return specify_lookups(shader, (struct walk){&textures, .specify = read_depth});
}
