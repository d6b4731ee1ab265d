/* SPDX-License-Identifier: MIT */

/* The [vertex data] of a shader test, and the commands that draw and dispatch. The interpreter
 * draws lists of primitives, so a strip or a fan has its shared vertices repeated.
 */

#include "corpus/piglit/script.h"
#include "ir/interface/io.h"
#include "ir/interface/names.h"

#define MAX_DRAWS 1024
#define MAX_GROUPS 16
#define MAX_INSTANCES 16

/* The attribute's variable with its location, or NULL. It may be named by an explicit one. */
static const nir_variable *
find_attribute(struct nc_script *script, const char *name)
{
   const nir_shader *shader = script->stages[0].shader;
   char *end;
   const long location = VERT_ATTRIB_GENERIC0 + strtoul(name, &end, 10);
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in) {
      if (shader->info.stage == MESA_SHADER_VERTEX &&
          (*end ? !strcmp(var->name, name) : var->data.location == location))
         return nc_placed_variable(script, script->interface, var);
   }
   return NULL;
}

struct column_format {
   nir_alu_type given, wanted;
};

/* "NAME[ELEMENT]/TYPE/GLSL_TYPE/COLUMN", or with the number of components for the GLSL type. */
static struct column_format
read_heading(struct nc_script *script, char *heading, struct nc_column *column)
{
   char *rest = heading;
   char *name = strsep(&rest, "/");
   const char *type = strsep(&rest, "/"), *shape = strsep(&rest, "/");
   if (!shape || !*shape) {
      nc_scan_fail(&script->scanner, "the column '%.40s' needs a type and a size", name);
      return (struct column_format){0};
   }

   const char last = shape[strlen(shape) - 1];
   column->components = last >= '1' && last <= '4' ? last - '0' : 1;
   char *subscript = strchr(name, '[');
   const unsigned element = subscript ? strtoul(subscript + 1, NULL, 10) : 0;
   if (subscript)
      *subscript = '\0';

   struct column_format format = {.given = !strcmp(type, "double")  ? nir_type_float64
                                           : !strcmp(type, "float") ? nir_type_float32
                                           : !strcmp(type, "half")  ? nir_type_float16
                                                                    : nir_type_int64};
   const nir_variable *var = find_attribute(script, name);
   column->slot = -1;
   if (var) {
      const glsl_type *bare = glsl_without_array(var->type);
      column->slot = var->data.location + element * glsl_get_matrix_columns(bare) +
                     (rest ? strtoul(rest, NULL, 10) : 0);
      column->is_double = glsl_type_is_64bit(bare);
      format.wanted = nir_get_nir_type_for_glsl_type(bare);
   }
   return format;
}

static uint64_t
convert(uint64_t bits, struct column_format format)
{
   if (format.given == format.wanted || nir_alu_type_get_base_type(format.wanted) != nir_type_float)
      return bits;
   const double number = format.given == nir_type_int64
                            ? (double)(int64_t)bits
                            : nir_const_value_as_float((nir_const_value){.u64 = bits},
                                                       nir_alu_type_get_type_size(format.given));
   return nir_const_value_for_float(number, nir_alu_type_get_type_size(format.wanted)).u64;
}

static void
read_row(struct nc_script *script, struct nc_column *column, struct column_format format)
{
   if (util_is_power_of_two_or_zero(script->num_rows))
      column->rows = reralloc_size(script, column->rows, (script->num_rows + 1) * 64ull);

   uint8_t *row = column->rows[script->num_rows];
   const size_t size = column->is_double ? 8 : 4;
   for (unsigned c = 0; c < 4; c++) {
      const uint64_t bits =
         c < column->components
            ? convert(nc_script_scalar(&script->scanner, format.given), format)
            : convert(c == 3, (struct column_format){nir_type_int64, format.wanted});
      memcpy(row + c * size, &bits, size);
   }
}

