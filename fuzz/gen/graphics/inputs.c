/* SPDX-License-Identifier: MIT */

/* Reading a stage's inputs, and the arithmetic on them that a linker may move between stages. */

#include "fuzz/gen/graphics/graphics.h"

nir_def *
nc_gen_reshape(struct nc_gen *g, struct nc_operand value, unsigned bit_size, unsigned width)
{
   const unsigned given = value.def->num_components;
   const unsigned first = given > width ? nc_choose(g->stream, given - width + 1) : 0;
   unsigned swizzle[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < width; i++)
      swizzle[i] = (first + i) % given;
   return nir_convert_to_bit_size(&g->b, nir_swizzle(&g->b, value.def, swizzle, width), value.kind,
                                  bit_size);
}

/* A patch is given at least as many vertices as its control shader gives out. */
nir_def *
nc_gen_any_vertex(struct nc_gen *g)
{
   const shader_info *info = &g->b.shader->info;
   if (info->stage == MESA_SHADER_VERTEX || info->stage == MESA_SHADER_FRAGMENT)
      return NULL;
   if (info->stage == MESA_SHADER_TESS_CTRL && !nc_one_in(g->stream, 2))
      return nc_gen_load_system_value(g, SYSTEM_VALUE_INVOCATION_ID);

   const unsigned count = info->stage == MESA_SHADER_GEOMETRY ? info->gs.vertices_in
                                                              : g->stage->pipeline->patch_vertices;
   return count > 1 && nc_one_in(g->stream, 4) ? nc_gen_index(g, count, 32)
                                               : nir_imm_int(&g->b, nc_choose(g->stream, count));
}

static struct nc_operand
load_part(struct nc_gen *g, const struct nc_varying *input, nir_deref_instr *whole)
{
   nir_deref_instr *leaf = nc_gen_any_leaf(g, input, whole);
   return (struct nc_operand){nir_load_deref(&g->b, leaf), nc_gen_kind_of_type(leaf->type),
                              input->rounded};
}

static struct nc_operand
load_input(struct nc_gen *g, const struct nc_varying *input)
{
   return load_part(g, input, nc_gen_varying_deref(&g->b, input, nc_gen_any_vertex(g)));
}

static const struct nc_varying *
pick_input(struct nc_gen *g)
{
   const struct nc_varyings *inputs = &g->stage->inputs;
   return inputs->count ? &inputs->list[nc_choose(g->stream, inputs->count)] : NULL;
}

struct nc_operand
nc_gen_any_input(struct nc_gen *g)
{
   const struct nc_varying *input = pick_input(g);
   if (input)
      return load_input(g, input);
   if (!g->stage->pipeline->has_payload || nc_gen_which_stage(g) != MESA_SHADER_MESH)
      return (struct nc_operand){0};

   const bool results = nc_one_in(g->stream, 2);
   nir_deref_instr *part = nc_gen_payload(g, nc_gen_index(g, NC_GEN_MESH_VERTICES, 32), results);
   return (struct nc_operand){nir_load_deref(&g->b, part), nir_type_int, results};
}

nir_def *
nc_gen_stage_input(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   const struct nc_varyings *inputs = &g->stage->inputs;
   const unsigned first = nc_choose(g->stream, inputs->count);
   for (unsigned i = 0; i < inputs->count; i++) {
      const struct nc_varying *input = &inputs->list[(first + i) % inputs->count];
      const struct glsl_type *leaf = glsl_without_array_or_matrix(input->type);
      if (!input->rounded && !glsl_type_is_struct(leaf) && nc_gen_kind_of_type(leaf) == kind &&
          (kind != nir_type_float || glsl_get_bit_size(leaf) <= bit_size))
         return nc_gen_reshape(g, load_input(g, input), bit_size, width);
   }
   return nc_gen_uniform_at(g, g->invocation, kind, bit_size, width);
}

void
nc_gen_read_input(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const struct nc_varying *input = pick_input(g);
   struct nc_operand value;
   if (input && nc_one_in(g->stream, 6)) {
      nir_deref_instr *copy =
         nir_build_deref_var(b, nir_local_variable_create(b->impl, input->type, "copy"));
      nir_copy_deref(b, copy, nc_gen_varying_deref(b, input, nc_gen_any_vertex(g)));
      value = load_part(g, input, copy);
   } else {
      value = nc_gen_any_input(g);
   }
   if (!value.def)
      return;

   if (nc_one_in(g->stream, 3))
      value.def = nc_gen_reshape(g, value, value.def->bit_size,
                                 1 + nc_choose(g->stream, value.def->num_components));
   nc_gen_keep(g, value);
}

