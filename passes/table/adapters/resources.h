/* SPDX-License-Identifier: MIT */

/* Adapters for the passes on images, uniforms, shared memory and where variables live. */

#include "nir.h"

static inline bool
has_texture_offset(const nir_tex_instr *tex)
{
   return nir_tex_instr_src_index(tex, nir_tex_src_texture_offset) >= 0;
}

/* A bit for the slot of each texture of this kind that is only sampled, without residency. */
static inline unsigned
sampled_textures(nir_shader *shader, enum glsl_sampler_dim dim)
{
   unsigned slots = 0, others = 0;
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            const nir_tex_instr *tex =
               instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;
            if (!tex || tex->texture_index >= 32)
               continue;
            const bool sampled = dim == GLSL_SAMPLER_DIM_EXTERNAL
                                    ? tex->op == nir_texop_tex
                                    : tex->dest_type == nir_type_float32 && !tex->is_sparse;
            *(sampled && tex->sampler_dim == dim && !has_texture_offset(tex) ? &slots : &others) |=
               1u << tex->texture_index;
         }
      }
   }
   return slots & ~others;
}

/* Formats change what a lookup gives, so only external textures get them. `yuv` counts the layouts
 * from 1, and `colours` is BT.601, 709 or 2020.
 */
static inline void
convert_external(nir_lower_tex_options *o, unsigned slots, unsigned yuv, unsigned colours)
{
   unsigned *const layouts[] = {
      &o->lower_y_uv_external,    &o->lower_y_vu_external,    &o->lower_y_u_v_external,
      &o->lower_yx_xuxv_external, &o->lower_yx_xvxu_external, &o->lower_xy_uxvx_external,
      &o->lower_xy_vxux_external, &o->lower_ayuv_external,    &o->lower_xyuv_external,
      &o->lower_yuv_external,     &o->lower_yu_yv_external,   &o->lower_yv_yu_external,
      &o->lower_y41x_external,
   };
   *layouts[yuv - 1] = slots;
   o->bt709_external = o->yuv_full_range_external = colours == 709 ? slots : 0;
   o->bt2020_external = colours == 2020 ? slots : 0;
   u_foreach_bit(slot, o->bt2020_external)
      o->scale_factors[slot] = 64;
}

/* So does the state of a sampler. Only textures in the upper slots, which the fuzzer leaves
 * unbound, get one. */
static inline void
emulate_samplers(nir_lower_tex_options *o, unsigned slots)
{
   const uint8_t swizzles[2][4] = {{2, 4, 0, 5}, {3, 2, 1, 0}};
   o->saturate_s = o->saturate_t = o->saturate_r = o->swizzle_result = o->lower_srgb = slots;
   u_foreach_bit(slot, slots)
      memcpy(o->swizzles[slot], swizzles[slot % 2], sizeof(swizzles[0]));
}

/* And a result that the hardware packs. */
static inline enum nir_lower_tex_packing
pack_cubes(const nir_tex_instr *tex, UNUSED const void *data)
{
   if (tex->sampler_dim != GLSL_SAMPLER_DIM_CUBE || nir_tex_instr_is_query(tex) || tex->is_sparse ||
       tex->texture_index < 16 || has_texture_offset(tex))
      return nir_lower_tex_packing_none;
   return tex->is_array && !tex->is_shadow && tex->dest_type == nir_type_float32
             ? nir_lower_tex_packing_8
             : nir_lower_tex_packing_16;
}

/* A bit for each slot whose lookups all give plain texels of 32 bits, and with `floats` no
 * integers.
 */
static inline unsigned
plain_textures(nir_shader *shader, bool floats)
{
   unsigned slots = ~0u;
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            const nir_tex_instr *tex =
               instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;
            if (!tex || nir_tex_instr_is_query(tex) ||
                (tex->def.bit_size == 32 && !tex->is_sparse &&
                 (!floats || tex->dest_type == nir_type_float32)))
               continue;
            const int deref = nir_tex_instr_src_index(tex, nir_tex_src_texture_deref);
            const nir_variable *var =
               deref < 0 ? NULL
                         : nir_deref_instr_get_variable(nir_src_as_deref(tex->src[deref].src));
            slots &= ~(1u << (var ? var->data.binding : tex->texture_index) % 32);
         }
      }
   }
   return slots;
}

static inline bool
has_texture_offsets(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_tex && has_texture_offset(nir_instr_as_tex(instr)))
               return true;
         }
      }
   }
   return false;
}

static inline enum nir_lower_tex_packing
pack_all(const nir_tex_instr *tex, UNUSED const void *data)
{
   if (nir_tex_instr_is_query(tex) || tex->is_sparse || tex->def.bit_size != 32)
      return nir_lower_tex_packing_none;
   return tex->texture_index % 2 && !tex->is_shadow && tex->dest_type == nir_type_float32
             ? nir_lower_tex_packing_8
             : nir_lower_tex_packing_16;
}

