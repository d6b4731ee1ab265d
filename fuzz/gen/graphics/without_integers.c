/* SPDX-License-Identifier: MIT */

/* Shaders for hardware that keeps integers and Booleans as floats, as OpenGL ES 2 allows. Every
 * number is a small multiple of a quarter, so that nothing rounds.
 */

#include "fuzz/gen/graphics/graphics.h"
#include "fuzz/sample.h"

#define NUM_INPUTS 3
#define MAX_DEPTH 3

struct maker {
   nir_builder b;
   struct nc_byte_stream *stream;
   unsigned width;
   bool compares_vectors;
   nir_def *inputs[NUM_INPUTS];
};

static nir_def *any_integer(struct maker *m, unsigned depth);
static nir_def *any_boolean(struct maker *m, unsigned depth);

static nir_def *
shuffled(struct maker *m, nir_def *def)
{
   unsigned lanes[4];
   const unsigned first = nc_one_in(m->stream, 4) ? nc_choose(m->stream, 4) : 0;
   for (unsigned i = 0; i < m->width; i++)
      lanes[i] = (first + i) % def->num_components;
   return nir_swizzle(&m->b, def, lanes, m->width);
}

static nir_def *
any_input(struct maker *m)
{
   return shuffled(m, nc_pick(m->stream, m->inputs));
}

/* A float that is whole already, or that only looks so. */
static nir_def *
any_float(struct maker *m)
{
   static const nir_op roundings[] = {nir_op_ffloor, nir_op_fceil, nir_op_ftrunc,
                                      nir_op_fround_even};
   nir_builder *b = &m->b;
   nir_def *x = nir_fneg(b, any_input(m));
   const unsigned how = nc_choose(m->stream, 5);
   if (how == 4) {
      nir_def *constant = nir_imm_float(b, 0.25f * (float)nc_choose(m->stream, 8));
      return nc_one_in(m->stream, 2) ? nir_fadd(b, constant, x) : nir_fadd(b, x, constant);
   }
   if (how < 2)
      return how ? nir_build_alu1(b, nc_pick(m->stream, roundings), x) : x;

   nir_def *part = nir_ffract(b, shuffled(m, nc_one_in(m->stream, 4) ? any_input(m) : x));
   part = (nc_one_in(m->stream, 8) ? nir_fabs : nir_fneg)(b, shuffled(m, part));
   part = shuffled(m, part);
   x = shuffled(m, x);
   return how == 2 ? nir_fadd(b, x, part) : nir_fadd(b, part, x);
}

static nir_def *
integer_constant(struct maker *m)
{
   nir_const_value lanes[4];
   for (unsigned i = 0; i < m->width; i++)
      lanes[i] = nir_const_value_for_int((int)nc_choose(m->stream, 11) - 4, 32);
   return nir_build_imm(&m->b, m->width, 32, lanes);
}

/* One of two, by a select or by a phi. */
static nir_def *
either(struct maker *m, nir_def *(*make)(struct maker *, unsigned), unsigned depth)
{
   nir_builder *b = &m->b;
   nir_def *condition = any_boolean(m, depth);
   const bool branches = nc_one_in(m->stream, 3);
   nir_if *nif = branches ? nir_push_if(b, nir_channel(b, condition, 0)) : NULL;
   nir_def *first = make(m, depth);
   if (nif)
      nir_push_else(b, nif);
   nir_def *second = make(m, depth);
   if (!nif)
      return nir_bcsel(b, condition, first, second);
   nir_pop_if(b, nif);
   return nir_if_phi(b, first, second);
}