/* Of a triangle's three vertices, as an evaluation shader does it. */
static struct nc_operand
interpolate_by_hand(struct nc_gen *g, const struct nc_varying *input)
{
   nir_builder *b = &g->b;
   nir_def *weights = nc_gen_load_system_value(g, SYSTEM_VALUE_TESS_COORD), *sum = NULL;
   const bool fused = nc_one_in(g->stream, 2);
   const unsigned turn = nc_one_in(g->stream, 4) ? 2 : 0;
   for (unsigned i = 0; i < 3; i++) {
      nir_def *corner = nir_load_deref(b, nc_gen_varying_deref(b, input, nir_imm_int(b, i)));
      nir_def *weight = nir_f2fN(b, nir_channel(b, weights, (i + turn) % 3), corner->bit_size);
      sum = !sum    ? nir_fmul(b, corner, weight)
            : fused ? nir_ffma(b, corner, weight, sum)
                    : nir_fadd(b, sum, nir_fmul(b, corner, weight));
   }
   return (struct nc_operand){sum, nir_type_float, true};
}

static struct nc_operand
first_term(struct nc_gen *g)
{
   const struct nc_varying *input = pick_input(g);
   if (input && nc_gen_which_stage(g) == MESA_SHADER_TESS_EVAL && !input->data.patch &&
       g->stage->pipeline->patch_vertices >= 3 && glsl_type_is_vector_or_scalar(input->type) &&
       glsl_type_is_float_16_32_64(input->type) && !nc_one_in(g->stream, 3))
      return interpolate_by_hand(g, input);
   return nc_gen_any_input(g);
}

static struct nc_operand
next_term(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   struct nc_operand term = nc_one_in(g->stream, 2) ? first_term(g) : (struct nc_operand){0};
   if (term.def && term.kind == kind) {
      term.rounded |= kind == nir_type_float && term.def->bit_size > bit_size;
      term.def = nc_gen_reshape(g, term, bit_size, width);
      return term;
   }
   return (struct nc_operand){
      (nc_one_in(g->stream, 2) ? nc_gen_uniform : nc_gen_constant)(g, kind, bit_size, width), kind,
      false};
}

/* A short expression of inputs, uniforms and constants alone. */
void
nc_gen_shading(struct nc_gen *g)
{
   static const nir_op of_float[] = {
      nir_op_fadd,  nir_op_fmul,   nir_op_fadd,  nir_op_fmul,  nir_op_ffma,
      nir_op_flrp,  nir_op_fneg,   nir_op_fsub,  nir_op_fsat,  nir_op_fmax,
      nir_op_fabs,  nir_op_fdiv,   nir_op_flt,   nir_op_fge,   nir_op_fmin,
      nir_op_fsqrt, nir_op_ffloor, nir_op_f2i32, nir_op_f2u32, nir_op_f2i32,
   };
   static const nir_op of_int[] = {nir_op_iadd, nir_op_imul,  nir_op_iand,  nir_op_ixor,
                                   nir_op_imax, nir_op_i2f32, nir_op_u2f32, nir_op_ilt};
   struct nc_operand value = first_term(g);
   if (!value.def)
      return;
   if (nc_one_in(g->stream, 2))
      value.def = nc_gen_reshape(g, value, value.def->bit_size, 1);

   for (unsigned count = 1 + nc_choose(g->stream, 3); count && value.kind != nir_type_bool;
        count--) {
      const nir_op op =
         value.kind == nir_type_float ? nc_pick(g->stream, of_float) : nc_pick(g->stream, of_int);
      if (!nc_gen_fits(g, op, value.def->bit_size))
         continue;
      struct nc_operand srcs[NIR_ALU_MAX_INPUTS] = {value};
      for (unsigned i = 1; i < nir_op_infos[op].num_inputs; i++)
         srcs[i] = next_term(g, value.kind, value.def->bit_size, value.def->num_components);
      if (nir_op_infos[op].num_inputs > 1 && nc_one_in(g->stream, 3)) {
         srcs[0] = srcs[1];
         srcs[1] = value;
      }
      value = nc_gen_apply(g, op, srcs);
   }
   nc_gen_keep(g, value);
}