/* `state` counts the kinds from 1. `variant` chooses the axes, and which channel goes where. */
static inline void
apply_one_state(nir_shader *shader, nir_lower_tex_options *o, unsigned state, unsigned variant)
{
   /* A state goes by a lookup's index, which this may change. */
   if (o->lower_index_to_offset && has_texture_offsets(shader))
      return;

   const unsigned most_slots = 0xeeeeeeee >> variant % 4;
   if (state == 1) {
      o->saturate_s = variant & 1 ? 0 : most_slots;
      o->saturate_t = variant & 2 ? 0 : most_slots >> 1;
      o->saturate_r = variant & 4 ? 0 : most_slots >> 2;
   }
   o->swizzle_result = state == 2 ? most_slots & plain_textures(shader, false) : 0;
   for (unsigned i = 0; i < 32 * 4; i++)
      o->swizzles[i / 4][i % 4] = (uint8_t)((variant + i / 4 + i % 4 * (1 + variant / 6)) % 6);
   o->lower_srgb = state == 3 ? most_slots & plain_textures(shader, true) : 0;
   o->lower_tex_packing_cb = state == 4 ? pack_all : NULL;
   o->lower_tg4_broadcom_swizzle = state == 5 && plain_textures(shader, false) == ~0u;
}

/* An offset counts texels of the level that is read, and the pass those of the first. */
static inline bool
may_lose_offset(const nir_instr *instr, UNUSED const void *data)
{
   const nir_tex_instr *tex = nir_instr_as_tex(instr);
   return tex->op == nir_texop_tg4 || tex->op == nir_texop_txf;
}

static inline void
lower_some_gradients(nir_lower_tex_options *options, unsigned kind, bool lower)
{
   bool *const kinds[] = {&options->lower_txd_cube_map, &options->lower_txd_3d,
                          &options->lower_txd_array, &options->lower_txd_shadow,
                          &options->lower_txd_clamp};
   *kinds[kind - 1] = lower;
}

static inline bool
adapt_nir_lower_tex(nir_shader *shader, bool txp, bool offsets, bool rect, bool txd, bool txs_lod,
                    bool txs_cube_array, bool implicit_lod, bool index_to_offset, bool shadow,
                    bool gathers, bool zero_width, bool sampler_state, unsigned yuv,
                    unsigned colours, bool packing, bool optimize_txd, bool one_d, bool amd,
                    unsigned txd_only, unsigned depth, unsigned state, unsigned variant,
                    bool callbacks)
{
   nir_lower_tex_options options;
   memset(&options, 0, sizeof(options));
   options.lower_txp = txp ? ~0u : 0;
   options.lower_txf_offset = options.lower_rect_offset = offsets;
   options.lower_rect = rect;
   options.lower_1d = one_d;
   options.lower_to_fragment_fetch_amd = amd;
   options.lower_txd = txd && !txd_only;
   if (txd_only)
      lower_some_gradients(&options, txd_only, txd);
   options.lower_txs_lod = txs_lod;
   options.lower_txs_cube_array = txs_cube_array;
   options.lower_invalid_implicit_lod = implicit_lod;
   options.lower_index_to_offset = index_to_offset;
   options.lower_1d_shadow = options.lower_txb_shadow_clamp = shadow;
   options.lower_tg4_offsets = gathers;
   options.lower_tg4_shadow_to_16bit = gathers && shadow && !packing; /* newer Mesa */
   options.lower_lod_zero_width = zero_width;
   options.lower_tex_packing_cb = packing ? pack_cubes : NULL;
   options.optimize_txd = optimize_txd; /* newer Mesa */
   options.lower_txp_array = callbacks;
   options.lower_offset_filter = callbacks ? may_lose_offset : NULL;

   if (state && !(gathers && shadow))
      apply_one_state(shader, &options, state, variant);
   const unsigned external = state ? 0 : sampled_textures(shader, GLSL_SAMPLER_DIM_EXTERNAL);
   if (yuv)
      convert_external(&options, external, yuv, colours);
   if (depth) {
      options.lower_sx10_external = depth == 10 ? external : 0; /* newer Mesa */
      options.lower_sx12_external = depth == 12 ? external : 0; /* newer Mesa */
   }
   if (sampler_state && !state) {
      const unsigned cubes = sampled_textures(shader, GLSL_SAMPLER_DIM_CUBE);
      emulate_samplers(&options, ((yuv ? 0 : external) | cubes) & 0xffff0000);
   }
   return nir_lower_tex(shader, &options);
}

