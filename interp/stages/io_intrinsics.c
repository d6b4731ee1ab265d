/* SPDX-License-Identifier: MIT */

/* Lowered loads and stores. They are placed by their IO semantics, and never by their base. */

#include "interp/alu/alu.h"
#include "interp/stages/graphics.h"

/* 1 + nc_xfb_place() of the 32 bits of the slot that `component` numbers, or 0. */
static uint16_t
xfb_of(const nir_intrinsic_instr *intr, unsigned component)
{
   for (unsigned first = 0; first <= MIN2(component, 3); first++) {
      const struct nc_xfb_range range = nc_intrinsic_xfb(intr, first);
      if (component < first + range.components)
         return 1 + nc_xfb_place(range.buffer % 4, 4 * MIN2(range.offset + component - first, 255));
   }
   return 0;
}

static void
use_index(const struct nc_invocation *inv, struct nc_io *io, const struct nc_value *index)
{
   if (index->undefined && !inv->machine->options.pick)
      io->provenance = nc_provenance_join(io->provenance, index->provenance);
}

struct nc_io
nc_intrinsic_io(const struct nc_invocation *inv, bool is_output, const struct nc_value *offset,
                unsigned component)
{
   const nir_intrinsic_instr *intr = inv->current->intr;
   const struct nc_io_layout *layout = &inv->machine->graphics->layouts[is_output];
   const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
   const nir_alu_type type = nir_intrinsic_has_src_type(intr)    ? nir_intrinsic_src_type(intr)
                             : nir_intrinsic_has_dest_type(intr) ? nir_intrinsic_dest_type(intr)
                                                                 : nir_type_invalid;
   const nir_alu_type base = nir_alu_type_get_base_type(type);
   struct nc_io io = {
      .place = nc_intrinsic_place(layout, intr, offset->bits),
      .bit_size = inv->current->components ? inv->current->bit_size : nc_src_def(inv, 0)->bit_size,
      .type = base == nir_type_bool ? nir_type_uint
              : base                ? base
                                    : nir_type_float,
      .mediump = semantics.medium_precision,
      .fetches_framebuffer = semantics.fb_fetch_output,
      .no_varying = semantics.no_varying,
      .no_sysval_output = semantics.no_sysval_output,
      .stream = semantics.gs_streams >> 2 * MIN2(component, 3) & 3,
   };
   const unsigned size = MAX2(io.bit_size / 8, 4);
   io.place.byte += component * size;
   for (unsigned i = 0; is_output && inv->machine->program->io->stores_give_xfb && i < size / 4;
        i++)
      io.xfb[i] = xfb_of(intr, nir_intrinsic_component(intr) + component * size / 4 + i);

   use_index(inv, &io, offset);
   if (offset->bits && !io.provenance && offset->bits >= nc_intrinsic_extent(layout, intr) &&
       !nir_src_is_const(intr->src[inv->current->num_srcs - 1]))
      io.provenance = nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op);
   return io;
}

/* The offset is the last source. One before it, other than a store's value, is an index. */
static struct nc_io
current_io(const struct nc_invocation *inv, bool is_output, unsigned component)
{
   const nir_intrinsic_op op = inv->current->intr->intrinsic;
   const unsigned last = inv->current->num_srcs - 1;
   struct nc_io io = nc_intrinsic_io(inv, is_output, nc_src(inv, last), component);
   if (last > !inv->current->components && op != nir_intrinsic_load_interpolated_input) {
      io.vertex = nc_src(inv, last - 1)->bits;
      io.per_view =
         op == nir_intrinsic_store_per_view_output || op == nir_intrinsic_load_per_view_output;
      io.has_vertex = !io.per_view;
      use_index(inv, &io, nc_src(inv, last - 1));
   }
   io.per_primitive = op == nir_intrinsic_store_per_primitive_output;
   return io;
}

static bool
is_runnable(struct nc_invocation *inv, unsigned bit_size)
{
   if (bit_size < 16)
      nc_abandon_run(inv, "an input or output of fewer than 16 bits, or without a location");
   return bit_size >= 16;
}

