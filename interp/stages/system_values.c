/* SPDX-License-Identifier: MIT */

/* Loads of the graphics system values. Each stage's file has the values that are its own. */

#include "interp/stages/graphics.h"

uint64_t
nc_draw_system_value(struct nc_invocation *inv, gl_system_value value, unsigned component,
                     unsigned bit_size)
{
   const struct nc_draw *draw = inv->machine->graphics->draw;
   switch (value) {
   case SYSTEM_VALUE_FIRST_VERTEX:
      return draw->first_vertex;
   case SYSTEM_VALUE_BASE_VERTEX:
      return draw->indexed ? draw->first_vertex : 0;
   case SYSTEM_VALUE_IS_INDEXED_DRAW:
      return draw->indexed ? UINT64_MAX : 0;
   case SYSTEM_VALUE_BASE_INSTANCE:
      return draw->first_instance;
   case SYSTEM_VALUE_DRAW_ID:
      return draw->draw_id;
   case SYSTEM_VALUE_VIEW_INDEX:
      return draw->view;
   case SYSTEM_VALUE_PRIMITIVE_ID:
      return inv->machine->graphics->primitive->id;
   default:
      return nc_common_system_value(inv, value, component, bit_size);
   }
}

/* The input that a system value is another name for, or -1. */
static int
input_slot(mesa_shader_stage stage, gl_system_value value)
{
   switch (value) {
   case SYSTEM_VALUE_TESS_LEVEL_OUTER:
      return VARYING_SLOT_TESS_LEVEL_OUTER;
   case SYSTEM_VALUE_TESS_LEVEL_INNER:
      return VARYING_SLOT_TESS_LEVEL_INNER;
   case SYSTEM_VALUE_PRIMITIVE_ID:
      return stage == MESA_SHADER_FRAGMENT ? VARYING_SLOT_PRIMITIVE_ID : -1;
   case SYSTEM_VALUE_LAYER_ID:
      return stage == MESA_SHADER_FRAGMENT ? VARYING_SLOT_LAYER : -1;
   default:
      return -1;
   }
}

static bool
load_as_input(struct nc_invocation *inv, gl_system_value value, unsigned first)
{
   const int slot = input_slot(inv->machine->program->shader->info.stage, value);
   for (unsigned c = 0; slot >= 0 && c < inv->current->components; c++) {
      nc_dest(inv)[c] = nc_load_input(
         inv, (struct nc_io){{slot, 4 * (first + c)}, .bit_size = inv->current->bit_size});
   }
   return slot >= 0;
}

static bool
load_barycentric_variable(struct nc_invocation *inv, gl_system_value value, unsigned first)
{
   static const struct {
      gl_system_value value;
      enum glsl_interp_mode mode;
      enum nc_sample_point point;
   } rows[] = {
      {SYSTEM_VALUE_BARYCENTRIC_PERSP_COORD, INTERP_MODE_SMOOTH, NC_AT_CENTRE},
      {SYSTEM_VALUE_BARYCENTRIC_LINEAR_COORD, INTERP_MODE_NOPERSPECTIVE, NC_AT_CENTRE},
      {SYSTEM_VALUE_BARYCENTRIC_PERSP_PIXEL, INTERP_MODE_SMOOTH, NC_AT_CENTRE},
      {SYSTEM_VALUE_BARYCENTRIC_PERSP_CENTROID, INTERP_MODE_SMOOTH, NC_AT_CENTROID},
      {SYSTEM_VALUE_BARYCENTRIC_PERSP_SAMPLE, INTERP_MODE_SMOOTH, NC_AT_OWN_SAMPLE},
      {SYSTEM_VALUE_BARYCENTRIC_LINEAR_PIXEL, INTERP_MODE_NOPERSPECTIVE, NC_AT_CENTRE},
      {SYSTEM_VALUE_BARYCENTRIC_LINEAR_CENTROID, INTERP_MODE_NOPERSPECTIVE, NC_AT_CENTROID},
      {SYSTEM_VALUE_BARYCENTRIC_LINEAR_SAMPLE, INTERP_MODE_NOPERSPECTIVE, NC_AT_OWN_SAMPLE},
   };
   const nir_intrinsic_op op = inv->current->intr->intrinsic;
   const nir_variable *var = nir_deref_instr_get_variable(inv->current->pointers[0]->deref);
   for (unsigned i = 0; i < ARRAY_SIZE(rows) && var; i++) {
      if (rows[i].value != value)
         continue;
      const bool of_all_vertices = i < 2;
      const enum nc_sample_point point = op != nir_intrinsic_load_deref ? nc_point_of_intrinsic(op)
                                         : of_all_vertices ? nc_declared_point(&var->data)
                                                           : rows[i].point;
      nc_give_barycentrics(inv, rows[i].mode, point, of_all_vertices, first);
      return true;
   }
   return false;
}