static inline bool
adapt_nir_lower_image(nir_shader *shader, bool cube_size, bool samples_to_one, bool amd)
{
   const nir_lower_image_options options = {cube_size, amd, samples_to_one};
   return nir_lower_image(shader, &options);
}

static inline bool
is_sum(const nir_intrinsic_instr *atomic, UNUSED const void *data)
{
   return nir_intrinsic_atomic_op(atomic) == nir_atomic_op_iadd;
}

static inline bool
adapt_nir_lower_image_atomics_to_global(nir_shader *shader, bool only_sums)
{
   return nir_lower_image_atomics_to_global(shader, only_sums ? is_sum : NULL, NULL);
}

static inline bool
adapt_nir_opt_16bit_tex_image(nir_shader *shader, bool results, bool store_data, bool coordinates)
{
   const nir_alu_type types =
      (nir_alu_type)(results ? nir_type_float | nir_type_int | nir_type_uint : 0);
   struct nir_opt_tex_srcs_options sources = {~0u, 1u << nir_tex_src_coord | 1u << nir_tex_src_lod |
                                                      1u << nir_tex_src_offset};
   struct nir_opt_16bit_tex_image_options options = {
      .rounding_mode = nir_rounding_mode_rtne,
      .opt_tex_dest_types = types,
      .opt_image_dest_types = types,
      .opt_image_store_data = store_data,
      .opt_image_srcs = coordinates,
      .opt_srcs_options_count = coordinates,
      .opt_srcs_options = &sources,
   };
   return nir_opt_16bit_tex_image(shader, &options);
}

/* Coordinates get this size, and a level gets that of the coordinates. */
static inline bool
adapt_nir_legalize_16bit_sampler_srcs(nir_shader *shader, unsigned bit_size)
{
   nir_tex_src_type_constraints constraints;
   memset(constraints, 0, sizeof(constraints));
   constraints[nir_tex_src_coord].legalize_type = constraints[nir_tex_src_lod].legalize_type = true;
   constraints[nir_tex_src_coord].bit_size = (uint8_t)bit_size;
   constraints[nir_tex_src_lod].match_src = nir_tex_src_coord;
   return nir_legalize_16bit_sampler_srcs(shader, constraints);
}

static inline bool
adapt_nir_lower_printf(nir_shader *shader, unsigned max_buffer_size)
{
   const nir_lower_printf_options options = {.max_buffer_size = max_buffer_size};
   return nir_lower_printf(shader, &options);
}

/* A new constant with these upper bits stands for the dword of UBO 0 that the rest numbers. */
static inline uint32_t
dword_marker(void)
{
   return 0xd0d00000;
}

/* The offset is a sum, so that the load is not one that the pass should have inlined. */
static inline bool
reload_dword(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
   if (instr->type != nir_instr_type_load_const || instr->pass_flags)
      return false;
   nir_load_const_instr *constant = nir_instr_as_load_const(instr);
   const uint32_t dword = constant->value[0].u32 ^ dword_marker();
   if (dword > UINT16_MAX)
      return false;

   b->cursor = nir_before_instr(instr);
   nir_def *zero = nir_imm_int(b, 0);
   nir_intrinsic_instr *load = nir_intrinsic_instr_create(b->shader, nir_intrinsic_load_ubo);
   load->src[0] = nir_src_for_ssa(zero);
   load->src[1] = nir_src_for_ssa(nir_iadd(b, zero, nir_imm_int(b, (int)(4 * dword))));
   load->num_components = 1;
   nir_intrinsic_set_align(load, 4, 0);
   nir_intrinsic_set_range(load, ~0u);
   nir_def_init(&load->instr, &load->def, 1, 32);
   nir_builder_instr_insert(b, &load->instr);
   nir_def_replace(&constant->def, &load->def);
   return true;
}

/* Each of these dwords of UBO 0 is taken to hold the value. With `reload` each gets a value of its
 * own, which is then turned back into a load, so the shader must mean the same for any input.
 */
static inline bool
adapt_nir_inline_uniforms(nir_shader *shader, unsigned dwords, unsigned first_dword, unsigned value,
                          bool reload)
{
   uint32_t values[4];
   uint16_t offsets[4];
   for (unsigned i = 0; i < 4; i++) {
      values[i] = reload ? dword_marker() | (first_dword + i) : value;
      offsets[i] = (uint16_t)(first_dword + i);
   }
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block)
            instr->pass_flags = 1;
      }
   }
   const bool progress = nir_inline_uniforms(shader, dwords, values, offsets);
   if (reload && progress)
      nir_shader_instructions_pass(shader, reload_dword, nir_metadata_all, NULL);
   return progress;
}

/* In Mesa 26.1.6, a vec4 is never packed:
 * nir_lower_uniforms_to_ubo.c:77: "assert(!state->dword_packed)"
 */
