/* SPDX-License-Identifier: MIT */

/* The interpreter shades the pixels that a launch names, in a triangle that the launch gives. So
 * each draw is run once for its positions, and again for each pixel that a probe looks at, with the
 * last triangle that covers it. A patch is one triangle of three points, whose plane is extended.
 */

#include "validate/refinement/colours.h"

#include "interp/stages/graphics.h"
#include "ir/stages.h"

#include <math.h>

#define MAX_STEPS (1ull << 28)
#define SEEDS_FOR_PATCH 8
#define PERTURBED_RUNS 8

struct triangle {
   float window[3][4];
   float colours[3][4]; /* that fixed function would shade it with */
};

struct painter {
   void *mem_ctx;
   const struct nc_frame *frame;
   const struct nc_program *program;
   const nir_shader *stages[MESA_SHADER_FRAGMENT + 1];
   struct util_dynarray *triangles; /* of each draw, once it has been run */
   uint32_t *seeds;                 /* 1 + that of each draw's run; or 0 */
   uint32_t perturbation;
   const char *unknown;
   bool has_fault;
};

static const struct nc_frame_draw *
draw_at(const struct nc_frame *frame, unsigned index)
{
   return util_dynarray_element(&frame->draws, struct nc_frame_draw, index);
}

static struct nc_run *
run_launch(void *mem_ctx, const struct nc_program *program, const struct nc_launch *launch,
           uint32_t perturbation)
{
   return nc_run(mem_ctx, program, launch,
                 &(struct nc_run_options){.max_steps = MAX_STEPS, .perturbation = perturbation});
}

bool
nc_frame_can_run(const struct nc_frame *frame, const struct nc_stage *stage)
{
   if (!frame->draws.size)
      return true;
   struct nc_program *program = nc_decode(NULL, stage->shader, stage->interface, NULL, 0);
   const bool ran =
      run_launch(program, program, draw_at(frame, 0)->launch, 0)->ending != NC_GAVE_UP;
   ralloc_free(program);
   return ran;
}

static bool
stores_to_memory(const struct nc_run *run)
{
   static const uint8_t untouched[NC_PAGE_SIZE];
   for (unsigned i = 0; i < nc_num_args(run->program->interface); i++) {
      const struct nc_region *region = &run->buffers[NC_BUFFER_FIRST_ARG + i];
      for (uint32_t p = 0; region->pages && p < DIV_ROUND_UP(region->size, NC_PAGE_SIZE); p++) {
         if (region->pages[p] && memcmp(region->pages[p]->element, untouched, NC_PAGE_SIZE) != 0)
            return true;
      }
   }
   return false;
}

/* NULL after saying why not. */
static struct nc_run *
run_draw(struct painter *painter, const struct nc_launch *launch)
{
   struct nc_run *run = run_launch(NULL, painter->program, launch, painter->perturbation);
   painter->has_fault |= !painter->perturbation && (run->faults || run->oob_load);
   if (run->ending == NC_FINISHED && !stores_to_memory(run))
      return run;

   painter->unknown = run->ending != NC_FINISHED
                         ? ralloc_strdup(painter->mem_ctx, run->reason)
                         : "it stores to memory, and only the probed pixels are shaded";
   ralloc_free(run);
   return NULL;
}

static const struct nc_outputs *
outputs_of(const struct nc_run *run, mesa_shader_stage stage)
{
   return run->buffers[run->num_buffers - NC_NUM_GRAPHICS_REGIONS + stage].outputs;
}

/* A component that is undefined is no number. A NaN is 0, as in a window of 8-bit channels. */
static void
read_slot(const struct nc_outputs *outputs, uint32_t row, unsigned slot, float value[4])
{
   for (unsigned c = 0; c < 4; c++) {
      const struct nc_value read = nc_region_read(outputs->region, nc_row_offset(row, slot, c), 4);
      value[c] = read.undefined ? NAN : isnan(uif(read.bits)) ? 0 : uif(read.bits);
   }
}

static void
to_window(const struct nc_frame *frame, float position[4])
{
   const float sizes[] = {frame->width, frame->height, 1};
   for (unsigned c = 0; c < 3; c++)
      position[c] = (position[c] / position[3] + 1) / 2 * sizes[c];
}

