/* SPDX-License-Identifier: MIT */

/* Draws for a shader or a pipeline that came with none: a few vertices, and a few quads inside a
 * triangle that is some 60 pixels across.
 */

#include "validate/inputs/generate_inputs.h"

#include "interp/random.h"
#include "ir/interface/io.h"
#include "ir/shader.h"

static const struct {
   struct nc_draw draw;
   bool flat; /* a lone fragment shader's inputs are the same at each vertex */
} shapes[] = {
   {{.vertices = 1,
     .instances = 2,
     .patch_vertices = 4,
     .raster = {2, .quads = {1, 1}, .samples = 4, .uncovered = 0x3090}},
    false},
   {{.vertices = 2,
     .instances = 1,
     .patch_vertices = 3,
     .indexed = true,
     .groups = {2, 1, 1},
     .raster = {2, .quads = {2, 1}, .samples = 1, .uncovered = 0x24, .back_facing = true}},
    false},
   {{.vertices = 1,
     .instances = 1,
     .patch_vertices = 16,
     .groups = {1, 2, 1},
     .raster = {1, .quads = {1, 1}, .samples = 4, .uncovered = 0x07f1}},
    true},
   {{.vertices = 2,
     .instances = 1,
     .patch_vertices = 32,
     .indexed = true,
     .raster = {2, .quads = {1, 1}, .samples = 2, .uncovered = 0x83, .back_facing = true}},
    true},
};

/* NULL if the pipeline has no such stage. */
static const nir_shader *
stage_of(const struct nc_program *program, mesa_shader_stage stage)
{
   const struct nc_neighbours *neighbours = program->interface->neighbours;
   if (program->shader->info.stage == stage)
      return program->shader;
   for (unsigned i = 0; neighbours && i < neighbours->num_stages; i++) {
      if (neighbours->stages[i].shader->info.stage == stage)
         return neighbours->stages[i].shader;
   }
   return NULL;
}

static bool
shades_samples(const nir_shader *shader)
{
   bool per_sample = shader->info.fs.uses_sample_shading || shader->info.fs.uses_sample_qualifier;
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in | nir_var_system_value) {
      per_sample |= var->data.sample || (var->data.mode == nir_var_system_value &&
                                         (var->data.location == SYSTEM_VALUE_SAMPLE_ID ||
                                          var->data.location == SYSTEM_VALUE_SAMPLE_POS));
   }
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            const nir_intrinsic_op op = instr->type == nir_instr_type_intrinsic
                                           ? nir_instr_as_intrinsic(instr)->intrinsic
                                           : nir_intrinsic_nop;
            per_sample |= op == nir_intrinsic_load_sample_id ||
                          op == nir_intrinsic_load_sample_pos ||
                          op == nir_intrinsic_load_barycentric_sample;
         }
      }
   }
   return per_sample;
}

static void
make_raster(struct nc_raster *raster, const nir_shader *shader, uint64_t *random)
{
   static const float corners[3][2] = {{-8, -6}, {56, -2}, {-4, 58}};
   const unsigned turn = nc_random_below(random, 3);
   for (unsigned v = 0; v < 3; v++) {
      for (unsigned axis = 0; axis < 2; axis++)
         raster->window[v][axis] = corners[(v + turn) % 3][axis] + nc_random_below(random, 6);
      raster->window[v][2] = (1 + nc_random_below(random, 15)) / 16.0f;
      raster->window[v][3] = 1 + (v + nc_random_below(random, 2) / 2.0f) / 2;
   }
   for (unsigned axis = 0; axis < 2; axis++)
      raster->origin[axis] = 2 * nc_random_below(random, 10);
   raster->layer = nc_random_below(random, 3);
   raster->viewport = nc_random_below(random, 4);
   raster->sample_shading = shades_samples(shader);
}