static inline bool
adapt_nir_lower_uniforms_to_ubo(nir_shader *shader, bool dword_packed, bool load_vec4)
{
   return nir_lower_uniforms_to_ubo(shader, dword_packed && !load_vec4, load_vec4);
}

/* As a linker would, this keeps the new uniforms off the locations of the others. */
static inline bool
adapt_nir_lower_const_arrays_to_uniforms(nir_shader *shader, unsigned max_components)
{
   const bool progress = nir_lower_const_arrays_to_uniforms(shader, max_components);
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform) {
      if (progress && var->data.how_declared == nir_var_hidden && var->constant_initializer)
         var->data.location = -1;
   }
   return progress;
}

static inline int
size_in_bytes(const struct glsl_type *type, UNUSED bool bindless)
{
   return glsl_get_cl_size(type);
}

static inline bool
adapt_nir_lower_amul(nir_shader *shader)
{
   const nir_shader_compiler_options *own = shader->options;
   nir_shader_compiler_options options = *own;
   options.has_imul24 = true;
   shader->options = &options;
   const bool progress = nir_lower_amul(shader, size_in_bytes);
   shader->options = own;
   return progress;
}

static inline void
dwords_of(nir_def *def, unsigned *size, unsigned *alignment, nir_preamble_class *storage)
{
   *alignment = DIV_ROUND_UP(def->bit_size, 32);
   *size = *alignment * def->num_components;
   *storage = nir_preamble_class_general;
}

static inline float
cost_of_instr(nir_instr *instr, UNUSED const void *data)
{
   return instr->type == nir_instr_type_load_const || instr->type == nir_instr_type_undef ? 0 : 2;
}

static inline float
cost_of_rewrite(UNUSED nir_def *def, UNUSED const void *data)
{
   return 1;
}

/* A deref cannot be replaced by a load. */
static inline bool
is_deref(const nir_instr *instr, UNUSED const void *data)
{
   return instr->type == nir_instr_type_deref;
}

static inline bool
adapt_nir_opt_preamble(nir_shader *shader, unsigned storage)
{
   nir_opt_preamble_options options;
   memset(&options, 0, sizeof(options));
   options.def_size = dwords_of;
   options.preamble_storage_size[nir_preamble_class_general] = storage;
   options.instr_cost_cb = cost_of_instr;
   options.rewrite_cost_cb = cost_of_rewrite;
   options.avoid_instr_cb = is_deref;
   unsigned used[nir_preamble_num_classes] = {0};
   return nir_opt_preamble(shader, &options, used);
}

/* Both passes want whole chunks. */
static inline unsigned
round_shared_size(nir_shader *shader, unsigned chunk_size)
{
   shader->info.shared_size = ALIGN_POT(shader->info.shared_size, chunk_size);
   return shader->info.shared_size;
}

static inline bool
adapt_nir_zero_initialize_shared_memory(nir_shader *shader, unsigned chunk_size)
{
   const unsigned size = round_shared_size(shader, chunk_size);
   if (!size)
      return false;

   /* From here on, it is not the hardware that does so. */
   bool has_variables = false;
   nir_foreach_variable_with_modes(var, shader, nir_var_mem_shared)
      has_variables = true;
   shader->info.zero_initialize_shared_memory &= has_variables;
   return nir_zero_initialize_shared_memory(shader, size, chunk_size);
}

static inline bool
adapt_nir_clear_shared_memory(nir_shader *shader, unsigned chunk_size)
{
   return nir_clear_shared_memory(shader, round_shared_size(shader, chunk_size), chunk_size);
}

static inline bool
adapt_nir_lower_indirect_var_derefs_to_if_else_trees(nir_shader *shader)
{
   struct set *uniforms = _mesa_pointer_set_create(NULL);
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform)
      _mesa_set_add(uniforms, var);
   const bool progress = nir_lower_indirect_var_derefs_to_if_else_trees(shader, uniforms);
   _mesa_set_destroy(uniforms, NULL);
   return progress;
}

/* With a `variant` other than 0, each binding has a function and a swizzle of its own. */
static inline bool
adapt_nir_lower_tex_shadow(nir_shader *shader, bool fixed_point, unsigned variant, unsigned states)
{
   enum compare_func functions[32];
   nir_lower_tex_shadow_swizzle swizzles[32];
   for (unsigned i = 0; i < 32; i++) {
      const unsigned first = variant ? variant / 8 + i : 0;
      const nir_lower_tex_shadow_swizzle swizzle = {first % 6, (first + 1) % 6, (first + 2) % 6,
                                                    (first + 3) % 6};
      functions[i] = variant ? (enum compare_func)((variant + i) % 8) : COMPARE_FUNC_LEQUAL;
      swizzles[i] = swizzle;
   }
   return nir_lower_tex_shadow(shader, states, functions, swizzles, fixed_point);
}
