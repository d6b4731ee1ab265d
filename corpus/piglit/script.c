/* SPDX-License-Identifier: MIT */

/* The [test] section of a shader test: its table of commands, and those for the window. No command
 * goes to OpenGL. Each draw becomes a launch, with the uniforms and textures of that moment.
 */

#include "corpus/piglit/script.h"

#include "ir/stages.h"

/* Three steps of an 8-bit channel, as in piglit. */
#define DEFAULT_TOLERANCE (3.0f / 256)

void
nc_script_gives_up(struct nc_script *script, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   if (!script->frame->unknown)
      script->frame->unknown = ralloc_vasprintf(script->frame, format, args);
   va_end(args);
   nc_scan_rest(&script->scanner);
}

const nir_shader *
nc_script_shader(const struct nc_script *script, mesa_shader_stage which)
{
   const struct nc_stage *stages = script->stages;
   nc_foreach_stage_in(stage, stages) {
      if (stage->shader->info.stage == which)
         return stage->shader;
   }
   return NULL;
}

static unsigned
num_draws(const struct nc_script *script)
{
   return util_dynarray_num_elements(&script->frame->draws, struct nc_frame_draw);
}

static void
clear(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   if (nc_scan_accept(s, "color")) {
      nc_script_floats(s, script->clear_colour, 4);
   } else if (nc_scan_at_end(s)) {
      script->probe.first_draw = num_draws(script);
      memcpy(script->probe.clear_colour, script->clear_colour, sizeof(script->clear_colour));
   }
}

static void
add_probe(struct nc_script *script, bool relative)
{
   struct nc_scanner *s = &script->scanner;
   struct nc_frame *frame = script->frame;
   struct nc_colour_probe probe = script->probe;
   const bool all = nc_scan_accept(s, "all"), rect = nc_scan_accept(s, "rect");
   probe.channels = nc_scan_accept(s, "rgba") ? 4 : nc_scan_accept(s, "rgb") ? 3 : 0;
   /* What is probed is not a colour in floats. */
   if (!probe.channels || nc_scan_accept(s, "int") || nc_scan_accept(s, "uint"))
      return;

   float area[4] = {0, 0, all ? frame->width : 1, all ? frame->height : 1};
   const unsigned given = all ? 0 : rect ? 4 : 2;
   nc_script_floats(s, area, given);
   nc_script_floats(s, probe.colour, probe.channels);
   for (unsigned i = 0; i < 4; i++) {
      const float size = i % 2 ? frame->height : frame->width;
      const float value = area[i] * (relative && i < given ? size : 1);
      area[i] = i < 2 ? CLAMP(value, 0, size - 1) : CLAMP(value, 1, size);
   }
   probe.x = area[0];
   probe.y = area[1];
   probe.width = MIN2((uint32_t)area[2], frame->width - probe.x);
   probe.height = MIN2((uint32_t)area[3], frame->height - probe.y);
   probe.line = s->line;
   probe.end_draw = num_draws(script);
   nc_append(&frame->probes, struct nc_colour_probe, probe);
}

static void
probe(struct nc_script *script)
{
   add_probe(script, false);
}

static void
relative(struct nc_script *script)
{
   if (nc_scan_accept(&script->scanner, "probe"))
      add_probe(script, true);
}

static void
tolerance(struct nc_script *script)
{
   for (unsigned i = 0; i < 4 && !nc_scan_at_end(&script->scanner); i++)
      nc_script_floats(&script->scanner, &script->probe.tolerance[i], 1);
}

static void
colour(struct nc_script *script)
{
   nc_script_floats(&script->scanner, script->colour, 4);
}

static void
set_ortho(struct nc_script *script, const float *edges)
{
   memset(script->projection, 0, sizeof(script->projection));
   for (size_t axis = 0; axis < 2; axis++) {
      const float low = edges[2 * axis], high = edges[2 * axis + 1];
      script->projection[5 * axis] = 2 / (high - low);
      script->projection[12 + axis] = (low + high) / (low - high);
   }
   script->projection[10] = -1;
   script->projection[15] = 1;
   script->state(script->state_data, script->projection, script->inputs);
}