static nir_def *
any_integer(struct maker *m, unsigned depth)
{
   static const nir_op on_signed[] = {nir_op_iadd, nir_op_isub, nir_op_imul, nir_op_imin,
                                      nir_op_imax};
   nir_builder *b = &m->b;
   const unsigned what = nc_choose(m->stream, depth ? 12 : 4);
   if (what < 2)
      return nir_f2i32(b, any_float(m));
   if (what < 4)
      return what == 2 ? integer_constant(m) : nir_f2u32(b, nir_fabs(b, any_input(m)));
   if (what < 6)
      return what == 4 ? nir_b2i32(b, any_boolean(m, depth - 1))
                       : either(m, any_integer, depth - 1);

   nir_def *x = any_integer(m, depth - 1);
   if (what == 6)
      return nc_one_in(m->stream, 2)
                ? nir_ineg(b, x)
                : nir_idiv(b, x, nir_imm_int(b, nc_one_in(m->stream, 2) ? -2 : 4));
   nir_def *y = any_integer(m, depth - 1);
   if (what == 7) {
      x = nir_iabs(b, x);
      return (nc_one_in(m->stream, 2) ? nir_umin : nir_umax)(b, x, nir_iabs(b, y));
   }
   if (what == 8) {
      const nir_op op = nc_one_in(m->stream, 2) ? nir_op_i32csel_gt : nir_op_i32csel_ge;
      return nir_build_alu3(b, op, x, y, integer_constant(m));
   }
   return nir_build_alu2(b, nc_pick(m->stream, on_signed), x, y);
}

static nir_def *
comparison(struct maker *m, unsigned depth)
{
   static const nir_op of_floats[] = {nir_op_flt, nir_op_fge, nir_op_feq, nir_op_fneu};
   static const nir_op of_integers[] = {nir_op_ilt, nir_op_ige, nir_op_ieq, nir_op_ine};
   nir_builder *b = &m->b;
   const unsigned what = nc_choose(m->stream, m->compares_vectors ? 5 : 4);
   nir_def *x = what ? any_integer(m, depth) : any_float(m);
   nir_def *y = what ? any_integer(m, depth) : any_float(m);
   if (what == 1) {
      x = nir_iabs(b, x);
      return (nc_one_in(m->stream, 2) ? nir_ult : nir_uge)(b, x, nir_iabs(b, y));
   }
   if (what == 4)
      return shuffled(m, (nc_one_in(m->stream, 2) ? nir_ball_iequal : nir_bany_inequal)(b, x, y));
   return nir_build_alu2(b, (what ? of_integers : of_floats)[nc_choose(m->stream, 4)], x, y);
}

static nir_def *
any_boolean(struct maker *m, unsigned depth)
{
   static const nir_op ops[] = {nir_op_iand, nir_op_ior, nir_op_ixor, nir_op_ieq, nir_op_ine};
   nir_builder *b = &m->b;
   const unsigned what = nc_choose(m->stream, depth ? 9 : 4);
   if (what < 3)
      return comparison(m, depth ? depth - 1 : 0);
   if (what == 3) {
      nir_const_value lanes[4] = {0};
      for (unsigned i = 0; i < m->width; i++)
         lanes[i].b = nc_one_in(m->stream, 2);
      return nir_build_imm(b, m->width, 1, lanes);
   }
   if (what == 4)
      return either(m, any_boolean, depth - 1);

   nir_def *x = any_boolean(m, depth - 1);
   if (what == 5)
      return nir_inot(b, x);
   nir_def *y = any_boolean(m, depth - 1);
   if (what == 6)
      return nir_vector_insert_imm(b, x, nir_channel(b, y, 0), m->width - 1);
   return nir_build_alu2(b, nc_pick(m->stream, ops), x, y);
}

static nir_def *
load_quarters(struct maker *m, unsigned index)
{
   nir_builder *b = &m->b;
   nir_def *x = nir_load_var(b, nir_create_variable_with_location(b->shader, nir_var_shader_in,
                                                                  VERT_ATTRIB_GENERIC0 + index,
                                                                  glsl_vec4_type()));
   /* Inputs are often whole, and alike. */
   x = nir_fadd_imm(b, nir_fmul_imm(b, x, 3), -5.0 * index);
   x = nir_fmin(b, x, nir_imm_float(b, 23));
   x = nir_fmax(b, x, nir_imm_float(b, -23));
   return nir_fmul_imm(b, nir_ffloor(b, x), 0.25);
}