static double
area_of(const float a[4], const float b[4], const float c[4])
{
   return ((double)b[0] - a[0]) * (c[1] - a[1]) - ((double)c[0] - a[0]) * (b[1] - a[1]);
}

static void
add_triangle(struct painter *painter, unsigned draw, const struct nc_outputs *outputs,
             const uint16_t rows[3])
{
   struct triangle triangle = {0};
   for (unsigned v = 0; v < 3; v++) {
      if (outputs) {
         read_slot(outputs, rows[v], VARYING_SLOT_POS, triangle.window[v]);
         read_slot(outputs, rows[v], VARYING_SLOT_COL0, triangle.colours[v]);
      } else {
         memcpy(triangle.window[v], draw_at(painter->frame, draw)->positions[rows[v]],
                sizeof(float[4]));
      }
      if (triangle.window[v][3] <= 0)
         painter->unknown = "a vertex is behind the eye, and nircheck does not clip";
      to_window(painter->frame, triangle.window[v]);
   }
   nc_append(&painter->triangles[draw], struct triangle, triangle);
}

static void
list_triangles(struct painter *painter, unsigned draw, const struct nc_run *run)
{
   const struct nc_outputs *outputs = NULL;
   for (mesa_shader_stage stage = 0; stage < MESA_SHADER_FRAGMENT; stage++)
      outputs = painter->stages[stage] ? outputs_of(run, stage) : outputs;

   painter->triangles[draw] = nc_array(painter->triangles);
   if (outputs && outputs->number == MESA_SHADER_GEOMETRY) {
      util_dynarray_foreach(&outputs->primitives, struct nc_primitive, primitive)
         add_triangle(painter, draw, outputs, primitive->rows);
   } else if (outputs || draw_at(painter->frame, draw)->positions) {
      for (uint32_t row = 0; row + 3 <= (outputs ? outputs->num_rows : run->launch->draw.vertices);
           row += 3)
         add_triangle(painter, draw, outputs, (uint16_t[]){row, row + 1, row + 2});
   } else {
      painter->unknown = "its vertices come from fixed function";
   }
}

static bool
has_areas(const struct util_dynarray *triangles)
{
   util_dynarray_foreach(triangles, struct triangle, triangle) {
      if (!(fabs(area_of(triangle->window[0], triangle->window[1], triangle->window[2])) > 1e-2))
         return false;
   }
   return true;
}

/* The seed chooses a patch's points, and those must not be in a line. */
static const struct util_dynarray *
triangles_of(struct painter *painter, unsigned draw)
{
   struct nc_launch launch = *draw_at(painter->frame, draw)->launch;
   for (; !painter->seeds[draw] && !painter->unknown; launch.seed++) {
      struct nc_run *run = run_draw(painter, &launch);
      if (run)
         list_triangles(painter, draw, run);
      ralloc_free(run);
      if (!launch.draw.domain_points || launch.seed == SEEDS_FOR_PATCH ||
          has_areas(&painter->triangles[draw]))
         painter->seeds[draw] = 1 + launch.seed;
   }
   return &painter->triangles[draw];
}

/* Returns the least of them, which is negative outside the triangle. */
static double
get_weights(const struct triangle *triangle, const float point[4], double weights[3])
{
   const float(*v)[4] = triangle->window;
   const double area = area_of(v[0], v[1], v[2]);
   for (unsigned i = 0; i < 3; i++)
      weights[i] = area_of(point, v[(i + 1) % 3], v[(i + 2) % 3]) / area;
   return area == 0 || isnan(area) ? -INFINITY : MIN3(weights[0], weights[1], weights[2]);
}

static bool
rect_covers(const struct nc_frame *frame, const struct nc_frame_draw *draw, const float point[4])
{
   float first[4], last[4];
   memcpy(first, draw->positions[0], sizeof(first));
   memcpy(last, draw->positions[draw->launch->draw.vertices - 1], sizeof(last));
   to_window(frame, first);
   to_window(frame, last);
   return (point[0] < first[0]) != (point[0] < last[0]) &&
          (point[1] < first[1]) != (point[1] < last[1]);
}