void
nc_script_read_vertex_data(struct nc_script *script, struct nc_section section)
{
   struct nc_scanner *s = &script->scanner;
   struct util_dynarray formats = nc_array(script);
   *s = nc_scanner(script, section.text, section.line);
   for (bool any = nc_scan_line(s); any && !nc_scan_at_end(s);) {
      struct nc_column column = {0};
      const struct column_format format =
         read_heading(script, ralloc_strdup(script, nc_scan_word(s, "a column")), &column);
      nc_append(&formats, struct column_format, format);
      nc_append(&script->columns, struct nc_column, column);
   }

   for (; nc_scan_line(s); script->num_rows++) {
      const struct column_format *format = formats.data;
      util_dynarray_foreach(&script->columns, struct nc_column, column)
         read_row(script, column, *format++);
      nc_scan_rest(s);
   }
}

static void
add_draw(struct nc_script *script, struct nc_launch launch, float (*positions)[4])
{
   struct nc_frame *frame = script->frame;
   if (util_dynarray_num_elements(&frame->draws, struct nc_frame_draw) == MAX_DRAWS) {
      nc_script_gives_up(script, "it has more than %u draws", MAX_DRAWS);
      return;
   }

   launch.name = ralloc_asprintf(script, "line %u", script->scanner.line);
   launch.entry = "main";
   launch.num_inputs = nc_num_args(script->interface);
   launch.inputs =
      ralloc_memdup(script, script->inputs, launch.num_inputs * sizeof(*launch.inputs));
   util_dynarray_foreach(&script->interface->rows, struct nc_binding, row) {
      const struct nc_arg *arg = (const struct nc_arg *)script->interface->args.data + row->index;
      const unsigned unit =
         row->location == NC_LOCATION_TEXTURE ? script->units[row->index] : UINT_MAX;
      if (unit < NC_TEXTURE_UNITS && script->textures[unit].size &&
          arg->image_dim == GLSL_SAMPLER_DIM_2D && arg->type == nir_type_float32)
         launch.inputs[row->index] = script->textures[unit];
   }
   const struct nc_frame_draw draw = {
      nc_launch_clone(frame, &launch), script->scanner.line,
      positions ? ralloc_memdup(frame, positions, launch.draw.vertices * sizeof(*positions))
                : NULL};
   nc_append(&frame->draws, struct nc_frame_draw, draw);
   ralloc_free(launch.inputs);
}

void
nc_script_compute(struct nc_script *script)
{
   const nir_shader *shader = nc_script_shader(script, MESA_SHADER_COMPUTE);
   if (shader && !shader->info.workgroup_size_variable &&
       !nc_scan_accept(&script->scanner, "group")) {
      struct nc_launch launch = {.compute.dimensions = 3};
      for (unsigned i = 0; i < 3; i++) {
         const uint32_t groups = nc_script_scalar(&script->scanner, nir_type_uint32);
         launch.compute.local_size[i] = MAX2(shader->info.workgroup_size[i], 1);
         launch.compute.global_size[i] =
            CLAMP(groups, 1, MAX_GROUPS) * launch.compute.local_size[i];
      }
      add_draw(script, launch, NULL);
   }
   nc_script_gives_up(script, "it dispatches a compute shader, whose results are not followed");
}

struct draw {
   const char *mode; /* without "GL_" */
   unsigned first, count, instances, patch_vertices;
   bool is_rect;
   float corners[4][4], texture_corners[4][4];
   unsigned rows[NC_MAX_SCRIPT_VERTICES], num_vertices;
};

static void
add_triangle(struct draw *draw, bool provoke_first, unsigned a, unsigned b, unsigned c)
{
   const unsigned corners[] = {a, b, c};
   for (unsigned i = 0; i < 3; i++)
      draw->rows[draw->num_vertices++] = draw->first + corners[(i + 2 * provoke_first) % 3];
}

static bool
reads_vertex_id(const nir_shader *shader)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_system_value) {
      if (var->data.location == SYSTEM_VALUE_VERTEX_ID ||
          var->data.location == SYSTEM_VALUE_VERTEX_ID_ZERO_BASE)
         return true;
   }
   return false;
}