void
nc_shrink_draw(struct nc_draw *draw)
{
   draw->vertices = draw->instances = 1;
   draw->domain_points = MIN2(draw->domain_points, 1);
   memset(draw->groups, 0, sizeof(draw->groups));
   if (draw->raster.quads[0]) {
      draw->raster.primitives = draw->raster.quads[0] = draw->raster.quads[1] = 1;
      draw->raster.uncovered = BITFIELD64_RANGE(1, 4 * MAX2(draw->raster.samples, 1) - 1);
   }
}

unsigned
nc_generate_draw(struct nc_draw *draw, const struct nc_program *program, unsigned shape, bool least,
                 uint64_t *random)
{
   const nir_shader *control = stage_of(program, MESA_SHADER_TESS_CTRL),
                    *geometry = stage_of(program, MESA_SHADER_GEOMETRY),
                    *fragment = stage_of(program, MESA_SHADER_FRAGMENT);
   const bool has_vertex = stage_of(program, MESA_SHADER_VERTEX),
              evaluates = stage_of(program, MESA_SHADER_TESS_EVAL);
   shape %= ARRAY_SIZE(shapes);
   *draw = shapes[shape].draw;

   if (control)
      draw->patch_vertices = CLAMP(control->info.tess.tcs_vertices_out, draw->patch_vertices, 32);
   if (!control && !evaluates)
      draw->patch_vertices = 0;
   const unsigned assembled = geometry ? CLAMP(geometry->info.gs.vertices_in, 1, 6) : 3;
   draw->domain_points = evaluates ? MAX2(assembled, 3) : 0;
   /* Without a vertex shader, more primitives take the place of instances. */
   if (!has_vertex) {
      draw->vertices *= draw->instances;
      draw->instances = 1;
   }
   draw->vertices *= draw->patch_vertices ? draw->patch_vertices : assembled;
   draw->vertices = has_vertex ? MIN2(draw->vertices, 12) : draw->vertices;
   if (!stage_of(program, MESA_SHADER_MESH) && !stage_of(program, MESA_SHADER_TASK))
      memset(draw->groups, 0, sizeof(draw->groups));

   /* A shader may index an array of three by the vertex. */
   draw->first_vertex = shape % 2 ? 1 + nc_random_below(random, 8) : 0;
   draw->first_instance = shape % 3 ? 1 + nc_random_below(random, 4) : 0;
   draw->draw_id = nc_random_below(random, 4);
   draw->view = shape % 2;
   if (fragment)
      make_raster(&draw->raster, fragment, random);
   else
      draw->raster = (struct nc_raster){0};

   const unsigned elements = shapes[shape].flat && fragment &&
                                   !nc_producer(program->interface, MESA_SHADER_FRAGMENT) &&
                                   fragment == program->shader
                                ? 1
                                : MIN2(draw->vertices * draw->instances, 13);
   if (least) {
      nc_shrink_draw(draw);
      draw->first_vertex = draw->first_instance = draw->draw_id = draw->view = 0;
   }
   return elements * NC_SLOT_SIZE;
}

void
nc_mutate_draw(struct nc_draw *draw, uint32_t constant, uint64_t *random)
{
   struct nc_raster *raster = &draw->raster;
   uint32_t *const numbers[] = {&draw->first_vertex, &draw->first_instance, &draw->draw_id,
                                &raster->layer, &raster->viewport};
   const unsigned choice =
      nc_random_below(random, ARRAY_SIZE(numbers) + (raster->quads[0] ? 4 : 0));
   if (choice < ARRAY_SIZE(numbers) && (choice < 3 || raster->quads[0])) {
      *numbers[choice] = constant;
   } else if (choice < ARRAY_SIZE(numbers)) {
      draw->view = constant % 4;
      draw->indexed = nc_random_below(random, 2);
   } else if (choice % 2) {
      raster->origin[nc_random_below(random, 2)] = constant % 32 & ~1u;
   } else {
      raster->back_facing = nc_random_below(random, 2);
      /* About a quarter of the samples. */
      raster->uncovered = nc_random(random) & UINT32_MAX;
      raster->uncovered &= nc_random(random);
   }
}
