/* SPDX-License-Identifier: MIT */

/* What only a fragment shader does: interpolation, work across its quad, and discards. */

#include "fuzz/gen/graphics/graphics.h"

static nir_def *
any_offset(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   nir_def *steps = nc_one_in(g->stream, 3) ? nir_iand_imm(b, nc_gen_exact(g, 32, 2), 15)
                                            : nir_imm_ivec2(b, nc_choose(g->stream, 16), 12);
   return nir_fmul_imm(b, nir_i2f32(b, nir_iadd_imm(b, steps, -8)), 1.0 / 16);
}

/* Reads one input at other places in the pixel, and at its own. */
void
nc_gen_interpolation(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const struct nc_varyings *inputs = &g->stage->inputs;
   const struct nc_varying *input = &inputs->list[nc_choose(g->stream, inputs->count)];
   if (!inputs->count || input->data.per_primitive || input->data.compact)
      return;
   nir_deref_instr *leaf = nc_gen_any_leaf(g, input, nc_gen_varying_deref(b, input, NULL));
   const unsigned width = glsl_get_vector_elements(leaf->type);
   const unsigned bit_size = glsl_get_bit_size(leaf->type);
   if (!glsl_type_is_float_16_32(leaf->type))
      return;

   for (unsigned count = 1 + nc_choose(g->stream, 3); count; count--) {
      const unsigned where = nc_choose(g->stream, 4);
      nir_def *value;
      /* Drivers find an offset's weights by derivatives. */
      if (where == 0 && nc_gen_has_quad(g)) {
         g->stage->takes_derivatives = true;
         value = nir_interp_deref_at_offset(b, width, bit_size, &leaf->def, any_offset(g));
      } else if (where == 1 && nc_gen_has_quad(g)) {
         g->stage->takes_derivatives = true;
         nir_def *sample = nc_one_in(g->stream, 3)
                              ? nc_gen_load_system_value(g, SYSTEM_VALUE_SAMPLE_ID)
                              : nir_imm_int(b, 0);
         value = nir_interp_deref_at_sample(b, width, bit_size, &leaf->def, sample);
      } else if (where == 2) {
         value = nir_interp_deref_at_centroid(b, width, bit_size, &leaf->def);
      } else {
         value = nir_load_deref(b, leaf);
      }
      nc_gen_keep(g, (struct nc_operand){value, nir_type_float, true});
   }
}

static nir_def *
differing_value(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   const unsigned what = nc_choose(g->stream, 6);
   if (what >= 4)
      return nir_b2f32(b, nir_is_helper_invocation(b, 1));
   const struct nc_operand input = what < 2 ? nc_gen_any_input(g) : (struct nc_operand){0};
   if (input.def && input.kind == nir_type_float && input.def->bit_size <= 32)
      return input.def;
   return nc_gen_value(g, nir_type_float, 32, nc_gen_width(g)).def;
}

void
nc_gen_derivative(struct nc_gen *g)
{
   static nir_def *(*const forms[])(nir_builder *, nir_def *) = {
      nir_ddx, nir_ddy, nir_ddx_fine, nir_ddy_fine, nir_ddx_coarse, nir_ddy_coarse};
   nir_builder *b = &g->b;
   if (!nc_gen_has_quad(g))
      return;
   g->stage->takes_derivatives = true;
   nir_def *x = differing_value(g);
   /* Something may come between a value and its use across the quad. */
   if (nc_one_in(g->stream, 3))
      nc_gen_statement(g);
   if (!nc_gen_has_quad(g))
      return;

   if (!g->portable && nc_one_in(g->stream, 4)) {
      b->shader->info.fs.require_full_quads = true;
      x = nc_one_in(g->stream, 2)
             ? nir_quad_swap_horizontal(b, x)
             : nir_quad_broadcast(b, x, nir_imm_int(b, nc_choose(g->stream, 4)));
   } else {
      x = nc_pick(g->stream, forms)(b, x);
   }
   nc_gen_keep(
      g, (struct nc_operand){nc_one_in(g->stream, 4) ? nir_fabs(b, x) : x, nir_type_float, true});
}

/* Mostly one that few invocations meet, so that the rest leave something to compare. */
static nir_def *
discard_condition(struct nc_gen *g)
{
   bool uniform = false;
   return nc_one_in(g->stream, 3) ? nc_gen_condition(g, &uniform)
                                  : nir_ieq_imm(&g->b, g->invocation, nc_choose(g->stream, 4));
}

void
nc_gen_discard(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   /* The next turn of a loop would take its derivatives without the invocation. */
   const bool ends =
      nc_one_in(g->stream, 3) && !g->in_helper && !(g->loop_depth && g->stage->takes_derivatives);
   nir_def *condition = discard_condition(g);
   const bool conditional = !g->portable && nc_one_in(g->stream, 2);
   if (conditional && ends) {
      nir_terminate_if(b, condition);
   } else if (conditional) {
      nir_demote_if(b, condition);
   } else {
      nir_push_if(b, condition);
      if (ends)
         nir_terminate(b);
      else
         nir_demote(b);
      nir_pop_if(b, NULL);
   }
   g->exited |= ends;
}
