/* SPDX-License-Identifier: MIT */

/* The built-in variables among a stage's inputs and outputs. */

#include "fuzz/gen/graphics/graphics.h"

static struct nc_varying *
add_built_in(struct nc_varyings *all, unsigned slot, const struct glsl_type *type, unsigned limit)
{
   struct nc_varying *varying = &all->list[all->count++];
   *varying = (struct nc_varying){.type = type, .limit = limit};
   varying->data.location = slot;
   varying->data.compact = glsl_type_is_array(type);
   return varying;
}

static const struct glsl_type *
floats(unsigned count)
{
   return glsl_array_type(glsl_float_type(), count, 0);
}

/* Those of gl_PerVertex. */
void
nc_gen_vertex_built_ins(struct nc_gen *g, struct nc_varyings *all)
{
   add_built_in(all, VARYING_SLOT_POS, glsl_vec4_type(), 0)->rounded = true;
   if (nc_one_in(g->stream, 6))
      add_built_in(all, VARYING_SLOT_PSIZ, glsl_float_type(), 0);
   if (!nc_one_in(g->stream, nc_source_mentions(g->favoured, "VARYING_SLOT_CLIP_DIST") ? 2 : 5))
      return;
   const unsigned total = 1 + nc_choose(g->stream, 8), cull = nc_choose(g->stream, total + 1);
   if (cull < total)
      add_built_in(all, VARYING_SLOT_CLIP_DIST0, floats(total - cull), 0);
   if (cull)
      add_built_in(all, VARYING_SLOT_CULL_DIST0, floats(cull), 0);
}

static void
add_primitive_built_ins(struct nc_gen *g, struct nc_varyings *all)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   const bool assembles = stage == MESA_SHADER_GEOMETRY || stage == MESA_SHADER_MESH;
   const unsigned first = all->count;
   if (nc_one_in(g->stream, 8) && (assembles || !g->portable))
      add_built_in(all, VARYING_SLOT_LAYER, glsl_int_type(), 3);
   if (nc_one_in(g->stream, 12) && (assembles || !g->portable))
      add_built_in(all, VARYING_SLOT_VIEWPORT, glsl_int_type(), 1);
   /* A fragment shader may read it, and then these stages must write it. */
   if (assembles)
      add_built_in(all, VARYING_SLOT_PRIMITIVE_ID, glsl_int_type(), 255);
   if (stage != MESA_SHADER_MESH)
      return;

   const unsigned corners = mesa_vertices_per_prim(g->b.shader->info.mesh.primitive_type);
   add_built_in(all, VARYING_SLOT_PRIMITIVE_INDICES, glsl_uvec_type(corners),
                NC_GEN_MESH_VERTICES - 1);
   for (unsigned i = first; i < all->count; i++)
      all->list[i].data.per_primitive = true;
}

static void
add_fragment_built_ins(struct nc_gen *g, struct nc_varyings *all)
{
   const bool often = nc_source_mentions(g->favoured, "FRAG_RESULT_DEPTH|FRAG_RESULT_SAMPLE_MASK");
   if (nc_one_in(g->stream, often ? 2 : 6)) {
      add_built_in(all, FRAG_RESULT_DEPTH, glsl_float_type(), 0)->rounded = true;
      g->b.shader->info.fs.depth_layout = FRAG_DEPTH_LAYOUT_ANY;
   }
   if (nc_one_in(g->stream, often ? 3 : 10)) {
      add_built_in(all, FRAG_RESULT_SAMPLE_MASK, glsl_array_type(glsl_int_type(), 1, 0), 255)
         ->data.compact = false;
   }
   if (nc_one_in(g->stream, often ? 4 : 16) && !g->portable)
      add_built_in(all, FRAG_RESULT_STENCIL, glsl_int_type(), 255);
}

void
nc_gen_built_in_outputs(struct nc_gen *g, bool rasterized)
{
   const mesa_shader_stage stage = nc_gen_which_stage(g);
   struct nc_varyings *outputs = &g->stage->outputs;
   (stage == MESA_SHADER_FRAGMENT ? add_fragment_built_ins : nc_gen_vertex_built_ins)(g, outputs);
   if (rasterized)
      add_primitive_built_ins(g, outputs);
   if (stage == MESA_SHADER_TESS_CTRL) {
      add_built_in(outputs, VARYING_SLOT_TESS_LEVEL_OUTER, floats(4), 0)->data.patch = true;
      add_built_in(outputs, VARYING_SLOT_TESS_LEVEL_INNER, floats(2), 0)->data.patch = true;
   }
}