/* Its result is only stored, as it is no multiple of a quarter. A deref would be an integer. */
static nir_def *
lookup(struct maker *m)
{
   nir_builder *b = &m->b;
   const struct glsl_type *type =
      glsl_sampler_type(GLSL_SAMPLER_DIM_2D, false, false, GLSL_TYPE_FLOAT);
   nir_variable_create(b->shader, nir_var_uniform, type, "texture");
   b->shader->info.num_textures = 1;
   BITSET_SET(b->shader->info.textures_used, 0);
   BITSET_SET(b->shader->info.samplers_used, 0);
   nir_tex_instr *tex = nir_tex_instr_create(b->shader, 2);
   tex->op = nir_texop_txl;
   tex->sampler_dim = GLSL_SAMPLER_DIM_2D;
   tex->dest_type = nir_type_float32;
   tex->coord_components = 2;
   tex->src[0] = nir_tex_src_for_ssa(nir_tex_src_coord, nir_trim_vector(b, m->inputs[1], 2));
   tex->src[1] = nir_tex_src_for_ssa(nir_tex_src_lod, nir_imm_float(b, 0));
   nir_def_init(&tex->instr, &tex->def, 4, 32);
   nir_builder_instr_insert(b, &tex->instr);
   return &tex->def;
}

void
nc_generate_without_integers(struct nc_pipeline *pipeline, struct nc_byte_stream *stream,
                             const char *focus)
{
   const nir_shader_compiler_options *options =
      nc_target_options(pipeline->target, MESA_SHADER_VERTEX);
   struct maker m = {
      .b = nir_builder_init_simple_shader(MESA_SHADER_VERTEX, options, "generated"),
      .stream = stream,
      .width = 1 + nc_choose(stream, 4),
      /* nir_lower_bool_to_float.c: "vector comparisons should be lowered" */
      .compares_vectors = !strcmp(focus, "nir_lower_int_to_float"),
   };
   nir_builder *b = &m.b;
   nc_set_float_controls(b, nir_fp_no_fast_math);
   ralloc_steal(pipeline->mem_ctx, b->shader);
   b->shader->info.internal = false;
   pipeline->stages->shader = b->shader;

   for (unsigned i = 0; i < NUM_INPUTS; i++)
      m.inputs[i] = load_quarters(&m, i);
   nir_store_var(b,
                 nir_create_variable_with_location(b->shader, nir_var_shader_out, VARYING_SLOT_POS,
                                                   glsl_vec4_type()),
                 m.inputs[0], 0xf);
   if (nc_one_in(stream, 6)) {
      nir_store_var(b,
                    nir_create_variable_with_location(b->shader, nir_var_shader_out,
                                                      VARYING_SLOT_VAR0, glsl_vec4_type()),
                    lookup(&m), 0xf);
   }

   for (unsigned i = 1 + nc_choose(stream, 3); i; i--) {
      const unsigned depth = nc_choose(stream, MAX_DEPTH + 1);
      nir_def *result = nc_one_in(stream, 3)   ? nir_b2f32(b, any_boolean(&m, depth))
                        : nc_one_in(stream, 4) ? nir_u2f32(b, nir_iabs(b, any_integer(&m, depth)))
                                               : nir_i2f32(b, any_integer(&m, depth));
      nir_variable *output = nir_create_variable_with_location(
         b->shader, nir_var_shader_out, VARYING_SLOT_VAR0 + i, glsl_vec_type(m.width));
      /* A zero that was an integer may get either sign. */
      nir_store_var(b, output, nir_fadd_imm(b, result, 0.5), ~0u);
   }
}