/* GL takes a flat input from the last vertex of a triangle, and the interpreter from the first. */
static void
list_vertices(struct nc_script *script, struct draw *draw)
{
   const bool has_geometry = nc_script_shader(script, MESA_SHADER_GEOMETRY);
   const bool strip = !strcmp(draw->mode, "TRIANGLE_STRIP"),
              fan = !strcmp(draw->mode, "TRIANGLE_FAN");
   const bool needs_ids = reads_vertex_id(script->stages[0].shader);
   if (strip || fan) {
      for (unsigned i = 0; i + 2 < draw->count; i++)
         add_triangle(draw, !has_geometry, fan ? 0 : i + i % 2, fan ? i + 1 : i + 1 - i % 2, i + 2);
   } else if (!strcmp(draw->mode, "TRIANGLES")) {
      for (unsigned i = 0; i + 2 < draw->count; i += 3)
         add_triangle(draw, !has_geometry && !needs_ids, i, i + 1, i + 2);
   } else {
      for (unsigned i = 0; i < draw->count; i++)
         draw->rows[draw->num_vertices++] = draw->first + i;
      if (strstr(draw->mode, "STRIP") || strstr(draw->mode, "LOOP") ||
          (!has_geometry && !draw->patch_vertices))
         nc_script_gives_up(script, "nircheck does not draw GL_%.40s", draw->mode);
   }
   if ((strip || fan) && needs_ids)
      nc_script_gives_up(script, "it reads gl_VertexID in a strip or a fan");
}

/* The slot that has a rectangle's corners or texture coordinates, or -1. */
static int
slot_of(struct nc_script *script, const char *name, int fixed_attribute)
{
   const nir_variable *var = find_attribute(script, name);
   return var ? var->data.location : fixed_attribute;
}

/* What the first stage gets in one slot of one vertex. Fixed function hands these on as they are.
 */
static const void *
input_of(struct nc_script *script, const struct draw *draw, const struct nc_binding *row,
         unsigned vertex)
{
   static const float unset[8] = {0, 0, 0, 1}, normal[4] = {0, 0, 1, 1};
   const int slot = row->location == NC_LOCATION_ATTRIBUTE ? (int)row->slot
                    : row->slot == VARYING_SLOT_COL0       ? VERT_ATTRIB_COLOR0
                    : row->slot == VARYING_SLOT_TEX0       ? VERT_ATTRIB_TEX0
                                                           : INT_MAX;
   /* Generic attribute 0 is the position by another name. */
   const int position = slot_of(script, "piglit_vertex", VERT_ATTRIB_GENERIC0);
   if (draw->is_rect && (slot == position || slot == VERT_ATTRIB_POS))
      return draw->corners[vertex];
   if (draw->is_rect && slot == slot_of(script, "piglit_texcoord", VERT_ATTRIB_TEX0))
      return draw->texture_corners[vertex];

   util_dynarray_foreach(&script->columns, struct nc_column, column) {
      if (column->slot == slot && vertex < script->num_rows)
         return column->rows[vertex] + (row->offset == NC_HIGH_DVEC2 ? NC_SLOT_SIZE : 0);
   }
   return slot == VERT_ATTRIB_COLOR0 ? script->colour : slot == VERT_ATTRIB_NORMAL ? normal : unset;
}