/* The last triangle below `end` that covers the point, or -1. Of patches it is the nearest. */
static int
find_triangle(struct painter *painter, unsigned index, const float point[4], int end)
{
   const struct nc_frame_draw *draw = draw_at(painter->frame, index);
   const bool patches = draw->launch->draw.domain_points;
   if (patches &&
       (end != INT_MAX || (draw->positions && !rect_covers(painter->frame, draw, point))))
      return -1;

   const struct util_dynarray *list = triangles_of(painter, index);
   const struct triangle *triangles = list->data;
   int nearest = -1;
   double best = -INFINITY, weights[3];
   for (int i = MIN2(end, (int)util_dynarray_num_elements(list, struct triangle)); i-- > 0;) {
      const double least = get_weights(&triangles[i], point, weights);
      double depth = 0;
      for (unsigned v = 0; v < 3; v++)
         depth += weights[v] * triangles[i].window[v][2];
      if (least >= -1e-9 && depth >= -1e-6 && depth <= 1 + 1e-6)
         return i;
      if (patches && least > best) {
         best = least;
         nearest = i;
      }
   }
   return nearest;
}

static void
shade_without_shader(const struct triangle *triangle, const float point[4], float colour[4])
{
   double weights[3], sum = 0;
   get_weights(triangle, point, weights);
   memset(colour, 0, 4 * sizeof(*colour));
   for (unsigned v = 0; v < 3; v++)
      sum += weights[v] /= triangle->window[v][3];
   for (unsigned i = 0; i < 12; i++) {
      const float given = triangle->colours[i / 4][i % 4];
      colour[i % 4] += weights[i / 4] / sum * (isnan(given) ? given : CLAMP(given, 0, 1));
   }
}

/* Returns false if the fragment is discarded. */
static bool
shade(struct painter *painter, unsigned draw, unsigned index, const float point[4], float colour[4])
{
   const struct triangle *triangle =
      util_dynarray_element(&painter->triangles[draw], struct triangle, index);
   if (!painter->stages[MESA_SHADER_FRAGMENT]) {
      shade_without_shader(triangle, point, colour);
      return true;
   }

   struct nc_launch launch = *draw_at(painter->frame, draw)->launch;
   struct nc_raster *raster = &launch.draw.raster;
   const uint32_t x = point[0], y = point[1], lane = x % 2 + 2 * (y % 2);
   launch.seed = painter->seeds[draw] - 1;
   raster->primitives = util_dynarray_num_elements(&painter->triangles[draw], struct triangle);
   raster->origin[0] = x & ~1u;
   raster->origin[1] = y & ~1u;
   raster->back_facing = !launch.draw.domain_points &&
                         area_of(triangle->window[0], triangle->window[1], triangle->window[2]) < 0;
   memcpy(raster->window, triangle->window, sizeof(raster->window));

   struct nc_run *run = run_draw(painter, &launch);
   if (!run)
      return true;
   const struct nc_outputs *outputs = outputs_of(run, MESA_SHADER_FRAGMENT);
   const uint32_t row = 4 * index + lane;
   const bool kept =
      !nc_region_read(outputs->region, nc_row_offset(row, NC_SLOT_COUNTS, 0), 4).bits;
   if (kept)
      read_slot(outputs, row, FRAG_RESULT_DATA0, colour);
   ralloc_free(run);
   return kept;
}

static void
get_colour(struct painter *painter, const struct nc_colour_probe *probe, const float point[4],
           float colour[4])
{
   memcpy(colour, probe->clear_colour, sizeof(probe->clear_colour));
   for (unsigned draw = probe->end_draw; draw-- > probe->first_draw && !painter->unknown;) {
      for (int i = INT_MAX; (i = find_triangle(painter, draw, point, i)) >= 0;) {
         if (painter->unknown || shade(painter, draw, i, point, colour))
            return;
      }
   }
}

static char *
colour_text(void *mem_ctx, const float *colour, unsigned channels)
{
   char *text = ralloc_strdup(mem_ctx, "");
   for (unsigned c = 0; c < channels; c++) {
      ralloc_strcat(&text, c ? " " : "");
      if (isnan(colour[c]))
         ralloc_strcat(&text, "undefined");
      else
         ralloc_asprintf_append(&text, "%.3g", colour[c]);
   }
   return text;
}