static void
ortho(struct nc_script *script)
{
   float edges[4] = {0, script->frame->width, 0, script->frame->height};
   if (!nc_scan_at_end(&script->scanner))
      nc_script_floats(&script->scanner, edges, 4);
   set_ortho(script, edges);
}

static void
patch(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   if (nc_scan_accept(s, "parameter") && nc_scan_accept(s, "vertices"))
      script->patch_vertices = nc_scan_number(s, "the number of vertices", 1, 32);
}

/* The rest of "block" places a uniform for SPIR-V, which has no names. */
static void
ubo(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   if (nc_scan_accept(s, "array") && nc_scan_accept(s, "index"))
      script->block_element = nc_scan_number(s, "the index", 0, NC_MAX_ARGS);
}

/* "atomic counters N" makes them zero, which they are. */
static void
atomic(struct nc_script *script)
{
   if (!nc_scan_accept(&script->scanner, "counters"))
      nc_script_gives_up(script, "nircheck does not model the command 'atomic counter'");
}

static void
shade(struct nc_script *script)
{
   if (strcmp(nc_scan_rest(&script->scanner), "model smooth") != 0)
      nc_script_gives_up(script, "nircheck does not model flat shading");
}

/* One without a function changes nothing that a colour depends on. */
static const struct {
   const char *name;
   void (*run)(struct nc_script *script);
} commands[] = {
   {"active", NULL},
   {"atomic", atomic},
   {"block", ubo},
   {"clear", clear},
   {"color", colour},
   {"compute", nc_script_compute},
   {"draw", nc_script_draw},
   {"hint", NULL},
   {"link", NULL},
   {"memory", NULL},
   {"ortho", ortho},
   {"patch", patch},
   {"probe", probe},
   {"relative", relative},
   {"shade", shade},
   {"ssbo", nc_script_ssbo},
   {"texparameter", nc_script_texture_parameter},
   {"texture", nc_script_texture},
   {"tolerance", tolerance},
   {"ubo", ubo},
   {"uniform", nc_script_uniform},
   {"verify", NULL},
};

static void
run_command(struct nc_script *script)
{
   const char *name = nc_scan_word(&script->scanner, "a command");
   unsigned i = 0;
   while (i < ARRAY_SIZE(commands) && strcmp(commands[i].name, name) != 0)
      i++;
   if (i == ARRAY_SIZE(commands))
      nc_script_gives_up(script, "nircheck does not model the command '%.40s'", name);
   else if (commands[i].run)
      commands[i].run(script);
   nc_scan_rest(&script->scanner);
}

struct nc_frame *
nc_run_script(void *mem_ctx, const struct nc_shader_test *test, const struct nc_stage *stages,
              nc_state_source *state, void *data, char **error)
{
   struct nc_frame *frame = rzalloc(mem_ctx, struct nc_frame);
   *frame = (struct nc_frame){test->width, test->height, nc_array(frame), nc_array(frame), NULL};
   struct nc_script *script = rzalloc(NULL, struct nc_script);
   *script = (struct nc_script){
      .frame = frame,
      .stages = stages,
      .interface = stages[0].interface,
      .state = state,
      .state_data = data,
      .projection = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
      .colour = {1, 1, 1, 1},
      .patch_vertices = 3,
      .columns = nc_array(script),
      .probe.tolerance = {DEFAULT_TOLERANCE, DEFAULT_TOLERANCE, DEFAULT_TOLERANCE,
                          DEFAULT_TOLERANCE},
   };
   if (test->program_for_each_stage)
      frame->unknown = "each of its stages is a program, and is run alone";
   nc_script_begin_inputs(script);
   state(data, script->projection, script->inputs);
   if (test->vertex_data.text)
      nc_script_read_vertex_data(script, test->vertex_data);

   if (test->script.text && !script->scanner.error) {
      script->scanner = nc_scanner(script, test->script.text, test->script.line);
      for (char *c = script->scanner.text; *c; c++) {
         if (strchr("(),;", *c))
            *c = ' ';
      }
      while (nc_scan_line(&script->scanner))
         run_command(script);
   }

   *error = ralloc_strdup(mem_ctx, script->scanner.error);
   ralloc_free(script);
   return *error ? NULL : frame;
}