static void
issue(struct nc_script *script, struct draw *draw)
{
   if (draw->count > NC_MAX_SCRIPT_VERTICES / 3 || draw->instances > MAX_INSTANCES) {
      nc_script_gives_up(script, "it has a draw of more than %u vertices or %u instances",
                         NC_MAX_SCRIPT_VERTICES / 3, MAX_INSTANCES);
      return;
   }
   list_vertices(script, draw);
   if (!draw->num_vertices || !draw->instances || !nc_is_graphics(script->stages[0].shader))
      return;

   util_dynarray_foreach(&script->interface->rows, struct nc_binding, row) {
      if (row->location != NC_LOCATION_ATTRIBUTE && row->location != NC_LOCATION_VARYING)
         continue;
      struct nc_input *input = &script->inputs[row->index];
      input->size = draw->num_vertices * NC_SLOT_SIZE;
      input->bytes = reralloc_size(script, input->bytes, input->size);
      for (size_t i = 0; i < draw->num_vertices; i++)
         memcpy(input->bytes + i * NC_SLOT_SIZE, input_of(script, draw, row, draw->rows[i]),
                NC_SLOT_SIZE);
   }

   float positions[NC_MAX_SCRIPT_VERTICES][4] = {0};
   for (unsigned i = 0; draw->is_rect && i < draw->num_vertices * 16; i++)
      positions[i / 16][i % 4] +=
         script->projection[i % 16] * draw->corners[draw->rows[i / 16]][i % 16 / 4];

   const bool evaluates = nc_script_shader(script, MESA_SHADER_TESS_EVAL);
   struct nc_launch launch = {.draw = {draw->num_vertices, draw->instances, draw->first,
                                       .patch_vertices = draw->patch_vertices,
                                       .domain_points = evaluates ? 3 : 0}};
   if (nc_script_shader(script, MESA_SHADER_FRAGMENT))
      launch.draw.raster = (struct nc_raster){1, .quads = {1, 1}, .samples = 1};
   add_draw(script, launch, draw->is_rect ? positions : NULL);
}

static void
set_corners(float corners[4][4], const float *rect)
{
   for (unsigned i = 0; i < 4; i++) {
      corners[i][0] = rect[0] + (i % 2 ? rect[2] : 0);
      corners[i][1] = rect[1] + (i / 2 ? rect[3] : 0);
      corners[i][3] = 1;
   }
}

static void
read_rect(struct nc_script *script, struct draw *draw, bool instanced)
{
   struct nc_scanner *s = &script->scanner;
   const bool textured = nc_scan_accept(s, "tex"), in_pixels = nc_scan_accept(s, "ortho");
   const bool is_patch = nc_scan_accept(s, "patch");
   float rect[8] = {0};
   draw->instances = instanced ? nc_script_scalar(s, nir_type_uint32) : 1;
   nc_script_floats(s, rect, textured ? 8 : 4);
   for (unsigned i = 0; in_pixels && i < 4; i++)
      rect[i] = 2 * rect[i] / (float)(i % 2 ? script->frame->height : script->frame->width) -
                (i < 2 ? 1 : 0);

   set_corners(draw->corners, rect);
   set_corners(draw->texture_corners, rect + 4);
   draw->mode = is_patch ? "PATCHES" : "TRIANGLE_STRIP";
   draw->patch_vertices = is_patch ? 4 : 0;
   draw->count = 4;
   draw->is_rect = true;
}

static void
read_arrays(struct nc_script *script, struct draw *draw)
{
   struct nc_scanner *s = &script->scanner;
   const bool instanced = nc_scan_accept(s, "instanced");
   draw->mode = nc_scan_word(s, "the primitive");
   draw->mode += nc_starts_with(draw->mode, "GL_") ? strlen("GL_") : 0;
   draw->first = nc_script_scalar(s, nir_type_uint32);
   draw->count = nc_script_scalar(s, nir_type_uint32);
   draw->instances = instanced ? nc_script_scalar(s, nir_type_uint32) : 1;
   draw->patch_vertices = strcmp(draw->mode, "PATCHES") ? 0 : script->patch_vertices;
}

void
nc_script_draw(struct nc_script *script)
{
   struct nc_scanner *s = &script->scanner;
   struct draw draw = {0};
   const bool instanced = nc_scan_accept(s, "instanced");
   if (nc_scan_accept(s, "rect"))
      read_rect(script, &draw, instanced);
   else if (nc_scan_accept(s, "arrays"))
      read_arrays(script, &draw);

   if (!draw.mode)
      nc_script_gives_up(script, "nircheck does not model 'draw %.40s'",
                         nc_scan_word(s, "what to draw"));
   else if (!s->error)
      issue(script, &draw);
}