/* Of a rectangle it takes the middle, and two opposite corners. */
static const char *
check_probe(struct painter *painter, const struct nc_colour_probe *probe)
{
   for (unsigned i = 0; i < (probe->width * probe->height > 1 ? 3 : 1); i++) {
      const uint32_t x = probe->x + (probe->width - 1) * i / 2,
                     y = probe->y + (probe->height - 1) * i / 2;
      float colour[4];
      get_colour(painter, probe, (float[]){x + 0.5f, y + 0.5f, 0, 1}, colour);
      for (unsigned c = 0; c < probe->channels && !painter->unknown; c++) {
         if (!isnan(colour[c]) &&
             fabsf(CLAMP(colour[c], 0, 1) - probe->colour[c]) <= probe->tolerance[c])
            continue;
         return ralloc_asprintf(painter->mem_ctx, "line %u expects %s at (%u, %u), which is %s",
                                probe->line,
                                colour_text(painter->mem_ctx, probe->colour, probe->channels), x, y,
                                colour_text(painter->mem_ctx, colour, probe->channels));
      }
   }
   return NULL;
}

static bool
may_pass_by_rounding(struct painter *painter, const struct nc_colour_probe *probe)
{
   bool passes = false;
   while (!passes && painter->perturbation++ < PERTURBED_RUNS)
      passes = !check_probe(painter, probe);
   return passes;
}

static bool
has_flat_input(const nir_shader *fragment)
{
   nir_foreach_variable_with_modes(var, fragment, nir_var_shader_in) {
      if (var->data.interpolation == INTERP_MODE_FLAT)
         return true;
   }
   return false;
}

static const char *
why_inexact(const struct painter *painter)
{
   const nir_shader *fragment = painter->stages[MESA_SHADER_FRAGMENT];
   if (painter->has_fault)
      return "its shaders have undefined behaviour";
   if (painter->stages[MESA_SHADER_TESS_EVAL])
      return "nircheck does not tessellate, and takes each patch for a plane";
   if (painter->stages[MESA_SHADER_GEOMETRY] && fragment && has_flat_input(fragment))
      return "nircheck takes a geometry shader's flat outputs from the first vertex";
   return NULL;
}

static const char *
why_unknown(const struct painter *painter)
{
   const nir_shader *fragment = painter->stages[MESA_SHADER_FRAGMENT],
                    *geometry = painter->stages[MESA_SHADER_GEOMETRY],
                    *evaluation = painter->stages[MESA_SHADER_TESS_EVAL];
   if (painter->frame->unknown)
      return painter->frame->unknown;
   if (!painter->frame->probes.size)
      return "it probes no colour";
   if (geometry ? geometry->info.gs.output_primitive != MESA_PRIM_TRIANGLE_STRIP
                : evaluation && (evaluation->info.tess.point_mode ||
                                 evaluation->info.tess._primitive_mode == TESS_PRIMITIVE_ISOLINES))
      return "it makes points or lines, which nircheck does not draw";
   if (fragment && (fragment->info.fs.origin_upper_left || fragment->info.fs.pixel_center_integer))
      return "it has other conventions for gl_FragCoord than GL's";
   return NULL;
}

struct nc_colour_verdict
nc_check_colours(void *mem_ctx, const struct nc_frame *frame, const struct nc_stage *stage)
{
   const unsigned count = util_dynarray_num_elements(&frame->draws, struct nc_frame_draw);
   struct nc_program *program = nc_decode(NULL, stage->shader, stage->interface, NULL, 0);
   struct painter painter = {mem_ctx, frame, program,
                             .triangles = rzalloc_array(program, struct util_dynarray, count),
                             .seeds = rzalloc_array(program, uint32_t, count)};
   struct nc_stage list[NC_MAX_STAGES];
   nc_list_stages(list, stage->shader, stage->interface);
   nc_foreach_stage_in(part, list) {
      if (nc_is_graphics(part->shader))
         painter.stages[part->shader->info.stage] = part->shader;
   }

   const char *miss = NULL;
   painter.unknown = why_unknown(&painter);
   util_dynarray_foreach(&frame->probes, struct nc_colour_probe, probe) {
      if (miss || painter.unknown)
         break;
      miss = check_probe(&painter, probe);
      if (miss && may_pass_by_rounding(&painter, probe))
         painter.unknown = why_inexact(&painter)
                              ? why_inexact(&painter)
                              : "a colour depends on floats that NIR leaves open";
   }
   ralloc_free(program);
   return (struct nc_colour_verdict){miss, painter.unknown, why_inexact(&painter),
                                     painter.has_fault};
}