bool
nc_load_graphics_variable(struct nc_invocation *inv, gl_system_value value, unsigned first)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   /* Only a volatile load sees a demote. */
   if (value == SYSTEM_VALUE_HELPER_INVOCATION && nir_intrinsic_has_access(intr) &&
       (nir_intrinsic_access(intr) & ACCESS_VOLATILE)) {
      nc_give(inv, 0, inv->is_helper ? UINT64_MAX : 0);
      return true;
   }
   return load_as_input(inv, value, first) || load_barycentric_variable(inv, value, first);
}

static void
give_system_value(struct nc_invocation *inv, gl_system_value value, unsigned first)
{
   if (load_as_input(inv, value, first))
      return;
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c,
              inv->machine->stage->system_value(inv, value, first + c, inv->current->bit_size));
}

static void
load_system_value(struct nc_invocation *inv)
{
   give_system_value(inv, nir_system_value_from_intrinsic(inv->current->intr->intrinsic), 0);
}

static void
load_depth(struct nc_invocation *inv)
{
   give_system_value(inv, SYSTEM_VALUE_FRAG_COORD, 2);
}

static void
load_w(struct nc_invocation *inv)
{
   give_system_value(inv, SYSTEM_VALUE_FRAG_COORD, 3);
}

static void
load_depth_or_w(struct nc_invocation *inv)
{
   give_system_value(inv, SYSTEM_VALUE_FRAG_COORD, nir_intrinsic_component(inv->current->intr));
}

#define ROW(name)                                                                                  \
   {                                                                                               \
      nir_intrinsic_load_##name, .run = load_system_value                                          \
   }

const struct nc_intrinsic nc_graphics_system_intrinsics[] = {
   ROW(vertex_id),
   ROW(vertex_id_zero_base),
   ROW(first_vertex),
   ROW(base_vertex),
   ROW(is_indexed_draw),
   ROW(instance_id),
   ROW(base_instance),
   ROW(draw_id),
   ROW(view_index),
   ROW(invocation_id),
   ROW(primitive_id),
   ROW(patch_vertices_in),
   ROW(tess_coord),
   ROW(tess_coord_xy),
   ROW(tess_level_outer),
   ROW(tess_level_inner),
   ROW(tess_level_outer_default),
   ROW(tess_level_inner_default),
   ROW(frag_coord),
   ROW(pixel_coord),
   ROW(point_coord),
   ROW(line_coord),
   ROW(front_face),
   ROW(front_face_fsign),
   ROW(helper_invocation),
   ROW(sample_id),
   ROW(sample_pos),
   ROW(sample_pos_or_center),
   ROW(sample_mask_in),
   ROW(layer_id),
   ROW(barycentric_model),
   ROW(frag_shading_rate),
   ROW(frag_size),
   ROW(frag_invocation_count),
   ROW(fully_covered),
   {.name = "load_frag_coord_z", .run = load_depth},
   {.name = "load_frag_coord_w", .run = load_w},
   {.name = "load_frag_coord_zw", .run = load_depth_or_w},
   {0},
};