/* Without nir_lower_io_use_interpolated_input_intrinsics, the variable still says how. */
static const nir_variable *
interpolated_variable(const struct nc_invocation *inv, struct nc_io_place place)
{
   const nir_shader *shader = inv->machine->program->shader;
   if (shader->info.stage != MESA_SHADER_FRAGMENT || inv->machine->program->io->interpolates ||
       inv->current->intr->intrinsic != nir_intrinsic_load_input)
      return NULL;

   const unsigned at = place.slot * 4 + place.byte / 4;
   nir_foreach_variable_with_modes(var, shader, nir_var_shader_in) {
      const glsl_type *vector = glsl_without_array_or_matrix(var->type);
      const unsigned first = var->data.location * 4 + var->data.location_frac;
      const unsigned count = var->data.compact ? glsl_get_length(var->type)
                                               : 4 * glsl_count_attribute_slots(var->type, false);
      if (at - first < count && (var->data.compact || !glsl_type_is_vector_or_scalar(vector) ||
                                 (at - first) % 4 < glsl_get_component_slots(vector)))
         return var->data.interpolation == INTERP_MODE_FLAT ? NULL : var;
   }
   return NULL;
}

static void
load_input(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < inv->current->components && is_runnable(inv, inv->current->bit_size);
        c++) {
      const struct nc_io io = current_io(inv, false, c);
      const nir_variable *var = interpolated_variable(inv, io.place);
      struct nc_value weights[2];
      if (var)
         nc_barycentrics(inv, var->data.interpolation, nc_declared_point(&var->data), NULL, 0,
                         weights);
      nc_dest(inv)[c] = var ? nc_interpolate(inv, io, weights) : nc_load_input(inv, io);
   }
}

static void
load_interpolated_input(struct nc_invocation *inv)
{
   struct nc_value weights[2] = {nc_src(inv, 0)[0], nc_src(inv, 0)[1]};
   for (unsigned i = 0; i < 2 && nc_src_def(inv, 0)->bit_size == 16; i++)
      weights[i] = nc_change_precision(weights[i], nir_type_float, 32);
   for (unsigned c = 0; c < inv->current->components && is_runnable(inv, inv->current->bit_size);
        c++)
      nc_dest(inv)[c] = nc_interpolate(inv, current_io(inv, false, c), weights);
}

/* The first vertex's value, and how the third and the second differ from it. */
static void
load_deltas(struct nc_invocation *inv)
{
   struct nc_io io = current_io(inv, false, 0);
   io.has_vertex = true;
   for (unsigned c = 0; c < 3; c++) {
      io.vertex = (3 - c) % 3;
      const struct nc_value value = nc_load_input(inv, io);
      nc_dest(inv)[c] = c ? nc_compute(inv, nir_op_fsub, io.bit_size, value, *nc_dest(inv)) : value;
   }
}

static void
load_output(struct nc_invocation *inv)
{
   for (unsigned c = 0; c < inv->current->components && is_runnable(inv, inv->current->bit_size);
        c++)
      nc_dest(inv)[c] = nc_load_output(inv, current_io(inv, true, c));
}

static void
store_output(struct nc_invocation *inv)
{
   const nir_def *data = nc_src_def(inv, 0);
   if (!is_runnable(inv, data->bit_size))
      return;
   u_foreach_bit(c, inv->current->write_mask & BITFIELD_MASK(data->num_components))
      nc_store_output(inv, current_io(inv, true, c), nc_src(inv, 0)[c]);
}

const struct nc_intrinsic nc_io_intrinsics[] = {
   {nir_intrinsic_load_input, .run = load_input},
   {nir_intrinsic_load_per_vertex_input, .run = load_input},
   {nir_intrinsic_load_per_primitive_input, .run = load_input},
   {nir_intrinsic_load_input_vertex, .run = load_input},
   {nir_intrinsic_load_interpolated_input, .run = load_interpolated_input},
   {nir_intrinsic_load_fs_input_interp_deltas, .run = load_deltas},
   {nir_intrinsic_load_output, .run = load_output},
   {nir_intrinsic_load_per_vertex_output, .run = load_output},
   {nir_intrinsic_load_per_primitive_output, .run = load_output},
   {nir_intrinsic_load_per_view_output, .run = load_output},
   {nir_intrinsic_store_output, .run = store_output},
   {nir_intrinsic_store_per_vertex_output, .run = store_output},
   {nir_intrinsic_store_per_primitive_output, .run = store_output},
   {nir_intrinsic_store_per_view_output, .run = store_output},
   {0},
};
